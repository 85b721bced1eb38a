"""`explain`: from a proved statement to the lines of a proof in its own words.

The first proof that is found may have a fault that a lecturer would mend. If one law does all its
work, that law is proved in its place. If it counts dimensions for a claim that has none, a proof
that does not is looked for.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from gelfand.core import scalars
from gelfand.core.elements import identity
from gelfand.core.written import arguments, made_by
from gelfand.errors import GelfandError
from gelfand.printing.notation import joined_up, words
from gelfand.proof.explain.book import conjuncts, the_book
from gelfand.proof.explain.facts import Fact, Role, is_evident, stated
from gelfand.proof.explain.knowledge.context import Context, context_of
from gelfand.proof.explain.knowledge.existence import implied
from gelfand.proof.explain.layout.lines import Line
from gelfand.proof.explain.layout.rows import Blackboard
from gelfand.proof.explain.matching import variables
from gelfand.proof.explain.quoting import is_a_renaming, quoted_laws
from gelfand.proof.explain.reading import Reader
from gelfand.proof.explain.syllabus import Exhausted
from gelfand.proof.explain.syntax import Formula, Kind, parts, replaced
from gelfand.proof.explain.tactics.factoring import with_tools
from gelfand.proof.explain.tactics.outlines import followed
from gelfand.proof.explain.tactics.search import cost, counts_needlessly, proofs
from gelfand.proof.statements import relations
from gelfand.proof.statements.decide import follows
from gelfand.proof.statements.relations import Statement
from gelfand.theory import maps, metrics
from gelfand.walk import postorder

MAX_PARTS = 400  # of a statement; a larger one fits no blackboard
MAX_LINES = 20  # for each part of a conjunction: one blackboard
MAX_WIDTH = 170  # characters in a line
_DESCENTS = 2  # from a law to those that it was proved from
_REPROVED = 16  # lines, beyond which quoting a law is better than proving it again
_SPECIAL_CASE = 5  # the same, for a mere instance of a law whose proof takes no idea

# The laws that go without saying, each with the operations that call for it.
_ROUTINE = (
    ((identity,), "identity"),
    ((maps.compose, maps.then, scalars.power), "comp_assoc"),
    ((metrics.inner,), "inner_comm"),
    ((maps.apply,), "linearity"),
    ((maps.rank,), "rank_eq_dim_image"),
)


class Explanation(NamedTuple):
    """A proof, and its lines, which fit on a blackboard and have passed the checker."""

    proof: Fact
    lines: list[Line]


def explain(
    statement: Statement, law: str | None = None, lemmas: Sequence[Statement] = ()
) -> list[Line]:
    """A proof in the statement's own words, or no lines. A law is explained from earlier ones."""
    book = the_book()
    if law in book.definitions:
        return [Line(joined_up(words("by definition, "), statement.notation), statement)]
    if sum(1 for _ in postorder(statement, arguments)) > MAX_PARTS:
        return []
    with suppress(GelfandError, RecursionError):
        exercise = Exercise.of(statement, law, lemmas)
        found = exercise.explained()
        if found:
            return found.lines if law else _without_quoting(exercise, found).lines
    return []


def _without_quoting(exercise: Exercise, found: Explanation) -> Explanation:
    """A proof in which the law that did all the work is proved too, if that is short enough."""
    for k in range(_DESCENTS):
        quoted = quoted_laws(found.proof, is_first=k == 0)
        if not quoted:
            break
        exercise = exercise.without(quoted)
        deeper = exercise.explained()
        is_asked_for = [is_a_renaming(law) or bool(the_book().outlines[law.law]) for law in quoted]
        most = sum(_REPROVED if asked else _SPECIAL_CASE for asked in is_asked_for)
        if not deeper or len(deeper.lines) > most:
            break
        found = deeper
    return found


@dataclass(frozen=True)
class Exercise:
    """A claim, to be proved from the laws `before` some place and along an `outline`."""

    statement: Statement
    reader: Reader
    hypotheses: list[Fact]
    claim: Formula
    before: int
    outline: list[Formula]

    @classmethod
    def of(cls, statement: Statement, law: str | None, lemmas: Sequence[Statement]) -> Exercise:
        """That of a statement, which may be a law."""
        book, reader = the_book(), Reader()
        given, claim = reader.statement(statement)
        hypotheses = [Fact(f, Role.HYPOTHESIS) for f in given]
        if law is None:
            outline = [reader(lemma) for lemma in lemmas if not lemma.given]
            return cls(statement, reader, hypotheses, claim, len(book.places), outline)
        leaves = {f.label: f for f in reader.written if f.head is Kind.LEAF}
        outline = [
            replaced(step, {v: leaves[v.label] for v in variables(step) if v.label in leaves})
            for step in book.outlines[law]
        ]
        return cls(statement, reader, hypotheses, claim, book.places[law], outline)

    def without(self, quoted: Sequence[Fact]) -> Exercise:
        """The same with none of these laws or later ones, along the outlines of their proofs."""
        book = the_book()
        outline = [replaced(step, f.bound or {}) for f in quoted for step in book.outlines[f.law]]
        before = min(book.places[f.law] for f in quoted)
        return replace(self, before=before, outline=outline + self.outline)

    def explained(self) -> Explanation | None:
        """The best proof that is found."""
        found = self._first(may_count=True)
        if found and counts_needlessly(found.proof) and not self.outline:
            plain = self._first(may_count=False)
            if plain and cost(plain.proof) < cost(found.proof):
                return plain
        return found

    def _first(self, may_count: bool) -> Explanation | None:
        with suppress(Exhausted):
            context = context_of(
                self.reader, self.hypotheses, [self.claim], self.before, self.outline, may_count
            )
            assumed = [fact.claim for fact in implied(context.written)]
            for proof in self._proofs(context):
                whole = stated(proof, self.claim)
                board = Blackboard(self.reader, self.hypotheses, whole, context.laws.names)
                lines = board.lines()
                if _fits(lines, self.claim) and self._is_checked(board, assumed):
                    return Explanation(whole, lines)
        return None

    def _proofs(self, context: Context) -> Iterator[Fact]:
        """Chosen inverses and factors come last: a proof about elements is plainer."""
        budget = context.laws.work

        def search(claim: Formula, context: Context) -> list[Fact]:
            context.laws.work = budget
            found = proofs(claim, context)
            context.laws.work = budget
            return found

        def shortest(claim: Formula, context: Context) -> Fact | None:
            return next(iter(search(claim, context)), None)

        def parts_in_turn(context: Context) -> Iterator[Fact]:
            facts = []
            for claim in conjuncts(self.claim):
                found = shortest(claim, context)
                if found is None:
                    return
                context = context.assuming(replace(stated(found, claim), is_suggested=True))
                assert context.newest
                facts.append(context.newest)
            yield Fact(self.claim, reasons=tuple(facts))

        if routine := _routine(self.statement.claim, self.claim, context):
            yield routine
        context = followed(context, shortest)
        if self.claim.head is relations.all_of:
            yield from parts_in_turn(context)
        else:
            yield from search(self.claim, context)
        budget /= 2  # for a second attempt
        if richer := with_tools(context, self.hypotheses):
            yield from search(self.claim, richer)

    def _is_checked(self, board: Blackboard, assumed: Sequence[Formula]) -> bool:
        """Whether the checker accepts each line, from what the line cites and what the statement's
        own inverses and roots assume.

        A line about all elements cannot follow from lines about one, so it is checked from the
        hypotheses. If it is the last, that has been done.
        """
        hypotheses, reader = self.statement.given, self.reader.copy()
        for row in board.rows:
            if row.claim is None or row.is_a_law or (row.closes and row is board.rows[-1]):
                continue
            cited = [*range(len(hypotheses)), *row.assumed] if row.closes else row.cites
            given = [hypotheses[c] if isinstance(c, int) else c.says for c in cited]
            own = {fact.claim for fact in implied(parts(reader(row.claim)))}
            given += [board.writer.statement(c, board.writer) for c in assumed if c not in own]
            if not follows(relations.implies([s for s in given if s is not None], row.claim)):
                return False
        return True


def _routine(written: Statement, claim: Formula, context: Context) -> Fact | None:
    """An equation whose sides differ only by what goes without saying."""
    if claim.head is not relations.Eq or not is_evident(claim):
        return None
    used = {made_by(node) for node in postorder(written, arguments)}
    laws = [law for operations, law in _ROUTINE if used & set(operations) and context.laws.has(law)]
    return Fact(claim, reasons=tuple(map(context.laws.cited, laws[:2] or ["vector_space"])))


def _fits(lines: Sequence[Line], claim: Formula) -> bool:
    most = MAX_LINES * len(conjuncts(claim))
    return len(lines) <= most and all(len(line.formula.text) <= MAX_WIDTH for line in lines)

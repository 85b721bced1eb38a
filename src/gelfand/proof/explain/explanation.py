"""The explanation of a statement that has been proved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from gelfand.core import scalars
from gelfand.core.elements import identity
from gelfand.core.written import arguments, made_by
from gelfand.errors import GelfandError
from gelfand.printing.notation import joined_up, words
from gelfand.proof.explain.book import conjuncts, sum_of_heads, the_book
from gelfand.proof.explain.context import Context
from gelfand.proof.explain.facts import Fact, Role, is_evident, readings
from gelfand.proof.explain.layout import Layout
from gelfand.proof.explain.lines import Line
from gelfand.proof.explain.reading import Name, Reader
from gelfand.proof.explain.rewriting import Exhausted, Laws
from gelfand.proof.explain.syntax import Formula, Kind, mask
from gelfand.proof.explain.tactics.factoring import with_tools
from gelfand.proof.explain.tactics.search import proofs
from gelfand.proof.statements import relations
from gelfand.proof.statements.decide import follows
from gelfand.proof.statements.relations import Statement
from gelfand.theory import maps, metrics, subspaces
from gelfand.walk import postorder

WORK = 150_000  # matches and replacements, which take a second or two
MAX_PARTS = 400  # of a statement; a larger one fits no blackboard
_DESCENTS = 3  # from a law to those that it was proved from
_REPROVED = 16  # lines, beyond which quoting a law is better than proving it again
MAX_LINES = 20  # for each part of a conjunction
MAX_WIDTH = 170  # characters in a line


def explain(statement: Statement, law: str | None = None) -> list[Line]:
    """A proof in the statement's own words, or no lines. A law is explained from earlier ones."""
    book = the_book()
    if law in book.definitions:
        return [Line(joined_up(words("by definition, "), statement.notation), statement)]
    if sum(1 for _ in postorder(statement, arguments)) > MAX_PARTS:
        return []
    lines: list[Line] = []
    before = book.places[law] if law else len(book.places)
    # Whoever asks for the proof of a law is told its name only if nothing else is found.
    for _ in range(_DESCENTS):
        if (found := _from_laws_before(before, statement)) is None or (
            lines and len(found[1]) > _REPROVED
        ):
            break
        proof, lines = found
        if law or not (quoted := _quoted(proof)):
            break
        before = min(book.places[name] for name in quoted)
    return lines


def _from_laws_before(before: int, statement: Statement) -> tuple[Fact, list[Line]] | None:
    """The first proof that fits on a blackboard and passes the checker."""
    reader = Reader()
    with suppress(Exhausted, GelfandError, RecursionError):
        given, claim = reader.statement(statement)
        hypotheses = [Fact(f, Role.HYPOTHESIS) for f in given]
        context = context_of(reader, hypotheses, [claim], before)
        for proof in _proofs(statement, claim, context, hypotheses):
            layout = Layout(reader, hypotheses, _concluded(proof, claim), set(context.laws.names))
            lines = layout.lines()
            if _fits(lines, claim) and _is_checked(layout, statement):
                return proof, lines
    return None


def _proofs(
    statement: Statement, claim: Formula, context: Context, hypotheses: Sequence[Fact]
) -> Iterator[Fact]:
    """Chosen inverses and factors come last: a proof about elements is plainer."""
    yield from filter(None, [_routine(statement.claim, claim, context)])
    yield from proofs(claim, context)
    context.laws.work = WORK / 2
    if richer := with_tools(context, hypotheses):
        yield from proofs(claim, richer)


def _quoted(proof: Fact) -> set[str]:
    """The laws that a proof, or that of one part of a conjunction, merely quotes."""
    if proof.claim.head is relations.all_of and not proof.law:
        return set[str]().union(*map(_quoted, proof.reasons))
    facts = list(proof.proof)
    steps = sum(len(fact.chain) for fact in facts)
    shown = [
        fact for fact in facts if fact.role not in (Role.HYPOTHESIS, Role.SILENT, Role.IMPLIED)
    ]
    laws = {
        fact.law
        for fact in facts
        if fact.law and (fact.reasons or fact.law not in the_book().definitions)
    }
    return laws if len(laws) == 1 and steps <= 1 and len(shown) <= 2 else set()


def _concluded(proof: Fact, claim: Formula) -> Fact:
    """A proof whose last line is the claim."""
    if proof.role is Role.SILENT:
        return Fact(claim, reasons=proof.reasons, law=proof.law)
    is_last = proof.claim is claim or (proof.chain and proof.claim in readings(claim))
    return proof if is_last and proof.role is Role.STEP else Fact(claim, reasons=(proof,))


def context_of(
    reader: Reader, hypotheses: Sequence[Fact], subjects: Sequence[Formula], before: int
) -> Context:
    """What is known at the start, from the laws before some place."""
    vocabulary = sum_of_heads(*subjects, *(fact.claim for fact in hypotheses))
    if any(fact.claim.head is relations.invertible for fact in hypotheses):
        vocabulary |= mask(maps.inverse, Kind.RECIPROCAL)
    if vocabulary & mask(maps.dual_map):
        vocabulary |= mask(subspaces.annihilator)
    if any(f.head is metrics.inner and f.args[0].is_map for f in reader.written):
        vocabulary |= mask(maps.trace)
    names = {f.label.text for f in reader.written if isinstance(f.label, Name)}
    names |= {arguments(named)[1] for named in reader.names.values()}
    return Context(Laws(the_book(), before, vocabulary, WORK, names), hypotheses, subjects)


def _routine(written: Statement, claim: Formula, context: Context) -> Fact | None:
    """An equation whose sides differ only by what goes without saying."""
    if claim.head is not relations.Eq or not is_evident(claim):
        return None
    used = {made_by(node) for node in postorder(written, arguments)}
    laws = [law for operations, law in _ROUTINE if used & set(operations) and context.laws.has(law)]
    return Fact(claim, reasons=tuple(map(context.laws.cited, laws[:2] or ["vector_space"])))


_ROUTINE = (
    ((identity,), "id_comp"),
    ((maps.compose, maps.then, scalars.power), "comp_assoc"),
    ((metrics.inner,), "inner_comm"),
    ((maps.rank,), "rank_eq_dim_image"),
)


def _fits(lines: Sequence[Line], claim: Formula) -> bool:
    most = MAX_LINES * sum(1 for _ in conjuncts(claim))
    return len(lines) <= most and all(len(line.formula.text) <= MAX_WIDTH for line in lines)


def _is_checked(layout: Layout, statement: Statement) -> bool:
    """Whether the checker accepts each line, from what the line cites and what the statement's own
    inverses and roots assume.

    A line about all elements cannot follow from lines about one, so it is checked from the
    hypotheses. If it is the last, that has been done.
    """
    for row in layout.rows:
        if row.claim is None or (row.closes and row is layout.rows[-1]):
            continue
        cited = [*range(len(statement.given)), *row.assumed] if row.closes else row.cites
        given = [
            s
            for c in cited
            if (s := statement.given[c] if isinstance(c, int) else c.says) is not None
        ]
        if not follows(relations.implies([*given, *layout.implied(row)], row.claim)):
            return False
    return True

"""From a proof to its lines: each fact once, after those that it cites, and each checked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from gelfand.core import elements
from gelfand.core.written import Written, arguments, made_by
from gelfand.printing import notation
from gelfand.printing.notation import Level, Notation, joined_up, words
from gelfand.proof.explain.chains import TIDYING
from gelfand.proof.explain.context import implied
from gelfand.proof.explain.facts import Fact, Link, Role
from gelfand.proof.explain.lines import Line
from gelfand.proof.explain.reading import Reader
from gelfand.proof.explain.syntax import Formula, Head, parts
from gelfand.proof.explain.writing import ARITHMETIC, Writer
from gelfand.proof.statements import relations
from gelfand.proof.statements.relations import Statement
from gelfand.theory import maps, metrics, projections, subspaces
from gelfand.walk import postorder

_WORTH_A_NAME = 30  # characters that a name for a repeated map must save
_CALCULATION = (4, 6)  # lines, beyond which neighbouring steps are made at once
_IN = Notation(" ∈ ", r" \in ")
_LETTERS: dict[Head, str] = {
    projections.projection: "PQR",
    maps.inverse: "GHK",
    metrics.pinv: "GHK",
}


@dataclass(eq=False)
class Row:
    """A line before the rows are numbered. It follows from what it `cites`, and from `laws`."""

    formula: Notation
    claim: Statement | None = None
    cites: list[Row | int] = field(default_factory=list)
    laws: list[str] = field(default_factory=list)
    left: Notation | None = None
    first: Row | None = None  # of the calculation that it continues
    says: Statement | None = None  # to those who cite it, if that is more than its claim
    assumed: list[Row] = field(default_factory=list)  # the lets and choices that it rests on
    closes: bool = False


class Layout:
    """The rows of one proof."""

    def __init__(
        self, reader: Reader, hypotheses: Sequence[Fact], proof: Fact, taken: set[str]
    ) -> None:
        self.rows: list[Row] = []
        self._reader, self._writer = reader, Writer(reader)
        self._placed: dict[Fact, Row | int] = {fact: k for k, fact in enumerate(hypotheses)}
        self._definitions: dict[Formula, Row] = {}
        self._facts = list(proof.proof)
        self._implied = [fact.claim for fact in implied(list(reader.written))]
        self._name_things(taken)
        self._place(proof)

    def _name_things(self, taken: set[str]) -> None:
        """Say what the user's names stand for, and name a long map that keeps coming back."""
        shown = [
            f
            for fact in self._facts
            if fact.role not in (Role.SILENT, Role.HYPOTHESIS)
            for f in _formulas(fact)
        ]
        uses = Counter(part for f in shown for part in _occurrences(f))
        for f in dict.fromkeys(parts(*shown)):
            named = self._reader.names.get(f)
            spelled = self._writer.spelled(f) if named is not None or f.head in _LETTERS else None
            if (
                named is None
                and spelled is not None
                and (len(spelled.notation.text) - 1) * (uses[f] - 1) > _WORTH_A_NAME
                and len(spelled.notation.text) > 7
            ):
                letter = next((c for c in _LETTERS[f.head] if c not in taken), None)
                named = elements.named(spelled, letter) if letter else None
                taken |= {letter or ""}
            if named is not None:
                self._define(f, named)

    def _define(self, f: Formula, named: Written) -> None:
        value = arguments(named)[0]
        self._writer.names[f] = named
        if value.origin:
            row = Row(joined_up(words("let "), named.notation, " = ", value.notation))
            self._definitions[f] = row
            self.rows.append(row)

    def _cited(self, reasons: Sequence[Fact], row: Row) -> None:
        for fact in reasons:
            if fact.role is Role.SILENT:
                self._cited(fact.reasons, row)
                row.laws += [fact.law] * bool(fact.law)
            else:
                row.cites.append(cited := self._place(fact))
                if isinstance(cited, Row):
                    row.assumed += [a for a in cited.assumed if a not in row.assumed]

    def _place(self, fact: Fact) -> Row | int:
        if fact not in self._placed:
            for let in fact.closes:
                self._place(let)
            self._introduce(f for f in parts(*_formulas(fact)) if f not in fact.new)
            self._placed[fact] = self._calculation(fact) if fact.chain else self._single(fact)
        return self._placed[fact]

    def _introduce(self, symbols: Iterable[Formula]) -> None:
        """A symbol is chosen before a line speaks of it."""
        for symbol in symbols:
            sources = [fact for fact in self._facts if symbol in fact.new]
            if (
                sources
                and self._placed.keys().isdisjoint(sources)
                and sources[0].role is Role.CHOICE
            ):
                self._place(sources[0])

    def _single(self, fact: Fact) -> Row:
        row = Row(Notation("", ""), laws=[fact.law] * bool(fact.law))
        # The premises of a law are shown if they took some work, or if there are several.
        unseen = [r for r in fact.reasons if fact.law and r.role is Role.SILENT and r.claim.args]
        worked = [r for r in unseen if r.reasons[1:] or (unseen[1:] and not fact.pieces)]
        self._cited([replace(r, role=Role.STEP) if r in worked else r for r in fact.reasons], row)
        said = self._writer.statement(fact.claim)
        if (
            not (fact.closes or row.laws)
            and len(row.cites) == 1
            and isinstance(only := row.cites[0], Row)
            and str(only.says) == str(said)
        ):
            return only
        if fact.role in (Role.LET, Role.CHOICE):
            row.formula, row.says = self._introduction(fact), said
            row.assumed.append(row)
        else:
            is_conclusion = any(isinstance(cited, Row) for cited in row.cites) or fact.closes
            opening = (
                "we assume that " if fact.role is Role.IMPLIED else "so " if is_conclusion else ""
            )
            shown = self._membership(fact) if fact.pieces else said.notation
            row.formula = joined_up(words(opening), shown) if opening else shown
            row.claim, row.says = None if fact.role is Role.IMPLIED else said, said
        if fact.closes:
            lets = [self._placed[let] for let in fact.closes]
            row.closes, row.assumed = (
                True,
                [a for a in row.assumed if set(lets).isdisjoint(a.assumed)],
            )
            row.cites = row.cites or lets
            if fact.claim.head is relations.Eq and not _is_compared_pointwise(fact.claim.args[0]):
                partner = self._writer(fact.closes[0].new[0]).notation
                row.formula = joined_up(
                    row.formula, words(", as "), partner, words(" is arbitrary")
                )
        self.rows.append(row)
        return row

    def _membership(self, fact: Fact) -> Notation:
        """v = s + t ∈ S + T."""
        v, T = (self._writer.as_written(f).notation for f in fact.claim.args)
        pieces = [self._writer(piece).notation for piece in fact.pieces]
        whole = (
            notation.infix("+", "+", Level.SUM, Level.PRODUCT)(*pieces) if pieces[1:] else pieces[0]
        )
        return joined_up(
            *[v, " = "] * (fact.pieces != fact.claim.args[:1] and v.text != whole.text),
            whole,
            _IN,
            T,
        )

    def _introduction(self, fact: Fact) -> Notation:
        write = self._writer
        claims = fact.claim.args if fact.claim.head is relations.all_of else (fact.claim,)
        typed = [joined_up(write(v).notation, _IN, write(v.space).notation) for v in fact.new]
        if fact.role is Role.CHOICE:
            return joined_up(
                words("choose "),
                _listed([write(v).notation for v in fact.new]),
                words(" with "),
                write.statement(fact.claim).notation,
            )
        if fact.start is None or fact.start.args[1].head is subspaces.whole:
            return joined_up(words("let "), _listed(typed))
        element = write.statement(fact.start).notation
        if fact.start.args[0] in fact.new:
            return joined_up(words("let "), element)
        said = [c for c in dict.fromkeys(claims) if c.args[0] in fact.new]
        placed = {c.args[0] for c in said}
        where = [write.statement(c).notation for c in said] + [
            t for v, t in zip(fact.new, typed, strict=True) if v not in placed
        ]
        # In f(Im g ∩ T), the element f(g(u)) is taken with g(u) ∈ T.
        where += [
            write.statement(c).notation
            for c in dict.fromkeys(claims)
            if c not in said and c.args[0] is not fact.start.args[0]
        ]
        return joined_up(words("take any "), element, words(", with "), _listed(where))

    def _calculation(self, fact: Fact) -> Row:
        assert fact.start
        write, links = self._writer, _condensed(list(fact.chain))
        ends = [write.as_written(f) for f in (fact.start, links[-1].result)]
        values = [ends[0], *(write(link.result) for link in links[:-1]), ends[1]]
        rows = [Row(Notation("", "")) for _ in links]
        for row, link in zip(rows, links, strict=True):
            self._cited(link.reasons, row)
        # A name for a sum or a composite is spelled out in a step of its own.
        for k, f in ((-1, links[-1].result), (0, fact.start)):
            if used := self._compound_names(ends[k]):
                values.insert(k or 1, write(f))
                rows.insert(len(rows) if k else 0, Row(Notation("", ""), cites=list(used)))
        for k, row in enumerate(rows):
            row.claim = relations.Eq(values[k], values[k + 1])
            row.formula = joined_up("= ", _formula_of(values[k + 1]))
            row.left = None if k else _formula_of(values[0])
            row.first = rows[0] if k else None
            rows[0].assumed += [a for a in row.assumed if a not in rows[0].assumed]
        rows[0].says = relations.Eq(*ends)
        self.rows += rows
        return rows[0]

    def _compound_names(self, written: object) -> list[Row]:
        shown = postorder(
            written, lambda node: () if made_by(node) is elements.named else arguments(node)
        )
        named = [self._reader(node) for node in shown if made_by(node) is elements.named]
        return list(
            dict.fromkeys(
                self._definitions[f]
                for f in named
                if f.head in ARITHMETIC and f in self._definitions
            )
        )

    def implied(self, row: Row) -> list[Statement]:
        """What the statement assumes by its inverses and roots, where a row does not write them."""
        assert row.claim is not None
        own = {fact.claim for fact in implied(parts(self._reader(row.claim)))}
        return [self._writer.statement(claim) for claim in self._implied if claim not in own]

    def lines(self) -> list[Line]:
        """The rows, with numbers for those that are cited."""
        cited = {c for row in self.rows for c in row.cites}
        labels = {row: f"({k})" for k, row in enumerate((r for r in self.rows if r in cited), 1)}
        found = []
        for row in self.rows:
            marks = {labels[c] if isinstance(c, Row) else f"[{c + 1}]" for c in row.cites}
            reasons = (
                *sorted(marks, key=lambda mark: (mark[0] == "(", len(mark), mark)),
                *dict.fromkeys(row.laws),
            )
            assumed = [
                a.says
                for a in (row.first or row).assumed
                if a.says is not None and a.says.relations
            ]
            statement = None if row.claim is None else relations.implies(assumed, row.claim)
            found.append(
                Line(
                    row.formula,
                    statement,
                    reasons,
                    labels.get(row.first or row, ""),
                    row.left,
                    row.first is not None,
                )
            )
        return found


def _is_compared_pointwise(f: Formula) -> bool:
    """Maps and subspaces are. That two vectors are equal is a step from their inner products."""
    return f.is_map or f.is_subspace


def _formula_of(value: object) -> Notation:
    """The formula of a vector or a subspace, or of a number."""
    return value.notation if isinstance(value, Written) else notation.number(value)


def _listed(items: Sequence[Notation]) -> Notation:
    return notation.Template("{all}", "{all}")(*items)


def _formulas(fact: Fact) -> list[Formula]:
    return (
        [fact.start, *(link.result for link in fact.chain)]
        if fact.start and fact.chain
        else [fact.claim]
    )


def _occurrences(f: Formula) -> Iterator[Formula]:
    yield f
    for arg in f.args:
        yield from _occurrences(arg)


def _is_routine(reason: Fact) -> bool:
    """Whether it only multiplies out."""
    return reason.law in TIDYING or reason.law.endswith(("linear", "linearity"))


def _condensed(links: list[Link]) -> list[Link]:
    """A long calculation without its heaviest rows. A step may use one reason several times, and
    only in a very long calculation two reasons."""
    for most, longest in enumerate(_CALCULATION, 1):
        while len(links) > longest:
            both = [tuple(dict.fromkeys(a.reasons + b.reasons)) for a, b in pairwise(links)]
            options = [
                k
                for k, why in enumerate(both)
                if len({r.law or r for r in why if not _is_routine(r)}) + any(map(_is_routine, why))
                <= most
                or why == links[k].reasons == links[k + 1].reasons
            ]
            if not options:
                break
            k = max(options, key=lambda k: links[k].result.weight)
            links[k : k + 2] = [Link(links[k + 1].result, both[k])]
    return links

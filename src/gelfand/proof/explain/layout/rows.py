"""The rows of a proof: each fact once, after those that it cites."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import Any

from gelfand.core.written import Written, arguments
from gelfand.printing import notation
from gelfand.printing.notation import Notation, joined_up, words
from gelfand.proof.explain.book import the_book
from gelfand.proof.explain.facts import (
    Fact,
    Role,
    is_evident,
    is_routine,
    is_statement,
    readings,
    together,
)
from gelfand.proof.explain.layout.calculations import Step, as_calculation, steps
from gelfand.proof.explain.layout.lines import Line
from gelfand.proof.explain.layout.naming import Names
from gelfand.proof.explain.layout.phrases import introductions, sentence
from gelfand.proof.explain.reading import Reader
from gelfand.proof.explain.syntax import Formula, parts
from gelfand.proof.statements import relations
from gelfand.proof.statements.relations import Statement

# The relation and the sign of a step, by whether it is an inclusion.
_RELATIONS: dict[bool, tuple[Callable[[Any, Any], Statement], Notation]] = {
    False: (relations.Eq, Notation("= ", "= ")),
    True: (relations.included, Notation("⊆ ", r"\subseteq ")),
}


@dataclass(eq=False)
class Row:
    """A line before the rows are numbered. It follows from what it `cites`, and from `laws`."""

    formula: Notation = field(default_factory=lambda: words(""))
    claim: Statement | None = None
    cites: list[Row | int] = field(default_factory=list)  # a number is a hypothesis
    laws: list[str] = field(default_factory=list)
    left: Notation | None = None
    first: Row | None = None  # of the calculation that it continues
    says: Statement | None = None  # to those who cite it, if that is more than its claim
    assumed: list[Row] = field(default_factory=list)  # the lets and choices that it rests on
    closes: bool = False
    is_a_law: bool = False  # with values for its variables, and so in need of no check


class Blackboard:
    """The rows of one proof."""

    def __init__(
        self, reader: Reader, hypotheses: Sequence[Fact], proof: Fact, taken: set[str]
    ) -> None:
        self.rows: list[Row] = []
        self._facts = list(proof.proof)
        self._placed: dict[Fact, Row | int] = {fact: k for k, fact in enumerate(hypotheses)}
        self._reader = reader
        self._claims: dict[Formula, Fact] = {}
        self._uses = Counter(reason for fact in self._facts for reason in fact.grounds)
        shown = [f for fact in self._facts if fact.is_shown for f in fact.formulas]
        self._names = Names(reader, shown, taken)
        self.writer = self._names.writer
        self._definitions: dict[Formula, Row] = {}
        for f, named in self._names.defined.items():
            self._define(f, named)
        self.rows += map(Row, introductions(shown, reader, self.writer))
        self._place(proof)

    def _define(self, f: Formula, named: Written) -> None:
        value = arguments(named)[0]
        if self._has_new_names(f.args):
            value = self.writer.spelled(f)
        if value.origin:
            row = Row(joined_up(words("let "), named.notation, " = ", value.notation))
            self._definitions[f] = row
            self.rows.append(row)

    def _has_new_names(self, formulas: Iterable[Formula]) -> bool:
        named = [
            g for f in formulas for g in (*parts(self._names.folded(f)), *self._names.within(f))
        ]
        return any(f in self._names.defined and f not in self._reader.names for f in named)

    def _value(self, f: Formula) -> Any:
        """As the user wrote it, if they did, and else with all the names that fit."""
        folded = self._names.folded(f)
        written = self._reader.names.get(f, self._reader.written.get(f))
        if isinstance(written, Written) and not self._has_new_names([f]):
            return written
        return self.writer(folded)

    def _statement(self, claim: Formula) -> Statement:
        written = self._reader.written.get(claim)
        if isinstance(written, Statement) and is_evident(claim):  # Its sides differ as written.
            return written
        return self.writer.statement(claim, self._value)

    def _notation(self, f: Formula) -> Notation:
        return _notation_of(self._statement(f) if is_statement(f) else self._value(f))

    def _cite(self, reasons: Iterable[Fact], row: Row) -> Row:
        for fact in reasons:
            if fact.role is Role.SILENT:
                self._cite(fact.reasons, row)
                if fact.law:
                    row.laws.append(fact.law)
            else:
                cited = self._place(fact)
                row.cites.append(cited)
                if isinstance(cited, Row):
                    row.assumed += [a for a in cited.assumed if a not in row.assumed]
        return row

    def _place(self, fact: Fact) -> Row | int:
        if fact not in self._placed:
            for let in fact.closes:
                self._place(let)
            self._introduce(f for f in parts(*fact.formulas) if f not in fact.new)
            shown = as_calculation(fact, self._uses)
            is_last = fact is self._facts[-1]
            self._placed[fact] = self._said(fact) or (
                self._calculation(shown, is_last) if shown.chain else self._sentence(fact)
            )
            self._claims.setdefault(fact.claim, fact)
        return self._placed[fact]

    def _said(self, fact: Fact) -> Row | int | None:
        """The row that has said the same, of the same general elements."""
        earlier = [self._claims[c] for c in islice(readings(fact.claim), 2) if c in self._claims]
        lets = {f for f in fact.proof if f.role in (Role.LET, Role.CHOICE)}
        is_new = fact.role is not Role.STEP or fact.pieces or fact is self._facts[-1]
        same = [f for f in earlier if lets.issuperset(g for g in f.proof if g.new) and not is_new]
        return self._placed[same[0]] if same else None

    def _introduce(self, symbols: Iterable[Formula]) -> None:
        """A symbol is chosen before a line speaks of it."""
        for symbol in symbols:
            sources = [fact for fact in self._facts if symbol in fact.new]
            is_chosen = bool(sources) and sources[0].role is Role.CHOICE
            if is_chosen and self._placed.keys().isdisjoint(sources):
                self._place(sources[0])

    def _sentence(self, fact: Fact) -> Row:
        row = self._cite(_shown_reasons(fact), Row(laws=[fact.law] if fact.law else []))
        row.says = self._statement(fact.claim)
        cited = [c for c in row.cites if isinstance(c, Row)]
        if len(row.cites) == 1 and cited and not row.laws and str(cited[0].says) == str(row.says):
            return cited[0]
        row.formula = sentence(fact, self._notation, bool(cited or fact.closes))
        if fact.role in (Role.LET, Role.CHOICE):
            row.assumed.append(row)
        elif fact.role is not Role.IMPLIED:
            row.claim, row.is_a_law = row.says, the_book().states(fact)
        if fact.closes:
            lets = [self._placed[let] for let in fact.closes]
            row.assumed = [a for a in row.assumed if set(lets).isdisjoint(a.assumed)]
            row.cites, row.closes = row.cites or lets, True
        self.rows.append(row)
        return row

    def _calculation(self, fact: Fact, is_last: bool) -> Row:
        found = self._visible(steps(fact, self._names), fact)
        shown = [self._names.bracketed(step.start, step.replaced) for step in found]
        if is_last and len(found) == 1 and shown[0] is not found[0].start:
            # The whole proof is one step, so it is worth a line to show where.
            bracketing = Fact(together(), Role.SILENT, law="comp_assoc")
            found.insert(0, Step(found[0].start, (bracketing,)))
            shown.insert(0, shown[0])
        first, last = self._value(fact.formulas[0]), self._value(fact.formulas[-1])
        values = [first, *(self.writer(step.start) for step in found[1:]), last]
        results = [*map(self.writer, shown[1:]), last]
        rows = [Row(cites=[self._definitions[f] for f in step.definitions]) for step in found]
        for k, (step, row) in enumerate(zip(found, rows, strict=True)):
            self._cite(step.reasons, row)
            relation, sign = _RELATIONS[step.is_inclusion]
            row.claim = relation(values[k], values[k + 1])
            row.formula = joined_up(sign, _notation_of(results[k]))
            row.first = rows[0] if k else None
            rows[0].assumed += [a for a in row.assumed if a not in rows[0].assumed]
        rows[0].left = _notation_of(first)
        relation, _ = _RELATIONS[any(step.is_inclusion for step in found)]
        rows[0].says = relation(first, last)
        self.rows += rows
        return rows[0]

    def _visible(self, found: list[Step], fact: Fact) -> list[Step]:
        """The steps, where one that changes nothing in print is made with its neighbour."""
        inner = [self.writer(step.start) for step in found[1:]]
        values = [self._value(fact.formulas[0]), *inner, self._value(fact.formulas[-1])]
        is_idle = [_notation_of(a).text == _notation_of(b).text for a, b in pairwise(values)]
        kept = found[:1]
        for k, step in enumerate(found[1:], 1):
            if is_idle[k] or all(is_idle[:k]):
                kept[-1] = kept[-1].then(step)
            else:
                kept.append(step)
        return kept

    def lines(self) -> list[Line]:
        """The rows, with numbers for those that are cited."""
        cited = {c for row in self.rows for c in row.cites}
        labels = {row: f"({k})" for k, row in enumerate((r for r in self.rows if r in cited), 1)}
        return [_line(row, labels) for row in self.rows]


def _line(row: Row, labels: dict[Row, str]) -> Line:
    marks = {labels[c] if isinstance(c, Row) else f"[{c + 1}]" for c in row.cites}
    in_order = sorted(marks, key=lambda mark: (mark[0] == "(", len(mark), mark))
    head = row.first or row
    assumed = [a.says for a in head.assumed if a.says is not None and a.says.relations]
    statement = None if row.claim is None else relations.implies(assumed, row.claim)
    reasons = (*in_order, *dict.fromkeys(row.laws))
    return Line(row.formula, statement, reasons, labels.get(head, ""), row.left, head is not row)


def _notation_of(value: object) -> Notation:
    return value.notation if isinstance(value, Written) else notation.number(value)


def _shown_reasons(fact: Fact) -> list[Fact]:
    """A law's premises get lines of their own, but for a plain membership. An equation of one plain
    step gets none if a membership repeats it."""
    if fact.pieces:
        return [why for r in fact.reasons for why in (r.grounds if _is_plain(r) else [r])]
    unseen = [r for r in fact.reasons if r.role is Role.SILENT and not is_evident(r.claim)]
    is_plain = len(unseen) == 1 and unseen[0].claim.head is relations.lies_in
    shown = unseen if fact.law and not (is_plain and len(unseen[0].reasons) < 2) else []
    return [replace(r, role=Role.STEP) if r in shown else r for r in fact.reasons]


def _is_plain(fact: Fact) -> bool:
    laws = [reason.law for reason in fact.grounds if reason.role is Role.SILENT]
    return len(fact.chain) == 1 and all(map(is_routine, laws))

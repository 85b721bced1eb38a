"""The rows of a proof: each fact once, after those that it cites."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from gelfand.core.written import Written, arguments
from gelfand.printing import notation
from gelfand.printing.notation import Notation, joined_up, words
from gelfand.proof.explain.facts import Fact, Link, Role, is_routine, is_statement
from gelfand.proof.explain.layout.lines import Line
from gelfand.proof.explain.layout.naming import Names
from gelfand.proof.explain.layout.phrases import sentence
from gelfand.proof.explain.reading import Reader
from gelfand.proof.explain.syntax import Formula, parts
from gelfand.proof.statements import relations
from gelfand.proof.statements.relations import Statement

_CALCULATION = (4, 7)  # rows, beyond which neighbouring steps with one reason, or two, are joined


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


class Blackboard:
    """The rows of one proof."""

    def __init__(
        self, reader: Reader, hypotheses: Sequence[Fact], proof: Fact, taken: set[str]
    ) -> None:
        self.rows: list[Row] = []
        self._facts = list(proof.proof)
        self._placed: dict[Fact, Row | int] = {fact: k for k, fact in enumerate(hypotheses)}
        self._reader = reader
        shown = [f for fact in self._facts if fact.is_shown for f in fact.formulas]
        self._names = Names(reader, shown, taken)
        self.writer = self._names.writer
        self._definitions: dict[Formula, Row] = {}
        for f, named in self._names.defined.items():
            self._define(f, named)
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
        return any(
            f in self._names.defined and f not in self._reader.names for f in parts(*formulas)
        )

    def _value(self, f: Formula) -> Any:
        """As the user wrote it, if they did, and else with all the names that fit."""
        folded = self._names.folded(f)
        written = self._reader.names.get(f, self._reader.written.get(f))
        if isinstance(written, Written) and not self._has_new_names([folded]):
            return written
        return self.writer(folded)

    def _statement(self, claim: Formula) -> Statement:
        return self.writer.statement(claim, self._value)

    def _notation(self, f: Formula) -> Notation:
        return _notation_of(self._statement(f) if is_statement(f) else self._value(f))

    def _cite(self, reasons: Iterable[Fact], row: Row) -> Row:
        for fact in reasons:
            if fact.role is Role.SILENT:
                self._cite(fact.reasons, row)
                row.laws += [fact.law] * bool(fact.law)
            else:
                row.cites.append(cited := self._place(fact))
                if isinstance(cited, Row):
                    row.assumed += [a for a in cited.assumed if a not in row.assumed]
        return row

    def _place(self, fact: Fact) -> Row | int:
        if fact not in self._placed:
            for let in fact.closes:
                self._place(let)
            self._introduce(f for f in parts(*fact.formulas) if f not in fact.new)
            self._placed[fact] = self._calculation(fact) if fact.chain else self._sentence(fact)
        return self._placed[fact]

    def _introduce(self, symbols: Iterable[Formula]) -> None:
        """A symbol is chosen before a line speaks of it."""
        for symbol in symbols:
            sources = [fact for fact in self._facts if symbol in fact.new]
            if self._placed.keys().isdisjoint(sources):
                for choice in [fact for fact in sources[:1] if fact.role is Role.CHOICE]:
                    self._place(choice)

    def _sentence(self, fact: Fact) -> Row:
        row = self._cite(_shown_reasons(fact), Row(laws=[fact.law] * bool(fact.law)))
        row.says = self._statement(fact.claim)
        if fact.claim.head is relations.Eq and fact.claim.args[0] is fact.claim.args[1]:
            row.says = self._value(fact.claim)
        cited = [c for c in row.cites if isinstance(c, Row)]
        same = [c for c in self.rows if str(c.says) == str(row.says) and c.assumed == row.assumed]
        if same and fact.role is Role.STEP and not fact.pieces:
            return same[0]
        row.formula = sentence(fact, self._notation, bool(cited or fact.closes))
        if fact.role in (Role.LET, Role.CHOICE):
            row.assumed.append(row)
        elif fact.role is not Role.IMPLIED:
            row.claim = row.says
        if fact.closes:
            lets = [self._placed[let] for let in fact.closes]
            row.assumed = [a for a in row.assumed if set(lets).isdisjoint(a.assumed)]
            row.cites, row.closes = row.cites or lets, True
        self.rows.append(row)
        return row

    def _calculation(self, fact: Fact) -> Row:
        assert fact.start
        chain = _condensed(list(fact.chain))
        steps = self._with_definitions(fact.start, chain)
        first, last = self._value(fact.start), self._value(chain[-1].result)
        rows = [row for _, row, _ in steps]
        values = [first, *(self.writer(f) for f, _, _ in steps[1:]), last]
        marked = [self._names.bracketed(f, used) for f, _, used in steps]
        if len(steps) == 1 and marked[0] is not steps[0][0] and fact is self._facts[-1]:
            rows.insert(0, Row(laws=["comp_assoc"]))
            values.insert(0, first)
            marked.insert(0, marked[0])
        for k, row in enumerate(rows):
            row.claim = relations.Eq(values[k], values[k + 1])
            result = self.writer(marked[k + 1]) if marked[k + 1 :] else last
            row.formula = joined_up("= ", _notation_of(result))
            row.left, row.first = (None, rows[0]) if k else (_notation_of(first), None)
            rows[0].assumed += [a for a in row.assumed if a not in rows[0].assumed]
        rows[0].says = relations.Eq(first, last)
        self.rows += rows
        return rows[0]

    def _with_definitions(
        self, start: Formula, chain: list[Link]
    ) -> list[tuple[Formula, Row, list[Formula]]]:
        """Each formula of a calculation but the last, the row that leaves it, and the words that
        this replaces. A name is spelled out before a step that looks inside it."""
        names, steps = self._names, []

        def definitions(f: Formula) -> list[Row | int]:
            return [self._definitions[named] for named in names.within(f)]

        before, is_spelled = start, False
        for link, following in zip(chain, [*chain[1:], None], strict=True):
            row = self._cite(link.reasons, Row())
            if not is_spelled and self._looks_inside(before, link):
                steps += [(names.folded(before), Row(cites=definitions(before)), [])] * bool(
                    names.within(before)
                )
                is_spelled = True
            steps.append(
                (before if is_spelled else names.folded(before), row, link.replaces(before))
            )
            if is_spelled and following is None and names.within(link.result):
                steps.append((link.result, Row(cites=definitions(link.result)), []))
            elif not is_spelled:
                lost = set(names.within(before)) ^ set(names.within(link.result))
                row.cites += [self._definitions[named] for named in lost if link.is_routine]
            before = link.result
        return steps

    def _looks_inside(self, before: Formula, link: Link) -> bool:
        within = self._names.within
        changed = [
            named
            for named in {*within(before), *within(link.result)}
            if within(before).count(named) != within(link.result).count(named)
        ]
        spoken_of = {named for fact in link.reasons for named in within(fact.claim)}
        return not link.is_routine and not spoken_of.issuperset(changed)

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
    """A law's premises get lines of their own if they took some work, or if there are several. An
    equation of one step that a membership repeats gets none."""
    if fact.pieces:
        return [why for r in fact.reasons for why in (r.grounds if len(r.chain) == 1 else [r])]
    unseen = [r for r in fact.reasons if fact.law and r.role is Role.SILENT and r.claim.args]
    worked = [r for r in unseen if r.reasons[1:] or unseen[1:] or r.claim.head is relations.Eq]
    return [replace(r, role=Role.STEP) if r in worked else r for r in fact.reasons]


def _condensed(links: list[Link]) -> list[Link]:
    """A long calculation without its heaviest rows."""
    for most, longest in enumerate(_CALCULATION, 1):
        while len(links) > longest:
            joined = [Link(b.result, a.reasons + b.reasons) for a, b in pairwise(links)]
            options = [
                k
                for k, link in enumerate(joined)
                if _count_reasons(link) <= most or links[k].names == links[k + 1].names
            ]
            if not options:
                break
            k = max(options, key=lambda k: links[k].result.weight)
            links[k : k + 2] = [joined[k]]
    return links


def _count_reasons(link: Link) -> int:
    """All that only multiplies out is one reason."""
    return len({"" if isinstance(name, str) and is_routine(name) else name for name in link.names})

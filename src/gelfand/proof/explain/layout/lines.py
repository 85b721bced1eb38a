"""The lines of a proof, as they are printed and as programs read them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

from gelfand.printing.notation import Notation, Printable, joined_up, words
from gelfand.proof.explain.book import the_book
from gelfand.proof.statements.relations import Statement

_ALIGNED = 64  # columns, up to which reasons stand under each other and a line is not broken


@dataclass(frozen=True, eq=False, repr=False)
class Line(Printable):
    """`statement` follows from `reasons`: hypotheses "[1]", lines "(1)", and keys of `gf.laws`.

    What a "let" or a "choose" has assumed is among the statement's hypotheses, and those lines
    themselves state nothing. The lines of one calculation share their `label`. A law is printed by
    its common name, if it has one.

    >>> f = gf.Hom(gf.Space("V"), gf.Space("V")).symbol("f")
    >>> line = gf.prove(gf.Eq(f @ f @ f, f), given=gf.Eq(f @ f, f)).steps[0]
    >>> line.statement, line.reasons
    (f ∘ f ∘ f = f ∘ f, ('[1]',))
    """

    formula: Notation
    statement: Statement | None = None
    reasons: tuple[str, ...] = ()
    label: str = ""
    left: Notation | None = None
    """What stands before the formula, on the first line of a calculation."""
    goes_on: bool = False
    """Whether it continues the calculation of the line before."""

    def _rows(self) -> list[tuple[Notation, Notation, Notation]]:
        blank = Notation("", "")
        label = blank if self.goes_on else Notation(self.label, self.label)
        names = [the_book().common_names.get(reason, reason) for reason in self.reasons]
        reason = words(f"by {', '.join(names)}") if names else blank
        indented = joined_up(Notation("  ", r"\quad "), self.formula)
        if self.left is None:
            return [(label, indented if self.goes_on else self.formula, reason)]
        whole = joined_up(self.left, " ", self.formula)
        if len(whole.text) > _ALIGNED:
            return [(label, self.left, blank), (blank, indented, reason)]
        return [(label, whole, reason)]

    def describe(self) -> Notation:
        return table([self])


def table(lines: Sequence[Line]) -> Notation:
    """Lines in three columns: labels, formulas and reasons."""
    rows = [row for line in lines for row in line._rows()]
    margin = max([len(label.text) + 1 for label, _, _ in rows if label.text], default=0)
    widths = [len(formula.text) for _, formula, reason in rows if reason.text]
    width = max([n for n in widths if n <= _ALIGNED], default=0)
    text = (
        f"{a.text:{margin or ''}}{b.text:{width or ''}}    {c.text}".rstrip() for a, b, c in rows
    )
    latex = r" \\ ".join(" & ".join(cell.latex for cell in row) for row in rows)
    return Notation("\n".join(text), rf"\begin{{array}}{{rll}} {latex} \end{{array}}")


class Lines(Printable, Sequence[Line]):
    """The lines of a proof, which are looked for when they are first read.

    >>> x = gf.Space("V").symbol("x")
    >>> len(gf.prove(gf.Eq(x + x, 2 * x)).steps)
    1
    """

    def __init__(self, find: Callable[[], list[Line]] = list) -> None:
        self._find = find

    @cached_property
    def _lines(self) -> list[Line]:
        return self._find()

    def __len__(self) -> int:
        return len(self._lines)

    @overload
    def __getitem__(self, i: int) -> Line: ...
    @overload
    def __getitem__(self, i: slice) -> Sequence[Line]: ...
    def __getitem__(self, i: int | slice) -> Line | Sequence[Line]:
        return self._lines[i]

    def describe(self) -> Notation:
        return table(self)

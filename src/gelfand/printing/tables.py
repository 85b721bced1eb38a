"""Entries as tuples and matrices. Large data show their corners only."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

from gelfand.numerics.protocol import Array
from gelfand.printing.notation import Notation, name, number

_MOST, _EDGE = 10, 3  # ten entries fit on a line; of more, three at each end show, as in NumPy
_DOTS = Notation("…", r"\cdots")


def shown(count: int) -> list[int | None]:
    """Which of `count` positions to print. None stands for those left out."""
    if count <= _MOST:
        return list(range(count))
    return [*range(_EDGE), None, *range(count - _EDGE, count)]


def listed(items: Sequence[Notation], brackets: str = "()") -> Notation:
    """(a, b, c) or ⟨a, b, c⟩."""
    left, right = ("(", ")") if brackets == "()" else (r"\langle ", r"\rangle")
    text = ", ".join(item.text for item in items)
    latex = r",\ ".join(item.latex for item in items)
    return Notation(brackets[0] + text + brackets[1], rf"\left{left}{latex}\right{right}")


def row(entries: Array, labels: Sequence[str] | None = None, brackets: str = "()") -> Notation:
    """A one-dimensional array, or ⟨row, row, …⟩ for a two-dimensional one."""

    def item(k: int | None) -> Notation:
        if k is None:
            return _DOTS
        if entries.ndim > 1:
            return row(entries[k])
        entry = number(entries[k])
        if labels is None:
            return entry
        label = name(labels[k])
        return Notation(f"{label.text}: {entry.text}", rf"{label.latex}\colon {entry.latex}")

    return listed([item(k) for k in shown(len(entries))], brackets)


def width(text: str) -> int:
    """How many columns of a terminal it takes."""
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def padded(cells: Sequence[Sequence[str]], left: int = 0) -> list[list[str]]:
    """Cells padded to their column's width: the first `left` columns flush left, others right."""
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

    def pad(j: int, cell: str) -> str:
        gap = " " * (widths[j] - width(cell))
        return cell + gap if j < left else gap + cell

    return [[pad(j, cell) for j, cell in enumerate(line)] for line in cells]


def _typeset(rows: Sequence[Sequence[Notation]]) -> str:
    return r" \\ ".join(" & ".join(cell.latex for cell in line) for line in rows)


def matrix(
    entries: Array, rows: Sequence[str] | None = None, columns: Sequence[str] | None = None
) -> Notation:
    """A matrix, with the labels of its rows and columns if there are any."""
    if not entries.size:
        return Notation("[]", "[\\,]")
    down, across = shown(entries.shape[0]), shown(entries.shape[1])
    body = [
        [_DOTS if i is None or j is None else number(entries[i, j]) for j in across] for i in down
    ]
    head = [[_DOTS if j is None else name(columns[j]) for j in across]] if columns else []
    blank = Notation("", "")
    side = [blank] * len(head) + [name(rows[i]) if rows and i is not None else blank for i in down]
    grid = [[label, *line] for label, line in zip(side, head + body, strict=True)]
    lines = []
    for k, (label, *cells) in enumerate(padded([[c.text for c in line] for line in grid], 1)):
        left, right = "  " if k < len(head) else "[]"
        lines.append(f"{label}{' ' * bool(rows)}{left}{'  '.join(cells)}{right}".rstrip())
    if not rows and not columns:
        return Notation("\n".join(lines), rf"\begin{{bmatrix}}{_typeset(body)}\end{{bmatrix}}")
    inside = _typeset(grid[:1]) + r" \\ \hline " + _typeset(grid[1:]) if head else _typeset(grid)
    layout = "l|" + "r" * len(across)
    return Notation("\n".join(lines), rf"\begin{{array}}{{{layout}}}{inside}\end{{array}}")


def in_line(entries: Array) -> Notation:
    """A small matrix as [[a, b], [c, d]], which LaTeX sets as a matrix all the same."""
    rows = (", ".join(number(entry).text for entry in line) for line in entries)
    return Notation(f"[{', '.join(f'[{line}]' for line in rows)}]", matrix(entries).latex)


def stacked(title: Notation, rows: Sequence[Sequence[Notation]]) -> Notation:
    """A title over a table of formulas, flush left."""
    cells = padded([[cell.text for cell in line] for line in rows], left=len(rows[0]))
    text = "\n".join([title.text, *("  ".join(line).rstrip() for line in cells)])
    table = rf"\begin{{array}}{{{'l' * len(rows[0])}}}{_typeset(rows)}\end{{array}}"
    return Notation(text, rf"\begin{{array}}{{l}}{title.latex} \\ {table}\end{{array}}")

"""Reports: lines and tables, written as plain text or as HTML. All that they hold stays text."""

from __future__ import annotations

import html
import math
from collections.abc import Sequence
from typing import NamedTuple

from gelfand.printing.tables import padded


class Grid(NamedTuple):
    """A table. Each row has one or more labels, and a cell under each heading."""

    header: Sequence[str]
    rows: Sequence[tuple[tuple[str, ...], Sequence[object]]]

    @property
    def depth(self) -> int:
        return max((len(labels) for labels, _ in self.rows), default=0)

    def lines(self) -> list[list[str]]:
        head = [[""] * self.depth + list(self.header)] if any(self.header) else []
        return head + [[*map(_plain, labels), *map(cell, cells)] for labels, cells in self.rows]


def _plain(text: object) -> str:
    return "".join(c if c.isprintable() else " " for c in str(text))


def cell(value: object) -> str:
    """A number to six digits. NaN is left blank."""
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value + 0.0:.6g}"
    return _plain(value)


class Report:
    """Lines of text and tables, one under another."""

    def __init__(self, blocks: Sequence[str | Grid]) -> None:
        self.blocks = blocks

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and text in repr(self)

    def __repr__(self) -> str:
        parts = []
        for block in self.blocks:
            if isinstance(block, str):
                parts.append(_plain(block))
            else:
                parts += ["  ".join(line).rstrip() for line in padded(block.lines(), block.depth)]
        return "\n".join(parts)

    def _repr_html_(self) -> str:
        parts = [
            f"<p>{_escaped(block)}</p>" if isinstance(block, str) else _table(block)
            for block in self.blocks
            if block
        ]
        # These classes keep MathJax from reading a name with dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _escaped(text: str) -> str:
    return html.escape(_plain(text))


def _table(grid: Grid) -> str:
    def entry(i: int, j: int, text: str) -> str:
        tag = "th" if i == 0 and any(grid.header) else "td"
        side = "left" if j < grid.depth else "right"
        return f'<{tag} style="text-align: {side}; padding: 0.1em 0.6em">{_escaped(text)}</{tag}>'

    rows = (
        "".join(entry(i, j, text) for j, text in enumerate(line))
        for i, line in enumerate(grid.lines())
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


class Reported:
    """Whatever has a report prints that way, at the REPL and in a notebook."""

    def report(self) -> Report:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.report())

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()

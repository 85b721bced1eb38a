"""Reports: lines and tables, written as plain text or as HTML. All that they hold stays text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from gelfand.frames import extra
from gelfand.lazy import pandas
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

    def text(self) -> list[str]:
        return ["  ".join(line).rstrip() for line in padded(self.lines(), self.depth)]

    def html(self) -> str:
        def entry(i: int, j: int, text: str) -> str:
            tag = "th" if i == 0 and any(self.header) else "td"
            style = f"text-align: {'left' if j < self.depth else 'right'}; padding: 0.1em 0.6em"
            return f'<{tag} style="{style}">{escape(_plain(text))}</{tag}>'

        rows = ("".join(entry(i, *x) for x in enumerate(row)) for i, row in enumerate(self.lines()))
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"

    def to_frame(self) -> pandas.DataFrame:
        extra("pandas", "a table as a frame (fit.decomposition() prints without it)")
        labels = [label for label, _ in self.rows]
        index = pandas.MultiIndex.from_tuples(labels) if self.depth > 1 else [x for (x,) in labels]
        return pandas.DataFrame([cells for _, cells in self.rows], index, list(self.header))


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
        parts = ([_plain(x)] if isinstance(x, str) else x.text() for x in self.blocks)
        return "\n".join(line for part in parts for line in part)

    def _repr_html_(self) -> str:
        blocks = filter(None, self.blocks)
        parts = (f"<p>{escape(_plain(x))}</p>" if isinstance(x, str) else x.html() for x in blocks)
        # These classes keep MathJax from reading a name with dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class Reported:
    """Whatever has a report prints that way, at the REPL and in a notebook."""

    def report(self) -> Report:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self.report())

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()

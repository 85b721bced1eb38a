"""The forms that a term takes after some replacements, and the ways that lead to them."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from gelfand.proof.explain.calculation.rewriting import Rewriter
from gelfand.proof.explain.facts import Link
from gelfand.proof.explain.syntax import Formula, Rational, terms, total

_GROWTH = 40  # ten letters; a term that has grown by more is explored no further
_STEP = 1.5  # what a step costs, where a letter weighs 4


class Move(NamedTuple):
    """c times a term, replaced."""

    c: Rational
    term: Formula
    link: Link

    @property
    def change(self) -> list[tuple[Formula, Rational]]:
        return [(self.term, -self.c), (self.link.result, self.c)]

    def applied_to(self, f: Formula) -> Formula:
        """A sum that has the term, afterwards."""
        return self.link.result if f is self.term else total([(f, 1), *self.change], f.space)


Paths: TypeAlias = dict[Formula, tuple[Move, ...]]
"""Each form of a term, with the moves that lead to it."""


class Forms:
    """The forms of a term that have been reached, the lightest explored first. Each is multiplied
    out, unless the term `is_folded`."""

    def __init__(self, term: Formula, rewriter: Rewriter, is_folded: bool) -> None:
        self._rewriter, self._is_folded = rewriter, is_folded
        self.paths: Paths = {term: ()}
        self._waiting: list[tuple[float, Formula]] = [(0, term)]
        self._explored = 0
        self._heaviest = term.weight + _GROWTH

    def reach(self, count: int) -> Paths:
        """Go on until so many have been explored."""
        while self._waiting and self._explored < count:
            form = heapq.heappop(self._waiting)[1]
            self._explored += 1
            for new, move in self._neighbours(form):
                path = (*self.paths[form], move)
                is_short = all(t.weight <= self._heaviest for t in terms(new))
                if new not in self.paths and is_short:
                    heapq.heappush(self._waiting, (new.weight + _STEP * len(path), new))
                if new not in self.paths or trouble(path) < trouble(self.paths[new]):
                    self.paths[new] = path
        return self.paths

    def _neighbours(self, form: Formula) -> list[tuple[Formula, Move]]:
        if self._is_folded:
            found = [(link.result, Move(1, form, link)) for link in self._rewriter.moves(form)]
        else:
            moves = [Move(c, t, k) for t, c in terms(form).items() for k in self._rewriter.steps(t)]
            found = [(move.applied_to(form), move) for move in moves]
        self._rewriter.laws.spend(len(found))
        return found


def trouble(moves: Sequence[Move]) -> float:
    """A move that adds more than half a letter is twice as hard to think of."""
    return _STEP * sum(2 if m.link.result.weight > m.term.weight + 2 else 1 for m in moves)


def meeting(first: Paths, second: Paths) -> Formula | None:
    """The form that two terms share with the least trouble."""
    common = [form for form in first if form in second]
    return min(common, key=lambda form: trouble(first[form] + second[form]), default=None)

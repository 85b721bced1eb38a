"""What goes into a decomposition, and what comes out: a map as a sum of maps of rank one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from gelfand.evaluate import charts
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import as_matrix, computed, entries_in
from gelfand.evaluate.simplification import reciprocal, then, through, transpose
from gelfand.numerics.domains import EXPRESSIONS, FLOATS
from gelfand.numerics.protocol import Array
from gelfand.numerics.spectra.exact import square_root
from gelfand.terms import wiring
from gelfand.terms.legs import Dim, Index, Legs
from gelfand.terms.nodes import Data, Term

_TIE = 1e-8  # entries this close in size count as equal, so that rounding does not pick a sign


class Square(NamedTuple):
    """A map V → V or a form on V, with its entries in a chart of V."""

    term: Term
    chart: charts.Chart
    data: Data

    @property
    def matrix(self) -> Array:
        return as_matrix(self.data.array, len(self.chart.own))


class Side(NamedTuple):
    """The domain or codomain of a map. A large subspace has no room for a chart, so that waits."""

    legs: Legs
    dim: Dim
    gram: Term | None
    chart: Callable[[], charts.Chart]


@dataclass(frozen=True)
class Axes(ABC):
    """f = Σ valuesᵢ weightsᵢ leftᵢ ⟨rightᵢ | –⟩, for two orthogonal sequences.

    A weight is 1 over the squared length of both its vectors, which spares exact entries a square
    root. Without weights, the lengths are 1.
    """

    values: Data
    right: Data
    left: Data
    weights: Data | None
    gram: Term | None

    def normalized(self, rows: Data) -> Term:
        """`left` or `right`, with lengths 1."""
        return rows if self.weights is None else scaled(rows, square_roots(self.weights))

    def sum(self, rows: Data, places: slice | Array, factors: Data | None = None) -> Term:
        """Σ factorsᵢ weightsᵢ rowsᵢ ⟨rightᵢ | –⟩ over some places, for `left` or `right`."""
        images: Term = chosen(rows, places)
        if self.weights is not None:
            images = scaled(images, chosen(self.weights, places))
        if factors is not None:
            images = scaled(images, factors)
        return then(transpose(through(chosen(self.right, places), self.gram), 1), images, 1)

    @abstractmethod
    def numbers(self) -> Array:
        """The values, as users get them."""

    @abstractmethod
    def signs(self, to_invert: bool) -> Array:
        """The sign of each value. To invert them, it must be sure which are zero."""

    @abstractmethod
    def runs(self) -> list[slice]:
        """The places of each distinct eigenvalue."""

    @abstractmethod
    def eigenvectors(self, run: slice) -> Data:
        """A basis of its eigenspace."""

    @abstractmethod
    def is_tied(self, count: int) -> bool:
        """Whether the first so many singular values fail to exceed all the others."""


def chosen(data: Data, places: slice | Array) -> Data:
    """Some entries of a sequence."""
    array = data.array[places]
    legs = (Index(len(array)), *data.legs[1:])
    if data.domain is FLOATS:
        return rounding.rearranged(data, itemgetter(places), legs)
    return charts.derived(array, legs, data)


def scaled(rows: Term, factors: Data) -> Term:
    """Each entry of a sequence times its own factor."""
    return then(wiring.diagonal(factors), rows, 1)


def square_roots(values: Data, inverted: bool = False) -> Data:
    """The root of each entry, or 1 over it."""
    if values.domain is FLOATS:
        roots = np.sqrt(values.array)
        return charts.derived(1 / roots if inverted else roots, values.legs, charts.rounded(0))
    exact = np.array([square_root(c) for c in entries_in(EXPRESSIONS, values)], object)
    data = computed(exact, values.legs, EXPRESSIONS, [values])
    return reciprocal(data) if inverted else data


def oriented(rows: Data, *partners: Data) -> list[Data]:
    """Vectors turned to make the first of their largest entries positive, and their partners."""
    if rows.domain.has_symbols or not rows.array.size:
        return [rows, *partners]
    table = as_matrix(entries_in(FLOATS, rows), 1).T
    sizes = np.abs(table)
    first = (sizes >= (1 - _TIE) * sizes.max(axis=1, keepdims=True)).argmax(axis=1)
    signs = np.where(table[np.arange(len(table)), first] < 0, -1, 1)
    return [
        rounding.rearranged(data, partial(_times_rows, data.domain.convert(signs)), data.legs)
        for data in (rows, *partners)
    ]


def _times_rows(factors: Array, array: Array) -> Array:
    return np.asarray((array.T * factors).T)

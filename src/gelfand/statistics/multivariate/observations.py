"""Observations: an element of Vⁿ, however it was handed over, with its labels and weights.

An array or a frame gives a Euclidean space whose columns are orthonormal. A flat array lies in ℝⁿ.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gelfand.core.checks import power_of, require_in
from gelfand.core.constructors import Power
from gelfand.core.coordinates import entries, from_entries
from gelfand.core.spaces import Euclidean, R, Scalars, VectorSpace
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.simplification import realize
from gelfand.frames import aligned, index_of
from gelfand.interop.cells import spelled
from gelfand.interop.tables import Numbers, numbers
from gelfand.linear.callables import linear_map
from gelfand.numerics.domains import EXPRESSIONS, FLOATS, RATIONALS, Domain
from gelfand.numerics.float64 import refuse, require_finite_input
from gelfand.numerics.protocol import Array
from gelfand.theory.sums import entrywise, sequence


class _Table(NamedTuple):
    """Floats may be the caller's own array, not yet checked for NaN."""

    array: Array
    domain: Domain
    precision: float | Array
    """Of all the columns, or of each."""


def _in_a_domain(found: Numbers, what: str) -> _Table:
    if found.values.ndim not in (1, 2):
        raise InvalidData(
            f"{what} must have a row per observation and a column per variable, "
            f"not shape {found.values.shape}"
        )
    if found.values.dtype.char in "fd":
        table = _Table(found.values, FLOATS, intake.precision_of(found.values.dtype))
    else:
        table = _Table(*intake.read(found.values, what)[:3])
    return table if found.precisions is None else table._replace(precision=found.precisions)


def _as_rows(data: Any, width: int, names: Sequence[str] | None) -> Any:
    """One observation of several variables as a table of one row. A table stays as it is."""
    if index_of(data) is not None and data.ndim == 1 and names and width > 1:
        return {name: [value] for name, value in data.items()}
    is_flat = isinstance(data, list | tuple) or getattr(data, "ndim", None) == 1
    is_row = is_flat and width > 1 and len(data) == width and all(map(intake.is_number, data))
    return [data] if is_row else data


class Observations:
    """x ∈ Vⁿ. `space` is V if that is settled, and otherwise the name to give it."""

    V: Any
    n: Any
    rows: Any
    """The labels of the rows, if they came with a pandas index."""
    name: str | None
    """That of a pandas or Polars series."""

    def __init__(self, data: Any, what: str = "the data", space: VectorSpace | str = "V") -> None:
        self.what, self.rows = what, None
        name = getattr(data, "name", None) if hasattr(data, "to_frame") else None
        self.name = spelled(name) if isinstance(name, str) else None
        self._table: _Table | None = None
        if isinstance(data, list | tuple) and data and isinstance(data[0], Vector):
            data = sequence(data)
        if not isinstance(space, str):
            is_one = isinstance(data, Vector) and data.space == space
            data = sequence([data]) if is_one else _as_rows(data, space.dim, space.labels)
            data = _in_the_order_of(space, data)
        if isinstance(data, Vector):
            power = power_of(data, "a statistic")
            self.V, self.n = power.base, power.n
            self.sequence = data
            if not isinstance(space, str):
                require_in(space**self.n, data, f"take this as {what}")
            return
        names = None if isinstance(space, str) else space.labels
        found = data if isinstance(data, Numbers) else numbers(data, what, names)
        self._table = table = _in_a_domain(found, what)
        self.n, *width = table.array.shape
        self.rows = found.rows
        if not isinstance(space, str):
            if (width or [1]) != [space.dim]:
                raise InvalidData(
                    f"{what} must have a row per observation and {space.dim} columns, "
                    f"not shape {table.array.shape}"
                )
            self.V = space
        else:
            self.V = Euclidean[Any](space, width[0], labels=found.columns) if width else R

    @cached_property
    def sequence(self) -> Vector[Power[Any]]:
        """x itself."""
        assert self._table is not None
        array, domain, precision = self._table
        if domain is FLOATS:
            array = intake.read(array, self.what).array
        return from_entries(self.V**self.n, intake.Entries(array, domain, float(np.max(precision))))

    @cached_property
    def domain(self) -> Domain:
        """Where its entries lie. An abstract sequence counts as symbolic."""
        if self._table is not None:
            return self._table.domain
        return EXPRESSIONS if self.is_abstract else self.sequence.term.facts.domain

    @property
    def is_abstract(self) -> bool:
        """Whether it has no entries at all, not even symbols."""
        return self._table is None and not self.sequence.term.facts.concrete

    def floats(self) -> tuple[Any, Any]:
        """For a kernel: float entries with n rows, not copied or checked, and their precision."""
        if self._table is not None and self.domain is FLOATS:
            return self._table.array.reshape(self.n, self.V.dim), self._table.precision
        return coordinates_with_precision(self.sequence)

    def require_data(self) -> None:
        """Refuse symbols where numbers are needed."""
        if self.domain is EXPRESSIONS:
            raise InvalidData(f"this needs numbers, and {self.what} has symbols in it; see subs")

    def require_finite(self) -> None:
        """Name a NaN now, which is otherwise found when the entries are used."""
        if self._table is not None and self.domain is FLOATS:
            require_finite_input(self._table.array, self.what)

    def require_rows(self, least: int) -> None:
        """Refuse fewer observations than a statistic needs."""
        if self.V.dim == 0:
            raise InvalidData(f"{self.what} has no columns")
        if isinstance(self.n, int) and self.n < least:
            raise InvalidData(
                f"at least {least} observations are needed, one per row, but {self.what} "
                f"{'has only ' + str(self.n) if self.n else 'is empty'}"
            )

    def beside(self, other: Any, what: str, name: str) -> Observations:
        """More variables, observed on the same n occasions. Labelled rows are paired by label."""
        if index_of(other) is not None and len(other) == self.n:
            other = aligned(other, self.rows, what)
        paired = Observations(other, what, name)
        if paired.n != self.n:
            raise InvalidData(
                f"{self.what} has {self.n} rows and {what} has {paired.n}; they must be as many"
            )
        return paired

    def weights(self, weights: Any, least: int) -> Vector[Power[Scalars]] | None:
        """One checked weight, at least 0, for each observation."""
        if weights is None:
            return None
        given = self.beside(weights, "the weights", "weights")
        if given.V.dim != 1:
            raise InvalidData(f"give one weight per row, not {given.V.dim}")
        w = given.sequence if given.V == R else (R**self.n).vector(entries(given.sequence))
        if given.domain in (FLOATS, RATIONALS):
            for row in np.flatnonzero(entries(w) < 0)[:1]:
                refuse("the weights", [row], "is negative", "Weights must be 0 or more.")
            if np.count_nonzero(entries(w)) < least:
                raise InvalidData(f"at least {least} of the weights must be above 0")
        return w


def _in_the_order_of(V: VectorSpace, x: Any) -> Any:
    """A sequence whose space has the labels of V in another order, matched to them by name."""
    own = x.space.base.labels if isinstance(x, Vector) and isinstance(x.space, Power) else None
    if not own or not V.labels or own == V.labels or sorted(own) != sorted(V.labels):
        return x
    order = [own.index(label) for label in V.labels]
    return entrywise(linear_map(x.space.base, V, np.eye(V.dim, dtype=object)[order]), len(x))(x)


def coordinates_with_precision(x: Vector[Power[Any]]) -> tuple[Any, Any]:
    """The float coordinates of a sequence, one row per entry, and their relative precision."""
    shape, data = (x.space.n, x.space.base.dim), realize(x.term)
    if data.domain is not FLOATS or not x.space.is_free:
        return x.to_numpy().reshape(shape), data.precision
    if data.twins is None and isinstance(data.error, np.ndarray) and data.array.size:
        # A kernel stated its errors. Where each column stands well above them, nothing is noise.
        table, errors = data.array.reshape(shape), data.error.reshape(shape)
        some = slice(None, None, 1 + len(table) // 255)
        sizes, errors = np.abs(table[some]).max(axis=0), errors[some].max(axis=0)
        if (sizes > 2**5 * errors).all():
            return table, data.precision + 4 * errors / sizes
    return rounding.cleaned(data, lambda array: array.reshape(shape))[:2]

"""Observations: an element of Vⁿ, however it was handed over, with its labels and weights.

An array or a frame gives a Euclidean space whose columns are orthonormal. A flat array lies in ℝⁿ.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sized
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

import numpy as np

from gelfand.core.checks import power_of, require_in
from gelfand.core.constructors import Power
from gelfand.core.coordinates import entries, from_entries
from gelfand.core.measured import InnerProductSpace
from gelfand.core.spaces import Euclidean, R, Scalars, VectorSpace
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData
from gelfand.evaluate import intake, realize, samples
from gelfand.frames import aligned, is_pandas
from gelfand.interop.cells import spelled
from gelfand.interop.tables import Numbers, numbers
from gelfand.lazy import pandas
from gelfand.linear.callables import linear_map
from gelfand.numerics.domains import EXPRESSIONS, Domain
from gelfand.numerics.float64 import refuse
from gelfand.terms.legs import Dim
from gelfand.theory.sums import entrywise, sequence

if TYPE_CHECKING:
    import typing_extensions

    # The space of a sequence is its own. That of an array or a table is known only at run time.
    X = typing_extensions.TypeVar("X", bound=VectorSpace, default=Any)
    Y = typing_extensions.TypeVar("Y", bound=VectorSpace, default=Any)
    Outputs = typing_extensions.TypeVar("Outputs", bound=InnerProductSpace, default=Any)
else:
    X, Y, Outputs = map(TypeVar, ("X", "Y", "Outputs"))

Observed: TypeAlias = Vector[Power[X]] | Sized | Iterator[object]
"""A sequence in X, or an array, a table or a list of rows."""
New: TypeAlias = Observed[X] | Vector[X]
"""The same, or one observation alone."""
Weights: TypeAlias = Observed[Scalars] | None


class Observations(Generic[X]):
    """x ∈ Vⁿ. `space` is V if that is known, and otherwise the name to give it."""

    V: X
    n: Dim
    rows: pandas.Index | None = None
    """The labels of the rows, if they came with a pandas index."""
    _given: samples.Rows | None = None

    def __init__(self, data: New[X], what: str = "the data", space: X | str = "V") -> None:
        name = getattr(data, "name", None) if hasattr(data, "to_frame") else None
        self.what, self.name = what, spelled(name) if isinstance(name, str) else None
        given: object = data
        if isinstance(data, list | tuple) and data and isinstance(data[0], Vector):
            given = sequence(data)
        if not isinstance(space, str):
            given = _arranged_for(space, given)
        if not isinstance(given, Vector):
            self._read(given, space)
            return
        power = power_of(given, "a statistic")
        self.V, self.n, self.sequence = power.base, power.n, given
        if not isinstance(space, str):
            require_in(space**self.n, given, f"take this as {what}")

    def _read(self, data: object, space: X | str) -> None:
        names = None if isinstance(space, str) else space.labels
        found = data if isinstance(data, Numbers) else numbers(data, self.what, names)
        shape, wanted = found.values.shape, f"{self.what} must have a row per observation and"
        if len(shape) not in (1, 2):
            raise InvalidData(f"{wanted} a column per variable, not shape {shape}")
        self._given = samples.given_rows(found.values, found.precisions, self.what)
        (self.n, width), self.rows = self._given.array.shape, found.rows
        V: Any = space
        if isinstance(space, str):
            V = R if len(shape) == 1 else Euclidean[Any](space, width, labels=found.columns)
        elif width != space.dim:
            raise InvalidData(f"{wanted} {space.dim} columns, not shape {shape}")
        self.V = V

    @cached_property
    def sequence(self) -> Vector[Power[X]]:
        """x itself."""
        return from_entries(self.V**self.n, self.table.checked(self.what))

    @cached_property
    def table(self) -> samples.Rows:
        """Its coordinates."""
        if self._given is not None:
            return self._given
        data, shape = realize(self.sequence.term), (self.n, self.V.dim)
        if self.V.is_free:
            return samples.computed_rows(data, shape)
        return samples.Rows(entries(self.sequence).reshape(shape), data.domain, data.precision)

    @cached_property
    def domain(self) -> Domain:
        """Where its entries lie. An abstract sequence counts as symbolic."""
        if self._given is not None:
            return self._given.domain
        return EXPRESSIONS if self.is_abstract else self.sequence.term.facts.domain

    @property
    def is_abstract(self) -> bool:
        """Whether it has no entries at all, not even symbols."""
        return self._given is None and not self.sequence.term.facts.concrete

    def require_data(self) -> None:
        """Refuse symbols where numbers are needed."""
        if self.domain.has_symbols:
            raise InvalidData(f"this needs numbers, and {self.what} has symbols in it; see subs")

    def require_finite(self) -> None:
        """Name a NaN now, which is otherwise found when the entries are used."""
        if self._given is not None:
            self._given.require_finite(self.what)

    def require_rows(self, least: int) -> None:
        if self.V.dim == 0:
            raise InvalidData(f"{self.what} has no columns")
        if isinstance(self.n, int) and self.n < least:
            raise InvalidData(
                f"at least {least} observations are needed, one per row, but {self.what} "
                f"{'has only ' + str(self.n) if self.n else 'is empty'}"
            )

    def beside(self, other: Observed[Y], what: str, name: str) -> Observations[Y]:
        """More variables, observed on the same n occasions. Labelled rows are paired by label."""
        if is_pandas(other) and len(other) == self.n:
            other = aligned(other, self.rows, what)
        paired: Observations[Y] = Observations(other, what, name)
        if paired.n != self.n:
            raise InvalidData(
                f"{self.what} has {self.n} rows and {what} has {paired.n}; they must be as many"
            )
        return paired

    def weights(self, weights: Weights, least: int) -> Vector[Power[Scalars]] | None:
        """One checked weight, at least 0, for each observation."""
        if weights is None:
            return None
        given = self.beside(weights, "the weights", "weights")
        if given.V.dim != 1:
            raise InvalidData(f"give one weight per row, not {given.V.dim}")
        w = given.sequence if given.V == R else (R**self.n).vector(entries(given.sequence))
        if not given.domain.has_symbols:
            for row in np.flatnonzero(entries(w) < 0)[:1]:
                refuse("the weights", [row], "is negative", "Weights must be 0 or more.")
            if np.count_nonzero(entries(w)) < least:
                raise InvalidData(f"at least {least} of the weights must be above 0")
        return w


def _arranged_for(V: VectorSpace, data: object) -> object:
    """New observations in V. One alone becomes a table of one row, and labels are matched."""
    if isinstance(data, Vector):
        if data.space == V:
            return sequence([data])
        own = data.space.base.labels if isinstance(data.space, Power) else None
        if not own or not V.labels or own == V.labels or sorted(own) != sorted(V.labels):
            return data
        permutation = np.eye(V.dim, dtype=object)[[own.index(label) for label in V.labels]]
        return entrywise(linear_map(data.space.base, V, permutation), data.space.n)(data)
    is_flat = isinstance(data, list | tuple) or getattr(data, "ndim", None) == 1
    if not (is_flat and V.dim > 1 and isinstance(data, Collection)):
        return data
    if is_pandas(data) and V.labels:
        return {name: [value] for name, value in data.items()}
    return [data] if len(data) == V.dim and all(map(intake.is_number, data)) else data

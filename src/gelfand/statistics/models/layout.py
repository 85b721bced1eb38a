"""The border with tables: what the trials, coefficients and responses of a fit are called.

Numbers arrive here with one column per response, and leave as floats, arrays or pandas objects.
Which of these it is depends on the data, so the types are unions.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeAlias

import numpy as np

from gelfand.core.checks import require_in
from gelfand.core.constructors import A, B, Power
from gelfand.core.coordinates import entries, from_entries
from gelfand.core.measured import E
from gelfand.core.spaces import Scalars, VectorSpace
from gelfand.core.vectors import Map, Vector
from gelfand.errors import InvalidData, counted, some
from gelfand.evaluate import intake
from gelfand.frames import aligned, is_pandas
from gelfand.interop.tables import numbers
from gelfand.lazy import pandas
from gelfand.linear.sequences import length
from gelfand.numerics.domains import FLOATS
from gelfand.numerics.protocol import Array
from gelfand.theory.sums import sequence

AxisLabels: TypeAlias = "pandas.Index | tuple[str, ...] | list[str] | None"
Labelled: TypeAlias = "Array | pandas.Series[float] | pandas.DataFrame"
"""An array, or if the data had labels, a series or a frame."""
PerResponse: TypeAlias = "float | Array | pandas.Series[float]"
"""One number if the outputs are plain numbers, and otherwise one for each response."""


class Effect(NamedTuple):
    """A term of a model, and the coordinates of V that it owns. The intercept has no variables."""

    name: str
    variables: frozenset[Hashable]
    coordinates: range


class NewTrials(NamedTuple, Generic[A, E]):
    """Inputs at which to predict. They are the `complete` ones among some labelled rows."""

    inputs: Vector[Power[A]]
    offset: Vector[Power[E]] | None = None
    rows: pandas.Index | None = None
    complete: Array | None = None
    precisions: Array | None = None

    def label(self, k: int) -> str:
        """What the user calls the row of input k."""
        place = k if self.complete is None else int(np.flatnonzero(self.complete)[k])
        return f"row {some([place if self.rows is None else self.rows[place]])}"

    def spread(self, values: Array) -> Array:
        """Results for the inputs, with NaN put in for the incomplete rows."""
        if self.complete is None:
            return values
        whole = np.full((len(self.complete), values.shape[1]), np.nan)
        whole[self.complete] = values
        return whole

    def weights(self, given: object) -> Array:
        """A column of positive weights: one for all rows, or one for each."""
        count = length(self.inputs) if self.complete is None else len(self.complete)
        found = intake.read(aligned(given, self.rows, "the weights"), "the weights").array
        found = FLOATS.convert(found)
        if found.shape not in ((), (count,)) or not (found > 0).all():
            raise InvalidData(f"the weights must be one positive number, or {count} of them")
        return found.reshape(-1, 1)


def size_of(space: VectorSpace) -> int:
    """The dimension of a space whose coordinates are to be listed."""
    if not isinstance(space.dim, int):
        raise InvalidData(f"this needs numbers, but {space} has dimension {space.dim}; give it one")
    return space.dim


def names_of(space: VectorSpace, letter: str) -> tuple[str, ...]:
    """The labels of a space's reference basis, or x0, x1, … if it has none."""
    if isinstance(space, Scalars):
        return (letter,)
    return space.labels or tuple(f"{letter}{k}" for k in range(size_of(space)))


@dataclass(frozen=True)
class Layout(Generic[A, E]):
    """How a fit's data were laid out. `rows` is a pandas index, if results get labels."""

    V: A
    W: E
    rows: pandas.Index | None = None
    response: str = "y"
    dropped: tuple[Hashable, ...] = ()
    notes: tuple[str, ...] = ()
    formula: str | None = None
    effects: tuple[Effect, ...] | None = None
    margins: tuple[tuple[int, Vector[Power[A]]], ...] = ()
    """Effects by position, with the part of their span that an unrelated earlier one owns."""
    precisions: Array | None = None
    """Of each column, if some were shorter floats than the design's own type."""
    places: Array | None = None
    """Where each trial stood among the caller's rows, if some rows left."""

    @property
    def coefficients(self) -> tuple[str, ...]:
        return names_of(self.V, "x")

    @property
    def responses(self) -> tuple[str, ...]:
        return names_of(self.W, self.response)

    @property
    def is_single(self) -> bool:
        """Whether the outputs are plain numbers, so that results have no axis of responses."""
        return isinstance(self.W, Scalars)

    @property
    def remarks(self) -> tuple[str, ...]:
        """What was done to the data on their way in."""
        rows = counted(len(self.dropped), "row")
        dropped = f"Dropped {rows} with missing values: {some(self.dropped)}."
        return (dropped, *self.notes) if self.dropped else self.notes

    def labelled(self, values: Array, index: AxisLabels, columns: AxisLabels = None) -> Labelled:
        """An array, as a series or a frame if the data had labels."""
        if self.rows is None:
            return values
        if values.ndim == 1:
            return pandas.Series(values, index)
        return pandas.DataFrame(values, index, columns)

    def per_response(self, values: Array) -> PerResponse:
        """From shape (q,)."""
        if self.is_single:
            return float(values[0])
        return values.copy() if self.rows is None else pandas.Series(values.copy(), self.responses)

    def by_response(self, values: Array, index: AxisLabels) -> Labelled:
        """From shape (k, q)."""
        if self.is_single:
            return self.labelled(values[:, 0], index)
        return self.labelled(values, index, self.responses)

    def per_coefficient(self, values: Array) -> Labelled:
        """From shape (p, q)."""
        return self.by_response(values, None if self.rows is None else self.coefficients)

    def per_trial(self, values: Array) -> Labelled:
        """From shape (n, q)."""
        return self.by_response(values, self.rows)

    def side_by_side(self, parts: dict[str, Array], index: AxisLabels) -> Labelled:
        """Several results of shape (k, q), as (k, parts) or (k, q, parts)."""
        values = np.stack(list(parts.values()), axis=-1)
        if self.is_single:
            return self.labelled(values[:, 0], index, list(parts))
        if self.rows is None:
            return values
        columns = pandas.MultiIndex.from_product([self.responses, list(parts)])
        return self.labelled(values.reshape(len(values), len(columns)), index, columns)

    def new_trials(self, new: object) -> NewTrials[A, E]:
        """The trials at which to predict."""
        return self.inputs_from(new, "the new inputs")

    def inputs_from(self, new: object, what: str) -> NewTrials[A, E]:
        """Inputs from vectors, from rows of coordinates, or from columns matched by name."""
        if isinstance(new, list | tuple) and new and isinstance(new[0], Vector):
            new = sequence(new)
        if isinstance(new, Vector):
            many = isinstance(new.space, Power) and new.space != self.V
            xs = new if many else sequence([new])
            return NewTrials(require_in(self.V ** length(xs), xs, "take these as inputs"))
        if is_pandas(new) and new.ndim == 1 and self.V.dim != 1:  # a series is one row
            new = dict(new.items()) if self.V.labels else new.to_numpy()
        values, precisions, _, rows = numbers(new, what, self.V.labels)
        found = intake.read(values, what)
        shape = found.array.shape
        count = shape[0] if len(shape) > 1 else found.array.size if self.V.dim == 1 else 1
        inputs = from_entries(self.V**count, found, what)
        return NewTrials(inputs, rows=rows, precisions=precisions)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with primes on any that is taken."""
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "′"
        taken[name] = None
    return list(taken)


def renamed(effects: Sequence[Effect], *taken: str) -> list[Effect]:
    """The terms under distinct names: a column may be called Intercept or Residuals."""
    names = distinct([*taken, *(effect.name for effect in effects)])[len(taken) :]
    return [effect._replace(name=name) for effect, name in zip(effects, names, strict=True)]


def rows_of(vector: Vector[Power[A]]) -> Array:
    """A sequence in Vⁿ as a matrix of its own entries, exact or float, with one row per trial."""
    return entries(vector).reshape(vector.space.n, vector.space.base.dim)


def table(vector: Vector[Power[A]]) -> Array:
    """A sequence in Wⁿ as floats, with one column per response."""
    return vector.to_numpy().reshape(vector.space.n, vector.space.base.dim)


def diagonal_entries(form: Map[A, B]) -> Array:
    """The values of a bilinear form on each reference basis vector, as floats."""
    return np.diagonal(form.to_numpy()).copy()

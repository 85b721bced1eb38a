"""Choosing the backend for some entries, and wrapping what it computes as `Data`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import Any

import numpy as np

from gelfand.backends.protocol import Array, Backend
from gelfand.errors import TooLarge
from gelfand.terms.legs import Legs, shape
from gelfand.terms.nodes import EPSILON, Data, Field

MAX_FLOATS = 2**29
MAX_EXACT = 2**25
MAX_AXES = 52


@cache
def backend(field: Field) -> Backend:
    """The backend of a field. Its libraries load on first use."""
    if field is Field.FLOAT:
        from gelfand.backends.floating import FloatBackend

        return FloatBackend()
    if field is Field.RATIONAL:
        from gelfand.backends.rational import RationalBackend

        return RationalBackend()
    from gelfand.backends.symbolic import SymbolicBackend

    return SymbolicBackend()


def require_room(dims: Sequence[int], field: Field, held: int = 0) -> None:
    """Refuse an array beyond the limits, unless its operands (`held` entries) are as large."""
    limit, kind = (MAX_FLOATS, "float") if field is Field.FLOAT else (MAX_EXACT, "exact")
    if len(dims) > MAX_AXES:
        raise TooLarge(f"an array with {len(dims)} axes is needed; the limit is {MAX_AXES}")
    if prod(dims) > max(limit, held):
        raise TooLarge(
            f"this needs a {' × '.join(f'{d:,}' for d in dims)} array, and the limit is "
            f"{limit:,} {kind} entries. Keep the map as an object and apply it to vectors."
        )


def zeros(dims: tuple[int, ...], field: Field) -> Array:
    """A new array of zeros, if there is room for it."""
    require_room(dims, field)
    return backend(field).zeros(dims)


def unit_of(field: Field) -> Any:
    """The number 1."""
    return backend(field).convert(np.array([1], dtype=object))[0]


def entries_in(field: Field, data: Data) -> Array:
    """The entries of `data`, converted for the backend of `field`."""
    return data.array if data.field is field else backend(field).convert(data.array)


def computed(array: Any, legs: Legs, field: Field, sources: Sequence[Data] = ()) -> Data:
    """What the backend of `field` computed from `sources`, with their conditions and precision."""
    array = np.asarray(array, dtype=float if field is Field.FLOAT else object)
    if field is Field.RATIONAL and any(source.field is Field.FLOAT for source in sources):
        field, array = Field.FLOAT, backend(Field.FLOAT).convert(array)
    elif field in (Field.CONSTANT, Field.SYMBOLIC):
        from gelfand.backends.symbolic import narrowest

        array = backend(field).tidy(array)
        field = narrowest(array)
        array = backend(field).convert(array)
    data = Data(array.reshape(shape(legs)), legs, field)
    for source in sources:
        if source.conditions or source.precision > EPSILON:
            data.conditions |= source.conditions
            data.precision = max(data.precision, source.precision)
    return data


def view(data: Data, array: Array, legs: Legs) -> Data:
    """Some of the same entries, arranged otherwise. It shares what was cached about them."""
    if data.cache is None:
        data.cache = {}
    return Data(array, legs, data.field, data.conditions, data.precision, cache=data.cache)


def like(data: Data, array: Array, legs: Legs) -> Data:
    """Entries with the field, conditions and precision of `data`, and its error if it has one for
    all entries. Twins do not come along; see `rounding.rearranged`."""
    error = None if np.ndim(data.error) else data.error
    return Data(
        array.reshape(shape(legs)), legs, data.field, data.conditions, data.precision, error
    )


def as_matrix(array: Array, split: int) -> Array:
    """The matrix of a map: one row per output coordinate."""
    return array.reshape(prod(array.shape[:split]), prod(array.shape[split:])).T

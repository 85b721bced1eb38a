"""What float64 can hold: its precision, its range, and errors that name what lies outside."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextvars import Context
from typing import NoReturn, SupportsInt, TypeVar

import numpy as np

from gelfand.errors import InvalidData
from gelfand.numerics.protocol import Array

_Floats = TypeVar("_Floats", float, Array)

EPSILON = 2.0**-52
TINY = 2.0**-1000
"""Below this, float64 has begun to run out of exponent. In a divisor, it keeps 0 / 0 at 0."""
MISSING = "Drop that row, or fill it in."


def out_of_range(what: str) -> InvalidData:
    """The error for a result that float64 cannot hold."""
    return InvalidData(
        f"{what} would be beyond the range of float64, about 1e-308 to 1e308. "
        "Change the units of the data, or use exact numbers."
    )


def require_finite(array: Array, what: str = "a value") -> Array:
    """Input is finite, so anything else means that a computation overflowed."""
    if np.count_nonzero(np.isfinite(array)) < array.size:
        raise out_of_range(what)
    return array


# NumPy keeps its error state in a context variable. Entering a copy of a context that is ready
# costs a tenth of what np.errstate does, which matters to 3 × 3 maps.
_STRICT = Context()
_STRICT.run(np.seterr, over="raise", invalid="raise")


def in_range(function: Callable[..., object], *operands: object) -> Array:
    """Arithmetic on arrays, with overflow as a typed error."""
    try:
        return np.asarray(_STRICT.copy().run(function, *operands))
    except FloatingPointError:  # some BLAS libraries raise the flag in vain, so look at the result
        with np.errstate(all="ignore"):
            array = np.asarray(function(*operands))
        return array if array.dtype == object else require_finite(array)


def nearness(x: _Floats) -> _Floats:
    """How far the number that a float stands for may be from it, where that has to be proved.

    It is well above what the rank rule calls rounding, so that no proof contradicts a rank. 0.0
    stands for zero.
    """
    radius: _Floats = (2.0**-32 * abs(x) + 2.0**-40) * (x != 0)
    return radius


def require_finite_input(array: Array, what: str) -> None:
    """Name the first NaN or infinity in an array of floats."""
    finite = np.isfinite(array)
    if not finite.all():
        place = np.argwhere(~finite)[0]
        fault = "is missing (NaN)" if np.isnan(array[tuple(place)]) else "is infinite"
        refuse(what, place, fault, MISSING)


def refuse(what: str, place: Iterable[SupportsInt], fault: str, fix: str) -> NoReturn:
    """Raise `InvalidData` about one entry."""
    indices = [int(i) for i in place]
    where = ", ".join(f"{axis} {i}" for axis, i in zip(("row", "column"), indices, strict=False))
    where = f"entry {tuple(indices)}" if len(indices) > 2 else where
    raise InvalidData(f"{f'{where} of ' if where else ''}{what} {fault}. {fix}")

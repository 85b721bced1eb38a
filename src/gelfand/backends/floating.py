"""The NumPy backend: float64 entries, BLAS products and the least-squares engine."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import Context
from typing import Any

import numpy as np

from gelfand.backends.protocol import Array, Factorization
from gelfand.errors import InvalidData


def require_finite(array: Array) -> Array:
    """Input is finite, so anything else means that a computation overflowed."""
    if not np.isfinite(array).all():
        raise InvalidData(_OVERFLOW)
    return array


_OVERFLOW = "a value is beyond the range of float64; rescale the data, or use exact entries"

# NumPy keeps its error state in a context variable. Entering a copy of a context that is ready
# costs a tenth of what np.errstate does, which matters to 3 × 3 maps.
_STRICT = Context()
_STRICT.run(np.seterr, over="raise", invalid="raise")


def in_range(function: Callable[..., Any], *operands: Any) -> Array:
    """Arithmetic on arrays, with overflow as a typed error."""
    try:
        return np.asarray(_STRICT.copy().run(function, *operands))
    except FloatingPointError:  # some BLAS libraries raise the flag in vain, so look at the result
        with np.errstate(all="ignore"):
            array = np.asarray(function(*operands))
        return array if array.dtype == object else require_finite(array)


def nearness(x: Any) -> Any:
    """How far the number that a float stands for may be from it, where that has to be proved.

    It is well above what the rank rule calls rounding, so that no proof contradicts a rank. 0.0
    stands for zero.
    """
    return (2.0**-32 * abs(x) + 2.0**-40) * (x != 0)


class FloatBackend:
    """Floats."""

    def convert(self, array: Array) -> Array:
        if array.size and hasattr(array.flat[0], "evalf"):
            from gelfand.backends.enclosures import nearest_float

            nearest = [nearest_float(x) if hasattr(x, "evalf") else x for x in array.flat]
            array = np.array(nearest, dtype=object).reshape(array.shape)
        try:
            return require_finite(in_range(array.astype, float))
        except OverflowError:
            raise InvalidData(_OVERFLOW) from None

    def zeros(self, shape: tuple[int, ...]) -> Array:
        return np.zeros(shape)

    def matmul(self, A: Array, B: Array) -> Array:
        return in_range(np.matmul, A, B)

    def tidy(self, array: Array) -> Array:
        return array

    def factor(
        self, A: Array, metric: Array | None, precision: float | Array, is_vetted: bool
    ) -> Factorization:
        from gelfand.backends import lstsq

        return lstsq.factor(require_finite(A), metric, precision, is_vetted)

    def is_definite(self, A: Array) -> bool:
        scales = A if A.ndim == 1 else np.diagonal(A)
        if A.ndim == 1 or not (scales > 0).all():
            return bool((scales > 0).all())
        # With a unit diagonal, a pivot at the level of rounding means a singular matrix.
        roots = np.sqrt(scales)
        try:
            pivots = np.diagonal(np.linalg.cholesky(A / roots / roots[:, None])) ** 2
        except np.linalg.LinAlgError:
            return False
        return bool((pivots > 8 * len(A) * np.finfo(float).eps).all())

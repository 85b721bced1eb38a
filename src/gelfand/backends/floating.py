"""The NumPy backend: float64 entries, BLAS products and the least-squares engine."""

from __future__ import annotations

import numpy as np

from gelfand.backends.protocol import Array, Factorization
from gelfand.errors import InvalidData


def require_finite(array: Array) -> Array:
    """Input is finite, so anything else means that a computation overflowed."""
    if not np.isfinite(array).all():
        raise InvalidData(_OVERFLOW)
    return array


_OVERFLOW = "a value is beyond the range of float64; rescale the data, or use exact entries"


class FloatBackend:
    """Floats."""

    def convert(self, array: Array) -> Array:
        try:
            return require_finite(array.astype(float))
        except OverflowError:
            raise InvalidData(_OVERFLOW) from None

    def zeros(self, shape: tuple[int, ...]) -> Array:
        return np.zeros(shape)

    def matmul(self, A: Array, B: Array) -> Array:
        product: Array = A @ B
        return product

    def tidy(self, array: Array) -> Array:
        return array

    def factor(self, A: Array, metric: Array | None, precision: float | Array) -> Factorization:
        from gelfand.backends import lstsq

        return lstsq.factor(require_finite(A), metric, precision)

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

"""Floats: float64 entries, BLAS products and the least-squares engine."""

from __future__ import annotations

import numpy as np

from gelfand.numerics.domains.base import Domain
from gelfand.numerics.float64 import EPSILON, in_range, out_of_range, require_finite
from gelfand.numerics.protocol import Array, Factorization
from gelfand.numerics.symbols.enclosures import nearest_float


class Floats(Domain):
    is_exact = False
    dtype = float
    limit = 2**29  # 4 GiB

    def convert(self, array: Array) -> Array:
        if array.size and hasattr(array.flat[0], "evalf"):
            nearest = [nearest_float(x) if hasattr(x, "evalf") else x for x in array.flat]
            array = np.array(nearest, dtype=object).reshape(array.shape)
        try:
            return require_finite(in_range(array.astype, float))
        except OverflowError:
            raise out_of_range("a value") from None

    def number(self, array: Array) -> float:
        return float(require_finite(array))

    def zeros(self, shape: tuple[int, ...]) -> Array:
        return np.zeros(shape)

    def approximate(self, array: Array) -> Array:
        return array

    def matmul(self, A: Array, B: Array) -> Array:
        return in_range(np.matmul, A, B)

    def is_zero(self, array: Array) -> bool:
        return not array.any()

    def factor(
        self, A: Array, metric: Array | None, precision: float | Array, trust_small: bool
    ) -> Factorization:
        from gelfand.numerics import lstsq  # It loads SciPy.

        return lstsq.factor(require_finite(A), metric, precision, trust_small)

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
        return bool((pivots > 8 * len(A) * EPSILON).all())


FLOATS: Domain = Floats("FLOATS", 2)

"""Square systems: LU factors, and corrections by residuals in extended precision."""

from __future__ import annotations

import numpy as np
from scipy.linalg import lapack

from gelfand.backends.lstsq.design import GOAL
from gelfand.backends.lstsq.floats import EPS, exponent, largest, scaled
from gelfand.backends.lstsq.slices import remainder
from gelfand.backends.lstsq.units import equilibrate
from gelfand.backends.protocol import Array


class Square:
    """The LU factors of a square matrix, once its rows and columns are equilibrated."""

    def __init__(self, A: Array) -> None:
        self._matrix, self._rows, self._columns = equilibrate(A)
        self._factors, self._swaps, singular = lapack.dgetrf(self._matrix)
        norm = abs(self._matrix).sum(axis=0).max()
        self.nearness = 0.0 if singular else float(lapack.dgecon(self._factors, norm)[0])
        """The estimated relative distance to a singular matrix: 1 over the condition number."""

    def solve(self, B: Array, transposed: bool, refine: bool) -> tuple[Array, float] | None:
        """A⁻¹ B or A⁻ᵀ B with an estimate of its error, or None if corrections do not converge."""
        inner, outer = (self._columns, self._rows) if transposed else (self._rows, self._columns)
        B = scaled(B, -inner[:, None])
        if not refine:
            return scaled(self._apply(B, transposed), -outer[:, None]), EPS / self.nearness
        sizes = exponent(largest(B))
        B = scaled(B, -sizes)
        X, error = self._apply(B, transposed), np.inf
        A = self._matrix.T if transposed else self._matrix
        for _ in range(24):
            step = self._apply(remainder(B, A, X), transposed)
            X += step
            previous, error = error, float((largest(step) / (largest(X) + 2.0**-1000)).max())
            if error <= EPS or not error < previous / 2:
                break
        # An entry that is no larger than its last correction has never been more than rounding.
        X[abs(X) <= abs(step)] = 0
        return (np.ldexp(X, sizes - outer[:, None]), 4 * error + EPS) if error < GOAL / 4 else None

    def _apply(self, B: Array, transposed: bool) -> Array:
        solution: Array = lapack.dgetrs(self._factors, self._swaps, B, trans=int(transposed))[0]
        return solution

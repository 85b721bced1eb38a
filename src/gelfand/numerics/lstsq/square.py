"""Square systems: LU factors, and corrections by residuals in extended precision.

Their solution depends on no metric, so the rows are free to be equilibrated too.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from gelfand.numerics.float64 import EPSILON, TINY
from gelfand.numerics.lstsq.design import FEW, GOAL, MAX_STEPS, Answer, Columns, Design, is_bulk
from gelfand.numerics.lstsq.floats import exponent, lengths, max_norms, scaled
from gelfand.numerics.lstsq.slices import remainder
from gelfand.numerics.lstsq.solvers import ALWAYS_EXACT, EXACT_COLUMNS, Solvers
from gelfand.numerics.lstsq.units import equilibrate
from gelfand.numerics.protocol import Array


class SquareSystem:
    """The LU factors of a square matrix, once its rows and columns are equilibrated."""

    def __init__(self, A: Array) -> None:
        self._matrix, self._rows, self._columns = equilibrate(A)
        self._factors, self._swaps, singular = lapack.dgetrf(self._matrix)
        norm = abs(self._matrix).sum(axis=0).max()
        self.rcond = 0.0 if singular else float(lapack.dgecon(self._factors, norm)[0])
        """The estimated relative distance to a singular matrix: 1 over the condition number."""

    def solve(self, B: Array, transposed: bool = False, refine: bool = False) -> Answer:
        """A⁻¹ B or A⁻ᵀ B, for a regular A. Many columns are corrected only with `refine`."""
        (m, k), regular = B.shape, self.rcond > 16 * EPSILON  # LU then gains bits at each step.
        inner, outer = (self._columns, self._rows) if transposed else (self._rows, self._columns)
        if regular and is_bulk(m, m, k) and not refine:
            X = scaled(self._apply(scaled(B, -inner[:, None]), transposed), -outer[:, None])
            return Answer([X], None, EPSILON / self.rcond, 0, "LU")
        sizes = (exponent(B) - inner[:, None]).max(axis=0, where=B != 0, initial=-(2**14))
        B = np.ldexp(B, -inner[:, None] - sizes)
        tiny = m * m <= ALWAYS_EXACT and k <= FEW
        may_converge = regular or (m > EXACT_COLUMNS and self.rcond > 0)
        answer = self._refined(B, transposed) if may_converge and not tiny else None
        answer = answer or self._solvers[transposed].answer(Columns.of(B, None), squares=False)
        return answer._replace(terms=[np.ldexp(answer.terms[0], sizes - outer[:, None])])

    @cached_property
    def _solvers(self) -> list[Solvers]:
        both = self._matrix, self._matrix.T
        return [Solvers(Design(A, None, lengths(A), None), None) for A in both]

    def _refined(self, B: Array, transposed: bool) -> Answer | None:
        """The solution in equilibrated units, or None if corrections do not converge."""
        A = self._matrix.T if transposed else self._matrix
        X, error = self._apply(B, transposed), np.inf
        for _ in range(MAX_STEPS):
            step = self._apply(remainder(B, A, X), transposed)
            X += step
            previous, error = error, float((max_norms(step) / (max_norms(X) + TINY)).max())
            if error <= EPSILON or not error < previous / 2:
                break
        # An entry that is no larger than its last correction has never been more than rounding.
        X[abs(X) <= abs(step)] = 0
        return (
            Answer([X], None, 4 * error + EPSILON, 0, "LU, refined") if error < GOAL / 4 else None
        )

    def _apply(self, B: Array, transposed: bool) -> Array:
        solution: Array = lapack.dgetrs(self._factors, self._swaps, B, trans=int(transposed))[0]
        return solution

"""What the solvers share: the matrix under its metric, an inverse Cholesky factor, an answer."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from gelfand.numerics.float64 import require_finite
from gelfand.numerics.lstsq.floats import blocks, exponent, max_norms, scaled
from gelfand.numerics.lstsq.slices import Rows
from gelfand.numerics.protocol import Array

GOAL = 2.0**-40
"""The largest relative error, by a cautious estimate, that a solver may leave."""

FEW = 32
"""So many right-hand sides always get full accuracy, whatever it costs."""

_RANGE = 2.0**400  # Squared lengths within this factor of 1 can be multiplied together safely.


class Columns(NamedTuple):
    """A matrix, written as values · 2^shifts so that products of the values stay in range."""

    values: Array
    norms: Array
    """The weighted length of each column of the values."""
    shifts: Array | None = None

    @staticmethod
    def of(A: Array, weights: Array | None, squares: Array | None = None) -> Columns:
        """Measure A, unless its `squares` are known. It is copied only if it is out of range."""
        squares = _squares(A, weights) if squares is None else squares
        known = squares.tolist()
        if sum(known) < _RANGE and min(known, default=1) > 1 / _RANGE:
            return Columns(A, np.sqrt(squares))
        root = np.ones((1, 1)) if weights is None else np.sqrt(weights)[:, None]
        top = exponent(root.max())
        shifts = np.zeros(len(squares), dtype=np.int32)
        for j in np.flatnonzero(~((squares > 1 / _RANGE) & (squares < _RANGE))):
            peak = require_finite(max_norms(A[:, j, None] * np.ldexp(root, -top)), "an entry")[0]
            shifts[j] = exponent(peak) + top if peak else 0
        if not shifts.any():
            return Columns(A, np.sqrt(squares))
        values = scaled(A, -shifts)
        return Columns(values, np.sqrt(_squares(values, weights)), shifts)

    def restored(self, result: Array) -> Array:
        """What is linear in each column of the values, for the matrix itself."""
        shifts = self.shifts
        return result if shifts is None else require_finite(scaled(result, shifts), "the result")


def _squares(A: Array, weights: Array | None) -> Array:
    total = np.zeros(A.shape[1])
    for rows in blocks(*A.shape):
        a = A[rows] if weights is None else A[rows] * np.sqrt(weights[rows, None])
        total += np.einsum("ij,ij->j", a, a)
    return total


def row_weights(metric: Array | None) -> Array | None:
    """The squared length of each row's unit vector, unless all are 1."""
    return metric if metric is None or metric.ndim == 1 else metric.diagonal()


class Design(NamedTuple):
    """The independent columns A₁ of a matrix, read in blocks so that they are never copied."""

    matrix: Array
    pivots: Array | None
    """None when all columns are independent."""
    norms: Array
    metric: Array | None

    def rows(self, rows: Rows) -> Array:
        """Those rows of A₁."""
        block: Array = self.matrix[rows]
        return block if self.pivots is None else block[:, self.pivots]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.matrix), len(self.norms)

    @property
    def stiffness(self) -> float:
        """By how many bits the heaviest row outweighs the lightest."""
        weights = row_weights(self.metric)
        return 0.0 if weights is None else float(np.log2(weights.max()) - np.log2(weights.min()))

    def weigh(self, B: Array, rows: slice = slice(None)) -> Array:
        """M B. Under a diagonal metric, B may be just these rows."""
        M = self.metric
        return B if M is None else B * M[rows, None] if M.ndim == 1 else M @ B


class InverseFactor(NamedTuple):
    """The *root* T: upper triangular, with T Tᵀ = H⁻¹ for the Gram matrix H of unit columns."""

    T: Array
    inverse: Array
    """H⁻¹."""
    cond: float
    """A bound on ‖H⁻¹‖, which is about H's condition number: the square of the columns'."""
    centred: InverseFactor | None = None
    """The root for the centred columns, if this one was derived from it and is as accurate."""

    @staticmethod
    def of(T: Array, centred: InverseFactor | None = None) -> InverseFactor:
        """Complete T."""
        inverse = T @ T.T
        cond = float(np.maximum.reduce(np.add.reduce(abs(inverse))))
        if cond > 64:  # Both norms bound the largest eigenvalue; the second is then the closer.
            cond = min(cond, float(np.linalg.norm(inverse)))
        return InverseFactor(T, inverse, cond, centred)


def cholesky_root(gram: Array, norms: Array) -> InverseFactor | None:
    """The root for a Gram matrix, if that is definite in float64."""
    H = gram / (norms * norms[:, None])
    R, failed = lapack.dpotrf(H.T, overwrite_a=True)
    if failed:
        return None
    root = InverseFactor.of(lapack.dtrtri(R, overwrite_c=True)[0])
    return root if root.cond < np.inf else None


class Answer(NamedTuple):
    """Least squares for the columns of B."""

    terms: list[Array]
    """The coefficients X, the first term being the nearest floats."""
    squares: Array | None
    """Eᵀ M E for E = B − A₁ X, if it was asked for."""
    error: float
    """An estimate of the worst relative error of a column of X, once A₁'s have length 1."""
    extra: float
    """How many bits beyond float64 it takes to compute A₁ X and E from the terms."""
    method: str

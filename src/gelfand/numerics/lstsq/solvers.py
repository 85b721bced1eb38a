"""Which method answers: the quickest one that reaches the goal."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.linalg import lapack, solve_triangular

from gelfand.numerics.float64 import EPSILON, TINY
from gelfand.numerics.lstsq.design import FEW, Answer, Columns, Design, InverseFactor, Method
from gelfand.numerics.lstsq.exact import FULL_EXTRA, Exact
from gelfand.numerics.lstsq.floats import blocks, exponent, lengths
from gelfand.numerics.lstsq.moments import Moments
from gelfand.numerics.lstsq.refined import Cholesky, Householder, householder_root
from gelfand.numerics.lstsq.slices import Multiplier
from gelfand.numerics.protocol import Array

EXACT_COLUMNS = 100
"""Beyond this rank, exact arithmetic is only the last resort."""

_EXACT_UNKNOWNS = 2**15  # Likewise beyond so many coefficients, each of which is a long integer.

ALWAYS_EXACT = 128
"""A matrix with no more entries is always solved exactly, so that simple answers look simple."""


class Solvers:
    """The methods for one design, each set up when it is first needed.

    `root` comes from the float64 Gram matrix, if that has one.
    """

    def __init__(self, design: Design, root: InverseFactor | None) -> None:
        self.design, self._root = design, root
        self._cond = np.inf if root is None else root.cond
        self._cholesky = Cholesky(design, root) if root and Cholesky.suits(root) else None

    @cached_property
    def _householder(self) -> Householder | None:
        root = self._root if self._cholesky else householder_root(self.design)
        return None if root is None else Householder(self.design, root)

    @cached_property
    def _exact(self) -> Exact:
        return Exact(self.design, self._cond)

    def _quick(self, k: int) -> Cholesky | None:
        m, p = self.design.shape
        return None if m * p <= ALWAYS_EXACT and k <= FEW else self._cholesky

    def _large(self, k: int) -> Householder | None:
        p = self.design.shape[1]
        return self._householder if p > EXACT_COLUMNS or p * k > _EXACT_UNKNOWNS else None

    def best(self, k: int = 0) -> Method:
        """The method for k right-hand sides, judged by the design alone."""
        return self._quick(k) or self._large(k) or self._exact

    def answer(self, B: Columns, squares: bool, known: Moments | None = None) -> Answer:
        """Least squares for B, whose inner products with the design may be known."""
        k = len(B.norms)
        if (quick := self._quick(k)) and (answer := quick.answer(B, squares, known)):
            return answer
        if (large := self._large(k)) and (answer := large.answer(B, squares)):
            return answer
        answer = self._exact.answer(B, squares and k <= FEW)
        if squares and k > FEW:  # k² exact sums would cost more than the residuals do.
            E = self.times([-term for term in answer.terms], answer.extra, B.values)
            products = E.T @ self.design.weigh(E)
            return answer._replace(squares=(products + products.T) / 2)
        return answer

    def metric_error(self, answer: Answer) -> float:
        """How far coefficients may move, since a full metric is a covariance's rounded inverse.

        A relative change δ in M moves them by up to δ · √cond · ‖E‖, and δ is EPSILON · cond M.
        """
        metric, norms = self.design.metric, self.design.norms
        if metric is None or metric.ndim == 1 or answer.squares is None:
            return 0.0
        cond = norms**2 @ self.best().gram_inverse().diagonal()
        sizes = lengths(answer.terms[0] * norms[:, None]) + TINY
        moved = EPSILON * np.sqrt(cond * answer.squares.diagonal()) / sizes
        return float(moved.max()) / _rcond(metric)

    def effects(self, B: Columns) -> Array:
        """The coordinates of B's projection in the basis that Gram–Schmidt makes of A₁."""
        solver = self.best() if self.design.shape[1] > EXACT_COLUMNS else self._exact
        if isinstance(solver, Exact):
            return solver.effects(B)
        X = self.answer(B, squares=False).terms[0]
        return solve_triangular(solver.root()[0][0], X, check_finite=False)

    def times(self, terms: list[Array], extra: float, start: Array | None = None) -> Array:
        """start + A₁ Σ terms, with so many extra bits."""
        design = self.design
        multiply = Multiplier(terms, exponent(design.norms), extra)
        result = np.empty((design.shape[0], terms[0].shape[1]))
        for rows in blocks(*design.shape):
            A = design.rows(rows)
            block = multiply(A, None if start is None else start[rows])
            if extra >= FULL_EXTRA:
                block[abs(block) <= 2.0 ** -(29 + extra) * (abs(A) @ abs(terms[0]))] = 0
            result[rows] = block
        return result


def _rcond(metric: Array) -> float:
    """About 1 over the condition number of a metric, once its diagonal is 1."""
    roots = np.sqrt(metric.diagonal())
    balanced = metric / roots / roots[:, None]
    R, failed = lapack.dpotrf(balanced)
    return (
        EPSILON
        if failed
        else max(float(lapack.dpocon(R, abs(balanced).sum(axis=0).max())[0]), EPSILON)
    )

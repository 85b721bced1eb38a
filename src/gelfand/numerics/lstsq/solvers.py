"""Which method answers: the quickest one that reaches the goal."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.linalg import lapack, solve_triangular

from gelfand.numerics.float64 import EPSILON, TINY
from gelfand.numerics.lstsq.design import FEW, GOAL, Answer, Columns, Design, InverseFactor
from gelfand.numerics.lstsq.elimination import equilibrate
from gelfand.numerics.lstsq.exact import FULL_EXTRA, Exact
from gelfand.numerics.lstsq.floats import blocks, exponent, lengths, max_norms, scaled
from gelfand.numerics.lstsq.moments import Moments
from gelfand.numerics.lstsq.refined import MAX_STEPS, Cholesky, Householder, is_bulk
from gelfand.numerics.lstsq.slices import Multiplier, remainder
from gelfand.numerics.protocol import Array

_EXACT_COLUMNS = 100  # Beyond this rank, exact arithmetic is only the last resort.
_EXACT_UNKNOWNS = 2**15  # Likewise beyond so many coefficients, each of which is a long integer.
_ALWAYS_EXACT = 128  # entries up to which it is always used, so that simple answers look simple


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
        root = self._root if self._cholesky else Householder.root_of(self.design)
        return None if root is None else Householder(self.design, root)

    @cached_property
    def _exact(self) -> Exact:
        return Exact(self.design, self._cond)

    def _quick(self, k: int) -> Cholesky | None:
        m, p = self.design.shape
        return None if m * p <= _ALWAYS_EXACT and k <= FEW else self._cholesky

    def _large(self, k: int) -> Householder | None:
        p = self.design.shape[1]
        return self._householder if p > _EXACT_COLUMNS or p * k > _EXACT_UNKNOWNS else None

    def best(self, k: int = 0) -> Cholesky | Householder | Exact:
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
        solver = self.best() if self.design.shape[1] > _EXACT_COLUMNS else self._exact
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
    rcond = 0.0 if failed else float(lapack.dpocon(R, abs(balanced).sum(axis=0).max())[0])
    return max(rcond, EPSILON)


class SquareSystem:
    """LU factors, with corrections by residuals in extended precision.

    The solution of a square system depends on no metric, so its rows are equilibrated too.
    """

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
        tiny = m * m <= _ALWAYS_EXACT and k <= FEW
        may_converge = regular or (m > _EXACT_COLUMNS and self.rcond > 0)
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
        answer = Answer([X], None, 4 * error + EPSILON, 0, "LU, refined")
        return answer if error < GOAL / 4 else None

    def _apply(self, B: Array, transposed: bool) -> Array:
        return np.asarray(lapack.dgetrs(self._factors, self._swaps, B, trans=int(transposed))[0])

"""Solvers that correct a float64 solution by its residual: X ← X + T Tᵀ A₁ᵀ M (B − A₁ X).

`Cholesky` takes T from the Gram matrix, for well-conditioned columns. `Householder` takes it from
a QR factorization, for ill-conditioned columns that are too many for exact arithmetic.
"""

from __future__ import annotations

import math

import numpy as np
from scipy.linalg import cholesky, lapack, qr

from gelfand.numerics.float64 import EPSILON, TINY
from gelfand.numerics.lstsq.design import FEW, GOAL, Answer, Columns, Design, InverseFactor
from gelfand.numerics.lstsq.floats import blocks, exponent, inner, lengths, two_product, two_sum
from gelfand.numerics.lstsq.moments import Moments
from gelfand.numerics.lstsq.slices import Multiplier
from gelfand.numerics.protocol import Array

MAX_STEPS = 24  # of refinement. A method that gains under 2 bits a step is given up.
_SMALL = 4096  # With so few entries, exact arithmetic is as quick as slices.


def is_bulk(m: int, p: int, k: int) -> bool:
    """Whether k right-hand sides are a large matrix, which gets LAPACK's accuracy at its speed."""
    return k > FEW and m * p * k > 2**17  # multiplications; fewer are quick in any case


class _Triangular:
    """What follows from a root in float64. Its `answer` is None if it cannot reach `GOAL`."""

    def __init__(self, design: Design, root: InverseFactor) -> None:
        self._design, self._root, self._norms = design, root, design.norms[:, None]

    def normal(self, C: Array) -> tuple[list[Array], float]:
        """The terms of (A₁ᵀ M A₁)⁻¹ C, and the extra bits that a product with A₁ takes."""
        return [self._apply(C / self._norms) / self._norms], 0

    def root(self) -> tuple[list[Array], float]:
        """The terms of an upper triangular T with Tᵀ A₁ᵀ M A₁ T = 1, and such extra bits."""
        return [self._root.T / self._norms], 0

    def gram_inverse(self) -> Array:
        return np.asarray(self._root.inverse / (self._norms * self._norms.T))

    def _apply(self, C: Array) -> Array:
        """H⁻¹ C."""
        return np.asarray(self._root.T @ (self._root.T.T @ C))


class Cholesky(_Triangular):
    """The normal equations in float64, corrected when cancellation calls for it."""

    @staticmethod
    def suits(root: InverseFactor) -> bool:
        """Whether 12 digits are left: the Gram matrix costs a factor cond, and using T √cond."""
        return (root.centred or root).cond <= 2.0**12 and root.cond <= 2.0**22

    def answer(self, B: Columns, squares: bool, known: Moments | None = None) -> Answer | None:
        (m, p), cond, norms = self._design.shape, self._root.cond, self._norms
        if known is not None and (answer := self._uncorrected(known)):
            return answer
        cross = (self._cross(B.values) if known is None else known.plain[:p, p:]) / norms
        X = self._apply(cross)  # For columns of length 1, until it is divided by norms.
        size = lengths(X) + TINY
        scale = size + B.norms
        # The residuals are this much smaller than the numbers whose difference they are.
        left = B.norms**2 - np.add.reduce(X * cross)
        drop = min((left / (scale * scale + TINY) + (B.norms == 0)).tolist())
        bulk = not squares and is_bulk(m, p, len(size))
        # Subtracting costs −log₂ √drop bits. Up to 12 can be spared; more take one or two slices.
        extra = 0 if bulk or drop > 2.0**-24 else 20 if drop > 2.0**-38 else 44
        too_rough = cond > 2.0**12 and ((cond * EPSILON) ** 2 * left > (GOAL * size) ** 2).any()
        if (extra and m * p <= _SMALL) or (too_rough and not bulk):
            return None
        X /= norms
        for _ in range(2):
            slope, noise, products, sums = self._residuals(B.values, X, extra, squares)
            slope /= norms
            step = self._apply(slope)
            previous, X = X, X + step / norms
            if not extra:
                break
            gain = np.add.reduce(step * slope)
            # The sum of squares must stand clear of the step's error and of the slices' rounding.
            uncertain = cond * gain / 256 + 2.0**-124 * scale**2
            if ((uncertain <= sums - gain) | (sums == 0)).all():
                break
        else:
            return None  # The true residual is lost under the rounding of X.
        errors = EPSILON * (2 * cond**0.5 * 2.0**-extra * scale + cond * noise + size)
        error = max((errors / size).tolist())
        if error > GOAL and not bulk:
            return None
        if products is not None:
            products = _lowered(products, sums, step, slope)
        terms = [X, (previous - X) + step / norms] if extra else [X]
        return Answer(terms, products, error, extra, "Cholesky, refined")

    def _uncorrected(self, known: Moments) -> Answer | None:
        """The first solution, if neither it nor the residual is small beside the responses."""
        p, root, origin = known.p, self._root.centred or self._root, known.origin
        spreads = self._norms if origin is None else np.sqrt(known.centred.diagonal()[:p, None])
        cross = known.centred[:p, p:] / spreads
        centred = root.inverse @ cross
        rest = known.centred[p:, p:] - centred.T @ cross
        X = known.uncentred(centred / spreads)
        if origin is not None:
            X[origin.ones] += origin.means[p:]
        cond, error = math.sqrt(root.cond * self._root.cond), 0.0
        for j, x in enumerate((X * self._norms).T.tolist()):
            size, left = math.hypot(*x) + TINY, rest.item(j, j)
            spread = math.sqrt(known.centred.item(p + j, p + j))
            scale = math.hypot(*centred[:, j].tolist()) + spread
            whole = size + math.sqrt(known.plain.item(p + j, p + j))
            error = max(error, EPSILON * (32 * cond * scale + 4 * whole) / size)
            # The residual sum of squares is a difference. It may cancel 8 bits of the centred
            # sums, and 20 of the plain ones, whose rounding enters by its square root only.
            if error > GOAL / 4 or 256 * left < scale * scale or 2.0**20 * left < whole * whole:
                return None
        return Answer([X], rest if len(rest) == 1 else (rest + rest.T) / 2, error, 0, "Cholesky")

    def _cross(self, B: Array) -> Array:
        design = self._design
        total = np.zeros((design.shape[1], B.shape[1]))
        for rows in blocks(*design.shape):
            total += inner(design.rows(rows), design.weigh(B[rows], rows))
        return total

    def _residuals(
        self, B: Array, X: Array, extra: float, squares: bool
    ) -> tuple[Array, Array, Array | None, Array]:
        """A₁ᵀ M E, its error in units of EPSILON, Eᵀ M E if asked for, and its diagonal."""
        design = self._design
        subtract = Multiplier([-X], exponent(design.norms), extra)
        slopes, sums, samples = [], [], []
        products = np.zeros((B.shape[1],) * 2) if squares else None
        for rows in blocks(*design.shape):
            A = design.rows(rows)
            E = subtract(A, B[rows])
            weighed = design.weigh(E, rows)
            slopes.append(inner(A, weighed))
            samples.append(weighed[:64].copy())
            # NumPy adds along a contiguous axis pairwise, which BLAS does not.
            sums.append(np.add.reduce(np.multiply(E, weighed, order="F")))
            if products is not None and len(products) > 1:
                products += E.T @ weighed
        if len(sums) == 1:
            return slopes[0], min(2 + len(B) / 16, 32) * np.sqrt(sums[0]), products, sums[0]
        total, parts = np.stack(sums, axis=-1).sum(axis=-1), np.stack(slopes, axis=-1)
        # Roundings cancel, unless values repeat or the blocks' sums are large, as in sorted data.
        repeats = (np.diff(np.sort(np.concatenate(samples), axis=0), axis=0) == 0).mean(axis=0)
        noise = np.sqrt(total) * np.where(repeats > 0.1, 32, 1)
        noise += 32 * (abs(parts).sum(axis=-1) / self._norms).max(axis=0)
        return parts.sum(axis=-1), noise, products, total


def _lowered(products: Array, sums: Array, step: Array, slope: Array) -> Array:
    """Eᵀ M E after one more step, from its value and its diagonal `sums` before that step."""
    np.fill_diagonal(products, sums)
    products -= step.T @ slope
    return np.asarray((products + products.T) / 2)


class Householder(_Triangular):
    """The corrected seminormal equations, with residuals in extended precision."""

    @staticmethod
    def root_of(design: Design) -> InverseFactor | None:
        """The root from a QR factorization, if it is close enough for corrections to converge."""
        A = np.divide(design.rows(slice(None)), design.norms, order="F")
        if design.metric is not None and design.metric.ndim == 1:
            A *= np.sqrt(design.metric)[:, None]
        elif design.metric is not None:
            A = cholesky(design.metric, check_finite=False) @ A
        R = qr(A, overwrite_a=True, mode="raw", check_finite=False)[1]
        T, singular = lapack.dtrtri(R)
        root = InverseFactor.of(T)
        # A correction shrinks the error by about EPSILON · √cond, which must be well below 1.
        return root if not singular and root.cond < 2.0**96 else None

    def answer(self, B: Columns, squares: bool) -> Answer | None:
        design, norms = self._design, self._norms
        A = design.rows(slice(None))
        kappa = self._root.cond**0.5  # the condition number of the columns
        bulk = not squares and is_bulk(*design.shape, len(B.norms)) and kappa < 2.0**21
        extra = 0 if bulk else 56 + math.log2(1 + kappa) / 2
        X = self._apply(A.T @ design.weigh(B.values) / norms) / norms
        terms, error = [X, np.zeros_like(X)], np.inf
        for _ in range(MAX_STEPS):
            E, slope = self._residuals(A, B.values, terms, extra)
            slope /= norms
            step = self._apply(slope)
            high, low = two_sum(terms[0], step / norms)
            terms = list(two_sum(high, low + terms[1]))
            size = lengths(terms[0] * norms) + EPSILON * B.norms + TINY
            previous, error = error, float((lengths(step) / size).max())
            # In float64 alone, a step of this size is followed by rounding only.
            if bulk and error <= 2.0**-20:
                break
            sums = np.add.reduce(E * design.weigh(E))
            resolved = 2 * np.add.reduce(step * slope) <= sums
            if error <= (EPSILON if resolved.all() else EPSILON**2) or error > previous / 2:
                break
        if bulk:
            return Answer(terms[:1], None, max(error, EPSILON * kappa), 0, "QR")
        # A residual that is not resolved is zero, unless heavy rows are drowning it.
        if not error < GOAL / 4 or (design.stiffness > 32 and not resolved.all()):
            return None
        terms = [np.where(abs(terms[0] * norms) > abs(step), term, 0.0) for term in terms]
        products = None
        if squares:
            products = _lowered(E.T @ design.weigh(E), sums, step, slope)
            products[~resolved] = products[:, ~resolved] = 0
        return Answer(terms, products, 4 * error + EPSILON, extra, "QR, refined")

    def _residuals(
        self, A: Array, B: Array, terms: list[Array], extra: float
    ) -> tuple[Array, Array]:
        """E = B − A X and Aᵀ M E."""
        if not extra:
            residual = B - A @ terms[0]
            return residual, A.T @ self._design.weigh(residual)
        metric = self._design.metric
        E = Multiplier([-term for term in terms], exponent(self._design.norms), extra).whole(A, B)
        if metric is None:
            weighed, units = E, np.zeros(len(A), dtype=np.int32)
        elif metric.ndim == 1:
            high, low = two_product(metric[:, None], E[0])
            weighed, units = [high, low + metric[:, None] * E[1]], -(exponent(metric) // 2)
        else:
            units = -(exponent(metric.diagonal()) // 2)
            weighed = Multiplier(E, -units, extra).whole(metric)
        return E[0], Multiplier(weighed, units, extra).whole(A.T)[0]

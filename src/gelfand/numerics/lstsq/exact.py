"""The normal equations, formed and solved with as many bits as their condition calls for.

The Gram matrix G comes from slices, and is often exact. Cholesky's method in long integers gives a
triangular T with Tᵀ G T ≈ 1, and X ← X + T Tᵀ (C − G X) runs in exact arithmetic.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gelfand.errors import InvalidData
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.lstsq.design import GOAL, Answer, Columns, Design, InverseFactor
from gelfand.numerics.lstsq.dyadic import Dyadic
from gelfand.numerics.lstsq.floats import exponent, lengths, scaled, two_product
from gelfand.numerics.lstsq.slices import FIRST_SLICE, Cross, Rows, cross, cross_error
from gelfand.numerics.protocol import Array

FULL_EXTRA = 96
"""With so many extra bits, a product that should be 0 can be told from one that is small."""

_GOAL = GOAL / 16  # The last resort should be clearly better than what it replaces.
_FULL_DEPTH = 6  # Enough for any matrix of full rank, unless its rows differ wildly in size.
_MAX_DEPTH = 48  # slices of 22 bits, which reach down to the least float
_MOST_EXTRA = 600  # Slices beyond this would underflow.
_DIRECT = 2**11  # So few multiplications are quicker one by one than in slices.
_STEP_BITS = 96  # What one correction gains: Tᵀ G T is 1 to at least so many bits.
_MAX_COND_BITS = 960  # A larger condition number would come near overflow.


class _Factors(NamedTuple):
    """The Gram matrix at some depth, with its root, exactly and rounded."""

    gram: Cross
    depth: int
    T: Dyadic
    root: InverseFactor


class Exact:
    """The solver of last resort. `cond` is as float64 estimated it, and may be infinite."""

    def __init__(self, design: Design, cond: float) -> None:
        self._design, self._units = design, _units(design.norms)
        self._factors: _Factors | None = None
        self._stiffness, (m, p) = design.stiffness, design.shape
        self._depth = _FULL_DEPTH
        # Fewer slices save time on a large design only.
        if m * p > 2**15 and (design.metric is None or design.metric.ndim == 1):
            enough = (d for d in (2, 3) if 16 * cond * cross_error(m, d) < _GOAL)
            self._depth = next(enough, _FULL_DEPTH)

    def answer(self, B: Columns, squares: bool) -> Answer:
        p, units = len(self._units), _units(B.norms)
        depth = self._depth if squares else max(self._depth, _FULL_DEPTH)
        while True:
            factors, products = self._prepare(depth, B.values, units, squares)
            C, noise = products.value[:p], max(products.error, factors.gram.error)
            X, steps = self._solve(factors, C)
            terms = X.terms(3)
            scale = (B.norms > 0) * (1 + abs(terms[0]).sum(axis=0))
            bound = noise * factors.root.cond * scale
            # What stays in doubt below this is zero, and not merely small: it is far below
            # EPSILON² = 2⁻¹⁰⁴, the last place of a product of two entries.
            final = noise <= 2.0 ** -(140 + self._stiffness) or depth >= _MAX_DEPTH
            size = lengths(terms[0])
            is_accurate = (bound <= _GOAL * size) | (final & (bound < 2.0**-50))
            sums, extra = None, float(FULL_EXTRA)
            if squares:
                sums = (products.value[p:] - C.T @ X - X.T @ (C - factors.gram.value @ X)).floats()
                sums_bound = (noise + 2.0 ** (-2 * _STEP_BITS * steps)) * scale**2
                is_accurate &= final | (sums_bound <= 4 * _GOAL * sums.diagonal())
                real = sums.diagonal() > sums_bound
                sums = np.where(real & real[:, None], (sums + sums.T) / 2, 0.0)
                if real.all() and self._depth < _FULL_DEPTH:
                    extra = 8 + float(np.log2(scale**2 / sums.diagonal()).max()) / 2
                sums = np.ldexp(sums, units + units[:, None])
            if is_accurate.all():
                break
            depth = _deeper(depth)
        known = abs(terms[0]) > noise * abs(factors.root.inverse).sum(axis=1)[:, None] * scale
        shifts = units - self._units[:, None]
        error = EPSILON + float(np.max(bound / size, where=known.any(axis=0), initial=0))
        method = "extended Gram matrix" if noise else "exact Gram matrix"
        terms = [np.ldexp(np.where(known, term, 0.0), shifts) for term in terms]
        return Answer(terms, sums, error, extra, method)

    def effects(self, B: Columns) -> Array:
        """Tᵀ A₁ᵀ M B: the coordinates of B's projection in the orthonormal basis A₁ T."""
        units = _units(B.norms)
        factors, products = self._prepare(max(self._depth, _FULL_DEPTH), B.values, units, False)
        effects = (factors.T.T @ products.value[: len(self._units)]).floats()
        effects[abs(effects) < 2.0 ** (4 - _needed(factors.root.cond, self._stiffness))] = 0
        return scaled(effects, units)

    def normal(self, C: Array) -> tuple[list[Array], float]:
        factors = self._factored()
        # Rows of very different size or weight make A₁ X cancel more than the rank rule allows.
        cancelled = math.log2(factors.root.cond) + self._stiffness
        more = min(max(cancelled - 72, 0), _MOST_EXTRA)
        X, _ = self._solve(factors, Dyadic.of(C, -self._units[:, None]), more)
        return self._terms(X, FULL_EXTRA + more)

    def root(self) -> tuple[list[Array], float]:
        factors = self._factored()
        return self._terms(factors.T, 4 + math.log2(factors.root.cond) / 2)

    def _terms(self, X: Dyadic, extra: float) -> tuple[list[Array], float]:
        """X in the design's own units, with so many extra bits."""
        terms = X.terms(1 + math.ceil(extra / 53))
        return [np.ldexp(term, -self._units[:, None]) for term in terms], extra

    def gram_inverse(self) -> Array:
        (m, p), factors = self._design.shape, self._factored()
        inverse = factors.root.inverse
        if m * p <= 64:  # Small examples are read digit by digit, so round them correctly.
            inverse = (factors.T @ factors.T.T).floats()
            sizes = np.sqrt(inverse.diagonal())
            inverse[abs(inverse) < 2.0**-_STEP_BITS * sizes * sizes[:, None]] = 0
        return scaled(inverse, -self._units - self._units[:, None])

    def _factored(self) -> _Factors:
        nothing = np.empty((self._design.shape[0], 0))
        return self._factors or self._prepare(self._depth, nothing, self._units[:0], True)[0]

    def _prepare(self, depth: int, B: Array, units: Array, squares: bool) -> tuple[_Factors, Cross]:
        """Factors of at least this depth, and A₁ᵀ M B, with Bᵀ M B below it if asked for."""
        p, factors = len(self._units), self._factors
        if factors is not None and (factors.depth >= depth or not factors.gram.error):
            height = p + len(units) * squares
            depth = max(depth, factors.depth)
            return factors, self._products(B, units, height, p, depth)
        # One pass serves both, unless Bᵀ M B is large and not wanted.
        joint = len(units) if squares or len(units) <= p else 0
        while True:
            value, error = self._products(B[:, :joint], units[:joint], p + joint, 0, depth)
            self._factors = factors = _factor(Cross(value[:p, :p], error), depth, self._stiffness)
            if factors is not None:
                break
            depth = _deeper(depth if error else _MAX_DEPTH)
        if joint < len(units):
            return self._prepare(depth, B, units, squares)
        return factors, Cross(value[:, p:], error)

    def _products(self, B: Array, units: Array, stop: int, start: int, depth: int) -> Cross:
        """Z[:, :stop]ᵀ M Z[:, start:], for Z = (A₁ B) with each column in its unit."""
        design, metric = self._design, self._design.metric
        units = np.concatenate([self._units, units])
        m, p = design.shape
        direct = m * stop * (len(units) - start) <= _DIRECT
        if direct or (metric is not None and metric.ndim == 2):
            Z = np.concatenate([design.rows(slice(None)), B], axis=1)
            exact = Dyadic.of(Z, -units)
            right, error = exact[:, start:], 0.0
            if metric is not None and metric.ndim == 1:
                right = Dyadic.of(metric[:, None]) * right
            elif metric is not None:
                right, error = _weighed(metric, scaled(Z, -units)[:, start:], depth)
            return Cross(exact[:, :stop].T @ right, error)
        factors = np.ldexp(FIRST_SLICE, -units)[:, None]

        def read(rows: Rows) -> tuple[Array, Sequence[Array]]:
            block = design.rows(rows)
            Z = np.empty((len(units), len(block)))
            Z[:p], Z[p:] = block.T, B[rows].T
            Z *= factors
            if metric is None:
                return Z[:stop], [Z[start:]] if start else []
            # Each side takes a power of two near the weight's root; the right takes the rest.
            half = exponent(metric[rows]) // 2
            Z *= np.ldexp(1.0, half)
            return Z[:stop], two_product(Z[start:], np.ldexp(metric[rows], -2 * half))

        return cross(read, m, depth)

    def _solve(self, factors: _Factors, C: Dyadic, more: float = 0) -> tuple[Dyadic, int]:
        """G⁻¹ C with `more` bits than usual, and the number of steps that it took."""
        G, T = factors.gram.value, factors.T
        bits = 130 + more + max(math.log2(factors.root.cond), self._stiffness) / 2
        steps = math.ceil(bits / _STEP_BITS)
        grid = min(C.exponent - 64, -_STEP_BITS * steps - 16)
        X = step = (T @ (T.T @ C)).on_grid(grid)
        for _ in range(steps - 1):
            step = (T @ (T.T @ (C - G @ X))).on_grid(grid)
            X += step
        # An entry that each step cancels anew is converging to zero.
        X.integers[256 * abs(X.integers) <= abs(step.integers)] = 0
        return X, steps


def _units(norms: Array) -> Array:
    """Powers of two that bring columns below length 1, with room for rounding their weights."""
    return exponent(1.5 * norms)


def _deeper(depth: int) -> int:
    if depth >= _MAX_DEPTH:
        raise InvalidData(
            "the columns cannot be told apart under this metric: it is singular to working "
            "precision, or rows or weights differ by a factor of 1e100 or more. "
            "Narrow their range, or use exact numbers."
        )
    return min(max(2 * depth, _FULL_DEPTH), _MAX_DEPTH)


def _weighed(metric: Array, Z: Array, depth: int) -> Cross:
    """M Z for a full metric, and the error that it leaves in inner products with such columns."""
    m = len(Z)
    if m * Z.size <= _DIRECT:
        return Cross(Dyadic.of(metric) @ Dyadic.of(Z), 0.0)
    half = (exponent(metric.diagonal()) // 2)[:, None]
    room = m.bit_length() // 2 + 2
    balanced = np.ldexp(Z, half).T * FIRST_SLICE

    def read(band: Array, rows: Rows) -> tuple[Array, Sequence[Array]]:
        return band[:, rows], [balanced[:, rows]]

    parts, error = [], 0.0
    for first in range(0, m, 256):
        run = slice(first, first + 256)
        band = scaled(scaled(metric[run], -half.T), -half[run] - room) * FIRST_SLICE
        part = cross(partial(read, band), m, depth)
        parts.append(part.value)
        error = max(error, part.error)
    grid = min(part.exponent for part in parts)
    whole = Dyadic(np.concatenate([part.on_grid(grid).integers for part in parts]), grid)
    return Cross(Dyadic.of(np.ones((m, 1)), half + room) * whole, error * 4.0**room)


def _needed(cond: float, stiffness: float) -> float:
    """To how many bits Tᵀ G T must be 1, lest a large effect leak into a small one."""
    return max(_STEP_BITS, 60 + max(math.log2(cond), stiffness) / 2)


def _factor(gram: Cross, depth: int, stiffness: float) -> _Factors | None:
    """G with its root, unless G's error hides its least direction."""
    most = min(_MAX_COND_BITS, math.log2(_GOAL / gram.error)) if gram.error else _MAX_COND_BITS
    room = 8 + 2 * len(gram.value.integers).bit_length()
    # The precision must cover the condition number, which is known only afterwards.
    for bits in sorted({min(guess, most) for guess in (max(96, 32 + stiffness), 320, most)}):
        T = gram.value.inverse_root(math.ceil(bits + _needed(2.0**bits, stiffness)) + room)
        if T is not None and (root := InverseFactor.of(T.floats())).cond <= 2.0**bits:
            return _Factors(gram, depth, T, root)
    return None

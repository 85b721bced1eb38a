"""Matrix products beyond float64, at the speed of BLAS.

Entries are cut into *slices*: integers so short that BLAS multiplies and adds them without any
rounding. Only the last slice keeps its fraction, so each further slice makes the rounding error
of a product about 2²² times smaller.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.lstsq.dyadic import Dyadic
from gelfand.numerics.lstsq.floats import exponent, in_runs, max_norms, scaled, two_sum
from gelfand.numerics.protocol import Array

Rows: TypeAlias = "slice | Array"
_Reader: TypeAlias = Callable[[Rows], tuple[Array, Sequence[Array]]]

SLICE_BITS = 22  # A product of two slices leaves room in 53 bits to add up `_EXACT_ROWS` of them.
_FIRST_BITS = 26  # By Cauchy–Schwarz, columns of length 2²⁶ have exact inner products.
FIRST_SLICE = 2.0**_FIRST_BITS
_EXACT_ROWS = 2000  # Up to 2¹¹ products of two later slices still add up exactly.
_RUN_ENTRIES = 2**15  # Cut at once: few enough for the cache, and enough to be worth a call.
_ONE_THREAD = 250_000  # BLAS shares out more multiplications, and its threads then mostly wait.
_USUAL_DEPTH = 3  # So many slices hold all of a float, unless it is small for its column.


def _cut(slices: Array, bits: int, lower: Sequence[Array] = ()) -> Array:
    """Rewrite the last of the slices, plus any lower terms, as Σ slices[i] · 2^(−bits · i)."""
    rest = slices[-1]
    for piece in slices[:-1]:
        rest -= np.rint(rest, out=piece)
        rest *= 2.0**bits
    for term in lower:
        slices += _cut(_uncut(term, len(slices)), bits)
    return slices


def _uncut(A: Array, depth: int) -> Array:
    """Room for the slices of A, with A as the last."""
    slices = np.empty((depth, *A.shape))
    slices[-1] = A
    return slices


class Multiplier:
    """A ↦ start + A X for X = Σ terms, with `extra` bits more than float64 keeps.

    Column j of A is of size about 2^units[j].
    """

    def __init__(self, terms: Sequence[Array], units: Array, extra: float) -> None:
        self._terms, self._units, self._extra = terms, units[:, None], extra
        if extra <= 0:
            return
        inner = 8 * len(terms) * max(len(units), 1)
        self._bits = bits = (53 - inner.bit_length()) // 2
        depth = 1 + math.ceil(extra / bits)
        balanced = [scaled(term, self._units) for term in terms]
        self._sizes = exponent(max_norms(balanced[0]))[:, None] - bits
        first, *lower = (scaled(term.T, -self._sizes) for term in balanced)
        X = _cut(_uncut(first, depth), bits, lower)
        # Level n pairs slice i of A with slice n − i of X. The last level takes all that is left.
        self._levels = [np.concatenate(X[n::-1], axis=1) for n in range(depth - 1)]
        for i in range(depth - 2, -1, -1):
            X[i] += X[i + 1] * 2.0**-bits
        self._levels.append(np.concatenate(X[::-1], axis=1))

    def terms(self, A: Array, start: Array | None = None) -> tuple[Array, Array]:
        """The result for one block of rows, and its rounding error."""
        slices = _uncut(A.T, len(self._levels))
        columns = slices[-1]
        columns *= np.ldexp(1.0, -self._units)
        sizes = np.maximum(exponent(max_norms(columns)), -900) - self._bits
        columns *= np.ldexp(1.0, -sizes)
        stacked = _cut(slices, self._bits).reshape(-1, len(A))
        unit = np.ldexp(1.0, self._sizes) * np.ldexp(1.0, sizes)
        high = np.zeros(unit.shape) if start is None else start.T
        low = np.zeros(unit.shape)
        for level in self._levels:
            high, error = two_sum(high, (level @ stacked[: level.shape[1]]) * unit)
            low += error
            unit *= 2.0**-self._bits
        high, low = two_sum(high, low)
        return high.T, low.T

    def __call__(self, A: Array, start: Array | None = None) -> Array:
        """The rounded result for one block of rows."""
        if self._extra > 0:
            return self.terms(A, start)[0]
        result: Array = A @ self._terms[0]
        if start is not None:
            result += start
        return result

    def whole(self, A: Array, start: Array | None = None) -> list[Array]:
        """`terms` for a matrix of any height."""
        size = max(2**16 // max(A.shape[1], 1), self._terms[0].shape[1], 16)
        runs = [slice(first, first + size) for first in range(0, len(A), size)]
        parts = [self.terms(A[rows], None if start is None else start[rows]) for rows in runs]
        return [np.concatenate(part) for part in zip(*parts, strict=True)]


def remainder(B: Array, A: Array, X: Array) -> Array:
    """B − A X, rounded from twice the precision, for A with columns of like size."""
    return Multiplier([-X], np.zeros(len(X), dtype=np.int32), 52).whole(A, B)[0]


class Cross(NamedTuple):
    """A matrix of inner products, and a bound on the error of each."""

    value: Dyadic
    error: float


def cross_error(count: int, depth: int) -> float:
    """The error of `cross` on so many rows, when the last slice has fractions."""
    return math.ldexp(EPSILON * (1 + math.sqrt(count) / 8), -SLICE_BITS * (depth - 1))


def cross(read: _Reader, count: int, depth: int) -> Cross:
    """Lᵀ R for matrices of `count` rows whose columns are shorter than 1.

    `read(rows)` gives those rows of L, and the terms of those rows of R, all transposed and
    multiplied by `FIRST_SLICE`. No terms means that R is L.
    """
    left, right = read(slice(0, 1))
    shape = len(left), len(right[0] if right else left)
    size = _EXACT_ROWS // max(len(right), 1)
    size *= max(_RUN_ENTRIES // (size * max(*shape, 1)), 1)
    runs: list[Rows] = [slice(first, first + size) for first in range(0, count, size)]
    levels, done = np.zeros((2 * depth, *shape)), 0
    if depth > _USUAL_DEPTH and len(right) < 2 and count > _EXACT_ROWS:
        # Few rows need the later slices, so those rows alone pay for them.
        rows = np.flatnonzero(_accumulate(levels, read, runs, _USUAL_DEPTH, 0))
        runs = [rows[first : first + size] for first in range(0, len(rows), size)]
        done = _USUAL_DEPTH
    inexact = _accumulate(levels, read, runs, depth, done).any()
    value = Dyadic.from_digits(np.rint(levels), SLICE_BITS, SLICE_BITS - 2 * _FIRST_BITS)
    return Cross(value, cross_error(count, depth) if inexact else 0.0)


def _accumulate(levels: Array, read: _Reader, runs: Sequence[Rows], depth: int, done: int) -> Array:
    """Add the product of slices i and j to level i + j + 1, carrying into the level above.

    Products among the first `done` slices are there already. Returns which rows have fractions
    in the last slice. If the levels have room for more slices, those fractions are left out.
    """
    _, p, q = levels.shape
    carried, kept = sums = np.zeros((2, depth * p, depth * q))
    fractional = [np.zeros(0, dtype=bool)]
    for rows in runs:
        left, right = read(rows)
        L = R = _cut(_uncut(left, depth), SLICE_BITS)
        whole = np.rint(L[-1])
        rough = (whole != L[-1]).any(axis=0)
        if right:
            R = _cut(_uncut(right[0], depth), SLICE_BITS, right[1:])
            # The sum of two terms' last slices may have rounded a fraction away.
            rough |= (R[-1] if right[1:] else np.rint(R[-1]) != R[-1]).any(axis=0)
        fractional.append(rough)
        if 2 * depth < len(levels):
            L[-1] = whole
            if right:
                np.rint(R[-1], out=R[-1])
        L, R = _stacked(L), _stacked(R)
        size = _EXACT_ROWS // max(len(right), 1)
        run = _ONE_THREAD // max(len(L) * len(R), 1)
        for first in range(0, L.shape[1], size):
            exact = slice(first, first + size)
            products = in_runs(L.T[exact], R.T[exact], run if run >= 50 else size)
            products *= 2.0**-SLICE_BITS
            carry = np.rint(products)
            carried[: len(L), : len(R)] += carry
            products -= carry
            kept[: len(L), : len(R)] += products
    sums[:, : done * p, : done * q] = 0
    kept *= 2.0**SLICE_BITS
    for offset, part in enumerate(sums):
        for i, band in enumerate(part.reshape(depth, p, depth, q)):
            levels[i + offset : i + offset + depth] += band.transpose(1, 0, 2)
    return np.concatenate(fractional)


def _stacked(slices: Array) -> Array:
    """The slices as one matrix, less those at the end that are zero."""
    while len(slices) > 1 and not (slices[-1, 0, 0] or slices[-1].any()):
        slices = slices[:-1]
    return slices.reshape(-1, slices.shape[2])

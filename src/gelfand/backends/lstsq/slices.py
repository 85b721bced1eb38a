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

from gelfand.backends.lstsq.dyadic import Dyadic
from gelfand.backends.lstsq.floats import EPS, exponent, largest, scaled, two_sum
from gelfand.backends.protocol import Array

Rows: TypeAlias = "slice | Array"
Reader: TypeAlias = Callable[[Rows], tuple[Array, Sequence[Array]]]

SLICE_BITS = 22
_FIRST_BITS = 26  # By Cauchy–Schwarz, columns of length 2²⁶ have exact inner products.
_EXACT_ROWS = 2048  # So many products of two later slices still add up exactly.
_USUAL_DEPTH = 3  # So many slices hold all of a float, unless it is small for its column.


def _cut(terms: Sequence[Array], factor: float | Array, bits: int, depth: int) -> Array:
    """Slices S with Σ S[i] · 2^(−bits · i) = factor · Σ terms."""
    slices = np.empty((depth, *terms[0].shape))
    rest = np.multiply(terms[0], factor, out=slices[-1])
    for piece in slices[:-1]:
        rest -= np.rint(rest, out=piece)
        rest *= 2.0**bits
    if len(terms) > 1:
        slices += _cut(terms[1:], factor, bits, depth)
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
        depth = min(1 + math.ceil(extra / bits), 8)
        balanced = [scaled(term, self._units) for term in terms]
        self._sizes = exponent(largest(balanced[0]))[:, None] - bits
        X = _cut([scaled(term.T, -self._sizes) for term in balanced], 1.0, bits, depth)
        # Level n pairs slice i of A with slice n − i of X. The last level takes all that is left.
        self._levels = [np.concatenate(X[n::-1], axis=1) for n in range(depth - 1)]
        for i in range(depth - 2, -1, -1):
            X[i] += X[i + 1] * 2.0**-bits
        self._levels.append(np.concatenate(X[::-1], axis=1))

    def terms(self, A: Array, start: Array | None = None) -> tuple[Array, Array]:
        """The result for one block of rows, and its rounding error."""
        columns = np.multiply(A.T, np.ldexp(1.0, -self._units), order="C")
        sizes = np.maximum(exponent(largest(columns)), -900) - self._bits
        slices = _cut([columns], np.ldexp(1.0, -sizes), self._bits, len(self._levels))
        stacked = slices.reshape(-1, len(A))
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
    return math.ldexp(EPS * (1 + math.sqrt(count) / 8), -SLICE_BITS * (depth - 1))


def cross(read: Reader, count: int, depth: int) -> Cross:
    """Lᵀ R for matrices of `count` rows whose columns are shorter than 1.

    `read(rows)` gives those rows of L, and the terms of those rows of R, all transposed. No terms
    means that R is L.
    """
    left, right = read(slice(0, 1))
    shape = len(left), len(right[0] if right else left)
    size = _EXACT_ROWS // max(len(right), 1)
    runs: list[Rows] = [slice(first, first + size) for first in range(0, count, size)]
    levels = np.zeros((2 * depth, *shape))
    if depth > _USUAL_DEPTH and len(right) < 2 and count > size:
        # Few rows need the later slices, so those rows alone pay for them.
        deep = _accumulate(levels, read, runs, _USUAL_DEPTH, defer=True)
        rows = np.flatnonzero(np.concatenate(deep))
        runs = [rows[first : first + size] for first in range(0, len(rows), size)]
    inexact = any(rows.any() for rows in _accumulate(levels, read, runs, depth, defer=False))
    value = Dyadic.from_digits(np.rint(levels), SLICE_BITS, SLICE_BITS - 2 * _FIRST_BITS)
    return Cross(value, cross_error(count, depth) if inexact else 0.0)


def _accumulate(
    levels: Array, read: Reader, runs: Sequence[Rows], depth: int, defer: bool
) -> list[Array]:
    """Add the product of slices i and j to level i + j + 1, carrying into the level above.

    Returns which rows of each run have fractions in the last slice. `defer` leaves those out.
    """
    _, p, q = levels.shape
    carried, kept = np.zeros((2, depth * p, depth * q))
    fractional = []
    for rows in runs:
        left, right = read(rows)
        L = R = _cut([left], 2.0**_FIRST_BITS, SLICE_BITS, depth)
        rough = (np.rint(L[-1]) != L[-1]).any(axis=0)
        if right:
            R = _cut(right, 2.0**_FIRST_BITS, SLICE_BITS, depth)
            rough |= (np.rint(R[-1]) != R[-1]).any(axis=0)
            # The sum of two terms' last slices may have rounded a fraction away.
            rough |= len(right) > 1 and R[-1].any(axis=0)
        fractional.append(rough)
        if defer:
            if rough.mean() > 0.8:
                rough[:] = True
                continue
            L[:, :, np.flatnonzero(rough)] = 0
        products = L.reshape(depth * p, -1) @ R.reshape(depth * q, -1).T
        products *= 2.0**-SLICE_BITS
        carry = np.rint(products)
        carried += carry
        products -= carry
        kept += products
    for offset, part in enumerate((carried, kept * 2.0**SLICE_BITS)):
        for i, band in enumerate(part.reshape(depth, p, depth, q)):
            levels[i + offset : i + offset + depth] += band.transpose(1, 0, 2)
    return fractional

"""Steps that lose nothing in float64: scaling by powers of two, and error-free sums and products.

A list of *terms* stands for their sum, unrounded. It carries more digits than one float can.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from gelfand.numerics.protocol import Array

RUN = 250
"""Rows in a short sum. A power of two would make transposed blocks collide in the cache."""

FOR_BLAS = 2**21
"""Entries in a block that only BLAS reads. Its threads must meet once for each block."""

_CACHED = 2**15  # entries, up to which rearranging a matrix costs more than it saves
_LONG_RUN = 128  # adjacent entries, which take NumPy longer than starting its loop does
_FOLD = 50  # rows that are laid end to end. It divides RUN, and so the length of a block.


def blocks(count: int, width: int, entries: int = 2**17) -> Iterator[slice]:
    """Consecutive runs of `count` rows of this width, with about so many entries if that suits."""
    # At least 8 short sums are worth a call, and beyond 32 their own sum would be a long one.
    size = RUN * min(max(entries // RUN // max(width, 1), 8), 32)
    return (slice(start, start + size) for start in range(0, count, size))


def inner(A: Array, B: Array) -> Array:
    """Aᵀ B, in short sums. Roundings pile up in a long sum of like terms, as in sorted data."""
    if not A.size or not B.size or min(A.shape[1], B.shape[1]) > 1:
        return A.T @ B  # BLAS itself keeps the sums short in a product of two matrices.
    return in_runs(A, B, RUN)


def in_runs(A: Array, B: Array, run: int) -> Array:
    """Aᵀ B, by one call of BLAS for each run of so many rows."""
    runs, rest = divmod(len(A), run)
    if runs < 2:
        return A.T @ B
    end = len(A) - rest
    parts = A[:end].reshape(runs, run, -1).transpose(0, 2, 1) @ B[:end].reshape(runs, run, -1)
    total: Array = np.add.reduce(parts)
    return total + A[end:].T @ B[end:] if rest else total


def exponent(values: Array) -> Array:
    """The least e with |value| < 2ᵉ, and 0 for zero."""
    return np.frexp(values)[1]


def extremes(A: Array) -> tuple[Array, Array]:
    """The least and the greatest entry of each column: ∞ and −∞ if it has none.

    NumPy pays for each run of adjacent entries, so a large matrix is rearranged to have long ones.
    """
    if A.size > _CACHED and A.ndim == 2:
        (m, p), by_rows = A.shape, abs(A.strides[0]) > abs(A.strides[1])
        if by_rows and p < _LONG_RUN and m > _LONG_RUN:
            end = m - m % _FOLD
            parts = [A[end:]]
            for rows in blocks(end, p):
                folded = A[:end][rows].reshape(-1, _FOLD * p)
                parts += [folded.min(axis=0).reshape(-1, p), folded.max(axis=0).reshape(-1, p)]
            A = np.concatenate(parts)
        elif not by_rows and m < _LONG_RUN:
            found = [_extremes(np.ascontiguousarray(A[:, run])) for run in blocks(p, m)]
            least, greatest = np.concatenate(found, axis=1)
            return least, greatest
    return _extremes(A)


def _extremes(A: Array) -> tuple[Array, Array]:
    return A.min(axis=0, initial=np.inf), A.max(axis=0, initial=-np.inf)


def max_norms(A: Array) -> Array:
    """The largest magnitude in each column."""
    least, greatest = extremes(A)
    return np.asarray(np.maximum(np.maximum(greatest, -least), 0))


def lengths(A: Array) -> Array:
    """The Euclidean length of each column."""
    return np.asarray(np.sqrt(np.add.reduce(A * A, axis=0)))


def scaled(A: Array, exponents: Array) -> Array:
    """A · 2^exponents."""
    if A.size > 1024 and abs(exponents).max() < 1000:  # Then 2^exponents is itself a float,
        return np.asarray(A * np.ldexp(1.0, exponents))  # and this is several times faster.
    return np.asarray(np.ldexp(A, exponents))


def two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded sum and its rounding error (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def two_product(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded product and its rounding error (Dekker)."""
    rounded = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return rounded, ((a1 * b1 - rounded) + a1 * b2 + a2 * b1) + a2 * b2


def _halves(a: Array) -> tuple[Array, Array]:
    spread = a * (2.0**27 + 1)
    high = spread - (spread - a)
    return high, a - high

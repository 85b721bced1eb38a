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


def max_norms(A: Array) -> Array:
    """The largest magnitude in each column."""
    magnitudes: Array = np.maximum(A.max(axis=0, initial=0), -A.min(axis=0, initial=0))
    return magnitudes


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

"""Inner products in float64 of a design and its responses, from one pass over their rows.

Beside a column of ones, moving another column's origin changes the basis but not the image.
Columns that are nearly parallel only through their means are far from parallel once *centred*,
so the products are taken of those, and rounding costs them no more than it does any others.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.linalg import rq

from gelfand.numerics.lstsq.design import InverseFactor, cholesky_root
from gelfand.numerics.lstsq.floats import FOR_BLAS, blocks, inner
from gelfand.numerics.protocol import Array

_Reader: TypeAlias = Callable[[slice], Sequence[Array]]

_SAMPLE = 256  # rows: their mean is within about 1/16 of a deviation of the true one
_SHORT_ROW = 32  # NumPy is slow to repeat a shorter row by itself.


class Centre(NamedTuple):
    """Which column holds ones, and what is subtracted from each column (from that one, 0)."""

    ones: int
    means: Array


class Moments(NamedTuple):
    """Zᵀ W Z under weights W, for Z = (A B) with p columns in A, and the same for Z centred."""

    p: int
    plain: Array
    centred: Array
    origin: Centre | None = None

    def only(self, pivots: Array) -> Moments:
        """The moments for these columns of A."""
        kept = np.append(pivots, np.arange(self.p, len(self.plain)))
        square, origin = np.ix_(kept, kept), self.origin
        if origin is None or origin.ones not in pivots:
            return Moments(len(pivots), self.plain[square], self.plain[square])
        origin = Centre(pivots.tolist().index(origin.ones), origin.means[kept])
        return Moments(len(pivots), self.plain[square], self.centred[square], origin)

    def uncentred(self, X: Array) -> Array:
        """The same combinations of centred columns, in terms of A's own. X is overwritten."""
        if self.origin is not None:
            X[self.origin.ones] -= self.origin.means[: self.p] @ X
        return X

    def root(self, norms: Array) -> InverseFactor | None:
        """The root for A, whose columns have these lengths, if float64 finds one."""
        gram = self.centred[: self.p, : self.p]
        if self.origin is None:
            return cholesky_root(gram, norms)
        spreads = np.sqrt(gram.diagonal())
        centred = cholesky_root(gram, spreads)
        if centred is None:
            return None
        T = self.uncentred(centred.T / spreads[:, None]) * norms[:, None]
        return InverseFactor.of(
            rq(T, mode="r", check_finite=False) if self.origin.ones else T, centred
        )


def moments(A: Array, weights: Array | None, read: _Reader | None = None) -> Moments:
    """The moments of A, or of the A and B whose rows `read` gives in float64, apart or joined."""
    (m, p), step = A.shape, len(A) // _SAMPLE | 1
    read = read or (lambda rows: [A[rows]])
    runs = [slice(None)] if step == 1 else list(blocks(m, p, FOR_BLAS))
    ones, sample = _ones(A[::step]), None
    if ones is not None:
        sample = _products(read, [slice(None, None, step)], weights)
        origin = _origin(sample, ones)
        if origin is not None and (found := _centred(read, runs, weights, origin)) is not None:
            return Moments(p, *found, origin)
    products = sample if step == 1 and sample is not None else _products(read, runs, weights)
    return Moments(p, products, products)


def _ones(A: Array) -> int | None:
    """The first column that holds only ones."""
    for j, first in enumerate(A[0].tolist()):
        if first == 1 and not np.count_nonzero(A[:, j] != 1):
            return j
    return None


def _origin(products: Array, ones: int) -> Centre | None:
    """The means that these inner products give, if one of them exceeds its column's spread."""
    sums, squares = products[ones].tolist(), products.diagonal().tolist()
    sums[ones], total = 0.0, squares[ones]
    # Centring takes this share off a sum of squares. Below about a half it would not gain a bit.
    if any(s * s > 0.6 * total * square for s, square in zip(sums, squares, strict=True)):
        return Centre(ones, np.divide(sums, total))
    return None


def _centred(
    read: _Reader, runs: Sequence[slice], weights: Array | None, origin: Centre
) -> tuple[Array, Array] | None:
    """The plain and the centred products, unless the sample that gave the origin has misled."""
    means: list[Array] = []
    strays = 0

    def moved(rows: slice) -> list[Array]:
        nonlocal means, strays
        parts = read(rows)
        strays += int(np.count_nonzero(parts[0][:, origin.ones] != 1))
        means = means or _laid_out(origin.means, parts)
        return [part - mean[: len(part)] for part, mean in zip(parts, means, strict=True)]

    centred = _products(moved, runs, weights)
    sums = centred[origin.ones]
    half = origin.means[:, None] * (sums + sums.item(origin.ones) / 2 * origin.means)
    plain = centred + (half + half.T)
    squares = zip(centred.diagonal().tolist(), plain.diagonal().tolist(), strict=True)
    return (plain, centred) if not strays and all(c <= 2 * q for c, q in squares) else None


def _products(read: _Reader, runs: Sequence[slice], weights: Array | None) -> Array:
    """Zᵀ W Z, added up over runs of rows."""
    total: list[Array] = []
    for rows in runs:
        parts = read(rows)
        if weights is not None:
            root = np.sqrt(weights[rows, None])
            parts = [part * root for part in parts]
        products = [inner(a, b) for i, a in enumerate(parts) for b in parts[i:]]
        total = list(map(np.add, total, products)) if total else products
    if len(total) == 1:
        return total[0]
    gram, cross, squares = total
    return np.vstack([np.hstack([gram, cross]), np.hstack([cross.T, squares])])


def _laid_out(means: Array, parts: Sequence[Array]) -> list[Array]:
    """Each part's share of the means, in the form that is quickest to subtract from it."""
    p = parts[0].shape[1]
    return [
        np.tile(row, (len(part), 1))
        if 1 < len(row) < _SHORT_ROW and part.flags.c_contiguous
        else row[None]
        for part, row in zip(parts, (means[:p], means[p:]), strict=False)
    ]

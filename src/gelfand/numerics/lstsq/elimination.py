"""Gaussian elimination that tells a pivot from rounding, and the equilibration that precedes it.

What elimination leaves of an entry is s = yᵀ A x, where x combines its column with the pivot
columns and y its row with the pivot rows. Errors δ in the entries of A move s by Σ yᵢ δᵢⱼ xⱼ. The
entry is *significant* when s is well above the root of the sum of those terms' squares. This does
not depend on the units of rows or columns, and treats both alike. The size of an entry is taken
from the factors, as (L² U²)^½, so that the rounding of the elimination itself counts too. A
`floor` is an error that every entry may have, however small it is.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from gelfand.numerics.protocol import Array

_FLOOR = 2.0**-480  # Below this, squares underflow and rounding cannot be estimated.
_ABSENT = -(2**20)  # Stands for the exponent of zero.
_LOPSIDED = 32  # bits between entries, beyond which their units are taken to differ


def _times(A: Array, B: Array) -> Array:
    """A B by SciPy's BLAS. Alternating with NumPy's would make their threads stall each other."""
    if not A.size or not B.size:
        return np.zeros((len(A), B.shape[1]))
    (a, i), (b, j) = ((Z.T, 1) if Z.flags.c_contiguous else (Z, 0) for Z in (A, B))
    return blas.dgemm(1.0, a, b, trans_a=i, trans_b=j)


def _lower(L: Array, B: Array, right: bool = False) -> Array:
    """L⁻¹ B or B L⁻¹, for L with a unit diagonal."""
    return blas.dtrsm(1.0, L, B, side=int(right), lower=1, diag=1) if B.size else B


def _upper(U: Array, B: Array, right: bool = False) -> Array:
    """U⁻¹ B or B U⁻¹."""
    return blas.dtrsm(1.0, U, B, side=int(right)) if B.size else B


class Reduced(NamedTuple):
    """Columns whose entries in the pivot rows are L V = L U X."""

    V: Array
    X: Array
    variances: Array
    """Times L², the variance that rounding gives to each entry of the columns minus A₁ X."""
    precision: Array


class Elimination:
    """A[rows][:, pivots] = L U, for an equilibrated matrix whose columns are taken in `order`."""

    def __init__(self, A: Array, precision: Array, order: Array, floor: float) -> None:
        self.matrix, self.precision, self.floor = A, precision, floor
        m, p = A.shape
        self.rows = self.pivots = np.zeros(0, dtype=np.intp)
        self.L = self.U = self._L2 = self._U2 = np.zeros((0, 0))
        self.needs = np.full(p, m)
        """How many of the pivots, taken in turn, a dependent column is a combination of."""
        self.max_coefficient = 0.0
        """The largest coefficient in the combinations that were examined."""
        self.cancellation = 1.0
        """The largest ratio of the terms that made a pivot to the pivot itself."""
        # Every row of A₁ is a combination of the rows of U, and one of the pivot rows.
        self._of_U = self._of_rows = np.zeros((m, 0))
        self._room = np.empty((2, min(m, p), m))
        # Panels of columns widen while all goes well, and narrow after a dependent column.
        waiting, width = order, 64
        while len(waiting) and len(self.pivots) < m:
            left, taken = self._step(waiting[:width])
            waiting = np.concatenate([left, waiting[width:]])
            width = max(2 * taken, 8) if len(left) else min(2 * width, max(2**18 // m, 256))

    @property
    def margin(self) -> float:
        """How many times its estimated rounding a significant entry exceeds."""
        return _margin(len(self.pivots))

    def reduce(self, top: Array, precision: Array) -> Reduced:
        """Express columns by the pivots, given their entries in the pivot rows."""
        V = _lower(self.L, top)
        X = _upper(self.U, V)
        variances = (
            _times(self._U2, (self.precision[self.pivots, None] * X) ** 2) + (precision * V) ** 2
        )
        return Reduced(V, X, variances, precision)

    def solve(self, top: Array, needs: Array) -> Array:
        """The coefficients of columns on as many leading pivots as each of them needs."""
        return _upper(self.U, _lower(self.L, top) * (np.arange(len(top))[:, None] < needs))

    def error_bounds(self, reduced: Reduced) -> Array:
        """How far rounding may have moved each coefficient."""
        inverse = _upper(self.U, _lower(self.L, np.eye(len(self.L))))
        variances = _times(_times(inverse**2, self._L2), reduced.variances)
        return np.asarray(self.margin * np.sqrt(variances))

    def significant(self, A: Array, B: Array, reduced: Reduced) -> Array:
        """Which entries of B stay significant, in further rows whose pivot columns hold A."""
        of_U = _upper(self.U, A, right=True)
        return self._judge(of_U, _lower(self.L, of_U, right=True), B, reduced)[1]

    def _judge(
        self, of_U: Array, of_rows: Array, B: Array, reduced: Reduced
    ) -> tuple[Array, Array]:
        """What elimination leaves of B, and which of it is significant."""
        left = B - _times(of_U, reduced.V)
        variances = _times(of_U**2, reduced.variances)
        variances += _times(of_rows**2, _times(self._L2, reduced.variances))
        noise = np.sqrt(variances) + reduced.precision * abs(B)
        return left, abs(left) > self.margin * (noise + self.floor) + _FLOOR

    def _step(self, columns: Array) -> tuple[Array, int]:
        """Decide some of these columns. Returns the others, and the number of new pivots."""
        B, rank = self.matrix[:, columns], len(self.pivots)
        reduced = self.reduce(B[self.rows], self.precision[columns])
        S, significant = self._judge(self._of_U, self._of_rows, B, reduced)
        S[self.rows], significant[self.rows] = 0, False
        alive = significant.any(axis=0)
        self.needs[columns[~alive]] = rank
        self.max_coefficient = max(self.max_coefficient, abs(reduced.X[:, ~alive]).max(initial=0))
        candidates = np.flatnonzero(alive)[: len(B) - rank]
        if not len(candidates):
            return columns[:0], 0
        rows, L, U = _factor_panel(S[:, candidates], significant[:, candidates[0]])
        candidates = candidates[: len(rows)]
        whole_L = _bordered(self.L, L[rows], self._of_U[rows], lower=True)
        whole_U = _bordered(self.U, U, reduced.V[:, candidates], lower=False)
        pivots = np.concatenate([self.pivots, columns[candidates]])

        # Keep the new pivots up to the first that rounding explains.
        identity = np.eye(len(rows))
        y, x = _lower(L[rows], identity), _upper(U, identity) * U.diagonal()
        y = np.concatenate([_times(y, self._of_rows[rows]), y], axis=1)
        x = np.concatenate([_times(reduced.X[:, candidates], x), x]) * self.precision[pivots, None]
        L2, U2 = whole_L**2, whole_U**2
        noise = np.sqrt(np.einsum("ij,ji->i", _times(y**2, L2), _times(U2, x**2)))
        real = abs(U.diagonal()) > _margin(len(pivots)) * (noise + self.floor) + _FLOOR
        taken = 1 + int(np.logical_and.accumulate(real[1:]).sum())
        worst = (noise / abs(U.diagonal()))[:taken].max() / self.precision[pivots].max()
        self.cancellation = max(self.cancellation, worst)

        rows, L, rank = rows[:taken], L[:, :taken], rank + taken
        of_new = _lower(L[rows], L, right=True)
        self._of_rows -= _times(of_new, self._of_rows[rows])
        self._room[:, rank - taken : rank] = L.T, of_new.T
        self._of_U, self._of_rows = (part[:rank].T for part in self._room)
        self.L, self.U, self._L2, self._U2 = (
            np.asfortranarray(Z[:rank, :rank]) for Z in (whole_L, whole_U, L2, U2)
        )
        self.rows, self.pivots = np.concatenate([self.rows, rows]), pivots[:rank]
        return columns[alive][taken:], taken


def _margin(rank: int) -> float:
    """Entries that were computed as sums of about `rank` terms carry √rank roundings."""
    return 8 + float(np.sqrt(rank))


def _factor_panel(S: Array, significant: Array) -> tuple[Array, Array, Array]:
    """Pivot rows, L and U for leading columns of S, starting at a significant entry."""
    packed, swaps, zero = lapack.dgetrf(S)
    if not significant[swaps[0]]:
        row = np.argmax(abs(S[:, 0]) * significant, keepdims=True)
        return row, S[:, :1] / S[row, 0], S[row, :1]
    width = zero - 1 if zero else S.shape[1]
    order = list(range(len(S)))
    for i, j in enumerate(swaps.tolist()):
        order[i], order[j] = order[j], order[i]
    L = np.empty((len(S), width))
    L[order] = np.tril(packed[:, :width], -1) + np.eye(len(S), width)
    return np.array(order[:width]), L, np.triu(packed[:width, :width])


def _bordered(old: Array, new: Array, border: Array, lower: bool) -> Array:
    """The block triangular matrix with this diagonal and this border."""
    n = len(old)
    whole = np.zeros((n + len(new),) * 2, order="F")
    whole[:n, :n], whole[n:, n:] = old, new
    (whole[n:, :n] if lower else whole[:n, n:])[...] = border
    return whole


def equilibrate(A: Array) -> tuple[Array, Array, Array]:
    """S, r, c with A[i, j] = S[i, j] · 2^(r[i] + c[j]), and S's rows and columns peaking near 1."""
    mantissas, exponents = np.frexp(A)
    present = mantissas != 0
    exponents[~present] = _ABSENT
    left, rows, columns = _peaks(exponents)
    least = left.min(where=present, initial=0)
    if least < -_LOPSIDED:
        # Peaks mislead where zeros keep a column out of the largest rows.
        guess = _row_units(exponents, present)
        other = _peaks(exponents - guess[:, None])
        if other[0].min(where=present, initial=0) > least / 2:
            left, rows, columns = other[0], other[1] + guess, other[2]
    return np.ldexp(mantissas, left, out=mantissas), rows, columns


def equilibrate_normwise(A: Array, chance: int) -> tuple[Array, Array, Array]:
    """The same, but the shorter lines are not scaled up by the first `chance` bits. Among many
    observations some are small by chance, and their rounding is that of the others."""
    if len(A) < A.shape[1]:
        S, columns, rows = equilibrate_normwise(A.T, chance)
        return S.T, rows, columns
    _, rows, columns = _peaks(np.where(A != 0, np.frexp(A)[1], _ABSENT))
    if max(np.ptp(rows), np.ptp(columns)) > _LOPSIDED:  # Only then are there units to be found.
        _, rows, columns = equilibrate(A)
    rows = np.minimum(rows + chance, rows.max(where=A.any(axis=1), initial=rows.min()))
    return np.ldexp(A, -rows[:, None] - columns), rows, columns


def _peaks(exponents: Array) -> tuple[Array, Array, Array]:
    """Subtract each column's largest exponent, then each row's. Returns all three."""
    columns = exponents.max(axis=0)
    columns[columns < _ABSENT // 2] = 0
    left = exponents - columns
    rows = left.max(axis=1)
    rows[rows < _ABSENT // 2] = 0
    left -= rows[:, None]
    return left, rows, columns


def _row_units(exponents: Array, present: Array) -> Array:
    """Walk from rows to columns to rows along non-zero entries, making those entries about 1."""
    rows = np.zeros(len(exponents), dtype=np.int32)
    new_rows, new_columns = present.sum(axis=1) > 0, present.sum(axis=0) > 0
    front = np.zeros(0, dtype=np.intp)
    while new_rows.any():
        if not len(front):
            front = np.argmax(new_rows, keepdims=True)
        new_rows[front] = False
        columns, units = _reach(exponents[front], present[front] & new_columns, rows[front])
        new_columns[columns] = False
        front, units = _reach(exponents.T[columns], present.T[columns] & new_rows, units)
        rows[front] = units
    return rows


def _reach(exponents: Array, links: Array, units: Array) -> tuple[Array, Array]:
    """The columns linked to rows with these units, and the mean exponent that is left in each."""
    reached = np.flatnonzero(links.any(axis=0))
    left = (exponents - units[:, None]).sum(axis=0, where=links)
    return reached, left[reached] // links.sum(axis=0)[reached]

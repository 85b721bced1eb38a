"""The rank rule: a column is dependent when rounding explains its distance from those before it.

An array has usually lost more than its last place by the time it arrives. So errors are taken
normwise: with rows and columns scaled to size 1, what is left of a column is rounding if it is
below about 2⁻⁴⁰. They are taken componentwise, trusting each entry to its last place, only if a
column decays to that size by degrees, as in a Hilbert matrix, or is a spread about a far origin, as
in timestamps. Scaling cannot judge a whole row or column as small as rounding; `suspects` does.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack, qr

from gelfand.errors import Undecided
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.lstsq import suspects
from gelfand.numerics.lstsq.elimination import Elimination, equilibrate, equilibrate_normwise
from gelfand.numerics.lstsq.floats import blocks, exponent, extremes, max_norms, scaled
from gelfand.numerics.lstsq.slices import remainder
from gelfand.numerics.protocol import Array

_LEAST_SPREAD = 2.0**7  # units in the last place: what `==` allows to rounding
_FAR_ORIGIN = 2.0**16  # such units, beyond which a spread is above 2⁻⁴⁰ with room to spare
_CHANCE = 16  # Among m rows, one is this many times m smaller than the rest by chance alone.
_SUSPECT = 2.0**10  # So much cancellation can hide an independent column in its rounding.
_UNSTABLE = 2.0**26  # So much cancellation costs half the digits of whatever uses the pivots.
_RETRIES = 256  # So many relations get an elimination of their own to look for zeros.
_REFINED = 2**24  # Relations that take fewer multiplications are corrected to the last digit.


def independent(A: Array, precision: Array, trust_small: bool) -> Pivots:
    """The independent columns of a matrix that is not empty."""
    residue, doubtful = (None, None) if trust_small else suspects.lines(A, float(precision.max()))
    A = A if residue is None else residue.removed(A)
    found = _beyond_rounding(A, precision)
    if doubtful is None:
        return found
    without = _beyond_rounding(doubtful.removed(A), precision)
    if len(without.pivots) < len(found.pivots):
        raise doubtful.undecided(A)
    return found if np.array_equal(without.pivots, found.pivots) else without


def _beyond_rounding(A: Array, precision: Array) -> Pivots:
    componentwise = Pivots(A, precision)
    if componentwise.are_clear() or _has_far_origin(A, precision):
        return componentwise
    normwise = Pivots(A, precision, is_normwise=True)
    dropped = np.setdiff1d(componentwise.pivots, normwise.pivots)
    decays = normwise.decays(dropped)
    if decays.all():
        return componentwise
    least, most = len(normwise.pivots), len(componentwise.pivots)
    if decays.any() and least < most:
        raise Undecided(
            f"the rank is between {least} and {most}: some columns are so nearly dependent that "
            "rounding hides whether others are. Centre the columns, use orthogonal polynomials, "
            "or give exact entries."
        )
    return normwise


def _has_far_origin(A: Array, precision: Array) -> bool:
    """Whether some variable varies only in its last digits, but by more than rounding."""
    views = [(A, precision)] * (len(A) >= A.shape[1])
    for lines, unit in views + [(A.T, precision.max())] * (len(A) <= A.shape[1]):
        least, greatest = extremes(lines)
        spread, unit = greatest - least, unit * np.maximum(greatest, -least)
        if ((_LEAST_SPREAD * unit < spread) & (spread < _FAR_ORIGIN * unit)).any():
            return True
    return False


def would_depend(A: Array, precision: Array, B: Array, own: Array) -> Sequence[bool]:
    """Whether each column of B would be dependent, were it put after the independent columns A."""
    (p, k), size = (A.shape[1], B.shape[1]), exponent(max_norms(A).max())
    whole = np.hstack([scaled(part, size - exponent(max_norms(part))) for part in (A, B)])
    found = independent(whole, np.append(precision, own), trust_small=False)
    if len(found.pivots) <= p:
        return [True] * k
    return [not column.any() for column in found.relations()[found.pivots >= p, p:].T]


def _degraded(precision: Array) -> Array:
    """The precision that is left after ordinary arithmetic. Centring a column whose mean is a few
    hundred deviations costs 8 bits. Coarser columns cannot spare as many, and are given 3."""
    return np.asarray(np.maximum(8 * precision, 2.0**8 * EPSILON))


def _eliminate(A: Array, precision: Array, floor: float) -> Elimination:
    """Eliminate from left to right, unless nearly dependent early columns mask the later ones.

    Then the most independent columns go first. That order wins if it finds a greater rank, or if
    a wide matrix offers far better pivots.
    """
    m, p = A.shape
    first = Elimination(A, precision, np.arange(p), floor)
    is_unstable = m < p and first.cancellation > _UNSTABLE
    if not is_unstable and (
        len(first.pivots) == m or min(first.max_coefficient, first.cancellation) < _SUSPECT
    ):
        return first
    order = qr(A, mode="r", pivoting=True, check_finite=False)[1]
    second = Elimination(A, precision, order, floor)
    gain = len(second.pivots) - len(first.pivots)
    is_stabler = is_unstable and second.cancellation * _SUSPECT < first.cancellation
    return second if gain > 0 or (gain == 0 and is_stabler) else first


class Pivots:
    """The independent columns of a matrix that is not empty, and how the others depend on them.

    Columns that are independent in some rows are independent in all. So a tall matrix is eliminated
    in a sample of its rows, and the other rows only have to confirm the dependences found there.

    A column's `precision` is relative to each entry. If it `is_normwise`, errors are larger, and
    relative to the entry's whole row and column.
    """

    def __init__(self, A: Array, precision: Array, is_normwise: bool = False) -> None:
        m, p = A.shape
        self._matrix = A
        self._precision = precision = _degraded(precision) if is_normwise else precision
        self._chance = (_CHANCE * max(m, p)).bit_length()
        self._floor = float(precision.min()) if is_normwise else 0.0
        size = 2 * p + 256  # Enough for rare rows, such as those of a small group, to be likely.
        if m <= 2 * size:
            self._sample = np.arange(m)
        else:
            # Steps of the golden ratio spread evenly, and fall in with no period of the data.
            self._sample = np.unique((np.arange(size) * 0.6180339887498949 % 1 * m).astype(int))
        while True:
            S = A[self._sample]
            units = equilibrate_normwise(S, self._chance) if is_normwise else equilibrate(S)
            S, self._rows, self._columns = units
            self._elimination = _eliminate(S, precision, self._floor)
            self.pivots = np.sort(self._elimination.pivots)
            self._others = others = np.delete(np.arange(p), self.pivots)
            if len(self._sample) == m or not len(others):
                return
            found = self._witnesses(A, others, self._columns[others], precision[others], 16)
            witnesses = np.setdiff1d(np.concatenate(found), self._sample)
            if not len(witnesses):
                return
            self._sample = np.union1d(self._sample, witnesses)

    def are_clear(self) -> bool:
        """Whether the pivots are so far from dependent that normwise errors change nothing."""
        elimination = self._elimination
        if not len(self.pivots):
            return True
        S = equilibrate_normwise(self._matrix[self._sample], self._chance)[0]
        factors, _, singular = lapack.dgetrf(S[np.ix_(elimination.rows, elimination.pivots)])
        distance = 0.0 if singular else float(lapack.dgecon(factors, 1.0)[0])
        # The factor covers the margin of the elimination and the error of LAPACK's estimate.
        return distance > 2**8 * float(_degraded(self._precision).max())

    def decays(self, columns: Array) -> Array:
        """Whether what is left of each column, as the pivots are taken off in turn, passes through
        the sizes between half of its digits and rounding. Rounding is reached in one drop."""
        elimination, precision = self._elimination, self._precision[columns]
        reduced = elimination.reduce(elimination.matrix[elimination.rows][:, columns], precision)
        left = abs(reduced.V) / (1 + abs(reduced.X).max(axis=0, initial=0))
        return np.asarray(((32 * precision < left) & (left < 8 * np.sqrt(precision))).any(axis=0))

    def contains(self, B: Array, precision: Array) -> list[bool]:
        """Whether each column of B would be dependent, were it appended."""
        rows = self._elimination.rows
        units = exponent(max_norms(B))
        top = np.ldexp(B[self._sample[rows]], -units - self._rows[rows, None])
        units += exponent(max_norms(top))
        found = self._witnesses(B, np.arange(B.shape[1]), units, precision, 1)
        return [not len(witnesses) for witnesses in found]

    def relations(self) -> Array:
        """C with A = A₁ C, whose entries that are only rounding are 0."""
        elimination, others = self._elimination, self._others
        pivots = elimination.pivots
        C = np.zeros((len(pivots), len(self._columns)))
        C[np.searchsorted(self.pivots, pivots), pivots] = 1
        if len(pivots) and len(others):
            top = elimination.matrix[elimination.rows]
            X, doubtful = self._coefficients(top[:, others], others)
            for j in np.flatnonzero(doubtful.any(axis=0))[:_RETRIES]:
                self._try_without(X[:, j], doubtful[:, j], others[j])
            X = scaled(X, self._columns[others] - self._columns[pivots, None])
            C[:, others] = X[np.argsort(pivots)]
        return C

    def _coefficients(self, top: Array, columns: Array) -> tuple[Array, Array]:
        """These columns in terms of the pivots, and which coefficients could still be rounding."""
        elimination, precision = self._elimination, self._precision[columns]
        needs = elimination.needs[columns]
        X = elimination.solve(top, needs)
        block = elimination.matrix[np.ix_(elimination.rows, elimination.pivots)]
        if X.size * len(X) < _REFINED:
            for _ in range(2):
                X += elimination.solve(remainder(top, block, X), needs)
        sizes, slack = abs(X), elimination.margin * precision
        doubtful = sizes <= elimination.error_bounds(elimination.reduce(top, precision))
        negligible = sizes <= slack * (1 + sizes.max(axis=0))
        X[doubtful & negligible] = 0
        # The rounding of roundings escapes the estimate, but no row misses it.
        stray = np.flatnonzero((negligible & (X != 0)).any(axis=0))
        x, b = np.where(negligible[:, stray], 0.0, X[:, stray]), top[:, stray]
        holds = (abs(b - block @ x) <= slack[stray] * (abs(block) @ abs(x))).all(axis=0)
        X[:, stray[holds]] = x[:, holds]
        return X, doubtful & ~negligible

    def _try_without(self, x: Array, doubtful: Array, column: int) -> None:
        """Set doubtful coefficients to zero, if the column depends on the other pivots alone."""
        S, pivots = self._elimination.matrix, self._elimination.pivots
        if not remainder(S[:, column, None], S[:, pivots], x[:, None]).any():
            return  # The relation is exact as it stands.
        kept = np.flatnonzero((x != 0) & ~doubtful)
        columns = np.append(pivots[kept], column)
        A, precision = S[:, columns], self._precision[columns]
        smaller = Elimination(A, precision, np.arange(len(columns)), self._floor)
        if np.array_equal(smaller.pivots, np.arange(len(kept))):
            x[:] = 0
            x[kept] = smaller.solve(A[smaller.rows, -1:], smaller.needs[-1:])[:, 0]

    def _witnesses(
        self, B: Array, columns: Array, units: Array, precision: Array, enough: int
    ) -> list[Array]:
        """For these columns of B, in these units, a few rows that show them to be independent."""
        A, elimination = self._matrix, self._elimination
        pivots, pivot_rows = elimination.pivots, self._sample[elimination.rows]
        top = np.ldexp(B[pivot_rows][:, columns], -units - self._rows[elimination.rows, None])
        reduced = elimination.reduce(top, precision)
        X = np.zeros((A.shape[1], len(columns)))
        clean = np.where(abs(reduced.X) < precision, 0.0, reduced.X)
        X[pivots] = np.ldexp(clean, units - self._columns[pivots, None])
        active = np.flatnonzero(X.any(axis=0))
        X = X[:, active]
        slack = 4 * self._precision[:, None] * abs(X)
        found = [np.zeros(0, dtype=np.intp)] * len(columns)
        wanting = np.ones(len(columns), dtype=bool)
        for rows in blocks(*A.shape):
            a, b = A[rows], B[rows][:, columns]
            # Most rows are explained by their own rounding, which is quick to see.
            gap = abs(b)
            gap[:, active] = abs(b[:, active] - a @ X) - abs(a) @ slack
            unexplained = np.flatnonzero((~(gap <= 4 * precision * abs(b)) & wanting).any(axis=1))
            if not len(unexplained):
                continue
            a = scaled(a[unexplained][:, pivots], -self._columns[pivots])
            sizes = -exponent(max_norms(a.T))[:, None]
            if self._floor:
                sizes = np.maximum(sizes - self._chance, -self._rows.max())
            b = np.clip(np.ldexp(b[unexplained], sizes - units), -1e300, 1e300)
            significant = elimination.significant(scaled(a, sizes), b, reduced)
            unexplained += rows.start
            significant[np.isin(unexplained, pivot_rows)] = False
            for j in np.flatnonzero(significant.any(axis=0) & wanting):
                found[j] = np.append(found[j], unexplained[significant[:, j]][:enough])
                wanting[j] = len(found[j]) < enough
            if not wanting.any():
                break
        return found

"""The mean and the covariance of a float table, and a square root of that covariance.

For rows xᵢ with weights wᵢ and mean m, the scatter is S = Σ wᵢ (xᵢ − m)(xᵢ − m)ᵀ, and the
covariance is S over a divisor. A root is a matrix R with Rᵀ R = S and one row for each dimension
that the deviations span. S holds half the digits of the narrow directions, so R goes back to the
data for those.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from gelfand.errors import Undecided
from gelfand.numerics import lstsq
from gelfand.numerics.domains import FLOATS, require_room
from gelfand.numerics.float64 import EPSILON, out_of_range, require_finite_input
from gelfand.numerics.lstsq import suspects
from gelfand.numerics.lstsq.floats import blocks
from gelfand.numerics.protocol import Array, Conditions, Factorization, Solution

_NARROW = 2.0**-14  # An eigenvalue of the correlations below this has lost 4 digits.
_SINGULAR = 2.0**-36  # Below this, even its direction is in doubt.
_NEAR_ROUNDING = 2.0**10  # A spread within this many roundings is left to the rank rule.


def r_factor(parts: Iterable[Array]) -> Array:
    """R of a QR factorization of the blocks of rows, which are never all held at once."""
    R: Array | None = None
    for part in parts:
        stacked = part if R is None else np.vstack([R, part])
        size = min(stacked.shape)
        R = np.triu(lapack.dgeqrt(min(size, 32), stacked)[0][:size])
    assert R is not None
    return R


class CentredTable:
    """The moments of the rows of X, whose columns are known to a relative `precision`.

    X is read once, at the start. The mean is `origin + offset`, unrounded. Without
    `products` it has the mean, the deviations and their lengths, and no more.

    >>> table = CentredTable(1e12 + np.array([[0.0, 1], [1, 1], [2, 4]]), None, 2, 2.0**-52, "X")
    >>> table.covariance.tolist()
    [[1.0, 1.5], [1.5, 3.0]]
    """

    def __init__(
        self,
        X: Array,
        weights: Array | None,
        divisor: float,
        precision: float | Array,
        what: str,
        products: bool = True,
    ) -> None:
        (n, p), self._divisor = X.shape, divisor
        self._roots = None if weights is None else np.sqrt(weights)
        self._mass = n if weights is None else float(weights.sum())
        self._shifted = np.empty_like(X, dtype=float, subok=False)
        self._used = slice(None) if weights is None or weights.all() else np.flatnonzero(weights)
        # A median is within a standard deviation of the mean, and is exact for a constant. That
        # of a few hundred rows is near enough.
        some = np.arange(n)[self._used] if isinstance(self._used, np.ndarray) else range(n)
        few = np.sort(X[some[:: 1 + len(some) // 255]].astype(float), axis=0)
        self.origin: Array = few[len(few) // 2]
        with np.errstate(all="ignore"):
            while not self._measure(X, what, products and n > p):
                self.origin = self.origin + self.offset
        self._precision = np.full(p, precision)
        self._zero_constants(X)
        if not products:
            return
        self._spectrum = self._full_rank_spectrum()
        self.pivots = np.flatnonzero(self._lengths)
        if self._spectrum is None and len(self.pivots):
            self.pivots = self._independent(X)

    def _weighted(self, block: Array, rows: slice) -> Array:
        return block if self._roots is None else block * self._roots[rows, None]

    def _measure(self, X: Array, what: str, pairs: bool) -> bool:
        """Copy X and sum its products, in one pass. False if a better origin would save digits."""
        p = X.shape[1]
        sums, products = np.zeros(p), np.zeros((p, p) if pairs else p)
        for rows in blocks(*self._shifted.shape):
            block = self._weighted(np.subtract(X[rows], self.origin, out=self._shifted[rows]), rows)
            sums += (np.ones(len(block)) if self._roots is None else self._roots[rows]) @ block
            products += block.T @ block if pairs else np.einsum("ij,ij->j", block, block)
        squares = products.diagonal() if pairs else products
        # Both limits leave room for the products and roots to come, inside 2 ** ±1022.
        if not (squares < 2.0**1000).all():
            require_finite_input(X, what)
            raise out_of_range(f"the variances of {what}")
        if self._shifted[:, squares < 2.0**-900][self._used].any():
            raise out_of_range(f"the variances of {what}")
        self.offset: Array = sums / self._mass
        centred = squares - sums * self.offset
        self._lengths: Array = np.sqrt(np.maximum(centred, 0))
        self._gram = products - self._mass * np.outer(self.offset, self.offset) if pairs else None
        movable = np.abs(self.offset) > np.spacing(np.abs(self.origin))
        return not (movable & (8 * centred < squares)).any()  # more than 3 bits cancelled

    def _zero_constants(self, X: Array) -> None:
        """A column that varies by rounding alone does not vary."""
        spread, rounding = self._rms, self._precision * np.abs(self.origin)
        narrow = np.flatnonzero((spread > 0) & (spread < _NEAR_ROUNDING * rounding))
        if len(narrow):
            columns = X[:, narrow][self._used].astype(float)
            constants = lstsq.factor(np.ones((len(columns), 1)), None, EPSILON)
            flat = narrow[np.array(constants.contains(columns, self._precision[narrow]))]
            self._shifted[:, flat] = self._lengths[flat] = self.offset[flat] = 0
            if self._gram is not None:
                self._gram[flat] = self._gram[:, flat] = 0

    @property
    def _rms(self) -> Array:
        return np.asarray(self._lengths / np.sqrt(self._mass))

    @property
    def spreads(self) -> Array:
        """The standard deviation of each column."""
        return np.asarray(self._lengths / np.sqrt(self._divisor))

    @property
    def error_of_the_mean(self) -> Array:
        return np.asarray(self._precision * self._rms)

    @property
    def noise(self) -> Array:
        """How far rounding alone may have moved each coordinate of a deviation."""
        return np.asarray(self._precision * np.abs(self.origin) + self.error_of_the_mean)

    @property
    def relative_error(self) -> float:
        """The relative precision of the deviations, in the column where it is worst."""
        varying = self._lengths > 0
        shares = self.noise[varying] / self._rms[varying]
        return float(shares.max(initial=EPSILON))

    def _full_rank_spectrum(self) -> tuple[Array, Array] | None:
        """The eigenpairs of the varying columns' correlations, if they show them independent."""
        varying = np.flatnonzero(self._lengths)
        if self._gram is None or not len(varying):
            return None
        lengths = self._lengths[varying]
        sizes = abs(self.origin[varying]) + self._rms[varying]
        if suspects.could_be_among(sizes, float(self._precision.max())):
            return None
        correlations = self._gram[np.ix_(varying, varying)] / lengths / lengths[:, None]
        values, vectors = np.linalg.eigh(correlations)
        doubt = max(_SINGULAR * values[-1], (_NEAR_ROUNDING * self.relative_error) ** 2)
        return (values, vectors) if values[0] > doubt else None

    def _independent(self, X: Array) -> Array:
        """The columns that the rank rule finds independent of the constants and of each other."""
        varying = X[self._used][:, self.pivots]
        lifted = np.column_stack([np.full(len(varying), abs(varying).max()), varying])
        factors = lstsq.factor(lifted, None, np.append(EPSILON, self._precision[self.pivots]))
        try:
            found = np.array(factors.pivots)
        except Undecided:  # The caller counts columns without the constants.
            doubtful = suspects.lines(X[self._used], float(self._precision.max()))[1]
            if doubtful is None:
                raise
            raise doubtful.undecided(X) from None
        kept: Array = self.pivots[found[found > 0] - 1]
        if found[0] == 0:
            return kept
        # The constants were found to depend on these columns, so one of them gives way.
        return np.delete(kept, np.argmax(np.abs(factors.relations()[:, 0]) * self._lengths[kept]))

    @cached_property
    def deviations(self) -> Array:
        """The rows xᵢ − m."""
        self._shifted -= self.offset
        return self._shifted

    def along(self, directions: Array, X: Array | None = None) -> Array:
        """(xᵢ − m) times some directions, for its own rows or for those of another X."""
        result = np.empty((len(self._shifted if X is None else X), directions.shape[1]))
        is_centred = X is None and "deviations" in self.__dict__
        rest = 0 if is_centred else self.offset @ directions
        for rows in blocks(len(result), len(directions)):
            block = self._shifted[rows] if X is None else X[rows] - self.origin
            np.matmul(block, directions, out=result[rows])
            result[rows] -= rest
        return result

    @property
    def covariance(self) -> Array:
        """With just the rank that the rank rule gives the data."""
        if self._gram is not None and len(self.pivots) == np.count_nonzero(self._lengths):
            return self._gram / self._divisor
        require_room(2 * self._lengths.shape, FLOATS)
        return np.asarray(self._R.T @ self._R / self._divisor)

    def factors(self) -> Factorization | None:
        """Those of the covariance by way of its root, where its own entries have too few digits."""
        if self._spectrum is not None or len(self.pivots) < 2:
            return None
        L, error = self.root, self.relative_error
        return Product(lstsq.factor(L, None, error, True), lstsq.factor(L.T, None, EPSILON, True))

    @property
    def root(self) -> Array:
        """The L of which the covariance is L Lᵀ."""
        return np.asarray(self._R.T / np.sqrt(self._divisor))

    @cached_property
    def _R(self) -> Array:
        """Its pivot columns form an upper triangle with a positive diagonal, so it is unique."""
        rank, p = len(self.pivots), len(self._lengths)
        R = np.zeros((rank, p))
        if self._spectrum is not None:
            R[:, self.pivots] = self._from_spectrum(*self._spectrum)
        elif rank:
            order = np.append(self.pivots, np.delete(np.arange(p), self.pivots))
            # With the constants in front, no trace of the mean is taken for a deviation.
            R[:, order] = r_factor(
                self._weighted(np.insert(self._shifted[rows][:, order], 0, 1.0, axis=1), rows)
                for rows in blocks(*self._shifted.shape)
            )[1 : rank + 1, 1:]
        return np.asarray(R * np.sign(R[np.arange(rank), self.pivots])[:, None])

    def _from_spectrum(self, values: Array, vectors: Array) -> Array:
        """The triangle from the correlations, with their narrow directions measured again."""
        lengths, count = self._lengths[self.pivots], np.count_nonzero(values < _NARROW * values[-1])
        core = np.diag(np.sqrt(values))
        if count:
            narrow = np.zeros((len(self._lengths), count))
            narrow[self.pivots] = vectors[:, :count] / lengths[:, None]
            scores = self._weighted(self.along(narrow), slice(None))
            core[:count, :count] = np.linalg.cholesky(scores.T @ scores).T
        return np.asarray(r_factor([(core @ vectors.T)[::-1]]) * lengths)

    @property
    def coroot(self) -> Array:
        """A left inverse of L, which reads the pivot columns only."""
        T = np.zeros(self._R.T.shape)
        # NumPy's LAPACK, not SciPy's, whose threads would spin through the products that follow.
        T[self.pivots] = np.linalg.inv(self._R[:, self.pivots])
        return np.asarray(T.T * np.sqrt(self._divisor))


class Product:
    """The `Factorization` of F G, whose product would round away the narrow directions.

    F is injective and G surjective, and G's pivot columns form an upper triangle.
    """

    conditions = Conditions()

    def __init__(self, F: Factorization, G: Factorization) -> None:
        self._F, self._G = F, G
        # It has the kernel of G and the image of F.
        self.relations, self.contains = G.relations, F.contains
        self.project, self.residual = F.project, F.residual
        self.sequential_squares = F.sequential_squares

    @property
    def pivots(self) -> Sequence[int]:
        return self._G.pivots

    def solve(self, B: Array) -> Array:
        return self._G.solve(self._F.solve(B))

    def solve_transposed(self, C: Array) -> Array:
        return self._F.solve_transposed(self._G.solve_transposed(C))

    def fit(self, B: Array, quick: bool = False) -> Solution:
        X, squares, method, digits = self._F.fit(B, quick)
        inner = self._G.fit(X)
        return Solution(inner.coefficients, squares, method, min(digits, inner.digits))

    def gram_inverse(self) -> Array:
        return self._G.solve(self._G.solve(self._F.gram_inverse()).T)

    def variances(self, C: Array) -> Array:
        return self._F.variances(self._G.solve_transposed(C))

"""The `Factorization` of a float64 matrix. Each part of it is computed when first asked for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from gelfand.numerics.float64 import EPSILON, out_of_range, require_finite
from gelfand.numerics.lstsq import rank as rule
from gelfand.numerics.lstsq import suspects
from gelfand.numerics.lstsq.design import FEW, Answer, Columns, Design, InverseFactor, row_weights
from gelfand.numerics.lstsq.floats import blocks, exponent, max_norms, scaled
from gelfand.numerics.lstsq.moments import Moments, moments
from gelfand.numerics.lstsq.rank import Pivots
from gelfand.numerics.lstsq.slices import Multiplier
from gelfand.numerics.lstsq.solvers import Solvers, SquareSystem
from gelfand.numerics.protocol import Array, Conditions, Solution

_Measured: TypeAlias = tuple[Columns, Moments | None, InverseFactor | None]

_CLEAR = 2**10  # times a coarse precision: well above what the rank rule calls rounding

# Overflow on the way is expected and handled; overflow in a result raises a typed error.
quietly = np.errstate(all="ignore")


class FloatFactorization:
    """A finite matrix, whose entries have this relative precision, under a metric.

    With `trust_small`, a row or column is not suspected of being rounding because it is small.
    `taken` is one matrix of responses with its moments.

    >>> decimals = np.array([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])
    >>> list(FloatFactorization(decimals, None, 2.0**-52).pivots)
    [0, 1]
    """

    conditions = Conditions()

    def __init__(
        self,
        A: Array,
        metric: Array | None,
        precision: float | Array,
        trust_small: bool = False,
        taken: tuple[Array, Moments] | None = None,
    ) -> None:
        self._matrix, self._metric, self._taken = A, metric, taken
        self._precision, self._trust_small = precision, trust_small

    # The rank

    @cached_property
    @quietly
    def pivots(self) -> Sequence[int]:
        m, p = self._matrix.shape
        if not m or not p or self._is_plainly_full():
            return range(min(m, p))
        return tuple(self._rank.pivots.tolist())

    def _is_plainly_full(self) -> bool:
        """Whether factors that solving needs anyway put the leading columns beyond doubt."""
        m, p = self._matrix.shape
        given = self._precision
        coarsest = float(given.max()) if isinstance(given, np.ndarray) else given
        if m <= p:
            # Scaling would blow up an entry that is small enough to be rounding.
            sizes = abs(self._matrix)
            is_even = sizes.min(where=sizes > 0, initial=np.inf) > 2**16 * coarsest * sizes.max()
            # Half the digits are asked for, since the condition number is only estimated.
            return is_even and self._leading.rcond > max(_CLEAR * coarsest, 2.0**-26)
        if self._taken is None and p > 64 and m > 64 * (p + 128):
            return False  # A sample of the rows is much cheaper than a wide Gram matrix.
        columns, _, root = self._whole
        # A Gram matrix resolves distances down to √EPSILON = 2⁻²⁶ only; 2⁻²⁰ is clear of that.
        if root is None or root.cond**0.5 * max(_CLEAR * coarsest, 2.0**-20) >= 1:
            return False
        weights = row_weights(self._metric)
        sizes = columns.norms / math.sqrt(m if weights is None else weights.sum())
        sizes = sizes if columns.shifts is None else np.ldexp(sizes, columns.shifts)
        return self._trust_small or not suspects.could_be_among(sizes, coarsest)

    @cached_property
    def _rank(self) -> Pivots:
        precision = _per_column(self._precision, self._matrix)
        return rule.independent(self._matrix, precision, self._trust_small)

    @quietly
    def relations(self) -> Array:
        rank, p = len(self.pivots), self._matrix.shape[1]
        if rank in (0, p):
            return np.eye(rank, p)
        return require_finite(self._rank.relations(), "the relations between the columns")

    @quietly
    def contains(self, B: Array, precision: float | Array) -> Sequence[bool]:
        if len(self.pivots) == len(B) or not B.size:
            return [True] * B.shape[1]
        if not self.pivots:
            return [not column.any() for column in B.T]
        own, pivots = _per_column(precision, B), list(self.pivots)
        inside = np.array(self._rank.contains(B, own))
        # Of those that their last place does not explain, only the nearest could be rounding.
        near = np.flatnonzero(~inside)
        distances = max_norms(self.residual(B[:, near]))
        near = near[distances < own[near] ** (1 / 3) * max_norms(B[:, near])]
        if len(near):
            A, known = self._matrix[:, pivots], _per_column(self._precision, self._matrix)[pivots]
            inside[near] = rule.would_depend(A, known, B[:, near], own[near])
        return list(inside.tolist())

    # The factors

    @cached_property
    def _leading(self) -> SquareSystem:
        return SquareSystem(self._matrix[:, : len(self._matrix)])

    @cached_property
    def _square(self) -> SquareSystem:
        in_front = self.pivots[-1] == len(self._matrix) - 1
        return self._leading if in_front else SquareSystem(self._matrix[:, self.pivots])

    @cached_property
    def _whole(self) -> _Measured:
        return self._measure(self._matrix, self._taken[1] if self._taken else None)

    def _measure(self, A: Array, known: Moments | None = None) -> _Measured:
        """A in range, its moments under weights, and their root if float64 finds one."""
        if self._metric is not None and self._metric.ndim == 2:
            return Columns.of(A, self._metric.diagonal()), None, None
        known = known or moments(A, self._metric)
        columns = Columns.of(A, self._metric, known.plain.diagonal()[: known.p])
        if columns.shifts is not None:
            known = moments(columns.values, self._metric)
        return columns, known, known.root(columns.norms)

    @cached_property
    def _tall(self) -> tuple[Solvers, Array | None]:
        """The solvers for A₁ · 2^−shifts, and the shifts."""
        (m, p), rank = self._matrix.shape, len(self.pivots)
        if rank == p or (m <= 4 * p and self._taken is None):  # Few rows are cheap to copy.
            measured = self._whole if rank == p else self._measure(self._matrix[:, self.pivots])
            (values, norms, shifts), _, root = measured
            return Solvers(Design(values, None, norms, self._metric), root), shifts
        pivots = np.array(self.pivots)
        (values, norms, shifts), known, _ = self._whole
        root = None if known is None else known.only(pivots).root(norms[pivots])
        design = Design(values, pivots, norms[pivots], self._metric)
        return Solvers(design, root), None if shifts is None else shifts[pivots]

    # Right-hand sides

    def _answer(self, B: Array, squares: bool, quick: bool = False) -> tuple[Answer, Columns]:
        """Least squares for B, with both it and A₁ brought into range."""
        solvers = self._tall[0]
        if self._taken is not None and _is_same(B, self._taken[0]):
            answer, columns = self._first_answer
            # The one pass of `take_in` leaves a sum of squares 13 digits.
            if quick or not squares or answer.method != "Cholesky":
                return answer, columns
        columns = Columns.of(B, row_weights(self._metric))
        return solvers.answer(columns, squares or B.shape[1] <= FEW), columns

    @cached_property
    def _first_answer(self) -> tuple[Answer, Columns]:
        """Least squares for the responses that came in with the matrix."""
        assert self._taken is not None
        (B, known), solvers = self._taken, self._tall[0]
        columns = Columns.of(B, self._metric, known.plain.diagonal()[known.p :])
        # The solvers' root must have come from these very moments.
        usable = columns.shifts is None and self._whole[1] is known
        if len(self.pivots) < known.p:
            known = known.only(np.array(self.pivots))
        return solvers.answer(columns, True, known if usable else None), columns

    def _spread(self, X: Array) -> Array:
        """X in the pivots' rows, and zero elsewhere."""
        if len(X) == self._matrix.shape[1]:
            return X
        whole = np.zeros((self._matrix.shape[1], X.shape[1]))
        whole[list(self.pivots)] = X
        return whole

    def _gathered(self, C: Array) -> Array:
        """The pivots' rows of C."""
        return C if len(C) == len(self.pivots) else C[list(self.pivots)]

    def _coefficients(self, answer: Answer, B: Columns) -> Array:
        X, shifts = answer.terms[0], self._tall[1]
        if shifts is not None or B.shifts is not None:
            down = 0 if shifts is None else shifts[:, None]
            X = np.ldexp(X, (0 if B.shifts is None else B.shifts) - down)
            if (abs(X) < 2.0**-1040)[answer.terms[0] != 0].any():  # Under 35 bits are left.
                raise out_of_range("the coefficients")
        return self._spread(require_finite(X, "the coefficients"))

    @quietly
    def solve(self, B: Array) -> Array:
        if not self.pivots or not B.size:
            return np.zeros((self._matrix.shape[1], B.shape[1]))
        if len(self.pivots) == len(B):
            return self._spread(require_finite(self._square.solve(B).terms[0], "the solution"))
        return self._coefficients(*self._answer(B, squares=False))

    @quietly
    def solve_transposed(self, C: Array) -> Array:
        if not self.pivots or not C.size:
            return np.zeros((len(self._matrix), C.shape[1]))
        C = self._gathered(C)
        if len(C) == len(self._matrix):
            return require_finite(self._square.solve(C, transposed=True).terms[0], "the solution")
        solvers, shifts = self._tall
        columns = Columns.of(C if shifts is None else scaled(C, -shifts[:, None]), None)
        image = solvers.times(*solvers.best(C.shape[1]).normal(columns.values))
        return columns.restored(require_finite(solvers.design.weigh(image), "the solution"))

    @quietly
    def project(self, B: Array) -> Array:
        if len(self.pivots) == len(B):
            return B.copy()
        if not self.pivots or not B.size:
            return np.zeros(B.shape)
        answer, columns = self._answer(B, squares=False)
        return columns.restored(self._tall[0].times(answer.terms, answer.extra))

    @quietly
    def residual(self, B: Array) -> Array:
        if len(self.pivots) == len(B) or not B.size:
            return np.zeros(B.shape)
        if not self.pivots:
            return B.copy()
        answer, columns = self._answer(B, squares=False)
        terms = [-term for term in answer.terms]
        return columns.restored(self._tall[0].times(terms, answer.extra, columns.values))

    @quietly
    def fit(self, B: Array, quick: bool = False) -> Solution:
        p, k = self._matrix.shape[1], B.shape[1]
        if not self.pivots or not k:
            weighed = Design(B, None, np.ones(k), self._metric).weigh(B)
            squares = require_finite(B.T @ weighed, "the sums of squares")
            return Solution(np.zeros((p, k)), squares, "nothing to solve", _digits(EPSILON))
        if len(self.pivots) == len(B):
            answer = self._square.solve(B, refine=True)
            X = self._spread(require_finite(answer.terms[0], "the coefficients"))
            return Solution(X, np.zeros((k, k)), answer.method, _digits(answer.error))
        answer, columns = self._answer(B, squares=True, quick=quick)
        assert answer.squares is not None
        squares = answer.squares.copy()
        if columns.shifts is not None:
            squares = _restored_products(squares, columns.shifts, "the residual sum of squares")
        X = self._coefficients(answer, columns).copy()
        error = answer.error + self._tall[0].metric_error(answer)
        return Solution(X, squares, answer.method, _digits(error))

    @quietly
    def sequential_squares(self, B: Array) -> Array:
        if not self.pivots or not B.size:
            return np.zeros((len(self.pivots), B.shape[1]))
        columns = Columns.of(B, row_weights(self._metric))
        effects = columns.restored(self._tall[0].effects(columns))
        return require_finite(effects**2, "the sums of squares")

    @quietly
    def gram_inverse(self) -> Array:
        p = self._matrix.shape[1]
        if not self.pivots:
            return np.zeros((p, p))
        solvers, shifts = self._tall
        inverse, what = solvers.best().gram_inverse(), "the variances of the coefficients"
        if shifts is not None:
            inverse = _restored_products(inverse, -shifts, what)
        require_finite(inverse, what)
        return inverse if len(inverse) == p else self._spread(self._spread(inverse).T)

    @quietly
    def variances(self, C: Array) -> Array:
        result = np.zeros(C.shape[1])
        if not self.pivots:
            return result
        solvers, shifts = self._tall
        terms, extra = solvers.best().root()
        whiten = Multiplier(terms, exponent(solvers.design.norms), extra)
        for run in blocks(C.shape[1], len(C)):
            rows = self._gathered(C[:, run]).T
            white = whiten(rows if shifts is None else scaled(rows, -shifts))
            result[run] = np.einsum("ij,ij->i", white, white)
        return require_finite(result, "the variances")


def _per_column(precision: float | Array, A: Array) -> Array:
    return np.full(A.shape[1], np.maximum(precision, EPSILON))


def _is_same(B: Array, Y: Array) -> bool:
    """Whether B is Y, or a view of all of it in the same order."""
    if B is Y:
        return True
    if B.shape != Y.shape or B.dtype != Y.dtype or B.ctypes.data != Y.ctypes.data:
        return False
    return all(n == 1 or s == t for n, s, t in zip(B.shape, B.strides, Y.strides, strict=True))


def _restored_products(products: Array, shifts: Array, what: str) -> Array:
    """Inner products of columns, in the units that the columns had before they were shifted."""
    restored = require_finite(np.ldexp(products, shifts + shifts[:, None]), what)
    # The squares of mere rounding may underflow; anything larger would turn into a false zero.
    if ((restored.diagonal() < 2.0**-1050) & (products.diagonal() > 2.0**-80)).any():
        raise out_of_range(what)
    return restored


def _digits(error: float) -> float:
    return math.floor(-10 * math.log10(min(max(error, EPSILON), 1.0))) / 10

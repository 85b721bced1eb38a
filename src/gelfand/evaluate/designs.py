"""The rows of a regression on their way in, with each choice between floats and exact numbers.

Floats are copied, checked and factored in one pass, and the factors go along with them.

A design is held in float64, but each column is judged at the precision of its own type. Otherwise a
sum of float32 columns would look independent of its parts, or a column of timestamps constant.
"""

from __future__ import annotations

from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from gelfand.evaluate import intake
from gelfand.evaluate.data import traits
from gelfand.evaluate.intake import Entries
from gelfand.evaluate.networks.operators import Factored
from gelfand.evaluate.simplification import as_floats, realize
from gelfand.numerics.domains import FLOATS, RATIONALS, Domain
from gelfand.numerics.float64 import require_finite_input
from gelfand.numerics.protocol import Array, Factorization, Solution
from gelfand.terms.legs import Index
from gelfand.terms.nodes import Term

_precision = cache(intake.precision_of)
_GIVEN_FLOATS = traits(FLOATS)


class Regression:
    """The factors of a design, with a matrix Y of responses. Every fit reads its floats off one."""

    def __init__(self, factored: Factored, Y: Array, quick: bool = False) -> None:
        self.factored, self.Y, self._quick = factored, Y, quick

    @cached_property
    def found(self) -> Solution:
        return self.factored.factors.fit(self.Y, self._quick)

    @property
    def rank(self) -> int:
        return len(self.factored.factors.pivots)

    def coefficients(self) -> Array:
        """One solution, p × q."""
        return self._floats(self.found.coefficients)

    def sums(self) -> Array:
        """The residual sum of squares of each response."""
        return self._floats(self.found.squares.diagonal())

    def variances(self) -> Array:
        """The diagonal of (Xᵀ M X)⁻."""
        return self._floats(self.factored.factors.gram_inverse().diagonal())

    def _floats(self, array: Array) -> Array:
        if self.factored.domain is FLOATS:
            return array.copy()
        return as_floats(self.factored.result(array, tuple(map(Index, array.shape))))


class Intake(NamedTuple):
    """Inputs and outputs, with their regression if it was factored as they came in."""

    inputs: Entries
    outputs: Entries
    regression: Regression | None = None


class RowReader:
    """It reads all the numbers of one regression: as floats if the inputs X are floats."""

    def __init__(self, X: Array, y: Array, exact: bool) -> None:
        fits = X.dtype.char in "fd" or (X.dtype.kind in "biu" and not intake.has_large_integers(X))
        self._in_floats = fits and not exact and X.size > 0 and y.size > 0
        self._read = partial(intake.read, exact=exact)

    def beside(self, values: object, what: str) -> Entries:
        """Weights or a covariance. An exact metric on floats would cost time and gain nothing."""
        found = self._read(values, what)
        is_rounded = self._in_floats and found.domain is RATIONALS
        return Entries(found.array.astype(np.float64), FLOATS) if is_rounded else found

    def kept(self, values: Array, rows: Array, what: str) -> Array:
        """Some rows. All are checked first, so that an error counts rows as the caller does."""
        if values.dtype.kind == "f":
            require_finite_input(values, what)
        else:
            self._read(values, what)
        return np.asarray(values[rows])

    def rows(self, X: Array, y: Array) -> Intake:
        """Checked copies."""
        return Intake(self._read(X, "X"), self._read(y, "y"))

    def factored(self, X: Array, y: Array, weights: Term | None, private: bool) -> Intake:
        """The same, with factors under these weights if all are floats. A `private` X is held by
        nobody else, and is not copied."""
        if not self._in_floats or (weights is not None and weights.facts.domain is not FLOATS):
            return self.rows(X, y)
        if y.dtype.char not in "fd":
            if (outputs := intake.read(y, "y")).domain is not FLOATS:
                return Intake(intake.read(X, "X"), outputs)
            y = outputs.array
        from gelfand.numerics.lstsq import take_in  # which loads SciPy

        w, precision = None if weights is None else realize(weights).array, _precision(X.dtype)
        as_it_is = private and X.dtype == np.float64
        try:
            A, Y, factors = take_in(X, y.reshape(len(y), -1), w, precision, as_it_is)
        except FloatingPointError:
            return self.rows(X, y)  # which names the entry that is not finite
        regression = Regression(Factored(factors, FLOATS, _GIVEN_FLOATS), Y, quick=True)
        outputs = Entries(Y.reshape(y.shape), FLOATS, _precision(y.dtype))
        return Intake(Entries(A, FLOATS, precision), outputs, regression)


def negative(numbers: Term, or_zero: bool = False) -> Array:
    """The places of negative entries. Signs of expressions are left to the check of a metric."""
    if not numbers.facts.concrete or numbers.facts.domain not in (FLOATS, RATIONALS):
        return np.zeros(0, dtype=int)
    array = realize(numbers).array
    return np.flatnonzero(array <= 0 if or_zero else array < 0)


def in_kind(array: Array, meeting: Domain) -> Array:
    """Exact numbers for data of some domain: rounded beside floats, and otherwise kept exact."""
    return FLOATS.convert(array) if meeting is FLOATS else intake.read(array, "", exact=True).array


def exact_if_whole(term: Term, meeting: Domain) -> Term:
    """Floats that are all whole numbers become exact beside rationals, which then stay exact."""
    if (term.facts.domain, meeting) != (FLOATS, RATIONALS) or (realize(term).array % 1).any():
        return term
    return Entries(RATIONALS.convert(realize(term).array), RATIONALS).on(term.legs)


def _factors(X: Array, precisions: Array) -> Factorization:
    require_finite_input(X, "X")
    return FLOATS.factor(X, None, precisions, False)


def rank(X: Array, precisions: Array) -> int:
    """The rank of floats whose columns have these precisions."""
    return len(_factors(X, precisions).pivots)


def restore_dependence(X: Array, precisions: Array) -> None:
    """Make each column that depends on others, as far as its type can tell, do so in float64."""
    factors = _factors(X, precisions)
    if free := sorted(set(range(X.shape[1])) - set(factors.pivots)):
        X[:, free] = X[:, list(factors.pivots)] @ factors.relations()[:, free]


def digits(claimed: float, result: Term) -> float:
    """How many digits of a result to trust. Even exact factors leave a float only 15."""
    return min(claimed, 15.0) if result.facts.domain is FLOATS else claimed

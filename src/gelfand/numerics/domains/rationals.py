"""Rationals, on FLINT's matrices. They need no SymPy."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import starmap
from operator import methodcaller
from typing import TYPE_CHECKING

import numpy as np

from gelfand.lazy import Expr, flint
from gelfand.numerics.domains.base import Domain
from gelfand.numerics.domains.exact import Echelon, ExactDomain, ExactFactorization
from gelfand.numerics.domains.floats import FLOATS
from gelfand.numerics.protocol import Array

if TYPE_CHECKING:
    from flint import fmpq, fmpq_mat


def rational(value: Expr) -> fmpq:
    """An int, Fraction, Decimal, float or SymPy rational, exactly."""
    if type(value) is flint.fmpq or type(value) is int:
        return flint.fmpq(value)
    if hasattr(value, "as_integer_ratio"):
        return flint.fmpq(*value.as_integer_ratio())
    return flint.fmpq(int(value.p), int(value.q))


def to_flint(A: Array) -> fmpq_mat:
    """A matrix of rationals as FLINT holds it."""
    return flint.fmpq_mat(*A.shape, A.ravel().tolist())


def from_flint(M: fmpq_mat) -> Array:
    """A FLINT matrix as an array."""
    rows, columns = M.nrows(), M.ncols()
    return np.fromiter(M.entries(), object, rows * columns).reshape(rows, columns)


class RationalFactorization(ExactFactorization):
    """It hands the columns to FLINT once, since that costs more than multiplying them."""

    @cached_property
    def _flint_covectors(self) -> fmpq_mat:
        return to_flint(self._covectors.T).transpose()

    def _moments(self, B: Array) -> Array:
        left = self._flint_covectors
        is_same = B is self._basis and self._metric is None
        return from_flint(left * (left.transpose() if is_same else to_flint(B)))


class Rationals(ExactDomain):
    factorization = RationalFactorization

    def convert(self, array: Array) -> Array:
        values = array.ravel().tolist()
        entries: Iterator[fmpq] = map(rational, values)
        if set(map(type, values)) <= {int, Fraction}:  # The usual case needs no Python call here.
            entries = starmap(flint.fmpq, map(methodcaller("as_integer_ratio"), values))
        return np.fromiter(entries, object, array.size).reshape(array.shape)

    def number(self, array: Array) -> int | Fraction:
        top, bottom = int(array.item().numerator), int(array.item().denominator)
        return top if bottom == 1 else Fraction(top, bottom)

    def approximate(self, array: Array) -> Array:
        return FLOATS.convert(array)

    def matmul(self, A: Array, B: Array) -> Array:
        return from_flint(to_flint(A) * to_flint(B))

    def is_definite(self, A: Array) -> bool:
        if A.ndim == 1:
            return all(weight > 0 for weight in A)
        # The roots are real, so they are all positive when the coefficients alternate.
        coefficients = to_flint(A).charpoly().coeffs()[::-1]
        return all((-1) ** k * c > 0 for k, c in enumerate(coefficients))

    def echelon(self, A: Array) -> Echelon:
        rows, columns = A.shape
        # A few rows usually show full column rank, and then nothing is left to reduce.
        if rows >= columns and _has_full_rank(A[:: max(1, rows // (2 * columns + 1))]):
            return Echelon(list(range(columns)), self.identity(columns), frozenset())
        reduced, rank = to_flint(A).rref()
        relations = from_flint(reduced)[:rank]
        pivots = [next(j for j, entry in enumerate(row) if entry) for row in relations]
        return Echelon(pivots, relations, frozenset())

    def solve(self, A: Array, B: Array) -> Array:
        return from_flint(to_flint(A).solve(to_flint(B))) if B.size else B

    def is_zero(self, array: Array) -> bool:
        return not any(array.flat)


RATIONALS: Domain = Rationals("RATIONALS", 0)


def _has_full_rank(A: Array) -> bool:
    """Full column rank modulo a prime implies it over the rationals."""
    integers, _ = to_flint(A).numer_denom()
    return bool(A.size == 0 or flint.nmod_mat(integers, 2**61 - 1).rank() == A.shape[1])

"""Eigenvalues and singular values of floats, with what rounding leaves of their meaning.

LAPACK's quick methods err by a little of the largest value. Where the small values matter and the
units of the rows are to blame, Jacobi's method finds each to its own relative accuracy (Drmač and
Veselić).

NumPy's LAPACK is used where it will do. SciPy's has its own threads, and on few cores they slow
down the NumPy products that come next.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from gelfand.errors import InvalidData, Undecided
from gelfand.numerics.float64 import EPSILON, require_finite
from gelfand.numerics.protocol import Array

CLEAR = 1e3  # a value this many times its error is surely no zero

_LOPSIDED = 1e-10  # asymmetry that a long computation elsewhere may have left
_SMALL = 1e-6  # a value this far below the largest has lost digits worth recovering
_GRADED = 1e3  # rows whose sizes differ by this much are in different units


class Inexact(NamedTuple):
    """A float matrix, whose entries are off by a relative `precision`, give or take `noise`."""

    matrix: Array
    precision: float
    noise: Array | None
    rank: Callable[[], int]
    """What the rank rule says. That takes time, so it is asked only in doubt."""

    def error(self, values: Array) -> float:
        """How far rounding, of the entries and in LAPACK, may move these values of it."""
        top = float(np.abs(require_finite(values)).max(initial=0))
        if not top:
            return 0.0
        given = self.precision * float(np.linalg.norm(values / top))
        computed = 0.0 if self.noise is None else float(np.linalg.norm(self.noise / top)) / 16
        return top * (8 * EPSILON * sqrt(len(values)) + given + computed)


def unit_of(A: Array) -> float:
    """The power of two at its largest entry. Dividing by that rounds nothing."""
    return float(np.ldexp(1.0, int(np.frexp(np.abs(A).max())[1]) - 1))


def symmetrized(given: Inexact) -> Inexact | None:
    """The symmetric matrix that it is up to rounding, or None if there is none."""
    A, precision, noise, _ = given
    if np.array_equal(A, A.T):
        return given
    skew = A - A.T
    gap, scale = np.abs(skew), np.sqrt(np.abs(A).max(axis=0))
    allowed = np.outer(max(_LOPSIDED, 16 * precision) * scale, scale)
    allowed = allowed if noise is None else allowed + noise + noise.T
    if (gap > allowed).any():
        return None
    gap *= 16  # `error` takes a sixteenth of the noise, and this gap is surely there
    return given._replace(matrix=A - skew / 2, noise=gap if noise is None else gap + noise)


class Diagonalized(NamedTuple):
    """A = left · diag(values) · rightᵀ, with falling values that are off by at most `errors`."""

    values: Array
    errors: Array
    left: Array
    right: Array
    is_graded: bool = False


def _is_graded(A: Array) -> bool:
    sizes = [np.abs(A).max(axis=axis) for axis in (0, 1)]
    return any(size.max() / _GRADED > size[size > 0].min(initial=np.inf) for size in sizes)


def _jacobi(A: Array) -> tuple[Array, Array, Array]:
    if len(A) < A.shape[1]:
        values, right, left = _jacobi(A.T)
        return values, left, right
    values, left, right, scales, _, failed = lapack.dgejsv(A, joba=2, jobr=0, jobt=0, jobp=0)
    if failed:
        raise Undecided("the singular values of this map did not converge; rescale its coordinates")
    return values * (scales[0] / scales[1]), left, right


def singular(given: Inexact) -> Diagonalized:
    """The singular values that are not zero. The rank rule says how many those are."""
    A = given.matrix
    left, values, rows = np.linalg.svd(A, full_matrices=False)
    right, errors, is_graded = rows.T, np.full(len(values), given.error(values)), False
    count = len(values)
    if count and values[-1] <= max(_SMALL * values[0], CLEAR * errors[0]):
        count = given.rank()
    if count and values[count - 1] <= _SMALL * values[0] and _is_graded(A):
        values, left, right = _jacobi(A)
        errors, is_graded = errors / values[0] * values, True
    if count and not values[count - 1]:
        raise Undecided("the rank of this map is at the edge of its rounding; give exact entries")
    kept = slice(count)
    return Diagonalized(values[kept], errors[kept], left[:, kept], right[:, kept], is_graded)


def symmetric(given: Inexact) -> Diagonalized:
    """The eigenvalues of a symmetric matrix. Those that are only rounding are zero."""
    A = given.matrix
    values, vectors = np.linalg.eigh(A)
    sizes, error = np.abs(values), given.error(values)
    is_graded = bool(A.size) and sizes.min() <= _SMALL * sizes.max() and _is_graded(A)
    if is_graded:
        values, vectors = _graded(A, given.rank())
        errors = error / sizes.max() * np.abs(values)
    else:
        values, errors = _zeroed(values, error, given.rank), np.full(len(values), error)
    order = np.argsort(-values, kind="stable")
    vectors = vectors.T[order].T
    return Diagonalized(values[order], errors[order], vectors, vectors, is_graded)


def _zeroed(values: Array, error: float, rank: Callable[[], int]) -> Array:
    """Eigenvalues, less those that LAPACK cannot resolve or that the rank rule calls rounding."""
    sizes = np.abs(values)
    is_zero = sizes <= error
    if ((sizes <= 2**12 * error) & ~is_zero).any():  # Nothing larger is rounding to that rule.
        is_zero[np.argsort(sizes)[: len(values) - rank()]] = True
    return np.where(is_zero, 0.0, values)


def _graded(A: Array, rank: int) -> tuple[Array, Array]:
    """Eigenvalues from singular values. Only those of nearly equal size can have mixed."""
    sizes, left, right = _jacobi(A)
    values = np.zeros(len(A))
    for run in _runs(sizes[:rank], 1e-3 * sizes[:rank]):
        block = right[:, run].T @ left[:, run] * sizes[run]
        values[run], turn = np.linalg.eigh(block / 2 + block.T / 2)
        right[:, run] = right[:, run] @ turn
    return values, right


def _runs(values: Array, errors: Array) -> list[slice]:
    """Sorted values, cut wherever neighbours are further apart than their errors."""
    apart = np.abs(np.diff(values)) > np.maximum(errors[1:], errors[:-1])
    cuts = [0, *(np.flatnonzero(apart) + 1).tolist(), len(values)]
    return [slice(a, b) for a, b in pairwise(cuts) if a < b]


def equal_runs(values: Array, errors: Array) -> list[slice]:
    """The runs of sorted values that are equal up to rounding."""
    runs = _runs(values, errors)
    for run in runs:
        if np.ptp(values[run]) > 2 * errors[run].max():
            raise Undecided(
                f"the values near {values[run.start]:.6g} are each within rounding of the next, "
                "but not of all the others, so their multiplicities are unknown. "
                "Give exact entries, or use the values and vectors as they are."
            )
    return runs


def congruence(given: Inexact) -> tuple[Array, Array]:
    """d and P with Pᵀ A P = diag(d), for a symmetric A. The signs are free of units."""
    A, noise, scale = given.matrix, given.noise, np.ones(len(given.matrix))
    for _ in range(12):  # Each round of Ruiz's scaling halves a spread of at most 2¹¹ in exponent.
        sizes = np.abs(A * scale * scale[:, None]).max(axis=0, initial=0)
        scale = np.ldexp(scale, -(np.frexp(sizes)[1] // 2))
    both = np.outer(scale, scale)
    balanced = given._replace(matrix=A * both, noise=None if noise is None else noise * both)
    values, vectors = np.linalg.eigh(balanced.matrix)
    return _zeroed(values, balanced.error(values), given.rank), vectors * scale[:, None]


def determinant(given: Inexact) -> float:
    """det A, which is zero when the rank rule says so."""
    A = given.matrix
    if not A.size:
        return 1.0
    factors, swaps, _ = lapack.dgetrf(A)
    nearness = lapack.dgecon(factors, np.abs(A).sum(axis=0).max())[0]
    is_regular = nearness > _SMALL + CLEAR * given.precision and given.noise is None
    if not is_regular and given.rank() < len(A):
        return 0.0
    product, power = (-1.0) ** np.count_nonzero(swaps != np.arange(len(A))), 0
    for pivot in np.diagonal(factors):
        product, shift = np.frexp(product * pivot)
        power += int(shift)
    if not product or not -1021 <= power <= 1024:
        raise InvalidData(
            f"the determinant is about 2^{power}, beyond what float64 can hold or resolve. "
            "Scale the map, or give exact entries."
        )
    return float(np.ldexp(product, power))

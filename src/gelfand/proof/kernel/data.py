"""Conditions on data, decided by exact arithmetic. None says that it cannot.

A float is an unknown number within `nearness` of the one given, so what is said of floats holds
for all such numbers. Nothing here knows how a float was computed.
"""

from __future__ import annotations

import numpy as np

from gelfand.errors import TooLarge, Undecided
from gelfand.evaluate import compare, intake
from gelfand.evaluate.data import as_matrix
from gelfand.evaluate.simplification import realize
from gelfand.numerics.domains import CONSTANTS, EXPRESSIONS, FLOATS, RATIONALS
from gelfand.numerics.domains.rationals import to_flint
from gelfand.numerics.float64 import nearness
from gelfand.numerics.protocol import Array
from gelfand.terms import wiring
from gelfand.terms.legs import size
from gelfand.terms.nodes import Data, Term

MAX_ROWS = 60  # rows of a matrix whose sign is found exactly: beyond it, the fractions swell
_MAX_IRRATIONAL = 6  # rows of one with irrational entries, whose expressions swell
_exactly = RATIONALS.convert


def is_approximate(term: Term) -> bool:
    """Whether its entries only lie near the numbers meant. The prover asks this nowhere else."""
    return term.facts.domain is FLOATS


def _square(data: Data) -> Array:
    return as_matrix(data.array, len(data.legs) // 2)


def is_symmetric(data: Data) -> bool:
    """Whether a matrix is seen to equal its transpose. Equal floats stand for one number."""
    if is_approximate(data):
        return np.array_equal(A := _square(data), A.T)
    return bool(evaluated(False, data, wiring.transpose(data, len(data.legs) // 2)))


def is_semidefinite(data: Data) -> bool | None:
    """Whether a matrix is symmetric with no negative eigenvalue."""
    if len(A := _square(data)) > MAX_ROWS:
        return None
    if is_approximate(data):
        return _is_above(data, realize(wiring.zero(data.legs))) or None
    return _rationally(A) if data.domain is RATIONALS else _by_elimination(A)


def _rationally(A: Array) -> bool:
    """det(t + A) has no positive root exactly when it has no negative coefficient."""
    return bool((A == A.T).all()) and all(c >= 0 for c in to_flint(-A).charpoly().coeffs())


def _by_elimination(A: Array) -> bool | None:
    """Every pivot is positive, or is zero with all of its row."""
    exact, is_diagonal = EXPRESSIONS, all(x == 0 for x in A[~np.eye(len(A), dtype=bool)])
    if not is_diagonal and (len(A) > _MAX_IRRATIONAL or any(x.free_symbols for x in A.flat)):
        return None
    try:
        if not exact.is_zero(A - A.T):
            return False
        while len(A):
            pivot, column, A = A[0, 0], A[1:, 0], A[1:, 1:]
            if intake.holds(pivot, "positive"):
                A = exact.tidy(A - np.outer(column, column / pivot))
            elif not (intake.holds(pivot, "nonnegative") and exact.is_zero(column)):
                return False if intake.holds(pivot, "nonpositive") else None
    except Undecided:
        return None
    return True


def _is_above(high: Data, low: Data) -> bool:
    """Whether high ≥ low wherever their floats lie. By Gershgorin's theorem, symmetric errors
    outweigh no more than the sums of their rows, taken off the diagonal."""
    sides = [_square(data) for data in (high, low)]
    if not all((A == A.T).all() for A in sides):
        return False
    gap = _exactly(sides[0]) - _exactly(sides[1])
    for data in filter(is_approximate, (high, low)):
        gap[np.diag_indices(len(gap))] -= _exactly(nearness(_square(data))).sum(axis=1)
    return _rationally(gap)


def is_injective(A: Array) -> bool:
    """Whether a float matrix is injective wherever its entries lie: some g has ‖1 − g f‖ < 1."""
    if not 0 < A.shape[1] <= len(A) <= MAX_ROWS:
        return False
    with np.errstate(all="ignore"):
        guess = np.linalg.pinv(A)
    if not np.isfinite(guess).all():
        return False
    times, G = RATIONALS.matmul, _exactly(guess)
    left = np.identity(len(G), dtype=object) - times(G, _exactly(A))
    return bool(max((abs(left) + times(abs(G), _exactly(nearness(A)))).sum(axis=1)) < 1)


def evaluated(positive: bool, left: Term, right: Term) -> bool | None:
    """Whether left = right, or with `positive` left ≥ right, where both are numbers throughout."""
    gap = wiring.difference(left, right)
    if not gap.facts.concrete or gap.facts.domain is EXPRESSIONS:
        return None
    is_small = size(gap.legs) <= MAX_ROWS**2
    if is_approximate(gap):
        # Each side must be floats as they were given, or rational: the kernel rounds nothing.
        is_plain = all(
            t.facts.domain is RATIONALS or (isinstance(t, Data) and t.domain is not CONSTANTS)
            for t in (left, right)
        )
        if not (positive and is_plain and is_small):
            return None
        return _is_above(realize(left), realize(right)) or None
    try:
        if compare.vanishes(gap):
            return True
        return positive and (is_semidefinite(realize(gap)) if is_small else None)
    except (TooLarge, Undecided):
        return None

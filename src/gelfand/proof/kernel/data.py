"""Conditions on data, which the backends decide. None says that they cannot."""

from __future__ import annotations

from typing import Any

from gelfand.backends import compare, inverses
from gelfand.backends.compare import Likeness
from gelfand.backends.evaluate import realize
from gelfand.errors import TooLarge, Undecided
from gelfand.terms import wiring
from gelfand.terms.legs import size
from gelfand.terms.nodes import Data, Field, Term

MAX_ROWS = 60  # rows of a matrix whose sign is found exactly


def _exactly(data: Data, rows: int) -> Any:
    """Rationals or floats as a matrix of fractions."""
    import flint

    ratios = [
        x.as_integer_ratio() if isinstance(x, float) else (x.numerator, x.denominator)
        for x in data.array.ravel().tolist()
    ]
    columns = len(ratios) // rows if rows else 0
    return flint.fmpq_mat(rows, columns, [flint.fmpq(*ratio) for ratio in ratios])


def has_rank_from_rounding(data: Data) -> bool:
    """Whether floats, read as exact fractions, have a higher rank than the rank rule gives them."""
    return data.field is Field.FLOAT and any(
        (found := inverses.rank(data, split)) is not None
        and found[0] < _exactly(data, size(data.legs[:split])).rank()
        for split in range(1, len(data.legs))
    )


def is_semidefinite(data: Data) -> bool | None:
    """Whether a matrix is symmetric with no negative eigenvalue. Floats are taken as they stand."""
    rows = size(data.legs[: len(data.legs) // 2])
    if rows > MAX_ROWS:
        return None
    if data.field in (Field.CONSTANT, Field.SYMBOLIC):
        return _by_elimination(rows, data.array.ravel().tolist())
    matrix = _exactly(data, rows)
    # det(t + A) has no positive root exactly when it has no negative coefficient.
    return matrix == matrix.transpose() and all(c >= 0 for c in (-matrix).charpoly().coeffs())


def _by_elimination(rows: int, entries: list[Any]) -> bool | None:
    """Every pivot is positive, or is zero with all of its row."""
    import sympy

    matrix = sympy.Matrix(rows, rows, entries)
    if (matrix.free_symbols or rows > 6) and not matrix.is_diagonal():
        return None
    if (symmetric := (matrix - matrix.T).expand().is_zero_matrix) is not True:
        return None if symmetric is None else False
    while matrix.rows:
        pivot, column, matrix = matrix[0, 0], matrix[1:, :1], matrix[1:, 1:]
        if pivot.is_positive:
            matrix = (matrix - column * column.T / pivot).expand()
        elif pivot.is_negative or (pivot.is_zero and column.is_zero_matrix is False):
            return False
        elif not (pivot.is_nonnegative and column.is_zero_matrix):
            return None
    return True


def evaluated(positive: bool, left: Term, right: Term) -> bool | None:
    """Whether left = right, or with `positive` left ≥ right, where both are numbers throughout."""
    gap = wiring.difference(left, right)
    if not gap.facts.concrete or gap.facts.field is Field.SYMBOLIC:
        return None
    try:
        likeness = compare.likeness(left, right)
        if likeness is not Likeness.DIFFERENT:
            return likeness is Likeness.EQUAL or None
        if not positive:
            return False
        small = size(gap.legs) <= MAX_ROWS**2
        answer = is_semidefinite(realize(gap)) if small else None
    except (TooLarge, Undecided):
        return None
    # Rounding alone can make a float matrix indefinite.
    return None if answer is False and gap.legs and gap.facts.field is Field.FLOAT else answer

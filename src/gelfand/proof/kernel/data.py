"""Conditions on data, which the backends decide. None says that they cannot."""

from __future__ import annotations

from gelfand.backends import compare
from gelfand.backends.compare import Likeness
from gelfand.backends.evaluate import realize
from gelfand.errors import TooLarge, Undecided
from gelfand.terms import wiring
from gelfand.terms.legs import size
from gelfand.terms.nodes import Data, Field, Term

MAX_ELIMINATION = 60  # rows of a matrix whose sign is found exactly


def is_semidefinite(data: Data) -> bool | None:
    """By elimination: every pivot is positive, or is zero with all of its row."""
    import sympy

    rows = size(data.legs[: len(data.legs) // 2])
    if rows > MAX_ELIMINATION:
        return None
    entries = [
        sympy.Rational(x) if isinstance(x, float) else x for x in data.array.ravel().tolist()
    ]
    matrix = sympy.Matrix(rows, rows, entries)
    if matrix.free_symbols and not matrix.is_diagonal():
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
        small = size(gap.legs) <= MAX_ELIMINATION**2
        answer = is_semidefinite(realize(gap)) if small else None
    except (TooLarge, Undecided):
        return None
    # Rounding alone can make a float matrix indefinite.
    return None if answer is False and gap.legs and gap.facts.field is Field.FLOAT else answer

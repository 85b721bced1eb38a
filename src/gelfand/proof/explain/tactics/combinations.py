"""Writing one formula as a combination of others: with any coefficients, or with positive ones."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from gelfand.proof.explain.syntax import Rational

Row: TypeAlias = Mapping[Any, Rational]


def _plus(a: Row, c: Rational, b: Row) -> dict[Hashable, Rational]:
    result = dict(a)
    for key, value in b.items():
        result[key] = result.get(key, 0) + c * value
    return {key: value for key, value in result.items() if value}


def combination(target: Row, rows: Sequence[Row]) -> dict[int, Rational] | None:
    """Coefficients of the earliest rows that add up to the target, by Gaussian elimination."""
    basis: list[tuple[Hashable, Row, Row]] = []
    rest: Row = target
    found: Row = {}
    for k, row in enumerate(rows):
        if not rest:
            break
        made_of: Row = {k: 1}
        for pivot, other, its_parts in basis:
            if pivot in row:
                c = -Fraction(row[pivot]) / other[pivot]
                row, made_of = _plus(row, c, other), _plus(made_of, c, its_parts)
        if row:
            pivot = next(iter(row))
            basis.append((pivot, row, made_of))
            c = Fraction(rest.get(pivot, 0)) / row[pivot]
            rest, found = _plus(rest, -c, row), _plus(found, c, made_of)
    return None if rest else {k: found[k] for k in range(len(rows)) if k in found}


def positive_combination(
    target: Row, rows: Sequence[Row], costs: Sequence[float]
) -> dict[int, Rational] | None:
    """The same with no negative coefficient, at a low cost. A linear program in floats only picks
    the rows."""
    from scipy.optimize import linprog

    keys = list(dict.fromkeys(key for row in rows for key in row))
    if not target or not target.keys() <= set(keys):
        return None if target else {}
    matrix = np.array([[row.get(key, 0) for row in rows] for key in keys], float)
    answer = linprog(costs, A_eq=matrix, b_eq=[float(target.get(key, 0)) for key in keys])
    if answer.x is None:
        return None
    picked = np.flatnonzero(answer.x > 1e-9).tolist()  # far above the solver's rounding
    found = combination(target, [rows[k] for k in picked])
    if found is None or min(found.values()) < 0:
        return None
    return {picked[k]: c for k, c in found.items()}

"""Linear algebra on SymPy expressions as functions: coefficients, independence and values.

Expressions are multiplied out into terms, and a relation among the terms is a proof. Different
terms may still be dependent, so independence is claimed only when values at points show it.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

import mpmath
import numpy as np
import sympy
from sympy.functions.elementary.hyperbolic import HyperbolicFunction
from sympy.functions.elementary.trigonometric import TrigonometricFunction

from gelfand.backends import intake, witness
from gelfand.backends.fields import backend, require_room, unit_of
from gelfand.backends.protocol import Array
from gelfand.errors import InvalidData
from gelfand.terms.nodes import Field

_DIGITS = 120


def expression(value: Any, what: str) -> Any:
    """A checked real expression. Text is never parsed."""
    if not (intake.is_number(value) or hasattr(value, "as_entry") or hasattr(value, "as_expr")):
        raise InvalidData(f"{what} must be a SymPy expression or a number, not {value!r}")
    value = value.as_expr() if isinstance(value, sympy.Poly) else value
    return sympy.sympify(intake.scalar(value, what).array.tolist(), strict=True)


def _terms(expr: Any, variables: Sequence[Any]) -> dict[Any, Any]:
    """The coefficient of each product of functions."""
    table: dict[Any, Any] = {}
    for term in sympy.Add.make_args(sympy.expand(expr)):
        coefficient, rest = term.as_independent(*variables, sympy.I, as_Add=False)
        rest = sympy.powsimp(rest)
        table[rest] = table.get(rest, 0) + coefficient
    return table


def _exponential(expr: Any, variables: Sequence[Any]) -> Any:
    """Sines and their kin as exponentials, whose products have one form."""

    def is_wave(node: Any) -> bool:
        return isinstance(node, TrigonometricFunction | HyperbolicFunction) and node.has(*variables)

    def rewritten(wave: Any) -> Any:
        if wave.args[0].is_Add:
            return _exponential(wave._eval_expand_trig(), variables)
        return wave.rewrite(sympy.exp)

    return expr.replace(is_wave, rewritten)


def coefficient_table(exprs: Sequence[Any], variables: Sequence[Any]) -> list[list[Any]]:
    """A matrix with a column for each expression. A relation among the columns holds among them."""
    fractions = [sympy.together(_exponential(expr.doit(), variables)) for expr in exprs]
    below = [sympy.denom(f).as_independent(*variables, as_Add=False)[1] for f in fractions]
    if sums := [d for d in below if d.has(sympy.Add)]:
        common = sympy.lcm_list(sums)
        fractions = [sympy.cancel(f * common) for f in fractions]
    columns = [_terms(f, variables) for f in fractions]
    keys = dict.fromkeys(key for column in columns for key in column)
    return [[column.get(key, 0) for column in columns] for key in keys]


def are_plainly_independent(exprs: Sequence[Any], variables: Sequence[Any]) -> bool:
    """Whether their values at some points show that no combination of them vanishes."""
    parameters = set[Any]().union(*(expr.free_symbols for expr in exprs)) - set(variables)
    fixed = next(witness.points(sorted(parameters, key=str)))
    exprs = [expr.subs(fixed) for expr in exprs]
    return any(_has_full_rank(exprs, variables, reach) for reach in (1, 8, 200))


def _has_full_rank(exprs: Sequence[Any], symbols: Sequence[Any], reach: int) -> bool:
    draw, rows = random.Random(0), []

    def value(symbol: Any) -> Any:
        size = sympy.Rational(draw.randint(1, 9973 * reach), 9973)
        size = sympy.ceiling(size * len(exprs)) if symbol.is_integer else size
        return size * (
            1 if symbol.is_nonnegative else -1 if symbol.is_nonpositive else draw.choice((1, -1))
        )

    for _ in range(6 * len(exprs) + 10):
        point = {symbol: value(symbol) for symbol in symbols}
        row = [expr.subs(point).evalf(_DIGITS, chop=10**-_DIGITS) for expr in exprs]
        if all(x.is_Number and x.is_finite for x in row) and any(row):
            rows.append(row)
        if len(rows) >= 3 * len(exprs) + 4:
            break
    if len(rows) < len(exprs):
        return False
    with mpmath.workdps(_DIGITS):
        table = np.array([[mpmath.mpf(x) for x in row] for row in rows], dtype=object)
        for axis in (0, 1):
            sizes = np.abs(table).max(axis=axis, keepdims=True)
            table = table / np.where(sizes == 0, 1, sizes)
        values = mpmath.svd_r(mpmath.matrix(table.tolist()), compute_uv=False)
        return bool(min(values) > mpmath.mpf(10) ** (30 - _DIGITS))


def powers(points: intake.Entries, count: int) -> intake.Entries:
    """1, x, x², … for each point. A float counts as the rational number that it is."""
    field = Field.RATIONAL if points.field is Field.FLOAT else points.field
    require_room((len(points.array), count), field)
    x = backend(field).convert(points.array.ravel())
    table = np.full((len(x), count), unit_of(field), dtype=object)
    for k in range(1, count):
        table[:, k] = table[:, k - 1] * x
    return intake.Entries(backend(field).tidy(table), field)


def values(
    exprs: Sequence[Any], variables: Sequence[Any], points: intake.Entries
) -> intake.Entries:
    """Each expression at each point. A float counts as the rational number that it is, and only a
    value that is not rational is rounded."""
    is_float = points.field is Field.FLOAT
    require_room((len(points.array), len(exprs)), Field.RATIONAL)
    exact: Array = backend(Field.RATIONAL).convert(points.array) if is_float else points.array
    rounds = is_float and not all(map(witness.is_rational_function, exprs))
    table = np.empty((len(exact), len(exprs)), dtype=object)
    for i, point in enumerate(backend(Field.SYMBOLIC).convert(exact)):
        place = dict(zip(variables, point, strict=True))
        found = (expr.subs(place, simultaneous=len(place) > 1) for expr in exprs)
        table[i] = [value.evalf(20) if rounds else value for value in found]
    return intake.read(table, "the values of the functions at the points")

"""Linear algebra on SymPy expressions as functions: coefficients, independence and values.

Expressions are multiplied out into terms, and a relation among the terms is a proof. Different
terms may still be dependent, so independence is claimed only when values at points show it.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np

from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.lazy import Expr, flint, sympy
from gelfand.numerics.domains import EXPRESSIONS, FLOATS, RATIONALS, require_room
from gelfand.numerics.float64 import refuse
from gelfand.numerics.protocol import Array
from gelfand.numerics.symbols import witness
from gelfand.numerics.symbols.enclosures import enclosure, is_real
from gelfand.numerics.symbols.guard import guarded

_DIGITS = 120  # so that a value is right as a float even after 100 digits have cancelled


def expression(value: Any, what: str) -> Expr:
    """A checked real expression. Text is never parsed."""
    is_scalar = hasattr(value, "as_entry") and not value.term.legs
    if not (intake.is_number(value) or is_scalar or hasattr(value, "as_expr")):
        raise InvalidData(f"{what} must be a SymPy expression or a number, not {value!r}")
    value = value.as_expr() if isinstance(value, sympy.Poly) else value
    return sympy.sympify(intake.scalar(value, what).array.tolist(), strict=True)


def variables_in(given: object) -> tuple[Expr, ...]:
    """One SymPy symbol or a list of different ones, as a tuple."""
    variables = tuple(given) if isinstance(given, list | tuple) else (given,)
    are_symbols = all(intake.is_sympy(x) and x.is_Symbol for x in variables)
    if not are_symbols or not 0 < len(set(variables)) == len(variables):
        raise InvalidData(f"a variable is a SymPy symbol, such as Symbol('t'), not {given!r}")
    return variables


def _terms(expr: Expr, variables: Sequence[Expr]) -> dict[Expr, Expr]:
    """The coefficient of each product of functions."""
    table: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(sympy.expand(expr)):
        coefficient, rest = term.as_independent(*variables, sympy.I, as_Add=False)
        rest = sympy.powsimp(rest)
        table[rest] = table.get(rest, 0) + coefficient
    return table


def _exponential(expr: Expr, variables: Sequence[Expr]) -> Expr:
    """Sines and their kin as exponentials, whose products have one form."""
    kinds = sympy.functions.elementary
    waves = kinds.trigonometric.TrigonometricFunction | kinds.hyperbolic.HyperbolicFunction

    def is_wave(node: Expr) -> bool:
        return isinstance(node, waves) and node.has(*variables)

    def rewritten(wave: Expr) -> Expr:
        if wave.args[0].is_Add:
            return _exponential(sympy.expand_trig(wave, deep=False), variables)
        return wave.rewrite(sympy.exp)

    return expr.replace(is_wave, rewritten)


@guarded
def coefficient_table(exprs: Sequence[Expr], variables: Sequence[Expr]) -> list[list[Expr]]:
    """A matrix with a column for each expression. A relation among the columns holds among them."""
    fractions = [sympy.together(_exponential(expr.doit(), variables)) for expr in exprs]
    below = [sympy.denom(f).as_independent(*variables, as_Add=False)[1] for f in fractions]
    if sums := [d for d in below if d.has(sympy.Add)]:
        common = sympy.lcm_list(sums)
        fractions = [sympy.cancel(f * common) for f in fractions]
    columns = [_terms(f, variables) for f in fractions]
    keys = dict.fromkeys(key for column in columns for key in column)
    return [[column.get(key, 0) for column in columns] for key in keys]


@guarded
def are_plainly_independent(exprs: Sequence[Expr], variables: Sequence[Expr]) -> bool:
    """Whether their values at some points show that no combination of them vanishes."""
    parameters = set[Expr]().union(*(expr.free_symbols for expr in exprs)) - set(variables)
    fixed = next(witness.points(sorted(parameters, key=str)))
    floats = {x: sympy.Rational(x) for expr in exprs for x in expr.atoms(sympy.Float)}
    exprs = [expr.subs(fixed).xreplace(floats) for expr in exprs]
    # Piecewise functions differ only beyond their knots, so the second attempt goes there.
    numbers = {abs(c) for expr in exprs for c in expr.atoms(sympy.Rational)}
    knots = sorted({0, 1, *numbers, 2 * max(numbers, default=1) + 1})
    draw, rows = random.Random(0), list[list[Expr]]()
    attempts = ([(0, 4)], len(exprs) + 2), (list(pairwise(knots)), 4 + len(exprs) // 2)
    for stretches, count in attempts:
        for stretch, side, _ in product(stretches, (1, -1), range(count)):
            point = {
                x: _within(x, stretch, side if k == 0 else draw.choice((1, -1)), draw)
                for k, x in enumerate(variables)
            }
            rows += _balls(exprs, point)
        if len(rows) >= len(exprs):
            with flint.ctx.workdps(2 * _DIGITS):
                table = flint.arb_mat(rows)
                if (table.transpose() * table).det() > 0:
                    return True
    return False


def _within(symbol: Expr, stretch: tuple[Expr, Expr], side: int, draw: random.Random) -> Expr:
    size = stretch[0] + (stretch[1] - stretch[0]) * sympy.Rational(draw.randint(1, 9972), 9973)
    size = sympy.ceiling(size * 16) if symbol.is_integer else size
    return size * (1 if symbol.is_nonnegative else -1 if symbol.is_nonpositive else side)


def _balls(exprs: Sequence[Expr], point: dict[Expr, Expr]) -> list[list[Expr]]:
    """One row of intervals around the values at a point, or no row if some value is not real."""
    with flint.ctx.workdps(2 * _DIGITS):
        row = [enclosure(expr.doit().xreplace(point), {}) for expr in exprs]
        top = max(abs(ball.real.mid()) for ball in row)
        is_usable = all(is_real(ball) for ball in row) and top > 0
        return [[ball.real / top for ball in row]] if is_usable else []


def powers(points: intake.Entries, count: int) -> intake.Entries:
    """1, x, x², … for each point. A float counts as the rational number that it is."""
    domain = RATIONALS if points.domain is FLOATS else points.domain
    require_room((len(points.array), count), domain)
    x = domain.convert(points.array.ravel())
    table = np.full((len(x), count), domain.one, dtype=object)
    for k in range(1, count):
        table[:, k] = table[:, k - 1] * x
    return intake.Entries(domain.tidy(table), domain)


@guarded
def values(
    exprs: Sequence[Expr], variables: Sequence[Expr], points: intake.Entries
) -> intake.Entries:
    """Each expression at each point. A float counts as the rational number that it is, and only a
    value that is not rational is rounded."""
    require_room((len(points.array), len(exprs)), RATIONALS)
    table, what = np.empty((len(points.array), len(exprs)), dtype=object), "the functions' values"
    is_float = points.domain is FLOATS
    is_numeric = all(
        e.free_symbols <= set(variables) and not e.has(sympy.core.function.AppliedUndef)
        for e in exprs
    )
    if is_float and is_numeric and not all(map(witness.is_rational_function, exprs)):
        import mpmath

        # Only SymPy's own functions are named in the code that this makes.
        evaluate = sympy.lambdify(variables, list(exprs), ["mpmath", "sympy"], dummify=True)
        with mpmath.workdps(_DIGITS):
            for i, point in enumerate(points.array.tolist()):
                try:
                    found = [complex(x) for x in evaluate(*map(mpmath.mpf, point))]
                except (ZeroDivisionError, ValueError, TypeError):
                    refuse(what, [i], "is not defined", "Leave that point out.")
                table[i] = [z if z.imag else z.real for z in found]
        return intake.read(table, what)
    exact: Array = RATIONALS.convert(points.array) if is_float else points.array
    for i, point in enumerate(EXPRESSIONS.convert(exact)):
        place = dict(zip(variables, point, strict=True))
        table[i] = [expr.subs(place, simultaneous=len(place) > 1) for expr in exprs]
    return intake.read(table, what)

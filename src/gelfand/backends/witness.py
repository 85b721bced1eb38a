"""Deciding whether a SymPy expression is zero. "Not zero" is said only on a witness.

Symbols stand for real numbers, within whatever assumptions they carry.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import Any

import sympy
from sympy.core.evalf import PrecisionExhausted
from sympy.matrices.expressions.matexpr import MatrixElement

from gelfand.backends import indexed_roots
from gelfand.errors import Undecided


def is_rational_function(expr: Any) -> bool:
    """Whether it is built from rationals and symbols by the four operations."""
    if expr.is_Pow:
        return bool(expr.exp.is_Integer and is_rational_function(expr.base))
    if expr.is_Add or expr.is_Mul:
        return all(map(is_rational_function, expr.args))
    return bool(expr.is_Rational or expr.is_Symbol or isinstance(expr, MatrixElement))


def _in_symbols(expr: Any) -> Any:
    """The entries of a matrix symbol are as free as symbols are."""
    return expr.xreplace({entry: sympy.Dummy() for entry in expr.atoms(MatrixElement)})


def simplified(expr: Any) -> Any:
    """A short form of an entry; for a rational function, the canonical one."""
    if expr.is_Atom:
        return expr
    if is_rational_function(expr):
        numerator, denominator = sympy.fraction(sympy.cancel(expr))
        return numerator / sympy.factor(denominator)
    if expr.has(sympy.Float):
        return sympy.expand(expr)
    if expr.has(sympy.CRootOf):
        return indexed_roots.reduced(expr)
    if expr.is_number and not expr.atoms(sympy.Function):
        return sympy.expand(sympy.radsimp(sympy.expand(expr)))
    return sympy.simplify(expr)


def points(symbols: list[Any]) -> Iterator[dict[Any, Any]]:
    """A few repeatable values for the symbols, within their assumptions."""
    draw = random.Random(0)

    def value(symbol: Any, scale: int, sign: int) -> Any:
        whole = sympy.Integer(draw.randint(2, 9 + scale))
        options = [sign * sympy.Rational(draw.randint(11, 97) * scale, 101), sign * whole]
        options += [whole, -whole, whole + 1, -whole - 1, sympy.prime(whole), sympy.S.Zero]
        wanted = symbol.assumptions0.items()
        fits = (x for x in options if all(getattr(x, f"is_{k}") == v for k, v in wanted))
        return next(fits, symbol)

    for scale in (1, 1, 7, 1, 7, 300, 1, 7):
        yield {symbol: value(symbol, scale, draw.choice((1, -1))) for symbol in symbols}


def has_witness(expr: Any) -> bool:
    """Whether some admissible values make it a real number that is provably not zero."""
    expr = _in_symbols(expr)
    symbols = sorted(expr.free_symbols, key=str)
    for point in points(symbols) if symbols else [{}]:
        try:
            value = expr.subs(point).evalf(20, strict=True)
        except (PrecisionExhausted, ValueError, TypeError):
            continue
        if value.is_Float and value.is_finite and abs(value) > 0:
            return True
    return False


def is_zero(expr: Any) -> bool:
    """Whether it vanishes for all values of its symbols. `Undecided` if neither can be shown."""
    if expr.is_Rational:
        return bool(expr == 0)
    if is_rational_function(expr):
        return bool(sympy.cancel(expr) == 0)
    if not expr.has(sympy.Float):
        if expr.has(sympy.CRootOf) and indexed_roots.reduced(expr.as_numer_denom()[0]) == 0:
            return True
        if has_witness(expr):
            return False
        if sympy.simplify(as_real(expr)) == 0 or _is_algebraic_zero(expr):
            return True
    elif expr.is_zero:
        return True
    raise Undecided(
        f"cannot show that {expr} is zero, nor that it is not. Simplify the entry, write floats "
        "as fractions, or declare what its symbols are, as in Symbol('a', positive=True)."
    )


def _is_algebraic_zero(expr: Any) -> bool:
    x = sympy.Dummy()
    return bool(expr.is_number and expr.is_algebraic and sympy.minimal_polynomial(expr, x) == x)


def as_real(expr: Any) -> Any:
    """The same expression in symbols that SymPy knows to be real."""
    expr = _in_symbols(expr)
    unknown = [symbol for symbol in expr.free_symbols if symbol.is_real is None]
    return expr.xreplace({symbol: sympy.Dummy(real=True) for symbol in unknown})


def vanishing_factors(expr: Any) -> frozenset[Any]:
    """The irreducible factors of its numerator that could be zero for real values."""
    numerator = sympy.numer(sympy.together(expr))
    factors = (f.base if f.is_Pow else f for f in sympy.Mul.make_args(sympy.factor(numerator)))
    return frozenset(f for f in factors if f.free_symbols and as_real(f).is_zero is not False)

"""The oracle's numbers: ints and Fractions where that is possible, and else 600 digits.

An irrational number below 10⁻³⁰⁰ is taken for zero. The claims' smallest true non-zeros are near
10⁻⁴⁵, so they keep clear of that even in a product of six.
"""

from fractions import Fraction
from functools import lru_cache
from math import isqrt, prod

import mpmath

mp = mpmath.MPContext()
mp.dps = 600
NOISE = mp.mpf(10) ** -300
RELATIONS = {"==": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1]}


class Undefined(Exception):
    """A term has no value at this instance."""


def as_typed(x):
    """A float as the decimal that was typed."""
    return Fraction(repr(x))


def as_stored(x):
    """A float as the binary fraction that is stored."""
    return Fraction(x)


def is_rational(x):
    return isinstance(x, int | Fraction)


def sign(x):
    if not is_rational(x) and abs(x) < NOISE:
        return 0
    return (x > 0) - (x < 0)


def reciprocal(x):
    if not sign(x):
        raise Undefined("division by zero")
    if not is_rational(x):
        return 1 / x
    return x if x in (1, -1) else Fraction(1, x)


def root(x):
    if sign(x) < 0:
        raise Undefined("root of a negative number")
    if is_rational(x):
        guess = Fraction(isqrt(x.numerator), isqrt(x.denominator))
        if guess * guess == x:
            return guess
    return mp.sqrt(mp.convert(x)) if sign(x) else 0


def power(x, exponent):
    if not is_rational(exponent) or exponent.denominator > 2:
        return function("exp", exponent * function("log", x)) if sign(x) else 0
    x = root(x) if exponent.denominator == 2 else x
    return (reciprocal(x) if exponent < 0 else x) ** abs(exponent.numerator)


@lru_cache(maxsize=10_000, typed=True)
def function(name, x):
    """An elementary function, by its name in SymPy."""
    if name in ("sign", "Abs"):
        return sign(x) * (x if name == "Abs" else 1)
    x = next((k for k in (0, 1, -1) if not sign(x + -k)), x)  # the ends of domains, exactly
    value = getattr(mp, name)(mp.convert(x))
    if not isinstance(value, mp.mpf) or not mp.isfinite(value):
        raise Undefined(f"{name} is not real there")
    return value


def evaluate(x, values, reading=as_stored):
    """The value of a Python number or of a SymPy tree, which is only walked."""
    if isinstance(x, int | float):
        return reading(x) if isinstance(x, float) else x
    if x.is_Rational:
        return x.p if x.q == 1 else Fraction(x.p, x.q)
    if x.is_Float:
        return reading(float(x))
    if x.is_Symbol:
        return values[x.name]
    if x.is_Piecewise:
        piece = next((piece for piece, where in x.args if _holds(where, values, reading)), None)
        if piece is None:
            raise Undefined("outside every piece")
        return evaluate(piece, values, reading)
    name, args = type(x).__name__, [evaluate(arg, values, reading) for arg in x.args]
    match name:
        case "Pi" | "Exp1":
            return +mp.pi if name == "Pi" else +mp.e
        case "ImaginaryUnit" | "ComplexInfinity" | "NaN":
            raise Undefined(name)
        case "Add" | "Mul":
            return sum(args) if name == "Add" else prod(args)
        case "Pow":
            return power(*args)
        case "conjugate":
            return args[0]
    return function(name, *args)


def _holds(condition, values, reading):
    if condition.is_Relational:
        left, right = (evaluate(side, values, reading) for side in condition.args)
        return sign(left + -right) in RELATIONS[condition.rel_op]
    if join := {"And": all, "Or": any}.get(type(condition).__name__):
        return join(_holds(part, values, reading) for part in condition.args)
    return bool(condition)

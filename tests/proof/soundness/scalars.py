"""Awkward scalars: floats that cancel, hidden zeros, tiny non-zeros, and functions of symbols."""

from decimal import Decimal

from proof.soundness.syntax import number
from sympy import (
    Abs,
    E,
    Rational,
    Symbol,
    asin,
    atan,
    cos,
    cosh,
    erf,
    exp,
    log,
    pi,
    sign,
    sin,
    sinh,
    sqrt,
    tanh,
)

a, b = Symbol("a"), Symbol("b")
DECLARED = [
    Symbol("p", positive=True),
    Symbol("q", nonnegative=True),
    Symbol("r", real=True),
    Symbol("z", nonzero=True),
    Symbol("k", integer=True),
]

ZEROS = [
    atan(Rational(1, 2)) + atan(Rational(1, 3)) - pi / 4,
    4 * atan(Rational(1, 5)) - atan(Rational(1, 239)) - pi / 4,
    log(6) - log(2) - log(3),
    sin(1) ** 2 + cos(1) ** 2 - 1,
    cosh(1) - sinh(1) - exp(-1),
    sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2),
    (1 + pi) ** 2 - 1 - 2 * pi - pi**2,
]
TINY = [
    Rational(1, 10**40),
    exp(-100),
    tanh(50) - 1,
    exp(pi * sqrt(163)) - 262537412640768744,
    pi - Rational(314159265358979323846, 10**20),
    sqrt(10**40 + 1) - 10**20,
]
ORDINARY = [pi, E, sqrt(2), log(2), sin(1), pi - 3, 1 - E, sinh(1), Rational(-1, 2)]

# Each of these is zero at zero alone, near there.
THROUGH_ZERO = [
    sinh,
    sinh,
    tanh,
    asin,
    erf,
    sign,
    sign,
    Abs,
    lambda x: exp(x) - 1,
    lambda x: log(1 + x),
]


def constant(pick):
    """A SymPy number that is zero, tiny or ordinary, and does not look it."""
    zero, tiny = pick.choice(ZEROS), pick.choice([1, -1]) * pick.choice(TINY)
    x = pick.choice([zero, zero, zero, tiny, zero + tiny, None, None])
    if x is None:
        return pick.choice(ORDINARY)
    x = pick.choice(THROUGH_ZERO)(x) if pick.random() < 0.85 else x
    return pick.choice([x, x, x, -x, pi * x, 1 + x])


def parameter(pick):
    return pick.choice([a, a, a, a, pick.choice(DECLARED)])


def polynomial(x, pick):
    return pick.choice([x, x, x, -x, x - 1, x + 1, 2 * x - 1, x**2, x**2 - 1, x**2 + 1, b, x - b])


def function(x, pick):
    """An expression in a symbol, which may vanish at a point, on a half line or everywhere."""
    return pick.choice(
        [
            sqrt(x**2),
            sqrt(x**2) - x,
            sqrt(x**2) + x,
            Abs(x) - x,
            sign(x),
            sign(x) ** 2 - 1,
            sign(x) * Abs(x) - x,
            sin(x) ** 2 + cos(x) ** 2 - 1,
            log(x**2) - 2 * log(Abs(x)),
            log(exp(x)) - x,
            pick.choice([sinh, tanh, asin, exp, log, Abs, sqrt])(x),
            exp(x) - 1,
            1 / x,
            (x**2 - 1) / (x - 1),
        ]
    )


def symbolic(x, pick):
    return (polynomial if pick.random() < 0.6 else function)(x, pick)


def decimal(digits, exponent=-1):
    """The float that is typed as digits × 10^exponent."""
    return float(Decimal(digits).scaleb(exponent))


def float_terms(pick):
    """Numbers x, y, z for which x + y − z is zero in decimals, is lost in rounding, or neither."""
    i, j, scale = pick.randint(1, 9), pick.randint(1, 9), pick.choice([-1, -1, -1, -2, -9, -21, 24])
    large = pick.choice([1e16, 1e17, 1e22])
    return pick.choice(
        [
            [decimal(k, scale) for k in (1, 2, 3)],
            [decimal(k, scale) for k in (i, j, i + j)],
            [decimal(k, scale) for k in (i, j, i + j + pick.choice([1, -1]))],
            [decimal(k, scale) for k in (i, j, 20)],
            [decimal(i, scale), 0.0, decimal(i, scale)],
            pick.choice([[large, 1, large], [1.0, 1 / large, 1.0]]),
        ]
    )


def float_scalar(pick):
    """A term that the library computes from floats."""
    x, y, z = map(number, float_terms(pick))
    i, j = pick.randint(1, 9), pick.randint(2, 9)
    product = number(decimal(i)) * j - decimal(i * j)
    underflow = number(1e-200) * 1e-200
    return pick.choice([x + y - z] * 4 + [x, x, x - z, product, pick.choice([underflow, x / z])])

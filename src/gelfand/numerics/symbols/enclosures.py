"""Balls that provably hold the value of a SymPy expression, from FLINT's Arb.

SymPy's own `evalf`, and the signs that rest on it, are guesses: a zero that it cannot simplify
comes out as a small number with a sign. A ball either excludes zero, which is a proof, or says
nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from math import prod
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from gelfand.errors import InvalidData
from gelfand.lazy import Expr, flint, sympy
from gelfand.numerics.float64 import nearness
from gelfand.numerics.symbols.guard import guarded
from gelfand.walk import fold

if TYPE_CHECKING:
    from flint import acb, arb

Point: TypeAlias = Mapping[Expr, Expr]
"""Rational values for symbols."""
_T = TypeVar("_T")

PRECISIONS = (64, 512, 4096)
"""Bits, tried in turn. A number that cancels to more than 1,200 digits stays in doubt."""

_ANALYTIC = {
    *("exp", "log", "sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan"),
    *("sinh", "cosh", "tanh", "coth", "asinh", "acosh", "atanh", "erf", "erfc", "gamma", "zeta"),
}
_CONSTANTS: dict[str, Callable[[], arb | acb]] = {
    "Pi": lambda: flint.arb.pi(),
    "Exp1": lambda: flint.arb.const_e(),
    "EulerGamma": lambda: flint.arb.const_euler(),
    "GoldenRatio": lambda: (1 + flint.arb(5).sqrt()) / 2,
    "ImaginaryUnit": lambda: flint.acb(0, 1),
}
_OF_COMPLEX: dict[str, Callable[[acb], arb | acb]] = {
    "Abs": abs,
    "re": lambda z: z.real,
    "im": lambda z: z.imag,
    "conjugate": lambda z: z.conjugate(),
    "factorial": lambda z: (z + 1).gamma(),
}
_OF_REALS: dict[str, Callable[..., arb]] = {
    "sign": lambda x: x.sgn(),
    "floor": lambda x: x.floor(),
    "ceiling": lambda x: x.ceil(),
    "atan2": lambda y, x: flint.arb.atan2(y, x),
    "Max": lambda *xs: reduce(flint.arb.max, xs),
    "Min": lambda *xs: reduce(flint.arb.min, xs),
    "Heaviside": lambda x, at_zero: at_zero if x.is_zero() else (1 + x.sgn()) / 2,
}


def _unknown() -> acb:
    return flint.acb(flint.arb("nan"), flint.arb("nan"))


def enclosure(expr: Expr, point: Point) -> acb:
    """A complex ball around its value at rational values of its symbols, at the current precision.

    A float stands for any number near it. What has no value, or none that is known, is not finite.
    """

    def operands(node: Expr) -> Sequence[Expr]:
        is_leaf = node in point or isinstance(node, sympy.CRootOf | sympy.Piecewise)
        return () if is_leaf else node.args

    def ball(node: Expr, parts: list[acb]) -> acb:
        node = point.get(node, node)
        if node.is_Rational:
            return flint.acb(flint.fmpq(node.p, node.q))
        if node.is_Float:
            return flint.acb(flint.arb(float(node), nearness(float(node))))
        if isinstance(node, sympy.Piecewise):
            return _piece(node, point)
        return flint.acb(_applied(node, parts))

    return fold(expr, operands, ball)


def _applied(node: Expr, parts: list[acb]) -> acb:
    kind = type(node)
    if node.is_Add or node.is_Mul:
        return sum(parts) if node.is_Add else prod(parts)
    if node.is_Pow:
        return parts[0].sqrt() ** node.exp.p if getattr(node.exp, "q", 0) == 2 else pow(*parts)
    if kind is sympy.CRootOf:
        return _root(node, flint.ctx.prec)
    # A user's Function("exp") has the name of SymPy's, but not its module.
    name = kind.__name__ if str(kind.__module__).startswith("sympy.") else ""
    if name in _ANALYTIC and len(parts) == 1:
        real = getattr(parts[0].real, name, None) if is_real(parts[0]) else None
        return found if real and (found := real()).is_finite() else getattr(parts[0], name)()
    if name in _OF_COMPLEX:
        return _OF_COMPLEX[name](*parts)
    if name in _OF_REALS and all(map(is_real, parts)):
        return _OF_REALS[name](*(part.real for part in parts))
    return _CONSTANTS.get(name, _unknown)()


def _piece(function: Expr, point: Point) -> acb:
    """The piece that applies, where the conditions compare rational numbers."""
    for value, condition in function.args:
        sides = [side.xreplace(point) for r in condition.atoms(sympy.Rel) for side in r.args]
        if not all(side.is_Rational for side in sides):
            break
        if condition.xreplace(point) is sympy.true:
            return enclosure(value, point)
    return _unknown()


@lru_cache(maxsize=1024)
def _root(root: Expr, bits: int) -> acb:
    """Both libraries isolate roots exactly, and count the real ones from the least up."""
    if not root.is_real:
        width = sympy.Rational(1, 2**64)
        parts = root.eval_rational(width, width).as_real_imag()
        return flint.acb(*(flint.arb(flint.fmpq(x.p, x.q), 2.0**-63) for x in parts))
    roots = flint.fmpz_poly([int(c) for c in root.poly.all_coeffs()[::-1]]).complex_roots()
    return sorted((z for z, _ in roots if is_real(z)), key=lambda z: z.real.mid())[root.index]


def is_real(ball: acb) -> bool:
    """Whether it is a finite piece of the real line."""
    return bool(ball.is_finite() and ball.imag.is_zero())


def excludes_zero(ball: acb) -> bool:
    """Whether it shows that the number is not zero."""
    return bool(ball.is_finite() and not ball.contains(0))


def narrowing(compute: Callable[[], _T], precisions: Sequence[int] = PRECISIONS) -> Iterator[_T]:
    """What a computation with balls gives at each precision in turn."""
    for bits in precisions:
        with guarded, flint.ctx.workprec(bits):
            found = compute()
        yield found


def exact_floats(expr: Expr) -> Expr:
    """The expression, with each float replaced by the fraction that it is."""
    return expr.xreplace({x: sympy.Rational(x) for x in expr.atoms(sympy.Float)})


def nearest_float(expr: Expr) -> float:
    """A real number, rounded. One that no precision tells from zero is 0.0."""
    if expr.is_Number:
        return float(expr)
    if expr.free_symbols:
        raise InvalidData(f"a number is needed here, and {expr} has symbols; see subs")
    exact = exact_floats(expr)
    for ball in narrowing(lambda: enclosure(exact, {}), (128, *PRECISIONS[1:])):
        if is_real(ball) and ball.real.rel_accuracy_bits() > 64:  # 53, and some to round by
            return float(ball.real)
    if is_real(ball) and abs(ball.real) < 2.0**-1074:
        return 0.0
    with guarded:  # A function that Arb lacks.
        return float(expr)

"""Linear combinations: sums, differences, multiples and quotients by a scalar."""

from __future__ import annotations

from fractions import Fraction

from gelfand import evaluate
from gelfand.core.checks import alike, as_scalar
from gelfand.core.operations import operation
from gelfand.core.vectors import Number, S, Scalar, Vector, element
from gelfand.errors import NotInvertible
from gelfand.evaluate import compare
from gelfand.evaluate.primitives import Inverse
from gelfand.printing import signs
from gelfand.terms import wiring
from gelfand.terms.nodes import Sum


@operation("add", signs.PLUS)
def add(a: Vector[S] | Number, b: Vector[S] | Number) -> Vector[S]:
    """a + b."""
    a, b = alike(a, b, "add")
    return element(a.space, evaluate.simplify(Sum(((1, a.term), (1, b.term)), a.space.legs)))


@operation("subtract", signs.MINUS)
def subtract(a: Vector[S] | Number, b: Vector[S] | Number) -> Vector[S]:
    """a − b."""
    a, b = alike(a, b, "subtract")
    return element(a.space, evaluate.simplify(wiring.difference(a.term, b.term)))


@operation("negate", signs.NEGATIVE)
def negate(v: Vector[S]) -> Vector[S]:
    """−v."""
    return scale(-1, v)


@operation("scale", signs.multiple)
def scale(c: Scalar, v: Vector[S]) -> Vector[S]:
    """c v."""
    if type(c) is int or type(c) is Fraction:  # A rational is a coefficient, and needs no array.
        return element(v.space, evaluate.simplify(Sum(((c, v.term),), v.space.legs)))
    return element(v.space, evaluate.then(as_scalar(c).term, v.term, 0))


@operation("divide", signs.OVER)
def divide(v: Vector[S], c: Scalar) -> Vector[S]:
    """v / c."""
    if (type(c) is int or type(c) is Fraction) and c:
        return scale(1 / Fraction(c), v)
    divisor = as_scalar(c).term
    if not divisor.facts.concrete:
        one = wiring.identity(())
        return element(v.space, wiring.outer(Inverse(divisor, 0, units=(one, one)), v.term))
    if compare.vanishes(divisor):
        raise NotInvertible(f"cannot divide by {c}, which is zero or only rounding error")
    return element(v.space, evaluate.divide(v.term, evaluate.realize(divisor)))

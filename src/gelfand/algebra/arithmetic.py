"""Linear combinations: sums, differences, multiples and quotients by a scalar."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from gelfand import algebra
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import R, Scalars, VectorSpace, same
from gelfand.algebra.vectors import S, Scalar, Vector, element
from gelfand.backends import compare, evaluate, intake
from gelfand.backends.evaluate import simplify
from gelfand.errors import NotInvertible, SpaceMismatch
from gelfand.printing.notation import Level, Template, infix
from gelfand.terms import wiring
from gelfand.terms.nodes import Inverse, Sum


def as_scalar(value: Any) -> Vector[Scalars]:
    """A number, or an element of ℝ, as an element of ℝ."""
    if isinstance(value, Vector) and isinstance(value.space, Scalars):
        return value
    if not intake.is_number(value):
        what = algebra.display.typed(value) if isinstance(value, Vector) else type(value).__name__
        raise SpaceMismatch(
            f"a scalar is needed here, not {what}. "
            "Compose maps with g @ f, apply one with f(v), and multiply vectors with inner(u, v)."
        )
    return element(R, intake.scalar(value))


def within(space: VectorSpace, value: Any) -> Vector[Any]:
    """A vector as it is; a number as a scalar, where 0 belongs to every space."""
    if isinstance(value, Vector):
        return value
    if isinstance(value, VectorSpace):
        raise SpaceMismatch(
            f"an element of {space} is needed here, not a space. For a subspace S, the image is "
            "image(f, S), the class of v is (V / S).projection(v), and S == T compares."
        )
    if not intake.is_number(value):
        raise SpaceMismatch(
            f"an element of {space} is needed here, not {type(value).__name__}. "
            "Say which space it lies in, with V.vector(...) or linear_map(V, W, ...)."
        )
    if isinstance(space, Scalars):
        return as_scalar(value)
    if value == 0:
        return space.zero()
    hint = "For a multiple of the identity, write c * V.identity()."
    raise SpaceMismatch(f"the number {value} is not an element of {space}. {hint}")


def alike(a: Any, b: Any, action: str) -> tuple[Vector[Any], Vector[Any]]:
    """Two operands, checked to lie in one space."""
    if not (isinstance(a, Vector) and isinstance(b, Vector)):
        space: VectorSpace = next((v.space for v in (a, b) if isinstance(v, Vector)), R)
        a, b = within(space, a), within(space, b)
    if not same(a.space, b.space):
        clash = "One lies in {} and the other in {}"
        raise algebra.display.mismatch(f"{action} these", [a, b], a.space, b.space, clash)
    return a, b


@operation(infix("+", "+", Level.SUM))
def add(a: Any, b: Any) -> Vector[Any]:
    """a + b."""
    a, b = alike(a, b, "add")
    return element(a.space, simplify(Sum(((1, a.term), (1, b.term)), a.space.legs)))


@operation(infix("−", "-", Level.SUM, right=Level.PRODUCT))
def subtract(a: Any, b: Any) -> Vector[Any]:
    """a − b."""
    a, b = alike(a, b, "subtract")
    return element(a.space, simplify(wiring.difference(a.term, b.term)))


@operation(Template("−{0}", "-{0}", Level.SUM, (Level.PRODUCT,)))
def negate(v: Vector[S]) -> Vector[S]:
    """−v."""
    return scale(-1, v)


@operation(Template("{0} {1}", r"{0}\,{1}", Level.PRODUCT, (Level.COMPOSITE,)))
def scale(c: Scalar, v: Vector[S]) -> Vector[S]:
    """c v."""
    if type(c) is int or type(c) is Fraction:
        return element(v.space, simplify(Sum(((c, v.term),), v.space.legs)))
    return element(v.space, evaluate.then(as_scalar(c).term, v.term, 0))


@operation(Template("{0} / {1}", "{0} / {1}", Level.PRODUCT, (Level.PRODUCT, Level.APPLICATION)))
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

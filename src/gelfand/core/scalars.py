"""Elements of ℝ as numbers: their values, order, roots and powers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gelfand.core import upward
from gelfand.core.arithmetic import scale
from gelfand.core.checks import as_scalar, require_endomorphism
from gelfand.core.generic import provided
from gelfand.core.operations import operation
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import S, Scalar, Vector, element
from gelfand.errors import InvalidData, Undecided
from gelfand.evaluate import compare, intake, scalars
from gelfand.evaluate.simplification import as_floats
from gelfand.lazy import Expr, sympy
from gelfand.printing import signs
from gelfand.printing.notation import ROOT


def value(scalar: object) -> Any:
    """An int, a Fraction, a float or a SymPy expression."""
    return scalars.number(as_scalar(scalar).term)


def to_float(scalar: object) -> float:
    """Its value, rounded."""
    number = value(scalar)
    if getattr(number, "free_symbols", None):
        raise InvalidData(f"{number} has symbols in it; give them values with subs")
    return number if type(number) is float else float(as_floats(as_scalar(scalar).term))


def for_sympy(vector: Vector[S]) -> Expr:
    """What SymPy may take a vector for: a scalar with a value, and nothing else."""
    if not isinstance(vector.space, Scalars) or not vector.term.facts.concrete:
        raise sympy.SympifyError("a vector becomes a SymPy object through to_sympy()")
    return sympy.sympify(value(vector))


def is_less(a: Scalar, b: Scalar, *, strictly: bool) -> bool:
    """a < b or a ≤ b. Like `==`, it does not answer for floats that differ only by rounding."""
    a, b = as_scalar(a), as_scalar(b)
    if (gap := (b - a).term).facts.concrete:
        answer = scalars.is_less(a.term, b.term, gap, strictly)
        if answer is not None:
            return provided(answer, compare.conditions(gap))
    left, right = a.notation.text, b.notation.text
    raise Undecided(
        f"cannot tell whether {left} {'<' if strictly else '≤'} {right} for all values of its "
        f"symbols; see prove({'Lt' if strictly else 'Le'}(a, b))"
    )


@operation("root", ROOT)
def root(scalar: Vector[Scalars]) -> Vector[Scalars]:
    """√c, for c ≥ 0."""
    return element(R, scalars.root(scalar.term))


def root_of_square(square: Callable[[Vector[S]], Vector[Scalars]], v: Vector[S]) -> Vector[Scalars]:
    """√q(v) for a quadratic q, also where q(v) itself is too large or too small to be held."""
    return element(R, scalars.root_of_square(lambda t: square(element(v.space, t)).term, v.term))


@operation("absolute", signs.ABSOLUTE)
def absolute(scalar: Vector[Scalars]) -> Vector[Scalars]:
    """|c|."""
    scalar = as_scalar(scalar)
    if not scalar.term.facts.concrete:
        return root(scalar * scalar)
    return element(R, scalars.absolute_value(scalar.term))


@operation("power", signs.POWER)
def power(base: Vector[Any], exponent: object) -> Vector[Any]:
    """cᵏ for a scalar, or f ∘ … ∘ f for a map V → V. A negative exponent inverts."""
    k = value(exponent)
    if not isinstance(base.space, Scalars):
        require_endomorphism(base, "a power")
        if not isinstance(k, int):
            raise InvalidData(f"a map has whole powers only, not {k}; see sqrt")
        base = upward.inverse(base) if k < 0 else base
        return _repeated(base, abs(k), base.domain.identity(), upward.compose)
    if intake.holds(k, "negative"):
        return power(1 / base, -k)
    if isinstance(k, int):
        return _repeated(base, k, as_scalar(1), scale)
    if not intake.is_sympy(k) and (2 * k) % 1 == 0:
        result = power(base, int(k)) if k % 1 == 0 else power(root(base), int(2 * k))
        return element(R, scalars.in_kind(result.term, k)) if result.term.facts.concrete else result
    return element(R, scalars.real_power(base.term, k))


def _repeated(
    base: Vector[S], k: int, one: Vector[S], times: Callable[[Vector[S], Vector[S]], Vector[S]]
) -> Vector[S]:
    result = base if k else one
    for bit in bin(k)[3:]:  # by squaring, through the binary digits of k after the first
        scalars.require_room_for_power(result.term, k)
        result = times(result, result)
        result = times(result, base) if bit == "1" else result
    return result

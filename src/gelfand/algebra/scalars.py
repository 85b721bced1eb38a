"""Elements of ℝ as numbers: their values, order, roots and powers."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from gelfand import algebra
from gelfand.algebra.arithmetic import as_scalar
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import R, Scalars
from gelfand.algebra.vectors import Scalar, Vector, element
from gelfand.backends import compare, intake
from gelfand.backends.evaluate import realize
from gelfand.backends.fields import computed
from gelfand.backends.floating import require_finite
from gelfand.errors import InvalidData, TooLarge, Undecided
from gelfand.printing import notation
from gelfand.printing.notation import Level, Template
from gelfand.terms.nodes import Field, Root

MAX_EXACT_EXPONENT = 10**6


def value(scalar: Any) -> Any:
    """A Fraction, a float or a SymPy expression."""
    data = realize(as_scalar(scalar).term)
    entry = data.array[()]
    if data.field is Field.RATIONAL:
        ratio = Fraction(int(entry.numerator), int(entry.denominator))
        return ratio.numerator if ratio.denominator == 1 else ratio
    return float(require_finite(data.array)) if data.field is Field.FLOAT else entry


def to_float(scalar: Any) -> float:
    """Its value, rounded."""
    number = value(scalar)
    if getattr(number, "free_symbols", None):
        raise InvalidData(f"{number} has symbols in it; give them values with subs")
    return float(number)


def for_sympy(vector: Vector[Any]) -> Any:
    """What SymPy may take a vector for: a scalar with a value, and nothing else."""
    import sympy

    if not isinstance(vector.space, Scalars) or not vector.term.facts.concrete:
        raise sympy.SympifyError("a vector becomes a SymPy object through to_sympy()")
    return sympy.sympify(value(vector))


def is_less(a: Scalar, b: Scalar, *, strictly: bool) -> bool:
    """a < b or a ≤ b. Floats are compared as they stand."""
    gap = as_scalar(b) - as_scalar(a)
    if gap.term.facts.concrete:
        number = value(gap)
        if not intake.is_sympy(number):
            return bool(number > 0 if strictly else number >= 0)
        from gelfand.backends.witness import as_real

        answer = as_real(number).is_positive if strictly else as_real(number).is_nonnegative
        if answer is not None:
            return bool(answer)
    raise Undecided(f"the sign of {gap.notation.text} depends on its symbols; see prove")


def function_of(
    scalar: Vector[Scalars], floating: Callable[[float], float], exact: Callable[[Any], Any]
) -> Vector[Scalars]:
    """A function of a scalar with a value, in floats or in SymPy."""
    data = realize(scalar.term)
    if data.field is Field.FLOAT:
        result = computed(floating(value(scalar)), (), Field.FLOAT, [data])
        result.age = data.age
    else:
        result = computed(np.array(exact(for_sympy(scalar)), object), (), Field.SYMBOLIC, [data])
    return element(R, result)


def _nonnegative(scalar: Vector[Scalars]) -> Vector[Scalars]:
    number = value(scalar)
    if not (number.is_negative if intake.is_sympy(number) else number < 0):
        return scalar
    if compare.vanishes(scalar.term):
        return as_scalar(0.0)
    raise InvalidData(f"{number} is negative, so it has no real root")


@operation(Template("√{0}", r"\sqrt{{{0}}}", Level.APPLICATION, (Level.ATOM,)))
def root(scalar: Vector[Scalars]) -> Vector[Scalars]:
    """√c, for c ≥ 0."""
    if not scalar.term.facts.concrete:
        return element(R, Root(scalar.term))
    return function_of(_nonnegative(scalar), math.sqrt, lambda c: c ** Fraction(1, 2))


@operation(Template("|{0}|", r"\left|{0}\right|"))
def absolute(scalar: Vector[Scalars]) -> Vector[Scalars]:
    """|c|."""
    scalar = as_scalar(scalar)
    return function_of(scalar, abs, abs) if scalar.term.facts.concrete else root(scalar * scalar)


@operation(notation.raised)
def power(base: Vector[Any], exponent: Any) -> Vector[Any]:
    """cᵏ for a scalar, or f ∘ … ∘ f for a map V → V. A negative exponent inverts."""
    k = value(exponent)
    if not isinstance(base.space, Scalars):
        algebra.maps.require_endomorphism(base, "a power")
        if not isinstance(k, int):
            raise InvalidData(f"a map has whole powers only, not {k}; see sqrt")
        base = algebra.maps.inverse(base) if k < 0 else base
        return _repeated(base, abs(k), base.domain.identity(), algebra.maps.compose)
    if not intake.is_sympy(k) and k < 0:
        return power(1 / base, -k)
    if isinstance(k, int):
        return _repeated(base, k, as_scalar(1), algebra.arithmetic.scale)
    if not intake.is_sympy(k) and (2 * k) % 1 == 0:
        result = power(base, int(k)) if k % 1 == 0 else power(root(base), int(2 * k))
        return result * 1.0 if isinstance(k, float) and result.term.facts.concrete else result
    return function_of(_nonnegative(base), lambda c: math.pow(c, k), lambda c: c**k)


def _repeated(
    base: Vector[Any], k: int, one: Vector[Any], times: Callable[[Any, Any], Vector[Any]]
) -> Vector[Any]:
    if k > MAX_EXACT_EXPONENT and base.term.facts.field is not Field.FLOAT:
        raise TooLarge(f"exact and abstract powers go up to {MAX_EXACT_EXPONENT:,}")
    result = base if k else one
    for bit in bin(k)[3:]:
        result = times(result, result)
        result = times(result, base) if bit == "1" else result
    return result

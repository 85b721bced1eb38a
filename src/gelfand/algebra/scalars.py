"""Elements of ℝ as numbers: their values, order, roots and powers."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from gelfand import algebra
from gelfand.algebra.arithmetic import as_scalar
from gelfand.algebra.generic import provided
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import R, Scalars
from gelfand.algebra.vectors import Scalar, Vector, element
from gelfand.backends import compare, intake, rounding
from gelfand.backends.evaluate import realize
from gelfand.backends.fields import backend, computed
from gelfand.backends.floating import in_range, require_finite
from gelfand.backends.protocol import Array
from gelfand.backends.turns import exclusively
from gelfand.errors import InvalidData, TooLarge, Undecided
from gelfand.printing import notation
from gelfand.printing.notation import ROOT, Template
from gelfand.terms.nodes import Data, Field, Root

MAX_EXACT_EXPONENT = 10**6
MAX_EXACT_DIGITS = 10**7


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
    return (
        number
        if type(number) is float
        else float(backend(Field.FLOAT).convert(np.array(number, object)))
    )


def for_sympy(vector: Vector[Any]) -> Any:
    """What SymPy may take a vector for: a scalar with a value, and nothing else."""
    import sympy

    if not isinstance(vector.space, Scalars) or not vector.term.facts.concrete:
        raise sympy.SympifyError("a vector becomes a SymPy object through to_sympy()")
    return sympy.sympify(value(vector))


def is_less(a: Scalar, b: Scalar, *, strictly: bool) -> bool:
    """a < b or a ≤ b. Like `==`, it does not answer for floats that differ only by rounding."""
    gap = as_scalar(b) - as_scalar(a)
    if gap.term.facts.concrete:
        number = value(gap)
        if isinstance(number, float) and as_scalar(a) == as_scalar(b):
            return not strictly
        answer = intake.holds(number, "positive" if strictly else "nonnegative")
        if answer is not None:
            return provided(answer, compare.conditions(gap.term))
    left, right = (as_scalar(side).notation.text for side in (a, b))
    raise Undecided(
        f"cannot tell whether {left} {'<' if strictly else '≤'} {right} for all values of its "
        f"symbols; see prove({'Lt' if strictly else 'Le'}(a, b))"
    )


@exclusively
def exactly(function: Callable[[Any], Any], scalar: Vector[Scalars]) -> Vector[Scalars]:
    """A SymPy function of a scalar with a value."""
    data = realize(scalar.term)
    entry = np.array(function(for_sympy(scalar)), object)
    return element(R, computed(entry, (), Field.SYMBOLIC, [data]))


def _size_to_the(k: float, array: Array) -> Array:
    return in_range(np.sqrt, abs(array)) if k == 0.5 else in_range(np.power, abs(array), k)


def _float_power(scalar: Vector[Scalars], k: float) -> Vector[Scalars]:
    """|c|ᵏ for a float, which remembers the rounding in c."""
    data, function = realize(scalar.term), partial(_size_to_the, k)
    result = computed(function(data.array), (), Field.FLOAT, [data])
    return element(R, rounding.remember_function(result, function, data))


def _real_power(scalar: Vector[Scalars], k: Any) -> Vector[Scalars]:
    """cᵏ for a scalar with a value that is not negative."""
    scalar = _nonnegative(scalar)
    if scalar.term.facts.field is Field.FLOAT and not getattr(k, "free_symbols", None):
        return _float_power(scalar, float(k))
    return exactly(lambda c: _size(c**k), scalar)


def _size(c: Any) -> Any:
    """What SymPy took for a root or an absolute value, whose sign it may have guessed."""
    return -c if c.is_number and intake.holds(c, "negative") else c


def _nonnegative(scalar: Vector[Scalars]) -> Vector[Scalars]:
    number = value(scalar)
    if not intake.holds(number, "negative"):
        return scalar
    if compare.vanishes(scalar.term):
        return as_scalar(0.0)
    raise InvalidData(f"{number} is negative, so it has no real root")


@operation(ROOT)
def root(scalar: Vector[Scalars]) -> Vector[Scalars]:
    """√c, for c ≥ 0."""
    if not scalar.term.facts.concrete:
        return element(R, Root(scalar.term))
    return _real_power(scalar, Fraction(1, 2))


@operation(Template("|{0}|", r"\left|{0}\right|"))
def absolute(scalar: Vector[Scalars]) -> Vector[Scalars]:
    """|c|."""
    scalar = as_scalar(scalar)
    if not scalar.term.facts.concrete:
        return root(scalar * scalar)
    return (
        _float_power(scalar, 1)
        if scalar.term.facts.field is Field.FLOAT
        else exactly(lambda c: _size(abs(c)), scalar)
    )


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
    if intake.holds(k, "negative"):
        return power(1 / base, -k)
    if isinstance(k, int):
        return _repeated(base, k, as_scalar(1), algebra.arithmetic.scale)
    if not intake.is_sympy(k) and (2 * k) % 1 == 0:
        result = power(base, int(k)) if k % 1 == 0 else power(root(base), int(2 * k))
        return result * 1.0 if isinstance(k, float) and result.term.facts.concrete else result
    return _real_power(base, k)


def _digits(vector: Vector[Any]) -> float:
    """About how long its longest rational entry is."""
    if not isinstance(vector.term, Data) or vector.term.field is not Field.RATIONAL:
        return 0
    return 0.3 * int(max((entry.height_bits() for entry in vector.term.array.flat), default=0))


def _repeated(
    base: Vector[Any], k: int, one: Vector[Any], times: Callable[[Any, Any], Vector[Any]]
) -> Vector[Any]:
    if k > MAX_EXACT_EXPONENT and base.term.facts.field is not Field.FLOAT:
        raise TooLarge(f"exact and abstract powers go up to {MAX_EXACT_EXPONENT:,}")
    result = base if k else one
    for bit in bin(k)[3:]:
        if _digits(result) > MAX_EXACT_DIGITS / 2:
            raise TooLarge(f"exact powers go up to {MAX_EXACT_DIGITS:,} digits; use floats")
        result = times(result, result)
        result = times(result, base) if bit == "1" else result
    return result

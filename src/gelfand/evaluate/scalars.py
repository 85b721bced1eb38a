"""Functions of a scalar, each in the way of its domain."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from gelfand.errors import InvalidData, TooLarge
from gelfand.evaluate import compare, intake
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import computed
from gelfand.evaluate.primitives import Root
from gelfand.evaluate.simplification import divide, realize, then
from gelfand.lazy import Expr, sympy
from gelfand.numerics.domains import EXPRESSIONS, FLOATS, RATIONALS
from gelfand.numerics.float64 import in_range
from gelfand.numerics.protocol import Array
from gelfand.numerics.symbols.guard import guarded
from gelfand.terms.nodes import Data, Term

# An exact power beyond either of these takes minutes, or gigabytes.
MAX_EXACT_EXPONENT = 10**6
MAX_EXACT_DIGITS = 10**7

_SMALLEST_SQUARE = 1e-290  # below it, the terms of a sum of squares may have underflowed


def number(term: Term) -> Any:
    """An int, a Fraction, a float or a SymPy expression."""
    data = realize(term)
    return data.domain.number(data.array)


def is_less(a: Term, b: Term, gap: Term, strictly: bool) -> bool | None:
    """a < b or a ≤ b, if known, given b − a. Floats that differ only by rounding have no order."""
    if gap.facts.domain is FLOATS and compare.equal(a, b):
        return not strictly
    return intake.holds(number(gap), "positive" if strictly else "nonnegative")


@guarded
def exactly(function: Callable[[Expr], object], term: Term) -> Data:
    """A SymPy function of it."""
    data = realize(term)
    entry = np.array(function(sympy.sympify(number(data))), object)
    return computed(entry, (), EXPRESSIONS, [data])


def _float_power(term: Term, k: float) -> Data:
    """|c|ᵏ for a float, which remembers the rounding in c."""

    def function(array: Array) -> Array:
        return in_range(np.sqrt, abs(array)) if k == 0.5 else in_range(np.power, abs(array), k)

    data = realize(term)
    result = computed(function(data.array), (), FLOATS, [data])
    return rounding.remember_function(result, function, data)


def _size(c: Expr) -> object:
    """What SymPy took for a root or an absolute value, whose sign it may have guessed."""
    return -c if c.is_number and intake.holds(c, "negative") else c


def absolute_value(term: Term) -> Data:
    """|c|."""
    if term.facts.domain is FLOATS:
        return _float_power(term, 1)
    return exactly(lambda c: _size(abs(c)), term)


def real_power(term: Term, k: Expr) -> Data:
    """cᵏ, for a c that is not negative, or only by rounding."""
    if intake.holds(c := number(term), "negative"):
        if not compare.vanishes(term):
            raise InvalidData(f"{c} is negative, so it has no real root")
        term = intake.scalar(0.0)
    if term.facts.domain is FLOATS and not getattr(k, "free_symbols", None):
        return _float_power(term, float(k))
    return exactly(lambda c: _size(c**k), term)


def root(term: Term) -> Term:
    """√c, which is left as written if c has no value."""
    return real_power(term, Fraction(1, 2)) if term.facts.concrete else Root(term)


def in_kind(power: Term, k: object) -> Term:
    """A k-th power that was found without rounding k. If k is a float, so is the result."""
    return then(intake.scalar(1.0), power, 0) if isinstance(k, float) else power


def require_room_for_power(term: Term, k: int) -> None:
    """Refuse a k-th power that could not be held."""
    if k > MAX_EXACT_EXPONENT and term.facts.domain is not FLOATS:
        raise TooLarge(f"exact and abstract powers go up to {MAX_EXACT_EXPONENT:,}")
    if isinstance(term, Data) and term.domain is RATIONALS:
        bits = int(max((entry.height_bits() for entry in term.array.flat), default=0))
        if 0.3 * bits > MAX_EXACT_DIGITS / 2:  # A bit is 0.3 digits, and squaring doubles them.
            raise TooLarge(f"exact powers go up to {MAX_EXACT_DIGITS:,} digits; use floats")


def root_of_square(square: Callable[[Term], Term], term: Term) -> Term:
    """√q(v) for a quadratic q. Floats are rescaled if q(v) would leave their range."""
    if not (isinstance(term, Data) and term.domain is FLOATS):
        return root(square(term))
    if (found := _in_range(square, term)) is not None:
        return root(found)
    unit = intake.scalar(float(np.abs(term.array).max(initial=0)) or 1.0)
    return then(unit, root(square(divide(term, unit))), 0)


def _in_range(square: Callable[[Term], Term], data: Data) -> Term | None:
    with suppress(InvalidData):
        found = square(data)
        is_float = found.facts.concrete and found.facts.domain is FLOATS
        if not is_float or number(found) > _SMALLEST_SQUARE:
            return found
    return None

"""Functions of a scalar that has a value, each in the way of its domain."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from gelfand.errors import InvalidData, TooLarge
from gelfand.evaluate import compare, intake
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import computed
from gelfand.evaluate.simplification import realize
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


@guarded
def exactly(function: Callable[[Expr], object], term: Term) -> Data:
    """A SymPy function of it."""
    data = realize(term)
    entry = np.array(function(sympy.sympify(number(data))), object)
    return computed(entry, (), EXPRESSIONS, [data])


def _size_to_the(k: float, array: Array) -> Array:
    return in_range(np.sqrt, abs(array)) if k == 0.5 else in_range(np.power, abs(array), k)


def _float_power(term: Term, k: float) -> Data:
    """|c|ᵏ for a float, which remembers the rounding in c."""
    data, function = realize(term), partial(_size_to_the, k)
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


def require_room_for_power(term: Term, k: int) -> None:
    """Refuse a k-th power that could not be held."""
    if k > MAX_EXACT_EXPONENT and term.facts.domain is not FLOATS:
        raise TooLarge(f"exact and abstract powers go up to {MAX_EXACT_EXPONENT:,}")
    if isinstance(term, Data) and term.domain is RATIONALS:
        bits = int(max((entry.height_bits() for entry in term.array.flat), default=0))
        if 0.3 * bits > MAX_EXACT_DIGITS / 2:  # A bit is 0.3 digits, and squaring doubles them.
            raise TooLarge(f"exact powers go up to {MAX_EXACT_DIGITS:,} digits; use floats")


def square_or_scale(term: Term, square: Callable[[], Term]) -> Term | float:
    """The value of a quadratic function of a vector; or its largest entry, if that value would
    leave the range of floats, which its root need not."""
    if not (isinstance(term, Data) and term.domain is FLOATS):
        return square()
    with suppress(InvalidData):
        found = square()
        is_float = found.facts.concrete and found.facts.domain is FLOATS
        if not is_float or number(found) > _SMALLEST_SQUARE:
            return found
    return float(np.abs(term.array).max(initial=0)) or 1.0

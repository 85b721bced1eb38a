"""The domains that entries lie in. Each owns its conversions, products, factors and zero test."""

from __future__ import annotations

from gelfand.lazy import sympy
from gelfand.numerics.domains.base import Domain as Domain
from gelfand.numerics.domains.base import join as join
from gelfand.numerics.domains.base import require_room as require_room
from gelfand.numerics.domains.base import zeros as zeros
from gelfand.numerics.domains.expressions import Expressions
from gelfand.numerics.domains.floats import Floats
from gelfand.numerics.domains.rationals import Rationals
from gelfand.numerics.protocol import Array

RATIONALS: Domain = Rationals("RATIONALS", 0)
CONSTANTS: Domain = Expressions("CONSTANTS", 1, has_symbols=False)
"""Exact, but not rational: √2, π."""
FLOATS: Domain = Floats("FLOATS", 2)
EXPRESSIONS = Expressions("EXPRESSIONS", 3, has_symbols=True)


def narrowest(array: Array) -> Domain:
    """The narrowest domain that holds these expressions."""
    entries = [entry for entry in array.flat if not entry.is_Rational]
    if any(entry.free_symbols or not entry.is_number for entry in entries):
        return EXPRESSIONS
    if any(entry.has(sympy.Float) for entry in entries):
        return FLOATS
    return CONSTANTS if entries else RATIONALS

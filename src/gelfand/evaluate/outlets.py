"""Entries on their way out, as floats or as SymPy's numbers."""

from __future__ import annotations

import numpy as np

from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.evaluate.simplification import realize
from gelfand.numerics.domains import CONSTANTS, EXPRESSIONS, RATIONALS, require_room
from gelfand.numerics.float64 import require_finite
from gelfand.numerics.protocol import Array
from gelfand.terms import wiring
from gelfand.terms.legs import shape, size
from gelfand.terms.nodes import Term

_MANY = 2**16  # entries beyond which an exact map is multiplied out in floats, if floats are wanted


def as_floats(term: Term) -> Array:
    """The entries of a term, in a new array of floats."""
    if term.facts.domain in (RATIONALS, CONSTANTS) and size(term.legs) > _MANY:
        term = wiring.outer(intake.scalar(1.0), term)
    data = realize(term)
    if data.domain.has_symbols:
        raise InvalidData("these entries have symbols in them; use subs, or to_sympy()")
    return require_finite(np.array(data.domain.approximate(data.array)))


def as_expressions(term: Term) -> Array:
    """The entries of a term, as SymPy's."""
    require_room(shape(term.legs), EXPRESSIONS)
    return EXPRESSIONS.convert(realize(term).array)

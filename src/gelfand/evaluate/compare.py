"""Whether concrete terms are equal: exactly, or up to what rounding can explain."""

from __future__ import annotations

from enum import Enum

import numpy as np

from gelfand.errors import Undecided
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import entries_in, held
from gelfand.evaluate.networks.contraction import factored
from gelfand.evaluate.primitives import Operator
from gelfand.evaluate.simplification import is_zero, realize, simplify
from gelfand.numerics.domains import FLOATS, RATIONALS, join, require_room
from gelfand.numerics.float64 import require_finite
from gelfand.numerics.protocol import Array, Conditions
from gelfand.terms import wiring
from gelfand.terms.legs import shape, size
from gelfand.terms.nodes import Data, Term, children
from gelfand.walk import postorder

_DENSE = 2**16  # entries up to which a map is compared by its matrix


class Likeness(Enum):
    """How two terms compare."""

    EQUAL = "equal"
    CLOSE = "equal up to rounding"
    DIFFERENT = "different"


def vanishes(term: Term) -> bool:
    """Whether it is zero. For floats: whether rounding explains every entry."""
    if is_zero(term) or size(term.legs) == 0:
        return True
    if term.facts.domain is FLOATS:
        data = realize(_probed(term, term)[0])
        value = require_finite(entries_in(FLOATS, data))
        if data.domain is FLOATS and not value.any():
            rounding.require_in_range(data, value)
        return not value.any() or bool(rounding.is_noise(value, rounding.noise(data)).all())
    term = simplify(term)
    if _is_large(term):
        # Over the reals a tensor is zero when the sum of its squares is.
        term = wiring.then(term, term, len(term.legs))
    data = realize(term)
    if data.domain is FLOATS:  # The symbols have cancelled.
        return vanishes(data)
    rounding.require_no_residue(data)
    return data.domain.is_zero(data.array)


def _is_large(term: Term) -> bool:
    return bool(size(term.legs) > max(_DENSE, held(term)))


def _probed(a: Term, b: Term) -> tuple[Term, Term]:
    """Maps too large to write down, applied to the same random vectors until they are not."""
    random = np.random.default_rng(0)
    while len(a.legs) > 1 and (_is_large(a) or _is_large(b)):
        require_room(shape(a.legs[:1]), FLOATS)
        probe = Data(random.standard_normal(shape(a.legs[:1])), a.legs[:1], FLOATS)
        a, b = wiring.then(probe, a, 1), wiring.then(probe, b, 1)
    return a, b


def likeness(a: Term, b: Term, tolerance: float = 0.0) -> Likeness:
    """Compare two terms. Floats within a relative `tolerance`, in the largest entry, are close."""
    if a is b or size(a.legs) == 0:
        return Likeness.EQUAL
    if join(a.facts.domain, b.facts.domain) is not FLOATS:
        return Likeness.EQUAL if vanishes(wiring.difference(a, b)) else Likeness.DIFFERENT
    a, b = _probed(a, b)
    sides = realize(a), realize(b)
    x, y = (require_finite(entries_in(FLOATS, data)) for data in sides)
    if np.array_equal(x, y):
        for data in () if x.any() else sides:
            rounding.require_in_range(data, x)
        exact = [t for t in (a, b) if t.facts.domain is not FLOATS]
        return Likeness.EQUAL if all(_is_float(t, x) for t in exact) else Likeness.CLOSE
    with np.errstate(over="ignore"):
        gap = np.abs(x - y)
    if not np.isfinite(gap).all():
        return Likeness.DIFFERENT
    gap = np.where(gap <= tolerance * max(np.abs(x).max(), np.abs(y).max()), 0.0, gap)
    if not gap.any():
        return Likeness.CLOSE
    # The difference is judged, not the sides, so that a = b just when a − b = 0.
    is_noise = rounding.is_noise(gap, rounding.noise(realize(wiring.difference(*sides))))
    return Likeness.CLOSE if is_noise.all() else Likeness.DIFFERENT


def equal(a: Term, b: Term) -> bool:
    """Whether they are equal, or `Undecided` if only rounding parts them."""
    found = likeness(a, b)
    if found is Likeness.CLOSE:
        raise Undecided("these floats differ by no more than rounding; use isclose(a, b)")
    return found is Likeness.EQUAL


def _is_float(exact: Term, floats: Array) -> bool:
    """Whether an exact term has just these entries, and was not merely rounded to them."""
    rationals = Data(RATIONALS.convert(floats), exact.legs, RATIONALS)
    return not floats.any() or vanishes(wiring.difference(exact, rationals))


def conditions(term: Term) -> Conditions:
    """What must not vanish for the entries of a term to be right."""
    found = Conditions()
    for node in postorder(term, children):
        if isinstance(node, Data):
            found |= node.conditions
        elif isinstance(node, Operator) and node.facts.concrete and node.facts.domain.has_symbols:
            found |= factored(realize(node.of), node.split, node.metric).traits.conditions
    return found


def is_rounded(*terms: Term) -> bool:
    """Whether the value of any of them is known only up to rounding."""
    return any(not term.facts.domain.is_exact for term in terms)

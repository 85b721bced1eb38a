"""The rank rule: a column is dependent when rounding explains its distance from those before it.

An array has usually lost more than its last place by the time it arrives. So errors are taken
normwise: with rows and columns scaled to size 1, what is left of a column is rounding if it is
below about 2⁻⁴⁰. They are taken componentwise, trusting each entry to its last place, only if a
column decays to that size by degrees, as in a Hilbert matrix, or is a spread about a far origin, as
in timestamps. Scaling cannot judge a whole row or column as small as rounding; `suspects` does.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gelfand.errors import Undecided
from gelfand.numerics.lstsq import suspects
from gelfand.numerics.lstsq.floats import exponent, extremes, max_norms, scaled
from gelfand.numerics.lstsq.pivots import Pivots
from gelfand.numerics.protocol import Array

_LEAST_SPREAD = 2.0**7  # units in the last place: what `==` allows to rounding
_FAR_ORIGIN = 2.0**16  # such units, beyond which a spread is above 2⁻⁴⁰ with room to spare


def independent(A: Array, precision: Array, trust_small: bool) -> Pivots:
    """The independent columns of a matrix that is not empty."""
    residue, doubtful = (None, None) if trust_small else suspects.lines(A, float(precision.max()))
    A = A if residue is None else residue.removed(A)
    found = _beyond_rounding(A, precision)
    if doubtful is None:
        return found
    without = _beyond_rounding(doubtful.removed(A), precision)
    if len(without.pivots) < len(found.pivots):
        raise doubtful.undecided(A)
    return found if np.array_equal(without.pivots, found.pivots) else without


def _beyond_rounding(A: Array, precision: Array) -> Pivots:
    componentwise = Pivots(A, precision)
    if componentwise.are_clear() or _has_far_origin(A, precision):
        return componentwise
    normwise = Pivots(A, precision, is_normwise=True)
    dropped = np.setdiff1d(componentwise.pivots, normwise.pivots)
    decays = normwise.decays(dropped)
    if decays.all():
        return componentwise
    least, most = len(normwise.pivots), len(componentwise.pivots)
    if decays.any() and least < most:
        raise Undecided(
            f"the rank is between {least} and {most}: some columns are so nearly dependent that "
            "rounding hides whether others are. Centre the columns, use orthogonal polynomials, "
            "or give exact entries."
        )
    return normwise


def _has_far_origin(A: Array, precision: Array) -> bool:
    """Whether some variable varies only in its last digits, but by more than rounding."""
    views = [(A, precision)] * (len(A) >= A.shape[1])
    for lines, unit in views + [(A.T, precision.max())] * (len(A) <= A.shape[1]):
        least, greatest = extremes(lines)
        spread, unit = greatest - least, unit * np.maximum(greatest, -least)
        if ((_LEAST_SPREAD * unit < spread) & (spread < _FAR_ORIGIN * unit)).any():
            return True
    return False


def would_depend(A: Array, precision: Array, B: Array, own: Array) -> Sequence[bool]:
    """Whether each column of B would be dependent, were it put after the independent columns A."""
    (p, k), size = (A.shape[1], B.shape[1]), exponent(max_norms(A).max())
    whole = np.hstack([scaled(part, size - exponent(max_norms(part))) for part in (A, B)])
    found = independent(whole, np.append(precision, own), trust_small=False)
    if len(found.pivots) <= p:
        return [True] * k
    return [not column.any() for column in found.relations()[found.pivots >= p, p:].T]

"""`==`, which never lies, and `isclose`, which is its counterpart for floats."""

from __future__ import annotations

from numbers import Real

from gelfand.core import upward
from gelfand.core.checks import alike
from gelfand.core.constructors import A, B
from gelfand.core.generic import conditions, exception, provided
from gelfand.core.vectors import S, Scalar, Vector, is_symbol
from gelfand.errors import InvalidData, Undecided
from gelfand.evaluate import compare
from gelfand.evaluate.compare import Likeness


def equal(a: Vector[S], b: object) -> bool:
    """Mathematical equality, or `Undecided`. What was computed under conditions says so."""
    a, b = alike(a, b, "compare")
    if not _generically_equal(a, b):
        return False
    needed = conditions((a, b))
    return not (needed and exception(equal, a, b)) and provided(True, needed)


def _generically_equal(a: Vector[A], b: Vector[B]) -> bool:
    if a.term is b.term:
        return True
    if is_symbol(a) and is_symbol(b) and a.notation.text == b.notation.text:
        return True
    if a.term.facts.concrete and b.term.facts.concrete:
        return compare.equal(a.term, b.term)
    answer = upward.decide(a, b)
    if answer is None:
        raise Undecided(
            f"could neither prove nor refute {a.notation.text} = {b.notation.text}. "
            + upward.advice(a, b)
        )
    return answer


def surely_equal(a: Vector[A], b: Vector[B]) -> bool:
    """Equality, where not knowing counts as no."""
    try:
        return _generically_equal(a, b)
    except Undecided:
        return False


def isclose(a: Vector[S] | Scalar, b: Vector[S] | Scalar, tolerance: float = 1e-9) -> bool:
    """Whether a = b up to rounding, or up to `tolerance` times their largest coordinate.

    Rounding is judged by how each was computed, so comparing with 0 works. Exact data and symbols
    are compared exactly.

    >>> x = gf.R.vector(0.1) + 0.2
    >>> gf.isclose(x, 0.3), gf.isclose(x - 0.3, 0), gf.isclose(gf.R.vector(1e-20), 0)
    (True, True, False)
    """
    if not isinstance(tolerance, Real) or not 0 <= tolerance < 1:
        raise InvalidData(f"the tolerance must be a number from 0 up to 1, not {tolerance!r}")
    u, v = alike(a, b, "compare")
    if u.term.facts.concrete and v.term.facts.concrete and not conditions((u, v)):
        return compare.likeness(u.term, v.term, float(tolerance)) is not Likeness.DIFFERENT
    return equal(u, v)

"""`==`, which never lies, and `isclose`, which is its counterpart for floats."""

from __future__ import annotations

from numbers import Real
from typing import Any

from gelfand import algebra
from gelfand.algebra.arithmetic import alike
from gelfand.algebra.spaces import R
from gelfand.algebra.vectors import S, Scalar, Vector, element, is_symbol
from gelfand.backends import compare, intake
from gelfand.backends.compare import Likeness
from gelfand.errors import InvalidData, Undecided
from gelfand.printing import notation


def equal(a: Vector[Any], b: Any) -> bool:
    """Mathematical equality, or `Undecided`."""
    a, b = alike(a, b, "compare")
    if a.term is b.term:
        return True
    if is_symbol(a) and is_symbol(b) and a.notation.text == b.notation.text:
        return True
    if a.term.facts.concrete and b.term.facts.concrete:
        likeness = compare.likeness(a.term, b.term)
        if likeness is Likeness.CLOSE:
            raise Undecided("these floats differ by no more than rounding; use isclose(a, b)")
        return likeness is Likeness.EQUAL
    answer = algebra.decide.decide(a, b)
    if answer is None:
        raise Undecided(
            f"could neither prove nor refute {a.notation.text} = {b.notation.text}. "
            "Use prove(Eq(a, b), given=...) to search further or to add hypotheses."
        )
    return answer


def surely_equal(a: Vector[Any], b: Vector[Any]) -> bool:
    """Equality, where not knowing counts as no."""
    try:
        return equal(a, b)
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
    if u.term.facts.concrete and v.term.facts.concrete:
        return compare.likeness(u.term, v.term, float(tolerance)) is not Likeness.DIFFERENT
    return equal(u, v)


class GenericInt(int):
    """A rank or a dimension that holds wherever none of its `conditions` vanishes."""

    conditions: tuple[Any, ...]

    def __repr__(self) -> str:
        return notation.provided(notation.number(int(self)), self.conditions).text


def provided(count: Any, needed: frozenset[Any]) -> Any:
    """A count that carries its conditions, if it has any."""
    if not needed:
        return count
    if not isinstance(count, int):  # A SymPy expression has nowhere to keep them.
        data = intake.scalar(count)
        data.conditions = needed
        return element(R, data)
    result = GenericInt(count)
    result.conditions = tuple(sorted(needed, key=str))
    return result


def conditions(result: Any) -> list[Any]:
    """The expressions that must not vanish for a result with symbolic entries to hold.

    >>> import sympy
    >>> a, V = sympy.Symbol("a"), gf.Space("V", 2)
    >>> gf.conditions(gf.linear_map(V, V, [[a, 1], [1, a]]).rank)
    [a + 1, a - 1]
    """
    if isinstance(result, Vector):
        return sorted(compare.conditions(result.term), key=str)
    return sorted(getattr(result, "conditions", ()), key=str)

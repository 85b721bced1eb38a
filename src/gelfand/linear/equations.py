"""Solving f(x) = y: all solutions, as a point and a subspace of directions."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Generic

from gelfand import evaluate
from gelfand.core import generic
from gelfand.core.checks import hom_of, require_in
from gelfand.core.constructors import A, B
from gelfand.core.operations import operation
from gelfand.core.vectors import Map, Number, Vector, element
from gelfand.errors import InvalidData, Undecided, require_made
from gelfand.evaluate import inverses
from gelfand.numerics.protocol import Conditions
from gelfand.printing import notation, signs
from gelfand.printing.notation import Notation, Printable
from gelfand.terms.legs import Dim
from gelfand.terms.nodes import have_data
from gelfand.theory.subspaces import Subspace


@dataclass(frozen=True, eq=False, repr=False)
class AffineSubspace(Printable, Generic[A]):
    """point + directions, or the empty set, which is falsy.

    >>> V = gf.Space("V", 2)
    >>> line = gf.solve(V.dual.vector([1, 1]), 2)
    >>> line.dim, V.vector([1, 1]) in line
    (1, True)
    """

    _point: Vector[A] | None
    directions: Subspace[A]
    _equation: tuple[Vector[Any], Vector[Any]] | None = None  # f and y, if it solves f(x) = y

    def __post_init__(self) -> None:
        require_made(self._point, Vector | None, "solve(f, y)")
        require_made(self.directions, Subspace, "solve(f, y)")

    @property
    def point(self) -> Vector[A]:
        """One of its points. Which one has no meaning."""
        if self._point is None:
            raise InvalidData("there is no solution, so there is no point; pinv gives the nearest")
        return self._point

    @property
    def dim(self) -> Dim:
        """The dimension of its directions; −1 if it is empty."""
        return self.directions.dim if self else -1

    @property
    def conditions(self) -> Conditions:
        """What must not vanish for it to be right."""
        found = self.directions.conditions.union(generic.conditions(self._point))
        return found | _obstruction(*self._equation) if self._equation and not self else found

    def subs(self, values: Mapping[Any, Any]) -> AffineSubspace[A]:
        """The same set with values for its symbols. An equation is solved again."""
        if self._equation:
            return solve(*(side.subs(values) for side in self._equation))
        point = None if self._point is None else self._point.subs(values)
        return AffineSubspace(point, self.directions.subs(values))

    def __bool__(self) -> bool:
        return self._point is not None

    def __contains__(self, vector: Vector[A]) -> bool:
        vector = require_in(self.directions.ambient, vector, "look among the solutions for this")
        return bool(self) and vector - self.point in self.directions

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, AffineSubspace):
            return NotImplemented
        if not (self and other):
            return bool(self) == bool(other)
        return self.directions == other.directions and other.point in self

    def _not_offered(self) -> Collection[str]:
        return () if self else ("point",)

    def describe(self) -> Notation:
        if self._point is None:
            nothing = Notation("no solution", r"\text{no solution}")
            return notation.provided(nothing, sorted(self.conditions, key=str))
        # Data print as numbers, however they were come by.
        point, rest = (
            (part._with_origin(None) if part._is_constant() else part).describe()
            for part in (self._point, self.directions)
        )
        return Notation(
            f"{point.text}\n+ {rest.text}", rf"\left({point.latex}\right) + {rest.latex}"
        )


@operation("particular", signs.solution)
def particular(f: Map[A, B], y: Vector[B]) -> Vector[A]:
    """Some x with f(x) = y, if there is one."""
    back = inverses.least_squares_inverse(f.term, len(f.domain.legs))
    x = element(f.domain, evaluate.then(y.term, back, len(f.codomain.legs)))
    return x if f.domain.is_free else f.domain.identity()(x)


def solve(f: Map[A, B], y: Vector[B] | Number) -> AffineSubspace[A]:
    """All x with f(x) = y.

    >>> V = gf.Space("V", 2)
    >>> gf.solve(gf.linear_map(V, V, [[1, 1], [1, 1]]), V.vector([1, 2]))
    no solution
    """
    y = require_in(hom_of(f, "solve").codomain, y, "solve f(x) = y for this y")
    if f.image.holds(y):
        return AffineSubspace(particular(f, y), f.kernel, (f, y))
    if not have_data(f.term, y.term):
        raise Undecided(
            f"whether {y.notation.text} is a value of {f.notation.text} depends on their symbols. "
            "Give them data with subs, or use pinv for the nearest solution."
        )
    return AffineSubspace(None, f.kernel, (f, y))


def _obstruction(f: Map[A, B], y: Vector[B]) -> Conditions:
    """What must not vanish for y to lie outside Im f."""
    if not (f.term.facts.domain.has_symbols or y.term.facts.domain.has_symbols):
        return frozenset()
    rest = (y - f.image.orthogonal_idempotent(y)).term
    square = evaluate.realize(evaluate.then(rest, rest, len(rest.legs)))
    return square.conditions | square.domain.nonzero_provided(square.array)

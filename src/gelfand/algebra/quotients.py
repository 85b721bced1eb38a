"""Quotients and restrictions: V / S, the maps that descend or restrict, and solving f(x) = y."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic

from gelfand import algebra
from gelfand.algebra.constructors import A, A_co, B, Hom
from gelfand.algebra.maps import arrow, require_in
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import Form, require_space
from gelfand.algebra.subspaces import Retract, Subspace, image, inside, whole
from gelfand.algebra.vectors import Map, Vector, element, hom_of
from gelfand.backends import evaluate, inverses
from gelfand.errors import InvalidData, SpaceMismatch, Undecided, require_made
from gelfand.printing import notation
from gelfand.printing.notation import Level, Notation, Printable, Template, infix
from gelfand.terms.nodes import Field


class Quotient(Retract[A_co]):
    """V / S: the classes v + S. With an inner product, a class is as long as its shortest member.

    >>> V = gf.Space("V", 3)
    >>> (V / gf.span(V.vector([1, 1, 1]))).dim
    2
    """

    _restricted = Form.COGRAM

    @property
    def subspace(self: Quotient[A]) -> Subspace[A]:
        """S."""
        return self.projection.kernel

    @property
    def projection(self: Quotient[A]) -> Map[A, Quotient[A]]:
        """V → V / S, which takes v to its class."""
        return quotient_map(self)


@operation(infix("/", "/", Level.PRODUCT, right=Level.APPLICATION))
def quotient(space: A, subspace: Subspace[Any]) -> Quotient[A]:
    """V / S. For subspaces S ≤ T of one space, T / S is understood too."""
    require_space(space, "the dividend of a quotient")
    if isinstance(space, Subspace) and getattr(subspace, "ambient", None) is not space:
        if not space >= subspace:
            raise InvalidData("T / S needs S ≤ T; divide by S & T instead")
    else:
        subspace = whole(space)._peer(subspace, "form the quotient of")
    return Quotient(space, inside(space, subspace.span.orthogonal()))


@operation(lambda Q: notation.name("π"))
def quotient_map(space: Quotient[A]) -> Map[A, Quotient[A]]:
    """V → V / S."""
    return arrow(space.ambient, space, space.form_or_wires())


@operation(
    lambda f, S, *T: notation.lowered(Template("{0}|", "{0}|", operands=(Level.ATOM,))(f), S)
)
def restrict(
    f: Map[A, B], subspace: Subspace[A], target: Subspace[B] | None = None
) -> Map[Subspace[A], Any]:
    """f|S : S → W, or S → T for a subspace T that holds f(S).

    >>> V = gf.Space("V", 2)
    >>> S = gf.span(V.vector([1, 1]))
    >>> gf.trace(gf.restrict(gf.linear_map(V, V, [[2, 1], [1, 2]]), S, S))
    3
    """
    hom = hom_of(f, "restrict")
    narrowed = f @ whole(hom.domain)._peer(subspace, "restrict to").inclusion
    if target is None:
        return narrowed
    if not image(f, subspace) <= target:
        raise InvalidData("the map does not take the first subspace into the second")
    return element(Hom(subspace, target), narrowed.term)


@operation()
def induced(f: Map[A, B], space: Quotient[A]) -> Map[Quotient[A], B]:
    """V / S → W, for an f that vanishes on S: the one map whose composite with V → V / S is f.

    >>> V = gf.Space("V", 2)
    >>> Q = V / gf.span(V.vector([1, 1]))
    >>> gf.induced(V.dual.vector([1, -1]), Q)(Q.projection(V.vector([5, 3])))
    2
    """
    hom = hom_of(f, "induced")
    if isinstance(space, Subspace):
        space = hom.domain / space
    if not isinstance(space, Quotient):
        raise SpaceMismatch(f"induced needs a quotient V / S, not {type(space).__name__}")
    if not space.subspace <= f.kernel:
        raise InvalidData(
            f"{algebra.display.typed(f)} does not descend to the quotient, because it does not "
            "vanish on the subspace. Divide by a subspace of its .kernel."
        )
    return element(Hom(space, hom.codomain), f.term)


@operation()
def first_isomorphism(f: Map[A, B]) -> Map[Quotient[A], Subspace[B]]:
    """V / ker f → Im f, which is invertible.

    >>> V = gf.Space("V")
    >>> gf.first_isomorphism(gf.Hom(V, V).symbol("f")).space
    [V / ker f, Im f]
    """
    return element(Hom(hom_of(f, "first_isomorphism").domain / f.kernel, f.image), f.term)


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
    def dim(self) -> Any:
        """The dimension of its directions; −1 if it is empty."""
        return self.directions.dim if self else -1

    @property
    def conditions(self) -> frozenset[Any]:
        """What must not vanish for it to be right."""
        found = self.directions.conditions.union(algebra.generic.conditions(self._point))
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

    def describe(self) -> Notation:
        if self._point is None:
            nothing = Notation("no solution", r"\text{no solution}")
            return notation.provided(nothing, sorted(self.conditions, key=str))
        # Data print as numbers, however they were come by.
        point, rest = (
            (part._with_origin(None) if part._is_settled() else part).describe()
            for part in (self._point, self.directions)
        )
        return Notation(
            f"{point.text}\n+ {rest.text}", rf"\left({point.latex}\right) + {rest.latex}"
        )


@operation(
    lambda f, y: Template("{0}⁻({1})", r"{0}^{{-}}\left({1}\right)", operands=(Level.ATOM, 0))(f, y)
)
def particular(f: Map[A, B], y: Vector[B]) -> Vector[A]:
    """Some x with f(x) = y, if there is one."""
    back = inverses.least_squares_inverse(f.term, len(f.domain.legs))
    x = evaluate.then(y.term, back, len(f.codomain.legs))
    return (
        f.domain.identity()(element(f.domain, x)) if not f.domain.is_free else element(f.domain, x)
    )


def solve(f: Map[A, B], y: Any) -> AffineSubspace[A]:
    """All x with f(x) = y.

    >>> V = gf.Space("V", 2)
    >>> gf.solve(gf.linear_map(V, V, [[1, 1], [1, 1]]), V.vector([1, 2]))
    no solution
    """
    y = require_in(hom_of(f, "solve").codomain, y, "solve f(x) = y for this y")
    if f.image.holds(y):
        return AffineSubspace(particular(f, y), f.kernel, (f, y))
    if not (f.term.facts.concrete and y.term.facts.concrete):
        raise Undecided(
            f"whether {y.notation.text} is a value of {f.notation.text} depends on their symbols. "
            "Give them data with subs, or use pinv for the nearest solution."
        )
    return AffineSubspace(None, f.kernel, (f, y))


def _obstruction(f: Map[A, B], y: Vector[B]) -> frozenset[Any]:
    """What must not vanish for y to lie outside Im f."""
    if Field.SYMBOLIC not in (f.term.facts.field, y.term.facts.field):
        return frozenset()
    from gelfand.backends.witness import vanishing_factors

    rest = (y - f.image.orthogonal_idempotent(y)).term
    square = evaluate.realize(evaluate.then(rest, rest, len(rest.legs)))
    is_symbolic = square.field is Field.SYMBOLIC
    return (
        square.conditions | vanishing_factors(square.array[()])
        if is_symbolic
        else square.conditions
    )

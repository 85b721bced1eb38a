"""Type checks at run time. Each returns what it found, or raises an error that names both types."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, cast

from gelfand.core.constructors import A, B, C, DirectSum, Hom, Power
from gelfand.core.mismatches import Use, assembled, for_vectors, mismatch, typed
from gelfand.core.spaces import R, Scalars, VectorSpace, same
from gelfand.core.vectors import Map, S, Vector, element
from gelfand.errors import InvalidData, NotInvertible, SpaceMismatch
from gelfand.evaluate import intake, inverses
from gelfand.terms.legs import Dim


def space_of(vector: Vector[S], role: str) -> S:
    """The space of what must be a vector."""
    if not isinstance(vector, Vector):
        raise SpaceMismatch(
            f"{role} must be a vector, not {type(vector).__name__}. "
            "Say which space it lies in, with V.vector(...) or linear_map(V, W, ...)."
        )
    return vector.space


def hom_of(f: Map[A, B], user: str) -> Hom[A, B]:
    """The Hom space of what must be a map."""
    if isinstance(f, Vector) and isinstance(f.space, Hom):
        return f.space
    space_of(f, f"the argument of {user}")
    raise SpaceMismatch(
        f"{user} needs a linear map, but {typed(f)} is not one. {for_vectors(user)}"
    )


def ends(f: Map[A, B], user: str) -> tuple[A, B]:
    """V and W, for what must be a map f : V → W."""
    hom = hom_of(f, user)
    return hom.domain, hom.codomain


def as_scalar(value: object) -> Vector[Scalars]:
    """A number, or an element of ℝ, as an element of ℝ."""
    if isinstance(value, Vector) and isinstance(value.space, Scalars):
        return value
    if not intake.is_number(value):
        what = typed(value) if isinstance(value, Vector) else type(value).__name__
        raise SpaceMismatch(
            f"a scalar is needed here, not {what}. "
            "Compose maps with g @ f, apply one with f(v), and multiply vectors with inner(u, v)."
        )
    return element(R, intake.scalar(value))


def within(space: VectorSpace, value: object) -> Vector[Any]:
    """A vector as it is; a number as a scalar, where 0 belongs to every space."""
    if isinstance(value, Vector):
        return value
    if isinstance(value, VectorSpace):
        raise SpaceMismatch(
            f"an element of {space} is needed here, not a space. For a subspace S, the image is "
            "image(f, S), the class of v is (V / S).projection(v), and S == T compares."
        )
    if not intake.is_number(value):
        raise SpaceMismatch(
            f"an element of {space} is needed here, not {type(value).__name__}. " + assembled(space)
        )
    if isinstance(space, Scalars):
        return as_scalar(value)
    if value == 0:
        return space.zero()
    hint = "For a multiple of the identity, write c * V.identity()."
    raise SpaceMismatch(f"the number {value} is not an element of {space}. {hint}")


def alike(a: object, b: object, action: str) -> tuple[Vector[Any], Vector[Any]]:
    """Two operands, checked to lie in one space."""
    if not (isinstance(a, Vector) and isinstance(b, Vector)):
        space: VectorSpace = next((v.space for v in (a, b) if isinstance(v, Vector)), R)
        a, b = within(space, a), within(space, b)
    if not same(a.space, b.space):
        clash = "{a} lies in {}, but {b} lies in {}"
        raise mismatch(f"{action} these", [a, b], a.space, b.space, clash, Use(same))
    return a, b


def require_in(space: S, value: object, action: str) -> Vector[S]:
    """A vector, checked to lie in `space`."""
    vector = within(space, value)
    if not same(vector.space, space):
        clash = "{a} lies in {}, but an element of {} is needed"
        use = Use(lambda found: same(found, space))
        raise mismatch(action, [vector], vector.space, space, clash, use)
    return vector


def require_endomorphism(f: Map[A, B], user: str) -> A:
    """V, for what must be a map V → V."""
    V, W = ends(f, user)
    if not same(V, W):
        clash = "{a} ends in {}, and would have to end in {}, where it starts"
        raise mismatch(f"take {user}", [f], W, V, clash)
    return V


def require_form(fits: bool, f: Map[A, B], user: str, form: str) -> None:
    """Refuse a map whose type is not of the form that its user needs."""
    if not fits:
        raise SpaceMismatch(f"{user} needs a map {form}, not {typed(f)}")


def _takes(f: VectorSpace, v: VectorSpace) -> bool:
    return isinstance(f, Hom) and same(f.domain, v)


def _meet(f: VectorSpace, g: VectorSpace) -> bool:
    return isinstance(f, Hom) and _takes(g, f.codomain)


def argument_of(f: Map[A, B], value: object) -> Vector[A]:
    """A vector to which f can be applied."""
    V = hom_of(f, "f(v)").domain
    v = within(V, value)
    if not same(v.space, V):
        clash = "{b} lies in {}, but {a} starts at {}"
        uses = Use(_takes, "{0}({1})"), Use(lambda g, h: _meet(h, g), "{0} @ {1}", is_other=True)
        raise mismatch("apply the map", [f, v], v.space, V, clash, *uses)
    return v


def space_of_composite(f: Map[A, B], g: Map[B, C], code: str) -> Hom[A, C]:
    """[U, W], for maps that must be f : U → V and g : V → W. `code` is how they were joined."""
    first, second = hom_of(f, "a composite"), hom_of(g, "a composite")
    if not same(first.codomain, second.domain):
        clash = "{a} ends in {}, but {b} starts at {}"
        raise mismatch("compose", [f, g], first.codomain, second.domain, clash, Use(_meet, code))
    if second.codomain is first.codomain:  # the usual case in a loop, which makes no new space
        return cast("Hom[A, C]", first)
    return Hom(first.domain, second.codomain)


def is_known_bijection(f: Map[A, B]) -> bool:
    """Whether f is seen to be invertible. One that is seen not to be is refused."""
    V, W = ends(f, "inverse")
    if isinstance(V.dim, int) and isinstance(W.dim, int) and V.dim != W.dim:
        raise NotInvertible(
            f"{typed(f)} goes from dimension {V.dim} to dimension {W.dim}, "
            "so it has no inverse. See pinv and solve."
        )
    if not (found := inverses.rank(f.term, len(V.legs))):
        return False
    if all(not isinstance(space.dim, Vector) and space.dim == found[0] for space in (V, W)):
        return True
    if all(isinstance(count, int) for count in (found[0], V.dim, W.dim)):
        raise NotInvertible(
            f"{typed(f)} has rank {found[0]} on a space of dimension {V.dim}, "
            "so it has no inverse. Its .kernel shows what it loses; see also pinv and solve."
        )
    return False


class NoSuchEntry(InvalidData, IndexError):
    """An index beyond the last summand."""


def summand(space: VectorSpace, i: object) -> tuple[DirectSum[Any] | Power[Any], int, VectorSpace]:
    """What must be a sum, a place in it counted from 0, and the summand there."""
    if not isinstance(space, DirectSum | Power):
        raise SpaceMismatch(f"{space} is neither a direct sum nor a power, so it has no entries")
    count = space.n if isinstance(space, Power) else len(space.summands)
    known = isinstance(count, int)
    if not isinstance(i, Integral) or not (-count <= int(i) < count if known else int(i) >= 0):
        raise NoSuchEntry(f"{space} has {count} summands, counted from 0, so none is number {i!r}")
    place = int(i) % count if known else int(i)
    return space, place, space.base if isinstance(space, Power) else space.summands[place]


def components(space: DirectSum[Any], parts: Sequence[object]) -> list[Vector[VectorSpace]]:
    """One vector for each summand."""
    if len(parts) != len(space.summands):
        raise SpaceMismatch(f"{space} needs {len(space.summands)} components, not {len(parts)}")
    pairs = zip(space.summands, parts, strict=True)
    return [require_in(own, part, f"form an element of {space}") for own, part in pairs]


def power_of(xs: Vector[Power[A]], user: str) -> Power[A]:
    """The space of what must be a sequence."""
    space = space_of(xs, f"the argument of {user}")
    if not isinstance(space, Power):
        raise SpaceMismatch(
            f"{user} needs a sequence, an element of V ** n, not {typed(xs)}. "
            "Make one with (V ** n).vector(rows) or sequence([x1, x2, ...])."
        )
    return space


def shared(things: Sequence[Vector[S]], spaces: Sequence[A], action: str, clash: str) -> A:
    """The one space that all of `spaces` must be. Each belongs to one of the `things`."""
    if not things:
        raise InvalidData(f"cannot {action} nothing; for n = 0 use the zero of the space you mean")
    for thing, space in zip(things, spaces, strict=True):
        if not same(space, spaces[0]):
            raise mismatch(action, [things[0], thing], spaces[0], space, clash)
    return spaces[0]


def maps_in(maps: Vector[Power[Hom[A, B]]], user: str) -> tuple[A, B, Dim]:
    """V, W and n, for what must be an element of [V, W]ⁿ."""
    space = power_of(maps, user)
    if not isinstance(space.base, Hom):
        raise SpaceMismatch(
            f"{user} takes maps, not vectors of {space.base}; see sequence and as_map"
        )
    return space.base.domain, space.base.codomain, space.n


def listed_vectors(vectors: Iterable[Vector[A]]) -> Iterable[Vector[A]]:
    """Refuse what is not a list."""
    if not isinstance(vectors, Iterable):
        raise SpaceMismatch(f"a list of vectors is needed here, not {type(vectors).__name__}")
    return vectors

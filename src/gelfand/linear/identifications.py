"""Identifying two spaces by an isomorphism, and the bases that compound spaces inherit.

Hom, ⊗, ⊕ and powers are functors. So an isomorphism V → W induces one from any space built from V
to the same space built from W, and a basis of V induces a basis of any such space.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeAlias, overload

from gelfand.core.checks import hom_of, space_of
from gelfand.core.constructors import A, B, DirectSum, Hom, Power, Tensor
from gelfand.core.labels import constituents, labels_of
from gelfand.core.spaces import VectorSpace, require_space
from gelfand.core.vectors import Map, Vector
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.linear.bases import Basis, basis_from, reference_basis
from gelfand.printing.notation import Notation, Printable, Template
from gelfand.theory.maps import inverse, postcompose, precompose, tensor
from gelfand.theory.subspaces import Subspace, image
from gelfand.theory.sums import entrywise, pair

Isomorphism: TypeAlias = tuple[Vector[Any], Vector[Any]]
"""A map and its inverse."""


def _induced(space: VectorSpace, given: Mapping[VectorSpace, Isomorphism]) -> Isomorphism | None:
    """The isomorphism out of a compound space and its inverse, unless no given space is in it."""
    if space in given:
        return given[space]
    parts = constituents(space)
    found = [_induced(part, given) for part in parts]
    if all(maps is None for maps in found):
        return None
    both = [maps or (part.identity(),) * 2 for maps, part in zip(found, parts, strict=True)]
    there, back = zip(*both, strict=True)
    return _functor(space, there, back), _functor(space, back, there)


def _functor(
    space: VectorSpace, maps: Sequence[Map[A, B]], inverses: Sequence[Map[B, A]]
) -> Vector[Any]:
    match space:
        case Hom():
            into = precompose(inverses[0], maps[1].domain)
            return postcompose(inverses[0].domain, maps[1]) @ into
        case Tensor():
            return tensor(*maps)
        case Power():
            return entrywise(maps[0], space.n)
    total = DirectSum(*(f.domain for f in maps))
    return pair(*(f @ total.projection(i) for i, f in enumerate(maps)))


class Identification(Printable, Generic[A, B]):
    """V ≅ W, from `identify`. Calling it rewrites anything built from V in terms of W."""

    def __init__(self, there: Map[A, B], back: Map[B, A]) -> None:
        self.map, self._back = there, back

    @property
    def inverse(self) -> Identification[B, A]:
        """W ≅ V."""
        return Identification(self._back, self.map)

    def on(self, space: VectorSpace) -> Map[Any, Any]:
        """The isomorphism from a space built from V to the same one built from W."""
        require_space(space, "the argument of on")
        found = _induced(space, {self.map.domain: (self.map, self._back)})
        if found is None:
            raise SpaceMismatch(f"{space} is not built from {self.map.domain}; see .inverse")
        return found[0]

    @overload
    def __call__(self, thing: Vector[A]) -> Vector[B]: ...
    @overload
    def __call__(self, thing: Map[A, A]) -> Map[B, B]: ...
    @overload
    def __call__(self, thing: Subspace[A]) -> Subspace[B]: ...
    @overload
    def __call__(self, thing: Vector[Hom[Any, Any]] | Vector[Power[Any]]) -> Vector[Any]: ...
    @overload
    def __call__(self, thing: Vector[Tensor[Any, Any]] | Vector[DirectSum[Any]]) -> Vector[Any]: ...
    def __call__(self, thing: Any) -> Any:
        if isinstance(thing, Subspace):
            return image(self.on(thing.ambient), thing)
        return self.on(space_of(thing, "what is identified"))(thing)

    def describe(self) -> Notation:
        ends = self.map.domain.notation, self.map.codomain.notation
        return Template("{0} ≅ {1}", r"{0} \cong {1}")(*ends)


def identify(isomorphism: Map[A, B]) -> Identification[A, B]:
    """Treat V and W as one space, by way of an isomorphism V → W.

    >>> V, W = gf.Space("V", 2), gf.Space("W", 2)
    >>> same = gf.identify(gf.linear_map(V, W, [[0, 1], [1, 0]]))
    >>> same(gf.linear_map(V, V, [[1, 2], [3, 4]]))
    [4  3]
    [2  1] : W → W
    """
    hom_of(isomorphism, "identify")
    return Identification(isomorphism, inverse(isomorphism))


def induced_basis(space: A, *bases: Basis[Any]) -> Basis[A]:
    """The basis that a compound space gets from bases of its parts. Others keep their reference
    basis. The order is that of coordinates: [V, W] runs column by column.

    >>> V = gf.Space("V", 2)
    >>> B = gf.Basis([V.vector([1, 0]), V.vector([1, 1])])
    >>> gf.induced_basis(gf.Hom(V, V), B)[0]
    [1  -1]
    [0   0] : V → V
    """
    require_space(space, "the first argument of induced_basis")
    given: dict[VectorSpace, Isomorphism] = {}
    for basis in bases:
        if not isinstance(basis, Basis) or len(basis) != basis.space.dim or basis.space in given:
            raise InvalidData("induced_basis takes at most one Basis for each whole space")
        change = basis.combination @ reference_basis(basis.space).coordinates
        given[basis.space] = change, inverse(change)
        if _induced(space, {basis.space: given[basis.space]}) is None:
            raise SpaceMismatch(f"{space} is not built from {basis.space}, where a basis lies")
    reference, found = reference_basis(space), _induced(space, given)
    if found is None:
        return reference
    labels = labels_of(space, {basis.space: basis.labels for basis in bases})
    vectors = entrywise(found[0], len(reference))(reference.vectors)
    return basis_from(space, vectors.term, space, labels)

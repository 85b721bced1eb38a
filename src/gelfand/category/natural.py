"""A `NaturalTransformation` η : F ⇒ G gives a map F(V) → G(V) for every V, with no choice made.

That is what its squares say: F(f) ; η(W) = η(V) ; G(f) for every f : V → W.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, overload

from gelfand.category.arbitrary import composable
from gelfand.category.diagram import Diagram, Given, Hints
from gelfand.category.functor import Functor, require_arrow
from gelfand.category.pasting import AnyMap
from gelfand.core.checks import hom_of
from gelfand.core.constructors import A, B, Hom, Power
from gelfand.core.equality import surely_equal
from gelfand.core.spaces import R, Scalars, VectorSpace, require_name, require_space
from gelfand.core.vectors import Map
from gelfand.errors import GelfandError, InvalidData, SpaceMismatch
from gelfand.proof.statements.relations import listed
from gelfand.proof.verdicts import Verdict
from gelfand.terms.legs import Dim
from gelfand.theory.gelfand import design_transform, gelfand_transform


@dataclass(frozen=True, eq=False, repr=False)
class NaturalTransformation:
    """η : F ⇒ G, from the function that gives its component η(V) : F(V) → G(V).

    >>> same, triple = gf.Functor.identity(), gf.Functor.power(3)
    >>> copy = gf.NaturalTransformation(same, triple, lambda V: gf.repeat(V, 3), "δ")
    >>> copy.square(gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f"))
    f ; δ₃ = δ₃ ; f^⊕³ : V → W³
    >>> copy.prove().status
    'proved'
    """

    source: Functor
    target: Functor
    component: Callable[[Any], AnyMap]
    name: str = "η"

    def __post_init__(self) -> None:
        require_name(self.name, "a natural transformation")
        F, G = self.source, self.target
        if not (isinstance(F, Functor) and isinstance(G, Functor) and callable(self.component)):
            raise InvalidData(
                "a natural transformation needs two functors and a function from a space to a map, "
                "as in NaturalTransformation(F, G, lambda V: ...)"
            )
        if F.contravariant != G.contravariant:
            raise SpaceMismatch(
                f"no natural transformation leads from the {F} to the {G}: "
                "their arrows run opposite ways, so they make no square."
            )

    @overload
    @staticmethod
    def gelfand() -> _Gelfand[Scalars]: ...
    @overload
    @staticmethod
    def gelfand(W: B) -> _Gelfand[B]: ...
    @staticmethod
    def gelfand(W: VectorSpace = R) -> NaturalTransformation:
        """G : – ⇒ [[–, W], W], which takes x to x^.

        >>> gf.NaturalTransformation.gelfand(gf.Space("W"))
        G : – ⇒ [[–, W], W]
        """
        maps = Functor.hom_to(W)
        return _Gelfand(Functor.identity(), maps @ maps, lambda V: gelfand_transform(V, W), "G")

    @staticmethod
    def design(W: B, n: Dim) -> _Design[B]:
        """(–)^^ : –ⁿ ⇒ [[–, W], Wⁿ], which takes a sequence of inputs to its design map.

        >>> gf.NaturalTransformation.design(gf.Space("W"), 3)
        (–)^^ : –³ ⇒ [[–, W], W³]
        """
        designs = Functor.hom_to(W) >> Functor.hom_to(W**n)
        return _Design(Functor.power(n), designs, lambda V: design_transform(V, W, n), "(–)^^")

    def __call__(self, V: VectorSpace) -> AnyMap:
        """η(V) : F(V) → G(V)."""
        require_space(V, f"the argument of {self.name}")
        what, fix = f"the component of {self.name} at {V}", " Exchange the two functors."
        direct = require_arrow(self.component(V), self.source(V), self.target(V), what, fix)
        try:
            general = self._in_general(V)
        except (GelfandError, TypeError):  # It needs coordinates, so it has no proof to keep to.
            return direct
        if general.notation.text != direct.notation.text and not surely_equal(general, direct):
            raise InvalidData(
                f"{what} is {direct.notation.text}, but its formula for an arbitrary space gives "
                f"{general.notation.text}. The function must treat all spaces alike."
            )
        return general

    def _in_general(self, V: VectorSpace) -> AnyMap:
        """The component at an arbitrary space, with V put in its place. Asked about V itself,
        `isomorphism` could not tell it from a V that is part of the functors."""
        X = self._arbitrary(lambda f: self.component(f.domain), V).domain
        return self.component(X).subs({X: V})

    def _arbitrary(self, use: Callable[[AnyMap], object], given: object) -> AnyMap:
        euclidean = self.source.euclidean or self.target.euclidean
        return composable(1, use, given, euclidean=euclidean)[0]

    def __matmul__(self, first: NaturalTransformation) -> NaturalTransformation:
        """θ ∘ η : F ⇒ H, from η : F ⇒ G and θ : G ⇒ H."""
        if not isinstance(first, NaturalTransformation):
            return NotImplemented
        return NaturalTransformation(
            first.source, self.target, lambda V: self(V) @ first(V), f"{self.name} ∘ {first.name}"
        )

    def __rshift__(self, second: NaturalTransformation) -> NaturalTransformation:
        """η ; θ, which is θ ∘ η."""
        return second @ self if isinstance(second, NaturalTransformation) else NotImplemented

    def square(self, f: AnyMap) -> Diagram:
        """The naturality square at f : V → W."""
        hom = hom_of(f, "a naturality square")
        start, end = self.source._in_order(hom.domain, hom.codomain)
        return Diagram([self.source(f), self(end)], [self(start), self.target(f)])

    def prove(self, given: Given = (), hints: Hints = ()) -> Verdict:
        """Whether the square commutes at an arbitrary map between arbitrary spaces."""
        given = listed(given, "`given`")
        f = self._arbitrary(lambda f: self.square(f).cells, given)
        return self.square(f).prove(given, hints)

    def __repr__(self) -> str:
        return f"{self.name} : {self.source.name} ⇒ {self.target.name}"


# The built-in transformations, with the types of their components.


class _Gelfand(NaturalTransformation, Generic[B]):
    if TYPE_CHECKING:

        def __call__(self, V: A) -> Map[A, Hom[Hom[A, B], B]]: ...


class _Design(NaturalTransformation, Generic[B]):
    if TYPE_CHECKING:

        def __call__(self, V: A) -> Map[Power[A], Hom[Hom[A, B], Power[B]]]: ...

"""A `Functor` takes spaces to spaces and maps to maps, keeping identities and composites.

A contravariant one turns arrows round: it takes f : V → W to F(f) : F(W) → F(V).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from gelfand.category.arbitrary import composable
from gelfand.category.diagram import Diagram, Given, Hints
from gelfand.category.pasting import AnyMap
from gelfand.core.checks import hom_of
from gelfand.core.constructors import A, B, Hom, Power, Tensor
from gelfand.core.operations import as_written
from gelfand.core.spaces import R, Scalars, VectorSpace, require_name, require_space, same
from gelfand.core.vectors import Dual, Map, Vector
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.printing import notation
from gelfand.proof.statements.relations import listed
from gelfand.proof.verdicts import Verdict
from gelfand.terms.legs import Dim
from gelfand.theory.maps import dual_map, postcompose, precompose, tensor, then
from gelfand.theory.sums import entrywise

T = TypeVar("T")
X = TypeVar("X", bound=VectorSpace, covariant=True)  # the fixed space of a functor
SLOT = "–"  # where a functor's name takes its argument


@dataclass(frozen=True, eq=False, repr=False)
class Functor:
    """F, from what it does to a space and to a map. `F(V)`, `F(f)` and `F(diagram)` apply it.

    A `euclidean` functor is defined on spaces with an inner product only. `prove` shows that F is
    a functor.

    >>> twice = gf.Functor("– ⊗ –", lambda V: gf.Tensor(V, V), lambda f: gf.tensor(f, f))
    >>> twice(gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f"))
    f ⊗ f : V ⊗ V → W ⊗ W
    >>> twice.prove().status
    'proved'
    """

    name: str
    on_spaces: Callable[[Any], VectorSpace]
    on_maps: Callable[[AnyMap], AnyMap]
    _: KW_ONLY
    contravariant: bool = False
    euclidean: bool = False

    def __post_init__(self) -> None:
        require_name(self.name, "a functor")
        if not (callable(self.on_spaces) and callable(self.on_maps)):
            raise InvalidData("a functor needs two functions: one of a space and one of a map")

    @staticmethod
    def identity() -> _Identity:
        """V ↦ V.

        >>> gf.Functor.identity()(gf.Space("V"))
        V
        """
        return _Identity(SLOT, lambda V: V, lambda f: f)

    @staticmethod
    def dual() -> _HomTo[Scalars]:
        """V ↦ V*, which is contravariant.

        >>> gf.Functor.dual()(gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f"))
        f* : W* → V*
        """
        on_maps = partial(as_written, dual_map)
        return _HomTo(f"{SLOT}*", lambda V: V.dual, on_maps, contravariant=True)

    @staticmethod
    def double_dual() -> _DoubleDual:
        """V ↦ V**.

        >>> gf.Functor.double_dual()
        covariant functor –**
        """
        twice = Functor.dual() @ Functor.dual()
        return _DoubleDual(twice.name, twice.on_spaces, twice.on_maps)

    @staticmethod
    def hom_from(V: A) -> _HomFrom[A]:
        """Hom(V, –), which takes f to h ↦ f ∘ h.

        >>> gf.Functor.hom_from(gf.Space("V"))(gf.Space("W"))
        [V, W]
        """
        require_space(V, "the argument of hom_from")
        name = f"[{V.notation.text}, {SLOT}]"
        return _HomFrom(name, lambda U: Hom(V, U), lambda f: as_written(postcompose, V, f))

    @staticmethod
    def hom_to(W: B) -> _HomTo[B]:
        """Hom(–, W), which takes f to h ↦ h ∘ f and is contravariant.

        >>> gf.Functor.hom_to(gf.Space("W"))
        contravariant functor [–, W]
        """
        require_space(W, "the argument of hom_to")
        name, on_maps = f"[{SLOT}, {W.notation.text}]", lambda f: as_written(precompose, f, W)
        return _HomTo(name, lambda U: Hom(U, W), on_maps, contravariant=True)

    @staticmethod
    def power(n: Dim) -> _Power:
        """V ↦ Vⁿ, which applies a map to each entry. n may be a symbol.

        >>> gf.Functor.power(3)(gf.Space("V"))
        V³
        """
        name = notation.raised(notation.name(SLOT), notation.number((R**n).n)).text
        return _Power(name, lambda V: V**n, lambda f: as_written(entrywise, f, n))

    @staticmethod
    def tensor_with(V: A) -> _TensorWith[A]:
        """– ⊗ V, the left adjoint of Hom(V, –).

        >>> gf.Functor.tensor_with(gf.Space("V"))(gf.Space("U"))
        U ⊗ V
        """
        require_space(V, "the argument of tensor_with")
        name, one = f"({SLOT} ⊗ {V.notation.within(notation.Level.APPLICATION).text})", V.identity()
        return _TensorWith(name, lambda U: Tensor(U, V), lambda f: as_written(tensor, f, one))

    @overload
    def __call__(self, argument: Diagram, /) -> Diagram: ...
    @overload
    def __call__(self, argument: VectorSpace, /) -> Any: ...
    @overload
    def __call__(self, argument: AnyMap, /) -> AnyMap: ...
    def __call__(self, argument: Diagram | VectorSpace | AnyMap, /) -> object:
        if isinstance(argument, Diagram):
            return argument.transformed(self._at_map, reverse=self.contravariant)
        if isinstance(argument, VectorSpace):
            return self._at_space(argument)
        return self._at_map(argument)

    def _at_space(self, V: VectorSpace) -> VectorSpace:
        space = self.on_spaces(V)
        require_space(space, f"the value of the functor {self.name} at {V}")
        return space

    def _at_map(self, f: AnyMap) -> AnyMap:
        hom = hom_of(f, f"the functor {self.name}")
        source, target = self._in_order(self(hom.domain), self(hom.codomain))
        what = f"the functor {self.name} at {f.notation.text}"
        fix = f" If its arrows run the other way, pass contravariant={not self.contravariant}."
        return require_arrow(self.on_maps(f), source, target, what, fix)

    def _in_order(self, *parts: T) -> tuple[T, ...]:
        """Things along a path, in the order that their images have."""
        return parts[::-1] if self.contravariant else parts

    def __matmul__(self, first: Functor) -> Functor:
        """G ∘ F."""
        if not isinstance(first, Functor):
            return NotImplemented
        name = self.name if SLOT in self.name else f"{self.name}({SLOT})"
        return Functor(
            name.replace(SLOT, first.name),
            lambda V: self._at_space(first._at_space(V)),
            lambda f: self._at_map(first._at_map(f)),
            contravariant=self.contravariant != first.contravariant,
            euclidean=self.euclidean or first.euclidean,
        )

    def __rshift__(self, second: Functor) -> Functor:
        """F ; G, which is G ∘ F."""
        return second @ self if isinstance(second, Functor) else NotImplemented

    def identity_law(self, V: VectorSpace) -> Diagram:
        """F(1) = 1."""
        require_space(V, "the argument of identity_law")
        return Diagram([self(V.identity())], [])

    def composition_law(self, f: AnyMap, g: AnyMap) -> Diagram:
        """F(f ; g) = F(f) ; F(g), or F(g) ; F(f) if F is contravariant."""
        return Diagram([self(as_written(then, f, g))], self._in_order(self(f), self(g)))

    def prove(self, given: Given = (), hints: Hints = ()) -> Verdict:
        """Whether both laws hold, for arbitrary spaces and maps."""
        given = listed(given, "`given`")
        f, g = composable(2, self, given, euclidean=self.euclidean)
        return (self.identity_law(f.domain) & self.composition_law(f, g)).prove(given, hints)

    def __repr__(self) -> str:
        return f"{'contra' if self.contravariant else 'co'}variant functor {self.name}"


def require_arrow(f: object, source: A, target: B, what: str, fix: str) -> Map[A, B]:
    """What a user's function returned, checked to be a map of the right type."""
    if isinstance(f, Vector) and same(f.space, Hom(source, target)):
        return f
    found = f"an element of {f.space}" if isinstance(f, Vector) else type(f).__name__
    is_reversed = isinstance(f, Vector) and same(f.space, Hom(target, source))
    raise SpaceMismatch(
        f"{what} must be a map {source} → {target}, not {found}.{fix if is_reversed else ''}"
    )


# Python has no type variable for a functor, so each built-in one has a class that gives its types.


class _Identity(Functor):
    if TYPE_CHECKING:

        @overload
        def __call__(self, diagram: Diagram, /) -> Diagram: ...
        @overload
        def __call__(self, V: A, /) -> A: ...
        @overload
        def __call__(self, f: Map[A, B], /) -> Map[A, B]: ...
        def __call__(self, argument: object, /) -> object: ...


class _HomTo(Functor, Generic[X]):
    if TYPE_CHECKING:

        @overload
        def __call__(self, diagram: Diagram, /) -> Diagram: ...
        @overload
        def __call__(self, V: A, /) -> Hom[A, X]: ...
        @overload
        def __call__(self, f: Map[A, B], /) -> Map[Hom[B, X], Hom[A, X]]: ...
        def __call__(self, argument: object, /) -> object: ...


class _DoubleDual(Functor):
    if TYPE_CHECKING:

        @overload
        def __call__(self, diagram: Diagram, /) -> Diagram: ...
        @overload
        def __call__(self, V: A, /) -> Dual[Dual[A]]: ...
        @overload
        def __call__(self, f: Map[A, B], /) -> Map[Dual[Dual[A]], Dual[Dual[B]]]: ...
        def __call__(self, argument: object, /) -> object: ...


class _HomFrom(Functor, Generic[X]):
    if TYPE_CHECKING:

        @overload
        def __call__(self, diagram: Diagram, /) -> Diagram: ...
        @overload
        def __call__(self, V: A, /) -> Hom[X, A]: ...
        @overload
        def __call__(self, f: Map[A, B], /) -> Map[Hom[X, A], Hom[X, B]]: ...
        def __call__(self, argument: object, /) -> object: ...


class _Power(Functor):
    if TYPE_CHECKING:

        @overload
        def __call__(self, diagram: Diagram, /) -> Diagram: ...
        @overload
        def __call__(self, V: A, /) -> Power[A]: ...
        @overload
        def __call__(self, f: Map[A, B], /) -> Map[Power[A], Power[B]]: ...
        def __call__(self, argument: object, /) -> object: ...


class _TensorWith(Functor, Generic[X]):
    if TYPE_CHECKING:

        @overload
        def __call__(self, diagram: Diagram, /) -> Diagram: ...
        @overload
        def __call__(self, V: A, /) -> Tensor[A, X]: ...
        @overload
        def __call__(self, f: Map[A, B], /) -> Map[Tensor[A, X], Tensor[B, X]]: ...
        def __call__(self, argument: object, /) -> object: ...

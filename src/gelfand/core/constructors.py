"""Spaces from spaces: the exponential `Hom`, `Tensor`, `Power` and `DirectSum`.

Each inherits an inner product when its parts have one. None is silently identified with another:
`isomorphism` gives the canonical map where there is one.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, TypeVarTuple, overload

from gelfand.core import upward
from gelfand.core.operations import constructor
from gelfand.core.spaces import Form, VectorSpace, checked_dimension, require_space
from gelfand.core.written import Origin
from gelfand.evaluate.simplification import simplify
from gelfand.printing import signs
from gelfand.terms import wiring
from gelfand.terms.legs import Dim, Index, Legs, Union
from gelfand.terms.nodes import Blocks, Term

if TYPE_CHECKING:
    from gelfand.core.vectors import Vector

A = TypeVar("A", bound=VectorSpace)
B = TypeVar("B", bound=VectorSpace)
C = TypeVar("C", bound=VectorSpace)
D = TypeVar("D", bound=VectorSpace)
A_co = TypeVar("A_co", bound=VectorSpace, covariant=True)
B_co = TypeVar("B_co", bound=VectorSpace, covariant=True)
Summands_co = TypeVar("Summands_co", bound=tuple[Any, ...], covariant=True)
Rest = TypeVarTuple("Rest")


def _side_by_side(*parts: tuple[Term | None, Legs]) -> Term | None:
    """The tensor product of two maps, each given with its outputs."""
    if all(term is None for term, _ in parts):
        return None
    (f, left), (g, right) = ((term or wiring.identity(legs), legs) for term, legs in parts)
    return simplify(wiring.beside(f, len(f.legs) - len(left), g, len(g.legs) - len(right)))


@constructor("Hom", signs.exponential)
class Hom(VectorSpace, Generic[A_co, B_co]):
    """The exponential [V, W]: the space of linear maps V → W, of dimension dim V · dim W.

    >>> gf.Hom(gf.Space("V", 2), gf.Space("W", 3)).dim
    6
    """

    if TYPE_CHECKING:

        @property
        def domain(self) -> A_co: ...
        @property
        def codomain(self) -> B_co: ...

    def __init__(self, domain: A_co, codomain: B_co) -> None:
        require_space(domain, "the domain")
        require_space(codomain, "the codomain")
        parts = (domain, codomain)
        self._define(
            domain.legs + codomain.legs, ("Hom", *parts), Origin(self._constructor, parts), *parts
        )
        self.__dict__.update(domain=domain, codomain=codomain)

    @cached_property
    def dim(self) -> int:
        return self.domain.dim * self.codomain.dim

    def _form(self, kind: Form) -> Term | None:
        V, W = self.domain, self.codomain
        return _side_by_side((V.form(kind.dual), V.legs), (W.form(kind), W.legs))


@constructor("Tensor", signs.TENSOR_PRODUCT)
class Tensor(VectorSpace, Generic[A_co, B_co]):
    """The tensor product U ⊗ V.

    >>> U, V = gf.Space("U"), gf.Space("V")
    >>> gf.Tensor(U, V).element(U.symbol("u"), V.symbol("v"))
    u ⊗ v ∈ U ⊗ V
    """

    if TYPE_CHECKING:

        @property
        def left(self) -> A_co: ...
        @property
        def right(self) -> B_co: ...

    def __init__(self, left: A_co, right: B_co) -> None:
        parts = (left, right)
        for part in parts:
            require_space(part, "a factor of a tensor product")
        self._define(
            left.legs + right.legs, ("Tensor", *parts), Origin(self._constructor, parts), *parts
        )
        self.__dict__.update(left=left, right=right)

    @cached_property
    def dim(self) -> int:
        return self.left.dim * self.right.dim

    def _form(self, kind: Form) -> Term | None:
        return _side_by_side(*((part.form(kind), part.legs) for part in (self.left, self.right)))

    def element(self: Tensor[A, B], u: Vector[A], v: Vector[B]) -> Vector[Tensor[A, B]]:
        """u ⊗ v."""
        return upward.tensor_element(self, u, v)


@constructor("Power", signs.POWER)
class Power(VectorSpace, Generic[A_co]):
    """Wⁿ, written `W ** n`: sequences of n elements of W. n may be a symbol.

    >>> gf.Space("W", 2) ** 3
    W³
    """

    index: Index
    n: int

    if TYPE_CHECKING:

        @property
        def base(self) -> A_co: ...

    def __init__(self, base: A_co, n: Dim) -> None:
        require_space(base, "the base of a power")
        index = Index(n := checked_dimension(n, "the exponent of a space"))
        self._define(
            (index, *base.legs), ("Power", base, n), Origin(self._constructor, (base, n)), base
        )
        self.__dict__.update(base=base, n=n, index=index)

    @cached_property
    def dim(self) -> int:
        return self.n * self.base.dim

    def _form(self, kind: Form) -> Term | None:
        return _side_by_side((None, (self.index,)), (self.base.form(kind), self.base.legs))

    def injection(self: Power[A], i: int) -> Vector[Hom[A, Power[A]]]:
        """ιᵢ : W → Wⁿ, counting from 0."""
        return upward.injection(self, i)

    def projection(self: Power[A], i: int) -> Vector[Hom[Power[A], A]]:
        """πᵢ : Wⁿ → W, counting from 0."""
        return upward.component(self, i)


@constructor("DirectSum", signs.DIRECT_SUM)
class DirectSum(VectorSpace, Generic[Summands_co]):
    """U ⊕ V ⊕ …: both the product and the coproduct of its summands.

    >>> D = gf.DirectSum(gf.Space("U"), gf.Space("V"))
    >>> D.projection(1)
    π₁ : U ⊕ V → V
    """

    index: Union

    if TYPE_CHECKING:

        @property
        def summands(self) -> Summands_co: ...

    @overload
    def __init__(self: DirectSum[tuple[A]], a: A, /) -> None: ...
    @overload
    def __init__(self: DirectSum[tuple[A, B]], a: A, b: B, /) -> None: ...
    @overload
    def __init__(self: DirectSum[tuple[A, B, C]], a: A, b: B, c: C, /) -> None: ...
    @overload
    def __init__(self: DirectSum[tuple[A, B, C, D]], a: A, b: B, c: C, d: D, /) -> None: ...
    @overload
    def __init__(self: DirectSum[tuple[Any, ...]], *summands: VectorSpace) -> None: ...
    def __init__(self, *summands: VectorSpace) -> None:
        for summand in summands:
            require_space(summand, "a summand")
        index = Union(tuple(summand.legs for summand in summands))
        self._define(
            (index,), ("DirectSum", *summands), Origin(self._constructor, summands), *summands
        )
        self.__dict__.update(summands=summands, index=index)

    @cached_property
    def dim(self) -> int:
        return sum(summand.dim for summand in self.summands)

    def _form(self, kind: Form) -> Term | None:
        if all(summand.form(kind) is None for summand in self.summands):
            return None
        blocks = [(summand.form_or_wires(kind), len(summand.legs)) for summand in self.summands]
        inputs = Union(tuple(block.legs[: len(block.legs) - count] for block, count in blocks))
        rows = tuple(
            (i, wiring.then(block, wiring.injection(self.index, i), count))
            for i, (block, count) in enumerate(blocks)
        )
        return simplify(Blocks(inputs, rows, self.legs))

    @overload
    def element(
        self: DirectSum[tuple[A, B]], a: Vector[A], b: Vector[B], /
    ) -> Vector[DirectSum[tuple[A, B]]]: ...
    @overload
    def element(
        self: DirectSum[tuple[A, B, C]], a: Vector[A], b: Vector[B], c: Vector[C], /
    ) -> Vector[DirectSum[tuple[A, B, C]]]: ...
    @overload
    def element(self: DirectSum[tuple[A]], a: Vector[A], /) -> Vector[DirectSum[tuple[A]]]: ...
    @overload
    def element(
        self: DirectSum[tuple[A, B, C, D, *Rest]],
        a: Vector[A],
        b: Vector[B],
        c: Vector[C],
        d: Vector[D],
        /,
        *rest: Vector[Any],
    ) -> Vector[DirectSum[tuple[A, B, C, D, *Rest]]]: ...
    def element(self, *components: Vector[Any]) -> Vector[Any]:
        """(u, v, …) ∈ U ⊕ V ⊕ …."""
        return upward.sum_element(self, *components)

    @overload
    def injection(
        self: DirectSum[tuple[A, *Rest]], i: Literal[0]
    ) -> Vector[Hom[A, DirectSum[tuple[A, *Rest]]]]: ...
    @overload
    def injection(
        self: DirectSum[tuple[A, B, *Rest]], i: Literal[1]
    ) -> Vector[Hom[B, DirectSum[tuple[A, B, *Rest]]]]: ...
    @overload
    def injection(
        self: DirectSum[tuple[A, B, C, *Rest]], i: Literal[2]
    ) -> Vector[Hom[C, DirectSum[tuple[A, B, C, *Rest]]]]: ...
    @overload
    def injection(self: A, i: int) -> Vector[Hom[Any, A]]: ...
    def injection(self, i: int) -> Vector[Any]:
        """ιᵢ : Vᵢ → V₀ ⊕ V₁ ⊕ …, counting from 0."""
        return upward.injection(self, i)

    @overload
    def projection(
        self: DirectSum[tuple[A, *Rest]], i: Literal[0]
    ) -> Vector[Hom[DirectSum[tuple[A, *Rest]], A]]: ...
    @overload
    def projection(
        self: DirectSum[tuple[A, B, *Rest]], i: Literal[1]
    ) -> Vector[Hom[DirectSum[tuple[A, B, *Rest]], B]]: ...
    @overload
    def projection(
        self: DirectSum[tuple[A, B, C, *Rest]], i: Literal[2]
    ) -> Vector[Hom[DirectSum[tuple[A, B, C, *Rest]], C]]: ...
    @overload
    def projection(self: A, i: int) -> Vector[Hom[A, Any]]: ...
    def projection(self, i: int) -> Vector[Any]:
        """πᵢ : V₀ ⊕ V₁ ⊕ … → Vᵢ, counting from 0."""
        return upward.component(self, i)

"""`Vector`: an immutable element of a space. A map is an element of its Hom space.

To a type checker, `LinearMap[V, W]` is `Vector[Hom[V, W]]`, and methods say by the type of `self`
which vectors have them. This file is the interface; the operations live in their own modules.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gelfand.core import upward
from gelfand.core.constructors import A, B, C, Hom, Power
from gelfand.core.spaces import Assignment, Scalars, VectorSpace
from gelfand.core.written import Origin, Written, is_deep, made_by, replayed, steps_of
from gelfand.errors import SpaceMismatch
from gelfand.evaluate.intake import is_number
from gelfand.lazy import Expr
from gelfand.numerics.protocol import Array
from gelfand.printing.notation import Notation
from gelfand.terms.nodes import Data, Term

if TYPE_CHECKING:
    from gelfand.linear.bases import Basis
    from gelfand.theory.subspaces import Subspace

S = TypeVar("S", bound=VectorSpace)


class Expression(Protocol):
    """A SymPy expression, as far as a type checker needs to know."""

    def as_numer_denom(self) -> object: ...


Number: TypeAlias = "float | Fraction | Decimal | np.integer | np.floating | Expression"
Scalar: TypeAlias = "Vector[Scalars] | Number"
Map: TypeAlias = "Vector[Hom[A, B]]"
Dual: TypeAlias = Hom[A, Scalars]


class Vector(Written, Generic[S]):
    """v ∈ V: a symbol, an expression in symbols, or data.

    Make one with `V.symbol(name)` or `V.vector(coordinates)`.

    >>> V = gf.Space("V")
    >>> 2 * V.symbol("x") - V.symbol("y")
    2 x − y ∈ V
    """

    __slots__ = ("_metric", "origin", "space", "term")
    _op_priority = 100  # so that a SymPy scalar on the left leaves the product to us

    space: S
    term: Term
    _metric: Term | None  # its term as a metric, once it is known to be one

    def __reduce__(self) -> tuple[object, ...]:
        if is_deep(self):
            return replayed, (steps_of(self),)
        return element, (self.space, self.term, self.origin)

    def _with_origin(self, origin: Origin | None) -> Any:
        twin = element(self.space, self.term, origin)
        _set_metric(twin, self._metric)
        return twin

    def _is_plain(self) -> bool:
        return type(self.term) is Data and self.origin is None and not self.term.conditions

    def _is_constant(self) -> bool:
        return self.term.facts.concrete and not self.term.facts.domain.has_symbols

    def _placeholder(self) -> Notation:
        return upward.placeholder(self)

    def _letters(self) -> str:
        return upward.letters(self)

    def describe(self) -> Notation:
        return upward.describe(self)

    def _not_offered(self) -> Collection[str]:
        facts = self.term.facts
        return (
            *super()._not_offered(),
            *_ELSEWHERE,
            *(() if isinstance(self.space, Hom) else _ONLY_MAPS),
            *(() if facts.concrete and not self._has_unknowns() else ("to_numpy",)),
            *(() if facts.concrete and hasattr(self.space, "expression") else ("to_expr",)),
        )

    def _has_unknowns(self) -> bool:
        """Whether SymPy symbols are among its entries."""
        return self.term.facts.domain.has_symbols and bool(self.to_sympy().free_symbols)

    # Linear combinations

    @overload
    def __add__(self, other: Vector[S]) -> Vector[S]: ...
    @overload
    def __add__(self: Vector[Scalars], other: Number) -> Vector[Scalars]: ...
    def __add__(self, other: Vector[S] | Number) -> Vector[S] | Vector[Scalars]:
        return upward.add(self, other)

    def __radd__(self: Vector[Scalars], other: Number) -> Vector[Scalars]:
        return upward.add(other, self)

    @overload
    def __sub__(self, other: Vector[S]) -> Vector[S]: ...
    @overload
    def __sub__(self: Vector[Scalars], other: Number) -> Vector[Scalars]: ...
    def __sub__(self, other: Vector[S] | Number) -> Vector[S] | Vector[Scalars]:
        return upward.subtract(self, other)

    def __rsub__(self: Vector[Scalars], other: Number) -> Vector[Scalars]:
        return upward.subtract(other, self)

    def __neg__(self) -> Vector[S]:
        return upward.negate(self)

    def __pos__(self) -> Vector[S]:
        return self

    @overload
    def __mul__(self, other: Scalar) -> Vector[S]: ...
    @overload
    def __mul__(self: Vector[Scalars], other: Vector[A]) -> Vector[A]: ...
    def __mul__(self: Vector[Any], other: Any) -> Vector[Any]:
        if isinstance(self.space, Scalars) and isinstance(other, Vector):
            return upward.scale(self, other)
        return upward.scale(other, self)

    def __rmul__(self, other: Number) -> Vector[S]:
        return upward.scale(other, self)

    def __truediv__(self, other: Scalar) -> Vector[S]:
        return upward.divide(self, other)

    def __rtruediv__(self: Vector[Scalars], other: Number) -> Vector[Scalars]:
        return upward.divide(upward.as_scalar(other), self)

    @overload
    def __pow__(self: Vector[Scalars], exponent: Number) -> Vector[Scalars]: ...
    @overload
    def __pow__(self: Map[A, A], exponent: int) -> Map[A, A]: ...
    def __pow__(self: Vector[Any], exponent: object) -> Vector[Any]:
        return upward.power(self, exponent)

    def __rpow__(self: Vector[Scalars], base: Number) -> Vector[Scalars]:
        return upward.power(upward.as_scalar(base), self)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if dtype == np.dtype(object):
            return np.array(upward.entries(self), dtype)
        return np.asarray(self.to_numpy(), dtype)

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *operands: object, **options: object
    ) -> object:
        return upward.ufunc(ufunc, method, operands, options)

    # Maps

    @overload
    def __call__(self: Map[A, B], vector: Vector[A], /) -> Vector[B]: ...
    @overload
    def __call__(self: Map[Scalars, B], vector: Number, /) -> Vector[B]: ...
    @overload
    def __call__(self: Map[A, Hom[B, C]], u: Vector[A], v: Vector[B], /) -> Vector[C]: ...
    def __call__(self: Vector[Any], vector: Any, /, *more: Any) -> Vector[Any]:
        return reduce(upward.apply, more, upward.apply(self, vector))  # b(u, v) is b(u)(v)

    def __matmul__(self: Map[B, C], first: Map[A, B]) -> Map[A, C]:
        return upward.compose(self, first)

    def __rshift__(self: Map[A, B], second: Map[B, C]) -> Map[A, C]:
        return upward.then(self, second)

    @property
    def domain(self: Map[A, B]) -> A:
        """V, for f : V → W."""
        return upward.hom_of(self, ".domain").domain

    @property
    def codomain(self: Map[A, B]) -> B:
        """W, for f : V → W."""
        return upward.hom_of(self, ".codomain").codomain

    @property
    def dual(self: Map[A, B]) -> Map[Dual[B], Dual[A]]:
        """f* : W* → V*, which takes ψ to f ; ψ. It needs no inner product."""
        return upward.dual_map(self)

    @property
    def image(self: Map[A, B]) -> Subspace[B]:
        """Im f ≤ W."""
        return upward.image(self)

    @property
    def kernel(self: Map[A, B]) -> Subspace[A]:
        """ker f ≤ V."""
        return upward.kernel(self)

    @property
    def rank(self: Map[A, B]) -> int:
        """dim Im f. For an abstract map it is a scalar expression, but type checkers see an int."""
        count: int = upward.rank(self)
        return count

    # Sequences and direct sums

    @overload
    def __getitem__(self: Vector[Power[A]], i: int) -> Vector[A]: ...
    @overload
    def __getitem__(self: Vector[Power[A]], i: slice) -> Vector[Power[A]]: ...
    def __getitem__(self: Vector[Any], i: int | slice) -> Vector[Any]:
        if isinstance(i, slice):
            return upward.subsequence(self, i)
        return upward.entry(self, i)

    def __iter__(self: Vector[Power[A]]) -> Iterator[Vector[A]]:
        return (self[i] for i in range(upward.length(self)))

    # Scalars

    def __float__(self: Vector[Scalars]) -> float:
        return upward.to_float(self)

    def __int__(self: Vector[Scalars]) -> int:
        return int(upward.value(self))

    def __round__(self: Vector[Scalars], digits: int | None = None) -> Any:
        return round(upward.value(self), digits)

    def __floor__(self: Vector[Scalars]) -> int:
        return int(upward.value(self) // 1)

    def __ceil__(self: Vector[Scalars]) -> int:
        return -(-self).__floor__()

    def __abs__(self: Vector[Scalars]) -> Vector[Scalars]:
        return upward.absolute(self)

    def __lt__(self: Vector[Scalars], other: Scalar) -> bool:
        return upward.is_less(self, other, strictly=True)

    def __le__(self: Vector[Scalars], other: Scalar) -> bool:
        return upward.is_less(self, other, strictly=False)

    def __gt__(self: Vector[Scalars], other: Scalar) -> bool:
        return upward.is_less(other, self, strictly=True)

    def __ge__(self: Vector[Scalars], other: Scalar) -> bool:
        return upward.is_less(other, self, strictly=False)

    def __format__(self: Vector[Scalars], spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def as_entry(self) -> Any:
        """A scalar's value as a Python or SymPy number."""
        return upward.value(self)

    def _sympy_(self) -> Expr:
        return upward.for_sympy(self)

    # Equality

    def __eq__(self, other: object) -> bool:
        could_be_meant = isinstance(other, Vector | list | tuple) or hasattr(other, "shape")
        if not could_be_meant and not is_number(other):
            return NotImplemented
        return upward.equal(self, other)

    def __bool__(self) -> bool:
        return not upward.equal(self, 0)

    def __hash__(self) -> int:
        if not is_symbol(self):
            # SymPy's cache knows this error by its first words.
            raise TypeError("unhashable type: 'Vector'. Only symbols are, as keys for subs")
        assert self.origin
        return hash(self.origin.args)

    # Symbols and coordinates

    def named(self, name: str) -> Vector[S]:
        """The same vector, which formulas will call `name`.

        >>> V = gf.Space("V", 2)
        >>> gf.Hom(V, V).symbol("f")(V.vector([1, 2]).named("a"))
        f(a) ∈ V
        """
        return upward.named(self, name)

    def subs(self, values: Assignment) -> Vector[S]:
        """The expression with values for its symbols: vectors, coordinates, numbers, dimensions.

        Dimensions that the values imply need not be given.

        >>> V = gf.Space("V")
        >>> f, x = gf.Hom(V, V).symbol("f"), V.symbol("x")
        >>> f(f(x)).subs({f: [[1, 1], [0, 1]], x: [0, 1]})
        (2, 1) ∈ V
        """
        return upward.substitute(self, values)

    def to_numpy(
        self,
        basis: Basis[S] | None = None,
        *,
        domain: Basis[A] | None = None,
        codomain: Basis[B] | None = None,
    ) -> NDArray[np.float64]:
        """Its coordinates as floats. A map has one row per coordinate of its codomain, and an
        element of Wⁿ one row per entry.

        >>> gf.Space("V", 2).vector([1, 2]).to_numpy()
        array([1., 2.])
        """
        return upward.to_numpy(self, basis, domain, codomain)

    def to_sympy(
        self,
        basis: Basis[S] | None = None,
        *,
        domain: Basis[A] | None = None,
        codomain: Basis[B] | None = None,
    ) -> Expr:
        """Its coordinates as a SymPy matrix, or a scalar's value. Symbols get entry symbols, or
        make a matrix expression when dimensions are symbolic.

        >>> (gf.Space("V", 2).vector([1, 2]) / 3).to_sympy().T
        Matrix([[1/3, 2/3]])
        """
        return upward.to_sympy(self, basis, domain, codomain)

    def to_expr(self) -> Expr:
        """An element of a space of functions, as a SymPy expression."""
        if not hasattr(self.space, "expression"):
            raise SpaceMismatch(f"{self.space} is not a space of functions; use to_sympy()")
        return self.space.expression(self)


_ONLY_MAPS = ("domain", "codomain", "dual", "image", "kernel", "rank")
_ELSEWHERE = {  # what users of arrays try first
    "T": "f.dual, or adjoint(f) under an inner product",
    "shape": "v.space.dim, or f.codomain.dim and f.domain.dim",
    "dot": "inner(u, v) or f(v)",
    "inv": "inverse(f)",
    **{name: f"{name}(f)" for name in ("inverse", "adjoint", "trace", "det", "norm")},
}


def _signpost(name: str, instead: str) -> property:
    def refuse(vector: Vector[S]) -> None:
        raise AttributeError(f"vectors and maps have no .{name}; use {instead}")

    return property(refuse, doc=f"Use {instead}.")


for _name, _instead in _ELSEWHERE.items():
    setattr(Vector, _name, _signpost(_name, _instead))

if TYPE_CHECKING:
    LinearMap: TypeAlias = Vector[Hom[A, B]]
else:

    class LinearMap(Vector):
        """f : V → W, an element of [V, W]. `f(v)` applies it; `g @ f` and `f >> g` compose.

        >>> isinstance(gf.Space("V").identity(), gf.LinearMap)
        True
        """

        __slots__ = ()
        __class_getitem__ = classmethod(GenericAlias)


class _Sequence(Vector[Any]):
    """An element of Wⁿ has a length."""

    __slots__ = ()

    def __len__(self) -> int:
        return upward.length(self)


_CLASSES: dict[type, type] = {Hom: LinearMap, Power: _Sequence}
# A vector refuses assignment, and these are the quickest way past that.
_set_metric, _set_origin, _set_space, _set_term = (
    vars(Vector)[slot].__set__ for slot in Vector.__slots__
)


def element(space: S, term: Term, origin: Origin | None = None) -> Vector[S]:
    """The element of `space` that a term stands for. The caller must know that it is one."""
    vector: Vector[S] = object.__new__(_CLASSES.get(type(space), Vector))
    _set_space(vector, space)
    _set_term(vector, term)
    _set_origin(vector, origin)
    _set_metric(vector, None)
    return vector


def is_symbol(vector: Vector[S]) -> bool:
    """Whether it was made by `symbol`."""
    return made_by(vector) is upward.symbol

"""Spaces as values: the base `VectorSpace`, the named `Space` and `Euclidean`, and the scalars `R`.

A space lowers to `legs`. Whatever else it carries is one of the five maps in `Form`, and every
constructor builds those from its parts in the same way.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from numbers import Integral
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    Literal,
    LiteralString,
    Self,
    TypeAlias,
    TypeVar,
)

from gelfand.core import upward
from gelfand.core.operations import Constructor, constructor
from gelfand.core.written import Origin, Written
from gelfand.errors import InvalidData, NoInnerProduct, SpaceMismatch, TooLarge
from gelfand.evaluate import intake, inverses
from gelfand.lazy import sympy
from gelfand.printing import signs
from gelfand.printing.notation import Notation
from gelfand.terms import wiring
from gelfand.terms.legs import Atom, Dim, Legs, size
from gelfand.terms.nodes import Term

if TYPE_CHECKING:
    from gelfand.core.constructors import Hom, Power
    from gelfand.core.vectors import Vector
    from gelfand.linear.bases import Basis
    from gelfand.theory.quotients import Quotient
    from gelfand.theory.subspaces import Subspace

MAX_NESTING = 100  # Comparing two spaces recurses into their parts, within Python's stack.
MAX_NAMES = 100_000  # A part counts each time that it occurs, so n steps can make 2ⁿ.
_NEED_COORDINATES = ("at", "at_each", "basis", "functions", "vector")

Assignment: TypeAlias = Mapping[Any, object]
"""What `subs` takes: values for symbols, for SymPy symbols and for named spaces."""

Other = TypeVar("Other", bound="VectorSpace")
Name = TypeVar("Name", bound=LiteralString)


class Form(Enum):
    """The maps into its own legs that a space may carry. None stands for bare wires."""

    UNIT = "its identity, which for a subspace is a projection"
    GRAM = "its inner product"
    COGRAM = "the inverse of that"
    BASIS = "from coordinates to elements"
    COBASIS = "from coordinates to the dual basis"

    @property
    def dual(self) -> Form:
        """The form of V that serves as this form of V*."""
        pairs = {"GRAM": "COGRAM", "COGRAM": "GRAM", "BASIS": "COBASIS", "COBASIS": "BASIS"}
        return Form[pairs.get(self.name, self.name)]


class VectorSpace(Written):
    """Any real vector space of finite dimension: what `Space`, `Hom` and the rest have in common.

    >>> isinstance(gf.Space("V").dual, gf.VectorSpace)
    True
    """

    legs: Legs
    has_inner_product: bool
    is_free: bool  # no subspace or quotient is inside, so every tensor on its legs is an element
    _key: tuple[object, ...]
    _hash: int
    _nesting: int
    _names: int
    _constructor: ClassVar[Constructor]

    def __init_subclass__(cls) -> None:
        # A user's `class V(Space)` is a Space to certificates, and stays a V under `subs`.
        super().__init_subclass__()
        if inherited := getattr(cls, "_constructor", None):
            cls._constructor = Constructor(inherited.id, cls, inherited.sign)

    def _define(
        self, legs: Legs, key: tuple[object, ...], origin: Origin | None, *parts: VectorSpace
    ) -> None:
        nesting, names, metrized, free = 0, 1, True, True
        for part in parts:
            nesting, names = max(nesting, part._nesting + 1), names + part._names
            metrized, free = metrized and part.has_inner_product, free and part.is_free
        if nesting > MAX_NESTING or names > MAX_NAMES:
            raise TooLarge(
                f"a space may be nested {MAX_NESTING} deep and have {MAX_NAMES:,} parts. "
                "Give a part its own name, as in Space('X', part.dim)."
            )
        self.__dict__.update(
            legs=legs,
            origin=origin,
            has_inner_product=metrized,
            is_free=free,
            _key=key,
            _hash=hash(key),
            _nesting=nesting,
            _names=names,
            _forms={},
        )

    def __eq__(self, other: object) -> bool:
        return same(self, other) if isinstance(other, VectorSpace) else NotImplemented

    def __hash__(self) -> int:
        return self._hash

    def _matches(self, other: VectorSpace) -> bool:
        return self._key == other._key

    def __reduce__(self) -> tuple[object, ...]:
        assert self.origin
        return type(self), self.origin.args

    def describe(self) -> Notation:
        return upward.with_legend(self)

    def _not_offered(self) -> Collection[str]:
        return (*super()._not_offered(), *(() if isinstance(self.dim, int) else _NEED_COORDINATES))

    @cached_property
    def dim(self) -> int:
        """The dimension: an int, or a SymPy expression that type checkers take for one."""
        count: int = size(self.legs)
        return count

    @cached_property
    def labels(self) -> tuple[str, ...] | None:
        """The names of its reference basis, if it or one of its parts was given any."""
        return upward.labels_of(self)

    def form(self, kind: Form) -> Term | None:
        """One of the maps that it carries, as a term."""
        known: dict[Form, Term | None] = self.__dict__["_forms"]
        if kind not in known:
            plain = self.is_free and kind not in (Form.GRAM, Form.COGRAM)
            known[kind] = None if plain else self._form(kind)
        return known[kind]

    def _form(self, kind: Form) -> Term | None:
        return None

    def form_or_wires(self, kind: Form = Form.UNIT) -> Term:
        """One of the maps that it carries, with bare wires for None."""
        return self.form(kind) or wiring.identity(self.legs)

    @property
    def dual(self) -> Hom[Self, Scalars]:
        """V* = [V, ℝ].

        >>> gf.Space("V").dual.dual
        V**
        """
        return upward.Hom(self, R)

    def __pow__(self, n: Dim) -> Power[Self]:
        return upward.Power(self, n)

    def __truediv__(self, subspace: Subspace[Self]) -> Quotient[Self]:
        return upward.quotient(self, subspace)

    def __contains__(self, vector: Vector[Other]) -> bool:
        return same(self, upward.within(self, vector).space)

    def zero(self) -> Vector[Self]:
        """0 ∈ V.

        >>> gf.Space("V").zero()
        0 ∈ V
        """
        return upward.zero(self)

    def identity(self) -> Vector[Hom[Self, Self]]:
        """1 : V → V.

        >>> gf.Space("V").identity()
        1_V : V → V
        """
        return upward.identity(self)

    def symbol(self, name: str) -> Vector[Self]:
        """An arbitrary element x ∈ V.

        >>> gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f")
        f : V → W
        """
        return upward.symbol(self, name)

    def vector(self, coordinates: object, basis: Basis[Self] | None = None) -> Vector[Self]:
        """The element with these coordinates, in the reference basis or in `basis`.

        >>> gf.Space("V", 2).vector([1, 2])
        (1, 2) ∈ V
        """
        return upward.from_coordinates(self, coordinates, basis)

    def basis(self) -> Basis[Self]:
        """The reference basis: the arbitrary one in which coordinates are recorded.

        >>> gf.Space("V", 2).basis()[1]
        (0, 1) ∈ V
        """
        return upward.reference_basis(self)

    def subs(self, values: Assignment) -> Self:
        """The same space, with values for the symbols in it.

        >>> V = gf.Space("V")
        >>> (V**2).subs({V.dim: 3}).dim
        6
        """
        return upward.substitute(self, values)


def same(a: VectorSpace, b: VectorSpace) -> bool:
    """Whether two spaces are one type."""
    return a is b or (a._hash == b._hash and a._matches(b))


def require_space(space: object, role: str) -> VectorSpace:
    """Refuse what is not a space."""
    if not isinstance(space, VectorSpace):
        hint = " Did you mean its .space?" if hasattr(space, "space") else ""
        raise SpaceMismatch(
            f"{role} must be a space, such as Space('V', 3), not {type(space).__name__}.{hint}"
        )
    return space


def require_inner_product(space: VectorSpace, user: str) -> None:
    """Refuse a space in which nothing can be measured."""
    require_space(space, f"the argument of {user}")
    if not space.has_inner_product:
        raise NoInnerProduct(
            f"{user} needs an inner product on {space.notation.text}, which has none. "
            "Declare its spaces with Euclidean(name, dim) instead of Space."
        )


def dimension(name: str) -> int:
    """n ∈ ℕ, unknown: a SymPy symbol that is an integer ≥ 0. Type checkers see an int.

    >>> gf.Space("V") ** gf.dimension("n")
    Vⁿ
    """
    require_name(name, "a dimension")
    symbol: int = sympy.Symbol(name, integer=True, nonnegative=True)
    return symbol


def checked_dimension(value: Any, what: str) -> Dim:
    """A checked dimension: an int ≥ 0, or a SymPy expression that may be one."""
    if hasattr(value, "as_entry"):
        value = value.as_entry()
    if intake.is_sympy(value) and intake.is_number(value) and value.free_symbols:
        if not value.is_negative and value.is_integer is not False:
            return value
    elif isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0:
        return int(value)
    raise InvalidData(f"{what} must be an integer ≥ 0 or a SymPy symbol, not {value!r}")


def require_name(name: object, what: str) -> None:
    """Refuse what cannot be printed as a name."""
    if not isinstance(name, str) or not name.strip():
        raise InvalidData(f"{what} needs a name, such as 'V' or 'x', not {name!r}")


@constructor("Space", signs.argument(0))
class Space(VectorSpace, Generic[Name]):
    """A named space V, with no inner product and no preferred basis.

    Spaces are equal when their names, dimensions and metrics are. `dim` is a symbol if left out.
    `labels` name the reference basis in printed matrices.

    >>> gf.Space("V", 3) == gf.Space("W", 3)
    False
    >>> gf.Space("V").dim
    dim_V
    """

    name: str

    def __init__(
        self, name: Name | Literal[""] = "", dim: Dim = None, labels: Sequence[str] | None = None
    ) -> None:
        self._declare(name, dim, labels)

    def _declare(self, name: str, dim: Dim, labels: Sequence[str] | None, *metric: object) -> None:
        if isinstance(name, str) and not name and type(self) not in (Space, Euclidean):
            name = type(self).__name__
        require_name(name, "a space")
        if labels is not None:
            if not isinstance(labels, Iterable):
                raise InvalidData(f"the labels of {name} must be a list of names, not {labels!r}")
            labels = tuple(map(str, labels))
            dim = len(labels) if dim is None else dim
            if len(labels) != dim:
                raise InvalidData(f"{name} has dimension {dim}, but {len(labels)} labels")
        if dim is None:
            dim = dimension(f"dim_{name}")
        dim = checked_dimension(dim, f"the dimension of {name}")
        origin = Origin(self._constructor, (name, dim, *metric, labels))
        self._define((Atom(name, dim),), ("Space", name, dim, len(metric)), origin)
        self.__dict__.update(name=name, labels=labels, has_inner_product=bool(metric))

    def _matches(self, other: VectorSpace) -> bool:
        if self.labels and other.labels and self.labels != other.labels:
            pairs = zip(self.labels, other.labels, strict=False)
            moved = [pair for pair in pairs if pair[0] != pair[1]]
            if {a for a, _ in moved} & {b for _, b in moved}:
                return False  # one label at two places: position would pair unlike coordinates
        return super()._matches(other)


@constructor("Euclidean", signs.argument(0))
class Euclidean(Space[Name]):
    """A named space with an inner product, whose matrix in the reference basis is `gram`.

    `gram` is the identity if left out. It may also be a map V → V* on the bare `Space`.

    >>> W = gf.Euclidean("W", 2, gram=[[2, 0], [0, 1]])
    >>> gf.inner(W.vector([1, 1]), W.vector([1, 1]))
    3
    """

    gram: Vector[Any] | None

    def __init__(
        self,
        name: Name | Literal[""] = "",
        dim: Dim = None,
        gram: object = None,
        labels: Sequence[str] | None = None,
    ) -> None:
        if gram is not None:
            gram = upward.gram_map(name or type(self).__name__, dim, gram)
            dim = gram.domain.dim
        self._declare(name, dim, labels, gram)
        self.__dict__.update(gram=None if gram is None or upward.is_standard(gram) else gram)

    def _matches(self, other: VectorSpace) -> bool:
        if not isinstance(other, Euclidean) or not super()._matches(other):
            return False
        if self.gram is None or other.gram is None or self.gram is other.gram:
            return self.gram is other.gram
        return upward.surely_equal(self.gram, other.gram)

    def _form(self, kind: Form) -> Term | None:
        if self.gram is None:
            return None
        gram = upward.metric_term(self.gram)
        return gram if kind is Form.GRAM else inverses.pseudo_inverse(gram, 1)


@constructor("Scalars", signs.REALS)
class Scalars(VectorSpace):
    """The type of `R`, the space ℝ. Its elements scale vectors and act as numbers.

    >>> (gf.R.vector(1) / 3 + 1) ** 2
    16/9
    """

    def __init__(self) -> None:
        self._define((), ("Scalars",), Origin(self._constructor, ()))


R = Scalars()

"""Formulas: what was written, up to the arithmetic that goes without saying on a blackboard.

Sums and products of scalars are sorted and collected, composites lose their brackets and
identities, and scalars come to the front. ⟨u | v⟩ is ⟨v | u⟩, ‖v‖² is ⟨v | v⟩, rank f is dim Im f,
and tr 1 is dim V. Nothing is multiplied out. Equal formulas are one object.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from fractions import Fraction
from itertools import count
from typing import TypeAlias
from weakref import WeakValueDictionary

from gelfand.core import elements
from gelfand.core.constructors import DirectSum, Hom, Power, Tensor
from gelfand.core.elements import identity
from gelfand.core.spaces import Scalars
from gelfand.theory import maps, metrics, subspaces, sums

Rational: TypeAlias = int | Fraction
Head: TypeAlias = Hashable
"""An operation, a class of spaces, or a `Kind`."""


class Kind(Enum):
    """The heads that are no operation."""

    LEAF = auto()  # a symbol, data or a named space
    VARIABLE = auto()  # the same in a law
    SUM = auto()  # its label holds the coefficients
    PRODUCT = auto()  # scalars, and then perhaps one vector
    RECIPROCAL = auto()
    EXPLICIT = auto()  # an identity that is to be seen
    BOTTOM = auto()  # the zero subspace
    SUBSPACES = auto()  # the type of the subspaces of a space


_PLACES = count()
_BITS: dict[Head, int] = defaultdict(lambda: 1 << next(_PLACES))  # a new bit for each new head


def mask(*heads: Head) -> int:
    """A set of heads, as bits."""
    return sum(_BITS[head] for head in set(heads))


class Formula:
    """`head(*args)`, of a type that is itself a formula. Spaces and statements have none."""

    __slots__ = ("__weakref__", "args", "head", "heads", "label", "order", "type", "weight")

    def __init__(
        self, head: Head, args: tuple[Formula, ...], type: Formula | None, label: Hashable
    ) -> None:
        self.head, self.args, self.type, self.label = head, args, type, label
        self.heads = _BITS[head]
        for arg in args:
            if arg.type or not type:  # A vector does not speak of how its spaces are built.
                self.heads |= arg.heads
        self.weight = _weight(self)
        name = getattr(head, "id", None) or getattr(head, "name", "")
        self.order: tuple[object, ...] = (self.weight, name, str(label), *[a.order for a in args])
        """Lighter formulas come first, and no choice depends on where one lies in memory."""

    def __lt__(self, other: Formula) -> bool:
        return self.order < other.order

    @property
    def space(self) -> Formula:
        """Where a vector lies, or the space that a subspace is part of."""
        assert self.type
        return self.type.args[0] if self.type.head is Kind.SUBSPACES else self.type

    @property
    def is_subspace(self) -> bool:
        return self.type is not None and self.type.head is Kind.SUBSPACES

    @property
    def is_map(self) -> bool:
        return self.type is not None and self.type.head is Hom

    @property
    def is_zero(self) -> bool:
        return self.head is Kind.SUM and not self.args

    @property
    def domain(self) -> Formula:
        return self.space.args[0]

    @property
    def codomain(self) -> Formula:
        return self.space.args[1]


def _weight(f: Formula) -> float:
    """How long it looks. A letter weighs 4, and the marks on it little."""
    inside = sum([arg.weight for arg in f.args if arg.type])
    arithmetic = (maps.compose, Kind.SUM, Kind.PRODUCT, identity)
    is_compound = bool(inside) and f.args[0].head in arithmetic
    match f.head:
        case Kind.SUM:
            return inside + len(f.args)
        case Kind.PRODUCT | maps.compose | maps.apply:
            return inside or 1
        case elements.identity:
            return 2
        case metrics.adjoint | maps.dual_map:  # (g f)† is to be multiplied out.
            return 1.5 * inside + 2 if is_compound else inside + 1
        case maps.inverse | metrics.pinv | Kind.RECIPROCAL | subspaces.image | subspaces.kernel:
            return 3 + inside / 2  # (f† f)⁻¹ is read as one letter.
    if is_compound and f.type and not f.is_subspace and f.type is not REALS:
        return 2 + 2 * inside  # Cov(f ∘ x) is to be multiplied out too, if some law says how.
    return 2 + inside if inside else 4


_MADE: WeakValueDictionary[Hashable, Formula] = WeakValueDictionary()


def made(
    head: Head, args: Iterable[Formula] = (), type: Formula | None = None, label: Hashable = None
) -> Formula:
    """The one formula with these parts, as they stand."""
    key = (head, tuple(args), type, label)
    found = _MADE.get(key)
    if found is None:
        found = _MADE[key] = Formula(*key)
    return found


REALS = made(Scalars)
ONE = made(Kind.PRODUCT, (), REALS)

Terms: TypeAlias = dict[Formula, Rational]


def hom(domain: Formula, codomain: Formula) -> Formula:
    """[V, W]."""
    return made(Hom, (domain, codomain))


def zero(space: Formula) -> Formula:
    """0 ∈ V."""
    return made(Kind.SUM, (), space, ())


def unit(space: Formula) -> Formula:
    """1 : V → V."""
    return made(identity, (space,), hom(space, space))


def subspace(head: Head, ambient: Formula, *args: Formula) -> Formula:
    """A subspace of V."""
    return formula(head, args, made(Kind.SUBSPACES, (ambient,)))


def bottom(space: Formula) -> Formula:
    """0 ≤ V."""
    return subspace(Kind.BOTTOM, space, space)


def top(space: Formula) -> Formula:
    """V ≤ V."""
    return subspace(subspaces.whole, space, space)


def image(f: Formula) -> Formula:
    """Im f."""
    return subspace(subspaces.image, f.codomain, f)


def kernel(f: Formula) -> Formula:
    """ker f."""
    return subspace(subspaces.kernel, f.domain, f)


def adjoint(f: Formula) -> Formula:
    """f†."""
    return formula(metrics.adjoint, (f,), hom(f.codomain, f.domain))


def dual(f: Formula) -> Formula:
    """f*."""
    return formula(maps.dual_map, (f,), hom(hom(f.codomain, REALS), hom(f.domain, REALS)))


def element(space: Formula, *components: Formula) -> Formula:
    """(u, v) ∈ U ⊕ V, or u ⊗ v ∈ U ⊗ V."""
    head = maps.tensor_element if space.head is Tensor else sums.sum_element
    return made(head, (space, *components), space)


def inner(u: Formula, v: Formula) -> Formula:
    """⟨u | v⟩."""
    return formula(metrics.inner, (u, v), REALS)


def terms(f: Formula) -> Terms:
    """The summands of a formula, with their coefficients."""
    if f.head is not Kind.SUM:
        return {f: 1}
    assert isinstance(f.label, tuple)
    return dict(zip(f.args, f.label, strict=True))


def total(parts: Iterable[tuple[Formula, Rational]], space: Formula) -> Formula:
    """Σ cᵢ fᵢ."""
    found: Terms = {}
    for part, c in parts:
        for term, d in terms(part).items():
            found[term] = found.get(term, 0) + c * d
    kept = sorted([term for term, c in found.items() if c])
    if len(kept) == 1 and found[kept[0]] == 1:
        return kept[0]
    coefficients = [found[term] for term in kept]
    label = tuple([c.numerator if c.denominator == 1 else c for c in coefficients])
    return made(Kind.SUM, kept, space, label)


def difference(a: Formula, b: Formula) -> Formula:
    """a − b."""
    return total([(a, 1), (b, -1)], a.space)


def number(c: Rational) -> Formula:
    """c ∈ ℝ."""
    return total([(ONE, c)], REALS)


def as_number(f: Formula) -> Rational | None:
    """c, if the formula is that number."""
    return terms(f).get(ONE, 0) if f.type is REALS and terms(f).keys() <= {ONE} else None


def split(f: Formula) -> tuple[Rational, list[Formula], Formula | None]:
    """The number, the other scalars and the vector whose product it is."""
    c: Rational = 1
    if f.head is Kind.SUM and len(f.args) == 1:
        ((f, c),) = terms(f).items()
    parts = list(f.args) if f.head is Kind.PRODUCT else [f]
    return (c, parts, None) if f.type is REALS else (c, parts[:-1], parts[-1])


def product(factors: Iterable[Formula], space: Formula, c: Rational = 1) -> Formula:
    """A product of scalars and at most one vector."""
    scalars: list[Formula] = []
    vectors: list[Formula] = []
    for factor in factors:
        if factor.is_zero:
            return zero(space)
        d, own, vector = split(factor)
        c, scalars = c * d, scalars + own
        if vector:
            vectors = [vector]
    for length in {s for s in scalars if s.head is metrics.norm and len(s.args) == 1}:
        while scalars.count(length) > 1:
            scalars.remove(length)
            scalars[scalars.index(length)] = inner(length.args[0], length.args[0])
    parts = sorted(scalars) + vectors
    bare = parts[0] if len(parts) == 1 else made(Kind.PRODUCT, parts, space)
    return bare if c == 1 else total([(bare, c)], space)


def letters(f: Formula) -> tuple[Formula, ...]:
    """The maps whose composite it is, the last to act first."""
    if f.head is identity:
        return ()
    return f.args if f.head is maps.compose else (f,)


def composite(*factors: Formula) -> Formula:
    """f₀ ∘ f₁ ∘ …, of at least one map."""
    space = hom(factors[-1].domain, factors[0].codomain)
    word: list[Formula] = []
    scalars: list[Formula] = []
    c: Rational = 1
    for factor in factors:
        if factor.head is Kind.SUM or factor.head is Kind.PRODUCT:
            if factor.is_zero:
                return zero(space)
            d, own, bare = split(factor)
            c, scalars, factor = c * d, scalars + own, bare or factor
        word += letters(factor)
    word = word or [unit(space.args[0])]
    whole = word[0] if len(word) == 1 else made(maps.compose, word, space)
    return product([*scalars, whole], space, c) if scalars or c != 1 else whole


def applied(f: Formula, x: Formula) -> Formula:
    """f(x), where f(g(v)) is (f ∘ g)(v)."""
    space = f.codomain
    if f.is_zero or x.is_zero:
        return zero(space)
    (c, outer, g), (d, scalars, v) = split(f), split(x)
    assert g
    if v is None:  # f : ℝ → W
        v = ONE
    elif v.head is maps.apply:
        g, v = composite(g, v.args[0]), v.args[1]
    value = v if g.head is identity else made(maps.apply, (g, v), space)
    scalars, c = outer + scalars, c * d
    return product([*scalars, value], space, c) if scalars or c != 1 else value


def dimension(space: Formula) -> Formula:
    """dim V, from the dimensions of its parts."""
    args = space.args
    if space.head in (Hom, Tensor):
        return product(map(dimension, args), REALS)
    if space.head is Power:
        return product([args[1], dimension(args[0])], REALS)
    if space.head is DirectSum:
        return total([(dimension(summand), 1) for summand in args], REALS)
    if space.head is subspaces.whole:
        return dimension(args[0])
    if space.head is Kind.LEAF and args:
        return args[0]
    if space.head is Kind.BOTTOM:
        return zero(REALS)
    return ONE if space is REALS else made(subspaces.dim, (space,), REALS)


def is_symmetric(head: Head) -> bool:
    """Whether its first two arguments may change places."""
    return head in (metrics.inner, subspaces.subspace_sum, subspaces.intersection)


def formula(
    head: Head, args: Sequence[Formula], type: Formula | None, label: Hashable = None
) -> Formula:
    """`head(*args)`, with the arithmetic done that goes without saying."""
    if head is maps.compose:
        return composite(*args)
    if head is maps.apply:
        return applied(*args)
    if head is subspaces.dim:
        return dimension(*args)
    if head is maps.trace and args[0].head is identity:
        return dimension(args[0].domain)
    if type and head is Kind.SUM and isinstance(label, tuple):
        return total(zip(args, label, strict=True), type)
    if type and head is Kind.PRODUCT:
        return product(args, type)
    c = as_number(args[0]) if head is Kind.RECIPROCAL else None
    if c:
        return number(1 / Fraction(c))
    if type and head is subspaces.image and len(args) == 1 and args[0].is_zero:
        return bottom(type.args[0])
    if type and head in (metrics.adjoint, maps.dual_map) and args[0].is_zero:
        return zero(type)
    if is_symmetric(head):
        args = [*sorted(args[:2]), *args[2:]]
    return made(head, args, type, label)


def with_argument(f: Formula, k: int, new: Formula) -> Formula:
    """The same formula with another k-th argument."""
    return formula(f.head, (*f.args[:k], new, *f.args[k + 1 :]), f.type, f.label)


def replaced(f: Formula, values: Mapping[Formula, Formula]) -> Formula:
    """The formula with other things in the place of some of its leaves, in its types too."""
    if f in values or not (f.args or f.type):
        return values.get(f, f)
    args = [replaced(arg, values) for arg in f.args]
    return formula(f.head, args, f.type and replaced(f.type, values), f.label)


def parts(*formulas: Formula) -> Iterator[Formula]:
    """The vectors and subspaces in some formulas, each once and after its own parts."""
    seen: set[Formula] = set()

    def visit(f: Formula) -> Iterator[Formula]:
        if f not in seen:
            seen.add(f)
            for arg in f.args:
                yield from visit(arg)
            if f.type:
                yield f

    for f in formulas:
        yield from visit(f)

"""The closed set of nodes. A term is a tensor in abstract index notation.

A map is a term whose first `split` legs are its inputs and whose other legs are its outputs. A
metric is a map from some legs to the same legs; None stands for the identity. Terms are
immutable, shared freely, and compared by identity.

    Symbol, Data    leaves
    Network         products summed over shared indices: composites, tensors, traces, wires
    Sum             a rational linear combination
    Blocks          components in a direct sum: pairs, injections
    Primitive       anything that is not multilinear: an inverse, a root, a determinant
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self, TypeAlias, assert_never

from gelfand.lazy import Expr
from gelfand.numerics.domains import RATIONALS, Domain, join
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array, Conditions
from gelfand.terms.legs import Index, Legs, Union, is_sized

if TYPE_CHECKING:
    from gelfand.evaluate.accuracy.twins import Twins
    from gelfand.evaluate.primitives import Inverse, Operator

Labels: TypeAlias = tuple[int, ...]
Factor: TypeAlias = tuple["Term", Labels]


class Facts(NamedTuple):
    """What holds of a whole term, known without walking it."""

    abstract: bool  # some leaf is a Symbol
    sized: bool  # every dimension is a number
    domain: Domain
    depth: int
    weight: int  # how many nodes, a shared one counted each time; capped to stay a machine word

    @property
    def concrete(self) -> bool:
        """Whether it has entries."""
        return self.sized and not self.abstract


@dataclass(frozen=True, eq=False)
class Symbol:
    """An arbitrary tensor. Two with the same name, legs and `sort` are the same one."""

    name: str
    legs: Legs
    sort: Any  # the space, which tells apart symbols whose spaces have the same legs

    @property
    def facts(self) -> Facts:
        return Facts(True, is_sized(self.legs), RATIONALS, 0, 1)


@cache
def _facts_of_data(domain: Domain) -> Facts:
    return Facts(False, True, domain, 0, 1)


@dataclass(frozen=True, eq=False, init=False, slots=True)
class Data:
    """Entries, in an array with one axis per leg that nobody writes to.

    Symbolic entries hold provided that no expression in `conditions` vanishes. Float entries are
    known to a relative `precision`. Computed ones also have `twins` that show their rounding, or
    the absolute `error` that the routine which computed them has stated. `cache` holds what can be
    computed again from all that, such as factors.
    """

    array: Array
    legs: Legs
    domain: Domain
    conditions: Conditions
    precision: float
    error: float | Array | None
    twins: Twins | None
    cache: dict[Hashable, Any] = field(init=False)  # new after `replace`

    def __init__(
        self,
        array: Array,
        legs: Legs,
        domain: Domain,
        conditions: Conditions = frozenset(),
        precision: float = EPSILON,
        error: float | Array | None = None,
        twins: Twins | None = None,
    ) -> None:
        _set_array(self, array)
        _set_legs(self, legs)
        _set_domain(self, domain)
        _set_conditions(self, conditions)
        _set_precision(self, precision)
        _set_error(self, error)
        _set_twins(self, twins)
        _set_cache(self, {})

    @property
    def facts(self) -> Facts:
        return _facts_of_data(self.domain)

    def __reduce__(self) -> tuple[object, ...]:
        return Data, tuple(getattr(self, own.name) for own in fields(self) if own.init)


# The constructor that a frozen dataclass is given would take a fifth of a 3 × 3 product's time.
_setters = [vars(Data)[own.name].__set__ for own in fields(Data)]
_set_array, _set_legs, _set_domain, _set_conditions = _setters[:4]
_set_precision, _set_error, _set_twins, _set_cache = _setters[4:]


@dataclass(frozen=True, eq=False, repr=False)
class _Branch:
    legs: Legs = field(init=False)
    facts: Facts = field(init=False)

    def _derive(self, legs: Legs, mentioned: Legs, terms: list[Term]) -> None:
        abstract, sized, depth, weight = False, is_sized(mentioned), 0, 1
        kind: Domain = RATIONALS
        for term in terms:
            is_abstract, has_sizes, its_domain, its_depth, its_weight = term.facts
            abstract, sized = abstract or is_abstract, sized and has_sizes
            kind = kind if its_domain is kind else join(kind, its_domain)
            depth = its_depth if its_depth > depth else depth
            weight += its_weight
        facts = Facts(abstract, sized, kind, depth + 1, min(weight, 2**62))
        self.__dict__.update(legs=legs, facts=facts)


@dataclass(frozen=True, eq=False, repr=False)
class Network(_Branch):
    """The product of the factors, summed over every label that is not in `output`.

    Label i runs over the leg `wires[i]` and may occur any number of times. So the output (0, 0)
    alone is an identity, with a factor labelled (0,) it is a diagonal map, and a label that
    occurs nowhere is a loop, which is worth its dimension.
    """

    factors: tuple[Factor, ...]
    output: Labels
    wires: Legs

    def __post_init__(self) -> None:
        self._derive(tuple([self.wires[i] for i in self.output]), self.wires, children(self))


@dataclass(frozen=True, eq=False, repr=False)
class Sum(_Branch):
    """Σ cᵢ tᵢ with rational cᵢ. The empty sum is zero. Other scalars are factors of networks."""

    terms: tuple[tuple[Fraction | int, Term], ...]
    over: Legs

    def __post_init__(self) -> None:
        self._derive(self.over, self.over, children(self))


@dataclass(frozen=True, eq=False, repr=False)
class Blocks(_Branch):
    """A tensor with legs (leg, *rest), by its components along the direct sum `leg`.

    The part at i has summand i's legs and then `rest`. A missing part is zero.
    """

    leg: Index | Union
    parts: tuple[tuple[int, Term], ...]
    rest: Legs

    def __post_init__(self) -> None:
        legs = (self.leg, *self.rest)
        self._derive(legs, legs, children(self))


class Exporter(Protocol):
    """What a primitive may ask for, in order to write itself as a SymPy matrix expression."""

    def map(self, term: Term, split: int) -> Expr:
        """The matrix of a map."""

    def whole(self, matrix: Expr, term: Term, split: int) -> object:
        """The answer that a term has this matrix, or this value if it is a scalar."""

    def root(self, matrix: Expr, is_scalar: bool) -> Expr:
        """The positive root of a matrix."""

    def inverted(self, term: Inverse | Operator) -> object:
        """The answer for a generalized inverse or a projection, one tensor factor at a time."""


@dataclass(frozen=True, eq=False, repr=False)
class Primitive(_Branch):
    """A function of tensors that wiring cannot express. A subclass lists its operands as fields.

    It supplies each interpretation below, or refuses it in so many words. On data it needs none,
    because `subs` runs the operation that made it again. The prover takes it for some function of
    its operands, unless the kernel has axioms for it.
    """

    id: ClassVar[str]
    operands: tuple[Term, ...] = field(init=False)
    options: tuple[Hashable, ...] = field(init=False)
    """Its other fields, with a gap for each operand."""

    def __post_init__(self) -> None:
        held = [getattr(self, own.name) for own in fields(self) if own.init]
        flat = [part for value in held for part in (value if type(value) is tuple else (value,))]
        operands = tuple([t for t in flat if isinstance(t, Term)])
        options = tuple([... if isinstance(t, Term) else t for t in flat])
        self.__dict__.update(operands=operands, options=options)
        self._derive(self.result_legs(), (), children(self))

    def with_operands(self, new: Iterator[Term]) -> Self:
        """The same function of other terms."""

        def renewed(value: object) -> object:
            if type(value) is tuple:
                return tuple(map(renewed, value))
            return next(new) if isinstance(value, Term) else value

        return type(self)(*(renewed(getattr(self, own.name)) for own in fields(self) if own.init))

    @abstractmethod
    def result_legs(self) -> Legs:
        """Its type."""

    @abstractmethod
    def sample(self, values: Mapping[Term, Array]) -> Array:
        """Its value where its operands are these small arrays of floats, or `Undefined`. This only
        screens candidates for a counterexample."""

    @abstractmethod
    def export(self, to: Exporter) -> object:
        """Itself for SymPy."""


Term: TypeAlias = Symbol | Data | Network | Sum | Blocks | Primitive


def have_data(*terms: Term | None) -> bool:
    """Whether all that are given have entries."""
    return all(term is None or term.facts.concrete for term in terms)


def children(term: Term) -> list[Term]:
    """The terms that a node is made of."""
    match term:
        case Network():
            return [factor for factor, _ in term.factors]
        case Sum():
            return [summand for _, summand in term.terms]
        case Symbol() | Data():
            return []
        case Blocks():
            return [part for _, part in term.parts]
        case Primitive():
            return list(term.operands)
        case _:
            assert_never(term)


def with_children(term: Term, new: Sequence[Term]) -> Term:
    """The same node, made of other terms. They come in the order of `children`."""
    rest = iter(new)
    match term:
        case Network():
            return replace(term, factors=tuple([(next(rest), own) for _, own in term.factors]))
        case Sum():
            return replace(term, terms=tuple([(c, next(rest)) for c, _ in term.terms]))
        case Symbol() | Data():
            return term
        case Blocks():
            return replace(term, parts=tuple([(i, next(rest)) for i, _ in term.parts]))
        case Primitive():
            return term.with_operands(rest)
        case _:
            assert_never(term)

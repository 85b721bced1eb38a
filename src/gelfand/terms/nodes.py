"""The closed set of nodes. A term is a tensor in abstract index notation.

A map is a term whose first `split` legs are its inputs and whose other legs are its outputs. A
metric is a map from some legs to the same legs; None stands for the identity. Terms are
immutable, shared freely, and compared by identity.

    Symbol, Data         leaves
    Network              products summed over shared indices: composites, tensors, traces, wires
    Sum                  a rational linear combination
    Blocks               components in a direct sum: pairs, injections
    Inverse, Solver      generalized inverses: the canonical one, and a backend's choice
    Projector            the orthogonal projection onto an image
    Root, Definite       the positive root; the promise that a form is a metric
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, assert_never

from gelfand.terms.legs import Index, Legs, Union, is_sized

Labels: TypeAlias = tuple[int, ...]
Factor: TypeAlias = tuple["Term", Labels]

EPSILON = 2.0**-52


class Field(IntEnum):
    """Where entries lie. Arithmetic on two of these lands in the later one."""

    RATIONAL = 0
    CONSTANT = 1  # exact, but not rational: √2, π
    FLOAT = 2
    SYMBOLIC = 3


class Facts(NamedTuple):
    """What holds of a whole term, known without walking it."""

    abstract: bool  # some leaf is a Symbol
    sized: bool  # every dimension is a number
    field: Field
    depth: int
    weight: int  # how many nodes, a shared one counted each time

    @property
    def concrete(self) -> bool:
        """Whether a backend can give its entries."""
        return self.sized and not self.abstract


@dataclass(frozen=True, eq=False)
class Symbol:
    """An arbitrary tensor. Two with the same name, legs and `sort` are the same one."""

    name: str
    legs: Legs
    sort: Any  # the space, which tells apart symbols whose spaces have the same legs

    @property
    def facts(self) -> Facts:
        return Facts(True, is_sized(self.legs), Field.RATIONAL, 0, 1)


_DATA_FACTS = {kind: Facts(False, True, kind, 0, 1) for kind in Field}


@dataclass(eq=False, slots=True)
class Data:
    """Entries, in an array with one axis per leg that nobody writes to.

    Symbolic entries hold provided that no expression in `conditions` vanishes. Float entries are
    known to a relative `precision`. Computed ones also have `twins` that show their rounding, or
    the absolute `error` that the routine which computed them has stated.
    """

    array: Any
    legs: Legs
    field: Field
    conditions: frozenset[Any] = frozenset()
    precision: float = EPSILON
    error: Any = None
    twins: Any = None
    cache: dict[Any, Any] | None = None

    @property
    def facts(self) -> Facts:
        return _DATA_FACTS[self.field]

    def __reduce__(self) -> tuple[Any, ...]:
        # Factors are recomputed, not stored.
        return Data, tuple(
            getattr(self, name) for name in Data.__dataclass_fields__ if name != "cache"
        )


@dataclass(frozen=True, eq=False, repr=False)
class _Branch:
    legs: Legs = field(init=False)
    facts: Facts = field(init=False)

    def _derive(self, legs: Legs, mentioned: Legs, terms: list[Term]) -> None:
        abstract, sized, kind, depth, weight = False, is_sized(mentioned), Field.RATIONAL, 0, 1
        for term in terms:
            is_abstract, has_sizes, its_field, its_depth, its_weight = term.facts
            abstract, sized = abstract or is_abstract, sized and has_sizes
            kind = its_field if its_field > kind else kind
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


@dataclass(frozen=True, eq=False, repr=False)
class Inverse(_Branch):
    """The Moore–Penrose inverse of a map that has no entries yet, under the two metrics.

    With `units` it is promised to be a two-sided inverse: the composites with `of` are these two
    terms, the identities of the domain and of the codomain.
    """

    of: Term
    split: int
    domain_metric: Term | None = None
    codomain_metric: Term | None = None
    units: tuple[Term, Term] | None = None

    def __post_init__(self) -> None:
        self._derive(self.of.legs[self.split :] + self.of.legs[: self.split], (), children(self))


@dataclass(frozen=True, eq=False, repr=False)
class Solver(_Branch):
    """Some g for which f g is the orthogonal projection. For data: a backend's, held as factors."""

    of: Term
    split: int
    metric: Term | None

    def __post_init__(self) -> None:
        self._derive(self.of.legs[self.split :] + self.of.legs[: self.split], (), children(self))


@dataclass(frozen=True, eq=False, repr=False)
class Projector(_Branch):
    """f f⁺, the orthogonal projection onto the image of f; with `complement`, 1 − f f⁺."""

    of: Term
    split: int
    metric: Term | None = None
    complement: bool = False

    def __post_init__(self) -> None:
        self._derive(2 * self.of.legs[self.split :], (), children(self))


@dataclass(frozen=True, eq=False, repr=False)
class Root(_Branch):
    """The positive root of a map without entries, promised semidefinite under the metric."""

    of: Term
    metric: Term | None = None

    def __post_init__(self) -> None:
        self._derive(self.of.legs, (), children(self))


@dataclass(frozen=True, eq=False, repr=False)
class Definite(_Branch):
    """`of` itself, promised symmetric and positive definite on the image of the identity `unit`."""

    of: Term
    unit: Term

    def __post_init__(self) -> None:
        self._derive(self.of.legs, (), children(self))


Term: TypeAlias = (
    Symbol | Data | Network | Sum | Blocks | Inverse | Solver | Projector | Root | Definite
)


def children(term: Term) -> list[Term]:
    """The terms that a node is made of."""
    held: tuple[Term | None, ...]
    match term:
        case Network():
            return [factor for factor, _ in term.factors]
        case Sum():
            return [summand for _, summand in term.terms]
        case Symbol() | Data():
            return []
        case Blocks():
            return [part for _, part in term.parts]
        case Inverse():
            held = (term.of, term.domain_metric, term.codomain_metric, *(term.units or ()))
        case Solver() | Projector() | Root():
            held = (term.of, term.metric)
        case Definite():
            held = (term.of, term.unit)
        case _:
            assert_never(term)
    return [child for child in held if child is not None]


def with_children(term: Term, new: Sequence[Term]) -> Term:
    """The same node, made of other terms. They come in the order of `children`."""
    rest = iter(new)

    def next_for(old: Term | None) -> Term | None:
        return None if old is None else next(rest)

    match term:
        case Network():
            return replace(term, factors=tuple([(next(rest), own) for _, own in term.factors]))
        case Sum():
            return replace(term, terms=tuple([(c, next(rest)) for c, _ in term.terms]))
        case Symbol() | Data():
            return term
        case Blocks():
            return replace(term, parts=tuple([(i, next(rest)) for i, _ in term.parts]))
        case Inverse():
            of, metrics = next(rest), map(next_for, (term.domain_metric, term.codomain_metric))
            before, after = metrics
            return Inverse(of, term.split, before, after, term.units and (next(rest), next(rest)))
        case Solver() | Projector() | Root():
            return replace(term, of=next(rest), metric=next_for(term.metric))
        case Definite():
            return Definite(*new)
        case _:
            assert_never(term)

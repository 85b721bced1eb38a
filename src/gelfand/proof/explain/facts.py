"""Facts, each with what it rests on, and what statements mean."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from gelfand.proof.explain.syntax import (
    REALS,
    Formula,
    Kind,
    adjoint,
    applied,
    as_number,
    bottom,
    difference,
    image,
    kernel,
    made,
    top,
    zero,
)
from gelfand.proof.statements import relations
from gelfand.theory import subspaces, sums
from gelfand.walk import postorder

_LINE = 60  # the weight of a formula that fills a line


class Role(Enum):
    """How a fact came to be known, which decides how it is shown."""

    HYPOTHESIS = auto()
    IMPLIED = auto()  # by writing an inverse, a root or a metric
    SILENT = auto()  # It has no line: those who need it cite its reasons.
    STEP = auto()
    LET = auto()  # a general element, for the time being
    CHOICE = auto()  # something that its reasons say exists, or with none, a name


class Link(NamedTuple):
    """`= result`, in a chain of equalities."""

    result: Formula
    reasons: tuple[Fact, ...]

    @property
    def names(self) -> frozenset[Fact | str]:
        """Its reasons as they are cited: all instances of one law are alike."""
        return frozenset(r.law if r.role is Role.SILENT and r.law else r for r in self.reasons)

    @property
    def is_routine(self) -> bool:
        """Whether it only multiplies out."""
        return all(is_routine(reason.law) for reason in self.reasons)

    def replaces(self, before: Formula) -> list[Formula]:
        """The sides of its equations that it may have replaced in a formula, the likelier first."""
        equations = [r.claim.args for r in self.reasons if r.claim.head is relations.Eq]
        is_shorter = self.result.weight <= before.weight
        return [f for sides in equations for f in sorted(sides, reverse=is_shorter)]


@dataclass(frozen=True, eq=False)
class Fact:
    """`claim`, by its `reasons` and the `law` of that name, or by a `chain` from `start`.

    A LET or a CHOICE brings in `new` symbols. A step that speaks of all elements `closes` its LETs.
    A member of an image or a sum is shown as the sum of its `pieces`. The variables of the law are
    `bound` to what it is used for. A fact that `is_suggested` counts as costing nothing.
    """

    claim: Formula
    role: Role = Role.STEP
    reasons: tuple[Fact, ...] = ()
    law: str = ""
    start: Formula | None = None
    chain: tuple[Link, ...] = ()
    new: tuple[Formula, ...] = ()
    closes: tuple[Fact, ...] = ()
    pieces: tuple[Formula, ...] = ()
    bound: Mapping[Formula, Formula] | None = None
    is_suggested: bool = False

    @property
    def is_shown(self) -> bool:
        """Whether it has a line."""
        return self.role not in (Role.HYPOTHESIS, Role.SILENT)

    @property
    def formulas(self) -> list[Formula]:
        """What its lines show."""
        if self.start and self.chain:
            return [self.start, *(link.result for link in self.chain)]
        return [self.claim]

    @property
    def is_stated(self) -> bool:
        """Whether it is more than an instance of laws."""
        return self.role is not Role.SILENT or any(reason.is_stated for reason in self.reasons)

    @property
    def grounds(self) -> tuple[Fact, ...]:
        """All that it cites."""
        return self.reasons + tuple(reason for link in self.chain for reason in link.reasons)

    @cached_property
    def length(self) -> float:
        """The lines of its proof, where a long one counts for more."""
        paid = postorder(self, lambda fact: () if fact.is_suggested else fact.closes + fact.grounds)
        shown = [fact for fact in paid if fact.is_shown and not fact.is_suggested]
        rows = [f for fact in shown for f in (fact.formulas[1:] if fact.chain else fact.formulas)]
        return sum(1 + f.weight / _LINE for f in rows)

    @property
    def proof(self) -> Iterator[Fact]:
        """All that it rests on, and then itself."""
        return postorder(self, lambda fact: (*fact.closes, *fact.grounds))


TIDYING = {"adjoint_comp", "adjoint_id", "adjoint_adjoint", "dual_comp", "dual_id"}
"""The laws that bring an adjoint or a dual down to single letters."""


def is_routine(law: str) -> bool:
    """Whether a law only multiplies out."""
    return law in TIDYING or law.endswith(("linear", "linearity"))


def is_statement(f: Formula) -> bool:
    """Whether it is a claim, and not a vector or a space."""
    return f.head in relations.KINDS


def equal(a: Formula, b: Formula) -> Formula:
    """a = b."""
    return made(relations.Eq, (a, b))


def at_most(a: Formula, b: Formula) -> Formula:
    """a ≤ b."""
    return made(relations.Le, (a, b))


def within(small: Formula, large: Formula) -> Formula:
    """S ⊆ T."""
    return made(relations.included, (small, large))


def member(v: Formula, subspace: Formula) -> Formula:
    """v ∈ S."""
    return made(relations.lies_in, (v, subspace))


def together(*claims: Formula) -> Formula:
    """All of them."""
    claims = tuple(dict.fromkeys(claims))
    return claims[0] if len(claims) == 1 else made(relations.all_of, claims)


def meaning(claim: Formula) -> list[Formula] | None:
    """The simpler statements that a statement is short for, if it is."""
    args = claim.args
    match claim.head:
        case relations.all_of:
            return list(args)
        case relations.Eq if args[0].is_subspace:
            return [within(*args), within(*args[::-1])]
        case relations.Eq if args[0].head is sums.sum_element and args[1].is_zero:
            return [equal(v, zero(v.space)) for v in args[0].args[1:]]
        case relations.Eq if args[0].head is args[1].head is sums.sum_element:
            return list(map(equal, args[0].args[1:], args[1].args[1:]))
        case relations.injective:
            return [within(kernel(args[0]), bottom(args[0].domain))]
        case relations.surjective:
            return [within(top(args[0].codomain), image(args[0]))]
        case relations.invertible if args[0].is_map:
            return [made(relations.injective, args), made(relations.surjective, args)]
        case relations.self_adjoint if args[0].is_map and args[0].domain is args[0].codomain:
            return [equal(adjoint(args[0]), args[0])]
        case relations.positive_semidefinite:
            return [at_most(zero(args[0].space), args[0])]
        case relations.positive_definite if args[0].is_map:
            return [made(relations.positive_semidefinite, args), made(relations.injective, args)]
        case relations.positive_definite | relations.Lt:
            low, high = args if len(args) == 2 else (zero(REALS), *args)
            return [at_most(low, high), made(relations.invertible, (difference(high, low),))]
        case relations.included if args[0].head is subspaces.subspace_sum:
            return [within(summand, args[1]) for summand in args[0].args]
        case relations.included if args[1].head is subspaces.intersection:
            return [within(args[0], part) for part in args[1].args]
        case relations.lies_in:
            return _membership(*args)
    return None


def _membership(v: Formula, S: Formula) -> list[Formula] | None:
    match S.head:
        case subspaces.kernel:
            return [equal(applied(S.args[0], v), zero(S.args[0].codomain))]
        case subspaces.intersection:
            return [member(v, part) for part in S.args]
        case subspaces.preimage:
            return [member(applied(S.args[0], v), S.args[1])]
        case Kind.BOTTOM:
            return [equal(v, zero(v.space))]
    return None


def is_evident(claim: Formula) -> bool:
    """Whether it needs no mention: a = a, S ⊆ V, 0 ∈ S and their like."""
    match claim.head, claim.args:
        case relations.all_of, claims:
            return all(map(is_evident, claims))
        case relations.Eq, (a, b):
            return a is b
        case relations.Le | relations.Lt, (a, b):
            is_less = a.type is REALS and (as_number(difference(b, a)) or 0) > 0
            return is_less or (a is b and claim.head is relations.Le)
        case relations.invertible, (c,):
            return bool(as_number(c))
        case relations.included, (small, large):
            return small is large or small.head is Kind.BOTTOM or large.head is subspaces.whole
        case relations.lies_in, (v, S):
            return v.is_zero or S.head is subspaces.whole
    return False


def readings(claim: Formula) -> Iterator[Formula]:
    """A claim, and the same with its sides exchanged or brought together, or in other words."""
    yield claim
    if claim.head is relations.Eq:
        yield equal(*claim.args[::-1])
    if claim.head in (relations.Eq, relations.Le) and not claim.args[0].is_subspace:
        a, b = claim.args
        if claim.head is relations.Eq and not (a.is_zero or b.is_zero):
            yield equal(difference(a, b), zero(a.space))
        elif claim.head is relations.Le and not a.is_zero:
            yield at_most(zero(a.space), difference(b, a))
        elif claim.head is relations.Le and b.is_map:
            yield made(relations.positive_semidefinite, (b,))


def stated(proof: Fact, claim: Formula) -> Fact:
    """A proof whose last line is a claim that it gives at once."""
    are_equations = proof.claim.head is claim.head is relations.Eq
    is_turned = are_equations and proof.claim.args == claim.args[::-1]
    if proof.role is Role.SILENT or (proof.role is Role.STEP and is_turned):
        return replace(proof, claim=claim, role=Role.STEP)
    if proof.role is Role.STEP and proof.claim is claim:
        return proof
    return Fact(claim, reasons=(proof,))

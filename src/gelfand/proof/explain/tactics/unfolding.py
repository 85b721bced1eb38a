"""Tactics that go back to a definition: what a claim is short for, and what a map does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gelfand.core.constructors import DirectSum, Tensor
from gelfand.proof.explain.book import ARITHMETIC, SPECIAL, sum_of_heads
from gelfand.proof.explain.facts import (
    Fact,
    Role,
    at_most,
    equal,
    is_evident,
    meaning,
    readings,
    together,
)
from gelfand.proof.explain.reading import is_euclidean
from gelfand.proof.explain.syntax import (
    REALS,
    Formula,
    Kind,
    adjoint,
    applied,
    inner,
    mask,
    parts,
    top,
    zero,
)
from gelfand.proof.explain.tactics.goals import Goal
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics


def unfold(goal: Goal) -> Iterator[Fact]:
    """Prove what the goal is short for."""
    claims = meaning(goal.claim)
    if not claims:
        return
    facts = goal.prove_all(claims, in_turn=claims[0].head is relations.Eq)
    if not facts:
        return
    first, *others = [fact for fact in facts if fact.law or not is_evident(fact.claim)] or facts
    is_zero = goal.claim.head is relations.lies_in and goal.claim.args[1].head is Kind.BOTTOM
    is_order = first.claim.head in (relations.included, relations.Le)
    if is_zero and first.claim in readings(claims[0]):
        yield first
    elif not others and first.role is Role.STEP and is_order and first.claim in claims:
        yield replace(first, claim=goal.claim)  # "ker f ⊆ 0, so f is injective" is said once.
    else:
        yield goal.so(*facts)


def evaluate_at_an_element(goal: Goal) -> Iterator[Fact]:
    """Maps are equal if they agree at every element, and vectors if every inner product does."""
    if goal.claim.head is not relations.Eq or goal.claim.args[0].is_subspace:
        return
    context, (a, b) = goal.context, goal.claim.args
    is_last_resort = goal.depth > 1
    if a.is_map and (is_last_resort or _suggests_elements(goal)):
        # The products u ⊗ v span a tensor product.
        v, new = context.symbols(a.domain, is_split=a.domain.head in (Tensor, DirectSum))
        yield from goal.for_all(_let(*new), equal(applied(a, v), applied(b, v)))
    elif a.type is not REALS and is_euclidean(a.space) and (is_last_resort or _needs_pairing(goal)):
        v = context.fresh(a.space)
        right = zero(REALS) if b.is_zero else inner(b, v)
        yield from goal.for_all(_let(v), equal(inner(a, v), right))


def evaluate_the_form(goal: Goal) -> Iterator[Fact]:
    """A map is semidefinite if it is self-adjoint and ⟨v | f v⟩ is never negative."""
    if goal.claim.head is not relations.Le or not goal.depth:
        return
    low, f = goal.claim.args
    if not low.is_zero or not f.is_map or f.domain is not f.codomain:
        return
    if symmetry := goal.prove(equal(adjoint(f), f), cost=1):
        v, _, new = goal.context.general(top(f.domain))
        for fact in goal.for_all(_let(*new), at_most(zero(REALS), inner(v, applied(f, v)))):
            yield goal.so(*fact.reasons, symmetry, closes=fact.closes)


def _let(*symbols: Formula) -> Fact:
    return Fact(together(), Role.LET, new=symbols)


def _suggests_elements(goal: Goal) -> bool:
    """Whether there is an outline, an inclusion, or an operation that is known by its values."""
    shown = [claim for claim, fact in goal.context.known.items() if fact.role is not Role.SILENT]
    has_inclusion = any(claim.head is relations.included for claim in shown)
    operations = sum_of_heads(goal.claim) & ~ARITHMETIC & ~mask(maps.inverse, metrics.pinv)
    return bool(goal.context.outline or has_inclusion or operations)


def _needs_pairing(goal: Goal) -> bool:
    """Whether it has an adjoint that no law multiplies out."""
    adjoints = [f.args[0] for f in parts(goal.claim) if f.head is metrics.adjoint]
    return any(f.args and f.head not in SPECIAL and f.head is not Kind.LEAF for f in adjoints)

"""Completing the square: a ≤ b, because b is a plus what cannot be negative."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from gelfand.core.elements import identity
from gelfand.proof.explain.facts import Fact, at_most, equal, stated
from gelfand.proof.explain.reading import is_euclidean
from gelfand.proof.explain.syntax import (
    REALS,
    Formula,
    Kind,
    adjoint,
    applied,
    composite,
    difference,
    hom,
    inner,
    letters,
    mask,
    parts,
    product,
    split,
    terms,
    total,
    unit,
    zero,
)
from gelfand.proof.explain.tactics.chasing import expressions
from gelfand.proof.explain.tactics.combinations import positive_combination
from gelfand.proof.explain.tactics.goals import Goal
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics, subspaces

_BASES = 6  # of the goal's own expressions, the lightest
_SQUARE = 10  # what a square costs beside its weight, so that fewer are preferred
_WORDS = (4, 10, 20)  # expressions that a square may subtract, as the effort grows


def complete_the_square(goal: Goal) -> Iterator[Fact]:
    """For scalars the squares are ⟨w | w⟩, and for maps D ∘ D†, each perhaps with a weight."""
    if goal.claim.head is not relations.Le:
        return
    context, (low, high) = goal.context, goal.claim.args
    if low.heads & high.heads & mask(subspaces.dim):  # That is for counting.
        return
    normal = context.calculator.normal
    known = [c.args[1] for c in context.known if c.head is relations.Le and c.args[0].is_zero]
    summands = [f for f in known if f.type is low.type]
    for roots in filter(None, _roots(goal)):
        summands += [square for root in roots for square in _squares(root, low.space, known)]
        rows = [terms(normal(f)) for f in summands]
        costs = [_SQUARE + f.weight for f in summands]
        found = positive_combination(terms(normal(difference(high, low))), rows, costs)
        if found is not None:
            whole = total([(low, 1), *((summands[k], c) for k, c in found.items())], low.space)
            signs = [at_most(zero(low.space), summands[k]) for k in found]
            facts = None if goal.claim in signs else goal.prove_all([equal(high, whole), *signs])
            if facts:
                equation = [] if high is whole else [stated(facts[0], equal(high, whole))]
                yield goal.so(*equation, *facts[1:])
            return


def _roots(goal: Goal) -> Iterator[list[Formula]]:
    """What might be squared: first what the goal has under squares, then that less something."""
    context, space = goal.context, goal.claim.args[0].space
    sides = [context.calculator.without_blocks(side) for side in goal.claim.args]
    expanded = [term for side in sides for term in terms(context.laws.expanded(side).result)]
    if space is REALS:
        written = [arg for f in parts(*sides) if f.head is metrics.inner for arg in f.args[:2]]
        factors = [f for term in expanded for f in split(term)[1]]
        forms = [g for f in factors if f.head is metrics.inner for g in context.calculator.forms(f)]
        products = [g.args for g in forms if g.head is metrics.inner]
        hidden = [u for u, v, *_ in products if _point(u) is _point(v)]
        found = written + [f for f in factors if f.head is not metrics.inner]
    else:
        words = [letters(split(term)[2] or term) for term in expanded]
        found = [composite(*word[:k]) for word in words for k in range(1, len(word))]
        one = unit(space.args[0])
        hidden = [one, difference(sides[1], sides[0])]
        if one in expanded:
            found += [term for term in expanded if term.head in (identity, maps.compose)]
    bases = sorted(set(found))[:_BASES]
    pairs = [(u, v) for u, v in combinations(bases, 2) if u.type is v.type]
    yield bases + sorted(set(hidden))[:_BASES]
    yield [f for f in context.subjects if f.head is maps.apply and space is REALS][:_BASES]
    yield [difference(v, u) for u, v in pairs]
    yield [total([(u, 1), (v, 1)], u.space) for u, v in pairs]
    for u in bases:
        if u.type is not REALS:
            others = expressions(context, u.space, _WORDS[goal.effort - 1])
            new = [v for v in others if v not in bases]
            yield from ([total([(u, 1), (v, sign)], u.space)] for sign in (-1, 1) for v in new)


def _point(v: Formula) -> Formula:
    return v.args[1] if v.head is maps.apply else v


def _squares(root: Formula, space: Formula, positive: list[Formula]) -> Iterator[Formula]:
    """The square of a vector or a map, bare and under each known weight."""
    if root.type is REALS:
        yield product([root, root], REALS)
    elif is_euclidean(root.space):
        inside = root.space if space is REALS else root.domain
        weights = [unit(inside), *(f for f in positive if f.type is hom(inside, inside))]
        scalars = [c for c in positive if c.type is REALS and c.head is Kind.LEAF]
        for weight in weights:
            if space is REALS:
                square = inner(root, applied(weight, root))
            else:
                square = composite(root, weight, root if root.head is identity else adjoint(root))
            yield square
            yield from (product([c, square], space) for c in scalars)

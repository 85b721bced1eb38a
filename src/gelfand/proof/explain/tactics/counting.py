"""Counting dimensions: the goal is a sum of instances of rank–nullity and its kin."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, permutations

from gelfand.core.constructors import Hom
from gelfand.core.elements import identity
from gelfand.proof.explain.facts import Fact, Role, at_most, equal, is_evident, readings, within
from gelfand.proof.explain.syntax import (
    ONE,
    REALS,
    Formula,
    Head,
    Terms,
    bottom,
    difference,
    dimension,
    image,
    parts,
    split,
    subspace,
    terms,
    top,
    total,
)
from gelfand.proof.explain.tactics.combinations import positive_combination
from gelfand.proof.explain.tactics.goals import Goal
from gelfand.proof.statements import relations
from gelfand.theory import subspaces

_SIGNS: dict[Head, tuple[int, ...]] = {
    relations.Eq: (1, -1),
    relations.Le: (1,),
    relations.Lt: (1,),
}
_GROWTH = (4, 4, 12)  # by how much a new subspace may outweigh the one that suggested it
_PAIRS = 12  # of subspaces, between which an inclusion is looked for


def count_dimensions(goal: Goal) -> Iterator[Fact]:
    """An equation or an inequality between dimensions."""
    claim = goal.claim
    if claim.head not in _SIGNS or claim.args[0].type is not REALS or not _counts(goal, claim):
        return
    if not goal.context.laws.may_count:
        return
    facts: dict[Formula, Fact] = {}
    for more in _stages(goal):
        facts = {fact.claim: fact for fact in more if not is_evident(fact.claim)} | facts
        if (used := _sum_of(goal, list(facts.values()))) is not None:
            # An inequality that is an equation is said to be one.
            equation = replace(goal, claim=equal(*claim.args))
            best = equation if claim.head is relations.Le and _sum_of(equation, used) else goal
            is_direct = len(used) == 1 and best.claim in readings(used[0].claim)
            yield used[0] if is_direct else best.so(*map(_shown, used))
            return


def _counts(goal: Goal, claim: Formula) -> bool:
    """Whether it speaks of dimensions alone."""
    spaces = [space for f in goal.context.subjects for space in _named_spaces(f.space)]
    sizes = {size for space in spaces for size in parts(dimension(space))}
    sides = [term for side in claim.args for term in terms(goal.context.laws.expanded(side).result)]
    return all(f.head is subspaces.dim or f in sizes for term in sides for f in split(term)[1])


def _named_spaces(space: Formula) -> Iterator[Formula]:
    yield space
    for part in space.args if space.head is Hom else ():
        yield from _named_spaces(part)


def _shown(fact: Fact) -> Fact:
    return replace(fact, role=Role.STEP) if fact.role is Role.SILENT else fact


def _stages(goal: Goal) -> Iterator[list[Fact]]:
    """More and more facts: about the subspaces at hand, about those that these mention, and from
    inclusions that have to be proved."""
    context = goal.context
    yield [
        f
        for c, f in context.known.items()
        if c is f.claim and c.head in _SIGNS and c.args[0].type is REALS
    ]
    yield [
        Fact(equal(*map(dimension, c.args)), reasons=(fact,))
        for c, fact in context.known.items()
        if fact.is_stated and _equates_subspaces(c, fact)
    ]
    lemmas = [fact.claim for fact in context.known.values() if fact.is_suggested]
    written = list(parts(goal.claim, *context.written, *lemmas))
    own = [f for f in written if f.is_subspace]
    spaces = dict.fromkeys(own + [image(f) for f in written if f.is_map and f.head is not identity])
    for growth in _GROWTH[: goal.effort + 1]:
        found = _by_laws(goal, spaces, growth)
        spaces |= dict.fromkeys(f for fact in found for f in parts(fact.claim) if f.is_subspace)
        yield found + list(_simplified(goal, spaces))
    if goal.depth and context.laws.has("dim_mono"):
        alike = [(S, T) for S, T in combinations(own, 2) if S.type is T.type][: goal.effort + 1]
        sums = [subspace(subspaces.subspace_sum, S.space, S, T) for S, T in alike]
        spaces |= dict.fromkeys([*sums, *(top(S.space) for S in spaces)])
        pairs = [(S, T) for S, T in permutations(list(spaces), 2) if S.type is T.type]
        pairs.sort(
            key=lambda pair: (
                sum(S not in own + sums for S in pair),
                pair[0].weight + pair[1].weight,
            )
        )
        claims = [within(S, T) for S, T in pairs[: _PAIRS * goal.effort]]
        claims += [
            equal(subspace(subspaces.intersection, S.space, S, T), bottom(S.space))
            for S, T in alike
        ]
        proved = [(claim, goal.prove(claim, cost=goal.depth)) for claim in claims]
        yield (
            _by_laws(goal, sums, 0)
            + [
                Fact(at_most(*map(dimension, claim.args)), reasons=(fact,), law="dim_mono")
                for claim, fact in proved
                if fact and claim.head is relations.included
            ]
            + [
                Fact(
                    equal(
                        dimension(total_), total([(dimension(S), 1) for S in total_.args], REALS)
                    ),
                    reasons=(fact,),
                    law="dim_sup_of_disjoint",
                )
                for total_, (_, fact) in zip(sums, proved[len(proved) - len(sums) :], strict=True)
                if fact and context.laws.has("dim_sup_of_disjoint")
            ]
        )


def _equates_subspaces(claim: Formula, fact: Fact) -> bool:
    """Whether it says S = T, which S ⊆ 0 and V ⊆ T do."""
    if claim.head is relations.included:
        return is_evident(within(*claim.args[::-1]))
    return claim is fact.claim and claim.head is relations.Eq and claim.args[0].is_subspace


def _by_laws(goal: Goal, spaces: Iterable[Formula], growth: float) -> list[Fact]:
    """What the laws say of the dimensions of some subspaces, also by equating two of them."""
    found: list[Fact] = []
    for clause in goal.context.laws.clauses:
        claim = clause.claim
        if clause.is_about_dimensions and claim.head in _SIGNS:
            found += goal.context.instances(clause, spaces, growth)
        elif claim.head is relations.Eq and claim.args[0].is_subspace and goal.depth:
            for fact in goal.context.instances(clause, spaces, min(growth, _GROWTH[0])):
                found.append(Fact(equal(*map(dimension, fact.claim.args)), reasons=(fact,)))
    return found


def _simplified(goal: Goal, spaces: Iterable[Formula]) -> Iterator[Fact]:
    """dim S = dim T, where S simplifies to T."""
    for S in spaces:
        if chain := goal.context.calculator.shrunk(dimension(S)):
            yield from filter(
                None, [goal.context.calculator.chain(dimension(S), chain[-1].result, 0)]
            )


def _cost(fact: Fact, claim: Formula) -> float:
    """Its lines. An equation serves both halves of an equation, so each bears half."""
    return (_shown(fact).length + 0.2) / (2 if fact.claim.head is claim.head is relations.Eq else 1)


def _sum_of(goal: Goal, facts: list[Fact]) -> list[Fact] | None:
    """The facts whose sum, with positive coefficients for inequalities, is the goal."""

    def slack(claim: Formula, sign: int) -> Terms:
        gap = goal.context.laws.expanded(difference(*claim.args[::-1])).result
        if claim.head is relations.Lt and _counts(goal, claim):  # Dimensions are whole numbers.
            gap = difference(gap, ONE)
        return {term: sign * c for term, c in terms(gap).items()}

    rows: list[tuple[Fact | None, Terms]] = [
        (f, slack(f.claim, s)) for f in facts for s in _SIGNS[f.claim.head]
    ]
    # That a dimension is not negative goes without saying.
    sizes = dict.fromkeys([ONE, *slack(goal.claim, 1), *(term for _, row in rows for term in row)])
    rows += [(None, {term: 1}) for term in sizes if _counts(goal, equal(term, ONE))]
    used: dict[int, list[Fact]] = {}
    # Each half of an equation gets the other's facts for nothing, so the first is done again.
    for sign in (*_SIGNS[goal.claim.head], *_SIGNS[goal.claim.head][:-1]):
        free = [None, *used.get(-sign, ())]
        costs = [0.1 if f is None or f in free else _cost(f, goal.claim) for f, _ in rows]
        found = positive_combination(slack(goal.claim, sign), [row for _, row in rows], costs)
        if found is None:
            return None
        used[sign] = [fact for k in found if (fact := rows[k][0])]
    return list(dict.fromkeys(fact for half in used.values() for fact in half))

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

# a = b gives b − a ≥ 0 with either sign, and an inequality with one.
_SIGNS: dict[Head, list[int]] = {relations.Eq: [1, -1], relations.Le: [1], relations.Lt: [1]}
_GROWTH = (4, 4, 12)  # by how much a new subspace may outweigh the one that suggested it
_PROGRAM = 200  # the work that setting up a linear program is worth
_TRIFLE = 0.1  # the cost of what takes no line, so that nothing needless is added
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
    known = [fact for claim, fact in context.known.items() if claim is fact.claim]
    yield [f for f in known if f.claim.head in _SIGNS and f.claim.args[0].type is REALS]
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
        yield _by_comparing(goal, own, list(spaces))


def _by_comparing(goal: Goal, own: list[Formula], spaces: list[Formula]) -> list[Fact]:
    """What follows from S ⊆ T or S ∩ T = 0, where that can be proved. The problem's `own`
    subspaces and their sums are compared first."""
    alike = [(S, T) for S, T in combinations(own, 2) if S.type is T.type][: goal.effort + 1]
    sums = [subspace(subspaces.subspace_sum, S.space, S, T) for S, T in alike]
    spaces = list(dict.fromkeys([*spaces, *sums, *(top(S.space) for S in spaces)]))

    def remoteness(pair: tuple[Formula, Formula]) -> tuple[int, float]:
        return sum(S not in own + sums for S in pair), pair[0].weight + pair[1].weight

    pairs = sorted([(S, T) for S, T in permutations(spaces, 2) if S.type is T.type], key=remoteness)
    found = []
    for S, T in pairs[: _PAIRS * goal.effort]:
        if fact := goal.prove(within(S, T), cost=goal.depth):
            found.append(Fact(at_most(dimension(S), dimension(T)), reasons=(fact,), law="dim_mono"))
    for (S, T), both in zip(alike, sums, strict=True):
        common = subspace(subspaces.intersection, S.space, S, T)
        fact = goal.prove(equal(common, bottom(S.space)), cost=goal.depth)
        if fact and goal.context.laws.has("dim_sup_of_disjoint"):
            claim = equal(dimension(both), total([(dimension(S), 1), (dimension(T), 1)], REALS))
            found.append(Fact(claim, reasons=(fact,), law="dim_sup_of_disjoint"))
    return _by_laws(goal, sums, 0) + found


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
    calculator = goal.context.calculator
    for S in spaces:
        links = calculator.shrunk(dimension(S))
        fact = calculator.chain(dimension(S), links[-1].result, 0) if links else None
        if fact:
            yield fact


def _cost(fact: Fact, claim: Formula) -> float:
    """Its lines. An equation serves both halves of an equation, so each bears half."""
    lines = _shown(fact).length + 2 * _TRIFLE
    return lines / 2 if fact.claim.head is claim.head is relations.Eq else lines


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
        costs = [_TRIFLE if f is None or f in free else _cost(f, goal.claim) for f, _ in rows]
        goal.context.laws.spend(_PROGRAM + 2 * len(rows))
        found = positive_combination(slack(goal.claim, sign), [row for _, row in rows], costs)
        if found is None:
            return None
        used[sign] = [fact for k in found if (fact := rows[k][0])]
    return list(dict.fromkeys(fact for half in used.values() for fact in half))

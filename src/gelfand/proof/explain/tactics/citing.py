"""Tactics that cite a law, whose premises are known or become the next goals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gelfand.core.elements import identity
from gelfand.proof.explain.book import ARITHMETIC, Clause, sum_of_heads
from gelfand.proof.explain.facts import Fact, Role, equal, meaning, readings, together
from gelfand.proof.explain.matching import Binding, match, variables
from gelfand.proof.explain.syntax import REALS, Formula, Kind, made, mask, parts, replaced
from gelfand.proof.explain.tactics.goals import Goal
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics, subspaces


def cite(goal: Goal) -> Iterator[Fact]:
    """The goal is an instance of a law whose premises are known."""
    yield from _by_law(goal, may_prove=False)


def reduce_by_law(goal: Goal) -> Iterator[Fact]:
    """The goal is an instance of a law whose premises can be proved."""
    if goal.depth:
        yield from _by_law(goal, may_prove=True)


def _by_law(goal: Goal, may_prove: bool) -> Iterator[Fact]:
    for clause, start in _matching_laws(goal):
        if may_prove and not _is_a_reduction(clause, goal):
            continue
        for bound, facts in _premises(goal, clause.premises, start, may_prove):
            if clause.variables <= bound.keys():
                instance = replaced(together(*clause.premises, clause.claim), bound)
                step = goal.so(*_literally(facts, clause, bound), law=clause.law)
                step = replace(step, bound=bound, role=Role.STEP if facts else Role.SILENT)
                if not _is_twisted(instance, goal):
                    yield from goal.context.justified(step, instance)


def _matching_laws(goal: Goal) -> Iterator[tuple[Clause, Binding]]:
    """The laws that claim the goal, or for an inclusion, that its sides are equal."""
    laws, claims = goal.context.laws, list(readings(goal.claim))
    if goal.claim.head is relations.included:
        claims += readings(equal(*goal.claim.args))
    absent = ~(sum_of_heads(goal.claim) | ARITHMETIC | mask(subspaces.dim))
    for relation in dict.fromkeys(claim.head for claim in claims):
        for clause in laws.concluding[relation]:
            if not clause.heads & absent:
                laws.spend()
                yield from ((clause, b) for c in claims for b in match(clause.claim, c, {}))


def _is_twisted(instance: Formula, goal: Goal) -> bool:
    """Whether it makes a law fit by writing f as f††."""
    twice = [f for f in parts(instance) if f.head is metrics.adjoint and f.args[0].head is f.head]
    return not set(parts(goal.claim)).issuperset(twice)


def _literally(facts: list[Fact], clause: Clause, bound: Binding) -> list[Fact]:
    """A premise in which a variable is an identity gets a line that shows it: p ∘ p = p ∘ 1."""
    seen = {v: made(Kind.EXPLICIT, (f,), f.type) for v, f in bound.items() if f.head is identity}
    shown = {replaced(p, bound): replaced(p, bound | seen) for p in clause.premises if seen}
    found = []
    for fact in facts:
        claim = next((c for c in readings(fact.claim) if c in shown), None)
        if claim and shown[claim] is not claim:
            fact = Fact(shown[claim], reasons=(fact,))
        found.append(fact)
    return found


def _is_a_reduction(clause: Clause, goal: Goal) -> bool:
    """Whether a person would think of proving the premises of a law in place of the goal."""
    stated, wanted = clause.claim.args[0], goal.claim.args[0]
    is_alike = stated.is_map == wanted.is_map and (stated.type is REALS) == (wanted.type is REALS)
    if not clause.premises or not is_alike:
        return False
    if goal.claim.head is relations.lies_in and stated.head in (Kind.SUM, Kind.PRODUCT):
        return meaning(goal.claim) is None  # A kernel is asked about the whole sum.
    words, hints = goal.context.laws.vocabulary, mask(subspaces.dim, maps.dual_map)
    is_about_maps = clause.claim.head is relations.Eq and stated.is_map
    if is_about_maps and clause.premises[0].args[0].is_subspace and not goal.claim.args[1].is_zero:
        return False  # f = g is not shown from the image of f − g.
    if is_about_maps and not sum_of_heads(*goal.context.written) & hints:
        words &= ~mask(subspaces.dim)
    return not sum_of_heads(*clause.premises) & ~words


def _premises(
    goal: Goal, premises: Sequence[Formula], bound: Binding, may_prove: bool
) -> Iterator[tuple[Binding, list[Fact]]]:
    """One premise that still has variables must be known, and so gives them values."""
    if not premises:
        yield bound, []
        return
    unbound = [p for p in premises if not variables(p) <= bound.keys()]
    if not unbound:
        claims = [replaced(premise, bound) for premise in premises]
        if may_prove:
            facts = None if goal.claim in claims else goal.prove_all(claims, cost=1)
        else:
            known = [goal.context.recalled(claim) for claim in claims]
            facts = list(filter(None, known)) if all(known) else None
        if facts is not None:
            yield bound, facts
        return
    for first in unbound:
        rest = [p for p in premises if p is not first]
        for found, fact in goal.context.matches(first, bound):
            for whole, others in _premises(goal, rest, found, may_prove):
                yield whole, [fact, *others]


def prove_one_half(goal: Goal) -> Iterator[Fact]:
    """f : V → V is invertible if it is injective."""
    f, law = goal.claim.args[0], "invertible_of_injective"
    is_wanted = goal.claim.head is relations.invertible and f.is_map and f.domain is f.codomain
    if is_wanted and goal.context.laws.has(law):
        half = goal.prove(made(relations.injective, (f,)))
        if half:
            yield goal.so(half, law=law)

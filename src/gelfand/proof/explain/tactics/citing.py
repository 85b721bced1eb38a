"""Tactics that cite: a law, a definition, or a calculation from both."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from math import lcm

from gelfand.core.constructors import DirectSum, Tensor
from gelfand.core.elements import identity
from gelfand.proof.explain.book import ARITHMETIC, SPECIAL, Clause, sum_of_heads
from gelfand.proof.explain.facts import (
    Fact,
    Link,
    Role,
    at_most,
    equal,
    is_evident,
    meaning,
    readings,
    together,
)
from gelfand.proof.explain.matching import Binding, match, variables
from gelfand.proof.explain.reading import is_euclidean
from gelfand.proof.explain.syntax import (
    REALS,
    Formula,
    Kind,
    adjoint,
    applied,
    inner,
    made,
    mask,
    parts,
    replaced,
    terms,
    top,
    total,
    with_argument,
    zero,
)
from gelfand.proof.explain.tactics.goals import Goal
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics, subspaces

_FORMS = 20  # of a subspace, the nearest, in which a law is looked for


def cite(goal: Goal) -> Iterator[Fact]:
    """The goal is an instance of a law whose premises are known."""
    yield from _by_law(goal, None)


def reduce_by_law(goal: Goal) -> Iterator[Fact]:
    """The goal is an instance of a law whose premises can be proved."""
    if goal.depth:
        yield from _by_law(goal, 1)


def _by_law(goal: Goal, cost: int | None) -> Iterator[Fact]:
    for clause, start in _matching_laws(goal):
        if cost and not _is_a_reduction(clause, goal):
            continue
        for bound, facts in _premises(goal, clause.premises, start, cost):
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
    return [
        Fact(shown[claim], reasons=(fact,)) if claim and shown[claim] is not claim else fact
        for fact in facts
        for claim in [next((c for c in readings(fact.claim) if c in shown), None)]
    ]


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
    goal: Goal, premises: Sequence[Formula], bound: Binding, cost: int | None
) -> Iterator[tuple[Binding, list[Fact]]]:
    """One premise that still has variables must be known, and so gives them values."""
    if not premises:
        yield bound, []
        return
    unbound = [p for p in premises if not variables(p) <= bound.keys()]
    if not unbound:
        claims = [replaced(premise, bound) for premise in premises]
        if cost is None:
            known = [goal.context.recalled(claim) for claim in claims]
            facts = list(filter(None, known)) if all(known) else None
        else:
            facts = None if goal.claim in claims else goal.prove_all(claims, cost)
        yield from [(bound, facts)] if facts is not None else []
        return
    for first in unbound:
        rest = [p for p in premises if p is not first]
        for found, fact in goal.context.matches(first, bound):
            yield from ((b, [fact, *facts]) for b, facts in _premises(goal, rest, found, cost))


def calculate(goal: Goal) -> Iterator[Fact]:
    """A chain of equalities."""
    if goal.claim.head is relations.Eq:
        yield from filter(
            None,
            [goal.context.calculator.chain(goal.claim.args[0], goal.claim.args[1], goal.effort)],
        )


def prove_one_half(goal: Goal) -> Iterator[Fact]:
    """f : V → V is invertible if it is injective."""
    f, law = goal.claim.args[0], "invertible_of_injective"
    is_wanted = goal.claim.head is relations.invertible and f.is_map and f.domain is f.codomain
    if is_wanted and goal.context.laws.has(law):
        half = goal.prove(made(relations.injective, (f,)))
        yield from [goal.so(half, law=law)] if half else []


def unfold(goal: Goal) -> Iterator[Fact]:
    """Prove what the goal is short for."""
    claims = meaning(goal.claim)
    if claims and (facts := goal.prove_all(claims, in_turn=claims[0].head is relations.Eq)):
        first, *others = [fact for fact in facts if fact.law or not is_evident(fact.claim)] or facts
        is_zero = goal.claim.head is relations.lies_in and goal.claim.args[1].head is Kind.BOTTOM
        if is_zero and first.claim in readings(claims[0]):
            yield first
        elif (
            not others
            and first.role is Role.STEP
            and first.claim.head in (relations.included, relations.Le)
            and first.claim in claims
        ):
            yield replace(first, claim=goal.claim)  # "ker f ⊆ 0, so f is injective" is said once.
        else:
            yield goal.so(*facts)


def evaluate_at_an_element(goal: Goal) -> Iterator[Fact]:
    """Maps are equal if they agree at every element, and vectors if every inner product does."""
    if goal.claim.head is not relations.Eq or goal.claim.args[0].is_subspace:
        return
    context, (a, b) = goal.context, goal.claim.args
    is_about_elements = any(
        c.head is relations.included and f.role is not Role.SILENT for c, f in context.known.items()
    )
    if a.is_map and (
        goal.depth > 1
        or context.outline
        or is_about_elements
        or sum_of_heads(goal.claim) & ~ARITHMETIC & ~mask(maps.inverse, metrics.pinv)
    ):
        # The products u ⊗ v span a tensor product.
        v, new = context.symbols(a.domain, is_split=a.domain.head in (Tensor, DirectSum))
        yield from goal.for_all(
            Fact(together(), Role.LET, new=new), equal(applied(a, v), applied(b, v))
        )
    elif a.type is not REALS and is_euclidean(a.space) and (_needs_pairing(goal) or goal.depth > 1):
        v = context.fresh(a.space)
        yield from goal.for_all(
            Fact(together(), Role.LET, new=(v,)),
            equal(inner(a, v), zero(REALS) if b.is_zero else inner(b, v)),
        )


def evaluate_the_form(goal: Goal) -> Iterator[Fact]:
    """A map is semidefinite if it is self-adjoint and ⟨v | f v⟩ is never negative."""
    if goal.claim.head is relations.Le and goal.claim.args[0].is_zero and goal.depth:
        f = goal.claim.args[1]
        if (
            f.is_map
            and f.domain is f.codomain
            and (mirror := goal.prove(equal(adjoint(f), f), cost=1))
        ):
            v, _, new = goal.context.general(top(f.domain))
            claim = at_most(zero(REALS), inner(v, applied(f, v)))
            for fact in goal.for_all(Fact(together(), Role.LET, new=new), claim):
                yield goal.so(*fact.reasons, mirror, closes=fact.closes)


def _needs_pairing(goal: Goal) -> bool:
    """Whether it has an adjoint that no law multiplies out."""
    adjoints = [f.args[0] for f in parts(goal.claim) if f.head is metrics.adjoint]
    return any(f.args and f.head not in SPECIAL and f.head is not Kind.LEAF for f in adjoints)


def cancel_a_multiple(goal: Goal) -> Iterator[Fact]:
    """What equals a multiple of itself, other than itself, is zero."""
    if goal.claim.head is relations.Eq and goal.claim.args[1].is_zero:
        term, calculator = goal.claim.args[0], goal.context.calculator
        if term.head is not Kind.SUM and not term.is_subspace:
            for form in calculator.forms(term):
                if form.head is Kind.SUM and form.args == (term,):
                    yield goal.so(_whole(calculator.along(term, form)))


def _whole(calculation: Fact) -> Fact:
    """A calculation, multiplied through by its denominators."""
    k = lcm(*(c.denominator for f in calculation.formulas for c in terms(f).values()))
    start, *results = (total([(f, k)], f.space) for f in calculation.formulas)
    links = tuple(map(Link, results, (link.reasons for link in calculation.chain)))
    return Fact(equal(start, results[-1]), start=start, chain=links)


def simplify_the_subject(goal: Goal) -> Iterator[Fact]:
    """A map has a property, because it equals a shorter one that has it."""
    if len(goal.claim.args) == 1 and (links := goal.context.calculator.shrunk(goal.claim.args[0])):
        f, short = goal.claim.args[0], links[-1].result
        if facts := goal.prove_all([equal(f, short), made(goal.claim.head, (short,))]):
            yield goal.so(*facts)


def rewrite_a_side(goal: Goal) -> Iterator[Fact]:
    """S ⊆ T is a law, once one of the two is written in another way."""
    is_wanted = goal.claim.head is relations.included and not meaning(goal.claim)
    if is_wanted and goal.context.laws.has("le_trans"):
        for k, side in enumerate(goal.claim.args):
            for form in goal.context.calculator.forms(side)[1:_FORMS]:
                claim = with_argument(goal.claim, k, form)
                known = filter(None, [goal.context.known.get(claim)])
                for fact in islice(chain(known, cite(replace(goal, claim=claim))), 1):
                    same = goal.context.calculator.along(side, form)
                    yield goal.so(*(same, fact)[:: 1 - 2 * k], law="le_trans")

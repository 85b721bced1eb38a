"""Tactics that calculate: an equation, or another form of what the goal speaks of."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import lcm

from gelfand.proof.explain.facts import Fact, Link, equal, meaning
from gelfand.proof.explain.syntax import Kind, made, terms, total, with_argument
from gelfand.proof.explain.tactics.citing import cite
from gelfand.proof.explain.tactics.goals import Goal
from gelfand.proof.statements import relations

_FORMS = 20  # of a subspace, the nearest, in which a law is looked for


def calculate(goal: Goal) -> Iterator[Fact]:
    """A chain of equalities."""
    if goal.claim.head is relations.Eq:
        a, b = goal.claim.args
        if calculation := goal.context.calculator.chain(a, b, goal.effort):
            yield calculation


def cancel_a_multiple(goal: Goal) -> Iterator[Fact]:
    """What equals a multiple of itself, other than itself, is zero."""
    if goal.claim.head is relations.Eq and goal.claim.args[1].is_zero:
        term, calculator = goal.claim.args[0], goal.context.calculator
        if term.head is not Kind.SUM and not term.is_subspace:
            for form in calculator.forms(term):
                if form.head is Kind.SUM and form.args == (term,):
                    yield goal.so(_without_fractions(calculator.along(term, form)))


def _without_fractions(calculation: Fact) -> Fact:
    """A calculation, multiplied through by its denominators."""
    k = lcm(*(c.denominator for f in calculation.formulas for c in terms(f).values()))
    start, *results = (total([(f, k)], f.space) for f in calculation.formulas)
    links = tuple(map(Link, results, (link.reasons for link in calculation.chain)))
    return Fact(equal(start, results[-1]), start=start, chain=links)


def simplify_the_subject(goal: Goal) -> Iterator[Fact]:
    """A map has a property, because it equals a shorter one that has it."""
    if len(goal.claim.args) != 1:
        return
    (f,) = goal.claim.args
    if links := goal.context.calculator.shrunk(f):
        short = links[-1].result
        if facts := goal.prove_all([equal(f, short), made(goal.claim.head, (short,))]):
            yield goal.so(*facts)


def rewrite_a_side(goal: Goal) -> Iterator[Fact]:
    """S ⊆ T is a law, once one of the two is written in another way."""
    is_wanted = goal.claim.head is relations.included and not meaning(goal.claim)
    if is_wanted and goal.context.laws.has("le_trans"):
        for k, side in enumerate(goal.claim.args):
            for form in goal.context.calculator.forms(side)[1:_FORMS]:
                claim = with_argument(goal.claim, k, form)
                fact = goal.context.known.get(claim) or next(cite(replace(goal, claim=claim)), None)
                if fact:
                    same = goal.context.calculator.along(side, form)
                    in_order = (same, fact) if k == 0 else (fact, same)
                    yield goal.so(*in_order, law="le_trans")

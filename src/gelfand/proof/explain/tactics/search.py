"""The order in which tactics are tried, and how hard.

The order is a person's, as in Ganesalingam and Gowers, "A fully automatic theorem prover with
human-style output" (2017). Unlike theirs, this search backtracks, and keeps the shortest proof.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from gelfand.proof.explain.facts import Fact, Role
from gelfand.proof.explain.knowledge.context import Context
from gelfand.proof.explain.syllabus import Exhausted
from gelfand.proof.explain.syntax import Formula, mask
from gelfand.proof.explain.tactics import calculating, chasing, citing, counting, squares, unfolding
from gelfand.proof.explain.tactics.goals import Goal, Tactic
from gelfand.theory import subspaces

TACTICS: tuple[Tactic, ...] = (
    citing.cite,
    calculating.calculate,
    calculating.cancel_a_multiple,
    counting.count_dimensions,
    chasing.give_an_inverse,
    calculating.simplify_the_subject,
    citing.prove_one_half,
    unfolding.unfold,
    chasing.chase,
    calculating.rewrite_a_side,
    chasing.give_a_witness,
    chasing.rewrite_a_member,
    squares.complete_the_square,
    chasing.pair_with_an_element,
    chasing.use_an_inclusion,
    citing.reduce_by_law,
    unfolding.evaluate_at_an_element,
    unfolding.evaluate_the_form,
)

_PASSES = ((0, 1), (0, 2), (1, 1), (2, 1), (1, 2), (0, 3), (3, 2), (1, 3))  # depth and effort
_QUICK = 3  # the place of the last of the quick passes
_RIVALS = 2  # proofs that one tactic may offer
_SECOND_THOUGHTS = 5_000.0  # work in search of a shorter proof of a goal: about 0.05 s
_SHARE = 0.65  # of the work that is left, the most that one tactic may take
_DETOUR = 2  # lines that are worth spending to avoid a count, or to use a lemma
_SHORT = 5  # lines, with which no other tactic is tried


def cost(proof: Fact) -> float:
    """Its length: more if it counts dimensions for no reason, and less if it follows an outline."""
    lemmas = sum(fact.is_suggested for fact in proof.proof)
    return proof.length + _DETOUR * (counts_needlessly(proof) - lemmas)


def _is_good(proof: Fact, context: Context) -> bool:
    """Whether it is short, and goes where an outline points."""
    return proof.length <= _SHORT and context.last_lemma in (None, *proof.proof)


def counts_needlessly(proof: Fact) -> int:
    """How many of its facts are about dimensions, if its claim and its hypotheses are not."""
    counts = [fact for fact in proof.proof if fact.claim.heads & mask(subspaces.dim)]
    is_asked = any(fact is proof or fact.role is Role.HYPOTHESIS for fact in counts)
    return 0 if is_asked else len(counts)


def _search(goal: Goal) -> Fact | None:
    context, claim = goal.context, goal.claim
    if known := context.recalled(claim):
        return known
    depth, effort, best = context.proved.get(claim, (-1, -1, None))
    if (best and _is_good(best, context)) or (depth >= goal.depth and effort >= goal.effort):
        return best
    context.laws.spend(5)
    context.proved[claim] = goal.depth, goal.effort, best  # So no proof uses itself.
    laws, spare = context.laws, _SECOND_THOUGHTS
    # Lemmas that are still waiting need a general element.
    tactics = (unfolding.evaluate_at_an_element, *TACTICS) if context.outline else TACTICS
    for tactic in tactics:
        if best and (_is_good(best, context) or spare <= 0):
            break
        left, had_one = laws.work, best is not None
        with laws.for_a_while(spare if had_one else _SHARE * laws.work):
            for fact in islice(tactic(goal), _RIVALS):
                best = min(best or fact, fact, key=cost)
                if _is_good(best, context):
                    break
        if had_one:
            spare -= left - laws.work
    context.proved[claim] = goal.depth, goal.effort, best
    return best


def proofs(claim: Formula, context: Context, passes: int = len(_PASSES)) -> list[Fact]:
    """Those that are found as the search grows deeper, the shortest first. After a long one it goes
    on for a while."""
    found: list[Fact] = []
    with suppress(Exhausted):
        for k, (depth, effort) in enumerate(_PASSES[:passes]):
            if found and (_is_good(found[-1], context) or k > _QUICK):
                break
            if found and effort > 1:  # A longer calculation seldom gives a shorter proof.
                continue
            if fact := _search(Goal(claim, context, depth, effort, _search)):
                context.laws.work = min(context.laws.work, 3 * _SECOND_THOUGHTS)
                if fact not in found:
                    found.append(fact)
    return sorted(found, key=cost)

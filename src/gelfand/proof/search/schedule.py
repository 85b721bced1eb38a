"""The tactics, in the order in which they are tried: the cheap first, and guesses last.

The rules are completed again after each tactic that finds something.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from gelfand.proof.search.knowledge import FIRST, LAST, SECOND, THIRD, Knowledge, Round
from gelfand.proof.search.tactics import coordinates, inverses, order, ranks, squares, traces, wires


class Tactic(NamedTuple):
    """A move, the round from which it is worth its cost, and what else it waits for."""

    move: Callable[[Knowledge], None]
    since: Round = FIRST
    when: Callable[[Knowledge], bool] = lambda _: True


def _has_inequality(k: Knowledge) -> bool:
    return any(k.goals[i].positive for i in k.open)


def _has_inequality_with_scalars(k: Knowledge) -> bool:
    return any(k.goals[i].positive and any(s for *_, s in f.poly) for i, f in k.open.items())


# Once each, before the first round. A stage is skipped if the one before it was enough.
OPENING_STAGES = (
    (wires.cancel_wires, coordinates.resolve_direct_sums, wires.interchange),
    (coordinates.relate_data,),
)

# `prove_inequalities` comes again after each tactic that supplies it with new bounds.
TACTICS = (
    Tactic(traces.rewrite_inside_scalars),
    Tactic(wires.cancel_wires),
    Tactic(wires.interchange),
    Tactic(traces.take_traces, when=Knowledge.counts_dimensions),
    Tactic(traces.trace_nilpotents, when=Knowledge.counts_dimensions),
    Tactic(order.multiply_commuting),
    Tactic(order.prove_inequalities),
    Tactic(order.compare_inverted, SECOND, _has_inequality),
    Tactic(order.prove_inequalities, SECOND, _has_inequality),
    Tactic(order.take_roots),
    Tactic(ranks.count_ranks),
    Tactic(order.prove_inequalities),
    Tactic(squares.cancel_squares),
    Tactic(order.bound_by_traces, THIRD, _has_inequality_with_scalars),
    Tactic(order.prove_inequalities, THIRD, _has_inequality_with_scalars),
    Tactic(coordinates.cayley_hamilton, SECOND),
    Tactic(inverses.invert_factors, LAST),
)


def look_for_contradiction(k: Knowledge) -> None:
    """Derive 1 = 0, or that a space is zero, by the cheap forms of the tactics that count."""
    k.use_dimensions()
    for early in (FIRST, SECOND):
        k.round = early
        for _ in range(k.round.rules):
            k.system.advance(k.round.degree)
        traces.trace_equations(k, k.round.size, length=1)
        traces.trace_nilpotents(k)
        ranks.compare_ranks(k, size=0, goals=[])
        squares.Squares(k, k.round.size // 2, []).cancel(traces=True)
        wires.cancel_wires(k)

"""Tactics that take traces. The trace of an identity is a dimension, so these count."""

from __future__ import annotations

from gelfand.proof.search.alphabet import UNIT, Object, times
from gelfand.proof.search.inferences import Inference
from gelfand.proof.search.knowledge import FIRST, Knowledge, PolyMap

_MAX_EXPONENT = 5  # a statement seldom has a higher power
_MAX_TERMS = 8  # a power that has grown beyond this is not about to vanish


def rewrite_inside_scalars(k: Knowledge) -> None:
    """Apply the rules inside each trace and inner product of the statement, from any start."""
    k.system.rewrite_scalars([s for p in k.stated for *_, scalars in p for s in scalars])


def take_traces(k: Knowledge) -> None:
    """p = 0 gives tr(p w) = 0. The first round takes few equations, and single letters w."""
    if k.round == FIRST:
        trace_equations(k, 3 * k.round.size, length=1)
    else:
        trace_equations(k, 6 * k.round.size, length=3)


def trace_equations(k: Knowledge, count: int, length: int) -> None:
    """The traces of the first equations, each closed by the short words that lead back."""
    rules = [*k.written, *sorted(k.system.equations(), key=lambda rule: rule.lead[0])]
    words: dict[Object, list[PolyMap]] = {}
    for rule in rules[:count]:
        if rule.source and rule.target:
            if rule.target not in words:
                words[rule.target] = k.words(rule.target, count, length)
            for back in words[rule.target]:
                ((_, w, _),) = back.poly
                if back.target == rule.source and k.is_new("trace", rule, w):
                    k.system.learn(k.system.traced(k.system.multiple("", rule, w)))


def trace_nilpotents(k: Knowledge) -> None:
    """fⁿ = 0 gives tr f = 0, for the short words and the short sums that were written."""
    count = k.round.size
    maps = [f for space in filter(None, k.objects()) for f in k.words(space, count, 2)[1:]]
    for f in [*maps, *(k.arrow(t) for t in list(k.problem.sums)[:count] if len(t.terms) <= 3)]:
        if f.source != f.target or not k.system.normal(k.alphabet.close(f.poly, f.source), UNIT):
            continue
        power = f
        for n in range(2, _MAX_EXPONENT + 1):
            power = k.then(power, f)
            if not power.poly:
                t, whole = k.tensor(f), k.tensor(f._replace(poly=times(*[f.poly] * n)))
                if zero := k.zero(whole, len(f.source)):
                    k.add_zero(k.problem.trace(t), Inference("nilpotent", [t, n, zero]))
            if not 0 < len(power.poly) <= _MAX_TERMS:
                break

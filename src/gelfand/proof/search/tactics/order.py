"""Tactics for the semidefinite (Loewner) order: proving t ≥ 0, and taking positive roots."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from gelfand.proof.kernel.calculus import half
from gelfand.proof.kernel.products import Morphism, cut
from gelfand.proof.kernel.tensors import Polynomial
from gelfand.proof.search.alphabet import minus, times
from gelfand.proof.search.inferences import Inference
from gelfand.proof.search.knowledge import FIRST, Knowledge
from gelfand.proof.search.rewriting import ratio
from gelfand.proof.search.tactics.squares import Squares
from gelfand.terms.wiring import span

_FEW, _SOME = 4, 8  # how many maps are tried where each costs a sum of squares, or only rewriting


class Positive(NamedTuple):
    """A map with a basis of eigenvectors and no negative eigenvalue, and what shows it."""

    tensor: Polynomial
    evidence: Inference | list[object]


def prove_inequalities(k: Knowledge) -> None:
    """Write each goal t ≥ 0 as a sum of squares, perhaps after factoring or squaring it."""
    for i in list(k.open):
        goal, size = k.goals[i], k.round.size
        if not (goal.positive and k.is_new("bound", i, size, k.system.version, len(k.bounds))):
            continue
        # The triangle inequality must be squared twice.
        if step := _semidefinite(k, goal.tensor, size, squarings=2):
            k.close(i, step, positive=True)


def _semidefinite(k: Knowledge, t: Polynomial, size: int, squarings: int = 0) -> Inference | None:
    """A proof that t ≥ 0. Squaring is tried first for scalars, and last for maps."""
    for bound in k.bounds:
        if bound.tensor == t:
            return bound.step
    written = k.arrow(t, half(t))
    f = k.normal(written)
    if f.poly and (step := _by_factors(k, t, size)):
        return step
    traces = k.has_traces([written.poly, f.poly])
    squared = _by_squaring(k, t, size, squarings) if squarings and not f.source else None
    step = squared or Squares(k, size, [written, f]).semidefinite(t, traces)
    return step or (_by_squaring(k, t, size, squarings) if squarings and f.source else None)


def _by_factors(k: Knowledge, t: Polynomial, size: int) -> Inference | None:
    """a ⊗ b ≥ 0 when a ≥ 0 and b ≥ 0."""
    count = half(t)
    for n, sign in product(range(1, count), (1, -1)):
        if halves := cut(t, (*span(0, n), *span(count, n))):
            first = _semidefinite(k, halves[0].times(sign), size)
            if second := first and _semidefinite(k, halves[1].times(sign), size):
                wires = k.problem.identity(t.legs[:count])
                return Inference("square", [wires, count, [first, second]])
    return None


def _by_squaring(k: Knowledge, t: Polynomial, size: int, squarings: int) -> Inference | None:
    """p ≥ q from p² ≥ q², where p is the part of t that has roots and positive coefficients."""
    problem, count = k.problem, half(t)
    rest, step = k.rewrite(t, count)
    reduced = k.tensor(rest)
    rooted = {d for d in reduced.terms if any(problem.boxes[b].kind == "root" for b, _ in d[0])}
    p = Polynomial(t.legs, {d: c for d, c in reduced.terms.items() if c > 0 and d in rooted})
    if not p.terms and rooted:
        p = Polynomial(t.legs, {d: c for d, c in reduced.terms.items() if c > 0})
    q = p - reduced
    symmetric = rooted and p.terms and q.terms and k.zero(problem.asymmetry(q), count)
    positive = symmetric and _semidefinite(k, p, size)
    gap = problem.then(p, p, count) - problem.then(q, q, count) if positive else t
    if not (bound := positive and _semidefinite(k, gap, size, squarings - 1)):
        return None
    return Inference("add", [step, [(1, Inference("monotone", [positive, q, symmetric, bound]))]])


def bound_by_traces(k: Knowledge) -> None:
    """q ≤ tr(q)·1, for the stated semidefinite maps and for f fᵀ. It is a sum of squares."""
    problem, bounds = k.problem, k.bounds[:_FEW]
    qs = [(b.tensor, b.step) for b in bounds if b.step.rule == "fact" and len(b.space) == 1]
    letters = list(k.alphabet.letters.values())[:_SOME]
    for f in (letter.tensor for letter in letters if len(letter.source) == 1):
        qs.append((problem.square(f, 1, []), Inference("square", [f, 1, []])))
    for q, step in qs:
        wires = dict.fromkeys((0, 1), q.legs[0])
        s = problem.contract([], (0, 1, 0, 1), wires) - problem.contract([], (0, 1, 1, 0), wires)
        k.add_bound(problem.square(s, 1, [q]), Inference("square", [s, 1, [step]]))


def multiply_commuting(k: Knowledge) -> None:
    """p ≥ 0, q ≥ 0 and p q = q p give p q ≥ 0, for the stated bounds."""
    problem = k.problem
    stated = [b for b in k.bounds if b.step.rule in ("fact", "peel")][:_SOME]
    for a, b in combinations(stated, 2):
        if a.space == b.space:
            count = len(a.space)
            ab = problem.then(a.tensor, b.tensor, count)
            if zero := k.zero(ab - problem.then(b.tensor, a.tensor, count), count):
                k.add_bound(ab, Inference("commuting", [a.step, b.step, zero]))


def compare_inverted(k: Knowledge) -> None:
    """Learn which of the maps that are inverted are semidefinite, and how they are ordered."""
    boxes = [box for box in k.problem.boxes if box.kind == "pinv"]
    maps = [b.about.of for b in boxes if b.legs[: b.split] == b.legs[b.split :]][:_FEW]
    gaps = [a - b for a, b in combinations(maps, 2) if a.legs == b.legs]
    for t in [*maps, *gaps]:
        if k.zero(k.problem.asymmetry(t), half(t)) and k.is_new("inverted", t):
            for signed in (t, t.times(-1)):
                if step := _semidefinite(k, signed, FIRST.size):
                    k.add_bound(signed, step)
                    break


def _positive(k: Knowledge, t: Polynomial, metric: Polynomial | None, size: int) -> Positive | None:
    if metric is None:
        step = _semidefinite(k, t, size)
        return Positive(t, step) if step else None
    problem, count = k.problem, half(t)
    for inverse in _inverses(k, metric):
        if unit := k.zero(problem.then(metric, inverse, count) - problem.identity(t.legs[:count])):
            form = _semidefinite(k, problem.then(t, metric, count), size)
            positive = form and _semidefinite(k, metric, size)
            return Positive(t, [t, form, positive, inverse, unit]) if positive else None
    return None


def _inverses(k: Knowledge, metric: Polynomial) -> Iterator[Polynomial]:
    problem = k.problem
    if inverse := problem.inverses.get(Morphism(metric, half(metric))):
        yield inverse
    for number, box in enumerate(problem.boxes):
        if box.kind == "data" and box.legs == metric.legs:
            yield problem.tensor_of(number)


def _intertwine(k: Knowledge, p: Positive, q: Positive, b: Polynomial) -> None:
    then, m, n = k.problem.then, half(p.tensor), half(q.tensor)
    pb, bq = then(p.tensor, b, m), then(b, q.tensor, n)
    if zero := k.zero(then(p.tensor, pb, m) - then(bq, q.tensor, n), m):
        k.add_zero(pb - bq, Inference("roots", [p.evidence, q.evidence, b, zero]), m)


def _equations_with_root(k: Knowledge, r: Polynomial) -> Iterator[tuple[Polynomial, Polynomial]]:
    """The equations between maps that the goals ask for, and that have a root on one side."""
    (root,) = r.terms
    for goal, (left, right) in zip(k.goals, k.sides, strict=True):
        if goal.tensor.legs == r.legs and not goal.positive:
            yield left, right
            rest = k.tensor(k.rewrite(goal.tensor, half(r))[0])
            if c := rest.terms.get(root):
                yield r, r - rest.times(ratio(1, c))


def take_roots(k: Knowledge) -> None:
    """p² b = b q² gives p b = b q, for p, q ≥ 0. With b = 1, a positive root is unique."""
    problem, size, operators = k.problem, k.round.size, []
    for number, box in enumerate(problem.boxes):
        r, count = problem.tensor_of(number), box.split
        if box.kind != "root" or not r.terms:
            continue
        metric = box.about[1]
        operators.append(_positive(k, r, metric, size))
        for left, right in _equations_with_root(k, r):
            gap = problem.then(left, left, count) - problem.then(right, right, count)
            p = k.zero(gap, count) and _positive(k, left, metric, size)
            if p and (q := _positive(k, right, metric, size)):
                _intertwine(k, p, q, problem.identity(r.legs[:count]))
    operators += [Positive(b.tensor, b.step) for b in k.bounds if b.step.rule == "fact"]
    distinct = list({o.tensor: o for o in operators if o}.values())[:_SOME]
    arrows = [k.arrow(o.tensor, half(o.tensor)) for o in distinct]
    for (p, f), (q, g) in product(zip(distinct, arrows, strict=True), repeat=2):
        ff, gg = k.then(f, f).poly, k.then(g, g).poly
        for b in k.words(f.source, 2 * size, 2):
            if b.target == g.source:
                squares = minus(times(ff, b.poly), times(b.poly, gg))
                plain = minus(times(f.poly, b.poly), times(b.poly, g.poly))
                if not k.system.normal(squares, f.source) and k.system.normal(plain, f.source):
                    _intertwine(k, p, q, k.tensor(b))

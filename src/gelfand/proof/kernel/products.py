"""A map as a tensor product of smaller maps, which can be inverted one at a time.

A factor is split off only where the metrics of the domain and the codomain split with it.
"""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from gelfand.proof.kernel.calculus import Calculus
from gelfand.proof.kernel.diagrams import Diagram, Factor, canonical
from gelfand.proof.kernel.tensors import Polynomial, Rational
from gelfand.terms.nodes import Labels
from gelfand.terms.wiring import Partition, span


class Morphism(NamedTuple):
    """A tensor whose first `split` legs are inputs, with a metric on each side or None."""

    of: Polynomial
    split: int
    before: Polynomial | None = None
    after: Polynomial | None = None


def monic(t: Polynomial) -> tuple[Rational, Polynomial]:
    """c and u with t = c·u, where u is the same for all non-zero multiples of t."""
    c = t.terms[max(t.terms)] if t.terms else 1
    return c, t.times(1 / Fraction(c))


def _connections(diagram: Diagram) -> Partition:
    joined = Partition()
    for _, labels in diagram[0]:
        joined.join(*labels)
    return joined


def cut(t: Polynomial, group: Labels) -> tuple[Polynomial, Polynomial] | None:
    """t as (a tensor on the legs in `group`, free of scalars) ⊗ (one on the rest), if it is so."""
    others = [k for k in range(len(t.legs)) if k not in group]
    table: dict[Diagram, dict[Diagram, Rational]] = {}
    for (factors, output), c in t.terms.items():
        joined = _connections((factors, output))
        roots = {joined.find(output[k]) for k in group}
        if any(joined.find(output[k]) in roots for k in others):
            return None
        sides: tuple[list[Factor], ...] = ([], [])
        for box, labels in factors:
            sides[bool(labels) and joined.find(labels[0]) in roots].append((box, labels))
        row = table.setdefault(canonical(sides[0], tuple(output[k] for k in others)), {})
        row[canonical(sides[1], tuple(output[k] for k in group))] = c
    rows = {d: monic(Polynomial(tuple(t.legs[k] for k in group), row)) for d, row in table.items()}
    units = {unit for _, unit in rows.values()}
    if len(units) != 1:
        return None
    return units.pop(), Polynomial(tuple(t.legs[k] for k in others), {d: rows[d][0] for d in rows})


def _groups(f: Morphism) -> list[Labels]:
    """The positions of the legs, joined where the map or a metric connects them."""
    count, tied = len(f.of.legs), Partition()
    sides = (span(0, count), 2 * span(0, f.split), 2 * span(f.split, count - f.split))
    for t, positions in zip((f.of, f.before, f.after), sides, strict=True):
        for diagram in t.terms if t else ():
            joined, first = _connections(diagram), dict[int, int]()
            for position, label in zip(positions, diagram[1], strict=True):
                tied.join(position, first.setdefault(joined.find(label), position))
    groups: dict[int, list[int]] = {}
    for k in range(count):
        groups.setdefault(tied.find(k), []).append(k)
    return [tuple(group) for group in groups.values()]


def _cut_metric(metric: Polynomial | None, own: list[int]) -> tuple[Polynomial | None, ...] | None:
    if metric is None or not own:
        return None, metric
    if 2 * len(own) == len(metric.legs):
        return metric, None
    return cut(metric, (*own, *(k + len(metric.legs) // 2 for k in own)))


def _cut_map(f: Morphism, group: Labels) -> tuple[Morphism, Morphism] | None:
    inputs = [k for k in group if k < f.split]
    of, before = cut(f.of, group), _cut_metric(f.before, inputs)
    after = _cut_metric(f.after, [k - f.split for k in group if k >= f.split])
    if of is None or before is None or after is None:
        return None
    part = Morphism(of[0], len(inputs), before[0], after[0])
    return part, Morphism(of[1], f.split - len(inputs), before[1], after[1])


def tensor_factors(calculus: Calculus, f: Morphism) -> list[tuple[Morphism, Labels]]:
    """Maps whose tensor product is f, each with the positions of its legs. One may be a scalar."""
    found: list[tuple[Morphism, Labels]] = []
    positions = span(0, len(f.of.legs))
    while True:
        # A map into or out of ℝ is not cut off a larger one: u vᵀ is easier to invert whole.
        groups = [g for g in _groups(f) if g[0] < f.split <= g[-1] or len(g) == len(positions)]
        group, halves = next(((g, h) for g in groups if (h := _cut_map(f, g))), ((), None))
        if halves is None:
            break
        found.append((halves[0], tuple(positions[k] for k in group)))
        f, positions = halves[1], tuple(p for k, p in enumerate(positions) if k not in group)

    def plain(metric: Polynomial | None) -> Polynomial | None:
        """A metric matters only up to scale, and None stands for the identity."""
        if metric is None:
            return None
        unit = monic(metric)[1]
        return None if unit == calculus.identity(unit.legs[: len(unit.legs) // 2]) else unit

    return [
        (part._replace(before=plain(part.before), after=plain(part.after)), own)
        for part, own in [*found, (f, positions)]
    ]

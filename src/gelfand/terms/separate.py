"""Seeing a map as a tensor product of smaller maps.

Ranks multiply, and projections and pseudo-inverses are taken factor by factor, provided that the
metrics are tensor products along the same cut. So the design map, which is X beside a bare wire,
is inverted by inverting X alone. `separate` finds the factors, and `common_wires` takes out of a
sum the bare wires that all of its terms share.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gelfand.terms.nodes import Factor, Labels, Network, Term
from gelfand.terms.wiring import Partition, flatten, relabelled


class Part(NamedTuple):
    """A tensor factor of a map, and the positions that its legs have in the whole."""

    term: Network
    inputs: Labels
    outputs: Labels
    domain_metric: Term | None
    codomain_metric: Term | None

    @property
    def split(self) -> int:
        return len(self.inputs)

    @property
    def is_wire(self) -> bool:
        return self.split == 1 and is_identity(self.term)


def is_identity(net: Network) -> bool:
    """Whether a flat network is nothing but straight wires."""
    count = len(net.wires)
    straight = net.output[:count] == net.output[count:] and len(set(net.output)) == count
    return not net.factors and straight and len(net.output) == 2 * count


def components(factors: Sequence[Factor]) -> Partition:
    """Labels, joined where a factor connects them."""
    joined = Partition()
    for _, labels in factors:
        joined.join(*labels)
    return joined


def restrict(net: Network, positions: Sequence[int], *, scalars: bool = False) -> Network:
    """What is connected to these outputs, and with `scalars` what is connected to none."""
    joined = components(net.factors)
    wanted = {joined.find(net.output[k]) for k in positions}
    visible = {joined.find(i) for i in net.output}
    legs = {
        i: leg
        for i, leg in enumerate(net.wires)
        if joined.find(i) in wanted or (scalars and joined.find(i) not in visible)
    }
    factors = [
        (t, labels) for t, labels in net.factors if (labels[0] in legs if labels else scalars)
    ]
    return relabelled(factors, [net.output[k] for k in positions], legs)


def separate(
    term: Term, split: int, domain_metric: Term | None = None, codomain_metric: Term | None = None
) -> list[Part]:
    """The finest tensor factors of a map that its metrics respect. A scalar is one of them."""
    net, count = flatten(term), len(term.legs)
    sides = (range(split), range(split, count))
    metrics = [None if m is None else flatten(m) for m in (domain_metric, codomain_metric)]
    tied = Partition()
    _tie(tied, net, range(count))
    for metric, side in zip(metrics, sides, strict=True):
        if metric is not None:
            _tie(tied, metric, [*side, *side])
    groups: dict[int, list[int]] = {}
    for k in range(count):
        groups.setdefault(tied.find(k), []).append(k)
    parts = []
    for group in groups.values():
        inputs, outputs = (tuple(k for k in group if k in side) for side in sides)
        before = _metric_on(metrics[0], inputs, sides[0])
        after = _metric_on(metrics[1], outputs, sides[1])
        parts.append(Part(restrict(net, group), inputs, outputs, before, after))
    scalar = restrict(net, (), scalars=True)
    return [*parts, Part(scalar, (), (), None, None)] if scalar.factors or scalar.wires else parts


def _tie(tied: Partition, net: Network, positions: Sequence[int]) -> None:
    joined, first = components(net.factors), dict[int, int]()
    for position, label in zip(positions, net.output, strict=True):
        tied.join(position, first.setdefault(joined.find(label), position))


def _metric_on(metric: Network | None, positions: Labels, side: range) -> Term | None:
    if metric is None or not positions:
        return None
    own = [k - side.start for k in positions]
    part = restrict(metric, own + [k + len(side) for k in own], scalars=0 in own)
    return None if is_identity(part) else part


def common_wires(terms: Sequence[Term]) -> tuple[list[Term], Labels, Labels]:
    """Cores, the labels of a core, and the output that makes each core into its term again.

    Legs that every term joins to each other become one leg, and one along which no term varies
    is left out of the cores.
    """
    nets = [flatten(term) for term in terms]
    used = [{i for _, labels in net.factors for i in labels} for net in nets]
    columns = list(zip(*(net.output for net in nets), strict=True))
    output = tuple(columns.index(column) for column in columns)

    def is_bare(k: int) -> bool:
        return all(
            label not in own and net.output.count(label) == output.count(k)
            for label, net, own in zip(columns[k], nets, used, strict=True)
        )

    kept = tuple(k for k in dict.fromkeys(output) if not is_bare(k))
    cores: list[Term] = []
    for net in nets:
        dropped = {net.output[k] for k in output if k not in kept}
        legs = {i: leg for i, leg in enumerate(net.wires) if i not in dropped}
        cores.append(relabelled(net.factors, [net.output[k] for k in kept], legs))
    return cores, kept, output

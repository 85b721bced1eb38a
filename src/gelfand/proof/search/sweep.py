"""Cutting a diagram into slices, each a box beside bare wires, whose composite it is.

A sweep moves a frontier of wires across the diagram from both ends. What neither side can pass
becomes one last slice, so that every diagram has a reading.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gelfand.proof.kernel.diagrams import Factor
from gelfand.proof.kernel.tensors import Box
from gelfand.terms.nodes import Labels
from gelfand.terms.wiring import Partition


class Slice(NamedTuple):
    """Some boxes between two frontiers."""

    factors: tuple[Factor, ...]
    inputs: Labels
    outputs: Labels

    def transposed(self) -> Slice:
        return Slice(self.factors, self.outputs, self.inputs)

    @property
    def complexity(self) -> int:
        """How far it is from a single box with nothing beside it."""
        if len(self.factors) != 1:
            return 4 + 4 * len(self.factors)  # worse than one box with two wires beside it
        return abs(len(self.inputs) + len(self.outputs) - len(self.factors[0][1]))


class _Sweep:
    def __init__(self, boxes: Sequence[Box], factors: Sequence[Factor]) -> None:
        self.boxes = boxes
        self.left = dict(enumerate(factors))
        self.at: dict[int, list[int]] = {}
        for i, (_, labels) in enumerate(factors):
            for label in labels:
                self.at.setdefault(label, []).append(i)

    def _next(self, frontier: Labels, far: Labels) -> tuple[int, Labels] | None:
        """The box to pass next, and the frontier behind it."""
        options = []
        for i in dict.fromkeys(i for label in frontier for i in self.at.get(label, ())):
            box, labels = self.left[i]
            met = tuple([k for k in labels if k in frontier])
            new = tuple([k for k in labels if k not in frontier])
            ended = [k for k in met if k not in far and self.at[k] == [i]]
            split = self.boxes[box].split
            whole = met in (labels[:split], labels[split:])
            fits = (whole or len(labels) <= 2) and len(set(labels)) == len(labels)
            if fits and (not new or len(ended) == len(met)):
                start = min(map(frontier.index, met))
                rest = tuple([k for k in frontier[start:] if k not in ended])
                options.append((len(ended) == len(met), -len(met), start, i, new + rest))
        if not options:
            return None
        *_, start, i, rest = min(options)
        return i, frontier[:start] + rest

    def advance(self, frontier: Labels, far: Labels) -> tuple[list[Slice], Labels]:
        """Pass all the boxes that can be passed on the way to the `far` frontier."""
        slices = []
        while len(set(frontier)) == len(frontier) and (found := self._next(frontier, far)):
            factor = self.left.pop(found[0])
            for label in factor[1]:
                self.at[label].remove(found[0])
            slices.append(Slice((factor,), frontier, found[1]))
            frontier = found[1]
        return slices, frontier


def slices(
    boxes: Sequence[Box], factors: Sequence[Factor], inputs: Labels, outputs: Labels
) -> list[Slice]:
    """A diagram with no closed part, as a composite from its inputs to its outputs."""
    sweep = _Sweep(boxes, factors)
    front, inputs = sweep.advance(inputs, outputs)
    back, outputs = sweep.advance(outputs, inputs)
    middle = _middle(tuple(sweep.left.values()), inputs, outputs)
    return [*front, *middle, *(s.transposed() for s in reversed(back))]


def _middle(factors: tuple[Factor, ...], inputs: Labels, outputs: Labels) -> list[Slice]:
    if not factors and inputs == outputs and len(set(inputs)) == len(inputs):
        return []
    joined = Partition()
    for labels in (inputs, outputs, *(labels for _, labels in factors)):
        joined.join(*labels)
    if not inputs or not outputs or joined.find(inputs[0]) == joined.find(outputs[0]):
        return [Slice(factors, inputs, outputs)]
    near = tuple(f for f in factors if joined.find(f[1][0]) == joined.find(inputs[0]))
    return [Slice(near, inputs, ()), Slice(tuple(f for f in factors if f not in near), (), outputs)]


def cycle(boxes: Sequence[Box], factors: Sequence[Factor]) -> list[Slice]:
    """A connected closed diagram, as a composite whose trace it is: from ℝ to ℝ if it can be."""
    uses = Counter(k for _, labels in factors for k in labels)
    for label, count in uses.items():
        if count == 1:
            return [Slice((), (), (label,)), *slices(boxes, factors, (label,), ())]
    widest = max(len(labels) for _, labels in factors)
    # A vector whose wire goes on past it is a weight, and starts only a diagram with no loop.
    is_tree = sum(len(labels) - 1 for _, labels in factors) < len(uses)
    for i, (box, labels) in sorted(enumerate(factors), key=lambda item: uses[item[1][1][0]]):
        is_vector = len(labels) == 1 or (widest > 2 and boxes[box].split in (0, len(labels)))
        if is_vector and len(set(labels)) == len(labels) and (is_tree or uses[labels[0]] == 2):
            rest = [*factors[:i], *factors[i + 1 :]]
            return [Slice((factors[i],), (), labels), *slices(boxes, rest, labels, ())]
    i = next(i for i, (_, labels) in enumerate(factors) if len(labels) == widest)
    box, labels = factors[i]
    split = 1 if widest == 2 else boxes[box].split
    if len(set(labels[:split])) < split:
        return []
    fresh = tuple(range(max(uses) + 1, max(uses) + 1 + split))
    opened = [*factors[:i], (box, fresh + labels[split:]), *factors[i + 1 :]]
    return slices(boxes, opened, fresh, labels[:split])

"""Tensors: rational linear combinations of diagrams, over a signature of legs and boxes.

`Generators.contract` is the one product. It knows three laws: wires straighten, a loop is worth
its dimension, and the injections into a direct sum are orthonormal.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias

from gelfand.errors import TooLarge
from gelfand.proof.kernel.diagrams import EMPTY, Diagram, Factor, canonical
from gelfand.terms.legs import Leg
from gelfand.terms.nodes import Labels
from gelfand.terms.wiring import Partition, span

Rational: TypeAlias = int | Fraction

# These bound the time and memory that a certificate from a stranger can take.
MAX_WORK = 4_000_000  # boxes handled in all products: about ten seconds
_MAX_TERMS = 20_000  # of one product
_MAX_BITS = 100_000  # of one coefficient


@dataclass(frozen=True)
class Polynomial:
    """A tensor, as Σ c·diagram. `legs` are numbers of legs among the generators."""

    legs: Labels
    terms: Mapping[Diagram, Rational]

    def __hash__(self) -> int:
        return hash((self.legs, frozenset(self.terms.items())))

    def __add__(self, other: Polynomial) -> Polynomial:
        return combination([(1, self), (1, other)], self.legs)

    def __sub__(self, other: Polynomial) -> Polynomial:
        return combination([(1, self), (-1, other)], self.legs)

    def times(self, c: Rational) -> Polynomial:
        """A rational multiple."""
        return combination([(c, self)], self.legs)

    def boxes(self) -> set[int]:
        """The boxes that occur in it."""
        return {box for factors, _ in self.terms for box, _ in factors}


def number(c: Rational) -> Polynomial:
    """A rational number, as a tensor with no legs."""
    return Polynomial((), {EMPTY: c} if c else {})


def _collected(legs: Labels, terms: Iterable[tuple[Diagram, Rational]]) -> Polynomial:
    total: dict[Diagram, Rational] = {}
    for diagram, c in terms:
        total[diagram] = total.get(diagram, 0) + c
    if any(max(abs(c.numerator), c.denominator).bit_length() > _MAX_BITS for c in total.values()):
        raise TooLarge(f"a coefficient has more than {_MAX_BITS:,} binary digits")
    return Polynomial(legs, {d: int(c) if c.denominator == 1 else c for d, c in total.items() if c})


def combination(summands: Sequence[tuple[Rational, Polynomial]], legs: Labels) -> Polynomial:
    """Σ cᵢ tᵢ."""
    if any(t.legs != legs for _, t in summands):
        raise TypeError("the summands have different legs")
    return _collected(legs, ((d, c * e) for c, t in summands for d, e in t.terms.items()))


class Box(NamedTuple):
    """A generator. Its first `split` legs are its inputs, and `about` says what it stands for:

    symbol: its node              data: its node, and its entries as tensors or None
    scalar: a SymPy expression    float: its size
    injection: the summand        pinv, inverse: the `Morphism` that is inverted
    sum: the tensor it names      root: the map and the metric      primitive: id and operands
    """

    kind: str
    legs: Labels
    split: int
    about: Any


Labelled: TypeAlias = tuple[Polynomial, Labels]


class Generators:
    """Legs and boxes, each numbered in the order of its first mention."""

    def __init__(self, work: int = MAX_WORK) -> None:
        self.legs: list[Leg] = []
        self.dims: list[Polynomial] = []
        self.boxes: list[Box] = []
        self.numbers: dict[Hashable, int] = {}
        self.injections: dict[int, int] = {}  # the summand of each box that is an injection
        self.work = work

    def spend(self, amount: int) -> None:
        """Count some work against the budget."""
        self.work -= amount
        if self.work < 0:
            raise TooLarge("expanding these expressions takes more steps than the limit allows")

    def box(self, key: Hashable, box: Box) -> tuple[Polynomial, bool]:
        """The box that `key` identifies, as a tensor, and whether it is new."""
        new = (box.kind, key) not in self.numbers
        if new:
            self.numbers[box.kind, key] = len(self.boxes)
            self.boxes.append(box)
        return self.tensor_of(self.numbers[box.kind, key]), new

    def tensor_of(self, box: int) -> Polynomial:
        """The box with this number, as a tensor."""
        legs = self.boxes[box].legs
        labels = span(0, len(legs))
        return Polynomial(legs, {} if self._empty(legs) else {(((box, labels),), labels): 1})

    def _empty(self, legs: Iterable[int]) -> bool:
        return not all(self.dims[leg].terms for leg in legs)

    def contract(
        self,
        factors: Sequence[Labelled],
        output: Labels,
        wires: Mapping[int, int] | None = None,
        limit: int = _MAX_TERMS,
    ) -> Polynomial:
        """The product, summed over all labels but `output`. `wires` has the legs of bare ones."""
        legs, last = dict(wires or {}), {}
        for k, (tensor, labels) in enumerate(factors):
            if len(labels) != len(tensor.legs):
                raise TypeError("a factor has the wrong number of legs")
            for label, leg in zip(labels, tensor.legs, strict=True):
                last[label] = k
                if legs.setdefault(label, leg) != leg:
                    raise TypeError("a wire joins different spaces")
        if self._empty(legs.values()) or not all(tensor.terms for tensor, _ in factors):
            return Polynomial(tuple([legs[i] for i in output]), {})
        last.update(dict.fromkeys(output, len(factors)))
        # Sums are multiplied two at a time, so that like terms are collected on the way.
        pending: list[Labelled] = []
        sums = 0
        for k, factor in enumerate(factors):
            if len(factor[0].terms) > 1:
                if sums == 2:
                    held = dict.fromkeys(i for _, labels in pending for i in labels)
                    kept = tuple([i for i in held if last[i] >= k])
                    pending, sums = [(self._product(pending, kept, legs, [], limit), kept)], 1
                sums += 1
            pending.append(factor)
        return self._product(pending, output, legs, [i for i in legs if i not in last], limit)

    def _product(
        self,
        factors: Sequence[Labelled],
        output: Labels,
        legs: Mapping[int, int],
        loops: Sequence[int],
        limit: int,
    ) -> Polynomial:
        outer = [labels for _, labels in factors]
        mentioned = {i: legs[i] for labels in (*outer, loops) for i in labels}
        found: list[tuple[Diagram, Rational]] = []
        for choice in product(*(tensor.terms.items() for tensor, _ in factors)):
            glued = self._glue([d for d, _ in choice], outer, output, mentioned)
            if len(found) > limit:
                raise TooLarge(f"a product has more than {limit:,} terms")
            if glued is not None:
                boxes, ends, closed = glued
                multiples = [(boxes, prod([c for _, c in choice]))]
                for leg in closed:
                    self.spend(len(multiples))
                    multiples = [
                        ([*own, *d[0]], c * e)
                        for own, c in multiples
                        for d, e in self.dims[leg].terms.items()
                    ]
                found += [(canonical(own, ends), c) for own, c in multiples]
        return _collected(tuple([legs[i] for i in output]), found)

    def _glue(
        self, parts: list[Diagram], outer: list[Labels], output: Labels, legs: Mapping[int, int]
    ) -> tuple[list[Factor], Labels, list[int]] | None:
        """One product of diagrams: its boxes, its outputs and the legs of its loops. None is 0."""
        joined, wires, merged = Partition(), dict(legs), False
        fresh = 1 + max([*legs, *output], default=0)
        boxes: list[Factor] = []
        for (own, ends), labels in zip(parts, outer, strict=True):
            name: dict[int, int] = {}
            for end, label in zip(ends, labels, strict=True):
                if name.setdefault(end, label) != label:
                    joined.join(name[end], label)
                    merged = True
            for box, inner in own:
                for k in inner:
                    if k not in name:
                        name[k], fresh = fresh, fresh + 1
                boxes.append((box, tuple([name[k] for k in inner])))
        self.spend(8 + 2 * len(boxes))
        while True:
            if merged:
                boxes = [(box, tuple([joined.find(k) for k in own])) for box, own in boxes]
                output = tuple([joined.find(k) for k in output])
            fewer = self._cancel(boxes, output, joined, wires) if self.injections else boxes
            if fewer is None:
                return None
            if len(fewer) == len(boxes):
                break
            boxes, merged = fewer, True
        used = {k for _, own in boxes for k in own}.union(output)
        loops = [leg for k, leg in wires.items() if k not in used and joined.find(k) == k]
        return boxes, output, loops

    def _cancel(
        self, boxes: list[Factor], output: Labels, joined: Partition, wires: dict[int, int]
    ) -> list[Factor] | None:
        """ιᵢ and ιⱼ on one wire are δᵢⱼ times one of them, and one alone on its wire sums to 1."""
        uses = Counter([k for _, own in boxes for k in own] + list(output))
        first: dict[int, Factor] = {}
        kept = []
        for box, own in boxes:
            if box not in self.injections:
                kept.append((box, own))
                continue
            wires.update(zip(own[:-1], self.boxes[box].legs, strict=False))
            if own[-1] in first:
                other, theirs = first[own[-1]]
                if other != box:
                    return None
                for pair in zip(own[:-1], theirs, strict=False):
                    joined.join(*pair)
            elif uses[own[-1]] > 1:
                first[own[-1]] = (box, own)
                kept.append((box, own))
            else:
                wires.pop(own[-1], None)  # it is summed, and so is no loop
        return kept

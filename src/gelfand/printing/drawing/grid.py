"""Nodes and arrows, and a column and a row for each node. Arrows run right and down if they can.

`two_paths` gives the shapes that everyone knows. `search` handles any other graph.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from gelfand.printing.notation import Notation

Place: TypeAlias = tuple[float, float]
Edge: TypeAlias = tuple[int, int]
Segment: TypeAlias = tuple[complex, complex]

_NEARBY = [complex(x, y) for y, x in product(range(-2, 3), repeat=2)]

# What a layout costs, in cells of an arrow's length. An arrow through a node misleads, a crossing
# is only ugly, and the rest choose among clear layouts: wide ones, read like a page.
_THROUGH_NODE, _CROSSING, _SLANT = 20, 6, 0.5
_LEFTWARD, _UPWARD, _WIDTH, _HEIGHT = 0.3, 0.4, 0.3, 0.6


class Node(NamedTuple):
    """A corner, with lines of smaller print under its label."""

    label: Notation
    notes: tuple[Notation, ...] = ()


class Arrow(NamedTuple):
    """From one node to another, by their numbers. Without a label it is a plain line."""

    source: int
    target: int
    label: Notation | None = None
    dashed: bool = False


def two_paths(first: Sequence[int], second: Sequence[int]) -> list[Place]:
    """Places for two paths of nodes that meet at their ends only: around a rectangle."""
    short, long = sorted((first, second), key=len)
    if len(short) == 2 and len(long) != 3:
        # The lone arrow spans the top, and the other path hangs below it.
        places = _row(short, 0, max(len(long) - 3, 1))
        places |= _row(long[1:-1], 1, len(long) - 3)
    else:
        width = len(long) - 2
        upper, lower = (long, short) if len(short) == 2 else (first, second)
        places = _row(upper[:-1], 0, width) | _row(lower[1:-1] and lower[1:], 1, width)
        places[first[-1]] = (width, 1)
    return [places[node] for node in sorted(places)]


def _row(nodes: Sequence[int], row: int, width: int) -> dict[int, Place]:
    return {node: (width * k / max(len(nodes) - 1, 1), row) for k, node in enumerate(nodes)}


def search(count: int, edges: Sequence[Edge]) -> list[Place]:
    """Places for any graph, by beam search: add one node at a time, and keep the best few."""
    edges = [edge for edge in dict.fromkeys(edges) if edge[0] != edge[1]]
    kept = max(2, min(150, 12_000 // (count * len(edges) + 1)))  # which bounds the work
    best: list[tuple[float, dict[int, complex]]] = [(0.0, {})]
    for node in _nearest_first(count, edges):
        grown = [
            (cost + _added_cost(at, node, spot, edges), at | {node: spot})
            for cost, at in best
            for spot in _spots(at, node, edges)
        ]
        best = sorted(grown, key=lambda option: option[0])[:kept]
    at = best[0][1]
    return [(at[node].real, at[node].imag) for node in range(count)]


def _neighbours(node: int, edges: Sequence[Edge]) -> list[int]:
    return [a + b - node for a, b in edges if node in (a, b)]


def _nearest_first(count: int, edges: Sequence[Edge]) -> Iterator[int]:
    """Each next node is the one with the most neighbours in place, or else the earliest one."""
    placed: dict[int, int] = {}

    def urgency(node: int) -> tuple[int, int]:
        turns = [placed[other] for other in _neighbours(node, edges) if other in placed]
        return -len(turns), min(turns, default=0)

    while len(placed) < count:
        node = min((node for node in range(count) if node not in placed), key=urgency)
        placed[node] = len(placed)
        yield node


def _spots(at: dict[int, complex], node: int, edges: Sequence[Edge]) -> list[complex]:
    """The free places near a neighbour, or else the start of a new row."""
    near = [at[other] for other in _neighbours(node, edges) if other in at]
    taken = set(at.values())
    free = [spot + step for spot in near[:1] for step in _NEARBY if spot + step not in taken]
    return free or [complex(0, max((spot.imag + 1 for spot in taken), default=0))]


def _added_cost(at: dict[int, complex], node: int, spot: complex, edges: Sequence[Edge]) -> float:
    old = [(at[a], at[b]) for a, b in edges if a in at and b in at]
    cost = _extent([*at.values(), spot]) - _extent(list(at.values()))
    cost += _THROUGH_NODE * sum(_lies_on(spot, segment) for segment in old)
    for rank, (a, b) in enumerate(edges):
        if node in (a, b) and a + b - node in at:
            new = at.get(a, spot), at.get(b, spot)
            step = new[1] - new[0]
            cost += abs(step) + _SLANT * bool(step.real and step.imag)
            cost += _LEFTWARD * (step.real < 0) + _UPWARD * (step.imag < 0)
            # Between mirror images, the one in which the first arrows are level.
            cost += 0.05 * bool(step.imag) / (rank + 1)
            cost += _THROUGH_NODE * sum(_lies_on(other, new) for other in at.values())
            cost += _CROSSING * sum(_cross(new, segment) for segment in old)
    return cost


def _extent(spots: Sequence[complex]) -> float:
    xs, ys = [spot.real for spot in spots] or [0], [spot.imag for spot in spots] or [0]
    return _WIDTH * (max(xs) - min(xs)) + _HEIGHT * (max(ys) - min(ys))


def _side(point: complex, segment: Segment) -> float:
    return ((point - segment[0]) * (segment[1] - segment[0]).conjugate()).imag


def _lies_on(point: complex, segment: Segment) -> bool:
    apart = (point - segment[0]) * (point - segment[1]).conjugate()
    return apart.imag == 0 and apart.real < 0


def _cross(a: Segment, b: Segment) -> bool:
    return _side(a[0], b) * _side(a[1], b) < 0 and _side(b[0], a) * _side(b[1], a) < 0

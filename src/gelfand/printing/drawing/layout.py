"""From a grid to a drawing: how long each arrow is, how it bends, and where its label stands.

A point is a complex number in pixels, with y downwards. An arrow bends around nodes in its way, a
label takes the freest side of its arrow, and the grid widens until nothing overlaps.
"""

from __future__ import annotations

import cmath
import math
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise, product
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from gelfand.printing.drawing.grid import Arrow, Node, Place

Points: TypeAlias = NDArray[np.complex128]
T = TypeVar("T")

NODE_SIZE, LABEL_SIZE, NOTE_SIZE = 18, 15, 13  # of the type, in pixels
LEADING = 1.25  # the height of a line, over the size of its type
_COLUMN, _ROW, _SHAFT = 104, 88, 52  # the least pitch of the grid, and length of a level arrow
_STRETCHES = (1, 1.15, 1.3, 1.5, 1.75, 2, 2.5, 3, 4)  # of the grid, tried in turn
_DETOURS = (0, 25, -25, 40, -40, 55, -55, 70, -70)  # bends in degrees, tried in turn
_T = np.linspace(0, 1, 161)  # points on a curve, so close that no label fits between two


def text_width(text: str, size: float) -> float:
    """About how wide a serif font sets this text, erring on the wide side."""

    def ems(c: str) -> float:
        if unicodedata.combining(c):
            return 0
        if unicodedata.east_asian_width(c) in "WF" or c in "MWm@%→⇒…":
            return 1
        if c in " ,.:;'|()[]⟨⟩ijlft" or "SCRIPT " in unicodedata.name(c, ""):
            return 0.38
        return 0.8 if c.isupper() or c in "w&" or unicodedata.category(c)[0] == "S" else 0.54

    return size * sum(map(ems, text))


class Rectangle(NamedTuple):
    """A rectangle, by its centre and the way from there to its lower right corner."""

    centre: complex
    half: complex

    def holds(self, points: Points, margin: complex = 0) -> NDArray[np.bool_]:
        """Which points lie inside it, or within the margin."""
        away, half = points - self.centre, self.half + margin
        return (abs(away.real) < half.real) & (abs(away.imag) < half.imag)

    def meets(self, other: Rectangle) -> bool:
        """Whether they overlap."""
        away, reach = other.centre - self.centre, self.half + other.half
        return abs(away.real) < reach.real and abs(away.imag) < reach.imag


class Route(NamedTuple):
    """An arrow's visible points. It bends left by `bend` degrees, or loops towards that angle."""

    points: Points
    bend: float
    reach: float = 0  # of a loop
    sides: tuple[bool, ...] = (True, False)  # whether its label may stand on its left


class Label(NamedTuple):
    """A label's box, at `position` along its arrow, which lies in direction `-outward` of it."""

    box: Rectangle
    position: float
    on_left: bool
    outward: complex


class Placement(NamedTuple):
    """Each node with its box, and each arrow with its route and label."""

    nodes: list[tuple[Node, Rectangle]]
    arrows: list[tuple[Arrow, Route, Label | None]]
    overlaps: int


def place(nodes: Sequence[Node], arrows: Sequence[Arrow], places: Sequence[Place]) -> Placement:
    """The tightest layout in which nothing overlaps, or else the one with the fewest overlaps."""
    tight = _boxes(nodes, arrows, places)

    def stretched(factor: float) -> Placement:
        boxes = [Rectangle(factor * centre, half) for centre, half in tight]
        routes, blocked = _routes(arrows, boxes)
        labels, covered = _labels(arrows, boxes, routes)
        drawn = list(zip(arrows, routes, labels, strict=True))
        return Placement(list(zip(nodes, boxes, strict=True)), drawn, blocked + covered)

    return _first_clear(map(stretched, _STRETCHES), lambda layout: layout.overlaps)


def _first_clear(options: Iterable[T], faults: Callable[[T], int]) -> T:
    """The first option with no faults, or else the one with the fewest."""
    tried = []
    for option in options:
        if not faults(option):
            return option
        tried.append(option)
    return min(tried, key=faults)


# Nodes


def _label_width(arrow: Arrow) -> float:
    return text_width(arrow.label.text, LABEL_SIZE) if arrow.label else 0


def _half(node: Node) -> complex:
    lines = [(node.label, NODE_SIZE), *((note, NOTE_SIZE) for note in node.notes)]
    width = max(text_width(line.text, size) for line, size in lines)
    return complex(width / 2 + 7, sum(size for _, size in lines) * LEADING / 2 + 4)


def _boxes(nodes: Sequence[Node], arrows: Sequence[Arrow], at: Sequence[Place]) -> list[Rectangle]:
    halves = [_half(node) for node in nodes]
    columns, rows = zip(*at, strict=True)
    # What must fit between two nodes of one row: a gap, or an arrow with its label.
    between = [(a, b, 16.0) for a, b in combinations(range(len(halves)), 2)]
    between += [(f.source, f.target, max(_SHAFT, _label_width(f) + 24)) for f in arrows]
    needs = [
        (columns[a], columns[b], halves[a].real + halves[b].real + gap)
        for a, b, gap in between
        if a != b and rows[a] == rows[b]
    ]
    x = _spaced(columns, _COLUMN, needs)
    y = _spaced(rows, _ROW + 2 * max(half.imag for half in halves) - 30, [])
    return [Rectangle(complex(x[c], y[r]), half) for (c, r), half in zip(at, halves, strict=True)]


def _spaced(
    lines: Sequence[float], pitch: float, needs: Sequence[tuple[float, float, float]]
) -> dict[float, float]:
    """Where each line of the grid falls, given the least distances between some of them."""
    order = sorted(set(lines))
    gaps = np.array([pitch * (b - a) for a, b in pairwise(order)], dtype=float)
    for a, b, need in sorted(needs, key=lambda need: abs(need[0] - need[1])):
        span = gaps[slice(*sorted((order.index(a), order.index(b))))]
        span *= max(1, need / span.sum())
    return dict(zip(order, [0.0, *np.cumsum(gaps).tolist()], strict=True))


# Arrows


def _turn(degrees: float) -> complex:
    """Multiplying by this turns a direction to its left, as seen on the page."""
    return cmath.rect(1, -math.radians(degrees))


def _curve(source: Rectangle, target: Rectangle, leaving: complex, arriving: complex) -> Points:
    """A cubic between two boxes, whose control points lie at these offsets from their centres."""
    a, d = source.centre, target.centre
    b, c, s = a + leaving, d + arriving, 1 - _T
    points: Points = s**3 * a + 3 * s**2 * _T * b + 3 * s * _T**2 * c + _T**3 * d
    return points[~source.holds(points) & ~target.holds(points)]


def _bent(source: Rectangle, target: Rectangle, bend: float) -> Route:
    pull = 0.39 * (target.centre - source.centre)  # as in TikZ
    return Route(_curve(source, target, pull * _turn(bend), -pull * _turn(-bend)), bend)


def _loops(box: Rectangle, count: int) -> Iterator[Route]:
    for reach, angle in product(range(50, 50 + 55 * count, 55), (90, 270, 0, 180)):
        clear = box.half.imag if angle % 180 else box.half.real
        out, side = (clear + 0.65 * reach) / 0.75 * _turn(angle), 0.8 * reach * _turn(angle + 90)
        yield Route(_curve(box, box, out + side, out - side), angle, reach, (True,))


def _routes(arrows: Sequence[Arrow], boxes: Sequence[Rectangle]) -> tuple[list[Route], int]:
    """Each arrow's route, and how many nodes they could not avoid."""
    bundles: dict[frozenset[int], list[int]] = {}
    for k, arrow in enumerate(arrows):
        bundles.setdefault(frozenset(arrow[:2]), []).append(k)
    routes: dict[int, Route] = {}
    blocked = 0
    for ends, bundle in sorted(bundles.items(), key=lambda item: -len(item[0])):
        others = [box for node, box in enumerate(boxes) if node not in ends]
        if len(ends) == 1:
            # Later loops go round earlier ones, so the long labels come last.
            for k in sorted(bundle, key=lambda k: _label_width(arrows[k])):
                drawn = [route.points for route in routes.values()]
                loops = _loops(boxes[arrows[k].source], len(bundle))
                routes[k] = min(loops, key=lambda loop: _crowding(loop, others, drawn))
                blocked += _in_the_way([routes[k]], others)
        else:
            fans = (list(_fan([arrows[k] for k in bundle], boxes, turn)) for turn in _DETOURS)
            fan = _first_clear(fans, partial(_in_the_way, boxes=others))
            routes.update(zip(bundle, fan, strict=True))
            blocked += _in_the_way(fan, others)
    return [routes[k] for k in range(len(arrows))], blocked


def _fan(bundle: Sequence[Arrow], boxes: Sequence[Rectangle], detour: float) -> Iterator[Route]:
    """Arrows between the same two nodes, fanned out about a bend of `detour` degrees."""
    step = min(40, 160 / len(bundle))
    for k, arrow in enumerate(bundle):
        bend = detour + step * ((len(bundle) - 1) / 2 - k)
        sign = 1 if arrow.source == bundle[0].source else -1
        route = _bent(boxes[arrow.source], boxes[arrow.target], sign * bend)
        # In a fan each label stands over its own arrow, but for the last, which is under it.
        is_over = k + 1 < len(bundle)
        yield route._replace(sides=(is_over == (sign > 0),)) if bundle[1:] else route


def _in_the_way(routes: Sequence[Route], boxes: Sequence[Rectangle]) -> int:
    points = np.concatenate([route.points for route in routes])
    return sum(bool(box.holds(points, 2 + 2j).any()) for box in boxes)


def _crowding(loop: Route, boxes: Sequence[Rectangle], drawn: Sequence[Points]) -> int:
    """How much of a loop runs into a node or along another arrow. Near its own node, all do."""
    outer = loop.points[len(loop.points) // 8 : -len(loop.points) // 8 : 4]
    near = sum(int((abs(points[:, None] - outer).min(axis=0) < 10).sum()) for points in drawn)
    return 100 * _in_the_way([loop], boxes) + near


# Labels


def _beside(route: Route, half: complex) -> Iterator[Label]:
    """The places for a label, the better ones first."""
    for position, on_left in product((0.5, 0.35, 0.65, 0.2, 0.8), route.sides):
        k = round(position * (len(route.points) - 2))
        point, along = complex(route.points[k]), complex(route.points[k + 1] - route.points[k])
        normal = along / abs(along) * _turn(90 if on_left else -90)
        # The box touches the arrow with a side if that is level or upright, else with a corner.
        x, y = (math.copysign(abs(part) > 0.08, part) for part in (normal.real, normal.imag))
        centre = point + 4 * normal + complex(x * half.real, y * half.imag)
        yield Label(Rectangle(centre, half), position, on_left, complex(x, y))


def _labels(
    arrows: Sequence[Arrow], boxes: Sequence[Rectangle], routes: Sequence[Route]
) -> tuple[list[Label | None], int]:
    """Each arrow's label, and how many of them cover something."""
    middle = sum(box.centre for box in boxes) / len(boxes)
    taken = list(boxes)
    labels: list[Label | None] = []
    covering = 0
    for arrow, route in zip(arrows, routes, strict=True):
        if arrow.label is None:
            labels.append(None)
            continue
        half = complex(_label_width(arrow) / 2 + 2, LABEL_SIZE * LEADING / 2)
        ink = np.concatenate([route.points[:0], *(r.points for r in routes if r is not route)])
        options = [
            (_covered(label.box, route, ink, taken), _awkwardness(label, route, middle), label)
            for label in _beside(route, half)
        ]
        covered, _, label = min(options, key=lambda option: option[:2])
        labels.append(label)
        taken.append(label.box)
        covering += covered
    return labels, covering


def _covered(box: Rectangle, own: Route, ink: Points, taken: Sequence[Rectangle]) -> bool:
    # A label keeps further from other arrows than from its own, so that it is plain whose it is.
    touches = box.holds(ink, 7 + 7j).any() or box.holds(own.points).any()
    return bool(touches) or any(box.meets(other) for other in taken)


def _awkwardness(label: Label, route: Route, middle: complex) -> float:
    """Best is halfway along, on the outside of a bend, or else of the whole picture."""
    if route.bend:
        inside = label.on_left != (route.bend > 0)
    else:
        inside = ((route.points.mean() - middle) * label.outward.conjugate()).real < -1
    return abs(label.position - 0.5) + 0.1 * inside

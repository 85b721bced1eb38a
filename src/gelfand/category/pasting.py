"""The picture of a diagram: which corners and arrows its paths share.

A cell is some paths with the same ends. Each is pasted to the earlier ones along one run of arrows,
since sharing more would show claims that nobody made.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import Any, NamedTuple, TypeAlias

from gelfand.core.equality import surely_equal
from gelfand.core.legend import Legend
from gelfand.core.spaces import same
from gelfand.core.vectors import Map
from gelfand.printing.drawing.grid import Arrow, Node, two_paths
from gelfand.printing.drawing.picture import Picture

AnyMap: TypeAlias = "Map[Any, Any]"
Path: TypeAlias = tuple[AnyMap, ...]
Cell: TypeAlias = tuple[Path, ...]
Position: TypeAlias = tuple[int, int]  # map k of path p is at (p, k)


class _Edge(NamedTuple):
    source: int
    target: int
    map: AnyMap


def pasted(cells: Sequence[Cell], dashed: Path) -> Picture:
    """The corners and arrows of all the cells."""
    paths: list[list[_Edge]] = []
    numbers = count()
    for cell in cells:
        paths += _edges(cell, paths, numbers)
    edges = {id(edge): edge for path in paths for edge in path}.values()
    spaces = {e.source: e.map.domain for e in edges} | {e.target: e.map.codomain for e in edges}
    write = Legend(*(edge.map for edge in edges)).write
    nodes = [Node(write(spaces[corner])) for corner in sorted(spaces)]
    arrows = [Arrow(a, b, write(f), any(_one_arrow(f, g) for g in dashed)) for a, b, f in edges]
    walks = [[path[0].source, *(edge.target for edge in path)] for path in paths]
    is_polygon = len(walks) == 2 and 2 < len(nodes) == sum(map(len, walks)) - 2
    return Picture(nodes, arrows, two_paths(*walks) if is_polygon else None)


def _edges(cell: Cell, drawn: list[list[_Edge]], numbers: Iterator[int]) -> list[list[_Edge]]:
    """The paths of a cell, beside those that are drawn. New corners take the next `numbers`."""
    edges, is_fork = _shared_run(cell, drawn), not drawn and _is_fork(cell)
    corners: dict[Position, int] = defaultdict(numbers.__next__)

    def before(p: int, k: int) -> Position:
        """The corner before a map. All paths share their ends, and those of a fork every corner."""
        return (0, -1) if k == len(cell[p]) else (0 if is_fork or not k else p, k)

    for (p, k), edge in edges.items():
        corners |= {before(p, k): edge.source, before(p, k + 1): edge.target}
    for p, path in enumerate(cell):
        for k, f in enumerate(path):
            if is_fork and p and _one_arrow(f, cell[0][k]):
                edges[p, k] = edges[0, k]
            elif (p, k) not in edges:
                edges[p, k] = _Edge(corners[before(p, k)], corners[before(p, k + 1)], f)
    return [[edges[p, k] for k in range(len(path))] for p, path in enumerate(cell)]


def _shared_run(cell: Cell, drawn: list[list[_Edge]]) -> dict[Position, _Edge]:
    """The most consecutive maps of one path that are drawn already."""
    best: dict[Position, _Edge] = {}
    for (p, path), old in product(enumerate(cell), drawn):
        for start, there in product(range(len(path)), range(len(old))):
            run = {}
            for k, edge in zip(range(start, len(path)), old[there:], strict=False):
                if not _one_arrow(path[k], edge.map):
                    break
                run[p, k] = edge
            best = max(best, run, key=len)
    return best


def _is_fork(cell: Cell) -> bool:
    """Whether the paths differ in one place only, as in an equalizer: E → V ⇉ W."""
    if len({len(path) for path in cell}) > 1:
        return False
    return sum(any(not _one_arrow(f, fs[0]) for f in fs) for fs in zip(*cell, strict=True)) == 1


def _one_arrow(f: AnyMap, g: AnyMap) -> bool:
    """Whether one arrow can stand for both."""
    return f is g or (
        f.notation.text == g.notation.text and same(f.space, g.space) and surely_equal(f, g)
    )

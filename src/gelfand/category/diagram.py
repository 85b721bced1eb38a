"""A commutative `Diagram`: paths of maps with the same ends, and the claim that they agree.

Corners belong to paths, not to spaces, so one space may stand at several of them. Diagrams paste
together with `&`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial, reduce
from itertools import pairwise, product
from typing import Any, NamedTuple, Self, TypeAlias

from gelfand.core.checks import hom_of
from gelfand.core.equality import isclose, surely_equal
from gelfand.core.mismatches import mismatch
from gelfand.core.operations import as_written
from gelfand.core.spaces import same
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.printing.drawing import grid
from gelfand.printing.drawing.picture import Arrow, Drawable, Node, Picture
from gelfand.printing.notation import Level
from gelfand.proof.proving import prove
from gelfand.proof.statements.relations import Eq, Statement, all_of
from gelfand.proof.verdicts import Verdict
from gelfand.theory.maps import then

AnyMap: TypeAlias = Vector[Any]
Path: TypeAlias = tuple[AnyMap, ...]
Cell: TypeAlias = tuple[Path, ...]


def _composite(path: Path) -> AnyMap:
    return reduce(partial(as_written, then), path)


class Diagram(Drawable):
    """The claim that some paths have one composite. Each path lists its maps from left to right.

    The empty path is the identity. Maps in `dashed` are drawn so.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> f, g = gf.Hom(V, W).symbol("f"), gf.Hom(V, V).symbol("g")
    >>> triangle = gf.Diagram([gf.pair(f, g), gf.DirectSum(W, V).projection(0)], [f])
    >>> triangle
    ⟨f, g⟩ ; π₀ = f : V → W
    >>> triangle.prove().status
    'proved'
    """

    def __init__(self, *paths: Sequence[AnyMap] | AnyMap, dashed: Sequence[AnyMap] = ()) -> None:
        self.cells: tuple[Cell, ...] = (_cell(paths),)
        self.dashed = _maps(dashed)

    @classmethod
    def _pasted(cls, cells: Iterable[Cell], dashed: Iterable[AnyMap]) -> Self:
        diagram = cls.__new__(cls)
        diagram.cells, diagram.dashed = tuple(cells), tuple(dashed)
        return diagram

    def __and__(self, other: Diagram) -> Diagram:
        """Both claims, drawn joined along the longest run of arrows that they share."""
        if not isinstance(other, Diagram):
            return NotImplemented
        return self._pasted(self.cells + other.cells, self.dashed + other.dashed)

    def transformed(self, change: Callable[[AnyMap], AnyMap], *, reverse: bool = False) -> Diagram:
        """The same shape with every map changed, and perhaps every arrow turned round."""
        if not callable(change) or not isinstance(reverse, bool):
            raise InvalidData("transformed takes a function of a map, and reverse=True or False")
        maps = [*self.dashed, *(f for cell in self.cells for path in cell for f in path)]
        new = {id(f): change(f) for f in maps}
        order = slice(None, None, -1 if reverse else 1)
        cells = ([[new[id(f)] for f in path[order]] for path in cell] for cell in self.cells)
        return self._pasted(map(_cell, cells), (new[id(f)] for f in self.dashed))

    def subs(self, values: Mapping[Any, Any]) -> Diagram:
        """The diagram with values for its symbols."""
        return self.transformed(lambda f: f.subs(values))

    @cached_property
    def _sides(self) -> list[tuple[AnyMap, AnyMap]]:
        composites = [list(map(_composite, cell)) for cell in self.cells]
        return [(first, other) for first, *others in composites for other in others]

    @property
    def equations(self) -> list[Statement]:
        """All that it claims: each path's composite equals that of the first with its ends."""
        return [Eq(a, b) for a, b in self._sides]

    @property
    def statement(self) -> Statement:
        """The equations as one."""
        first, *others = self.equations
        return all_of(first, *others) if others else first

    def prove(self, given: Any = (), hints: Any = ()) -> Verdict:
        """Whether it commutes in all dimensions, under the hypotheses."""
        return prove(self.statement, given=given, hints=hints)

    def commutes(self) -> bool:
        """Whether it commutes as it stands: exactly, or for floats up to rounding."""
        return all(isclose(a, b) for a, b in self._sides)

    @cached_property
    def picture(self) -> Picture:
        """Its corners and arrows."""
        graph = _Graph()
        for cell in self.cells:
            graph.paste(cell)
        return graph.picture(self.dashed)

    def drawn_as(self, picture: Picture) -> Diagram:
        """The same claim, with a picture of one's own."""
        if not isinstance(picture, Picture):
            raise InvalidData(
                f"drawn_as needs a picture, as from diagrams.arrows, not {type(picture).__name__}"
            )
        diagram = self._pasted(self.cells, self.dashed)
        diagram.picture = picture
        return diagram

    def to_svg(self) -> str:
        """A standalone SVG document, made without any other program."""
        return self.picture.to_svg()

    def to_tikz(self) -> str:
        """A `tikzcd` environment, for a document that loads amsmath, amssymb and tikz-cd."""
        return self.picture.to_tikz()

    def __repr__(self) -> str:
        return "\n".join(
            " = ".join(
                " ; ".join(map(_factor, path)) if path[1:] else path[0].notation.text
                for path in cell
            )
            + f" : {cell[0][0].domain.notation.text} → {cell[0][-1].codomain.notation.text}"
            for cell in self.cells
        )


def _factor(f: AnyMap) -> str:
    return f.notation.within(Level.PRODUCT).text


def _maps(given: Any) -> Path:
    if not isinstance(given, Vector | list | tuple):
        raise SpaceMismatch(
            f"a path is a list of maps, as in Diagram([f, g], [h, k]), not {type(given).__name__}"
        )
    maps = (given,) if isinstance(given, Vector) else tuple(given)
    for f in maps:
        hom_of(f, "a diagram")
    return maps


def _cell(given: Sequence[Any]) -> Cell:
    """Paths, checked to be composable and to have the same ends."""
    paths = [_maps(path) for path in given]
    if len(paths) < 2 or not any(paths):
        raise InvalidData(
            "a diagram compares two paths or more, as in Diagram([f, g], [h, k]). "
            "To draw maps without a claim, use diagrams.arrows(f, g)."
        )
    start = next(path for path in paths if path)[0].domain
    cell = tuple(path or (start.identity(),) for path in paths)
    for path in cell:
        for f, g in pairwise(path):
            if not same(f.codomain, g.domain):
                clash = "A path runs left to right. The first ends in {}, but the next starts at {}"
                raise mismatch("follow this path", [f, g], f.codomain, g.domain, clash)
        for k, end, verb in ((0, "domain", "starts at"), (-1, "codomain", "ends in")):
            f, g = cell[0][k], path[k]
            if not same(a := getattr(f, end), b := getattr(g, end)):
                clash = f"One path {verb} {{}} and another {verb} {{}}"
                raise mismatch("compare these paths", [f, g], a, b, clash)
    return cell


def _alike(f: AnyMap, g: AnyMap) -> bool:
    """Whether one arrow can stand for both."""
    return f is g or (
        f.notation.text == g.notation.text and same(f.space, g.space) and surely_equal(f, g)
    )


class _Edge(NamedTuple):
    source: int
    target: int
    map: AnyMap


class _Graph:
    """Corners, by number, and the maps between them."""

    def __init__(self) -> None:
        self.corners = 0
        self.edges: list[_Edge] = []
        self.paths: list[list[_Edge]] = []

    def paste(self, cell: Cell) -> None:
        """Add a cell. Sharing more than one run of arrows would show claims that nobody made."""
        shared, is_fork = self._shared_run(cell), not self.edges and _is_fork(cell)
        corners: dict[tuple[int, int], int] = {}

        def place(p: int, k: int) -> tuple[int, int]:
            """What comes before map k of path p. All paths share their ends, and a fork's all."""
            return (0, -1) if k == len(cell[p]) else (0 if is_fork or not k else p, k)

        def corner(p: int, k: int) -> int:
            if place(p, k) not in corners:
                corners[place(p, k)], self.corners = self.corners, self.corners + 1
            return corners[place(p, k)]

        for (p, k), edge in shared.items():
            corners |= {place(p, k): edge.source, place(p, k + 1): edge.target}
        for p, path in enumerate(cell):
            for k, f in enumerate(path):
                if is_fork and p and _alike(f, cell[0][k]):
                    shared[p, k] = shared[0, k]
                elif (p, k) not in shared:
                    shared[p, k] = _Edge(corner(p, k), corner(p, k + 1), f)
                    self.edges.append(shared[p, k])
            self.paths.append([shared[p, k] for k in range(len(path))])

    def _shared_run(self, cell: Cell) -> dict[tuple[int, int], _Edge]:
        """The most consecutive maps of one path that are drawn already, by (path, position)."""
        best: dict[tuple[int, int], _Edge] = {}
        for (p, path), drawn in product(enumerate(cell), self.paths):
            for start, there in product(range(len(path)), range(len(drawn))):
                run = {}
                for k, edge in zip(range(start, len(path)), drawn[there:], strict=False):
                    if not _alike(path[k], edge.map):
                        break
                    run[p, k] = edge
                best = run if len(run) > len(best) else best
        return best

    def picture(self, dashed: Path) -> Picture:
        spaces = {e.source: e.map.domain for e in self.edges}
        spaces |= {e.target: e.map.codomain for e in self.edges}
        nodes = [Node(spaces[corner].notation) for corner in range(self.corners)]
        arrows = [
            Arrow(source, target, f.notation, any(_alike(f, g) for g in dashed))
            for source, target, f in self.edges
        ]
        walks = [[path[0].source, *(edge.target for edge in path)] for path in self.paths]
        is_polygon = len(walks) == 2 and 2 < self.corners == sum(map(len, walks)) - 2
        return Picture(nodes, arrows, grid.two_paths(*walks) if is_polygon else None)


def _is_fork(cell: Cell) -> bool:
    """Whether the paths differ in one place only, as in an equalizer: E → V ⇉ W."""
    if len({len(path) for path in cell}) > 1:
        return False
    differing = [not all(_alike(f, maps[0]) for f in maps) for maps in zip(*cell, strict=True)]
    return sum(differing) == 1

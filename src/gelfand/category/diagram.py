"""A commutative `Diagram`: paths of maps with the same ends, and the claim that they agree.

Corners belong to paths, not to spaces, so one space may stand at several of them. Diagrams paste
together with `&`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial, reduce
from itertools import pairwise
from typing import Any, Self, TypeAlias

from gelfand.category.pasting import AnyMap, Cell, Path, pasted
from gelfand.core.checks import hom_of
from gelfand.core.display import where
from gelfand.core.equality import isclose
from gelfand.core.legend import Legend
from gelfand.core.mismatches import mismatch
from gelfand.core.operations import as_written
from gelfand.core.spaces import same
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.printing.drawing.picture import Drawable, Picture
from gelfand.printing.notation import Level, Notation
from gelfand.proof.proving import prove
from gelfand.proof.statements.certificates import Hint
from gelfand.proof.statements.relations import Eq, Statement, all_of
from gelfand.proof.verdicts import Verdict
from gelfand.theory.maps import then

Given: TypeAlias = "Statement | Iterable[Statement]"
Hints: TypeAlias = "Hint | Iterable[Hint]"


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
    def _of_cells(cls, cells: Iterable[Cell], dashed: Iterable[AnyMap]) -> Self:
        diagram = cls.__new__(cls)
        diagram.cells, diagram.dashed = tuple(cells), tuple(dashed)
        return diagram

    def __and__(self, other: Diagram) -> Diagram:
        """Both claims, drawn joined along the longest run of arrows that they share."""
        if not isinstance(other, Diagram):
            return NotImplemented
        return self._of_cells(self.cells + other.cells, self.dashed + other.dashed)

    def transformed(self, change: Callable[[AnyMap], AnyMap], *, reverse: bool = False) -> Diagram:
        """The same shape with every map changed, and perhaps every arrow turned round."""
        if not callable(change) or not isinstance(reverse, bool):
            raise InvalidData("transformed takes a function of a map, and reverse=True or False")
        maps = [*self.dashed, *(f for cell in self.cells for path in cell for f in path)]
        new = {id(f): change(f) for f in maps}
        order = slice(None, None, -1 if reverse else 1)
        cells = ([[new[id(f)] for f in path[order]] for path in cell] for cell in self.cells)
        return self._of_cells(map(_cell, cells), (new[id(f)] for f in self.dashed))

    def subs(self, values: Mapping[Any, Any]) -> Diagram:
        """The diagram with values for its symbols."""
        return self.transformed(lambda f: f.subs(values))

    @cached_property
    def _sides(self) -> list[tuple[AnyMap, AnyMap]]:
        composites = [[reduce(partial(as_written, then), p) for p in cell] for cell in self.cells]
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

    def prove(self, given: Given = (), hints: Hints = ()) -> Verdict:
        """Whether it commutes in all dimensions, under the hypotheses."""
        return prove(self.statement, given=given, hints=hints)

    def commutes(self) -> bool:
        """Whether it commutes as it stands: exactly, or for floats up to rounding."""
        return all(isclose(a, b) for a, b in self._sides)

    @cached_property
    def picture(self) -> Picture:
        """Its corners and arrows."""
        return pasted(self.cells, self.dashed)

    def drawn_as(self, picture: Picture) -> Diagram:
        """The same claim, with a picture of one's own."""
        if not isinstance(picture, Picture):
            raise InvalidData(
                f"drawn_as needs a picture, as from diagrams.arrows, not {type(picture).__name__}"
            )
        diagram = self._of_cells(self.cells, self.dashed)
        diagram.picture = picture
        return diagram

    def to_svg(self) -> str:
        """A standalone SVG document, made without any other program."""
        return self.picture.to_svg()

    def to_tikz(self) -> str:
        """A `tikzcd` environment, for a document that loads amsmath, amssymb and tikz-cd."""
        return self.picture.to_tikz()

    def __repr__(self) -> str:
        legend = Legend(*(f for cell in self.cells for path in cell for f in path))
        equations = "\n".join(_equation(cell, legend) for cell in self.cells)
        return where(Notation(equations, ""), legend).text


def _equation(cell: Cell, legend: Legend) -> str:
    def written(path: Path) -> str:
        factors = (legend.write(f).within(Level.PRODUCT).text for f in path)
        return " ; ".join(factors) if path[1:] else legend.write(path[0]).text

    V, W = cell[0][0].domain, cell[0][-1].codomain
    return f"{' = '.join(map(written, cell))} : {legend.write(V).text} → {legend.write(W).text}"


def _maps(given: object) -> Path:
    if not isinstance(given, Vector | list | tuple):
        raise SpaceMismatch(
            f"a path is a list of maps, as in Diagram([f, g], [h, k]), not {type(given).__name__}"
        )
    maps = (given,) if isinstance(given, Vector) else tuple(given)
    for f in maps:
        hom_of(f, "a diagram")
    return maps


def _cell(given: Sequence[object]) -> Cell:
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
                clash = "it runs left to right, and {a} ends in {}, but {b} starts at {}"
                raise mismatch("follow this path", [f, g], f.codomain, g.domain, clash)
        for k, end, verb in ((0, "domain", "starts at"), (-1, "codomain", "ends in")):
            f, g = cell[0][k], path[k]
            if not same(a := getattr(f, end), b := getattr(g, end)):
                clash = f"one path {verb} {{}} and another {verb} {{}}"
                raise mismatch("compare these paths", [f, g], a, b, clash)
    return cell

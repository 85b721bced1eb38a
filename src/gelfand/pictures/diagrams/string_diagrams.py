"""A `StringDiagram`: DisCoPy composes it and lays it out, and it is drawn like the other diagrams.

DisCoPy's own drawing passes names to Matplotlib or LaTeX as markup, and gives every box one width.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gelfand.core.checks import space_of
from gelfand.core.constructors import A
from gelfand.core.legend import Legend
from gelfand.core.vectors import Vector
from gelfand.errors import MissingExtra
from gelfand.printing import notation
from gelfand.printing.drawing.layout import NODE_SIZE, NOTE_SIZE, Rectangle, text_width
from gelfand.printing.drawing.picture import Drawable
from gelfand.printing.drawing.svg import Canvas
from gelfand.printing.drawing.tikz import ems
from gelfand.printing.notation import Notation

if TYPE_CHECKING:
    from discopy.compact import Box, Diagram, Ty
    from discopy.drawing import Drawing, Node

_LEVEL = 76  # the height of one box with its wires, in pixels
_MAX_UNTANGLED = 16  # boxes, bends and crossings; the search for a better order is slow
_T = np.linspace(0, 1, 13)


def strings(expression: Vector[A]) -> StringDiagram:
    """The string diagram of a vector or a map, read from the top down. It needs the `plots` extra.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> f, x = gf.Hom(V, W).symbol("f"), V.symbol("x")
    >>> drawn = gf.diagrams.strings(gf.hat(x, W)(f))
    >>> print(drawn.straightened().diagram)
    x >> f
    """
    space_of(expression, "what a string diagram shows")
    if not find_spec("discopy"):
        raise MissingExtra("string diagrams need DisCoPy", "plots")
    from gelfand.pictures.diagrams.wires import Translator  # which loads it

    legend = Legend(expression)
    title, translator = legend.write(expression).text, Translator(legend)
    return StringDiagram(translator.of(expression), translator.labels, title)


class _Scene(NamedTuple):
    wires: list[tuple[complex, complex, complex]]  # start, control point, end
    boxes: list[tuple[Rectangle, Notation]]
    tags: list[tuple[complex, Notation]]  # the names of wires, by their left ends


def _is_crossing(box: Box) -> bool:
    return box.data is None and len(box.dom) == len(box.cod)


class StringDiagram(Drawable):
    """Boxes and wires. `diagram` is the `discopy.compact.Diagram`; a box's `data` is its vector."""

    def __init__(self, diagram: Diagram, labels: dict[str, Notation], title: str) -> None:
        self.diagram, self._labels, self._title = diagram, labels, title

    def straightened(self) -> StringDiagram:
        """The same map, with zigzags pulled straight and, in a small diagram, crossings undone."""
        diagram = [self.diagram, *self.diagram.snake_removal()][-1]
        if len(diagram) <= _MAX_UNTANGLED and any(map(_is_crossing, diagram.boxes)):
            graph = diagram.to_hypergraph()
            # DisCoPy can redraw a graph only if each wire runs from an output to an input.
            if graph.is_monogamous:
                diagram = min(diagram, graph.simplify().to_diagram(), key=len)
        return StringDiagram(diagram, self._labels, self._title)

    def _tag(self, wire: Ty) -> Notation:
        (atom,) = wire.inside
        label = self._labels[atom.name]
        return notation.postfix("*", "*")(label) if atom.z % 2 else label

    @cached_property
    def _scene(self) -> _Scene:
        drawing, boxes = self.diagram.to_drawing(), self.diagram.boxes
        drawing.add_box_corners()
        solid = {j: self._labels[box.name] for j, box in enumerate(boxes) if box.data is not None}
        tags = dict(self._tags(drawing))
        # DisCoPy leaves at least three quarters of a unit between wires.
        widths = [text_width(label.text, NODE_SIZE) + 24 for label in solid.values()]
        widths += [2 * text_width(tag.text, NOTE_SIZE) + 16 for tag in tags.values()]
        unit = max([60, *widths])
        at = {node: complex(unit * x, -_LEVEL * y) for node, (x, y) in drawing.positions.items()}
        for node in at:
            at[node] += {"dom": -20j, "cod": 20j}.get(node.kind, 0)  # room for the wires' names

        scene = _Scene([], [], [])
        for a, b in drawing.edges:
            if not any(node.kind == "box" and node.j in solid for node in (a, b)):
                # A wire leaves the centre of a cup or cap sideways, and of a crossing at a slant.
                centre, end = (a, b) if a.kind == "box" else (b, a)
                slant = 0.55 * (centre.kind == "box" and _is_crossing(boxes[centre.j]))
                control = at[end] + 1j * (1 - slant) * (at[centre] - at[end]).imag
                scene.wires.append((at[a], control, at[b]))
        neighbours = drawing.graph.to_undirected(as_view=True)
        for node in drawing.box_nodes:
            if node.j in solid:
                ports = [at[n].real for n in (node, *neighbours[node])]
                least = text_width(solid[node.j].text, NODE_SIZE) / 2 + 7
                half = complex(max(least, (max(ports) - min(ports)) / 2 + 14), _LEVEL / 4)
                centre = complex((max(ports) + min(ports)) / 2, at[node].imag)
                scene.boxes.append((Rectangle(centre, half), solid[node.j]))
        scene.tags.extend((at[node] + 5 + 9j, tag) for node, tag in tags.items())
        return scene

    def _tags(self, drawing: Drawing) -> Iterator[tuple[Node, Notation]]:
        """The name of each wire, where it starts and after its last crossing."""
        for node in drawing.nodes:
            if node.kind == "dom":
                yield node, self._tag(self.diagram.dom[node.i])
            elif node.kind == "box_cod":
                box, (after,) = self.diagram.boxes[node.j], drawing.graph.successors(node)
                if after.kind == "cod" or not _is_crossing(box):
                    yield node, self._tag(box.cod[node.i])

    def to_svg(self) -> str:
        """A standalone SVG document."""
        canvas = Canvas()
        for a, b, c in self._scene.wires:
            canvas.line((1 - _T) ** 2 * a + 2 * _T * (1 - _T) * b + _T**2 * c)
        for (centre, half), label in self._scene.boxes:
            corners = (half, half.conjugate(), -half, -half.conjugate(), half)
            canvas.line(centre + corner for corner in corners)
            canvas.text(label.text, centre, NODE_SIZE)
        for left, tag in self._scene.tags:
            centre = left + text_width(tag.text, NOTE_SIZE) / 2
            canvas.text(tag.text, centre, NOTE_SIZE, align=1, faint=True)
        return canvas.document(self._title)

    def to_tikz(self) -> str:
        """A `tikzpicture` environment, for a document that loads amsmath, amssymb and tikz."""

        def at(point: complex) -> str:
            return f"({ems(point.real)}, {ems(-point.imag)})"

        wires, boxes, tags = self._scene
        lines = []
        for a, b, c in wires:
            controls = f"{at((a + 2 * b) / 3)} and {at((c + 2 * b) / 3)}"
            lines.append(rf"\draw {at(a)} .. controls {controls} .. {at(c)};")
        for (centre, half), label in boxes:
            outline = f"{at(centre - half)} rectangle {at(centre + half)}"
            lines.append(rf"\draw {outline} node[midway] {{${label.latex}$}};")
        lines += [
            rf"\node[right, inner sep=0] at {at(left)} {{$\scriptstyle {tag.latex}$}};"
            for left, tag in tags
        ]
        return "\n  ".join([r"\begin{tikzpicture}", *lines]) + "\n" + r"\end{tikzpicture}"

    def __repr__(self) -> str:
        return f"string diagram of {self._title}"

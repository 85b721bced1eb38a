"""A `Picture`: `Node`s on a grid with `Arrow`s between them. It claims nothing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from gelfand.errors import TooLarge
from gelfand.printing.drawing import grid, layout, svg, tikz
from gelfand.printing.drawing.grid import Arrow, Node

MAX_NODES, MAX_ARROWS = 100, 250  # more would be slow to lay out, and too many to read


class Drawable:
    """Whatever has an SVG shows as that in a notebook."""

    def to_svg(self) -> str:
        """A standalone SVG document."""
        raise NotImplementedError

    def _repr_svg_(self) -> str:
        return self.to_svg()


class Picture(Drawable):
    """Nodes and arrows. `places` gives each node's (column, row), and is found if left out.

    >>> V = gf.Space("V")
    >>> gf.diagrams.arrows(gf.Hom(V, V).symbol("f"))
    f : V → V
    """

    def __init__(
        self,
        nodes: Sequence[Node],
        arrows: Sequence[Arrow],
        places: Sequence[grid.Place] | None = None,
    ) -> None:
        if len(nodes) > MAX_NODES or len(arrows) > MAX_ARROWS:
            raise TooLarge(
                f"a picture holds {MAX_NODES} corners and {MAX_ARROWS} arrows, and this one has "
                f"{len(nodes)} and {len(arrows)}. Compose some of the maps, or draw it in parts."
            )
        self.nodes, self.arrows = tuple(nodes), tuple(arrows)
        self.places = places or grid.search(len(nodes), [arrow[:2] for arrow in arrows])

    @cached_property
    def layout(self) -> layout.Placement:
        """Where everything goes."""
        return layout.place(self.nodes, self.arrows, self.places)

    def to_svg(self) -> str:
        """A standalone SVG document, made without any other program."""
        return svg.draw(self.layout, repr(self))

    def to_tikz(self) -> str:
        """A `tikzcd` environment, for a document that loads amsmath, amssymb and tikz-cd."""
        return tikz.draw(self.layout)

    def __repr__(self) -> str:
        names = [node.label.text for node in self.nodes]
        lines = [
            f"{name}: {', '.join(note.text for note in node.notes)}"
            for name, node in zip(names, self.nodes, strict=True)
            if node.notes
        ]
        for source, target, label, _ in self.arrows:
            ends = names[source], names[target]
            lines.append(f"{label.text} : {' → '.join(ends)}" if label else " — ".join(ends))
        return "\n".join(lines)

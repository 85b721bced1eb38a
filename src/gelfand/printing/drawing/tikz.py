"""tikz-cd, with the proportions of the SVG, so that one layout serves both."""

from __future__ import annotations

from itertools import pairwise

from gelfand.printing.drawing.grid import Arrow, Node
from gelfand.printing.drawing.layout import NODE_SIZE, Label, Placement, Route


def ems(pixels: float) -> str:
    """A length in the SVG, as one in LaTeX."""
    return f"{pixels / NODE_SIZE:.1f}em"


def draw(placed: Placement) -> str:
    """The picture as a `tikzcd` environment."""
    nodes, boxes = zip(*placed.nodes, strict=True)
    xs, ys = sorted({b.centre.real for b in boxes}), sorted({b.centre.imag for b in boxes})
    cells = [(ys.index(box.centre.imag), xs.index(box.centre.real)) for box in boxes]
    contents = dict(zip(cells, map(_node, nodes), strict=True))
    lines = [r"\begin{tikzcd}[column sep={0em,between origins}, row sep={0em,between origins}]"]
    for row, y in enumerate(ys):
        # The first row sets the columns' distances.
        gaps = [f"&[{ems(b - a)}]" if row == 0 else "&" for a, b in pairwise(xs)]
        gaps.append(rf"\\[{ems(ys[row + 1] - y)}]" if row + 1 < len(ys) else "")
        entries = (f"{contents.get((row, k), '{}')} {gap}" for k, gap in enumerate(gaps))
        lines.append("  " + " ".join(entries).rstrip())
    names = [f"{row + 1}-{column + 1}" for row, column in cells]
    for arrow, route, label in placed.arrows:
        options = [f"from={names[arrow.source]}", f"to={names[arrow.target]}"]
        lines.append(rf"  \arrow[{', '.join(options + _options(arrow, route, label))}]")
    return "\n".join([*lines, r"\end{tikzcd}"])


def _node(node: Node) -> str:
    # The braces keep a leading [ or | from being read as an option.
    if not node.notes:
        return f"{{{node.label.latex}}}"
    lines = [f"{{{node.label.latex}}}", *(rf"\scriptstyle {note.latex}" for note in node.notes)]
    return r"{\begin{array}{c} " + r" \\[-0.3em] ".join(lines) + r" \end{array}}"


def _options(arrow: Arrow, route: Route, label: Label | None) -> list[str]:
    options = ["dashed"] * arrow.dashed
    if route.reach:
        ends = f"out={route.bend + 25:.0f}, in={route.bend - 25:.0f}"
        options.append(f"loop, {ends}, distance={ems(route.reach)}")
    elif route.bend:
        options.append(f"bend {'left' if route.bend > 0 else 'right'}={abs(route.bend):.0f}")
    if not (arrow.label and label):
        return [*options, "no head"]
    swap = "" if label.on_left else "'"
    position = "" if label.position == 0.5 else f"{{pos={label.position}}}"
    return [*options, f'"{{{arrow.label.latex}}}"{swap}{position}']

"""SVG: a `Canvas` that grows to hold what is drawn on it, and a picture on such a canvas.

The output has no script, no link and no id, so any number of drawings can share a page.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from xml.etree import ElementTree

from gelfand.printing.drawing import layout
from gelfand.printing.drawing.layout import LABEL_SIZE, LEADING, NODE_SIZE, NOTE_SIZE, text_width
from gelfand.printing.notation import Level, Notation

_FONTS = "'STIX Two Text', Cambria, 'Times New Roman', 'Liberation Serif', serif"
_INK, _FAINT, _PAPER = "#1a1a1a", "#555", "#fff"
_MARGIN = 12 + 12j


def _legible(text: str) -> str:
    """XML has no way to write a control character."""
    return "".join(c if c.isprintable() else " " for c in text)


class Canvas:
    """Lines and text, at points that are complex numbers."""

    def __init__(self) -> None:
        self._shapes: list[ElementTree.Element] = []
        self._points: list[complex] = []

    def line(self, points: Iterable[complex], *, dashed: bool = False) -> None:
        """Through these points."""
        points = list(points)
        style = {"fill": "none", "stroke": _INK} | ({"stroke-dasharray": "5 4"} if dashed else {})
        path = " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
        self._shapes.append(ElementTree.Element("polyline", style, points=path))
        self._points += points

    def head(self, tip: complex, direction: complex) -> None:
        """An arrowhead."""
        barbs = (-7 - 4.5j, -4 - 1.7j, 0, -4 + 1.7j, -7 + 4.5j)
        self.line(tip + barb * direction / abs(direction) for barb in barbs)

    def text(
        self, text: str, centre: complex, size: float, *, align: float = 0, faint: bool = False
    ) -> None:
        """One line. Whatever font sets it, its left end (`align` 1) or right end (−1) stays put."""
        half = complex(text_width(text, size), size * LEADING) / 2
        attributes = {
            "x": f"{centre.real - align * half.real:.1f}",
            "y": f"{centre.imag + 0.32 * size:.1f}",
            "font-size": str(size),
            "text-anchor": ("end", "middle", "start")[round(align) + 1],
            "fill": _FAINT if faint else _INK,
            "style": "white-space: pre",
        }
        self._shapes.append(ElementTree.Element("text", attributes))
        self._shapes[-1].text = _legible(text)
        self._points += [centre - half, centre + half]

    def formula(self, label: Notation, centre: complex, size: float, align: float) -> None:
        """A label. An identity gets a true subscript; any other underscore may be a user's."""
        self.text(label.text, centre, size, align=align)
        if label.level >= Level.APPLICATION and re.fullmatch(r"\{1\}_\{.*\}", label.latex):
            self._shapes[-1].text = "1"
            index = ElementTree.SubElement(self._shapes[-1], "tspan", {"font-size": "75%"}, dy="3")
            index.text = _legible(label.text.removeprefix("1_"))

    def document(self, title: str) -> str:
        """Everything drawn so far, on white. The title is for those who cannot see it."""
        xs, ys = [p.real for p in self._points] or [0], [p.imag for p in self._points] or [0]
        corner = complex(min(xs), min(ys)) - _MARGIN
        size = complex(max(xs), max(ys)) + _MARGIN - corner
        x, y, width, height = (f"{n:.0f}" for p in (corner, size) for n in (p.real, p.imag))
        attributes = {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"{x} {y} {width} {height}",
            "role": "img",
            "font-family": _FONTS,
            "stroke-width": "1.2",
            "stroke-linejoin": "round",
            "style": "max-width: 100%; height: auto",
        }
        root = ElementTree.Element("svg", attributes, width=width, height=height)
        ElementTree.SubElement(root, "title").text = _legible(title.replace("\n", "; "))
        ElementTree.SubElement(root, "rect", x=x, y=y, width=width, height=height, fill=_PAPER)
        root.extend(self._shapes)
        return ElementTree.tostring(root, encoding="unicode")


def draw(placed: layout.Placement, title: str) -> str:
    """The picture as an SVG document."""
    canvas = Canvas()
    for node, box in placed.nodes:
        line = 1j * NOTE_SIZE * LEADING
        top = box.centre - line * len(node.notes) / 2
        canvas.text(node.label.text, top, NODE_SIZE)
        for k, note in enumerate(node.notes, 1):
            canvas.text(note.text, top + k * line + 3j, NOTE_SIZE, faint=True)
    for arrow, (points, bend, reach, _), label in placed.arrows:
        turns = points[:-1:4] if bend or reach else points[:1]
        canvas.line([*turns, points[-1]], dashed=arrow.dashed)
        if arrow.label and label:
            canvas.head(points[-1], points[-1] - points[-2])
            canvas.formula(arrow.label, label.box.centre, LABEL_SIZE, label.outward.real)
    return canvas.document(title)

"""Panels, flat or in three dimensions, and the marks that go on them. Only geometry is here.

A point is a row of coordinates. Marks are Plotly traces as plain dicts, which are much quicker to
make than Plotly's checked objects. Ranges are fixed, so that what moves is the data.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gelfand.numerics.protocol import Array
from gelfand.pictures.figures.style import INK, literal, tint

Trace = dict[str, object]
Range = tuple[float, float]

_SOLID_AXIS = {"showspikes": False, "nticks": 6, "tickfont": {"size": 11}, "gridcolor": "#bbbbbb"}
_FLAT_AXIS = {"constrain": "domain", "automargin": True, "showline": True, "mirror": True}
_FLAT_AXIS |= {"linecolor": "#cccccc", "gridcolor": "#e8e8e8"}
_ARROWHEAD = {"symbol": "arrow", "angleref": "previous", "size": [0, 14], "opacity": 1}


def unit_circle() -> Array:
    """Points once around it, the first of them twice."""
    turns = np.linspace(0, 2 * np.pi, 73)
    return np.column_stack([np.cos(turns), np.sin(turns)])


def extent(*values: ArrayLike, margin: float = 0.08) -> Range:
    """A range that holds all of the finite values, with a margin."""
    joined = np.concatenate([np.ravel(part) for part in values]).astype(float)
    finite = joined[np.isfinite(joined)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    room = margin * (high - low) or abs(high) or 1.0
    return low - room, high + room


def around_zero(*values: ArrayLike, margin: float = 0.08) -> Range:
    """The same, with zero in the middle."""
    return extent(*values, *(np.negative(part) for part in values), margin=margin)


@dataclass(frozen=True)
class Panel:
    """Two or three axes. In a flat one, `ratio` units of x are drawn as long as one unit of y.

    A solid one is a cube, seen without perspective from `eye`. Without labels it has no box.
    """

    labels: Sequence[str]
    ranges: Sequence[Range]
    ratio: float | None = None
    title: str = ""
    number: int = 1
    eye: tuple[float, float, float] = (1.6, -1.1, 0.75)
    zoom: float = 1.0
    counts: bool = False  # whether x takes whole values only

    @property
    def is_solid(self) -> bool:
        return len(self.ranges) == 3

    @property
    def _suffix(self) -> str:
        return "" if self.number == 1 else str(self.number)

    @property
    def _home(self) -> Trace:
        if self.is_solid:
            return {"scene": f"scene{self._suffix}"}
        return {"xaxis": f"x{self._suffix}", "yaxis": f"y{self._suffix}"}

    @property
    def spans(self) -> list[float]:
        """The length of each range."""
        return [high - low for low, high in self.ranges]

    @property
    def reference(self) -> dict[str, object]:
        """What the viewer needs to turn pixels into coordinates."""
        return self._home | {"ranges": self.ranges, "spans": self.spans}

    def axes(self, across: Range, up: Range) -> dict[str, object]:
        """Its part of a layout."""
        common = {"zerolinecolor": "#aaaaaa", "exponentformat": "power"}
        gap: Trace = {} if self.is_solid else {"standoff": 6}
        axes = [
            {"title": {"text": literal(label), **gap}, "range": list(limits), **common}
            for label, limits in zip(self.labels, self.ranges, strict=True)
        ]
        if self.is_solid:
            style = _SOLID_AXIS | {"visible": any(self.labels)}
            eye = dict(zip("xyz", self.eye, strict=True))
            scene = {
                **{f"{name}axis": axis | style for name, axis in zip("xyz", axes, strict=True)},
                "domain": {"x": across, "y": up},
                "aspectmode": "manual",
                "aspectratio": dict.fromkeys("xyz", self.zoom),
                "camera": {"eye": eye, "projection": {"type": "orthographic"}},
            }
            return {f"scene{self._suffix}": scene}
        x, y = self._home.values()
        ticks = {"dtick": 1 if self.spans[0] < 16 else 5} if self.counts else {}
        tied = {} if self.ratio is None else {"scaleanchor": x, "scaleratio": self.ratio}
        return {
            f"xaxis{self._suffix}": axes[0] | _FLAT_AXIS | ticks | {"domain": across, "anchor": y},
            f"yaxis{self._suffix}": axes[1] | _FLAT_AXIS | tied | {"domain": up, "anchor": x},
        }

    def trace(self, name: str, **fields: object) -> Trace:
        """Any trace on this panel. One with a name is in the legend."""
        named = {"name": literal(name), "showlegend": bool(name), "hoverinfo": "skip"}
        return self._home | named | fields

    def _scatter(self, points: ArrayLike, name: str, **fields: object) -> Trace:
        columns = np.reshape(points, (-1, len(self.ranges))).T.astype(float)
        kind = "scatter3d" if self.is_solid else "scatter"
        return self.trace(name, type=kind, **dict(zip("xyz", columns, strict=False)), **fields)

    def points(
        self, at: ArrayLike, colour: object = INK, name: str = "", **marker: object
    ) -> Trace:
        """Dots."""
        marker = {"color": colour, "size": 4 if self.is_solid else 7} | marker
        return self._scatter(at, name, mode="markers", marker=marker)

    def rows(self, points: Array, names: Iterable[object], colour: str, size: int) -> Trace:
        """Translucent dots, each of which names its row when the mouse is over it."""
        hover = {"hoverinfo": "text", "hovertext": [literal(f"row {name}") for name in names]}
        return self.points(points, tint(colour, 0.6), size=size) | hover

    def words(
        self, points: ArrayLike, words: Sequence[str], colour: str = INK, at: object = "top center"
    ) -> Trace:
        """One label beside each point."""
        text = {"text": [literal(word) for word in words], "textposition": at}
        text["textfont"] = {"color": colour, "size": 18 if self.is_solid else 14}
        # An unseen dot keeps each label clear of the one that it names.
        spacer = self.points(points, size=4 if self.is_solid else 10, opacity=0)
        unclipped = {} if self.is_solid else {"cliponaxis": False}
        return spacer | text | unclipped | {"mode": "markers+text"}

    def lines(
        self, paths: ArrayLike, colour: str, name: str = "", width: float = 2, dash: str = "solid"
    ) -> Trace:
        """A path through some points, or several such paths of equal length."""
        paths = np.asarray(paths, dtype=float)
        if paths.ndim == 3:  # Plotly lifts its pen at NaN.
            paths = np.concatenate([paths, np.full_like(paths[:, :1], np.nan)], axis=1)
        line = {"color": colour, "width": width * (2 if self.is_solid else 1), "dash": dash}
        return self._scatter(paths, name, mode="lines", line=line)

    def segments(self, starts: ArrayLike, ends: ArrayLike, *style: Any, **more: Any) -> Trace:
        """Lines from each start to its end."""
        return self.lines(np.stack(np.broadcast_arrays(starts, ends), axis=-2), *style, **more)

    def arrow(self, start: ArrayLike, end: ArrayLike, colour: str, name: str = "") -> list[Trace]:
        """A segment with a head."""
        shaft, step = self.segments(start, end, colour, name, 2.5), np.subtract(end, start)
        if not self.is_solid:
            head = _ARROWHEAD | {"color": colour, "line": {"width": 0}}
            return [shaft | {"mode": "lines+markers", "marker": head}]
        step = step * min(0.5, 0.05 * self.spans[0] / (np.linalg.norm(step) or 1))
        tip = dict(zip("xyzuvw", np.concatenate([end, step])[:, None], strict=True))
        paint = {"colorscale": [[0, colour], [1, colour]], "showscale": False}
        return [shaft, self.trace("", type="cone", anchor="tip", sizemode="raw", **tip, **paint)]

    def patch(self, corners: ArrayLike, colour: str, name: str = "", opacity: float = 0.2) -> Trace:
        """A translucent convex polygon."""
        corners = np.asarray(corners)
        if self.is_solid:
            fan = np.arange(1, len(corners) - 1)
            mesh = {"type": "mesh3d", "i": 0 * fan, "j": fan, "k": fan + 1, "color": colour}
            unlit = {"ambient": 1, "diffuse": 0, "specular": 0}
            return self._scatter(corners, name, opacity=opacity, lighting=unlit) | mesh
        closed = np.concatenate([corners, corners[:1]])
        outline = self.lines(closed, tint(colour, min(1, 3 * opacity)), name, 1)
        return outline | {"fill": "toself", "fillcolor": tint(colour, opacity)}

    def rectangles(self, corners: ArrayLike, sides: Array, colour: str, name: str = "") -> Trace:
        """Upright rectangles, each from a corner along signed sides. Overlaps are darker."""
        x, y = np.broadcast_to(corners, sides.shape).T
        width, height = sides.T
        # The more there are, the fainter, so that their overlaps do not become one blot.
        opacity = round(float(np.clip(0.7 / np.sqrt(len(sides) + 1), 0.04, 0.22)), 3)
        marker = {"color": tint(colour, opacity), "line": {"color": tint(colour, 0.7), "width": 1}}
        box = {"x": x + width / 2, "width": np.abs(width), "base": y, "y": height}
        return self.trace(name, type="bar", marker=marker, **box)

    def squares(self, starts: Array, ends: Array, colour: str, name: str = "") -> Trace:
        """A square on each vertical segment, on the side that faces the middle."""
        assert self.ratio is not None
        heights = (ends - starts)[:, 1]
        inwards = np.where(starts[:, 0] > sum(self.ranges[0]) / 2, -self.ratio, self.ratio)
        sides = np.column_stack([inwards * np.abs(heights), heights])
        return self.rectangles(starts, sides, colour, name)

    def right_angle(self, corner: ArrayLike, one: ArrayLike, other: ArrayLike) -> Trace:
        """The small square at a corner, between the directions to two points."""
        arms = np.subtract(np.array([one, other]), corner)
        lengths = np.linalg.norm(arms, axis=1, keepdims=True)
        side = min(0.04 * self.spans[0], 0.5 * float(lengths.min()))
        u, v = side * arms / np.where(lengths > 0, lengths, 1)
        return self.lines(np.add(corner, [u, u + v, v]), INK, width=1.2)


def caption(text: str, x: float, y: float, **style: object) -> dict[str, object]:
    """Words at a place on the whole figure, whose sides run from 0 to 1."""
    place = {"x": x, "y": y, "xref": "paper", "yref": "paper", "xanchor": "center"}
    return place | {"text": literal(text), "showarrow": False, "yanchor": "bottom"} | style


def arrange(*rows: Sequence[Panel], height: int = 480, gap: float = 0.1) -> dict[str, Any]:
    """The layout of some rows of panels."""
    has_titles = any(panel.title for row in rows for panel in row)
    layout: dict[str, Any] = {
        "height": height,
        "margin": {"l": 55, "r": 15, "t": 30 if has_titles else 12, "b": 50},
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": INK},
        "legend": {"orientation": "h", "x": 0.5, "xanchor": "center", "yref": "container", "y": 0},
        "barmode": "overlay",
        "uirevision": "kept",
        "annotations": [],
    }
    for row, up in zip(rows, reversed(_shares(len(rows), 0.16)), strict=True):
        for panel, across in zip(row, _shares(len(row), gap), strict=True):
            layout |= panel.axes(across, up)
            if panel.title:
                heading = caption(panel.title, sum(across) / 2, up[1], font={"size": 14})
                layout["annotations"].append(heading)
    return layout


def _shares(count: int, gap: float) -> list[Range]:
    step = (1 + gap) / count
    return [(k * step, min(1, (k + 1) * step - gap)) for k in range(count)]

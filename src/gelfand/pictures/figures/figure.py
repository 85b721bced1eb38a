"""`Figure`: a function from the state of some controls to a `Frame`, and the ways to show it.

In a notebook, Python draws each frame when a slider moves or a handle is dragged. A saved file
holds one frame for every position of the sliders. Either way, the browser only displays them.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from gelfand.core.coordinates import from_entries
from gelfand.core.spaces import R
from gelfand.errors import InvalidData, MissingExtra
from gelfand.evaluate import intake
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures.page import Page, asset, library, to_json
from gelfand.pictures.figures.panels import Panel, Trace
from gelfand.pictures.figures.sliders import Slider
from gelfand.pictures.figures.style import numeral
from gelfand.statistics.options import whole_number

if TYPE_CHECKING:
    from plotly import graph_objects

    from gelfand.pictures.figures.widget import Widget

State = dict[str, Any]  # the arguments of a figure's `draw`


@dataclass(frozen=True)
class Frame:
    """What one state looks like: Plotly traces, the numbers beneath, and the points to drag."""

    traces: list[Trace]
    numbers: Mapping[str, float | str] = field(default_factory=dict)
    note: str = ""
    handles: Array = field(default_factory=lambda: np.empty((0, 2)))


@dataclass(frozen=True)
class Dragging:
    """`move(state, handle, displacement)` gives the entries of the state that a drag changes."""

    panel: Panel
    move: Callable[[State, int, Array], State]
    hint: str


class Figure(Page):
    """An interactive picture. It shows itself in Jupyter and marimo, and `save` writes it out.

    >>> figure = gf.figures.residual_squares([0, 1, 2], [1, 2, 4])
    >>> figure
    Figure('Residuals as squares', slope=0.0, intercept=2.4)
    >>> figure.numbers(slope=1, intercept=1)["sum of squares"]
    1.0
    """

    def __init__(
        self,
        title: str,
        layout: dict[str, Any],
        draw: Callable[..., Frame],
        sliders: Sequence[Slider[Any]] = (),
        dragging: Dragging | None = None,
        **state: object,
    ) -> None:
        if not (find_spec("plotly") and find_spec("anywidget")):
            raise MissingExtra("figures need Plotly and anywidget", "plots")
        self.title, self.layout, self._draw, self._dragging = title, layout, draw, dragging
        self.sliders = {slider.name: slider for slider in sliders if len(slider.values) > 1}
        self.state: State = {slider.name: slider.start for slider in sliders} | state
        self.frame = draw(**self.state)

    def __repr__(self) -> str:
        settings = "".join(f", {name}={self.state[name]!r}" for name in self.sliders)
        return f"Figure({self.title!r}{settings})"

    def frame_at(self, **settings: float | str) -> Frame:
        """The frame with some sliders set, and the rest as they stand."""
        for name, value in settings.items():
            if name not in self.sliders:
                known = ", ".join(self.sliders) or "none"
                raise InvalidData(f"this figure has no slider {name!r}; it has {known}")
            self.sliders[name].require(value)
        return self._draw(**self.state | settings) if settings else self.frame

    def numbers(self, **settings: float | str) -> dict[str, Any]:
        """The numbers beneath the picture, unrounded.

        >>> gf.figures.variance_squares([1, 2, 6], [0, 1, 1]).numbers(N=3)["variance"]
        7.0
        """
        return dict(self.frame_at(**settings).numbers)

    def to_plotly(self, **settings: float | str) -> graph_objects.Figure:
        """One frame as a `plotly.graph_objects.Figure`, to restyle or export.

        >>> gf.figures.variance_squares().to_plotly(N=10).layout.title.text
        'Variance as squares'
        """
        from plotly.graph_objects import Figure

        margin = self.layout["margin"] | {"t": self.layout["margin"]["t"] + 50}
        extras = {"title": self.title, "margin": margin, "template": "none"}
        return Figure(self.frame_at(**settings).traces, self.layout | extras)

    def set(self, **settings: float | str) -> Figure:
        """Move sliders, here and wherever the figure is on show.

        >>> gf.figures.variance_squares().set(N=50)
        Figure('Variance as squares', N=50)
        """
        return self._become(self.frame_at(**settings), settings)

    def drag(self, handle: int, position: Sequence[float]) -> Figure:
        """Take one of `frame.handles` to a position, as the mouse does.

        >>> figure = gf.figures.regression_line([0, 1, 2], [0, 1, 0])
        >>> round(figure.drag(2, (2, 2)).numbers()["slope"], 9)
        1.0
        """
        handles = self.frame.handles
        if self._dragging is None:
            raise InvalidData("this figure has nothing to drag; move its sliders with set")
        handle = whole_number(handle, f"a choice among {len(handles)} handles", 0, len(handles) - 1)
        what = f"the position, which is {handles.shape[1]} numbers here,"
        target = from_entries(R ** handles.shape[1], intake.read(position, what), what).to_numpy()
        changes = self._dragging.move(self.state, handle, target - handles[handle])
        return self._become(self._draw(**self.state | changes), changes)

    def _become(self, frame: Frame, changes: State) -> Figure:
        self.frame, self.state = frame, self.state | changes
        if "widget" in self.__dict__:
            self.widget.refresh()
        return self

    # What the browser is sent

    def _outline(self) -> dict[str, object]:
        """All that stays the same from frame to frame."""
        sliders = [
            {"name": s.name, "label": s.label, "stops": len(s.values)}
            for s in self.sliders.values()
        ]
        return {"title": self.title, "layout": self.layout, "sliders": sliders}

    def _view(self, frame: Frame, state: State) -> dict[str, Any]:
        """A frame, with its numbers and its sliders' values as text."""
        return {
            "traces": frame.traces,
            "numbers": [(label, numeral(value)) for label, value in frame.numbers.items()],
            "note": frame.note,
            "places": [s.place(state[name]) for name, s in self.sliders.items()],
            "values": [s.text(state[name]) for name, s in self.sliders.items()],
        }

    def _body(self) -> str:
        # Most traces recur in many frames, so frames refer to them by number.
        pool: dict[str, int] = {}
        views = {}
        for values in itertools.product(*(slider.values for slider in self.sliders.values())):
            state = self.state | dict(zip(self.sliders, values, strict=True))
            view = self._view(self._draw(**state) if values else self.frame, state)
            view["traces"] = [pool.setdefault(to_json(t), len(pool)) for t in view["traces"]]
            views[",".join(map(str, view["places"]))] = view
        start = self._view(self.frame, self.state)["places"]
        arguments = [library(), 'document.getElementById("figure")', to_json(self._outline())]
        arguments += [to_json(views), f"[{','.join(pool)}]", to_json(start)]
        script = f"{asset('viewer.js')}\nshowSaved({', '.join(arguments)});"
        return f'<div id="figure"></div><script type="module">{script}</script>'

    @cached_property
    def widget(self) -> Widget:
        """The anywidget that shows it. In marimo, `mo.ui.anywidget` makes other cells follow it."""
        from gelfand.pictures.figures.widget import Widget  # which loads the extra

        return Widget(self)

    def _display_(self) -> Widget:
        return self.widget

    def _repr_mimebundle_(self, **options: Any) -> object:
        return self.widget._repr_mimebundle_(**options)

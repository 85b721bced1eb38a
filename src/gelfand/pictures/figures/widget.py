"""`Widget`: a figure in a running notebook. The browser sets `request`, and Python sets `view`."""

from __future__ import annotations

from typing import Any

import anywidget
import traitlets

from gelfand.errors import GelfandError
from gelfand.pictures.figures.figure import Figure, asset, library, to_json


class Widget(anywidget.AnyWidget):
    """The anywidget behind `Figure.widget`."""

    _esm = asset("viewer.js")
    _css = asset("viewer.css")

    library = traitlets.Unicode(f"export default {library()};").tag(sync=True)
    outline = traitlets.Unicode().tag(sync=True)
    view = traitlets.Unicode().tag(sync=True)
    request = traitlets.Dict().tag(sync=True)

    def __init__(self, figure: Figure) -> None:
        self.figure, self.answers = figure, 0
        outline = figure.outline()
        if figure.dragging:
            outline |= {"hint": figure.dragging.hint, "panel": figure.dragging.panel.reference}
        super().__init__(outline=to_json(outline), view=self._view())

    def __repr__(self) -> str:
        return repr(self.figure)

    def _view(self, **extras: Any) -> str:
        # The browser waits for each answer before it asks again, so no two may be equal.
        self.answers += 1
        figure = self.figure
        extras |= {"handles": figure.frame.handles, "answer": self.answers}
        return to_json(figure.view(figure.frame, figure.state) | extras)

    def refresh(self) -> None:
        """Show the figure as it now stands."""
        self.view = self._view()

    @traitlets.observe("request")
    def _answer(self, change: Any) -> None:
        request, figure = change["new"], self.figure
        try:
            if "handle" in request:
                figure.drag(request["handle"], request["position"])
            elif "slider" in request:
                slider = figure.sliders[request["slider"]]
                figure.set(**{slider.name: slider.values[request["place"]]})
        except GelfandError as error:
            self.view = self._view(note=str(error))

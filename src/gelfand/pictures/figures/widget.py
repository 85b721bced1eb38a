"""`Widget`: a figure in a running notebook. The browser sets `request`, and Python sets `view`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import anywidget
import traitlets

from gelfand.errors import GelfandError
from gelfand.pictures.figures.page import asset, library, to_json

if TYPE_CHECKING:
    from gelfand.pictures.figures.figure import Figure


class Widget(anywidget.AnyWidget):
    """The anywidget behind `Figure.widget`."""

    _esm = asset("viewer.js")
    _css = asset("viewer.css")

    library = traitlets.Unicode(f"export default {library()};").tag(sync=True)
    outline = traitlets.Unicode().tag(sync=True)
    view = traitlets.Unicode().tag(sync=True)
    request = traitlets.Dict().tag(sync=True)

    def __init__(self, figure: Figure) -> None:
        self.figure, self._answers, outline = figure, 0, figure._outline()
        if dragging := figure._dragging:
            outline |= {"hint": dragging.hint, "panel": dragging.panel.reference}
        super().__init__(outline=to_json(outline), view=self._view())

    def __repr__(self) -> str:
        return repr(self.figure)

    def refresh(self) -> None:
        """Show the figure as it now stands."""
        self.view = self._view()

    def _view(self, **extras: str) -> str:
        self._answers += 1  # The browser waits for each answer, so no two may be equal.
        frame = self.figure.frame
        view = self.figure._view(frame, self.figure.state) | extras
        return to_json(view | {"handles": frame.handles, "answer": self._answers})

    @traitlets.observe("request")
    def _answer(self, change: traitlets.Bunch) -> None:
        figure, request = self.figure, change["new"]
        try:
            if "handle" in request:
                figure.drag(request["handle"], request["position"])
            elif "slider" in request:
                slider = figure.sliders[request["slider"]]
                figure.set(**{slider.name: slider.values[request["place"]]})
        except GelfandError as error:
            self.view = self._view(note=str(error))

"""`Widget`: a figure in a running notebook. The browser sets `request`, and Python sets `view`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

import anywidget
import traitlets

from gelfand.errors import GelfandError
from gelfand.pictures.figures.page import asset, library, to_json


class Interactive(Protocol):
    """What can say how it looks, and do what the browser asks."""

    def _live_view(self) -> dict[str, object]: ...
    def _obey(self, request: Mapping[str, object]) -> None: ...


class Widget(anywidget.AnyWidget):
    """The anywidget behind `Figure.widget`."""

    _esm = asset("viewer.js")
    _css = asset("viewer.css")

    library = traitlets.Unicode(f"export default {library()};").tag(sync=True)
    outline = traitlets.Unicode().tag(sync=True)
    view = traitlets.Unicode().tag(sync=True)
    request = traitlets.Dict().tag(sync=True)

    def __init__(self, figure: Interactive, outline: Mapping[str, object]) -> None:
        self.figure, self._answers = figure, 0
        super().__init__(outline=to_json(outline), view=self._view())

    def __repr__(self) -> str:
        return repr(self.figure)

    def refresh(self) -> None:
        """Show the figure as it now stands."""
        self.view = self._view()

    def _view(self, **extras: str) -> str:
        # The browser waits for each answer before it asks again, so no two may be equal.
        self._answers += 1
        return to_json({**self.figure._live_view(), **extras, "answer": self._answers})

    @traitlets.observe("request")
    def _answer(self, change: traitlets.Bunch) -> None:
        try:
            self.figure._obey(change["new"])
        except GelfandError as error:
            self.view = self._view(note=str(error))

"""A `Page` stands alone in an HTML file. Here too is what any figure sends to a browser."""

from __future__ import annotations

import html
import json
from importlib.resources import files
from os import PathLike
from pathlib import Path

import numpy as np

from gelfand.errors import InvalidData
from gelfand.numerics.protocol import Array


class Page:
    """Something that can stand alone in an HTML file: a `Figure`, or `Steps`.

    >>> isinstance(gf.figures.one_predictor_steps(), gf.figures.Page)
    True
    """

    title: str

    def _body(self) -> str:
        """Its HTML, without the document around it."""
        raise NotImplementedError

    def to_html(self) -> str:
        """A whole document, which needs neither Python nor a network.

        >>> gf.figures.variance_squares().to_html()[:15]
        '<!doctype html>'
        """
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<link rel="icon" href="data:,"><title>{html.escape(self.title)}</title>'
            f"<style>{asset('viewer.css')}</style></head><body>{self._body()}</body></html>\n"
        )

    def save(self, path: str | PathLike[str]) -> Path:
        """Write `to_html()` to a file whose name ends in .html."""
        if not isinstance(path, str | PathLike):
            raise InvalidData(f"save needs the name of a file, such as 'figure.html', not {path!r}")
        target = Path(path)
        if target.suffix.lower() not in (".html", ".htm"):
            raise InvalidData(
                f"a figure is saved as HTML, so name the file {target.stem}.html. "
                "For an image, use the camera button on the figure."
            )
        target.write_text(self.to_html(), encoding="utf-8")
        return target


def _listed(array: Array) -> object:
    """Plotly leaves a gap at null, and JSON has no NaN."""
    if array.dtype.kind != "f":
        return array.tolist()
    return np.where(np.isfinite(array), array, np.array(None)).tolist()


def to_json(value: object) -> str:
    """JSON that may stand inside a script element."""
    return json.dumps(value, default=_listed, separators=(",", ":")).replace("<", r"\u003c")


def asset(name: str) -> str:
    """A file that ships beside this one."""
    return (files("gelfand.pictures.figures") / name).read_text("utf-8")


def library() -> str:
    """The copy of plotly.js that comes with Plotly, as a JavaScript expression."""
    from plotly.offline import get_plotlyjs

    body = f"const module = {{exports: {{}}}};\n{get_plotlyjs()}\n;return module.exports;"
    return f"(() => {{{body}}})()"

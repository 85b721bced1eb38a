"""The usual four plots of a fit's residuals."""

from __future__ import annotations

from typing import Any

import numpy as np

from gelfand.errors import InvalidData, some
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures.figure import Figure, Frame
from gelfand.pictures.figures.geometry import require_fit
from gelfand.pictures.figures.panels import (
    BLUE,
    GREY,
    RED,
    Panel,
    Trace,
    arrange,
    extent,
    literal,
    tint,
)
from gelfand.pictures.figures.samples import thinned
from gelfand.statistics.options import whole_number

_MARKED = 3


def _place_of(response: Any, names: tuple[str, ...]) -> int:
    if isinstance(response, str) and response in names:
        return names.index(response)
    if response is None and len(names) == 1:
        return 0
    why = f"Say which response to draw, by position or as one of {some(names)}."
    return whole_number(response, "the response's position", 0, len(names) - 1, why)


def _normal_quantiles(values: Array) -> Array:
    """Where each value would be expected, for its rank, in a normal sample (Blom's positions)."""
    from scipy.special import ndtri

    count = int(np.isfinite(values).sum())
    quantiles = np.full(len(values), np.nan)
    quantiles[np.argsort(values)[:count]] = ndtri((np.arange(count) + 0.625) / (count + 0.25))
    return quantiles


def diagnostics(fit: Any = None, response: str | int | None = None) -> Figure:
    """Residuals against fitted values, a normal quantile plot, scale and location, and leverage.

    The three trials of greatest Cook's distance are marked. Hover over a point for its row: its
    label, or for a fit of plain arrays its position in those arrays.

    >>> gf.figures.diagnostics().numbers()["most influential row"]
    '20'
    """
    fit = require_fit(fit, "diagnostics")
    k, n = _place_of(response, fit.layout.responses), fit.nobs
    labels = fit.layout.places if fit.layout.rows is None else fit.layout.rows
    fitted, residuals, standardized, studentized, cook = (
        np.asarray(values).reshape(n, len(fit.layout.responses))[:, k]
        for values in (
            fit.fittedvalues,
            fit.resid,
            fit.standardized_residuals,
            fit.studentized_residuals,
            fit.cooks_distance,
        )
    )
    if not np.isfinite(standardized).any():
        raise InvalidData(
            "the fit is exact, so there are no residuals to judge. Add trials, or fit fewer terms."
        )
    along = f"fitted {fit.layout.responses[k]}"
    plots = [
        ("Residuals", (along, "residual"), fitted, residuals),
        (
            "Normal quantiles",
            ("normal quantile", "standardized residual"),
            _normal_quantiles(standardized),
            standardized,
        ),
        (
            "Scale and location",
            (along, "√|standardized residual|"),
            fitted,
            abs(standardized) ** 0.5,
        ),
        ("Leverage", ("leverage", "studentized residual"), np.asarray(fit.leverage), studentized),
    ]
    influence = np.nan_to_num(cook, nan=-1)
    marked = np.argpartition(-influence, min(_MARKED, n) - 1)[:_MARKED]
    marked = marked[np.argsort(-influence[marked])]

    def names(rows: Array) -> list[str]:
        return [str(label) for label in (rows if labels is None else labels[rows])]

    panels: list[Panel] = []
    traces: list[Trace] = []
    is_thinned = False
    for number, (title, axes, x, y) in enumerate(plots, 1):
        panel = Panel(axes, [extent(x), extent(y, margin=0.15)], title=title, number=number)
        points = np.column_stack([x, y])
        rows = thinned(points)
        is_thinned |= len(rows) < int(np.isfinite(x + y).sum())
        hover = {"hoverinfo": "text", "hovertext": [literal(f"row {row}") for row in names(rows)]}
        legend = "greatest Cook's distance" * (number == 1)
        traces += [
            panel.points(points[rows], tint(BLUE, 0.6), size=7 if n < 500 else 3) | hover,
            panel.points(points[marked], RED, legend, size=12, symbol="diamond-open"),
            panel.words(points[marked], names(marked), RED),
        ]
        panels.append(panel)
    diagonal = np.outer(panels[1].ranges[0], (1, 1))
    traces.append(panels[1].lines(diagonal, GREY, "normal errors", 1.5, "dash"))
    numbers = {
        "trials": n,
        "residual standard error": float(np.ravel(fit.sigma)[k]),
        "R²": float(np.ravel(fit.rsquared)[k]),
        "greatest Cook's distance": float(cook[marked[0]]),
        "most influential row": names(marked)[0],
    }
    note = "An even sample of the points is drawn, with enough others to show every outlier. "
    note *= is_thinned
    if undefined := int(np.isnan(standardized).sum()):
        note += f"Trials of leverage 1 have no standardized residual; there are {undefined:,}."
    frame = Frame(traces, numbers, " ".join([*fit.layout.notes, note]))
    layout = arrange(panels[:2], panels[2:], height=680)
    return Figure("Residual diagnostics", layout, lambda: frame)

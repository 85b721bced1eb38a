"""The figures of a fit: its right angle in the observation space, and its residuals."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gelfand.core.constructors import A, B
from gelfand.core.equality import isclose
from gelfand.core.measured import E
from gelfand.core.spaces import R
from gelfand.datasets import stackloss
from gelfand.errors import InvalidData, SpaceMismatch, some
from gelfand.linear.orthogonal import angle
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures.figure import Figure, Frame
from gelfand.pictures.figures.panels import Panel, Trace, arrange, extent, unit_circle
from gelfand.pictures.figures.scatter import PLANE, thinned
from gelfand.pictures.figures.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY, numeral
from gelfand.statistics.models.arrays import least_squares
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.hypotheses import require_nested
from gelfand.statistics.options import whole_number
from gelfand.theory.gelfand import design
from gelfand.theory.metrics import inner, norm
from gelfand.theory.projections import projection

_MARKED = 3  # as in R's plot.lm


def _require_fit(fit: object, user: str) -> Fit[Any, Any]:
    """The user's fit, or by default stack loss on air flow and water temperature."""
    if fit is None:
        data = {name: np.array(values, float) for name, values in stackloss().items()}
        X = np.column_stack([np.ones(21), data["air_flow"], data["water_temperature"]])
        return least_squares(X, data["stack_loss"])
    if not isinstance(fit, Fit):
        raise SpaceMismatch(
            f"{user} draws a Fit, from lm, least_squares or Experiment.fit, "
            f"not {type(fit).__name__}"
        )
    if not (fit.experiment.has_data and fit.observed.term.facts.concrete):
        raise InvalidData(f"{user} needs numbers, but this fit is abstract; fit data, or use subs")
    return fit


def _triangles(corners: Array, model: int, error: int, base: str) -> tuple[Panel, list[Trace]]:
    """0, ȳ, ŷ and y, with the estimation space as the floor and the error space upright."""
    origin, bar, hat, top = corners
    # From the side of ŷ, the right angle there is seen as one.
    bearing = np.arctan2(hat[1], hat[0]) - np.pi / 2
    eye = (2 * float(np.cos(bearing)), 2 * float(np.sin(bearing)), 0.8)
    panel = Panel([""] * 3, [(c - 0.75, c + 0.75) for c in top / 2], eye=eye, zoom=2.9)
    name, upright = f"estimation space, dimension {model:,}", f"error space, dimension {error:,}"
    floor = hat / 2 + 0.7 * np.pad(unit_circle(), ((0, 0), (0, 1)))
    traces = [
        panel.patch(floor, SKY, name) if model > 1 else panel.segments(-hat, 2 * hat, SKY, name),
        panel.segments((0, 0, -0.1), (0, 0, top[2] + 0.2), ORANGE, upright),
        *panel.arrow(origin, top, INK),
        *panel.arrow(origin, hat, BLUE),
        *panel.arrow(hat, top, RED, "residual"),
        panel.right_angle(hat, origin, top),
        panel.words([origin, hat, top], "0ŷy", at=["middle left", "middle right", "top center"]),
    ]
    if base:
        traces += [
            panel.lines([origin, bar, hat], GREEN, width=1.5),
            panel.segments(bar, top, GREY, width=1.5, dash="dash"),
            panel.right_angle(bar, origin, hat),
            panel.words(bar, [f"ȳ ({base})"], at="bottom center"),
        ]
    return panel, traces


def fit_geometry(fit: Fit[A, E] | None = None, smaller: Fit[B, E] | None = None) -> Figure:
    """A fit of any size, in the three dimensions spanned by y and its projections.

    Those are ŷ, and ȳ on the constants or on the estimation space of a `smaller` fit. Lengths and
    angles are those of the experiment's metric.

    >>> fit = gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4])
    >>> round(gf.figures.fit_geometry(fit).numbers()["cos² θ"], 4)
    0.9643
    """
    fit = _require_fit(fit, "fit_geometry")
    experiment, y = fit.experiment, fit.unexplained
    metric, model = experiment.given_metric, experiment.estimation_space
    if smaller is None:
        ones = (R**experiment.n).vector(np.ones(experiment.n))
        base, has_base = design(ones, experiment.W).image, experiment.has_constants
    else:
        require_nested(_require_fit(smaller, "fit_geometry"), fit)
        base, has_base = smaller.experiment.estimation_space, True
        if not isclose(smaller.unexplained, y):
            raise InvalidData(
                "the fits differ in their offsets or constraints, so no picture has one origin for "
                "both. Draw them one by one; compare(smaller, fit) gives their test."
            )
    mean = projection(base, metric)(y) if has_base else 0 * y
    parts = (mean, y - fit.residual - mean, fit.residual)
    # The three parts are orthogonal, so their lengths are their coordinates.
    lengths = np.array([float(norm(part, metric)) for part in parts])
    rest = float(lengths[1:].max())
    # A long ȳ would hide the triangle, unless that is only rounding and has nothing to show.
    is_shortened = lengths[0] > 3 * rest > 1e-12 * lengths[0]
    drawn = np.array([1.5 * rest if is_shortened else lengths[0], *lengths[1:]])
    corners = np.tri(4, 3, -1) * drawn / (np.linalg.norm(drawn) or 1)
    base_name = "" if not has_base else "mean" if smaller is None else "smaller fit"
    panel, traces = _triangles(corners, model.dim, experiment.error_space.dim, base_name)

    labels = ("‖ȳ‖²", "‖ŷ − ȳ‖²" if has_base else "‖ŷ‖²", "‖y − ŷ‖²")
    named = [("‖y‖²", y), *list(zip(labels, parts, strict=True))[not has_base :]]
    numbers = {label: float(inner(v, v, metric)) for label, v in named}
    note = "Drag to turn it."
    if lengths[1] > 1e-12 * lengths.max():
        theta = float(angle(PLANE.vector(lengths[1:]), PLANE.basis()[0]))
        numbers |= {"θ in degrees": float(np.degrees(theta)), "cos² θ": float(np.cos(theta) ** 2)}
        note += f" θ is the angle at {'ȳ' if has_base else '0'} between y and ŷ."
    if is_shortened:
        note += f" ȳ is {numeral(lengths[0] / drawn[0])} times as long as it is drawn."
    title = f"A fit of {fit.nobs:,} trials, in three dimensions"
    return Figure(title, arrange([panel], height=460), lambda: Frame(traces, numbers, note))


def _place_of(response: object, names: tuple[str, ...]) -> int:
    if isinstance(response, str) and response in names:
        return names.index(response)
    if response is None and len(names) == 1:
        return 0
    why = f"Say which response to draw, by position or as one of {some(names)}."
    return whole_number(response, "the response's position", 0, len(names) - 1, why)


def _normal_quantiles(values: Array) -> Array:
    """Where each value would be expected, for its rank, in a normal sample (Blom's positions)."""
    from scipy.special import ndtri  # slow to load, and needed only here

    count = int(np.isfinite(values).sum())
    quantiles = np.full(len(values), np.nan)
    quantiles[np.argsort(values)[:count]] = ndtri((np.arange(count) + 0.625) / (count + 0.25))
    return quantiles


def diagnostics(fit: Fit[A, E] | None = None, response: str | int | None = None) -> Figure:
    """Residuals against fitted values, a normal quantile plot, scale and location, and leverage.

    The three trials of greatest Cook's distance are marked. Hover over a point for its row: its
    label, or for a fit of plain arrays its position in those arrays.

    >>> gf.figures.diagnostics().numbers()["most influential row"]
    '20'
    """
    fit = _require_fit(fit, "diagnostics")
    k, n = _place_of(response, fit.layout.responses), fit.nobs
    labels = fit.layout.places if fit.layout.rows is None else fit.layout.rows

    def own(values: ArrayLike) -> Array:
        return np.asarray(values).reshape(n, len(fit.layout.responses))[:, k]

    fitted, cook = own(fit.fittedvalues), own(fit.cooks_distance)
    standardized, studentized = own(fit.standardized_residuals), own(fit.studentized_residuals)
    if not np.isfinite(standardized).any():
        raise InvalidData(
            "the fit is exact, so there are no residuals to judge. Add trials, or fit fewer terms."
        )
    along, quantiles = f"fitted {fit.layout.responses[k]}", _normal_quantiles(standardized)
    plots = [
        ("Residuals", along, "residual", fitted, own(fit.resid)),
        ("Normal quantiles", "normal quantile", "standardized residual", quantiles, standardized),
        ("Scale and location", along, "√|standardized residual|", fitted, abs(standardized) ** 0.5),
        ("Leverage", "leverage", "studentized residual", np.asarray(fit.leverage), studentized),
    ]
    influence = np.nan_to_num(cook, nan=-1)
    marked = np.argpartition(-influence, min(_MARKED, n) - 1)[:_MARKED]
    marked = marked[np.argsort(-influence[marked])]

    def names(rows: Array) -> list[str]:
        return [str(label) for label in (rows if labels is None else labels[rows])]

    panels: list[Panel] = []
    traces: list[Trace] = []
    is_thinned = False
    for number, (title, *axes, x, y) in enumerate(plots, 1):
        panel = Panel(axes, [extent(x), extent(y, margin=0.15)], title=title, number=number)
        points = np.column_stack([x, y])
        rows = thinned(points)
        is_thinned |= len(rows) < int(np.isfinite(x + y).sum())
        legend = "greatest Cook's distance" * (number == 1)
        traces += [
            panel.rows(points[rows], names(rows), BLUE, 7 if n < 500 else 3),
            panel.points(points[marked], RED, legend, size=12, symbol="diamond-open"),
            panel.words(points[marked], names(marked), RED),
        ]
        panels.append(panel)
    diagonal = np.outer(panels[1].ranges[0], (1, 1))
    traces.append(panels[1].lines(diagonal, GREY, "normal errors", 1.5, "dash"))
    numbers: dict[str, float | str] = {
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

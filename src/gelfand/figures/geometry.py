"""Least squares as a right angle in the observation space."""

from __future__ import annotations

from typing import Any

import numpy as np

from gelfand.algebra.metrics import angle, inner, norm
from gelfand.algebra.projections import projection
from gelfand.algebra.sums import repeat
from gelfand.datasets import stackloss
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.figures.figure import Figure, Frame, shown
from gelfand.figures.panels import (
    BLUE,
    GREEN,
    GREY,
    INK,
    RED,
    SKY,
    Panel,
    arrange,
)
from gelfand.statistics.arrays import least_squares
from gelfand.statistics.fit import Fit


def require_fit(fit: Any, user: str) -> Fit[Any, Any]:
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
    return fit


def fit_geometry(fit: Any = None, smaller: Any = None) -> Figure:
    """A fit of any size, in the three dimensions spanned by y and its projections.

    Those are ŷ, and ȳ on the constants or on the estimation space of a `smaller` fit. Lengths and
    angles are those of the experiment's metric.

    >>> fit = gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4])
    >>> round(gf.figures.fit_geometry(fit).numbers()["cos² θ"], 4)
    0.9643
    """
    fit = require_fit(fit, "fit_geometry")
    experiment, y = fit.experiment, fit.unexplained
    metric, model = experiment.given_metric, experiment.estimation_space
    if smaller is None:
        base, has_base = repeat(experiment.W, experiment.n).image, experiment.has_constants
    else:
        base, has_base = require_fit(smaller, "fit_geometry").experiment.estimation_space, True
        if not base <= model:
            raise InvalidData("the smaller model is not nested in the fit; swap them, or add terms")
    mean = projection(base, metric)(y) if has_base else 0 * y
    parts = (mean, y - fit.residual - mean, fit.residual)
    # The three parts are orthogonal, so their lengths are their coordinates.
    lengths = np.array([float(norm(part, metric)) for part in parts])
    rest = float(lengths[1:].max())
    is_shortened = lengths[0] > 3 * rest > 1e-12 * lengths[0]
    drawn = np.array([1.5 * rest if is_shortened else lengths[0], *lengths[1:]])
    origin, bar, hat, top = np.tri(4, 3, -1) * drawn / (drawn.max() or 1)

    middle = top / 2
    panel = Panel(("", "", ""), [(c - 0.72, c + 0.72) for c in middle], eye=(1.7, -0.9, 0.65))
    (x0, x1), (y0, y1), (z0, z1) = np.array(panel.ranges) * 0.99
    spaces = (
        f"estimation space (dimension {model.dim:,})",
        f"error space (dimension {experiment.error_space.dim:,})",
    )
    floor = [(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)]
    traces = [
        panel.patch(floor, SKY, spaces[0])
        if model.dim > 1
        else panel.segments(-0.2 * hat, 1.2 * hat, SKY, spaces[0]),
        panel.segments((0, 0, z0), (0, 0, z1), RED, spaces[1], 1, "dash"),
        *panel.arrow(origin, top, INK),
        *panel.arrow(origin, hat, BLUE),
        *panel.arrow(hat, top, RED, "residual y − ŷ"),
        panel.right_angle(hat, origin, top),
        panel.words(
            [origin, hat, top], ["0", "ŷ", "y"], at=["middle left", "bottom right", "top center"]
        ),
    ]
    labels = ("‖ȳ‖²", "‖ŷ − ȳ‖²" if has_base else "‖ŷ‖²", "‖y − ŷ‖²")
    numbers = {label: float(inner(v, v, metric)) for label, v in zip(labels, parts, strict=True)}
    numbers["‖y‖²"] = float(inner(y, y, metric))
    if has_base:
        traces += [
            panel.segments(
                origin, bar, GREY, "ȳ, the mean" if smaller is None else "ȳ, the smaller fit"
            ),
            panel.segments(bar, hat, GREEN, "ŷ − ȳ"),
            panel.segments(bar, top, GREY, width=1, dash="dash"),
            panel.right_angle(bar, origin, hat),
            panel.words(bar, ["ȳ"], at="bottom left"),
        ]
    else:
        del numbers["‖ȳ‖²"]
    note = "Drag to turn it."
    if lengths[1] > 1e-12 * lengths.max():
        theta = float(angle(y - mean, parts[1], metric))
        numbers |= {"θ in degrees": float(np.degrees(theta)), "cos² θ": float(np.cos(theta) ** 2)}
        note += f" θ is the angle at {'ȳ' if has_base else '0'} between y and ŷ."
    if is_shortened:
        note += f" ȳ is {shown(lengths[0] / drawn[0])} times as long as it is drawn."
    frame = Frame(traces, numbers, note)
    return Figure(
        f"A fit of {fit.nobs:,} trials, in three dimensions",
        arrange([panel], height=560),
        lambda: frame,
    )

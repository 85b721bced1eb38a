"""Least squares as a right angle in the observation space."""

from __future__ import annotations

from typing import Any

import numpy as np

from gelfand.core.equality import isclose
from gelfand.core.spaces import R
from gelfand.datasets import stackloss
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.linear.orthogonal import angle
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures.figure import Figure, Frame, shown
from gelfand.pictures.figures.panels import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    RED,
    SKY,
    Panel,
    Trace,
    arrange,
    unit_circle,
)
from gelfand.pictures.figures.samples import PLANE
from gelfand.statistics.models.arrays import least_squares
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.hypotheses import require_nested
from gelfand.theory.gelfand import design
from gelfand.theory.metrics import inner, norm
from gelfand.theory.projections import projection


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
    name = f"estimation space, dimension {model:,}"
    floor = hat / 2 + 0.7 * np.pad(unit_circle(), ((0, 0), (0, 1)))
    traces = [
        panel.patch(floor, SKY, name) if model > 1 else panel.segments(-hat, 2 * hat, SKY, name),
        panel.segments(
            (0, 0, -0.1), (0, 0, top[2] + 0.2), ORANGE, f"error space, dimension {error:,}"
        ),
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
        ones = (R**experiment.n).vector(np.ones(experiment.n))
        base, has_base = design(ones, experiment.W).image, experiment.has_constants
    else:
        require_nested(require_fit(smaller, "fit_geometry"), fit)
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
        note += f" ȳ is {shown(lengths[0] / drawn[0])} times as long as it is drawn."
    frame = Frame(traces, numbers, note)
    return Figure(
        f"A fit of {fit.nobs:,} trials, in three dimensions",
        arrange([panel], height=460),
        lambda: frame,
    )

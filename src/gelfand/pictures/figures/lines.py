"""The regression line, and the sum of squares that it makes least."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from gelfand.numerics.protocol import Array
from gelfand.pictures.figures import scatter
from gelfand.pictures.figures.figure import Dragging, Figure, Frame, State
from gelfand.pictures.figures.panels import Panel, Range, Trace, arrange, extent
from gelfand.pictures.figures.scatter import Line, Names, Scatter, Values, left_out, thinned
from gelfand.pictures.figures.sliders import number_slider, size_slider
from gelfand.pictures.figures.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY, numeral, tint
from gelfand.theory.maps import as_map
from gelfand.theory.metrics import flat
from gelfand.theory.sums import copair


def _default(n: int) -> Scatter:
    return scatter.simulated(n, 0.8, middle=(0.5, 1))


def regression_line(x: Values = None, y: Values = None, names: Names = None) -> Figure:
    """The fitted line follows its data. Drag any point, or the centroid, which takes all along.

    The handles are the points in order, and then the centroid. The sliders also work when saved.

    >>> figure = gf.figures.regression_line([0, 1, 2], [1, 2, 3])
    >>> round(figure.drag(3, (1, 5)).numbers()["intercept"], 9)
    4.0
    """
    sample = scatter.scatter_of(x, y, names, _default(12))
    spread = float(np.ptp(sample.points[:, 1])) or 1.0
    lifts = [
        number_slider("point", "raise the ringed point", (-0.6 * spread, 0.2 * spread), 0, 20),
        number_slider("centroid", "raise the centroid", (-0.15 * spread, 0.15 * spread), 0, 8),
    ]
    rows, ringed = thinned(sample.points), int(sample.points[:, 0].argmax())
    lowest, highest = ([(0, lift.values[end]) for lift in lifts] for end in (0, -1))
    panel = sample.panel(
        *(sample.points[rows] + end[1] for end in (lowest, highest)),
        sample.points[ringed] + np.sum([lowest, highest], axis=1),
        margin=0.04,
    )

    def draw(points: Array, point: float, centroid: float) -> Frame:
        points = points + np.array([0, centroid])
        points[ringed, 1] += point
        now = Scatter(points)
        feet = np.column_stack([points[rows, 0], now.fit.fitted.to_numpy()[rows]])
        crowded = len(rows) > 300  # when the residuals would hide the points
        traces = [
            panel.segments(points[rows], feet, tint(GREY, 0.6), "residuals", 1),
            panel.points(points[rows], BLUE, size=4 if crowded else 9),
            panel.points(points[ringed], INK, size=18, symbol="circle-open"),
            panel.lines(now.best_line(panel.ranges[0]), ORANGE, "fitted line", 3),
            panel.points(now.centroid, INK, "centroid", size=15, symbol="cross"),
        ][crowded:]
        intercept, slope = np.asarray(now.fit.params).tolist()
        numbers = {"slope": slope, "intercept": intercept, "sum of squares": now.least}
        handles = np.vstack([points[rows], now.centroid])
        return Frame(traces, numbers, left_out(len(rows), len(points)), handles)

    def move(state: State, handle: int, displacement: Array) -> State:
        points = state["points"].copy()
        points[rows[handle] if handle < len(rows) else slice(None)] += displacement
        return {"points": points}

    dragging = Dragging(panel, move, "Drag any point, or the centroid.")
    title = "The line follows its data"
    return Figure(title, arrange([panel]), draw, lifts, dragging, points=sample.points)


def _slopes(sample: Scatter) -> Range:
    """A range of slopes about the best one, which holds 0."""
    best, unit = sample.slope, 1 / sample.ratio
    return min(0, best - unit), max(0, best + unit)


def _trial(panel: Panel, sample: Scatter, line: Line) -> list[Trace]:
    across = panel.ranges[0]
    return [
        panel.squares(sample.few, scatter.graph(line, sample.few[:, 0]), SKY, "squared residuals"),
        panel.lines(sample.best_line(across), ORANGE, "fitted line", dash="dash"),
        panel.lines(scatter.graph(line, across), BLUE, "trial line", 3),
        panel.points(sample.few),
    ]


def residual_squares(x: Values = None, y: Values = None, names: Names = None) -> Figure:
    """The residuals of a trial line, as squares.

    When x = 0 is out of sight, `intercept` is the line's height at the mean of x.

    >>> gf.figures.residual_squares([0, 1, 2], [1, 2, 4]).numbers(slope=1, intercept=1)
    {'sum of squares': 1.0, 'least sum of squares': 0.1666...}
    """
    sample = scatter.scatter_of(x, y, names, _default(12))
    panel = sample.panel(margin=0.25)
    left, right = panel.ranges[0]
    pivot = 0.0 if left < 0 < right else float(sample.centroid[0])
    best = scatter.graph(sample.fit.estimate, [pivot])[0, 1]
    label = f"height at {sample.names[0]} = {numeral(pivot)}" if pivot else "intercept"
    sliders = [
        number_slider("slope", "slope", _slopes(sample), 0),
        number_slider("intercept", label, extent(sample.points[:, 1], best), sample.centroid[1]),
    ]

    def draw(slope: float, intercept: float) -> Frame:
        line = sample.line(intercept - slope * pivot, slope)
        numbers = {"sum of squares": sample.rss(line), "least sum of squares": sample.least}
        return Frame(_trial(panel, sample, line), numbers, sample.note)

    return Figure("Residuals as squares", arrange([panel]), draw, sliders)


def _bowl(sample: Scatter, a: ArrayLike, b: ArrayLike) -> Array:
    """RSS(a, b) for the lines a x + b."""
    # The residual is linear in (1, f), so its square is a quadratic form, found once for all f.
    experiment = sample.fit.experiment
    residual = copair(as_map(sample.y), -experiment.design)
    form = residual.dual @ flat(experiment.observation_space) @ residual
    trials = np.stack(np.broadcast_arrays(1, b, a), axis=-1)
    return np.asarray((trials @ form.to_numpy() * trials).sum(axis=-1))


def rss_surface(x: Values = None, y: Values = None, names: Names = None) -> Figure:
    """The residuals of the centred data, beside the surface RSS(a, b) of the lines a x + b.

    >>> round(gf.figures.rss_surface([0, 1, 2], [1, 2, 4]).numbers()["slope a"], 9)
    1.5
    """
    sample = scatter.scatter_of(x, y, names, _default(60), least=3)
    size = size_slider(len(sample), 15 if x is None else None, least=3, stops=14)
    left = sample.centred_panel(size.values, title="Residuals of the best line")
    slopes = extent(_slopes(sample))
    a, b = np.linspace(*slopes, 31), np.linspace(*left.ranges[1], 31) / 2
    top = float(_bowl(sample.centred, a[[0, -1], None], b[[0, -1]]).max())
    ranges = [slopes, (b[0], b[-1]), (-0.03 * top, top)]
    right = Panel(("slope a", "b", ""), ranges, title="RSS of the line a x + b", number=2)

    def draw(N: int) -> Frame:
        part = sample.first(N).centred
        line, rss = part.fit.representative, _bowl(part, a, b[:, None])
        intercept, slope = line.to_numpy()[0].tolist()
        contours = {"z": {"show": True, "start": 0, "end": top, "size": top / 16, "color": "white"}}
        surface = {"x": a, "y": b, "z": rss, "contours": contours, "opacity": 0.85}
        paint = {"colorscale": "Viridis", "cmin": 0, "cmax": top, "showscale": False}
        lowest = (slope, intercept, part.least)
        traces = [
            left.segments(scatter.graph(line, part.few[:, 0]), part.few, GREEN, "residuals"),
            left.lines(part.best_line(left.ranges[0]), ORANGE, "fitted line", 3),
            left.points(part.few, size=6),
            right.trace("", type="surface", **surface, **paint),
            right.points(lowest, ORANGE, "least sum of squares", size=7),
        ]
        numbers = {"slope a": part.slope, "least sum of squares": part.least}
        return Frame(traces, numbers, f"Drag the surface to turn it. {part.note}")

    layout = arrange([left, right], height=470, gap=0.02)
    return Figure("The sum of squares is a bowl", layout, draw, [size])


def rss_slice(x: Values = None, y: Values = None, names: Names = None) -> Figure:
    """The slice b = 0 of the surface RSS(a, b), with a trial slope on it and on the centred data.

    >>> round(gf.figures.rss_slice([0, 1, 2], [1, 2, 3]).numbers(slope=2)["sum of squares"], 9)
    2.0
    """
    whole = scatter.scatter_of(x, y, names, _default(15))
    sample, left = whole.centred, whole.centred_panel([len(whole)], title="The trial line")
    trial = number_slider("slope", "slope a", _slopes(sample), 0, most=50)
    slopes = np.linspace(*extent(trial.values), 101)
    curve = np.column_stack([slopes, _bowl(sample, slopes, 0)])
    ranges = [(slopes[0], slopes[-1]), (0, float(curve[:, 1].max()))]
    right = Panel(("slope a", "sum of squares"), ranges, title="RSS(a, 0)", number=2)
    best, least = sample.slope, sample.least

    def draw(slope: float) -> Frame:
        line = sample.line(0, slope)
        rss = sample.rss(line)
        traces = [
            *_trial(left, sample, line),
            right.lines(curve, INK),
            right.points((best, least), RED, "least sum of squares", size=12, symbol="diamond"),
            right.segments((slope, 0), (slope, rss), BLUE, dash="dot"),
            right.points((slope, rss), BLUE, "trial slope", size=13),
        ]
        numbers = {"sum of squares": rss, "least sum of squares": least, "best slope": best}
        return Frame(traces, numbers, sample.note)

    return Figure("One slice of the bowl", arrange([left, right], height=470), draw, [trial])

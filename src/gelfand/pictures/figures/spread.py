"""Variance, covariance and correlation, as areas."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from gelfand.datasets import macro
from gelfand.errors import InvalidData, require_type
from gelfand.interop.tables import series_name
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures import scatter
from gelfand.pictures.figures.figure import Figure, Frame
from gelfand.pictures.figures.panels import Panel, Trace, around_zero, arrange, extent
from gelfand.pictures.figures.scatter import Names, Scatter, Values, column, evenly, simulated
from gelfand.pictures.figures.sliders import Slider, size_slider
from gelfand.pictures.figures.style import BLUE, GREEN, INK, ORANGE, tidied, tint
from gelfand.statistics.models.arrays import least_squares
from gelfand.statistics.multivariate.moments import covariance, mean, standardize
from gelfand.theory.metrics import inner

_BATCHES, _BATCH = 60, 100  # samples are fitted in batches, as the responses of one experiment
_BINS = 36  # over three times the variance, so that it falls on an edge


def variance_estimates(population: Values = None) -> Figure:
    """The sampling distributions of the variance with divisor N and with divisor N − 1.

    Samples come from the standard normal distribution, or with replacement from `population`.

    >>> gf.figures.variance_estimates([1, 3]).numbers(N=4)["true variance"]
    1.0
    """
    values, truth = None, 1.0
    if population is not None:
        values = column(population, "the population").to_numpy()
        whole = least_squares(np.ones(len(values)), values)
        truth = whole.rss / whole.nobs
        if not np.ptp(values):
            raise InvalidData("the population is constant, so every sample has variance 0")
    edges = np.linspace(0, 3 * truth, _BINS + 1)
    size = size_slider(50, 5, least=3)

    @cache
    def estimates(N: int) -> dict[str, tuple[Array, float]]:
        """For each divisor, the histogram of the estimates and their mean."""
        random, shape = np.random.default_rng(N), (_BATCHES, N, _BATCH)
        samples = random.standard_normal(shape) if values is None else random.choice(values, shape)
        fits = [least_squares(np.ones(N), batch) for batch in samples]
        squares = np.concatenate([fit.rss for fit in fits])
        variances = {"N": squares / fits[0].nobs, "N − 1": squares / fits[0].df_resid}
        return {
            name: (np.histogram(found, edges)[0] / len(found), float(mean(found)))
            for name, found in variances.items()
        }

    # The distributions are at their tallest at one end of the slider or the other.
    ends = (size.values[0], size.values[-1])
    top = 1.1 * max(shares.max() for N in ends for shares, _ in estimates(N).values())
    panel = Panel(("estimate of the variance", "share of the samples"), [(0, edges[-1]), (0, top)])

    def draw(N: int) -> Frame:
        traces, numbers = [], {"true variance": truth}
        for name, colour, dash in (("N", ORANGE, "dot"), ("N − 1", BLUE, "dash")):
            shares, average = estimates(N)[name]
            numbers[f"mean with divisor {name}"] = average
            steps = np.column_stack([edges.repeat(2), np.pad(shares.repeat(2), 1)])
            filled = {"fill": "tozeroy", "fillcolor": tint(colour, 0.2)}
            traces += [
                panel.lines(steps, colour, f"divisor {name}") | filled,
                panel.segments((average, 0), (average, top), colour, "its mean", 4, dash),
            ]
        traces.append(panel.segments((truth, 0), (truth, top), INK, "true variance", 1.2))
        return Frame(traces, numbers, f"{_BATCHES * _BATCH:,} simulated samples of size {N}.")

    return Figure("Two estimates of a variance", arrange([panel]), draw, [size])


def variance_squares(x: Values = None, y: Values = None, names: Names = None) -> Figure:
    """Each centred point dropped on the x axis, with a square of area x², and the fitted line.

    >>> gf.figures.variance_squares([1, 2, 6], [0, 1, 1]).numbers()["total area"]
    14.0
    """
    sample = scatter.scatter_of(x, y, names, simulated(100))
    size = size_slider(len(sample), 8 if x is None else None)
    panel = sample.centred_panel(size.values)

    def draw(N: int) -> Frame:
        part = sample.first(N).centred
        feet = part.few * (1, 0)
        sides = np.column_stack([feet[:, 0], np.abs(feet[:, 0]) / sample.ratio])
        traces = [
            panel.rectangles((0, 0), sides, BLUE, "squares of area x²"),
            panel.segments(part.few, feet, tint(INK, 0.5), width=1, dash="dot"),
            panel.lines(part.best_line(panel.ranges[0]), ORANGE, "fitted line", 3),
            panel.points(feet, BLUE, size=6, symbol="diamond"),
            panel.points(part.few),
        ]
        numbers = {
            "total area": float(inner(part.x, part.x)),
            "variance": float(covariance(part.points).to_numpy()[0, 0]),
            "slope": part.slope,
        }
        return Frame(traces, numbers, f"The variance is the total area over N − 1. {part.note}")

    return Figure("Variance as squares", arrange([panel]), draw, [size])


def _signed_rectangles(panel: Panel, centred: Array) -> list[Trace]:
    agree = np.sign(centred).prod(axis=1) >= 0
    return [
        panel.rectangles((0, 0), centred[agree], BLUE, "positive product"),
        panel.rectangles((0, 0), centred[~agree], ORANGE, "negative product"),
        panel.points(centred, size=5),
    ]


def covariance_rectangles(x: Values = None, y: Values = None, names: Names = None) -> Figure:
    """The covariance as rectangles x·y, coloured by sign. Simulated data have a second slider.

    >>> gf.figures.covariance_rectangles([1, 2, 3], [4, 1, 1]).numbers()["covariance"]
    -1.5
    """
    sample = scatter.scatter_of(x, y, names, simulated(100))
    size = size_slider(len(sample), 20 if x is None else None, stops=12)
    sliders: list[Slider[Any]] = [size]
    panel = sample.centred_panel(size.values)
    if x is None:
        stops = [k / 10 for k in range(-10, 11)]
        sliders.append(Slider("correlation", "true correlation", stops, 0.5))
        panel = Panel(panel.labels, [(-3.0, 3.0)] * 2, 1)

    def draw(N: int, correlation: float | None = None) -> Frame:
        part = (sample.first(N) if correlation is None else simulated(N, correlation)).centred
        numbers = {
            "signed area": float(inner(part.x, part.y)),
            "covariance": float(covariance(part.points).to_numpy()[0, 1]),
        }
        note = f"The covariance is the signed area over N − 1. {part.note}"
        return Frame(_signed_rectangles(panel, part.few), numbers, note)

    return Figure("Covariance as rectangles", arrange([panel]), draw, sliders)


def correlation_distance(series: Values = None, name: str | None = None) -> Figure:
    """A series and a noisy copy, both standardized: Σ(x − y)² / (N − 1) = 2(1 − r).

    The default is the consumer price index of the United States, yearly from 1959 to 2009.

    >>> round(gf.figures.correlation_distance().numbers(noise=0)["correlation r"], 9)
    1.0
    """
    require_type(name, str | None, "the name of the series", "text")
    if series is None:
        series, name = macro()["cpi"][::4], name or "US consumer prices, 1959–2009"
    name = name or series_name(series) or "series"
    values = column(series, name, least=3).to_numpy()
    if not np.ptp(values):
        raise InvalidData(f"{name} is constant, so it has no correlation with anything")
    x, n = standardize(values).to_numpy(), len(values)
    errors = np.random.default_rng(4).standard_normal(n)
    stops = [0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0]

    def copy(noise: float) -> Array:
        return standardize(x + np.sqrt(noise) * errors).to_numpy()

    rows = evenly(n)
    reach = around_zero(x[rows], *(copy(noise)[rows] for noise in stops))
    times = extent([0, n - 1], margin=0.04)
    ratio = float(np.ptp(times) / np.ptp(reach))
    left = Panel(("time step", "standardized value"), [times, reach], ratio, "Squared distances")
    right = Panel((name, "noisy copy"), [reach, reach], 1, "Signed rectangles", number=2)

    def draw(noise: float) -> Frame:
        both = Scatter(np.column_stack([x, copy(noise)]))
        first, second = (np.column_stack([rows, values[rows]]) for values in both.points.T)
        traces = [
            left.squares(first, second, GREEN),
            left.lines(first, INK, "series"),
            left.points(second, INK, "noisy copy", size=5, symbol="circle-open"),
            *_signed_rectangles(right, both.points[rows]),
        ]
        r = float(covariance(both.points).to_numpy()[0, 1])
        distance = covariance(both.x - both.y).to_numpy()[0, 0]
        numbers = {"correlation r": r, "2(1 − r)": 2 * (1 - r), "Σ(x − y)² / (N − 1)": distance}
        return Frame(traces, {k: tidied(v, 1) for k, v in numbers.items()}, both.note)

    noise = Slider("noise", "noise variance", stops, 0.3)
    return Figure("Correlation is a distance", arrange([left, right], height=470), draw, [noise])

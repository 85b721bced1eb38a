"""What the figures are drawn from: a `Sample` of points (xᵢ, yᵢ), and the stops of sliders.

Numbers always come from all of the points. Where there are too many to draw, some are left out of
the picture, and a note says so.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gelfand.core.spaces import Euclidean, R
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.frames import aligned, index_of
from gelfand.linear.callables import linear_map
from gelfand.numerics.domains import EXPRESSIONS, FLOATS
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures.figure import Slider
from gelfand.pictures.figures.panels import Panel, Range, around_zero, extent
from gelfand.statistics.models.experiment import Experiment
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.multivariate.moments import centre, mean
from gelfand.theory.gelfand import with_intercept
from gelfand.theory.sums import entrywise

PLANE: Any = Euclidean("V", 2)
MOST_SHAPES = 200  # squares or rectangles in one panel
_MOST_DOTS, _CELLS = 1500, 70


def mapped(f: Vector[Any], points: ArrayLike) -> Array:
    """The image of each point, by rows."""
    count = len(np.asarray(points))
    return entrywise(f, count)((f.domain**count).vector(points)).to_numpy()


def graph(line: Vector[Any], xs: ArrayLike) -> Array:
    """The points (x, f(1, x)) of a line f : ℝ ⊕ ℝ → ℝ."""
    xs = np.asarray(xs, dtype=float)
    inputs = with_intercept((R ** len(xs)).vector(xs))
    return np.column_stack([xs, entrywise(line, len(xs))(inputs).to_numpy()])


@dataclass(frozen=True, eq=False)
class Sample:
    """Points in the plane, by rows, and the names of the two axes."""

    points: Array
    names: tuple[str, str] = ("x", "y")

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def x(self) -> Vector[Any]:
        """x ∈ ℝⁿ."""
        return (R ** len(self)).vector(self.points[:, 0])

    @cached_property
    def y(self) -> Vector[Any]:
        """y ∈ ℝⁿ."""
        return (R ** len(self)).vector(self.points[:, 1])

    @cached_property
    def fit(self) -> Fit[Any, Any]:
        """The regression of y on (1, x)."""
        return Experiment(with_intercept(self.x), R).fit(self.y)

    @cached_property
    def centroid(self) -> Array:
        """The mean point."""
        return mean(self.points).to_numpy()

    @cached_property
    def centred(self) -> Sample:
        """The same points, measured from their centroid."""
        x, y = (f"{name} − mean" for name in self.names)
        return Sample(centre(self.points).to_numpy(), (x, y))

    def first(self, N: int) -> Sample:
        """The first N points."""
        return self if len(self) == N else replace(self, points=self.points[:N])

    def line(self, intercept: Any, slope: Any) -> Vector[Any]:
        """A trial line, as an element of the parameter space."""
        return self.fit.experiment.parameter_space.vector([[intercept, slope]])

    def residual(self, line: Vector[Any]) -> Vector[Any]:
        """y − x^^(f), for a trial line f."""
        return self.y - self.fit.experiment.design(line)

    def best_line(self, across: Range) -> Array:
        """The ends of the fitted line. There is none when all of the inputs are equal."""
        return graph(self.fit.estimate, across) if self.fit.rank == 2 else np.empty((0, 2))

    @cached_property
    def ratio(self) -> float:
        """How many units of x to draw as long as one of y: 1, unless their spreads are unlike."""
        across, up = np.ptp(self.points, axis=0)
        return 1.0 if not (across and up) or 1 / 3 < across / up < 3 else float(across / up)

    @cached_property
    def few(self) -> Array:
        """The points that get a shape: all, or some at even steps through the rows."""
        return self.points[evenly(len(self), MOST_SHAPES)]

    @property
    def note(self) -> str:
        """What a reader must know about `few`."""
        return left_out(len(self.few), len(self))

    def panel(self, *more: Array, margin: float = 0.1, **options: Any) -> Panel:
        """A panel that holds these points and some more, in which squares look square."""
        x, y = np.concatenate([self.points, *more]).T
        ranges = [extent(x, margin=margin), extent(y, margin=margin)]
        return Panel(self.names, _widened(ranges, self.ratio), self.ratio, **options)

    def centred_panel(self, sizes: Sequence[int], **options: Any) -> Panel:
        """A square panel about zero that holds the first N points, centred, for each N."""
        ratio = options.pop("ratio", self.ratio)
        reaches = [np.abs(self.first(N).centred.points).max(axis=0) / (ratio, 1) for N in sizes]
        low, high = around_zero(reaches)
        ranges = [(ratio * low, ratio * high), (low, high)]
        return Panel(self.centred.names, ranges, ratio, **options)


def _widened(ranges: list[Range], ratio: float) -> list[Range]:
    """The ranges with x stretched, if need be, until the panel is wider than it is tall."""
    (left, right), (low, high) = ranges
    spare = max(0.0, 1.5 * ratio * (high - low) - (right - left)) / 2
    return [(left - spare, right + spare), (low, high)]


def column(values: Any, what: str, least: int = 2) -> Array:
    """A user's sequence of numbers, checked, as floats."""
    entries = intake.read(values, what)
    array = entries.array[:, 0] if entries.array.shape[1:] == (1,) else entries.array
    if array.ndim != 1 or len(array) < least:
        raise InvalidData(
            f"{what} must be one column of at least {least} numbers, but has shape {array.shape}"
        )
    if entries.domain is EXPRESSIONS and any(entry.free_symbols for entry in array):
        raise InvalidData(f"{what} has symbols in it, and a picture needs numbers; use subs")
    return FLOATS.convert(array)


def name_of(values: Any, otherwise: str) -> str:
    """The name that a column of a data frame carries."""
    name = getattr(values, "name", None)
    return otherwise if name is None or name == "" else str(name)


def read(x: Any, y: Any, names: Sequence[str] | None, default: Sample, least: int = 2) -> Sample:
    """The user's points, or the default if there are none."""
    if names is not None and intake.as_array(names, "names").shape != (2,):
        raise InvalidData(f"names must be a pair, for x and for y, not {names!r}")
    if (x is None) != (y is None):
        raise InvalidData("give both x and y, or neither for the default data")
    first, second = map(str, (name_of(x, "x"), name_of(y, "y")) if names is None else names)
    if x is None:
        return Sample(default.points, (first, second))
    columns = column(x, first, least), column(aligned(y, index_of(x), second), second, least)
    if len(columns[0]) != len(columns[1]):
        raise InvalidData(
            f"{first} has {len(columns[0])} rows and {second} has {len(columns[1])}; "
            "give one of each for every point"
        )
    sample = Sample(np.column_stack(columns), (first, second))
    if sample.fit.rank < 2:
        raise InvalidData(f"{first} is constant, so no line is determined; give values that vary")
    return sample


def cloud(n: int, correlation: float = 0.7, middle: ArrayLike = (0, 0)) -> Sample:
    """Simulated normal points of unit variances. A longer cloud starts with the shorter ones."""
    noise = np.random.default_rng(5622).standard_normal((n, 2))
    mixing = linear_map(PLANE, PLANE, [[1, 0], [correlation, np.sqrt(1 - correlation**2)]])
    return Sample(mapped(mixing, noise) + middle)


def evenly(n: int, most: int) -> Array:
    """At most `most` of the rows 0 … n − 1, at even steps."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(int)


def thinned(points: Array) -> Array:
    """The rows to draw as dots: an even sample, and one from each occupied cell of a fine grid.

    The sample shows where the points are dense, and the grid keeps every outlier in sight.
    """
    rows = np.flatnonzero(np.isfinite(points[:, 0]) & np.isfinite(points[:, 1]))
    if len(rows) <= 2 * _MOST_DOTS:
        return rows
    cells = np.zeros(len(rows), dtype=np.intp)
    for values in (points[rows, 0], points[rows, 1]):
        places = (values - values.min()) * ((_CELLS - 1) / (np.ptp(values) or 1))
        cells = _CELLS * cells + places.round().astype(np.intp)
    occupant = np.full(_CELLS**2, -1)
    occupant[cells] = rows
    return np.union1d(occupant[occupant >= 0], rows[evenly(len(rows), _MOST_DOTS)])


def left_out(drawn: int, n: int) -> str:
    """The note for a picture of only some points."""
    return f"{drawn:,} of the {n:,} points are drawn. The numbers use them all." * (drawn < n)


def size_slider(n: int, start: int | None, least: int = 2, stops: int = 20) -> Slider:
    """A slider for the sample size, whose steps grow with it. With no `start`, it starts at n."""
    sizes = np.geomspace(least, n, stops).round().astype(int).tolist()
    return Slider("N", "sample size N", sorted({*sizes, start or n}), start or n)


def round_stops(low: float, high: float, most: int = 24) -> list[float]:
    """Round numbers at equal steps, which cover a range."""
    power = int(np.floor(np.log10((high - low) / most)))
    digit = next(k for k in (1, 2, 5, 10) if k * 10.0**power * most >= high - low)
    first, last = np.floor(low / (digit * 10.0**power)), np.ceil(high / (digit * 10.0**power))
    return [float(f"{k * digit}e{power}") for k in range(int(first), int(last) + 1)]


def number_slider(name: str, label: str, limits: Range, start: float, most: int = 24) -> Slider:
    """A slider over round numbers, which starts at the one nearest to `start`."""
    stops = round_stops(*limits, most)
    return Slider(name, label, stops, min(stops, key=lambda stop: abs(stop - start)))

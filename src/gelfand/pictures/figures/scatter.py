"""What most figures are drawn from: a `Scatter` of points (xᵢ, yᵢ), the user's or simulated.

Where there are too many, only some are drawn. The numbers always come from all of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gelfand.core.constructors import A, B, Power
from gelfand.core.spaces import Euclidean, R, Scalars
from gelfand.core.vectors import Map, Number, Vector
from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.frames import aligned, index_of
from gelfand.interop import tables
from gelfand.linear.callables import linear_map
from gelfand.numerics.protocol import Array
from gelfand.pictures.figures.panels import Panel, Range, around_zero, extent
from gelfand.statistics.models.experiment import Experiment
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.multivariate.moments import centre, mean
from gelfand.theory.gelfand import Lifted, with_intercept
from gelfand.theory.metrics import inner
from gelfand.theory.sums import entrywise

Values: TypeAlias = "ArrayLike | Sequence[Number] | None"
Names: TypeAlias = Sequence[str] | None
Line: TypeAlias = "Map[Lifted[Scalars], Scalars]"  # f(1, x) = intercept + slope · x
Plane: TypeAlias = Euclidean[Literal["V"]]

PLANE: Plane = Euclidean("V", 2)

_MOST_SHAPES, _MOST_DOTS = 200, 1500  # more would hide each other, and make dragging slow
_CELLS = 70  # along each side of a panel, so that one is about as large as a dot


def images(f: Map[A, B], points: ArrayLike) -> Array:
    """The image of each point, by rows."""
    count = len(np.asarray(points))
    return entrywise(f, count)((f.domain**count).vector(points)).to_numpy()


def graph(line: Line, xs: ArrayLike) -> Array:
    """The points (x, f(1, x)) of a line f : ℝ ⊕ ℝ → ℝ."""
    xs = np.asarray(xs, dtype=float)
    inputs = with_intercept((R ** len(xs)).vector(xs))
    return np.column_stack([xs, entrywise(line, len(xs))(inputs).to_numpy()])


@dataclass(frozen=True, eq=False)
class Scatter:
    """Points in the plane, by rows, and the names of the two axes."""

    points: Array
    names: tuple[str, str] = ("x", "y")

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def x(self) -> Vector[Power[Scalars]]:
        """x ∈ ℝⁿ."""
        return (R ** len(self)).vector(self.points[:, 0])

    @cached_property
    def y(self) -> Vector[Power[Scalars]]:
        """y ∈ ℝⁿ."""
        return (R ** len(self)).vector(self.points[:, 1])

    @cached_property
    def fit(self) -> Fit[Lifted[Scalars], Scalars]:
        """The regression of y on (1, x)."""
        return Experiment(with_intercept(self.x), R).fit(self.y)

    @cached_property
    def centroid(self) -> Array:
        """The mean point."""
        return mean(self.points).to_numpy()

    @cached_property
    def centred(self) -> Scatter:
        """The same points, measured from their centroid."""
        x, y = (f"{name} − mean" for name in self.names)
        return Scatter(centre(self.points).to_numpy(), (x, y))

    def first(self, N: int) -> Scatter:
        """The first N points."""
        return self if len(self) == N else replace(self, points=self.points[:N])

    def line(self, intercept: float, slope: float) -> Line:
        """A trial line, as an element of the parameter space."""
        return self.fit.experiment.parameter_space.vector([[intercept, slope]])

    def rss(self, line: Line) -> float:
        """‖y − x^^(f)‖², for a trial line f."""
        residual = self.y - self.fit.experiment.design(line)
        return float(inner(residual, residual))

    @property
    def slope(self) -> float:
        """That of the fitted line."""
        return float(np.asarray(self.fit.params)[1])

    @property
    def least(self) -> float:
        """The sum of squares of the fitted line."""
        return float(np.asarray(self.fit.rss))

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
        return self.points[evenly(len(self))]

    @property
    def note(self) -> str:
        """What a reader must know about `few`."""
        return left_out(len(self.few), len(self))

    def panel(self, *more: Array, margin: float) -> Panel:
        """A panel that holds these points and some more, in which squares look square."""
        x, y = np.concatenate([self.points, *more]).T
        (left, right), (low, high) = extent(x, margin=margin), extent(y, margin=margin)
        spare = max(0.0, 1.5 * self.ratio * (high - low) - (right - left)) / 2  # to make it wide
        return Panel(self.names, [(left - spare, right + spare), (low, high)], self.ratio)

    def centred_panel(self, sizes: Sequence[int], title: str = "", ratio: float = 0) -> Panel:
        """A square panel about zero that holds the first N points, centred, for each N."""
        ratio = ratio or self.ratio
        reaches = [np.abs(self.first(N).centred.points).max(axis=0) / (ratio, 1) for N in sizes]
        low, high = around_zero(reaches)
        return Panel(self.centred.names, [(ratio * low, ratio * high), (low, high)], ratio, title)


def column(
    values: object, what: str, least: int = 2, exact: bool = False
) -> Vector[Power[Scalars]]:
    """A user's numbers, in ℝⁿ. With `exact`, a float is the decimal that it prints as."""
    entries = intake.read(tables.numbers(values, what, exact=exact).values, what, exact=exact)
    array = entries.array[:, 0] if entries.array.shape[1:] == (1,) else entries.array
    if array.ndim != 1 or len(array) < least:
        raise InvalidData(
            f"{what} must be one column of at least {least} numbers, but has shape {array.shape}"
        )
    if entries.domain.has_symbols:
        raise InvalidData(f"{what} has symbols in it, and a picture needs numbers; use subs")
    return (R ** len(array)).vector(array)


def paired(
    given: Sequence[object], names: Sequence[str], least: int = 2, exact: bool = False
) -> list[Vector[Power[Scalars]]]:
    """Columns with the same rows. Those that have row labels are matched by them."""
    rows, named = index_of(given[0]), zip(given, names, strict=True)
    found = [column(aligned(values, rows, name), name, least, exact) for values, name in named]
    for name, other in zip(names, found, strict=True):
        if other.space != found[0].space:
            raise InvalidData(
                f"{names[0]} has {found[0].space.n} rows and {name} has {other.space.n}; "
                "give one of each for every point"
            )
    return found


def scatter_of(x: Values, y: Values, names: Names, default: Scatter, least: int = 2) -> Scatter:
    """The user's points, or the default if there are none."""
    if names is not None and intake.as_array(names, "names").shape != (2,):
        raise InvalidData(f"names must be a pair, for x and for y, not {names!r}")
    if (x is None) != (y is None):
        raise InvalidData("give both x and y, or neither for the default data")
    own = tables.series_name(x) or "x", tables.series_name(y) or "y"
    first, second = map(str, own if names is None else names)
    if x is None:
        return Scatter(default.points, (first, second))
    columns = paired((x, y), (first, second), least)
    sample = Scatter(np.column_stack([v.to_numpy() for v in columns]), (first, second))
    if sample.fit.rank < 2:
        raise InvalidData(f"{first} is constant, so no line is determined; give values that vary")
    return sample


def simulated(n: int, correlation: float = 0.7, middle: ArrayLike = (0, 0)) -> Scatter:
    """Simulated normal points of unit variances. The first ones do not depend on n."""
    noise = np.random.default_rng(5622).standard_normal((n, 2))
    mixing = linear_map(PLANE, PLANE, [[1, 0], [correlation, np.sqrt(1 - correlation**2)]])
    return Scatter(images(mixing, noise) + middle)


def evenly(n: int, most: int = _MOST_SHAPES) -> Array:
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

"""A series against its own past: autocovariance, autocorrelation, partial autocorrelation.

Rows are in order of time. The centred series counts as 0 before and after it was observed, and the
divisor is the same at every lag. So these are true inner products and true cosines.
"""

from __future__ import annotations

from math import log10
from typing import Any

from gelfand.core.constructors import Power
from gelfand.core.coordinates import entries
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Map, Vector
from gelfand.errors import InvalidData
from gelfand.frames import index_of
from gelfand.interop.tables import DROP_THE_ROW, Table, is_table
from gelfand.linear.sequences import length
from gelfand.numerics.domains import RATIONALS
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.statistics.multivariate.observations import Observations
from gelfand.statistics.multivariate.sample import measured, sample_of
from gelfand.statistics.options import whole_number
from gelfand.statistics.series import clock


def in_time(series: Any) -> Observations:
    """Observations whose rows follow one another evenly, with none missing."""
    what = "the series"
    try:
        if is_table(series):
            table = Table(series, what)
            return Observations(table.numbers(clock.without_times(table)), what)
        clock.require_even_index(index_of(series), what)
        x = Observations(series, what)
        x.require_finite()
    except InvalidData as error:
        # What mends a sample would splice a series.
        raise InvalidData(str(error).replace(DROP_THE_ROW, clock.UNBROKEN)) from None
    return x


def usual_lags(n: int) -> int:
    """How far back to look by default: 10 log₁₀ n."""
    return min(int(10 * log10(n)), n - 1)


def autocovariance(series: Any, lag: int) -> Map[Any, Any]:
    """V* → V: the covariance of xₜ with xₜ₋ₖ, with divisor n − 1. At lag 0 it is `covariance`.

    >>> gf.autocovariance([1, -2, 2, -2, 2, -1], 1)
    [-16/5] : ℝ* → ℝ
    """
    x = sample_of(in_time(series))
    lag, d = whole_number(lag, "the lag", 0, length(x.deviations) - 1), x.deviations
    return x.pairing(d[lag:], d[: x.n - lag])


def _centred(series: Any, lags: int | None) -> tuple[Array, int]:
    x = sample_of(in_time(series))
    if x.V.dim != 1:
        raise InvalidData(
            f"this takes one series, not {x.V.dim}. Select a column, or see autocovariance."
        )
    x.observed.require_data()
    is_exact = x.observed.domain is RATIONALS
    d = (entries(x.deviations) if is_exact else x.deviations.to_numpy()).ravel()
    if not d.any():
        raise InvalidData("the series is constant, so it has no correlations")
    return d, usual_lags(x.n) if lags is None else whole_number(lags, "lags", 1, x.n - 1)


def _exact_autocorrelations(d: Array, lags: int) -> Array:
    from gelfand.numerics.signals.lagged import lagged_products

    sums = lagged_products(d[:, None], range(lags + 1), RATIONALS).ravel()
    ratios: Array = sums[1:] / sums[0]
    return ratios


def autocorrelation(series: Any, lags: int | None = None) -> Vector[Power[Scalars]]:
    """The cosine between the centred series and its shift by 1, 2, …, `lags` steps.

    >>> gf.autocorrelation([1, -2, 2, -2, 2, -1], 2)
    ⟨-8/9, 2/3⟩ ∈ ℝ²
    """
    from gelfand.numerics.signals.lagged import autocorrelations

    d, lags = _centred(series, lags)
    if d.dtype == object:
        return (R**lags).vector(_exact_autocorrelations(d, lags))
    return measured(R**lags, autocorrelations(d, lags), EPSILON)


def partial_autocorrelation(series: Any, lags: int | None = None) -> Vector[Power[Scalars]]:
    """The same cosines, once the shifts in between are projected away. They lie in [−1, 1].

    >>> gf.partial_autocorrelation([1, -2, 2, -2, 2, -1], 2)
    ⟨-8/9, -10/17⟩ ∈ ℝ²
    """
    from gelfand.numerics.signals.lagged import exact_reflections, reflections

    d, lags = _centred(series, lags)
    if d.dtype == object:
        return (R**lags).vector(exact_reflections(_exact_autocorrelations(d, lags)))
    return measured(R**lags, reflections(d, lags), EPSILON)

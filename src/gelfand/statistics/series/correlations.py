"""A series against its own past: its autocorrelations, and the sources that they tell apart.

Rows are in order of time. The centred series counts as 0 before and after it was observed, and the
divisor is the same at every lag. So these are true inner products and true cosines.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import log10
from typing import TYPE_CHECKING

from gelfand.core.constructors import Power
from gelfand.core.coordinates import entries
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Dual, Map, Vector
from gelfand.errors import InvalidData
from gelfand.linear.sequences import length
from gelfand.numerics.domains import Domain
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.numerics.signals import lagged
from gelfand.statistics.multivariate.observations import Observed, X
from gelfand.statistics.multivariate.sample import Sample, from_computed
from gelfand.statistics.multivariate.sources import Sources, reporter, whitened
from gelfand.statistics.options import is_many, whole_number
from gelfand.statistics.series.clock import in_time

if TYPE_CHECKING:
    from gelfand.numerics.signals.rotations import Progress

_LAGS = 12  # enough for SOBI to see a yearly cycle in monthly data


def usual_lags(n: int) -> int:
    """How far back to look by default: 10 log₁₀ n."""
    return min(int(10 * log10(n)), n - 1)


def autocovariance(series: Observed[X], lag: int) -> Map[Dual[X], X]:
    """V* → V: the covariance of xₜ with xₜ₋ₖ, with divisor n − 1. At lag 0 it is `covariance`.

    >>> gf.autocovariance([1, -2, 2, -2, 2, -1], 1)
    [-16/5] : ℝ* → ℝ
    """
    x = Sample(in_time(series))
    lag, d = whole_number(lag, "the lag", 0, length(x.deviations) - 1), x.deviations
    return x.pairing(d[lag:], d[: x.n - lag])


def _centred(series: Observed[X], lags: int | None) -> tuple[Array, int, Domain]:
    x = Sample(in_time(series))
    if x.V.dim != 1:
        raise InvalidData(
            f"this takes one series, not {x.V.dim}. Select a column, or see autocovariance."
        )
    x.observed.require_data()
    d, domain = entries(x.deviations).ravel(), x.observed.domain
    if not d.any():
        raise InvalidData("the series is constant, so it has no correlations")
    return d, usual_lags(x.n) if lags is None else whole_number(lags, "lags", 1, x.n - 1), domain


def autocorrelation(series: Observed[X], lags: int | None = None) -> Vector[Power[Scalars]]:
    """⟨ρ₁, …⟩ ∈ ℝᵏ: the cosine between the centred series and its shift by 1, …, k = `lags`.

    >>> gf.autocorrelation([1, -2, 2, -2, 2, -1], 2)
    ⟨-8/9, 2/3⟩ ∈ ℝ²
    """
    cosines = lagged.autocorrelations(*_centred(series, lags))
    return from_computed(R ** len(cosines), cosines, EPSILON)


def partial_autocorrelation(series: Observed[X], lags: int | None = None) -> Vector[Power[Scalars]]:
    """The same cosines in ℝᵏ, once the shifts in between are projected away. They lie in [−1, 1].

    >>> gf.partial_autocorrelation([1, -2, 2, -2, 2, -1], 2)
    ⟨-8/9, -10/17⟩ ∈ ℝ²
    """
    cosines = lagged.partial_autocorrelations(*_centred(series, lags))
    return from_computed(R ** len(cosines), cosines, EPSILON)


def sobi(
    data: Observed[X],
    lags: int | Iterable[int] | None = None,
    *,
    components: int | None = None,
    max_iterations: int = 1000,
    progress: bool | Progress = False,
) -> Sources[X]:
    """Second-order blind identification V → S: whitening, then diagonalizing lagged covariances.

    The rows are in order of time. Sources may be Gaussian, but must differ in autocorrelation.
    `lags` is a list, or k for 1, …, k. By default k is 12, or n / 4 if that is less.

    >>> t = np.arange(1000)
    >>> sources = np.column_stack([np.sin(t / 20), np.sin(t / 3)])
    >>> found = gf.sobi(sources @ [[1, 2], [1, -1]])
    >>> abs(gf.correlation(found.scores, sources).to_numpy()).round(1)
    array([[1., 0.],
           [0., 1.]])
    """
    from gelfand.numerics.signals.rotations import second_order  # It loads SciPy.

    limit = whole_number(max_iterations, "max_iterations", 1)
    white = whitened(in_time(data), components)
    most = white.sample.n - 2
    if lags is None:
        lags = min(_LAGS, max(1, white.sample.n // 4))
    if is_many(lags):
        chosen = sorted({whole_number(lag, "a lag", 1, most) for lag in lags})
    else:
        chosen = list(range(1, whole_number(lags, "the number of lags", 1, most) + 1))
    if not chosen:
        raise InvalidData("SOBI needs at least one lag")
    rotation = second_order(entries(white.scores), chosen, limit, reporter(progress))
    return Sources(white, rotation, "SOBI")

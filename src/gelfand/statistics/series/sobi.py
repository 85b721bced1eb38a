"""Sources that are told apart by their autocorrelations. See `multivariate.sources`."""

from __future__ import annotations

from collections.abc import Iterable

from gelfand.core.coordinates import entries
from gelfand.errors import InvalidData
from gelfand.numerics.signals.rotations import Progress, second_order
from gelfand.statistics.multivariate.observations import Observed, X
from gelfand.statistics.multivariate.sources import Sources, reporter, whitened
from gelfand.statistics.options import is_many, whole_number
from gelfand.statistics.series.clock import in_time

_LAGS = 12  # enough to see a yearly cycle in monthly data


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

"""Student's t and Fisher's F, and estimates with their errors. No degrees of freedom give NaN."""

from __future__ import annotations

from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gelfand.errors import InvalidData
from gelfand.numerics.protocol import Array


def ratio(top: ArrayLike, bottom: ArrayLike) -> Array:
    """top / bottom, where 0 / 0 is NaN and anything else over 0 is infinite."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.divide(top, bottom))


def mean_square(squares: Array, df: int) -> Array:
    """A sum of squares for each dimension of its space."""
    return squares / (df or np.nan)


def t_critical(alpha: float, df: int) -> float:
    """The t with P(|T| > t) = α."""
    from scipy.special import stdtrit

    if not isinstance(alpha, Real) or not 0 < alpha < 1:
        raise InvalidData(
            f"alpha must lie between 0 and 1, not {alpha!r}; 0.05 gives 95% intervals"
        )
    return -float(stdtrit(df or np.nan, float(alpha) / 2))


def f_tail(F: Array | float, df: float, df_resid: float) -> Array:
    """The chance of a larger F."""
    from scipy.special import fdtrc

    return np.asarray(fdtrc(df or np.nan, df_resid or np.nan, F))


class Estimates(NamedTuple):
    """f at k inputs, k × q. Each value has the variance s² · variance(x), with s² on `df`."""

    values: Array
    variances: Array
    """The design's variance at each input, k × 1."""
    noise: Array
    """s² for each response."""
    df: int

    @property
    def errors(self) -> Array:
        # The roots come first, since the product of the squares may leave the range of floats.
        return np.asarray(np.sqrt(self.variances) * np.sqrt(self.noise))

    @property
    def t(self) -> Array:
        # A value that constraints fix is not estimated, so there is nothing to test.
        return np.where(self.variances > 0, ratio(self.values, self.errors), np.nan)

    @property
    def p(self) -> Array:
        """P(|T| > |t|)."""
        from scipy.special import stdtr

        return np.asarray(2 * stdtr(self.df or np.nan, -abs(self.t)))

    def limits(self, alpha: float) -> dict[str, Array]:
        margin = t_critical(alpha, self.df) * self.errors
        return {"lower": self.values - margin, "upper": self.values + margin}

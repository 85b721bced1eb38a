"""Student's t, Fisher's F and its multivariate kin. No degrees of freedom give NaN."""

from __future__ import annotations

import math
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gelfand.errors import InvalidData, NotEstimable
from gelfand.numerics.protocol import Array
from gelfand.statistics.options import one_of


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


# Several responses at once

STATISTICS = ("Pillai", "Wilks", "Hotelling-Lawley", "Roy")
_SINGULAR = 1e-12  # an eigenvalue of the correlations this small has hardly a digit left


class Statistic(NamedTuple):
    """A statistic with its approximate F. For Roy's, p is a lower bound."""

    statistic: float
    F: float
    df1: float
    df2: float
    p: float


def _roots(H: Array, E: Array, df: int, df_resid: int) -> Array:
    """The eigenvalues of E⁻¹H that can differ from 0, largest first."""
    from scipy.linalg import eigh

    spread = np.sqrt(np.diagonal(E))
    scale = np.outer(spread, spread)
    if df_resid < len(E) or not spread.all() or np.linalg.eigvalsh(E / scale).min() < _SINGULAR:
        raise NotEstimable(
            f"the residuals do not span the {len(E)} dimensions of the responses, so there is no "
            "multivariate test. Drop a response that the others determine, or add trials."
        )
    return np.maximum(eigh(H / scale, E / scale, eigvals_only=True)[::-1][:df], 0)


def multivariate_test(name: str, H: Array, df: int, E: Array, df_resid: int) -> Statistic:
    """One of the four statistics, for a piece of dimension `df` per response.

    H and E are the sums of squares and products, W* → W, of y's projections onto the piece and onto
    the error space. Each statistic is a function of the eigenvalues of E⁻¹H, so none depends on a
    basis or an inner product of W. The approximations by F are the usual ones, which R also uses.
    """
    name = one_of(name, "the statistic", *map(str.lower, STATISTICS))
    if not (df and df_resid and len(E)):  # nothing to test, or nothing to test it against
        return Statistic(math.nan, math.nan, len(E) * df, math.nan, math.nan)
    roots, q = _roots(H, E, df, df_resid), len(E)
    s, larger = min(q, df), max(q, df)
    df1: float = q * df
    df2: float
    if name == "pillai":
        value = (roots / (1 + roots)).sum()
        odds, df2 = value / (1 / (1 + roots)).sum(), s * (df_resid - q + s)
    elif name == "wilks":
        logarithm = np.log1p(roots).sum()
        t = math.sqrt((df1**2 - 4) / (q**2 + df**2 - 5)) if q**2 + df**2 > 5 else 1
        value, odds = math.exp(-logarithm), math.expm1(logarithm / t)
        df2 = (df_resid - (q - df + 1) / 2) * t - (df1 - 2) / 2
    elif name == "hotelling-lawley":
        value = roots.sum()
        odds, df2 = value / s, s * (df_resid - q - 1) + 2
    else:
        value = odds = roots.max()
        df1, df2 = larger, df_resid - larger + df
    F = float(odds * df2 / df1) if df2 > 0 else math.nan
    return Statistic(float(value), F, df1, df2, float(f_tail(F, df1, df2)))

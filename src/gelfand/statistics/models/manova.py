"""Tests for several responses at once.

H and E are the sums of squares and products, W* → W, of y's projections onto a piece and onto the
error space. Every statistic is a function of the eigenvalues of E⁻¹H : W* → W*, so none depends on
a basis or an inner product of W. The approximations by F are the usual ones, which R also uses.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from gelfand.errors import NotEstimable
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.distributions import f_tail
from gelfand.statistics.options import one_of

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


def test(name: str, H: Array, df: int, E: Array, df_resid: int) -> Statistic:
    """One of the four statistics, for a piece of dimension `df` per response."""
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

"""The tails and quantiles of Student's t and Fisher's F. No degrees of freedom give NaN."""

from __future__ import annotations

from numbers import Real
from typing import Any

import numpy as np

from gelfand.errors import InvalidData


def ratio(top: Any, bottom: Any) -> Any:
    """top / bottom, where 0 / 0 is NaN and anything else over 0 is infinite."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(top, bottom)


def mean_square(squares: Any, df: int) -> Any:
    """A sum of squares for each dimension of its space."""
    return squares / (df or np.nan)


def t_tails(t: Any, df: int) -> Any:
    """P(|T| > |t|)."""
    from scipy.special import stdtr

    return 2 * stdtr(df or np.nan, -np.abs(t))


def t_critical(alpha: float, df: int) -> float:
    """The t with P(|T| > t) = α."""
    from scipy.special import stdtrit

    if not isinstance(alpha, Real) or not 0 < alpha < 1:
        raise InvalidData(
            f"alpha must lie between 0 and 1, not {alpha!r}; 0.05 gives 95% intervals"
        )
    return -float(stdtrit(df or np.nan, float(alpha) / 2))


def f_tail(F: Any, df: float, df_resid: float) -> Any:
    """The chance of a larger F."""
    from scipy.special import fdtrc

    return fdtrc(df or np.nan, df_resid or np.nan, F)

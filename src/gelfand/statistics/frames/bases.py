"""The functions of a formula that turn a number into coordinates: scales, polynomials, splines."""

from __future__ import annotations

from typing import Any

import numpy as np

from gelfand.backends.protocol import Array
from gelfand.errors import InvalidData
from gelfand.statistics.frames.values import Learned, alike, floats, known, number, plain
from gelfand.statistics.layout import extra

MAX_DEGREE = 100


def scale(x: Any, center: Any = True, scale: Any = True, *, learned: Learned) -> Any:
    """(x − mean) / standard deviation. Either may be given as a number, or be FALSE."""
    if not learned:
        values, origin = alike(known(x), center)
        learned["origin"] = origin = values.mean() if center is True else origin
        if scale is True:
            scale = np.sqrt((floats(values - origin) ** 2).sum() / (len(values) - 1))
            if not scale > 0:
                raise InvalidData("a constant cannot be scaled")
        learned["unit"] = scale or 1
    x, origin = alike(x, learned["origin"])
    centred, unit = alike(x - origin, learned["unit"])
    return centred / unit


def _require_degree(degree: Any, user: str) -> None:
    if np.ndim(degree) or degree not in range(1, MAX_DEGREE + 1):
        raise InvalidData(f"{user} takes one variable and a whole number from 1 to {MAX_DEGREE}")


def poly(x: Any, degree: Any = 1, raw: bool = False, *, learned: Learned) -> Array:
    """The powers 1 … degree of x, made orthonormal unless `raw`."""
    _require_degree(degree, "poly")
    if raw:
        return np.stack([number(x) ** k for k in range(1, int(degree) + 1)], axis=1)
    if not learned:
        values = known(x)
        if (distinct := len(np.unique(values))) <= degree:
            raise InvalidData(f"the degree must be below the {distinct} distinct values")
        # Orthonormal polynomials do not depend on the origin or the unit, but their rounding does.
        learned.update(origin=values.mean(), unit=values.max() - values.min(), basis={})
    x, origin, unit = alike(x, learned["origin"], learned["unit"])
    return from_formulaic("poly", (x - origin) / unit, int(degree), learned=learned["basis"])


def from_formulaic(name: str, x: Any, *args: Any, learned: Learned, **options: Any) -> Array:
    """One of formulaic's bases of functions, on the rows that have a value."""
    x, transform = floats(x), extra("formulaic.transforms", "lm").TRANSFORMS[name]
    options = {key: plain(value) for key, value in options.items()}
    found = transform(x[x == x], *map(plain, args), _state=learned, **options)
    block = np.stack(list(found.values()), axis=1) if isinstance(found, dict) else np.asarray(found)
    whole = np.full((len(x), block.shape[1]), np.nan)
    whole[x == x] = block
    return whole


def natural_spline(x: Any, df: Any = 1, knots: Any = None, *, learned: Learned) -> Array:
    """Cubic splines that are straight beyond the data, and 0 at their lower end.

    They are the B-splines in the kernel of f ↦ f″ at the two ends. The knots are at quantiles.
    """
    from scipy.interpolate import BSpline

    if not learned:
        _require_degree(df, "ns")
        values = floats(known(x))
        if knots is None:
            knots = np.quantile(values, np.linspace(0, 1, int(df) + 1)[1:-1])
        inner, ends = np.sort(np.ravel(floats(knots))), [values.min(), values.max()]
        if not (np.diff([ends[0], *inner, ends[1]]) > 0).all():
            raise InvalidData("the knots must differ, and lie inside the range of the data")
        sequence, basis = np.sort([*ends * 4, *inner]), np.eye(len(inner) + 4)[:, 1:]
        curvatures = BSpline(sequence, basis, 3)(ends, nu=2)
        kernel = np.linalg.qr(curvatures.T, mode="complete").Q[:, 2:]
        learned.update(splines=BSpline(sequence, basis @ kernel, 3), ends=ends)
    x, splines = floats(x), learned["splines"]
    inside = np.clip(x, *learned["ends"])
    return np.asarray(splines(inside) + (x - inside)[:, None] * splines(inside, nu=1))

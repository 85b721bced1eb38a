"""The functions of a formula that turn a number into coordinates: scales, polynomials, splines."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from gelfand.errors import InvalidData, some
from gelfand.formulas.formula import MAX_COLUMNS
from gelfand.formulas.rounding import count_distinct, with_error
from gelfand.formulas.values import Learned, floats, is_column, known, mean, number, plain, unified
from gelfand.frames import extra
from gelfand.lazy import pandas
from gelfand.numerics.protocol import Array

MAX_DEGREE = 100  # far beyond any use, and it keeps exact powers small


def scale(x: object, center: object = True, scale: object = True, *, learned: Learned) -> Any:
    """(x − mean) / standard deviation, in each column. Either may be given, or be FALSE."""
    if not learned:
        learned["origin"] = _of_each_column(x, center, mean, neutral=0)
    centred = with_error(np.subtract, x, learned["origin"])
    if "unit" not in learned:
        learned["unit"] = _of_each_column(centred, scale, _deviation, neutral=1)
        if not np.all(floats(learned["unit"]) != 0):
            raise InvalidData("a constant cannot be scaled, and no scale can be 0")
    return with_error(np.divide, centred, learned["unit"])


def _deviation(centred: Array) -> object:
    return np.hypot.reduce(floats(centred)) / np.sqrt(max(len(centred) - 1, 1))


def _of_each_column(
    x: object, given: Any, statistic: Callable[[Array], object], neutral: int
) -> Any:
    block = np.column_stack([number(x)])
    if isinstance(given, bool):
        return [statistic(known(column)) if given else neutral for column in block.T]
    if is_column(given) or np.size(given) != block.shape[1]:
        raise InvalidData("center and scale are each TRUE, FALSE, or one number for each column")
    return given


def _degree(degree: Any, user: str) -> int:
    if np.ndim(degree) or degree not in range(1, MAX_DEGREE + 1):
        raise InvalidData(f"{user} takes one variable and a whole number from 1 to {MAX_DEGREE}")
    return int(degree)


def poly(x: object, degree: object = 1, raw: object = False, *, learned: Learned) -> Array:
    """The powers 1 … degree of x, made orthonormal unless `raw`."""
    degree = _degree(degree, "poly")
    if number(raw):
        return np.stack([number(x) ** k for k in range(1, degree + 1)], axis=1)
    if not learned:
        values = known(x)
        if (distinct := count_distinct(values)) <= degree:
            raise InvalidData(f"the degree must be below the {distinct} distinct values")
        # Orthonormal polynomials do not depend on the origin or the unit, but their rounding does.
        learned.update(origin=values.mean(), unit=values.max() - values.min(), basis={})
    x, origin, unit = unified(x, learned["origin"], learned["unit"])
    return from_formulaic("poly", (x - origin) / unit, degree, learned=learned["basis"])


def from_formulaic(
    name: str, x: object, *args: object, learned: Learned, **options: object
) -> Array:
    """One of formulaic's bases of functions, on the rows that have a value."""
    x = floats(x)
    present = pandas.DataFrame({"x": x[x == x]})
    context = {"args": plain([*args]), "options": {key: plain(v) for key, v in options.items()}}
    settings = {"context": context, "output": "numpy", "na_action": "ignore"}
    if not learned:
        formula = extra("formulaic", "lm").Formula(f"0 + {name}(x, *args, **options)")
        fitted = formula.get_model_matrix(present, ensure_full_rank=False, **settings)
        learned["spec"] = fitted.model_spec
    whole = np.full((len(x), len(learned["spec"].column_names)), np.nan)
    if (x == x).any():
        whole[x == x] = learned["spec"].get_model_matrix(present, **settings)
    return whole


def _inner_knots(values: Array, knots: object, count: int, ends: list[float]) -> Array:
    """The knots in rising order, or else `count` quantiles of the values between the ends."""
    if knots is None:
        inside = values[(ends[0] <= values) & (values <= ends[1])]
        knots = np.quantile(inside, np.linspace(0, 1, count + 2)[1:-1])
    inner = np.sort(np.ravel(floats(knots)))
    if count_distinct(values) < 2 or not ((ends[0] < inner) & (inner < ends[1])).all():
        raise InvalidData(
            f"a spline needs data that vary, and its knots c({some(inner.tolist())}) inside the "
            f"range from {ends[0]:g} to {ends[1]:g}. Choose them with knots = c(…)."
        )
    return inner


def b_spline(
    x: Any,
    df: Any = None,
    knots: object = None,
    degree: object = 3,
    *,
    learned: Learned,
    **options: object,
) -> Array:
    """formulaic's B-splines. As in R, their outer pieces go on beyond the data."""
    degree = _degree(degree, "bs")
    if not learned:
        least = degree + bool(options.get("include_intercept"))
        if df is not None and (knots is not None or df not in range(least, MAX_COLUMNS)):
            raise InvalidData(f"give either knots, or a whole number df from {least} up")
        values = floats(known(x))
        ends = [options.get("lower_bound", values.min()), options.get("upper_bound", values.max())]
        inner = _inner_knots(values, knots, int(df or least) - least, floats(ends).tolist())
        learned.update(knots=inner.tolist(), basis={})
    options = {"extrapolation": "extend", "knots": learned["knots"], **options}
    return from_formulaic("bs", x, degree=degree, learned=learned["basis"], **options)


def natural_spline(x: object, df: object = 1, knots: object = None, *, learned: Learned) -> Array:
    """Cubic splines that are straight beyond the data, and 0 at their lower end.

    They are the B-splines in the kernel of f ↦ f″ at the two ends. The knots are at quantiles.
    """
    from scipy.interpolate import BSpline

    if not learned:
        count = _degree(df, "ns") - 1
        values = floats(known(x))
        ends = [values.min(), values.max()]
        inner = _inner_knots(values, knots, count, ends)
        if (inner[3:] == inner[:-3]).any():
            raise InvalidData("four knots coincide, so the spline would jump there")
        sequence, basis = np.sort([*ends * 4, *inner]), np.eye(len(inner) + 4)[:, 1:]
        curvatures = BSpline(sequence, basis, 3)(ends, nu=2)
        kernel = np.linalg.qr(curvatures.T, mode="complete").Q[:, 2:]
        learned.update(splines=BSpline(sequence, basis @ kernel, 3), ends=ends)
    x, splines = floats(x), learned["splines"]
    inside = np.clip(x, *learned["ends"])
    return np.asarray(splines(inside) + (x - inside)[:, None] * splines(inside, nu=1))

"""The functions that a formula may call, with R's names and meanings."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import numpy as np

from gelfand.statistics.frames import bases, factors
from gelfand.statistics.frames.columns import Factor
from gelfand.statistics.frames.values import (
    Learned,
    alike,
    floats,
    gaps,
    has_labels,
    known,
    number,
    plain,
    with_gaps,
)
from gelfand.statistics.layout import extra

Functions = dict[str, Callable[..., Any]]


def _ifelse(test: Any, yes: Any, no: Any) -> Any:
    if has_labels(yes) or has_labels(no):
        choices = (np.asarray(plain(choice), dtype=object) for choice in (yes, no))
        return with_gaps(Factor.of(np.where(floats(test) != 0, *choices)), gaps(test))
    return with_gaps(np.where(floats(test) != 0, *alike(yes, no)), gaps(test))


def _log(x: Any, base: Any = None) -> Any:
    return np.log(floats(x)) if base is None else np.log(floats(x)) / np.log(floats(base))


def _as_integer(x: Any, *, learned: Learned) -> Any:
    return np.trunc(floats(factors.as_numeric(x, learned=learned)))


def _on_floats(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda x: function(floats(x))


def _of_known(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, *args, na_rm=True, **options: function(known(x), *args, **options)


_ELEMENTARY = "sqrt exp expm1 log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh"

SUMMARIES: Functions = {
    **{name: _of_known(getattr(np, name)) for name in ("max", "mean", "median", "min", "sum")},
    "quantile": _of_known(lambda x, probs: np.quantile(floats(x), floats(probs)).tolist()),
    "sd": _of_known(lambda x: np.std(floats(x), ddof=1)),
    "var": _of_known(lambda x: np.var(floats(x), ddof=1)),
}
"""These are taken once, over the values that are present in the data of the fit."""

SEEING_GAPS: Functions = {
    "%in%": factors.is_among,
    "ifelse": _ifelse,
    "is.na": lambda x: Factor.logical(gaps(x)),
}
"""These may have a value where an argument has none. No other function does."""

DECLARING: Functions = {
    "C": factors.coded,
    "as.character": factors.factor,
    "as.factor": factors.factor,
    "as.ordered": partial(factors.factor, ordered=True),
    "factor": factors.factor,
    "ordered": partial(factors.factor, ordered=True),
}
"""These take a column as it stands, whatever its levels look like."""

LEARNING: Functions = {
    **DECLARING,
    **{name: partial(bases.from_formulaic, name) for name in ("bs", "cr", "cc")},
    "as.integer": _as_integer,
    "as.numeric": factors.as_numeric,
    "center": partial(bases.scale, scale=False),
    "cut": factors.cut,
    "ns": bases.natural_spline,
    "poly": bases.poly,
    "relevel": factors.relevel,
    "scale": bases.scale,
}
"""These keep in `learned` what they found in the data of the fit."""

FUNCTIONS: Functions = {
    **SUMMARIES,
    **SEEING_GAPS,
    **LEARNING,
    **{name: _on_floats(getattr(np, name)) for name in _ELEMENTARY.split()},
    **{name: _on_floats(getattr(np, name)) for name in ("floor", "sign", "trunc")},
    "%%": lambda x, y: np.mod(*alike(x, y)),
    "%/%": lambda x, y: np.floor_divide(*alike(x, y)),
    "I": lambda x: x,
    "abs": lambda x: abs(number(x)),
    "c": lambda *xs: [item for x in xs for item in (x if isinstance(x, list) else [x])],
    "cbind": lambda *xs: np.column_stack(alike(*xs)),
    "ceiling": _on_floats(np.ceil),
    "interaction": factors.interaction,
    "log": _log,
    "offset": number,
    "pmax": lambda *xs: reduce(np.maximum, alike(*xs)),
    "pmin": lambda *xs: reduce(np.minimum, alike(*xs)),
    "round": lambda x, digits=0: np.round(floats(x), digits),
}


@cache
def constants() -> dict[str, Any]:
    """The names that need no column."""
    transforms = extra("formulaic.transforms", "lm").TRANSFORMS
    codings = {name: transforms[name] for name in ("contr", "Treatment", "Sum", "Helmert", "Poly")}
    truths = {"TRUE": True, "True": True, "T": True, "FALSE": False, "False": False, "F": False}
    return {**codings, **truths, "NA": np.nan, "Inf": np.inf, "pi": np.pi, "np": np}

"""The functions that a formula may call, with R's names and meanings."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial, reduce
from operator import eq, ge, gt, le, lt, ne
from typing import Any

import numpy as np

from gelfand.errors import InvalidData
from gelfand.formulas import bases, levels
from gelfand.formulas.columns import Factor, label
from gelfand.formulas.rounding import on_floats, with_error
from gelfand.formulas.values import (
    axes,
    bare,
    floats,
    gaps,
    has_labels,
    is_float,
    known,
    mean,
    number,
    plain,
    unified,
    with_gaps,
)
from gelfand.frames import extra
from gelfand.numerics.protocol import Array

Functions = dict[str, Callable[..., Any]]


def _not(value: object) -> Factor:
    return Factor.logical(floats(value) == 0, gaps(value))


def _and(a: object, b: object) -> Factor:
    """False if either is, even where the other is missing."""
    is_false = (floats(a) == 0) | (floats(b) == 0)
    return Factor.logical(~is_false, ~is_false & (gaps(a) | gaps(b)))


def _or(a: object, b: object) -> Factor:
    return _not(_and(_not(a), _not(b)))


def _is_truth(value: object) -> bool:
    """Whether it is a logical column, TRUE, FALSE or NA."""
    if isinstance(value, Factor):
        return type(value) is Factor and value.is_logical
    return isinstance(value, bool) or value is constants()["NA"]


def _ifelse(test: object, yes: object, no: object) -> object:
    if axes(test) < max(axes(yes), axes(no)):
        raise InvalidData("the test of ifelse must have a value in each row")
    if has_labels(yes) or has_labels(no):
        choices = (np.asarray(plain(choice), dtype=object) for choice in (yes, no))
        chosen = Factor.of(np.where(floats(test) != 0, *choices))
        return with_gaps(levels.as_character(chosen), gaps(test))
    found = with_gaps(np.where(floats(test) != 0, *unified(yes, no)), gaps(test))
    is_logical = _is_truth(yes) and _is_truth(no)
    return Factor.logical(floats(found) == 1, gaps(found)) if is_logical else found


def _compared(relation: Callable[..., Array], left: object, right: object) -> Factor:
    missing = gaps(left) | gaps(right)
    if relation not in (eq, ne) or not (has_labels(left) or has_labels(right)):
        return Factor.logical(np.asarray(relation(*unified(left, right))), missing)
    if not any(isinstance(side, Factor) and has_labels(side) for side in (left, right)):
        raise InvalidData("it compares numbers, dates or TRUE and FALSE with text")
    names = (levels.as_factor(side).names if axes(side) else label(side) for side in (left, right))
    return Factor.logical(relation(*names), missing)


def _power(x: object, y: Any) -> object:
    is_whole = isinstance(y, int | Fraction) and y in range(-bases.MAX_DEGREE, bases.MAX_DEGREE + 1)
    if is_whole and not is_float(number(x)):
        return unified(x)[0] ** int(y)
    return with_error(np.power, x, floats(y))


def _quotient(x: object, y: object) -> object:
    """The whole number q in x = q·y + x %% y."""
    x, y, remainder = unified(x, y, with_error(np.mod, x, y))
    return np.rint((x - remainder) / y) if is_float(x) else (x - remainder) / y


def _log(x: object, base: object = None) -> object:
    """The bases 2 and 10 have their own functions, which are exact at their powers."""
    own = None if axes(base) else {None: np.log, 2: np.log2, 10: np.log10}.get(bare(base))
    return on_floats(own, x) if own else with_error(np.divide, _log(x), _log(base))


def _round(x: object, digits: object = 0) -> object:
    """R's rule: the nearer of the two decimals around x as floats, or else the even one."""
    x, places = floats(x), np.floor(floats(digits) + 0.5)
    size, shift = abs(x), 10.0**places
    below, above = np.floor(size * shift), np.ceil(size * shift)
    down, up = size - below / shift, above / shift - size
    nearer = np.where((down < up) | ((down == up) & (below % 2 == 0)), below, above)
    is_beyond = (places != 0) & (places + np.log10(size) > 15)  # a float has no more digits
    return np.where(is_beyond, x, np.copysign(nearer / shift, x))[()]


def _joined(*xs: object) -> list[object]:
    """c(…): the items of its arguments, in one list."""
    parts = (np.ravel(number(x), "F").tolist() if axes(x) else x for x in xs)
    return [item for part in parts for item in (part if isinstance(part, list) else [part])]


def _bound(*xs: Any) -> Array:
    """cbind(…), in which a number stands for a constant column."""
    count = max(len(x) if axes(x) else 1 for x in xs)
    return np.column_stack([x if axes(x) else np.full(count, x) for x in unified(*xs)])


def _of_one(function: Callable[[Array], object]) -> Callable[..., object]:
    return lambda x, *, na_rm=True: function(known(x))


def _of_all(function: Callable[[Array], object]) -> Callable[..., object]:
    return lambda *xs, na_rm=True: function(np.concatenate([*map(known, unified(*xs))]))


def _variance(x: object, *, na_rm: object = True) -> float:
    if axes(x) > 1:
        raise InvalidData("var takes one column")
    return np.float64(np.var(floats(known(x) - mean(known(x))), ddof=1))


_NUMPY = "sqrt exp expm1 log2 log10 log1p sin cos asin acos atan sinh cosh tanh floor sign trunc"
_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "%%": np.mod}
_RELATIONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}

ARITHMETIC: Functions = {
    **{sign: partial(with_error, function) for sign, function in _OPERATORS.items()},
    **{name: partial(on_floats, getattr(np, name)) for name in _NUMPY.split()},
    "%/%": _quotient,
    "+x": lambda x: with_error(np.add, x, 0),
    "-x": lambda x: -x if type(x) is int else with_error(np.negative, x),
    "I": lambda x: x,
    "^": _power,
    "abs": partial(with_error, np.absolute),
    "ceiling": partial(on_floats, np.ceil),
    "log": _log,
    "offset": number,
    "pmax": lambda *xs: reduce(np.maximum, unified(*xs)),
    "pmin": lambda *xs: reduce(np.minimum, unified(*xs)),
    "round": _round,
    "tan": lambda x: with_error(np.divide, on_floats(np.sin, x), on_floats(np.cos, x)),  # has poles
}
"""These work entry by entry."""

ROW_BY_ROW: Functions = {
    **ARITHMETIC,
    **{sign: partial(_compared, relation) for sign, relation in _RELATIONS.items()},
    "!": _not,
    "&": lambda *xs: reduce(_and, xs),
    "|": lambda *xs: reduce(_or, xs),
    "cbind": _bound,
    "ifelse": _ifelse,
    "interaction": levels.interaction,
    "is.na": lambda x: Factor.logical(gaps(x)),
}
"""Each argument of these is a column or one value. R would recycle a list."""

SUMMARIES: Functions = {
    **{name: _of_all(getattr(np, name)) for name in ("max", "min", "sum")},
    "c": _joined,
    "mean": _of_one(mean),
    "median": _of_one(np.median),
    "quantile": lambda x, probs, *, na_rm=True: np.quantile(
        floats(known(x)), floats(probs)
    ).tolist(),
    "sd": _of_one(lambda x: np.sqrt(_variance(x))),
    "var": _variance,
}
"""These are taken once, over the values that are present in the data of the fit."""

LEARNING: Functions = {
    **{name: partial(bases.from_formulaic, name) for name in ("cr", "cc")},
    **dict.fromkeys(["as.ordered", "ordered"], partial(levels.factor, ordered=True)),
    "%in%": levels.is_among,
    "C": levels.coded,
    "as.integer": lambda x, *, learned: np.trunc(floats(levels.as_numeric(x, learned=learned))),
    "as.numeric": levels.as_numeric,
    "bs": bases.b_spline,
    "center": lambda x, center=True, *, learned: bases.scale(x, center, False, learned=learned),
    "cut": levels.cut,
    "factor": levels.factor,
    "ns": bases.natural_spline,
    "poly": bases.poly,
    "relevel": levels.relevel,
    "scale": bases.scale,
}
"""These keep in `learned` what they found in the data of the fit."""

FUNCTIONS: Functions = {
    **ROW_BY_ROW,
    **SUMMARIES,
    **LEARNING,
    "as.character": levels.as_character,
    "as.factor": levels.as_factor,
}

BOUNDING = {*ARITHMETIC, "center", "scale"}
"""These take the bound on the error of an argument."""

ON_BLOCKS = {*BOUNDING, *SUMMARIES, "as.numeric", "cbind"}
"""These take several columns in one argument."""

SEEING_GAPS = {"%in%", "&", "|", "ifelse", "is.na"}
"""These may have a value where an argument has none. No other function does."""

DECLARING = {"C", "as.character", "as.factor", "as.ordered", "factor", "ordered", "is.na"}
"""These take a column as it stands, whatever its levels look like."""

COMPARING = {*_RELATIONS, "%in%", "cut", "interaction", "relevel"}
"""To these, a column's float32 0.1 is the 0.1 of the formula."""


@cache
def constants() -> dict[str, Any]:
    """The names that need no column."""
    transforms = extra("formulaic.transforms", "lm").TRANSFORMS
    codings = {name: transforms[name] for name in ("contr", "Treatment", "Sum", "Helmert", "Poly")}
    truths = {"TRUE": True, "True": True, "T": True, "FALSE": False, "False": False, "F": False}
    return {**codings, **truths, "NA": np.nan, "Inf": np.inf, "pi": np.pi, "np": np}

"""The functions that a formula may call, with R's names and meanings.

One that takes `learned` keeps there what it found in the data of the fit, such as a mean, so that
new data are transformed in the same way.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from gelfand.backends.protocol import Array
from gelfand.errors import InvalidData
from gelfand.statistics.frames.columns import Factor, fractions, label
from gelfand.statistics.layout import extra, some

MAX_DEGREE = 100

Learned = dict[str, Any]


def number(value: Any) -> Any:
    """The value as numbers. True is 1."""
    if isinstance(value, Factor) and value.is_logical:
        return np.where(value.codes < 0, np.nan, value.codes)
    if isinstance(value, Factor | str):
        shown = some(value.present() if isinstance(value, Factor) else [value], 5)
        raise InvalidData(f"it needs numbers, but found text or categories such as {shown}")
    return value


def is_float(value: Any) -> bool:
    return np.asarray(value).dtype.kind == "f"


def floats(value: Any) -> Any:
    """The value as float64."""
    return np.asarray(number(value), dtype=np.float64)[()]


def alike(*values: Any) -> list[Any]:
    """Numbers that are all exact, or all floats."""
    numbers = [number(value) for value in values]
    if any(map(is_float, numbers)):
        return [floats(value) for value in numbers]
    return [value if isinstance(value, np.ndarray) else fractions(value)[()] for value in numbers]


def _known(x: Any) -> Array:
    values = np.asarray(number(x))
    return np.asarray(values[values == values])


def _summary(function: Callable[[Array], Any]) -> Callable[[Any], Any]:
    return lambda x: function(_known(x))


def factor(x: Any, contrasts: Any = None, levels: Any = None, *, learned: Learned) -> Factor:
    """factor(x), or C(x, contr.sum) with a coding."""
    found = replace(x, declared=True) if isinstance(x, Factor) else Factor.of(x)
    if isinstance(contrasts, list):  # R's factor takes its levels second
        contrasts, levels = None, contrasts
    if levels is not None:
        wanted = [label(level) for level in levels]
        if left := [level for level in found.present() if level not in wanted]:
            raise InvalidData(f"the levels given leave out {some(left)}")
        found = found.with_levels(wanted)
    coding = contrasts() if isinstance(contrasts, type) else contrasts
    if coding is not None and not hasattr(coding, "get_coding_matrix"):
        raise InvalidData("the coding must be one such as contr.sum or contr.treatment('a')")
    if type(coding).__name__ == "TreatmentContrasts":
        is_named = isinstance(coding.base, str | int | float)
        return relevel(found, coding.base, learned=learned) if is_named else found
    return replace(found, coding=coding)


def relevel(x: Any, ref: Any, *, learned: Learned) -> Factor:
    """The factor with the level `ref` as its baseline."""
    found, first = x if isinstance(x, Factor) else Factor.of(x), label(ref)
    if first not in learned.setdefault("levels", found.levels):
        raise InvalidData(f"{first!r} is not one of the levels {some(found.levels)}")
    return found.with_levels([first, *(level for level in found.levels if level != first)])


def scale(x: Any, center: Any = True, scale: Any = True, *, learned: Learned) -> Any:
    """(x − mean) / standard deviation. Either may be given as a number, or be FALSE."""
    if not learned:
        known, origin = alike(_known(x), center)
        learned["origin"] = origin = known.mean() if center is True else origin
        if scale is True:
            scale = np.sqrt((floats(known - origin) ** 2).sum() / (len(known) - 1))
            if not scale > 0:
                raise InvalidData("a constant cannot be scaled")
        learned["unit"] = scale or 1
    x, origin = alike(x, learned["origin"])
    centred, unit = alike(x - origin, learned["unit"])
    return centred / unit


def poly(x: Any, degree: Any = 1, raw: bool = False, *, learned: Learned) -> Array:
    """The powers 1 … degree of x, made orthonormal unless `raw`."""
    if np.ndim(degree) or degree not in range(1, MAX_DEGREE + 1):
        raise InvalidData(f"poly takes one variable and a whole degree from 1 to {MAX_DEGREE}")
    if raw:
        return np.stack([number(x) ** k for k in range(1, int(degree) + 1)], axis=1)
    if not learned:
        known = _known(x)
        if (distinct := len(np.unique(known))) <= degree:
            raise InvalidData(f"the degree must be below the {distinct} distinct values")
        # Orthonormal polynomials do not depend on the origin or the unit, but their rounding does.
        learned.update(origin=known.mean(), unit=known.max() - known.min(), basis={})
    x, origin, unit = alike(x, learned["origin"], learned["unit"])
    return _basis("poly", (x - origin) / unit, int(degree), learned=learned["basis"])


def _basis(name: str, x: Any, *args: Any, learned: Learned, **options: Any) -> Array:
    """One of formulaic's bases of functions, on the rows that have a value."""
    x, transform = floats(x), extra("formulaic.transforms", "lm").TRANSFORMS[name]
    options = {key: plain(value) for key, value in options.items()}
    found = transform(x[x == x], *map(plain, args), _state=learned, **options)
    block = np.stack(list(found.values()), axis=1) if isinstance(found, dict) else np.asarray(found)
    whole = np.full((len(x), block.shape[1]), np.nan)
    whole[x == x] = block
    return whole


def plain(value: Any) -> Any:
    """An argument as another library expects it: without Fractions or Factors."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, Factor) and not value.is_logical:
        return np.array([*value.levels, None], dtype=object)[value.codes]
    is_numeric = isinstance(value, np.ndarray | Factor) or hasattr(value, "limit_denominator")
    return floats(value) if is_numeric else value


def _ifelse(test: Any, yes: Any, no: Any) -> Any:
    if isinstance(yes, str) or isinstance(no, str):
        chosen = np.where(floats(test) != 0, plain(yes), plain(no)).astype(object)
        return Factor.of(chosen)
    return np.where(floats(test) != 0, *alike(yes, no))


def _log(x: Any, base: Any = None) -> Any:
    return np.log(floats(x)) if base is None else np.log(floats(x)) / np.log(floats(base))


def _on_floats(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda x: function(floats(x))


_ELEMENTARY = "sqrt exp expm1 log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh floor sign"

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _on_floats(getattr(np, name)) for name in _ELEMENTARY.split()},
    "I": lambda x: x,
    "abs": lambda x: abs(number(x)),
    "as.numeric": number,
    "c": lambda *values: list(values),
    "cbind": lambda *values: np.column_stack(alike(*values)),
    "ceiling": _on_floats(np.ceil),
    "ifelse": _ifelse,
    "log": _log,
    "offset": number,
    "pmax": lambda x, y: np.maximum(*alike(x, y)),
    "pmin": lambda x, y: np.minimum(*alike(x, y)),
    "round": lambda x, digits=0: np.round(floats(x), digits),
    "max": _summary(np.max),
    "mean": _summary(np.mean),
    "median": _summary(np.median),
    "min": _summary(np.min),
    "sd": _summary(lambda x: np.std(floats(x), ddof=1)),
    "sum": _summary(np.sum),
}

DECLARING = {"factor": factor, "as.factor": factor, "C": factor}
"""These take a column as it stands, whatever its levels look like."""

LEARNING: dict[str, Callable[..., Any]] = {
    **DECLARING,
    **{name: partial(_basis, name) for name in ("bs", "cr", "cc")},
    "center": partial(scale, scale=False),
    "poly": poly,
    "relevel": relevel,
    "scale": scale,
}


@cache
def constants() -> dict[str, Any]:
    """The names that need no column."""
    transforms = extra("formulaic.transforms", "lm").TRANSFORMS
    codings = {name: transforms[name] for name in ("contr", "Sum", "Helmert", "Poly")}
    truths = {"TRUE": True, "True": True, "T": True, "FALSE": False, "False": False, "F": False}
    return {**codings, **truths, "Treatment": transforms["Treatment"], "np": np, "pi": np.pi}

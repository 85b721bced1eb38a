"""The functions of a formula that make a factor, or that take one apart."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from gelfand.errors import InvalidData, some
from gelfand.formulas.columns import Factor, label
from gelfand.formulas.doubts import NUMERAL
from gelfand.formulas.formula import MAX_COLUMNS
from gelfand.formulas.values import Learned, floats, gaps, has_labels, is_column, known, number
from gelfand.frames import extra
from gelfand.numerics.protocol import Array


class _Categories(Factor):
    """What a formula has called a factor. Its levels are no numbers, even if False and True."""


class _Coded(_Categories):
    """One with a coding of the caller's choice. Any other that has a coding is ordered."""


def as_factor(x: object) -> Factor:
    found = x if isinstance(x, Factor) else Factor.of(x)
    kind = _Coded if isinstance(x, _Coded) else _Categories
    return kind(found.codes, found.levels, True, found.coding)


def _listed(values: object) -> list[object]:
    """The items of c(…), the distinct values of a column, or a single value."""
    if is_column(values):
        distinct = as_factor(values if has_labels(values) else number(values)).present()
        return [*distinct, *[np.nan] * bool(gaps(values).any())]
    return values if isinstance(values, list) else [values]


def _among(x: Factor, levels: object) -> Factor:
    """The factor with these levels, which must include all that occur."""
    wanted = [label(level) for level in _listed(levels)]
    if left := sorted(set(x.present()) - set(wanted)):
        raise InvalidData(f"the levels {some(wanted)} leave out {some(left)}")
    return x.with_levels(wanted)


def _renamed(x: Factor, labels: object) -> Factor:
    if not isinstance(labels, list) or len(labels) != len(x.levels):
        raise InvalidData(f"the labels must be c(…), one for each of the levels {some(x.levels)}")
    return Factor.coded(x.codes, labels, declared=True)


def factor(
    x: Any,
    levels: object = None,
    labels: object = None,
    *,
    ordered: object = None,
    learned: Learned,
) -> Factor:
    """x as categories, without those that the fit lacks. Ordered ones are coded by polynomials."""
    if isinstance(found := as_factor(x), _Coded):
        raise InvalidData("the coding would be lost; make C(…) the outermost function")
    own = learned.setdefault("levels", found.present() if levels is None else _listed(levels))
    if levels is None and labels is None:  # new data may have more, which `predict` then names
        own = list(dict.fromkeys([*own, *found.present()]))
    is_ordered = found.coding is not None if ordered is None else number(ordered)
    found = _among(found, own) if labels is None else _renamed(_among(found, own), labels)
    polynomials = extra("formulaic.transforms.contrasts", "lm").PolyContrasts
    return _Categories(found.codes, found.levels, True, polynomials() if is_ordered else None)


def as_character(x: object) -> Factor:
    """Text, whose levels are sorted as text is."""
    found = as_factor(x)
    return _Categories(found.codes, found.levels, False).with_levels(sorted(found.levels))


def coded(x: object, contrasts: Any = None, levels: object = None, *, learned: Learned) -> Factor:
    """C(x, contr.sum): a factor with one of formulaic's codings."""
    found = factor(x, levels, learned=learned)
    coding = contrasts() if isinstance(contrasts, type) else contrasts
    if coding is None:
        return found
    if not hasattr(coding, "get_coding_matrix"):
        raise InvalidData("the coding must be one such as contr.sum or contr.treatment('a')")
    if type(coding) is not extra("formulaic.transforms.contrasts", "lm").TreatmentContrasts:
        return _Coded(found.codes, found.levels, True, coding)
    if isinstance(coding.base, str | int | float):
        found = relevel(found, coding.base, learned=learned)
    return _Coded(found.codes, found.levels)


def relevel(x: object, ref: object, *, learned: Learned) -> Factor:
    """The factor with the level called `ref` as its baseline."""
    found, first = as_factor(x), label(ref)
    if first not in learned.setdefault("levels", found.levels):
        raise InvalidData(f"{first!r} is not one of the levels {some(found.levels)}")
    others = (level for level in found.levels if level != first)
    return replace(found, coding=None).with_levels([first, *others])


def interaction(*xs: object) -> Factor:
    """One level for each cell that occurs. The first factor runs fastest."""
    parts = [as_factor(x) for x in xs]
    places = np.column_stack([part.codes for part in reversed(parts)])
    cells, codes = np.unique(places, axis=0, return_inverse=True)
    levels = [(*part.levels, "") for part in parts]
    names = [":".join(own[k] for own, k in zip(levels, cell[::-1], strict=True)) for cell in cells]
    return Factor.coded(codes.ravel(), names, declared=False)


def cut(
    x: object,
    breaks: Any,
    labels: object = None,
    include_lowest: bool = False,
    right: bool = True,
    *,
    learned: Learned,
) -> Factor:
    """The interval in which x lies. `breaks` are the ends, or a count of equal intervals."""
    if not learned:
        learned["ends"] = np.sort(floats(breaks)) if np.ndim(breaks) else _equal(x, breaks)
    x, ends = floats(x), learned["ends"]
    if len(ends) < 2 or not (ends[1:] > ends[:-1]).all():
        raise InvalidData("the breaks must be two or more different numbers")
    outermost = 0 if right else -1
    codes = np.searchsorted(ends, x, "left" if right else "right") - 1
    codes[codes == len(ends) - 1] = -1
    brackets = ["(]" if right else "[)"] * (len(ends) - 1)
    if include_lowest:
        codes[x == ends[outermost]], brackets[outermost] = outermost % len(brackets), "[]"
    spellings = ([f"{end:.{digits}g}" for end in ends] for digits in (3, 6, 17))
    shown = next(texts for texts in spellings if len(set(texts)) == len(ends))
    names = (f"{k[0]}{a},{b}{k[1]}" for k, (a, b) in zip(brackets, pairwise(shown), strict=True))
    found = _Categories(codes, tuple(names))
    return found if labels is None else _renamed(found, labels)


def _equal(x: object, count: int) -> Array:
    """The ends of equal intervals. As in R, the outer two move out by a thousandth of the range."""
    if count not in range(2, MAX_COLUMNS + 1):
        raise InvalidData(f"the count of intervals must be from 2 to {MAX_COLUMNS:,}")
    values = floats(known(x))
    ends = np.linspace(values.min(), values.max(), int(count) + 1)
    ends[[0, -1]] += np.ptp(values) / 1000 * np.array([-1, 1])
    return ends


def as_numeric(x: Any, *, learned: Learned) -> Any:
    """Numbers as they are, and the levels of a declared factor as 1, 2, …"""
    if not (has_labels(x) or isinstance(x, _Categories)):
        return number(x)
    if not learned and (not x.declared or x.is_logical or any(map(NUMERAL.fullmatch, x.levels))):
        raise InvalidData(
            f"it numbers the levels {some(x.levels, 5)} by position, which may not be meant. "
            "Convert numerals to numbers in the data. To score named levels 1, 2, …, give their "
            "order with factor(name, levels = c(…))."
        )
    return _among(x, learned.setdefault("levels", [*x.levels])).codes + 1.0


def is_among(x: object, values: object, *, learned: Learned) -> Factor:
    """x %in% values, which is false where x is missing, unless NA is among the values."""
    found, listed = as_factor(x), learned.setdefault("values", _listed(values))
    if found.is_logical and any(map(has_labels, values if isinstance(values, list) else [values])):
        raise InvalidData("it compares TRUE and FALSE with text; leave out the quotes")
    as_numbers = {} if has_labels(x) else {"False": "0", "True": "1"}
    wanted = {as_numbers.get(name, name) for name in map(label, listed)}
    hits = [*(as_numbers.get(k, k) in wanted for k in found.levels), any(v != v for v in listed)]
    return Factor.logical(np.array(hits)[found.codes])

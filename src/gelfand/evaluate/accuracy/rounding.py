"""Telling a computed float from its rounding error.

`with_twins` gives a result its twins, and `is_noise` is the one judgement that rests on them:
equality, order, division, ranks and spectra all ask it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gelfand.errors import Undecided
from gelfand.evaluate.accuracy.twins import PERTURBATION, Replay, Twins, estimate, perturbed
from gelfand.evaluate.data import computed, entries_in, floats_of, like
from gelfand.numerics.domains import FLOATS
from gelfand.numerics.float64 import TINY
from gelfand.numerics.protocol import Array
from gelfand.terms.legs import Legs
from gelfand.terms.nodes import Data

ALLOWANCE = 128
"""About how many units in the last place of its operands a result must exceed to be no noise."""

_MARGIN = ALLOWANCE // PERTURBATION


def is_given(data: Data) -> bool:
    """Whether its entries came from outside, so that nothing is known of their past."""
    return data.twins is None and data.error is None


def has_floats(data: Data) -> bool:
    """Whether its entries are floats, or expressions that have floats in them or in their past."""
    return (data.domain.has_symbols and not is_given(data)) or data.domain.has_floats(data.array)


def with_twins(result: Data, step: Replay, operands: Sequence[Data]) -> Data:
    """A fresh result with the twins that this step gives, if floats went into it."""
    if result.domain is not FLOATS:
        if not any(map(has_floats, operands)):
            return result
        if not result.domain.has_symbols:  # They have cancelled, and floats are left.
            result = computed(entries_in(FLOATS, result), result.legs, FLOATS, [result])
    twins = Twins(floats_of(result), step, operands)
    array, legs, domain = result.array, result.legs, result.domain
    return Data(array, legs, domain, result.conditions, result.precision, None, twins)


def remember_function(result: Data, function: Callable[[Array], Array], operand: Data) -> Data:
    """A fresh result that is this function of one array, with its twins."""

    def step(seed: int, data: Data) -> Array:
        return np.array([function(twin) for twin in perturbed(data, seed)])

    return with_twins(result, step, (operand,))


def rearranged(data: Data, arrange: Callable[[Array], Array], legs: Legs) -> Data:
    """Some of the same entries, in any order, each known as well as it was."""
    result = like(data, np.asarray(arrange(data.array), dtype=data.array.dtype), legs)
    if data.twins is not None or (isinstance(data.error, np.ndarray) and data.error.ndim):
        return remember_function(result, arrange, data)
    return result


def noise(data: Data) -> Array:
    """For each entry, how large it could be by rounding alone."""
    value = floats_of(data)
    with np.errstate(all="ignore"):
        spread = abs(estimate(data).twins - value).max(axis=0)
    if not np.isfinite(spread).all():
        raise Undecided(
            "this computation came so near the range of float64 that its rounding is unknown. "
            "Rescale the data, or use exact entries."
        )
    return np.asarray(np.maximum(_MARGIN * spread, ALLOWANCE * data.precision / 2 * abs(value)))


def is_noise(value: Array, allowed: Array) -> Array:
    """Which entries rounding explains, given how large it could make each."""
    sizes = abs(value)
    explained = sizes <= allowed
    # Among many entries of noise, a few have twins that happen to stay close. Under 1 in 2⁵
    # exceed what they are allowed, under 1 in 2¹⁴ by a factor of 2⁸, and none the others' noise.
    for axis in (None, 0) if value.ndim == 2 else (None,):
        count = np.count_nonzero(value, axis)
        are_outliers = (
            (np.count_nonzero(~explained, axis) < count / 2**5)
            & (np.count_nonzero(sizes > 2**8 * allowed, axis) < count / 2**14)
            & (sizes.max(axis, initial=0) < allowed.max(axis, initial=0))
        )
        explained = explained | are_outliers
    return np.asarray(explained)


def require_no_residue(data: Data) -> None:
    """Refuse expressions of which some may be what rounding left of a zero."""
    if data.domain.has_symbols and not is_given(data):
        value = floats_of(data)
        if ((value != 0) & (abs(value) <= noise(data))).any():
            raise Undecided(
                "floats have cancelled in these expressions, and what is left may be their "
                "rounding. Write the floats as fractions."
            )


def require_in_range(data: Data, sizes: Array) -> None:
    """Refuse to call zero what underflow may have taken: these are sizes of parts of the data."""
    if data.twins is not None and (sizes < TINY).any() and estimate(data).has_underflowed:
        raise Undecided(
            "some of these entries fell below the range of float64, about 1e-308, so it is not "
            "known whether they are zero. Rescale the data, or use exact entries."
        )


class Cleaned(NamedTuple):
    """A matrix with its noise set to zero, and the relative precision of each column."""

    matrix: Array
    precision: float | Array
    trust_small: bool = False
    """Whether its small entries are known to be no rounding, because the twins saw them made."""


def cleaned(data: Data, rows: Callable[[Array], Array]) -> Cleaned:
    """What the rank rule needs to know of the matrix `rows(data)`."""
    A = rows(data.array)
    if is_given(data) or not A.size:
        return Cleaned(A, data.precision)
    errors, sizes = rows(noise(data)), abs(A)
    require_in_range(data, sizes.max(axis=int(len(A) < A.shape[1])))
    sure = ~is_noise(A, errors)
    top, worst = (np.where(sure, array, 0).max(axis=0) for array in (sizes, errors))
    # A doubtful entry stays if it is known as well as the sure ones: zero would be a worse guess.
    kept = sure | ((errors < 2**10 * worst) & (sizes > 2**-20 * top))
    # The rank rule scales a small row up, and its noise with it.
    unit = np.where(top > 0, top, np.inf)
    height = (np.where(kept, sizes, 0) / unit).max(axis=1, keepdims=True)
    relative = (np.where(sure, errors, 0) / np.maximum(height, 2**-20)).max(axis=0) / unit
    precision = np.maximum(data.precision, relative / ALLOWANCE)
    return Cleaned(np.where(kept, A, 0.0), precision, not estimate(data).has_small_input)

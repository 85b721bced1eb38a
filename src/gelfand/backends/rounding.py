"""Telling a computed float from its rounding error.

`remember` gives a result its twins, and `is_noise` is the one judgement that rests on them:
equality, order, division, ranks and spectra all ask it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gelfand.backends import contraction, factors
from gelfand.backends.fields import as_matrix, entries_in, like
from gelfand.backends.protocol import Array
from gelfand.backends.twins import COUNT, SHAKE, TINY, Twins, estimate, floats_of, shaken
from gelfand.errors import Undecided
from gelfand.terms.legs import Legs
from gelfand.terms.nodes import (
    Blocks,
    Data,
    Field,
    Network,
    Projector,
    Solver,
    Sum,
    Term,
    children,
    with_children,
)

ALLOWANCE = 128
"""About how many units in the last place of its operands a result must exceed to be no noise."""

_MARGIN = ALLOWANCE // SHAKE
_REFACTORED = 2**17  # entries up to which factoring a given matrix for each twin costs little


def is_given(data: Data) -> bool:
    """Whether its entries came from outside, so that nothing is known of their past."""
    return data.twins is None and data.error is None


def has_floats(data: Data) -> bool:
    """Whether its entries are floats, or expressions that have floats in them or in their past."""
    if data.field is not Field.SYMBOLIC:
        return data.field is Field.FLOAT
    from sympy import Float

    return not is_given(data) or any(entry.has(Float) for entry in data.array.flat)


def remember(result: Data, term: Term) -> Data:
    """Give a fresh result the twins of the term that it is the value of."""
    if result.field is not Field.FLOAT and term.facts.field is not Field.SYMBOLIC:
        return result
    operands = _operands(term)
    if result in operands or not _is_rounded(result, operands):
        return result
    is_view = result.cache is not None and len(operands) == 1 and result.cache is operands[0].cache
    if not (is_view and is_given(operands[0])):
        result.twins = Twins(floats_of(result), partial(_evaluated, term), operands)
    return result


def _is_rounded(result: Data, operands: Sequence[Data]) -> bool:
    """Whether floats went into a result. One whose symbols all cancelled becomes floats too."""
    if result.field is Field.FLOAT:
        return True
    if not any(map(has_floats, operands)):
        return False
    if result.field is not Field.SYMBOLIC:
        result.array, result.field = entries_in(Field.FLOAT, result), Field.FLOAT
    return True


def _operands(term: Term) -> list[Data]:
    found, pending = [], [term]
    while pending:
        node = pending.pop()
        if type(node) is Data:
            found.append(node)
        else:
            pending += [node.of] if isinstance(node, Solver | Projector) else children(node)
    return found


def _evaluated(term: Term, seed: int, *operands: Data) -> Array:
    """The value of a term for each twin of its operands."""
    if isinstance(term, Sum) and all(type(t) is Data for _, t in term.terms):
        scaled = zip(term.terms, operands[::-1], strict=True)
        return np.asarray(
            sum(float(c) * shaken(t, seed + k) for k, ((c, _), t) in enumerate(scaled))
        )
    done: dict[Term, list[Term]] = {}

    def twins(node: Term) -> list[Term]:
        if isinstance(node, Data):
            return [
                Data(np.asarray(a), node.legs, Field.FLOAT) for a in shaken(node, seed + len(done))
            ]
        if isinstance(node, Solver | Projector):
            return [replace(node, of=of) for of in _refactored(node)]
        assert isinstance(node, Network | Sum | Blocks)
        for child in children(node):
            if child not in done:
                done[child] = twins(child)
        return [with_children(node, [done[c][k] for c in children(node)]) for k in range(COUNT)]

    return np.array([entries_in(Field.FLOAT, contraction.entries(t)) for t in twins(term)])


def _refactored(node: Solver | Projector) -> list[Term]:
    """The twins of a factored map. Its rank must stay, so only the pivots take part."""
    of, split = node.of, node.split
    if isinstance(of, Data) and of.field is Field.SYMBOLIC:
        return [Data(floats_of(of), of.legs, Field.FLOAT, error=0.0)] * COUNT
    if not isinstance(of, Data) or of.field is not Field.FLOAT:
        return [of] * COUNT
    if is_given(of) and of.array.size > _REFACTORED:
        return [of] * COUNT  # Shaking what it is applied to has an effect of the same size.
    pivots = list(factors.factored(of, split, node.metric).factors.pivots)
    assert of.cache is not None
    key = ("twins", of.array.shape, of.array.strides, split, *pivots)
    if key not in of.cache:
        is_pivot = np.isin(np.arange(as_matrix(of.array, split).shape[1]), pivots)
        kept = is_pivot.reshape(of.array.shape[:split] + (1,) * (of.array.ndim - split))
        twins = [Data(a, of.legs, Field.FLOAT, error=0.0) for a in shaken(of, 0) * kept]
        ranks = [len(factors.factored(t, split, node.metric).factors.pivots) for t in twins]
        of.cache[key] = twins if set(ranks) == {len(pivots)} else None
    return of.cache[key] or [of] * COUNT


def remember_product(result: Data, f: Data, g: Data) -> Data:
    """The same for f ; g along one leg, or for a scalar f, with no network to build."""
    if result.field is Field.FLOAT:
        result.twins = Twins(result.array, _multiplied, (f, g))
    elif Field.SYMBOLIC in (f.field, g.field) and _is_rounded(result, (f, g)):
        result.twins = Twins(floats_of(result), _multiplied, (f, g))
    return result


def _multiplied(seed: int, f: Data, g: Data) -> Array:
    if not f.legs:
        return np.asarray(shaken(f, seed)[:, None] * shaken(g, seed + 1).reshape(COUNT, -1))
    # Shaking the smaller factor moves every product of two entries.
    precision = max(f.precision, g.precision)
    if f.array.size <= g.array.size:
        A, B = shaken(f, seed, precision), estimate(g).twins
    else:
        A, B = estimate(f).twins, shaken(g, seed, precision)
    return np.asarray((A if A.ndim == 3 else A[:, None]) @ (B if B.ndim == 3 else B[:, :, None]))


def remember_function(result: Data, function: Callable[[Array], Array], operand: Data) -> Data:
    """The same for any function of one array."""
    result.twins = Twins(floats_of(result), partial(_each, function), (operand,))
    return result


def _each(function: Callable[[Array], Array], seed: int, operand: Data) -> Array:
    return np.array([function(twin) for twin in shaken(operand, seed)])


def rearranged(data: Data, arrange: Callable[[Array], Array], legs: Legs) -> Data:
    """Some of the same entries, in any order, each known as well as it was."""
    result = like(data, np.asarray(arrange(data.array), dtype=data.array.dtype), legs)
    if data.twins is not None or np.ndim(data.error):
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
    # Among many entries of noise, a few have twins that happen to stay close. Few exceed what they
    # are allowed, far fewer do so by much, and none exceeds the noise of the others.
    for axis in (None, 0) if value.ndim == 2 else (None,):
        count = np.count_nonzero(value, axis)
        are_strays = (
            (np.count_nonzero(~explained, axis) < count / 2**5)
            & (np.count_nonzero(sizes > 2**8 * allowed, axis) < count / 2**14)
            & (sizes.max(axis, initial=0) < allowed.max(axis, initial=0))
        )
        explained = explained | are_strays
    return np.asarray(explained)


def require_no_residue(data: Data) -> None:
    """Refuse expressions of which some may be what rounding left of a zero."""
    if data.field is Field.SYMBOLIC and not is_given(data):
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
    is_vetted: bool = False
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

"""Telling a computed float from its rounding error.

A result alone cannot say whether 10⁻¹⁷ is a small number or the ruin of a zero. So computed floats
keep a short history, and when a rank or an equality is at stake the history is run again with
every input moved by a few units in its last place. What moves by as much as it measures is noise.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import prod
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np

from gelfand.backends import contraction, factors
from gelfand.backends.fields import as_matrix, backend, entries_in, like
from gelfand.backends.protocol import Array
from gelfand.terms import wiring
from gelfand.terms.legs import Index, Legs, shape, size
from gelfand.terms.nodes import (
    EPSILON,
    Blocks,
    Data,
    Derived,
    Field,
    Network,
    Projector,
    Solver,
    Sum,
    Term,
    children,
)

History: TypeAlias = Term | tuple[Data, Data] | Derived

_MAX_AGE = 48  # steps in a history
_RECENT = 8  # those of them that are kept when it is cut short
_FREE = 2**17  # entries that any result may keep alive
_SHAKE = 4  # units in the last place
_DRIFT = 0.25  # the share of that which computed entries have in common, as equal ones round alike
_MARGIN = 16  # how far above its noise a value must stand
_SAMPLE = 32
_LONG = 2**12  # entries beyond which a look at a sample of them costs next to nothing


def _arrays(term: Term, entries: int) -> list[Data]:
    """The data that a history would keep alive. Factors are free to a result that has as many
    `entries` as they have rows, like a fitted vector, but not to a few coefficients."""
    arrays, pending = [], [term]
    while pending:
        node = pending.pop()
        if type(node) is Data:
            arrays.append(node)
        elif isinstance(node, Network | Sum | Blocks):
            pending += children(node)
        elif isinstance(node, Solver | Projector) and size(node.of.legs[node.split :]) > entries:
            pending.append(node.of)
    return arrays


def _mapped(term: Term, change: Callable[[Term], Term]) -> Term:
    match term:
        case Network():
            return Network(
                tuple([(_mapped(t, change), i) for t, i in term.factors]), term.output, term.wires
            )
        case Sum():
            return Sum(tuple([(c, _mapped(t, change)) for c, t in term.terms]), term.over)
        case Blocks():
            return replace(term, parts=tuple((i, _mapped(t, change)) for i, t in term.parts))
    return change(term)


def remember(result: Data, term: Term) -> Data:
    """Note on a fresh result how it was computed, within a budget of steps and memory."""
    if result.field is not Field.FLOAT:
        return result
    sources = _arrays(term, result.array.size)
    if result in sources:
        return result
    is_view = result.cache is not None and len(sources) == 1 and result.cache is sources[0].cache
    return result if is_view and is_given(sources[0]) else _remember(result, term, sources)


def remember_product(result: Data, f: Data, g: Data) -> Data:
    """The same for f ; g along one leg, or for a scalar f. Its network is built only if needed."""
    return _remember(result, (f, g), [f, g]) if result.field is Field.FLOAT else result


def remember_derived(result: Data, function: Callable[[Array], Array], source: Data) -> Data:
    """The same for any function of one array."""
    return _remember(result, Derived(function, source), [source])


def part(data: Data, place: int | slice, legs: Legs) -> Data:
    """Some entries along the first leg. They keep the rest alive only if that is little."""
    result = like(data, np.array(data.array[place], dtype=data.array.dtype), legs)
    if data.field is not Field.FLOAT or is_given(data):
        return result
    if data.array.size + data.burden <= _budget(result):
        return remember_derived(result, itemgetter(place), data)
    result.floor = data.precision * _gross(data, place)
    return result


def _as_term(history: Term | tuple[Data, Data]) -> Term:
    if isinstance(history, tuple):
        return wiring.then(*history, count=min(1, len(history[0].legs)))
    return history


def is_given(data: Data) -> bool:
    """Whether its entries came from outside, so that their error is relative."""
    return data.age == 0 and type(data.floor) is float and data.floor == 0


def _budget(result: Data) -> int:
    return max(_FREE, 8 * int(result.array.size))


def _remember(result: Data, history: History, sources: list[Data]) -> Data:
    age, own, inherited = 1, 0, 0
    for source in sources:
        age += source.age
        own += source.array.size
        inherited += source.burden
    budget = _FREE if own + inherited <= _FREE else _budget(result)
    if age <= _MAX_AGE and own + inherited <= budget:
        result.history, result.age, result.burden = history, age, own + inherited
        return result
    result.age = 1
    if own <= budget:
        _cut_short(result, history, _RECENT if own + inherited <= budget else 1)
    if own + inherited > budget and not isinstance(history, Derived):
        is_long_sum = own > _SAMPLE * result.array.size
        if own > budget or (is_long_sum and any(type(s.history) is Sum for s in sources)):
            result.floor = _sampled_floor(_as_term(history))
    return result


def _cut_short(result: Data, history: History, steps: int) -> None:
    """Give a result the last few steps of a history. What lies before them is taken as given."""
    result.age, result.burden = 1, 0

    def recent(source: Any) -> Any:
        if type(source) is not Data:
            return source
        if source.history:
            floor = _cancelled(source) if steps == 1 and source.array.size > _LONG else source.floor
            past, known = source.history, (source.conditions, source.precision, floor)
            source = Data(source.array, source.legs, source.field, *known, age=1)
            if share:
                _cut_short(source, past, share)
        result.age += source.age
        result.burden += source.array.size + source.burden
        return source

    if isinstance(history, Derived):
        share = steps - 1
        result.history = Derived(history.function, recent(history.source))
        return
    sources = history if isinstance(history, tuple) else _arrays(history, result.array.size)
    share = (steps - 1) // max(1, sum(source.history is not None for source in sources))
    if isinstance(history, tuple):
        result.history = (recent(history[0]), recent(history[1]))
    else:
        result.history = _mapped(history, recent)


def _cancelled(data: Data) -> Any:
    """A floor to stand in for its history, if a sample shows that many digits cancelled there."""
    place = tuple(slice(None, None, max(1, dim // _SAMPLE)) for dim in data.array.shape)
    if (_gross(data, place) > 2**20 * _sizes(data, place)).mean() < 0.5:
        return data.floor
    return data.precision * _gross(data, ...)


def _sizes(data: Data, place: Any) -> Array:
    return np.asarray(np.abs(backend(Field.FLOAT).convert(np.asarray(data.array[place]))))


def _gross(data: Data, place: Any) -> Array:
    """How large some entries were before anything cancelled. Their rounding is relative to that."""
    match data.history:
        case Sum(terms=terms):
            sizes = [abs(float(c)) * _gross(t, place) for c, t in terms if isinstance(t, Data)]
            if len(sizes) == len(terms):
                return np.asarray(sum(sizes))
        case (Data(legs=()) as c, Data() as scaled):
            return np.asarray(_gross(c, ()) * _gross(scaled, place))
    floor = 0.0 if isinstance(data.floor, Sum) else data.floor
    blur = np.broadcast_to(floor, data.array.shape)[place]
    return np.asarray(_sizes(data, place) + blur / data.precision)


def _sampled_floor(term: Term) -> Term | float:
    """Σ |a| δb + δa |b| for a long sum of products, from a sample that is small enough to keep."""
    if not isinstance(term, Network):
        return 0.0
    stride = {
        i: max(1, leg.dim // _SAMPLE) for i, leg in enumerate(term.wires) if i not in term.output
    }
    wires = tuple(
        Index(len(range(0, leg.dim, stride[i]))) if i in stride else leg
        for i, leg in enumerate(term.wires)
    )
    sizes, errors, scale = [], [], prod(stride.values())
    for data, labels in term.factors:
        if not isinstance(data, Data):
            return 0.0
        sample = _sample(data, tuple(stride.get(i, 1) for i in labels))
        legs = tuple(wires[i] for i in labels)
        sizes.append((Data(sample[0], legs, Field.FLOAT), labels))
        errors.append((Data(sample[1], legs, Field.FLOAT), labels))
    varied = ((*sizes[:k], error, *sizes[k + 1 :]) for k, error in enumerate(errors))
    products = tuple((scale, Network(pieces, term.output, wires)) for pieces in varied)
    return Sum(products, term.legs)


def _sample(data: Data, steps: tuple[int, ...]) -> tuple[Array, Array]:
    """The sizes of evenly spaced entries, and their errors."""
    key = (steps, data.array.shape, data.array.strides)
    cache = data.cache = {} if data.cache is None else data.cache
    if key not in cache:
        place = tuple(slice(None, None, step) for step in steps)
        cache[key] = _sizes(data, place), np.asarray(EPSILON / 2 * _gross(data, place))
    found: tuple[Array, Array] = cache[key]
    return found


@cache
def _dice() -> Array:
    return np.random.default_rng(0).standard_normal(100_003)


def _shaken(term: Term, seed: int) -> Data:
    """The term's value after each input, and each step since, has been disturbed a little."""
    done: dict[Term, Term] = {}

    def shake(leaf: Term) -> Term:
        if leaf not in done:
            if isinstance(leaf, Data):  # exact data too: they are rounded when they meet floats
                done[leaf] = disturbed(leaf)
            elif isinstance(leaf, Solver | Projector) and _is_small_float(leaf.of):
                done[leaf] = _refactored(leaf, contraction.entries(shake(leaf.of)))
        return done.get(leaf, leaf)

    def disturbed(data: Data) -> Data:
        if isinstance(data.history, Derived):
            source = contraction.entries(shake(data.history.source))
            array = np.reshape(data.history.function(source.array), data.array.shape)
        else:
            base = _mapped(_as_term(data.history), shake) if data.history else data
            array = entries_in(Field.FLOAT, contraction.entries(base))
        floor = data.floor
        if isinstance(floor, Sum):
            floor = contraction.entries(floor).array
        start = (7919 * len(done) + 30_011 * seed) % 50_000
        dice = np.resize(_dice()[start:][: data.array.size], shape(data.legs))
        if data.age:
            dice += _DRIFT * np.sign(_dice()[start - 1])
        moved = array + dice * _SHAKE * (data.precision * np.abs(array) + floor)
        return Data(np.asarray(moved), data.legs, Field.FLOAT)

    return contraction.entries(_mapped(term, shake))


def _is_small_float(term: Term) -> bool:
    return term.facts.field is Field.FLOAT and 0 < size(term.legs) <= _FREE


def _refactored(node: Solver | Projector, shaken: Data) -> Term:
    """The same node for disturbed data. Its rank must stay, so only the pivots take part."""
    source = contraction.entries(node.of)
    pivots = factors.factored(source, node.split, node.metric).factors.pivots
    kept = np.zeros_like(as_matrix(shaken.array, node.split).T)
    kept[list(pivots)] = as_matrix(shaken.array, node.split).T[list(pivots)]
    of = Data(kept.reshape(shape(source.legs)), source.legs, Field.FLOAT)
    again = factors.factored(of, node.split, node.metric).factors.pivots
    return replace(node, of=of) if len(again) == len(pivots) else node


def noise(term: Term, value: Array, trials: int = 3) -> Array:
    """For each entry of the term's `value`, how large it could be by rounding alone."""
    moves = (np.abs(entries_in(Field.FLOAT, _shaken(term, k)) - value) for k in range(trials))
    largest = next(moves)
    for move in moves:
        largest = np.maximum(largest, move)
    return np.asarray(_MARGIN * largest)


def cleaned(data: Data, rows: Callable[[Array], Array]) -> tuple[Array, float | Array]:
    """The matrix `rows(data)` with its noise set to zero, and the precision of each column."""
    A = rows(data.array)
    if is_given(data) or not A.size:
        return A, data.precision
    is_small = A.size < 10_000
    blur, magnitude = rows(noise(data, data.array, trials=3 if is_small else 1)), np.abs(A)
    sure = magnitude > 2 * blur
    if not is_small:  # among so many entries, some are missed by one trial's noise
        sure &= magnitude.max(axis=0) > blur.max(axis=0)
    top, haze = (np.where(sure, array, 0).max(axis=0) for array in (magnitude, blur))
    # A doubtful entry stays if it is known as well as the sure ones: zero would be a worse guess.
    kept = sure | ((blur < 2**10 * haze) & (magnitude > np.minimum(blur, 2**-20 * top)))
    # The rank rule scales a small row up, and its noise with it.
    unit = np.where(top > 0, top, np.inf)
    height = (np.where(kept, magnitude, 0) / unit).max(axis=1, keepdims=True)
    relative = (np.where(sure, blur, 0) / np.maximum(height, 2**-20)).max(axis=0) / unit
    return np.where(kept, A, 0.0), np.maximum(data.precision, relative / (_MARGIN * _SHAKE))

"""Telling a computed float from its rounding error.

A result alone cannot say whether 10⁻¹⁷ is a small number or the ruin of a zero. So computed floats
keep a short history, and when a rank or an equality is at stake the history is run again with
every input moved by a few units in its last place. What moves by as much as it measures is noise.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from gelfand.backends import contraction, factors
from gelfand.backends.fields import as_matrix, entries_in
from gelfand.backends.protocol import Array
from gelfand.terms import wiring
from gelfand.terms.legs import Index, shape, size
from gelfand.terms.nodes import (
    EPSILON,
    Blocks,
    Data,
    Field,
    Network,
    Projector,
    Solver,
    Sum,
    Term,
    children,
)

_MAX_AGE = 48  # steps in a history
_FREE = 2**17  # entries that any result may keep alive
_SHAKE = 4  # units in the last place
_MARGIN = 16  # how far above its noise a value must stand
_SAMPLE = 32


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
            return replace(term, factors=tuple((_mapped(t, change), i) for t, i in term.factors))
        case Sum():
            return replace(term, terms=tuple((c, _mapped(t, change)) for c, t in term.terms))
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


def _as_term(history: Term | tuple[Data, Data]) -> Term:
    if isinstance(history, tuple):
        return wiring.then(*history, count=min(1, len(history[0].legs)))
    return history


def is_given(data: Data) -> bool:
    """Whether its entries came from outside, so that their error is relative."""
    return data.age == 0 and type(data.floor) is float and data.floor == 0


def _remember(result: Data, term: Term | tuple[Data, Data], sources: list[Data]) -> Data:
    age, own, inherited = 1, 0, 0
    for source in sources:
        age += source.age
        own += source.array.size
        inherited += source.burden
    budget = max(_FREE, 8 * result.array.size)
    if age <= _MAX_AGE and own + inherited <= budget:
        result.history, result.age, result.burden = term, age, own + inherited
    elif own <= budget:
        result.history, result.age, result.burden = _mapped(_as_term(term), _forgetful), 1, own
    else:
        result.age, result.floor = 1, _sampled_floor(_as_term(term))
    return result


def _forgetful(data: Term) -> Term:
    if not isinstance(data, Data):
        return data
    return replace(data, history=None, age=min(data.age, 1), burden=0)


def _sampled_floor(term: Term) -> Term | float:
    """ε Σ |a| |b| for a long sum of products, from a sample that is small enough to keep."""
    if not isinstance(term, Network):
        return 0.0
    stride = {
        i: max(1, leg.dim // _SAMPLE) for i, leg in enumerate(term.wires) if i not in term.output
    }
    wires = tuple(
        Index(len(range(0, leg.dim, stride[i]))) if i in stride else leg
        for i, leg in enumerate(term.wires)
    )
    scale = EPSILON * float(np.prod(list(stride.values()), dtype=float))
    samples = [(Data(np.array(scale), (), Field.FLOAT), tuple[int, ...]())]
    for data, labels in term.factors:
        if not isinstance(data, Data) or data.field is not Field.FLOAT:
            return 0.0
        steps = tuple(stride.get(i, 1) for i in labels)
        key, data.cache = (steps, data.array.strides), {} if data.cache is None else data.cache
        if key not in data.cache:
            data.cache[key] = np.abs(data.array[tuple(slice(None, None, s) for s in steps)])
        legs = tuple(wires[i] for i in labels)
        samples.append((Data(np.asarray(data.cache[key]), legs, Field.FLOAT), labels))
    return Network(tuple(samples), term.output, wires)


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
        base = data
        if data.history:
            base = contraction.entries(_mapped(_as_term(data.history), shake))
        floor = data.floor
        if isinstance(floor, Network):
            floor = contraction.entries(floor).array
        start = (7919 * len(done) + 30_011 * seed) % 50_000
        dice = np.resize(_dice()[start:][: data.array.size], shape(data.legs))
        array = entries_in(Field.FLOAT, base)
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
    kept = sure | ((blur <= 2**10 * haze) & (magnitude > np.minimum(blur, 2**-20 * top)))
    # The rank rule scales a small row up, and its noise with it.
    unit = np.where(top > 0, top, np.inf)
    height = (np.where(kept, magnitude, 0) / unit).max(axis=1, keepdims=True)
    relative = (np.where(sure, blur, 0) / np.maximum(height, 2**-20)).max(axis=0) / unit
    return np.where(kept, A, 0.0), np.maximum(data.precision, relative / (_MARGIN * _SHAKE))

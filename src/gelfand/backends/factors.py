"""Factoring data once, and applying the `Solver` and `Projector` nodes that stand for it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from gelfand.backends import contraction, dense, rounding
from gelfand.backends.dense import Piece
from gelfand.backends.fields import as_matrix, backend, computed, entries_in, require_room, unit_of
from gelfand.backends.protocol import Array, Factorization
from gelfand.terms import wiring
from gelfand.terms.legs import Legs, size
from gelfand.terms.nodes import Data, Field, Labels, Network, Projector, Solver, Term, children
from gelfand.terms.walk import postorder

_KEPT = 4  # factorizations of one array, under different metrics


@dataclass(frozen=True)
class Factored:
    """A factorization, with the field that it computes in."""

    factors: Factorization
    field: Field
    traits: Data  # no entries: only the field, conditions and precision that results inherit

    def columns(self, data: Data, count: int) -> Array:
        """Data as a matrix for the factors: its first `count` legs number the rows."""
        return as_matrix(entries_in(self.field, data), count).T

    def result(self, array: Array, legs: Legs, *sources: Data) -> Data:
        """What the factors gave, in row-major order, as a term."""
        data = computed(array, legs, self.field, [self.traits, *sources])
        data.error = 0.0 if data.field is Field.FLOAT else None
        return data


def diagonal_of(term: Term) -> Term | None:
    """The diagonal of a map that is diagonal as written."""
    net, half = wiring.flatten(term), len(term.legs) // 2
    labels = net.output[:half]
    if net.output[half:] != labels or len(set(labels)) != half:
        return None
    return Network(net.factors, labels, net.wires)


def _key(of: Data, split: int, metric: Term | None) -> tuple[Any, ...]:
    # Networks are rebuilt freely, so a metric is known by its wiring and what it is made of.
    net = None if metric is None else wiring.flatten(metric)
    return of.array.shape, of.array.strides, split, net and (net.factors, net.output)


def factored(
    of: Data, split: int, metric: Term | None, meeting: Field = Field.RATIONAL
) -> Factored:
    """The factors of a map under a metric, fit to be applied to entries from `meeting`."""
    field = max(of.field, meeting, Field.RATIONAL if metric is None else metric.facts.field)
    weights = None if metric is None else diagonal_of(metric)
    if (of.field, field) == (Field.RATIONAL, Field.FLOAT) and (
        metric is None or weights or metric.facts.field is Field.RATIONAL
    ):
        field = Field.RATIONAL  # floats are rationals, and rounding an exact design loses digits
    key = (field, *_key(of, split, metric))
    if of.cache is None or key not in of.cache:
        sources, gram = [of], None
        if metric is not None:
            sources.append(contraction.entries(weights or metric))
            gram = entries_in(field, sources[1])
            gram = gram.ravel() if weights else as_matrix(gram, len(metric.legs) // 2)
        if of.field is field is Field.FLOAT:
            A, precision, is_vetted = rounding.cleaned(of, lambda array: as_matrix(array, split))
        else:
            rounding.require_no_residue(of)
            A, precision, is_vetted = as_matrix(entries_in(field, of), split), of.precision, True
        adopt(of, split, metric, backend(field).factor(A, gram, precision, is_vetted), field)
    found: Factored = (of.cache or {})[key]
    return found


def adopt(of: Data, split: int, metric: Term | None, factors: Factorization, field: Field) -> None:
    """Keep these factors for the map."""
    inside = [of] if metric is None else [of, *postorder(metric, children)]
    sources = [term for term in inside if isinstance(term, Data)]
    conditions = factors.conditions.union(*(source.conditions for source in sources))
    kind = max(source.field for source in sources)
    traits = Data(None, (), kind, conditions, of.precision)
    cache = of.cache = {} if of.cache is None else of.cache
    for old in [key for key, value in cache.items() if isinstance(value, Factored)][: 1 - _KEPT]:
        del cache[old]
    cache[field, *_key(of, split, metric)] = Factored(factors, field, traits)


def _sides(term: Solver | Projector, labels: Labels) -> tuple[Labels, Labels]:
    count = len(term.of.legs) - term.split
    return labels[:count], labels[count:]


def orientation(
    term: Solver | Projector, labels: Labels, given: Labels, keep: Labels
) -> bool | None:
    """Whether data labelled `given` fills its inputs (True) or its outputs (False), if either."""
    for forward, side in zip((True, False), _sides(term, labels), strict=True):
        if all(labels.count(i) == given.count(i) == 1 and i not in keep for i in side):
            return forward
    return None


def apply(term: Solver | Projector, labels: Labels, piece: Piece, keep: Labels) -> Piece:
    """The map, or its transpose, applied along the legs that it shares with the piece."""
    forward = orientation(term, labels, piece[1], keep)
    inputs, outputs = _sides(term, labels)[:: 1 if forward else -1]
    rest = tuple(i for i in dict.fromkeys(piece[1]) if i not in inputs)
    data, _ = dense.select(piece, inputs + rest)
    leg = dict(zip(labels, term.legs, strict=True))
    legs = tuple(leg[i] for i in outputs) + data.legs[len(inputs) :]
    found = factored(contraction.entries(term.of), term.split, term.metric, data.field)
    require_room([size(legs)], found.field, data.array.size)
    B = found.columns(data, len(inputs))
    return found.result(_action(term, found, bool(forward))(B), legs, data), outputs + rest


def _action(term: Solver | Projector, found: Factored, forward: bool) -> Callable[[Array], Array]:
    factors = found.factors
    if isinstance(term, Solver):
        return factors.solve if forward else factors.solve_transposed
    if forward or term.metric is None:
        return factors.residual if term.complement else factors.project
    A = found.columns(contraction.entries(term.of), term.split)

    def transposed(B: Array) -> Array:
        along = factors.solve_transposed(backend(found.field).matmul(A, B))
        return B - along if term.complement else along

    return transposed


def matrix_of(term: Solver | Projector) -> Data:
    """Every entry, from applying the map to the identity on its smaller side."""
    found = factored(contraction.entries(term.of), term.split, term.metric)
    count = len(term.of.legs) - term.split
    sides = [prod(leg.dim for leg in legs) for legs in (term.legs[:count], term.legs[count:])]
    unit = backend(found.field).zeros((min(sides),) * 2)
    np.fill_diagonal(unit, unit_of(found.field))
    forward = sides[0] <= sides[1]
    matrix = _action(term, found, forward)(unit)
    data = found.result(matrix.T if forward else matrix, term.legs)
    if data.field is Field.FLOAT and isinstance(term, Projector):
        data.error = data.precision  # its entries are at most about 1, and err by that much
    return data

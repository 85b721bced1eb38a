"""Factoring data once, and applying the `Solver` and `Projector` nodes that stand for it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import prod
from typing import Any, TypeAlias

import numpy as np

from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import as_matrix, computed, entries_in, traits
from gelfand.evaluate.networks import dense
from gelfand.evaluate.networks.dense import Piece
from gelfand.evaluate.primitives import Projector, Solver
from gelfand.numerics.domains import FLOATS, RATIONALS, Domain, join, require_room
from gelfand.numerics.protocol import Array, Factorization
from gelfand.terms import wiring
from gelfand.terms.legs import Legs, size
from gelfand.terms.nodes import Data, Labels, Network, Term, children
from gelfand.walk import postorder

Evaluator: TypeAlias = Callable[[Term], Data]
"""What gives the entries of a term: a map or a metric may itself hold operators."""

_KEPT = 4  # factorizations of one array, under different metrics


@dataclass(frozen=True)
class Factored:
    """A factorization, with the domain that it computes in."""

    factors: Factorization
    domain: Domain
    traits: Data  # no entries: only the domain, conditions and precision that results inherit

    def columns(self, data: Data, count: int) -> Array:
        """Data as a matrix for the factors: its first `count` legs number the rows."""
        return as_matrix(entries_in(self.domain, data), count).T

    def result(self, array: Array, legs: Legs, *sources: Data) -> Data:
        """What the factors gave, in row-major order, as a term."""
        data = computed(array, legs, self.domain, [self.traits, *sources])
        return data if data.domain.is_exact else replace(data, error=0.0)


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
    of: Data, split: int, metric: Term | None, meeting: Domain, entries: Evaluator
) -> Factored:
    """The factors of a map under a metric, fit to be applied to entries from `meeting`."""
    domain = join(of.domain, meeting, RATIONALS if metric is None else metric.facts.domain)
    weights = None if metric is None else diagonal_of(metric)
    if (of.domain, domain) == (RATIONALS, FLOATS) and (
        metric is None or weights or metric.facts.domain is RATIONALS
    ):
        domain = RATIONALS  # floats are rationals, and rounding an exact design loses digits
    key = (domain, *_key(of, split, metric))
    if key not in of.cache:
        sources, gram = [of], None
        if metric is not None:
            sources.append(entries(weights or metric))
            gram = entries_in(domain, sources[1])
            gram = gram.ravel() if weights else as_matrix(gram, len(metric.legs) // 2)
        if of.domain is domain is FLOATS:
            A, precision, is_vetted = rounding.cleaned(of, lambda array: as_matrix(array, split))
        else:
            rounding.require_no_residue(of)
            A, precision, is_vetted = as_matrix(entries_in(domain, of), split), of.precision, True
        adopt(of, split, metric, domain.factor(A, gram, precision, is_vetted), domain)
    found: Factored = of.cache[key]
    return found


def adopt(
    of: Data, split: int, metric: Term | None, factors: Factorization, domain: Domain
) -> None:
    """Keep these factors for the map."""
    inside = [of] if metric is None else [of, *postorder(metric, children)]
    sources = [term for term in inside if isinstance(term, Data)]
    conditions = factors.conditions.union(*(source.conditions for source in sources))
    kind = join(RATIONALS, *(source.domain for source in sources))
    inherited = traits(kind, conditions, of.precision)
    cache = of.cache
    for old in [key for key, value in cache.items() if isinstance(value, Factored)][: 1 - _KEPT]:
        del cache[old]
    cache[domain, *_key(of, split, metric)] = Factored(factors, domain, inherited)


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


def apply(
    term: Solver | Projector, labels: Labels, piece: Piece, keep: Labels, entries: Evaluator
) -> Piece:
    """The map, or its transpose, applied along the legs that it shares with the piece."""
    forward = orientation(term, labels, piece[1], keep)
    inputs, outputs = _sides(term, labels)[:: 1 if forward else -1]
    rest = tuple(i for i in dict.fromkeys(piece[1]) if i not in inputs)
    data, _ = dense.select(piece, inputs + rest)
    leg = dict(zip(labels, term.legs, strict=True))
    legs = tuple(leg[i] for i in outputs) + data.legs[len(inputs) :]
    found = factored(entries(term.of), term.split, term.metric, data.domain, entries)
    require_room([size(legs)], found.domain, data.array.size)
    B = found.columns(data, len(inputs))
    return found.result(_action(term, found, bool(forward), entries)(B), legs, data), outputs + rest


def _action(
    term: Solver | Projector, found: Factored, forward: bool, entries: Evaluator
) -> Callable[[Array], Array]:
    factors = found.factors
    if isinstance(term, Solver):
        return factors.solve if forward else factors.solve_transposed
    if forward or term.metric is None:
        return factors.residual if term.complement else factors.project
    A = found.columns(entries(term.of), term.split)

    def transposed(B: Array) -> Array:
        along = factors.solve_transposed(found.domain.matmul(A, B))
        return B - along if term.complement else along

    return transposed


def matrix_of(term: Solver | Projector, entries: Evaluator) -> Data:
    """Every entry, from applying the map to the identity on its smaller side."""
    found = factored(entries(term.of), term.split, term.metric, RATIONALS, entries)
    count = len(term.of.legs) - term.split
    sides = [prod(leg.dim for leg in legs) for legs in (term.legs[:count], term.legs[count:])]
    unit = found.domain.zeros((min(sides),) * 2)
    np.fill_diagonal(unit, found.domain.one)
    forward = sides[0] <= sides[1]
    matrix = _action(term, found, forward, entries)(unit)
    data = found.result(matrix.T if forward else matrix, term.legs)
    if data.domain is FLOATS and isinstance(term, Projector):
        return replace(
            data, error=data.precision
        )  # its entries are at most about 1, and err by that much
    return data

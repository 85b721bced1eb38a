"""Keeping the factors of data, and applying a `Solver` or a `Projector` through them."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from gelfand.evaluate.data import as_matrix, computed, entries_in, leaves, traits
from gelfand.evaluate.networks import dense
from gelfand.evaluate.networks.dense import Piece
from gelfand.evaluate.primitives import Operator, Projector
from gelfand.numerics.domains import RATIONALS, Domain, join, require_room
from gelfand.numerics.protocol import Array, Factorization
from gelfand.terms import wiring
from gelfand.terms.legs import Legs, size
from gelfand.terms.nodes import Data, Labels, Network, Term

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


def cache_key(of: Data, split: int, metric: Term | None, domain: Domain) -> Hashable:
    """Where `of.cache` has these factors. A metric is known by its wiring and its leaves, since
    networks are rebuilt freely."""
    net = None if metric is None else wiring.flatten(metric)
    return domain, of.array.shape, of.array.strides, split, net and (net.factors, net.output)


def adopt(
    of: Data, split: int, metric: Term | None, factors: Factorization, domain: Domain
) -> None:
    """Keep these factors for the map."""
    sources = [of] if metric is None else [of, *leaves(metric)]
    conditions = factors.conditions.union(*(source.conditions for source in sources))
    kind = join(RATIONALS, *(source.domain for source in sources))
    inherited = traits(kind, conditions, of.precision)
    cache = of.cache
    for old in [key for key, value in cache.items() if isinstance(value, Factored)][: 1 - _KEPT]:
        del cache[old]
    cache[cache_key(of, split, metric, domain)] = Factored(factors, domain, inherited)


def _sides(term: Operator, labels: Labels) -> tuple[Labels, Labels]:
    count = len(term.of.legs) - term.split
    return labels[:count], labels[count:]


def orientation(term: Operator, labels: Labels, given: Labels, keep: Labels) -> bool | None:
    """Whether data labelled `given` fills its inputs (True) or its outputs (False), if either."""
    for forward, side in zip((True, False), _sides(term, labels), strict=True):
        if all(labels.count(i) == given.count(i) == 1 and i not in keep for i in side):
            return forward
    return None


def apply(
    term: Operator, of: Data, found: Factored, labels: Labels, piece: Piece, keep: Labels
) -> Piece:
    """The map, or its transpose, applied along the legs that it shares with the piece.

    `of` is the value of `term.of`, and `found` are its factors.
    """
    forward = orientation(term, labels, piece[1], keep)
    inputs, outputs = _sides(term, labels)[:: 1 if forward else -1]
    rest = tuple(i for i in dict.fromkeys(piece[1]) if i not in inputs)
    data, _ = dense.select(piece, inputs + rest)
    leg = dict(zip(labels, term.legs, strict=True))
    legs = tuple(leg[i] for i in outputs) + data.legs[len(inputs) :]
    require_room([size(legs)], found.domain, data.array.size)
    B = found.columns(data, len(inputs))
    return found.result(_action(term, of, found, bool(forward))(B), legs, data), outputs + rest


def _action(term: Operator, of: Data, found: Factored, forward: bool) -> Callable[[Array], Array]:
    factors = found.factors
    if not isinstance(term, Projector):
        return factors.solve if forward else factors.solve_transposed
    if forward or term.metric is None:
        return factors.residual if term.complement else factors.project

    def transposed(B: Array) -> Array:
        along = factors.solve_transposed(found.domain.matmul(found.columns(of, term.split), B))
        return B - along if term.complement else along

    return transposed


def matrix_of(term: Operator, of: Data, found: Factored) -> Data:
    """Every entry, from applying the map to the identity on its smaller side."""
    count = len(of.legs) - term.split
    inputs, outputs = size(term.legs[:count]), size(term.legs[count:])
    forward = inputs <= outputs
    matrix = _action(term, of, found, forward)(found.domain.identity(min(inputs, outputs)))
    data = found.result(matrix.T if forward else matrix, term.legs)
    if isinstance(term, Projector) and not data.domain.is_exact:
        return replace(data, error=data.precision)  # absolute, as its entries are at most about 1
    return data

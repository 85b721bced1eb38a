"""Rank, projection, inverse and membership of a term, one tensor factor at a time.

Each function takes a map (`term`, `split`), and works on data or builds the abstract node.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np

from gelfand.errors import Undecided
from gelfand.evaluate import compare
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import as_matrix, computed, held
from gelfand.evaluate.networks.contraction import factored
from gelfand.evaluate.networks.operators import Factored, diagonal_of
from gelfand.evaluate.networks.replay import remember
from gelfand.evaluate.primitives import Inverse, Projector, Solver
from gelfand.evaluate.simplification import is_zero, realize, reciprocal, simplify, then, transpose
from gelfand.numerics.domains import FLOATS, RATIONALS, zeros
from gelfand.numerics.protocol import Conditions
from gelfand.terms import wiring
from gelfand.terms.legs import Dim, Index, Legs, size
from gelfand.terms.nodes import Blocks, Data, Labels, Sum, Term, have_data
from gelfand.terms.separate import Part, separate

Rank: TypeAlias = tuple[Dim, Conditions]

_LARGE_METRIC = 2**20  # entries: a Gram matrix of a thousand rows is still quick to factor


def _any_abstract(*terms: Term | None) -> bool:
    return any(term is not None and term.facts.abstract for term in terms)


def _entries(part: Part) -> Data:
    return realize(simplify(part.term))


def _factors(part: Part) -> Factored:
    metric = part.codomain_metric
    return factored(_entries(part), part.split, None if _is_too_large(metric) else metric)


def _is_too_large(metric: Term | None) -> bool:
    """Whether a metric is cheap to apply but too large to write down, as 1ₙ ⊗ G is."""
    if metric is None or not metric.facts.concrete or diagonal_of(metric):
        return False
    return bool(size(metric.legs) > max(_LARGE_METRIC, 2 * held(metric)))


def _by_normal_equations(f: Data, split: int, metric: Term) -> Term:
    """Q (QᵀMQ)⁻¹ QᵀM for a basis Q of the image: orthonormal in floats, so no digit is lost."""
    Q, count = image(f, split), len(f.legs) - split
    if Q.domain is FLOATS and Q.array.size:
        Q = computed(np.linalg.qr(as_matrix(Q.array, 1))[0].T, Q.legs, FLOATS, [Q])
    moments = transpose(then(Q, metric, count), 1)
    coordinates = then(moments, pseudo_inverse(then(Q, moments, count), 1), 1)
    return wiring.then(coordinates, Q, 1)


def _solver(f: Data, split: int, metric: Term | None) -> Term:
    if metric is None or not _is_too_large(metric):
        return Solver(f, split, metric)
    onto = _by_normal_equations(f, split, metric)
    return wiring.then(onto, Solver(f, split, None), len(f.legs) - split)


def _projector_in(part: Part) -> Projector | None:
    """The part, if it is nothing but a projection."""
    if len(part.term.factors) == 1 and part.split == len(part.outputs):
        only, labels = part.term.factors[0]
        turned = labels[part.split :] + labels[: part.split]
        if isinstance(only, Projector) and len(set(labels)) == len(labels) == len(part.term.wires):
            symmetric = only.metric is None and part.term.output == turned
            return only if part.term.output == labels or symmetric else None
    return None


def _weights_in(part: Part) -> Data | None:
    """The diagonal of a part that is diagonal, with entries whose zeros are plain to see."""
    square = part.split == len(part.outputs) > 0 and part.term.facts.concrete
    weights = diagonal_of(part.term) if square else None
    if weights is None or weights.facts.domain not in (RATIONALS, FLOATS):
        return None
    data = realize(simplify(weights))
    if data.domain.is_exact or rounding.is_given(data):
        return data
    rounding.require_in_range(data, abs(data.array))
    is_sure = ~rounding.is_noise(data.array, rounding.noise(data))
    return rounding.rearranged(data, partial(np.multiply, is_sure), data.legs)


def rank(term: Term, split: int, metric: Term | None = None) -> Rank | None:
    """The rank and its conditions, or None when they depend on a symbol.

    The metric does not change the rank. Passing it lets the same factors serve a projection.
    """
    if is_zero(term):
        return 0, frozenset()
    if term.facts.abstract:
        return None
    match term:
        case Sum(terms=((c, multiplied),)) if c:
            return rank(multiplied, split, metric)
        case Solver() if split == len(term.legs) - term.split:
            return rank(term.of, term.split, term.metric)
    total, conditions = 1, Conditions()
    for part in separate(term, split, None, metric if have_data(metric) else None):
        found = _rank(part)
        if found is None:
            return None
        total, conditions = total * found[0], conditions | found[1]
    return total, conditions


def _rank(part: Part) -> Rank | None:
    if part.is_wire:
        return part.term.legs[0].dim, frozenset()
    if onto := _projector_in(part):
        found = rank(onto.of, onto.split, onto.metric)
        whole = size(part.term.legs[: part.split])
        return (whole - found[0], found[1]) if found and onto.complement else found
    if weights := _weights_in(part):
        return int(np.count_nonzero(weights.array)), weights.conditions
    if not part.term.facts.concrete:
        return None
    if found := _rank_by_blocks(part):
        return found
    factors = _factors(part)
    return len(factors.factors.pivots), factors.traits.conditions


def _rank_by_blocks(part: Part) -> Rank | None:
    """The rank of a block map, if it has one block or one that is just wires and of full rank."""
    (blocks, labels), *others = part.term.factors or [(part.term, ())]
    output = part.term.output
    if others or not isinstance(blocks, Blocks) or sorted(labels) != sorted(output):
        return None
    if len(set(labels)) != len(labels):
        return None
    is_input = labels[0] in output[: part.split]
    most = size(part.term.legs[part.split :] if is_input else part.term.legs[: part.split])
    for _, block in blocks.parts:
        if len(blocks.parts) == 1 or not held(block):
            own = wiring.span(len(part.term.wires), len(block.legs) - len(blocks.rest))
            order = [j for i in output for j in (own if i == labels[0] else (i,))]
            split = part.split + is_input * (len(own) - 1)
            found = rank(simplify(wiring.network([(block, own + labels[1:])], order)), split)
            if found and (len(blocks.parts) == 1 or found[0] == most):
                return found
    return None


def projector(term: Term, split: int, metric: Term | None, *, complement: bool = False) -> Term:
    """The orthogonal projection onto the image, or onto its orthogonal complement."""
    legs = term.legs[split:]
    if is_zero(term):
        return wiring.identity(legs) if complement else wiring.zero(2 * legs)
    if _any_abstract(term, metric):
        return Projector(term, split, metric, complement)
    parts = separate(term, split, None, metric)
    # A factor with no outputs only says whether the map is zero.
    if any(not part.outputs and (_rank(part) or [1])[0] == 0 for part in parts):
        return projector(wiring.zero(term.legs), split, metric, complement=complement)
    parts = [part for part in parts if part.outputs or _rank(part) is None]
    alone = complement and sum(not part.is_wire for part in parts) == 1
    pieces = [
        (_projector(part, alone), part.outputs + tuple(k + len(legs) for k in part.outputs))
        for part in parts
    ]
    onto = wiring.network(pieces, wiring.span(split, 2 * len(legs)))
    return simplify(_complement(onto) if complement and not alone else onto)


def _complement(onto: Term) -> Term:
    """1 − P."""
    return wiring.difference(wiring.identity(onto.legs[: len(onto.legs) // 2]), onto)


def _projector(part: Part, complement: bool) -> Term:
    if part.is_wire:
        return part.term
    metric, onto = part.codomain_metric, _projector_in(part)
    if onto and metric is None and onto.metric is None:
        return Projector(onto.of, onto.split, None, onto.complement != complement)
    if metric is None and (weights := _weights_in(part)):
        reached = np.where((weights.array != 0) != complement, 1, 0)
        entries = weights.domain.convert(reached)
        return wiring.diagonal(computed(entries, weights.legs, weights.domain, [weights]))
    of = _entries(part) if part.term.facts.concrete else part.term
    if metric is not None and isinstance(of, Data) and _is_too_large(metric):
        along = _by_normal_equations(of, part.split, metric)
        return _complement(along) if complement else along
    return Projector(of, part.split, metric, complement)


def by_parts(parts: list[Part], change: Callable[[Part], Term], inverts: bool = False) -> Term:
    """The tensor product of what each factor of a map becomes. Bare wires stay as they are."""
    split, count = sum(p.split for p in parts), sum(len(p.term.legs) for p in parts)
    terms = [p.term if p.is_wire else change(p) for p in parts]
    labels = [p.outputs + p.inputs if inverts else p.inputs + p.outputs for p in parts]
    order = [*range(split, count), *range(split)] if inverts else range(count)
    return simplify(wiring.network(list(zip(terms, labels, strict=True)), order))


def lowered(term: Term, split: int, metric: Term) -> Term:
    """A map with the image of M ∘ f. A bare wire reaches everything, so it stays bare."""
    if _any_abstract(term, metric) or is_zero(term):
        return then(term, metric, len(term.legs) - split)

    def lower(part: Part) -> Term:
        M = part.codomain_metric
        return part.term if M is None else then(part.term, M, len(part.outputs))

    return by_parts(separate(term, split, None, metric), lower)


def pseudo_inverse(
    term: Term, split: int, domain_metric: Term | None = None, codomain_metric: Term | None = None
) -> Term:
    """The Moore–Penrose inverse under the two metrics."""
    if is_zero(term):
        return wiring.zero(term.legs[split:] + term.legs[:split])
    if _any_abstract(term, domain_metric, codomain_metric):
        return Inverse(term, split, domain_metric, codomain_metric)
    if isinstance(term, Solver) and _is_inverse(term, split):
        return term.of
    parts = separate(term, split, domain_metric, codomain_metric)
    return by_parts(parts, _pseudo_inverse, inverts=True)


def _is_inverse(solver: Solver, split: int) -> bool:
    """Whether it is the two-sided inverse of its map."""
    found = rank(solver.of, solver.split, solver.metric)
    sides = (size(solver.legs[:split]), size(solver.legs[split:]))
    is_whole = split == len(solver.legs) - solver.split
    return is_whole and found is not None and not found[1] and sides == (found[0], found[0])


def _pseudo_inverse(part: Part) -> Term:
    before, after = part.domain_metric, part.codomain_metric
    if not have_data(part.term, before, after):
        return Inverse(part.term, part.split, before, after)
    onto = _projector_in(part)
    if onto and before is after is onto.metric is None:
        return onto
    weights = _weights_in(part)
    if weights and (weights.array.all() or before is after is None):
        return wiring.diagonal(reciprocal(weights))
    f, count = _entries(part), len(part.outputs)
    part = part._replace(term=wiring.flatten(f))
    found = len(_factors(part).factors.pivots)
    if found == size(f.legs[: part.split]):
        solver = _solver(f, part.split, after)
        is_square = found == size(f.legs[part.split :])
        return realize(solver) if is_square and f.domain.is_exact else solver
    # Project onto the image, then take the shortest solution, which solves the dual problem.
    dual = realize(wiring.transpose(f, part.split))
    dual_metric = None if before is None else pseudo_inverse(before, part.split)
    turned = Part(wiring.flatten(dual), part.outputs, part.inputs, None, dual_metric)
    if len(_factors(turned).factors.pivots) != found:
        raise Undecided(
            "the rank of this map is at the edge of its rounding: its rows and its columns "
            "disagree. Give exact entries, or choose a rank with low_rank."
        )
    shortest = wiring.transpose(_solver(dual, count, dual_metric), part.split)
    if found == size(f.legs[part.split :]):
        return shortest
    return wiring.then(_projector(part, False), shortest, count)


def least_squares_inverse(term: Term, split: int, metric: Term | None = None) -> Term:
    """Some g for which f g is the orthogonal projection onto the image: the cheapest one."""
    if is_zero(term):
        return pseudo_inverse(term, split)
    if _any_abstract(term, metric):
        return Solver(term, split, metric)

    def invert(part: Part) -> Term:
        if not have_data(part.term, part.codomain_metric):
            return Solver(part.term, part.split, part.codomain_metric)
        onto = _projector_in(part)
        if onto and onto.metric is part.codomain_metric is None:
            return onto
        if part.split == len(part.outputs) and diagonal_of(part.term):
            return _pseudo_inverse(part)
        return _solver(_entries(part), part.split, part.codomain_metric)

    return by_parts(separate(term, split, None, metric), invert, inverts=True)


def kernel(term: Term, split: int) -> tuple[Term, int]:
    """A map whose columns are a basis of the kernel of data, and its number of inputs."""
    parts = [] if is_zero(term) else separate(term, split)
    cores = [part for part in parts if not part.is_wire]
    if len(cores) != 1:
        return null_basis(realize(term), split), 1
    core = cores[0]
    basis = null_basis(_entries(core), core.split)
    wires = [part for part in parts if part.is_wire]
    pieces: list[tuple[Term, Labels]] = [(basis, (-1, *core.inputs))]
    pieces += [(wire.term, wire.outputs + wire.inputs) for wire in wires]
    inputs = [-1, *(wire.outputs[0] for wire in wires)]
    return simplify(wiring.network(pieces, [*inputs, *range(split)])), len(inputs)


def null_basis(f: Data, split: int, metric: Term | None = None) -> Data:
    """One vector of the kernel for each column that depends on the pivots."""
    found, width = factored(f, split, metric), size(f.legs[:split])
    pivots = list(found.factors.pivots)
    free = sorted(set(range(width)) - set(pivots))
    legs = (Index(len(free)), *f.legs[:split])
    units = zeros((len(free), width), found.domain)
    units[range(len(free)), free] = found.domain.one
    rows = units.copy()
    rows[:, pivots] = -found.factors.relations()[:, free].T
    basis = found.result(rows, legs)
    basis = replace(basis, conditions=basis.conditions | basis.domain.defined_provided(basis.array))
    # Each is e − g f e, which says how rounding in f reaches it.
    start = computed(units, legs, found.domain)
    back = wiring.then(wiring.then(start, f, split), Solver(f, split, metric), len(f.legs) - split)
    return remember(basis, wiring.difference(start, back))


def image(term: Term, split: int) -> Data:
    """A map whose columns are a basis of the image of data: its first independent columns."""
    f = realize(term)
    found = factored(f, split, None)
    pivots = list(found.factors.pivots)
    legs: Legs = (Index(len(pivots)), *f.legs[split:])
    if f.domain is not FLOATS:
        return computed(as_matrix(f.array, split).T[pivots], legs, f.domain, [f, found.traits])
    is_kept = rounding.cleaned(f, partial(as_matrix, split=split)).matrix.T[pivots] != 0
    return rounding.rearranged(f, lambda array: as_matrix(array, split).T[pivots] * is_kept, legs)


def contains(term: Term, split: int, vectors: Term, metric: Term | None = None) -> bool:
    """Whether the image of data holds the vectors. Their last legs are the map's outputs."""
    count = len(term.legs) - split
    extra = len(vectors.legs) - count
    if is_zero(vectors) or is_zero(term) or term.facts.domain is not FLOATS:
        outside = projector(term, split, None, complement=True)
        return compare.vanishes(wiring.then(vectors, outside, count))
    parts = separate(term, split, None, metric)
    for part in (part for part in parts if not part.is_wire):
        rows = [extra + k - split for k in part.outputs]
        others = [k for k in range(len(vectors.legs)) if k not in rows]
        columns = _without_copies(wiring.permute(vectors, others + rows), len(others))
        if part.term.facts.domain.is_exact or _projector_in(part) or _weights_in(part):
            outside = _projector(part._replace(codomain_metric=None), True)
            inside = compare.vanishes(wiring.then(columns, outside, len(rows)))
        else:
            inside = _spans(part, realize(columns), len(columns.legs) - len(rows))
        if not inside:
            return False
    return True


def _without_copies(vectors: Term, split: int) -> Term:
    """The same columns, less the copies that a bare wire among the other legs would make."""
    net = wiring.flatten(vectors)
    used = {i for _, labels in net.factors for i in labels} | set(net.output[split:])
    output = [i for i in dict.fromkeys(net.output[:split]) if i in used or net.wires[i].dim == 0]
    bare = set(net.output) - used - set(output)
    legs = {i: leg for i, leg in enumerate(net.wires) if i not in bare}
    return simplify(wiring.relabelled(net.factors, [*output, *net.output[split:]], legs))


def _spans(part: Part, columns: Data, split: int) -> bool:
    found = _factors(part)
    if columns.domain is FLOATS:
        B, precision, _ = rounding.cleaned(columns, partial(as_matrix, split=split))
    else:
        B, precision = found.columns(columns, split).T, columns.precision
    return all(found.factors.contains(B, precision))

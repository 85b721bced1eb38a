"""The entries of a term, by contracting its network in a cheap order.

A sum, a block map, an inverse or a projection is applied to the data next to it, so its own
matrix is formed only when nothing smaller will do.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import prod
from typing import NamedTuple

from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import as_matrix, entries_in, like
from gelfand.evaluate.networks import dense, operators
from gelfand.evaluate.networks.dense import Piece
from gelfand.evaluate.networks.operators import Factored, adopt, cache_key, diagonal_of
from gelfand.evaluate.primitives import Projector, Solver
from gelfand.numerics.domains import FLOATS, RATIONALS, Domain, join, require_room
from gelfand.terms import wiring
from gelfand.terms.legs import Index, Leg, Legs, Union, shape, size, summand
from gelfand.terms.nodes import Blocks, Data, Factor, Labels, Network, Sum, Term, children

# Below this many entries, forming a matrix costs less than distributing over a sum.
_AFFORDABLE = 2**12


def entries(term: Term) -> Data:
    """The entries of a concrete term."""
    if isinstance(term, Data):
        return term
    require_room(shape(term.legs), term.facts.domain, _largest_array(term))
    match term:
        case Network():
            return _network(wiring.flatten(term))
        case Sum():
            return dense.combine([(c, entries(t)) for c, t in term.terms], term.legs)
        case Blocks():
            blocks = [(_place(term.leg, i), entries(part)) for i, part in term.parts]
            return dense.assembled(blocks, 0, term.legs)
        case Solver() | Projector():
            of = entries(term.of)
            return operators.matrix_of(term, of, factored(of, term.split, term.metric))
    raise InvalidData("this needs data: give the symbols values with subs")


def factored(of: Data, split: int, metric: Term | None, meeting: Domain = RATIONALS) -> Factored:
    """The factors of a map under a metric, fit to be applied to entries from `meeting`."""
    of_metric = RATIONALS if metric is None else metric.facts.domain
    domain = join(of.domain, meeting, of_metric)
    weights = None if metric is None else diagonal_of(metric)
    if of.domain is RATIONALS and domain is FLOATS and (weights or of_metric is RATIONALS):
        domain = RATIONALS  # Floats are rationals, and rounding an exact design loses digits.
    key = cache_key(of, split, metric, domain)
    if key not in of.cache:
        gram = None
        if metric is not None:
            gram = entries_in(domain, entries(weights or metric))
            gram = gram.ravel() if weights else as_matrix(gram, len(metric.legs) // 2)
        if of.domain is domain is FLOATS:
            A, precision, trust_small = rounding.cleaned(of, partial(as_matrix, split=split))
        else:
            rounding.require_no_residue(of)
            A, precision, trust_small = as_matrix(entries_in(domain, of), split), of.precision, True
        adopt(of, split, metric, domain.factor(A, gram, precision, trust_small), domain)
    found: Factored = of.cache[key]
    return found


def _largest_array(term: Term) -> int:
    """The size of the largest array directly inside a network or a sum."""
    inside = children(term) if isinstance(term, (Network, Sum)) else []
    return max([0] + [t.array.size for t in inside if isinstance(t, Data)])


class Contraction(NamedTuple):
    """Contracting the factors at `members` leaves `size` entries with the labels `keep`."""

    size: int
    members: tuple[int, ...]
    keep: Labels


def steps(pieces: Sequence[Factor], output: Labels, wires: Legs) -> Iterator[Contraction]:
    """The pairs of neighbours that can be contracted: data with data, or with a map to apply."""
    uses = Counter(i for _, labels in pieces for i in set(labels)) + Counter(output)
    holders: dict[int, list[int]] = {}
    for k, (_, labels) in enumerate(pieces):
        for i in set(labels):
            holders.setdefault(i, []).append(k)
    for j, k in sorted({pair for ks in holders.values() for pair in combinations(ks, 2)}):
        if not isinstance(pieces[j][0], Data):
            j, k = k, j
        (first, left), (second, right) = pieces[j], pieces[k]
        both = dict.fromkeys(left + right)
        keep = tuple(i for i in both if uses[i] > (i in left) + (i in right))
        if isinstance(first, Data) and second.facts.concrete and _meets(second, right, left, keep):
            yield Contraction(prod([wires[i].dim for i in keep]), (j, k), keep)


def _meets(term: Term, labels: Labels, given: Labels, keep: Labels) -> bool:
    if isinstance(term, Solver | Projector):
        return operators.orientation(term, labels, given, keep) is not None
    if isinstance(term, Blocks):
        return labels.count(labels[0]) == 1 and given.count(labels[0]) <= 1
    return True


def _network(net: Network) -> Data:
    pieces = list(net.factors)
    used = {*net.output, *(i for _, labels in pieces for i in labels)}
    loops = prod(leg.dim for i, leg in enumerate(net.wires) if i not in used)
    if loops != 1 or not pieces:
        pieces.append((intake.scalar(loops), ()))
    # A map whose leg is merely summed over is applied to a vector of ones.
    uses = Counter([*net.output, *(i for _, labels in pieces for i in labels)])
    for i in [i for t, own in pieces if not isinstance(t, Data) for i in own if uses[i] == 1]:
        pieces.append((entries(wiring.ones(net.wires[i : i + 1])), (i,)))
    while lazy := [k for k, (term, _) in enumerate(pieces) if not isinstance(term, Data)]:
        formed = [Contraction(size(pieces[k][0].legs), (k,), pieces[k][1]) for k in lazy]
        # On a tie, applying a map is more accurate than forming its matrix.
        step = min([*steps(pieces, net.output, net.wires), *formed], key=lambda s: s.size)
        if step.size > max(_AFFORDABLE, size(net.legs), _largest_array(net)):
            for k in lazy:
                if expanded := _expansion(pieces[k][0]):
                    return _distribute(pieces, k, expanded, net)
        pieces = _take(step, pieces)
    while pair := min(steps(pieces, net.output, net.wires), default=None):
        pieces = _take(pair, pieces)
    # What is left shares no label. The smallest go first, so that scalars cost one pass.
    left = [dense.narrow((entries(term), labels), net.output) for term, labels in pieces]
    product, *rest = sorted(left, key=lambda piece: piece[0].array.size)
    for piece in rest:
        product = dense.contract(product, piece, net.output)
    return dense.spread(product, net.output, net.wires)


def _take(step: Contraction, pieces: Sequence[Factor]) -> list[Factor]:
    (first, labels), *second = (pieces[k] for k in step.members)
    piece = (entries(first), labels)
    if second:
        piece = _apply(*second[0], piece, step.keep)
    return [p for k, p in enumerate(pieces) if k not in step.members] + [piece]


def _apply(term: Term, labels: Labels, piece: Piece, keep: Labels) -> Piece:
    match term:
        case Sum():
            parts = [(c, _joined((t, labels), piece, keep)) for c, t in term.terms]
            leg = dict(zip(labels + piece[1], term.legs + piece[0].legs, strict=True))
            return dense.combine(parts, tuple(leg[i] for i in keep)), keep
        case Blocks():
            return _apply_blocks(term, labels, piece, keep), keep
        case Solver() | Projector():
            of = entries(term.of)
            found = factored(of, term.split, term.metric, piece[0].domain)
            return dense.narrow(operators.apply(term, of, found, labels, piece, keep), keep)
    return dense.contract(piece, (entries(term), labels), keep)


def _joined(factor: Factor, piece: Piece, keep: Sequence[int]) -> Data:
    return _network(wiring.flatten(wiring.network([factor, piece], keep)))


def _apply_blocks(term: Blocks, labels: Labels, piece: Piece, keep: Labels) -> Data:
    """Each block meets its own slice of the data. The results are laid side by side, or added."""
    data, given = piece
    whole, fresh = labels[0], max(labels + given) + 1
    results = []
    for i, part in term.parts:
        legs, place = summand(term.leg, i), _place(term.leg, i)
        own = wiring.span(fresh, len(legs))
        sliced = data
        if whole in given:
            k = given.index(whole)
            array = data.array[(slice(None),) * k + (place,)]
            sliced = like(data, array, data.legs[:k] + legs + data.legs[k + 1 :])
        factor = (part, own + labels[1:])
        result = _joined(factor, (sliced, _swap(given, whole, own)), _swap(keep, whole, own))
        results.append((place, result))
    leg: dict[int, Leg] = dict(zip(labels + given, term.legs + data.legs, strict=True))
    kept = tuple(leg[i] for i in keep)
    if whole in keep:
        return dense.assembled(results, keep.index(whole), kept)
    return dense.combine([(1, result) for _, result in results], kept)


def _swap(labels: Collection[int], old: int, new: Labels) -> Labels:
    return tuple(j for i in labels for j in (new if i == old else (i,)))


def _place(leg: Index | Union, i: int) -> slice:
    return slice(i, i + 1) if isinstance(leg, Index) else slice(*leg.offsets[i : i + 2])


def _expansion(term: Term) -> Sum | None:
    """A sum or a projection, as a sum of networks of smaller things."""
    if isinstance(term, Projector) and isinstance(term.of, Data):
        solver = Solver(term.of, term.split, term.metric)
        onto = wiring.then(solver, term.of, term.split)
        if term.complement:
            return wiring.difference(wiring.identity(term.of.legs[term.split :]), onto)
        return Sum(((1, onto),), term.legs)
    return term if isinstance(term, Sum) else None


def _distribute(pieces: list[Factor], k: int, total: Sum, net: Network) -> Data:
    others = pieces[:k] + pieces[k + 1 :]
    used = {i: net.wires[i] for labels in (net.output, *(p[1] for p in pieces)) for i in labels}
    terms = [
        (c, entries(wiring.relabelled([*others, (term, pieces[k][1])], net.output, used)))
        for c, term in total.terms
    ]
    return dense.combine(terms, net.legs)

"""The twins of a term: its value for each twin of its operands."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from gelfand.evaluate.accuracy.rounding import is_given, with_twins
from gelfand.evaluate.accuracy.twins import COUNT, perturbed
from gelfand.evaluate.data import as_matrix, entries_in, floats_of
from gelfand.evaluate.networks import contraction
from gelfand.evaluate.primitives import Operator
from gelfand.numerics.domains import EXPRESSIONS, FLOATS
from gelfand.numerics.protocol import Array
from gelfand.terms.nodes import Blocks, Data, Network, Sum, Term, children, with_children

_REFACTORED = 2**17  # entries up to which factoring a given matrix for each twin costs little


def remember(result: Data, term: Term) -> Data:
    """Give a fresh result the twins of the term that it is the value of."""
    if result.domain is not FLOATS and term.facts.domain is not EXPRESSIONS:
        return result
    operands = _operands(term)
    is_view = len(operands) == 1 and result.cache is operands[0].cache
    if result in operands or (is_view and is_given(operands[0])):
        return result
    return with_twins(result, partial(_evaluated, term), operands)


def _operands(term: Term) -> list[Data]:
    found, pending = [], [term]
    while pending:
        node = pending.pop()
        if type(node) is Data:
            found.append(node)
        else:
            pending += [node.of] if isinstance(node, Operator) else children(node)
    return found


def _evaluated(term: Term, seed: int, *operands: Data) -> Array:
    """The value of a term for each twin of its operands."""
    if isinstance(term, Sum) and all(type(t) is Data for _, t in term.terms):
        scaled = enumerate(zip(term.terms, operands[::-1], strict=True))
        return np.asarray(sum(float(c) * perturbed(t, seed + k) for k, ((c, _), t) in scaled))
    done: dict[Term, list[Term]] = {}

    def twins(node: Term) -> list[Term]:
        if isinstance(node, Data):
            arrays = perturbed(node, seed + len(done))
            return [Data(np.asarray(array), node.legs, FLOATS) for array in arrays]
        if isinstance(node, Operator):
            return [replace(node, of=of) for of in _refactored(node)]
        assert isinstance(node, Network | Sum | Blocks)
        for child in children(node):
            if child not in done:
                done[child] = twins(child)
        return [with_children(node, [done[c][k] for c in children(node)]) for k in range(COUNT)]

    return np.array([entries_in(FLOATS, contraction.entries(t)) for t in twins(term)])


def _refactored(node: Operator) -> list[Term]:
    """The twins of a factored map. Its rank must stay, so only the pivots take part."""
    of, split = node.of, node.split
    if isinstance(of, Data) and of.domain is EXPRESSIONS:
        return [Data(floats_of(of), of.legs, FLOATS, error=0.0)] * COUNT
    if not isinstance(of, Data) or of.domain is not FLOATS:
        return [of] * COUNT
    if is_given(of) and of.array.size > _REFACTORED:
        return [of] * COUNT  # Perturbing what it is applied to has an effect of the same size.
    pivots = list(contraction.factored(of, split, node.metric).factors.pivots)
    key = ("twins", of.array.shape, of.array.strides, split, *pivots)
    if key not in of.cache:
        is_pivot = np.isin(np.arange(as_matrix(of.array, split).shape[1]), pivots)
        kept = is_pivot.reshape(of.array.shape[:split] + (1,) * (of.array.ndim - split))
        twins = [Data(a, of.legs, FLOATS, error=0.0) for a in perturbed(of, 0) * kept]
        ranks = [len(contraction.factored(t, split, node.metric).factors.pivots) for t in twins]
        of.cache[key] = twins if set(ranks) == {len(pivots)} else None
    return of.cache[key] or [of] * COUNT

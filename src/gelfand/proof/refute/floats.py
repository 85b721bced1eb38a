"""Floats in a statement. To the kernel each is an unknown number near the one given.

The kernel cannot know whether a computed float is still near the number that was meant, nor refute
anything about one. Both take an estimate of rounding, so both are done here, outside it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from gelfand.errors import TooLarge, Undecided
from gelfand.evaluate import compare, inverses
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.compare import Likeness
from gelfand.evaluate.data import as_matrix, entries_in, floats_of
from gelfand.evaluate.primitives import Inverse, Projector, Solver
from gelfand.evaluate.simplification import realize
from gelfand.numerics.domains import FLOATS
from gelfand.numerics.float64 import nearness
from gelfand.proof.kernel.data import MAX_ROWS, evaluated, is_approximate, is_semidefinite
from gelfand.proof.kernel.translation import Condition
from gelfand.terms import wiring
from gelfand.terms.legs import size
from gelfand.terms.nodes import Data, Sum, Term, children, with_children
from gelfand.walk import fold, postorder

NOTE = (
    "A float stands for any number near it, so what depends on its last bits is unknown. "
    "To mean a decimal exactly, write Fraction(1, 10) or Decimal('0.1') for 0.1."
)


def _nodes(terms: Iterable[Term]) -> Iterator[Term]:
    return postorder(Sum(tuple((1, term) for term in terms), ()), children)


def has_floats(terms: Iterable[Term]) -> bool:
    """Whether any entry is a float, or has one in it."""
    return any(isinstance(node, Data) and rounding.has_floats(node) for node in _nodes(terms))


def has_strayed(data: Data) -> bool:
    """Whether rounding may have taken some entry further from the number meant than a float is
    taken to be. The kernel is then told that the data are arbitrary."""
    if not is_approximate(data) and data.twins is None and data.error is None:
        return False
    try:
        value, noise = floats_of(data), rounding.noise(data)
        rounding.require_in_range(data, abs(value))
    except Undecided:
        return True
    is_noise = (abs(value) <= noise) & (noise > 0)
    return bool((is_noise | (noise > nearness(value))).any())


def strayed(terms: Iterable[Term]) -> list[Data]:
    return [node for node in _nodes(terms) if isinstance(node, Data) and has_strayed(node)]


def has_fragile_rank(term: Term, split: int) -> bool:
    """Whether the last bits of a float map could raise its rank."""
    if not term.facts.concrete or not is_approximate(term):
        return False
    try:
        data = realize(_inverted(term))
        found = inverses.rank(data, split)
        could_move = as_matrix((data.array != 0) | (rounding.noise(data) > 0), split)
    except (TooLarge, Undecided):
        return True
    return not found or found[0] < min(could_move.any(0).sum(), could_move.any(1).sum())


def _inverted(term: Term) -> Term:
    """The term, with the rank rule's answer for each pseudo-inverse that was left open."""

    def rebuilt(node: Term, new: list[Term]) -> Term:
        if isinstance(node, Inverse):
            return inverses.pseudo_inverse(new[0], node.split)
        return node if new == children(node) else with_children(node, new)

    return fold(term, children, rebuilt)


def computed(condition: Condition) -> bool | None:
    """Whether a condition on data holds. None if it has symbols, or the last bits decide."""
    positive, left, right = condition
    gap = wiring.difference(left, right)
    if not gap.facts.concrete or not is_approximate(gap):
        return evaluated(*condition)
    factored = (n for n in _nodes([gap]) if isinstance(n, Inverse | Solver | Projector))
    if any(has_fragile_rank(node.of, node.split) for node in factored):
        return None
    try:
        left, right = _inverted(left), _inverted(right)
        if compare.likeness(left, right) is not Likeness.DIFFERENT:
            return (_is_plainly_zero(left) and _is_plainly_zero(right)) or None
        is_small = size(gap.legs) <= MAX_ROWS**2
        return positive and (_sign(realize(wiring.difference(left, right))) if is_small else None)
    except (TooLarge, Undecided):
        return None


def _is_plainly_zero(term: Term) -> bool:
    """Whether it is zero whatever its floats stand for."""
    return size(term.legs) <= MAX_ROWS**2 and not rounding.noise(realize(term)).any()


def _sign(gap: Data) -> bool | None:
    """Whether a float matrix is semidefinite, where rounding cannot change that."""
    if not has_strayed(gap) and is_semidefinite(gap):
        return True
    A = as_matrix(entries_in(FLOATS, gap), len(gap.legs) // 2)
    slack = len(A) * rounding.noise(gap).max()  # It bounds how far an eigenvalue can move.
    if abs(A - A.T).max() > 2 * slack or np.linalg.eigvalsh(A)[0] < -2 * slack:
        return False
    return True if len(A) == 1 and A[0, 0] > slack else None

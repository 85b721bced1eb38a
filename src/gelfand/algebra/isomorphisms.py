"""The canonical isomorphisms, all from one normal form.

Every space is a direct sum of tensor products of named spaces and their duals. Two spaces are
canonically isomorphic when those monomials agree up to order. Equal ones are matched in the order
written, and sums are multiplied out only as far as a match needs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import product
from typing import NamedTuple

from gelfand.algebra.constructors import A, B, DirectSum, Hom, Power, Tensor
from gelfand.algebra.maps import arrow
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import Scalars, VectorSpace, require_space, same
from gelfand.algebra.vectors import Map
from gelfand.errors import SpaceMismatch, TooLarge
from gelfand.printing.notation import Notation
from gelfand.terms import wiring
from gelfand.terms.nodes import Sum, Term

MAX_MONOMIALS = 2_000

# What is multiplied out at each attempt.
_ATTEMPTS: tuple[tuple[type, ...], ...] = ((), (DirectSum,), (DirectSum, Power))


class Monomial(NamedTuple):
    """A tensor product of atoms, with how many legs each has, and its map into the whole space."""

    atoms: tuple[Hashable, ...]
    counts: tuple[int, ...]
    inclusion: Term

    def times(self, other: Monomial) -> Monomial:
        both = wiring.beside(self.inclusion, sum(self.counts), other.inclusion, sum(other.counts))
        return Monomial(self.atoms + other.atoms, self.counts + other.counts, both)

    @property
    def kind(self) -> Hashable:
        return frozenset(Counter(self.atoms).items())


def _products(left: Sequence[Monomial], right: Sequence[Monomial]) -> list[Monomial]:
    _require_few(len(left) * len(right))
    return [a.times(b) for a, b in product(left, right)]


def _require_few(count: int) -> None:
    if count > MAX_MONOMIALS:
        raise TooLarge(f"matching these spaces takes more than {MAX_MONOMIALS:,} summands")


def _monomials(space: VectorSpace, dual: bool, opened: tuple[type, ...]) -> list[Monomial]:
    match space:
        case Scalars():
            return [Monomial((), (), wiring.identity(()))]
        case Hom():
            inputs = _monomials(space.domain, not dual, opened)
            return _products(inputs, _monomials(space.codomain, dual, opened))
        case Tensor():
            return _products(
                *(_monomials(part, dual, opened) for part in (space.left, space.right))
            )
        case Power():
            places = [Monomial((space.index,), (1,), wiring.identity((space.index,)))]
            if Power in opened and isinstance(space.n, int):
                _require_few(space.n)
                places = [
                    Monomial((), (), wiring.injection(space.index, i)) for i in range(space.n)
                ]
            return _products(places, _monomials(space.base, dual, opened))
        case DirectSum() if DirectSum in opened:
            return [
                m._replace(inclusion=wiring.then(m.inclusion, into, len(summand.legs)))
                for i, summand in enumerate(space.summands)
                for into in [wiring.injection(space.index, i)]
                for m in _monomials(summand, dual, opened)
            ]
    return [Monomial(((space, dual),), (len(space.legs),), space.form_or_wires())]


def _matching(source: VectorSpace, target: VectorSpace) -> list[tuple[Monomial, Monomial]] | None:
    for opened in _ATTEMPTS:
        left, right = (_monomials(space, False, opened) for space in (source, target))
        if Counter(m.kind for m in left) == Counter(m.kind for m in right):
            waiting: dict[Hashable, list[Monomial]] = {}
            for m in reversed(right):
                waiting.setdefault(m.kind, []).append(m)
            return [(m, waiting[m.kind].pop()) for m in left]
    return None


def exists(source: VectorSpace, target: VectorSpace) -> bool:
    """Whether there is a canonical isomorphism."""
    return _matching(source, target) is not None


def _through(a: Monomial, b: Monomial) -> Term:
    """Project onto a, put its atoms in the order of b, and include b."""
    unused, count = list(range(len(a.atoms))), sum(a.counts)
    order = [unused.pop([a.atoms[k] for k in unused].index(atom)) for atom in b.atoms]
    whole = len(a.inclusion.legs) - count
    projected = wiring.regroup(a.inclusion, (*a.counts, whole), (len(a.counts), *order))
    return wiring.then(projected, b.inclusion, count)


@operation(lambda source, target: Notation("≅", r"{\cong}"))
def isomorphism(source: A, target: B) -> Map[A, B]:
    """The canonical isomorphism A → B: one that needs no basis and no inner product.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> gf.isomorphism(gf.Hom(V, W), gf.Tensor(W, V.dual))
    ≅ : [V, W] → W ⊗ V*
    """
    require_space(source, "the source of an isomorphism")
    require_space(target, "the target of an isomorphism")
    matching = _matching(source, target)
    if matching is None:
        musical = same(source.dual, target) or same(source, target.dual)
        fix = (
            "With an inner product, use flat or sharp" if musical else "Choose one with linear_map"
        )
        raise SpaceMismatch(f"there is no canonical isomorphism {source} → {target}. {fix}.")
    terms = tuple((1, _through(a, b)) for a, b in matching)
    total = terms[0][1] if len(terms) == 1 else Sum(terms, source.legs + target.legs)
    return arrow(source, target, total)

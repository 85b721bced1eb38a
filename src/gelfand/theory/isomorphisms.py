"""The canonical isomorphisms, all from one normal form.

Every space is a direct sum of tensor products of named spaces and their duals. Two spaces are
canonically isomorphic when those monomials agree up to order. Equal ones are matched in the order
written, and sums are multiplied out only as far as a match needs.

An isomorphism remembers the *shapes* that it matched: its two spaces, with a number for each named
one. So U ⊗ V → V ⊗ U is still the swap after `subs` has made U and V equal.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from gelfand.core.arrows import arrow
from gelfand.core.constructors import A, B, DirectSum, Hom, Power, Tensor
from gelfand.core.labels import constituents
from gelfand.core.operations import operation
from gelfand.core.spaces import Scalars, VectorSpace, require_space, same
from gelfand.core.vectors import Map
from gelfand.errors import SpaceMismatch, TooLarge
from gelfand.printing import signs
from gelfand.terms import wiring
from gelfand.terms.nodes import Sum, Term

MAX_MONOMIALS = 2_000  # each becomes one summand of the isomorphism's term

# What is multiplied out at each attempt.
_ATTEMPTS: tuple[tuple[type, ...], ...] = ((), (DirectSum,), (DirectSum, Power))


Shape: TypeAlias = "int | tuple[Shape, ...]"
"""The number of an atom, or the shapes of a space's parts. A power has its exponent's number first,
unless it is multiplied out."""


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


def _shape(space: VectorSpace, opened: tuple[type, ...], numbers: dict[Hashable, int]) -> Shape:
    def number(atom: Hashable) -> int:
        return numbers.setdefault(atom, len(numbers))

    if isinstance(space, Power):
        is_open = Power in opened and isinstance(space.n, int)
        exponent = () if is_open else (number(space.index),)
        return (*exponent, _shape(space.base, opened, numbers))
    if isinstance(space, (Scalars, Hom, Tensor, *opened)):
        return tuple(_shape(part, opened, numbers) for part in constituents(space))
    return number(space)


def _monomials(space: Any, shape: Shape, dual: bool) -> list[Monomial]:
    """An atom is known by its number and by what stands there, so that only equals are matched."""
    match space, shape:
        case _, int():
            return [Monomial(((shape, space, dual),), (len(space.legs),), space.form_or_wires())]
        case Scalars(), ():
            return [Monomial((), (), wiring.identity(()))]
        case Hom(), (before, after):
            inputs = _monomials(space.domain, before, not dual)
            return _products(inputs, _monomials(space.codomain, after, dual))
        case Tensor(), (left, right):
            firsts = _monomials(space.left, left, dual)
            return _products(firsts, _monomials(space.right, right, dual))
        case Power(), (number, base):
            index = Monomial(((number, space.index),), (1,), wiring.identity((space.index,)))
            return _products([index], _monomials(space.base, base, dual))
        case Power(), (base,):
            _require_few(space.n)
            places = [Monomial((), (), wiring.injection(space.index, i)) for i in range(space.n)]
            return _products(places, _monomials(space.base, base, dual))
        case DirectSum(), tuple():
            return [
                m._replace(inclusion=wiring.then(m.inclusion, into, len(summand.legs)))
                for i, (summand, own) in enumerate(zip(space.summands, shape, strict=True))
                for into in [wiring.injection(space.index, i)]
                for m in _monomials(summand, own, dual)
            ]
    raise SpaceMismatch(f"{space} does not have the shape that this isomorphism was made for")


def _matching(
    source: VectorSpace, target: VectorSpace, before: Shape, after: Shape
) -> list[tuple[Monomial, Monomial]] | None:
    left, right = _monomials(source, before, False), _monomials(target, after, False)
    if Counter(m.kind for m in left) != Counter(m.kind for m in right):
        return None
    waiting: dict[Hashable, list[Monomial]] = {}
    for m in reversed(right):
        waiting.setdefault(m.kind, []).append(m)
    return [(m, waiting[m.kind].pop()) for m in left]


def _matching_shapes(source: VectorSpace, target: VectorSpace) -> Iterator[tuple[Shape, Shape]]:
    for opened in _ATTEMPTS:
        numbers: dict[Hashable, int] = {}
        before, after = (_shape(space, opened, numbers) for space in (source, target))
        if _matching(source, target, before, after) is not None:
            yield before, after


def are_isomorphic(source: VectorSpace, target: VectorSpace) -> bool:
    """Whether there is a canonical isomorphism."""
    return next(_matching_shapes(source, target), None) is not None


def _through(a: Monomial, b: Monomial) -> Term:
    """Project onto a, put its atoms in the order of b, and include b."""
    unused, count = list(range(len(a.atoms))), sum(a.counts)
    order = [unused.pop([a.atoms[k] for k in unused].index(atom)) for atom in b.atoms]
    whole = len(a.inclusion.legs) - count
    projected = wiring.regroup(a.inclusion, (*a.counts, whole), (len(a.counts), *order))
    return wiring.then(projected, b.inclusion, count)


@operation("rearrangement", signs.ISOMORPHISM)
def rearrangement(source: A, target: B, before: Shape, after: Shape) -> Map[A, B]:
    """The isomorphism between two spaces of these shapes."""
    matching = _matching(source, target, before, after)
    if matching is None:
        raise SpaceMismatch(f"{source} and {target} are no longer made of the same spaces")
    terms = tuple((1, _through(a, b)) for a, b in matching)
    total = terms[0][1] if len(terms) == 1 else Sum(terms, source.legs + target.legs)
    return arrow(source, target, total)


def isomorphism(source: A, target: B) -> Map[A, B]:
    """The canonical isomorphism A → B: one that needs no basis and no inner product.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> gf.isomorphism(gf.Hom(V, W), gf.Tensor(W, V.dual))
    ≅ : [V, W] → W ⊗ V*
    """
    require_space(source, "the source of an isomorphism")
    require_space(target, "the target of an isomorphism")
    for shapes in _matching_shapes(source, target):
        return rearrangement(source, target, *shapes)
    musical = same(source.dual, target) or same(source, target.dual)
    fix = "With an inner product, use flat or sharp" if musical else "Choose one with linear_map"
    raise SpaceMismatch(f"there is no canonical isomorphism {source} → {target}. {fix}.")


operation("isomorphism")(isomorphism)  # Certificates of version 1 call it.

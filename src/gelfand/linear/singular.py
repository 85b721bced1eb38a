"""The singular value decomposition f = Σ σᵢ uᵢ ⟨vᵢ | –⟩, the polar form and low-rank maps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, NamedTuple

import numpy as np

from gelfand import evaluate
from gelfand.core.checks import hom_of
from gelfand.core.constructors import A, B, Hom
from gelfand.core.generic import conditions
from gelfand.core.grams import gram_of
from gelfand.core.measured import E, F
from gelfand.core.operations import operation
from gelfand.core.spaces import R, checked_dimension
from gelfand.core.vectors import Map, Vector, element
from gelfand.errors import InvalidData
from gelfand.evaluate import charts
from gelfand.linear.bases import Basis, Coordinates, spanning
from gelfand.linear.matrices import domain_of
from gelfand.linear.spectral import (
    Spectrum,
    chosen,
    float_values,
    float_vectors,
    outer_sum,
    pinv_sqrt,
    scaled,
    signed,
    sqrt,
    square_roots,
)
from gelfand.numerics.domains import FLOATS
from gelfand.numerics.protocol import Array
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable, Template
from gelfand.terms.nodes import Data, Term
from gelfand.theory.metrics import adjoint


class SingularValues(Printable, Generic[A, B]):
    """f(rightᵢ) = valuesᵢ · leftᵢ, from `svd`. It unpacks as `left, values, right`.

    The values are positive and fall, and there are as many as the rank. `left` is an orthonormal
    basis of Im f, and `right` one of (ker f)^⊥.

    >>> V = gf.Euclidean("V", 2)
    >>> gf.svd(gf.linear_map(V, V, [[1, 1], [1, 1]])).values
    ⟨2⟩ ∈ ℝ¹
    """

    _values: Data
    _errors: Array | None = None

    def __init__(self, f: Vector[Any], user: str = "svd") -> None:
        hom = hom_of(f, user)
        self._f, self._grams = f, [gram_of(end, None, user) for end in (hom.domain, hom.codomain)]
        is_float = domain_of(user, f, *self._grams) is FLOATS
        self._right, self._left = self._by_lapack() if is_float else self._by_spectrum()

    def _by_lapack(self) -> tuple[Term, Term]:
        from gelfand.evaluate.spectra import float_spectra

        # Outside a subspace f is zero, which adds no singular value. So no basis of it is needed.
        f, ends = self._f, (self._f.domain, self._f.codomain)
        source, target = (
            charts.bare(end.legs).orthonormal(gram)
            for end, gram in zip(ends, self._grams, strict=True)
        )
        data = evaluate.realize(charts.between(source, f.term, target))
        found = float_spectra.singular(
            float_spectra.measured(data, len(source.own)), lambda: f.rank
        )
        self._values, self._errors = float_values(found, data), found.errors
        right, left = signed(
            float_vectors(source, found.right, found, data),
            float_vectors(target, found.left, found, data),
        )
        return right, left

    def _by_spectrum(self) -> tuple[Term, Term]:
        """f† f has the squares of the singular values. So has f f†, which may be smaller."""
        is_wide = self._f.domain.dim > self._f.codomain.dim
        f = adjoint(self._f) if is_wide else self._f
        spectrum = Spectrum(adjoint(f) @ f, self._grams[is_wide])
        squares = evaluate.realize(spectrum.values.term)
        places = np.flatnonzero(squares.array != 0)
        self._squares = squares = chosen(squares, places)
        reciprocals = square_roots(squares, inverted=True)
        self._values = replace(square_roots(squares), conditions=reciprocals.conditions)
        near = chosen(evaluate.realize(spectrum.vectors.vectors.term), places)
        images = evaluate.then(near, f.term, len(f.domain.legs))
        far = scaled(images, reciprocals)
        right, left = signed(*map(evaluate.realize, (far, near) if is_wide else (near, far)))
        return right, left

    @cached_property
    def values(self) -> Vector[Coordinates]:
        """⟨σ₀, …⟩ ∈ ℝʳ."""
        return element(R ** len(self._values.array), self._values)

    @cached_property
    def left(self) -> Basis[B]:
        """The uᵢ ∈ W."""
        return spanning(element(self._f.codomain ** len(self._values.array), self._left), None)

    @cached_property
    def right(self) -> Basis[A]:
        """The vᵢ ∈ V."""
        return spanning(element(self._f.domain ** len(self._values.array), self._right), None)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.left, self.values, self.right))

    def truncated(self, rank: int) -> Map[A, B]:
        """The sum of the first `rank` terms."""
        if not isinstance(rank := checked_dimension(rank, "the rank"), int):
            raise InvalidData(f"the rank must be a number, not {rank}")
        if rank >= len(self._values.array):
            return self._f
        if rank and self._is_tied(rank):
            raise InvalidData(
                f"singular values {rank} and {rank + 1} are equal, so no one map of rank {rank} is "
                "the best. Choose a rank at which they differ."
            )
        right, left = (chosen(evaluate.realize(t), slice(rank)) for t in (self._right, self._left))
        weighted = scaled(left, chosen(self._values, slice(rank)))
        return element(self._f.space, outer_sum(right, self._grams[0], weighted))

    def _is_tied(self, rank: int) -> bool:
        if self._errors is not None:
            from gelfand.evaluate.spectra.float_spectra import equal_runs

            pair = slice(rank - 1, rank + 1)
            return len(equal_runs(self._values.array[pair], self._errors[pair])) == 1
        from gelfand.numerics.spectra.exact_spectra import sign

        squares = self._squares.array
        return min(sign(a - b) for a in squares[:rank] for b in squares[rank:]) <= 0

    def describe(self) -> Notation:
        values = tables.row(self._values.array, brackets="⟨⟩")
        line = Template(
            "singular values {0} of a map {1} → {2}",
            r"\text{{singular values }} {0} \text{{ of a map }} {1} \to {2}",
        )(values, self._f.domain.notation, self._f.codomain.notation)
        return notation.provided(line, conditions(self.left.vectors))


def svd(f: Map[E, F]) -> SingularValues[E, F]:
    """The singular value decomposition of f : V → W, under the inner products of V and W.

    >>> V = gf.Euclidean("V", 2)
    >>> left, values, right = gf.svd(gf.linear_map(V, V, [[0, 2], [3, 0]]))
    >>> values, right[0], left[0]
    (⟨3, 2⟩ ∈ ℝ², (1, 0) ∈ V, (0, 1) ∈ V)
    """
    return SingularValues(f)


@operation("low_rank")
def low_rank(f: Map[E, F], rank: int) -> Map[E, F]:
    """The map of at most this rank that is closest to f.

    >>> V = gf.Euclidean("V", 2)
    >>> gf.low_rank(gf.linear_map(V, V, [[3, 0], [0, 1]]), 1)
    [3  0]
    [0  0] : V → V
    """
    return SingularValues[E, F](f, "low_rank").truncated(rank)


class Polar(NamedTuple, Generic[A, B]):
    """f = isometry ∘ stretch."""

    isometry: Map[A, B]
    """It keeps lengths on (ker f)^⊥, and is zero on ker f."""
    stretch: Map[A, A]
    """√(f† f)."""


def polar(f: Map[E, F]) -> Polar[E, F]:
    """The polar form of f : V → W. For an abstract f, its parts are expressions.

    >>> V = gf.Euclidean("V", 2)
    >>> gf.polar(gf.linear_map(V, V, [[0, -2], [3, 0]])).isometry
    [0  -1]
    [1   0] : V → V
    """
    hom = hom_of(f, "polar")
    grams = [gram_of(end, None, "polar") for end in (hom.domain, hom.codomain)]
    facts = [term.facts for term in (f.term, *grams) if term is not None]
    if not all(fact.concrete for fact in facts) or domain_of("polar", f, *grams) is not FLOATS:
        square = adjoint(f) @ f
        return Polar(f @ pinv_sqrt(square), sqrt(square))
    # Squaring a float map would lose half of its digits.
    left, values, right = (getattr(part, "vectors", part).term for part in svd(f))
    isometry, stretch = (outer_sum(right, grams[0], to) for to in (left, scaled(right, values)))
    return Polar(element(hom, isometry), element(Hom(hom.domain, hom.domain), stretch))

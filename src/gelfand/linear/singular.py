"""The singular value decomposition f = Σ σᵢ uᵢ ⟨vᵢ | –⟩, the polar form and low-rank maps."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, Generic, NamedTuple

from gelfand.core.checks import ends
from gelfand.core.constructors import A, B, Hom
from gelfand.core.generic import conditions
from gelfand.core.grams import gram_of
from gelfand.core.measured import E, F
from gelfand.core.operations import operation
from gelfand.core.spaces import R, checked_dimension
from gelfand.core.vectors import Map, Vector, element
from gelfand.errors import InvalidData
from gelfand.evaluate.spectra import spectra
from gelfand.evaluate.spectra.axes import Side, chosen
from gelfand.linear.bases import Basis, Coordinates, basis_from
from gelfand.linear.matrices import chart_of, domain_of
from gelfand.linear.spectral import pinv_sqrt, sqrt
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable, Template
from gelfand.terms.nodes import have_data
from gelfand.theory.metrics import adjoint


class SingularValues(Printable, Generic[A, B]):
    """f(rightᵢ) = valuesᵢ · leftᵢ, from `svd`. It unpacks as `left, values, right`.

    The values are positive and fall, and there are as many as the rank. `left` is an orthonormal
    basis of Im f, and `right` one of (ker f)^⊥.

    >>> V = gf.Euclidean("V", 2)
    >>> gf.svd(gf.linear_map(V, V, [[1, 1], [1, 1]])).values
    ⟨2⟩ ∈ ℝ¹
    """

    def __init__(self, f: Map[A, B], user: str = "svd") -> None:
        grams = [gram_of(end, None, user) for end in ends(f, user)]
        domain = domain_of(user, f, *grams)
        V, W = (
            Side(end.legs, end.dim, gram, partial(chart_of, end, domain))
            for end, gram in zip(ends(f, user), grams, strict=True)
        )
        self._f, self._axes = f, spectra(domain).singular(f.term, V, W)

    @cached_property
    def values(self) -> Vector[Coordinates]:
        """⟨σ₀, …⟩ ∈ ℝʳ."""
        return element(R ** len(self._axes.values.array), self._axes.values)

    @cached_property
    def left(self) -> Basis[B]:
        """The uᵢ ∈ W."""
        return basis_from(self._f.codomain, self._axes.normalized(self._axes.left))

    @cached_property
    def right(self) -> Basis[A]:
        """The vᵢ ∈ V."""
        return basis_from(self._f.domain, self._axes.normalized(self._axes.right))

    def __iter__(self) -> Iterator[Any]:
        return iter((self.left, self.values, self.right))

    def truncated(self, rank: int) -> Map[A, B]:
        """The sum of the first `rank` terms."""
        if not isinstance(rank := checked_dimension(rank, "the rank"), int):
            raise InvalidData(f"the rank must be a number, not {rank}")
        if rank >= len(self._axes.values.array):
            return self._f
        if rank and self._axes.is_tied(rank):
            raise InvalidData(
                f"singular values {rank} and {rank + 1} are equal, so no one map of rank {rank} is "
                "the best. Choose a rank at which they differ."
            )
        axes, first = self._axes, slice(rank)
        return element(self._f.space, axes.sum(axes.left, first, chosen(axes.values, first)))

    def describe(self) -> Notation:
        values = tables.row(self._axes.values.array, brackets="⟨⟩")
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
    grams = [gram_of(end, None, "polar") for end in ends(f, "polar")]
    if not have_data(f.term, *grams) or domain_of("polar", f, *grams).has_symbols:
        square = adjoint(f) @ f
        return Polar(f @ pinv_sqrt(square), sqrt(square))
    # Numbers take the singular values, because squaring a rounded map loses half of its digits.
    axes, everywhere = SingularValues(f)._axes, slice(None)
    stretch = element(Hom(f.domain, f.domain), axes.sum(axes.right, everywhere, axes.values))
    return Polar(element(f.space, axes.sum(axes.left, everywhere)), stretch)

"""Decompositions under a metric.

A self-adjoint f is Σ λ P_λ, and so it has functions such as √f. Any f is Σ σᵢ uᵢ ⟨vᵢ | –⟩, which
gives its polar form and its best approximations of low rank.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, Generic, NamedTuple, overload

import numpy as np

from gelfand.core.checks import as_scalar, ends, require_endomorphism
from gelfand.core.constructors import A, B, Hom
from gelfand.core.generic import conditions, provided
from gelfand.core.grams import gram_of
from gelfand.core.measured import E, F, Metric
from gelfand.core.mismatches import typed
from gelfand.core.operations import operation
from gelfand.core.scalars import root
from gelfand.core.spaces import R, Scalars, checked_dimension
from gelfand.core.vectors import Map, Scalar, Vector, element
from gelfand.errors import InvalidData, require_flag, require_made, require_type
from gelfand.evaluate import intake, inverses
from gelfand.evaluate.primitives import Root
from gelfand.evaluate.spans import Span
from gelfand.evaluate.spectra import spectra
from gelfand.evaluate.spectra.axes import Side, chosen, square_roots
from gelfand.linear.bases import Basis, Coordinates, basis_from, chart_of, domain_of
from gelfand.numerics.protocol import Array
from gelfand.printing import notation, signs, tables
from gelfand.printing.notation import ROOT, Notation, Printable, Template
from gelfand.terms.nodes import Data, Term, have_data
from gelfand.theory.metrics import adjoint
from gelfand.theory.subspaces import Subspace


class Spectrum(Printable, Generic[A]):
    """f = Σ λ P_λ, from `eigh`. It unpacks as `values, vectors`.

    `values` and `vectors` have one entry per dimension. `eigenvalues`, `multiplicities`,
    `eigenspaces` and `projections` have one per distinct eigenvalue. All run from the largest down.

    >>> V = gf.Euclidean("V", 3)
    >>> spectrum = gf.eigh(gf.linear_map(V, V, [[3, 1, 1], [1, 3, 1], [1, 1, 3]]))
    >>> spectrum.eigenvalues, spectrum.multiplicities
    ([5, 2], [1, 2])
    """

    def __init__(self, f: Map[A, A], gram: Term | None, user: str = "eigh") -> None:
        require_made(gram, Term | None, "eigh(f)")
        self.space, domain = require_endomorphism(f, user), domain_of(user, f, gram)
        axes = spectra(domain).symmetric(f.term, chart_of(self.space, domain), gram)
        if axes is None:
            raise InvalidData(
                f"{typed(f)} is not self-adjoint under this metric, so it has no "
                "orthonormal eigenbasis. See eigenspaces for any map, or svd."
            )
        self._f, self._axes = f, axes

    @cached_property
    def values(self) -> Vector[Coordinates]:
        """⟨λ₀, …⟩ ∈ ℝⁿ, each as often as its multiplicity."""
        return element(R ** len(self._axes.values.array), self._axes.values)

    @cached_property
    def vectors(self) -> Basis[A]:
        """An orthonormal basis with f(vᵢ) = λᵢ vᵢ."""
        return basis_from(self.space, self._axes.normalized(self._axes.right), self.space)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.values, self.vectors))

    @cached_property
    def _runs(self) -> list[slice]:
        return self._axes.runs()

    @cached_property
    def eigenvalues(self) -> list[Vector[Scalars]]:
        """The distinct eigenvalues. Floats that differ only by rounding are one."""
        return [self.values[(run.start + run.stop) // 2] for run in self._runs]

    @cached_property
    def multiplicities(self) -> list[int]:
        """The dimension of each eigenspace."""
        needed = self._axes.right.conditions
        return [provided(run.stop - run.start, needed) for run in self._runs]

    @cached_property
    def eigenspaces(self) -> list[Subspace[A]]:
        """ker(f − λ) for each eigenvalue. They are orthogonal, and their sum is the space."""
        return [Subspace(self.space, Span(self._axes.eigenvectors(run), 1)) for run in self._runs]

    @cached_property
    def projections(self) -> list[Map[A, A]]:
        """P_λ for each eigenvalue."""
        return [self._sum(run) for run in self._runs]

    def _sum(self, places: slice | Array, factors: Data | None = None) -> Map[A, A]:
        """Σ cᵢ Pᵢ over some of the axes."""
        term = self._axes.sum(self._axes.right, places, factors)
        return element(Hom(self.space, self.space), term)

    def apply(self, function: Callable[[Any], object]) -> Map[A, A]:
        """g(f) = Σ g(λ) P_λ. The function gets a float or a SymPy number.

        >>> V = gf.Euclidean("V", 2)
        >>> gf.eigh(gf.linear_map(V, V, [[0, 1], [1, 0]])).apply(abs)
        [1  0]
        [0  1] : V → V
        """
        require_type(function, Callable, "the argument of apply", "a function of a number")
        given = intake.read([function(c) for c in self._axes.numbers()], "the function's values")
        images = given.on(self._axes.values.legs)
        places = np.flatnonzero(images.array != 0)
        return self._sum(places, chosen(images, places))

    def root(self, inverted: bool = False) -> Map[A, A]:
        """√f, or its pseudo-inverse, for a semidefinite f."""
        require_flag(inverted, "inverted")
        signs = self._axes.signs(to_invert=inverted)
        if (signs < 0).any():
            raise InvalidData(
                f"{typed(self._f)} has the negative eigenvalue "
                f"{self.values[int(signs.argmin())]}, so it has no positive root"
            )
        places = np.flatnonzero(signs)
        return self._sum(places, square_roots(chosen(self._axes.values, places), inverted))

    def describe(self) -> Notation:
        values = tables.row(self._axes.values.array, brackets="⟨⟩")
        line = Template("eigenvalues {0} on {1}", r"\text{{eigenvalues }} {0} \text{{ on }} {1}")
        needed = sorted(self._axes.right.conditions, key=str)
        return notation.provided(line(values, self.space.notation), needed)


@overload
def eigh(f: Map[E, E], metric: None = None) -> Spectrum[E]: ...
@overload
def eigh(f: Map[A, A], metric: Metric[A]) -> Spectrum[A]: ...
def eigh(f: Map[A, A], metric: Metric[A] | None = None) -> Spectrum[A]:
    """The spectral decomposition of a self-adjoint f : V → V.

    >>> V = gf.Euclidean("V", 2)
    >>> values, vectors = gf.eigh(gf.linear_map(V, V, [[2, 1], [1, 2]]))
    >>> values, vectors[0]
    (⟨3, 1⟩ ∈ ℝ², (sqrt(2)/2, sqrt(2)/2) ∈ V)
    """
    return Spectrum(f, gram_of(require_endomorphism(f, "eigh"), metric, "eigh"))


@overload
def sqrt(f: Map[E, E], metric: None = None) -> Map[E, E]: ...
@overload
def sqrt(f: Map[A, A], metric: Metric[A]) -> Map[A, A]: ...
@overload
def sqrt(f: Scalar, metric: None = None) -> Vector[Scalars]: ...
@operation("sqrt", signs.under_a_metric(ROOT))
def sqrt(f: Any, metric: Metric[A] | None = None) -> Map[A, A] | Vector[Scalars]:
    """√f : V → V, the one semidefinite map whose square is f; or the root of a scalar.

    Writing it for an abstract f assumes that f is semidefinite.

    >>> V = gf.Euclidean("V", 2)
    >>> gf.sqrt(gf.linear_map(V, V, [[5, 4], [4, 5]]))
    [2  1]
    [1  2] : V → V
    """
    if not isinstance(f, Vector) or isinstance(f.space, Scalars):
        return root(as_scalar(f))
    gram = gram_of(require_endomorphism(f, "sqrt"), metric, "sqrt")
    if have_data(f.term, gram):
        return Spectrum(f, gram, "sqrt").root()
    return element(f.space, Root(f.term, gram))


@overload
def pinv_sqrt(f: Map[E, E], metric: None = None) -> Map[E, E]: ...
@overload
def pinv_sqrt(f: Map[A, A], metric: Metric[A]) -> Map[A, A]: ...
@operation("pinv_sqrt", signs.under_a_metric(lambda f: signs.PSEUDO_INVERSE(ROOT(f))))
def pinv_sqrt(f: Map[A, A], metric: Metric[A] | None = None) -> Map[A, A]:
    """(√f)⁺ : V → V, which is 1 / √λ on each eigenspace, and zero on the kernel.

    >>> V = gf.Euclidean("V", 2)
    >>> gf.pinv_sqrt(gf.linear_map(V, V, [[4, 0], [0, 0]]))
    [1/2  0]
    [  0  0] : V → V
    """
    gram = gram_of(require_endomorphism(f, "pinv_sqrt"), metric, "pinv_sqrt")
    if have_data(f.term, gram):
        return Spectrum(f, gram, "pinv_sqrt").root(inverted=True)
    inverted = inverses.pseudo_inverse(Root(f.term, gram), len(f.domain.legs), gram, gram)
    return element(f.space, inverted)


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

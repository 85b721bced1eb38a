"""A sample x ∈ Vⁿ and its first two moments. None of this needs an inner product on V.

    mean          m ∈ V             the constant sequence δ(m) is the projection of x on constants
    deviations    d ∈ Vⁿ            x − δ(m), the projection on their complement
    covariance    Σ : V* → V        φ ↦ Σᵢ φ(dᵢ) dᵢ / (n − 1)
    root          L : Z → V         injective, from a Euclidean Z, with Σ = L ∘ ♯ ∘ L*

The root says that x is a linear image of uncorrelated variables of variance 1. It is unique up to
an orthogonal map of Z, and PCA, whitening, CCA, ICA and SOBI are five ways to choose that map.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Generic, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gelfand.core.constructors import A, B, C, Hom, Power
from gelfand.core.coordinates import entries, from_entries
from gelfand.core.scalars import root
from gelfand.core.spaces import Euclidean, R, Scalars
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.errors import InvalidData
from gelfand.evaluate import samples
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.statistics.multivariate.observations import Observations, Weights
from gelfand.theory.isomorphisms import isomorphism
from gelfand.theory.metrics import flat, inner
from gelfand.theory.sums import columns, diagonal, entrywise, repeat

if TYPE_CHECKING:
    from gelfand.numerics.signals.moments import CentredTable

White: TypeAlias = Euclidean[Literal["Z"]]
Spread: TypeAlias = float | Vector[Scalars]


def combinations(x: Vector[Power[A]]) -> Map[Power[Scalars], A]:
    """ℝⁿ → V, which takes c to Σ cᵢ xᵢ."""
    V = x.space.base
    return isomorphism(V.dual.dual, V) @ columns(x).dual @ flat(R**x.space.n)


def from_computed(space: A, values: ArrayLike, error: float | Array = 0.0) -> Vector[A]:
    """The vector with these coordinates, which if rounded are within this absolute error."""
    vector = from_entries(space, samples.results(np.asarray(values)))
    if isinstance(error, np.ndarray):
        error = np.broadcast_to(error, np.shape(values))
        error = error.T if isinstance(space, Hom) else error
    return element(space, samples.with_error(vector.term, error)) if space.is_free else vector


class Sample(Generic[A]):
    """Observations under weights. With 1 moment, only the mean and the deviations are asked for.

    The definitions hold in every domain, and for abstract sequences. Where the `_intake` has
    centred the data and multiplied them out on the way in, it hands over what it found.
    """

    def __init__(
        self, observed: Observations[A], weights: Weights = None, moments: int = 2
    ) -> None:
        observed.require_rows(moments)
        self.observed, self.V, self.n = observed, observed.V, observed.n
        self.weights = observed.weights(weights, moments)
        self._w = None if self.weights is None else self.weights.term
        self._intake: CentredTable | None = None
        if not observed.domain.has_symbols:
            self._intake = observed.table.in_one_pass(self._w, observed.what, moments > 1)

    @cached_property
    def shares(self) -> Vector[Power[Scalars]]:
        """Each observation's share of the weight. They add up to 1."""
        ones = repeat(R, self.n)(1)
        weights = ones if self.weights is None else self.weights
        return weights / inner(weights, ones)

    @cached_property
    def mean(self) -> Vector[A]:
        """m = Σ wᵢ xᵢ."""
        if table := self._intake:
            return from_computed(self.V, table.origin + table.offset, table.error_of_the_mean)
        return combinations(self.observed.sequence)(self.shares)

    @cached_property
    def _parts_of_the_mean(self) -> list[Vector[A]]:
        """A mean that is rounded comes off in two parts, the first of them without error."""
        if table := self._intake:
            return [from_computed(self.V, part) for part in (table.origin, table.offset)]
        if self._w is None or (k := samples.heaviest(self._w)) is None:
            return [self.mean]
        x = self.observed.sequence
        return [x[k], combinations(x - repeat(self.V, self.n)(x[k]))(self.shares)]

    def about_the_mean(self, x: Vector[Power[A]]) -> Vector[Power[A]]:
        """x − δ(m), for any sequence in V."""
        for part in self._parts_of_the_mean:
            x = x - repeat(self.V, x.space.n)(part)
        return x

    @cached_property
    def deviations(self) -> Vector[Power[A]]:
        """d = x − δ(m)."""
        if table := self._intake:
            return from_computed(self.V**self.n, table.deviations, table.noise)
        return self.about_the_mean(self.observed.sequence)

    def scores(self, f: Map[A, B], new: Observations[A] | None = None) -> Vector[Power[B]]:
        """⟨f(x₀ − m), …⟩, for these observations or for new ones."""
        # With more scores than observations, f is better applied factor by factor.
        is_quick = f.codomain.dim <= self.n and not (new and new.domain.has_symbols)
        if (table := self._intake) and is_quick:
            F = entries(f).T
            values = table.along(F) if new is None else new.table.along(F, table)
            if values is not None:
                return from_computed(f.codomain ** len(values), values, table.noise @ abs(F))
        d = self.deviations if new is None else self.about_the_mean(new.sequence)
        return entrywise(f, d.space.n)(d)

    def pairing(self, x: Vector[Power[B]], y: Vector[Power[C]]) -> Map[Dual[C], B]:
        """W* → V: the covariance of two centred sequences, under these weights."""
        if self._w is None:
            products: Map[Dual[C], B] = combinations(x) @ columns(y) / (self.n - 1)
            return products
        if (rounded := samples.unbiased(self._w)) is not None:
            unbiased = from_computed(R**self.n, rounded)
        else:
            unbiased = self.shares / (1 - inner(self.shares, self.shares))
        return combinations(x) @ (diagonal(unbiased) @ columns(y))

    @cached_property
    def covariance(self) -> Map[Dual[A], A]:
        """Σ : V* → V."""
        if table := self._intake:
            values, error = table.covariance, EPSILON * np.outer(self.spreads, self.spreads)
            Sigma = from_computed(Hom(self.V.dual, self.V), values, error)
            term = samples.with_factors(Sigma.term, table) if self.V.is_free else Sigma.term
            return element(Sigma.space, term)
        return self.pairing(self.deviations, self.deviations)

    def standard_deviations(self) -> list[Spread]:
        """That of each coordinate."""
        if self._intake:
            return [*self.spreads.tolist()]
        return [root(R.vector(variance)) for variance in entries(self.covariance).diagonal()]

    # Roots are taken in floats, once the mean is safely out of the way.

    @cached_property
    def _table(self) -> CentredTable:
        self.observed.require_data()
        if self._intake:
            return self._intake
        return Observations(self.deviations).table.centred(self._w, self.observed.what)

    @cached_property
    def spreads(self) -> Array:
        """The standard deviations, as floats."""
        return self._table.spreads

    @property
    def noise(self) -> Array:
        """How far rounding alone may have moved each coordinate of a deviation."""
        return self._table.noise

    @cached_property
    def Z(self) -> White:
        """The domain of the root. Its dimension is the rank of the covariance."""
        return Euclidean("Z", len(self._table.pivots))

    @cached_property
    def root(self) -> Map[White, A]:
        """L : Z → V."""
        return from_computed(Hom(self.Z, self.V), self._table.root)

    @cached_property
    def coroot(self) -> Map[A, White]:
        """V → Z, a left inverse of L. All left inverses agree on the deviations."""
        return from_computed(Hom(self.V, self.Z), self._table.coroot)

    def varying(self) -> Self:
        """The same sample, which must have some direction in it."""
        if not self.Z.dim:
            raise InvalidData(f"all the rows of {self.observed.what} are the same: nothing varies")
        return self

"""A sample x ∈ Vⁿ and its first two moments. None of this needs an inner product on V.

    mean          m ∈ V             the constant sequence δ(m) is the projection of x on constants
    deviations    d ∈ Vⁿ            x − δ(m), the projection on their complement
    covariance    Σ : V* → V        φ ↦ Σᵢ φ(dᵢ) dᵢ / (n − 1)
    root          L : Z → V         injective, from a Euclidean Z, with Σ = L ∘ ♯ ∘ L*

The root says that x is a linear image of uncorrelated variables of variance 1. It is unique up to
an orthogonal map of Z, and PCA, whitening, CCA, ICA and SOBI are five ways to choose that map.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from gelfand.core.constructors import Hom, Power
from gelfand.core.coordinates import entries, from_entries
from gelfand.core.spaces import Euclidean, R, Scalars
from gelfand.core.vectors import Map, S, Vector, element
from gelfand.errors import InvalidData
from gelfand.evaluate import intake
from gelfand.evaluate.networks.operators import adopt
from gelfand.numerics.domains import FLOATS
from gelfand.numerics.float64 import EPSILON
from gelfand.statistics.multivariate.observations import Observations, coordinates_with_precision
from gelfand.terms.nodes import Data
from gelfand.theory.isomorphisms import isomorphism
from gelfand.theory.metrics import flat, inner
from gelfand.theory.sums import columns, diagonal, entrywise, repeat

if TYPE_CHECKING:
    from gelfand.numerics.signals.moments import Cloud


def combinations(x: Vector[Power[Any]]) -> Map[Power[Scalars], Any]:
    """ℝⁿ → V, which takes c to Σ cᵢ xᵢ."""
    V = x.space.base
    return isomorphism(V.dual.dual, V) @ columns(x).dual @ flat(R**x.space.n)


def measured(space: S, values: Any, error: Any = 0.0) -> Vector[S]:
    """The vector whose coordinates a kernel computed, to within this absolute error."""
    vector = from_entries(space, intake.Entries(np.asarray(values), FLOATS))
    if not (isinstance(vector.term, Data) and space.is_free):
        return vector
    errors = np.broadcast_to(error, np.shape(values))
    errors = (errors.T if isinstance(space, Hom) else errors).reshape(vector.term.array.shape)
    return element(space, replace(vector.term, error=errors if np.ndim(error) else float(error)))


class Sample:
    """Observations under weights. The definitions here serve exact and abstract ones."""

    def __init__(self, observed: Observations, weights: Vector[Power[Scalars]] | None) -> None:
        self.observed, self.V, self.n, self.weights = observed, observed.V, observed.n, weights
        facts = None if weights is None else weights.term.facts
        self._has_float_weights = bool(facts and facts.concrete and facts.domain is FLOATS)

    @cached_property
    def shares(self) -> Vector[Power[Scalars]]:
        """Each observation's share of the weight. They add up to 1."""
        ones = repeat(R, self.n)(1)
        weights = ones if self.weights is None else self.weights
        return weights / inner(weights, ones)

    @cached_property
    def mean(self) -> Vector[Any]:
        """m = Σ wᵢ xᵢ."""
        return combinations(self.observed.sequence)(self.shares)

    def about_the_mean(self, x: Vector[Power[Any]]) -> Vector[Power[Any]]:
        """x − δ(m), for any sequence in V."""
        for part in self._parts_of_the_mean:
            x = x - repeat(self.V, x.space.n)(part)
        return x

    @cached_property
    def _parts_of_the_mean(self) -> Sequence[Vector[Any]]:
        """A mean that is rounded comes off in two parts, the first of them without error."""
        if not self._has_float_weights:
            return [self.mean]
        x = self.observed.sequence
        origin = x[int(self._weights.argmax())]
        return [origin, combinations(x - repeat(self.V, self.n)(origin))(self.shares)]

    @cached_property
    def deviations(self) -> Vector[Power[Any]]:
        """d = x − δ(m)."""
        return self.about_the_mean(self.observed.sequence)

    def scores(self, f: Map[Any, Any], new: Observations | None = None) -> Vector[Power[Any]]:
        """⟨f(x₀ − m), …⟩, for these observations or for new ones."""
        d = self.deviations if new is None else self.about_the_mean(new.sequence)
        return entrywise(f, d.space.n)(d)

    def pairing(self, x: Vector[Power[Any]], y: Vector[Power[Any]]) -> Map[Any, Any]:
        """W* → V: the covariance of two centred sequences, under these weights."""
        if self.weights is None:
            products: Map[Any, Any] = combinations(x) @ columns(y) / (self.n - 1)
            return products
        if self._has_float_weights:
            unbiased = measured(R**self.n, self._weights / self._divisor)
        else:
            unbiased = self.shares / (1 - inner(self.shares, self.shares))
        return combinations(x) @ (diagonal(unbiased) @ columns(y))

    @cached_property
    def covariance(self) -> Map[Any, Any]:
        """Σ : V* → V."""
        return self.pairing(self.deviations, self.deviations)

    # Roots are taken in floats, once the mean is safely out of the way.

    @cached_property
    def _weights(self) -> Any:
        weights = None if self.weights is None else self.weights.to_numpy()
        return None if weights is None else weights / weights.max()

    def _cloud_of(self, table: Any, precision: Any, products: bool = True) -> Cloud:
        from gelfand.numerics.signals.moments import Cloud

        return Cloud(table, self._weights, precision, self.observed.what, products)

    @cached_property
    def _cloud(self) -> Cloud:
        self.observed.require_data()
        return self._cloud_of(*coordinates_with_precision(self.deviations))

    @cached_property
    def _divisor(self) -> float:
        """Σw − Σw² / Σw, written so that nothing cancels. It is n − 1 for equal weights."""
        if (w := self._weights) is None:
            return float(self.n - 1)
        return float(2 * (w[1:] @ np.cumsum(w)[:-1]) / w.sum())

    @cached_property
    def spreads(self) -> Any:
        """The standard deviation of each coordinate, as floats."""
        return self._cloud.lengths / np.sqrt(self._divisor)

    @property
    def noise(self) -> Any:
        """How far rounding alone may have moved each coordinate of a deviation."""
        cloud = self._cloud
        return cloud.noise + cloud.precision * cloud.lengths / np.sqrt(cloud.mass)

    @cached_property
    def Z(self) -> Euclidean[Any]:
        """The domain of the root. Its dimension is the rank of the covariance."""
        return Euclidean("Z", len(self._cloud.pivots))

    @cached_property
    def root(self) -> Map[Any, Any]:
        """L : Z → V."""
        return measured(Hom(self.Z, self.V), self._cloud.root.T / np.sqrt(self._divisor))

    @cached_property
    def coroot(self) -> Map[Any, Any]:
        """V → Z, a left inverse of L. All left inverses agree on the deviations."""
        return measured(Hom(self.V, self.Z), self._cloud.coroot.T * np.sqrt(self._divisor))

    def require_variation(self) -> None:
        """Refuse a sample with no direction in it."""
        if not self.Z.dim:
            raise InvalidData(f"all the rows of {self.observed.what} are the same: nothing varies")


class FloatSample(Sample):
    """The same moments for floats, from one pass that is blind to the origin."""

    def __init__(self, observed: Observations, weights: Any, products: bool) -> None:
        super().__init__(observed, weights)
        self._cloud = self._cloud_of(*observed.floats(), products)

    @cached_property
    def mean(self) -> Vector[Any]:
        cloud = self._cloud
        error = cloud.precision * cloud.lengths / np.sqrt(cloud.mass)
        return measured(self.V, cloud.origin + cloud.offset, error)

    @cached_property
    def _parts_of_the_mean(self) -> Sequence[Vector[Any]]:
        return [measured(self.V, part) for part in (self._cloud.origin, self._cloud.offset)]

    @cached_property
    def deviations(self) -> Vector[Power[Any]]:
        return measured(self.V**self.n, self._cloud.deviations, self.noise)

    def scores(self, f: Map[Any, Any], new: Observations | None = None) -> Vector[Power[Any]]:
        is_wide = f.codomain.dim > self.n  # Then f is better applied factor by factor.
        if is_wide or (new is not None and new.domain is not FLOATS):
            return super().scores(f, new)
        directions = entries(f).T
        with np.errstate(all="ignore"):
            values = self._cloud.along(directions, None if new is None else new.floats()[0])
        if new is not None and not np.isfinite(values).all():
            return super().scores(f, new)  # It names the entry at fault.
        return measured(f.codomain ** len(values), values, self.noise @ np.abs(directions))

    @cached_property
    def covariance(self) -> Map[Any, Any]:
        values = self._cloud.scatter / self._divisor
        error = EPSILON * np.outer(self.spreads, self.spreads)
        Sigma = measured(Hom(self.V.dual, self.V), values, error)
        factors = self._cloud.scatter_factors(self._divisor)
        if factors and self.V.is_free and isinstance(Sigma.term, Data):
            data = replace(Sigma.term, precision=self._cloud.blur)
            adopt(data, len(self.V.legs), None, factors, FLOATS)
            return element(Sigma.space, data)
        return Sigma


def sample_of(observed: Observations, weights: Any = None, moments: int = 2) -> Sample:
    """The sample of some observations, in their own arithmetic. With 1 moment it only centres."""
    observed.require_rows(moments)
    weights = observed.weights(weights, moments)
    if observed.domain is FLOATS:
        return FloatSample(observed, weights, products=moments > 1)
    return Sample(observed, weights)

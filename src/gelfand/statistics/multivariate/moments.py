"""Mean, centring, covariance, correlation and the Mahalanobis distance.

Each takes an element of Vⁿ, an array whose rows are observations, or a frame. Exact data give exact
results, and abstract sequences give expressions. `weights` are relative: one for each row, at
least 0, with the divisor Σw − Σw² / Σw in the place of n − 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias, overload

import numpy as np

from gelfand.core.constructors import A, B, Power
from gelfand.core.coordinates import entries
from gelfand.core.operations import operation
from gelfand.core.scalars import root
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Dual, Map, Vector
from gelfand.errors import InvalidData, NotEstimable, some
from gelfand.evaluate import samples
from gelfand.linear.callables import linear_map
from gelfand.linear.least_squares import least_squares_inverse
from gelfand.numerics.float64 import EPSILON
from gelfand.printing.notation import call, lowered, name
from gelfand.statistics.models.layout import names_of
from gelfand.statistics.multivariate.axes import scaling
from gelfand.statistics.multivariate.observations import New, Observations, Observed, Weights, X, Y
from gelfand.statistics.multivariate.random import Omega, is_random, random_covariance
from gelfand.statistics.multivariate.sample import Sample, Spread, from_computed
from gelfand.terms.legs import Dim
from gelfand.theory.projections import perp, projection
from gelfand.theory.subspaces import span_of
from gelfand.theory.sums import across, entrywise, repeat, sequence

Varying: TypeAlias = "Observed[X] | Map[Omega, X]"


@operation("centring", lambda V, n: lowered(name("C"), n))
def centring(V: A, n: Dim) -> Map[Power[A], Power[A]]:
    """Vⁿ → Vⁿ, the projection that takes away the mean. Its kernel is the constant sequences.

    >>> C = gf.centring(gf.R, 3)
    >>> C((gf.R**3).vector([1, 2, 6])), C.rank
    (⟨-2, -1, 3⟩ ∈ ℝ³, 2)
    """
    return across(projection(perp(repeat(R, n).image)), V)


def mean(data: Observed[X], *, weights: Weights = None) -> Vector[X]:
    """m ∈ V: the constant sequence closest to x is ⟨m, …, m⟩.

    >>> gf.mean([[1, 2], [2, 5]])
    (3/2, 7/2) ∈ V
    """
    if weights is None and isinstance(data, Vector):
        return sample_mean(data)
    return Sample(Observations(data), weights, moments=1).mean


@operation("sample_mean", call("mean"))
def sample_mean(x: Vector[Power[A]]) -> Vector[A]:
    """The mean of a sequence, as a step in a formula."""
    return Sample(Observations(x), moments=1).mean


def centre(data: Observed[X], *, weights: Weights = None) -> Vector[Power[X]]:
    """⟨x₀ − m, …⟩ ∈ Vⁿ.

    >>> gf.centre([1, 2, 6])
    ⟨-2, -1, 3⟩ ∈ ℝ³
    """
    return Sample(Observations(data), weights, moments=1).deviations


@overload
def covariance(
    data: Varying[X], other: None = None, *, weights: Weights = None
) -> Map[Dual[X], X]: ...
@overload
def covariance(
    data: Varying[X], other: Varying[Y], *, weights: Weights = None
) -> Map[Dual[Y], X]: ...
def covariance(data: Any, other: Any = None, *, weights: Weights = None) -> object:
    """Σ : V* → V, so that ψ(Σ φ) is the covariance of the variables φ and ψ.

    With `other` ∈ Wⁿ it is the cross-covariance W* → V. It also takes random vectors.

    >>> gf.covariance([[1, 2], [2, 1], [3, 6]])
    [1  2]
    [2  7] : V* → V
    """
    if weights is None and is_random(data):
        return random_covariance(data, other)
    if weights is None and isinstance(data, Vector) and isinstance(other, Vector | None):
        return sample_covariance(data, other)
    return _covariance(data, other, weights)[2]


@operation("sample_covariance", call("cov"))
def sample_covariance(x: Vector[Power[A]], y: Vector[Power[B]] | None) -> Map[Dual[B], A]:
    """The covariance of sequences, as a step in a formula."""
    return _covariance(x, y, None)[2]


def _covariance(
    data: Observed[A], other: Observed[B] | None, weights: Weights
) -> tuple[Sample[A], Sample[Any], Map[Any, A]]:
    x = Sample(Observations(data), weights)
    if other is None:
        return x, x, x.covariance
    y = Sample(x.observed.beside(other, "the other data", "W"), x.weights)
    return x, y, x.pairing(x.deviations, y.deviations)


def standardizer(x: Sample[A], spreads: Sequence[Spread] | None = None) -> Map[A, A]:
    """V → V, which divides each coordinate by its standard deviation. It depends on the basis."""
    if x.observed.is_abstract:
        x.observed.require_data()
    spreads = spreads or x.standard_deviations()
    if constant := [label for label, s in zip(names_of(x.V, ""), spreads, strict=True) if s == 0]:
        raise InvalidData(
            f"column {some(constant)} of {x.observed.what} is constant, so it cannot be "
            "scaled to variance 1. Drop it."
        )
    return scaling(x.V, [1 / s for s in spreads])


def standardize(data: Observed[X], *, weights: Weights = None) -> Vector[Power[X]]:
    """The deviations in units of their standard deviations: an element of Vⁿ.

    >>> gf.standardize([[1, 10], [2, 30], [3, 20]])
    ⟨(-1, -1), (0, 1), (1, 0)⟩ ∈ V³
    """
    x = Sample(Observations(data), weights)
    samples.require_few_roots(x.n * x.V.dim, x.observed.domain)
    return entrywise(standardizer(x), x.n)(x.deviations)


@overload
def correlation(
    data: Observed[X], other: None = None, *, weights: Weights = None
) -> Map[Dual[X], X]: ...
@overload
def correlation(
    data: Observed[X], other: Observed[Y], *, weights: Weights = None
) -> Map[Dual[Y], X]: ...
def correlation(
    data: Observed[X], other: Observed[Y] | None = None, *, weights: Weights = None
) -> object:
    """V* → V, the covariance of the standardized data. With `other` ∈ Wⁿ it is W* → V.

    >>> gf.correlation([[1, 10], [2, 30], [3, 20]])
    [  1  1/2]
    [1/2    1] : V* → V
    """
    x, y, Sigma = _covariance(data, other, weights)
    samples.require_few_roots(x.V.dim * y.V.dim, x.observed.domain, y.observed.domain)
    r = standardizer(x) @ Sigma @ standardizer(y).dual
    cosines = samples.clipped(entries(r), is_symmetric=y is x)
    return r if cosines is None else from_computed(r.space, cosines, 2 * EPSILON)


def mahalanobis(
    data: Observed[X], points: New[X] | None = None, *, weights: Weights = None
) -> Vector[Power[Scalars]]:
    """⟨d₀, …⟩ ∈ ℝⁿ: how far each observation, or each of some `points`, lies from m under Σ⁻¹.

    A singular Σ measures only in the flat that holds the data, and refuses points outside it.

    >>> gf.mahalanobis([[1, 10], [2, 30], [3, 20]], [[2, 20], [4, 30]])
    ⟨0, 2⟩ ∈ ℝ²
    """
    x = Sample(Observations(data), weights)
    if not isinstance(x.V.dim, int):
        x.observed.require_data()
    new = x.observed if points is None else Observations(points, "the points", x.V)
    # The distance is ‖L⁻¹ d‖. The root L is irrational, so exact entries go by Σ⁻¹ instead, which
    # in floats would lose half of the digits.
    if not (x.mean.term.facts.domain.is_exact and new.domain.is_exact):
        new.require_data()
        white = x.scores(x.coroot, None if points is None else new)
        _require_in_the_flat(_adds_no_rank(x, new))
        return from_computed(R**new.n, np.linalg.norm(entries(white), axis=1))
    d = x.about_the_mean(new.sequence)
    _require_in_the_flat(span_of(d) <= x.covariance.image)
    samples.require_few_roots(new.n, x.observed.domain)
    # Every generalized inverse of Σ gives the same form on the image of Σ.
    in_coordinates = linear_map(x.V, R**x.V.dim, np.eye(x.V.dim, dtype=object))
    form = least_squares_inverse(in_coordinates @ x.covariance) @ in_coordinates
    return sequence(root(form(v)(v)) for v in d)


def _require_in_the_flat(is_inside: bool) -> None:
    if not is_inside:
        raise NotEstimable(
            "the data lie in a flat of lower dimension, and a point lies outside it, where the "
            "covariance gives no distance: it breaks a linear relation that all the data obey. "
            "Check that point. Without one of the related columns it would look ordinary."
        )


def _adds_no_rank(x: Sample[A], new: Observations[A]) -> bool:
    """Whether, by the rank rule, the new observations lie in the flat of the old ones."""
    if x.Z.dim == x.V.dim or (new is x.observed and x.weights is None):
        return True
    kept = slice(None) if x.weights is None else x.weights.to_numpy() > 0
    both = x.observed.table.above(new.table, kept).centred(None, new.what)
    return len(both.pivots) <= int(x.Z.dim)

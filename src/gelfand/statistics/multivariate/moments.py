"""Mean, centring, covariance, correlation and the Mahalanobis distance.

Each takes an element of Vⁿ, an array whose rows are observations, or a frame. Exact data give exact
results, and abstract sequences give expressions. `weights` are relative: one for each row, at
least 0, with the divisor Σw − Σw² / Σw in the place of n − 1.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from gelfand.core.constructors import A, Power
from gelfand.core.coordinates import entries
from gelfand.core.operations import operation
from gelfand.core.scalars import root
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Map, Vector
from gelfand.errors import InvalidData, NotEstimable, TooLarge, some
from gelfand.linear.callables import linear_map
from gelfand.linear.least_squares import least_squares_inverse
from gelfand.numerics.domains import FLOATS
from gelfand.printing.notation import call, lowered, name
from gelfand.statistics.models.layout import names_of
from gelfand.statistics.multivariate.axes import scaling
from gelfand.statistics.multivariate.observations import Observations
from gelfand.statistics.multivariate.random import is_random, random_covariance
from gelfand.statistics.multivariate.sample import FloatSample, Sample, measured, sample_of
from gelfand.terms.legs import Dim
from gelfand.theory.projections import perp, projection
from gelfand.theory.subspaces import span_of
from gelfand.theory.sums import across, entrywise, repeat, sequence

MAX_ROOTS = 5000  # Each exact square root takes SymPy a few milliseconds.


@operation("centring", lambda V, n: lowered(name("C"), n))
def centring(V: A, n: Dim) -> Map[Power[A], Power[A]]:
    """Vⁿ → Vⁿ, the projection that takes away the mean. Its kernel is the constant sequences.

    >>> C = gf.centring(gf.R, 3)
    >>> C((gf.R**3).vector([1, 2, 6])), C.rank
    (⟨-2, -1, 3⟩ ∈ ℝ³, 2)
    """
    return across(projection(perp(repeat(R, n).image)), V)


def mean(data: Any, *, weights: Any = None) -> Vector[Any]:
    """m ∈ V: the constant sequence closest to x is ⟨m, …, m⟩.

    >>> gf.mean([[1, 2], [2, 5]])
    (3/2, 7/2) ∈ V
    """
    if weights is None and isinstance(data, Vector):
        return sample_mean(data)
    return sample_of(Observations(data), weights, moments=1).mean


@operation("sample_mean", call("mean"))
def sample_mean(x: Vector[Power[Any]]) -> Vector[Any]:
    """The mean of a sequence, as a step in a formula."""
    return sample_of(Observations(x), moments=1).mean


def centre(data: Any, *, weights: Any = None) -> Vector[Power[Any]]:
    """⟨x₀ − m, …⟩ ∈ Vⁿ.

    >>> gf.centre([1, 2, 6])
    ⟨-2, -1, 3⟩ ∈ ℝ³
    """
    return sample_of(Observations(data), weights, moments=1).deviations


def covariance(data: Any, other: Any = None, *, weights: Any = None) -> Map[Any, Any]:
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
def sample_covariance(x: Vector[Power[Any]], y: Vector[Power[Any]] | None) -> Map[Any, Any]:
    """The covariance of sequences, as a step in a formula."""
    return _covariance(x, y, None)[2]


def _covariance(data: Any, other: Any, weights: Any) -> tuple[Sample, Sample, Map[Any, Any]]:
    x = sample_of(Observations(data), weights)
    if other is None:
        return x, x, x.covariance
    y = sample_of(x.observed.beside(other, "the other data", "W"), x.weights)
    return x, y, x.pairing(x.deviations, y.deviations)


def _require_few_roots(count: Dim, *samples: Sample) -> None:
    is_exact = not any(isinstance(sample, FloatSample) for sample in samples)
    if is_exact and isinstance(count, int) and count > MAX_ROOTS:
        raise TooLarge(
            f"exact data would give {count:,} exact square roots here, and the limit is "
            f"{MAX_ROOTS:,}. Pass floats, as in np.array(data, dtype=float)."
        )


def standardizer(sample: Sample, exactly: bool = True) -> Map[Any, Any]:
    """V → V, which divides each coordinate by its standard deviation. It depends on the basis."""
    V = sample.V
    if sample.observed.is_abstract:
        sample.observed.require_data()
    if exactly and not isinstance(sample, FloatSample):
        variances = entries(sample.covariance).diagonal()
        spreads = [root(R.vector(variance)) for variance in variances]
    else:
        spreads = sample.spreads.tolist()
    if constant := [label for label, s in zip(names_of(V, ""), spreads, strict=True) if s == 0]:
        raise InvalidData(
            f"column {some(constant)} of {sample.observed.what} is constant, so it cannot be "
            "scaled to variance 1. Drop it."
        )
    return scaling(V, [1 / s for s in spreads])


def standardize(data: Any, *, weights: Any = None) -> Vector[Power[Any]]:
    """The deviations in units of their standard deviations: an element of Vⁿ.

    >>> gf.standardize([[1, 10], [2, 30], [3, 20]])
    ⟨(-1, -1), (0, 1), (1, 0)⟩ ∈ V³
    """
    x = sample_of(Observations(data), weights)
    _require_few_roots(x.n * x.V.dim, x)
    return entrywise(standardizer(x), x.n)(x.deviations)


def correlation(data: Any, other: Any = None, *, weights: Any = None) -> Map[Any, Any]:
    """V* → V, the covariance of the standardized data. With `other` ∈ Wⁿ it is W* → V.

    >>> gf.correlation([[1, 10], [2, 30], [3, 20]])
    [  1  1/2]
    [1/2    1] : V* → V
    """
    x, y, Sigma = _covariance(data, other, weights)
    _require_few_roots(x.V.dim * y.V.dim, x, y)
    r = standardizer(x) @ Sigma @ standardizer(y).dual
    if not (isinstance(x, FloatSample) or isinstance(y, FloatSample)):
        return r
    # Cosines cannot exceed 1, though rounding may say so.
    cosines = np.clip(r.to_numpy(), -1, 1)
    if y is x:
        cosines = (cosines + cosines.T) / 2
        np.fill_diagonal(cosines, 1)
    return measured(r.space, cosines, 2.0**-51)


def mahalanobis(data: Any, points: Any = None, *, weights: Any = None) -> Vector[Power[Scalars]]:
    """How far each observation, or each of some other `points`, lies from the mean, under Σ⁻¹.

    A singular Σ measures only in the flat that holds the data, and refuses points outside it.

    >>> gf.mahalanobis([[1, 10], [2, 30], [3, 20]], [[2, 20], [4, 30]])
    ⟨0, 2⟩ ∈ ℝ²
    """
    x = sample_of(Observations(data), weights)
    if not isinstance(x.V.dim, int):
        x.observed.require_data()
    new = x.observed if points is None else Observations(points, "the points", x.V)
    if isinstance(x, FloatSample) or FLOATS in (new.domain, x.mean.term.facts.domain):
        white = x.scores(x.coroot, None if points is None else new)
        _require_in_the_flat(_adds_no_rank(x, new))
        return measured(R**new.n, np.linalg.norm(entries(white), axis=1))
    d = x.about_the_mean(new.sequence)
    _require_in_the_flat(span_of(d) <= x.covariance.image)
    _require_few_roots(new.n, x)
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


def _adds_no_rank(x: Sample, new: Observations) -> bool:
    """Whether, by the rank rule, the new observations lie in the flat of the old ones."""
    if x.Z.dim == x.V.dim or (new is x.observed and x.weights is None):
        return True
    from gelfand.numerics.signals.moments import Cloud

    (old, precision), (more, finer) = x.observed.floats(), new.floats()
    old = old if x.weights is None else old[x.weights.to_numpy() > 0]
    both = Cloud(np.vstack([old, more]), None, np.maximum(precision, finer), new.what)
    return len(both.pivots) <= int(x.Z.dim)

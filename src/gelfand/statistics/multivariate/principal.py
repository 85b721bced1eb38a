"""Principal components and whitening, both read off the root L : Z → V of the covariance.

An inner product on V gives L a singular value decomposition, L = A ∘ σ ∘ Q†.

    PCA                 A†              with axes A and variances σ²
    PCA whitening       Q† ∘ L⁺         which is σ⁻¹ ∘ A†: rotate, then scale
    ZCA whitening       A ∘ Q† ∘ L⁺     which is Σ^(−1/2): and rotate back
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, overload

import numpy as np

from gelfand.core.constructors import Power
from gelfand.core.measured import E, F
from gelfand.core.spaces import Euclidean, Form, R, Scalars, require_inner_product
from gelfand.core.vectors import Map, Vector
from gelfand.errors import InvalidData, Undecided, require_made, some
from gelfand.interop.cells import spelled
from gelfand.interop.tables import Table, is_table
from gelfand.linear.forms import Metrized
from gelfand.numerics.protocol import Array
from gelfand.statistics.multivariate.axes import first_axes, numbered_svd, scaling
from gelfand.statistics.multivariate.components import Components
from gelfand.statistics.multivariate.moments import standardizer
from gelfand.statistics.multivariate.observations import Observations, Observed, Weights, X, Y
from gelfand.statistics.multivariate.sample import Sample, White, from_computed
from gelfand.statistics.options import one_of
from gelfand.theory.metrics import adjoint, pinv

Principal: TypeAlias = Euclidean[Literal["PC"]]

_TINY = 2.0**-16  # A component this much narrower than the widest has lost 5 digits to it.


class PrincipalComponents(Components[X, Principal]):
    """What `pca` gives: one component for each dimension that the data span, the widest first.

    >>> gf.pca([[1, 2], [2, 1], [3, 5], [5, 3], [7, 7]])
    principal components of 5 observations, rank 2 : V → PC
         variance  share   cumulative
    PC1  10.35     89.22%  89.22%
    PC2  1.25      10.78%  100.00%
    """

    _title = "principal components"

    variances: Vector[Power[Scalars]]
    """⟨σ₁², …⟩, the variances of the scores."""
    proportions: Vector[Power[Scalars]]
    """The share of the total variance that each explains."""
    axes: Map[Principal, X]
    """A : PC → V, an isometry. Under `scale`, it is in units of standard deviations."""
    loadings: Map[Principal, X]
    """A ∘ σ : PC → V. Under `scale`, its entries are the correlations with the variables."""

    def __init__(self, x: Sample[X], metric: object, scale: bool, count: int | None) -> None:
        require_made(x, Sample, "pca(x)")
        units = standardizer(x, x.spreads.tolist()) if scale else x.V.identity()
        enter, leave = _measuring(x.V, "PCA", metric, scale)
        A, sigma, Q = numbered_svd(enter @ units @ x.root, "PC")
        first = first_axes(A.domain, count)
        A, kept, Q = A @ first, sigma[: first.domain.dim], Q @ first
        forth = _to_relative_accuracy(adjoint(A) @ enter @ units, x, kept, Q, enter @ units)
        self.axes = leave @ A
        self.loadings = self.axes @ scaling(A.domain, kept)
        self.variances = from_computed(R ** len(kept), kept**2)
        self.proportions = from_computed(R ** len(kept), kept**2 / (sigma @ sigma))
        back = scaling(x.V, x.spreads) @ self.axes if scale else self.axes
        super().__init__(x, forth, back)

    def _summary(self) -> dict[str, Sequence[str]]:
        shares = np.asarray(self.proportions)
        return {
            "variance": [f"{value:.6g}" for value in np.asarray(self.variances)],
            "share": [f"{share:.2%}" for share in shares],
            "cumulative": [f"{share:.2%}" for share in shares.cumsum()],
        }


def _to_relative_accuracy(
    forth: Map[X, Principal], x: Sample[X], sigma: Array, Q: Map[Principal, White], enter: Map[X, E]
) -> Map[X, Principal]:
    """A†, with σ ∘ Q† ∘ L⁺ in its place for the components that are tiny only through their units.

    The two are equal. But the first errs by a little of the widest component, and the second by a
    little of each component, times the condition number of the standardized data.
    """
    if sigma[-1] > _TINY * sigma[0]:
        return forth
    white = _white(x, Q, enter)
    condition = np.linalg.norm(white.to_numpy() * x.spreads)
    tiny, K = condition * sigma < sigma[0], forth.codomain
    return scaling(K, ~tiny) @ forth + scaling(K, tiny * sigma) @ white


def _measuring(
    V: X, user: str, metric: object = None, standardized: bool = False
) -> tuple[Map[X, Any], Map[Any, X]]:
    """The way from V to the space in which lengths are measured, and the way back."""
    if standardized and metric is not None:
        raise InvalidData("give scale=True or a metric, not both: scaling is a choice of metric")
    if standardized and not (V.has_inner_product and V.form(Form.GRAM) is None):
        metric = np.eye(V.dim)
    if metric is None:
        require_inner_product(V, user)
        return V.identity(), V.identity()
    if is_table(metric):
        metric = _by_names(Table(metric, "the metric"), V.labels)
    measuring = Metrized(V, metric)
    return measuring.enter, measuring.leave


def _by_names(metric: Table, labels: Sequence[str] | None) -> Array:
    """Its matrix in the order of some labels. Rows without an index are named as its columns."""
    gram = metric.numbers(labels or metric.names).values
    rows = metric.names if metric.rows is None else [*map(spelled, metric.rows)]
    if not labels or len(rows) != len(gram):
        return gram
    if absent := [label for label in labels if label not in rows]:
        raise InvalidData(f"the rows of the metric lack {some(absent)}; they are {some(rows)}")
    return gram[[rows.index(label) for label in labels]]


def pca(
    data: Observed[X],
    scale: bool = False,
    *,
    components: int | None = None,
    weights: Weights = None,
    metric: object = None,
) -> PrincipalComponents[X]:
    """The orthonormal axes PC → V along which the data are uncorrelated.

    Lengths are those of V, or of `metric` (a map V → V*, or its matrix). With `scale` they are in
    standard deviations of each column. `components` keeps only the first so many.

    >>> found = gf.pca([[1, 2], [2, 1], [3, 5], [5, 3], [7, 7]])
    >>> found.variances
    ⟨10.35, 1.25⟩ ∈ ℝ²
    >>> found.axes.to_numpy().round(3)
    array([[ 0.707,  0.707],
           [ 0.707, -0.707]])
    """
    if not isinstance(scale, bool | np.bool_):
        raise InvalidData(f"scale is True or False, not {scale!r}; did you mean components=?")
    x = Sample(Observations(data), weights).varying()
    return PrincipalComponents(x, metric, bool(scale), components)


class Whitening(Components[X, Y]):
    """What `whiten` gives. The covariance of its scores is a projection, of the data's rank.

    >>> gf.whiten([[1, 2], [2, 4], [4, 8]], "pca")
    whitening of 3 observations, rank 1 : V → Z
    """

    _title = "whitening"


def principal_whitening(x: Sample[X], count: int | None = None) -> Whitening[X, White]:
    """The first `count` principal components, each scaled to variance 1."""
    enter, _ = _measuring(x.V, "principal components")
    _, _, Q = numbered_svd(enter @ x.root, "Z")
    Q = Q @ first_axes(Q.domain, count)
    return Whitening(x, _white(x, Q, enter), x.root @ Q)


def _white(x: Sample[X], Q: Map[F, White], enter: Map[X, E]) -> Map[X, F]:
    """Q† ∘ L⁺, with lengths measured after `enter`. It whitens whatever the columns' units."""
    if x.Z.dim == x.V.dim:
        return adjoint(Q) @ x.coroot
    white = adjoint(Q) @ (pinv(enter @ x.root) @ enter)
    error, least = (np.linalg.norm(f.to_numpy() * x.noise) for f in (white, x.coroot))
    # Rounding would swamp scores of variance 1, and another left inverse would do far better.
    if error > max(1, 100 * least):
        raise Undecided(
            "some columns depend on others, and their rounding is larger than the spread of the "
            "rest, so the narrow axes would follow that rounding. Standardize the data first, "
            "or drop the dependent columns."
        )
    return white


@overload
def whiten(
    data: Observed[X], form: Literal["zca"] = "zca", *, weights: Weights = None
) -> Whitening[X, X]: ...
@overload
def whiten(
    data: Observed[X], form: Literal["pca"], *, weights: Weights = None
) -> Whitening[X, White]: ...
def whiten(data: Observed[X], form: str = "zca", *, weights: Weights = None) -> object:
    """Make the data uncorrelated and of variance 1, in every direction in which they vary.

    The ZCA form Σ^(−1/2) : V → V moves the data least. The PCA form V → Z has one coordinate for
    each principal component.

    >>> white = gf.whiten([[1, 2], [2, 1], [3, 5], [5, 3], [7, 7]])
    >>> gf.isclose(gf.covariance(white.scores), gf.sharp(white.space))
    True
    """
    chosen = one_of(form, "the form of whitening", "zca", "pca")
    x = Sample(Observations(data), weights).varying()
    if chosen == "pca":
        return principal_whitening(x)
    enter, _ = _measuring(x.V, "whitening")
    A, _, Q = numbered_svd(enter @ x.root, "Z")
    return Whitening(x, A @ _white(x, Q, enter), (x.root @ Q) @ adjoint(A))

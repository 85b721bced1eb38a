"""Canonical correlations: the principal angles between two sets of variables.

The centred variables of x span one subspace of ℝⁿ, and those of y another. Whitening gives each an
orthonormal basis, and in those the cross-covariance has the cosines as its singular values.
"""

from __future__ import annotations

from functools import cached_property
from typing import Generic, Literal, TypeAlias

import numpy as np

from gelfand.core.constructors import A, B, Hom, Power
from gelfand.core.spaces import Euclidean, R, Scalars
from gelfand.core.vectors import Map, Vector
from gelfand.errors import require_made
from gelfand.numerics.float64 import EPSILON
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable
from gelfand.statistics.multivariate.axes import convention, numbered, numbered_svd, unit_free
from gelfand.statistics.multivariate.components import Components
from gelfand.statistics.multivariate.observations import Observations, Observed, Weights, X, Y
from gelfand.statistics.multivariate.sample import Sample, White, from_computed
from gelfand.theory.metrics import adjoint, flat

Variates: TypeAlias = Euclidean[Literal["CV"]]


class CanonicalCorrelation(Printable, Generic[A, B]):
    """What `cca` gives. Score k of `x` correlates with score k of `y`, and with no other.

    >>> found = gf.cca([[1, 0], [0, 1], [1, 1], [3, 2]], [1, 2, 4, 5])
    >>> found.x
    components of 4 observations, rank 2 : V → CV
    """

    correlations: Vector[Power[Scalars]]
    """The cosines, largest first. There are as many as the smaller of the two ranks."""

    def __init__(self, x: Sample[A], y: Sample[B]) -> None:
        require_made(x, Sample, "cca(x, y)")
        u, v = x.scores(x.coroot), y.scores(y.coroot)
        cross = x.pairing(u, v) @ flat(y.Z)
        cross = from_computed(cross.space, cross.to_numpy(), EPSILON)  # Its entries are cosines.
        left, cosines, right = numbered_svd(cross, "CV")
        K = numbered("CV", min(x.Z.dim, y.Z.dim))
        cosines = np.pad(np.minimum(cosines, 1), (0, K.dim - len(cosines)))
        left, right = _completed(left, K), _completed(right, K)
        turn = convention(unit_free(x, x.root @ left), cosines)
        self.x, self.y = _variates(x, left @ turn), _variates(y, right @ turn)
        self.correlations = from_computed(R**K.dim, cosines, EPSILON)

    @cached_property
    def angles(self) -> Vector[Power[Scalars]]:
        """The principal angles in radians. They come from the chords, to keep small ones."""
        gaps = self.x.scores - self.y.scores
        chords = np.sqrt(self.x.sample.pairing(gaps, gaps).to_numpy().diagonal())
        return from_computed(self.correlations.space, 2 * np.arcsin(chords / 2), EPSILON)

    def describe(self) -> Notation:
        values = tables.row(np.asarray(self.correlations), brackets="⟨⟩")
        title = notation.name("canonical correlations")
        return notation.Template("{0} {1}", r"{0}\ {1}")(title, values)


def _completed(isometry: Map[Variates, White], K: Variates) -> Map[Variates, White]:
    """K → Z: its axes, and then some orthogonal to them, for the correlations that are 0."""
    Z, axes = isometry.codomain, isometry.to_numpy()
    if isometry.domain.dim < K.dim:
        rest = from_computed(Hom(Z, Z), np.eye(Z.dim) - axes @ axes.T, EPSILON)
        axes = np.hstack([axes, numbered_svd(rest, "rest")[0].to_numpy()])
    return from_computed(Hom(K, Z), axes[:, : K.dim], EPSILON)


def _variates(x: Sample[A], isometry: Map[Variates, White]) -> Components[A, Variates]:
    return Components(x, adjoint(isometry) @ x.coroot, x.root @ isometry)


def cca(x: Observed[X], y: Observed[Y], *, weights: Weights = None) -> CanonicalCorrelation[X, Y]:
    """The pairs of variables, one made from x ∈ Vⁿ and one from y ∈ Wⁿ, that correlate most.

    Neither V nor W needs an inner product. Each variable has variance 1.

    >>> gf.cca([[1, 0], [0, 1], [1, 1], [3, 2]], [1, 2, 4, 5])
    canonical correlations ⟨0.914529⟩
    """
    first = Sample(Observations(x, "x"), weights)
    second = Sample(first.observed.beside(y, "y", "W"), first.weights)
    return CanonicalCorrelation(first.varying(), second.varying())

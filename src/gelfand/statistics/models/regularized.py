"""Ridge regression and the truncated SVD: estimates that trade bias for variance.

Both prefer short maps, so they need an inner product on V. Neither has standard errors or tests.

    ridge            adds a trial f(eⱼ) = 0 of weight λ for each vector of an orthonormal basis
    truncated SVD    constrains f to vanish on the directions that the inputs explore least
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

import numpy as np

from gelfand.core.arrows import read_in
from gelfand.core.constructors import A, Hom, Power
from gelfand.core.coordinates import entries
from gelfand.core.measured import E
from gelfand.core.spaces import Form, R, Scalars, require_inner_product
from gelfand.core.vectors import Dual, Map, Scalar, Vector
from gelfand.errors import InvalidData, Undecided
from gelfand.linear.least_squares import (
    LeastSquares,
    Reals,
    concatenated,
    some_columns,
    some_entries,
)
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.estimation import Estimation
from gelfand.statistics.models.layout import Labelled, table
from gelfand.statistics.models.weights import Weighting
from gelfand.statistics.options import whole_number
from gelfand.statistics.report import Grid, Report, Reported
from gelfand.theory.metrics import sharp
from gelfand.theory.sums import columns, entrywise, repeat

_WIDE = 500  # beyond so many coefficients, fewer trials than that make the dual problem the cheaper
_TIED = 2.0**-40  # singular values this near may differ by rounding alone


@dataclass(frozen=True, eq=False, repr=False)
class Regularized(Reported, Generic[A, E]):
    """A biased estimate for the data of `source`. `df` is the trace of its map y ↦ fitted."""

    source: Estimation[A, E]
    estimate: Map[A, E]
    df: float
    method: str

    def _mean(self, inputs: Vector[Power[A]], offset: Vector[Power[E]] | None) -> Vector[Power[E]]:
        values = entrywise(self.estimate, inputs.space.n)(inputs)
        return values if offset is None else values + offset

    @cached_property
    def fitted(self) -> Vector[Power[E]]:
        """x^^(estimate), which is shorter than the projection of y."""
        return self._mean(self.source.experiment.inputs, self.source.offset)

    @cached_property
    def residual(self) -> Vector[Power[E]]:
        """y − fitted."""
        return self.source.observed - self.fitted

    @property
    def params(self) -> Labelled:
        """The coefficients, (p,) or (p, q)."""
        return self.source.layout.per_coefficient(self.estimate.dual.to_numpy())

    def predict(self, new: object) -> Labelled:
        """The estimate at new inputs."""
        trials = self.source.layout.new_trials(new)
        mean = table(self._mean(trials.inputs, trials.offset))
        return self.source.layout.by_response(trials.spread(mean), trials.rows)

    def report(self) -> Report:
        layout = self.source.layout
        coefficients = zip(layout.coefficients, self.estimate.dual.to_numpy(), strict=True)
        grid = Grid(layout.responses, [((name,), list(row)) for name, row in coefficients])
        return Report([f"{self.method}, {self.df:.6g} effective df", grid, *layout.remarks])


def _require_free(fit: Estimation[A, E], user: str) -> None:
    require_inner_product(fit.experiment.V, user)
    if fit.experiment._known is not None:
        raise InvalidData(f"{user} cannot be combined with constraints or zero variances")


def _orthonormal(V: Any, dtype: type) -> Vector[Power[Any]]:
    """An orthonormal basis of V, as a sequence: the reference basis, if that is one."""
    if V.form(Form.GRAM) is not None:
        return Power(V, V.dim).vector(np.linalg.cholesky(sharp(V).to_numpy()).T)
    return Power(V, V.dim).vector(np.eye(V.dim, dtype=dtype))


def ridge(fit: Estimation[A, E], penalty: Scalar) -> Regularized[A, E]:
    """The map that minimizes ‖residual‖² + penalty · ‖f‖². V needs an inner product.

    The intercept of a formula is not penalized, and nothing is standardized.

    >>> gf.least_squares([[1], [1]], [1, 3]).ridge(1).estimate
    [4/3] : V → ℝ
    """
    _require_free(fit, "ridge")
    weight = R.vector(penalty)
    if not weight > 0:
        raise InvalidData(f"the penalty must be positive, not {weight}")
    experiment, method = fit.experiment, f"ridge with penalty {weight}"
    V, W, n = experiment.V, experiment.W, experiment.n
    free = [k for e in fit.layout.effects or () if not e.variables for k in e.coordinates]
    if V.dim > max(n, _WIDE):
        return Regularized(fit, *_dual_ridge(fit, weight, free), method)
    basis = _orthonormal(V, experiment.inputs.term.facts.domain.dtype)
    basis = some_entries(basis, [k for k in range(V.dim) if k not in free])
    k = basis.space.n
    metric = _extended(experiment._weighting, weight, k).metric
    both = LeastSquares(columns(concatenated(experiment.inputs, basis)), metric)
    found = both.solve(columns(concatenated(fit.unexplained, Power(W, k).zero())))
    # The leverages add up to dim V, and the made-up trials take their share.
    df = V.dim - float(weight) * both.variances(basis).to_numpy().sum()
    return Regularized(fit, experiment._map(found.point), float(df), method)


def _extended(trials: Weighting, weight: Vector[Scalars], k: int) -> Weighting:
    """Some trials together with k more, which are independent and have this weight."""
    n = trials.n
    if trials.is_diagonal:
        return Weighting(n + k, weights=concatenated(trials.weights, repeat(R, k)(weight)))
    first = entries(trials.covariance)
    whole = np.zeros((n + k, n + k), dtype=first.dtype)
    whole[:n, :n] = first
    np.fill_diagonal(whole[n:, n:], (1 / weight).as_entry())
    return Weighting(n + k, covariance=whole)


def _dual_ridge(
    fit: Estimation[A, E], weight: Vector[Scalars], free: list[int]
) -> tuple[Map[A, E], float]:
    """β = X† (X X† + λ Σ)⁻¹ y, in n × n memory and not p × p. Free columns are fitted apart."""
    experiment = fit.experiment
    dual: Any = experiment.V.dual  # which was seen to have an inner product
    X, y = columns(experiment.inputs), columns(fit.unexplained)
    spared = experiment._problem.on(free)
    rest = spared.residual(X)
    back = read_in(Hom(X.codomain.dual, dual), sharp(dual) @ rest.dual)
    kernel = rest @ back
    problem = LeastSquares(kernel + weight * experiment._weighting.covariance)
    coefficients = back @ problem.solve(spared.residual(y)).point
    if free:
        places = Hom(R ** len(free), dual).vector(np.equal.outer(range(dual.dim), free).tolist())
        coefficients = coefficients + places @ spared.solve(y - X @ coefficients).point
    df = len(free) + np.trace(problem.solve(kernel).point.to_numpy())
    return experiment._map(coefficients), float(df)


def _singular_directions(fit: Estimation[A, E]) -> tuple[Array, Map[Reals, Dual[A]]]:
    """The singular values of V* → ℝⁿ, falling, and its right singular vectors."""
    from scipy.linalg import svd

    trials, dual = fit.experiment._weighting, fit.experiment.V.dual
    X, frame = table(fit.experiment.inputs), None
    if dual.form(Form.GRAM) is not None:
        frame = table(_orthonormal(dual, float)).T
        X = X @ frame
    if trials.metric is not None and trials.is_diagonal:
        X *= np.sqrt(trials.precisions)
    elif trials.metric is not None:
        X = np.linalg.cholesky(trials.metric.to_numpy()).T @ X
    _, values, rows = svd(X, full_matrices=False, lapack_driver="gesvd")
    return values, Hom(R ** len(values), dual).vector(rows.T if frame is None else frame @ rows.T)


def truncated_svd(fit: Estimation[A, E], rank: int) -> Regularized[A, E]:
    """The fit along the design's leading singular directions. V needs an inner product.

    >>> gf.least_squares([[2, 0], [0, 1]], [4, 3]).truncated_svd(1).params
    array([2., 0.])
    """
    _require_free(fit, "truncated_svd")
    experiment = fit.experiment
    rank = whole_number(rank, "the rank", 0, fit.rank)
    values, directions = _singular_directions(fit)
    if 0 < rank < fit.rank and values[rank - 1] - values[rank] <= _TIED * values[rank - 1]:
        raise Undecided(
            f"singular values {rank} and {rank + 1} are equal, so no directions are the leading "
            f"{rank}. Choose a rank at which they drop."
        )
    leading = some_columns(directions, range(rank))
    problem = LeastSquares(columns(experiment.inputs) @ leading, experiment._weighting.metric)
    coefficients = leading @ problem.solve(columns(fit.unexplained)).point
    estimate = experiment._map(coefficients)
    return Regularized(fit, estimate, float(rank), f"SVD truncated at rank {rank}")

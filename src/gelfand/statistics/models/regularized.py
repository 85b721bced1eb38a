"""Ridge regression and the truncated SVD: estimates that trade bias for variance.

Both prefer short maps, so they need an inner product on V. Neither has standard errors or tests.

    ridge            adds a trial f(eⱼ) = 0 of weight λ for each vector of an orthonormal basis
    truncated SVD    constrains f to vanish on the directions that the inputs explore least
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic

import numpy as np

from gelfand.core.constructors import A, Hom, Power
from gelfand.core.coordinates import entries
from gelfand.core.measured import E
from gelfand.core.spaces import Form, R, VectorSpace, require_inner_product
from gelfand.core.vectors import Map, Vector, element
from gelfand.errors import InvalidData, Undecided
from gelfand.linear.least_squares import LeastSquares, joined, some_columns, some_entries
from gelfand.numerics.domains import FLOATS
from gelfand.numerics.protocol import Array
from gelfand.statistics.models.layout import table
from gelfand.statistics.models.report import Grid, Report, Reported
from gelfand.statistics.models.summary import remarks
from gelfand.statistics.options import whole_number
from gelfand.theory.metrics import sharp
from gelfand.theory.sums import columns, entrywise, repeat

if TYPE_CHECKING:
    from gelfand.statistics.models.fit import Fit

_WIDE = 500  # beyond so many coefficients, fewer trials than that make the dual problem the cheaper


@dataclass(frozen=True, eq=False, repr=False)
class Regularized(Reported, Generic[A, E]):
    """A biased estimate for the data of `source`. `df` is the trace of its map y ↦ fitted."""

    source: Fit[A, E]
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
    def params(self) -> Any:
        """The coefficients, (p,) or (p, q)."""
        return self.source.layout.per_coefficient(self.estimate.dual.to_numpy())

    def predict(self, new: Any) -> Any:
        """The estimate at new inputs."""
        trials = self.source.layout.new_trials(new)
        mean = table(self._mean(trials.inputs, trials.offset))
        return self.source.layout.by_response(trials.spread(mean), trials.rows)

    def report(self) -> Report:
        layout = self.source.layout
        coefficients = zip(layout.coefficients, self.estimate.dual.to_numpy(), strict=True)
        grid = Grid(layout.responses, [((name,), list(row)) for name, row in coefficients])
        return Report([f"{self.method}, {self.df:.6g} effective df", grid, *remarks(layout)])


def _require_free(fit: Fit[Any, Any], user: str) -> None:
    require_inner_product(fit.experiment.V, user)
    if fit.experiment.known is not None:
        raise InvalidData(f"{user} cannot be combined with constraints or zero variances")


def _sharp(V: Any) -> Vector[Any]:
    """♯ : V* → V, for a space whose inner product was checked at run time."""
    return sharp(V)


def _orthonormal(V: VectorSpace, is_float: bool) -> Vector[Any]:
    """An orthonormal basis of V, as a sequence: the reference basis, if that is one."""
    if V.form(Form.GRAM) is not None:
        return Power(V, V.dim).vector(np.linalg.cholesky(_sharp(V).to_numpy()).T)
    return Power(V, V.dim).vector(np.eye(V.dim, dtype=float if is_float else object))


def ridge(fit: Fit[A, E], penalty: Any) -> Regularized[A, E]:
    """Least squares on the trials together with one made-up trial for each direction of V."""
    from gelfand.statistics.models.experiment import Experiment

    _require_free(fit, "ridge")
    weight = R.vector(penalty)
    if not weight > 0:
        raise InvalidData(f"the penalty must be positive, not {weight}")
    experiment, method = fit.experiment, f"ridge with penalty {weight}"
    V, W, n = experiment.V, experiment.W, experiment.n
    free = [k for e in fit.layout.effects or () if not e.variables for k in e.coordinates]
    if V.dim > max(n, _WIDE):
        return Regularized(fit, *_dual_ridge(fit, weight, free), method)
    basis = _orthonormal(V, experiment.inputs.term.facts.domain is FLOATS)
    basis = some_entries(basis, [k for k in range(V.dim) if k not in free])
    inputs, k = joined(experiment.inputs, basis), basis.space.n
    if experiment.is_diagonal:
        both = Experiment(inputs, W, weights=joined(experiment.weights, repeat(R, k)(weight)))
    else:
        both = Experiment(inputs, W, covariance=_beside(experiment.trial_covariance, 1 / weight, k))
    estimate = both.fit(joined(fit.unexplained, Power(W, k).zero())).estimate
    # The leverages add up to dim V, and the made-up trials take their share.
    df = V.dim - float(weight) * both.scalar_problem.variances(basis).to_numpy().sum()
    return Regularized(fit, estimate, float(df), method)


def _beside(covariance: Vector[Any], variance: Vector[Any], k: int) -> Array:
    """The covariance of some trials together with k more, which are independent."""
    first = entries(covariance)
    whole = np.zeros((len(first) + k,) * 2, dtype=first.dtype)
    whole[: len(first), : len(first)] = first
    np.fill_diagonal(whole[len(first) :, len(first) :], variance.as_entry())
    return whole


def _dual_ridge(fit: Fit[A, E], weight: Vector[Any], free: list[int]) -> tuple[Map[A, E], float]:
    """β = X† (X X† + λ Σ)⁻¹ y, in n × n memory and not p × p. Free columns are fitted apart."""
    experiment, dual = fit.experiment, fit.experiment.V.dual
    X, y = columns(experiment.inputs), columns(fit.unexplained)
    spared = experiment.scalar_problem.on(free)
    rest = spared.residual(X)
    back = element(Hom(X.codomain.dual, dual), (_sharp(dual) @ rest.dual).term)
    kernel = rest @ back
    problem = LeastSquares(kernel + weight * experiment.trial_covariance)
    coefficients = back @ problem.solve(spared.residual(y)).point
    if free:
        places = Hom(R ** len(free), dual).vector(np.equal.outer(range(dual.dim), free).tolist())
        coefficients = coefficients + places @ spared.solve(y - X @ coefficients).point
    df = len(free) + np.trace(problem.solve(kernel).point.to_numpy())
    return element(experiment.parameter_space, coefficients.dual.term), float(df)


def truncated_svd(fit: Fit[A, E], rank: int) -> Regularized[A, E]:
    """Least squares over the span of the design's first `rank` right singular vectors."""
    _require_free(fit, "truncated_svd")
    experiment = fit.experiment
    rank = whole_number(rank, "the rank", 0, fit.rank)
    values, directions = experiment.scalar_problem.singular_directions()
    if 0 < rank < fit.rank and values[rank - 1] - values[rank] <= 2.0**-40 * values[rank - 1]:
        raise Undecided(
            f"singular values {rank} and {rank + 1} are equal, so no directions are the leading "
            f"{rank}. Choose a rank at which they drop."
        )
    leading = some_columns(directions, range(rank))
    problem = LeastSquares(columns(experiment.inputs) @ leading, experiment.trial_metric)
    coefficients = leading @ problem.solve(columns(fit.unexplained)).point
    estimate = element(experiment.parameter_space, coefficients.dual.term)
    return Regularized(fit, estimate, float(rank), f"SVD truncated at rank {rank}")

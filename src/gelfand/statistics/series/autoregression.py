"""Autoregression: an experiment whose inputs are the outputs' own past.

    xₜ = c + A₁ xₜ₋₁ + … + Aₖ xₜ₋ₖ + noise

The input at time t is (1, ⟨xₜ₋₁, …, xₜ₋ₖ⟩) ∈ ℝ ⊕ Vᵏ, the unknown map is [c, A₁, …, Aₖ], and there
is one trial for each time from k on. The companion map Vᵏ → Vᵏ moves the past on by one step.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any, Generic, Literal

import numpy as np
from numpy.typing import ArrayLike

from gelfand.core.constructors import DirectSum, Power
from gelfand.core.coordinates import entries, from_entries
from gelfand.core.measured import E
from gelfand.core.spaces import R, Scalars, require_inner_product
from gelfand.core.vectors import Dual, Map, Vector
from gelfand.errors import InvalidData, NotEstimable, require_made
from gelfand.evaluate import intake, realize
from gelfand.linear.sequences import length
from gelfand.numerics.domains import FLOATS, Domain
from gelfand.numerics.protocol import Array
from gelfand.numerics.signals import lagged
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable
from gelfand.statistics.distributions import t_critical
from gelfand.statistics.models.experiment import Experiment
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import Layout, rows_of, table
from gelfand.statistics.multivariate.observations import Observations, Observed, Outputs
from gelfand.statistics.multivariate.sample import Sample, from_computed
from gelfand.statistics.options import one_of, whole_number
from gelfand.statistics.series.clock import in_time
from gelfand.statistics.series.correlations import usual_lags
from gelfand.theory.gelfand import Lifted, lift
from gelfand.theory.sums import tupled

_MARGIN = 1e-7  # Rounding moves a double root by the square root of the precision.


class _LagLayout(Layout[Any, Any]):
    """Calls the coefficients const, L1.x, L2.x, …."""

    @property
    def coefficients(self) -> tuple[str, ...]:
        lags = range(1, 1 + (self.V.dim - 1) // self.W.dim)
        return ("const", *(f"L{lag}.{name}" for lag in lags for name in self.responses))


class Autoregression(Printable, Generic[E]):
    """What `autoregression` gives. `fit` is the regression, with all of its inference.

    >>> model = gf.autoregression([0, 1, 1, 2, 3, 5, 8, 13], 2)
    >>> model.coefficients, model.is_stable
    (array([1., 1.]), False)
    """

    def __init__(self, series: Observations[E], order: int, criteria: Array | None = None) -> None:
        require_made(series, Observations, "autoregression(series)")
        x, V, n = series.sequence, series.V, series.n
        self.series, self.V, self.order, self.criteria = x, V, order, criteria
        data = realize(x.term)
        self._domain = data.domain
        windows = lagged.windows(rows_of(x), order, data.domain)
        self._past = Power(V, order)
        self._inputs = DirectSum(R, self._past)
        past = intake.Entries(windows, data.domain, data.precision)
        inputs = from_entries(self._inputs ** (n - order), past)
        rows = None if series.rows is None else series.rows[order:]
        layout = _LagLayout(self._inputs, V, rows, series.name or "x")
        self.fit: Fit[Lifted[Power[E]], E] = Fit(Experiment(inputs, V), x[order:], layout)
        if self.fit.rank < self._inputs.dim:
            raise NotEstimable(
                f"the past values depend on one another, so no single model of order {order} fits "
                "best. A series may be constant, be a combination of the others, or follow a "
                "shorter recurrence exactly: leave out that column, or lower the order."
            )

    # Maps

    @cached_property
    def intercept(self) -> Vector[E]:
        """c ∈ V."""
        return self.fit.estimate(lift(self._past.zero()))

    @cached_property
    def _recurrence(self) -> Map[Power[E], E]:
        """[A₁, …, Aₖ] : Vᵏ → V."""
        return self.fit.estimate @ self._inputs.injection(1)

    @cached_property
    def maps(self) -> tuple[Map[E, E], ...]:
        """A₁, …, Aₖ : V → V."""
        return tuple(self._recurrence @ self._past.injection(lag) for lag in range(self.order))

    @cached_property
    def companion(self) -> Map[Power[E], Power[E]]:
        """Vᵏ → Vᵏ, which takes ⟨xₜ₋₁, …, xₜ₋ₖ⟩ to ⟨A₁ xₜ₋₁ + …, xₜ₋₁, …, xₜ₋ₖ₊₁⟩."""
        older = [self._past.projection(lag) for lag in range(self.order - 1)]
        return tupled([self._recurrence, *older]) if self.order else self._past.identity()

    @property
    def noise(self) -> Map[Dual[E], E]:
        """V* → V, the covariance of the noise. Its divisor is the dimension of the error space."""
        return self.fit.residual_covariance

    # Numbers

    def _by_lag(self, values: ArrayLike) -> Array:
        """From a row per input coordinate to a matrix per lag."""
        q = self.V.dim
        matrices = np.array(values)[1:].reshape(self.order, q, q).swapaxes(1, 2)
        return matrices.ravel() if isinstance(self.V, Scalars) else matrices

    @property
    def coefficients(self) -> Array:
        """Lag 1 first: shape (k,) for a flat series, and (k, q, q) for q columns."""
        return self._by_lag(self.fit.params)

    @property
    def standard_errors(self) -> Array:
        """Those of the coefficients, in the same shape."""
        return self._by_lag(self.fit.bse)

    @cached_property
    def spectral_radius(self) -> float:
        """The largest modulus of an eigenvalue of the companion map."""
        return float(np.abs(np.linalg.eigvals(self.companion.to_numpy())).max(initial=0))

    @property
    def is_stable(self) -> bool:
        """Whether a shock dies away: the spectral radius is below 1, by more than rounding."""
        return self.spectral_radius < 1 - _MARGIN

    # The future

    def forecast(self, steps: int) -> Vector[Power[E]]:
        """The expected next values, as an element of V ** steps."""
        steps, q, domain = whole_number(steps, "the number of steps", 1), self.V.dim, self._domain
        A, c = domain.convert(entries(self._recurrence)), domain.convert(entries(self.intercept))
        past = entries(self.series).reshape(-1, q, 1)[length(self.series) - self.order :]
        ahead = lagged.continued(A, c.reshape(q, 1), past, steps, domain)
        return from_computed(Power(self.V, steps), ahead[..., 0])

    def _error_covariances(self, steps: int, domain: Domain) -> Array:
        steps = whole_number(steps, "the number of steps", 1)
        A, noise = domain.convert(entries(self._recurrence)), domain.convert(entries(self.noise))
        return lagged.error_covariances(A, noise, steps, domain)

    def forecast_covariances(self, steps: int) -> list[Map[Dual[E], E]]:
        """V* → V for each step: what the coming noise adds, the coefficients taken as known."""
        totals = self._error_covariances(steps, self._domain)
        return [from_computed(self.noise.space, total) for total in totals]

    def forecast_interval(self, steps: int, alpha: float = 0.05) -> tuple[Array, Array]:
        """Lower and upper bounds for each next value, at level 1 − α under normal noise."""
        centre = np.asarray(self.forecast(steps))
        variances = self._error_covariances(steps, FLOATS).diagonal(axis1=1, axis2=2)
        margin = t_critical(alpha, self.fit.df_resid) * np.sqrt(variances).reshape(centre.shape)
        return centre - margin, centre + margin

    def describe(self) -> Notation:
        state = "stable" if self.is_stable else "not stable"
        title = f"autoregression of order {self.order} on {self.fit.nobs:,} times, {state}"
        layout, values = self.fit.layout, self.fit.estimate.to_numpy().T
        matrix = tables.matrix(values, layout.coefficients, layout.responses)
        return tables.stacked(notation.name(title), [[matrix]])


def _longest(series: Observations[E]) -> int:
    """The highest order that leaves the noise a degree of freedom for each variable."""
    return int((series.n - 1 - series.V.dim) // (series.V.dim + 1))


def _criteria(series: Observations[E], most: int, criterion: str) -> Array:
    """n log det(mean square of the residuals) + a price for each parameter, less its minimum.

    Likelihoods compare only on the same outputs, so every order is fitted to the same n times.
    """
    x, n, q = Sample(series), series.n - most, series.V.dim
    price = 2.0 if criterion == "aic" else np.log(n)
    # The floor keeps the logarithm finite for a series that is exactly constant.
    fits = lagged.log_determinants(table(x.deviations), most, x.noise + np.finfo(float).tiny)
    values = n * fits + price * q * (1 + q * np.arange(most + 1))
    return np.asarray(values - values.min())


def autoregression(
    series: Observed[Outputs],
    order: int | None = None,
    *,
    max_order: int | None = None,
    criterion: Literal["aic", "bic"] = "aic",
) -> Autoregression[Outputs]:
    """Regress a series x ∈ Vⁿ, or several as columns, on a constant and the last `order` values.

    Without an order, the `criterion` picks one up to `max_order`. That is 10 log₁₀ n by default, or
    less, so as to keep five times for each coefficient of an equation.

    >>> gf.autoregression([0, 1, 1, 2, 3, 5, 8, 13], 2).forecast(3)
    ⟨21, 34, 55⟩ ∈ ℝ³
    """
    chosen = one_of(criterion, "the criterion", "aic", "bic")
    x = in_time(series)
    require_inner_product(x.V, "an autoregression")
    x.require_data()
    x.require_rows(x.V.dim + 1)
    why = f"A series of {x.n} times cannot determine more."
    if order is not None:
        if max_order is not None:
            raise InvalidData("give an order, or a max_order up to which to choose one, not both")
        return Autoregression(x, whole_number(order, "the order", 0, _longest(x), why))
    if max_order is None:
        max_order = min(usual_lags(x.n), x.n // (5 * x.V.dim), _longest(x))
    criteria = _criteria(x, whole_number(max_order, "max_order", 0, _longest(x), why), chosen)
    return Autoregression(x, int(criteria.argmin()), criteria)

"""The numbers of a fit, named as in statsmodels. Each response is treated on its own.

With s² = ‖residual‖² / dim(error space), the estimate of f(x) has variance s² · variance(x), and
every standard error, interval and diagnostic here is a case of that.
"""

from __future__ import annotations

from functools import cached_property
from typing import Literal

import numpy as np

from gelfand.core.constructors import A
from gelfand.core.measured import E
from gelfand.errors import InvalidData
from gelfand.linear.least_squares import LeastSquares
from gelfand.numerics.protocol import Array
from gelfand.statistics.distributions import Estimates, f_tail, mean_square, ratio
from gelfand.statistics.models.estimation import Estimation
from gelfand.statistics.models.layout import (
    Labelled,
    NewTrials,
    PerResponse,
    diagonal_entries,
    table,
)
from gelfand.statistics.options import one_of
from gelfand.theory.sums import across, columns

_WHOLLY = 1 - 2.0**-40  # a leverage above this is 1, up to rounding


class FitNumbers(Estimation[A, E]):
    """Standard errors, tests of single coefficients, intervals and diagnostics."""

    def _if_estimable(self, values: Array) -> Array:
        if self.rank < len(values):
            values[~self.experiment._problem.determined] = np.nan
        return values

    # The noise

    @property
    def _noise(self) -> Array:
        """s²."""
        return mean_square(self._regression.sums(), self._error_df)

    @property
    def rss(self) -> PerResponse:
        """The residual sum of squares of each response, under the weights."""
        return self.layout.per_response(self._regression.sums())

    @property
    def sigma(self) -> PerResponse:
        """s, the residual standard error."""
        return self.layout.per_response(np.sqrt(self._noise))

    @property
    def llf(self) -> PerResponse:
        """The greatest Gaussian log-likelihood of each response."""
        n, volume = self._error_df + self.rank, self.experiment._weighting.log_determinant / 2
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = np.log(2 * np.pi * self._regression.sums() / n)
        return self.layout.per_response(volume - n / 2 * (spread + 1))

    @property
    def aic(self) -> PerResponse:
        """Akaike's criterion. As in R, the variance counts as a parameter."""
        return -2 * self.llf + 2 * int(self.rank + 1)

    @property
    def bic(self) -> PerResponse:
        """Schwarz's criterion. As in R, the variance counts as a parameter."""
        return -2 * self.llf + float(np.log(self.nobs or np.nan) * (self.rank + 1))

    # Coefficients

    def _coefficients(self) -> Array:
        """f at each vector of V's reference basis, p × q."""
        if self._anchor is None:
            return self._if_estimable(self._regression.coefficients())
        return self._if_estimable(self.representative.dual.to_numpy())

    @cached_property
    def _estimates(self) -> Estimates:
        variances = self._if_estimable(self._regression.variances())[:, None]
        return Estimates(self._coefficients(), variances, self._noise, self._error_df)

    @property
    def params(self) -> Labelled:
        """The coefficients, (p,) or (p, q). One that is not estimable is NaN."""
        return self.layout.per_coefficient(self._coefficients())

    @property
    def bse(self) -> Labelled:
        """The standard errors of the coefficients."""
        return self.layout.per_coefficient(self._estimates.errors)

    @property
    def tvalues(self) -> Labelled:
        """Each coefficient over its standard error."""
        return self.layout.per_coefficient(self._estimates.t)

    @property
    def pvalues(self) -> Labelled:
        """For each coefficient, the two-sided p-value of its being 0."""
        return self.layout.per_coefficient(self._estimates.p)

    def conf_int(self, alpha: float = 0.05) -> Labelled:
        """The lower and upper confidence limits of the coefficients: (p, 2) or (p, q, 2).

        >>> gf.least_squares([[1], [1], [1]], [1, 2, 6]).conf_int().round(2)
        array([[-3.57,  9.57]])
        """
        return self.layout.side_by_side(self._estimates.limits(alpha), self.layout.coefficients)

    def cov_params(self) -> Labelled:
        """The matrix of `covariance`, with NaN for what is not estimable."""
        dispersion = self._if_estimable(self.experiment.dispersion.to_numpy())
        noise = mean_square(self.residual_products.to_numpy(), self._error_df)
        layout = self.layout
        names = [
            name if layout.is_single else f"{response}:{name}"
            for name in layout.coefficients
            for response in layout.responses
        ]
        return layout.labelled(np.kron(self._if_estimable(dispersion.T), noise), names, names)

    # The model as a whole

    @cached_property
    def _explained(self) -> tuple[Array, Array]:
        """The squares that the model explains, and all of them. Both are taken about the null
        model: the constants if the model holds them, or else 0."""
        problem = self.experiment._problem
        y = columns(self.observed if self.offset is None else self.observed - self.offset)
        centred = self.experiment.has_constants
        null = LeastSquares(self.experiment.constants * int(centred), problem.metric)
        whole = diagonal_entries(null.solve(y).squares)
        if self._anchor is not None and not centred:
            whole = np.nan * whole  # the constraints leave no null model to measure against
        model = whole - diagonal_entries(self.residual_products)
        if self._anchor is None and (8 * model < whole).any():
            # This difference of two sums has lost a digit, which the projection itself has not.
            model = diagonal_entries(problem.products(null.residual(y) - columns(self.residual)))
        if self._anchor is None and self.rank == centred:
            model = 0 * whole
        return model, whole

    @property
    def df_model(self) -> int:
        """The dimension of the estimation space beyond the constants, per response."""
        return int(self.rank - self.experiment.has_constants)

    @property
    def rsquared(self) -> PerResponse:
        """cos² of the angle between y and the fit, centred if the model holds the constants."""
        return self.layout.per_response(ratio(*self._explained))

    @property
    def rsquared_adj(self) -> PerResponse:
        """1 − s² / (the mean square of the null model)."""
        null = mean_square(self._explained[1], self.nobs - self.experiment.has_constants)
        return self.layout.per_response(1 - ratio(self._noise, null))

    @property
    def _F(self) -> Array:
        is_nested = self._anchor is None  # otherwise the null model breaks the constraints
        model = mean_square(self._explained[0], self.df_model if is_nested else 0)
        noise = mean_square(diagonal_entries(self.residual_products), self._error_df)
        return ratio(model, noise)

    @property
    def fvalue(self) -> PerResponse:
        """F for the model against the null model of `rsquared`."""
        return self.layout.per_response(self._F)

    @property
    def f_pvalue(self) -> PerResponse:
        """The p-value of `fvalue`."""
        return self.layout.per_response(f_tail(self._F, self.df_model, self._error_df))

    # Trials

    @property
    def fittedvalues(self) -> Labelled:
        """The coordinates of `fitted`."""
        return self.layout.per_trial(table(self.fitted))

    @property
    def resid(self) -> Labelled:
        """The coordinates of `residual`."""
        return self.layout.per_trial(table(self.residual))

    @property
    def leverage(self) -> Labelled:
        """The diagonal of the projection onto the estimation space, for one response."""
        return self.layout.labelled(self.experiment.leverage.to_numpy(), self.layout.rows)

    @cached_property
    def _deletion(self) -> tuple[Array, Array]:
        """For each trial, the standardized residual and the share h of it that the fit absorbs.

        Deleting trial i is adding the direction eᵢ to the estimation space, under any metric.
        """
        experiment, weighting, lowered = self.experiment, self.experiment._weighting, self.residual
        if weighting.metric is not None:
            lowered = across(weighting.operator, experiment.W)(lowered)
        # h is cos² of the angle between eᵢ and the estimation space.
        if weighting.is_diagonal:
            share = table(experiment.leverage)
        else:
            weighed = across(weighting.operator, experiment.V)(experiment.inputs)
            share = table(experiment._problem.variances(weighed)) / weighting.precisions
        share = np.where(share < _WHOLLY, share, np.nan)
        variance = weighting.precisions * (1 - share) * self._noise
        return ratio(table(lowered), np.sqrt(variance)), share

    @property
    def standardized_residuals(self) -> Labelled:
        """Each residual over its standard error: R's rstandard. NaN at leverage 1."""
        return self.layout.per_trial(self._deletion[0].copy())

    @property
    def studentized_residuals(self) -> Labelled:
        """The same with s from the other trials, so that each follows t: R's rstudent."""
        r, df = self._deletion[0], self._error_df
        without = mean_square(np.maximum(df - r**2, 0), max(df - 1, 0))
        return self.layout.per_trial(ratio(r, np.sqrt(without)))

    @property
    def cooks_distance(self) -> Labelled:
        """How far the fitted vector moves when a trial is deleted: ‖change‖² / (rank · s²)."""
        r, share = self._deletion
        return self.layout.per_trial(mean_square(r**2 * share / (1 - share), self.rank))

    # Prediction

    def predict(
        self,
        new: object = None,
        interval: Literal["confidence", "prediction"] | None = None,
        alpha: float = 0.05,
        weights: object = None,
    ) -> Labelled:
        """The estimated mean at new inputs, or at the trials. Each must be estimable.

        With `interval`, the columns are the mean and its lower and upper limits. A prediction
        interval is for a new independent trial, whose weight is given by `weights`.

        >>> fit = gf.least_squares([[1, 0], [1, 1], [1, 2], [1, 3]], [1, 2, 4, 5])
        >>> fit.predict([[1, 4]], interval="prediction").round(2)
        array([[6.5 , 4.35, 8.65]])
        """
        kind = interval is not None and one_of(interval, "interval", "confidence", "prediction")
        experiment, layout = self.experiment, self.layout
        if new is None:
            trials = NewTrials[A, E](experiment.inputs, rows=layout.rows)
            mean = table(self.fitted)
        else:
            trials = layout.new_trials(new)
            self._require_estimable(trials.inputs, trials.label, trials.precisions)
            values = self._at_each(trials.inputs)
            mean = trials.spread(table(values if trials.offset is None else values + trials.offset))
        if not kind:
            return layout.by_response(mean, trials.rows)
        variance = trials.spread(table(experiment._problem.variances(trials.inputs)))
        if kind == "prediction":
            variance = variance + 1 / self._new_weights(trials, weights, new is None)
        limits = Estimates(mean, variance, self._noise, self._error_df).limits(alpha)
        return layout.side_by_side({"fit": mean} | limits, trials.rows)

    def _new_weights(self, trials: NewTrials[A, E], weights: object, are_old: bool) -> Array | int:
        if weights is not None:
            return trials.weights(weights)
        if self.experiment._weighting.metric is None:
            return 1
        if are_old and self.experiment._weighting.is_diagonal:
            return self.experiment._weighting.precisions
        raise InvalidData(
            "the trials differ in precision, so a prediction interval depends on that of the new "
            "trial. Pass weights=, one number or one for each row, on the scale of the fit's."
        )

"""Linear hypotheses. A hypothesis is a subspace H of the estimation space S, and its test is the
piece S ∩ H^⊥ of an analysis of variance: the part of y that the larger model alone can fit.

Equally, it says what f is at some inputs. It can be tested when the trials determine f there.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from gelfand.core.equality import isclose
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, NotEstimable
from gelfand.linear.least_squares import LeastSquares
from gelfand.statistics.models import manova
from gelfand.statistics.models.anova import Piece, Step, error_piece
from gelfand.statistics.models.conditions import conditions
from gelfand.statistics.models.distributions import ratio, t_critical, t_tails
from gelfand.statistics.models.estimation import Estimation
from gelfand.statistics.models.layout import Layout, combination, diagonal_entries, rows_of, table
from gelfand.statistics.models.report import Grid, Report, Reported
from gelfand.theory.subspaces import Subspace, span_of
from gelfand.theory.sums import columns, copair

if TYPE_CHECKING:
    from gelfand.statistics.models.fit import Fit


class Test(Reported):
    """The F test of a smaller model within a larger. With several responses it is Pillai's.

    >>> fit = gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4])
    >>> fit.test([0, 1])
       df  df_resid  sum_sq   F         p
    y   1         1     4.5  27  0.121038
    """

    __test__ = False  # for pytest, which collects classes by this name

    def __init__(self, piece: Piece, df_resid: int, layout: Layout) -> None:
        self.piece, self.df, self.df_resid, self._layout = piece, piece.df, df_resid, layout

    @property
    def space(self) -> Subspace[Any]:
        """The part of the larger estimation space that is orthogonal to the smaller."""
        return self.piece.space

    @property
    def sum_sq(self) -> Any:
        """The squared length of each response's projection onto `space`."""
        return self._layout.per_response(self.piece.squares.copy())

    def multivariate(self, statistic: str = "Pillai") -> manova.Statistic:
        """The test by Pillai, Wilks, Hotelling-Lawley or Roy."""
        return self.piece.multivariate(statistic)

    @property
    def _is_multivariate(self) -> bool:
        return len(self.piece.squares) > 1 and self.df > 0

    @property
    def F(self) -> float:
        """The mean square of the piece over that of the error space."""
        return self.multivariate().F if self._is_multivariate else float(self.piece.F[0])

    @property
    def p(self) -> float:
        """The chance of a larger F under the hypothesis."""
        return self.multivariate().p if self._is_multivariate else float(self.piece.p[0])

    fvalue, pvalue = F, p

    def report(self) -> Report:
        piece = self.piece
        numbers = zip(self._layout.responses, piece.squares, piece.F, piece.p, strict=True)
        rows = [((name,), [self.df, self.df_resid, *rest]) for name, *rest in numbers]
        blocks: list[str | Grid] = [Grid(("df", "df_resid", "sum_sq", "F", "p"), rows)]
        if self._is_multivariate:
            try:
                joint = [((name,), self.multivariate(name)) for name in manova.STATISTICS]
                blocks += ["", Grid(manova.Statistic._fields, joint)]
            except NotEstimable as error:
                blocks += ["", f"Note: {error}"]
        return Report(blocks)


def _between(small: Estimation[Any, Any], large: Estimation[Any, Any]) -> Test:
    """The test for two fits that are known to be nested."""
    experiment, df = large.experiment, large.rank - small.rank
    gain = columns(small.residual - large.residual) * int(df > 0)
    products = experiment.scalar_problem.products(gain)

    def space() -> Subspace[Any]:
        inner, outer = (fit.experiment.scalar_problem.spanning for fit in (small, large))
        both, k = LeastSquares(copair(inner, outer), experiment.trial_metric), inner.domain.dim
        return Step(both, range(k), range(k, k + outer.domain.dim)).space(experiment.W)

    squares = diagonal_entries(products)
    piece = Piece("hypothesis", df, squares, space, lambda: products, error_piece(large))
    return Test(piece, large.error_df, large.layout)


def compare(small: Fit[Any, Any], large: Fit[Any, Any]) -> Test:
    """The F test of one fit within another. It checks that the first model lies in the second.

    >>> data = {"x": [0, 1, 2, 3], "y": [1, 2, 4, 9]}
    >>> round(gf.compare(gf.lm("y ~ x", data), gf.lm("y ~ x + I(x^2)", data)).F, 6)
    20.0
    """
    if not (isinstance(small, Estimation) and isinstance(large, Estimation)):
        raise InvalidData("compare takes two fits, the smaller first")
    _ = small.error_df  # which refuses a fit with Error(), whose strata the test would ignore
    require_nested(small, large)
    return _between(small, large)


def require_nested(small: Estimation[Any, Any], large: Estimation[Any, Any]) -> None:
    """Refuse fits unless they have the same data, and the second can fit all that the first can."""
    if small.nobs != large.nobs or not _agree(small.observed, large.observed):
        raise InvalidData(
            f"the fits have different outputs ({small.nobs} and {large.nobs} trials), so they are "
            "not nested. Fit one response on the same rows; drop rows with missing values first."
        )
    a, b = small.experiment, large.experiment
    is_plain = a.trial_metric is None and b.trial_metric is None
    if not is_plain and not (
        a.is_diagonal == b.is_diagonal
        and _agree(*(e.weights if e.is_diagonal else e.weighing for e in (a, b)))
    ):
        raise InvalidData("the fits have different weights or covariances, so they are not nested")
    if not _lies_in(small, large):
        hint = " The second lies in the first: swap them." if _lies_in(large, small) else ""
        raise InvalidData(
            "the models are not nested: the first can fit something that the second cannot, so no "
            f"F test compares them.{hint or ' Their aic or bic can be compared.'}"
        )


def _agree(u: Vector[Any], v: Vector[Any]) -> bool:
    return u.space == v.space and np.array_equal(u.to_numpy(), v.to_numpy())


def _lies_in(small: Estimation[Any, Any], large: Estimation[Any, Any]) -> bool:
    space = large.experiment.scalar_problem.image
    if not small.experiment.scalar_problem.image <= space:
        return False
    zero = large.observed.space.zero()
    first, second = (zero if fit.known_mean is None else fit.known_mean for fit in (small, large))
    return isclose(first, second) or columns(first - second).image <= space


def test(fit: Fit[Any, Any], hypothesis: object, value: object) -> Test:
    """The test of a hypothesis in any of its forms."""
    inputs, values = conditions(fit, hypothesis, value)
    _require_estimable(fit, inputs)
    return _between(fit.subject_to(inputs, values), fit)


def contrast(fit: Fit[Any, Any], given: object, alpha: float) -> Any:
    """Estimates of f(x) − value, each with its t test."""
    inputs, values = conditions(fit, given, None)
    _require_estimable(fit, inputs)
    estimate = table(fit.at_each(inputs) - values)
    variances = table(fit.experiment.scalar_problem.variances(inputs))
    if (known := fit.experiment.known) is not None:
        # What constraints fix has no variance, but rounding would leave it a little to divide by.
        fixed = span_of(known)
        variances[[inputs[k] in fixed for k in range(len(variances))]] = 0
    se = np.sqrt(variances * error_piece(fit).mean_squares)
    t = np.where(variances > 0, ratio(estimate, se), np.nan)
    margin = t_critical(alpha, fit.error_df) * se
    parts = {"estimate": estimate, "se": se, "t": t, "p": t_tails(t, fit.error_df)}
    limits = {"lower": estimate - margin, "upper": estimate + margin}
    # Only an equation gives a value here, and it gives the same one for every response.
    rows = zip(rows_of(inputs), rows_of(values), strict=True)
    names = [combination([*c, -d[:1].sum()], [*fit.layout.coefficients, ""]) for c, d in rows]
    return fit.layout.side_by_side(parts | limits, names)


def _require_estimable(fit: Fit[Any, Any], inputs: Vector[Any]) -> None:
    """Refuse inputs at which f is not determined, naming the first by its coefficients."""
    names = fit.layout.coefficients
    fit.require_estimable(inputs, lambda k: combination(list(rows_of(inputs)[k]), names))

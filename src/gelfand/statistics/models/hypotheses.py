"""Linear hypotheses. A hypothesis is a subspace H of the estimation space S, and its test is the
piece S ∩ H^⊥ of an analysis of variance: the part of y that the larger model alone can fit.

Equally, it says what f is at some inputs. It can be tested when the trials determine f there.
"""

from __future__ import annotations

from typing import Any, Generic

import numpy as np

from gelfand.core.constructors import A, B, Power
from gelfand.core.equality import isclose
from gelfand.core.measured import E
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData, NotEstimable
from gelfand.linear.least_squares import LeastSquares
from gelfand.statistics.models import manova
from gelfand.statistics.models.anova import Increment, Piece, error_piece
from gelfand.statistics.models.conditions import conditions
from gelfand.statistics.models.distributions import Estimates
from gelfand.statistics.models.equations import combination
from gelfand.statistics.models.estimation import Estimation
from gelfand.statistics.models.layout import Layout, rows_of, table
from gelfand.statistics.models.report import Grid, Report, Reported
from gelfand.theory.subspaces import Subspace, span_of
from gelfand.theory.sums import columns, copair


class Test(Reported, Generic[E]):
    """The F test of a smaller model within a larger. With several responses it is Pillai's.

    >>> fit = gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4])
    >>> fit.test([0, 1])
       df  df_resid  sum_sq   F         p
    y   1         1     4.5  27  0.121038
    """

    __test__ = False  # for pytest, which collects classes by this name

    def __init__(self, piece: Piece[E], df_resid: int, layout: Layout[A, E]) -> None:
        self.piece, self.df, self.df_resid, self._layout = piece, piece.df, df_resid, layout

    @property
    def space(self) -> Subspace[Power[E]]:
        """The part of the larger estimation space that is orthogonal to the smaller."""
        return self.piece.space

    @property
    def sum_sq(self) -> Any:
        """The squared length of each response's projection onto `space`."""
        return self._layout.per_response(self.piece.squares)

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


def between(small: Estimation[A, E], large: Estimation[B, E]) -> Test[E]:
    """The test for two fits that are known to be nested."""
    experiment, df = large.experiment, large.rank - small.rank

    def space() -> Subspace[Power[E]]:
        inner, outer = small.experiment._problem.reduced.f, experiment._problem.reduced.f
        both, k = LeastSquares(copair(inner, outer), experiment._weighting.metric), inner.domain.dim
        return Increment(both, range(k), range(k, k + outer.domain.dim)).space(experiment.W)

    gain = columns(small.residual - large.residual)
    piece = Piece._of(large, "hypothesis", df, gain, space, error_piece(large))
    return Test(piece, large._error_df, large.layout)


def compare(small: Estimation[A, E], large: Estimation[B, E]) -> Test[E]:
    """The F test of one fit within another. It checks that the first model lies in the second.

    >>> data = {"x": [0, 1, 2, 3], "y": [1, 2, 4, 9]}
    >>> round(gf.compare(gf.lm("y ~ x", data), gf.lm("y ~ x + I(x^2)", data)).F, 6)
    20.0
    """
    if not (isinstance(small, Estimation) and isinstance(large, Estimation)):
        raise InvalidData("compare takes two fits, the smaller first")
    _ = small._error_df  # which refuses a fit with Error(), whose strata the test would ignore
    require_nested(small, large)
    return between(small, large)


def require_nested(small: Estimation[A, E], large: Estimation[B, E]) -> None:
    """Refuse fits unless they have the same data, and the second can fit all that the first can."""
    if small.nobs != large.nobs or not _agree(small.observed, large.observed):
        raise InvalidData(
            f"the fits have different outputs ({small.nobs} and {large.nobs} trials), so they are "
            "not nested. Fit one response on the same rows; drop rows with missing values first."
        )
    a, b = small.experiment._weighting, large.experiment._weighting
    if (a.metric is not None or b.metric is not None) and not (
        _agree(a.weights, b.weights)
        if a.is_diagonal and b.is_diagonal
        else a.is_diagonal == b.is_diagonal and _agree(a.operator, b.operator)
    ):
        raise InvalidData("the fits have different weights or covariances, so they are not nested")
    if not _lies_in(small, large):
        hint = " The second lies in the first: swap them." if _lies_in(large, small) else ""
        raise InvalidData(
            "the models are not nested: the first can fit something that the second cannot, so no "
            f"F test compares them.{hint or ' Their aic or bic can be compared.'}"
        )


def _agree(u: Vector[A], v: Vector[A]) -> bool:
    return u.space == v.space and np.array_equal(u.to_numpy(), v.to_numpy())


def _lies_in(small: Estimation[A, E], large: Estimation[B, E]) -> bool:
    space = large.experiment._problem.image
    if not small.experiment._problem.image <= space:
        return False
    zero = large.observed.space.zero()
    first, second = (zero if m is None else m for m in (small._known_mean, large._known_mean))
    return isclose(first, second) or columns(first - second).image <= space


def estimable_conditions(
    fit: Estimation[A, E], hypothesis: object, value: object
) -> tuple[Vector[Power[A]], Vector[Power[E]]]:
    """The `conditions` of a hypothesis, if f is determined at each of their inputs."""
    inputs, values = conditions(fit, hypothesis, value)
    names = fit.layout.coefficients
    fit._require_estimable(inputs, lambda k: combination(list(rows_of(inputs)[k]), names))
    return inputs, values


def contrast(fit: Estimation[A, E], given: object, alpha: float) -> Any:
    """Estimates of f(x) − value, each with its t test."""
    df, (inputs, values) = fit._error_df, estimable_conditions(fit, given, None)
    variances = table(fit.experiment._problem.variances(inputs))
    if (known := fit.experiment._known) is not None:
        # What constraints fix has no variance, but rounding would leave it a little to divide by.
        fixed = span_of(known)
        variances[[x in fixed for x in inputs]] = 0
    differences = table(fit._at_each(inputs) - values)
    found = Estimates(differences, variances, error_piece(fit).mean_squares, df)
    parts = {"estimate": differences, "se": found.errors, "t": found.t, "p": found.p}
    # Only an equation gives a value here, and it gives the same one for every response.
    rows = zip(rows_of(inputs), rows_of(values), strict=True)
    names = [combination([*c, -d[:1].sum()], [*fit.layout.coefficients, ""]) for c, d in rows]
    return fit.layout.side_by_side(parts | found.limits(alpha), names)

"""Linear hypotheses. A hypothesis is a subspace H of the estimation space S, and its test is the
piece S ∩ H^⊥ of an analysis of variance: the part of y that the larger model alone can fit.

Equally, it says what f is at some inputs. It can be tested when the trials determine f there.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from gelfand.algebra.constructors import Hom
from gelfand.algebra.equality import isclose
from gelfand.algebra.least_squares import LeastSquares, some_columns
from gelfand.algebra.spaces import R
from gelfand.algebra.subspaces import Subspace
from gelfand.algebra.sums import columns, copair, length, repeat
from gelfand.algebra.vectors import Vector, element
from gelfand.backends import intake
from gelfand.errors import InvalidData, NotEstimable, SpaceMismatch
from gelfand.statistics import manova
from gelfand.statistics.anova import Piece, Step, error_piece
from gelfand.statistics.distributions import ratio, t_critical, t_tails
from gelfand.statistics.estimation import Estimation
from gelfand.statistics.layout import (
    Layout,
    combination,
    diagonal_entries,
    extra,
    rows_of,
    some,
    table,
)
from gelfand.statistics.report import Grid, Report, Reported
from gelfand.terms import wiring
from gelfand.terms.nodes import Field

if TYPE_CHECKING:
    from gelfand.statistics.fit import Fit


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
    return _between(small, large)


def _agree(u: Vector[Any], v: Vector[Any]) -> bool:
    return u.space == v.space and np.array_equal(u.to_numpy(), v.to_numpy())


def _lies_in(small: Estimation[Any, Any], large: Estimation[Any, Any]) -> bool:
    space = large.experiment.scalar_problem.image
    if not small.experiment.scalar_problem.image <= space:
        return False
    zero = large.observed.space.zero()
    first, second = (zero if fit.known_mean is None else fit.known_mean for fit in (small, large))
    return isclose(first, second) or columns(first - second).image <= space


def test(fit: Fit[Any, Any], hypothesis: Any, value: Any) -> Test:
    """The test of a hypothesis in any of its forms."""
    inputs, values = conditions(fit, hypothesis, value)
    _require_estimable(fit, inputs)
    return _between(fit.subject_to(inputs, values), fit)


def contrast(fit: Fit[Any, Any], given: Any, alpha: float) -> Any:
    """Estimates of f(x) − value, each with its t test."""
    inputs, values = conditions(fit, given, None)
    names = _require_estimable(fit, inputs)
    estimate = table(fit.at_each(inputs) - values)
    variances = table(fit.experiment.scalar_problem.variances(inputs))
    se = np.sqrt(variances * error_piece(fit).mean_squares)
    t = np.where(variances > 0, ratio(estimate, se), np.nan)
    margin = t_critical(alpha, fit.error_df) * se
    parts = {"estimate": estimate, "se": se, "t": t, "p": t_tails(t, fit.error_df)}
    limits = {"lower": estimate - margin, "upper": estimate + margin}
    return fit.layout.side_by_side(parts | limits, names)


def _require_estimable(fit: Fit[Any, Any], inputs: Vector[Any]) -> list[str]:
    """Refuse inputs at which f is not determined, and name the others by their coefficients."""
    names = [combination(list(row), fit.layout.coefficients) for row in rows_of(inputs)]
    fit.require_estimable(inputs, names.__getitem__)
    return names


def conditions(fit: Fit[Any, Any], hypothesis: Any, value: Any) -> tuple[Vector[Any], Vector[Any]]:
    """A hypothesis as f(cⱼ) = dⱼ: the sequences c ∈ Vᵏ and d ∈ Wᵏ."""
    layout, W = fit.layout, fit.experiment.W
    if isinstance(hypothesis, Subspace):
        inputs = _vanishing_inputs(fit, hypothesis)
    elif isinstance(hypothesis, str) or _is_text(hypothesis):
        inputs, stated = _read(fit, [hypothesis] if isinstance(hypothesis, str) else hypothesis)
        if (stated != 0).any():
            if value is not None:
                raise InvalidData("give the values in the equations or as value=, not both")
            value = np.repeat(stated[:, None], W.dim, axis=1)
    elif isinstance(hypothesis, Mapping):
        names = layout.coefficients
        if unknown := [key for key in hypothesis if key not in names]:
            raise InvalidData(f"there is no coefficient {some(unknown)}; they are {some(names)}")
        inputs = (layout.V**1).vector([[hypothesis.get(name, 0) for name in names]])
    else:
        inputs = Layout.new_trials(layout, hypothesis).inputs
    fields = (inputs.term.facts.field, fit.experiment.inputs.term.facts.field)
    if fields == (Field.FLOAT, Field.RATIONAL) and not (table(inputs) % 1).any():
        # Whole numbers are exact, and so an exact fit stays exact.
        inputs = inputs.space.vector(np.vectorize(int, [object])(table(inputs)))
    outputs = W ** length(inputs)
    if value is None:
        return inputs, outputs.zero()
    if intake.is_number(value):
        return inputs, outputs.vector([[value] * W.dim] * length(inputs))
    if isinstance(value, Vector) and value.space == W:
        return inputs, repeat(W, length(inputs))(value)
    return inputs, outputs.vector(value)


def _is_text(hypothesis: Any) -> bool:
    is_list = isinstance(hypothesis, list | tuple) and len(hypothesis) > 0
    return is_list and all(isinstance(item, str) for item in hypothesis)


def _read(fit: Fit[Any, Any], statements: list[str]) -> tuple[Vector[Any], Any]:
    """Names of terms, and equations in the coefficients, as rows and their right-hand sides."""
    names = fit.layout.coefficients
    terms = {_unordered(name): range(k, k + 1) for k, name in enumerate(names)}
    terms |= {_unordered(effect.name): effect.coordinates for effect in fit.layout.effects or ()}
    blocks = []
    for text in statements:
        if (owned := terms.get(_unordered(text))) is None:
            blocks.append(_equations(text, names))
        else:
            blocks.append(np.eye(len(owned), len(names) + 1, owned.start))
    rows = np.vstack(blocks)
    stated = intake.read(rows[:, -1], "the hypothesis", exact=True).array
    return (fit.layout.V ** len(rows)).vector(rows[:, :-1]), stated


def _unordered(term: str) -> tuple[str, ...]:
    return tuple(sorted(part.strip() for part in term.split(":")))


def _equations(text: str, names: tuple[str, ...]) -> Any:
    parser = extra("formulaic.utils.constraints", "a hypothesis given as text").LinearConstraints
    hidden = {name: f"_{k}" for k, name in enumerate(names)}
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    plain = re.sub(rf"(?<![\w.])`?({either})`?(?![\w.])", lambda name: hidden[name[1]], text)
    try:
        found = parser.from_spec(plain, list(hidden.values()))
        return np.column_stack([found.constraint_matrix, found.constraint_values])
    except Exception:  # the parser's errors have no common base
        raise InvalidData(
            f"cannot read {text!r} as a term, or as linear equations such as 'a = b, c = 1' in the "
            f"coefficients {some(names, 12)}"
        ) from None


def _vanishing_inputs(fit: Fit[Any, Any], hypothesis: Subspace[Any]) -> Vector[Any]:
    """A basis of the inputs at which the maps of a hypothesis vanish."""
    experiment, V, W = fit.experiment, fit.experiment.V, fit.experiment.W
    if hypothesis.ambient == V:
        return hypothesis.basis().vectors
    if hypothesis.ambient == experiment.observation_space:
        return _vanishing_combinations(fit, hypothesis)
    if hypothesis.ambient != experiment.parameter_space:
        raise SpaceMismatch(
            f"a hypothesis is a subspace of {experiment.parameter_space}, of "
            f"{experiment.observation_space} or of {V}, not of {hypothesis.ambient}"
        )
    common = _scalar_parts(hypothesis, V.dual, W).dual
    found = LeastSquares(common).relations
    return element(V**found.domain.dim, found.term)


def _scalar_parts(hypothesis: Subspace[Any], X: Any, W: Any) -> Vector[Any]:
    """ℝᵏ → X, a basis of the S ≤ X for which a subspace of X ⊗ W is S ⊗ W."""
    basis = hypothesis.basis().vectors.term
    turned = wiring.regroup(basis, (1, len(X.legs), len(W.legs)), (0, 2, 1))
    parts = LeastSquares(element(Hom(W.dual**hypothesis.dim, X), turned))
    if parts.rank * W.dim != hypothesis.dim:
        raise InvalidData(
            "the hypothesis must say the same of every response. To test a combination of the "
            "responses, fit that combination."
        )
    return some_columns(parts.f, parts.pivots)


def _vanishing_combinations(fit: Fit[Any, Any], hypothesis: Subspace[Any]) -> Vector[Any]:
    """For H ≤ Wⁿ: the inputs Σ aᵢ xᵢ at which all maps with x^^(f) ∈ H vanish."""
    experiment = fit.experiment
    if not hypothesis <= experiment.estimation_space:
        raise InvalidData("the hypothesis is not nested: it does not lie in the estimation space")
    problem = LeastSquares(columns(experiment.inputs))
    maps = problem.solve(_scalar_parts(hypothesis, R**experiment.n, experiment.W)).point
    found = LeastSquares(copair(maps, problem.relations).dual).relations
    return element(experiment.V**found.domain.dim, found.term)

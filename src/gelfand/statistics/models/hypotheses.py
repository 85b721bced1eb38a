"""Linear hypotheses. A hypothesis is a subspace H of the estimation space S, and its test is the
piece S ∩ H^⊥ of an analysis of variance: the part of y that the larger model alone can fit.

Equally, it says what f is at some inputs. It can be tested when the trials determine f there.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Generic

import numpy as np

from gelfand.core.constructors import A, B, Hom, Power
from gelfand.core.equality import isclose
from gelfand.core.measured import E
from gelfand.core.spaces import R, VectorSpace
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.errors import InvalidData, NotEstimable, SpaceMismatch, some
from gelfand.evaluate import designs, intake
from gelfand.linear.least_squares import LeastSquares, Reals, some_columns, some_entries
from gelfand.linear.sequences import length
from gelfand.numerics.protocol import Array
from gelfand.statistics.distributions import STATISTICS, Estimates, Statistic
from gelfand.statistics.equations import Reading, combination, read
from gelfand.statistics.models.anova import Increment, Piece, error_piece
from gelfand.statistics.models.estimation import Estimation
from gelfand.statistics.models.layout import (
    Effect,
    Labelled,
    PerResponse,
    renamed,
    rows_of,
    size_of,
    table,
)
from gelfand.statistics.report import Grid, Report, Reported
from gelfand.terms import wiring
from gelfand.theory.subspaces import Subspace, span_of
from gelfand.theory.sums import columns, copair, repeat


class Test(Reported, Generic[E]):
    """The F test of a smaller model within a larger. With several responses it is Pillai's.

    >>> fit = gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4])
    >>> fit.test([0, 1])
       df  df_resid  sum_sq   F         p
    y   1         1     4.5  27  0.121038
    """

    __test__ = False  # for pytest, which collects classes by this name

    def __init__(self, piece: Piece[E], fit: Estimation[A, E]) -> None:
        self.piece, self.df, self.df_resid, self._layout = piece, piece.df, fit.df_resid, fit.layout

    @property
    def space(self) -> Subspace[Power[E]]:
        """The part of the larger estimation space that is orthogonal to the smaller."""
        return self.piece.space

    @property
    def sum_sq(self) -> PerResponse:
        """The squared length of each response's projection onto `space`."""
        return self._layout.per_response(self.piece.squares)

    def multivariate(self, statistic: str = "Pillai") -> Statistic:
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
                joint = [((name,), self.multivariate(name)) for name in STATISTICS]
                blocks += ["", Grid(Statistic._fields, joint)]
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
    return Test(Piece._of(large, "hypothesis", df, gain, space, error_piece(large)), large)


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


def contrast(fit: Estimation[A, E], inputs: object, alpha: float = 0.05) -> Labelled:
    """The estimate of f at some inputs, given as for `test`, with its error, test and limits.

    >>> gf.lm("y ~ 0 + g", {"g": list("aabb"), "y": [9, 11, 14, 16]}).contrast(
    ...     "g[b] - g[a]").round(2)
                  estimate    se     t     p  lower  upper
    − g[a] + g[b]      5.0  1.41  3.54  0.07  -1.08  11.08
    """
    df, (xs, values) = fit._error_df, estimable_conditions(fit, inputs, None)
    variances = table(fit.experiment._problem.variances(xs))
    if (known := fit.experiment._known) is not None:
        # What constraints fix has no variance, but rounding would leave it a little to divide by.
        fixed = span_of(known)
        variances[[x in fixed for x in xs]] = 0
    differences = table(fit._at_each(xs) - values)
    found = Estimates(differences, variances, error_piece(fit).mean_squares, df)
    parts = {"estimate": differences, "se": found.errors, "t": found.t, "p": found.p}
    # Only an equation gives a value here, and it gives the same one for every response.
    rows = zip(rows_of(xs), rows_of(values), strict=True)
    names = [combination([*c, -d[:1].sum()], [*fit.layout.coefficients, ""]) for c, d in rows]
    return fit.layout.side_by_side(parts | found.limits(alpha), names)


# Every form of a hypothesis comes to f(cⱼ) = dⱼ


def conditions(
    fit: Estimation[A, E], hypothesis: object, value: object
) -> tuple[Vector[Power[A]], Vector[Power[E]]]:
    """The sequences c ∈ Vᵏ and d ∈ Wᵏ."""
    layout, W = fit.layout, fit.experiment.W
    listed = [hypothesis] if isinstance(hypothesis, str) else hypothesis
    if isinstance(hypothesis, Subspace):
        inputs = _vanishing_inputs(fit, hypothesis)
    elif isinstance(listed, list | tuple) and listed and all(isinstance(t, str) for t in listed):
        inputs, stated = _from_text(fit, listed)
        if stated is not None:
            if value is not None:
                raise InvalidData("give the values in the equations or as value=, not both")
            value = np.repeat(stated[:, None], size_of(W), axis=1)
    elif isinstance(hypothesis, Mapping):
        names = layout.coefficients
        if unknown := [key for key in hypothesis if key not in names]:
            raise InvalidData(f"there is no coefficient {some(unknown)}; they are {some(names)}")
        inputs = (layout.V**1).vector([[hypothesis.get(name, 0) for name in names]])
    else:
        inputs = layout.inputs_from(hypothesis, "the hypothesis").inputs
    domain = fit.experiment.inputs.term.facts.domain
    inputs = element(inputs.space, designs.exact_if_whole(inputs.term, domain))
    values = _values(value, W, length(inputs))
    if isinstance(hypothesis, Subspace) and table(values).any():
        raise InvalidData(
            "a subspace has no basis of its own at which f could take values. Give vectors or "
            "equations with value=, or the subspace without it."
        )
    return inputs, values


def estimable_conditions(
    fit: Estimation[A, E], hypothesis: object, value: object
) -> tuple[Vector[Power[A]], Vector[Power[E]]]:
    """The `conditions` of a hypothesis, if f is determined at each of their inputs."""
    inputs, values = conditions(fit, hypothesis, value)
    names = fit.layout.coefficients
    fit._require_estimable(inputs, lambda k: combination(list(rows_of(inputs)[k]), names))
    return inputs, values


def _values(value: object, W: E, k: int) -> Vector[Power[E]]:
    """One value for all inputs, or one for each."""
    outputs = Power(W, k)
    if value is None:
        return outputs.zero()
    if intake.is_number(value):
        return outputs.vector([[value] * size_of(W)] * k)
    if isinstance(value, Vector) and value.space == W:
        return repeat(W, k)(value)
    return outputs.vector(value)


# Terms and equations


def _from_text(
    fit: Estimation[A, E], texts: Sequence[str]
) -> tuple[Vector[Power[A]], Array | None]:
    """The inputs, and the values if the texts state any."""
    layout, effects = fit.layout, renamed(fit.layout.effects or ())
    places = {name: k for k, name in enumerate(layout.coefficients)}
    owned = {name: range(k, k + 1) for name, k in places.items()}
    owned |= {effect.name: effect.coordinates for effect in effects}
    readings = [_read(text, list(owned)) for text in texts]
    parts = [part for reading in readings for part in reading.parts]
    _require_free_of_coding(fit, effects, [effect for effect in effects if effect.name in parts])
    blocks: list[Array] = []
    for part in parts:
        if isinstance(part, str):
            blocks.append(np.eye(len(owned[part]), len(places) + 1, owned[part].start))
            continue
        if terms := [name for name in part if name is not None and name not in places]:
            raise InvalidData(
                f"{terms[0]} is a term, and an equation is written in coefficients. Give its name "
                f"alone, or use {some([layout.coefficients[k] for k in owned[terms[0]]])}."
            )
        row = [*(part.get(name, 0) for name in places), -part.get(None, 0)]
        blocks.append(np.array([row], dtype=object))
    rows = designs.in_kind(np.vstack(blocks), fit.experiment.inputs.term.facts.domain)
    inputs = (layout.V ** len(rows)).vector(rows[:, :-1])
    has_values = any(reading.has_equations for reading in readings) or (rows[:, -1] != 0).any()
    return inputs, rows[:, -1] if has_values else None


def _read(text: str, names: list[str]) -> Reading:
    """A name as it stands, an interaction with its variables in another order, or equations."""

    def variables(name: str) -> list[str]:
        return sorted(part.strip() for part in name.split(":"))

    matching = [text] if text in names else [n for n in names if variables(n) == variables(text)]
    is_named = len(matching) == 1
    return Reading([*matching], False) if is_named else read(text, names)


def _require_free_of_coding(
    fit: Estimation[A, E], effects: Sequence[Effect], named: Sequence[Effect]
) -> None:
    """Setting terms to 0 must leave the model of the other terms, which no coding changes.

    Beside a:b, the coefficients of a compare its levels only at the baseline of b.
    """
    kept = [e for e in effects if e not in named and not _is_removed(fit, e)]
    for term in named:
        # The intercept is plainly the mean where the numbers are 0, but a factor has no 0.
        above = [e.name for e in kept if term.variables < e.variables and term.variables]
        above += [e.name for e in kept if not term.variables and _is_factor(fit, e)]
        if above:
            _refuse(fit, named, above)
    if not (named and fit.layout.margins):
        return
    # In 0 + a + b the constants are among the columns of a, and b needs them too.
    left = some_columns(columns(fit.experiment.inputs), [k for e in kept for k in e.coordinates])
    for k, margin in fit.layout.margins:
        if fit.layout.places is not None:
            margin = some_entries(margin, fit.layout.places.tolist())
        if effects[k] in kept and not columns(margin).image <= left.image:
            _refuse(fit, named, [effects[k].name])


def _refuse(fit: Estimation[A, E], named: Sequence[Effect], others: list[str]) -> None:
    names = [term.name for term in named]
    first = fit.layout.coefficients[named[0].coordinates.start]
    raise NotEstimable(
        f"beside {some(others)}, what the coefficients of {some(names)} mean depends on a baseline "
        f"or an origin. Name the terms together, as {[*names, *others]}; or see anova(2), which "
        "tests a term after those that do not contain it. If you mean one coefficient as it is "
        f"coded, write an equation such as '{first} = 0'."
    )


def _is_removed(fit: Estimation[A, E], term: Effect) -> bool:
    """Whether constraints have set the term to 0 already."""
    known, V, owned = fit.experiment._known, fit.experiment.V, term.coordinates
    if known is None:
        return False
    units = (V ** len(owned)).vector(np.eye(len(owned), V.dim, owned.start))
    return span_of(units) <= span_of(known) and not table(fit._at_each(units)).any()


def _is_factor(fit: Estimation[A, E], term: Effect) -> bool:
    """Whether the term and the constants can give each of its values a mean of its own."""
    values = np.unique(table(fit.experiment.inputs)[:, term.coordinates], axis=0)
    return len(values) <= len(term.coordinates) + 1


# Subspaces


def _vanishing_inputs(fit: Estimation[A, E], hypothesis: Subspace[Any]) -> Vector[Power[A]]:
    """A basis of the inputs at which the maps of a hypothesis vanish."""
    experiment, V, W = fit.experiment, fit.experiment.V, fit.experiment.W
    homes = (experiment.parameter_space, experiment.observation_space, V)
    if hypothesis.ambient not in homes:
        raise SpaceMismatch(
            "a hypothesis is a subspace of {}, of {} or of {}".format(*homes)
            + f", not of {hypothesis.ambient}"
        )
    if homes.count(hypothesis.ambient) > 1:
        raise SpaceMismatch(
            f"in this experiment a subspace of {hypothesis.ambient} could hold inputs, maps or "
            "outputs. Give the vectors at which f is 0, or give the inputs a Space of their own."
        )
    if hypothesis.ambient == V:
        return hypothesis.basis().vectors
    if hypothesis.ambient == experiment.parameter_space:
        functionals: Map[Any, Dual[A]] = _scalar_parts(hypothesis, V.dual, W)
    elif hypothesis <= experiment.estimation_space:  # the maps with x^^(f) ∈ H, and ker x^^
        problem = LeastSquares(columns(experiment.inputs))
        reaching = problem.solve(_scalar_parts(hypothesis, R**experiment.n, W)).point
        functionals = copair(reaching, problem.relations)
    else:
        raise InvalidData("the hypothesis is not nested: it does not lie in the estimation space")
    found = LeastSquares(functionals.dual).relations
    return element(V**found.domain.dim, found.term)


def _scalar_parts(hypothesis: Subspace[A], X: B, W: VectorSpace) -> Map[Reals, B]:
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

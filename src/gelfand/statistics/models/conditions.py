"""Every form of a hypothesis comes to the same thing: f(cⱼ) = dⱼ, at some inputs cⱼ ∈ V."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gelfand.core.constructors import A, B, Hom, Power
from gelfand.core.measured import E
from gelfand.core.spaces import R, VectorSpace
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.errors import InvalidData, NotEstimable, SpaceMismatch, some
from gelfand.evaluate import designs, intake
from gelfand.linear.least_squares import LeastSquares, Reals, some_columns, some_entries
from gelfand.linear.sequences import length
from gelfand.numerics.protocol import Array
from gelfand.statistics.models import equations
from gelfand.statistics.models.estimation import Estimation
from gelfand.statistics.models.layout import Effect, renamed, size_of, table
from gelfand.terms import wiring
from gelfand.theory.subspaces import Subspace, span_of
from gelfand.theory.sums import columns, copair, repeat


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


def _read(text: str, names: list[str]) -> equations.Reading:
    """A name as it stands, an interaction with its variables in another order, or equations."""

    def variables(name: str) -> list[str]:
        return sorted(part.strip() for part in name.split(":"))

    matching = [text] if text in names else [n for n in names if variables(n) == variables(text)]
    is_named = len(matching) == 1
    return equations.Reading([*matching], False) if is_named else equations.read(text, names)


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

"""Linear constraints: f is given in advance at some inputs, f(cⱼ) = dⱼ.

The maps that satisfy them are one such map, the anchor, plus those that vanish on span(cⱼ). So the
estimation space shrinks to the image of the latter, and all else is least squares as before.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

from gelfand.core.constructors import A, Power
from gelfand.core.coordinates import entries
from gelfand.core.grams import gram_of
from gelfand.core.measured import E
from gelfand.core.vectors import Dual, Vector
from gelfand.errors import InvalidData
from gelfand.linear.least_squares import RestrictedLeastSquares, joined
from gelfand.linear.sequences import length
from gelfand.statistics.models.anova import space_of_columns
from gelfand.statistics.models.experiment import Experiment, Trials
from gelfand.statistics.models.fit import Fit
from gelfand.theory.subspaces import Subspace
from gelfand.theory.sums import columns, entrywise


class ConstrainedExperiment(Experiment[A, E]):
    """The same trials, for a map that vanishes at the `known` inputs."""

    known: Vector[Power[A]]

    def __init__(self, free: Experiment[A, E], known: Vector[Power[A]]) -> None:
        super().__init__(free.inputs, free.W)
        self.trial_metric, self.known = free.trial_metric, known

    @cached_property
    def scalar_problem(self) -> RestrictedLeastSquares[Dual[A], Trials]:
        return RestrictedLeastSquares(columns(self.inputs), self.trial_metric, columns(self.known))

    @cached_property
    def estimation_space(self) -> Subspace[Power[E]]:
        """The image under x^^ of the maps that vanish at the known inputs."""
        gram = gram_of(self.observation_space, self.given_metric, "a fit")
        return space_of_columns(self.scalar_problem.spanning, self.W).factored_under(gram)


def constrained(fit: Fit[A, E], inputs: Vector[Power[A]], values: Vector[Power[E]]) -> Fit[A, E]:
    """The fit among the maps that also take these inputs to these values."""
    experiment = fit.experiment
    if experiment.known is not None:
        anchor: Any = experiment.parameter_space.zero() if fit.anchor is None else fit.anchor
        before = entrywise(anchor, length(experiment.known))(experiment.known)
        inputs, values = joined(experiment.known, inputs), joined(before, values)
    anchor = None
    if (entries(values) != 0).any():
        given = Experiment(inputs, experiment.W)
        if not columns(values).image <= given.scalar_problem.image:
            raise InvalidData(
                "no linear map satisfies all of the constraints, among which count the trials of "
                "variance 0. Look for one input that is given two different values."
            )
        anchor = given.fit(values).representative
    return Fit(
        ConstrainedExperiment(experiment, inputs), fit.observed, fit.layout, fit.offset, anchor
    )

"""The primitives of the theory: generalized inverses, projections, roots and metrics.

A metric is a map from some legs to the same legs, and None stands for the identity.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gelfand.numerics import rough
from gelfand.numerics.protocol import Array
from gelfand.numerics.rough import as_rows, as_square
from gelfand.terms.legs import Legs
from gelfand.terms.nodes import Exporter, Primitive, Term


def _sampled(metric: Term | None, values: Mapping[Term, Array]) -> Array | None:
    return None if metric is None else as_square(values[metric])


@dataclass(frozen=True, eq=False, repr=False)
class Inverse(Primitive):
    """The Moore–Penrose inverse of a map that has no entries yet, under the two metrics.

    With `units` it is promised to be a two-sided inverse: the composites with `of` are these two
    terms, the identities of the domain and of the codomain.
    """

    id = "pinv"
    of: Term
    split: int
    domain_metric: Term | None = None
    codomain_metric: Term | None = None
    units: tuple[Term, Term] | None = None

    def result_legs(self) -> Legs:
        return self.of.legs[self.split :] + self.of.legs[: self.split]

    def sample(self, values: Mapping[Term, Array]) -> Array:
        f = as_rows(values[self.of], self.split)
        if self.units:
            return rough.inverse(f, *(as_square(values[unit]) for unit in self.units))
        before, after = (_sampled(m, values) for m in (self.domain_metric, self.codomain_metric))
        return rough.pinv(f, before, after)

    def export(self, to: Exporter) -> object:
        return to.inverted(self)


@dataclass(frozen=True, eq=False, repr=False)
class Operator(Primitive):
    """A map that is made from the factors of `of` under a metric on its codomain. On data it is
    applied through those factors, and its matrix is formed only on request."""

    of: Term
    split: int
    metric: Term | None = None

    def export(self, to: Exporter) -> object:
        return to.inverted(self)

    def sample(self, values: Mapping[Term, Array]) -> Array:
        return rough.pinv(as_rows(values[self.of], self.split), None, _sampled(self.metric, values))


@dataclass(frozen=True, eq=False, repr=False)
class Solver(Operator):
    """Some g for which f g is the orthogonal projection. For data it is the domain's choice."""

    id = "solver"

    def result_legs(self) -> Legs:
        return self.of.legs[self.split :] + self.of.legs[: self.split]


@dataclass(frozen=True, eq=False, repr=False)
class Projector(Operator):
    """f f⁺, the orthogonal projection onto the image of f; with `complement`, 1 − f f⁺."""

    id = "projector"
    complement: bool = False

    def result_legs(self) -> Legs:
        return 2 * self.of.legs[self.split :]

    def sample(self, values: Mapping[Term, Array]) -> Array:
        onto: Array = super().sample(values) @ as_rows(values[self.of], self.split)
        return np.eye(len(onto)) - onto if self.complement else onto


@dataclass(frozen=True, eq=False, repr=False)
class Root(Primitive):
    """The positive root of a map without entries, promised semidefinite under the metric."""

    id = "root"
    of: Term
    metric: Term | None = None

    def result_legs(self) -> Legs:
        return self.of.legs

    def sample(self, values: Mapping[Term, Array]) -> Array:
        return rough.root(as_square(values[self.of]), _sampled(self.metric, values))

    def export(self, to: Exporter) -> object:
        split = len(self.legs) // 2
        return to.whole(to.root(to.map(self.of, split), is_scalar=not split), self, split)


@dataclass(frozen=True, eq=False, repr=False)
class Definite(Primitive):
    """`of` itself, promised symmetric and positive definite on the image of the identity `unit`."""

    id = "definite"
    of: Term
    unit: Term

    def result_legs(self) -> Legs:
        return self.of.legs

    def sample(self, values: Mapping[Term, Array]) -> Array:
        rough.cholesky(as_square(values[self.of]))
        return values[self.of]

    def export(self, to: Exporter) -> object:
        split = len(self.legs) // 2
        return to.whole(to.map(self.of, split), self, split)

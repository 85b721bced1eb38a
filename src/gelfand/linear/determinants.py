"""The determinant of a map V → V, in any dimension."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gelfand.core.checks import require_endomorphism
from gelfand.core.constructors import A
from gelfand.core.operations import operation
from gelfand.core.spaces import Form, R, Scalars
from gelfand.core.vectors import Map, Vector, element
from gelfand.evaluate.spans import extended
from gelfand.evaluate.spectra import spectra
from gelfand.lazy import sympy
from gelfand.linear.matrices import square_of
from gelfand.numerics.protocol import Array
from gelfand.numerics.rough import as_square
from gelfand.terms.legs import Legs
from gelfand.terms.nodes import Exporter, Primitive, Term, have_data


@dataclass(frozen=True, eq=False, repr=False)
class Determinant(Primitive):
    """The determinant of a map from some legs to the same legs."""

    id = "det"
    of: Term

    def result_legs(self) -> Legs:
        return ()

    def sample(self, values: Mapping[Term, Array]) -> Array:
        return np.asarray(np.linalg.det(as_square(values[self.of])))

    def export(self, to: Exporter) -> object:
        return to.whole(sympy.Determinant(to.map(self.of, len(self.of.legs) // 2)), self, 0)


@operation("det")
def det(f: Map[A, A]) -> Vector[Scalars]:
    """det f ∈ ℝ, for f : V → V. For floats it is 0 just when the rank is not full.

    >>> V = gf.Space("V")
    >>> f = gf.Hom(V, V).symbol("f")
    >>> gf.det(f), gf.det(f).subs({f: [[1, 2], [3, 4]]})
    (det(f) ∈ ℝ, -2)
    """
    unit = require_endomorphism(f, "det").form(Form.UNIT)
    if have_data(f.term, unit):
        square = square_of(f, "det")
        return element(R, spectra(square.data.domain).determinant(square))
    # A map of a subspace keeps its determinant when it is extended by the identity.
    return element(R, Determinant(f.term if unit is None else extended(f.term, unit)))

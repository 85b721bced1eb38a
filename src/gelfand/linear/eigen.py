"""What any map V → V has without a metric: a determinant, and eigenvalues."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple

import numpy as np

from gelfand import evaluate
from gelfand.core.checks import as_scalar, require_endomorphism
from gelfand.core.constructors import A
from gelfand.core.generic import provided
from gelfand.core.operations import operation
from gelfand.core.spaces import Form, R, Scalars
from gelfand.core.vectors import Map, Scalar, Vector, element
from gelfand.errors import InvalidData
from gelfand.evaluate import charts
from gelfand.evaluate.expressions import variables_in
from gelfand.evaluate.spans import Span, extended
from gelfand.evaluate.spectra import spectra
from gelfand.evaluate.spectra.axes import Side, Square
from gelfand.lazy import Expr, sympy
from gelfand.linear.bases import chart_of, domain_of
from gelfand.numerics.protocol import Array
from gelfand.numerics.rough import as_square
from gelfand.terms.legs import Legs
from gelfand.terms.nodes import Exporter, Primitive, Term, have_data
from gelfand.theory.subspaces import Subspace


def _square(f: Map[A, A], user: str) -> Square:
    """What must be a map V → V with data, in coordinates."""
    chart = chart_of(require_endomorphism(f, user), domain_of(user, f))
    return Square(f.term, chart, evaluate.realize(charts.between(chart, f.term, chart)))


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
        square = _square(f, "det")
        return element(R, spectra(square.data.domain).determinant(square))
    # A map of a subspace keeps its determinant when it is extended by the identity.
    return element(R, Determinant(f.term if unit is None else extended(f.term, unit)))


def characteristic_polynomial(f: Map[A, A], variable: Expr) -> Expr:
    """det(t − f), as a SymPy expression in the symbol t.

    >>> from sympy.abc import t
    >>> V = gf.Space("V", 2)
    >>> gf.characteristic_polynomial(gf.linear_map(V, V, [[1, 2], [3, 4]]), t)
    t**2 - 5*t - 2
    """
    (t,), square = variables_in([variable]), _square(f, "a characteristic polynomial")
    if square.data.domain.has_symbols and any(c.has(t) for c in square.matrix.flat):
        raise InvalidData(f"{t} occurs in the entries of this map; choose another variable")
    coefficients = spectra(square.data.domain).characteristic(square)
    return sympy.Add(*(c * t**k for k, c in enumerate(coefficients[::-1])))


def eigenvalues(f: Map[A, A]) -> list[complex | Expr]:
    """The roots of the characteristic polynomial, repeated ones repeated, from the largest down.

    They may be complex, so they are plain numbers: SymPy's for exact data, Python's for floats.

    >>> V = gf.Space("V", 2)
    >>> gf.eigenvalues(gf.linear_map(V, V, [[0, -1], [1, 0]]))
    [I, -I]
    """
    square = _square(f, "eigenvalues")
    return provided(*spectra(square.data.domain).eigenvalues(square))


def eigenspace(f: Map[A, A], value: Scalar) -> Subspace[A]:
    """ker(f − λ) ≤ V, which is zero unless λ is an eigenvalue. f may be abstract.

    >>> V = gf.Space("V", 2)
    >>> gf.eigenspace(gf.linear_map(V, V, [[2, 1], [0, 2]]), 2)
    span((1, 0)) ≤ V, dimension 1
    """
    V = require_endomorphism(f, "an eigenspace")
    shifted = f - V.identity() * value
    if shifted.term.facts.concrete:
        domain = shifted.term.facts.domain
        side = Side(V.legs, V.dim, None, partial(chart_of, V, domain))
        if rows := spectra(domain).near_eigenspace(f.term, side, as_scalar(value).term):
            return Subspace(V, Span(rows, 1))
    return shifted.kernel


class Eigenspace(NamedTuple, Generic[A]):
    """A real eigenvalue, its algebraic multiplicity, and its eigenspace."""

    value: Vector[Scalars]
    multiplicity: int
    space: Subspace[A]


def eigenspaces(f: Map[A, A]) -> list[Eigenspace[A]]:
    """The real eigenvalues from the largest down, each with its multiplicity and its eigenspace.

    f is diagonalizable when the dimensions of these spaces add up to that of V.

    >>> V = gf.Space("V", 2)
    >>> gf.eigenspaces(gf.linear_map(V, V, [[2, 1], [0, 2]]))
    [Eigenspace(value=2, multiplicity=2, space=span((1, 0)) ≤ V, dimension 1)]
    """
    square = _square(f, "eigenspaces")
    roots, apart = spectra(square.data.domain).eigenspaces(square)
    found = [
        Eigenspace(element(R, value), provided(count, apart), Subspace(f.domain, Span(rows, 1)))
        for value, count, rows in roots
    ]
    return provided(found, apart)

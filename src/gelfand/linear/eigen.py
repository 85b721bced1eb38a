"""What any map V → V has without a metric: determinant, characteristic polynomial, eigenvalues."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

import numpy as np

from gelfand import evaluate
from gelfand.core import upward
from gelfand.core.checks import require_endomorphism
from gelfand.core.constructors import A
from gelfand.core.equality import isclose
from gelfand.core.generic import provided
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Map, Scalar, Vector, element
from gelfand.errors import InvalidData, TooLarge
from gelfand.evaluate import charts
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.charts import Chart
from gelfand.evaluate.data import as_matrix, computed, traits
from gelfand.evaluate.spans import Span
from gelfand.linear.matrices import chart_of, domain_of
from gelfand.numerics.domains import EXPRESSIONS, FLOATS, RATIONALS
from gelfand.numerics.protocol import Array
from gelfand.terms.nodes import Data
from gelfand.theory.subspaces import Subspace

if TYPE_CHECKING:
    from gelfand.evaluate.spectra.float_spectra import Measured

MAX_FLOAT_POLYNOMIAL = 200


class _Square(NamedTuple):
    """An endomorphism in coordinates."""

    chart: Chart
    data: Data

    @property
    def matrix(self) -> Array:
        return as_matrix(self.data.array, len(self.chart.own))

    @property
    def measured(self) -> Measured:
        from gelfand.evaluate.spectra.float_spectra import measured

        return measured(self.data, len(self.chart.own))


def _square(f: Vector[Any], user: str) -> _Square:
    require_endomorphism(f, user)
    chart = chart_of(f.domain, domain_of(user, f))
    return _Square(chart, evaluate.realize(charts.between(chart, f.term, chart)))


def determinant_of_data(f: Map[A, A]) -> Vector[Scalars]:
    """det f, for a map with entries."""
    square = _square(f, "det")
    data = square.data
    if data.domain is FLOATS:
        from gelfand.evaluate.spectra.float_spectra import determinant

        value = determinant(square.measured, lambda: f.rank)
        result, count = computed(value, (), FLOATS, [data]), len(square.chart.own)
        return element(R, rounding.remember_function(result, partial(_determinant, count), data))
    from gelfand.numerics.spectra import exact_spectra

    exact = exact_spectra.determinant(square.matrix, data.domain)
    return element(R, computed(np.array(exact, dtype=object), (), data.domain, [data]))


def _determinant(split: int, array: Array) -> Array:
    return np.asarray(np.linalg.det(as_matrix(array, split)))


def characteristic_polynomial(f: Map[A, A], variable: Any) -> Any:
    """det(t − f), as a SymPy expression in the symbol t.

    >>> from sympy.abc import t
    >>> V = gf.Space("V", 2)
    >>> gf.characteristic_polynomial(gf.linear_map(V, V, [[1, 2], [3, 4]]), t)
    t**2 - 5*t - 2
    """
    import sympy

    from gelfand.numerics.spectra.exact_spectra import characteristic

    (t,), square = (
        upward.variables_in([variable]),
        _square(f, "a characteristic polynomial"),
    )
    if square.data.domain is EXPRESSIONS and any(c.has(t) for c in square.matrix.flat):
        raise InvalidData(f"{t} occurs in the entries of this map; choose another variable")
    if square.data.domain is not FLOATS:
        coefficients = characteristic(square.matrix, square.data.domain)
    elif len(square.matrix) > MAX_FLOAT_POLYNOMIAL:
        raise TooLarge(
            f"characteristic polynomials of floats go up to dimension {MAX_FLOAT_POLYNOMIAL}; "
            "eigenvalues and det have no such limit"
        )
    else:
        exact = characteristic(RATIONALS.convert(square.matrix), RATIONALS)
        rank = f.rank
        coefficients = [1, *(c.evalf(15) if k < rank else 0 for k, c in enumerate(exact[1:]))]
    return sympy.Add(*(c * t**k for k, c in enumerate(coefficients[::-1])))


def eigenvalues(f: Map[A, A]) -> list[Any]:
    """The roots of the characteristic polynomial, repeated ones repeated, from the largest down.

    They may be complex, so they are plain numbers: SymPy's for exact data, Python's for floats.

    >>> V = gf.Space("V", 2)
    >>> gf.eigenvalues(gf.linear_map(V, V, [[0, -1], [1, 0]]))
    [I, -I]
    """
    square = _square(f, "eigenvalues")
    if square.data.domain is FLOATS:
        from gelfand.evaluate.spectra.float_eigen import clusters

        rings = clusters(square.measured)
        return [z if z.imag else z.real for z, _, rows in rings for _ in rows]
    from gelfand.numerics.spectra import exact_spectra

    roots = exact_spectra.eigenvalues(square.matrix, square.data.domain)
    values = [root.value for root in roots for _ in range(root.multiplicity)]
    return provided(values, square.data.conditions)


def eigenspace(f: Map[A, A], value: Scalar) -> Subspace[A]:
    """ker(f − λ) ≤ V, which is zero unless λ is an eigenvalue. f may be abstract.

    >>> V = gf.Space("V", 2)
    >>> gf.eigenspace(gf.linear_map(V, V, [[2, 1], [0, 2]]), 2)
    span((1, 0)) ≤ V, dimension 1
    """
    require_endomorphism(f, "an eigenspace")
    shifted = f - f.domain.identity() * value
    if not (shifted.term.facts.concrete and shifted.term.facts.domain is FLOATS):
        return shifted.kernel
    # The rank rule alone does not know how far rounding may have moved an eigenvalue.
    near = [found for found in eigenspaces(1.0 * f) if isclose(found.value, value, 0)]
    if not near:
        return shifted.kernel
    return min(near, key=lambda found: float(abs(found.value - value))).space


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
    return (_float_spaces if square.data.domain is FLOATS else _exact_spaces)(f, square)


def _exact_spaces(f: Map[A, A], square: _Square) -> list[Eigenspace[A]]:
    from gelfand.numerics.spectra import exact_spectra

    roots = exact_spectra.eigenvalues(square.matrix, square.data.domain)
    apart, found = square.data.conditions | exact_spectra.distinctness(roots), []
    for root in filter(exact_spectra.is_real, roots):
        rows, _, needed = exact_spectra.eigenspace(square.matrix, root, None)
        basis = square.chart.tensors(rows.T, traits(EXPRESSIONS, apart | needed))
        space = Subspace(f.domain, Span(basis, 1))
        found.append(Eigenspace(R.vector(root.value), provided(root.multiplicity, apart), space))
    return provided(found, apart)


def _float_spaces(f: Map[A, A], square: _Square) -> list[Eigenspace[A]]:
    from gelfand.evaluate.spectra.float_eigen import clusters, eigenvectors

    matrix, found = square.measured, []
    rings = clusters(matrix)
    centres = np.array([ring.value for ring in rings])
    for k, ring in enumerate(rings):
        if ring.value.imag:
            continue
        gap = np.abs(np.delete(centres, k) - ring.value).min(initial=np.inf)
        columns, error = eigenvectors(matrix, ring, gap)
        space = Subspace(f.domain, Span(square.chart.tensors(columns, charts.rounded(error)), 1))
        value = charts.derived(np.array(ring.value.real), (), charts.rounded(ring.error / 64))
        found.append(Eigenspace(element(R, value), len(ring.rows), space))
    return found

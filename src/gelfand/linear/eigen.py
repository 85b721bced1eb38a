"""What any map V → V has without a metric: a characteristic polynomial, and eigenvalues."""

from __future__ import annotations

from typing import Any, Generic, NamedTuple

from gelfand.core.checks import require_endomorphism
from gelfand.core.constructors import A
from gelfand.core.equality import isclose
from gelfand.core.generic import provided
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Map, Scalar, Vector, element
from gelfand.errors import InvalidData
from gelfand.evaluate import compare
from gelfand.evaluate.expressions import variables_in
from gelfand.evaluate.spans import Span
from gelfand.evaluate.spectra import spectra
from gelfand.lazy import Expr, sympy
from gelfand.linear.matrices import square_of
from gelfand.theory.subspaces import Subspace


def characteristic_polynomial(f: Map[A, A], variable: Expr) -> Expr:
    """det(t − f), as a SymPy expression in the symbol t.

    >>> from sympy.abc import t
    >>> V = gf.Space("V", 2)
    >>> gf.characteristic_polynomial(gf.linear_map(V, V, [[1, 2], [3, 4]]), t)
    t**2 - 5*t - 2
    """
    (t,), square = variables_in([variable]), square_of(f, "a characteristic polynomial")
    if square.data.domain.has_symbols and any(c.has(t) for c in square.matrix.flat):
        raise InvalidData(f"{t} occurs in the entries of this map; choose another variable")
    coefficients = spectra(square.data.domain).characteristic(square)
    return sympy.Add(*(c * t**k for k, c in enumerate(coefficients[::-1])))


def eigenvalues(f: Map[A, A]) -> list[Any]:
    """The roots of the characteristic polynomial, repeated ones repeated, from the largest down.

    They may be complex, so they are plain numbers: SymPy's for exact data, Python's for floats.

    >>> V = gf.Space("V", 2)
    >>> gf.eigenvalues(gf.linear_map(V, V, [[0, -1], [1, 0]]))
    [I, -I]
    """
    square = square_of(f, "eigenvalues")
    return provided(*spectra(square.data.domain).eigenvalues(square))


def eigenspace(f: Map[A, A], value: Scalar) -> Subspace[A]:
    """ker(f − λ) ≤ V, which is zero unless λ is an eigenvalue. f may be abstract.

    >>> V = gf.Space("V", 2)
    >>> gf.eigenspace(gf.linear_map(V, V, [[2, 1], [0, 2]]), 2)
    span((1, 0)) ≤ V, dimension 1
    """
    require_endomorphism(f, "an eigenspace")
    shifted = f - f.domain.identity() * value
    if shifted.term.facts.concrete and compare.is_rounded(shifted.term):
        # A rounded λ stands for the eigenvalue that it rounds, at which alone f − λ is singular.
        near = [found for found in eigenspaces(1.0 * f) if isclose(found.value, value, 0)]
        if near:
            return min(near, key=lambda found: float(abs(found.value - value))).space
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
    square = square_of(f, "eigenspaces")
    roots, apart = spectra(square.data.domain).eigenspaces(square)
    found = [
        Eigenspace(element(R, value), provided(count, apart), Subspace(f.domain, Span(rows, 1)))
        for value, count, rows in roots
    ]
    return provided(found, apart)

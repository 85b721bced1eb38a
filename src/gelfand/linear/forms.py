"""Bilinear and quadratic forms, as maps b : V → V* with b(u, v) = b(u)(v). They need no metric.

A definite one is a metric, and `Metrized` is the same space measured by it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self

import numpy as np

from gelfand import evaluate
from gelfand.core.arrows import arrow
from gelfand.core.checks import hom_of
from gelfand.core.constructors import A, A_co, Hom
from gelfand.core.equality import surely_equal
from gelfand.core.generic import provided
from gelfand.core.grams import metric_term
from gelfand.core.measured import E, Metric
from gelfand.core.mismatches import typed
from gelfand.core.operations import constructor, operation
from gelfand.core.spaces import Form, R, VectorSpace, require_space, same
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.core.written import Origin
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.evaluate import inverses, probes
from gelfand.evaluate.expressions import expression, variables_in
from gelfand.evaluate.spectra import spectra
from gelfand.evaluate.spectra.axes import Square, chosen, scaled, square_roots
from gelfand.lazy import Expr, sympy
from gelfand.linear import callables
from gelfand.linear.bases import Basis, Coordinates, basis_from, chart_of, domain_of, tabulated
from gelfand.linear.callables import called, from_function, require_agreement, vectors_at
from gelfand.linear.spectral import Spectrum, eigh
from gelfand.numerics.protocol import Array
from gelfand.printing import notation
from gelfand.printing.notation import Notation, Template
from gelfand.terms.nodes import Data, Term
from gelfand.theory.maps import flip
from gelfand.theory.metrics import sharp


def bilinear_form(space: A, definition: object) -> Map[A, Dual[A]]:
    """b : V → V*, from a function of two vectors, or from the matrix whose entry (i, j) is
    b(eᵢ, eⱼ).

    >>> V = gf.Space("V", 2)
    >>> b = gf.bilinear_form(V, [[0, 1], [-1, 0]])
    >>> b
    [ 0  1]
    [-1  0] : V × V → ℝ
    >>> b(V.vector([1, 0]), V.vector([0, 1]))
    1
    """
    require_space(space, "the domain of a form")
    forms = Hom(space, space.dual)
    if isinstance(definition, Vector):
        return forms.vector(definition)
    if not callable(definition):
        return flip(forms.vector(definition))
    if not isinstance(space.dim, int):
        return from_function(forms, lambda u: from_function(space.dual, lambda v: definition(u, v)))
    basis = callables.reference_vectors(space, 2)
    rows = [tabulated(space.dual, [called(definition, R, u, v) for v in basis]) for u in basis]
    form = tabulated(forms, rows)
    left, right = (vectors_at(space, probes.numbers(space.dim, seed=k)) for k in (0, 1))
    for u, v in zip(left, right[1:] + right[:1], strict=True):
        require_agreement(called(definition, R, u, v), form(u)(v), "bilinear", u, v)
    return form


def quadratic_form(
    space: A, definition: object, variables: Sequence[Expr] | None = None
) -> Map[A, Dual[A]]:
    """The symmetric b : V → V* with q(v) = b(v)(v).

    q is a function of a vector, a polynomial in `variables` (the coordinates), or a matrix.

    >>> from sympy.abc import x, y
    >>> gf.quadratic_form(gf.Space("V", 2), x**2 + 4 * x * y, [x, y])
    [1  2]
    [2  0] : V → V*
    """
    if variables is not None:
        return _of_polynomial(space, definition, variables)
    if isinstance(definition, Vector) or not callable(definition):
        form = bilinear_form(space, definition)
        return (form + flip(form)) / 2
    q = definition
    form = bilinear_form(space, lambda u, v: (q(u + v) - q(u - v)) / 4)
    for v in vectors_at(space, probes.numbers(space.dim)) if isinstance(space.dim, int) else ():
        require_agreement(called(q, R, v), form(v)(v), "quadratic", v)
    return form


def _of_polynomial(space: A, polynomial: object, variables: Sequence[Expr]) -> Map[A, Dual[A]]:
    q, variables = expression(polynomial, "the form"), variables_in(variables)
    terms = q.as_poly(*variables)
    if terms is None or (q != 0 and any(sum(powers) != 2 for powers in terms.monoms())):
        raise InvalidData(f"{q} is not a quadratic form: each term must have degree 2")
    return bilinear_form(space, sympy.hessian(q, variables) / 2)


class Signature(NamedTuple):
    """How many squares a form adds, subtracts and leaves out."""

    positive: int
    negative: int
    zero: int


class CanonicalForm(NamedTuple, Generic[A]):
    """b(Σ xᵢ basisᵢ) = Σ signsᵢ xᵢ². The signs run 1, …, −1, …, 0, …."""

    signs: Vector[Coordinates]
    basis: Basis[A]


def _diagonalized(form: Map[Any, Any], user: str) -> tuple[Array, Data, Data]:
    """A basis that is orthogonal for the form: the signs and sizes of b(v)(v), and the vectors."""
    hom = hom_of(form, user)
    if not (same(hom.domain.dual, hom.codomain) or same(hom.domain, hom.codomain.dual)):
        raise SpaceMismatch(
            f"{user} needs a form V → V*, not {typed(form)}. "
            "A self-adjoint f gives the form flat(V) @ f."
        )
    domain = domain_of(user, form)
    chart = chart_of(hom.domain, domain)
    entries = evaluate.realize(chart.restricted(form.term))
    return spectra(domain).congruence(Square(form.term, chart, entries))


def signature(form: Map[A, Dual[A]] | Map[Dual[A], A]) -> Signature:
    """The signature of a symmetric form. By Sylvester's law it is the same in every basis.

    >>> gf.signature(gf.bilinear_form(gf.Space("V", 2), [[0, 1], [1, 0]]))
    Signature(positive=1, negative=1, zero=0)
    """
    signs, squares, _ = _diagonalized(form, "signature")
    return Signature(*(provided(int((signs == s).sum()), squares.conditions) for s in (1, -1, 0)))


def canonical_form(form: Map[A, Dual[A]]) -> CanonicalForm[A]:
    """A basis in which a symmetric form is a sum and difference of squares.

    >>> gf.canonical_form(gf.bilinear_form(gf.Space("V", 2), [[1, 2], [2, 0]]))
    CanonicalForm(signs=⟨1, -1⟩ ∈ ℝ², basis=⟨(1, 0), (-1, 1/2)⟩, a basis of V)
    """
    signs, squares, rows = _diagonalized(form, "canonical_form")
    order = np.concatenate([np.flatnonzero(signs == s) for s in (1, -1, 0)])
    lengths = square_roots(chosen(squares, order), inverted=True)
    basis = basis_from(form.domain, scaled(chosen(rows, order), lengths), form.domain)
    return CanonicalForm((R ** len(order)).vector(signs[order].tolist()), basis)


def principal_axes(form: Map[E, Dual[E]]) -> Spectrum[E]:
    """An orthonormal basis in which a symmetric form is Σ λᵢ xᵢ²: the spectrum of ♯ ∘ b.

    >>> gf.principal_axes(gf.bilinear_form(gf.Euclidean("V", 2), [[0, 1], [1, 0]])).values
    ⟨1, -1⟩ ∈ ℝ²
    """
    return eigh(sharp(hom_of(form, "principal_axes").domain) @ form)


def metric_on(space: A, definition: object) -> Metric[A]:
    """A checked metric V → V*, from such a map, a Gram matrix or a function of two vectors."""
    metric = bilinear_form(space, definition)
    metric_term(metric, "the inner product")
    return metric


def form_of(metric: Metric[A], kind: Form) -> Term:
    """The term of a metric, or of its inverse."""
    gram = metric_term(metric)
    return gram if kind is Form.GRAM else inverses.pseudo_inverse(gram, len(metric.domain.legs))


def _write(carrier: Notation, g: Notation) -> Notation:
    pair = Template("({all})", r"\left({all}\right)")
    return pair(carrier, notation.name("g") if g.anonymous else g)


@constructor("Metrized", _write)
class Metrized(VectorSpace, Generic[A_co]):
    """(V, g): the vectors of any space V, measured by g. `enter` and `leave` pass between the two.

    g is a map V → V*, its matrix, or a function of two vectors.

    >>> V = gf.Euclidean("V", 2)
    >>> M = gf.Metrized(V, [[9, 0], [0, 16]])
    >>> gf.norm(M.enter(V.vector([1, 1])))
    5
    """

    metric: Vector[Any]

    if TYPE_CHECKING:

        @property
        def carrier(self) -> A_co: ...

    def __init__(self, carrier: A_co, metric: object) -> None:
        require_space(carrier, "what takes a metric")
        g = metric_on(carrier, metric)
        origin = Origin(self._constructor, (carrier, g))
        self._define(carrier.legs, ("Metrized", carrier), origin, carrier)
        self.__dict__.update(carrier=carrier, metric=g, has_inner_product=True)
        self.__dict__.update(labels=carrier.labels, dim=carrier.dim)

    def _matches(self, other: VectorSpace) -> bool:
        if not isinstance(other, Metrized) or self._key != other._key:
            return False
        return surely_equal(self.metric, other.metric)

    def _form(self, kind: Form) -> Term | None:
        is_metric = kind in (Form.GRAM, Form.COGRAM)
        return form_of(self.metric, kind) if is_metric else self.carrier.form(kind)

    @property
    def enter(self: Metrized[A]) -> Map[A, Metrized[A]]:
        """V → (V, g), which takes each vector to itself."""
        return enter_metric(self)

    @property
    def leave(self: Metrized[A]) -> Map[Metrized[A], A]:
        """(V, g) → V, its inverse."""
        return leave_metric(self)

    def vector(self, coordinates: object, basis: Basis[Self] | None = None) -> Vector[Self]:
        """An element from what V takes as one, or from the flat coordinates that it gives."""
        is_flat = getattr(coordinates, "shape", None) in ((self.dim,), (self.dim, 1))
        if basis is not None or is_flat or isinstance(coordinates, Vector):
            return super().vector(coordinates, basis)
        return element(self, self.carrier.vector(coordinates).term)

    @property
    def expression(self) -> Any:
        """How its elements are expressions, if those of V are."""
        carrier: Any = self.carrier
        return carrier.expression


@operation("enter_metric", lambda M: notation.name("enter"))
def enter_metric(space: Metrized[A]) -> Map[A, Metrized[A]]:
    """V → (V, g)."""
    return arrow(space.carrier, space, space.form_or_wires())


@operation("leave_metric", lambda M: notation.name("leave"))
def leave_metric(space: Metrized[A]) -> Map[Metrized[A], A]:
    """(V, g) → V."""
    return arrow(space, space.carrier, space.form_or_wires())

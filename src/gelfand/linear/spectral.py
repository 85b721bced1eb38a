"""The spectral theorem: a self-adjoint f is Σ λ P_λ, and so it has functions such as √f."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, overload

import numpy as np

from gelfand import evaluate
from gelfand.core.checks import as_scalar, require_endomorphism
from gelfand.core.constructors import A, Hom
from gelfand.core.generic import provided
from gelfand.core.grams import gram_of
from gelfand.core.measured import E, Metric
from gelfand.core.mismatches import typed
from gelfand.core.operations import operation
from gelfand.core.scalars import root
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Map, Scalar, Vector, element
from gelfand.errors import InvalidData, Undecided, require_flag, require_made, require_type
from gelfand.evaluate import charts, compare, intake, inverses
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import as_matrix, computed, entries_in, traits
from gelfand.evaluate.primitives import Root
from gelfand.evaluate.spans import Span
from gelfand.linear.bases import Basis, Coordinates, spanning
from gelfand.linear.matrices import chart_of, domain_of
from gelfand.numerics.domains import EXPRESSIONS, FLOATS, Domain
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.printing import notation, tables
from gelfand.printing.notation import ROOT, Level, Notation, Printable, Template
from gelfand.terms import wiring
from gelfand.terms.legs import Index
from gelfand.terms.nodes import Data, Term
from gelfand.theory.subspaces import Subspace

if TYPE_CHECKING:
    from gelfand.evaluate.spectra.float_spectra import Decomposition

_MANY = 10_000


class Axes(NamedTuple):
    """Orthogonal eigenvectors, with their eigenvalues and 1 over their squared lengths."""

    values: Data
    rows: Data
    weights: Data | None
    errors: Array | None = None
    """For floats, how far each value may be off."""


def _not_self_adjoint(f: Vector[Any]) -> InvalidData:
    return InvalidData(
        f"{typed(f)} is not self-adjoint under this metric, so it has no "
        "orthonormal eigenbasis. See eigenspaces for any map, or svd."
    )


def _float_axes(f: Vector[Any], gram: Term | None) -> Axes:
    from gelfand.evaluate.spectra import float_spectra

    chart = chart_of(f.domain, FLOATS).orthonormal(gram)
    data = evaluate.realize(charts.between(chart, f.term, chart))
    count, matrix = len(chart.own), None
    if isinstance(f.term, Data) and rounding.is_given(f.term) and data.array.size > _MANY:
        # The two triangles round apart, so among many entries their gap shows the noise for free.
        plain = replace(data, twins=None, error=None)
        matrix = float_spectra.symmetrized(float_spectra.measured(plain, count))
    matrix = matrix or float_spectra.symmetrized(float_spectra.measured(data, count))
    if matrix is None:
        raise _not_self_adjoint(f)
    found = float_spectra.symmetric(matrix, lambda: f.rank)
    (rows,) = signed(float_vectors(chart, found.right, found, data))
    return Axes(float_values(found, data), rows, None, found.errors)


def float_values(found: Decomposition, source: Data) -> Data:
    """The values of a float decomposition of `source`."""
    # Comparisons allow for about a hundred times a stated error.
    known_as = charts.rounded(0 if found.is_graded else found.errors.max(initial=0) / 128)
    legs = (Index(len(found.values)),)
    return charts.derived(found.values, legs, replace(known_as, precision=source.precision))


def signed(rows: Data, *partners: Data) -> list[Data]:
    """Vectors with their arbitrary signs settled, and their partners turned along."""
    if rows.domain is EXPRESSIONS:
        return [rows, *partners]
    table = as_matrix(entries_in(FLOATS, rows), 1).T
    signs = charts.leading_signs(table)
    turned = []
    for data in (rows, *partners):
        factors = data.domain.convert(signs)
        turned.append(rounding.rearranged(data, partial(_times_rows, factors), data.legs))
    return turned


def _times_rows(factors: Array, array: Array) -> Array:
    return np.asarray((array.T * factors).T)


def float_vectors(chart: charts.Chart, columns: Array, found: Decomposition, source: Data) -> Data:
    """The vectors of a float decomposition of `source`."""
    rows = chart.tensors(columns, charts.rounded(0))
    known_as = charts.rounded(0 if found.is_graded else EPSILON * np.abs(rows.array).max(initial=0))
    return charts.derived(rows.array, rows.legs, replace(known_as, precision=source.precision))


def _exact_axes(f: Vector[Any], gram: Term | None, domain: Domain) -> Axes:
    from gelfand.numerics.spectra import exact_spectra

    count, chart = len(f.domain.legs), chart_of(f.domain, domain)
    form = chart.restricted(f.term if gram is None else evaluate.then(f.term, gram, count))
    if not compare.vanishes(wiring.difference(form, wiring.transpose(form, len(chart.own)))):
        raise _not_self_adjoint(f)
    data = evaluate.realize(charts.between(chart, f.term, chart))
    metric = evaluate.realize(chart.restricted(gram or wiring.identity(chart.legs)))
    matrix, G = (as_matrix(d.array, len(chart.own)) for d in (data, metric))
    roots = exact_spectra.eigenvalues(matrix, data.domain)
    spaces = [exact_spectra.eigenspace(matrix, root, G) for root in roots]
    if [len(space.rows) for space in spaces] != [root.multiplicity for root in roots]:
        raise Undecided("cannot tell these eigenvalues apart; give their symbols values with subs")
    needed = data.conditions.union(metric.conditions, exact_spectra.distinctness(roots))
    needed = needed.union(*(space.conditions for space in spaces))
    known_as, legs = traits(EXPRESSIONS, needed), (Index(len(matrix)),)
    values = np.array([root.value for root in roots for _ in range(root.multiplicity)], object)
    rows = np.array([row for space in spaces for row in space.rows], object).reshape(matrix.shape)
    weights = np.array([weight for space in spaces for weight in space.weights], object)
    return Axes(
        charts.derived(values, legs, traits(EXPRESSIONS, data.conditions)),
        signed(chart.tensors(rows.T, known_as))[0],
        charts.derived(weights, legs, known_as),
    )


def chosen(data: Data, places: Any) -> Data:
    """Some entries of a sequence."""
    array = data.array[places]
    legs = (Index(len(array)), *data.legs[1:])
    if data.domain is FLOATS:
        return rounding.rearranged(data, itemgetter(places), legs)
    return charts.derived(array, legs, data)


def scaled(rows: Term, factors: Data) -> Term:
    """Each entry of a sequence times its own factor."""
    return evaluate.then(wiring.diagonal(factors), rows, 1)


def square_roots(values: Data, inverted: bool = False) -> Data:
    """The root of each entry, or 1 over it."""
    if values.domain is FLOATS:
        roots = np.sqrt(values.array)
        return charts.derived(1 / roots if inverted else roots, values.legs, charts.rounded(0))
    from gelfand.numerics.spectra.exact_spectra import square_root

    exact = np.array([square_root(c) for c in entries_in(EXPRESSIONS, values)], object)
    data = computed(exact, values.legs, EXPRESSIONS, [values])
    return evaluate.reciprocal(data) if inverted else data


def outer_sum(right: Term, gram: Term | None, left: Term) -> Term:
    """The map x ↦ Σ ⟨rightᵢ | x⟩ leftᵢ."""
    lowered = right if gram is None else evaluate.then(right, gram, len(right.legs) - 1)
    return evaluate.then(evaluate.transpose(lowered, 1), left, 1)


class Spectrum(Printable, Generic[A]):
    """f = Σ λ P_λ, from `eigh`. It unpacks as `values, vectors`.

    `values` and `vectors` have one entry per dimension. `eigenvalues`, `multiplicities`,
    `eigenspaces` and `projections` have one per distinct eigenvalue. All run from the largest down.

    >>> V = gf.Euclidean("V", 3)
    >>> spectrum = gf.eigh(gf.linear_map(V, V, [[3, 1, 1], [1, 3, 1], [1, 1, 3]]))
    >>> spectrum.eigenvalues, spectrum.multiplicities
    ([5, 2], [1, 2])
    """

    def __init__(self, f: Map[A, A], gram: Term | None, user: str = "eigh") -> None:
        require_made(gram, Term | None, "eigh(f)")
        require_endomorphism(f, user)
        domain = domain_of(user, f, gram)
        self._f, self._gram, self.space = f, gram, f.domain
        self._axes = _float_axes(f, gram) if domain is FLOATS else _exact_axes(f, gram, domain)

    @cached_property
    def values(self) -> Vector[Coordinates]:
        """⟨λ₀, …⟩ ∈ ℝⁿ, each as often as its multiplicity."""
        return element(R ** len(self._axes.values.array), self._axes.values)

    @cached_property
    def vectors(self) -> Basis[A]:
        """An orthonormal basis with f(vᵢ) = λᵢ vᵢ."""
        _, rows, weights, _ = self._axes
        term = rows if weights is None else scaled(rows, square_roots(weights))
        return spanning(element(self.space ** len(rows.array), term), self.space)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.values, self.vectors))

    @cached_property
    def _runs(self) -> list[slice]:
        values, errors = self._axes.values.array, self._axes.errors
        if errors is None:
            counts = [list(values).count(c) for c in dict.fromkeys(values)]
            return [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]
        from gelfand.evaluate.spectra import float_spectra

        self._require_clear_rank()
        return float_spectra.equal_runs(values, errors)

    def _require_clear_rank(self) -> None:
        values, errors = self._axes.values.array, self._axes.errors
        if errors is None or (np.abs(values) > 1e3 * errors).all():
            return
        if np.count_nonzero(values) != self._f.rank:
            raise Undecided(
                "some eigenvalues of this map are at the edge of its rounding, so it is not known "
                "which are zero. Give exact entries, or choose a rank with low_rank."
            )

    @cached_property
    def eigenvalues(self) -> list[Vector[Scalars]]:
        """The distinct eigenvalues. Floats that differ only by rounding are one."""
        return [self.values[(run.start + run.stop) // 2] for run in self._runs]

    @cached_property
    def multiplicities(self) -> list[int]:
        """The dimension of each eigenspace."""
        needed = self._axes.rows.conditions
        return [provided(run.stop - run.start, needed) for run in self._runs]

    def _rows(self, run: slice) -> Data:
        values, rows, _, errors = self._axes
        part = chosen(rows, run)
        if errors is not None and isinstance(rows.error, float) and rows.error:
            # An eigenspace is as uncertain as its eigenvalue is close to the others.
            gap = np.abs(np.delete(values.array, run) - values.array[run.start]).min(initial=np.inf)
            growth = float(1 + min(errors[run.start] / gap / 16, 1e-5) / EPSILON)
            return replace(part, error=rows.error * growth)
        return part

    @cached_property
    def eigenspaces(self) -> list[Subspace[A]]:
        """ker(f − λ) for each eigenvalue. They are orthogonal, and their sum is the space."""
        return [Subspace(self.space, Span(self._rows(run), 1)) for run in self._runs]

    @cached_property
    def projections(self) -> list[Map[A, A]]:
        """P_λ for each eigenvalue."""
        return [self._sum(run, None) for run in self._runs]

    def _sum(self, places: Any, factors: Data | None) -> Map[A, A]:
        """Σ cᵢ Pᵢ over some of the axes."""
        _, rows, weights, _ = self._axes
        right = chosen(rows, places)
        left = right if weights is None else scaled(right, chosen(weights, places))
        term = outer_sum(right, self._gram, left if factors is None else scaled(left, factors))
        return element(Hom(self.space, self.space), term)

    def apply(self, function: Callable[[Any], Any]) -> Map[A, A]:
        """g(f) = Σ g(λ) P_λ. The function gets a float or a SymPy number.

        >>> V = gf.Euclidean("V", 2)
        >>> gf.eigh(gf.linear_map(V, V, [[0, 1], [1, 0]])).apply(abs)
        [1  0]
        [0  1] : V → V
        """
        require_type(function, Callable, "the argument of apply", "a function of a number")
        values = self._axes.values
        given = values.array if values.domain is FLOATS else self.values.to_sympy()
        images = intake.read([function(c) for c in given], "the function's values").on(values.legs)
        places = np.flatnonzero(images.array != 0)
        return self._sum(places, chosen(images, places))

    def root(self, inverted: bool = False) -> Map[A, A]:
        """√f, or its pseudo-inverse, for a semidefinite f."""
        require_flag(inverted, "inverted")
        values = self._axes.values
        if values.domain is FLOATS:
            signs = np.sign(values.array)
        else:
            from gelfand.numerics.spectra.exact_spectra import sign

            signs = np.array([sign(c) for c in values.array])
        if (signs < 0).any():
            raise InvalidData(
                f"{typed(self._f)} has the negative eigenvalue "
                f"{self.values[int(signs.argmin())]}, so it has no positive root"
            )
        if inverted:
            self._require_clear_rank()
        places = np.flatnonzero(signs)
        positive = chosen(values, places)
        return self._sum(places, square_roots(positive, inverted))

    def describe(self) -> Notation:
        values = tables.row(self._axes.values.array, brackets="⟨⟩")
        line = Template("eigenvalues {0} on {1}", r"\text{{eigenvalues }} {0} \text{{ on }} {1}")(
            values, self.space.notation
        )
        return notation.provided(line, sorted(self._axes.rows.conditions, key=str))


@overload
def eigh(f: Map[E, E], metric: None = None) -> Spectrum[E]: ...
@overload
def eigh(f: Map[A, A], metric: Metric[A]) -> Spectrum[A]: ...
def eigh(f: Map[Any, Any], metric: Vector[Any] | None = None) -> Spectrum[Any]:
    """The spectral decomposition of a self-adjoint f : V → V.

    >>> V = gf.Euclidean("V", 2)
    >>> values, vectors = gf.eigh(gf.linear_map(V, V, [[2, 1], [1, 2]]))
    >>> values, vectors[0]
    (⟨3, 1⟩ ∈ ℝ², (sqrt(2)/2, sqrt(2)/2) ∈ V)
    """
    require_endomorphism(f, "eigh")
    return Spectrum(f, gram_of(f.domain, metric, "eigh"))


@overload
def sqrt(f: Map[E, E], metric: None = None) -> Map[E, E]: ...
@overload
def sqrt(f: Map[A, A], metric: Metric[A]) -> Map[A, A]: ...
@overload
def sqrt(f: Scalar, metric: None = None) -> Vector[Scalars]: ...
@operation("sqrt", lambda f, *metric: ROOT(f))
def sqrt(f: Any, metric: Vector[Any] | None = None) -> Vector[Any]:
    """√f : V → V, the one semidefinite map whose square is f; or the root of a scalar.

    Writing it for an abstract f assumes that f is semidefinite.

    >>> V = gf.Euclidean("V", 2)
    >>> gf.sqrt(gf.linear_map(V, V, [[5, 4], [4, 5]]))
    [2  1]
    [1  2] : V → V
    """
    if not isinstance(f, Vector) or isinstance(f.space, Scalars):
        return root(as_scalar(f))
    require_endomorphism(f, "sqrt")
    gram = gram_of(f.domain, metric, "sqrt")
    if f.term.facts.concrete and (gram is None or gram.facts.concrete):
        return Spectrum(f, gram, "sqrt").root()
    return element(f.space, Root(f.term, gram))


@overload
def pinv_sqrt(f: Map[E, E], metric: None = None) -> Map[E, E]: ...
@overload
def pinv_sqrt(f: Map[A, A], metric: Metric[A]) -> Map[A, A]: ...
@operation(
    "pinv_sqrt",
    lambda f, *metric: notation.postfix("⁺", "+")(ROOT(f)._replace(level=Level.PRODUCT)),
)
def pinv_sqrt(f: Map[Any, Any], metric: Vector[Any] | None = None) -> Map[Any, Any]:
    """(√f)⁺ : V → V, which is 1 / √λ on each eigenspace, and zero on the kernel.

    >>> V = gf.Euclidean("V", 2)
    >>> gf.pinv_sqrt(gf.linear_map(V, V, [[4, 0], [0, 0]]))
    [1/2  0]
    [  0  0] : V → V
    """
    require_endomorphism(f, "pinv_sqrt")
    gram = gram_of(f.domain, metric, "pinv_sqrt")
    if f.term.facts.concrete and (gram is None or gram.facts.concrete):
        return Spectrum(f, gram, "pinv_sqrt").root(inverted=True)
    return element(
        f.space, inverses.pseudo_inverse(Root(f.term, gram), len(f.domain.legs), gram, gram)
    )

"""The `Spectra` of exact entries. All rests on the roots of the characteristic polynomial."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from gelfand.errors import Undecided
from gelfand.evaluate import compare, intake, inverses, scalars
from gelfand.evaluate.charts import Chart, between, derived
from gelfand.evaluate.data import as_matrix, computed, entries_in, traits
from gelfand.evaluate.definite import symmetric as require_symmetric
from gelfand.evaluate.simplification import divide, realize, reciprocal, then, through, transpose
from gelfand.evaluate.spectra import axes
from gelfand.evaluate.spectra.axes import Side, Square, scaled, square_roots
from gelfand.lazy import Expr, sympy
from gelfand.numerics.domains import EXPRESSIONS, join
from gelfand.numerics.protocol import Array, Conditions
from gelfand.numerics.spectra import exact
from gelfand.terms import wiring
from gelfand.terms.legs import Index
from gelfand.terms.nodes import Data, Term


@dataclass(frozen=True)
class ExactAxes(axes.Axes):
    """Singular values come with their squares, which have one root sign less."""

    weights: Data
    squares: Array | None = None

    def numbers(self) -> Array:
        return entries_in(EXPRESSIONS, self.values)

    def signs(self, to_invert: bool) -> Array:
        return np.array([exact.sign(c) for c in self.values.array])

    def runs(self) -> list[slice]:
        values = list(self.values.array)
        counts = map(values.count, dict.fromkeys(values))
        return [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]

    def eigenvectors(self, run: slice) -> Data:
        return axes.chosen(self.right, run)

    def is_tied(self, count: int) -> bool:
        assert self.squares is not None
        first, rest = self.squares[:count], self.squares[count:]
        return min(exact.sign(a - b) for a in first for b in rest) <= 0


def determinant(f: Square) -> Data:
    domain = f.data.domain
    return computed(exact.determinant(f.matrix, domain), (), domain, [f.data])


def characteristic(f: Square) -> list[Expr]:
    return exact.characteristic(f.matrix, f.data.domain)


def eigenvalues(f: Square) -> tuple[list[Expr], Conditions]:
    roots = exact.eigenvalues(f.matrix, f.data.domain)
    return [root.value for root in roots for _ in range(root.multiplicity)], f.data.conditions


def eigenspaces(f: Square) -> tuple[list[tuple[Data, int, Data]], Conditions]:
    roots = exact.eigenvalues(f.matrix, f.data.domain)
    apart, found = f.data.conditions | exact.distinctness(roots), []
    for root in filter(exact.is_real, roots):
        rows, _, needed = exact.eigenvectors(f.matrix, root, None)
        basis = f.chart.tensors(rows.T, traits(EXPRESSIONS, apart | needed))
        found.append((intake.scalar(root.value), root.multiplicity, basis))
    return found, apart


def near_eigenspace(f: Term, V: Side, value: Term) -> Data | None:
    return None  # An exact value stands for itself.


def symmetric(f: Term, V: Chart, gram: Term | None) -> ExactAxes | None:
    form = V.restricted(through(f, gram))
    is_symmetric = compare.vanishes(wiring.difference(form, wiring.transpose(form, len(V.own))))
    return _eigenbasis(f, V, gram) if is_symmetric else None


def _eigenbasis(f: Term, V: Chart, gram: Term | None) -> ExactAxes:
    data = realize(between(V, f, V))
    metric = realize(V.restricted(gram or wiring.identity(V.legs)))
    A, G = (as_matrix(d.array, len(V.own)) for d in (data, metric))
    roots = exact.eigenvalues(A, data.domain)
    spaces = [exact.eigenvectors(A, root, G) for root in roots]
    if [len(space.rows) for space in spaces] != [root.multiplicity for root in roots]:
        raise Undecided("cannot tell these eigenvalues apart; give their symbols values with subs")
    needed = data.conditions | metric.conditions | exact.distinctness(roots)
    known_as = traits(EXPRESSIONS, needed.union(*(space.conditions for space in spaces)))
    repeated = np.array([root.value for root in roots for _ in range(root.multiplicity)], object)
    table = np.array([row for space in spaces for row in space.rows], object).reshape(A.shape)
    weights = np.array([weight for space in spaces for weight in space.weights], object)
    values = derived(repeated, (Index(len(A)),), traits(EXPRESSIONS, data.conditions))
    (rows,) = axes.oriented(V.tensors(table.T, known_as))
    return ExactAxes(values, rows, rows, derived(weights, values.legs, known_as), gram)


def singular(f: Term, V: Side, W: Side) -> ExactAxes:
    """f† f has the squares of the singular values. So has f f†, which may be smaller."""
    sharp = V.gram and inverses.pseudo_inverse(V.gram, len(V.legs))
    adjoint = through(transpose(through(f, W.gram), len(V.legs)), sharp)
    is_wide = V.dim > W.dim
    there, back, start, end = (adjoint, f, W, V) if is_wide else (f, adjoint, V, W)
    found = _eigenbasis(then(there, back, len(end.legs)), start.chart(), start.gram)
    places = np.flatnonzero(found.values.array != 0)
    squares, near, weights = (
        axes.chosen(data, places) for data in (found.values, found.right, found.weights)
    )
    reciprocals = square_roots(squares, inverted=True)
    values = replace(square_roots(squares), conditions=reciprocals.conditions)
    far = realize(scaled(then(near, there, len(start.legs)), reciprocals))
    right, left = axes.oriented(far, near) if is_wide else axes.oriented(near, far)
    return ExactAxes(values, right, left, weights, V.gram, squares.array)


def congruence(b: Square) -> tuple[Array, Data, Data]:
    domain, form = b.data.domain, b._replace(data=require_symmetric(b.data, "the form"))
    values, columns = exact.congruence(form.matrix, domain)
    signs = np.array([exact.sign(c) for c in values], int)
    known_as = traits(domain, b.data.conditions | domain.nonzero_provided(values))
    sizes = np.where(signs, values * signs.astype(object), domain.one)
    return signs, derived(sizes, (Index(len(signs)),), known_as), b.chart.tensors(columns, known_as)


def gram_schmidt(rows: Data, gram: Term | None, normalize: bool) -> Term:
    covectors = realize(through(rows, gram))
    domain = join(rows.domain, covectors.domain)
    table, images = (as_matrix(entries_in(domain, d), 1).T for d in (rows, covectors))
    vectors, squares = exact.orthogonalized(table, images, domain.tidy)
    lengths = computed(squares, rows.legs[:1], domain, [rows, covectors])
    result = computed(vectors, rows.legs, domain, [reciprocal(lengths)])
    return scaled(result, square_roots(lengths, inverted=True)) if normalize else result


def principal_angles(S: Chart, onto: Term, gram: Term | None) -> Data:
    """The squared cosines are the eigenvalues of going over to the larger space and back."""
    assert S.into is not None
    back = inverses.projector(S.into, len(S.own), gram)
    squares = _eigenbasis(then(onto, back, len(S.legs)), S, gram).values
    angles = [sympy.acos(c) for c in entries_in(EXPRESSIONS, square_roots(squares))]
    return computed(np.array(angles, object), squares.legs, EXPRESSIONS, [squares])


def angle(u: Term, v: Term, gram: Term | None) -> Data:
    uv, uu, vv = (then(through(a, gram), b, len(b.legs)) for a, b in ((u, v), (u, u), (v, v)))
    norms = then(scalars.root(uu), scalars.root(vv), 0)
    return scalars.exactly(sympy.acos, divide(uv, realize(norms)))

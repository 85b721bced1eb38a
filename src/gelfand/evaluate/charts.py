"""Coordinates in which a map becomes the plain matrix that a decomposition needs.

For floats they are orthonormal, so that LAPACK's orthogonality is the metric's. Exact coordinates
avoid the square roots that this would take, and carry a Gram matrix instead.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from gelfand.evaluate.data import as_matrix, computed, entries_in, like, traits
from gelfand.evaluate.inverses import by_parts
from gelfand.evaluate.networks.operators import diagonal_of
from gelfand.evaluate.simplification import realize, reciprocal, simplify, then, transpose
from gelfand.numerics.domains import FLOATS, Domain
from gelfand.numerics.float64 import EPSILON
from gelfand.numerics.protocol import Array
from gelfand.terms import wiring
from gelfand.terms.legs import Index, Legs
from gelfand.terms.nodes import Data, Term
from gelfand.terms.separate import Part, separate


class Chart(NamedTuple):
    """Coordinates on the legs `own`, for tensors on `legs`. None stands for bare wires."""

    legs: Legs
    own: Legs
    into: Term | None = None
    """From coordinates to tensors."""
    out: Term | None = None
    """Back again."""

    def restricted(self, form: Term) -> Term:
        """A bilinear form on the tensors, as one on the coordinates."""
        return between(self, form, self.dual)

    @property
    def dual(self) -> Chart:
        """The coordinates of the dual basis."""
        if self.into is None or self.out is None:
            return self
        into, out = transpose(self.out, len(self.legs)), transpose(self.into, len(self.own))
        return Chart(self.legs, self.own, into, out)

    def orthonormal(self, gram: Term | None) -> Chart:
        """Float coordinates for the same tensors, orthonormal under a metric."""
        if gram is None:
            return self
        form, count = self.restricted(gram), len(self.own)
        parts, cholesky = separate(form, count, form, form), cache(_cholesky)
        factor = by_parts(parts, lambda part: cholesky(part)[0])
        inverse = by_parts(parts, lambda part: cholesky(part)[1])
        into = inverse if self.into is None else then(inverse, self.into, count)
        out = factor if self.out is None else then(self.out, factor, count)
        return Chart(self.legs, self.own, into, out)

    def tensors(self, columns: Array, known_as: Data) -> Data:
        """The sequence of tensors whose coordinates are these columns."""
        legs = (Index(columns.shape[1]), *self.own)
        rows = derived(columns.T, legs, known_as)
        return rows if self.into is None else realize(then(rows, self.into, len(self.own)))


def bare(legs: Legs) -> Chart:
    """The entries themselves as coordinates."""
    return Chart(legs, legs)


def of_basis(basis: Term, cobasis: Term, legs: Legs, domain: Domain) -> Chart:
    """Coordinates on the span of a basis. Floats take a well-conditioned one in its place."""
    count = len(basis.legs) - len(legs)
    if domain.is_exact:
        return Chart(legs, basis.legs[:count], basis, transpose(cobasis, count))
    data = realize(basis)
    Q = orthonormalized(as_matrix(entries_in(FLOATS, data), count))
    into = bare(legs).tensors(Q, rounded(EPSILON))
    return Chart(legs, into.legs[:1], into, transpose(into, 1))


def between(source: Chart, term: Term, target: Chart) -> Term:
    """A map, in these coordinates on its two sides."""
    if source.into is not None:
        term = then(source.into, term, len(source.legs))
    return term if target.out is None else then(term, target.out, len(target.legs))


def rounded(error: float, precision: float = EPSILON) -> Data:
    """The traits of floats that are known up to this absolute error."""
    return traits(FLOATS, precision=precision, error=float(error))


def derived(array: Array, legs: Legs, known_as: Data) -> Data:
    """Computed entries, with the domain, the conditions and the error of `known_as`."""
    if known_as.domain is FLOATS:
        return like(known_as, np.asarray(array, dtype=float), legs)
    return computed(array, legs, known_as.domain, [known_as])


def orthonormalized(A: Array) -> Array:
    """What Gram–Schmidt makes of independent float columns, computed by reflections."""
    if not A.size:
        return A
    Q, R = np.linalg.qr(A / np.abs(A).max(axis=0))
    return np.asarray(Q * np.where(np.diagonal(R) < 0, -1, 1))


def _cholesky(part: Part) -> tuple[Term, Term]:
    """C and C⁻¹ with CᵀC = G, for one tensor factor G of a metric."""
    gram, known_as = part.term, rounded(0)
    if weights := diagonal_of(gram):
        data = realize(simplify(weights))
        roots = derived(np.sqrt(np.abs(entries_in(FLOATS, data))), data.legs, known_as)
        return wiring.diagonal(roots), wiring.diagonal(reciprocal(roots))
    G = as_matrix(entries_in(FLOATS, realize(gram)), part.split)
    L = np.linalg.cholesky(G)
    inverse = np.linalg.inv(L.T).T  # an upper triangle needs no pivoting, so it stays one
    return derived(L, gram.legs, known_as), derived(inverse, gram.legs, known_as)

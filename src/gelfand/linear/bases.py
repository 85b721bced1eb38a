"""Bases: the only way from a space to coordinates and back.

A basis of n vectors is an isomorphism ℝⁿ → V, its `combination`, whose inverse is `coordinates`.
The dual basis, the matrix of a map and a change of basis are all composites of those two.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import cached_property
from typing import Any, Generic, TypeAlias, cast, overload

import numpy as np

from gelfand import evaluate
from gelfand.core.checks import NoSuchEntry, hom_of
from gelfand.core.constructors import A, B, Hom, Power
from gelfand.core.coordinates import entries
from gelfand.core.display import entries_in_line, is_form
from gelfand.core.mismatches import mismatch, typed
from gelfand.core.spaces import Form, R, Scalars, VectorSpace, same
from gelfand.core.vectors import Dual, Map, Vector, element
from gelfand.errors import InvalidData, SpaceMismatch, TooLarge
from gelfand.evaluate import charts, compare, inverses
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import like
from gelfand.evaluate.intake import Entries
from gelfand.numerics.domains import RATIONALS, Domain, join, zeros
from gelfand.numerics.protocol import Conditions
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable, Template
from gelfand.terms import wiring
from gelfand.terms.legs import size
from gelfand.terms.nodes import Term, have_data
from gelfand.theory.maps import as_map, flip
from gelfand.theory.subspaces import Subspace, require_subspace, span_of
from gelfand.theory.sums import entrywise, sequence

MAX_ENTRIES = 2**25  # in all the vectors of a basis that is written out

Coordinates: TypeAlias = Power[Scalars]
Names: TypeAlias = tuple[str, ...] | None


class Basis(Printable, Generic[A]):
    """Independent vectors that span their space, or the subspace `of`. It reads as a sequence.

    `labels` name the vectors in printed matrices.

    >>> V = gf.Space("V", 2)
    >>> B = gf.Basis([V.vector([1, 0]), V.vector([1, 1])])
    >>> V.vector([3, 1]).to_sympy(B).T
    Matrix([[2, 1]])
    >>> B.dual[0]
    [1  -1] : V → ℝ
    """

    space: A
    """Where its vectors lie."""
    labels: Names
    _is_reference = False
    _spans_a_part = False  # of its space, and no subspace was named for it
    _count: int

    def __init__(
        self,
        vectors: Iterable[Vector[A]],
        labels: Sequence[str] | None = None,
        of: Subspace[A] | None = None,
    ) -> None:
        if of is not None:
            ambient = require_subspace(of, "of=")
            vectors = vectors if of.dim else (list(vectors) or (ambient**0).zero())
        given = independent(vectors, "a basis")
        space, count = given.space.base, given.space.n
        if of is not None and not span_of(given) <= of:
            raise InvalidData("these vectors do not all lie in the subspace that they should span")
        spanned = space if of is None else of
        if count != spanned.dim:
            raise InvalidData(
                f"{count} vectors do not span {spanned.notation.text}, of dimension {spanned.dim}. "
                "For a basis of a subspace S, write Basis(vectors, of=S) or S.basis()."
            )
        if labels is not None and (
            isinstance(labels, str) or not isinstance(labels, Sized) or len(labels) != count
        ):
            raise InvalidData(f"a basis of {count} vectors needs a list of {count} labels")
        vars(self).update(vars(basis_from(space, given.term, spanned, labels)), vectors=given)

    @cached_property
    def spanned(self) -> VectorSpace:
        """What it is a basis of: its space, or a subspace of that."""
        return span_of(self.vectors)

    @cached_property
    def vectors(self) -> Vector[Power[A]]:
        """⟨b₀, …, bₙ₋₁⟩ ∈ Vⁿ. Those of a reference basis are written out only here."""
        if len(self) * size(self.space.legs) > MAX_ENTRIES:
            raise TooLarge(
                f"a basis of {self.spanned.notation.text} has {len(self):,} vectors of "
                f"{size(self.space.legs):,} entries, and the limit is {MAX_ENTRIES:,} entries in "
                "all. Its projection and `in` need no basis."
            )
        space = self.space ** len(self)
        data = evaluate.realize(self.spanned.form_or_wires(Form.BASIS))
        return element(space, rounding.rearranged(data, np.asarray, space.legs))

    @cached_property
    def combination(self) -> Map[Coordinates, A]:
        """ℝⁿ → V, which takes c to Σ cᵢ bᵢ."""
        return element(Hom(R ** len(self), self.space), self.vectors.term)

    @cached_property
    def coordinates(self) -> Map[A, Coordinates]:
        """V → ℝⁿ, its inverse. A basis of a subspace has coordinates on that subspace only."""
        back = inverses.least_squares_inverse(self.vectors.term, 1)
        source: Any = self.space if len(self) == self.space.dim else self.spanned
        return element(Hom(source, R ** len(self)), back)

    @cached_property
    def dual(self) -> Basis[Dual[A]]:
        """The functionals βᵢ with βᵢ(bⱼ) = δᵢⱼ. For a basis of a subspace S they lie in S*."""
        if _is_plain(self):
            return reference_basis(self.space.dual)
        dual = self.coordinates.domain.dual
        rows = evaluate.realize(wiring.transpose(self.coordinates.term, len(dual.legs)))
        labels = self.labels and [f"{label}*" for label in self.labels]
        return basis_from(dual, rows, dual, labels)

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, i: int) -> Vector[A]: ...
    @overload
    def __getitem__(self, i: slice) -> list[Vector[A]]: ...
    def __getitem__(self, i: int | slice) -> Vector[A] | list[Vector[A]]:
        if isinstance(i, slice):
            return [self[k] for k in range(len(self))[i]]
        if not self._is_reference or not self.spanned.is_free:
            return self.vectors[i]
        if not isinstance(i, int | np.integer) or not -len(self) <= i < len(self):
            raise NoSuchEntry(f"a basis of {len(self)} vectors has no number {i!r}")
        unit = zeros((len(self),), RATIONALS)
        unit[i] = RATIONALS.one
        return element(self.space, Entries(unit, RATIONALS).on(self.space.legs))

    def __iter__(self) -> Iterator[Vector[A]]:
        return (self[i] for i in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Basis):
            return NotImplemented
        if _is_plain(self) and _is_plain(other) and same(self.space, other.space):
            return True
        return len(self) == len(other) and self.vectors == other.vectors

    @property
    def conditions(self) -> Conditions:
        """What must not vanish for symbolic vectors to be a basis."""
        if not self._is_reference and self.vectors.term.facts.domain.has_symbols:
            return span_of(self.vectors).conditions
        if self._spans_a_part:  # The vectors are independent, and radicals are slow to eliminate.
            return compare.conditions(self.vectors.term)
        return frozenset(getattr(self.spanned, "basis_conditions", ()))

    def describe(self) -> Notation:
        is_whole = len(self) == self.space.dim
        what = self.space.notation if is_whole else self.spanned.notation
        if what.anonymous and not is_whole:
            inside = Template("a subspace of {0}", r"\text{{a subspace of }} {0}")
            what = inside(self.space.notation)
        if size(self.space.legs) > 10_000:  # too long to make vectors for the sake of printing
            listed = notation.name(f"{len(self):,} vectors")
        else:
            listed = tables.listed([self._shown(k) for k in tables.shown(len(self))], "⟨⟩")
        line = Template("{0}, a basis of {1}", r"{0}, \text{{ a basis of }} {1}")(listed, what)
        return notation.provided(line, sorted(self.conditions, key=str))

    def _shown(self, k: int | None) -> Notation:
        if k is None:
            return Notation("…", r"\cdots")
        value = entries_in_line(self[k])
        if self.labels is None or self._is_reference:
            return value
        return Template("{0} = {1}", "{0} = {1}")(notation.name(self.labels[k]), value)


def independent(vectors: Iterable[Vector[A]], user: str) -> Vector[Power[A]]:
    """The sequence of what must be independent vectors with data."""
    given = vectors.vectors if isinstance(vectors, Basis) else sequence(vectors)
    domain_of(user, given)
    if (rank := span_of(given).dim) < given.space.n:
        raise InvalidData(
            f"{user} needs independent vectors, but these {given.space.n} span only dimension "
            f"{rank}. span(vectors).basis() picks independent ones."
        )
    return given


def basis_from(
    space: A, rows: Term, spanned: VectorSpace | None = None, labels: Sequence[str] | None = None
) -> Basis[A]:
    """The basis of `spanned`, or of their span, that a sequence in `space` is known to be."""
    basis: Basis[A] = object.__new__(Basis)
    basis.space, basis._count = space, rows.legs[0].dim
    basis.vectors = element(space ** len(basis), rows)
    basis.labels = None if labels is None else tuple(map(str, labels))
    basis._spans_a_part = spanned is None and len(basis) != space.dim
    if not basis._spans_a_part:
        basis.spanned = space if spanned is None else spanned
    return basis


def reference_basis(space: A, subspace: Subspace[A] | None = None) -> Basis[A]:
    """The basis in which coordinates are recorded. No vector of it is made until it is used."""
    spanned = space if subspace is None else subspace
    if not isinstance(spanned.dim, int):
        raise InvalidData(
            f"{spanned.notation.text} needs data or a concrete dimension to have a basis. "
            "Declare the dimension, as in Space('V', 3), or give its symbols values with subs."
        )
    basis: Basis[A] = object.__new__(Basis)
    basis.space, basis.spanned, basis.labels = space, spanned, spanned.labels
    basis._count, basis._is_reference = int(spanned.dim), True
    return basis


def subspace_basis(subspace: Subspace[A]) -> Basis[A]:
    """The reference basis of a subspace, in the ambient space."""
    return reference_basis(require_subspace(subspace, "a basis"), subspace)


def tabulated(space: Hom[A, B], images: list[Vector[B]]) -> Map[A, B]:
    """The map that takes the reference basis to these vectors with data."""
    if not images:
        return space.zero()
    V, table = space.domain, evaluate.realize(sequence(images).term)
    chart = V.form(Form.COBASIS)
    inputs = V.legs if chart is None else chart.legs[: len(chart.legs) - len(V.legs)]
    table = rounding.rearranged(table, np.asarray, inputs + space.codomain.legs)
    if chart is None:
        return element(space, table)
    return element(space, evaluate.then(evaluate.transpose(chart, len(inputs)), table, len(inputs)))


def _on(space: VectorSpace, basis: object) -> Basis[Any]:
    """The basis, with its vectors in `space`: the ambient space, or the subspace as a space."""
    if not isinstance(basis, Basis):
        raise SpaceMismatch(f"a Basis is needed here, not {type(basis).__name__}; see Basis([...])")
    if same(basis.space, space):
        return basis
    if not same(basis.spanned, space):
        clash = "the basis lies in {}, but one of {} is needed"
        raise mismatch("use this basis", [], basis.space, space, clash)
    return basis_from(space, basis.vectors.term, space, basis.labels)


def _is_plain(basis: Basis[A]) -> bool:
    return basis._is_reference and basis.spanned is basis.space


def _is_entrywise(space: VectorSpace, basis: object) -> bool:
    """Whether a basis of W is given for an element of Wⁿ."""
    return isinstance(space, Power) and isinstance(basis, Basis) and same(basis.space, space.base)


def in_basis(space: A, values: object, basis: Basis[A]) -> Vector[A]:
    """Σ cᵢ bᵢ. For a sequence, a basis of its entries' space will do."""
    if isinstance(space, Power) and _is_entrywise(space, basis):
        rows = ((R ** len(basis)) ** space.n).vector(values)
        return element(space, entrywise(basis.combination, space.n)(rows).term)
    own = _on(space, basis)
    column = (R ** len(own)).vector(values)
    if _is_plain(own) and space.is_free and column.term.facts.concrete:
        data = evaluate.realize(column.term)
        return element(space, rounding.rearranged(data, np.asarray, space.legs))
    return own.combination(column)


def _read(f: Map[A, Any], basis: Basis[B]) -> Map[A, Coordinates]:
    """The coordinates of all the values of a map."""
    own = _on(f.codomain, basis)
    if len(own) != own.space.dim and not f.image <= own.spanned:
        raise InvalidData("this does not lie in the subspace that the basis spans")
    return element(Hom(own.space, R ** len(own)), own.coordinates.term) @ f


def in_bases(
    vector: Vector[Any],
    basis: Basis[Any] | None,
    domain: Basis[Any] | None,
    codomain: Basis[Any] | None,
) -> Vector[Any]:
    """A vector or map whose reference coordinates are those of `vector` in these bases."""
    if basis is None:
        hom = hom_of(vector, "domain= or codomain=")
        if domain is not None and not _is_plain(own := _on(hom.domain, domain)):
            vector = vector @ own.combination
        if codomain is None or _is_plain(_on(hom.codomain, codomain)):
            return vector
        return _read(vector, codomain)
    if domain is not None or codomain is not None:
        raise InvalidData("give basis= for a vector, or domain= and codomain= for a map, not both")
    space = vector.space
    if _is_entrywise(space, basis):
        rows = _read(element(Hom(R**space.n, space.base), vector.term), basis)
        return element(rows.codomain**space.n, rows.term)
    if isinstance(space, Hom) and isinstance(basis, Basis) and same(basis.space, space.domain):
        raise SpaceMismatch("the matrix of a map takes its bases as domain= and codomain=")
    if _is_plain(_on(space, basis)) and space.is_free and vector.term.facts.concrete:
        data, column = evaluate.realize(vector.term), R ** len(basis)
        return element(column, like(data, data.array, column.legs))
    return _read(as_map(vector), basis)(1)


def change_of_basis(old: Basis[A], new: Basis[A]) -> Map[Coordinates, Coordinates]:
    """ℝⁿ → ℝⁿ, from a vector's coordinates in one basis to its coordinates in another.

    >>> V = gf.Space("V", 2)
    >>> gf.change_of_basis(V.basis(), gf.Basis([V.vector([1, 0]), V.vector([1, 1])]))
    [1  -1]
    [0   1] : ℝ² → ℝ²
    """
    old = _on(getattr(old, "space", R), old)
    if len(old) != len(_on(old.space, new)):
        raise InvalidData(f"bases of {len(old)} and {len(new)} vectors span different subspaces")
    return _read(old.combination, new)


class LabelledMatrix(Printable):
    """The matrix of a map in two bases, which prints with their labels."""

    def __init__(self, f: Map[A, B], rows: Names, columns: Names) -> None:
        self._entries, self._labels = entries(f), (rows, columns)

    def describe(self) -> Notation:
        return tables.matrix(self._entries, *self._labels)


def matrix(
    f: Map[A, B], domain: Basis[A] | None = None, codomain: Basis[B] | None = None
) -> LabelledMatrix:
    """The matrix of f, for reading. Its numbers come from `to_numpy` and `to_sympy`.

    One basis serves both sides of f : V → V, and of a form b, whose entry (i, j) is b(bᵢ, bⱼ).

    >>> V = gf.Space("V", 2)
    >>> B = gf.Basis([V.vector([1, 1]), V.vector([1, -1])], labels=["even", "odd"])
    >>> gf.matrix(gf.linear_map(V, V, [[0, 1], [1, 0]]), B)
          even  odd
    even [   1    0]
    odd  [   0   -1]
    """
    hom = hom_of(f, "matrix")
    if codomain is None and is_form(f):
        basis = reference_basis(hom.domain) if domain is None else _on(hom.domain, domain)
        form: Vector[Any] = f
        gram = basis.combination.dual @ flip(form) @ basis.combination
        return LabelledMatrix(gram, basis.labels, basis.labels)
    if codomain is None and same(hom.domain, hom.codomain):
        codomain = cast("Basis[B] | None", domain)
    numbers = in_bases(f, None, domain, codomain)
    rows = f.codomain.labels if codomain is None else codomain.labels
    return LabelledMatrix(numbers, rows, f.domain.labels if domain is None else domain.labels)


def domain_of(user: str, vector: Vector[A], *forms: Term | None) -> Domain:
    """Where the entries lie of what must be data: a vector, its space, and these metrics."""
    terms = [t for t in (vector.term, vector.space.form(Form.UNIT), *forms) if t is not None]
    if not have_data(*terms):
        need = "data" if any(term.facts.abstract for term in terms) else "a concrete dimension"
        raise InvalidData(
            f"{user} needs {need}, and {typed(vector)} is abstract. "
            "Give its symbols values with subs."
        )
    return join(RATIONALS, *(term.facts.domain for term in terms))


def chart_of(space: VectorSpace, domain: Domain) -> charts.Chart:
    """Coordinates for a space, which may be a subspace or a quotient."""
    basis, cobasis = space.form(Form.BASIS), space.form(Form.COBASIS)
    if basis is None or cobasis is None:
        return charts.bare(space.legs)
    return charts.of_basis(basis, cobasis, space.legs, domain)

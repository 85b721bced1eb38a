"""Terms as SymPy matrix expressions, for any dimensions.

A matrix is a tensor whose legs are cut into rows and columns. A network has a matrix form when its
factors join side to side into products and traces, and what is left is a Kronecker product.
"""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from itertools import combinations, product
from operator import mul
from typing import NamedTuple, cast

import sympy

from gelfand.core.constructors import Hom, Power
from gelfand.core.spaces import R, VectorSpace
from gelfand.errors import InvalidData
from gelfand.evaluate.data import entries_in
from gelfand.evaluate.primitives import Inverse, Operator, Projector
from gelfand.lazy import Expr
from gelfand.numerics.domains import EXPRESSIONS, require_room
from gelfand.terms import wiring
from gelfand.terms.legs import Dim, Union, size
from gelfand.terms.nodes import Blocks, Data, Labels, Network, Primitive, Sum, Symbol, Term
from gelfand.terms.separate import separate


class _OfOneMatrix(sympy.MatrixExpr):  # type: ignore[misc]
    """A function that SymPy lacks. It stays as it is until its argument has entries."""

    @property
    def shape(self) -> tuple[Expr, Expr]:
        return self.args[0].shape[::-1]  # type: ignore[no-any-return]

    def _of(self, matrix: Expr) -> Expr:
        raise NotImplementedError

    def doit(self, **hints: object) -> Expr:
        inside = self.args[0].doit(**hints)
        return self._of(inside) if isinstance(inside, sympy.MatrixBase) else type(self)(inside)

    def _entry(self, i: Expr, j: Expr, **options: object) -> Expr:
        # The one hook by which SymPy indexes a matrix expression. It has no public counterpart.
        return sympy.matrices.expressions.matexpr.MatrixElement(self, i, j)


class PseudoInverse(_OfOneMatrix):
    """A⁺. Writing (AᵀA)⁻¹Aᵀ instead would assume full rank."""

    def _of(self, matrix: Expr) -> Expr:
        return sympy.ImmutableMatrix(matrix.pinv())


class PositiveRoot(_OfOneMatrix):
    """√A. SymPy would turn (A²)^(1/2) into A."""

    def _of(self, matrix: Expr) -> Expr:
        P, D = matrix.diagonalize()
        return sympy.ImmutableMatrix(P * D.applyfunc(sympy.sqrt) * P.inv())


class NoMatrixForm(InvalidData):
    """The wiring is not that of matrix products."""

    def __init__(self) -> None:
        super().__init__(
            "this expression reshapes or permutes its coordinates, which a SymPy matrix expression "
            "cannot say. Apply it to a symbol, or give the dimensions values with subs."
        )


class Wired(NamedTuple):
    """A matrix, with the labels of the legs along its rows and along its columns."""

    held: Expr
    rows: Labels
    columns: Labels
    is_turned: bool = False  # SymPy transposes all the way down, so that waits until it is needed

    @property
    def matrix(self) -> Expr:
        return self.held.T if self.is_turned else self.held

    @property
    def turned(self) -> Wired:
        return Wired(self.held, self.columns, self.rows, not self.is_turned)


def sides_of(space: VectorSpace) -> tuple[Labels, Labels]:
    """The legs along the rows and along the columns of an element's matrix."""
    legs = wiring.span(0, len(space.legs))
    if isinstance(space, Hom):
        return legs[len(space.domain.legs) :], legs[: len(space.domain.legs)]
    return (legs[:1], legs[1:]) if isinstance(space, Power) else (legs, ())


def shape_of(symbol: Symbol) -> list[Dim]:
    return [size(tuple(symbol.legs[k] for k in side)) for side in sides_of(symbol.sort)]


class MatrixWriter:
    """It writes each part of a term once."""

    def __init__(self) -> None:
        self._known: dict[tuple[Term, Labels, Labels], Expr] = {}

    def matrix(self, term: Term, rows: Labels, columns: Labels) -> Expr:
        """The matrix with the legs at these positions along its rows and columns."""
        if (term, rows, columns) not in self._known:
            if isinstance(term, Sum):
                shape = (size(tuple(term.legs[k] for k in side)) for side in (rows, columns))
                parts = (sympy.Rational(c) * self.matrix(t, rows, columns) for c, t in term.terms)
                found = sum(parts, sympy.ZeroMatrix(*shape))
            else:
                net = wiring.flatten(term)
                try:
                    found = self._network(net, rows, columns)
                except NoMatrixForm:
                    found = self.matrix(_distributed(net), rows, columns)
            self._known[term, rows, columns] = found
        return self._known[term, rows, columns]

    def scalar(self, term: Term) -> Expr:
        """The value of a term with no legs."""
        return _entry(self.matrix(term, (), ()))

    def map(self, term: Term, split: int) -> Expr:
        """The matrix of a map."""
        return self.matrix(term, wiring.span(split, len(term.legs) - split), wiring.span(0, split))

    def _metric(self, metric: Term | None, dim: Expr) -> Expr:
        if metric is None:
            return sympy.Identity(dim)
        return PositiveRoot(self.map(metric, len(metric.legs) // 2))

    def _pieces(self, term: Term) -> list[Wired]:
        """One factor of a network, as matrices labelled by the positions of its legs."""
        legs, count = term.legs, len(term.legs)
        match term:
            case Symbol() if term.sort == R:
                return [Wired(_one_by_one(sympy.Symbol(term.name)), (), ())]
            case Symbol():
                return [Wired(sympy.MatrixSymbol(term.name, *shape_of(term)), *sides_of(term.sort))]
            case Data():
                require_room([term.array.size], EXPRESSIONS)
                entries, cut = entries_in(EXPRESSIONS, term).ravel().tolist(), (count + 1) // 2
                matrix = sympy.ImmutableMatrix(*map(size, (legs[:cut], legs[cut:])), entries)
                return [Wired(matrix, wiring.span(0, cut), wiring.span(cut, count - cut))]
            case Blocks():
                return [Wired(self._blocks(term), (0,), wiring.span(1, count - 1))]
            case Primitive():
                return cast(list[Wired], term.export(self))
        return self.whole(self.map(term, count // 2), term, count // 2)

    def whole(self, matrix: Expr, term: Term, split: int) -> list[Wired]:
        """A term as one piece."""
        rows, columns = wiring.span(split, len(term.legs) - split), wiring.span(0, split)
        return [Wired(matrix if matrix.is_Matrix else _one_by_one(matrix), rows, columns)]

    def root(self, matrix: Expr, is_scalar: bool) -> Expr:
        """The positive root of a matrix."""
        return sympy.sqrt(_entry(matrix)) if is_scalar else PositiveRoot(matrix)

    def _blocks(self, term: Blocks) -> Expr:
        parts, leg = dict(term.parts), term.leg
        if not isinstance(leg, Union) and not isinstance(leg.dim, int):
            unit = sympy.Identity(leg.dim)
            rows = (unit[:, i] * self.map(part, len(part.legs)) for i, part in term.parts)
            return sum(rows, sympy.ZeroMatrix(leg.dim, size(term.rest)))
        require_room([leg.dim if isinstance(leg.dim, int) else 1], EXPRESSIONS)
        blocks = []
        for i, legs in enumerate(leg.summands if isinstance(leg, Union) else [()] * leg.dim):
            part = parts.get(i, wiring.zero(legs + term.rest))
            blocks.append([self.map(part, len(legs)).T])
        return sympy.BlockMatrix(blocks)

    def inverted(self, term: Inverse | Operator) -> list[Wired]:
        """Tensor factors are inverted one by one, so that a bare wire stays a bare wire."""
        split, count = term.split, len(term.of.legs) - term.split
        is_map = not isinstance(term, Projector)
        metrics = (
            (term.domain_metric, term.codomain_metric)
            if isinstance(term, Inverse)
            else (None, term.metric)
        )
        if difference := _as_sum(term):
            return self._pieces(difference)
        pieces, units = [], term.units if isinstance(term, Inverse) else None
        for part in separate(term.of, split, *metrics):
            A = self.map(part.term, part.split)
            G, H = map(self._metric, (part.domain_metric, part.codomain_metric), A.shape[::-1])
            if part.is_wire:
                back = A
            elif units and not any(wiring.flatten(unit).factors for unit in units):
                back = _one_by_one(1 / _entry(A)) if A.shape == (1, 1) else _inverse(A)
            else:
                back = G.inv() * PseudoInverse(H * A * G.inv()) * H
            columns = tuple(k - split for k in part.outputs)
            rows = tuple(k + count for k in (part.inputs if is_map else columns))
            pieces.append(Wired(back if is_map else A * back, rows, columns))
        return pieces

    def _network(self, net: Network, rows: Labels, columns: Labels) -> Expr:
        pieces = [
            Wired(p.matrix, tuple(labels[k] for k in p.rows), tuple(labels[k] for k in p.columns))
            for term, labels in net.factors
            for p in self._pieces(term)
        ]
        pieces, output, loops = _with_wires(pieces, net)
        while joined := _join(pieces):
            pieces = joined
        closed = [p for p in pieces if p.rows == p.columns]
        traces = (sympy.Trace(p.matrix) if p.rows else _entry(p.matrix) for p in closed)
        scalar = sympy.Mul(loops, *traces)
        wanted = (tuple(output[k] for k in side) for side in (rows, columns))
        return scalar * _kronecker([p for p in pieces if p.rows != p.columns], *wanted)


def _as_sum(term: Term) -> Sum | None:
    if isinstance(term, Projector) and term.complement:
        wires = wiring.identity(term.of.legs[term.split :])
        return wiring.difference(wires, Projector(term.of, term.split, term.metric))
    return term if isinstance(term, Sum) else None


def _distributed(net: Network) -> Sum:
    """The network multiplied out over its first sum, whose terms may each have a matrix form."""
    for k, (factor, labels) in enumerate(net.factors):
        if total := _as_sum(factor):
            before, after = net.factors[:k], net.factors[k + 1 :]
            terms = ((c, (*before, (t, labels), *after)) for c, t in total.terms)
            return Sum(tuple((c, replace(net, factors=own)) for c, own in terms), net.legs)
    raise NoMatrixForm


def _inverse(A: Expr) -> Expr:
    return sympy.Inverse(A) if A.rows == A.cols else PseudoInverse(A)


def _one_by_one(scalar: Expr) -> Expr:
    return scalar * sympy.Identity(1)


def _entry(matrix: Expr) -> Expr:
    """The number in a 1 × 1 matrix."""
    if isinstance(matrix, sympy.MatAdd):
        return sympy.Add(*map(_entry, matrix.args))
    if isinstance(matrix, sympy.MatrixBase) or matrix.is_ZeroMatrix:
        return matrix[0, 0]
    scalar, rest = matrix.as_coeff_mmul()
    return scalar if rest.doit().is_Identity else scalar * sympy.Trace(rest)


def _with_wires(pieces: list[Wired], net: Network) -> tuple[list[Wired], Labels, Expr]:
    """Matrices for the bare wiring too, so that each label has just two ends."""
    pieces, output, loops = list(pieces), list(net.output), sympy.S.One
    fresh = iter(range(len(net.wires), len(net.wires) + 2 * len(output) + 2 * len(pieces)))
    for label, leg in enumerate(net.wires):
        ends = [k for k, i in enumerate(output) if i == label]
        uses = len(ends) + sum((p.rows + p.columns).count(label) for p in pieces)
        weights = [k for k, p in enumerate(pieces) if p.rows + p.columns == (label,)]
        if uses == 0:
            loops *= leg.dim
        elif uses == 1:
            pieces.append(Wired(sympy.OneMatrix(leg.dim, 1), (label,), ()))
        elif uses - 2 > len(weights):
            raise NoMatrixForm
        elif uses > 2 or len(ends) == 2:
            # One end moves to a new label, and a diagonal matrix leads to it.
            new, between = next(fresh), [pieces[k] for k in weights[: uses - 2]]
            pieces = [p for k, p in enumerate(pieces) if k not in weights[: uses - 2]]
            if ends:
                output[ends[-1]] = new
            else:
                k = next(k for k, p in enumerate(pieces) if label in p.rows + p.columns)
                piece = pieces[k] if label in pieces[k].rows else pieces[k].turned
                pieces[k] = piece._replace(rows=tuple(new if i == label else i for i in piece.rows))
            diagonals = (sympy.DiagMatrix(p.matrix) for p in between)
            pieces.append(Wired(reduce(mul, diagonals, sympy.Identity(leg.dim)), (label,), (new,)))
    return pieces, tuple(output), loops


def _join(pieces: list[Wired]) -> list[Wired] | None:
    """Multiply two matrices that share a whole side, if any do."""
    for j, k in combinations(range(len(pieces)), 2):
        for a, b in product((pieces[k], pieces[k].turned), (pieces[j], pieces[j].turned)):
            if a.columns == b.rows != ():
                is_backwards = a.is_turned and b.is_turned
                a, b = (b.turned, a.turned) if is_backwards else (a, b)
                rest = [p for i, p in enumerate(pieces) if i not in (j, k)]
                return [*rest[:j], Wired(a.matrix * b.matrix, a.rows, b.columns), *rest[j:]]
    return None


def _kronecker(pieces: list[Wired], rows: Labels, columns: Labels) -> Expr:
    """The product of matrices that share no label, whose sides make up these rows and columns."""
    factors, left = [], [side for piece in pieces for side in (piece, piece.turned)]
    while left:
        for piece in left:
            down, across = len(piece.rows), len(piece.columns)
            if (piece.rows, piece.columns) == (rows[:down], columns[:across]):
                break
        else:
            raise NoMatrixForm
        left = [p for p in left if sorted(p.rows + p.columns) != sorted(piece.rows + piece.columns)]
        rows, columns = rows[down:], columns[across:]
        factors.append(piece.matrix)
    match factors:
        case []:
            return sympy.Identity(1)
        case [only]:
            return only
        case [a, b] if a.cols == 1 == b.rows:  # a column and a row
            return a * b
        case [a, b] if b.cols == 1 == a.rows:
            return b * a
    return sympy.KroneckerProduct(*factors)

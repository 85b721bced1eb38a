"""Round trips with SymPy and SciPy: entry symbols, matrix expressions and linear operators."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import reduce
from operator import add, matmul
from typing import TYPE_CHECKING, Any

import numpy as np

from gelfand import algebra
from gelfand.algebra.arithmetic import as_scalar
from gelfand.algebra.constructors import Hom, Power
from gelfand.algebra.coordinates import layout
from gelfand.algebra.maps import inverse, trace
from gelfand.algebra.matrices import chart_of, field_of
from gelfand.algebra.metrics import adjoint, pinv
from gelfand.algebra.scalars import root
from gelfand.algebra.spaces import R, VectorSpace, same
from gelfand.algebra.vectors import S, Vector, element, hom_of
from gelfand.backends import charts, evaluate, fields, intake, inverses
from gelfand.backends.protocol import Array
from gelfand.errors import InvalidData, TooLarge
from gelfand.terms import wiring
from gelfand.terms.legs import Index, size
from gelfand.terms.nodes import (
    Blocks,
    Data,
    Definite,
    Field,
    Inverse,
    Labels,
    Network,
    Projector,
    Root,
    Solver,
    Sum,
    Symbol,
    Term,
    children,
)
from gelfand.terms.walk import fold, postorder

if TYPE_CHECKING:
    from scipy.sparse.linalg import LinearOperator

MAX_DEPTH = 64
MAX_ENTRY_SYMBOLS = 2_500
MAX_INVERTED_SYMBOLS = 9  # the inverse of a matrix of more symbols fills pages


def _sides(space: VectorSpace) -> tuple[Labels, Labels]:
    """The legs along the rows and along the columns of an element's matrix."""
    legs = wiring.span(0, len(space.legs))
    if isinstance(space, Hom):
        return legs[len(space.domain.legs) :], legs[: len(space.domain.legs)]
    return (legs[:1], legs[1:]) if isinstance(space, Power) else (legs, ())


def _symbols_in(term: Term) -> list[Symbol]:
    return [node for node in postorder(term, children) if isinstance(node, Symbol)]


def _has_short_entries(term: Term) -> bool:
    """Whether its entries can be written out, as expressions in those of its symbols."""

    def count(part: Term) -> int:
        return sum({(s.name, s.sort): size(s.legs) for s in _symbols_in(part)}.values())

    if not term.facts.sized or max(count(term), size(term.legs)) > MAX_ENTRY_SYMBOLS:
        return False
    return not any(
        (isinstance(node, Root) and size(node.legs) > 1)
        or (
            isinstance(node, Inverse | Solver | Projector)
            and size(node.legs) > 1
            and count(node) > MAX_INVERTED_SYMBOLS
        )
        for node in postorder(term, children)
    )


def _entry_symbols(symbol: Symbol, is_symmetric: bool) -> Data:
    """f_i_j for row i and column j."""
    import sympy

    rows, columns = (size(tuple(symbol.legs[k] for k in side)) for side in _sides(symbol.sort))
    shape = (rows, columns)[: len(layout(symbol.sort))]
    names = np.empty(shape, dtype=object)
    for place in np.ndindex(shape):
        indices = sorted(place) if is_symmetric else place
        names[place] = sympy.Symbol("_".join([symbol.name, *map(str, indices)]))
    return intake.Entries(names.T if isinstance(symbol.sort, Hom) else names, Field.SYMBOLIC).on(
        symbol.legs
    )


def _in_entries(term: Term) -> Term:
    """The same term, with a matrix of SymPy symbols for each of its symbols."""
    promised = (node.of for node in postorder(term, children) if isinstance(node, Definite))
    metrics = {(of.name, of.sort) for of in promised if isinstance(of, Symbol)}

    def rebuilt(node: Term, new: list[Term]) -> Term:
        found = dict(zip(map(id, children(node)), new, strict=True))
        given: Any = lambda child: found.get(id(child))  # noqa: E731
        match node:
            case Symbol():
                return _entry_symbols(node, (node.name, node.sort) in metrics)
            case Network():
                node = replace(node, factors=tuple((given(t), own) for t, own in node.factors))
            case Sum():
                node = replace(node, terms=tuple((c, given(t)) for c, t in node.terms))
            case Blocks():
                node = replace(node, parts=tuple((i, given(t)) for i, t in node.parts))
            case Definite():
                return new[0]
            case Root():
                entry = evaluate.realize(new[0])
                value = root(element(R, fields.like(entry, entry.array, ()))).term
                return fields.like(data := evaluate.realize(value), data.array, node.legs)
            case Inverse():
                metric_pair = given(node.domain_metric), given(node.codomain_metric)
                return inverses.pseudo_inverse(new[0], node.split, *metric_pair)
            case Solver():
                return inverses.least_squares_inverse(new[0], node.split, given(node.metric))
            case Projector():
                metric = given(node.metric)
                return inverses.projector(new[0], node.split, metric, complement=node.complement)
        return evaluate.simplify(node)

    return fold(term, children, rebuilt)


def abstract_to_sympy(vector: Vector[Any]) -> Any:
    """An abstract vector in entry symbols, or as a matrix expression; a scalar as a scalar."""
    import sympy

    from gelfand.backends.matrix_expressions import Piece, Writer

    space, term = vector.space, vector.term
    spaces = Counter(name for name, _ in {(s.name, s.sort) for s in _symbols_in(term)})
    if twice := [name for name, count in spaces.items() if count > 1]:
        raise InvalidData(f"two different symbols are called {twice[0]}, which SymPy would confuse")
    if not space.is_free:
        field_of("to_sympy in a subspace or quotient", space.zero())
    if _has_short_entries(term):
        return algebra.coordinates.to_sympy(element(space, _in_entries(term)))
    if not space.is_free:
        raise InvalidData("to_sympy in a subspace or quotient needs data here; see subs")

    if term.facts.depth > MAX_DEPTH:
        raise TooLarge(f"a SymPy matrix expression may be nested {MAX_DEPTH} deep; export parts")

    def matrix_symbol(symbol: Symbol) -> Piece:
        own_sides = _sides(symbol.sort)
        if symbol.sort == R:
            return Piece(sympy.Symbol(symbol.name) * sympy.Identity(1), (), ())
        shape = (size(tuple(symbol.legs[k] for k in side)) for side in own_sides)
        return Piece(sympy.MatrixSymbol(symbol.name, *shape), *own_sides)

    writer = Writer(matrix_symbol)
    return writer.scalar(term) if same(space, R) else writer.matrix(term, *_sides(space))


def symbol_for(space: S, matrix: Any) -> Vector[S]:
    """The symbol that a SymPy `MatrixSymbol` names, in a space of symbolic dimension."""
    if not getattr(matrix, "is_symbol", False):
        raise InvalidData(
            f"{space} has a symbolic dimension, so only a MatrixSymbol can stand for an element. "
            "from_sympy(expression) reads a whole expression, as a map between powers of ℝ."
        )
    if matrix.shape != (shape := (*layout(space), 1)[:2]):
        raise InvalidData(f"an element of {space} has shape {shape}, not {matrix.shape}")
    return space.symbol(matrix.name)


def from_sympy(expr: Any) -> Vector[Any]:
    """A SymPy m × n matrix or matrix expression as a map ℝⁿ → ℝᵐ, or a scalar as one of ℝ.

    A `MatrixSymbol` becomes the symbol of that name, and a transpose becomes an adjoint.

    >>> from sympy import MatrixSymbol, symbols
    >>> X = MatrixSymbol("X", *symbols("n p"))
    >>> gf.from_sympy((X.T * X).inv() * X.T)
    (X† ∘ X)⁻¹ ∘ X† : ℝⁿ → ℝᵖ
    """
    import sympy

    from gelfand.algebra.spectral import sqrt
    from gelfand.backends.matrix_expressions import PositiveRoot, PseudoInverse

    is_matrix = isinstance(expr, sympy.MatrixBase | sympy.MatrixExpr)
    if not is_matrix and not (intake.is_sympy(expr) and expr.has(sympy.MatrixSymbol)):
        return as_scalar(expr)
    if is_matrix:
        space = Hom(R**expr.cols, R**expr.rows)
        if isinstance(expr, sympy.MatrixSymbol):
            return space.symbol(expr.name)
        if isinstance(expr, sympy.Identity | sympy.ZeroMatrix):
            return space.domain.identity() if expr.is_Identity else space.zero()
        if isinstance(expr, sympy.MatrixBase) or not expr.has(
            sympy.MatrixSymbol, sympy.Identity, sympy.ZeroMatrix
        ):
            return space.vector(expr)
    meanings: dict[type, Any] = {
        sympy.Transpose: adjoint,
        sympy.Adjoint: adjoint,
        sympy.Inverse: lambda f, *exponent: inverse(f),
        sympy.Trace: trace,
        PseudoInverse: pinv,
        PositiveRoot: sqrt,
        sympy.MatPow: pow,
        sympy.Pow: pow,
        sympy.MatAdd: lambda *terms: reduce(add, terms),
        sympy.Add: lambda *terms: reduce(add, terms),
        sympy.MatMul: _product,
        sympy.Mul: _product,
    }
    if type(expr) not in meanings:
        raise InvalidData(
            f"SymPy's {type(expr).__name__} has no counterpart here. Sums, products, powers, "
            "transposes, inverses and traces do; or give it entries with as_explicit()."
        )
    result: Vector[Any] = meanings[type(expr)](*map(from_sympy, expr.args))
    return result


def _product(*factors: Vector[Any]) -> Vector[Any]:
    maps = [f for f in factors if not same(f.space, R)]
    scalars = [c for c in factors if same(c.space, R)]
    return reduce(lambda v, c: c * v, scalars, reduce(matmul, maps) if maps else scalars.pop())


def linear_operator(f: Vector[Hom[Any, Any]]) -> LinearOperator[np.float64]:
    """f as a SciPy `LinearOperator` on flat coordinates. Its matrix is never formed.

    >>> n = 10**6
    >>> centre = gf.projection(gf.perp(gf.span((gf.R**n).vector(np.ones(n)))))
    >>> (gf.linear_operator(centre) @ np.arange(n))[:2]
    array([-499999.5, -499998.5])
    """
    from scipy.sparse.linalg import LinearOperator

    hom = hom_of(f, "linear_operator")
    if field_of("linear_operator", f) is Field.SYMBOLIC:
        raise InvalidData("these entries have symbols in them; give them values with subs")
    source, target = (chart_of(end, Field.RATIONAL) for end in (hom.domain, hom.codomain))
    forward = charts.between(source, f.term, target)

    def action(term: Term, chart: charts.Chart) -> Any:
        def apply(x: Array) -> Array:
            if np.iscomplexobj(x):
                return np.asarray(apply(x.real) + 1j * apply(x.imag))
            columns = np.asarray(x, dtype=float).reshape(len(x), -1)
            given = intake.read(columns.T, "the argument").on((Index(columns.shape[1]), *chart.own))
            images = evaluate.realize(wiring.then(given, term, len(chart.own)))
            return np.array(fields.as_matrix(fields.entries_in(Field.FLOAT, images), 1))

        return apply

    there = action(forward, source)
    back = action(evaluate.transpose(forward, len(source.own)), target)
    shape = (int(size(target.own)), int(size(source.own)))
    return LinearOperator(shape, there, rmatvec=back, matmat=there, dtype=np.float64, rmatmat=back)

"""Round trips with SymPy: symbols for entries where those stay short, else matrix expressions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import reduce
from operator import add, matmul
from typing import Any

import numpy as np

from gelfand import evaluate
from gelfand.core.checks import as_scalar
from gelfand.core.constructors import Hom
from gelfand.core.coordinates import layout, to_sympy
from gelfand.core.spaces import R, same
from gelfand.core.vectors import S, Vector, element
from gelfand.errors import InvalidData, TooLarge
from gelfand.evaluate import intake, inverses
from gelfand.evaluate.primitives import Definite, Inverse, Projector, Root, Solver
from gelfand.interop.matrix_expressions import (
    MatrixWriter,
    PositiveRoot,
    PseudoInverse,
    shape_of,
    sides_of,
)
from gelfand.lazy import Expr, sympy
from gelfand.linear.bases import domain_of
from gelfand.linear.spectral import sqrt
from gelfand.numerics.domains import EXPRESSIONS
from gelfand.terms.legs import size
from gelfand.terms.nodes import Data, Primitive, Symbol, Term, children, with_children
from gelfand.theory.maps import inverse, trace
from gelfand.theory.metrics import adjoint, pinv
from gelfand.walk import fold, postorder

MAX_DEPTH = 64  # SymPy recurses, with several frames to a level
MAX_ENTRY_SYMBOLS = 2_500  # a 50 × 50 matrix
MAX_INVERTED_SYMBOLS = 9  # the inverse or determinant of a matrix of more symbols fills pages


def _symbols_in(term: Term) -> list[Symbol]:
    return [node for node in postorder(term, children) if isinstance(node, Symbol)]


def _has_short_entries(term: Term) -> bool:
    """Whether its entries can be written out, as expressions in those of its symbols."""

    def count(part: Term) -> int:
        return sum({(s.name, s.sort): size(s.legs) for s in _symbols_in(part)}.values())

    if not term.facts.sized or max(count(term), size(term.legs)) > MAX_ENTRY_SYMBOLS:
        return False
    return all(
        count(node) <= MAX_INVERTED_SYMBOLS and not isinstance(node, Root)
        for node in postorder(term, children)
        if isinstance(node, Primitive) and not isinstance(node, Definite)
        if size((node if isinstance(node, Projector) else node.operands[0]).legs) > 1
    )


def _entry_symbols(symbol: Symbol, is_symmetric: bool) -> Data:
    """f_i_j for row i and column j."""
    shape = shape_of(symbol)[: len(layout(symbol.sort))]
    names = np.empty(shape, dtype=object)
    for place in np.ndindex(*shape):
        indices = sorted(place) if is_symmetric else place
        names[place] = sympy.Symbol("_".join([symbol.name, *map(str, indices)]))
    table = names.T if isinstance(symbol.sort, Hom) else names
    return intake.Entries(table, EXPRESSIONS).on(symbol.legs)


def _in_entries(term: Term) -> Term:
    """The same term, with a matrix of SymPy symbols for each of its symbols."""
    promised = (node.of for node in postorder(term, children) if isinstance(node, Definite))
    metrics = {(of.name, of.sort) for of in promised if isinstance(of, Symbol)}

    def rebuilt(node: Term, new: list[Term]) -> Term:
        match node := with_children(node, new):
            case Symbol():
                return _entry_symbols(node, (node.name, node.sort) in metrics)
            case Definite():
                return node.of
            # A domain inverts far faster than SymPy's matrices do, and at any rank.
            case Inverse(of=f, split=split):
                return inverses.pseudo_inverse(f, split, node.domain_metric, node.codomain_metric)
            case Solver(of=f, split=split):
                return inverses.least_squares_inverse(f, split, node.metric)
            case Projector(of=f, split=split):
                return inverses.projector(f, split, node.metric, complement=node.complement)
            case Primitive():
                realized = with_children(node, list(map(evaluate.realize, new)))
                matrix = MatrixWriter().map(realized, len(node.legs) // 2).doit().as_explicit()
                return intake.read(matrix.T, "the value of this expression").on(node.legs)
        return evaluate.simplify(node)

    return fold(term, children, rebuilt)


def abstract_to_sympy(vector: Vector[S]) -> Expr:
    """An abstract vector in entry symbols, or as a matrix expression; a scalar as a scalar."""
    space, term = vector.space, vector.term
    spaces = Counter(name for name, _ in {(s.name, s.sort) for s in _symbols_in(term)})
    if twice := [name for name, count in spaces.items() if count > 1]:
        raise InvalidData(f"two different symbols are called {twice[0]}, which SymPy would confuse")
    if not space.is_free:
        domain_of("to_sympy in a subspace or quotient", space.zero())
    if _has_short_entries(term):
        return to_sympy(element(space, _in_entries(term)))
    if not space.is_free:
        raise InvalidData("to_sympy in a subspace or quotient needs data here; see subs")
    if term.facts.depth > MAX_DEPTH:
        raise TooLarge(f"a SymPy matrix expression may be nested {MAX_DEPTH} deep; export parts")
    writer = MatrixWriter()
    return writer.scalar(term) if same(space, R) else writer.matrix(term, *sides_of(space))


def symbol_for(space: S, matrix: Expr) -> Vector[S]:
    """The symbol that a SymPy `MatrixSymbol` names, in a space of symbolic dimension."""
    if not getattr(matrix, "is_symbol", False):
        raise InvalidData(
            f"{space} has a symbolic dimension, so only a MatrixSymbol can stand for an element. "
            "from_sympy(expression) reads a whole expression, as a map between powers of ℝ."
        )
    if matrix.shape != (shape := (*layout(space), 1)[:2]):
        raise InvalidData(f"an element of {space} has shape {shape}, not {matrix.shape}")
    return space.symbol(matrix.name)


def from_sympy(expr: Expr) -> Vector[Any]:
    """A SymPy m × n matrix or matrix expression as a map ℝⁿ → ℝᵐ, or a scalar as one of ℝ.

    A `MatrixSymbol` becomes the symbol of that name, and a transpose becomes an adjoint.

    >>> from sympy import MatrixSymbol, symbols
    >>> X = MatrixSymbol("X", *symbols("n p"))
    >>> gf.from_sympy((X.T * X).inv() * X.T)
    (X† ∘ X)⁻¹ ∘ X† : ℝⁿ → ℝᵖ
    """
    is_matrix = isinstance(expr, sympy.MatrixBase | sympy.MatrixExpr)
    if not is_matrix and not (intake.is_sympy(expr) and expr.has(sympy.MatrixSymbol)):
        return as_scalar(expr)
    if is_matrix:
        space = Hom(R**expr.cols, R**expr.rows)
        if isinstance(expr, sympy.MatrixSymbol):
            return space.symbol(expr.name)
        if isinstance(expr, sympy.Identity | sympy.ZeroMatrix):
            return space.domain.identity() if expr.is_Identity else space.zero()
        leaves = sympy.MatrixSymbol, sympy.Identity, sympy.ZeroMatrix
        if isinstance(expr, sympy.MatrixBase) or not expr.has(*leaves):
            return space.vector(expr)
    meanings: dict[type, Callable[..., Any]] = {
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

"""Derivatives and gradients, by the chain rule over what the user wrote.

The derivative of y with respect to x is a linear map, and needs no metric. The gradient of a scalar
is the vector that represents its derivative, and is found backwards, through adjoints. Both are
ordinary expressions.
"""

from __future__ import annotations

from functools import reduce
from operator import matmul
from typing import Any, NamedTuple

import numpy as np

from gelfand import evaluate
from gelfand.core.arrows import arrow
from gelfand.core.checks import as_scalar, space_of, within
from gelfand.core.constructors import A, B, Hom
from gelfand.core.coordinates import entries
from gelfand.core.elements import zero
from gelfand.core.measured import E
from gelfand.core.operations import OPERATIONS, operation
from gelfand.core.spaces import Form, R, Scalars, same
from gelfand.core.substitution import parts
from gelfand.core.vectors import Map, Vector, element, is_symbol
from gelfand.errors import InvalidData, NoInnerProduct, Undecided
from gelfand.evaluate import inverses
from gelfand.evaluate.data import computed, entries_in
from gelfand.linear.tangent import tangent
from gelfand.numerics.domains import EXPRESSIONS
from gelfand.printing.notation import Notation, Template, lowered
from gelfand.terms import wiring
from gelfand.terms.nodes import Symbol
from gelfand.theory.gelfand import hat
from gelfand.theory.maps import as_map, postcompose, precompose
from gelfand.theory.metrics import adjoint, flat, inner, sharp
from gelfand.walk import postorder


class Multiple(NamedTuple):
    """n c v, kept apart so that numbers gather in front. None is 1, or an identity map."""

    v: Any = None
    n: Any = 1
    c: Any = None

    def times(self, *factors: Any) -> Multiple:
        """With more scalars in front."""
        v, n, c = self
        for factor in factors:
            if isinstance(factor, Vector):
                c = factor if c is None else c * factor
            elif factor is not None:
                n = n * factor
        return Multiple(v, n, c)

    def value(self, unit: Vector[Any]) -> Any:
        """As an expression."""
        v, n, c = self
        if v is None and same(unit.space, R):
            v, c = c, None
            if v is None:
                return as_scalar(n)
        v = unit if v is None else v
        v = v if c is None else c * v
        return v if _is(n, 1) else -v if _is(n, -1) else n * v


def _by(*scalars: Any) -> Multiple:
    return Multiple().times(*scalars)


def _is(c: Any, number: int) -> bool:
    return isinstance(c, int) and c == number


def _total(terms: list[Multiple], unit: Vector[Any]) -> Multiple:
    first = terms[0]
    if all(term.v is first.v and term.c is first.c for term in terms):
        return first._replace(n=sum(term.n for term in terms))

    def is_negative(term: Multiple) -> bool:
        return isinstance(term.n, int) and term.n < 0

    first, *rest = sorted(terms, key=is_negative)
    total = first.value(unit)
    for term in rest:
        total = (
            total - term.times(-1).value(unit) if is_negative(term) else total + term.value(unit)
        )
    return Multiple(total)


def _composite(*maps: Any) -> Any:
    """Identities, and None for them, are left out."""
    given = [f for f in maps if f is not None]
    needed = [f for f in given if not (f.origin and _call(f)[0] == "identity")] or given[:1]
    return reduce(matmul, needed) if needed else None


def _call(node: Vector[Any]) -> tuple[str, tuple[Any, ...]]:
    """The operation that made it. ‖v‖² is one step, so that it is smooth at 0 as it should be."""
    assert node.origin
    name, args = node.origin.operation.id, node.origin.args
    if name == "power" and _is(args[1], 2) and args[0].origin and _call(args[0])[0] == "norm":
        v, *metric = args[0].origin.args
        return "inner", (v, v, *metric)
    return name, args


def _operands(node: Any) -> tuple[Any, ...]:
    return _call(node)[1] if isinstance(node, Vector) and node.origin else parts(node)


def _is_same(node: Any, x: Vector[Any]) -> bool:
    if not (isinstance(node, Vector) and is_symbol(node)):
        return False
    return same(node.space, x.space) and node.notation.text == x.notation.text


def occurs(x: Vector[Any], expression: Vector[Any]) -> bool:
    """Whether the symbol x is written in an expression."""
    return any(_is_same(node, x) for node in postorder(expression, parts))


def _varying(y: Vector[Any], x: Vector[Any]) -> dict[int, Vector[Any]]:
    """The parts of y that depend on x, each after its operands."""
    found: dict[int, Any] = {}
    for node in postorder(y, _operands):
        if _is_same(node, x) or any(id(operand) in found for operand in _operands(node)):
            if not isinstance(node, Vector):
                raise Undecided(
                    f"a space in this expression depends on {x.notation.text}, so there is no "
                    "derivative in general. Write a projection with inverse, at full rank."
                )
            found[id(node)] = node
    return found


def _write_partial(name: Notation, k: Notation, *args: Notation) -> Notation:
    symbol, operands = lowered(Notation("∂", r"\partial"), k), Template("{all}", "{all}")(*args)
    return Template("{0}{1}({2})", r"{0}{1}\left({2}\right)")(symbol, name, operands)


@operation("partial_derivative", _write_partial)
def partial_derivative(name: str, k: int, *args: Any) -> Map[Any, Any]:
    """The derivative of an operation with respect to its k-th argument, from its wiring."""
    space = args[k].space
    hole = Symbol("·", space.legs, space)
    result = OPERATIONS[name](*args[:k], element(space, hole), *args[k + 1 :])
    slope = tangent(result.term, hole, args[k].term, inverses.pseudo_inverse)
    if unit := space.form(Form.UNIT):
        slope = wiring.then(unit, slope, len(space.legs))
    return arrow(space, result.space, slope)


def _lowered(v: Vector[Any], metric: Vector[Any] | None = None) -> Vector[Any]:
    return (flat(v.space) if metric is None else metric)(v)


def _slope(node: Vector[Any], k: int) -> Multiple:
    """The derivative of a node with respect to its k-th operand, as a reader would write it."""
    name, args = _call(node)
    a, b, *rest = (*args, None)
    is_scalar = isinstance(node.space, Scalars)
    match name, k:
        case ("add" | "named", _) | ("subtract", 0):
            return Multiple()
        case ("subtract" | "negate", _):
            return _by(-1)
        case "scale", 0:
            return _by(b) if is_scalar else Multiple(as_map(b))
        case "scale", 1:
            return _by(a)
        case "divide", 0:
            return _by(1 / as_scalar(b))
        case "divide", 1:
            return _by(-1, node / b) if is_scalar else Multiple(as_map(node), -1, 1 / b)
        case "power", 0 if is_scalar:
            return _by(b, a if _is(b, 2) else a ** (b - 1))
        case ("root" | "sqrt", 0) if is_scalar:
            return _by(1 / (2 * node))
        case "absolute", 0:
            return _by(a / node)
        case "apply", _:
            return Multiple(a if k else hat(within(a.domain, b), node.space))
        case ("compose", 0) | ("then", 1):
            return Multiple(precompose(args[1 - k], node.codomain))
        case ("compose" | "then", _):
            return Multiple(postcompose(node.domain, args[1 - k]))
        case ("inner", 0 | 1):
            return Multiple(_lowered(within(args[k].space, args[1 - k]), rest[0]))
        case "inverse", 0:
            return Multiple(postcompose(node.domain, node) @ precompose(node, a.codomain), -1)
        case "norm", 0:
            return Multiple(_lowered(a, b), c=1 / node)
    return Multiple(partial_derivative(name, k, *args))


def _edges(node: Vector[Any], varying: dict[int, Any]) -> list[tuple[int, Vector[Any], int]]:
    """Each varying operand with its position, and how often it counts: twice in ⟨v | v⟩."""
    name, args = _call(node)
    edges = [(k, arg, 1) for k, arg in enumerate(args) if id(arg) in varying]
    if name == "inner" and args[0] is args[1] and id(args[0]) in varying:
        return [(0, args[0], 2), *edges[2:]]
    return edges


def derivative(y: Vector[B], x: Vector[A]) -> Map[A, B]:
    """dy/dx : V → W, the linear map that takes a change in x to the change in y.

    x is a symbol, or a vector whose coordinates are SymPy symbols. For a scalar y it lies in V*.

    >>> V, W = gf.Space("V"), gf.Euclidean("W")
    >>> f, x = gf.Hom(V, W).symbol("f"), V.symbol("x")
    >>> gf.derivative(gf.norm(f(x)) ** 2, x)
    2 ♭(f(x)) ∘ f : V → ℝ
    """
    y = y if isinstance(y, Vector) else as_scalar(y)
    space, unit = Hom(space_of(x, "the variable"), y.space), x.space.identity()
    if not is_symbol(x):
        return _in_entries(space, y, x)
    varying, slopes = _varying(y, x), dict[int, Multiple]()
    for key, node in varying.items():
        terms = [Multiple()] if _is_same(node, x) else []
        for k, operand, count in _edges(node, varying):
            outer, before = _slope(node, k), slopes[id(operand)]
            both = Multiple(_composite(outer.v, before.v), count)
            terms.append(both.times(*outer[1:], *before[1:]))
        slopes[key] = _total(terms, unit)
    result: Map[A, B] = slopes[id(y)].value(unit) if slopes else space.zero()
    return result


def _in_entries(space: Hom[A, B], y: Vector[B], x: Vector[A]) -> Map[A, B]:
    given = x.term.facts.concrete and x.term.facts.domain is EXPRESSIONS
    table = entries(x) if given else np.empty(0)
    names: list[Any] = (table.T if isinstance(x.space, Hom) else table).ravel().tolist()
    if not given or not all(c.is_Symbol for c in names) or len(set(names)) < len(names):
        raise InvalidData(
            "the variable must be a symbol, V.symbol('x'), or a vector whose coordinates are "
            "different SymPy symbols. Differentiate first, and give data with subs afterwards."
        )
    data = evaluate.realize(y.term)
    values = entries_in(EXPRESSIONS, data)
    slopes = (np.array([entry.diff(name) for entry in values.flat], object) for name in names)
    images = [element(y.space, computed(d, data.legs, EXPRESSIONS, [data])) for d in slopes]
    from gelfand.linear.callables import tabulated

    return tabulated(space, images)


def _pulled_back(node: Vector[Any], k: int, g: Any) -> Multiple:
    """The adjoint of `_slope`, applied to g. For a scalar node g is None, which stands for 1."""
    name, args = _call(node)
    a, b, *rest = (*args, None)
    match name, k:
        case ("inner", 0 | 1) if rest[0] is None and isinstance(args[1 - k], Vector):
            return Multiple(args[1 - k])
        case "norm", 0 if b is None:
            return Multiple(a, c=1 / node)
        case "trace", 0:
            return Multiple(a.domain.identity())
        case "scale", 0 if g is not None:
            return _by(inner(g, b))
        case "apply", 0 if isinstance(b, Vector):
            return Multiple(_lowered(b) if g is None else as_map(g) @ _lowered(b))
        case ("compose", 0) | ("then", 1):
            return Multiple(_composite(g, adjoint(args[1 - k])))
        case ("compose" | "then", _):
            return Multiple(_composite(adjoint(args[1 - k]), g))
        case "adjoint", 0:
            return Multiple(adjoint(g))
        case "inverse", 0:
            return Multiple(_composite(adjoint(node), g, adjoint(node)), -1)
    step = _slope(node, k)
    if (slope := step.v) is None:
        return step._replace(v=g)
    return step._replace(v=sharp(slope.domain)(slope) if g is None else adjoint(slope)(g))


def gradient(y: Vector[Scalars], x: Vector[E]) -> Vector[E]:
    """∇y ∈ V, with ⟨∇y | h⟩ the change in the scalar y along h. x may be a map.

    >>> V, W = gf.Euclidean("V"), gf.Euclidean("W")
    >>> X, b, y = gf.Hom(V, W).symbol("X"), V.symbol("b"), W.symbol("y")
    >>> gf.gradient(gf.norm(X(b) - y) ** 2, b)
    2 X†(X(b) − y) ∈ V
    """
    y, V = as_scalar(y), space_of(x, "the variable")
    if not V.has_inner_product:
        raise NoInnerProduct(
            f"a gradient needs an inner product on {V}, which has none. "
            "derivative(y, x) gives the functional that it would represent."
        )
    varying = _varying(y, x) if is_symbol(x) else {}
    if not varying or not all(node.space.has_inner_product for node in varying.values()):
        return sharp(V)(derivative(y, x)) if varying or not is_symbol(x) else zero(V)
    one, reached = as_scalar(1), list[Multiple]()
    waiting: dict[int, list[Multiple]] = {id(y): [Multiple()]}
    for key, node in reversed(varying.items()):
        g = _total(waiting[key], one)
        if isinstance(node.space, Scalars):
            g = _by(*g)
        if _is_same(node, x):
            reached.append(g)
        for k, operand, count in _edges(node, varying):
            step = _pulled_back(node, k, g.v).times(count, g.n, g.c)
            waiting.setdefault(id(operand), []).append(step)
    result: Vector[E] = _total(reached, one).value(one)
    return result

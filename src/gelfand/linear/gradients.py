"""Derivatives and gradients, by the chain rule over what the user wrote.

The derivative of y with respect to x is a linear map, and needs no metric. The gradient of a scalar
is the vector that represents its derivative, and is found backwards, through adjoints. Both are
ordinary expressions, and both read the one table of rules, `_rule`.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from operator import matmul
from typing import Any, NamedTuple

import numpy as np

from gelfand import evaluate
from gelfand.core import arithmetic, elements, scalars
from gelfand.core.arrows import arrow
from gelfand.core.checks import as_scalar, space_of, within
from gelfand.core.constructors import A, B, Hom
from gelfand.core.coordinates import entries
from gelfand.core.measured import E, Metric
from gelfand.core.operations import OPERATIONS, Operation, operation
from gelfand.core.spaces import R, Scalars, same
from gelfand.core.substitution import parts
from gelfand.core.vectors import Dual, Map, Vector, element, is_symbol
from gelfand.core.written import arguments, made_by
from gelfand.errors import InvalidData, NoInnerProduct, Undecided
from gelfand.evaluate.data import computed, entries_in
from gelfand.lazy import Expr
from gelfand.linear import spectral, weights
from gelfand.linear.bases import tabulated
from gelfand.linear.holes import NotAffine, coefficient, has_hole, hole_in
from gelfand.numerics.domains import EXPRESSIONS
from gelfand.printing.notation import Notation, Template, lowered
from gelfand.theory import maps, metrics
from gelfand.theory.gelfand import hat
from gelfand.theory.maps import as_map, postcompose, precompose
from gelfand.theory.metrics import adjoint, flat, inner, sharp
from gelfand.walk import postorder


class Multiple(NamedTuple):
    """n c v, kept apart so that numbers gather in front. None is 1, or an identity map."""

    v: Any = None
    n: Any = 1
    c: Any = None

    def times(self, *factors: object) -> Multiple:
        """With more scalars in front."""
        v, n, c = self
        for factor in factors:
            if isinstance(factor, Vector):
                c = factor if c is None else c * factor
            elif factor is not None:
                n = n * factor
        return Multiple(v, n, c)

    def value(self, unit: Vector[A]) -> Any:
        """As an expression."""
        v, n, c = self
        if v is None and same(unit.space, R):
            v, c = c, None
            if v is None:
                return as_scalar(n)
        v = unit if v is None else v
        v = v if c is None else c * v
        return v if _is(n, 1) else -v if _is(n, -1) else n * v


def _is(c: object, number: int) -> bool:
    return isinstance(c, int) and c == number


def _total(terms: list[Multiple], unit: Vector[A]) -> Multiple:
    first = terms[0]
    if all(term.v is first.v and term.c is first.c for term in terms):
        return first._replace(n=sum(term.n for term in terms))

    def is_negative(term: Multiple) -> bool:
        return isinstance(term.n, int) and term.n < 0

    first, *rest = sorted(terms, key=is_negative)
    total = first.value(unit)
    for term in rest:
        size = term.times(-1 if is_negative(term) else 1).value(unit)
        total = total - size if is_negative(term) else total + size
    return Multiple(total)


def _composite(*factors: Any) -> Any:
    """Identities, and None for them, are left out."""
    given = [f for f in factors if f is not None]
    needed = [f for f in given if made_by(f) is not elements.identity] or given[:1]
    return reduce(matmul, needed) if needed else None


def _call(node: object) -> tuple[object, tuple[Any, ...]]:
    """The operation that made it. ‖v‖² is one step, so that it is smooth at 0 as it should be."""
    made, args = made_by(node), parts(node)
    if made is scalars.power and _is(args[1], 2) and made_by(args[0]) is metrics.norm:
        v, *metric = arguments(args[0])
        return inner, (v, v, *metric)
    return made, args


def _is_same(node: object, x: Vector[A]) -> bool:
    if not (isinstance(node, Vector) and is_symbol(node)):
        return False
    return same(node.space, x.space) and node.notation.text == x.notation.text


def occurs(x: Vector[A], expression: object) -> bool:
    """Whether the symbol x is written in an expression."""
    return any(_is_same(node, x) for node in postorder(expression, parts))


def _varying(y: object, x: Vector[A]) -> dict[int, Vector[Any]]:
    """The parts of y that depend on x, each after its operands."""
    found = {}
    for node in postorder(y, lambda node: _call(node)[1]):
        if _is_same(node, x) or any(id(operand) in found for operand in _call(node)[1]):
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
def partial_derivative(id: str, k: int, *args: Any) -> Map[Any, Any]:
    """The derivative of an operation with respect to its k-th argument, where no rule gives it.

    If it is linear there, that is the coefficient of a hole. If not, its definition is unfolded.
    """
    made, hole = OPERATIONS[id], hole_in(args[k].space)
    definition: Callable[..., Any] = maps.inverse if made is weights.precision else made.function
    result = definition(*args[:k], hole, *args[k + 1 :])
    with suppress(NotAffine):
        return arrow(hole.space, result.space, coefficient(result.term, hole))
    leaves = (v for v in postorder(result, parts) if isinstance(v, Vector) and not made_by(v))
    if any(has_hole(leaf.term, hole) for leaf in leaves):
        raise Undecided(
            f"{id} has no derivative here. A pseudo-inverse, a projection or a root jumps where "
            "the rank changes: write it with inverse, which assumes full rank. For a determinant, "
            "take as the variable a map whose entries are SymPy symbols."
        )
    return derivative(result, hole).subs({hole: args[k]})


class Slope(NamedTuple):
    """A partial derivative: the scalars in `factors` times a map, or times the identity.

    `pulled_back` applies the adjoint of that map, where there is a shorter way to write it. For a
    scalar it is given None, which stands for 1.
    """

    factors: tuple[object, ...] = ()
    map: Callable[[], Any] | None = None
    pulled_back: Callable[[Any], object] | None = None


def _rule(node: Vector[Any], k: int) -> Slope:
    """The derivative of a node with respect to its k-th operand, as a reader would write it."""
    made, args = _call(node)
    assert isinstance(made, Operation)
    a, b, metric, *_ = (*args, None, None)
    other, is_scalar = a if k else b, isinstance(node.space, Scalars)
    unfolded = partial(partial_derivative, made.id, k, *args)
    match made, k:
        case (arithmetic.add | elements.named, _) | (arithmetic.subtract, 0):
            return Slope()
        case arithmetic.subtract | arithmetic.negate, _:
            return Slope((-1,))
        case arithmetic.scale, _ if is_scalar or k == 1:
            return Slope((other,))
        case arithmetic.scale, 0:
            return Slope((), lambda: as_map(b), lambda g: inner(g, b))
        case arithmetic.divide, 0:
            return Slope((1 / as_scalar(b),))
        case arithmetic.divide, 1:
            return Slope((-1, node / b)) if is_scalar else Slope((-1, 1 / b), lambda: as_map(node))
        case scalars.power, 0 if is_scalar:
            return Slope((b, a if _is(b, 2) else a ** (b - 1)))
        case scalars.root | spectral.sqrt, 0 if is_scalar:
            return Slope((1 / (2 * node),))
        case scalars.absolute, 0:
            return Slope((a / node,))
        case maps.apply, 0 if isinstance(b, Vector):
            return Slope((), lambda: hat(b, node.space), lambda g: _outer(g, b))
        case maps.apply, 0:
            return Slope((), lambda: hat(within(a.domain, b), node.space))
        case maps.apply, 1:
            return Slope((), lambda: a)
        case (maps.compose, 0) | (maps.then, 1):
            after = partial(precompose, other, node.codomain)
            return Slope((), after, lambda g: _composite(g, adjoint(other)))
        case maps.compose | maps.then, _:
            before = partial(postcompose, node.domain, other)
            return Slope((), before, lambda g: _composite(adjoint(other), g))
        case maps.inverse, 0:
            return Slope(
                (-1,),
                lambda: postcompose(node.domain, node) @ precompose(node, a.codomain),
                lambda g: _composite(adjoint(node), g, adjoint(node)),
            )
        case metrics.inner, 0 | 1:
            v = within(args[k].space, other)
            return Slope((), lambda: _flat(v, metric), (lambda g: v) if metric is None else None)
        case metrics.norm, 0:
            return Slope((1 / node,), lambda: _flat(a, b), (lambda g: a) if b is None else None)
        case maps.trace, 0:
            return Slope((), unfolded, lambda g: a.domain.identity())
        case metrics.adjoint, 0:
            return Slope((), unfolded, adjoint)
    return Slope((), unfolded)


def _flat(v: Vector[E], metric: Metric[E] | None = None) -> Vector[Dual[E]]:
    return (flat(v.space) if metric is None else metric)(v)


def _outer(g: Vector[A] | None, v: Vector[E]) -> object:
    return _flat(v) if g is None else as_map(g) @ _flat(v)


def _edges(node: Vector[A], varying: dict[int, Vector[A]]) -> list[tuple[Slope, object, int]]:
    """Each varying operand with its rule, and how often it counts: twice in ⟨v | v⟩."""
    made, args = _call(node)
    is_square = made is inner and args[0] is args[1]
    places = [k for k, arg in enumerate(args) if id(arg) in varying and not (is_square and k == 1)]
    return [(_rule(node, k), args[k], 2 if is_square and k == 0 else 1) for k in places]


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
        for rule, operand, count in _edges(node, varying):
            v, n, c = slopes[id(operand)]
            both = _composite(rule.map() if rule.map else None, v)
            terms.append(Multiple(both, count).times(*rule.factors, n, c))
        slopes[key] = _total(terms, unit)
    result: Map[A, B] = slopes[id(y)].value(unit) if slopes else space.zero()
    return result


def _in_entries(space: Hom[A, B], y: Vector[B], x: Vector[A]) -> Map[A, B]:
    given = x.term.facts.concrete and x.term.facts.domain.has_symbols
    table = entries(x) if given else np.empty(0)
    names: list[Expr] = (table.T if isinstance(x.space, Hom) else table).ravel().tolist()
    if not given or not all(c.is_Symbol for c in names) or len(set(names)) < len(names):
        raise InvalidData(
            "the variable must be a symbol, V.symbol('x'), or a vector whose coordinates are "
            "different SymPy symbols. Differentiate first, and give data with subs afterwards."
        )
    data = evaluate.realize(y.term)
    values = entries_in(EXPRESSIONS, data)
    slopes = (np.array([entry.diff(name) for entry in values.flat], object) for name in names)
    images = [element(y.space, computed(d, data.legs, EXPRESSIONS, [data])) for d in slopes]
    return tabulated(space, images)


def _pulled_back(rule: Slope, g: Vector[A] | None) -> object:
    """The adjoint of a rule's map, applied to g."""
    if rule.map is None:
        return g
    if rule.pulled_back:
        return rule.pulled_back(g)
    slope = rule.map()
    return sharp(slope.domain)(slope) if g is None else adjoint(slope)(g)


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
        return sharp(V)(derivative(y, x)) if varying or not is_symbol(x) else elements.zero(V)
    one, reached = as_scalar(1), list[Multiple]()
    waiting: dict[int, list[Multiple]] = {id(y): [Multiple()]}
    for key, node in reversed(varying.items()):
        g = _total(waiting[key], one)
        if isinstance(node.space, Scalars):
            g = Multiple().times(*g)
        if _is_same(node, x):
            reached.append(g)
        for rule, operand, count in _edges(node, varying):
            step = Multiple(_pulled_back(rule, g.v)).times(*rule.factors, count, g.n, g.c)
            waiting.setdefault(id(operand), []).append(step)
    result: Vector[E] = _total(reached, one).value(one)
    return result

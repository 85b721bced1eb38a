"""Expressions as plain data: a list of nodes, each of which cites earlier ones by number.

A node is an operation of the algebra, a number, a name or a table of entries. Decoding runs the
operations again, so types are checked as when they were written. No text is ever evaluated.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from gelfand import evaluate
from gelfand.core import substitution
from gelfand.core.generic import GenericInt, provided
from gelfand.core.operations import OPERATIONS
from gelfand.core.scalars import power, value
from gelfand.core.spaces import Form, VectorSpace
from gelfand.core.vectors import Vector, element
from gelfand.core.written import Written
from gelfand.errors import InvalidData, TooLarge
from gelfand.evaluate import intake
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.spans import Span
from gelfand.lazy import sympy
from gelfand.numerics.domains import FLOATS, RATIONALS
from gelfand.numerics.float64 import TINY
from gelfand.numerics.symbols.internals import declared_assumptions
from gelfand.proof.refute import floats
from gelfand.terms.legs import Legs, size
from gelfand.terms.nodes import Data, Term
from gelfand.theory.quotients import Quotient
from gelfand.theory.subspaces import Retract, Subspace, inside
from gelfand.walk import postorder

MAX_NODES = 200_000
MAX_ENTRIES = 200_000  # of one vector
MAX_BITS = 10_000  # of one number
MAX_EXPONENT = 10_000
_MAX_COMPARED = 100  # symbols and binary digits under Min or Max, where SymPy compares every pair

_HOMES = ("core", "theory", "linear", "statistics.multivariate")  # where operations are defined
_FUNCTIONS = {
    *("Add", "Mul", "Pow", "Abs", "sign", "exp", "log", "Min", "Max"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
}
_CONSTANTS = {"Pi", "Exp1"}


def _parts(node: Any) -> tuple[Any, ...]:
    is_computed = isinstance(node, Retract) and node.origin is None
    return (node.ambient,) if is_computed else substitution.parts(node)


def has_data(expression: Any) -> bool:
    """Whether it has data or numbers that may not come back from storage just as they were."""
    return any(
        _is_lazy_or_inexact(node) if isinstance(node, Written) else _is_inexact(node)
        for node in postorder(expression, _parts)
    )


def _is_lazy_or_inexact(node: Written) -> bool:
    term = getattr(node, "term", None)
    return node.origin is None and not (isinstance(term, Data) and term.domain is RATIONALS)


def _is_inexact(node: Any) -> bool:
    return isinstance(node, float | np.floating) or (
        intake.is_sympy(node) and (node.is_Float or not node.is_Atom)
    )


def _number(x: Any) -> Any:
    if intake.is_sympy(x):
        return _expression(x)
    if isinstance(x, GenericInt):
        return ["provided", int(x), *map(_number, x.conditions)]
    if isinstance(x, float | np.floating):
        return ["float", *float(x).as_integer_ratio()]
    if isinstance(x, Decimal | np.integer):
        return _number(Fraction(x.item() if isinstance(x, np.integer) else x))
    top, bottom = int(x.numerator), int(x.denominator)
    if max(abs(top), bottom).bit_length() > MAX_BITS:
        raise TooLarge(f"a certificate holds numbers of up to {MAX_BITS:,} binary digits")
    return top if bottom == 1 else ["fraction", top, bottom]


def _expression(x: Any) -> Any:
    kind = type(x).__name__
    if x.is_Rational:
        return _number(Fraction(x.p, x.q))
    if x.is_Float:
        return _number(float(x))
    if kind == "Symbol":
        return ["symbol", x.name, dict(sorted(declared_assumptions(x).items()))]
    if kind not in _FUNCTIONS | _CONSTANTS:
        raise InvalidData(f"a certificate cannot hold {x}: SymPy's {kind} is not in its format")
    return [kind, *map(_expression, x.args)]


def _entries(term: Term) -> list[Any]:
    if size(term.legs) > MAX_ENTRIES:
        raise TooLarge(f"a certificate holds vectors of up to {MAX_ENTRIES:,} entries")
    data = evaluate.realize(term)
    conditions = map(_number, sorted(data.conditions, key=str))
    stored = [list(map(_number, data.array.ravel().tolist())), list(conditions)]
    if floats.has_strayed(data):
        errors = data.error
        if errors is None or data.twins is not None:
            errors = rounding.noise(data) / rounding.ALLOWANCE + TINY
        stored.append(
            list(map(_number, np.broadcast_to(errors, data.array.shape).ravel().tolist()))
        )
    return stored


def _node(node: Any, cited: list[int]) -> list[Any]:
    if node is None or isinstance(node, str | bool):
        return ["value", node]
    if isinstance(node, tuple):
        return ["tuple", *cited]
    if not isinstance(node, Written):
        if not intake.is_number(node) and not intake.is_sympy(node):
            raise InvalidData(f"a certificate cannot hold a {type(node).__name__}")
        return ["number", _number(node.item() if isinstance(node, np.ndarray) else node)]
    if isinstance(node, Vector) and node.origin is None:
        return ["data", *cited, *_entries(node.term)]
    if isinstance(node, Retract) and node.origin is None:
        kind = "subspace" if isinstance(node, Subspace) else "quotient"
        return [kind, *cited, *_entries(node.form_or_wires())]
    assert node.origin
    return ["call", node.origin.operation.id, *cited]


def encode(expression: Any) -> list[Any]:
    """The nodes of an expression, the whole of it last. Equal nodes are stored once."""
    nodes: list[Any] = []
    numbers: dict[int, int] = {}
    known: dict[str, int] = {}
    for node in postorder(expression, _parts):
        entry = _node(node, [numbers[id(part)] for part in _parts(node)])
        numbers[id(node)] = known.setdefault(repr(entry), len(nodes))
        if numbers[id(node)] == len(nodes):
            nodes.append(entry)
    return nodes


def _bits(x: Any) -> int:
    """An upper bound on the binary digits of the integers in a number."""
    if intake.is_sympy(x):
        if x.is_Rational:
            return int(max(abs(x.p), x.q).bit_length())
        if x.is_Pow and x.exp.is_Rational:
            return _bits(x.base) * abs(int(x.exp.p))
        return 1 + sum(map(_bits, x.args))
    if isinstance(x, float):
        return 1
    return max(abs(int(x.numerator)), int(x.denominator)).bit_length()


def _require_small(bits: int) -> None:
    if bits > MAX_BITS:
        raise InvalidData(f"a number has more than {MAX_BITS:,} binary digits")


def _read_number(data: Any) -> Any:
    if type(data) is int:
        _require_small(data.bit_length())
        return data
    kind, *parts = data
    if kind in ("fraction", "float") and all(type(part) is int for part in parts):
        value = Fraction(*map(_read_number, parts))
        return float(value) if kind == "float" else value
    if kind == "provided" and type(parts[0]) is int:
        return provided(parts[0], _read_conditions(parts[1:]))
    if kind == "symbol":
        name, assumptions = parts
        if type(name) is not str or not all(type(x) is bool for x in assumptions.values()):
            raise InvalidData("a symbol is a name with true or false assumptions")
        return sympy.Symbol(name, **assumptions)
    if kind in _CONSTANTS:
        return getattr(sympy.S, kind)
    if kind not in _FUNCTIONS:
        raise InvalidData("an unknown kind of number")
    operands = [sympy.sympify(_read_number(part), strict=True) for part in parts]
    if kind == "Pow" and operands[1].is_Rational:
        _require_small(_bits(operands[0]) * abs(operands[1].p))
    if kind in ("Pow", "exp") and operands[-1].has(sympy.log):  # exp(k log x) becomes xᵏ
        largest = max((abs(k.p) for k in operands[-1].atoms(sympy.Rational)), default=1)
        _require_small(largest * sum(map(_bits, operands)))
    if kind in ("Min", "Max") and sum(map(_bits, operands)) > _MAX_COMPARED:
        raise InvalidData("a minimum or maximum is too long")
    value = getattr(sympy, kind)(*operands)
    _require_small(_bits(value))
    return value


def _read_conditions(conditions: list[Any]) -> frozenset[Any]:
    return frozenset(x for x in map(_read_number, conditions) if x.free_symbols)


def _read_data(
    legs: Legs, entries: list[Any], conditions: list[Any], errors: list[Any] | None = None
) -> Data:
    array = np.array([*map(_read_number, entries), None], dtype=object)[:-1]
    data = intake.read(array, "the data of a certificate").on(legs)
    stated = None if errors is None else np.array([*map(_read_number, errors)], float)
    error = None if stated is None else stated.reshape(data.array.shape)
    return replace(data, conditions=_read_conditions(conditions), error=error)


def _read_vector(space: VectorSpace, *stored: list[Any]) -> Vector[Any]:
    vector = element(space, _read_data(space.legs, *stored))
    unit = space.form(Form.UNIT)
    if unit and vector.term.facts.domain is not FLOATS:
        inside = evaluate.then(vector.term, unit, len(space.legs))
        if not unit.facts.concrete or element(space, inside) != vector:
            raise InvalidData("some data do not lie in their subspace")
    return vector


@cache
def _load(package: str) -> None:
    """Import the modules of a package, which registers their operations."""
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        with suppress(ImportError):  # of an extra that is not installed
            importlib.import_module(module.name)


def _operation(name: str) -> Callable[..., Any]:
    for package in _HOMES:
        if name not in OPERATIONS:
            _load(f"gelfand.{package}")
    return OPERATIONS[name]


def _size_in_bits(value: Any) -> int:
    """Of the exact data that a result holds at its top."""
    if not isinstance(value, Vector):
        return _bits(value) if intake.is_number(value) else 0
    if not isinstance(value.term, Data) or value.term.domain is FLOATS:
        return 0
    return max(map(_bits, value.term.array.flat), default=0)


def _call(name: str, operands: list[Any]) -> Any:
    made = _operation(name)
    if made is power:
        k = abs(float(value(operands[1])))
        if k > MAX_EXPONENT:
            raise InvalidData(f"an exponent is beyond {MAX_EXPONENT:,}")
        _require_small(int(k * _size_in_bits(operands[0])))
    result = made(*operands)
    _require_small(_size_in_bits(result))
    return result


def with_exact_floats(nodes: Any) -> Any:
    """The same nodes, with each float as the fraction that it is."""
    if type(nodes) is not list:
        return nodes
    is_float = len(nodes) == 3 and nodes[0] == "float"
    return ["fraction", *nodes[1:]] if is_float else list(map(with_exact_floats, nodes))


def decode(nodes: Any) -> Any:
    """The expression that some nodes stand for. Damage may raise any error."""
    if type(nodes) is not list or not 0 < len(nodes) <= MAX_NODES:
        raise InvalidData(f"a statement has from 1 to {MAX_NODES:,} nodes")
    values: list[Any] = []

    def cited(numbers: list[Any]) -> list[Any]:
        if not all(type(k) is int and 0 <= k < len(values) for k in numbers):
            raise InvalidData("a node cites one that does not come before it")
        return [values[k] for k in numbers]

    for kind, *rest in nodes:
        value: Any
        if kind == "call":
            value = _call(rest[0], cited(rest[1:]))
        elif kind == "value" and (rest[0] is None or isinstance(rest[0], str | bool)):
            value = rest[0]
        elif kind == "number":
            value = _read_number(*rest)
        elif kind == "tuple":
            value = tuple(cited(rest))
        elif kind == "data":
            value = _read_vector(cited(rest[:1])[0], *rest[1:])
        elif kind in ("subspace", "quotient"):
            (ambient,) = cited(rest[:1])
            span = Span(_read_data(2 * ambient.legs, *rest[1:]), len(ambient.legs))
            span = inside(ambient, span)
            value = (Subspace if kind == "subspace" else Quotient)(ambient, span)
        else:
            raise InvalidData("an unknown kind of node")
        values.append(value)
    return values[-1]

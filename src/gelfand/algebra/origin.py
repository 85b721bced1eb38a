"""What the user wrote: each expression remembers the operation and the arguments that made it.

One record serves four readers. Printing writes it out, `subs` runs it again on data, diagrams draw
it, and certificates store it. Results that are plain data forget it, so that work does not pile up.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, Self, TypeVar, cast

from gelfand.printing import notation
from gelfand.printing.notation import Notation, Printable
from gelfand.terms.walk import fold, postorder

_RECALLED = 12  # how many steps of work on data are remembered, for printing

# Left out of completion at the REPL.
_MACHINERY = {"as_entry", "describe", "factored_under", "form", "form_or_wires", "index", "is_free"}
_MACHINERY |= {
    "legs",
    "notation",
    "origin",
    "orthogonal_idempotent",
    "span",
    "term",
    "basis_conditions",
    "holds",
    "expression",
}

Function = TypeVar("Function", bound=Callable[..., Any])

OPERATIONS: dict[str, Callable[..., Any]] = {}
"""Every operation that an origin can name."""

_WRITERS: dict[str, Callable[..., Notation]] = {}


class Origin(NamedTuple):
    """`operation(*args)`."""

    operation: Callable[..., Any]
    args: tuple[Any, ...]
    depth: int = 0


class Written(Printable):
    """An immutable space or vector, with its origin if it has one."""

    __slots__ = ()
    origin: Origin | None

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed; make a new one")

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if name not in _MACHINERY]

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def notation(self) -> Notation:
        """Its formula, without its type."""
        return fold(self, _operands, _write)

    def _with_origin(self, origin: Origin | None) -> Self:
        raise NotImplementedError

    def _placeholder(self) -> Notation:
        """What stands for it in a formula when it has no origin."""
        raise NotImplementedError

    def _is_plain(self) -> bool:
        """Whether it is just an array, which says all that there is to say."""
        return False

    def _is_settled(self) -> bool:
        """Whether no substitution could change it."""
        return False


def arguments(node: Any) -> tuple[Any, ...]:
    """What an expression, or a tuple of them, was made from."""
    if isinstance(node, Written):
        return node.origin.args if node.origin else ()
    return node if isinstance(node, tuple) else ()


def _operands(node: Any) -> tuple[Any, ...]:
    is_name = (
        isinstance(node, Written) and node.origin and node.origin.operation.__name__ == "named"
    )
    return arguments(node)[1:] if is_name else arguments(node)


def _write(node: Any, operands: list[Notation]) -> Notation:
    if isinstance(node, Written):
        if node.origin is None:
            return node._placeholder()
        writer = _WRITERS.get(node.origin.operation.__name__)
        given = [text for text in operands if text.text]
        return writer(*given) if writer else given[0]
    if isinstance(node, tuple):
        return notation.Template("{all}", "{all}")(*operands)
    if node is None:
        return Notation("", "")
    return notation.name(node) if isinstance(node, str) else notation.number(node)


def register(function: Callable[..., Any], writer: Callable[..., Notation] | None = None) -> None:
    """Let origins name a function or a class. Without a writer it prints as its first argument."""
    OPERATIONS[function.__name__] = function
    if writer:
        _WRITERS[function.__name__] = writer


def operation(
    writer: Callable[..., Notation] | None = None, *, lasting: bool = False
) -> Callable[[Function], Function]:
    """Make a function an operation, printed by `writer` from its arguments' formulas.

    Its name must be unique, and no parameter keyword-only. A `lasting` one is remembered even when
    its result is plain data.
    """

    def decorate(function: Function) -> Function:
        @wraps(function)
        def recorded(*args: Any, **options: Any) -> Any:
            if options:
                bound = inspect.signature(function).bind(*args, **options)
                bound.apply_defaults()
                args = bound.args
            result = function(*args)
            if not isinstance(result, Written) or (result._is_plain() and not lasting):
                return result
            depth = 1 + max([_depth(arg) for arg in args], default=0)
            if depth > _RECALLED and result._is_settled() and not lasting:
                return result._with_origin(None)
            return result._with_origin(Origin(recorded, args, depth))

        register(recorded, writer or notation.call(function.__name__))
        return cast(Function, recorded)

    return decorate


def _depth(arg: Any) -> int:
    if isinstance(arg, tuple):
        return max(map(_depth, arg), default=0)
    return arg.origin.depth if isinstance(arg, Written) and arg.origin else 0


def is_deep(node: Any) -> bool:
    """Whether pickle, which recurses, should be given its steps one after another."""
    return _depth(node) > 2 * _RECALLED


def steps_of(expression: Written) -> list[tuple[Callable[..., Any] | None, Any]]:
    """A flat program for it: values, and operations on the results of earlier steps."""
    nodes = list(postorder(expression, lambda node: arguments(node) if is_deep(node) else ()))
    place = {id(node): k for k, node in enumerate(nodes)}
    return [
        (node.origin.operation, [place[id(arg)] for arg in node.origin.args])
        if isinstance(node, Written) and node.origin and is_deep(node)
        else (None, node)
        for node in nodes
    ]


def replayed(steps: list[tuple[Callable[..., Any] | None, Any]]) -> Any:
    """The result of such a program."""
    results: list[Any] = []
    for function, given in steps:
        results.append(function(*(results[k] for k in given)) if function else given)
    return results[-1]

"""What the user wrote: each expression remembers the operation and the arguments that made it.

One record serves every reader. Printing writes it out, `subs` runs it again on data, derivatives
follow it, diagrams draw it, and certificates store it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from gelfand.printing import notation
from gelfand.printing.notation import Notation, Printable
from gelfand.walk import fold, postorder

if TYPE_CHECKING:
    from gelfand.core.operations import Operation

RECALLED = 12  # steps of work on data that are remembered, for printing: a formula of one line

# What the packages of the library ask of each other, left out of completion at the REPL.
_MACHINERY = {
    *("as_entry", "basis_conditions", "expression", "factored_under", "form"),
    *("form_or_wires", "holds", "index", "is_free", "legs", "notation", "origin"),
    *("on_data", "orthogonal_idempotent", "relations", "span", "term"),
}


class Origin(NamedTuple):
    """`operation(*args)`."""

    operation: Operation
    args: tuple[Any, ...]
    depth: int = 0


class Written(Printable):
    """An immutable space, vector or statement, with its origin if it has one."""

    __slots__ = ()
    origin: Origin | None

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed; make a new one")

    def _not_offered(self) -> Collection[str]:
        return _MACHINERY

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def notation(self) -> Notation:
        """Its formula, without its type. Data stand in it as their entries; see `Legend`."""
        return formula_of(self, lambda leaf: leaf._placeholder())

    def _with_origin(self, origin: Origin | None) -> Self:
        raise NotImplementedError

    def _placeholder(self) -> Notation:
        """What stands for it in a formula when it has no origin."""
        raise NotImplementedError

    def _letters(self) -> str:
        """What a `Legend` may call it then. With none, its placeholder says enough."""
        return ""

    def _is_plain(self) -> bool:
        """Whether it is just an array, which says all that there is to say."""
        return False

    def _is_constant(self) -> bool:
        """Whether no substitution could change it."""
        return False


def arguments(node: object) -> tuple[Any, ...]:
    """What an expression, or a tuple of them, was made from."""
    if isinstance(node, Written):
        return node.origin.args if node.origin else ()
    return node if isinstance(node, tuple) else ()


def made_by(node: object) -> Callable[..., object] | None:
    """The operation that made an expression. Compare it with `is`, or in a `match`."""
    return node.origin.operation if isinstance(node, Written) and node.origin else None


def depth(node: object) -> int:
    """How many operations lie on the longest way from it to a leaf."""
    if isinstance(node, tuple):
        return max(map(depth, node), default=0)
    return node.origin.depth if isinstance(node, Written) and node.origin else 0


def _shown(node: object) -> tuple[object, ...]:
    is_name = isinstance(node, Written) and node.origin and node.origin.operation.is_a_name
    return arguments(node)[1:] if is_name else arguments(node)


def formula_of(expression: object, placeholder: Callable[[Written], Notation]) -> Notation:
    """An expression written out, with a placeholder for each part that has no origin."""

    def write(node: object, operands: list[Notation]) -> Notation:
        if not isinstance(node, Written):
            return _plain(node, operands)
        if node.origin is None:
            return placeholder(node)
        sign = node.origin.operation.sign_at(node.origin.args)
        return sign(*(operand for operand in operands if operand.text))

    return fold(expression, _shown, write)


def _plain(node: object, operands: list[Notation]) -> Notation:
    if isinstance(node, tuple):
        return notation.Template("{all}", "{all}")(*operands)
    if node is None:
        return Notation("", "")
    return notation.name(node) if isinstance(node, str) else notation.number(node)


def is_deep(node: object) -> bool:
    """Whether pickle, which recurses, should be given its steps one after another."""
    return depth(node) > 2 * RECALLED


def steps_of(expression: Written) -> list[tuple[Operation | None, Any]]:
    """A flat program for it: values, and operations on the results of earlier steps."""
    nodes = list(postorder(expression, lambda node: arguments(node) if is_deep(node) else ()))
    place = {id(node): k for k, node in enumerate(nodes)}
    return [
        (node.origin.operation, [place[id(arg)] for arg in node.origin.args])
        if isinstance(node, Written) and node.origin and is_deep(node)
        else (None, node)
        for node in nodes
    ]


def replayed(steps: list[tuple[Operation | None, Any]]) -> Any:
    """The result of such a program."""
    results: list[Any] = []
    for function, given in steps:
        results.append(function(*(results[k] for k in given)) if function else given)
    return results[-1]

"""Walking a term, or any other graph without cycles, at any depth and each node once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Node = TypeVar("Node")
Value = TypeVar("Value")


def postorder(root: Node, children: Callable[[Node], Sequence[Node]]) -> Iterator[Node]:
    """Every distinct node, each after its children."""
    seen = {id(root): root}
    stack = [(root, iter(children(root)))]
    while stack:
        node, rest = stack[-1]
        for child in rest:
            if id(child) not in seen:
                seen[id(child)] = child
                stack.append((child, iter(children(child))))
                break
        else:
            stack.pop()
            yield node


def fold(
    root: Node,
    children: Callable[[Node], Sequence[Node]],
    combine: Callable[[Node, list[Value]], Value],
) -> Value:
    """The value of the root, where a node's value combines those of its children."""
    values: dict[int, Value] = {}
    for node in postorder(root, children):
        values[id(node)] = combine(node, [values[id(child)] for child in children(node)])
    return values[id(root)]

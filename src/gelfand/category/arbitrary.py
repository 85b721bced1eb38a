"""Arbitrary spaces and maps, for stating what holds of all of them.

Spaces and symbols are equal by name. So a law about Hom(V, –), stated for a space that happened to
be called V, would be a special case. The names chosen here occur nowhere else in the claim.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from typing import Any

from gelfand.core.constructors import Hom
from gelfand.core.spaces import Euclidean, Space
from gelfand.core.substitution import parts
from gelfand.core.vectors import Vector
from gelfand.walk import postorder


def composable(
    length: int, use: Callable[[Any], Any], given: tuple[Any, ...], *, euclidean: bool
) -> list[Vector[Any]]:
    """A path A → B → … of symbols, whose names occur neither in what `use` adds nor in `given`."""
    kind: Any = Euclidean if euclidean else Space

    def path(spaces: Sequence[str], maps: Sequence[str]) -> list[Vector[Any]]:
        ends = pairwise(kind(name) for name in spaces)
        return [Hom(V, W).symbol(name) for (V, W), name in zip(ends, maps, strict=True)]

    (probe,) = path(["source of a probe", "target of a probe"], ["probe"])
    taken = names_in((use(probe), given))
    spaces, maps = _fresh("ABCDE", taken), _fresh("fghk", taken)
    return path([next(spaces) for _ in range(length + 1)], [next(maps) for _ in range(length)])


def names_in(expression: Any) -> set[str]:
    """The names of its spaces and symbols, and of the spaces whose dimensions it mentions."""
    names = set()
    for node in postorder(expression, parts):
        if isinstance(node, str):
            names.add(node)
        names |= {str(s).removeprefix("dim_") for s in getattr(node, "free_symbols", ())}
    return names


def _fresh(letters: str, taken: set[str]) -> Iterator[str]:
    names = (f"{letter}{k or ''}" for k in count() for letter in letters)
    return (name for name in names if name not in taken)

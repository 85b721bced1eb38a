"""Arbitrary spaces and maps, for stating what holds of all of them.

Spaces and symbols are equal by name. So a law about Hom(V, –), stated for a space that happened to
be called V, would be a special case. The names chosen here occur nowhere else in the claim.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice, pairwise

from gelfand.category.pasting import AnyMap
from gelfand.core.constructors import Hom
from gelfand.core.spaces import Euclidean, Space
from gelfand.core.substitution import parts
from gelfand.walk import postorder


def composable(
    length: int, use: Callable[[AnyMap], object], given: object, *, euclidean: bool
) -> list[AnyMap]:
    """A path A → B → … of symbols, whose names occur neither in what `use` adds nor in `given`."""

    def path(spaces: Iterable[str], maps: Iterable[str]) -> Iterator[AnyMap]:
        ends = pairwise(Euclidean(name) if euclidean else Space(name) for name in spaces)
        return (Hom(V, W).symbol(name) for (V, W), name in zip(ends, maps, strict=False))

    (probe,) = path(["source of a probe", "target of a probe"], ["probe"])
    taken = set(_names((use(probe), given)))
    return list(islice(path(_fresh("ABCDE", taken), _fresh("fghk", taken)), length))


def _names(expression: object) -> Iterator[str]:
    """Those of its spaces and symbols, and of the spaces whose dimensions it mentions."""
    for node in postorder(expression, parts):
        if isinstance(node, str):
            yield node
        yield from (str(s).removeprefix("dim_") for s in getattr(node, "free_symbols", ()))


def _fresh(letters: str, taken: set[str]) -> Iterator[str]:
    names = (f"{letter}{k or ''}" for k in count() for letter in letters)
    return (name for name in names if name not in taken)

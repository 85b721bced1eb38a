"""The names of the reference basis of a compound space, from those of its parts."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product

from gelfand.core.constructors import DirectSum, Hom, Power, Tensor
from gelfand.core.spaces import R, VectorSpace, same

MAX_LABELS = 10_000

BasisLabels = tuple[str, ...] | None


def constituents(space: VectorSpace) -> tuple[VectorSpace, ...]:
    """The spaces that a constructor put together."""
    match space:
        case Hom():
            return space.domain, space.codomain
        case Tensor():
            return space.left, space.right
        case Power():
            return (space.base,)
        case DirectSum():
            return tuple(space.summands)
    return ()


def holds_maps(space: VectorSpace) -> bool:
    """Whether its elements are maps, or are put together from maps."""
    return isinstance(space, Hom) or any(map(holds_maps, constituents(space)))


def labels_of(
    space: VectorSpace, given: Mapping[VectorSpace, BasisLabels] | None = None
) -> BasisLabels:
    """The labels of a compound space, if some part has any. `given` stands in for a part's own."""
    if given and space in given:
        return given[space]
    parts = constituents(space)
    if not parts:
        return space.labels if given else None
    found = [labels_of(part, given) if given else part.labels for part in parts]
    dims = [each.dim for each in (space, *parts)]
    if not any(found) or not all(isinstance(dim, int) and dim <= MAX_LABELS for dim in dims):
        return None
    names = [labels or _numbered(part) for labels, part in zip(found, parts, strict=True)]
    if isinstance(space, DirectSum):
        return tuple(label for labels in names for label in labels)
    if isinstance(space, Power):
        return tuple(f"{label}[{i}]" for i in range(space.n) for label in names[0])
    pairs = product(*([_enclosed(label) for label in labels] for labels in names))
    if isinstance(space, Tensor):
        return tuple(f"{a}⊗{b}" for a, b in pairs)
    return tuple(f"{a}*" if same(parts[1], R) else f"{a}↦{b}" for a, b in pairs)


def _numbered(space: VectorSpace) -> tuple[str, ...]:
    name = space.notation.text
    return ("1",) if same(space, R) else tuple(f"{name}[{i}]" for i in range(space.dim))


def _enclosed(label: str) -> str:
    return f"({label})" if any(sign in label for sign in "⊗↦ ") else label

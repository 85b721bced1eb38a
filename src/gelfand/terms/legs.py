"""Legs: what is left of a space once its constructors are forgotten.

A space lowers to a tuple of legs, and each of its elements to a tensor with one index per leg.

    V, V*            one `Atom`                ℝ         no leg
    [V, W], V ⊗ W    V's legs, then W's        Wⁿ        an `Index`, then W's legs
    U ⊕ V            one `Union`

A leg has neither variance nor a metric. The algebra checks those before it builds a term.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import Any, TypeAlias

Dim: TypeAlias = Any
"""An int, or a SymPy expression that stands for one."""


@dataclass(frozen=True)
class Atom:
    """The leg of a named space."""

    name: str
    dim: Dim


@dataclass(frozen=True)
class Index:
    """The leg that counts the entries of a power: the direct sum of `dim` copies of ℝ."""

    dim: Dim


@dataclass(frozen=True)
class Union:
    """The leg of a direct sum. It runs through the coordinates of each summand in turn."""

    summands: tuple[Legs, ...]
    dim: Dim = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "dim", sum(size(legs) for legs in self.summands))

    @cached_property
    def offsets(self) -> list[Dim]:
        """Where each summand starts, and where the last one ends."""
        return list(accumulate(map(size, self.summands), initial=0))


Leg: TypeAlias = Atom | Index | Union
Legs: TypeAlias = tuple[Leg, ...]


def size(legs: Legs) -> Dim:
    """The number of entries of a tensor with these legs."""
    return prod([leg.dim for leg in legs])


def shape(legs: Legs) -> tuple[Dim, ...]:
    """The dimension of each leg."""
    return tuple([leg.dim for leg in legs])


def is_sized(legs: Legs) -> bool:
    """Whether every dimension is a number."""
    return {type(leg.dim) for leg in legs} <= {int}


def summand(leg: Index | Union, i: int) -> Legs:
    """The legs of the i-th summand."""
    return leg.summands[i] if isinstance(leg, Union) else ()

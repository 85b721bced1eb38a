"""The spaces that have an inner product, as type checkers know them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

from gelfand.core.constructors import A, DirectSum, Hom, Power, Tensor
from gelfand.core.spaces import Euclidean, Scalars
from gelfand.core.vectors import Vector

if TYPE_CHECKING:
    from gelfand.linear.forms import Metrized
    from gelfand.linear.functions import FunctionSpace
    from gelfand.theory.subspaces import Retract

InnerProductSpace: TypeAlias = (
    Euclidean[Any]
    | Scalars
    | "FunctionSpace[Literal[True]]"
    | "Metrized[Any]"
    | Power["InnerProductSpace"]
    | "Retract[InnerProductSpace]"
    | Hom["InnerProductSpace", "InnerProductSpace"]
    | Tensor["InnerProductSpace", "InnerProductSpace"]
    | DirectSum[tuple["InnerProductSpace", ...]]
)
E = TypeVar("E", bound=InnerProductSpace)
F = TypeVar("F", bound=InnerProductSpace)
Metric: TypeAlias = "Vector[Hom[A, Hom[A, Scalars]]]"

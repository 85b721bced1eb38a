"""Random vectors, as linear maps. They need nothing that the algebra does not already have.

Random variables form a Euclidean space under ⟨r | s⟩ = E[r s]. It splits into the constants and the
variables of mean 0, as Ω = ℝ ⊕ N. A random vector x in V is the map Ω → V that takes r to E[r x].

    E[x] = x(1)        f(x) is f ∘ x        E⟨x | y⟩ is the inner product in [Ω, V]

So x = [m, L] for its mean m and a root L of its covariance. N has any finite dimension, which is
enough for every statement about the first two moments of finitely many vectors.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from gelfand.core.checks import space_of
from gelfand.core.constructors import A, B, DirectSum, Hom
from gelfand.core.operations import operation
from gelfand.core.spaces import Euclidean, R, Scalars, VectorSpace
from gelfand.core.vectors import Dual, Map, Vector
from gelfand.errors import SpaceMismatch, require_type
from gelfand.printing.notation import Template, call
from gelfand.theory.maps import as_map
from gelfand.theory.metrics import sharp

Omega: TypeAlias = DirectSum[tuple[Scalars, Euclidean[Any]]]


def random_variables(noise: Euclidean[Any] | None = None) -> Omega:
    """Ω = ℝ ⊕ N. `noise` is N, by default of any dimension.

    >>> gf.random_variables()
    ℝ ⊕ N
    """
    return DirectSum(R, Euclidean("N") if noise is None else noise)


def random_vector(V: A, name: str) -> Map[Omega, A]:
    """An arbitrary random vector in V.

    >>> gf.random_vector(gf.Space("V"), "x")
    x : ℝ ⊕ N → V
    """
    return Hom(random_variables(), V).symbol(name)


def is_random(x: object) -> bool:
    """Whether it is a map from some ℝ ⊕ N."""
    if not (isinstance(x, Vector) and isinstance(x.space, Hom)):
        return False
    parts: Sequence[VectorSpace] = getattr(x.domain, "summands", ())
    return len(parts) == 2 and isinstance(parts[0], Scalars) and parts[1].has_inner_product


def _omega(x: Map[Omega, A], user: str) -> Omega:
    if not is_random(x):
        raise SpaceMismatch(
            f"{user} needs a random vector, a map ℝ ⊕ N → V such as random_vector(V, 'x'), not an "
            f"element of {space_of(x, f'the argument of {user}')}. For a sample, see mean."
        )
    return x.domain


def constant(v: Vector[A], omega: Omega | None = None) -> Map[Omega, A]:
    """The random vector that is always v.

    >>> v = gf.Space("V").symbol("v")
    >>> gf.expectation(gf.constant(v)) == v
    True
    """
    require_type(omega, DirectSum | None, "`omega`", "a space from random_variables()")
    return constant_on(v, random_variables() if omega is None else omega)


@operation("constant_on", lambda v, omega: v)
def constant_on(v: Vector[A], omega: Omega) -> Map[Omega, A]:
    """r ↦ E[r] v."""
    return as_map(v) @ omega.projection(0)


@operation("expectation", Template("E[{0}]", r"\operatorname{{E}}\left[{0}\right]"))
def expectation(x: Map[Omega, A]) -> Vector[A]:
    """E[x] = x(1) ∈ V.

    >>> gf.expectation(gf.random_vector(gf.Space("V"), "x"))
    E[x] ∈ V
    """
    return x(_omega(x, "expectation").injection(0)(1))


@operation("random_covariance", call("Cov"))
def random_covariance(x: Map[Omega, A], y: Map[Omega, B] | None = None) -> Map[Dual[B], A]:
    """Cov(x, y) : W* → V, the inner product of their parts in N. Cov(x) is Cov(x, x)."""
    noise = _omega(x, "covariance").injection(1)
    other: Map[Omega, Any] = x if y is None else y
    _omega(other, "covariance")
    return (x @ noise) @ sharp(noise.domain) @ (other @ noise).dual

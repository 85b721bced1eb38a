"""Evaluation as a map: the Gelfand transform, the design map, and the affine lift.

In f(x), hold x fixed and let f vary. Nothing here knows about regression or matrices.

Definitions
    G   : V → [[V, W], W]      the Gelfand transform, G(x)(f) = f(x)
    x^  : [V, W] → W           G(x), evaluation at x
    Δⁿ  : [V, W] → [Vⁿ, Wⁿ]    f ↦ f^⊕ⁿ
    x^^ : [V, W] → Wⁿ          ⟨x₀^, …, xₙ₋₁^⟩, the design map: f ↦ ⟨f x₀, …, f xₙ₋₁⟩
    (1, x) ∈ ℝ ⊕ V             the lift, at which x ↦ b + f x becomes the linear map [b, f]

Laws, by their names in `gf.laws`
    x^(f) = f(x)                               hat_apply
    f ; G = G ; [[f, W], W]                    gelfand_naturality
    G : V ≅ V**, for W = ℝ                     gelfand_invertible_scalars
    x^^(f) = f^⊕ⁿ(x)                           design_apply
    x^^ = Δⁿ ; x^                              design_eq_power_functor_then_hat
"""

from __future__ import annotations

from typing import TypeAlias

from gelfand.core.arrows import arrow, reordered
from gelfand.core.checks import power_of, space_of
from gelfand.core.constructors import A, B, DirectSum, Hom, Power
from gelfand.core.operations import operation
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Map, Vector, element
from gelfand.evaluate.simplification import simplify
from gelfand.printing import signs
from gelfand.terms import wiring
from gelfand.terms.legs import Dim
from gelfand.theory.maps import as_map, flip
from gelfand.theory.sums import copair, entrywise, tuple_of

Lifted: TypeAlias = DirectSum[tuple[Scalars, A]]


@operation("gelfand_transform", signs.constant("G"))
def gelfand_transform(V: A, W: B) -> Map[A, Hom[Hom[A, B], B]]:
    """G : V → [[V, W], W], with G(x)(f) = f(x). For W = ℝ it is the isomorphism V ≅ V**.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> f, x = gf.Hom(V, W).symbol("f"), V.symbol("x")
    >>> gf.gelfand_transform(V, W)(x)(f) == f(x)
    True
    """
    return flip(Hom(V, W).identity())


@operation("hat", signs.hat, lasting=True)
def hat(x: Vector[A], W: B) -> Map[Hom[A, B], B]:
    """x^ = G(x) : [V, W] → W, evaluation at x.

    >>> gf.hat(gf.Space("V").symbol("x"), gf.Space("W"))
    x^ : [V, W] → W
    """
    return gelfand_transform(space_of(x, "the point of evaluation"), W)(x)


@operation("power_functor", signs.power_functor)
def power_functor(V: A, W: B, n: Dim) -> Map[Hom[A, B], Hom[Power[A], Power[B]]]:
    """Δⁿ : [V, W] → [Vⁿ, Wⁿ], with Δⁿ(f)⟨x₀, …⟩ = ⟨f x₀, …⟩.

    >>> gf.power_functor(gf.Space("V"), gf.Space("W"), 3)
    Δ³ : [V, W] → [V³, W³]
    """
    maps, N = Hom(V, W), R**n
    # f passes through untouched, beside a wire that takes entry i to entry i.
    both = wiring.outer(maps.form_or_wires(), N.form_or_wires())
    return arrow(maps, Hom(V**n, W**n), reordered(both, (maps, V, W, N, N), (0, 3, 1, 4, 2)))


@operation("design_transform", signs.DESIGN_TRANSFORM)
def design_transform(V: A, W: B, n: Dim) -> Map[Power[A], Hom[Hom[A, B], Power[B]]]:
    """(–)^^ : Vⁿ → [[V, W], Wⁿ], with x^^(f) = Δⁿ(f)(x).

    >>> gf.design_transform(gf.Space("V"), gf.Space("W"), 3)
    (–)^^ : V³ → [[V, W], W³]
    """
    return flip(power_functor(V, W, n))


@operation("design", signs.double_hat, lasting=True)
def design(xs: Vector[Power[A]], W: B) -> Map[Hom[A, B], Power[B]]:
    """x^^ = ⟨x₀^, …, xₙ₋₁^⟩ : [V, W] → Wⁿ. Its matrix is the design matrix, kron(X, I).

    >>> gf.design((gf.Space("V") ** 3).symbol("x"), gf.Space("W"))
    x^^ : [V, W] → W³
    """
    inputs = power_of(xs, "design")
    return tuple_of(entrywise(gelfand_transform(inputs.base, W), inputs.n)(xs))


@operation("lift", signs.LIFT)
def lift(x: Vector[A]) -> Vector[Lifted[A]]:
    """(1, x) ∈ ℝ ⊕ V, the point at which an affine map becomes linear.

    >>> gf.lift(gf.Space("V", 2).vector([5, 7]))
    (1, 5, 7) ∈ ℝ ⊕ V
    """
    return DirectSum(R, space_of(x, "the argument of lift")).element(R.vector(1), x)


@operation("with_intercept", signs.LIFTS)
def with_intercept(xs: Vector[Power[A]]) -> Vector[Power[Lifted[A]]]:
    """⟨(1, x₀), …⟩ ∈ (ℝ ⊕ V)ⁿ: each input lifted.

    >>> gf.with_intercept((gf.R**2).vector([5, 7]))
    ⟨(1, 5), (1, 7)⟩ ∈ (ℝ ⊕ ℝ)²
    """
    inputs = power_of(xs, "with_intercept")
    lifted, count = DirectSum(R, inputs.base), (inputs.index,)
    term = wiring.stack(lifted.index, [(0, wiring.ones(count)), (1, xs.term)], count)
    return element(lifted**inputs.n, simplify(term))


@operation("affine")
def affine(f: Map[A, B], b: Vector[B]) -> Map[Lifted[A], B]:
    """[b, f] : ℝ ⊕ V → W, which takes (1, x) to b + f x.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> f, b, x = gf.Hom(V, W).symbol("f"), W.symbol("b"), V.symbol("x")
    >>> gf.affine(f, b)(gf.lift(x)) == b + f(x)
    True
    """
    return copair(as_map(b), f)

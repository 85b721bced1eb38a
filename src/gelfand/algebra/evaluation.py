"""Evaluation as a map: the Gelfand transform, the design map, and the affine lift.

    x^  : [V, W] → W              x is fixed and f varies
    G   : V → [[V, W], W]         x ↦ x^
    Δⁿ  : [V, W] → [Vⁿ, Wⁿ]       applies f to each entry
    x^^ : [V, W] → Wⁿ             ⟨x₀^, …, xₙ₋₁^⟩, the design map; it equals Δⁿ ; x^

Nothing here knows about regression or matrices. All of it is wiring, so n costs nothing.
"""

from __future__ import annotations

from typing import TypeAlias

from gelfand.algebra.constructors import A, B, DirectSum, Hom, Power
from gelfand.algebra.maps import arrow, as_map, flip
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import R, Scalars
from gelfand.algebra.sums import copair, entrywise, power_of, tuple_of
from gelfand.algebra.vectors import Map, Vector, element, space_of
from gelfand.backends.evaluate import simplify
from gelfand.printing import notation
from gelfand.printing.notation import Level, Notation, Template
from gelfand.terms import wiring
from gelfand.terms.legs import Dim

Lifted: TypeAlias = DirectSum[tuple[Scalars, A]]

_HAT = Template("{0}^", r"\widehat{{{0}}}", operands=(Level.ATOM,))


def _called_x(x: Notation) -> Notation:
    return notation.name("x") if x.anonymous else x


@operation(lambda V, W: notation.name("G"))
def gelfand_transform(V: A, W: B) -> Map[A, Hom[Hom[A, B], B]]:
    """G : V → [[V, W], W], with G(x)(f) = f(x). For W = ℝ it is the isomorphism V ≅ V**.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> f, x = gf.Hom(V, W).symbol("f"), V.symbol("x")
    >>> gf.gelfand_transform(V, W)(x)(f) == f(x)
    True
    """
    return flip(Hom(V, W).identity())


@operation(lambda x, W: _HAT(_called_x(x)), lasting=True)
def hat(x: Vector[A], W: B) -> Map[Hom[A, B], B]:
    """x^ = G(x) : [V, W] → W, evaluation at x.

    >>> gf.hat(gf.Space("V").symbol("x"), gf.Space("W"))
    x^ : [V, W] → W
    """
    return gelfand_transform(space_of(x, "the point of evaluation"), W)(x)


@operation(lambda V, W, n: notation.raised(notation.name("Δ"), n))
def power_functor(V: A, W: B, n: Dim) -> Map[Hom[A, B], Hom[Power[A], Power[B]]]:
    """Δⁿ : [V, W] → [Vⁿ, Wⁿ], with Δⁿ(f)⟨x₀, …⟩ = ⟨f x₀, …⟩.

    >>> gf.power_functor(gf.Space("V"), gf.Space("W"), 3)
    Δ³ : [V, W] → [V³, W³]
    """
    maps, p, q = Hom(V, W), len(V.legs), len(W.legs)
    # f passes through untouched, beside a wire that takes entry i to entry i.
    both = wiring.outer(maps.form_or_wires(), wiring.identity(((V**n).index,)))
    return arrow(maps, Hom(V**n, W**n), wiring.regroup(both, (p + q, p, q, 1, 1), (0, 3, 1, 4, 2)))


@operation(lambda V, W, n: _HAT(_HAT(Notation("(–)", "(-)"))))
def design_transform(V: A, W: B, n: Dim) -> Map[Power[A], Hom[Hom[A, B], Power[B]]]:
    """(–)^^ : Vⁿ → [[V, W], Wⁿ], with x^^(f) = Δⁿ(f)(x).

    >>> gf.design_transform(gf.Space("V"), gf.Space("W"), 3)
    (–)^^ : V³ → [[V, W], W³]
    """
    return flip(power_functor(V, W, n))


@operation(lambda xs, W: _HAT(_HAT(_called_x(xs))), lasting=True)
def design(xs: Vector[Power[A]], W: B) -> Map[Hom[A, B], Power[B]]:
    """x^^ = ⟨x₀^, …, xₙ₋₁^⟩ : [V, W] → Wⁿ. Its matrix is the design matrix, kron(X, I).

    >>> gf.design((gf.Space("V") ** 3).symbol("x"), gf.Space("W"))
    x^^ : [V, W] → W³
    """
    inputs = power_of(xs, "design")
    return tuple_of(entrywise(gelfand_transform(inputs.base, W), inputs.n)(xs))


@operation(Template("(1, {0})", r"\left(1, {0}\right)"))
def lift(x: Vector[A]) -> Vector[Lifted[A]]:
    """(1, x) ∈ ℝ ⊕ V, the point at which an affine map becomes linear.

    >>> gf.lift(gf.Space("V", 2).vector([5, 7]))
    (1, 5, 7) ∈ ℝ ⊕ V
    """
    return DirectSum(R, space_of(x, "the argument of lift")).element(R.vector(1), x)


@operation(Template("⟨(1, {0})⟩", r"\left\langle\left(1, {0}\right)\right\rangle"))
def with_intercept(xs: Vector[Power[A]]) -> Vector[Power[Lifted[A]]]:
    """⟨(1, x₀), …⟩ ∈ (ℝ ⊕ V)ⁿ: each input lifted.

    >>> gf.with_intercept((gf.R**2).vector([5, 7]))
    ⟨(1, 5), (1, 7)⟩ ∈ (ℝ ⊕ ℝ)²
    """
    inputs = power_of(xs, "with_intercept")
    lifted = DirectSum(R, inputs.base)
    parts = [(0, wiring.ones((inputs.index,))), (1, xs.term)]
    term = wiring.stack(lifted.index, parts, (inputs.index,))
    return element(lifted**inputs.n, simplify(term))


@operation()
def affine(f: Map[A, B], b: Vector[B]) -> Map[Lifted[A], B]:
    """[b, f] : ℝ ⊕ V → W, which takes (1, x) to b + f x.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> f, b, x = gf.Hom(V, W).symbol("f"), W.symbol("b"), V.symbol("x")
    >>> gf.affine(f, b)(gf.lift(x)) == b + f(x)
    True
    """
    return copair(as_map(b), f)

"""What maps do without a metric.

A map f : V → W is a vector of the space [V, W]. Every vector is a tensor with one leg for each
named space in its type, and each definition here says how legs are connected.

Definitions
    f(v),  g ∘ f = f ; g       application and composition
    f* : W* → V*               the dual: f*(ψ) = ψ ∘ f
    f ⊗ g,  u ⊗ v              tensor products
    curry, uncurry, flip       [U ⊗ V, W] ≅ [U, [V, W]] ≅ [V, [U, W]]
    [U, f],  [f, X]            composition with f, as a linear map of maps
    tr f,  rank f,  f⁻¹

Laws, by their names in `gf.laws`
    (f ; g)* = g* ; f*                         dual_comp
    (h ⊗ g) ∘ (e ⊗ f) = (h ∘ e) ⊗ (g ∘ f)      tensor_comp
    curry(t)(u)(v) = t(u ⊗ v)                  curry_apply
    tr(k ∘ f) = tr(f ∘ k)                      trace_comp_comm
    rank f* = rank f                           rank_dual
    (g ∘ f)⁻¹ = f⁻¹ ∘ g⁻¹                      inverse_comp

Reference: Halmos, Finite-Dimensional Vector Spaces, chapters I and II.
"""

from __future__ import annotations

from gelfand.core.arrows import arrow, joined, read_in, reordered, side_by_side, turned
from gelfand.core.checks import (
    argument_of,
    ends,
    is_known_bijection,
    require_endomorphism,
    require_form,
    require_in,
    space_of,
    space_of_composite,
)
from gelfand.core.constructors import A, B, C, D, Hom, Tensor
from gelfand.core.generic import provided
from gelfand.core.labels import holds_maps
from gelfand.core.operations import operation
from gelfand.core.spaces import R, Scalars, require_space
from gelfand.core.vectors import Dual, Map, Number, Vector, element
from gelfand.evaluate import inverses
from gelfand.evaluate.primitives import Inverse
from gelfand.evaluate.simplification import simplify
from gelfand.printing import signs
from gelfand.terms import wiring
from gelfand.terms.legs import Dim


@operation("apply", signs.APPLIED)
def apply(f: Map[A, B], v: Vector[A] | Number) -> Vector[B]:
    """f(v) ∈ W."""
    V, W = ends(f, "f(v)")
    return element(W, joined(argument_of(f, v), f, along=V))


@operation("then", signs.THEN)
def then(f: Map[A, B], g: Map[B, C]) -> Map[A, C]:
    """f ; g : U → W, which is first f and then g."""
    return element(space_of_composite(f, g, "{0} >> {1}"), joined(f, g, along=f.space.codomain))


@operation("compose", signs.AFTER)
def compose(g: Map[B, C], f: Map[A, B]) -> Map[A, C]:
    """g ∘ f : U → W, which is the same, read from the right."""
    return element(space_of_composite(f, g, "{1} @ {0}"), joined(f, g, along=f.space.codomain))


@operation("dual_map", signs.DUAL)
def dual_map(f: Map[A, B]) -> Map[Dual[B], Dual[A]]:
    """f* : W* → V*. It is f, entered from the other end."""
    V, W = ends(f, ".dual")
    return element(Hom(W.dual, V.dual), turned(f, V))


@operation("as_map", signs.argument(0), unless=lambda v: holds_maps(v.space))
def as_map(v: Vector[A]) -> Map[Scalars, A]:
    """v : ℝ → V, which takes c to c v.

    >>> gf.as_map(gf.Space("V").symbol("v"))
    v : ℝ → V
    """
    return read_in(Hom(R, space_of(v, "the argument of as_map")), v)


@operation("tensor", signs.TENSOR)
def tensor(f: Map[A, B], g: Map[C, D]) -> Map[Tensor[A, C], Tensor[B, D]]:
    """f ⊗ g : U ⊗ V → U′ ⊗ V′. No Kronecker product is formed.

    >>> V = gf.Space("V")
    >>> gf.tensor(gf.Hom(V, V).symbol("f"), V.identity())
    f ⊗ 1_V : V ⊗ V → V ⊗ V
    """
    (U, X), (V, Y) = ends(f, "tensor"), ends(g, "tensor")
    return arrow(Tensor(U, V), Tensor(X, Y), side_by_side(f, g))


@operation("tensor_element", signs.TENSOR_ELEMENT)
def tensor_element(space: Tensor[A, B], u: Vector[A], v: Vector[B]) -> Vector[Tensor[A, B]]:
    """u ⊗ v ∈ U ⊗ V: the two, with nothing connected."""
    u, v = require_in(space.left, u, "form u ⊗ v"), require_in(space.right, v, "form u ⊗ v")
    return element(space, simplify(wiring.outer(u.term, v.term)))


@operation("curry")
def curry(f: Map[Tensor[A, B], C]) -> Map[A, Hom[B, C]]:
    """U → [V, W], from f : U ⊗ V → W.

    >>> U, V, W = gf.Space("U"), gf.Space("V"), gf.Space("W")
    >>> gf.curry(gf.Hom(gf.Tensor(U, V), W).symbol("f"))
    curry(f) : U → [V, W]
    """
    source, W = ends(f, "curry")
    require_form(isinstance(source, Tensor), f, "curry", "U ⊗ V → W")
    return read_in(Hom(source.left, Hom(source.right, W)), f)


@operation("uncurry")
def uncurry(f: Map[A, Hom[B, C]]) -> Map[Tensor[A, B], C]:
    """U ⊗ V → W, from f : U → [V, W].

    >>> gf.uncurry(gf.Space("V").dual.identity())
    uncurry(1_(V*)) : V* ⊗ V → ℝ
    """
    U, maps = ends(f, "uncurry")
    require_form(isinstance(maps, Hom), f, "uncurry", "U → [V, W]")
    return read_in(Hom(Tensor(U, maps.domain), maps.codomain), f)


@operation("flip")
def flip(f: Map[A, Hom[B, C]]) -> Map[B, Hom[A, C]]:
    """V → [U, W], from f : U → [V, W]: the same bilinear map, its arguments exchanged.

    >>> gf.flip(gf.Space("V").dual.identity())
    flip(1_(V*)) : V → V**
    """
    U, maps = ends(f, "flip")
    require_form(isinstance(maps, Hom), f, "flip", "U → [V, W]")
    V, W = maps.domain, maps.codomain
    return arrow(V, Hom(U, W), reordered(f.term, (U, V, W), (1, 0, 2)))


@operation("postcompose", signs.BRACKETS)
def postcompose(source: A, f: Map[B, C]) -> Map[Hom[A, B], Hom[A, C]]:
    """[U, f] : [U, V] → [U, W], which takes h to f ∘ h.

    >>> gf.postcompose(gf.Space("U"), gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f"))
    [U, f] : [U, V] → [U, W]
    """
    require_space(source, "the first argument of postcompose")
    V, W = ends(f, "postcompose")
    return read_in(Hom(Hom(source, V), Hom(source, W)), tensor(source.identity(), f))


@operation("precompose", signs.BRACKETS)
def precompose(f: Map[A, B], target: C) -> Map[Hom[B, C], Hom[A, C]]:
    """[f, X] : [W, X] → [V, X], which takes h to h ∘ f.

    >>> gf.precompose(gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f"), gf.Space("X"))
    [f, X] : [W, X] → [V, X]
    """
    require_space(target, "the second argument of precompose")
    V, W = ends(f, "precompose")
    return read_in(Hom(Hom(W, target), Hom(V, target)), tensor(f.dual, target.identity()))


@operation("trace", signs.TRACE)
def trace(f: Map[A, A]) -> Vector[Scalars]:
    """tr f ∈ ℝ, for f : V → V.

    >>> gf.trace(gf.Space("V").identity())
    dim_V
    """
    require_endomorphism(f, "the trace")
    return element(R, simplify(wiring.loop(f.term)))


@operation("rank")
def rank(f: Map[A, B]) -> Dim:
    """dim Im f. Without data it is the trace of a projection onto the image."""
    V, _ = ends(f, ".rank")
    if found := inverses.rank(f.term, len(V.legs)):
        return provided(*found)
    return element(R, wiring.loop(inverses.projector(f.term, len(V.legs), None)))


@operation("inverse", signs.INVERSE)
def inverse(f: Map[A, B]) -> Map[B, A]:
    """f⁻¹ : W → V. Writing it for an abstract f assumes that f is invertible.

    >>> V = gf.Space("V", 2)
    >>> gf.inverse(gf.linear_map(V, V, [[2, 1], [0, 1]]))
    [1/2  -1/2]
    [  0     1] : V → V
    """
    V, W = ends(f, "inverse")
    if is_known_bijection(f):
        return arrow(W, V, inverses.pseudo_inverse(f.term, len(V.legs)))
    identities = (V.form_or_wires(), W.form_or_wires())
    return element(Hom(W, V), Inverse(f.term, len(V.legs), units=identities))

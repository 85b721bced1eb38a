"""Direct sums and powers. Each is at once a product and a coproduct.

Definitions
    ιᵢ : Vᵢ → V₀ ⊕ V₁ ⊕ …      injections, and projections πᵢ the other way
    ⟨f, g⟩ : X → V ⊕ W         the map into a product, x ↦ (f x, g x)
    [h, k] : V ⊕ W → X         the map out of a coproduct, (v, w) ↦ h v + k w
    ⟨x₀, …⟩ ∈ Vⁿ               sequences; `tupled` and `cotupled` are ⟨…⟩ and […] for n maps
    f^⊕ⁿ : Vⁿ → Wⁿ             f on each entry
    f ⊗ 1 : Vᵐ → Vⁿ            whole entries, combined as f : ℝᵐ → ℝⁿ combines numbers
    δ : V → Vⁿ                 v ↦ ⟨v, …, v⟩

Vⁿ has the legs of ℝⁿ ⊗ V: one that counts the entries, then those of V. So n may be a symbol.

Laws, by their names in `gf.laws`
    ι₀ ∘ π₀ + ι₁ ∘ π₁ = 1                      inl_fst_add_inr_snd
    π₀ ∘ ⟨f, g⟩ = f                            fst_comp_pair
    nothing else has both f and g as parts     pair_unique
    [h, k] ∘ ι₀ = h                            copair_comp_inl
    [h, k] ∘ ⟨f, g⟩ = h ∘ f + k ∘ g            copair_comp_pair
    (f ; g)^⊕ⁿ = f^⊕ⁿ ; g^⊕ⁿ                   entrywise_comp

Reference: Mac Lane, Categories for the Working Mathematician, VIII.2.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, overload

from gelfand.core.arrows import arrow, beside_identity, blocks, read_in, reordered, turned
from gelfand.core.checks import (
    components,
    ends,
    listed_vectors,
    maps_in,
    power_of,
    require_form,
    require_in,
    shared,
    space_of,
    summand,
)
from gelfand.core.constructors import A, B, C, D, DirectSum, Hom, Power
from gelfand.core.operations import operation
from gelfand.core.spaces import R, Scalars
from gelfand.core.vectors import Dual, Map, S, Vector, element
from gelfand.printing import signs
from gelfand.terms import wiring
from gelfand.terms.legs import Dim


@operation("injection", signs.indexed("ι"))
def injection(space: S, i: int) -> Map[Any, S]:
    """ιᵢ : Vᵢ → V₀ ⊕ V₁ ⊕ …."""
    total, i, V = summand(space, i)
    if isinstance(total, Power):
        return arrow(V, space, beside_identity(wiring.injection(total.index, i), 0, V))
    return arrow(V, space, wiring.stack(total.index, [(i, V.form_or_wires())], V.legs))


@operation("component", signs.indexed("π"))
def component(space: S, i: int) -> Map[S, Any]:
    """πᵢ : V₀ ⊕ V₁ ⊕ … → Vᵢ. It is ιᵢ, entered from the other end."""
    into = injection(space, i)
    return arrow(space, into.domain, wiring.transpose(into.term, len(into.domain.legs)))


@operation("sum_element", signs.TUPLE)
def sum_element(space: DirectSum[Any], *parts: object) -> Vector[DirectSum[Any]]:
    """(u, v, …) ∈ U ⊕ V ⊕ …."""
    return element(space, blocks(space, components(space, parts), R))


def _is_alone(*maps: object) -> bool:
    return len(maps) == 1  # ⟨f⟩ and [f] are made from a sequence f of maps


@overload
def pair(f: Map[A, B], g: Map[A, C], /) -> Map[A, DirectSum[tuple[B, C]]]: ...
@overload
def pair(f: Map[A, B], g: Map[A, C], h: Map[A, D], /) -> Map[A, DirectSum[tuple[B, C, D]]]: ...
@overload
def pair(f: Map[A, B], /) -> Map[A, DirectSum[tuple[B]]]: ...
@overload
def pair(
    f: Map[A, Any], g: Map[A, Any], h: Map[A, Any], k: Map[A, Any], /, *rest: Map[A, Any]
) -> Map[A, DirectSum[Any]]: ...
@operation("pair", signs.ANGLES, unless=_is_alone)
def pair(*maps: Map[A, Any]) -> Map[A, DirectSum[Any]]:
    """⟨f, g⟩ : X → V ⊕ W, which takes x to (f x, g x).

    >>> V = gf.Space("V")
    >>> gf.pair(V.identity(), V.dual.symbol("φ"))
    ⟨1_V, φ⟩ : V → V ⊕ ℝ
    """
    domains = [ends(f, "pair")[0] for f in maps]
    X = shared(maps, domains, "pair", "one starts at {} and another at {}")
    total = DirectSum(*(f.codomain for f in maps))
    return arrow(X, total, wiring.stack(total.index, enumerate(f.term for f in maps), X.legs))


@overload
def copair(h: Map[B, A], k: Map[C, A], /) -> Map[DirectSum[tuple[B, C]], A]: ...
@overload
def copair(h: Map[B, A], k: Map[C, A], l: Map[D, A], /) -> Map[DirectSum[tuple[B, C, D]], A]: ...
@overload
def copair(h: Map[B, A], /) -> Map[DirectSum[tuple[B]], A]: ...
@overload
def copair(
    h: Map[Any, A], k: Map[Any, A], l: Map[Any, A], m: Map[Any, A], /, *rest: Map[Any, A]
) -> Map[DirectSum[Any], A]: ...
@operation("copair", signs.SQUARES, unless=_is_alone)
def copair(*maps: Map[Any, A]) -> Map[DirectSum[Any], A]:
    """[h, k] : V ⊕ W → X, which takes (v, w) to h v + k w.

    >>> V = gf.Space("V")
    >>> gf.copair(V.identity(), V.identity())
    [1_V, 1_V] : V ⊕ V → V
    """
    codomains = [ends(f, "copair")[1] for f in maps]
    X = shared(maps, codomains, "copair", "one ends in {} and another in {}")
    total = DirectSum(*(f.domain for f in maps))
    return element(Hom(total, X), blocks(total, maps, X))


def sequence(vectors: Iterable[Vector[A]]) -> Vector[Power[A]]:
    """⟨x₀, …, xₙ₋₁⟩ ∈ Vⁿ.

    >>> V = gf.Space("V")
    >>> gf.sequence([V.symbol("a"), V.symbol("b")])
    ⟨a, b⟩ ∈ V²
    """
    if isinstance(vectors, Vector):
        power_of(vectors, "sequence")
        return vectors
    return sequence_of(*listed_vectors(vectors))


@operation("sequence_of", signs.ANGLES)
def sequence_of(*vectors: Vector[A]) -> Vector[Power[A]]:
    """The sequence of its arguments."""
    spaces = [space_of(v, "an entry of a sequence") for v in vectors]
    V = shared(vectors, spaces, "make a sequence of", "one lies in {} and another in {}")
    total = V ** len(vectors)
    return element(total, blocks(total, vectors, V))


def tupled(maps: Iterable[Map[A, B]]) -> Map[A, Power[B]]:
    """⟨f₀, …, fₙ₋₁⟩ : X → Wⁿ, from a list or a sequence of maps X → W.

    >>> V = gf.Space("V")
    >>> gf.tupled([V.dual.symbol("φ"), V.dual.symbol("ψ")])
    ⟨φ, ψ⟩ : V → ℝ²
    """
    return tuple_of(sequence(maps))


@operation("tuple_of", signs.tupled)
def tuple_of(maps: Vector[Power[Hom[A, B]]]) -> Map[A, Power[B]]:
    """[X, W]ⁿ ≅ [X, Wⁿ]: the count of the maps becomes the count of the outputs."""
    X, W, n = maps_in(maps, "tupled")
    return arrow(X, W**n, reordered(maps.term, (R**n, X, W), (1, 0, 2)))


def cotupled(maps: Iterable[Map[A, B]]) -> Map[Power[A], B]:
    """[f₀, …, fₙ₋₁] : Vⁿ → X, which takes ⟨v₀, …⟩ to Σ fᵢ vᵢ.

    >>> V = gf.Space("V")
    >>> gf.cotupled([V.identity(), V.identity()]).space
    [V², V]
    """
    return cotuple_of(sequence(maps))


@operation("cotuple_of", signs.SQUARES)
def cotuple_of(maps: Vector[Power[Hom[A, B]]]) -> Map[Power[A], B]:
    """[V, X]ⁿ ≅ [Vⁿ, X]: the count of the maps becomes the count of the inputs."""
    V, X, n = maps_in(maps, "cotupled")
    return read_in(Hom(V**n, X), maps)


@operation("entrywise", signs.entrywise)
def entrywise(f: Map[A, B], n: Dim) -> Map[Power[A], Power[B]]:
    """f^⊕ⁿ : Vⁿ → Wⁿ, which applies f to each entry.

    >>> gf.entrywise(gf.Space("V").dual.symbol("φ"), 3).space
    [V³, ℝ³]
    """
    V, W = ends(f, "entrywise")
    count = wiring.identity(((source := V**n).index,))
    return arrow(source, W**n, wiring.beside(count, 1, f.term, len(V.legs)))


@operation("across", signs.across)
def across(f: Map[Power[Scalars], Power[Scalars]], space: A) -> Map[Power[A], Power[A]]:
    """f ⊗ 1 : Vᵐ → Vⁿ, which combines whole entries as f : ℝᵐ → ℝⁿ combines numbers.

    >>> mean = gf.linear_map(gf.R**2, gf.R**1, [[1, 1]]) / 2
    >>> V = gf.Space("V", 2)
    >>> gf.across(mean, V)((V**2).vector([[0, 2], [4, 4]]))
    ⟨(2, 3)⟩ ∈ V¹
    """
    source, target = ends(f, "across")
    is_on_numbers = all(isinstance(end, Power) and end.base == R for end in (source, target))
    require_form(is_on_numbers, f, "across", "ℝᵐ → ℝⁿ")
    return arrow(Power(space, source.n), Power(space, target.n), beside_identity(f.term, 1, space))


@operation("repeat", signs.indexed("δ"))
def repeat(space: A, n: Dim) -> Map[A, Power[A]]:
    """δ : V → Vⁿ, which takes v to ⟨v, …, v⟩.

    >>> gf.repeat(gf.R, 3)(5)
    ⟨5, 5, 5⟩ ∈ ℝ³
    """
    target = Power(space, n)
    return arrow(space, target, beside_identity(wiring.ones((target.index,)), 0, space))


@operation("diagonal", signs.DIAGONAL)
def diagonal(weights: Vector[Power[Scalars]]) -> Map[Power[Scalars], Power[Scalars]]:
    """diag(w) : ℝⁿ → ℝⁿ, which multiplies entry i by wᵢ. It is stored as its diagonal.

    >>> gf.diagonal((gf.R**2).vector([2, 3]))((gf.R**2).vector([1, 1]))
    ⟨2, 3⟩ ∈ ℝ²
    """
    space = R ** power_of(weights, "diagonal").n
    weights = require_in(space, weights, "make a diagonal map")
    return arrow(space, space, wiring.diagonal(weights.term))


@operation("columns")
def columns(xs: Vector[Power[A]]) -> Map[Dual[A], Power[Scalars]]:
    """V* → ℝⁿ, which reads a variable φ off a sequence: ⟨φ x₀, …, φ xₙ₋₁⟩. This is the data matrix.

    >>> gf.columns((gf.Space("V", 2) ** 3).vector([[1, 0], [1, 1], [1, 2]])).rank
    2
    """
    space = power_of(xs, "columns")
    return element(Hom(space.base.dual, R**space.n), turned(xs, R**space.n))

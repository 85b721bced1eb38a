"""What maps do without a metric: apply, compose, dualize, tensor, curry, trace, invert."""

from __future__ import annotations

from typing import Any

from gelfand import algebra
from gelfand.algebra.arithmetic import within
from gelfand.algebra.constructors import A, B, C, D, Hom, Tensor
from gelfand.algebra.generic import provided
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import R, Scalars, VectorSpace, require_space, same
from gelfand.algebra.vectors import Dual, Map, Vector, element, hom_of, space_of
from gelfand.backends import evaluate, inverses
from gelfand.backends.evaluate import simplify
from gelfand.errors import NotInvertible, SpaceMismatch
from gelfand.printing.notation import Level, Template, call, infix, postfix
from gelfand.terms import wiring
from gelfand.terms.nodes import Inverse, Term


def linear_map(domain: A, codomain: B, definition: Any) -> Map[A, B]:
    """The map V → W with this matrix (one row per coordinate of W), or that this function computes.

    >>> V, W = gf.Space("V", 2), gf.Space("W", 1)
    >>> gf.linear_map(V, W, [[1, 2]])
    [1  2] : V → W
    """
    space = Hom(domain, codomain)
    if callable(definition) and not isinstance(definition, Vector):
        return algebra.callables.from_function(space, definition)
    return space.vector(definition)


def arrow(domain: A, codomain: B, term: Term) -> Map[A, B]:
    """The map that a term stands for, simplified."""
    return element(Hom(domain, codomain), simplify(term))


def require_in(space: VectorSpace, value: Any, action: str) -> Vector[Any]:
    """A vector, checked to lie in `space`."""
    vector = within(space, value)
    if not same(vector.space, space):
        clash = "It lies in {}, but an element of {} is needed"
        raise algebra.display.mismatch(action, [vector], vector.space, space, clash)
    return vector


def require_endomorphism(f: Vector[Any], user: str) -> None:
    """Refuse a map that does not return to its domain."""
    hom = hom_of(f, user)
    if not same(hom.domain, hom.codomain):
        clash = "It ends in {}, and would have to end in {}, where it starts"
        raise algebra.display.mismatch(f"take {user}", [f], hom.codomain, hom.domain, clash)


APPLIED = Template("{0}({1})", r"{0}\left({1}\right)", Level.APPLICATION, (Level.APPLICATION, 0))


@operation(APPLIED)
def apply(f: Map[A, B], v: Any) -> Vector[B]:
    """f(v)."""
    hom = hom_of(f, "f(v)")
    v = within(hom.domain, v)
    if not same(v.space, hom.domain):
        clash = "The vector lies in {}, but the map starts at {}"
        raise algebra.display.mismatch("apply the map", [f, v], v.space, hom.domain, clash)
    return element(hom.codomain, evaluate.then(v.term, f.term, len(hom.domain.legs)))


def _composite(f: Map[A, B], g: Map[B, C]) -> Map[A, C]:
    first, second = hom_of(f, "a composite"), hom_of(g, "a composite")
    middle = first.codomain
    if not same(middle, second.domain):
        clash = "The first ends in {}, but the second starts at {}"
        raise algebra.display.mismatch("compose", [f, g], middle, second.domain, clash)
    space: Any = first if second.codomain is middle else Hom(first.domain, second.codomain)
    return element(space, evaluate.then(f.term, g.term, len(middle.legs)))


@operation(infix("∘", r"\circ", Level.COMPOSITE))
def compose(g: Map[B, C], f: Map[A, B]) -> Map[A, C]:
    """g ∘ f."""
    return _composite(f, g)


@operation(infix(";", r"\mathbin{;}", Level.COMPOSITE))
def then(f: Map[A, B], g: Map[B, C]) -> Map[A, C]:
    """f ; g, which is g ∘ f."""
    return _composite(f, g)


@operation(postfix("*", "*"))
def dual_map(f: Map[A, B]) -> Map[Dual[B], Dual[A]]:
    """f* : W* → V*."""
    hom = hom_of(f, ".dual")
    space = Hom(hom.codomain.dual, hom.domain.dual)
    return element(space, evaluate.transpose(f.term, len(hom.domain.legs)))


@operation(lambda v: v)
def as_map(v: Vector[A]) -> Map[Scalars, A]:
    """v : ℝ → V, which takes c to c v.

    >>> gf.as_map(gf.Space("V").symbol("v"))
    v : ℝ → V
    """
    return element(Hom(R, space_of(v, "the argument of as_map")), v.term)


_OTIMES = infix("⊗", r"\otimes", Level.PRODUCT, Level.APPLICATION)


@operation(_OTIMES)
def tensor(f: Map[A, B], g: Map[C, D]) -> Map[Tensor[A, C], Tensor[B, D]]:
    """f ⊗ g : U ⊗ V → U′ ⊗ V′. No Kronecker product is formed.

    >>> V = gf.Space("V")
    >>> gf.tensor(gf.Hom(V, V).symbol("f"), V.identity())
    f ⊗ 1_V : V ⊗ V → V ⊗ V
    """
    F, G = hom_of(f, "tensor"), hom_of(g, "tensor")
    term = wiring.beside(f.term, len(F.domain.legs), g.term, len(G.domain.legs))
    return arrow(Tensor(F.domain, G.domain), Tensor(F.codomain, G.codomain), term)


@operation(lambda space, u, v: _OTIMES(u, v))
def tensor_element(space: Tensor[A, B], u: Vector[A], v: Vector[B]) -> Vector[Tensor[A, B]]:
    """u ⊗ v."""
    u, v = require_in(space.left, u, "form u ⊗ v"), require_in(space.right, v, "form u ⊗ v")
    return element(space, simplify(wiring.outer(u.term, v.term)))


def _needs(f: Vector[Any], user: str, form: str) -> SpaceMismatch:
    return SpaceMismatch(f"{user} needs a map {form}, not {algebra.display.typed(f)}")


@operation()
def curry(f: Map[Tensor[A, B], C]) -> Map[A, Hom[B, C]]:
    """U → [V, W], from f : U ⊗ V → W.

    >>> U, V, W = gf.Space("U"), gf.Space("V"), gf.Space("W")
    >>> gf.curry(gf.Hom(gf.Tensor(U, V), W).symbol("f"))
    curry(f) : U → [V, W]
    """
    source = hom_of(f, "curry").domain
    if not isinstance(source, Tensor):
        raise _needs(f, "curry", "U ⊗ V → W")
    return element(Hom(source.left, Hom(source.right, f.codomain)), f.term)


@operation()
def uncurry(f: Map[A, Hom[B, C]]) -> Map[Tensor[A, B], C]:
    """U ⊗ V → W, from f : U → [V, W].

    >>> gf.uncurry(gf.Space("V").dual.identity())
    uncurry(1_(V*)) : V* ⊗ V → ℝ
    """
    target = hom_of(f, "uncurry").codomain
    if not isinstance(target, Hom):
        raise _needs(f, "uncurry", "U → [V, W]")
    return element(Hom(Tensor(f.domain, target.domain), target.codomain), f.term)


@operation()
def flip(f: Map[A, Hom[B, C]]) -> Map[B, Hom[A, C]]:
    """V → [U, W], from f : U → [V, W]: the same bilinear map, its arguments exchanged.

    >>> gf.flip(gf.Space("V").dual.identity())
    flip(1_(V*)) : V → V**
    """
    target = hom_of(f, "flip").codomain
    if not isinstance(target, Hom):
        raise _needs(f, "flip", "U → [V, W]")
    U, V, W = f.domain, target.domain, target.codomain
    swapped = wiring.regroup(f.term, [len(space.legs) for space in (U, V, W)], (1, 0, 2))
    return arrow(V, Hom(U, W), swapped)


@operation(lambda V, f: Template("[{0}, {1}]", r"\left[{0}, {1}\right]")(V, f))
def postcompose(source: A, f: Map[B, C]) -> Map[Hom[A, B], Hom[A, C]]:
    """[U, f] : [U, V] → [U, W], which takes h to f ∘ h.

    >>> gf.postcompose(gf.Space("U"), gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f"))
    [U, f] : [U, V] → [U, W]
    """
    require_space(source, "the first argument of postcompose")
    term = tensor(source.identity(), f).term
    return element(Hom(Hom(source, f.domain), Hom(source, f.codomain)), term)


@operation(lambda f, W: Template("[{0}, {1}]", r"\left[{0}, {1}\right]")(f, W))
def precompose(f: Map[A, B], target: C) -> Map[Hom[B, C], Hom[A, C]]:
    """[f, X] : [W, X] → [V, X], which takes h to h ∘ f.

    >>> gf.precompose(gf.Hom(gf.Space("V"), gf.Space("W")).symbol("f"), gf.Space("X"))
    [f, X] : [W, X] → [V, X]
    """
    require_space(target, "the second argument of precompose")
    term = tensor(dual_map(f), target.identity()).term
    return element(Hom(Hom(f.codomain, target), Hom(f.domain, target)), term)


@operation(call("tr"))
def trace(f: Map[A, A]) -> Vector[Scalars]:
    """tr f ∈ ℝ, for f : V → V.

    >>> gf.trace(gf.Space("V").identity())
    dim_V
    """
    require_endomorphism(f, "the trace")
    return element(R, simplify(wiring.loop(f.term)))


@operation()
def rank(f: Vector[Any]) -> Any:
    """dim Im f. Without data it is the trace of a projection onto the image."""
    split = len(hom_of(f, ".rank").domain.legs)
    if found := inverses.rank(f.term, split):
        return provided(*found)
    return element(R, wiring.loop(inverses.projector(f.term, split, None)))


@operation(postfix("⁻¹", "-1"))
def inverse(f: Map[A, B]) -> Map[B, A]:
    """f⁻¹ : W → V. Writing it for an abstract f assumes that f is invertible.

    >>> V = gf.Space("V", 2)
    >>> gf.inverse(gf.linear_map(V, V, [[2, 1], [0, 1]]))
    [1/2  -1/2]
    [  0     1] : V → V
    """
    hom = hom_of(f, "inverse")
    V, W, split = hom.domain, hom.codomain, len(hom.domain.legs)
    if isinstance(V.dim, int) and isinstance(W.dim, int) and V.dim != W.dim:
        raise NotInvertible(
            f"{algebra.display.typed(f)} goes from dimension {V.dim} to dimension {W.dim}, "
            "so it has no inverse. See pinv and solve."
        )
    found = inverses.rank(f.term, split)
    dims = [space.dim for space in (V, W) if not isinstance(space.dim, Vector)]
    if found and len(dims) == 2 and all(dim == found[0] for dim in dims):
        return arrow(W, V, inverses.pseudo_inverse(f.term, split))
    if found and all(isinstance(count, int) for count in (found[0], V.dim, W.dim)):
        raise NotInvertible(
            f"{algebra.display.typed(f)} has rank {found[0]} on a space of dimension {V.dim}, "
            "so it has no inverse. Its .kernel shows what it loses; see also pinv and solve."
        )
    return element(Hom(W, V), Inverse(f.term, split, units=(V.form_or_wires(), W.form_or_wires())))

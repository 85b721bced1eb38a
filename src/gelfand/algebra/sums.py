"""Direct sums and powers as products and coproducts: ι, π, pairs, copairs, tuples, sequences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, overload

from gelfand import algebra
from gelfand.algebra.constructors import A, B, C, D, DirectSum, Hom, Power
from gelfand.algebra.maps import arrow, require_in
from gelfand.algebra.origin import operation
from gelfand.algebra.spaces import R, Scalars, VectorSpace, same
from gelfand.algebra.vectors import Dual, Map, Vector, element, hom_of, space_of
from gelfand.backends import evaluate, rounding
from gelfand.backends.evaluate import simplify
from gelfand.errors import InvalidData, SpaceMismatch
from gelfand.printing import notation
from gelfand.printing.notation import Template
from gelfand.terms import wiring
from gelfand.terms.legs import Dim, Legs
from gelfand.terms.nodes import Blocks, Data, Term

_ANGLES = Template("⟨{all}⟩", r"\left\langle {all} \right\rangle")
_SQUARES = Template("[{all}]", r"\left[{all}\right]")


class NoSuchEntry(InvalidData, IndexError):
    """An index beyond the last summand."""


def _summand(space: VectorSpace, i: Any) -> tuple[DirectSum[Any] | Power[Any], int, VectorSpace]:
    if not isinstance(space, DirectSum | Power):
        raise SpaceMismatch(f"{space} is neither a direct sum nor a power, so it has no entries")
    count = space.n if isinstance(space, Power) else len(space.summands)
    known = isinstance(count, int)
    if not isinstance(i, Integral) or not (-count <= int(i) < count if known else int(i) >= 0):
        raise NoSuchEntry(f"{space} has {count} summands, counted from 0, so none is number {i!r}")
    i = int(i) % count if known else int(i)
    return space, i, space.base if isinstance(space, Power) else space.summands[i]


def _into(total: DirectSum[Any] | Power[Any], i: int, summand: VectorSpace) -> Term:
    unit = summand.form_or_wires()
    if isinstance(total, DirectSum):
        return wiring.stack(total.index, [(i, unit)], summand.legs)
    return wiring.beside(wiring.injection(total.index, i), 0, unit, len(summand.legs))


@operation(lambda space, i: notation.lowered(notation.name("ι"), i))
def injection(space: VectorSpace, i: int) -> Map[Any, Any]:
    """ιᵢ."""
    total, i, summand = _summand(space, i)
    return arrow(summand, total, _into(total, i, summand))


@operation(lambda space, i: notation.lowered(notation.name("π"), i))
def component(space: VectorSpace, i: int) -> Map[Any, Any]:
    """πᵢ."""
    into = injection(space, i)
    return arrow(space, into.domain, wiring.transpose(into.term, len(into.domain.legs)))


@operation(notation.lowered)
def entry(xs: Vector[Any], i: int) -> Vector[Any]:
    """xᵢ = πᵢ(x)."""
    total, i, summand = _summand(xs.space, i)
    if isinstance(total, Power) and isinstance(xs.term, Data):
        return element(summand, _part(xs.term, i, summand.legs))
    return component(total, i)(xs)


def _part(data: Data, place: int | slice, legs: Legs) -> Data:
    """A copy of some entries, so that they do not keep the others alive."""
    return rounding.rearranged(data, lambda array: array[place, ...].copy(), legs)


def length(xs: Vector[Any]) -> int:
    """n, for x ∈ Vⁿ."""
    space = xs.space
    if not isinstance(space, DirectSum | Power):
        raise SpaceMismatch(f"a vector of {space} has no entries; to_numpy() gives coordinates")
    count = space.n if isinstance(space, Power) else len(space.summands)
    if not isinstance(count, int):
        raise InvalidData(f"this sequence has {count} entries; give {count} a value with subs")
    return count


def subsequence(xs: Vector[Power[A]], places: slice) -> Vector[Power[A]]:
    """Some entries of a sequence, in order."""
    everywhere = range(length(xs))
    try:
        chosen = everywhere[places]
    except (TypeError, ValueError) as error:
        raise InvalidData(f"cannot take these entries of a sequence: {error}") from None
    space = power_of(xs, "a slice").base ** len(chosen)
    if isinstance(xs.term, Data):
        return element(space, _part(xs.term, places, space.legs))
    return sequence([xs[i] for i in chosen]) if chosen else space.zero()


def power_of(xs: Vector[Power[A]], user: str) -> Power[A]:
    """The space of what must be a sequence."""
    space = space_of(xs, f"the argument of {user}")
    if not isinstance(space, Power):
        raise SpaceMismatch(
            f"{user} needs a sequence, an element of V ** n, not {algebra.display.typed(xs)}. "
            "Make one with (V ** n).vector(rows) or sequence([x1, x2, ...])."
        )
    return space


def _shared(things: Sequence[Vector[Any]], spaces: Sequence[A], action: str, clash: str) -> A:
    if not things:
        raise InvalidData(f"cannot {action} nothing; for n = 0 use the zero of the space you mean")
    for thing, space in zip(things, spaces, strict=True):
        if not same(space, spaces[0]):
            raise algebra.display.mismatch(action, [things[0], thing], spaces[0], space, clash)
    return spaces[0]


@operation(lambda space, *parts: Template("({all})", r"\left({all}\right)")(*parts))
def sum_element(space: DirectSum[Any], *parts: Vector[Any]) -> Vector[Any]:
    """(u, v, …) ∈ U ⊕ V ⊕ …."""
    if len(parts) != len(space.summands):
        raise SpaceMismatch(f"{space} needs {len(space.summands)} components, not {len(parts)}")
    pairs = zip(space.summands, parts, strict=True)
    terms = [
        require_in(summand, part, f"form an element of {space}").term for summand, part in pairs
    ]
    return element(space, simplify(Blocks(space.index, tuple(enumerate(terms)), ())))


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
@operation(_ANGLES)
def pair(*maps: Map[Any, Any]) -> Map[Any, Any]:
    """⟨f, g⟩ : X → V ⊕ W, which takes x to (f x, g x).

    >>> V = gf.Space("V")
    >>> gf.pair(V.identity(), V.dual.symbol("φ"))
    ⟨1_V, φ⟩ : V → V ⊕ ℝ
    """
    domains = [hom_of(f, "pair").domain for f in maps]
    source = _shared(maps, domains, "pair", "One starts at {} and another at {}")
    total = DirectSum(*(f.codomain for f in maps))
    return arrow(
        source, total, wiring.stack(total.index, enumerate(f.term for f in maps), source.legs)
    )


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
@operation(_SQUARES)
def copair(*maps: Map[Any, Any]) -> Map[Any, Any]:
    """[h, k] : V ⊕ W → X, which takes (v, w) to h v + k w.

    >>> V = gf.Space("V")
    >>> gf.copair(V.identity(), V.identity())
    [1_V, 1_V] : V ⊕ V → V
    """
    codomains = [hom_of(f, "copair").codomain for f in maps]
    target = _shared(maps, codomains, "copair", "One ends in {} and another in {}")
    total = DirectSum(*(f.domain for f in maps))
    return arrow(
        total, target, Blocks(total.index, tuple(enumerate(f.term for f in maps)), target.legs)
    )


def sequence(vectors: Iterable[Vector[A]]) -> Vector[Power[A]]:
    """⟨x₀, …, xₙ₋₁⟩ ∈ Vⁿ.

    >>> V = gf.Space("V")
    >>> gf.sequence([V.symbol("a"), V.symbol("b")])
    ⟨a, b⟩ ∈ V²
    """
    if isinstance(vectors, Vector):
        power_of(vectors, "sequence")
        return vectors
    if not isinstance(vectors, Iterable):
        raise SpaceMismatch(f"a list of vectors is needed here, not {type(vectors).__name__}")
    return sequence_of(*vectors)


@operation(_ANGLES)
def sequence_of(*vectors: Vector[A]) -> Vector[Power[A]]:
    """The sequence of its arguments."""
    spaces = [space_of(v, "an entry of a sequence") for v in vectors]
    base = _shared(vectors, spaces, "make a sequence of", "One lies in {} and another in {}")
    space = base ** len(vectors)
    parts = tuple(enumerate(v.term for v in vectors))
    return element(space, simplify(Blocks(space.index, parts, base.legs)))


def _maps_in(maps: Vector[Any], user: str) -> tuple[Power[Any], Hom[Any, Any]]:
    space = power_of(maps, user)
    if not isinstance(space.base, Hom):
        raise SpaceMismatch(
            f"{user} takes maps, not vectors of {space.base}; see sequence and as_map"
        )
    return space, space.base


def tupled(maps: Iterable[Map[A, B]]) -> Map[A, Power[B]]:
    """⟨f₀, …, fₙ₋₁⟩ : X → Wⁿ, from a list or a sequence of maps X → W.

    >>> V = gf.Space("V")
    >>> gf.tupled([V.dual.symbol("φ"), V.dual.symbol("ψ")])
    ⟨φ, ψ⟩ : V → ℝ²
    """
    return tuple_of(sequence(maps))


@operation(lambda maps: maps if maps.text.startswith("⟨") else _ANGLES(maps))
def tuple_of(maps: Vector[Power[Hom[A, B]]]) -> Map[A, Power[B]]:
    """X → Wⁿ, from an element of [X, W]ⁿ."""
    space, hom = _maps_in(maps, "tupled")
    counts = (1, len(hom.domain.legs), len(hom.codomain.legs))
    return arrow(hom.domain, hom.codomain**space.n, wiring.regroup(maps.term, counts, (1, 0, 2)))


def cotupled(maps: Iterable[Map[A, B]]) -> Map[Power[A], B]:
    """[f₀, …, fₙ₋₁] : Vⁿ → X, which takes ⟨v₀, …⟩ to Σ fᵢ vᵢ.

    >>> V = gf.Space("V")
    >>> gf.cotupled([V.identity(), V.identity()]).space
    [V², V]
    """
    return cotuple_of(sequence(maps))


@operation(_SQUARES)
def cotuple_of(maps: Vector[Power[Hom[A, B]]]) -> Map[Power[A], B]:
    """Vⁿ → X, from an element of [V, X]ⁿ."""
    space, hom = _maps_in(maps, "cotupled")
    return element(Hom(hom.domain**space.n, hom.codomain), maps.term)


@operation(notation.raised)
def entrywise(f: Map[A, B], n: Dim) -> Map[Power[A], Power[B]]:
    """fⁿ : Vⁿ → Wⁿ, which applies f to each entry.

    >>> gf.entrywise(gf.Space("V").dual.symbol("φ"), 3).space
    [V³, ℝ³]
    """
    hom = hom_of(f, "entrywise")
    source = hom.domain**n
    term = wiring.beside(wiring.identity((source.index,)), 1, f.term, len(hom.domain.legs))
    return arrow(source, hom.codomain**n, term)


@operation(lambda f, V: Template("{0} ⊗ 1", r"{0} \otimes 1", notation.Level.PRODUCT, (4,))(f))
def across(f: Map[Power[Scalars], Power[Scalars]], space: A) -> Map[Power[A], Power[A]]:
    """f ⊗ 1 : Vᵐ → Vⁿ, which combines whole entries as f : ℝᵐ → ℝⁿ combines numbers.

    >>> mean = gf.linear_map(gf.R**2, gf.R**1, [[1, 1]]) / 2
    >>> V = gf.Space("V", 2)
    >>> gf.across(mean, V)((V**2).vector([[0, 2], [4, 4]]))
    ⟨(2, 3)⟩ ∈ V¹
    """
    hom = hom_of(f, "across")
    if not all(isinstance(end, Power) and end.base == R for end in (hom.domain, hom.codomain)):
        raise SpaceMismatch(f"across needs a map ℝᵐ → ℝⁿ, not {algebra.display.typed(f)}")
    source, target = Power(space, hom.domain.n), Power(space, hom.codomain.n)
    return arrow(source, target, wiring.beside(f.term, 1, space.form_or_wires(), len(space.legs)))


@operation(lambda V, n: notation.lowered(notation.name("δ"), n))
def repeat(space: A, n: Dim) -> Map[A, Power[A]]:
    """δ : V → Vⁿ, which takes v to ⟨v, …, v⟩.

    >>> gf.repeat(gf.R, 3)(5)
    ⟨5, 5, 5⟩ ∈ ℝ³
    """
    target = Power(space, n)
    term = wiring.beside(wiring.ones((target.index,)), 0, space.form_or_wires(), len(space.legs))
    return arrow(space, target, term)


@operation(notation.call("diag"))
def diagonal(weights: Vector[Power[Scalars]]) -> Map[Power[Scalars], Power[Scalars]]:
    """diag(w) : ℝⁿ → ℝⁿ, which multiplies entry i by wᵢ. It is stored as its diagonal.

    >>> gf.diagonal((gf.R**2).vector([2, 3]))((gf.R**2).vector([1, 1]))
    ⟨2, 3⟩ ∈ ℝ²
    """
    space = power_of(weights, "diagonal")
    require_in(R**space.n, weights, "make a diagonal map")
    return arrow(space, space, wiring.diagonal(weights.term))


@operation()
def columns(xs: Vector[Power[A]]) -> Map[Dual[A], Power[Scalars]]:
    """V* → ℝⁿ, which reads a variable φ off a sequence: ⟨φ x₀, …, φ xₙ₋₁⟩. This is the data matrix.

    >>> gf.columns((gf.Space("V", 2) ** 3).vector([[1, 0], [1, 1], [1, 2]])).rank
    2
    """
    space = power_of(xs, "columns")
    return element(Hom(space.base.dual, R**space.n), evaluate.transpose(xs.term, 1))

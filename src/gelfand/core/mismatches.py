"""How a mismatch of spaces is explained: what clashes, the types, and the likely mend.

A mend is found by types alone. Either a small change to what was written would fit, or a standard
map leads from the space that was found to the one that is wanted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from gelfand.core import upward
from gelfand.core.constructors import DirectSum, Hom, Power, Tensor
from gelfand.core.legend import Legend
from gelfand.core.spaces import Euclidean, Space, VectorSpace, same
from gelfand.core.vectors import S, Vector
from gelfand.core.written import arguments, made_by
from gelfand.errors import SpaceMismatch, TooLarge
from gelfand.printing.notation import Level
from gelfand.walk import postorder


class Use(NamedTuple):
    """A way to put operands together: which spaces fit it, and its Python, if it is an operator.

    One that `is_other` was not written, but may have been meant.
    """

    fits: Callable[..., bool]
    code: str = ""
    is_other: bool = False


class _Operand(NamedTuple):
    code: str
    space: VectorSpace


def typed(vector: Vector[S], legend: Legend | None = None) -> str:
    """`f : V → W`, on one line. Among several vectors, data have their letter in the legend."""
    formula = legend.write(vector) if legend else vector.notation
    return (legend or Legend(vector)).with_type(formula, vector.space).text


def mismatch(
    action: str,
    shown: list[Vector[Any]],
    found: VectorSpace,
    wanted: VectorSpace,
    clash: str,
    *uses: Use,
) -> SpaceMismatch:
    """The error for `found` standing where `wanted` should. Its first line says so in full.

    `clash` has a {} for each of the two, and {a} and {b} for the vectors that are shown.
    """
    legend = Legend(*shown, found, wanted)
    types = [f"  {typed(vector, legend)}" for vector in shown]
    names = dict(zip("ab", (legend.write(vector).text for vector in shown), strict=False))
    spaces = legend.write(found).text, legend.write(wanted).text
    headline = f"cannot {action}: {clash.format(*spaces, **names)}"
    mends = list(islice(_between(found, wanted, legend), 1))
    if changes := list(dict.fromkeys(c for use in uses for c in _changes(use, shown, legend))):
        mends.insert(0, f"Did you mean {', or '.join(changes)}?")
    advice = " ".join(mends) or "Spaces are matched by name and structure, not by dimension."
    return SpaceMismatch("\n".join([headline, *types, advice]))


# Changes to what was written


def _changes(use: Use, vectors: Sequence[Vector[Any]], legend: Legend) -> Iterator[str]:
    """What would fit: the other order, or one operand turned round."""
    given = [_operand(v, legend) for v in vectors]

    def fitting(operands: Sequence[_Operand], otherwise: str = "") -> Iterator[str]:
        if use.fits(*(operand.space for operand in operands)):
            yield use.code.format(*(operand.code for operand in operands)) or otherwise

    if use.is_other:
        yield from fitting(given)
        return
    if use.code:
        yield from fitting(given[::-1])
    for k, vector in enumerate(vectors):
        for turned in _turned(vector, legend):
            operands = [*given[:k], turned, *given[k + 1 :]]
            yield from fitting(operands, f"{turned.code} in place of {given[k].code}")


def _operand(v: Vector[S], legend: Legend) -> _Operand:
    if made_by(v) is upward.dual_map:
        return _Operand(f"{_operand(arguments(v)[0], legend).code}.dual", v.space)
    return _Operand(legend.write(v).within(Level.ATOM).text, v.space)


def _turned(f: Vector[S], legend: Legend) -> Iterator[_Operand]:
    """The maps that go the other way."""
    if made_by(f) is upward.dual_map:
        yield _operand(arguments(f)[0], legend)
    elif isinstance(f.space, Hom):
        V, W = f.space.domain, f.space.codomain
        yield _Operand(f"{_operand(f, legend).code}.dual", Hom(W.dual, V.dual))
        if f.space.has_inner_product:
            yield _Operand(f"adjoint({legend.write(f).text})", Hom(W, V))


# Maps between the two spaces


def _between(found: VectorSpace, wanted: VectorSpace, legend: Legend) -> Iterator[str]:
    """Ways from one space to the other, the likeliest first."""
    a, b = legend.write(found).text, legend.write(wanted).text
    if a == b:
        yield _difference(found, wanted)
    yield from chain(_regrouped(found, wanted), _regrouped(wanted, found))
    if found.has_inner_product and same(found.dual, wanted):
        yield f"{a} has an inner product, so you may mean to apply flat({a}) in between."
    if wanted.has_inner_product and same(found, wanted.dual):
        yield f"{b} has an inner product, so you may mean to apply sharp({b}) in between."
    yield from chain(_inside(found, wanted, a, b), _inside(wanted, found, b, a))
    if same(found.dual, wanted) or same(found, wanted.dual):
        yield "A space is not its .dual: only an inner product identifies them, by flat and sharp."
    if isinstance(found, Hom) and isinstance(wanted, Hom):
        if same(found.domain, wanted.domain):
            yield from _between(found.codomain, wanted.codomain, legend)
        elif same(found.codomain, wanted.codomain):
            yield from _between(wanted.domain, found.domain, legend)
    try:
        if upward.are_isomorphic(found, wanted):
            yield "They are canonically isomorphic: isomorphism(A, B) gives the map."
    except TooLarge:
        pass


def _regrouped(total: VectorSpace, power: VectorSpace) -> Iterator[str]:
    """W ⊕ W against W²."""
    if not (isinstance(total, DirectSum) and isinstance(power, Power)):
        return
    if len(total.summands) == power.n and all(same(W, power.base) for W in total.summands):
        yield (
            "A direct sum is not a power, though isomorphism(A, B) gives the map. For a power, "
            "write tupled([f, g]) for pair(f, g), cotupled([f, g]) for copair(f, g), and "
            "sequence([u, v]) for .element(u, v)."
        )


def _inside(part: VectorSpace, whole: VectorSpace, a: str, b: str) -> Iterator[str]:
    """The maps between a space and one that is made from it, which are called a and b."""

    def made_from(attribute: str) -> bool:
        other = getattr(whole, attribute, None)
        return isinstance(other, VectorSpace) and same(other, part)

    if made_from("ambient") and hasattr(whole, "inclusion"):
        yield (
            f"The subspace {b} is a space of its own: its .element(v) leads into it, "
            "and its .inclusion out of it."
        )
    elif made_from("ambient"):
        yield f"The .projection of {b} takes a vector of {a} to its class."
    if made_from("carrier"):
        yield f"The .enter of {b} leads into it, and its .leave out of it."
    if isinstance(whole, DirectSum):
        yield from (
            f"{a} is a summand of {b}, whose .injection({i}) leads into the sum and "
            f".projection({i}) out of it. Its .element(u, v, …) takes one vector for each summand."
            for i, summand in enumerate(whole.summands)
            if same(summand, part)
        )
    if made_from("base"):
        yield (
            f"To apply a map f to each entry of a sequence, use entrywise(f, n). The .injection(i) "
            f"of {b} leads into it, and its .projection(i) out of it."
        )
    if made_from("left") or made_from("right"):
        yield assembled(whole)


def _declarations(space: VectorSpace) -> list[str]:
    def declared(part: Space[Any]) -> str:
        gram = ", gram=…" if isinstance(part, Euclidean) and part.gram is not None else ""
        return f"{type(part).__name__}({part.name!r}, {part.dim}{gram})"

    return [declared(part) for part in postorder(space, arguments) if isinstance(part, Space)]


def _difference(found: VectorSpace, wanted: VectorSpace) -> str:
    for first, second in zip(_declarations(found), _declarations(wanted), strict=False):
        if first != second:
            return f"They print alike, but one has {first} and the other {second}."
    return "They print alike, but their Gram matrices, data or order of labels differ."


# What is not of the right kind at all

_FOR_VECTORS = {
    "tensor": "For vectors u ∈ U and v ∈ V, write Tensor(U, V).element(u, v).",
    "pair": "For vectors u ∈ U and v ∈ V, write DirectSum(U, V).element(u, v).",
}


def for_vectors(user: str) -> str:
    """What to write where a function of maps was given a vector."""
    usual = "A map is applied with f(v), and as_map(v) makes a vector into a map ℝ → V."
    return _FOR_VECTORS.get(user, usual)


def assembled(space: VectorSpace) -> str:
    """How to make an element of a space."""
    if isinstance(space, DirectSum | Tensor):
        return f"Put one together from its parts with {type(space).__name__}(U, V).element(u, v)."
    return "Say which space it lies in, with V.vector(...) or linear_map(V, W, ...)."

"""Choosing the maps that hypotheses promise, which makes equations of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gelfand.proof.explain.facts import Fact, Role, equal, meaning, together
from gelfand.proof.explain.knowledge.context import Context
from gelfand.proof.explain.syntax import (
    ONE,
    REALS,
    Formula,
    Kind,
    composite,
    hom,
    made,
    product,
    unit,
)
from gelfand.proof.statements import relations
from gelfand.theory import maps, subspaces


def with_tools(context: Context, hypotheses: Sequence[Fact]) -> Context | None:
    """The context with the inverses, one-sided inverses and factors that hypotheses give."""
    richer = context
    for fact in hypotheses:
        for claim in _parts(fact.claim):
            if claim.head is relations.invertible:
                undone = _undone(claim.args[0])
                reasons = (fact, *map(context.laws.cited, undone))
                richer = richer.assuming(Fact(together(*undone.values()), reasons=reasons))
            elif factor := _factor(richer, *claim.args):
                h, equation = factor
                richer = richer.assuming(Fact(equation, Role.CHOICE, (fact,), new=(h,)))
    return None if richer is context else richer


def _undone(f: Formula) -> dict[str, Formula]:
    """The equations of an inverse, by their laws."""
    if not f.is_map:
        reciprocal = made(Kind.RECIPROCAL, (f,), REALS)
        return {"mul_div_cancel": equal(product([f, reciprocal], REALS), ONE)}
    back = made(maps.inverse, (f,), hom(f.codomain, f.domain))
    return {
        "inverse_comp_self": equal(composite(back, f), unit(f.domain)),
        "self_comp_inverse": equal(composite(f, back), unit(f.codomain)),
    }


def _parts(claim: Formula) -> Iterator[Formula]:
    """The invertibilities and the plain inclusions that a claim is short for."""
    is_inclusion = claim.head is relations.included and not meaning(claim)
    if is_inclusion or claim.head is relations.invertible:
        yield claim
    else:
        for part in meaning(claim) or ():
            yield from _parts(part)


def _factor(context: Context, small: Formula, large: Formula) -> tuple[Formula, Formula] | None:
    """Im f ⊆ Im g gives f = g ∘ h, and ker g ⊆ ker f gives f = h ∘ g."""
    are_images = large.head is subspaces.image and small.head in (subspaces.image, subspaces.whole)
    if are_images and len(small.args) == len(large.args) == 1:
        f, g = small.args[0] if small.head is subspaces.image else unit(small.space), large.args[0]
        h = context.fresh(hom(f.domain, g.domain))
        return h, equal(composite(g, h), f)
    if small.head is subspaces.kernel and large.head in (subspaces.kernel, Kind.BOTTOM):
        f, g = large.args[0] if large.head is subspaces.kernel else unit(large.space), small.args[0]
        h = context.fresh(hom(g.codomain, f.codomain))
        return h, equal(composite(h, g), f)
    return None

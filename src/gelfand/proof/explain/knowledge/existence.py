"""Inverses and roots: what writing one assumes, and when a proof may write a new one."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping

from gelfand.core import scalars
from gelfand.core.elements import identity
from gelfand.linear import spectral
from gelfand.proof.explain.book import SPECIAL
from gelfand.proof.explain.facts import Fact, Role, at_most
from gelfand.proof.explain.syntax import REALS, Formula, Kind, composite, made, mask, parts, zero
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics, projections

PROLIFIC = mask(metrics.pinv, projections.projection)
"""They always exist, and each new one sets off their laws again."""

_ASSUMING = mask(*SPECIAL) & ~PROLIFIC


def implied(subjects: Iterable[Formula]) -> Iterator[Fact]:
    """What writing an inverse or a root assumes."""
    for f in subjects:
        if f.head in (maps.inverse, Kind.RECIPROCAL):
            yield Fact(made(relations.invertible, f.args), Role.IMPLIED)
        elif f.head in (spectral.sqrt, spectral.pinv_sqrt, scalars.root) and len(f.args) == 1:
            yield Fact(made(relations.positive_semidefinite, f.args), Role.IMPLIED)


def declared(subjects: Iterable[Formula]) -> Iterator[Fact]:
    """The signs of SymPy's symbols."""
    for f in subjects:
        if getattr(f.label, "is_Symbol", False) and getattr(f.label, "is_positive", False):
            yield Fact(made(relations.Lt, (zero(REALS), f)), Role.IMPLIED)


def why_defined(
    f: Formula, known: Mapping[Formula, Fact], written: Container[Formula]
) -> list[Fact] | None:
    """Why the inverses and roots in a formula exist, or None if one is not known to."""
    if not f.heads & _ASSUMING:
        return []
    reasons: list[Fact] = []
    for part in parts(f):
        if mask(part.head) & _ASSUMING and part not in written:
            inside = part.args[0]
            if part.head in (maps.inverse, Kind.RECIPROCAL):
                found = _why_invertible(inside, known)
            else:
                sign = known.get(at_most(zero(inside.space), inside))
                found = [sign] if sign else None
            if found is None:
                return None
            reasons += [fact for fact in found if fact.role is not Role.IMPLIED]
    return reasons


def _why_invertible(f: Formula, known: Mapping[Formula, Fact]) -> list[Fact] | None:
    """The facts that make a map invertible: its own, or those of its factors."""
    if fact := known.get(made(relations.invertible, (f,))):
        return [fact]
    if f.head in (identity, maps.inverse):
        return []
    ways = [f.args] if f.head in (metrics.adjoint, maps.dual_map, Kind.PRODUCT) else []
    if f.head is maps.compose:
        ways = [(composite(*f.args[:k]), composite(*f.args[k:])) for k in range(1, len(f.args))]
    for factors in ways:
        reasons: list[Fact] = []
        for factor in factors:
            found = _why_invertible(factor, known)
            if found is None:
                break
            reasons += found
        else:
            return reasons
    return None

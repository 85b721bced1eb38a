"""Subspaces as terms: the image of a map, or the orthogonal complement of such an image.

Holding complements as such is what keeps an error space of dimension 10⁷ small. Orthogonality
here is that of the reference coordinates unless a metric is named. It serves as scaffolding only:
sums, intersections and inclusions do not depend on it.
"""

from __future__ import annotations

from typing import NamedTuple

from gelfand.evaluate import compare, inverses
from gelfand.evaluate.networks.operators import diagonal_of
from gelfand.evaluate.simplification import is_zero, realize, simplify, then, transpose
from gelfand.numerics.domains import FLOATS
from gelfand.terms import wiring
from gelfand.terms.legs import Legs, Union, size
from gelfand.terms.nodes import Blocks, Data, Labels, Sum, Term
from gelfand.terms.separate import restrict, separate


class Span(NamedTuple):
    """The image of the map (`term`, `split`), or with `complement` all that is orthogonal to it
    under `metric`. For an image, the metric only says which factors to reuse."""

    term: Term
    split: int
    complement: bool = False
    metric: Term | None = None

    @property
    def legs(self) -> Legs:
        return self.term.legs[self.split :]

    @property
    def is_concrete(self) -> bool:
        return self.term.facts.concrete and (self.metric is None or self.metric.facts.concrete)

    def plain(self) -> Span:
        """The same subspace, with no metric needed to describe it."""
        if self.metric is None or not self.complement:
            return self
        return Span(inverses.lowered(self.term, self.split, self.metric), self.split, True)

    def orthogonal(self) -> Span:
        """Its complement in the reference coordinates, which is also its annihilator."""
        plain = self.plain()
        return Span(plain.term, plain.split, not plain.complement)

    def dimension(self) -> inverses.Rank | None:
        """Its dimension with the conditions for it, if data decide."""
        found = inverses.rank(self.term, self.split, self.metric)
        return (size(self.legs) - found[0], found[1]) if found and self.complement else found

    def projector(self, metric: Term | None = None) -> Term:
        """The projection onto it that is orthogonal under `metric`."""
        span = self.under(metric)
        return inverses.projector(span.term, span.split, metric, complement=span.complement)

    def under(self, metric: Term | None) -> Span:
        """The same subspace, described under another metric."""
        if not self.complement or metric is self.metric:
            return self._replace(metric=metric)
        term, count = self.plain().term, len(self.legs)
        if metric is not None:
            term = inverses.lowered(term, self.split, inverses.pseudo_inverse(metric, count))
        return Span(term, self.split, True, metric)

    def generators(self) -> Span:
        """The same subspace as an image."""
        if not self.complement:
            return self
        if not self.is_concrete:
            return Span(self.projector(), len(self.legs))
        return Span(*inverses.kernel(transpose(self.plain().term, self.split), len(self.legs)))

    def basis(self) -> Span:
        """The same subspace as the image of an injective map."""
        if self.complement:
            return self.generators()
        return Span(inverses.image(self.term, self.split), 1)


def kernel(term: Term, split: int) -> Span:
    """The kernel of a map: by a basis where that is no larger than the map."""
    arrays = [factor for factor, _ in wiring.flatten(term).factors]
    is_array = len(arrays) == 1 and isinstance(arrays[0], Data) and term.facts.concrete
    if is_array and not diagonal_of(term) and size(term.legs[:split]) <= size(term.legs[split:]):
        return Span(*inverses.kernel(term, split))
    return Span(transpose(term, split), len(term.legs) - split, complement=True)


def mapped(span: Span, term: Term) -> Span:
    """The image of a subspace under a map."""
    source = Span(span.projector(span.metric), len(span.legs)) if span.complement else span
    return Span(then(source.term, term, len(span.legs)), source.split)


def _side_by_side(a: Span, b: Span) -> tuple[Span, Span]:
    """[A, B] and [A, 0]. Bare wires that A and B share stay outside."""
    wires = [
        {part.outputs[0] - span.split: part.inputs[0] for part in parts if part.is_wire}
        for span in (a, b)
        for parts in [separate(span.term, span.split)]
    ]
    shared = [k for k in wires[0] if k in wires[1]]
    rest = [k for k in range(len(a.legs)) if k not in shared]
    cores, inputs = [], []
    for span, own in zip((a, b), wires, strict=True):
        kept = [k for k in range(span.split) if k not in [own[k] for k in shared]]
        positions = kept + [span.split + k for k in rest]
        cores.append(simplify(restrict(wiring.flatten(span.term), positions, scalars=True)))
        inputs.append(cores[-1].legs[: len(kept)])

    def joined(count: int) -> Span:
        legs = tuple(a.legs[k] for k in rest)
        core: Term = Blocks(Union(tuple(inputs)), tuple(enumerate(cores[:count])), legs)
        pieces: list[tuple[Term, Labels]] = [
            (realize(core) if core.facts.concrete else core, (-1, *rest))
        ]
        pieces += [(wiring.identity((a.legs[k],)), (-2 - k, k)) for k in shared]
        order = [-1, *(-2 - k for k in shared), *range(len(a.legs))]
        return Span(simplify(wiring.network(pieces, order)), 1 + len(shared))

    return joined(2), joined(1)


def _overlap(a: Span, b: Span) -> Term:
    """Bᵀ A, not yet multiplied out."""
    return wiring.then(a.term, wiring.transpose(b.term, b.split), len(a.legs))


def intersection(a: Span, b: Span) -> Span:
    """S ∩ T."""
    a, b = sorted((a.plain(), b.plain()), key=lambda span: span.complement)
    if is_zero(b.term):
        return a if b.complement else b
    if is_zero(a.term):
        return b if a.complement else a
    if a.complement:
        return _side_by_side(a, b)[0].orthogonal()
    if b.complement:
        # Bᵀ A has the same kernel as P A, but in floats the square of its condition number.
        if FLOATS in (a.term.facts.domain, b.term.facts.domain):
            seen = then(a.term, b.orthogonal().projector(), len(a.legs))
        else:
            seen = simplify(_overlap(a, b))
        return mapped(kernel(seen, a.split).generators(), a.term)
    both, first = _side_by_side(a, b)
    return mapped(kernel(both.term, both.split).generators(), first.term)


def total(a: Span, b: Span) -> Span:
    """S + T, by De Morgan's law."""
    return intersection(a.orthogonal(), b.orthogonal()).orthogonal()


def includes(small: Span, large: Span) -> bool:
    """Whether S ≤ T, for data."""
    if not small.complement and not large.complement:
        return inverses.contains(large.term, large.split, small.term, large.metric)
    if not small.complement:
        lowered = small.term
        if large.metric is not None:
            lowered = wiring.then(lowered, large.metric, len(large.legs))
        return compare.vanishes(_overlap(small._replace(term=lowered), large))
    if large.complement:
        return includes(large.orthogonal(), small.orthogonal())
    together, alone = total(small, large).dimension(), large.dimension()
    return bool(together and alone and together[0] == alone[0])


def extended(form: Term, unit: Term) -> Term:
    """A form on the image of the projection `unit`, extended by the identity on its kernel."""
    wires = wiring.identity(unit.legs[: len(unit.legs) // 2])
    return simplify(Sum(((1, form), (1, wires), (-1, unit)), unit.legs))


def is_smaller(a: Span, b: Span) -> bool:
    """Whether data give a by what spans it and b by its equations, so that b may be vast."""
    return a.is_concrete and b.is_concrete and not a.complement and b.complement

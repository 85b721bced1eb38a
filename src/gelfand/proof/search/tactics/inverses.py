"""Tactics that bring in a pseudo-inverse that the statement lacks. One always exists."""

from __future__ import annotations

from collections.abc import Iterator

from gelfand.proof.kernel.diagrams import pieces
from gelfand.proof.kernel.tensors import Polynomial
from gelfand.proof.kernel.theory import is_number
from gelfand.proof.search.knowledge import Knowledge

_MAX_DEFINITIONS = 6  # each adds a letter and four equations to the completion


def invert_factors(k: Knowledge) -> None:
    """Name f⁺ for the first and last factors f of what is inverted or under a root."""
    roots = [box for box in k.problem.boxes if box.kind == "root" and box.legs]
    rooted = [k.arrow(box.about[0], box.split) for box in roots]
    for f in [*(f for f, _ in k.inverses()), *rooted][:3]:  # few, so that they share the limit
        for _, w, _ in list(f.poly)[:2]:
            for v in dict.fromkeys([w[:1], w[-1:], w[:-1], w[1:]]) if len(w) > 1 else ():
                if len(k.definitions) < _MAX_DEFINITIONS:
                    factor = k.path(v)
                    k.define(k.tensor(factor), len(factor.source))


def _obstacles(k: Knowledge, only_dimensions: bool) -> Iterator[Polynomial]:
    """Scalars by which one would like to divide, the likeliest first."""
    problem = k.problem

    def dimensions(least_legs: int) -> Iterator[Polynomial]:
        for f in (f for f in k.known if len(f.tensor.legs) >= least_legs):
            yield from (problem.dims[f.tensor.legs[ends[0]]] for ends, _ in k.bare_wires(f))

    yield from dimensions(3)  # of a wire beside a vector or a map
    for equation in (known for known in k.known if not known.positive):
        common = set.intersection(*(set(pieces(*d)[1]) for d in equation.tensor.terms))
        factors = [Polynomial((), {d: 1}) for d in sorted(common)]
        yield from (s for s in factors if s in problem.dims or not only_dimensions)
    if not only_dimensions:
        yield from dimensions(2)
        yield from (box.about.of for box in problem.boxes if box.kind == "pinv" and not box.legs)
        vectors = [f for f, _ in k.inverses() if bool(f.source) != bool(f.target)]
        yield from (problem.square(k.tensor(v), 0, []) for v in vectors)


def split_on_scalar(k: Knowledge, *, only_dimensions: bool) -> Polynomial | None:
    """A scalar s that may or may not be zero, with s⁺ named for the cases s = 0 and s s⁺ = 1."""
    boxes = k.problem.boxes
    for s in dict.fromkeys(_obstacles(k, only_dimensions)):
        # s⁺ is zero just when s is, so it makes no new case.
        has_reciprocal = any(boxes[b].kind == "pinv" and not boxes[b].legs for b in s.boxes())
        if not (has_reciprocal or is_number(s) or k.reciprocal(s) or k.zero(s)):
            k.define(s)
            return s
    return None

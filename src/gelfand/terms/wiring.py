"""The networks of a compact closed category: identity, composite, tensor, transpose, trace.

Maps read from left to right, inputs first. `flatten` splices nested networks into one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from gelfand.errors import TooLarge
from gelfand.terms.legs import Index, Leg, Legs, Union, summand
from gelfand.terms.nodes import Blocks, Factor, Labels, Network, Sum, Term

MAX_FACTORS = 200_000  # Squaring a product doubles its factors, and each costs memory.


def span(start: int, count: int) -> Labels:
    """`count` labels in a row."""
    return tuple(range(start, start + count))


def network(factors: Sequence[Factor], output: Sequence[int]) -> Network:
    """A network in which some factor carries every label. Labels may be any integers."""
    legs = {i: leg for term, labels in factors for i, leg in zip(labels, term.legs, strict=True)}
    return relabelled(factors, output, legs)


def relabelled(factors: Iterable[Factor], output: Iterable[int], legs: dict[int, Leg]) -> Network:
    """A network whose labels are the keys of `legs`."""
    new = {label: i for i, label in enumerate(legs)}
    return Network(
        tuple([(term, tuple([new[i] for i in labels])) for term, labels in factors]),
        tuple([new[i] for i in output]),
        tuple(legs.values()),
    )


def identity(legs: Legs) -> Network:
    """Bare wires."""
    return Network((), 2 * span(0, len(legs)), legs)


def ones(legs: Legs) -> Network:
    """The tensor whose entries are all 1."""
    return Network((), span(0, len(legs)), legs)


def diagonal(term: Term) -> Network:
    """The map that multiplies entry by entry with `term`."""
    labels = span(0, len(term.legs))
    return Network(((term, labels),), 2 * labels, term.legs)


def zero(legs: Legs) -> Sum:
    """The empty sum."""
    return Sum((), legs)


def difference(a: Term, b: Term) -> Sum:
    """a − b."""
    return Sum(((1, a), (-1, b)), a.legs)


def permute(term: Term, order: Sequence[int]) -> Term:
    """The same tensor, whose leg k is the old leg `order[k]`."""
    labels = span(0, len(order))
    return term if tuple(order) == labels else Network(((term, labels),), tuple(order), term.legs)


def regroup(term: Term, counts: Sequence[int], order: Sequence[int]) -> Term:
    """Cut the legs into runs of the given lengths, and permute the runs."""
    runs = [span(sum(counts[:k]), count) for k, count in enumerate(counts)]
    return permute(term, [leg for k in order for leg in runs[k]])


def transpose(term: Term, split: int) -> Term:
    """Inputs and outputs change places."""
    return regroup(term, (split, len(term.legs) - split), (1, 0))


def then(f: Term, g: Term, count: int) -> Network:
    """f ; g: the last `count` legs of f are joined to the first `count` of g."""
    first, second, output = _chained(len(f.legs), len(g.legs), count)
    return Network(((f, first), (g, second)), output, f.legs + g.legs[count:])


@cache
def _chained(left: int, right: int, count: int) -> tuple[Labels, Labels, Labels]:
    output = span(0, left - count) + span(left, right - count)
    return span(0, left), span(left - count, right), output


def outer(a: Term, b: Term) -> Network:
    """a ⊗ b as elements: the legs of a, then those of b."""
    return then(a, b, 0)


def beside(f: Term, f_split: int, g: Term, g_split: int) -> Term:
    """f ⊗ g as maps: both inputs, then both outputs."""
    counts = (f_split, len(f.legs) - f_split, g_split, len(g.legs) - g_split)
    return regroup(outer(f, g), counts, (0, 2, 1, 3))


def loop(term: Term) -> Network:
    """The trace: the outputs are fed back to the inputs."""
    count = len(term.legs) // 2
    return Network(((term, 2 * span(0, count)),), (), term.legs[:count])


def stack(leg: Index | Union, parts: Iterable[tuple[int, Term]], inputs: Legs) -> Term:
    """The map from `inputs` into a direct sum whose components are the given maps."""
    blocks = tuple((i, transpose(part, len(inputs))) for i, part in parts)
    return transpose(Blocks(leg, blocks, inputs), 1)


def injection(leg: Index | Union, i: int) -> Term:
    """The map from summand i into the direct sum."""
    legs = summand(leg, i)
    return stack(leg, [(i, identity(legs))], legs)


def flatten(term: Term) -> Network:
    """The same tensor as a network none of whose factors is a network."""
    if not isinstance(term, Network):
        labels = span(0, len(term.legs))
        return Network(((term, labels),), labels, term.legs)
    if not any(isinstance(factor, Network) for factor, _ in term.factors):
        return term
    wires, joined = list(term.wires), Partition()
    factors: list[Factor] = []
    pending = list(reversed(term.factors))
    while pending:
        factor, labels = pending.pop()
        if not isinstance(factor, Network):
            factors.append((factor, labels))
            continue
        if len(wires) + len(factors) + len(pending) > 10 * MAX_FACTORS:
            raise TooLarge(f"this product has more than {MAX_FACTORS:,} factors; name a part of it")
        start = len(wires)
        wires += factor.wires
        for outside, inside in zip(labels, factor.output, strict=True):
            joined.join(outside, start + inside)
        pending += [(t, tuple([start + i for i in own])) for t, own in reversed(factor.factors)]
    root = [joined.find(i) for i in range(len(wires))]
    return relabelled(
        [(factor, tuple([root[i] for i in labels])) for factor, labels in factors],
        [root[i] for i in term.output],
        {i: wires[i] for i in root},
    )


class Partition:
    """Integers, in classes that can be joined."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def find(self, i: int) -> int:
        """The least member of the class of i."""
        path = []
        while i in self._parent:
            path.append(i)
            i = self._parent[i]
        for step in path:
            self._parent[step] = i
        return i

    def join(self, *members: int) -> None:
        """Put these in one class."""
        roots = sorted({self.find(i) for i in members})
        for root in roots[1:]:
            self._parent[root] = roots[0]

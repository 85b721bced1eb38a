"""Diagrams: products of boxes, summed over every label that is not an output.

A diagram is a pair (factors, output), and a factor is a box's number with one label per leg.
`canonical` renames the labels in the order in which a walk from the outputs meets them. Renaming
never changes a value, so diagrams with equal canonical forms are equal tensors.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from gelfand.terms.nodes import Labels

Factor: TypeAlias = tuple[int, Labels]
Diagram: TypeAlias = tuple[tuple[Factor, ...], Labels]

EMPTY: Diagram = ((), ())
_STARTS = 48  # tried for a closed part, which keeps long cycles quick. It may miss an equality.


def _walk(
    factors: Sequence[Factor], at: dict[int, list[int]], seeds: Labels, seen: set[int]
) -> tuple[tuple[Factor, ...], dict[int, int]]:
    """The factors that the seeds lead to, renamed, and the new names. They are added to `seen`."""
    queue = list(dict.fromkeys(seeds))
    name = {label: k for k, label in enumerate(queue)}
    met = []
    for label in queue:
        fresh = [i for i in at.get(label, ()) if i not in seen]
        if len(fresh) > 1:
            fresh.sort(key=lambda i: (factors[i][0], [name.get(k, -1) for k in factors[i][1]]))
        for i in fresh:
            if i not in seen:
                seen.add(i)
                box, labels = factors[i]
                for k in labels:
                    if k not in name:
                        name[k] = len(queue)
                        queue.append(k)
                met.append((box, tuple([name[k] for k in labels])))
    return tuple(met), name


def pieces(factors: Sequence[Factor], output: Labels) -> tuple[Diagram, list[Diagram]]:
    """The part that reaches the outputs, and each closed part, all in canonical form."""
    at: dict[int, list[int]] = {}
    for i, (_, labels) in enumerate(factors):
        for label in labels:
            at.setdefault(label, []).append(i)
    seen: set[int] = set()
    reached, name = _walk(factors, at, output, seen)
    closed: list[Diagram] = []
    for i, (_, labels) in enumerate(factors if len(seen) < len(factors) else ()):
        if not labels:
            closed.append(((factors[i],), ()))
        elif i not in seen:
            members: set[int] = set()
            _walk(factors, at, labels, members)
            seen |= members
            counts = Counter(factors[k][0] for k in members)
            rarest = min(counts, key=lambda box: (counts[box], box))
            starts = sorted(k for k in members if factors[k][0] == rarest)[:_STARTS]
            closed.append((min(_walk(factors, at, factors[k][1], set())[0] for k in starts), ()))
    return (reached, tuple([name[k] for k in output])), sorted(closed)


def beside(diagrams: Iterable[Diagram]) -> Diagram:
    """The product of diagrams, with the outputs of each in turn."""
    factors: list[Factor] = []
    output: list[int] = []
    start = 0
    for own, labels in diagrams:
        factors += [(box, tuple([start + k for k in legs])) for box, legs in own]
        output += [start + k for k in labels]
        start += 1 + max([*labels, *(k for _, legs in own for k in legs)], default=-1)
    return tuple(factors), tuple(output)


def canonical(factors: Sequence[Factor], output: Labels) -> Diagram:
    """The same product with its labels and factors in a standard order.

    >>> canonical([(1, (7, 5)), (0, (9, 7))], (9, 5))
    (((0, (0, 2)), (1, (2, 1))), (0, 1))
    """
    reached, closed = pieces(factors, output)
    return beside([reached, *closed]) if closed else reached

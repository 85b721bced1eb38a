"""Deciding an equation between abstract vectors, with no hypotheses but the implied ones.

Most are decided by the normal form alone. For the rest, a short search for a checked proof takes
turns with a search for an exact instance at which the two sides differ.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from gelfand.core.constructors import A, B
from gelfand.core.vectors import Vector
from gelfand.errors import GelfandError, TooLarge
from gelfand.proof.kernel.tensors import Polynomial
from gelfand.proof.kernel.translation import Condition, Problem
from gelfand.proof.refute import floats
from gelfand.proof.refute.instances import Instances, admits
from gelfand.proof.search.strategy import Search
from gelfand.proof.statements.relations import Statement
from gelfand.proof.tasks import Task
from gelfand.terms.legs import Union

_WORK = 500_000  # of the search: less than `prove` allows, since `==` should be quick
_TURNS = ((0, 1500), (1, 6000), (3, 15_000))  # rounds of the search, evaluations of instances
_PRIME = 32749  # below 2¹⁵, so that sums of products of residues fit in 64 bits


def decide(a: Vector[Any], b: Vector[Any]) -> bool | None:
    """True if proved, False if refuted, None if neither."""
    task = Task([Condition(False, a.term, b.term)])
    try:
        problem = task.problem()
    except TooLarge:
        search = None
    else:
        if not problem.goals[0].tensor.terms:
            return True
        if _differs_freely(problem, problem.goals[0].tensor):
            return False
        search = Search(problem, _WORK)
    instances = Instances((a, b), (), task.claims)
    for rounds, samples in _TURNS:
        if search and (proof := search.attempt(rounds)):
            task.check(proof)
            found = search.findings(doubtful=not instances.is_plausible())
            # Anything follows from a term that is never defined, such as x / (c − c).
            return None if found.contradictory or found.vanishing else True
        if any(_differ(a, b, values) for values in instances.draw(samples)):
            return False
    return None


def _differ(a: Vector[Any], b: Vector[Any], values: dict[Any, Any]) -> bool:
    try:
        return floats.computed(Condition(False, a.subs(values).term, b.subs(values).term)) is False
    except GelfandError:
        return False


def _differs_freely(problem: Problem, t: Polynomial) -> bool:
    """Whether a polynomial in symbols alone is seen not to vanish on their first coordinates.

    The other entries are zero, so this is an exact instance at any size and length. It is
    evaluated modulo a prime, where a value other than zero is still conclusive.
    """
    boxes = {box: problem.boxes[box] for factors, _ in t.terms for box, _ in factors}
    if problem.promises or any(box.kind != "symbol" for box in boxes.values()):
        return False
    dims = [leg.dim for leg in problem.legs]
    named = [leg.dim for leg in problem.legs if not isinstance(leg, Union)]
    if not all(type(dim) is int or (dim.is_Symbol and admits(dim, 3)) for dim in named):
        return False
    sizes = [
        min(3, dim if type(dim) is int else int(dim.subs(dict.fromkeys(dim.free_symbols, 3))))
        for dim in dims
    ]
    random = np.random.default_rng(0)
    arrays = {
        k: random.integers(_PRIME, size=[sizes[i] for i in box.legs]) for k, box in boxes.items()
    }
    probes = [random.integers(_PRIME, size=sizes[i]) for i in t.legs]
    total = 0
    for (factors, output), c in t.terms.items():
        ends = [(probe, (label,)) for probe, label in zip(probes, output, strict=True)]
        value = _contracted([*ends, *((arrays[box], labels) for box, labels in factors)])
        if value is None or c.denominator % _PRIME == 0:
            return False
        total += c.numerator * pow(c.denominator, -1, _PRIME) * value
    return total % _PRIME != 0


def _contracted(factors: list[tuple[Any, tuple[int, ...]]]) -> int | None:
    """A closed network modulo the prime, multiplied in order. None if that is too wide."""
    last = {label: k for k, (_, labels) in enumerate(factors) for label in labels}
    value, held = np.array(1), list[int]()
    for k, (array, labels) in enumerate(factors):
        name = {label: i for i, label in enumerate(dict.fromkeys([*held, *labels]))}
        if len(name) > 10:
            return None
        kept = [label for label in name if last[label] > k]
        before, own, after = ([name[i] for i in group] for group in (held, labels, kept))
        value, held = np.einsum(value, before, array, own, after) % _PRIME, kept
    return int(value)


def advice(a: Vector[A], b: Vector[B]) -> str:
    """What to try when an equation was not decided."""
    if floats.has_floats([a.term, b.term]):
        return floats.NOTE
    return "Use prove(Eq(a, b), given=...) to search further or to add hypotheses."


def follows(statement: Statement) -> bool:
    """Whether the search finds a proof that the checker accepts."""
    task = Task(statement.relations, [hypothesis.relations for hypothesis in statement.given])
    try:
        problem = task.problem()
        if not any(goal.tensor.terms for goal in problem.goals):
            return True
        search = Search(problem, 2 * _WORK)
        for rounds in (0, 1, 2, 4):  # as far as `prove` goes
            if proof := search.attempt(rounds):
                return bool(task.check(proof))
    except TooLarge:
        pass
    return False

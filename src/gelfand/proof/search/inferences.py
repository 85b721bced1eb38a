"""The proof under construction: a graph of inferences, written out once it reaches the goal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from gelfand.proof.kernel.tensors import Polynomial
from gelfand.terms.nodes import Labels
from gelfand.walk import postorder


class Inference:
    """A rule of the checker with its arguments, which may hold tensors and other inferences."""

    def __init__(
        self, rule: str, arguments: Sequence[object] | Callable[[], Sequence[object]]
    ) -> None:
        self.rule, self._arguments = rule, arguments

    @cached_property
    def arguments(self) -> Sequence[object]:
        """They are computed on demand, because most inferences are never needed."""
        return self._arguments() if callable(self._arguments) else self._arguments


def substitute(legs: Labels, uses: Sequence[tuple[Inference | None, Polynomial]]) -> Inference:
    """The sum of equations in their contexts. An equation with no step is true as it stands."""
    return Inference("substitute", [legs, [use for use in uses if use[0] is not None]])


def _premises(value: object) -> Iterator[Inference]:
    if isinstance(value, Inference):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _premises(item)


def serialized(value: object, cite: Callable[[Inference], int] = id) -> object:
    """Arguments as the lists and integers that the checker reads."""
    if isinstance(value, Inference):
        return cite(value)
    if isinstance(value, Polynomial):
        terms = [
            [serialized(c), [[box, list(labels)] for box, labels in factors], list(output)]
            for (factors, output), c in value.terms.items()
        ]
        return [list(value.legs), terms]
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else [value.numerator, value.denominator]
    return [serialized(item, cite) for item in value] if isinstance(value, list | tuple) else value


def argument(goals: Sequence[Inference], facts: int, depth: int) -> dict[str, object]:
    """The steps that the goals need, numbered after the theory's facts and `depth` open cases."""
    numbers: dict[Inference, int] = {}
    steps: list[object] = []
    root = Inference("goals", goals)
    for step in postorder(root, lambda s: list(_premises(s.arguments))):
        match step.rule, step.arguments:
            case (("fact" | "case"), [int(n)]):
                numbers[step] = n + (facts if step.rule == "case" else 0)
            case rule, arguments if step is not root:
                numbers[step] = facts + depth + len(steps)
                steps.append(serialized([rule, *arguments], numbers.__getitem__))
    return {"steps": steps, "goals": [numbers[goal] for goal in goals]}

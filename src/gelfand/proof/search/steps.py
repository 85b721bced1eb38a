"""The proof under construction: a graph of steps, written out only once it reaches the goal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from gelfand.proof.kernel.diagrams import Labels
from gelfand.proof.kernel.tensors import Tensor
from gelfand.walk import postorder


class Step:
    """A rule of the checker with its arguments, which may hold tensors and other steps."""

    def __init__(self, rule: str, arguments: Sequence[Any] | Callable[[], Sequence[Any]]) -> None:
        self.rule = rule
        self._arguments = arguments

    @cached_property
    def arguments(self) -> Sequence[Any]:
        """They are computed on demand, because most steps are never needed."""
        return self._arguments() if callable(self._arguments) else self._arguments


def substitute(legs: Labels, uses: Sequence[tuple[Step | None, Tensor]]) -> Step:
    """The sum of equations in their contexts. An equation with no step is true as it stands."""
    return Step("substitute", [legs, [use for use in uses if use[0] is not None]])


def _steps_in(value: Any) -> Iterator[Step]:
    if isinstance(value, Step):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _steps_in(item)


def plain(value: Any, cite: Callable[[Step], int] = id) -> Any:
    """Arguments as the lists and integers that the checker reads."""
    if isinstance(value, Step):
        return cite(value)
    if isinstance(value, Tensor):
        terms = [
            [plain(c), [[box, list(labels)] for box, labels in factors], list(output)]
            for (factors, output), c in value.terms.items()
        ]
        return [list(value.legs), terms]
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else [value.numerator, value.denominator]
    return [plain(item, cite) for item in value] if isinstance(value, list | tuple) else value


def argument(goals: Sequence[Step], facts: int, depth: int) -> dict[str, Any]:
    """The steps that the goals need, numbered after the theory's facts and `depth` open cases."""
    numbers: dict[Step, int] = {}
    steps: list[Any] = []
    root = Step("goals", goals)
    for step in postorder(root, lambda s: list(_steps_in(s.arguments))):
        if step.rule in ("fact", "case"):
            numbers[step] = step.arguments[0] + (facts if step.rule == "case" else 0)
        elif step is not root:
            numbers[step] = facts + depth + len(steps)
            steps.append([step.rule, *plain(step.arguments, numbers.__getitem__)])
    return {"steps": steps, "goals": [numbers[goal] for goal in goals]}

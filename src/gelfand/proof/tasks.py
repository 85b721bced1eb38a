"""Search and check together: a proof counts only once the kernel has accepted it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gelfand.proof.kernel.checker import verify
from gelfand.proof.kernel.theory import Fact
from gelfand.proof.kernel.translation import Condition, Problem
from gelfand.proof.refute import floats
from gelfand.terms.nodes import Term


class Task(NamedTuple):
    """A statement at the level of terms. Hints only add boxes."""

    claims: Sequence[Condition]
    given: Sequence[Sequence[Condition]] = ()
    hints: Sequence[Term] = ()

    def terms(self) -> list[Term]:
        """Every side and hint."""
        conditions = [*self.claims, *(c for hypothesis in self.given for c in hypothesis)]
        return [*(side for c in conditions for side in (c.left, c.right)), *self.hints]

    def problem(self) -> Problem:
        """Its axioms and goals, derived afresh."""
        return Problem(*self, arbitrary=floats.strayed(self.terms()))

    def check(self, proof: object) -> tuple[Problem, list[Fact]]:
        """The problem that a proof solves, and the facts that it cites; or `InvalidData`."""
        problem = self.problem()
        return problem, verify(problem, proof)

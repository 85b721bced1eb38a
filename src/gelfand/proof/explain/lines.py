"""A line of a proof, and the names of the laws that lines cite."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from gelfand.core.vectors import Vector, is_symbol
from gelfand.printing import notation
from gelfand.printing.notation import Notation, Printable
from gelfand.proof.statements.relations import parts_of

RULE_LAWS = {"compute": "components", "square": "gram_semidefinite"}
"""The law behind a rule of inference."""

MILESTONES = {
    "cancel": "eq_zero_of_gram_eq_zero",
    "commuting": "commuting_semidefinite",
    "roots": "sqrt_unique",
    "monotone": "sqrt_monotone",
    "rank": "rank_subadditive",
    "nilpotent": "trace_nilpotent",
    "peel": "tensor_cancel",
}
"""The same for the rules whose conclusions always get a line."""

MEANINGS = {
    "included": "S lies in T when a projection onto T, such as f f⁺ onto Im f, leaves S fixed.",
    "lies_in": "v lies in S when a projection onto S, such as f f⁺ onto Im f, leaves v fixed.",
    "injective": "f is injective when f⁺ f is the identity.",
    "surjective": "f is surjective when f f⁺ is the identity.",
    "invertible": "f is invertible when f⁺ f and f f⁺ are identities.",
    "positive_definite": "A semidefinite f is definite when f⁺ f is the identity.",
    "Lt": "a < b when d = b − a is semidefinite and d⁺ d is the identity.",
}
"""How a statement that is no equation is proved through equations."""

# The law by which an operation is multiplied out, where that is not just its definition.
_EXPANSIONS = {
    **dict.fromkeys(("add", "subtract", "scale", "negate"), "linearity"),
    "adjoint": "adjoint_comp",
    "dual_map": "dual_comp",
    "trace": "trace_comp_comm",
    "tensor": "tensor_comp",
}
_UNCHANGED = {
    *("symbol", "named", "identity", "zero", "as_map", "apply", "compose", "then"),
    *("inverse", "pinv", "sqrt", "root", "power", "divide"),
}
_RELATIONS = {"=": "=", "≥": r"\ge"}


@dataclass(frozen=True, eq=False, repr=False)
class Line(Printable):
    """`left relation right`, by `reasons`. With no `left` it goes on from the line before.

    With no `relation` it is a remark.
    A reason is a law's name, "[k]" for a hypothesis or "(k)" for the line with that `label`.
    """

    left: Notation | None
    relation: str
    right: Notation
    reasons: tuple[str, ...] = ()
    label: str = ""

    @property
    def reason(self) -> str:
        """The reasons in one phrase."""
        return f"by {', '.join(self.reasons)}" if self.reasons else ""

    def describe(self) -> Notation:
        if not self.relation:
            return self.right
        start = " ".join(filter(None, [self.label, self.left.text if self.left else " "]))
        text = " ".join(filter(None, [start, self.relation, self.right.text]))
        left = (rf"{self.label}\ " if self.label else "") + (self.left.latex if self.left else "")
        reason = rf"\qquad \text{{{notation.escape(self.reason)}}}" if self.reasons else ""
        latex = f"{left} {_RELATIONS[self.relation]} {self.right.latex} {reason}"
        return Notation(
            f"{text}    {self.reason}".rstrip(), latex if self.left else r"\quad " + latex
        )


def words(text: str) -> Notation:
    """Plain words."""
    return Notation(text, rf"\text{{{notation.escape(text)}}}")


def remark(text: str) -> Line:
    """A line of plain words."""
    return Line(None, "", words(text))


def in_order(reasons: set[str]) -> tuple[str, ...]:
    """Lines and hypotheses by number, then laws by name."""
    return tuple(sorted(reasons, key=lambda r: (1, 0, r) if r[0].isalpha() else (0, len(r), r)))


def expansions(written: Vector[Any] | None, *, structural: bool) -> set[str]:
    """What brings an expression to normal form. A `structural` law must not cite itself."""
    vectors = parts_of(written, Vector)
    origins = [v.origin for v in vectors if v.origin]
    # The transpose of a symbol stays as it is written.
    names = {
        name
        for name, args in ((origin.operation.id, origin.args) for origin in origins)
        if structural or name not in ("adjoint", "dual_map") or not is_symbol(args[0])
    }
    laws = {n: law for n, law in _EXPANSIONS.items() if not structural or law == "linearity"}
    return {laws.get(name, f"definition of {name}") for name in names - _UNCHANGED}

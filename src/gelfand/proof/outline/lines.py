"""An entry of an outline, and the names of the laws that entries cite."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from gelfand.core import arithmetic, elements, scalars
from gelfand.core.vectors import Vector, is_symbol
from gelfand.linear import spectral
from gelfand.printing import notation
from gelfand.printing.notation import Notation, Printable, words
from gelfand.proof.statements import relations
from gelfand.proof.statements.relations import parts_of
from gelfand.theory import maps, metrics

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

MEANINGS: dict[object, str] = {
    relations.included: "S lies in T when a projection onto T, such as f f⁺, leaves S fixed.",
    relations.lies_in: "v lies in S when a projection onto S, such as f f⁺, leaves v fixed.",
    relations.injective: "f is injective when f⁺ f is the identity.",
    relations.surjective: "f is surjective when f f⁺ is the identity.",
    relations.invertible: "f is invertible when f⁺ f and f f⁺ are identities.",
    relations.positive_definite: "A semidefinite f is definite when f⁺ f is the identity.",
    relations.Lt: "a < b when d = b − a is semidefinite and d⁺ d is the identity.",
}
"""How a statement that is no equation is proved through equations."""

# The law by which an operation is multiplied out, where that is not just its definition.
_EXPANSIONS: dict[object, str] = {
    **dict.fromkeys(
        (arithmetic.add, arithmetic.subtract, arithmetic.scale, arithmetic.negate), "linearity"
    ),
    metrics.adjoint: "adjoint_comp",
    maps.dual_map: "dual_comp",
    maps.trace: "trace_comp_comm",
    maps.tensor: "tensor_comp",
}
_UNCHANGED: set[object] = {
    *(elements.symbol, elements.named, elements.identity, elements.zero, arithmetic.divide),
    *(maps.as_map, maps.apply, maps.compose, maps.then, maps.inverse, metrics.pinv),
    *(spectral.sqrt, scalars.root, scalars.power),
}
_RELATIONS = {"=": "=", "≥": r"\ge"}


@dataclass(frozen=True, eq=False, repr=False)
class Entry(Printable):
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


def remark(text: str) -> Entry:
    """A line of plain words."""
    return Entry(None, "", words(text))


def in_order(reasons: set[str]) -> tuple[str, ...]:
    """Lines and hypotheses by number, then laws by name."""
    return tuple(sorted(reasons, key=lambda r: (1, 0, r) if r[0].isalpha() else (0, len(r), r)))


def expansions(written: Vector[Any] | None, *, structural: bool) -> set[str]:
    """What brings an expression to normal form. A `structural` law must not cite itself."""
    vectors = parts_of(written, Vector)
    origins = [v.origin for v in vectors if v.origin]
    # The transpose of a symbol stays as it is written.
    used = {
        operation
        for operation, args, _ in origins
        if structural or operation not in (metrics.adjoint, maps.dual_map) or not is_symbol(args[0])
    }
    laws = {key: law for key, law in _EXPANSIONS.items() if not structural or law == "linearity"}
    return {laws.get(op, f"definition of {op.id}") for op in used if op not in _UNCHANGED}

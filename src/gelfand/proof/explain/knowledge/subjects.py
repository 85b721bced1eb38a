"""The things that a proof speaks of, and the new ones that it brings in."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from gelfand.core.constructors import DirectSum, Hom
from gelfand.proof.explain.book import BLOCKS, sum_of_heads
from gelfand.proof.explain.facts import member
from gelfand.proof.explain.matching import applications
from gelfand.proof.explain.reading import Name
from gelfand.proof.explain.syllabus import Syllabus
from gelfand.proof.explain.syntax import (
    REALS,
    Formula,
    Kind,
    applied,
    element,
    made,
    parts,
    top,
    total,
)
from gelfand.theory import maps, subspaces

_BELOW = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Subjects:
    """Those that the statement has `written`, and those that have been mentioned since."""

    def __init__(self, laws: Syllabus, formulas: Iterable[Formula]) -> None:
        self.laws = laws
        self.subjects: dict[Formula, None] = {}
        self._mention(*formulas)
        self.written = dict(self.subjects)

    def _mention(self, *formulas: Formula) -> None:
        for f in parts(*formulas):
            values = [x for _, x in applications(f)] if f.head is maps.apply else []
            self.subjects.update(dict.fromkeys([*values, f]))

    def fresh(self, space: Formula, taken: Iterable[Formula] = ()) -> Formula:
        """A new symbol, with a letter that suits its space."""
        used = {f.label.text for f in parts(*self.subjects, *taken) if isinstance(f.label, Name)}
        used |= self.laws.names
        alphabet = "vuwzst"
        if space.head is Hom:
            alphabet = "φψχ" if space.args[1] is REALS else "hklm"
        names = (letter + str(k or "").translate(_BELOW) for k in count() for letter in alphabet)
        name = next(name for name in names if name not in used)
        return made(Kind.LEAF, type=space, label=Name(name))

    def general(
        self, S: Formula, *taken: Formula
    ) -> tuple[Formula, list[Formula], tuple[Formula, ...]]:
        """A general element of a subspace, what is assumed of its parts, and its new symbols."""
        match S.head, S.args:
            case subspaces.image, (f, *source):
                v, claims, new = self.general(source[0] if source else top(f.domain), *taken)
                return applied(f, v), claims, new
            case subspaces.subspace_sum, (first, second):
                u, of_u, new = self.general(first, *taken)
                v, of_v, more = self.general(second, *taken, *new)
                return total([(u, 1), (v, 1)], S.space), of_u + of_v, new + more
            case subspaces.intersection, both if any(T.head is subspaces.image for T in both):
                image = next(T for T in both if T.head is subspaces.image)
                v, claims, new = self.general(image, *taken)
                return v, claims + [member(v, T) for T in both if T is not image], new
        has_blocks = bool(sum_of_heads(*self.written) & BLOCKS)
        v, new = self.symbols(S.space, taken, is_split=S.space.head is DirectSum and has_blocks)
        return v, [] if S.head is subspaces.whole else [member(v, S)], new

    def symbols(
        self, space: Formula, taken: Iterable[Formula] = (), *, is_split: bool
    ) -> tuple[Formula, tuple[Formula, ...]]:
        """A new symbol, or one for each part of a sum or a product; and the element they make."""
        new: list[Formula] = []
        for part in space.args if is_split else [space]:
            new.append(self.fresh(part, [*taken, *new]))
        return element(space, *new) if is_split else new[0], tuple(new)

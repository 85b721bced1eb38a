"""Letters for the data in formulas, as in "A ∘ f, where A = …"."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import count

from gelfand.core.constructors import Hom
from gelfand.core.spaces import VectorSpace
from gelfand.core.vectors import Vector
from gelfand.core.written import Written, arguments, formula_of
from gelfand.printing.notation import Notation, Template, lowered, name, number
from gelfand.walk import postorder

_ELEMENT = Template("{0} ∈ {1}", r"{0} \in {1}")
_ARROW = Template("{0} : {1} → {2}", r"{0} \colon {1} \to {2}")


class Legend:
    """Writes expressions that are read together, so that one letter means one thing in all."""

    def __init__(self, *expressions: Written) -> None:
        self._expressions = expressions
        self._letters: dict[int, Notation] = {}
        self.entries: list[tuple[Notation, Written]] = []
        """The letters that a reader must be told, each with what it stands for."""

    def write(self, expression: Written) -> Notation:
        """Its formula, with a letter for each datum."""
        met: list[tuple[Notation, Written]] = []

        def placeholder(part: Written) -> Notation:
            if not part._letters():
                return part._placeholder()
            met.append((self._letter(part), part))
            return met[-1][0]

        formula = formula_of(expression, placeholder)
        # That the inputs of a design are x, and the metric of (V, g) is g, goes without saying.
        if met and formula.text != expression.notation.text:
            told = {letter for letter, _ in self.entries}
            self.entries += {letter: part for letter, part in met if letter not in told}.items()
        return formula

    def with_type(self, value: Notation, space: VectorSpace) -> Notation:
        """`value ∈ V`, or `value : V → W`."""
        blank = Notation("", "")  # The value is no operand, which would be cut if it were long.
        if isinstance(space, Hom):
            suffix = _ARROW(blank, self.write(space.domain), self.write(space.codomain))
        else:
            suffix = _ELEMENT(blank, self.write(space))
        return Notation(value.text + suffix.text, value.latex + suffix.latex)

    def _letter(self, part: Written) -> Notation:
        key = id(part.term if isinstance(part, Vector) else part)
        if key not in self._letters:
            letter = next(c for c in _alphabet(part._letters()) if c.text not in self._taken)
            self._letters[key] = letter
            self._taken.add(letter.text)
        return self._letters[key]

    @cached_property
    def _taken(self) -> set[str]:
        """The names of the symbols and spaces in the expressions, and the letters given so far."""

        def parts(node: object) -> tuple[object, ...]:
            return (*arguments(node), node.space) if isinstance(node, Vector) else arguments(node)

        root: object = self._expressions
        nodes = list(postorder(root, parts))
        names = {node for node in nodes if isinstance(node, str)}
        return names | {str(s) for node in nodes for s in getattr(node, "free_symbols", ())}


def _alphabet(letters: str) -> Iterator[Notation]:
    """A, B, …, and then A₁, A₂, …."""
    yield from map(name, letters)
    yield from (lowered(name(letters[0]), number(k)) for k in count(1))

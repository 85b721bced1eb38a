"""The tensors of a proof, written as a textbook writes products of matrices."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from gelfand.core.spaces import Space
from gelfand.core.vectors import Vector
from gelfand.printing import notation
from gelfand.printing.notation import ROOT, Level, Notation, Template, postfix
from gelfand.proof.kernel.diagrams import Diagram, pieces
from gelfand.proof.kernel.products import cut
from gelfand.proof.kernel.tensors import Rational, Tensor
from gelfand.proof.kernel.translation import Problem
from gelfand.proof.search.alphabet import Alphabet, Letter
from gelfand.proof.statements.relations import Statement, parts_of
from gelfand.terms.legs import Atom
from gelfand.terms.wiring import Partition

_MAX_TERMS = 12
_MAX_FACTORS = 40
_INDICES = "ijklmnpqrstuvwabcdefgh"
_ONE = Notation("1", "1")
_DOTS = Notation("…", r"\cdots")
_TIMES = Template("{0} {1}", r"{0}\,{1}", Level.PRODUCT, (Level.PRODUCT,))
_BESIDE = notation.infix("⊗", r"\otimes", Level.SUM, Level.PRODUCT)


def product(factors: Sequence[Notation]) -> Notation:
    """Factors side by side."""
    if len(factors) > _MAX_FACTORS:
        factors = [*factors[:4], _DOTS, *factors[-4:]]
    parts = [f.within(Level.PRODUCT) for f in factors] if len(factors) > 1 else factors or [_ONE]
    text, latex = " ".join(f.text for f in parts), r"\,".join(f.latex for f in parts)
    return Notation(text, latex, Level.PRODUCT) if len(parts) > 1 else parts[0]


def signed_sum(terms: Sequence[tuple[Rational, Notation]]) -> Notation:
    """Σ cᵢ tᵢ."""
    if len(terms) == 1 and terms[0][0] == 1:
        return terms[0][1]
    text = latex = ""
    for c, term in [*terms[:_MAX_TERMS], *[(1, _DOTS)] * (len(terms) > _MAX_TERMS)]:
        size = notation.number(abs(c))
        part = (
            size
            if term == _ONE
            else term.within(Level.PRODUCT)
            if abs(c) == 1
            else _TIMES(size, term)
        )
        text += (" − " if text else "−") * (c < 0) + " + " * (c > 0 and bool(text)) + part.text
        latex += " - " * (c < 0) + " + " * (c > 0 and bool(latex)) + part.latex
    return Notation(text, latex, Level.SUM) if terms else Notation("0", "0")


class Formulas:
    """Writes the tensors of one problem, with the names that its statement gives."""

    def __init__(self, problem: Problem, statement: Statement) -> None:
        self.problem, self.alphabet = problem, Alphabet(problem)
        spaces = parts_of(statement, Space)
        plain = all(s.has_inner_product and getattr(s, "gram", None) is None for s in spaces)
        # A transpose is the adjoint in orthonormal bases, and the dual map in general.
        self.transposed = postfix("†", r"\dagger") if plain else postfix("*", "*")
        data = {box.about[0] for box in problem.boxes if box.kind == "data"}
        named = [v for v in parts_of(statement, Vector) if v.term in data and v.origin]
        self._data = {v.term: v.notation for v in named if not v.notation.anonymous}
        promised = [
            p.about for p in problem.promises.values() if p.kind in ("invertible", "metric")
        ]
        self._inverted = {
            box for term in promised for box in self._inverses(problem.values[term.of])
        }
        # The inverse of a map that is symmetric as written is shown with no transpose.
        mirrored = [fact.tensor for fact in problem.facts if fact.law == "pinv_adjoint"]
        self._symmetric = {box for t in mirrored for factors, _ in t.terms for box, _ in factors}
        self._names: dict[int, Notation] = {}
        for number in range(len(problem.boxes) if len(problem.boxes) < 500 else 0):
            self._box(number)  # in order, so that no depth of nesting makes it recurse

    def _inverses(self, t: Tensor) -> list[int]:
        found = [g for f, g in self.problem.inverses.items() if f.of == t]
        return [box for g in found for factors, _ in g.terms for box, _ in factors]

    def _box(self, number: int) -> Notation:
        if number not in self._names:
            self._names[number] = Notation("…", r"\cdots")
            self._names[number] = self._name(number)
        return self._names[number]

    def _name(self, number: int) -> Notation:
        box = self.problem.boxes[number]
        match box.kind:
            case "symbol":
                return notation.name(box.about.name)
            case "scalar" | "float":
                return notation.number(box.about)
            case "injection":
                return notation.lowered(notation.name("ι"), notation.number(box.about))
            case "data":
                count = sum(other.kind == "data" for other in self.problem.boxes[:number])
                unnamed = notation.lowered(self._names[number], notation.number(count + 1))
                return self._data.get(box.about[0], unnamed)
            case "root":
                return ROOT(self.tensor(box.about[0], box.split))
            case "primitive":
                return notation.call(box.about[0])(*map(self.tensor, box.about[1]))
            case "sum":
                return self.tensor(box.about).within(Level.ATOM)
        f = box.about
        of = self.tensor(f.of, f.split)
        if box.kind == "inverse" or number in self._inverted:
            return postfix("⁻¹", "-1")(of)
        metrics = [self.tensor(m) for m in (f.before, f.after) if m]
        inverse = postfix("⁺", "+")(of)
        return (
            notation.lowered(inverse, Template("{all}", "{all}")(*metrics)) if metrics else inverse
        )

    def _indexed(self, diagram: Diagram) -> Notation:
        """Index notation, for what is no product of maps."""
        factors, output = diagram

        def indices(labels: Sequence[int]) -> Notation:
            text = "".join(_INDICES[k % len(_INDICES)] + "′" * (k // len(_INDICES)) for k in labels)
            return Notation(text, text.replace("′", "'"))

        body = product([notation.lowered(self._box(box), indices(own)) for box, own in factors])
        return (
            Template("[{1} ↦ {0}]", r"\left[{1} \mapsto {0}\right]")(body, indices(output))
            if output
            else body
        )

    def _letter(self, letter: Letter) -> Notation:
        (diagram,) = letter.tensor.terms
        factors, output = diagram
        inputs, outputs = output[: len(letter.source)], output[len(letter.source) :]
        if not factors and len(output) == 1:
            ones = Notation("𝟙", r"\mathbf{1}")
            return self.transposed(ones) if inputs else ones
        if len(factors) != 1:
            return self._indexed(diagram)
        box, labels = factors[0]
        own = [tuple(k for k in side if k in labels) for side in (inputs, outputs)]
        name, split = self._box(box), self.problem.boxes[box].split
        if own[0] == own[1] == labels:
            name = notation.call("diag")(name)
        elif own[0] + own[1] != labels or (len(labels) == 1 and len(own[0]) != split):
            if own[1] + own[0] != labels:
                return self._indexed(diagram)
            name = name if box in self._symmetric else self.transposed(name)
        elif split in (0, len(labels)) and len(own[0]) == len(labels) - split:
            name = self.transposed(name)
        row = inputs if own[0] else outputs
        parts = [name if touched else _ONE for touched, _ in groupby(k in labels for k in row)]
        return _BESIDE(*parts) if len(parts) > 1 else name

    def _word(self, w: str) -> list[Notation]:
        shown = w if len(w) <= _MAX_FACTORS else w[:_MAX_FACTORS] + w[-_MAX_FACTORS:]
        return [self._letter(self.alphabet.letters[name]) for name in reversed(shown)]

    def _scalar(self, name: str) -> Notation:
        (diagram,), cycles = self.alphabet.scalar(name).terms, self.alphabet.cycles[name]
        if not cycles:
            return self._indexed(diagram) if diagram[0][0][1] else self._box(diagram[0][0][0])
        options = [product(self._word(w)) for w in (cycles[0], self.alphabet.flip(cycles[0]))]
        inside = min(options, key=lambda option: (len(option.text), option.text))
        is_trace = self.alphabet.letters[cycles[0][0]].source
        return notation.call("tr")(inside) if is_trace else inside

    def _monomial(self, t: Tensor, split: int) -> Notation:
        ((_, w, scalars),) = self.alphabet.read(t, split)
        factors = []
        for name, count in Counter(scalars).items():
            scalar = self._scalar(name)
            scalar = scalar.within(Level.APPLICATION) if t.legs or len(scalars) > 1 else scalar
            factors.append(
                scalar if count == 1 else notation.raised(scalar, notation.number(count))
            )
        if not w and t.legs:
            legs = [self.problem.legs[leg] for leg in t.legs]
            names = [notation.name(leg.name) for leg in legs if isinstance(leg, Atom)]
            factors.append(
                notation.lowered(_ONE, names[0]) if len(legs) == len(names) == 2 else _ONE
            )
        return product(factors + self._word(w))

    def _diagram(self, diagram: Diagram, legs: tuple[int, ...], split: int) -> Notation:
        """One diagram: a product of maps, or several that run side by side."""
        t, joined = Tensor(legs, {diagram: 1}), Partition()
        for _, labels in pieces(*diagram)[0][0]:
            joined.join(*labels)
        roots = [joined.find(k) for k in diagram[1]]
        last = tuple(k for k, root in enumerate(roots) if root == roots[-1])
        if len(legs) > 2 and len(last) == 2 and (halves := cut(t, last)):
            inputs = split - sum(k < split for k in last)
            return _BESIDE(
                self.tensor(halves[1], inputs if last[0] < split else None),
                self.tensor(halves[0], 1),
            )
        return self._monomial(t, split)

    def tensor(self, t: Tensor, split: int | None = None) -> Notation:
        """A tensor as a map from its first `split` legs, composed from right to left."""
        split = self.alphabet.best_split(t) if split is None else split
        terms = sorted(t.terms.items(), key=lambda item: (len(item[0][0]), item[1] < 0))
        shown: dict[Notation, Rational] = {}
        for diagram, c in terms[: 4 * _MAX_TERMS]:
            formula = self._diagram(diagram, t.legs, split)
            shown[formula] = shown.get(formula, 0) + c
        rest = [(1, _DOTS)] * (len(terms) > 4 * _MAX_TERMS)
        return signed_sum([*((c, formula) for formula, c in shown.items() if c), *rest])

"""The tensors of a proof, written as a textbook writes products of matrices."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from gelfand.core.spaces import Space
from gelfand.core.vectors import Vector
from gelfand.printing import notation
from gelfand.printing.notation import ROOT, Level, Notation, Template, postfix
from gelfand.proof.kernel.diagrams import Diagram, pieces
from gelfand.proof.kernel.products import cut
from gelfand.proof.kernel.tensors import Polynomial, Rational
from gelfand.proof.kernel.translation import Problem
from gelfand.proof.search.alphabet import Alphabet, Letter
from gelfand.proof.statements.relations import Statement, parts_of
from gelfand.terms.legs import Atom
from gelfand.terms.wiring import Partition

_MAX_TERMS, _MAX_FACTORS = 12, 40  # more would not be read, so the rest are dots
_INDICES = "ijklmnpqrstuvwabcdefgh"
_ONE = Notation("1", "1")
_DOTS = Notation("…", r"\cdots")
_NORM = Template("‖{0}‖²", r"\left\| {0} \right\|^2")
_INDEXED = Template("[{1} ↦ {0}]", r"\left[{1} \mapsto {0}\right]")
_BESIDE = notation.infix("⊗", r"\otimes", Level.SUM, Level.PRODUCT)


def _product(factors: Sequence[Notation]) -> Notation:
    if len(factors) <= 1:
        return factors[0] if factors else _ONE
    parts = [factor.within(Level.PRODUCT) for factor in factors]
    text, latex = " ".join(f.text for f in parts), r"\,".join(f.latex for f in parts)
    return Notation(text, latex, Level.PRODUCT)


def _sum(terms: Sequence[tuple[Rational, Notation]]) -> Notation:
    """Σ cᵢ tᵢ."""
    if len(terms) == 1 and terms[0][0] == 1:
        return terms[0][1]
    text = latex = ""
    for c, term in terms:
        factors = [factor for factor in (notation.number(abs(c)), term) if factor != _ONE]
        part = _product(factors).within(Level.PRODUCT)
        plus = " + " if text else ""
        text += (plus if c > 0 else " − " if text else "−") + part.text
        latex += (plus if c > 0 else " - ") + part.latex
    return Notation(text, latex, Level.SUM) if terms else notation.number(0)


class Formulas:
    """Writes the tensors of one problem, with the names that its statement gives."""

    def __init__(self, problem: Problem, statement: Statement) -> None:
        self.problem, self.alphabet = problem, Alphabet(problem)
        spaces = parts_of(statement, Space)
        plain = all(s.has_inner_product and getattr(s, "gram", None) is None for s in spaces)
        # A transpose is the adjoint in orthonormal bases, and the dual map in general.
        self._transposed = postfix("†", r"\dagger") if plain else postfix("*", "*")
        data = {box.about[0] for box in problem.boxes if box.kind == "data"}
        named = [v for v in parts_of(statement, Vector) if v.term in data and v.origin]
        self._data = {v.term: v.notation for v in named if not v.notation.anonymous}
        promises = [p for p in problem.promises.values() if p.kind in ("invertible", "metric")]
        promised = [problem.values[promise.about.of] for promise in promises]
        inverses = [g for f, g in problem.inverses.items() if f.of in promised]
        self._inverted = {box for g in inverses for factors, _ in g.terms for box, _ in factors}
        self._names: dict[int, Notation] = {}
        # Boxes are named in order, so that no depth of nesting makes it recurse. With very many,
        # that would take longer than naming the few that are shown.
        for number in range(len(problem.boxes) if len(problem.boxes) < 500 else 0):
            self._box(number)

    def _box(self, number: int) -> Notation:
        if number not in self._names:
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
                unnamed = notation.lowered(_DOTS, notation.number(count + 1))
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
        under = Template("{all}", "{all}")(*metrics)
        return notation.lowered(inverse, under) if metrics else inverse

    def _indexed(self, diagram: Diagram) -> Notation:
        """Index notation, for what is no product of maps."""
        factors, output = diagram

        def indices(labels: Sequence[int]) -> Notation:
            text = "".join(_INDICES[k % len(_INDICES)] + "′" * (k // len(_INDICES)) for k in labels)
            return Notation(text, text.replace("′", "'"))

        parts = [notation.lowered(self._box(box), indices(own)) for box, own in factors]
        body = _product(parts[:_MAX_FACTORS] + [_DOTS] * (len(parts) > _MAX_FACTORS))
        return _INDEXED(body, indices(output)) if output else body

    def _letter(self, letter: Letter) -> Notation:
        (diagram,) = letter.tensor.terms
        factors, output = diagram
        inputs, outputs = output[: len(letter.source)], output[len(letter.source) :]
        if not factors and len(output) == 1:
            ones = Notation("𝟙", r"\mathbf{1}")
            return self._transposed(ones) if inputs else ones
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
            name = self._transposed(name)
        elif split in (0, len(labels)) and len(own[0]) == len(labels) - split:
            name = self._transposed(name)
        row = inputs if own[0] else outputs
        parts = [name if touched else _ONE for touched, _ in groupby(k in labels for k in row)]
        return _BESIDE(*parts) if len(parts) > 1 else name

    def _word(self, w: str) -> list[Notation]:
        if len(w) > _MAX_FACTORS:
            return [*self._word(w[-4:]), _DOTS, *self._word(w[:4])]
        return [self._letter(self.alphabet.letters[name]) for name in reversed(w)]

    def _scalar(self, name: str) -> Notation:
        (diagram,), cycles = self.alphabet.scalar(name).terms, self.alphabet.cycles[name]
        if not cycles:
            return self._indexed(diagram) if diagram[0][0][1] else self._box(diagram[0][0][0])
        options = [_product(self._word(w)) for w in (cycles[0], self.alphabet.flip(cycles[0]))]
        inside = min(options, key=lambda option: (len(option.text), option.text))
        is_trace = self.alphabet.letters[cycles[0][0]].source
        return notation.call("tr")(inside) if is_trace else inside

    def _monomial(self, t: Polynomial, split: int) -> Notation:
        ((_, w, scalars),) = self.alphabet.read(t, split)
        factors = []
        for name, count in Counter(scalars).items():
            scalar = self._scalar(name)
            scalar = scalar.within(Level.APPLICATION) if t.legs or len(scalars) > 1 else scalar
            power = scalar if count == 1 else notation.raised(scalar, notation.number(count))
            factors.append(power)
        if not w and t.legs:
            legs = [self.problem.legs[leg] for leg in t.legs]
            names = [notation.name(leg.name) for leg in legs if isinstance(leg, Atom)]
            is_named = len(legs) == len(names) == 2
            factors.append(notation.lowered(_ONE, names[0]) if is_named else _ONE)
        return _product(factors + self._word(w))

    def _diagram(self, diagram: Diagram, legs: tuple[int, ...], split: int) -> Notation:
        """One diagram: a product of maps, or several that run side by side."""
        t, joined = Polynomial(legs, {diagram: 1}), Partition()
        for _, labels in pieces(*diagram)[0][0]:
            joined.join(*labels)
        roots = [joined.find(k) for k in diagram[1]]
        last = tuple(k for k, root in enumerate(roots) if root == roots[-1])
        if len(legs) > 2 and len(last) == 2 and (halves := cut(t, last)):
            inputs = split - sum(k < split for k in last) if last[0] < split else None
            return _BESIDE(self.tensor(halves[1], inputs), self.tensor(halves[0], 1))
        return self._monomial(t, split)

    def tensor(self, t: Polynomial, split: int | None = None) -> Notation:
        """A tensor as a map from its first `split` legs, composed from right to left."""
        split = self.alphabet.best_split(t) if split is None else split
        terms = sorted(t.terms.items(), key=lambda item: (len(item[0][0]), item[1] < 0))
        shown = [(c, self._diagram(diagram, t.legs, split)) for diagram, c in terms[:_MAX_TERMS]]
        return _sum([*shown, (1, _DOTS)] if terms[_MAX_TERMS:] else shown)

    def square(self, s: Polynomial, inputs: int, weights: Sequence[Polynomial]) -> Notation:
        """s† q s up to a positive factor, where q is the tensor product of the weights."""
        s = s.times(1 / min((abs(Fraction(c)) for c in s.terms.values()), default=Fraction(1)))
        qs = [self.tensor(weight, len(weight.legs) // 2) for weight in weights]
        qs = [_BESIDE(*qs)] if qs[1:] else qs
        if not inputs and len(s.legs) > 1:  # s is a map, which is squared as a vector
            norm = _NORM(self.tensor(s))
            return notation.lowered(norm, qs[0]) if qs else norm
        if s == self.problem.identity(s.legs[:inputs]):
            return _product(qs)
        first = self.tensor(s, inputs)
        return _product([self._transposed(first), *qs, first])

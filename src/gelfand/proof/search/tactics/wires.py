"""Tactics on bare wires: those that run beside a map, and those of a zero space."""

from __future__ import annotations

from gelfand.proof.kernel.tensors import Polynomial
from gelfand.proof.kernel.theory import is_number
from gelfand.proof.search.alphabet import ONE, minus, word
from gelfand.proof.search.inferences import Inference, substitute
from gelfand.proof.search.knowledge import Knowledge, Known
from gelfand.proof.search.rewriting import Equation
from gelfand.terms.nodes import Labels
from gelfand.terms.wiring import span

_MAX_LETTERS = 80  # every pair of them is read as a diagram


def _relevant_letters(k: Knowledge) -> list[str]:
    """The letters between the objects that the stated facts and the goals pass through."""
    letters = k.alphabet.letters
    stated = [m for f in (*k.goals, *k.problem.facts) for m in k.arrow(f.tensor).poly]
    words = [w for _, w, _ in stated]
    words += [w for *_, scalars in stated for s in scalars for w in k.alphabet.cycles[s][:1]]
    objects = {end for w in words for a in set(w) for end in (letters[a].source, letters[a].target)}
    relevant = [a for a, f in letters.items() if objects.issuperset((f.source, f.target))]
    return relevant[:_MAX_LETTERS]


def interchange(k: Knowledge) -> None:
    """Equate words that are one diagram: (f ⊗ 1)(1 ⊗ g) = (1 ⊗ g)(f ⊗ 1), and ιᵢᵀ ιⱼ = δᵢⱼ."""
    letters = k.alphabet.letters
    if all(letter.plain for letter in letters.values()) or not k.is_new("wires", len(k.known)):
        return
    _whisker(k, _relevant_letters(k))
    names = _relevant_letters(k)
    pairs = [w for w in k.alphabet.composites(names) if not all(letters[a].plain for a in w)]
    for w in [*names, *pairs]:
        source, target = letters[w[0]].source, letters[w[-1]].target
        if (source or target) and k.is_new("wiring", w):
            other = k.alphabet.read(k.alphabet.write(word(w), source, target), len(source))
            k.system.learn(Equation(minus(word(w), other), source, target, None))


def _whisker(k: Knowledge, names: list[str]) -> None:
    """A fact t gives one of 1 ⊗ t ⊗ 1, for the wires that one of its boxes is seen beside."""
    beside: dict[tuple[Labels, Labels], set[int]] = {}
    for letter in map(k.alphabet.letters.__getitem__, names):
        ((factors, output),) = letter.tensor.terms
        inputs = output[: len(letter.source)]
        touched = [i for i, label in enumerate(inputs) if factors and label in factors[0][1]]
        if len(factors) == 1 and 0 < len(touched) < len(inputs):
            sides = (letter.source[: touched[0]], letter.source[touched[-1] + 1 :])
            beside.setdefault(sides, set()).add(factors[0][0])
    pairs = {letter.source for letter in k.alphabet.letters.values() if len(letter.source) == 2}
    for known in [known for known in k.known if len(known.tensor.legs) == 2]:
        t = known.tensor
        if not known.positive and t.legs in pairs:
            k.add_zero(t, known.step, 0)  # It is also an equation between vectors of V ⊗ W.
        for (left, right), boxes in beside.items():
            if boxes & t.boxes() and k.is_new("whisker", t, left, right):
                _add_whiskered(k, known, left, right)


def _add_whiskered(k: Knowledge, known: Known, left: Labels, right: Labels) -> None:
    problem, t, a, b = k.problem, known.tensor, len(left), len(right)
    wires, n = dict(enumerate(t.legs + left + right)), a + 1 + b
    inputs, outputs = ((*span(2, a), end, *span(2 + a, b)) for end in (0, 1))
    wider = problem.contract([(t, (0, 1))], inputs + outputs, wires)
    if known.positive:
        order = (*span(0, n), n + a, *span(n, a), *span(n + a + 1, b))  # A weight comes first.
        s = problem.permute(problem.identity(left + t.legs[:1] + right), order)
        k.add(Known(wider, Inference("square", [s, n, [known.step]]), True, whiskered=True))
    else:
        context = problem.contract([], (0, 1, *inputs, *outputs), wires)
        k.add(Known(wider, substitute(wider.legs, [(known.step, context)]), whiskered=True), n)


def cancel_wires(k: Knowledge) -> None:
    """dim V = 0 gives id = 0. If dim V is not zero, t ⊗ id = 0 gives t = 0."""
    problem = k.problem
    for leg, dim in enumerate(problem.dims):
        wire = problem.identity((leg,))
        if wire.terms and not is_number(dim) and (zero := k.zero(dim.times(-1))):
            k.add(Known(wire, Inference("cancel", [wire, 0, [], zero]), whiskered=True), 1)
    for known in list(k.known):
        if peeled := k.peeled(known):
            k.add(peeled)


def by_zero_leg(k: Knowledge, t: Polynomial) -> Inference | None:
    """A proof that a tensor is zero, because one of its legs is."""
    problem, count = k.problem, len(t.legs)
    for i, leg in enumerate(t.legs):
        if not k.system.reduce(ONE, (leg,)) and (step := k.zero(problem.identity((leg,)), 1)):
            output = (i, count, *span(0, i), count, *span(i + 1, count - i - 1))
            context = problem.contract([(t, span(0, count))], output, {count: leg})
            return substitute(t.legs, [(step, context)])
    return None

"""Facts that come from the shape of the spaces: wires, direct sums, data and traces."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from gelfand.errors import TooLarge
from gelfand.proof.kernel.components import Expansion
from gelfand.proof.kernel.diagrams import Labels
from gelfand.proof.kernel.tensors import Tensor, combination
from gelfand.proof.kernel.theory import is_number
from gelfand.proof.search.alphabet import ONE, Letter, Poly, R, minus, times, total, word
from gelfand.proof.search.knowledge import Arrow, Knowledge, Known
from gelfand.proof.search.rewriting import Equation
from gelfand.proof.search.steps import Step, substitute
from gelfand.terms.legs import Union
from gelfand.terms.wiring import span

_COMPUTE_WORK = 150_000
_SMALL = 6  # the largest dimension in which an abstract map is compared entry by entry
_MAX_SUMMANDS = 16
_MAX_LETTERS = 80


def _boxes(t: Tensor) -> set[int]:
    return {box for factors, _ in t.terms for box, _ in factors}


def _summed_legs(k: Knowledge, t: Tensor) -> list[int]:
    """The legs of which a tensor mentions a summand or a coordinate."""
    boxes = [k.problem.boxes[box] for box in sorted(_boxes(t))]
    legs = [leg for box in boxes if box.kind == "data" for leg in box.legs]
    legs += [box.legs[-1] for box in boxes if box.kind == "injection"]
    return list(dict.fromkeys(legs))


def by_components(k: Knowledge, t: Tensor) -> Step | None:
    """A proof that a tensor is zero entry by entry, along the legs where that can be tried."""
    problem = k.problem
    small = [i for i, leg in enumerate(problem.legs) if type(leg.dim) is int and leg.dim <= _SMALL]
    unions = [i for i, leg in enumerate(problem.legs) if isinstance(leg, Union)]
    summed = _summed_legs(k, t)
    choices = [sorted({*summed, *unions}) if summed else [], sorted({*summed, *unions, *small})]
    functions = any(b.kind == "scalar" and not b.about.is_Symbol for b in problem.boxes)
    for legs in dict.fromkeys(map(tuple, choices)):
        if (legs or functions) and k.is_new("components", t, legs):
            components = Expansion(problem, legs, min(_COMPUTE_WORK, problem.work))
            try:
                if components.vanishes(t):
                    return Step("compute", [t, legs])
            except TooLarge:
                pass
            problem.spend(components.spent // 2)
    return None


def direct_sums(k: Knowledge) -> None:
    """Σ ιₖ ιₖᵀ = 1 for each direct sum whose summands are mentioned."""
    problem = k.problem
    tensors = [fact.tensor for fact in (*problem.facts, *problem.goals)]
    mentioned = sorted({box for t in tensors for box in _boxes(t) if box in problem.injections})
    for leg in dict.fromkeys(problem.boxes[box].legs[-1] for box in mentioned):
        injections = problem.summands(leg)
        if injections and len(injections) <= _MAX_SUMMANDS:
            turned = [problem.transpose(t, len(t.legs) - 1) for t in injections]
            whole = combination([(1, problem.square(t, 1, [])) for t in turned], (leg, leg))
            t = whole - problem.identity((leg,))
            k.add(Known(t, Step("compute", [t, [leg]])), 1)


def cayley_hamilton(k: Knowledge, count: int) -> None:
    """Each short word on a space of dimension up to 3 satisfies its characteristic polynomial."""
    for space in k.objects():
        dim = k.problem.legs[space[0]].dim if len(space) == 1 else None
        for f in k.words(space, count, 2)[1:] if type(dim) is int and dim <= 3 else ():
            if f.target == space:
                p = ONE  # by the recurrence of Faddeev and LeVerrier
                for n in range(1, k.problem.legs[space[0]].dim + 1):
                    p = times(f.poly, p)
                    p = total([(1, p), (Fraction(-1, n), k.alphabet.close(p, space))])
                t = k.tensor(f._replace(poly=p))
                if not k.zero(t, 1) and (step := by_components(k, t)):
                    k.add(Known(t, step), 1)


def data_relations(k: Knowledge) -> None:
    """The linear relations among the words of up to two letters of small data."""
    problem, letters = k.problem, k.alphabet.letters

    def is_data(letter: Letter) -> bool:
        boxes = [problem.boxes[box] for box in _boxes(letter.tensor)]
        return bool(boxes) and all(b.kind == "data" and b.about[1] is not None for b in boxes)

    names = [name for name, letter in letters.items() if is_data(letter)][:12]
    words = [("", space) for space in dict.fromkeys(letters[a].source for a in names)]
    words += [(a, letters[a].source) for a in names]
    words += [(a + b, letters[a].source) for a, b in _composable(k, names)]
    legs = sorted({leg for a in names for leg in letters[a].tensor.legs})
    legs += [i for i, leg in enumerate(problem.legs) if isinstance(leg, Union)]
    components = Expansion(problem, legs, min(_COMPUTE_WORK, problem.work))
    bases: dict[tuple[Labels, int], list[tuple[Tensor, Tensor]]] = {}
    try:
        for w, source in words:
            if k.system.reduce(word(w), source) == word(w):
                t = k.alphabet.write(word(w), source, k.alphabet.target(w, source))
                basis = bases.setdefault((t.legs, len(source)), [])
                if relation := _dependence(t, components.expand(t), basis):
                    k.add(Known(relation, Step("compute", [relation, legs])), len(source))
    except TooLarge:
        pass
    problem.spend(components.spent // 2)


def _dependence(t: Tensor, entries: Tensor, basis: list[tuple[Tensor, Tensor]]) -> Tensor | None:
    """One step of elimination: a combination with no entries, or None and a longer basis."""
    for earlier, theirs in basis:
        pivot = max(theirs.terms)
        c = Fraction(entries.terms.get(pivot, 0)) / theirs.terms[pivot]
        t, entries = t - earlier.times(c), entries - theirs.times(c)
    if not entries.terms:
        return t
    basis.append((t, entries))
    return None


def _composable(k: Knowledge, names: list[str]) -> Iterator[tuple[str, str]]:
    letters = k.alphabet.letters
    return ((a, b) for a, b in product(names, names) if letters[a].target == letters[b].source)


def _core_letters(k: Knowledge) -> list[str]:
    """The letters between the objects that the stated facts and the goals pass through."""
    letters = k.alphabet.letters
    stated = [k.arrow(f.tensor) for f in (*k.goals, *k.problem.facts)]
    words = [
        w
        for f in stated
        for m in f.poly
        for w in (m[1], *(v for s in m[2] for v in k.alphabet.cycles[s][:1]))
    ]
    core = {end for w in words for a in set(w) for end in (letters[a].source, letters[a].target)}
    return [a for a, f in letters.items() if core.issuperset((f.source, f.target))][:_MAX_LETTERS]


def wiring(k: Knowledge) -> None:
    """Words that are the same diagram: the interchange law, and products of injections."""
    letters = k.alphabet.letters
    if all(letter.plain for letter in letters.values()) or not k.is_new("wires", len(k.known)):
        return
    _whisker(k, _core_letters(k))
    names = _core_letters(k)
    pairs = [a + b for a, b in _composable(k, names) if not (letters[a].plain and letters[b].plain)]
    for w in [*names, *pairs]:
        source, target = letters[w[0]].source, letters[w[-1]].target
        if (source or target) and k.is_new("wiring", w):
            other = k.alphabet.read(k.alphabet.write(word(w), source, target), len(source))
            k.system.learn(Equation(minus(word(w), other), source, target, None))


def _whisker(k: Knowledge, names: list[str]) -> None:
    """Each fact beside the bare wires that one of its boxes is seen beside."""
    problem = k.problem
    beside: dict[tuple[Labels, Labels], set[int]] = {}
    for letter in map(k.alphabet.letters.__getitem__, names):
        ((factors, output),) = letter.tensor.terms
        inputs = output[: len(letter.source)]
        touched = [i for i, label in enumerate(inputs) if factors and label in factors[0][1]]
        if len(factors) == 1 and 0 < len(touched) < len(inputs):
            sides = (letter.source[: touched[0]], letter.source[touched[-1] + 1 :])
            beside.setdefault(sides, set()).add(factors[0][0])
    wide = {letter.source for letter in k.alphabet.letters.values() if len(letter.source) == 2}
    for t, step, positive, _ in list(k.known):
        if len(t.legs) == 2 and not positive and t.legs in wide:
            k.add(Known(t, step), 0)
        for (left, right), boxes in beside.items():
            if len(t.legs) == 2 and boxes & _boxes(t) and k.is_new("whisker", t, left, right):
                a, b = len(left), len(right)
                wires = dict(enumerate(t.legs + left + right))
                inputs, outputs = ((*span(2, a), end, *span(2 + a, b)) for end in (0, 1))
                wider = problem.contract([(t, (0, 1))], inputs + outputs, wires)
                if positive:
                    s = problem.permute(problem.identity(left + t.legs[:1] + right), _front(a, b))
                    k.add(Known(wider, Step("square", [s, a + b + 1, [step]]), True, True))
                else:
                    context = problem.contract([], (0, 1, *inputs, *outputs), wires)
                    k.add(
                        Known(wider, substitute(wider.legs, [(step, context)]), False, True),
                        a + b + 1,
                    )


def _front(a: int, b: int) -> Labels:
    """The order of the legs of an identity that brings output a before the other outputs."""
    count = a + b + 1
    return (*span(0, count), count + a, *span(count, a), *span(count + a + 1, b))


def dimensions(k: Knowledge) -> None:
    """A space of dimension zero has no wire, and one of another dimension can be cancelled."""
    problem = k.problem
    for leg, dim in enumerate(problem.dims):
        wire = problem.identity((leg,))
        if wire.terms and not is_number(dim) and (zero := k.zero(dim.times(-1))):
            k.add(Known(wire, Step("cancel", [wire, 0, [], zero]), False, True), 1)
    for known in list(k.known):
        if peeled := k.peeled(known):
            k.add(peeled)


def on_no_wire(k: Knowledge, t: Tensor) -> Step | None:
    """A proof that a tensor is zero, because one of its legs is."""
    problem, count = k.problem, len(t.legs)
    for i, leg in enumerate(t.legs):
        if not k.system.reduce(ONE, (leg,)) and (step := k.zero(problem.identity((leg,)), 1)):
            output = (i, count, *span(0, i), count, *span(i + 1, count - i - 1))
            return substitute(
                t.legs, [(step, problem.contract([(t, span(0, count))], output, {count: leg}))]
            )
    return None


def nilpotents(k: Knowledge, count: int) -> None:
    """The trace of a short word or a written sum is zero if one of its first powers is."""
    maps = [f for space in filter(None, k.objects()) for f in k.words(space, count, 2)[1:]]
    for f in [*maps, *(k.arrow(t) for t in list(k.problem.sums)[:count] if len(t.terms) <= 3)]:
        if f.source != f.target or not k.system.normal(k.alphabet.close(f.poly, f.source), R):
            continue
        power = f
        for exponent in range(2, 6):
            power = k.then(power, f)
            if not power.poly:
                t = k.tensor(f)
                whole = k.tensor(f._replace(poly=times(*[f.poly] * exponent)))
                if zero := k.zero(whole, len(f.source)):
                    k.add(Known(k.problem.trace(t), Step("nilpotent", [t, exponent, zero])))
            if not 0 < len(power.poly) <= 8:
                break


def has_traces(k: Knowledge, polys: list[Poly]) -> bool:
    """Whether a trace or a dimension occurs in these polynomials."""
    alphabet = k.alphabet
    dims = {box for dim in k.problem.dims for box in _boxes(dim)}
    return any(
        any(alphabet.letters[w[0]].source for w in alphabet.cycles[s])
        or (not alphabet.cycles[s] and dims & _boxes(alphabet.scalar(s)))
        for p in polys
        for m in p
        for s in m[2]
    )


def traces(k: Knowledge, length: int, count: int) -> None:
    """The traces of the equations, each closed by the short words that lead back."""
    rules = [*k.written, *sorted(k.system.equations(), key=lambda rule: rule.lead[0])]
    words: dict[Labels, list[Arrow]] = {}
    for rule in rules[:count]:
        if rule.source and rule.target and not rule.is_scalar:
            if rule.target not in words:
                words[rule.target] = k.words(rule.target, count, length)
            for back in words[rule.target]:
                ((_, w, _),) = back.poly
                if back.target == rule.source and k.is_new("trace", rule, w):
                    k.system.learn(k.system.traced(k.system.multiple("", rule, w)))

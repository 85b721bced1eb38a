"""Evaluation: doing at once the arithmetic that makes a term smaller, and no more.

`simplify` keeps work on data from piling up. It leaves standing whatever would grow if it were
multiplied out: wires, tensor products, projections, inverses. `realize` gives all the entries.
"""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from weakref import WeakSet

import numpy as np

from gelfand.errors import InvalidData, TooLarge
from gelfand.evaluate import intake
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.data import computed, entries_in, held, view
from gelfand.evaluate.networks import contraction, dense
from gelfand.evaluate.networks.replay import remember
from gelfand.evaluate.primitives import Projector
from gelfand.numerics.domains import CONSTANTS, EXPRESSIONS, FLOATS, RATIONALS, join, require_room
from gelfand.numerics.float64 import in_range, require_finite
from gelfand.numerics.protocol import Array
from gelfand.terms import wiring
from gelfand.terms.legs import Leg, Legs, shape, size
from gelfand.terms.nodes import Blocks, Data, Factor, Labels, Network, Sum, Term, children
from gelfand.terms.separate import common_wires, components, is_identity
from gelfand.walk import postorder

MAX_LAZY_DEPTH = 60  # Contraction recurses into nested terms, within Python's stack.
MAX_LAZY_FACTORS = 200  # It compares all pairs of neighbours at each step.
_SMALL = 2**12  # entries that are always worth multiplying out
_HEAVY = 64  # nodes beyond which a term is traded for a matrix...
_MODERATE = 2**22  # ...of at most this many entries

_simple: WeakSet[Term] = WeakSet()

_MANY = 2**16  # entries beyond which an exact map is multiplied out in floats, if floats are wanted


def realize(term: Term) -> Data:
    """All the entries of a term."""
    if isinstance(term, Data):
        return term
    if not term.facts.concrete:
        need = "values" if term.facts.abstract else "a number for each dimension"
        raise InvalidData(f"this needs data, and the expression is abstract: give {need} with subs")
    return remember(contraction.entries(term), term)


def then(f: Term, g: Term, count: int) -> Term:
    """f ; g, simplified. Plain matrices and scalars, the usual case, need no planning."""
    if type(f) is Data and type(g) is Data:
        a, b = f.array, g.array
        is_product, work = count == 1 and a.ndim <= 2 and b.ndim <= 2, a.size * b.size
        is_small = is_product and (
            work <= _SMALL or work <= len(b) ** 2 * max(_SMALL, a.size, b.size)
        )
        if is_small or count == a.ndim == 0:
            return dense.product(f, g)
    if type(f) is Projector and type(g) is Projector and 2 * count == len(f.legs):
        is_same = f.of is g.of and f.metric is g.metric and f.split == g.split
        if is_same and f.complement == g.complement and f.facts.concrete:
            return f
    return simplify(wiring.then(f, g, count))


def through(term: Term, form: Term | None) -> Term:
    """The last legs of a tensor, lowered or raised by a metric. None is the standard one."""
    return term if form is None else then(term, form, len(form.legs) // 2)


def transpose(term: Term, split: int) -> Term:
    """The transpose, simplified. That of given data is a view of the same array."""
    if type(term) is not Data or not rounding.is_given(term):
        return simplify(wiring.transpose(term, split))
    order = [*range(split, len(term.legs)), *range(split)]
    return view(term, term.array.transpose(order), term.legs[split:] + term.legs[:split])


def divide(term: Term, divisor: Data) -> Term:
    """term / divisor, for a divisor that is not zero. Floats round once."""
    if isinstance(term, Data) and join(term.domain, divisor.domain) is FLOATS:
        quotient = in_range(np.divide, *(entries_in(FLOATS, t) for t in (term, divisor)))
        product = wiring.outer(term, reciprocal(divisor))
        return remember(computed(quotient, term.legs, FLOATS, [term, divisor]), product)
    return simplify(wiring.outer(term, reciprocal(divisor)))


def reciprocal(data: Data) -> Data:
    """1 / x for each entry x, and 0 for 0."""
    domain, where = data.domain, data.array != 0

    def inverted(array: Array) -> Array:
        return np.asarray(np.divide(domain.one, array, out=data.array.copy(), where=where))

    result = computed(domain.compute(inverted, data.array), data.legs, domain, [data])
    if needed := domain.nonzero_provided(data.array):
        return replace(result, conditions=result.conditions | needed)
    return result if domain.is_exact else rounding.remember_function(result, inverted, data)


def simplify(term: Term) -> Term:
    """An equal term, with the cheap arithmetic done. An abstract one is left as written."""
    if isinstance(term, Sum) and term.terms and all(type(t) is Data for _, t in term.terms):
        return remember(contraction.entries(term), term)
    if not isinstance(term, Network | Sum | Blocks) or term.facts.abstract or term in _simple:
        return term
    if not term.facts.sized and term.facts.weight > MAX_LAZY_FACTORS:
        return term
    match term:
        case Network():
            result = _network(term)
        case Sum():
            result = _sum(term)
        case Blocks():
            parts = tuple((i, simplify(part)) for i, part in term.parts)
            result = _if_smaller(Blocks(term.leg, parts, term.rest), slack=2)
    if isinstance(result, Network | Sum | Blocks):
        long = isinstance(result, Network) and len(result.factors) > MAX_LAZY_FACTORS
        if result.facts.sized and (long or result.facts.depth > MAX_LAZY_DEPTH):
            raise TooLarge(
                f"maps too large to multiply out can be nested {MAX_LAZY_DEPTH} deep and composed "
                f"{MAX_LAZY_FACTORS} at a time. Apply them to a vector one after another."
            )
        _simple.add(result)
    return result


def is_zero(term: Term) -> bool:
    """Whether it is zero as written."""
    return isinstance(term, Sum) and not term.terms


def _if_smaller(term: Term, slack: int = 1) -> Term:
    """Its entries, when they take no more room than it does."""
    if not term.facts.concrete:
        return term
    needed = size(term.legs)
    if needed <= 1 or (term.facts.weight > _HEAVY and needed <= _MODERATE):
        return realize(term)
    return realize(term) if needed <= slack * held(term) else term


def _sum(term: Sum) -> Term:
    coefficients: dict[Term, Fraction | int] = {}
    for c, written in term.terms:
        simple = simplify(written)
        for d, t in simple.terms if isinstance(simple, Sum) else ((1, simple),):
            coefficients[t] = coefficients.get(t, 0) + c * d
    if not coefficients:
        return wiring.zero(term.legs)
    cores, labels, output = common_wires(list(coefficients))
    if labels == output:
        return _combination(tuple((c, t) for t, c in coefficients.items()), term.legs)
    terms = tuple(zip(coefficients.values(), map(simplify, cores), strict=True))
    core = _combination(terms, cores[0].legs)
    legs = {i: term.legs[i] for i in output}
    return wiring.flatten(wiring.relabelled([(core, labels)], output, legs))


def _combination(terms: tuple[tuple[Fraction | int, Term], ...], legs: Legs) -> Term:
    """The sum, where 1 − P is again a projection, with a known rank and accurate residuals."""
    match sorted(terms, key=lambda term: term[0]):
        case [(-1, Projector() as onto), (1, Network() as wires)] if is_identity(wires):
            return replace(onto, complement=not onto.complement)
    return _if_smaller(Sum(terms, legs))


def _network(term: Network) -> Term:
    net = wiring.flatten(term)
    if not all(isinstance(t, Data) for t, _ in net.factors):
        simple = tuple((simplify(t), labels) for t, labels in net.factors)
        if any(is_zero(t) for t, _ in simple) and not _has_assumptions(net):
            return wiring.zero(net.legs)
        net = wiring.flatten(Network(simple, net.output, net.wires))
    pieces, output = _without_loops(net), net.output
    while step := _cheapest(pieces, net):
        merged = realize(wiring.network([pieces[k] for k in step.members], step.keep))
        pieces = [p for k, p in enumerate(pieces) if k not in step.members]
        pieces.append((merged, step.keep))
    pieces = _scalars_absorbed(_tensor_factors(pieces, net))
    if len(pieces) == 1 and sorted(pieces[0][1]) == sorted(output) == sorted(set(output)):
        only, labels = pieces[0]
        moved = wiring.permute(only, [labels.index(i) for i in output])
        return realize(moved) if isinstance(only, Data) else moved
    return wiring.relabelled(pieces, output, _legs_used(pieces, output, net))


def _has_assumptions(net: Term) -> bool:
    """An inverse over unknown dimensions assumes something, even when multiplied by zero."""
    return not all(isinstance(t, Data | Network | Sum | Blocks) for t in postorder(net, children))


def _cheapest(pieces: list[Factor], net: Network) -> contraction.Contraction | None:
    """The best of the contractions whose result is small, or no larger than an operand."""
    if len(pieces) < 2:
        return None
    sizes = [t.array.size if isinstance(t, Data) else 0 for t, _ in pieces]
    steps = contraction.steps(pieces, net.output, net.wires)
    cheap = (s for s in steps if s.size <= max(_SMALL, *(sizes[k] for k in s.members)))
    return min(cheap, default=None)


def _legs_used(pieces: list[Factor], output: Labels, net: Network) -> dict[int, Leg]:
    return {i: net.wires[i] for labels in (*(p[1] for p in pieces), output) for i in labels}


def _without_loops(net: Network) -> list[Factor]:
    used = _legs_used(list(net.factors), net.output, net)
    loops = tuple(leg for i, leg in enumerate(net.wires) if i not in used)
    return [*net.factors, (intake.scalar(size(loops)), ())] if loops else list(net.factors)


def _tensor_factors(pieces: list[Factor], net: Network) -> list[Factor]:
    """Each connected part of the network, as data where that is smaller."""
    joined = components(pieces)
    groups: dict[int, list[Factor]] = {}
    for k, piece in enumerate(pieces):
        groups.setdefault(joined.find(piece[1][0]) if piece[1] else -1 - k, []).append(piece)
    result: list[Factor] = []
    for group in groups.values():
        visible = tuple(dict.fromkeys(i for _, labels in group for i in labels if i in net.output))
        if len(group) > 1 or group[0][1] != visible:
            merged = _if_smaller(wiring.network(group, visible))
            group = [(merged, visible)] if isinstance(merged, Data) else group
        result += group
    return result


def _scalars_absorbed(pieces: list[Factor]) -> list[Factor]:
    """Arrays of one entry are multiplied into the smallest other array."""
    arrays = sorted((p for p in pieces if isinstance(p[0], Data)), key=lambda p: size(p[0].legs))
    count = sum(size(term.legs) <= 1 for term, _ in arrays) + 1
    if min(count, len(arrays)) < 2:
        return pieces
    labels = tuple(dict.fromkeys(i for _, own in arrays[:count] for i in own))
    product = realize(wiring.network(arrays[:count], labels))
    return [(product, labels), *arrays[count:], *(p for p in pieces if not isinstance(p[0], Data))]


def as_floats(term: Term) -> Array:
    """The entries of a term, in a new array of floats."""
    if term.facts.domain in (RATIONALS, CONSTANTS) and size(term.legs) > _MANY:
        term = wiring.outer(intake.scalar(1.0), term)
    data = realize(term)
    if data.domain.has_symbols:
        raise InvalidData("these entries have symbols in them; use subs, or to_sympy()")
    return require_finite(np.array(data.domain.approximate(data.array)))


def as_expressions(term: Term) -> Array:
    """The entries of a term, as SymPy's."""
    require_room(shape(term.legs), EXPRESSIONS)
    return EXPRESSIONS.convert(realize(term).array)

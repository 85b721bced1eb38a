"""Counting dimensions: the rank of Σ xᵢ fᵢ yᵢ is at most the sum of the ranks of the fᵢ.

A rank is the trace of an idempotent. Where the bound is attained, the parts are independent: so a
one-sided inverse between spaces of one dimension is two-sided, and Cochran's theorem holds.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from gelfand.proof.kernel.tensors import Polynomial, Rational
from gelfand.proof.search.alphabet import ONE, UNIT, Poly, minus, scaled, times, total, word
from gelfand.proof.search.inferences import Inference
from gelfand.proof.search.knowledge import LAST, SECOND, Knowledge, PolyMap, up_to_scale
from gelfand.proof.search.rewriting import ratio
from gelfand.proof.search.tactics.cone import conic_combination

_MAX_PARTS = 8  # terms of a sum, and letters of a word: n parts have n² relations
_MAX_LETTERS, _MAX_SUMS = 30, 20  # that are squared, to see if they are idempotent
# The ways to write one map grow as a product of choices, so only the first are taken.
_MAX_WRITTEN, _MAX_SEARCHED = 12, 60


class Ranked(NamedTuple):
    """A map with an inner inverse. Their composite is an idempotent whose trace is its rank."""

    map: PolyMap
    inverse: PolyMap


class Summand(NamedTuple):
    """x · through · y."""

    x: PolyMap
    through: Ranked
    y: PolyMap


def _scaled(f: PolyMap, c: Rational) -> PolyMap:
    return f._replace(poly=scaled(c, f.poly))


def _ranked(k: Knowledge) -> list[Ranked]:
    """The identities, the maps with inverses, and the idempotents in sight."""
    pairs = [(PolyMap(ONE, space, space),) * 2 for space in k.objects()]
    inverses = [(f, g) for f, g in k.inverses() if f.source or f.target]
    pairs += inverses + [(k.transposed(f), k.transposed(g)) for f, g in inverses]
    candidates = [a.complement(b) for f, g in inverses for a, b in ((f, g), (g, f))]
    candidates += [f for space in k.objects() for f in k.words(space, _MAX_LETTERS, 1)]
    candidates += [k.arrow(t) for t in list(k.problem.sums)[:_MAX_SUMS]]
    for f in candidates:
        if f.source == f.target and k.then(f, f) == k.normal(f):
            pairs.append((f, PolyMap(ONE, f.source, f.source)))
    found: dict[Hashable, Ranked] = {}
    for f, g in pairs:
        if (reduced := k.normal(f).poly) and k.then(f, g, f).poly == reduced:
            found.setdefault((up_to_scale(f.poly), f.source, f.target), Ranked(f, g))
    return list(found.values())


def _as_written(k: Knowledge, whole: Ranked, ranked: Sequence[Ranked]) -> Iterator[list[Summand]]:
    """The map as its own sum of words or by an equation, each word through a ranked map."""
    f, sums = whole.map, [whole.map.poly]
    for equation in k.written if len(f.poly) == 1 else ():
        ((m, c),) = f.poly.items()
        if m in equation.poly and (equation.source, equation.target) == (f.source, f.target):
            sums.append(total([(1, f.poly), (-ratio(c, equation.poly[m]), equation.poly)]))
    for p in sums:
        options = []
        for (_, w, s), c in p.items():
            own = []
            for through in ranked:
                (_, v, t), e = next(iter(through.map.poly.items()))
                places = range(len(w) + 1) if len(through.map.poly) == 1 and not t else ()
                for n in places:
                    at = k.alphabet.target(w[:n], f.source)
                    inside = through is not whole or (not v and 0 < n < len(w))
                    if inside and w.startswith(v, n) and at == through.map.source:
                        x = _scaled(PolyMap(word(w[:n], s), f.source, at), ratio(c, e))
                        y = PolyMap(word(w[n + len(v) :]), through.map.target, f.target)
                        own.append(Summand(x, through, y))
                        break
            options.append(sorted(own, key=lambda part: -max(part.through.map.poly)[0]))
        if len(options) <= _MAX_PARTS:
            yield from map(list, islice(product(*options), _MAX_WRITTEN))


def _factored_identities(
    k: Knowledge, ranked: Sequence[Ranked]
) -> Iterator[tuple[Ranked, list[Summand]]]:
    """Equations that say x y = 1 for sums x and y, as A + B = A B does."""
    units = {f.map.source: f for f in ranked if f.map.poly == ONE}
    for equation in k.written:
        (_, w, _), source = equation.lead, equation.source
        terms, is_short = equation.poly.items(), max(len(equation.poly), len(w)) <= _MAX_PARTS
        if source != equation.target or len(terms) <= 2 or not is_short:
            continue
        for n in range(1, len(w)):
            head, tail, middle = w[:n], w[n:], k.alphabet.target(w[:n], source)
            t = len(tail)
            x = {(m - t, v[:-t], s): c for (m, v, s), c in terms if v.endswith(tail)}
            y = {(m - n, v[n:], s): c for (m, v, s), c in terms if v.startswith(head)}
            both = k.system.normal(times(x, y), source)
            if both.keys() == ONE.keys() and source in units and middle in units:
                first = _scaled(PolyMap(x, source, middle), ratio(1, both[0, "", ""]))
                yield units[source], [Summand(first, units[middle], PolyMap(y, middle, source))]


def _searched(
    k: Knowledge, whole: Ranked, ranked: Sequence[Ranked], size: int
) -> Iterator[list[Summand]]:
    """The map as one or two terms x f y, for short words x and y."""
    f = k.normal(whole.map)
    table: dict[Hashable, list[tuple[Poly, Summand]]] = {}
    starts = [*k.words(f.source, size, 2)]
    ends = [k.transposed(y) for y in k.words(f.target, size, 2)]
    for through in ranked:
        for x in starts if through is not whole else ():
            if x.target == through.map.source and (first := k.then(x, through.map)).poly:
                for y in ends:
                    if y.source == first.target and (value := k.then(first, y).poly):
                        own = table.setdefault(up_to_scale(value), [])
                        if all(part.through is not through for _, part in own):
                            own.append((value, Summand(x, through, y)))

    def matches(p: Poly) -> Iterator[Summand]:
        for value, part in table.get(up_to_scale(p), ()):
            yield part._replace(x=_scaled(part.x, ratio(p[max(p)], value[max(p)])))

    yield from ([part] for part in matches(f.poly))
    for value, part in [entry for own in table.values() for entry in own]:
        for c in {ratio(f.poly[m], e) for m, e in value.items() if m in f.poly}:
            term = part._replace(x=_scaled(part.x, c))
            yield from ([term, other] for other in matches(total([(1, f.poly), (-c, value)])))


def _idempotent(k: Knowledge, f: Ranked) -> tuple[Polynomial, Inference] | None:
    count = len(f.map.source)
    e = k.alphabet.write(times(f.map.poly, f.inverse.poly), f.map.source, f.map.source)
    step = k.zero(k.problem.then(e, e, count) - e, count)
    return (e, step) if step else None


def _slack(k: Knowledge, whole: Ranked, parts: Sequence[Summand]) -> Poly:
    """The ranks of the parts, less that of the whole."""
    signed = [(-1, whole), *((1, part.through) for part in parts)]
    traces = [(c, k.alphabet.close(times(f.poly, g.poly), f.source)) for c, (f, g) in signed]
    return k.system.normal(total(traces), UNIT)


def _count(k: Knowledge, whole: Ranked, parts: Sequence[Summand]) -> None:
    """Learn the bound, or what follows from its being attained."""
    slack = _slack(k, whole, parts)
    pieces = [(tuple(p.x.poly.items()), tuple(p.through.map.poly), tuple(p.y.poly)) for p in parts]
    if not k.is_new("rank", bool(slack), tuple(whole.map.poly), *pieces):
        return
    problem, source = k.problem, whole.map.source
    backs = [times(p.through.map.poly, p.y.poly, whole.inverse.poly) for p in parts]
    entries = []  # the pairs of parts whose independence is news
    for (i, back), (j, part) in product(enumerate(backs), enumerate(parts)) if not slack else ():
        unit = times(part.through.map.poly, part.through.inverse.poly)
        entry = times(back, whole.map.poly, whole.inverse.poly, part.x.poly, unit)
        if k.system.normal(minus(entry, unit if i == j else {}), parts[i].x.target):
            entries.append((i, j))
    if not slack and not entries:
        return
    units = [u for f in (whole, *(part.through for part in parts)) if (u := _idempotent(k, f))]
    if len(units) <= len(parts):
        return
    (e, _), arguments, into, out_of = units[0], [], [], []
    rest, bound = e, problem.trace(e).times(-1)
    for part, back, (f, step) in zip(parts, backs, units[1:], strict=True):
        x, y = k.tensor(part.x), k.alphabet.write(back, part.x.target, source)
        count = len(part.x.target)
        arguments.append((x, (f, step), y))
        into.append(problem.then(x, f, count))
        out_of.append(problem.then(f, y, count))
        rest, bound = rest - problem.then(into[-1], y, count), bound + problem.trace(f)
    zero = k.zero(rest, len(source))
    if zero and slack:
        k.add_bound(bound, Inference("rank", [units[0], arguments, zero, None]))
    elif zero and (tight := k.zero(bound.times(-1))):
        for i, j in entries:
            t = problem.then(problem.then(out_of[i], e, len(source)), into[j], len(source))
            step = Inference("rank", [units[0], arguments, zero, [i, j, tight]])
            k.add_zero(t - units[i + 1][0] if i == j else t, step, len(parts[i].x.target))


def count_ranks(k: Knowledge) -> None:
    """rank Σ xᵢ fᵢ yᵢ ≤ Σ rank fᵢ, for the sums that are written and some that are searched for."""
    # Searching is slow, so it starts early only if the statement speaks of ranks or traces.
    size = k.round.size if k.round >= (SECOND if k.has_traces(k.stated) else LAST) else 0
    scalar_goals = [f.poly for f in k.open.values() if f.source == f.target == UNIT]
    compare_ranks(k, size, scalar_goals if k.counts_dimensions() else None)


def compare_ranks(k: Knowledge, size: int, goals: Sequence[Poly] | None) -> None:
    """Compare the ranks in sight. Bounds are kept if they add up to zero or to a scalar goal.

    With None for the goals, only attained bounds are looked at. With size 0, only written sums.
    """
    ranked = _ranked(k)
    nothing = Ranked(PolyMap({}, UNIT, UNIT), PolyMap({}, UNIT, UNIT))
    if goals is None and not size:
        ranked = [f for f in ranked if f.map.poly == ONE]
    options = [(whole, parts) for whole in ranked for parts in _as_written(k, whole, ranked)]
    options += _factored_identities(k, ranked)
    for f in ranked:
        into, out_of = PolyMap({}, UNIT, f.map.source), PolyMap({}, f.map.target, UNIT)
        options.append((nothing, [Summand(into, f, out_of)]))  # 0 ≤ rank f
        if size:
            options += [(f, own) for own in islice(_searched(k, f, ranked, size), _MAX_SEARCHED)]
    slacks = [_slack(k, *option) for option in options]
    if goals is not None:
        chosen = {frozenset(slack.items()): j for j, slack in reversed(list(enumerate(slacks)))}
        columns = [slacks[j] for j in chosen.values()]
        known = [k.system.normal(b.poly, UNIT) for b in k.bounds if b.space == UNIT]
        columns += known
        targets = [scaled(c, k.system.normal(p, UNIT)) for p in goals for c in (1, -1)]
        targets += [scaled(-1, p) for p in known[:2]]  # to show that a hypothesis is tight
        zeros: list[Poly] = [{}] * 4  # Each finds another sum of bounds that are all attained.
        for target in [*filter(None, targets), *zeros]:
            for j in conic_combination(columns, target, k.problem.spend) or ():
                if j < len(chosen):
                    _count(k, *options[list(chosen.values())[j]])
                columns[j] = columns[j] if target else {}
    attained = [option for option, slack in zip(options, slacks, strict=True) if not slack]
    for option in attained[: 20 + 4 * size]:  # only some: each is multiplied out as tensors
        _count(k, *option)

"""Completion: equations between typed words become rules that rewrite them to a normal form.

An `Equation` is a polynomial known to be zero, and as a rule it rewrites its leading monomial.
Where two leading monomials overlap, the two results are subtracted, and what remains of this
S-polynomial is a new rule. The rules are also closed under transposition and applied inside
traces. Each use of a rule is recorded, so that every equation can give its proof. The amounts
passed to `spend` are rough measures of time.

References
    Knuth and Bendix, Simple word problems in universal algebras, 1970: critical pairs.
    Mora, An introduction to commutative and noncommutative Gröbner bases, Theoretical Computer
        Science 134, 1994: Buchberger's procedure on words, where it need not end.
    Chenavier, Hofstadler, Raab and Regensburger, Compatible rewriting of noncommutative polynomials
        for proving operator identities, ISSAC 2020: the same for maps with domains and codomains.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import count, islice
from typing import NamedTuple

from gelfand.proof.kernel.tensors import Polynomial, Rational
from gelfand.proof.search.alphabet import (
    CLOSED,
    THROUGH_UNIT,
    UNIT,
    Alphabet,
    Monomial,
    Object,
    Poly,
    commuted,
    merge,
    minus,
    times,
    total,
    word,
)
from gelfand.proof.search.inferences import Inference

_MAX_OVERLAP = 40  # the critical pairs of a longer word are far beyond the degree of any round
_MAX_CLOSING = 12  # scalars whose words may close a rule: the first are those of the statement


@dataclass(eq=False)
class Equation:
    """poly = 0. It is `scale` times the tensor that `step` proves, or its transpose."""

    poly: Poly
    source: Object
    target: Object
    step: Inference | None
    scale: Rational = 1
    transposed: bool = False
    retired: bool = False

    def __post_init__(self) -> None:
        self.lead: Monomial = max(self.poly, default=(0, "", ""))
        self.is_scalar = not self.source and not self.target and not self.lead[0]


class RuleUse(NamedTuple):
    """c · scalars · left · equation · right."""

    c: Rational
    scalars: str
    left: str
    equation: Equation
    right: str

    def poly(self) -> Poly:
        first = {(len(self.left), self.left, self.scalars): self.c}
        return times(first, self.equation.poly, word(self.right))


def _without(scalars: str, part: str) -> str | None:
    """The quotient of two strings of scalars, if there is one."""
    for s in part:
        if s not in scalars:
            return None
        scalars = scalars.replace(s, "", 1)
    return scalars


def ratio(a: Rational, b: Rational) -> Rational:
    """a / b, as an int where it is one."""
    q = Fraction(a, b)
    return q.numerator if q.denominator == 1 else q


class System:
    """Rules, and the consequences that wait to be examined."""

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.rules: dict[str, list[Equation]] = {}  # by the word that they rewrite
        self.version = 0  # how many rules have been added
        self._word_version = 0  # how many of them rewrite words
        self._on_scalar: dict[str, list[Equation]] = {}  # the rules on scalars, by their greatest
        self._on_empty: list[Equation] = []  # those that rewrite an identity
        self._mentions: dict[str, list[Equation]] = {}  # the rules with a scalar in their lead
        self._leads: dict[str, list[str]] = {}  # the leading words that occur in a word
        self._examined: dict[str, tuple[int, int]] = {}  # when each scalar was last rewritten
        self._applied: set[tuple[str, Equation, str]] = set()
        self._prefixes: dict[str, list[Equation]] = {}
        self._suffixes: dict[str, list[Equation]] = {}
        self._queue: list[tuple[int, int, Callable[[], Equation | None]]] = []
        self._arrivals = count()
        self._spend = alphabet.theory.spend

    def equations(self) -> list[Equation]:
        """The rules on words, oldest first."""
        return [*self._on_empty, *(rule for rules in self.rules.values() for rule in rules)]

    def _leads_in(self, w: str) -> list[str]:
        if w not in self._leads:
            self._leads[w] = [lead for lead in self.rules if lead in w]
            self._spend(1 + len(self.rules) * (40 + len(w)) // 2000)
        return self._leads[w]

    def _match(self, m: Monomial, c: Rational, source: Object) -> RuleUse | None:
        _, w, scalars = m
        for lead in self._leads_in(w):
            for rule in self.rules[lead]:
                if (rest := _without(scalars, rule.lead[2])) is not None:
                    left, _, right = w.partition(lead)
                    return RuleUse(c, rest, left, rule, right)
        for rule in self._on_empty:
            if (rest := _without(scalars, rule.lead[2])) is not None:
                stops = [source, *(self.alphabet.letters[name].target for name in w)]
                if rule.is_scalar or rule.source in stops:
                    n = 0 if rule.is_scalar else stops.index(rule.source)
                    return RuleUse(c, rest, w[:n], rule, w[n:])
        for s in scalars:
            for rule in self._on_scalar.get(s, ()):
                if (rest := _without(scalars, rule.lead[2])) is not None:
                    return RuleUse(c, rest, "", rule, w)
        return None

    def reduce(self, p: Poly, source: Object, uses: list[RuleUse] | None = None) -> Poly:
        """What is left when no rule applies. It is p less the uses, which are appended."""
        p, left_over = dict(p), {}
        while p:
            m = max(p)
            c = p.pop(m)
            if not c:
                continue
            bits = (c.numerator * c.denominator).bit_length()
            self._spend(1 + (type(c) is not int) + len(p) // 20 + bits // 16)
            if use := self._match(m, c, source):
                if uses is not None:
                    uses.append(use)
                _, scalars, left, rule, right = use
                skip, rewritten, c = rule.lead, rule.poly, -c
            elif closed := CLOSED.search(m[1]):
                scalars, left, right = m[2], m[1][: closed.start()], m[1][closed.end() :]
                skip, rewritten = m, self.alphabet.trace(closed.group(), UNIT)
            else:
                left_over[m] = c
                continue
            extra = len(left) + len(right)
            self._spend(len(rewritten) if type(c) is not int else 1 + len(rewritten) // 2)
            for own, e in rewritten.items():
                if own != skip:
                    new = (extra + own[0], left + own[1] + right, merge(scalars, own[2]))
                    p[new] = p.get(new, 0) + c * e
        return left_over

    def normal(self, p: Poly, source: Object, uses: list[RuleUse] | None = None) -> Poly:
        """`reduce`, having learnt what the rules say about each scalar that it meets."""
        while True:
            p = self.reduce(p, source, uses)
            before = self.version
            self.rewrite_scalars([s for m in p for s in m[2]])
            if self.version == before:
                return p

    def rewrite_scalars(self, scalars: list[str]) -> None:
        """Learn what the rules say about these scalars, and about those that they lead to."""
        cycles = self.alphabet.cycles
        while scalars:
            s = scalars.pop()
            stamp = (self._word_version, len(cycles[s]))
            if cycles[s] and self._examined.get(s) != stamp:
                self._examined[s] = stamp
                for relation in list(self._relations(s)):
                    scalars += [t for m in relation.poly for t in m[2]]
                    self._insert(self._reduced(relation, self.reduce))

    def _relations(self, s: str) -> Iterator[Equation]:
        """The trace of a rule, for each place around a scalar's word where one applies."""
        alphabet = self.alphabet
        for w in dict.fromkeys(v for own in alphabet.cycles[s] for v in (own, alphabet.flip(own))):
            source, uses = alphabet.letters[w[0]].source, list[RuleUse]()
            self._spend(6)
            may_reduce = self._leads_in(w) or self._on_empty
            rest = self.reduce(word(w), source, uses) if may_reduce else word(w)
            if uses:
                yield self.traced(self.derived(minus(word(w), rest), source, source, uses))
                if source and all(m[0] < len(w) for m in rest):
                    return  # It is now a combination of shorter ones.
            around = w + w[:-1]  # It has every rotation of w in it.
            leads = [v for v in self._leads_in(around) if len(v) <= len(w)]
            for rule in [rule for v in leads for rule in self.rules[v]]:
                start = around.find(rule.lead[1])
                is_done = rule.lead[1] in w and not rule.lead[2]
                if not is_done and (s, rule, w) not in self._applied:
                    self._applied.add((s, rule, w))
                    rotated = w[start:] + w[:start]
                    yield self.traced(self.multiple("", rule, rotated[rule.lead[0] :]))

    def traced(self, equation: Equation) -> Equation:
        """The trace of an equation from an object to itself."""
        source, theory = equation.source, self.alphabet.theory
        theory.spend(20)

        def arguments() -> list[object]:
            return [(), [(equation.step, theory.identity(source).times(equation.scale))]]

        step = equation.step and Inference("substitute", arguments)
        return Equation(self.alphabet.close(equation.poly, source), UNIT, UNIT, step)

    def _context(self, use: RuleUse, source: Object) -> Polynomial:
        """What the checker contracts the rule's tensor with, to get this use of it."""
        rule, alphabet = use.equation, self.alphabet
        if rule.is_scalar:
            t = alphabet.paths(use.scalars, (use.left + use.right, source))[0]
        else:
            sides = (use.left, source), (use.right, rule.target)
            t, (a, b, c, d) = alphabet.paths(use.scalars, *sides)
            t = alphabet.theory.permute(t, (c + b if rule.transposed else b + c) + a + d)
        return t.times(use.c * rule.scale)

    def derived(self, p: Poly, source: Object, target: Object, uses: list[RuleUse]) -> Equation:
        """The equation p, which is the sum of the uses."""

        def arguments() -> list[object]:
            cited = [(u.equation.step, self._context(u, source)) for u in uses if u.equation.step]
            return [source + target, cited]

        return Equation(p, source, target, Inference("substitute", arguments))

    def multiple(self, left: str, equation: Equation, right: str) -> Equation:
        """An equation between two words."""
        use, letters = RuleUse(1, "", left, equation, right), self.alphabet.letters
        source = letters[left[0]].source if left else equation.source
        return self.derived(use.poly(), source, self.alphabet.target(right, equation.target), [use])

    def _reduced(
        self, equation: Equation, reduce: Callable[[Poly, Object, list[RuleUse]], Poly]
    ) -> Equation:
        uses: list[RuleUse] = []
        p = reduce(equation.poly, equation.source, uses)
        if not uses or not p:
            return replace(equation, poly=p, retired=False)
        uses = [RuleUse(1, "", "", equation, ""), *(u._replace(c=-u.c) for u in uses)]
        return self.derived(p, equation.source, equation.target, uses)

    def _postpone(self, degree: int, make: Callable[[], Equation | None]) -> None:
        """Queue a consequence. Those of low degree are examined first."""
        heapq.heappush(self._queue, (degree, next(self._arrivals), make))

    def learn(self, equation: Equation) -> bool:
        """Add an equation now. Whether it says something new."""
        reduced = self._reduced(equation, self.normal)
        self._insert(reduced)
        return bool(reduced.poly)

    def advance(self, max_degree: int) -> bool:
        """Examine consequences up to a degree until one is new. Whether one was."""
        while self._queue and self._queue[0][0] <= max_degree:
            equation = heapq.heappop(self._queue)[2]()
            self._spend(10)
            if equation and self.learn(equation):
                return True
        return False

    def _insert(self, equation: Equation) -> None:
        if not equation.poly:
            return
        c = equation.poly[equation.lead]
        poly = {m: ratio(e, c) for m, e in equation.poly.items()} if c != 1 else equation.poly
        rule = replace(equation, poly=poly, scale=ratio(equation.scale, c))
        _, w, scalars = rule.lead
        self.version += 1
        for old in self._neighbours(rule):
            self._queue_inclusion(rule, old)
        for s in dict.fromkeys(scalars):
            self._mentions.setdefault(s, []).append(rule)
        if rule.is_scalar:
            home = self._on_scalar.setdefault(scalars[0], []) if scalars else self._on_empty
            home.append(rule)
            return
        self._word_version += 1
        self._leads.clear()
        (self.rules.setdefault(w, []) if w else self._on_empty).append(rule)
        mirror = self.alphabet.transpose(poly), rule.target, rule.source
        dual = Equation(*mirror, rule.step, rule.scale, not rule.transposed)
        self._postpone(0, lambda: dual)
        self._queue_overlaps(rule)

    def _neighbours(self, rule: Equation) -> list[Equation]:
        """The rules whose leading monomials may contain that of a new one, or lie in it."""
        _, w, scalars = rule.lead
        found = [old for v in self.rules if w in v or v in w for old in self.rules[v]] if w else []
        sharing = [old for s in scalars for old in self._mentions.get(s, ()) if not old.retired]
        found += [old for old in sharing if rule.is_scalar or old.is_scalar]
        self.alphabet.theory.work -= 8 + len(sharing) + (len(self.rules) // 10 if w else 0)
        return list(dict.fromkeys(found))

    def _queue_inclusion(self, rule: Equation, old: Equation) -> None:
        """One leading word lies in the other. A rule that the new one rewrites is retired."""
        inner, outer = (rule, old) if rule.lead[1] in old.lead[1] else (old, rule)
        if outer.is_scalar and not inner.is_scalar:
            inner, outer = outer, inner
        if inner is rule and _without(old.lead[2], rule.lead[2]) is not None:
            self._retire(old)
            return
        v, w = inner.lead[1], outer.lead[1]
        left, right = w.split(v, 1) if v else ("", w)
        self._queue_pair(RuleUse(1, "", "", outer, ""), RuleUse(-1, "", left, inner, right))

    def _retire(self, old: Equation) -> None:
        _, w, scalars = old.lead
        table, key = (self._on_scalar, scalars[:1]) if old.is_scalar else (self.rules, w)
        (table[key] if key else self._on_empty).remove(old)
        if key and not table[key]:
            del table[key]
            self._leads.clear()
        old.retired = True
        self._postpone(0, lambda: old)

    def _queue_overlaps(self, rule: Equation) -> None:
        """The end of one leading word begins another, or closes to a scalar."""
        _, w, scalars = rule.lead
        if len(w) > _MAX_OVERLAP:
            return
        for k in range(1, len(w)):
            self._prefixes.setdefault(w[:k], []).append(rule)
            self._suffixes.setdefault(w[k:], []).append(rule)
        for k in range(1, len(w)):
            for first, second, shared in (
                *((rule, other, len(w) - k) for other in self._prefixes.get(w[k:], ())),
                *((other, rule, k) for other in self._suffixes.get(w[:k], ()) if other is not rule),
            ):
                if not first.retired and not second.retired:
                    a, b = first.lead[1], second.lead[1]
                    ahead = RuleUse(1, "", "", first, b[shared:])
                    self._queue_pair(ahead, RuleUse(-1, "", a[:-shared], second, ""))
        if THROUGH_UNIT.search(w) or (scalars and not rule.source):
            for v in self._closing_words(rule.target):
                self._postpone(len(w) + len(v), partial(self._closed_by, rule, v))
        if not w:
            self._postpone(len(scalars), partial(self.traced, rule))

    def _closed_by(self, rule: Equation, w: str) -> Equation:
        """A rule followed by a word, with the scalars that this closes taken out."""
        equation, parts = self.multiple("", rule, w), []
        for (_, v, s), c in equation.poly.items():
            scalars = [self.alphabet.trace(closed, UNIT) for closed in CLOSED.findall(v)]
            parts.append((c, times(word(CLOSED.sub("", v), s), *scalars)))
        return replace(equation, poly=total(parts))

    def _closing_words(self, source: Object) -> list[str]:
        """Words from an object into ℝ: letters, and the ends of the words of the first scalars."""
        letters, cycles = self.alphabet.letters, self.alphabet.cycles
        first = islice(cycles.values(), _MAX_CLOSING)
        words = [w for own in first for w in own if not letters[w[0]].source]
        ends = [v[n:] for w in words for v in (w, self.alphabet.flip(w)) for n in range(1, len(v))]
        found = [w for w in dict.fromkeys([*letters, *ends]) if letters[w[0]].source == source]
        return [w for w in found if letters[w[-1]].target == UNIT]

    def _queue_pair(self, a: RuleUse, b: RuleUse) -> None:
        w = a.equation.lead[1] + a.right
        degree = len(w) + len(a.equation.lead[2]) + len(b.equation.lead[2])
        self.alphabet.theory.work -= 3
        self._postpone(degree, partial(self._s_polynomial, a, b, w))

    def _s_polynomial(self, a: RuleUse, b: RuleUse, w: str) -> Equation | None:
        """The two ways to rewrite one monomial, subtracted."""
        first, second = a.equation, b.equation
        if first.retired or second.retired:
            return None
        if a.right and any(not r.lead[2] for v in self._leads_in(w[1:-1]) for r in self.rules[v]):
            return None  # Buchberger's chain criterion
        s, t = Counter(first.lead[2]), Counter(second.lead[2])
        a = a._replace(scalars=commuted((t - s).elements()))
        b = b._replace(scalars=commuted((s - t).elements()))
        target = self.alphabet.target(a.right, first.target)
        return self.derived(total([(1, a.poly()), (1, b.poly())]), first.source, target, [a, b])

"""Buchberger's completion on typed words with commuting scalars, closed under transposition.

An `Equation` is a polynomial known to be zero, and as a rule it rewrites its greatest monomial.
`reduce` applies the rules. `normal` also applies them inside scalars, around the trace. Each use
of a rule is recorded, so that every equation can give its proof.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from gelfand.proof.kernel.tensors import Rational, Tensor
from gelfand.proof.search.alphabet import (
    CLOSED,
    THROUGH_R,
    Alphabet,
    Monomial,
    Object,
    Poly,
    R,
    merge,
    minus,
    times,
    total,
    word,
)
from gelfand.proof.search.steps import Step, substitute

MAX_OVERLAP = 40  # a longer word is rewritten, but not completed


@dataclass(eq=False)
class Equation:
    """poly = 0. It is `scale` times the tensor that `step` proves, transposed if `turned`."""

    poly: Poly
    source: Object
    target: Object
    step: Step | None
    scale: Rational = 1
    turned: bool = False
    retired: bool = False

    def __post_init__(self) -> None:
        self.lead: Monomial = max(self.poly, default=(0, "", ""))
        self.is_scalar = not self.source and not self.target and not self.lead[0]


class Use(NamedTuple):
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
        self._word_version = 0
        self._on_scalar: dict[str, list[Equation]] = {}
        self._on_empty: list[Equation] = []
        self._mentions: dict[str, list[Equation]] = {}  # the rules with a scalar in their lead
        self._found: dict[str, list[str]] = {}
        self._examined: dict[str, tuple[int, int]] = {}
        self._applied: set[tuple[str, Equation, str]] = set()
        self._prefixes: dict[str, list[Equation]] = {}
        self._suffixes: dict[str, list[Equation]] = {}
        self._waiting: list[tuple[int, int, Callable[[], Equation | None]]] = []
        self._tickets = 0
        self._spend = alphabet.theory.spend

    def equations(self) -> list[Equation]:
        """The rules on words, oldest first."""
        return [*self._on_empty, *(rule for rules in self.rules.values() for rule in rules)]

    def _leads_in(self, w: str) -> list[str]:
        if w not in self._found:
            self._found[w] = [lead for lead in self.rules if lead in w]
            self._spend(1 + len(self.rules) * (40 + len(w)) // 2000)
        return self._found[w]

    def _match(self, m: Monomial, c: Rational, source: Object) -> Use | None:
        _, w, scalars = m
        for lead in self._leads_in(w):
            for rule in self.rules[lead]:
                if (rest := _without(scalars, rule.lead[2])) is not None:
                    left, _, right = w.partition(lead)
                    return Use(c, rest, left, rule, right)
        for rule in self._on_empty:
            if (rest := _without(scalars, rule.lead[2])) is not None:
                stops = [source, *(self.alphabet.letters[name].target for name in w)]
                if rule.is_scalar or rule.source in stops:
                    n = 0 if rule.is_scalar else stops.index(rule.source)
                    return Use(c, rest, w[:n], rule, w[n:])
        for s in scalars:
            for rule in self._on_scalar.get(s, ()):
                if (rest := _without(scalars, rule.lead[2])) is not None:
                    return Use(c, rest, "", rule, w)
        return None

    def reduce(self, p: Poly, source: Object, uses: list[Use] | None = None) -> Poly:
        """What is left when no rule applies. It is p less the uses, which are appended."""
        p, left_over = dict(p), {}
        while p:
            m = max(p)
            c = p.pop(m)
            if not c:
                continue
            self._spend(
                1
                + (type(c) is not int)
                + len(p) // 20
                + (c.numerator * c.denominator).bit_length() // 16
            )
            if use := self._match(m, c, source):
                if uses is not None:
                    uses.append(use)
                _, scalars, left, rule, right = use
                skip, rewritten, c = rule.lead, rule.poly, -c
            elif closed := CLOSED.search(m[1]):
                scalars, left, right = m[2], m[1][: closed.start()], m[1][closed.end() :]
                skip, rewritten = m, self.alphabet.trace(closed.group(), R)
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

    def normal(self, p: Poly, source: Object, uses: list[Use] | None = None) -> Poly:
        """`reduce`, having learnt what the rules say about each scalar that it meets."""
        while True:
            p = self.reduce(p, source, uses)
            before = self.version
            self.settle([s for m in p for s in m[2]])
            if self.version == before:
                return p

    def settle(self, scalars: list[str]) -> None:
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
            source, uses = alphabet.letters[w[0]].source, list[Use]()
            self._spend(6)
            rest = (
                self.reduce(word(w), source, uses)
                if self._leads_in(w) or self._on_empty
                else word(w)
            )
            if uses:
                yield self.traced(self.derived(minus(word(w), rest), source, source, uses))
                if source and all(m[0] < len(w) for m in rest):
                    return  # It is now a combination of shorter ones.
            around = w + w[:-1]
            for rule in [
                r for v in self._leads_in(around) if len(v) <= len(w) for r in self.rules[v]
            ]:
                start = around.find(rule.lead[1])
                is_done = rule.lead[1] in w and not rule.lead[2]
                if not is_done and (s, rule, w) not in self._applied:
                    self._applied.add((s, rule, w))
                    yield self.traced(
                        self.multiple("", rule, (w[start:] + w[:start])[rule.lead[0] :])
                    )

    def traced(self, equation: Equation) -> Equation:
        """The trace of an equation from an object to itself."""
        source, theory = equation.source, self.alphabet.theory
        theory.spend(20)

        def arguments() -> list[object]:
            return [(), [(equation.step, theory.identity(source).times(equation.scale))]]

        step = equation.step and Step("substitute", arguments)
        return Equation(self.alphabet.close(equation.poly, source), R, R, step)

    def _context(self, use: Use, source: Object) -> Tensor:
        rule, alphabet = use.equation, self.alphabet
        if rule.is_scalar:
            t = alphabet.paths(use.scalars, (use.left + use.right, source))[0]
        else:
            t, (a, b, c, d) = alphabet.paths(
                use.scalars, (use.left, source), (use.right, rule.target)
            )
            t = alphabet.theory.permute(t, (c + b if rule.turned else b + c) + a + d)
        return t.times(use.c * rule.scale)

    def derived(self, p: Poly, source: Object, target: Object, uses: list[Use]) -> Equation:
        """The equation p, which is the sum of the uses."""

        def arguments() -> list[object]:
            cited = [(u.equation.step, self._context(u, source)) for u in uses if u.equation.step]
            return list(substitute(source + target, cited).arguments)

        return Equation(p, source, target, Step("substitute", arguments))

    def multiple(self, left: str, equation: Equation, right: str) -> Equation:
        """An equation between two words."""
        use, letters = Use(1, "", left, equation, right), self.alphabet.letters
        source = letters[left[0]].source if left else equation.source
        return self.derived(use.poly(), source, self.alphabet.target(right, equation.target), [use])

    def _reduced(
        self, equation: Equation, reduce: Callable[[Poly, Object, list[Use]], Poly]
    ) -> Equation:
        uses: list[Use] = []
        p = reduce(equation.poly, equation.source, uses)
        if not uses or not p:
            return replace(equation, poly=p, retired=False)
        uses = [Use(1, "", "", equation, ""), *(u._replace(c=-u.c) for u in uses)]
        return self.derived(p, equation.source, equation.target, uses)

    def postpone(self, degree: int, make: Callable[[], Equation | None]) -> None:
        """Queue a consequence. Those of low degree are examined first."""
        self._tickets += 1
        heapq.heappush(self._waiting, (degree, self._tickets, make))

    def learn(self, equation: Equation) -> bool:
        """Add an equation now. Whether it says something new."""
        reduced = self._reduced(equation, self.normal)
        self._insert(reduced)
        return bool(reduced.poly)

    def advance(self, max_degree: int) -> bool:
        """Examine consequences up to a degree until one is new. Whether one was."""
        while self._waiting and self._waiting[0][0] <= max_degree:
            equation = heapq.heappop(self._waiting)[2]()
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
            self._compare(rule, old)
        for s in dict.fromkeys(scalars):
            self._mentions.setdefault(s, []).append(rule)
        if rule.is_scalar:
            home = self._on_scalar.setdefault(scalars[0], []) if scalars else self._on_empty
            home.append(rule)
            return
        self._word_version += 1
        self._found.clear()
        (self.rules.setdefault(w, []) if w else self._on_empty).append(rule)
        mirror = self.alphabet.transpose(poly)
        turned = Equation(mirror, rule.target, rule.source, rule.step, rule.scale, not rule.turned)
        self.postpone(0, lambda: turned)
        self._overlap(rule)

    def _neighbours(self, rule: Equation) -> list[Equation]:
        """The rules whose leading monomials may contain that of a new one, or lie in it."""
        _, w, scalars = rule.lead
        found = [old for v in self.rules if w in v or v in w for old in self.rules[v]] if w else []
        sharing = [old for s in scalars for old in self._mentions.get(s, ()) if not old.retired]
        found += [old for old in sharing if rule.is_scalar or old.is_scalar]
        self.alphabet.theory.work -= 8 + len(sharing) + (len(self.rules) // 10 if w else 0)
        return list(dict.fromkeys(found))

    def _compare(self, rule: Equation, old: Equation) -> None:
        inner, outer = (rule, old) if rule.lead[1] in old.lead[1] else (old, rule)
        if outer.is_scalar and not inner.is_scalar:
            inner, outer = outer, inner
        if inner is rule and _without(old.lead[2], rule.lead[2]) is not None:
            self._retire(old)
            return
        left, right = (
            outer.lead[1].split(inner.lead[1], 1) if inner.lead[1] else ("", outer.lead[1])
        )
        self._pair(Use(1, "", "", outer, ""), Use(-1, "", left, inner, right))

    def _retire(self, old: Equation) -> None:
        _, w, scalars = old.lead
        table, key = (self._on_scalar, scalars[:1]) if old.is_scalar else (self.rules, w)
        (table[key] if key else self._on_empty).remove(old)
        if key and not table[key]:
            del table[key]
            self._found.clear()
        old.retired = True
        self.postpone(0, lambda: old)

    def _overlap(self, rule: Equation) -> None:
        _, w, scalars = rule.lead
        if len(w) > MAX_OVERLAP:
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
                    self._pair(
                        Use(1, "", "", first, b[shared:]), Use(-1, "", a[:-shared], second, "")
                    )
        if THROUGH_R.search(w) or (scalars and not rule.source):
            for closer in self._closers(rule.target):
                self.postpone(len(w) + len(closer), partial(self._closed_by, rule, closer))
        if not w:
            self.postpone(len(scalars), partial(self.traced, rule))

    def _closed_by(self, rule: Equation, w: str) -> Equation:
        """A rule followed by a word, with the scalars that this closes taken out."""
        equation, parts = self.multiple("", rule, w), []
        for (_, v, s), c in equation.poly.items():
            scalars = [self.alphabet.trace(closed, R) for closed in CLOSED.findall(v)]
            parts.append((c, times(word(CLOSED.sub("", v), s), *scalars)))
        return replace(equation, poly=total(parts))

    def _closers(self, source: Object) -> list[str]:
        """Words from an object into ℝ: letters, and the ends of the words of the first scalars."""
        letters, cycles = self.alphabet.letters, self.alphabet.cycles
        words = [w for s in islice(cycles, 12) for w in cycles[s] if not letters[w[0]].source]
        ends = [v[n:] for w in words for v in (w, self.alphabet.flip(w)) for n in range(1, len(v))]
        found = [w for w in dict.fromkeys([*letters, *ends]) if letters[w[0]].source == source]
        return [w for w in found if letters[w[-1]].target == R]

    def _pair(self, a: Use, b: Use) -> None:
        w = a.equation.lead[1] + a.right
        degree = len(w) + len(a.equation.lead[2]) + len(b.equation.lead[2])
        self.alphabet.theory.work -= 3
        self.postpone(degree, partial(self._difference, a, b, w))

    def _difference(self, a: Use, b: Use, w: str) -> Equation | None:
        """The two ways to rewrite one monomial, subtracted."""
        first, second = a.equation, b.equation
        if first.retired or second.retired:
            return None
        if a.right and any(not r.lead[2] for v in self._leads_in(w[1:-1]) for r in self.rules[v]):
            return None  # Buchberger's chain criterion
        s, t = Counter(first.lead[2]), Counter(second.lead[2])
        a = a._replace(scalars="".join(sorted((t - s).elements(), reverse=True)))
        b = b._replace(scalars="".join(sorted((s - t).elements(), reverse=True)))
        target = self.alphabet.target(a.right, first.target)
        return self.derived(total([(1, a.poly()), (1, b.poly())]), first.source, target, [a, b])

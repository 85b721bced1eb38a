"""R's algebra of terms: what + − * / %in% : and ^ mean outside a call.

A term is a set of variables, and an expression stands for a list of terms. The intercept is not
among them: a 0 or a 1 switches it off or on, in whatever brackets, and the last one decides.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

from gelfand.errors import InvalidData, TooLarge

MAX_TERMS = 20_000  # as many as a model may have columns

Terms = list[frozenset[int]]
"""Each variable is given by its place among those of the formula."""

_LOOSEST_FIRST = (("+", "-"), ("*", "/"), ("%in%",), (":",))


def _distinct(terms: Iterable[frozenset[int]]) -> Terms:
    found: dict[frozenset[int], None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MAX_TERMS:
            raise TooLarge(f"the formula expands to more than {MAX_TERMS:,} terms")
    return list(found)


def _combined(left: Terms, sign: str, right: Terms) -> Terms:
    if sign == "+":
        return _distinct(left + right)
    if sign == "-":
        removed = set(right)
        return [term for term in left if term not in removed]
    if not (left and right):
        raise InvalidData(f"each side of {sign} needs a variable; put arithmetic inside I()")
    if sign == ":":
        return _distinct(a | b for a in left for b in right)
    if sign == "%in%":
        return _combined(left, ":", [frozenset().union(*right)])
    products = _combined(left, ":", right) if sign == "*" else _combined(right, "%in%", left)
    return _distinct(left + right * (sign == "*") + products)


class Parser:
    """The terms for some words, each of which is a sign, a number or the place of a variable."""

    def __init__(self, words: Iterable[str | int]) -> None:
        self._words = deque([*words, "the end"])
        self.has_intercept = True
        self.terms = self._chain(is_added=True)
        self._take("the end")

    def _take(self, wanted: str) -> None:
        if (word := self._words.popleft()) != wanted:
            raise _misplaced(word, wanted if wanted == ")" else "an operator such as +")

    def _chain(self, is_added: bool, level: int = 0) -> Terms:
        """Operands joined by the signs of one level. Two minus signs make a 1 added again."""
        if level == len(_LOOSEST_FIRST):
            return self._operand(is_added)
        terms = self._chain(is_added, level + 1)
        while self._words[0] in _LOOSEST_FIRST[level]:
            sign = str(self._words.popleft())
            terms = _combined(terms, sign, self._chain(is_added != (sign == "-"), level + 1))
        return terms

    def _operand(self, is_added: bool) -> Terms:
        match word := self._words.popleft():
            case "+":
                return self._operand(is_added)
            case "-":
                self._operand(not is_added)
                return []  # there is nothing to remove them from
            case "0" | "1":
                self.has_intercept, terms = (word == "1") == is_added, []
            case "(":
                terms = self._chain(is_added)
                self._take(")")
            case int():
                terms = [frozenset([word])]
            case _:
                raise _misplaced(word, "a variable, 0 or 1")
        return self._power(terms) if self._words[0] == "^" else terms

    def _power(self, terms: Terms) -> Terms:
        _, order = self._words.popleft(), self._words.popleft()
        if not (isinstance(order, str) and order.isdecimal() and int(order) > 0 and terms[1:]):
            raise InvalidData("outside I(), ^ crosses terms, as in (a + b)^2. For a power: I(x^2)")
        crossed = terms
        for _ in range(min(int(order), len(terms)) - 1):
            crossed = _combined(terms, ":", crossed)
        return crossed


def _misplaced(word: str | int, wanted: str) -> InvalidData:
    return InvalidData(
        f"cannot read the formula: it has {'a variable' if isinstance(word, int) else word} where "
        f"{wanted} belongs. Arithmetic goes inside I(), and a column name that has spaces or signs "
        "in it goes between backticks."
    )

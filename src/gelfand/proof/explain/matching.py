"""Patterns: the ways in which a formula is an instance of one with variables in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from gelfand.core.elements import identity
from gelfand.proof.explain.reading import is_euclidean
from gelfand.proof.explain.syntax import (
    REALS,
    Formula,
    Kind,
    Rational,
    Terms,
    applied,
    composite,
    is_symmetric,
    letters,
    number,
    product,
    replaced,
    split,
    terms,
    total,
)
from gelfand.theory import maps, subspaces

Binding: TypeAlias = dict[Formula, Formula]


@lru_cache(maxsize=2**13)  # more than the laws have parts
def variables(pattern: Formula) -> frozenset[Formula]:
    """Those of a pattern, with those of its types."""
    inside = [*pattern.args, pattern.type] if pattern.type else pattern.args
    own = [pattern] if pattern.head is Kind.VARIABLE else []
    return frozenset(own).union(*map(variables, inside))


def match(pattern: Formula, f: Formula, bound: Binding) -> Iterator[Binding]:
    """Each way to extend a binding so that the pattern becomes the formula."""
    head = pattern.head
    if head is Kind.VARIABLE:
        yield from _bind(pattern, f, bound)
    elif _is_dimension_of_a_space(pattern):  # dim V does not tell which V is meant
        if variables(pattern) <= bound.keys() and replaced(pattern, bound) is f:
            yield bound
    elif head is Kind.SUM and f.type and not f.is_subspace:
        for typed in match(pattern.space, f.space, bound):
            yield from _match_terms(_specific_first(terms(pattern)), terms(f), f.space, typed)
    elif head is Kind.PRODUCT and pattern.args and f.type and not f.is_subspace:
        yield from _match_product(pattern, f, bound)
    elif head is not f.head or pattern.label != f.label:
        return
    elif head is maps.compose:
        yield from _match_word(pattern.args, f.args, bound)
    elif head is maps.apply:
        for g, x in applications(f):
            yield from match_all(pattern.args, (g, x), bound)
    elif len(pattern.args) == len(f.args):
        yield from match_all(pattern.args, f.args, bound)
        if is_symmetric(head) and f.args[0] is not f.args[1]:
            yield from match_all(pattern.args, (f.args[1], f.args[0], *f.args[2:]), bound)


def match_all(
    patterns: Sequence[Formula], formulas: Sequence[Formula], bound: Binding
) -> Iterator[Binding]:
    """The same for several pairs at once."""
    if not patterns:
        yield bound
        return
    for first in match(patterns[0], formulas[0], bound):
        yield from match_all(patterns[1:], formulas[1:], first)


def applications(f: Formula) -> Iterator[tuple[Formula, Formula]]:
    """Each way to read (g ∘ h ∘ …)(v) as a map at a vector."""
    word, v = letters(f.args[0]), f.args[1]
    yield f.args[0], v
    for k in range(1, len(word)):
        yield composite(*word[:k]), applied(composite(*word[k:]), v)


def _bind(variable: Formula, f: Formula, bound: Binding) -> Iterator[Binding]:
    if variable in bound:
        if bound[variable] is f:
            yield bound
    elif variable.type is None:
        if (f.type is None or f.is_subspace) and (is_euclidean(f) or not is_euclidean(variable)):
            yield {**bound, variable: f}
    elif f.type and f.is_subspace == variable.is_subspace:
        for typed in match(variable.type, f.type, bound):
            yield {**typed, variable: f}


def _match_word(
    patterns: Sequence[Formula], word: Sequence[Formula], bound: Binding
) -> Iterator[Binding]:
    """A variable stands for one letter or for several."""
    if not patterns and not word:
        yield bound
    if not patterns or len(word) < len(patterns):
        return
    first, rest = patterns[0], patterns[1:]
    longest = len(word) - len(rest) if first.head is Kind.VARIABLE else 1
    for k in range(1 if rest else longest, longest + 1):
        for found in match(first, composite(*word[:k]) if k > 1 else word[0], bound):
            yield from _match_word(rest, word[k:], found)


def _is_dimension_of_a_space(pattern: Formula) -> bool:
    is_dimension = pattern.head is subspaces.dim
    return is_dimension and pattern.args[0].head is Kind.VARIABLE and not pattern.args[0].type


def _specific_first(summands: Terms) -> list[tuple[Formula, Rational]]:
    return sorted(
        summands.items(),
        key=lambda item: (item[0].head is Kind.VARIABLE, _is_dimension_of_a_space(item[0])),
    )


def _match_terms(
    patterns: list[tuple[Formula, Rational]], summands: Terms, space: Formula, bound: Binding
) -> Iterator[Binding]:
    """A variable may take a coefficient with it, and the last one takes all that is left."""
    if not patterns and not summands:
        yield bound
    if not patterns or not summands:
        return
    (pattern, c), rest = patterns[0], patterns[1:]
    choices = [{term: d} for term, d in summands.items()] if rest else [summands]
    for taken in choices:
        part = total([(term, Fraction(d) / c) for term, d in taken.items()], space)
        left = {term: d for term, d in summands.items() if term not in taken}
        for found in match(pattern, part, bound):
            yield from _match_terms(rest, left, space, found)


def _match_product(pattern: Formula, f: Formula, bound: Binding) -> Iterator[Binding]:
    (_, wanted, shape), (c, scalars, vector) = split(pattern), split(f)
    if (shape is None) != (vector is None):
        return
    is_identity = not scalars and vector is not None and vector.head is identity  # It is 1·1_V.
    if c != 1 or is_identity:
        scalars = [number(c), *scalars]
    ordered = sorted(wanted, key=lambda scalar: scalar.head is Kind.VARIABLE)
    for found in match(shape, vector, bound) if shape and vector else [bound]:
        yield from _match_scalars(ordered, scalars, found)


def _match_scalars(
    patterns: list[Formula], scalars: list[Formula], bound: Binding
) -> Iterator[Binding]:
    if len(patterns) == 1 and scalars:
        yield from match(patterns[0], product(scalars, REALS), bound)
        return
    for k, scalar in enumerate(scalars):
        for found in match(patterns[0], scalar, bound):
            yield from _match_scalars(patterns[1:], scalars[:k] + scalars[k + 1 :], found)

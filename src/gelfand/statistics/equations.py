"""Linear equations in named coefficients, as text: "x = z = 0, 2 * (u - v) = 1e-3".

A coefficient may be called anything, so `read` first cuts the text into names, numbers and signs.
Python's parser then arranges stand-ins for them in a tree. Nothing is evaluated as code.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from gelfand.errors import InvalidData, some
from gelfand.lazy import Expr
from gelfand.numerics.protocol import Array
from gelfand.printing import notation
from gelfand.printing.notation import Level

Affine: TypeAlias = dict[str | None, Fraction]
"""Σ cⱼ βⱼ + c, as the factor of each name. The constant stands under None."""

# Three digits of exponent reach beyond every float, and keep the fraction small.
_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
_SIGN = re.compile(r"==?|[-−+*·/(),]")
_AFTER_A_VALUE = re.compile(r"\s*([-−+*·/),=]|\Z)")
_IN_PYTHON = {"=": "==", "−": "-", "·": "*"}


class _Word(NamedTuple):
    """A sign as Python writes it, or else a value."""

    sign: str = ""
    value: Affine | None = None


class Reading(NamedTuple):
    """Names that stood alone, and expressions. An equation gives its left side less its right."""

    parts: list[str | Affine]
    has_equations: bool


class _Unreadable(Exception):
    """Why a text is no hypothesis."""


def read(text: str, names: Collection[str]) -> Reading:
    """Equations, or else expressions, with commas between them. a = b = c gives a − c and b − c.

    >>> read("x = 2 * z = -1", ["x", "z"]).parts == [{"x": 1, None: 1}, {"z": 2, None: 1}]
    True
    """
    try:
        return _reading(_words(text, names))
    except (SyntaxError, ValueError):
        cause = f"Write terms, or equations such as 'a = 2 * b, c = -1', in {some([*names], 12)}."
    except (RecursionError, MemoryError):  # which is how Python's parser refuses deep nesting
        cause = "It is too long; give it as rows of coefficients."
    except _Unreadable as error:
        cause = str(error)
    raise InvalidData(f"cannot read the hypothesis {text[:200]!r}. {cause}")


def _words_at(text: str, start: int, names: Collection[str]) -> Iterator[tuple[_Word, int]]:
    """Each word that could begin here, and where it would end."""
    if sign := _SIGN.match(text, start):
        yield _Word(_IN_PYTHON.get(sign[0], sign[0])), sign.end()
    if (number := _NUMBER.match(text, start)) and _AFTER_A_VALUE.match(text, number.end()):
        yield _Word(value={None: Fraction(number[0])}), number.end()
    for name in names:
        for spelling in filter(None, (name, f"`{name}`")):
            end = start + len(spelling)
            if text.startswith(spelling, start) and _AFTER_A_VALUE.match(text, end):
                yield _Word(value={name: Fraction(1)}), end


def _words(text: str, names: Collection[str]) -> list[_Word]:
    """The one way to cut the text into words. Names such as 2 or a-b can make a second."""
    present = [name for name in names if name in text]
    cuts: dict[int, list[list[_Word]]] = {len(text): [[]]}  # at most two ways for each tail
    for start in reversed(range(len(text))):
        found = _words_at(text, start, present)
        ways = [[word, *rest] for word, end in found for rest in cuts[end]]
        cuts[start] = cuts[start + 1] if text[start].isspace() else ways[:2]
    if len(cuts[0]) > 1:
        raise _Unreadable(
            "A name in it could also be a number or an expression. Put each name between "
            "backticks, and spell each number as no name is spelled: `1` = 2.0 * `2`."
        )
    (words,) = cuts[0]
    return words


def _reading(words: list[_Word]) -> Reading:
    values = {f"_{k}": word.value for k, word in enumerate(words) if word.value}
    code = " ".join(word.sign or f"_{k}" for k, word in enumerate(words))
    tree = ast.parse(code, mode="eval").body
    items = tree.elts if isinstance(tree, ast.Tuple) and tree.elts else [tree]
    has_equations = any(isinstance(item, ast.Compare) for item in items)
    parts: list[str | Affine] = []
    for item in items:
        if isinstance(item, ast.Compare):
            *sides, last = (_affine(side, values) for side in (item.left, *item.comparators))
            parts += [_sum(side, last, -1) for side in sides]
        elif has_equations:  # "x, z = 1" may or may not speak of x = 1
            raise _Unreadable("Each part between commas needs its own =, as in 'a = 1, b = 1'.")
        else:
            value = _affine(item, values)
            parts.append(next(iter(value)) or value if isinstance(item, ast.Name) else value)
    if any(not isinstance(part, str) and _is_constant(part) for part in parts):
        raise _Unreadable("A part of it says nothing about any coefficient.")
    return Reading(parts, has_equations)


def _affine(node: ast.expr, values: dict[str, Affine]) -> Affine:
    match node:
        case ast.Name(name):
            return values[name]
        case ast.UnaryOp(sign, operand):
            return _sum({}, _affine(operand, values), -1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, sign, right):
            a, b = _affine(left, values), _affine(right, values)
            if isinstance(sign, ast.Add | ast.Sub):
                return _sum(a, b, -1 if isinstance(sign, ast.Sub) else 1)
            if isinstance(sign, ast.Mult) and _is_constant(a):
                a, b = b, a
            if not _is_constant(b):
                raise _Unreadable("It is not linear: multiply and divide only by numbers.")
            if isinstance(sign, ast.Mult):
                return _sum({}, a, b.get(None, 0))
            if not b.get(None):
                raise _Unreadable("It divides by 0.")
            return _sum({}, a, 1 / b[None])
    raise SyntaxError


def _sum(a: Affine, b: Affine, factor: Fraction | int) -> Affine:
    """a + factor · b."""
    return a | {name: a.get(name, 0) + factor * c for name, c in b.items()}


def _is_constant(value: Affine) -> bool:
    return not any(c for name, c in value.items() if name is not None)


# Writing


def combination(coordinates: Sequence[Expr], names: Sequence[str], most: int = 24) -> str:
    """a − 2·b + c. A coordinate whose name is empty is a constant."""
    parts = []
    for coordinate, name in zip(coordinates, names, strict=True):
        if coordinate != 0:
            is_negative = not getattr(coordinate, "free_symbols", None) and bool(coordinate < 0)
            size = notation.number(-coordinate if is_negative else coordinate)
            factor = size.within(Level.PRODUCT).text.removesuffix(".0")
            term = factor if not name else name if factor == "1" else f"{factor}·{name}"
            parts.append(f"{'−' if is_negative else '+'} {term}")
    text = " ".join(parts[:most]) + " + …" * (len(parts) > most)
    return text.removeprefix("+ ") or "0"


def solved(relations: Array, names: Sequence[str], most: int = 6) -> str:
    """Rows of a kernel's basis, each solved for its last column."""
    solved = []
    for row in relations[:most]:
        last = int(np.flatnonzero(row != 0)[-1])
        solved.append(f"{names[last]} = {combination(list(-row[:last] / row[last]), names[:last])}")
    return "; ".join(solved) + f"; and {len(relations) - most:,} more" * (len(relations) > most)

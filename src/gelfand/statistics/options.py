"""Checks of the counts and choices that the methods take as options."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral
from typing import Any, TypeGuard

import numpy as np

from gelfand.errors import InvalidData


def whole_number(value: object, what: str, least: int, most: float = np.inf, why: str = "") -> int:
    """A checked count."""
    if isinstance(value, np.ndarray | np.generic) and not value.ndim:
        value = value.item()
    if (
        not isinstance(value, Integral)
        or isinstance(value, bool)
        or not least <= int(value) <= most
    ):
        bounds = f"from {least} to {most}" if most < np.inf else f"of at least {least}"
        raise InvalidData(f"{what} must be a whole number {bounds}, not {value!r}. {why}".strip())
    return int(value)


def one_of(value: object, what: str, *choices: str) -> str:
    """A checked option, in lower case."""
    if not isinstance(value, str) or value.lower() not in choices:
        raise InvalidData(f"{what} must be {' or '.join(map(repr, choices))}, not {value!r}")
    return value.lower()


def is_many(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether it lists values, rather than being one."""
    return isinstance(value, Iterable) and np.iterable(value) and not isinstance(value, str)

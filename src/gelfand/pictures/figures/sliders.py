"""A `Slider`, and where it stops."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Generic, TypeVar

import numpy as np

from gelfand.errors import InvalidData
from gelfand.pictures.figures.panels import Range
from gelfand.pictures.figures.style import numeral

Stop = TypeVar("Stop", int, float, str)


@dataclass(frozen=True)
class Slider(Generic[Stop]):
    """A control over the state's entry `name`. It stops at `values`: numbers, or words."""

    name: str
    label: str
    values: Sequence[Stop]
    start: Stop

    def place(self, value: Stop) -> int:
        """The stop nearest to a value."""
        if isinstance(value, str):
            return self.values.index(value)
        return int(np.abs(np.subtract(self.values, value)).argmin())

    def text(self, value: Stop) -> str:
        """A value, with all of its digits if it is a stop."""
        return numeral(value, 12 if value in self.values else 4)

    def require(self, value: Stop) -> None:
        """Refuse a value off the slider. One between two stops is fine."""
        first, last = self.values[0], self.values[-1]
        if isinstance(first, str):
            fits = isinstance(value, str) and value in self.values
            wanted = "one of " + ", ".join(self.values)
        else:
            kind, noun = (Integral, "whole number") if isinstance(first, int) else (Real, "number")
            fits = isinstance(value, kind) and first <= value <= last
            wanted = f"a {noun} from {first} to {last}"
        if not fits:
            raise InvalidData(f"{self.name} must be {wanted}, not {value!r}")


def size_slider(n: int, start: int | None, least: int = 2, stops: int = 20) -> Slider[int]:
    """A slider for the sample size, whose steps grow with it. With no `start`, it starts at n."""
    sizes = np.geomspace(least, n, stops).round().astype(int).tolist()
    return Slider("N", "sample size N", sorted({*sizes, start or n}), start or n)


def round_stops(low: float, high: float, most: int) -> list[float]:
    """Round numbers at equal steps, which cover a range."""
    power = int(np.floor(np.log10((high - low) / most)))
    digit = next(k for k in (1, 2, 5, 10) if k * 10.0**power * most >= high - low)
    first, last = np.floor(low / (digit * 10.0**power)), np.ceil(high / (digit * 10.0**power))
    return [float(f"{k * digit}e{power}") for k in range(int(first), int(last) + 1)]


def number_slider(name: str, label: str, limits: Range, at: float, most: int = 24) -> Slider[float]:
    """A slider over round numbers, which starts at the one nearest to `at`."""
    stops = round_stops(*limits, most)
    return Slider(name, label, stops, min(stops, key=lambda stop: abs(stop - at)))

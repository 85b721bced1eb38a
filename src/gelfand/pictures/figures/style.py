"""How a figure shows colours, words and numbers."""

from __future__ import annotations

import html
import math
from numbers import Integral

# Okabe and Ito's palette, whose colours stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, SKY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9"
INK, GREY = "#222222", "#888888"


def literal(text: object) -> str:
    """Text that Plotly shows as typed, and reads neither as markup nor as TeX."""
    return html.escape(str(text), quote=False).replace("$", "&#36;")


def tint(colour: str, opacity: float) -> str:
    """A translucent colour."""
    return "rgba({}, {}, {}, {opacity})".format(*bytes.fromhex(colour[1:]), opacity=opacity)


def numeral(value: float | str, digits: int = 4) -> str:
    """A number as a reader sees it."""
    if isinstance(value, str):
        return value
    if isinstance(value, Integral):
        return f"{value:,}"
    # A large number is written out, for as long as a float knows all of its digits.
    style = ",.0f" if 10**digits <= abs(value) < 1e15 else f".{digits}g"
    return "undefined" if math.isnan(value) else format(value + 0.0, style).replace("-", "−")


def tidied(value: float, size: float) -> float:
    """A number, or 0 if it is only the rounding of numbers of this size."""
    return 0.0 if abs(value) < 1e-13 * size else float(value)  # 500 units in the last place

"""Multiplying a term out: `contraction` plans the steps, and `dense` and `operators` take them."""

from typing import TYPE_CHECKING

from gelfand.lazy import LazyModule

if not TYPE_CHECKING:  # Products of plain matrices need no planning.
    contraction = LazyModule(f"{__name__}.contraction")

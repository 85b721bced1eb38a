"""What can be proved of a SymPy expression: that it is zero, that it is not, and its sign.

`witness` answers, from the balls of `enclosures` and the normal form of `indexed_roots`. `guard`
and `internals` hold what it takes to use SymPy safely.
"""

from typing import TYPE_CHECKING

from gelfand.lazy import LazyModule

if not TYPE_CHECKING:  # Floats and rationals need neither, so importing them by name loads nothing.
    enclosures = LazyModule(f"{__name__}.enclosures")
    witness = LazyModule(f"{__name__}.witness")

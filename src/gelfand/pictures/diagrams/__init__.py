"""Ready-made diagrams, computed from the objects that are proved and fitted.

Each has `to_svg()` and `to_tikz()`, and shows itself in a notebook. Those that make a claim are
`Diagram`s, and have `prove()` too.
"""

from gelfand.pictures.diagrams.hasse_diagrams import hasse
from gelfand.pictures.diagrams.models import duality, four_spaces
from gelfand.pictures.diagrams.string_diagrams import strings
from gelfand.pictures.diagrams.structure import arrows, copair, design, naturality, pair

__all__ = [
    "arrows",
    "copair",
    "design",
    "duality",
    "four_spaces",
    "hasse",
    "naturality",
    "pair",
    "strings",
]

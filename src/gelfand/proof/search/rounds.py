"""How hard the search tries. Most proofs are short, so it starts small and widens by rounds."""

from __future__ import annotations

from typing import NamedTuple


class Round(NamedTuple):
    """A later round is greater in every part, so rounds compare by their order."""

    rules: int  # how many one completion may add: it need not end by itself
    degree: int  # of the critical pairs that it examines
    size: int  # scales how many maps a tactic tries, which costs about the square of it


OPENING = Round(rules=20, degree=6, size=0)
FIRST = Round(rules=50, degree=10, size=4)
SECOND = Round(rules=120, degree=14, size=8)
THIRD = Round(rules=200, degree=18, size=14)
LAST = Round(rules=300, degree=24, size=20)
ROUNDS = (FIRST, SECOND, THIRD, LAST)

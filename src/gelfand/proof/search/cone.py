"""Writing a polynomial as a combination of others with no negative coefficient.

Floats choose the support, and the coefficients are then confirmed exactly.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from gelfand.proof.search.alphabet import Monomial, Poly, total

_MAX_CELLS = 400_000
_SUM: Monomial = (-1, "", "")  # the row that keeps a combination from being empty


def _useful(columns: Sequence[Poly], target: Poly) -> list[int]:
    """Drop each column with an entry that neither the target nor another column can balance."""
    alive = [j for j, column in enumerate(columns) if column]
    while True:
        signs = {(m, c < 0) for m, c in target.items()}
        signs.update((m, c > 0) for j in alive for m, c in columns[j].items())
        kept = [j for j in alive if all((m, c < 0) in signs for m, c in columns[j].items())]
        if len(kept) == len(alive):
            return kept
        alive = kept


def combination(
    columns: Sequence[Poly], target: Poly, spend: Callable[[int], None]
) -> dict[int, Fraction] | None:
    """Positive coefficients, not all absent, with which some columns sum to the target."""
    spend(sum(map(len, columns)) // 4)
    alive = _useful(columns, target)
    goal = target or {_SUM: 1}
    chosen = [columns[j] if target else {**columns[j], _SUM: 1} for j in alive]
    rows = {m: i for i, m in enumerate(dict.fromkeys(m for column in chosen for m in column))}
    if not alive or not goal.keys() <= rows.keys():
        return None
    chosen = chosen[: max(1, _MAX_CELLS // len(rows))]
    spend(len(rows) * len(chosen) // 20)
    from scipy.optimize import nnls

    try:
        A, b = np.zeros((len(rows), len(chosen))), np.zeros(len(rows))
        for j, column in enumerate(chosen):
            A[[rows[m] for m in column], j] = list(map(float, column.values()))
        b[[rows[m] for m in goal]] = list(map(float, goal.values()))
        x = nnls(A, b)[0]
    except (RuntimeError, OverflowError):
        return None
    found = {j: Fraction(c).limit_denominator(10**5) for j, c in enumerate(x) if c > 1e-7}
    exact = total((c, chosen[j]) for j, c in found.items()) == goal
    return {alive[j]: c for j, c in found.items() if c} if exact else None

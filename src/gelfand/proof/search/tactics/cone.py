"""Writing a polynomial as a combination of others with no negative coefficient.

Non-negative least squares in floats chooses the support (Lawson and Hanson, Solving Least Squares
Problems, 1974). The coefficients are then solved for exactly.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from gelfand.lazy import flint
from gelfand.proof.search.alphabet import Monomial, Poly

_MAX_CELLS = 400_000  # of the dense matrix: 3 MB
_NEGLIGIBLE = 1e-9  # true coefficients are simple fractions, so a smaller one is rounding
_SUM: Monomial = (-1, "", "")  # the row that keeps a combination from being empty


def _useful(columns: Sequence[Poly], target: Poly) -> list[int]:
    """Drop each column with an entry that neither the target nor another column can balance."""
    useful = [j for j, column in enumerate(columns) if column]
    while True:
        signs = {(m, c < 0) for m, c in target.items()}
        signs.update((m, c > 0) for j in useful for m, c in columns[j].items())
        kept = [j for j in useful if all((m, c < 0) in signs for m, c in columns[j].items())]
        if len(kept) == len(useful):
            return kept
        useful = kept


def conic_combination(
    columns: Sequence[Poly], target: Poly, spend: Callable[[int], None]
) -> dict[int, Fraction] | None:
    """Positive coefficients, not all absent, with which some columns sum to the target."""
    spend(sum(map(len, columns)) // 4)
    useful = _useful(columns, target)
    goal = target or {_SUM: 1}
    chosen = [columns[j] if target else {**columns[j], _SUM: 1} for j in useful]
    rows = {m: i for i, m in enumerate(dict.fromkeys(m for column in chosen for m in column))}
    if not useful or not goal.keys() <= rows.keys():
        return None
    chosen = chosen[: max(1, _MAX_CELLS // len(rows))]
    spend(len(rows) * len(chosen) // 20)
    from scipy.optimize import nnls  # SciPy is slow to load, and most proofs do without it.

    try:
        A, b = np.zeros((len(rows), len(chosen))), np.zeros(len(rows))
        for j, column in enumerate(chosen):
            A[[rows[m] for m in column], j] = list(map(float, column.values()))
        b[[rows[m] for m in goal]] = list(map(float, goal.values()))
        x = nnls(A, b)[0]
    except (RuntimeError, OverflowError):
        return None
    support = [j for j, c in enumerate(x) if c > _NEGLIGIBLE]
    exact = _solved([chosen[j] for j in support], goal)
    if exact is None or min(exact, default=-1) < 0:
        return None
    return {useful[j]: c for j, c in zip(support, exact, strict=True) if c}


def _solved(columns: Sequence[Poly], target: Poly) -> list[Fraction] | None:
    """The coefficients with which independent columns sum to the target."""
    everything, count = [*columns, target], len(columns)
    rows = list(dict.fromkeys(m for column in everything for m in column))
    entries = [flint.fmpq(*p.get(m, 0).as_integer_ratio()) for m in rows for p in everything]
    reduced, rank = flint.fmpq_mat(len(rows), count + 1, entries).rref()
    if rank != count or not all(reduced[j, j] == 1 for j in range(count)):
        return None
    return [Fraction(int(reduced[j, count].p), int(reduced[j, count].q)) for j in range(count)]

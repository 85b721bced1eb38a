"""The entries of a sample, and all that is done differently when they are floats.

A table of floats is centred and multiplied out in one pass over the caller's own array. What comes
of that states its rounding error, which spares the work of estimating it.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gelfand.errors import TooLarge
from gelfand.evaluate import intake
from gelfand.evaluate.accuracy import rounding
from gelfand.evaluate.networks.operators import adopt
from gelfand.evaluate.simplification import as_floats
from gelfand.numerics.domains import FLOATS, Domain
from gelfand.numerics.float64 import require_finite_input
from gelfand.numerics.protocol import Array
from gelfand.terms.nodes import Data, Term

if TYPE_CHECKING:
    from gelfand.numerics.signals.moments import CentredTable

MAX_ROOTS = 5000  # Each exact square root takes SymPy a few milliseconds.


class Rows(NamedTuple):
    """A row for each observation. Floats may be the caller's own array, not yet checked for NaN."""

    array: Array
    domain: Domain
    precision: float | Array
    """Of all the columns, or of each."""

    @property
    def floats(self) -> Array:
        return self.array if self.domain is FLOATS else FLOATS.convert(self.array)

    def checked(self, what: str) -> intake.Entries:
        """Entries that nobody else holds."""
        array = intake.read(self.array, what).array if self.domain is FLOATS else self.array
        return intake.Entries(array, self.domain, float(np.max(self.precision)))

    def require_finite(self, what: str) -> None:
        if self.domain is FLOATS:
            require_finite_input(self.array, what)

    def above(self, more: Rows, kept: slice | Array) -> Rows:
        """Some of these rows and then some more, as floats."""
        precision = np.maximum(self.precision, more.precision)
        return Rows(np.vstack([self.floats[kept], more.floats]), FLOATS, precision)

    def centred(self, weights: Term | None, what: str, products: bool = True) -> CentredTable:
        """Their moments, in floats whatever their own domain."""
        from gelfand.numerics.signals.moments import CentredTable  # It loads SciPy.

        w, divisor = (None, len(self.array) - 1) if weights is None else _scaled(weights)
        return CentredTable(self.floats, w, divisor, self.precision, what, products)

    def in_one_pass(self, weights: Term | None, what: str, products: bool) -> CentredTable | None:
        """The same, if nothing is lost by that: exact rows must be centred before rounding."""
        return self.centred(weights, what, products) if self.domain is FLOATS else None

    def along(self, directions: Array, table: CentredTable) -> Array | None:
        """Their deviations from a table's mean, times some directions, if they are good floats."""
        if self.domain is not FLOATS:
            return None
        with np.errstate(all="ignore"):
            values = table.along(directions, self.array)
        return values if np.isfinite(values).all() else None


def given_rows(values: Array, precisions: Array | None, what: str) -> Rows:
    """The rows of an array. A flat one is one column."""
    if values.dtype.char in "fd":
        array, domain, precision = values, FLOATS, intake.precision_of(values.dtype)
    else:
        array, domain, precision = intake.read(values, what)[:3]
    array = array[:, None] if array.ndim == 1 else array
    return Rows(array, domain, precision if precisions is None else precisions)


def computed_rows(data: Data, shape: tuple[int, int]) -> Rows:
    """The rows of a sequence, with zero for what is only rounding."""
    table = data.array.reshape(shape)
    if data.domain is not FLOATS:
        return Rows(table, data.domain, data.precision)
    if data.twins is None and isinstance(data.error, np.ndarray) and table.size:
        # Where every column stands 5 bits above its stated error, there is nothing to remove.
        some = slice(None, None, 1 + len(table) // 255)  # enough rows to show a column's size
        sizes, errors = abs(table[some]).max(axis=0), data.error.reshape(shape)[some].max(axis=0)
        if (sizes > 2**5 * errors).all():
            return Rows(table, FLOATS, data.precision + 4 * errors / sizes)
    table, precision, _ = rounding.cleaned(data, lambda array: array.reshape(shape))
    return Rows(table, FLOATS, precision)


def _scaled(weights: Term) -> tuple[Array, float]:
    """Weights of at most 1, and their divisor Σw − Σw² / Σw, written so that nothing cancels."""
    w = as_floats(weights)
    w /= w.max()
    return w, float(2 * (w[1:] @ np.cumsum(w)[:-1]) / w.sum())


def _are_rounded(weights: Term) -> bool:
    return weights.facts.concrete and weights.facts.domain is FLOATS


def heaviest(weights: Term) -> int | None:
    """The row to measure from, so that rounded weights cost no digits. Exact ones need none."""
    return int(as_floats(weights).argmax()) if _are_rounded(weights) else None


def unbiased(weights: Term) -> Array | None:
    """Rounded weights over their divisor, which its own formula would leave with few digits."""
    return np.divide(*_scaled(weights)) if _are_rounded(weights) else None


def results(values: Array) -> intake.Entries:
    """An array that the library computed, as entries."""
    is_exact = values.dtype == object
    return intake.read(values, "a result") if is_exact else intake.Entries(values, FLOATS)


def with_error(term: Term, error: float | Array) -> Term:
    """Data with the absolute error, of all its entries or of each, that it has if it is rounded."""
    if not isinstance(term, Data) or term.domain is not FLOATS:
        return term
    return replace(term, error=np.reshape(error, term.array.shape) if np.ndim(error) else error)


def with_factors(covariance: Term, table: CentredTable) -> Term:
    """A covariance whose rank and inverse come from the table's root, which has more digits."""
    if not (isinstance(covariance, Data) and (factors := table.factors())):
        return covariance
    data = replace(covariance, precision=table.relative_error)
    adopt(data, len(data.legs) // 2, None, factors, FLOATS)
    return data


def clipped(cosines: Array, is_symmetric: bool) -> Array | None:
    """Rounded correlations, brought back within [−1, 1]. Exact ones never left."""
    if cosines.dtype == object:
        return None
    cosines = np.clip(cosines, -1, 1)
    if is_symmetric:
        cosines = (cosines + cosines.T) / 2
        np.fill_diagonal(cosines, 1)
    return cosines


def require_few_roots(count: object, *domains: Domain) -> None:
    """Refuse more exact square roots than there is time for."""
    if FLOATS not in domains and isinstance(count, int) and count > MAX_ROOTS:
        raise TooLarge(
            f"exact data would give {count:,} exact square roots here, and the limit is "
            f"{MAX_ROOTS:,}. Pass floats, as in np.array(data, dtype=float)."
        )

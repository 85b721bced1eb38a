"""Checking that data are what a metric or a covariance must be: symmetric and definite."""

from __future__ import annotations

import numpy as np

from gelfand.errors import InvalidData
from gelfand.evaluate import compare, inverses
from gelfand.evaluate.data import as_matrix, computed
from gelfand.evaluate.networks.operators import diagonal_of
from gelfand.evaluate.simplification import realize, simplify
from gelfand.numerics.domains import FLOATS
from gelfand.terms import wiring
from gelfand.terms.nodes import Data, Term
from gelfand.terms.separate import separate


def symmetric(form: Data, what: str) -> Data:
    """The form, with any rounding between its two triangles averaged out."""
    A = as_matrix(form.array, len(form.legs) // 2)
    if form.domain is FLOATS:
        scale = np.sqrt(np.abs(np.diagonal(A)))
        slack = np.sqrt(form.precision) * np.maximum(np.outer(scale, scale), np.abs(A))
        wrong = np.abs(A - A.T) > slack
    else:
        unequal = A != A.T
        mirror = wiring.difference(form, wiring.transpose(form, len(form.legs) // 2))
        wrong = unequal & (not unequal.any() or not compare.vanishes(mirror))
    if wrong.any():
        i, j = np.argwhere(wrong)[0]
        raise InvalidData(
            f"{what} is not symmetric: entry ({i}, {j}) is {A[i, j]} but entry ({j}, {i}) is "
            f"{A[j, i]}. Fill in both triangles."
        )
    if form.domain is FLOATS and not np.array_equal(A, A.T):
        return computed(A / 2 + A.T / 2, form.legs, form.domain, [form])
    return form


def definite(form: Term, what: str) -> Term:
    """The form, checked to be positive definite one tensor factor at a time."""
    parts = separate(form, len(form.legs) // 2, form, form)
    if any(len(part.inputs) != len(part.outputs) for part in parts):
        return _definite(form, what)
    return inverses.by_parts(parts, lambda part: _definite(part.term, what))


def _definite(form: Term, what: str) -> Term:
    if weights := diagonal_of(form):
        data = realize(simplify(weights))
        checked, matrix = simplify(wiring.diagonal(data)), data.array.ravel()
    else:
        checked = data = symmetric(realize(form), what)
        matrix = as_matrix(data.array, len(form.legs) // 2)
    if not data.domain.is_definite(matrix):
        raise InvalidData(
            f"{what} is not positive definite: some vector other than 0 would have a squared "
            "length of 0 or less. Look for a zero or negative diagonal entry, or dependent rows."
        )
    return checked

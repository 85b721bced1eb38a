"""The rank rule reads a large matrix quickly, and finds in it what it finds in a small one."""

import tracemalloc

import numpy as np
import pytest

from gelfand.numerics.lstsq import suspects
from gelfand.numerics.lstsq.floats import extremes, max_norms


@pytest.mark.parametrize("shape", [(40_001, 1), (20_000, 3), (9_049, 10), (300, 127), (300, 200)])
def test_extremes_are_numpys_in_every_layout(shape):
    A = np.random.default_rng(0).normal(size=shape)
    A[-1, 0], A[0, -1] = 9, -9
    for B in (A, np.asfortranarray(A), A[::-1], np.repeat(A, 2, axis=1)[:, ::2], abs(A)):
        for C in (B, B.T):
            assert np.array_equal(extremes(C), (C.min(axis=0), C.max(axis=0)))
            assert np.array_equal(max_norms(C), abs(C).max(axis=0))


def test_ordinary_rows_are_not_sorted_by_size_and_one_small_row_is_found():
    A = np.random.default_rng(0).normal(size=(200_000, 4))
    tracemalloc.start()
    found = suspects.lines(A, 2.0**-52)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == (None, None) and peak < A.nbytes / 2
    A[123_456] *= 1e-16
    assert suspects.lines(A, 2.0**-52)[1].rows.tolist() == [123_456]

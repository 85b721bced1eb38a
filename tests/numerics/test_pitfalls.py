"""Small numerical inputs on which established libraries go wrong, through the public interface."""

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose, assert_array_equal

import gelfand as gf


def with_ones(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def test_origin():
    fit = gf.least_squares(with_ones(1_800_000_000 + np.arange(6)), np.array([1.0, 3, 2, 5, 4, 6]))
    assert fit.rank == 2
    assert fit.params[1] == 31 / 35


def test_units():
    X = with_ones(np.array([2, 5, 3, 9, 7, 4]) * 1e15, [0.3, 0.1, 0.4, 0.1, 0.5, 0.9])
    fit = gf.least_squares(X, np.array([5.0, 6, 7, 10, 12, 13]))
    assert fit.rank == 3
    assert_allclose(fit.params * [1, 1e15, 1], [0, 1, 10], atol=1e-14, rtol=0)


def test_estimability():
    a = np.array([1.0, 1, 1, 0, 0, 0])
    fit = gf.least_squares(with_ones(a, 1 - a), np.array([9.0, 10, 11, 11, 10, 9]))
    assert fit.rank == 2
    assert np.isnan(fit.params).all()
    assert_array_equal(fit.predict(np.array([[0.0, 1, -1]])), [0])
    with pytest.raises(gf.NotEstimable):
        fit.predict(np.array([[1.0, 1, 1]]))


def test_zero_weights():
    y, w = np.array([1.0, 3, 2, 5, 0, 0, 0, 0]), np.repeat([1.0, 0], 4)
    fit = gf.least_squares(with_ones(np.arange(8)), y, weights=w)
    assert fit.df_resid == 2
    assert_allclose(fit.bse**2, [0.945, 0.27], rtol=1e-15)


def test_weighted_leverage():
    w = np.array([1.0, 4, 9, 16])
    fit = gf.least_squares(with_ones([0, 1, 2, 4]), np.array([1.0, 0, 2, 1]), weights=w)
    assert_allclose(fit.leverage, np.array([74, 154, 162, 352]) / 371, rtol=2e-15)


def test_a_missing_value_is_named():
    with pytest.raises(gf.InvalidData, match="row 2"):
        gf.least_squares(with_ones(np.arange(5)), np.array([1, 3, np.nan, 5, 4]))


def test_changing_the_arrays_changes_no_result():
    X, y = with_ones(np.arange(4)), np.array([1.0, 3, 2, 5])
    fit = gf.least_squares(X, y)
    X[:], y[:] = 7, 7
    assert_array_equal(fit.params, [1.1, 1.1])
    assert_allclose(fit.resid, [-0.1, 0.8, -1.3, 0.6], rtol=1e-15)


def test_singular_covariance():
    fit = gf.least_squares(np.ones((3, 1)), np.array([1.0, 2, 6]), covariance=np.diag([0.0, 1, 1]))
    assert_allclose(fit.params, [1], rtol=1e-15)


def test_decimals():
    V = gf.Space("V", 3)
    f = gf.linear_map(V, V, [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])
    assert f.rank == 2
    assert f.kernel == gf.span(V.vector([1.0, -2.0, 1.0]))


def test_weighted_projection():
    fit = gf.least_squares(np.ones((3, 1)), np.array([1.0, 2, 4]), weights=np.array([1.0, 2, 3]))
    assert_array_equal(fit.fittedvalues, [17 / 6] * 3)


def test_sympy_rationals_stay_exact():
    X = sympy.Matrix([[1, sympy.Rational(k, 3)] for k in (0, 1, 5, 7)])
    y = sympy.Matrix([1, sympy.Rational(2, 7), 4, 3])
    fit = gf.least_squares(X, list(y))
    assert list(fit.estimate.to_sympy()) == list(X.solve_least_squares(y))

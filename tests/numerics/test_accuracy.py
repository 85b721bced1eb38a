"""Every method of the factorization against rational arithmetic on the same floats."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import gelfand as gf
from gelfand.errors import InvalidData
from gelfand.numerics.lstsq import factor, take_in

EPS = 2.0**-52


def problem(rng, m, p, condition, noise, k=1):
    """A design of this condition, and responses whose noise is orthogonal to it."""
    U, V = np.linalg.qr(rng.normal(size=(m, p)))[0], np.linalg.qr(rng.normal(size=(p, p)))[0]
    A = U * np.geomspace(1, 1 / condition, p) @ V
    E = rng.normal(size=(m, k)) / np.sqrt(m)
    return A, A @ rng.normal(size=(p, k)) + noise * (E - U @ (U.T @ E))


def metric_of(kind, rng, m):
    if kind == "full":
        return 0.9 ** abs(np.subtract.outer(np.arange(m), np.arange(m)))
    if kind == "stiff":
        return np.where(np.arange(m) < 2, 1e24, 1) * rng.uniform(0.5, 2, m)
    return 10 ** rng.uniform(-2, 2, m) if kind == "weights" else None


def gap(ours, exact):
    return (abs(ours - exact).max(axis=0) / abs(exact).max(axis=0)).max()


def check_fit(oracle, A, B, metric=None):
    if metric is None or metric.ndim == 1:
        _, B, factors = take_in(A, B, metric, EPS)
    else:
        factors = factor(A, metric, EPS)
    exact, solution = oracle(A, B, metric), factors.fit(B, quick=True)
    assert len(factors.pivots) == A.shape[1]
    # The count for a full metric also allows for the inversion that gave it.
    assert solution.digits >= 12 or metric.ndim == 2
    assert exact.error(solution.coefficients) <= 10 ** -max(solution.digits, 12)
    assert_allclose(solution.squares.diagonal(), exact.squares().diagonal(), rtol=1e-12)
    return factors, exact


@pytest.mark.parametrize("kind", ["plain", "weights", "stiff", "full"])
@pytest.mark.parametrize("condition", [1, 30, 1e3, 1e6, 1e10, 1e13])
@pytest.mark.parametrize("shape", [(9, 3), (120, 7), (2200, 4)])
def test_every_method(oracle, shape, condition, kind):
    rng = np.random.default_rng(1)
    m, p = (260, 5) if kind == "full" and shape[0] > 1000 else shape
    A, B = problem(rng, m, p, condition, noise=1, k=2)
    A *= 10 ** rng.uniform(-30, 30, p)
    factors, exact = check_fit(oracle, A, B, metric_of(kind, rng, m))
    C = A[:6].T
    assert exact.error(factors.solve(B)) < 1e-12
    assert gap(factors.project(B), exact.projection()) < 1e-12
    assert gap(factors.residual(B), exact.residual()) < 1e-12
    assert gap(factors.fit(B).squares, exact.squares()) < 1e-12
    assert gap(factors.solve_transposed(C), exact.solve_transposed(C)) < 1e-12
    assert_allclose(factors.variances(C), exact.variances(C), rtol=1e-12)
    assert_allclose(factors.gram_inverse().diagonal(), exact.gram_inverse().diagonal(), rtol=1e-12)
    assert_allclose(factors.sequential_squares(B), exact.sequential_squares(), rtol=1e-12)


@given(
    seed=st.integers(0, 2**32),
    m=st.sampled_from([12, 60, 900, 7000]),
    p=st.integers(1, 9),
    condition=st.floats(0, 13),
    noise=st.sampled_from([0, 1e-12, 1e-5, 1, 1e3, 1e8]),
    kind=st.sampled_from(["plain", "weights", "stiff"]),
)
def test_twelve_digits_and_an_honest_count(oracle, seed, m, p, condition, noise, kind):
    rng = np.random.default_rng(seed)
    A, B = problem(rng, m, p, 10**condition, noise)
    check_fit(oracle, A * 10 ** rng.uniform(-50, 50, p), B, metric_of(kind, rng, m))


@pytest.mark.parametrize("offset", [10, 1e3, 1e7, 1e12])
@pytest.mark.parametrize("m", [50, 20_000])
def test_offsets(oracle, m, offset):
    rng = np.random.default_rng(2)
    A = np.column_stack([np.ones(m), offset + rng.normal(size=(m, 2))])
    check_fit(oracle, A, offset + rng.normal(size=(m, 1)))


@pytest.mark.parametrize("kind", ["plain", "weights"])
@pytest.mark.parametrize("ones", [0, 2])
@pytest.mark.parametrize("m", [100, 9000])
def test_means_beside_an_intercept_need_no_extended_precision(oracle, m, ones, kind):
    rng = np.random.default_rng(17)
    A = rng.normal([50, 2, 30, 100, -80, 0], size=(m, 6))
    A[:, ones] = 1
    B = A @ rng.normal(size=(6, 2)) + rng.normal(size=(m, 2))
    factors, exact = check_fit(oracle, A, B, metric_of(kind, rng, m))
    assert factors.fit(B).method.startswith("Cholesky")
    assert gap(factors.residual(B), exact.residual()) < 1e-12
    assert_allclose(factors.gram_inverse().diagonal(), exact.gram_inverse().diagonal(), rtol=1e-13)
    assert_allclose(factors.variances(A[:5].T), exact.variances(A[:5].T), rtol=1e-12)


@pytest.mark.parametrize("trap", ["not all ones", "heavy row", "dependent"])
def test_a_sample_that_misleads_about_the_origin(oracle, trap):
    rng = np.random.default_rng(18)
    A, w = np.column_stack([np.ones(3000), 40 + rng.normal(size=(3000, 2))]), np.ones(3000)
    B = A @ rng.normal(size=(3, 1)) + rng.normal(size=(3000, 1))
    if trap == "dependent":  # The ones come after another constant, so they are no pivot.
        _, Y, factors = take_in(np.column_stack([3 * A[:, 0], A]), B, None, EPS)
        X = factors.fit(Y, quick=True).coefficients[[0, 2, 3]]
        assert oracle(A * [3, 1, 1], B).error(X) < 1e-12
        return
    A[1], w[1] = ([2, 40, 40], 1) if trap == "not all ones" else ([1, 0.001, 0], 1e9)
    check_fit(oracle, A, B, w)


@pytest.mark.parametrize("nugget", [1, 1e-3, 1e-7, 1e-11])
def test_the_count_allows_for_inverting_a_covariance(oracle, nugget):
    t = np.linspace(0, 1, 30)
    covariance = np.exp(-9 * np.subtract.outer(t, t) ** 2) + nugget * np.eye(30)
    A = np.vander(t, 3)
    y = A @ [1, 2, 3] + np.linalg.cholesky(covariance) @ np.random.default_rng(19).normal(size=30)
    fit = gf.least_squares(A, y, covariance=covariance)
    error = oracle(A, y[:, None], covariance, inverted=True).error(fit.params[:, None])
    assert error <= 10**-fit.digits <= 1e-12 / nugget


@pytest.mark.parametrize("noise", [0, 1e-13, 1e-8, 1e-5])
def test_a_residual_that_is_tiny_beside_the_response(oracle, noise):
    A, B = problem(np.random.default_rng(3), 3000, 4, 3, noise)
    factors, exact = check_fit(oracle, A, B)
    assert gap(factors.residual(B), exact.residual()) < 1e-12


@pytest.mark.parametrize("size", [1, 300, 1e5, 1e9])
@pytest.mark.parametrize("m", [4000, 30_000])
def test_sorted_data_whose_roundings_do_not_cancel(oracle, m, size):
    A = np.column_stack([np.full(m, 0.1), np.tile([0.3, 0.7], m // 2)])
    residual = np.where(np.arange(m) < m // 4, 0.9, -0.3) * size
    check_fit(oracle, A, (A @ [1, 1] + residual)[:, None])


@pytest.mark.parametrize(
    ("m", "condition", "kind"),
    [(130, 1e4, "plain"), (130, 1e13, "weights"), (130, 1e6, "full"), (102, 1e12, "plain")],
)
def test_many_ill_conditioned_columns(oracle, m, condition, kind):
    rng = np.random.default_rng(4)
    A, B = problem(rng, m, 102, condition, noise=10)
    check_fit(oracle, A, B, metric_of(kind, rng, m))


@pytest.mark.parametrize(("m", "p"), [(3000, 3), (130, 101)])
def test_heavy_rows_do_not_drown_the_residual_of_the_others(oracle, m, p):
    rng = np.random.default_rng(12)
    A = np.eye(m, p) + rng.normal(size=(m, p)) / 64
    check_fit(oracle, A, rng.normal(size=(m, 1)), np.where(np.arange(m) < p, 2.0**200, 1))


@pytest.mark.parametrize(("m", "p"), [(3000, 3), (200, 101)])
def test_an_exact_fit_leaves_nothing(m, p):
    A = np.random.default_rng(13).integers(-9, 10, (m, p)).astype(float)
    solution = factor(3 * A, None, EPS).fit(A[:, :1] + 3 * A[:, 1:2])
    assert_array_equal(solution.squares, [[0]])
    assert_allclose(solution.coefficients[:, 0], [1 / 3, 1, *[0] * (p - 2)], rtol=0, atol=1e-30)


def test_entries_of_every_size_in_one_column(oracle):
    t = np.linspace(0, 25, 2500)[:, None]
    A = np.exp(-((t - [0, 0.001, 0.002, 20]) ** 2))
    check_fit(oracle, A, np.sin(t))


@pytest.mark.parametrize("m", [8, 200])
@pytest.mark.parametrize(("a", "b"), list(itertools.product([1e-150, 1, 1e150], repeat=2)))
def test_extreme_units(m, a, b):
    A, B = problem(np.random.default_rng(5), m, 3, 10, noise=1)
    plain = factor(A, None, EPS)
    _, Y, factors = take_in(A * a, B * b, None, EPS)
    assert_allclose(factors.fit(Y, quick=True).coefficients, plain.solve(B) * (b / a), rtol=1e-12)
    assert_allclose(factors.fit(Y, quick=True).squares, plain.fit(B).squares * b * b, rtol=1e-12)
    assert_allclose(factors.gram_inverse(), plain.gram_inverse() / a / a, rtol=1e-12)
    assert_allclose(factors.variances(A.T * a), plain.variances(A.T), rtol=1e-12)
    assert gap(factors.residual(Y), plain.residual(B) * b) < 1e-12
    assert gap(factors.solve_transposed(np.eye(3) * b), np.linalg.pinv(A).T * (b / a)) < 1e-12


@pytest.mark.parametrize("weight", [1e-300, 1e300])
def test_extreme_weights(weight):
    A, B = problem(np.random.default_rng(5), 100, 3, 1e6, noise=1)
    assert_allclose(factor(A, np.full(100, weight), EPS).solve(B), factor(A, None, EPS).solve(B))


@pytest.mark.parametrize("m", [6, 200])
def test_results_beyond_float64_are_refused(m):
    A, B = problem(np.random.default_rng(6), m, 2, 2, noise=1)
    for job in (
        lambda: factor(A * 1e-200, None, EPS).solve(B * 1e200),
        lambda: factor(A * 1e200, None, EPS).solve(B * 1e-200),
        lambda: factor(A, None, EPS).fit(B * 1e200),
        lambda: factor(A, None, EPS).fit(B * 1e-200),
        lambda: factor(A * 1e-200, None, EPS).gram_inverse(),
        lambda: factor(A * 1e200, None, EPS).gram_inverse(),
        lambda: factor(A, None, EPS).variances(np.full((2, 1), 1e200)),
        lambda: factor(np.eye(m) * 1e-310, None, EPS).solve(np.eye(m)),
    ):
        with pytest.raises(InvalidData, match="range of float64"):
            job()


def test_small_integers_come_out_clean():
    A = np.array([[2.0, 1, 1], [1, 3, 2], [1, 0, 0]])
    assert_array_equal(factor(A, None, EPS).solve(np.eye(3)), [[0, 0, 1], [-2, 1, 3], [3, -1, -5]])
    line = factor(np.array([[3.0, 0], [3, 1], [3, 2]]), None, EPS)
    y = np.array([[1.0], [3], [5]])
    assert_array_equal(line.fit(y).coefficients, [[1 / 3], [2]])
    assert_array_equal(line.fit(y).squares, [[0]])
    assert_array_equal(line.residual(y), np.zeros((3, 1)))
    assert_array_equal(line.project(np.array([[1.0], [-2], [1]])), np.zeros((3, 1)))
    assert_array_equal(line.solve_transposed(np.eye(2))[:, 1], [-0.5, 0, 0.5])


@pytest.mark.parametrize("unit", [1e20, 1e150])
@pytest.mark.parametrize("n", [2, 15])
def test_inverse_whatever_the_units_of_rows(n, unit):
    A = np.random.default_rng(15).normal(size=(n, n))
    units = np.geomspace(unit, 1 / unit, n)
    factors, expected = factor(units[:, None] * A, units, EPS), np.linalg.inv(A) / units
    assert_allclose(factors.solve(np.eye(n)), expected, rtol=1e-11)
    assert_allclose(factors.solve_transposed(np.eye(n)), expected.T, rtol=1e-11)


@pytest.mark.parametrize("size", [1e15, 1e40, 1e60])
@pytest.mark.parametrize("m", [4, 600])
@pytest.mark.parametrize("weighted", [False, True])
def test_one_row_far_above_the_others(oracle, m, size, weighted):
    A, B = problem(np.random.default_rng(16), m, 3, 2, noise=1)
    sizes = np.where(np.arange(m) == 1, size, 1)
    A, B, w = (A, B, sizes**2) if weighted else (A * sizes[:, None], B * sizes[:, None], None)
    factors, exact = check_fit(oracle, A, B, w)
    C = np.hstack([np.eye(3), A[:3].T])
    assert_allclose(factors.solve_transposed(np.eye(3)), exact.solve_transposed(np.eye(3)), 1e-9)
    assert_allclose(factors.variances(C), exact.variances(C), rtol=1e-12)
    assert_allclose(factors.project(B), exact.projection(), rtol=1e-10)
    assert_allclose(factors.sequential_squares(B), exact.sequential_squares(), rtol=1e-10)


def test_a_small_entry_is_not_taken_for_zero():
    b = np.array([[1.0], [1e-80]])
    assert_array_equal(factor(np.eye(2), None, EPS).solve(b), b)


@pytest.mark.parametrize("n", [20, 300])
def test_inverse_is_as_accurate_as_lu(n):
    A = np.random.default_rng(7).normal(size=(n, n))
    factors, identity = factor(A, None, EPS), np.eye(n)
    bound = 4 * abs(A @ np.linalg.inv(A) - identity).max()
    assert abs(A @ factors.solve(identity) - identity).max() < bound
    assert abs(A.T @ factors.solve_transposed(identity) - identity).max() < bound


@pytest.mark.parametrize("shape", [(300, 250), (300, 299), (6000, 3), (3, 2)])
def test_many_right_hand_sides(shape):
    rng = np.random.default_rng(8)
    A = rng.normal(size=shape)
    B = rng.normal(size=(len(A), 10_000 if len(A) == 3 else 50))
    factors, X = factor(A, None, EPS), np.linalg.lstsq(A, B)[0]
    assert_allclose(factors.solve(B), X, atol=1e-11 * abs(X).max())
    assert_allclose(factors.project(B), A @ X, atol=1e-10)
    assert_allclose(factors.residual(B), B - A @ X, atol=1e-10)


@pytest.mark.parametrize(("p", "k"), [(3, 40), (40, 900)])
def test_many_responses_on_ill_conditioned_columns(oracle, p, k):
    A, B = problem(np.random.default_rng(11), 60, p, 1e10, noise=1, k=k)
    factors, exact = factor(A, None, EPS), oracle(A, B[:, :3])
    solution = factors.fit(B)
    assert exact.error(solution.coefficients[:, :3]) <= 10**-solution.digits <= 1e-12
    assert gap(solution.squares[:3, :3], exact.squares()) < 1e-12
    assert gap(factors.residual(B)[:, :3], exact.residual()) < 1e-12


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 2), (2, 5)])
@pytest.mark.parametrize("k", [0, 2])
def test_matrices_of_rank_zero(shape, k):
    m, p = shape
    _, B, factors = take_in(np.zeros(shape), np.ones((m, k)), None, EPS)
    assert not factors.pivots
    assert factors.relations().shape == (0, p)
    assert factors.contains(B, EPS) == [m == 0] * k
    assert_array_equal(factors.fit(B, quick=True).coefficients, np.zeros((p, k)))
    assert_array_equal(factors.fit(B, quick=True).squares, np.full((k, k), m))
    assert_array_equal(factors.residual(B), B)
    assert_array_equal(factors.project(B), 0 * B)
    assert_array_equal(factors.gram_inverse(), np.zeros((p, p)))
    assert_array_equal(factors.variances(np.ones((p, k))), np.zeros(k))
    assert factors.solve_transposed(np.ones((p, k))).shape == (m, k)
    assert factors.sequential_squares(B).shape == (0, k)


@pytest.mark.parametrize("m", [5, 100, 9000])
def test_a_response_of_zeros(m):
    rng = np.random.default_rng(9)
    _, B, factors = take_in(rng.normal(size=(m, 3)), rng.normal(size=(m, 2)) * [0, 1], None, EPS)
    solution = factors.fit(B, quick=True)
    assert not solution.coefficients[:, 0].any()
    assert not solution.squares[0].any()
    assert solution.digits >= 12


@pytest.mark.parametrize("m", [3, 9000])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("where", [0, 1])
def test_take_in_refuses_what_is_not_finite(m, bad, where):
    arrays = [np.ones((m, 4)), np.ones((m, 2))]
    arrays[where][-1, 1] = bad
    with pytest.raises(FloatingPointError):
        take_in(*arrays, None, EPS)


@pytest.mark.parametrize(
    "layout", [np.asfortranarray, np.float32, lambda A: A[::-1], lambda A: A.repeat(2, 1)[:, ::2]]
)
def test_take_in_copies_any_layout(layout):
    rng = np.random.default_rng(10)
    X, Y = layout(rng.normal(size=(9000, 5))), layout(rng.normal(size=(9000, 2)))
    A, B, factors = take_in(X, Y, None, EPS)
    assert_array_equal(A, X)
    assert_array_equal(B, Y)
    X[:], Y[:] = 0, 0
    expected = np.linalg.lstsq(A, B)[0]
    assert_allclose(factors.fit(B[:]).coefficients, expected, atol=1e-14)
    assert_allclose(factors.fit(B[:, ::-1]).coefficients, expected[:, ::-1], atol=1e-14)


def test_take_in_keeps_a_private_array():
    X, Y = problem(np.random.default_rng(14), 500, 3, 2, noise=1)
    X.flags.writeable = False
    A, B, factors = take_in(X, Y, None, EPS, private=True)
    assert A is X
    assert not np.shares_memory(B, Y)
    assert_allclose(factors.fit(B, quick=True).coefficients, np.linalg.lstsq(X, Y)[0], rtol=1e-13)

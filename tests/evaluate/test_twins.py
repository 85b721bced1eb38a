"""The estimate of rounding never forgets, does not run away, and is the same for every question."""

import gc
import pickle
import tracemalloc

import numpy as np
import pytest
import sympy

import gelfand as gf


def E(n):
    return gf.Euclidean(f"E{n}", n)


def M(rows):
    return gf.linear_map(E(len(rows[0])), E(len(rows)), rows)


def rotation(r, n):
    return np.linalg.qr(r.normal(size=(n, n)))[0]


def orthonormalized(v, basis):
    for q in basis:
        v = v - gf.inner(q, v) * q
    return None if gf.isclose(v, 0) else v / gf.norm(v)


def test_noise_is_still_noise_after_many_rotations():
    r = np.random.default_rng(1)
    x = E(3).vector(r.normal(size=3))
    z, Q = x * 0.1 + x * 0.2 - x * 0.3, M(rotation(r, 3))
    for _ in range(2000):
        z, x = Q(z), Q(x)
    assert (gf.span(z).dim, gf.span(x).dim) == (0, 1)


@pytest.mark.parametrize("n", [12, 120])
def test_arnoldi_stops_at_the_dimension_of_the_krylov_space(n):
    for seed in range(8):
        r, basis = np.random.default_rng(seed), []
        q = rotation(r, n)
        f, v = M(q * (1.0 + np.arange(n) % 6) @ q.T), E(n).vector(r.normal(size=n))
        while len(basis) < 12 and (v := orthonormalized(v, basis)) is not None:
            basis.append(v)
            v = f(v)
        assert len(basis) == 6


def test_exact_measurements_leave_no_covariance():
    for seed in range(10):
        r, P = np.random.default_rng(seed), 1.0 * E(5).identity()
        for left in range(4, -1, -1):
            g = P(h := E(5).vector(r.normal(size=5)))
            P = P - gf.as_map(g) @ gf.adjoint(gf.as_map(g)) / gf.inner(h, g)
            assert P.rank == left


def test_an_iteration_that_converges_keeps_its_digits():
    x, f, v = gf.R.vector(1.0), M([[2.0, 1], [1, 3]]), E(2).vector([1.0, 0])
    for _ in range(300):
        x, v = x - (x * x - 2) / (2 * x), f(v) / gf.norm(f(v))
    assert gf.isclose(x * x - 2, 0) and x * x - 2 + 1e-12 > 0
    assert gf.span(v, f(v)).dim == 1 and gf.span(v, v + E(2).vector([0, 1e-11])).dim == 2


def answers(ask):
    try:
        return bool(ask())
    except (gf.Undecided, gf.NotInvertible):
        return False


@pytest.mark.parametrize("unit", [1e-30, 1.0, 3e7])
@pytest.mark.parametrize("gap", [3e-16, 2e-15, 8e-15, 1e-12, 1e-11, 1e-10])
def test_every_question_agrees_about_what_is_rounding(gap, unit):
    a, b = gf.R.vector(unit) * (1 + gap), gf.R.vector(unit)
    f = M([[unit * (1 + gap), 0], [0, unit]])
    says_apart = [
        lambda: a != b,
        lambda: a - b != 0,
        lambda: a > b,
        lambda: b - a < 0,
        lambda: not gf.isclose(a, b, 0),
        lambda: not gf.isclose(a - b, 0),
        lambda: 1 / (a - b),
        lambda: gf.span((a - b) * E(2).vector([1, 2])).dim == 1,
        lambda: ((a - b) * E(2).identity()).rank == 2,
        lambda: (f - b * E(2).identity()).rank == 1,
        lambda: len(gf.eigenspaces(f)) == 2,
        lambda: len(gf.eigh(f).eigenspaces) == 2,
        lambda: gf.eigenspace(f, b).dim == 1,
    ]
    assert [answers(ask) for ask in says_apart] == [gap > 1e-13] * len(says_apart)


@pytest.mark.parametrize("turns", [1, 3, 7])
def test_a_half_turn_has_one_eigenspace_by_every_route(turns):
    c, s = np.cos(turns * np.pi), np.sin(turns * np.pi)
    f = M([[c, -s], [s, c]])
    assert gf.eigenspaces(f)[0].space.dim == (f + E(2).identity()).kernel.dim == 2
    assert gf.eigenspace(f, -1).dim == 2 and gf.isclose(f + E(2).identity(), 0)


def test_a_determinant_remembers_the_rounding_of_its_map():
    f = M([[1e6 + 0.1, 0.5], [0.0, 2.0]]) - M([[1e6, 0], [0, 0]])
    assert gf.isclose(gf.det(f) - 0.2, 0) and not gf.isclose(gf.det(f) - 0.2001, 0)


def test_small_entries_that_were_computed_here_are_no_rounding():
    assert [(M([[0.5, 0.0], [0.0, 1.0]]) ** k).rank for k in (45, 50, 55)] == [2, 2, 2]
    assert gf.span(E(2).vector([1.0, 2]), np.pi * 1e-15 * E(2).vector([1.0, 3])).dim == 2


@pytest.mark.parametrize(
    "ask",
    [
        lambda: (M([[0.5, 0.0], [0.0, 0.1]]) ** 400).rank,
        lambda: gf.R.vector(1e-200) * 1e-200 == 0,
        lambda: gf.R.vector(1e-200) * 1e-200 > 0,
        lambda: gf.span(E(2).vector([1e-200, 0]) / 1e200).dim,
        lambda: gf.eigenspaces(M([[0.1, 0.0], [0.0, 0.2]]) ** 600),
        lambda: gf.det(M([[0.5, 0.0], [0.0, 0.1]]) ** 400),
    ],
)
def test_underflow_is_not_silent(ask):
    with pytest.raises(gf.Undecided, match="below the range"):
        ask()


def test_harmless_underflow_is_not_refused():
    assert gf.isclose(M([[1.0, 0.5], [0.0, 0.5]]) ** 5000, M([[1, 1], [0, 0]]))


def test_floats_that_cancel_beside_a_symbol_are_no_pivot():
    a, one = sympy.Symbol("a"), M([[1, 0], [0, 1]])
    assert (a * M([[0.5, 0.0], [0.0, 2.0]])).rank == 2
    for big in (0, 1e6):
        left = (big + 0.1) * (a * one) + 0.2 * (a * one) - (big + 0.3) * (a * one)
        with pytest.raises(gf.Undecided):
            assert left.rank


def test_twins_do_not_depend_on_when_they_are_computed():
    def ruins(look):
        v = E(3).vector([0.1, 0.2, 0.7])
        for _ in range(100):
            v = look(1.01 * v + v / 3)
        return [gf.isclose(v * (1 + k * 1e-14) - v, 0) for k in range(1, 40)]

    assert ruins(lambda v: v) == ruins(lambda v: pickle.loads(pickle.dumps(v)))


def test_small_results_keep_a_bounded_number_of_large_operands_alive():
    V, kept = gf.R**2**21, []
    tracemalloc.start()
    for seed in range(30):
        v = V.vector(np.full(V.dim, seed + 0.1))
        kept.append(gf.inner(v, v))
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 16 * 8 * V.dim and not any(gf.isclose(square, 0) for square in kept)


def test_the_parts_of_a_large_fit_do_not_set_off_each_others_twins(monkeypatch):
    monkeypatch.setattr("gelfand.evaluate.accuracy.twins._MAX_HELD", 2**12)
    X, Y = (np.random.default_rng(k).normal(size=(400_000, k)) for k in (4, 3))
    gf.least_squares(X[:999], Y[:999]).fitted  # noqa: B018, to load the modules
    tracemalloc.start()
    fit = gf.Experiment((gf.Space("V", 4) ** len(X)).vector(X), E(3)).fit(Y)
    parts = fit.estimate, fit.fitted, fit.residual
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.3 * (X.nbytes + Y.nbytes) and gf.isclose(parts[1] + parts[2], fit.observed)

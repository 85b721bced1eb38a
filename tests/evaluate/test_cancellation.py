"""What is left of a zero is never taken for a number, and overflow is a typed error."""

import pickle

import numpy as np
import pytest

import gelfand as gf

W = gf.Euclidean("W", 3)
w = W.vector([0.1, 0.2, 0.7])
ruin = w * 3 - w - w - w


def test_the_ruin_is_not_quite_zero():
    assert ruin.to_numpy().all()


@pytest.mark.parametrize(
    "measure",
    [
        gf.norm,
        lambda v: abs(gf.inner(v, w)),
        lambda v: gf.norm(v) ** 0.3,
        lambda v: gf.sequence([v, w])[0],
        lambda v: gf.sequence([v, w])[:1],
        lambda v: pickle.loads(pickle.dumps(gf.norm(v))),
        lambda v: v.subs({W: gf.Euclidean("U", 3)}),
    ],
)
def test_rounding_is_followed_through_roots_and_slices(measure):
    assert gf.isclose(measure(ruin), 0) and not gf.isclose(measure(w * 1e-20), 0)


def test_nothing_is_divided_by_the_length_of_a_ruin():
    with pytest.raises(gf.NotInvertible):
        w / gf.norm(ruin)


def test_a_recent_cancellation_is_seen_however_long_the_history():
    v = w
    for _ in range(60):
        v = 1.01 * v
        late = 1.5 * (v * 3 - v - v - v)
        assert gf.isclose(gf.inner(late, late), 0)


def test_large_products_that_cancel_have_rank_zero():
    V = gf.Space("V", 400)
    f = gf.linear_map(V, V, np.random.default_rng(0).normal(size=(400, 400)))
    assert ((f @ f) @ f - f @ (f @ f)).rank == 0
    assert (gf.inverse(f) @ f - V.identity()).rank == 0


@pytest.mark.parametrize("n", [10**3, 4 * 10**4, 10**6])
def test_centred_data_are_orthogonal_to_the_constants_at_any_offset(n):
    y = (gf.R**n).vector(np.random.default_rng(0).normal(size=n) + 1e6)
    ones = (gf.R**n).vector(np.ones(n))
    centred = y - gf.projection(gf.span(ones))(y)
    assert gf.isclose(gf.inner(centred, ones), 0) and centred in gf.perp(gf.span(ones))
    assert not gf.isclose(gf.inner(centred + 1e-5 * ones, ones), 0)
    assert not gf.isclose(gf.norm(centred), 0)


@pytest.mark.parametrize(("n", "rank"), [(3, 2), (10, 8), (10**5, 3)])
def test_gram_schmidt_by_hand_stops_at_the_rank(n, rank):
    rng, found = np.random.default_rng(0), []
    for row in rng.normal(size=(rank + 2, rank)) @ rng.normal(size=(rank, n)):
        v = (gf.R**n).vector(row)
        for u in found:
            v = v - gf.inner(u, v) * u
        if not gf.isclose(gf.norm(v), 0):
            found.append(v / gf.norm(v))
    assert len(found) == rank


def test_an_ill_conditioned_inverse_is_invertible():
    V = gf.Space("V", 10)
    hilbert = gf.linear_map(V, V, 1 / (1 + np.add.outer(np.arange(10), np.arange(10))))
    assert gf.inverse(hilbert).rank == 10 and gf.inverse(gf.inverse(hilbert)) == hilbert


def test_a_float32_scalar_keeps_its_precision():
    assert gf.isclose(np.float32(0.1) * w - 0.1 * w, 0)


huge = gf.linear_map(W, W, np.full((3, 3), 1e200))


@pytest.mark.parametrize(
    "job",
    [
        lambda: huge @ huge,
        lambda: huge(w * 1e200),
        lambda: huge * 1e200,
        lambda: huge * 10**200,
        lambda: w * 1.5e308 + w * 1.5e308,
        lambda: w / 1e-320,
        lambda: gf.trace(gf.tensor(huge, huge)),
        lambda: gf.R.vector(10.0) ** 400,
        lambda: gf.R.vector(10.0) ** 400.3,
        lambda: float(gf.R.vector(10**400)),
    ],
)
def test_overflow_is_a_typed_error(job):
    before = np.geterr()
    with pytest.raises(gf.InvalidData, match="range of float64"):
        job()
    assert np.geterr() == before


def test_lengths_and_comparisons_do_not_overflow():
    assert float(gf.norm(W.vector([3e200, 4e200, 0]))) == pytest.approx(5e200)
    assert W.vector([1e308, 0, 0]) != W.vector([-1e308, 0, 0])

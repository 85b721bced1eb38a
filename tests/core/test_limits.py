"""Large and deep things work, or are refused before anything is allocated."""

import functools
import operator
import pickle
import tracemalloc

import numpy as np
import pytest

import gelfand as gf

V = gf.Euclidean("V", 2)


def peak(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_wires_cost_nothing():
    A, B, n = gf.Euclidean("A", 10**6), gf.Euclidean("B", 10**6), 10**9

    def work():
        assert gf.trace(gf.tensor(A.identity(), 2 * B.identity())) == 2 * 10**12
        assert gf.inverse(A.identity() / 3) == 3 * A.identity() != A.identity()
        assert gf.power_functor(A, B, n).codomain.dim == 10**30
        assert A.identity().rank == 10**6

    work()  # imports are not the point
    assert peak(work) < 10**6


def test_huge_matrices_and_bases_are_refused_at_once():
    A = gf.Euclidean("A", 10**6)
    line = gf.span(A.vector(np.ones(10**6)))
    P = gf.projection(line)
    assert (A.identity() - P).rank == 10**6 - 1 and gf.isclose(gf.trace(P), 1)

    def refusals():
        for job in (P.to_numpy, P.to_sympy, A.identity().to_numpy, gf.perp(line).zero().to_numpy):
            with pytest.raises(gf.TooLarge, match="limit"):
                job()

    assert peak(refusals) < 2 * 10**8


def test_work_on_data_does_not_pile_up():
    f = gf.linear_map(V, V, [[0.6, 0.8], [-0.8, 0.6]])

    def loop(steps):
        v, g = V.vector([1.0, 0.0]), V.identity()
        for _ in range(steps):
            v, g = f(v), gf.inverse(f) @ (g + 2 * V.identity()) / 3

    loop(5)
    assert peak(lambda: loop(400)) < 1.5 * peak(lambda: loop(100)) + 10**5


def test_a_composite_of_ten_thousand_maps():
    f = gf.Hom(V, V).symbol("f")
    chain = functools.reduce(operator.matmul, [f] * 10_000)
    assert len(repr(chain)) < 500
    assert chain == f**10_000
    shear = {f: [[1, 1], [0, 1]]}
    assert pickle.loads(pickle.dumps(chain)).subs(shear).to_numpy()[0, 1] == 10_000


def test_a_sum_of_a_thousand_spaces():
    D = gf.DirectSum(*[V] * 1000)
    v = V.vector([1, 2])
    assert D.projection(500)(D.injection(500)(v)) == v
    assert D.projection(499) @ D.injection(500) == 0
    assert gf.copair(*[V.identity()] * 1000).kernel.dim == 1998


def test_hom_nested_fifty_deep():
    deep = functools.reduce(gf.Hom, [V] * 51)
    assert gf.trace(deep.identity()) == deep.dim == 2**51
    with pytest.raises(gf.TooLarge):
        deep.zero().to_numpy()
    with pytest.raises(gf.TooLarge, match="nested"):
        functools.reduce(lambda space, _: gf.Hom(space, space), range(50), V)


def test_a_projection_meets_the_constants_without_its_matrix():
    n = 20_000
    rows = [[1, k % 7] for k in range(n)]
    assert gf.repeat(gf.R, n).image <= gf.columns((V**n).vector(rows)).image


def test_structure_is_kept_where_a_matrix_would_not_fit():
    n = 10**5
    u = (gf.R**n).vector(np.arange(float(n)))
    P = square = gf.projection(gf.span(u))
    for _ in range(300):
        square = square @ P
    assert square.rank == (2 * P).rank == 1
    assert gf.solve(P, u).dim == n - 1
    ones = gf.repeat(gf.R, n)(1)
    slanted = gf.oblique_projection(gf.span(u), gf.perp(gf.span(ones)))
    other = gf.oblique_projection(gf.perp(gf.span(ones)), gf.span(u))
    assert gf.isclose(slanted(ones), u * 2 / (n - 1)) and gf.isclose(other(u), 0)
    assert gf.DirectSum(u.space, u.space).projection(0).kernel.dim == n
    assert gf.pair(P, u.space.identity()).rank == n
    D = gf.diagonal(u)
    assert D.kernel.dim == gf.solve(D, u).dim == 1
    assert u in D.image and ones not in D.image


def test_an_entry_of_a_computed_sequence_costs_its_own_size():
    xs = 2 * (V**10**6).vector(np.ones((10**6, 2)))
    assert xs[7] == V.vector([2, 2]) and peak(lambda: xs[7]) < 10**4


def test_endless_work_is_refused():
    with pytest.raises(gf.TooLarge):
        (gf.R**10**9).vector(range(10**9))
    with pytest.raises(gf.TooLarge, match="digits"):
        gf.R.vector(2**10**6) ** 10**6

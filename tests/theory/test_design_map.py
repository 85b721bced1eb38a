"""Evaluation, the Gelfand transform and the design map: for all dimensions, and against kron."""

import numpy as np
import pytest
import sympy
from expressions import World, flat, vec
from hypothesis import given
from hypothesis import strategies as st

import gelfand as gf


def laws(U, V, W, n, symbol):
    """For each construction: the two sides of its law, and its matrix by dense algebra."""
    (u, _), (v, a), (w, b) = symbol(U), symbol(V), symbol(W)
    (f, F), (xs, X) = symbol(gf.Hom(V, W)), symbol(V**n)
    (g, G), (h, H), (k, K) = symbol(gf.Hom(U, V)), symbol(gf.Hom(U, W)), symbol(gf.Hom(W, W))
    psi, D = symbol(W.dual)[0], gf.DirectSum(V, W)
    i, j, p, q = D.injection(0), D.injection(1), D.projection(0), D.projection(1)
    as_tensor = gf.isomorphism(gf.Hom(V, W), gf.Tensor(W, V.dual))
    G_, design, power = gf.gelfand_transform(V, W), gf.design(xs, W), gf.power_functor(V, W, n)

    def dense(p, q, r, m):
        f, x, eye = F.reshape(p, q).T, X.reshape(m, p), np.eye
        kron = np.kron(x, eye(q))
        return {
            "direct sum": vec(eye(p + q)),
            "pair": vec(np.vstack([G.reshape(r, p).T, H.reshape(r, q).T])),
            "copair": f @ a + K.reshape(q, q).T @ b,
            "element as a map": np.concatenate([a, b]),
            "exponential": f.ravel(),
            "evaluation": f @ a,
            "Gelfand transform": vec(np.kron(a[None], eye(q))),
            "design map": vec(kron),
            "power functor": (x @ f.T).ravel(),
            "design transform": vec(kron),
        }

    sides = {
        "direct sum": (i @ p + j @ q, D.identity()),
        "pair": (gf.pair(g, h), i @ g + j @ h),
        "pair at a point": (gf.pair(g, h)(u), D.element(g(u), h(u))),
        "copair": (gf.copair(f, k)(D.element(v, w)), f(v) + k(w)),
        "element as a map": (gf.pair(gf.as_map(v), gf.as_map(w)), gf.as_map(D.element(v, w))),
        "exponential": (as_tensor(f), as_tensor(gf.inverse(as_tensor)(as_tensor(f)))),
        "dual": (f.dual(psi), f >> psi),
        "evaluation": (gf.hat(v, W)(f), f(v)),
        "Gelfand transform": (G_(v), gf.hat(v, W)),
        "design map": (design, power >> gf.hat(xs, W**n)),
        "power functor": (power(f)(xs), design(f)),
        "design transform": (gf.design_transform(V, W, n)(xs), design),
    }
    return sides, dense


def test_each_law_holds_for_symbolic_dimensions():
    world = World(0, symbolic=True)
    sides, _ = laws(*world.spaces, world.n, world.symbol)
    assert [name for name, (left, right) in sides.items() if left != right] == []


@given(st.integers(0, 10**6))
def test_each_law_holds_on_both_backends(seed):
    world = World(seed)
    U, V, W = world.spaces
    sides, dense = laws(U, V, W, world.n, world.symbol)
    expected = dense(V.dim, W.dim, U.dim, world.n)
    for values in (world.exact(), world.floats()):
        for name, (left, right) in sides.items():
            left, right = left.subs(values), right.subs(values)
            assert gf.isclose(left, right), name
            if name in expected:
                np.testing.assert_allclose(flat(left), expected[name], atol=1e-12, err_msg=name)


def test_the_design_map_is_the_tuple_of_evaluations():
    V, W = gf.Space("V"), gf.Space("W")
    xs = [V.symbol(name) for name in "abc"]
    assert gf.design(gf.sequence(xs), W) == gf.tupled([gf.hat(x, W) for x in xs])


def test_false_laws_are_refuted():
    V = gf.Space("V")
    f, g = gf.Hom(V, V).symbol("f"), gf.Hom(V, V).symbol("g")
    assert f @ g != g @ f
    assert (g @ f).dual != g.dual @ f.dual


def test_the_two_hats_have_different_types():
    V, W, n = gf.Space("V"), gf.Space("W"), sympy.Symbol("n")
    xs = (V**n).symbol("x")
    with pytest.raises(gf.SpaceMismatch):
        gf.hat(xs, W**n) - gf.design(xs, W)


@pytest.mark.parametrize(("p", "q"), [(2, 0), (2, 1), (2, 3), (0, 2)])
def test_when_the_transform_is_injective_and_onto(p, q):
    G = gf.gelfand_transform(gf.Space("V", p), gf.Space("W", q))
    assert (G.rank == p) == (q >= 1 or p == 0)
    assert (G.rank == G.codomain.dim) == (q <= 1 or p == 0)


def test_nothing_is_identified_silently():
    V, W = gf.Space("V", 2), gf.Space("W", 3)
    pairs = [
        (V.dual.dual, V),
        (gf.DirectSum(W, W), W**2),
        (W**1, W),
        (gf.Hom(gf.R, V), V),
        (gf.Hom(gf.DirectSum(V, W), W), gf.DirectSum(gf.Hom(V, W), gf.Hom(W, W))),
        (gf.Tensor(V, gf.Tensor(W, V.dual)), gf.Hom(gf.Hom(V, V), W)),
        (gf.DirectSum(V**2, V), V**3),
    ]
    for A, B in pairs:
        assert A != B
        assert gf.isomorphism(B, A) @ gf.isomorphism(A, B) == A.identity()
    assert gf.isomorphism(V, V.dual.dual) == gf.gelfand_transform(V, gf.R)
    with pytest.raises(gf.SpaceMismatch, match="no canonical"):
        gf.isomorphism(V, V.dual)

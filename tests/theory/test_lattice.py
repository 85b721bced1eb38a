"""Subspaces, quotients and solutions against SciPy's dense bases, on both backends."""

import numpy as np
import pytest
from expressions import World, flat
from scipy.linalg import null_space, orth

import gelfand as gf


def columns(matrix):
    matrix = np.where(abs(matrix) < 1e-9, 0, matrix)
    return orth(matrix, rcond=1e-9) if matrix.size else np.zeros((len(matrix), 0))


def null(matrix):
    matrix = np.where(abs(matrix) < 1e-9, 0, matrix)
    return null_space(matrix, rcond=1e-9) if matrix.size else np.eye(matrix.shape[1])


def subspace(world, V, depth):
    """A random abstract subspace, and an orthonormal basis of its value."""
    X = world.space()
    rule = world.random.randrange(8 if depth else 2)
    if rule == 0:
        f, F = world.map(X, V, world.random.randrange(2))
        return f.image, columns(F)
    if rule == 1:
        f, F = world.map(V, X, world.random.randrange(2))
        return f.kernel, null(F)
    if rule == 2:
        (f, F), (S, A) = world.map(X, V, 0), subspace(world, X, depth - 1)
        return gf.image(f, S), columns(F @ A)
    if rule == 3:
        (f, F), (S, A) = world.map(V, X, 0), subspace(world, X, depth - 1)
        return gf.preimage(f, S), null(null(A.T).T @ F)
    (S, A), (T, B) = subspace(world, V, depth - 1), subspace(world, V, depth - 1)
    if rule == 4:
        return gf.perp(S), null(A.T @ world.gram(V))
    if rule == 5:
        return S + T, columns(np.hstack([A, B]))
    if rule == 6:
        return gf.image(S.inclusion, gf.preimage(S.inclusion, T)), meet(A, B)
    return S & T, meet(A, B)


def meet(A, B):
    return null(np.vstack([null(A.T).T, null(B.T).T]))


def close(found, expected):
    np.testing.assert_allclose(found, expected, atol=1e-7 * max(1, abs(expected).max(initial=0)))


def check(seed):
    world = World(seed, symbolic=seed % 4 == 0)
    V, W = world.space(), world.space(0)
    (S0, A), (T0, B) = subspace(world, V, 2), subspace(world, V, 1)
    (v0, a), (f0, F) = world.vector(V, 0), world.map(V, W, 0)
    G = world.gram(V)
    P = A @ np.linalg.solve(A.T @ G @ A, A.T @ G)
    for values in (world.exact(), world.floats()):
        S, T, v, f = (thing.subs(values) for thing in (S0, T0, v0, f0))
        assert S.dim == A.shape[1] == S.ambient.dim - S.annihilator.dim
        assert repr(S) and repr(S0)
        close(gf.projection(S).to_numpy(), P)
        assert (S <= T) == (meet(A, B).shape[1] == A.shape[1])
        assert (v in S) == np.allclose(P @ a, a)
        assert gf.perp(gf.perp(S)) == S

        # As a space of its own.
        inside = gf.projection(S)(v)
        assert inside in S and v - inside in gf.perp(S)
        s = S.element(inside)
        close(flat(S.inclusion(S.vector(s.to_numpy()))), P @ a)
        close(float(gf.inner(s, s)), (P @ a) @ G @ (P @ a))
        close((S.inclusion @ gf.adjoint(S.inclusion)).to_numpy(), P)
        assert gf.restrict(f, S).rank == columns(F @ A).shape[1]
        close(gf.inverse(2 * S.identity()).to_numpy(), np.eye(S.dim) / 2)

        # Modulo S.
        Q = S.ambient / S
        assert Q.dim == S.ambient.dim - S.dim and Q.projection.kernel == S
        close(float(gf.inner(Q.projection(v), Q.projection(v))), (a - P @ a) @ G @ (a - P @ a))
        first = gf.first_isomorphism(f)
        close((gf.inverse(first) @ first).to_numpy(), np.eye(f.rank))
        assert v in gf.solve(f, f(v))


@pytest.mark.parametrize("first", range(0, 100, 10))
def test_the_lattice_agrees_with_dense_bases(first):
    for seed in range(first, first + 10):
        check(seed)

"""Bases, their duals and the bases that they induce; labels; identifying spaces."""

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose

import gelfand as gf

ROWS = [[1, 2, 0], [0, 3, 1], [2, 0, -1]]
P = np.transpose(ROWS)
V, W = gf.Space("V", 2), gf.Space("W", 3)
B = gf.Basis([V.vector([1, 1]), V.vector([1, 2])], labels=["p", "q"])
C = gf.Basis([W.vector(row) for row in ROWS])


def test_coordinates_and_duals(setting):
    basis = gf.Basis([setting.vector(row) for row in ROWS])
    v = setting.space.vector([3, 1, 4], basis)
    assert setting.same(v, 3 * basis[0] + basis[1] + 4 * basis[2])
    assert_allclose(v.to_numpy(basis), [3, 1, 4])
    assert_allclose([[float(φ(u)) for u in basis] for φ in basis.dual], np.eye(3), atol=1e-14)
    found = setting.map(ROWS).to_numpy(domain=basis, codomain=basis)
    assert_allclose(found, np.linalg.solve(P, ROWS @ P), atol=1e-13)
    reference = gf.VectorSpace.basis(setting.space)
    assert_allclose(gf.change_of_basis(basis, reference).to_numpy(), P, atol=1e-14)
    pairings = [[float(φ(u)) for u in reference] for φ in reference.dual]
    assert_allclose(pairings, np.eye(3), atol=1e-14)


def test_a_subspace_has_a_basis_in_the_ambient_space():
    u, v, outside = C
    S = gf.span(u, v, u + v)
    for basis in (S.basis(), gf.Basis([u + v, v], of=S)):
        assert [w.space for w in basis] == [W, W] and gf.span(basis) == S
        for w in (2 * basis[1], S.element(2 * basis[1])):
            assert list(w.to_sympy(basis)) == [0, 2]
        assert S.inclusion(S.vector([0, 1], basis)) == basis[1]
        assert basis.dual[1](S.element(basis[1])) == 1
        with pytest.raises(gf.InvalidData, match="does not lie"):
            outside.to_sympy(basis)
    assert gf.span(W.zero()).basis() == gf.Basis([], of=gf.span(W.zero())) != S.basis()


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: gf.Basis([B[0], 2 * B[0]]), gf.InvalidData, "independent"),
        (lambda: gf.Basis([0.1 * B[0], 0.3 * B[0]]), gf.InvalidData, "independent"),
        (lambda: gf.Basis([B[0]]), gf.InvalidData, "do not span"),
        (lambda: gf.Basis([B[0]], of=gf.span(B[1])), gf.InvalidData, "lie in"),
        (lambda: gf.Basis([B[0], C[0]]), gf.SpaceMismatch, "sequence"),
        (lambda: gf.Basis([[1, 0], [0, 1]]), gf.SpaceMismatch, "vector"),
        (lambda: gf.Basis(B, labels=["p"]), gf.InvalidData, "labels"),
        (lambda: gf.Basis([V.symbol("x"), B[0]]), gf.InvalidData, "needs data"),
        (lambda: gf.Space("U").basis(), gf.InvalidData, "concrete dimension"),
        (lambda: C[0].to_numpy(B), gf.SpaceMismatch, "basis"),
        (lambda: C[0].to_numpy(np.eye(3)), gf.SpaceMismatch, "Basis"),
        (lambda: V.identity().to_numpy(B), gf.SpaceMismatch, "domain="),
        (lambda: C[0].to_numpy(domain=C), gf.SpaceMismatch, "linear map"),
        (lambda: gf.change_of_basis(B, C), gf.SpaceMismatch, "basis"),
        (lambda: gf.induced_basis(V.dual, C), gf.SpaceMismatch, "not built from"),
        (lambda: gf.gram_schmidt(B), gf.NoInnerProduct, "gram_schmidt"),
        (lambda: V.basis()[2], IndexError, "2 vectors"),
        (lambda: gf.identify(gf.Hom(V, V).zero()), gf.NotInvertible, "rank 0"),
    ],
)
def test_bad_input(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_a_symbolic_basis_states_its_condition():
    a = sympy.Symbol("a")
    basis = gf.Basis([V.vector([a, 1]), V.vector([1, a])])
    assert set(gf.conditions(basis)) == set(gf.conditions(basis.dual[0])) == {a - 1, a + 1}


def test_induced_bases():
    f = gf.linear_map(V, W, [[1, 2], [3, 4], [5, 7]])
    flat = f.to_sympy(gf.induced_basis(gf.Hom(V, W), B, C))
    assert flat == f.to_sympy(domain=B, codomain=C).vec()
    assert list(gf.induced_basis(V.dual, B)) == list(B.dual)
    T, D = gf.Tensor(V, W), gf.DirectSum(V, W)
    assert list(gf.induced_basis(T, B, C)) == [T.element(u, w) for u in B for w in C]
    assert gf.induced_basis(D, C)[3] == D.element(V.zero(), C[1])
    xs = (V**2).vector([[1, 0], [2, 3]], B)
    assert xs[1] == 2 * B[0] + 3 * B[1] and xs.to_sympy(B) == sympy.Matrix([[1, 0], [2, 3]])
    assert list(xs.to_sympy(gf.induced_basis(V**2, B))) == [1, 0, 2, 3]


def test_labels():
    U = gf.Space("U", labels=["a", "b"])
    assert U.dual.labels == ("a*", "b*") and gf.Hom(V, W).labels is None
    assert gf.Hom(U, U).labels == ("a↦a", "a↦b", "b↦a", "b↦b")
    assert gf.DirectSum(gf.R, U).labels == ("1", "a", "b")
    assert (U**2).labels == ("a[0]", "b[0]", "a[1]", "b[1]") and (U**10**7).labels is None
    assert gf.induced_basis(gf.Tensor(V, U), B).labels == ("p⊗a", "p⊗b", "q⊗a", "q⊗b")
    assert repr(gf.matrix(V.dual.identity(), B.dual, B.dual)).split()[:3] == ["p*", "q*", "p*"]


def test_huge_bases_are_lazy_or_refused():
    n = 10**6
    trials = gf.R**n
    assert len(trials.basis()) == n and "1,000,000 vectors" in repr(trials.basis())
    assert trials.basis()[-1][n - 1] == 1
    errors = gf.perp(gf.span(trials.vector(np.ones(n)))).basis()
    assert len(errors) == n - 1
    with pytest.raises(gf.TooLarge):
        errors[0]


def test_an_identification_carries_everything_along():
    U, X = gf.Space("U"), gf.Space("X")
    φ, f, u = gf.Hom(U, X).symbol("φ"), gf.Hom(U, U).symbol("f"), U.symbol("u")
    same, ψ = gf.identify(φ), U.dual.symbol("ψ")
    assert same(f)(same(u)) == same(f(u)) and same(ψ)(same(u)) == ψ(u)
    assert same.inverse(same(f)) == f
    swap = gf.identify(gf.linear_map(V, gf.R**2, [[0, 1], [1, 0]]))
    assert swap(gf.span(B[1])) == gf.span((gf.R**2).vector([2, 1]))
    with pytest.raises(gf.SpaceMismatch, match="not built from"):
        swap(C[0])

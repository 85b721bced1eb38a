"""The spectral theorem, the SVD and forms, in every kind of space and on both backends."""

import numpy as np
import pytest
import scipy.linalg
import sympy
from numpy.testing import assert_allclose

import gelfand as gf

GENERAL = [[1, 2, 0], [0, 3, 1], [2, 0, -1]]
RANK_ONE = [[1, 2, 0], [2, 4, 0], [-1, -2, 0]]
a, b, t = sympy.symbols("a b t")


def test_the_spectral_theorem(setting):
    f = setting.with_spectrum(9, 4)
    spectrum = gf.eigh(f)
    assert spectrum.multiplicities == [1, 2] == [S.dim for S in spectrum.eigenspaces]
    assert setting.same(spectrum.values, (gf.R**3).vector([9, 4, 4]))
    P, Q = spectrum.projections
    assert setting.same(9 * P + 4 * Q, f) and setting.same(P @ Q, 0)
    assert spectrum.eigenspaces[0] == gf.span(setting.vector([1, 2, -1]))
    for i, (value, u) in enumerate(zip(*spectrum, strict=True)):
        assert setting.same(f(u), value * u)
        assert all(
            setting.same(gf.inner(u, v), int(i == j)) for j, v in enumerate(spectrum.vectors)
        )


def test_roots(setting):
    assert setting.same(gf.sqrt(setting.with_spectrum(9, 4)), setting.with_spectrum(3, 2))
    root = gf.pinv_sqrt(setting.with_spectrum(0, 4))
    assert setting.same(2 * root, setting.with_spectrum(0, 1)) and root.rank == 2
    with pytest.raises(gf.InvalidData, match="negative eigenvalue"):
        gf.sqrt(setting.with_spectrum(-1, 4))
    with pytest.raises(gf.InvalidData, match="not self-adjoint"):
        gf.eigh(setting.map(GENERAL))


def test_singular_values_are_those_of_orthonormal_coordinates(setting):
    C = scipy.linalg.cholesky(setting.gram)
    wanted = scipy.linalg.svdvals(C @ GENERAL @ np.linalg.inv(C))
    assert_allclose(gf.svd(setting.map(GENERAL)).values, wanted, rtol=1e-12)


def test_svd_and_polar_form_at_low_rank(setting):
    f = setting.map(RANK_ONE)
    (u,), (value,), (v,) = found = gf.svd(f)
    assert setting.same(f(v), value * u) and setting.same(gf.inner(u, u), 1)
    assert gf.span(found.left) == f.image and gf.span(found.right) == gf.perp(f.kernel)
    isometry, stretch = gf.polar(f)
    assert setting.same(isometry @ stretch, f)
    assert setting.same(gf.adjoint(isometry) @ isometry, gf.projection(gf.span(v)))


def test_low_rank(setting):
    f = setting.with_spectrum(-9, 4)
    assert setting.same(gf.low_rank(f, 1), setting.with_spectrum(-9, 0))
    assert gf.low_rank(f, 0) == 0 and gf.low_rank(f, 7) == f
    with pytest.raises(gf.InvalidData, match="equal"):
        gf.low_rank(f, 2)


def test_invariants(setting):
    f = setting.map(GENERAL)
    assert setting.same(gf.det(f), 1) and gf.det(setting.map(RANK_ONE)) == 0
    found = sympy.Poly(gf.characteristic_polynomial(f, t), t).all_coeffs()
    assert_allclose(np.array(found, dtype=float), np.poly(GENERAL), atol=1e-12)
    values = np.array([complex(z) for z in gf.eigenvalues(f)])
    assert_allclose(np.sort_complex(values), np.sort_complex(np.linalg.eigvals(GENERAL)))


def test_eigenspaces_of_a_map_that_is_not_diagonalizable(setting):
    change = setting.map(GENERAL)
    f = change @ setting.map([[2, 1, 0], [0, 2, 0], [0, 0, -1]]) @ gf.inverse(change)
    double, single = gf.eigenspaces(f)
    assert (double.multiplicity, single.multiplicity) == (2, 1)
    assert setting.same(double.value, 2) and setting.same(single.value, -1)
    assert double.space == gf.span(change(setting.vector([1, 0, 0])))
    assert single.space == gf.span(change(setting.vector([0, 0, 1])))


@pytest.mark.parametrize(
    ("rows", "signs"),
    [
        ([[0, 1, 0], [1, 0, 0], [0, 0, 0]], [1, -1, 0]),
        ([[1, 2, 3], [2, 1, 0], [3, 0, 0]], [1, 1, -1]),
    ],
)
def test_sylvester(setting, rows, signs):
    form = setting.one * gf.bilinear_form(setting.space, rows)
    assert gf.signature(form) == tuple(signs.count(s) for s in (1, -1, 0))
    found, basis = gf.canonical_form(form)
    assert list(found.to_numpy()) == signs
    assert_allclose(form.to_numpy(domain=basis, codomain=basis.dual), np.diag(signs), atol=1e-12)
    wanted = scipy.linalg.eigh(rows, setting.gram, eigvals_only=True)[::-1]
    assert_allclose(gf.principal_axes(form).values, wanted, atol=1e-12)


def test_gram_schmidt_and_principal_angles(setting):
    x, y, z = map(setting.vector, GENERAL)
    basis = gf.gram_schmidt([x, y])
    Q = basis.combination.to_numpy()
    assert_allclose(Q.T @ setting.gram @ Q, np.eye(2), atol=1e-14)
    assert setting.same(basis[0], x / gf.norm(x)) and gf.span(basis) == gf.span(x, y)
    assert setting.same(
        gf.gram_schmidt([x, y], normalize=False)[1], y - gf.projection(gf.span(x))(y)
    )
    X = scipy.linalg.cholesky(setting.gram) @ np.transpose(GENERAL)
    largest = scipy.linalg.subspace_angles(X[:, :2], X[:, 1:])[0]
    assert_allclose(gf.principal_angles(gf.span(x, y), gf.span(y, z)), [0, largest], atol=1e-13)


@pytest.mark.parametrize("one", [1, 1.0])
def test_a_repeated_eigenvalue_has_an_orthonormal_eigenbasis(endomorphism, one):
    values, vectors = gf.eigh(one * endomorphism([[3, 1, 1], [1, 3, 1], [1, 1, 3]]))
    Q = vectors.combination.to_numpy()
    assert_allclose(Q.T @ Q, np.eye(3), atol=1e-15)
    assert_allclose(Q @ np.diag(values) @ Q.T, 1 + 2 * np.eye(3))


def test_roots_of_a_cubic_stay_exact(endomorphism):
    f = endomorphism([[2, 1, 0], [1, 3, 1], [0, 1, 5]])
    spectrum = gf.eigh(f)
    assert sum(c * P for c, P in zip(spectrum.eigenvalues, spectrum.projections, strict=True)) == f
    assert gf.sqrt(f) @ gf.sqrt(f) == f
    assert gf.isclose(spectrum.vectors.vectors, gf.eigh(1.0 * f).vectors.vectors)


def test_symbolic_spectra_state_their_conditions(endomorphism):
    spectrum = gf.eigh(endomorphism([[a, b], [b, a]]))
    assert set(spectrum.values.to_sympy()) == {a + b, a - b}
    assert gf.conditions(spectrum.multiplicities[0]) == [b]
    with pytest.raises(gf.NotInvertible):
        spectrum.projections[0].subs({b: 0})
    V = gf.Space("V", 2)
    with pytest.raises(gf.InvalidData, match="another variable"):
        gf.characteristic_polynomial(endomorphism([[a]]), a)
    assert gf.conditions(gf.svd(endomorphism([[a, 0], [0, 0]])).values)
    assert gf.det(endomorphism([[a, 1], [1, a]])) == a**2 - 1
    assert gf.conditions(gf.signature(gf.bilinear_form(V, [[1, 0], [0, a**2]])).positive) == [a]
    for question in (gf.sqrt, lambda f: gf.signature(gf.flat(f.domain) @ f)):
        with pytest.raises(gf.Undecided, match="sign"):
            question(endomorphism([[1, 0], [0, a]]))


def test_a_rotation_has_no_real_eigenspace(endomorphism):
    for one in (1, 1.0):
        assert gf.eigenspaces(one * endomorphism([[0, -1], [1, 0]])) == []


def test_a_metric_may_be_given(endomorphism):
    V = gf.Space("V", 2)
    metric, f = gf.bilinear_form(V, [[1, 0], [0, 2]]), gf.linear_map(V, V, [[2, 2], [1, 3]])
    assert gf.eigh(f, metric).eigenvalues == [4, 1]
    assert gf.sqrt(f, metric) @ gf.sqrt(f, metric) == f
    M = gf.Metrized(V, metric)
    assert gf.eigh(gf.identify(M.enter)(f)).eigenvalues == [4, 1]
    assert M.leave @ M.enter == V.identity() and gf.Metrized(V, 2 * metric) != M
    for measure in (gf.eigh, gf.svd, gf.sqrt, gf.polar, gf.pinv_sqrt):
        with pytest.raises(gf.NoInnerProduct):
            measure(f)


def test_abstract_roots_are_expressions_and_decompositions_ask_for_data():
    V = gf.Euclidean("V")
    f = gf.Hom(V, V).symbol("f")
    assert gf.sqrt(f) @ gf.sqrt(f) == f
    data = {f: [[0, -2], [3, 0]]}
    assert gf.polar(f).isometry.subs(data).to_sympy() == sympy.Matrix([[0, -1], [1, 0]])
    for decompose in (gf.eigh, gf.svd, gf.eigenvalues, gf.eigenspaces):
        with pytest.raises(gf.InvalidData, match="needs data"):
            decompose(f)
    with pytest.raises(gf.InvalidData, match="concrete dimension"):
        gf.eigenvalues(V.identity())


@pytest.mark.parametrize("one", [1, 1.0])
@pytest.mark.parametrize("dim", [0, 2])
def test_zero_maps_and_zero_spaces(dim, one):
    V = gf.Euclidean("V", dim)
    zero = gf.linear_map(V, V, np.zeros((dim, dim), dtype=type(one)).tolist())
    assert gf.det(zero) == (dim == 0) and gf.eigenvalues(zero) == [0] * dim
    assert gf.eigh(zero).multiplicities == [2][:dim] and len(gf.svd(zero).values) == 0
    assert gf.sqrt(zero) == gf.pinv_sqrt(zero) == gf.polar(zero).isometry == 0
    assert gf.signature(gf.flat(V) @ zero) == (0, 0, dim)


def test_forms_from_functions():
    V = gf.Space("V", 2)
    form = gf.quadratic_form(V, lambda v: (c := v.to_sympy())[0] ** 2 + 4 * c[0] * c[1])
    assert (
        form
        == gf.quadratic_form(V, [[1, 4], [0, 0]])
        == gf.quadratic_form(V, a**2 + 4 * a * b, [a, b])
    )
    area = gf.bilinear_form(V, lambda u, v: u.to_sympy().row_join(v.to_sympy()).det())
    assert area == gf.bilinear_form(V, [[0, 1], [-1, 0]])
    for bad in (
        lambda: gf.signature(area),
        lambda: gf.signature(1.0 * area),
        lambda: gf.quadratic_form(V, lambda v: v.to_sympy()[0] ** 2 + 1),
        lambda: gf.quadratic_form(V, a**2 + b, [a, b]),
        lambda: gf.bilinear_form(V, lambda u, v: abs(u.to_sympy()[0] * v.to_sympy()[0])),
    ):
        with pytest.raises(gf.InvalidData):
            bad()
    with pytest.raises(gf.SpaceMismatch, match="flat"):
        gf.signature(V.identity())


def test_a_basis_with_nested_radicals_prints_at_once():
    V = gf.Euclidean("V", 2, [[2, 1], [1, 3]])
    W = gf.Euclidean("W", 3, [[2, 1, 0], [1, 2, 1], [0, 1, 3]])
    left = gf.svd(gf.linear_map(V, W, [[1, 0], [1, 1], [0, 2]])).left
    assert "a basis of a subspace of W" in repr(left) and not left.conditions

"""Derivatives and gradients, against difference quotients."""

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose

import gelfand as gf

V, W = gf.Euclidean("V", 2, [[2, 1], [1, 3]]), gf.Euclidean("W", 3, np.diag([1, 2, 3]).tolist())
X, h, c = gf.Hom(V, W).symbol("X"), gf.Hom(V, V).symbol("h"), gf.R.symbol("c")
x, y, xs = V.symbol("x"), W.symbol("y"), (V**2).symbol("xs")
bare = gf.Hom(V, gf.Space("U", 2)).symbol("u")
form = gf.bilinear_form(V, [[1, 0], [0, 5]])

SCALARS = {
    "squares": gf.norm(X(x) - y) ** 2,
    "rayleigh": gf.inner(x, h(x)) / gf.inner(x, x),
    "norm": gf.norm(c * x - h(h(x)) / c),
    "traces": gf.trace(gf.inverse(h) @ gf.adjoint(X) @ X) - gf.trace(h**3) * c,
    "then": gf.norm(-(h >> X)) ** 3 + abs(c) + gf.sqrt(c * c + 1),
    "design": gf.norm(gf.design(xs, W)(X) - gf.sequence([y, X(x)])) ** 2,
    "wiring": gf.norm(gf.entrywise(h, 2)(xs)) + gf.norm(gf.pair(X, h)(xs[0])) ** 2,
    "duals": gf.norm(X.dual(gf.flat(W)(y))) ** 2 + gf.flat(V)(x)(h(x)),
    "tensor": gf.trace(gf.tensor(h, h)) + gf.norm(gf.Tensor(V, W).element(x, y)),
    "no metric between": gf.inner(x, gf.inverse(bare @ h)(bare(x))),
    "given metric": gf.norm(h(x), form) ** 2 + gf.norm(x, form) + gf.inner(x, h(x), form),
    "unfolded": gf.trace(h**-2) + gf.trace(gf.covariance(xs) @ gf.flat(V)),
    "second": gf.norm(gf.gradient(gf.trace(h**3), h)) ** 2,
    "affine": gf.norm(gf.affine(X, y)(gf.lift(x))) ** 2,
}


@pytest.mark.parametrize("name", SCALARS)
def test_against_difference_quotients(name):
    scalar, rng = SCALARS[name], np.random.default_rng(0)

    def draw(symbol):
        return symbol.space.vector(rng.normal(size=symbol.space.zero().to_numpy().shape))

    point = {symbol: draw(symbol) for symbol in gf.symbols(scalar)}
    for symbol, value in point.items():
        step = draw(symbol)
        ahead, behind = (
            float(scalar.subs({**point, symbol: value + e * step})) for e in (1e-6, -1e-6)
        )
        found = [gf.derivative(scalar, symbol).subs(point)(step)]
        if symbol.space.has_inner_product:
            found.append(gf.inner(gf.gradient(scalar, symbol).subs(point), step))
        assert_allclose(list(map(float, found)), (ahead - behind) / 2e-6, rtol=1e-6, atol=1e-7)


def test_the_normal_equations_in_all_dimensions():
    U, Y, n = gf.Space("U"), gf.Euclidean("Y"), sympy.Symbol("n")
    design, f, ys = gf.design((U**n).symbol("x"), Y), gf.Hom(U, Y).symbol("f"), (Y**n).symbol("y")
    squares = gf.norm(design(f) - ys) ** 2
    assert repr(gf.derivative(squares, f)) == "2 ♭(x^^(f) − y) ∘ x^^ : [U, Y] → ℝ"
    with pytest.raises(gf.NoInnerProduct, match="derivative"):
        gf.gradient(squares, f)
    A, b = gf.Hom(gf.Euclidean("B"), Y).symbol("A"), gf.Euclidean("B").symbol("b")
    slope = gf.gradient(gf.norm(Y.symbol("y") - A(b)) ** 2, b)
    assert slope.subs({b: gf.pinv(A)(Y.symbol("y"))}) == 0 and slope != 0
    assert gf.derivative(slope, b) == 2 * gf.adjoint(A) @ A


def test_the_normal_equations_in_entries():
    B, (p, q) = gf.Euclidean("B", 2), sympy.symbols("p q")
    A, data = gf.linear_map(B, gf.R**3, [[1, 0], [1, 1], [1, 2]]), (gf.R**3).vector([1, 2, 4])
    for b in (B.vector([p, q]), B.symbol("b")):
        slope = gf.gradient(gf.norm(A(b) - data) ** 2, b).to_sympy()
        solution = sympy.solve(list(slope), list(b.to_sympy()))
        assert list(solution.values()) == [sympy.Rational(5, 6), sympy.Rational(3, 2)]
    entries = gf.linear_map(B, B, sympy.Matrix(2, 2, sympy.symbols("a:d")))
    assert gf.gradient(gf.det(entries), entries).to_sympy() == entries.to_sympy().adjugate().T


def test_a_gradient_on_a_subspace_is_the_projected_one():
    S = gf.span(W.vector([1, 1, 0]), W.vector([0, 1, 1]))
    v, target = S.symbol("v"), W.vector([1, 0, 0])
    slope = gf.gradient(gf.inner(S.inclusion(v), target), v)
    assert S.inclusion(slope) == gf.projection(S)(target)


def test_the_derivative_of_a_precision_is_that_of_an_inverse():
    covariance = gf.Hom(V.dual, V).symbol("Σ")
    point = {covariance: [[2, 1], [1, 3]]}
    found, wanted = (gf.derivative(g(covariance), covariance) for g in (gf.precision, gf.inverse))
    assert found.subs(point) == wanted.subs(point)


def test_what_has_no_derivative():
    assert gf.gradient(gf.norm(y), x) == 0 and gf.derivative(y, x) == 0
    assert gf.gradient(gf.norm(x) ** 2, x).subs({x: [0, 0]}) == 0
    for scalar in (gf.norm(gf.pinv(X)(y)), gf.norm(gf.projection(X.image)(y))):
        with pytest.raises(gf.Undecided, match="derivative"):
            gf.gradient(scalar, X)
    with pytest.raises(gf.InvalidData, match="symbol"):
        gf.gradient(gf.norm(x), V.vector([1, 2]))
    with pytest.raises(gf.SpaceMismatch):
        gf.gradient(x, x)

"""Spaces of functions, and maps from Python functions."""

import json
from fractions import Fraction

import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose
from sympy import cos, exp, integrate, pi, sin

import gelfand as gf

s, t, a = sympy.symbols("s t a")
P, V = gf.Polynomials(t, 3), gf.Space("V", 2)


def test_legendre_polynomials():
    L = gf.Polynomials(t, 4, inner=lambda p, q: integrate(p * q, (t, -1, 1)))
    basis = gf.gram_schmidt(L.basis())
    assert [(p / L.at(1)(p)).to_expr() for p in basis] == [sympy.legendre(k, t) for k in range(5)]
    operator = gf.linear_map(L, L, lambda p: -((1 - t**2) * p.diff(t)).diff(t))
    assert gf.eigh(operator).eigenvalues == [20, 12, 6, 2, 0]


def test_lagrange_interpolation():
    nodes, values = [0, 1, 3, 4], [2, -1, 5, 0]
    lagrange = gf.Basis(P.at_each(nodes)).dual
    p = gf.isomorphism(P.dual.dual, P)(P.dual.dual.vector(values, lagrange))
    assert p.to_expr() == sympy.interpolate(list(zip(nodes, values, strict=True)), t)


def test_filip_keeps_thirteen_digits(reference):
    y, x = np.loadtxt(reference / "nist/Filip.dat", skiprows=60, unpack=True)
    certified = json.loads((reference / "nist/certified.json").read_text())["Filip"]["coef"]
    space = gf.Polynomials(t, 10)
    estimate = gf.Experiment(space.at_each(x), gf.R).fit(y).estimate
    polynomial = gf.isomorphism(estimate.space, space)(estimate)
    assert_allclose(polynomial.to_numpy(), np.array(certified, dtype=float), rtol=1e-13)


def test_a_float_argument_is_exact():
    assert P.at(0.1)(P.vector(t**3)) == Fraction(0.1) ** 3
    rational = gf.Functions([1 / (1 + t), t**2], t)
    assert rational.at(0.1)(rational.vector(1 / (1 + t))) == 1 / (1 + Fraction(0.1))
    waves = gf.Functions([sin(pi * t)], t)
    assert abs(waves.at(1e15).to_numpy()) < 1e-90 and gf.isclose(
        waves.at(0.25)(waves.basis()[0]), 0.5**0.5
    )


def test_a_trigonometric_regression():
    F, x = gf.Functions([1, sin(t), cos(t)], t), np.linspace(0, 5, 30)
    fit = gf.Experiment(F.at_each(x), gf.R).fit(2 + 3 * np.cos(x))
    assert_allclose(fit.params, [2, 0, 3], atol=1e-14)


def test_spans_know_their_identities():
    F = gf.Functions([1, sin(2 * t), cos(2 * t)], t)
    assert list(F.vector(sin(t) ** 2).to_sympy()) == [Fraction(1, 2), 0, Fraction(-1, 2)]
    assert list(F.vector(sin(2 * t + a)).to_sympy()) == [0, cos(a), sin(a)]
    assert list(F.vector(0.5 * cos(2 * t)).to_numpy()) == [0, 0, 0.5]
    G = gf.Functions([exp(t), exp(-t), 1 / t, 1 / (t + 1)], t)
    assert list(G.vector(2 * sympy.sinh(t) + 1 / (t**2 + t)).to_sympy()) == [1, -1, 1, -1]
    plane = gf.Functions([s, t, s * t], [s, t])
    assert plane.at(2, 3)(plane.vector(s * (t + 1))) == 8
    assert (F**2).vector([1, cos(t) ** 2])[1] == F.vector(cos(t) ** 2)


def test_splines_and_many_waves_are_independent():
    hinges = [sympy.Max(0, t - year) for year in (1990, 2000, 2010)]
    assert gf.Functions([1, t, *hinges], t).at(2005.0).to_numpy().tolist() == [[1, 2005, 15, 5, 0]]
    assert gf.Functions([sin(k * t) for k in range(1, 13)], t).dim == 12


def test_a_subspace_of_functions_has_functions_as_elements():
    odd = gf.span(P.vector(t), P.vector(t**3))
    assert odd.vector(t + t**3).to_expr() == t + t**3
    assert gf.eigenvalues(gf.linear_map(odd, odd, lambda p: t * p.diff(t))) == [3, 1]
    with pytest.raises(gf.InvalidData, match="does not lie"):
        gf.linear_map(odd, odd, lambda p: p.diff(t))


def test_an_identity_that_cannot_be_shown_is_undecided():
    with pytest.raises(gf.Undecided):
        gf.Functions([sympy.atan(t) + sympy.atan(1 / t), sympy.sign(t)], t)


def test_function_spaces_are_values():
    assert P == gf.Polynomials(t, 3) != gf.Polynomials(s, 3)
    assert P != gf.Polynomials(t, 3, np.eye(4)) != gf.Polynomials(t, 3, 2 * np.eye(4))
    assert gf.Polynomials(t, a).subs({a: 3}) == P
    assert P.vector(a * t).subs({a: 2}) == P.vector(2 * t) == P.vector([0, 2, 0, 0])


def test_maps_from_functions(setting):
    f = setting.map([[1, 2, 0], [0, 3, 1], [2, 0, -1]])
    V = setting.space
    given = (lambda p: f(V.vector(p)).to_expr()) if hasattr(V, "expression") else lambda v: f(v)
    assert setting.same(gf.linear_map(V, V, given), f)


def test_maps_between_kinds_of_space():
    D = gf.linear_map(P, P, lambda p: p.diff(t))
    assert D.kernel == gf.span(P.vector(1)) and D**4 == 0
    assert gf.linear_map(P, gf.R, lambda p: p.subs(t, 2)) == P.at(2)
    assert gf.linear_map(gf.R, P, lambda c: c * t) == gf.as_map(P.vector(t))
    assert gf.linear_map(V, V, lambda v: v.to_numpy()[::-1]) == gf.linear_map(
        V, V, [[0, 1], [1, 0]]
    )
    assert gf.linear_map(gf.Hom(V, V), gf.R, gf.trace)(V.identity()) == 2
    line = gf.span(V.vector([1, 1]))
    assert gf.linear_map(gf.R, line, lambda c: c * V.vector([2, 2])).rank == 1


def test_abstract_maps_from_functions():
    U = gf.Space("U")
    f, g = gf.Hom(U, U).symbol("f"), gf.Hom(U, U).symbol("g")
    assert gf.linear_map(U, U, lambda u: f(g(u)) - 2 * u) == f @ g - 2 * U.identity()
    bracket = gf.linear_map(f.space, f.space, lambda h: f @ h - h @ f)
    assert bracket(g) == f @ g - g @ f and bracket.subs({f: [[1, 0], [0, 2]]}).rank == 2
    for function in (lambda h: h @ h, lambda h: h + f):
        with pytest.raises(gf.InvalidData, match="not linear"):
            gf.linear_map(f.space, f.space, function)


@pytest.mark.parametrize(
    "function",
    [
        lambda v: v + V.vector([1, 0]),
        lambda v: v.to_sympy().applyfunc(abs),
        lambda v: v.to_numpy() ** 3,
        lambda v: np.maximum(v.to_numpy(), 0),
        lambda v: np.clip(v.to_numpy(), -1e6, 1e6),
        lambda v: np.round(v.to_numpy(), 6),
        lambda v: v.to_numpy() + 1e-12 * v.to_numpy() ** 2,
        lambda v: sorted(v.to_numpy()),
        lambda v: v / V.dual.vector([1, 0])(v),
    ],
)
def test_a_function_that_is_not_linear_is_refused(function):
    with pytest.raises(gf.InvalidData, match="not linear"):
        gf.linear_map(V, V, function)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: P.vector(t**4), "does not lie"),
        (lambda: P.vector(t ** (10**9)), "does not lie"),
        (lambda: gf.Functions([sin(t) / t], t).at(0.0), "not defined"),
        (lambda: P.vector(sin(t)), "does not lie"),
        (lambda: P.vector("t"), "text"),
        (lambda: P.vector(sympy.I * t), "real"),
        (lambda: P.at(float("nan")), "NaN"),
        (lambda: P.at(1, 2), "shape"),
        (lambda: gf.Polynomials("t", 2), "SymPy symbol"),
        (lambda: gf.Polynomials(t, -1), "degree"),
        (lambda: gf.Polynomials(t, 2, lambda p, q: (p * q).subs(t, 0)), "definite"),
        (lambda: gf.Polynomials(t, 1, lambda p, q: p * q), "variable"),
        (lambda: gf.Functions([1, sin(t) ** 2, cos(t) ** 2], t), "dependent"),
        (lambda: gf.Functions([0], t), "dependent"),
        (lambda: gf.Functions(["sin(t)"], t), "SymPy expression"),
        (lambda: gf.Functions([sin(t)], t).vector(t), "does not lie"),
        (lambda: gf.Functions([1 / t], t).at(0), "not finite"),
        (lambda: gf.linear_map(P, P, lambda p: t * p), "does not lie"),
        (lambda: gf.linear_map(P, gf.R, lambda p: p.diff(t)), "variable"),
        (lambda: gf.linear_map(V, gf.span(V.vector([1, 1])), lambda v: v), "does not lie"),
        (lambda: gf.linear_map(V, V, lambda v: None), "None"),
    ],
)
def test_bad_input(make, words):
    with pytest.raises(gf.InvalidData, match=words):
        make()

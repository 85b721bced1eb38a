"""The determinant of an abstract map, under each interpretation that a primitive has."""

import numpy as np
import pytest
import sympy

import gelfand as gf

V = gf.Space("V")
f, g = gf.Hom(V, V).symbol("f"), gf.Hom(V, V).symbol("g")


def symbol_on(space, name="f"):
    return gf.Hom(space, space).symbol(name)


def test_printing():
    assert repr(gf.det(f @ g) + 1) == "det(f ∘ g) + 1 ∈ ℝ"
    assert "det" in gf.det(f)._repr_latex_()


def test_only_a_map_of_a_space_to_itself_has_one():
    with pytest.raises(gf.SpaceMismatch):
        gf.det(gf.Hom(V, V.dual).symbol("b"))


def test_subs():
    assert gf.det(f).subs({f: [[1, 2], [3, 4]]}) == -2
    assert gf.isclose(gf.det(f @ g).subs({f: np.diag([2.0, 3]), g: [[0, 1], [1, 0]]}), -6)
    assert gf.det(f).subs({f: f @ g}) == gf.det(f @ g)
    assert gf.det(2 * V.identity()).subs({V.dim: 3}) == 8


@pytest.mark.parametrize("one", [1, 1.0])
def test_subs_on_a_subspace_and_on_a_quotient(one):
    U = gf.Space("U", 3)
    plane = gf.span(one * U.vector([1, 1, 0]), U.vector([0, 1, 2]))
    for space in (plane, U / gf.span(one * U.vector([1, 2, 3]))):
        h = symbol_on(space)
        assert gf.isclose(gf.det(h).subs({h: [[1, 2], [3, 4]]}), -2)


def test_subs_on_an_abstract_subspace():
    doubling = 2 * f.image.identity()
    assert gf.det(doubling).subs({f: [[1, 0, 1], [0, 1, 1], [1, 1, 2]]}) == 4


def test_dimension_zero():
    assert gf.det(f).subs({V.dim: 0, f: 0}) == 1
    assert gf.det(symbol_on(gf.Space("Z", 0))).to_sympy() == 1
    assert gf.det(2 * f.kernel.identity()).subs({f: [[1, 0], [0, 1]]}) == 1


@pytest.mark.parametrize("n", [1, 2, 3])
def test_to_sympy_in_entries(n):
    h = symbol_on(gf.Space("V", n))
    assert sympy.expand(gf.det(h).to_sympy() - h.to_sympy().det()) == 0


def test_to_sympy_on_a_subspace():
    U = gf.Space("U", 3)
    h = symbol_on(gf.span(U.vector([1, 1, 0]), U.vector([0, 1, 2])))
    assert sympy.expand(gf.det(h).to_sympy() - h.to_sympy().det()) == 0


@pytest.mark.parametrize("n", [V.dim, 20])
def test_to_sympy_as_a_matrix_expression(n):
    F = sympy.MatrixSymbol("f", n, n)
    assert gf.det(symbol_on(gf.Space("V", n))).to_sympy() == sympy.Determinant(F)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (gf.det(f + g), gf.det(f) + gf.det(g)),
        (gf.det(2 * f), 2 * gf.det(f)),
        (gf.det(f), gf.det(g)),
    ],
)
def test_false_laws_are_refuted(left, right):
    verdict = gf.prove(gf.Eq(left, right))
    assert verdict.status == "refuted"
    assert left.subs(verdict.counterexample) != right.subs(verdict.counterexample)


def test_equal_maps_have_equal_determinants():
    claim = gf.Eq(gf.det(f @ V.identity()), gf.det(f))
    text = gf.prove(claim).certificate.to_json()
    assert gf.check(text) == claim


@pytest.mark.parametrize(
    "law",
    [
        gf.Eq(gf.det(f @ g), gf.det(f) * gf.det(g)),
        gf.Eq(gf.det(f @ g), gf.det(g @ f)),
        gf.Eq(gf.det(f.dual), gf.det(f)),
        gf.Eq(gf.det(V.identity()), 1),
        gf.Eq(gf.det(gf.inverse(f)) * gf.det(f), 1),
        gf.Eq(gf.det(V.identity() + f @ g), gf.det(V.identity() + g @ f)),
        gf.Eq(gf.det(f.image.identity()), 1),
    ],
)
def test_true_laws_are_never_refuted(law):
    assert gf.prove(law).status != "refuted"


def test_its_derivative_is_refused_unless_it_is_in_entries():
    with pytest.raises(gf.Undecided, match=r"det has no derivative.*SymPy symbols"):
        gf.derivative(gf.det(f), f)
    assert gf.derivative(gf.det(g) * gf.trace(f), f)(g) == gf.det(g) * gf.trace(g)


def test_the_poles_of_the_entries_are_conditions():
    a, plane = sympy.Symbol("a"), gf.Space("V", 2)
    found = gf.det(gf.linear_map(plane, plane, [[(a**2 - 1) / (a - 1), 0], [0, 1]]))
    assert gf.conditions(found) == [a - 1]
    verdict = gf.prove(gf.Eq(found, 1))
    assert verdict.status == "refuted"
    assert verdict.counterexample[a] != 1

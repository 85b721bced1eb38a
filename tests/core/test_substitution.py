"""Symbolic results say where they hold, and `subs` respects that."""

import math

import numpy as np
import pytest
import sympy

import gelfand as gf

a, b = sympy.symbols("a b")
V, A = gf.Euclidean("V", 2), gf.Space("A")
g, x = gf.Hom(A, A).symbol("g"), A.symbol("x")


def test_a_float_may_be_put_into_a_result_with_conditions():
    back = gf.inverse(gf.linear_map(V, V, [[a, 1], [2, a]]))
    np.testing.assert_allclose(back.subs({a: 0.5}).to_numpy(), np.linalg.inv([[0.5, 1], [2, 0.5]]))
    with pytest.raises(gf.NotInvertible, match="has rank 1"):
        back.subs({a: 2**0.5})


def test_what_cancels_in_an_entry_is_no_dimension():
    f = gf.linear_map(V, V, [[a - b, 0], [0, 1]])
    assert f.subs({a: 0.1 + 0.2, b: 0.3}).rank == 1
    assert f.subs({a: 2e-30, b: 1e-30}).rank == 2
    assert V.vector([a, 1]).subs({a: 0.0}) == V.vector([0, 1])


def test_a_value_must_be_what_its_symbol_was_declared():
    p = sympy.Symbol("p", positive=True)
    with pytest.raises(gf.InvalidData, match="declared positive"):
        gf.norm(V.vector([p, 0])).subs({p: -2})


def test_a_basis_says_where_its_denominators_vanish():
    assert a in gf.conditions(V.dual.vector([a, b]).kernel.basis())


def test_conditions_survive_as_coordinates_and_in_print():
    assert gf.conditions(V.vector([gf.R.vector(a) / a, 0])) == [a]
    assert "provided" in repr(gf.first_isomorphism(gf.linear_map(V, V, [[a, 1], [1, a]])))


def test_no_solution_comes_with_its_condition():
    none = gf.solve(gf.linear_map(V, V, [[1, 1], [1, 1]]), V.vector([a, 1]))
    assert not none and [c.subs(a, 1) for c in gf.conditions(none)] == [0]
    assert none.subs({a: 1}).dim == 1 and not none.subs({a: 2})


def test_an_abstract_equation_is_not_called_unsolvable():
    with pytest.raises(gf.Undecided):
        gf.solve(g, x)
    assert gf.solve(g, g(x)).subs({g: [[1, 1], [1, 1]], x: [1, 0]}).dim == 1


def test_a_rank_stays_a_scalar():
    assert g.rank != A.dim and g.rank != 0
    assert (g.rank**2 - abs(g.rank)).subs({g: [[1, 0], [0, 1]]}) == 2
    assert gf.conditions(g.rank.subs({g: [[a]]})) == [a]


def test_zero_belongs_to_every_space():
    result = g(x).subs({x: 0})
    assert result.space == A and result == 0


def test_scalars_act_as_numbers():
    large = gf.R.vector(10**20 + 1) + gf.R.vector(1) / 2
    assert (math.floor(large), math.ceil(large)) == (10**20 + 1, 10**20 + 2)
    nothing = gf.Space("Z", 0)
    assert gf.trace(gf.Hom(nothing, nothing).vector([])) ** 2 == 0
    with pytest.raises(gf.NotInvertible):
        gf.R.vector(0) ** -sympy.pi
    assert sympy.sqrt(gf.R.vector(4)) == 2 and sympy.cos(gf.R.vector(0)) == 1

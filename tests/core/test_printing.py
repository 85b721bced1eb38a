"""Printing as on a blackboard."""

import numpy as np
import pytest
import sympy

import gelfand as gf

V, W, n = gf.Space("V"), gf.Euclidean("W"), sympy.Symbol("n")
f, g, x = gf.Hom(V, W).symbol("f"), gf.Hom(W, W).symbol("g"), V.symbol("x")


@pytest.mark.parametrize(
    ("thing", "text"),
    [
        (gf.design((V**n).symbol("x"), W), "x^^ : [V, W] → Wⁿ"),
        ((g + g) @ f, "(g + g) ∘ f : V → W"),
        (f - (f - f), "f − (f − f) : V → W"),
        ((g @ f).dual, "(g ∘ f)* : W* → V*"),
        ((f >> gf.inverse(g))(x), "(f ; g⁻¹)(x) ∈ W"),
        (gf.DirectSum(V, gf.DirectSum(V, W)).dual, "(V ⊕ (V ⊕ W))*"),
        (V.identity().dual, "(1_V)* : V* → V*"),
        (V.dual.identity(), "1_(V*) : V* → V*"),
        (f >> g @ g, "f ; (g ∘ g) : V → W"),
        ((W**2) ** (n + 1), "(W²)ⁿ⁺¹"),
        (gf.perp(f.image) & g.kernel, "(Im f)^⊥ ∩ ker g ≤ W"),
    ],
)
def test_text(thing, text):
    assert repr(thing) == text


def test_large_data_print_short():
    A = gf.Space("A", 1000)
    data = np.random.default_rng(0).normal(size=(1000, 1000))
    for thing in (gf.linear_map(A, A, data), (A**1000).vector(data), A.vector(data[0])):
        assert len(repr(thing)) < 800 and len(thing._repr_latex_()) < 1000
    assert len(repr(gf.R.vector(7**20_000))) < 40


def test_names_stay_text():
    evil = r"\input{x}_$"
    for thing in (
        gf.Space(evil),
        V.symbol(evil),
        V ** sympy.Symbol(evil),
        gf.R.vector(gf.Space(evil).dim),
    ):
        assert r"\input" not in thing._repr_latex_() and thing._repr_latex_().count("$") == 3
    assert repr(gf.Space("{0}").dual) == "{0}*"

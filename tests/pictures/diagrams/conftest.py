import numpy as np
import pytest
import sympy

import gelfand as gf


@pytest.fixture(scope="session")
def gallery():
    """One drawing of every kind, by name."""
    D, ready = gf.Diagram, gf.diagrams
    U, V, W = gf.Space("U"), gf.Space("V"), gf.Euclidean("W")
    f, g, h, k, p, q = (gf.Hom(V, V).symbol(name) for name in "fghkpq")
    into, out = gf.Hom(U, V).symbol("e"), gf.Hom(V, W).symbol("a rather long name for a map")
    n = sympy.Symbol("n", integer=True, nonnegative=True)
    xs = (V**n).symbol("x")
    odd = gf.Hom(gf.Space("a<b & c_d"), gf.Space(r"$x$ \input{y} %")).symbol('</text> "]#^~')
    data = {"a": list("ppppqqqq"), "b": list("rsrsrsrs"), "y": [1, 2, 4, 6, 3, 5, 9, 8]}
    return {
        "triangle": D([f, g], [h]),
        "square": D([f, g], [g, f]),
        "pentagon": D([f, g, h], [k, p]),
        "detour": D([f, g, h, k], [p]),
        "parallel": D(f, g, h, k),
        "diagonal": D([f, g], [h, k], [p]),
        "fork": D([f, g], [f, h]),
        "pasted": D([f, g], [h, k]) & D([p, q], [g, f]),
        "long": D([f, out], [g @ h @ k + p, out + out]),
        "loops": ready.arrows(f, g, out, gf.Hom(W, V).symbol("b"), W.identity()),
        "names": D([odd, odd.codomain.identity()], [odd]),
        "pair": ready.pair(f, out),
        "copair": ready.copair(f, into, g),
        "naturality": ready.naturality(gf.NaturalTransformation.design(W, n), into),
        "design": ready.design(xs, W),
        "four spaces": ready.four_spaces(gf.Experiment(xs, W)),
        "duality": ready.duality(gf.pca(np.random.default_rng(0).normal(size=(9, 3)))),
        "hasse": ready.hasse(gf.lm("y ~ a * b", data)),
        "strings": ready.strings(gf.tensor(odd.dual, gf.design_transform(V, W, n))),
    }

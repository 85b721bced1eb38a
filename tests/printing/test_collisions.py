"""Two things that print alike are equal."""

import random
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

import gelfand as gf

V = gf.Euclidean("V", 2)
M = gf.Hom(V, V.dual).symbol("M")
UNARY = [
    *(gf.adjoint, gf.pinv, gf.inverse, gf.as_map, gf.trace, gf.norm, gf.span, gf.image, gf.kernel),
    *(gf.perp, gf.projection, gf.pair, gf.copair, gf.tupled, gf.cotupled, gf.flip, gf.lift),
    lambda a: a.dual,
    lambda a: a.rank,
    lambda a: a.annihilator,
    lambda a: a.inclusion,
    lambda a: -a,
    lambda a: a / 2,
    lambda a: a**2,
    lambda a: a**-1,
    lambda a: a[1],
    lambda a: a[11],
    lambda a: gf.entrywise(a, 2),
    lambda a: gf.sequence([a]),
    lambda a: gf.hat(a, gf.R),
    lambda a: gf.design(a, gf.R),
    lambda a: gf.perp(a, M),
    lambda a: gf.projection(a, M),
]
BINARY = [
    *(gf.tensor, gf.pair, gf.copair, gf.inner, gf.image, gf.preimage, gf.restrict),
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    lambda a, b: a @ b,
    lambda a, b: a >> b,
    lambda a, b: a(b),
    lambda a, b: a & b,
    lambda a, b: gf.sequence([a, b]),
    lambda a, b: gf.Tensor(a.space, b.space).element(a, b),
]
SPACES = {
    "f": gf.Hom(V, V),
    "g": gf.Hom(V, V),
    "v": V,
    "c": gf.R,
    "s": (V**2) ** 12,
    "k": gf.Hom(V, V) ** 2,
    "t": gf.Hom(V, gf.Hom(V, V)),
}
SYMBOLS = [space.symbol(name) for name, space in SPACES.items()]


def results(calls):
    for function, *operands in calls:
        try:
            made = function(*operands)
        except (gf.GelfandError, TypeError, AttributeError):
            continue
        if isinstance(made, gf.Vector | gf.Subspace):
            yield made


def expressions():
    draw = random.Random(0)
    first = [*results(product(UNARY, SYMBOLS)), *results(product(BINARY, SYMBOLS, SYMBOLS))]
    second = list(results(product(UNARY, first)))
    second += results(draw.sample(list(product(BINARY, first, SYMBOLS)), 2000))
    second += results(draw.sample(list(product(BINARY, SYMBOLS, first)), 2000))
    # A rank hides the type of a map, which might otherwise tell two apart.
    return [*SYMBOLS, *first, *second, *results((lambda a: a.rank, e) for e in second)]


def values():
    draw = np.random.default_rng(0)
    shapes = {"v": 2, "c": (), "s": (12, 4), "k": (2, 4), "t": (4, 2)}
    drawn = {s: draw.integers(1, 99, shapes.get(s.notation.text, (2, 2))).tolist() for s in SYMBOLS}
    return {**drawn, M: [[2, 1], [1, 3]]}


def test_formulas_that_print_alike_are_equal():
    alike, data = defaultdict(list), values()
    for e in expressions():
        alike["text", repr(e)].append(e)
        alike["LaTeX", e.to_latex()].append(e)
    assert len(alike) > 5000
    collisions = []
    for printed, (first, *others) in alike.items():
        for other in others:
            try:
                if first.subs(data) != other.subs(data):
                    collisions.append(printed)
            except gf.NotInvertible:
                continue
            except gf.SpaceMismatch:
                collisions.append(printed)
    assert collisions == []


@pytest.mark.parametrize("dim", [2, 5])
def test_different_data_have_different_names(dim):
    X = gf.Space("X", dim)
    A, B = (gf.linear_map(X, X, np.eye(dim, dtype=int) * k) for k in (2, 3))
    f, taken = gf.Hom(X, X).symbol("f"), gf.Hom(X, X).symbol("A")
    assert repr(A @ f @ B @ A).startswith("A ∘ f ∘ B ∘ A : X → X, where A =")
    assert repr(A @ taken).startswith("B ∘ A : X → X, where B =")
    for build in (lambda a: a @ f, lambda a: gf.Eq(a, f), lambda a: (a @ f).image.dual):
        assert repr(build(A)) != repr(build(B))
    u, v = X.basis()[:2]
    assert repr(gf.hat(u, X)) != repr(gf.hat(v, X))
    assert repr(gf.Diagram([A, f], [f, B])).startswith("A ; f = f ; B : X → X, where A =")


def test_a_form_prints_as_it_was_typed():
    b = gf.bilinear_form(V, [[1, 2], [3, 4]])
    assert repr(b) == "[1  2]\n[3  4] : V × V → ℝ"
    assert repr(gf.linear_map(V, V.dual, b.to_sympy())) == repr(b)
    assert repr(gf.matrix(b)) == "[1  2]\n[3  4]"
    B = gf.Basis([V.vector([1, 0]), V.vector([1, 1])])
    assert [[b(u, v) for v in B] for u in B] == [[1, 3], [4, 10]]
    assert repr(gf.matrix(b, B)) == "[1   3]\n[4  10]"
    assert repr(gf.matrix(b, codomain=V.dual.basis())) == "[1  3]\n[2  4]"

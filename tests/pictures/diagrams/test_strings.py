"""A string diagram means what its expression does: DisCoPy evaluates it as a tensor network."""

import sys

import numpy as np
import pytest
from discopy import compact, tensor

import gelfand as gf
from gelfand.pictures.diagrams.string_diagrams import strings

DIMS = {"U": 2, "V": 3, "W": 4, "5": 5}
U, V, W = (gf.Space(name, DIMS[name]) for name in "UVW")
RNG = np.random.default_rng(0)


def symbol(space, name):
    shape = space.zero().to_numpy().shape
    VALUES[space.symbol(name)] = RNG.normal(size=shape)
    return space.symbol(name)


VALUES = {}
e, f, a = symbol(gf.Hom(U, V), "e"), symbol(gf.Hom(V, W), "f"), symbol(gf.Hom(V, V), "a")
t, s = symbol(gf.Hom(gf.Tensor(U, V), W), "t"), symbol(gf.Hom(U, gf.Hom(V, W)), "s")
u, x, xs, c = symbol(U, "u"), symbol(V, "x"), symbol(V**5, "z"), symbol(gf.R, "c")


def axes(space):
    """The dimensions of a space's coordinates as they are stored, and their order as wires."""
    match space:
        case gf.Hom():
            (first, i), (second, j) = axes(space.domain), axes(space.codomain)
            return first + second, [len(i) + k for k in j] + i[::-1]
        case gf.Tensor():
            (first, i), (second, j) = axes(space.left), axes(space.right)
            return first + second, i + [len(i) + k for k in j]
        case gf.Power():
            dims, order = axes(space.base)
            return [space.n, *dims], [*(k + 1 for k in order), 0]
    return ([], []) if space == gf.R else ([space.dim], [0])


def as_wires(vector):
    array = vector.subs(VALUES).to_numpy()
    if isinstance(vector, gf.LinearMap):
        array, (dims, order) = array.T, axes(gf.Tensor(vector.domain, vector.codomain))
    else:
        dims, order = axes(vector.space)
    return array.reshape(dims).transpose(order)


EXPRESSIONS = [
    f(x),
    f @ a @ e,
    e >> f,
    c * f,
    gf.tensor(e, f),
    gf.Tensor(U, V).element(u, x),
    gf.as_map(x) >> f,
    f.dual,
    t.dual,
    gf.trace(a @ a),
    gf.curry(t),
    gf.curry(t)(u),
    gf.uncurry(s),
    gf.flip(s),
    gf.postcompose(U, f),
    gf.precompose(e, W),
    gf.entrywise(f, 5),
    gf.hat(x, W),
    gf.hat(x, W)(f),
    gf.gelfand_transform(V, W),
    gf.gelfand_transform(V, W)(x)(f),
    gf.gelfand_transform(gf.Tensor(U, V), gf.R),
    gf.power_functor(V, W, 5),
    gf.design(xs, W),
    gf.design_transform(V, U, 5),
    gf.design_transform(V, W, 5)(xs)(f),
    gf.flip(gf.flip(s)),
    f @ gf.inverse(a + a @ a),
]


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=str)
def test_the_diagram_has_the_value_of_the_expression(expression):
    drawn = strings(expression)
    value = tensor.Functor(
        lambda wire: DIMS[wire.inside[0].name],
        lambda box: as_wires(box.data),
        dom=compact.Category(),
        dtype=float,
    )
    for version in (drawn, drawn.straightened()):
        assert np.allclose(value(version.diagram).array, as_wires(expression))
        assert version.to_svg().startswith("<svg")


def test_pulling_the_wires_straight_shows_the_design_map():
    factored = gf.power_functor(V, W, 5) >> gf.hat(xs, W**5)
    assert len(strings(factored).diagram) == 4
    assert strings(factored).straightened().diagram == strings(gf.design(xs, W)).diagram


def test_straightening_undoes_crossings():
    drawn = strings(gf.gelfand_transform(V, W)(x)(f))
    assert drawn.straightened().diagram == strings(f(x)).diagram


def test_direct_sums_are_refused():
    with pytest.raises(gf.InvalidData, match="direct sum"):
        strings(gf.pair(f, a))


def test_a_huge_expression_is_refused():
    huge = a
    for _ in range(40):
        huge = huge @ huge
    with pytest.raises(gf.TooLarge):
        strings(huge)


def test_without_discopy_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "discopy", None)
    with pytest.raises(gf.GelfandError, match=r"gelfand\[plots\]"):
        strings(f)

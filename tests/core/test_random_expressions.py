"""Both backends, `==` and the prover against a dense oracle, on random expressions."""

import operator
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from expressions import World, flat

import gelfand as gf


def agree(found, expected):
    scale = max(1, np.abs(expected).max(initial=0))
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-7 * scale)


def check(seed):
    world = World(seed, symbolic=seed % 3 == 0)
    expression, expected = world.vector(world.space(2), 3)
    exact, floating = expression.subs(world.exact()), expression.subs(world.floats())
    agree(flat(exact), expected)
    agree(flat(floating), expected)
    assert gf.isclose(exact, floating)
    for value in (expression, exact, floating):
        assert repr(value) and value._repr_latex_()
    if isinstance(exact.space, gf.Hom):
        assert exact.rank == floating.rank == exact.domain.dim - floating.kernel.dim
        assert exact.image == floating.image
        assert exact.kernel == floating.kernel


@pytest.mark.parametrize("first", range(0, 200, 20))
def test_backends_agree_with_the_oracle(first):
    for seed in range(first, first + 20):
        check(seed)


# Each is written once, and read both by the library and by NumPy.
LAWS = [
    lambda f, g, o: ((f + g) @ (f - g), f @ f + g @ f - f @ g - g @ g),
    lambda f, g, o: (o.adjoint(f @ g), o.adjoint(g) @ o.adjoint(f)),
    lambda f, g, o: (f @ o.pinv(f) @ f @ g, f @ g),
    lambda f, g, o: (o.pinv(o.adjoint(f)), o.adjoint(o.pinv(f))),
    lambda f, g, o: (o.trace(f @ g) * f, o.trace(g @ f) * f),
    lambda f, g, o: (o.onto(f) @ f + g, g + f),
]
FALLACIES = [
    lambda f, g, o: (f @ g, g @ f),
    lambda f, g, o: (o.adjoint(f @ g), o.adjoint(f) @ o.adjoint(g)),
    lambda f, g, o: (o.pinv(f) @ f @ g, g),
    lambda f, g, o: (o.pinv(f @ g), o.pinv(g) @ o.pinv(f)),
    lambda f, g, o: (o.trace(f @ g) * f, o.trace(f) * o.trace(g) * f),
    lambda f, g, o: (o.onto(f) @ g, g @ o.onto(f)),
]


def sides(world, claim):
    """Two maps, and their matrices."""
    X = world.space(1)
    (f, F), (g, G) = world.map(X, X, 1), world.map(X, X, 0)
    ours = SimpleNamespace(
        adjoint=gf.adjoint, pinv=gf.pinv, trace=gf.trace, onto=lambda f: gf.projection(f.image)
    )
    dense = SimpleNamespace(
        adjoint=lambda F: np.linalg.inv(world.gram(X)) @ F.T @ world.gram(X),
        pinv=lambda F: world.pinv(X, X, F),
        trace=np.trace,
        onto=lambda F: F @ world.pinv(X, X, F),
    )
    return claim(f, g, ours), claim(F, G, dense)


def verdicts(a, b):
    """What `==` and the prover say, where they say anything."""
    said = {{"proved": True, "refuted": False}.get(gf.prove(gf.Eq(a, b)).status)}
    with suppress(gf.Undecided):
        said.add(a == b)
    assert not {True, False} <= said
    return said - {None}


def check_law(seed):
    world = World(seed, symbolic=seed % 5 < 3)
    (a, b), matrices = sides(world, LAWS[seed % len(LAWS)])
    agree(*matrices)
    assert a.subs(world.exact()) == b.subs(world.exact())
    with suppress(gf.Undecided):
        assert a.subs(world.floats()) == b.subs(world.floats())
    said = verdicts(a, b)
    assert False not in said
    return said


def check_fallacy(seed):
    world = World(seed, symbolic=seed % 5 < 3)
    (a, b), matrices = sides(world, FALLACIES[seed % len(FALLACIES)])
    said = verdicts(a, b)
    if True in said:  # in dimension 0 or 1, say
        agree(*matrices)
    return said


def check_pair(seed):
    world = World(seed, symbolic=seed % 2 == 0, reuse=True)
    space = world.space(1)
    (a, x), (b, y) = world.vector(space, 1), world.vector(space, 1)
    said = verdicts(a, b)
    if True in said:
        agree(x, y)
    return said


def test_equal_expressions_are_never_called_different():
    assert sum(True in check_law(seed) for seed in range(18)) >= 12


@pytest.mark.parametrize("check", [check_fallacy, check_pair])
def test_what_is_called_equal_is_equal_on_data(check):
    assert set().union(*map(check, range(18))) == {True, False}


def _same(a, b):
    return a.space == b.space


def _is_map(*vectors):
    return all(isinstance(vector.space, gf.Hom) for vector in vectors)


WELL_TYPED_WHEN = {
    operator.add: _same,
    operator.sub: _same,
    gf.inner: _same,
    gf.Eq: _same,
    gf.span: _same,
    lambda a, b: gf.sequence([a, b]): _same,
    operator.mul: lambda a, b: gf.R in (a.space, b.space),
    operator.call: lambda a, b: _is_map(a) and a.domain == b.space,
    operator.matmul: lambda a, b: _is_map(a, b) and a.domain == b.codomain,
    operator.rshift: lambda a, b: _is_map(a, b) and a.codomain == b.domain,
    gf.tensor: _is_map,
    gf.pair: lambda a, b: _is_map(a, b) and a.domain == b.domain,
    gf.copair: lambda a, b: _is_map(a, b) and a.codomain == b.codomain,
    gf.affine: lambda a, b: _is_map(a) and a.codomain == b.space,
    lambda a, b: gf.trace(a): lambda a, b: _is_map(a) and a.domain == a.codomain,
    lambda a, b: a.image + b.kernel: lambda a, b: _is_map(a, b) and a.codomain == b.domain,
    lambda a, b: gf.design(a, b.space): lambda a, b: isinstance(a.space, gf.Power),
}


def check_types(seed):
    world = World(seed, symbolic=seed % 3 == 0)
    spaces = [
        world.random.choice([world.space(), gf.Hom(world.space(0), world.space(0))]) for _ in "ab"
    ]
    a, b = (world.vector(space, 1)[0] for space in spaces)
    values = world.exact() if seed % 2 else world.floats()
    for operands in ((a, b), (a.subs(values), b.subs(values))):
        for combine, is_well_typed in WELL_TYPED_WHEN.items():
            if is_well_typed(*operands):
                assert repr(combine(*operands))
            else:
                with pytest.raises(gf.SpaceMismatch):
                    combine(*operands)


def test_just_the_ill_typed_combinations_are_refused():
    for seed in range(40):
        check_types(seed)

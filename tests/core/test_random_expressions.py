"""Both backends against a dense oracle, on random expressions over the whole language."""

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

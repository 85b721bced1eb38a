"""One three-dimensional inner product space in many guises, on both backends."""

import numpy as np
import pytest
import sympy

import gelfand as gf

GRAM = [[2, 1, 0], [1, 2, 1], [0, 1, 3]]
WIDE = [[3, 1, 0, 0], [1, 2, 1, 0], [0, 1, 3, 1], [0, 0, 1, 1]]


def _ambient(one):
    A = gf.Euclidean("A", 4, WIDE)
    return A, one * A.vector([1, 2, 0, -1])


def _subspace(one):
    A, v = _ambient(one)
    return gf.span(v, A.vector([0, 1, 1, 0]), A.vector([1, 0, 0, 3]))


def _quotient(one):
    A, v = _ambient(one)
    return A / gf.span(v)


GUISES = {
    "plain": lambda one: gf.Euclidean("V", 3),
    "metric": lambda one: gf.Euclidean("V", 3, [[one * c for c in row] for row in GRAM]),
    "subspace": _subspace,
    "complement": lambda one: gf.perp(gf.span(_ambient(one)[1])),
    "quotient": _quotient,
    "dual": lambda one: gf.Euclidean("V", 3, GRAM).dual,
    "sum": lambda one: gf.DirectSum(gf.R, gf.Euclidean("U", 2, [[2, 1], [1, 1]])),
    "power": lambda one: gf.Euclidean("U", 1, [[4]]) ** 3,
    "remetrized": lambda one: gf.Metrized(_subspace(one), GRAM),
    "polynomials": lambda one: gf.Polynomials(sympy.Symbol("t"), 2, GRAM),
}


class Setting:
    """A space, the backend's 1, and ways to make and compare things in it."""

    def __init__(self, guise, one):
        self.space, self.one = GUISES[guise](one), one
        self.gram = gf.flat(self.space).to_numpy()

    def map(self, rows):
        return self.one * gf.linear_map(self.space, self.space, rows)

    def vector(self, column):
        return self.one * self.space.vector(column, gf.VectorSpace.basis(self.space))

    def with_spectrum(self, top, rest):
        """The self-adjoint map with the eigenvalue `top` on a line and `rest` on a plane."""
        line = gf.projection(gf.span(self.vector([1, 2, -1])))
        return top * line + rest * (self.space.identity() - line)

    def same(self, a, b):
        return gf.isclose(a, b) if isinstance(self.one, float) else a == b


EXACT = ["metric", "subspace", "quotient", "polynomials"]


@pytest.fixture(
    params=[*(f"{g} exact" for g in EXACT), *(f"{g} float" for g in GUISES)], scope="session"
)
def setting(request):
    guise, backend = request.param.split()
    return Setting(guise, 1 if backend == "exact" else 1.0)


@pytest.fixture(scope="session")
def endomorphism():
    def make(rows, gram=None):
        V = gf.Euclidean("V", len(rows), gram)
        return gf.linear_map(V, V, rows)

    return make


@pytest.fixture(scope="session")
def rotation():
    return lambda n, seed: np.linalg.qr(np.random.default_rng(seed).normal(size=(n, n)))[0]

"""The cost of the abstraction: against PyLops on small maps, and plain NumPy on large ones."""

import subprocess
import sys

import numpy as np
import pylops
import sympy
from harness import Row, peak_megabytes, race, seconds

import gelfand as gf

rng = np.random.default_rng(0)


def imports():
    def python(code):
        return lambda: subprocess.run([sys.executable, "-c", code], check=True)

    peers = {"import numpy": python("import numpy")}
    yield race("import gelfand and make a vector", python(FIRST_USE), peers, 2)


FIRST_USE = "import gelfand as gf; gf.Space('V', 2).vector([1.0, 2.0])"


def small():
    V, A, x = gf.Space("V", 3), rng.normal(size=(3, 3)), rng.normal(size=3)
    f, v, op = gf.linear_map(V, V, A), V.vector(x), pylops.MatrixMult(A)
    yield race("3 × 3: compose and apply", lambda: (f @ f)(v), {"PyLops": lambda: (op @ op) @ x}, 2)
    yield race("3 × 3: compose", lambda: f @ f, {"PyLops": lambda: op @ op}, 2)
    yield race("3 × 3: apply", lambda: f(v), {"PyLops": lambda: op @ x}, 2)
    peers = {"PyLops": lambda: (2.5 * op + op) @ x}
    yield race("3 × 3: (2.5 f + f)(v)", lambda: (2.5 * f + f)(v), peers)
    integers = rng.integers(-9, 9, (3, 3)).tolist()
    g, M = gf.linear_map(V, V, integers), sympy.Matrix(integers)
    yield race("3 × 3 exact: compose", lambda: g @ g, {"sympy.Matrix": lambda: M * M})


def large():
    V, A, x = gf.Euclidean("V", 2000), rng.normal(size=(2000, 2000)), rng.normal(size=2000)
    f, v = gf.linear_map(V, V, A), V.vector(x)
    yield race("2,000²: compose", lambda: f @ f, {"NumPy": lambda: A @ A}, 1.2)
    yield race("2,000²: apply", lambda: f(v), {"NumPy": lambda: A @ x}, 1.2)
    yield race("2,000²: scale", lambda: 2.5 * f, {"NumPy": lambda: 2.5 * A}, 1.2)
    yield race("2,000²: f − f†", lambda: f - gf.adjoint(f), {"NumPy": lambda: A - A.T}, 1.2)
    t, peers = gf.Tensor(V, V).vector(A), {"NumPy": lambda: A @ A @ A.T}
    yield race("2,000²: (f ⊗ f)(t)", lambda: gf.tensor(f, f)(t), peers, 1.2)
    X, B = rng.normal(size=(10**6, 8)), rng.normal(size=(3, 8))
    U, W = gf.Space("U", 8), gf.Euclidean("W", 3)
    design, b = gf.design((U ** len(X)).vector(X), W), gf.linear_map(U, W, B)
    yield race("design map, n = 10⁶: apply", lambda: design(b), {"NumPy": lambda: X @ B.T}, 1.2)
    y, Y = design(b), X @ B.T
    yield race(
        "n = 10⁶: inner product", lambda: gf.inner(y, y), {"NumPy": lambda: np.vdot(Y, Y)}, 1.2
    )
    yield race("n = 10⁶: print", lambda: repr(y), {"NumPy": lambda: repr(Y)})


def abstract():
    V = gf.Space("V")
    f, M = gf.Hom(V, V).symbol("f"), sympy.MatrixSymbol("M", V.dim, V.dim)
    peers = {"SymPy MatrixExpr": lambda: (M + M * M).T * M}
    yield race("abstract: build (f + f f) f", lambda: (f + f @ f).dual @ f.dual, peers)
    peers = {"SymPy MatrixExpr": lambda: ((M + M * M) * M).expand() == (M * (M + M * M)).expand()}
    yield race("abstract: ==", lambda: (f + f @ f) @ f == f @ (f + f @ f), peers)


def growth():
    V = gf.Space("V", 3)
    f = gf.linear_map(V, V, np.linalg.qr(rng.normal(size=(3, 3)))[0])

    def loop(steps):
        v = V.vector(np.ones(3))
        for _ in range(steps):
            v = f(v)

    task, peer = "v = f(v), 100,000 steps", "10,000 steps"
    yield Row(task, peer, seconds(lambda: loop(100_000), 1), seconds(lambda: loop(10_000)), 12)
    memory = [peak_megabytes(lambda steps=steps: loop(steps)) for steps in (100_000, 10_000)]
    yield Row(f"{task}: memory", peer, *memory, 1.2, "MB")

    X, Y = rng.normal(size=(10**7, 4)), rng.normal(size=(10**7, 3))

    def fit():
        experiment = gf.Experiment((gf.Space("V", 4) ** len(X)).vector(X), gf.Euclidean("W", 3))
        result = experiment.fit(Y)
        return result.estimate, result.fitted, result.residual, experiment.error_space.dim

    task = "fit, fitted and residual, n = 10⁷, p = 4, q = 3: extra memory"
    yield Row(task, "the input", peak_megabytes(fit), (X.nbytes + Y.nbytes) / 1e6, 2, "MB")


def rows():
    for group in (imports, small, large, abstract, growth):
        yield from group()

"""Mismatches that name their mend, completion, and the shell."""

import inspect
import subprocess
import sys

import pytest
import sympy

import gelfand as gf

U, V, W, X = gf.Space("U"), gf.Space("V"), gf.Space("W"), gf.Space("X", 2)
f, h = gf.Hom(V, W).symbol("f"), gf.Hom(W, U).symbol("h")
u, v, psi = U.symbol("u"), V.symbol("v"), W.dual.symbol("ψ")
p = gf.Hom(gf.Euclidean("E"), gf.Euclidean("F")).symbol("p")
A, n = gf.linear_map(X, X, [[1, 2], [2, 4]]), gf.dimension("n")


def on(space):
    return gf.Hom(space, U).symbol("m")


@pytest.mark.parametrize(
    ("slip", "mend"),
    [
        (lambda: f @ h, "h @ f"),
        (lambda: h >> f, "f >> h"),
        (lambda: h(f), "h @ f"),
        (lambda: h.dual @ f.dual, "f.dual @ h.dual"),
        (lambda: f(psi), "f.dual(ψ)"),
        (lambda: f.dual(v), "f(v)"),
        (lambda: f.dual @ h, "f.dual @ h.dual"),
        (lambda: gf.Eq(f, f.dual), "f.dual in place of f"),
        (lambda: p @ p, "adjoint(p) @ p"),
        (lambda: on(f.kernel)(v), ".element(v)"),
        (lambda: f(f.kernel.symbol("k")), ".inclusion"),
        (lambda: on(V / f.kernel)(v), ".projection"),
        (lambda: on(gf.DirectSum(U, V))(v), ".injection(1)"),
        (lambda: on(gf.DirectSum(U, W)) @ f, ".injection(1)"),
        (lambda: on(gf.DirectSum(U, V))((u, v)), ".element(u, v)"),
        (lambda: on(gf.Tensor(U, V))(u, v), "Tensor(U, V).element(u, v)"),
        (lambda: gf.tensor(u, v), "Tensor(U, V).element(u, v)"),
        (lambda: on(W**2) @ gf.pair(f, f), "tupled([f, g]) for pair(f, g)"),
        (lambda: gf.cotupled([f, f]) + gf.copair(f, f), "cotupled([f, g]) for copair(f, g)"),
        (lambda: f((V**3).symbol("x")), "entrywise"),
    ],
)
def test_a_mismatch_names_its_mend(slip, mend):
    with pytest.raises(gf.SpaceMismatch) as caught:
        slip()
    assert mend in str(caught.value).splitlines()[-1]


def test_the_first_line_stands_alone():
    with pytest.raises(
        gf.SpaceMismatch, match=r"^cannot add these: u lies in U, but v lies in V\n"
    ):
        u + v


def test_one_basis_serves_both_sides():
    B = gf.Basis([X.vector([1, 2]), X.vector([2, -1])])
    assert repr(gf.matrix(A, B)) == repr(gf.matrix(A, B, B)) == "[5  0]\n[0  0]"


def things():
    t, experiment = sympy.Symbol("t"), gf.Experiment((V**n).symbol("x"), gf.Euclidean("W"))
    yield from (V, X, gf.R, V**n, f, v, A, V.identity(), X.vector([1, t]), f.rank, gf.Eq(f, f))
    yield from (f.kernel, A.kernel, V / f.kernel, gf.Polynomials(t, n), X.basis())
    yield from (gf.Polynomials(t, n).symbol("p"), gf.solve(A, X.vector([1, 0])), experiment)
    yield experiment.fit(experiment.observation_space.symbol("y"))


@pytest.mark.parametrize("thing", list(things()), ids=lambda thing: type(thing).__name__)
def test_completion_offers_what_works(thing):
    assert "to_latex" in dir(thing)
    for name in (name for name in dir(thing) if not name.startswith("_")):
        member = getattr(thing, name)
        if inspect.ismethod(member):
            parameters = inspect.signature(member).parameters.values()
            if all(p.default is not p.empty for p in parameters):
                member()


def test_completion_keeps_what_works():
    assert {"to_numpy", "kernel"} <= set(dir(A)) and {"basis", "vector"} <= set(dir(A.kernel))
    assert "to_numpy" in dir(X.vector([1, sympy.pi]))


def test_symbols():
    assert gf.symbols("a b", positive=True) == sympy.symbols("a b", positive=True)
    assert [s.notation.text for s in gf.symbols([f, v])] == ["f", "v"]
    for other in (3, sympy.Symbol("a"), ["a", "b"], ""):
        with pytest.raises(gf.InvalidData):
            gf.symbols(other)


def test_the_shell():
    lines = [
        'V = Space("V"); f = Hom(V, Space("W")).symbol("f")',
        'print(symbols("a b"), Matrix([sin(pi)]), sympy.Eq(1, 1), Eq(f, f))',
        "f @ f",
        "(lambda: f @ f)()",
    ]
    command = [sys.executable, "-X", "utf8", "-m", "gelfand", "shell"]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, encoding="utf-8")
    assert "(a, b) Matrix([[0]]) True f = f" in done.stdout
    assert done.stderr.count("SpaceMismatch: cannot compose: f ends in W, but f starts at V") == 2
    assert done.stderr.count("Traceback") == 1 and "<lambda>" in done.stderr
    assert ".py" not in done.stderr

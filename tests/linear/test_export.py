"""Round trips with SymPy, SciPy, pickle and copy."""

import copy
import pickle

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
import sympy
from numpy.testing import assert_allclose

import gelfand as gf

a, n, t = sympy.symbols("a n t")
DATA = {"X": [[1, 0], [2, 1], [0, 3]], "h": [[2, 1], [1, 3]], "x": [1, 2], "y": [3, 1, 2], "c": 3}
DATA |= {
    "xs": [[1, 0], [1, 1], [1, 2], [3, 1]],
    "w": [1, 4, 9, 1],
    "ys": np.eye(4, 3, dtype=int).tolist(),
}


def expressions(p, q, count):
    V, W = gf.Euclidean("V", p), gf.Euclidean("W", q)
    X, h, c = gf.Hom(V, W).symbol("X"), gf.Hom(V, V).symbol("h"), gf.R.symbol("c")
    x, y, xs, ys = V.symbol("x"), W.symbol("y"), (V**count).symbol("xs"), (W**count).symbol("ys")
    w, design = (gf.R**count).symbol("w"), gf.design(xs, W)
    return [
        X(h(x)) - y / c,
        gf.inner(y, X(x)) * gf.trace(h) + gf.norm(x),
        gf.inverse(h) @ gf.adjoint(X),
        gf.pinv(X),
        gf.projection(gf.perp(X.image))(y),
        gf.as_map(y) @ gf.flat(V)(x),
        gf.pair(X, h),
        gf.copair(h, V.identity()),
        gf.tensor(X, h),
        X.dual,
        design,
        design(X),
        xs[1],
        gf.diagonal(w)(w),
        gf.Experiment(xs, W).fit(ys).residual,
    ]


def at_data(expression):
    return expression.subs({s: DATA[s.notation.text] for s in gf.symbols(expression)})


@pytest.mark.parametrize("k", range(15))
def test_matrix_expressions_have_the_same_values(k):
    written = expressions(None, None, n)[k].to_sympy()
    assert written.atoms(sympy.MatrixSymbol)
    values = {s: sympy.ImmutableMatrix(DATA[s.name]) for s in written.atoms(sympy.MatrixSymbol)}
    numbers = {gf.Space("V").dim: 2, gf.Space("W").dim: 3, n: 4, sympy.Symbol("c"): 3}
    found = written.xreplace({**values, **numbers}).doit()
    wanted = at_data(expressions(2, 3, 4)[k]).to_sympy()
    assert (sympy.Matrix(found.as_explicit()) if found.is_Matrix else found) == wanted


@pytest.mark.parametrize("k", range(14))
def test_entry_symbols_have_the_same_values(k):
    expression, values = expressions(2, 3, 4)[k], {}
    for s in gf.symbols(expression):
        values |= dict(
            zip(np.ravel(s.to_sympy()), np.ravel(DATA[s.notation.text]).tolist(), strict=True)
        )
    assert expression.to_sympy().subs(values) == at_data(expression).to_sympy()


def test_a_matrix_function_that_sympy_lacks_can_be_indexed():
    """This pins `MatrixExpr._entry`, the one private name of SymPy that is used."""
    written = gf.pinv(gf.Hom(gf.R**5, gf.R**4).symbol("X")).to_sympy()
    assert written[4, 3].parent == written and written.as_explicit().shape == (5, 4)


def test_names_stay_names():
    V = gf.Space("V", 1)
    assert V.symbol("1 / 0").to_sympy()[0] == sympy.Symbol("1 / 0_0")
    with pytest.raises(gf.InvalidData, match="called x"):
        V.dual.symbol("x")(V.symbol("x")).to_sympy()
    with pytest.raises(gf.InvalidData, match="subs"):
        gf.gelfand_transform(gf.Space("U"), gf.Space("W")).to_sympy()


def test_sympy_in_and_out():
    A, X = sympy.MatrixSymbol("A", n, n), sympy.MatrixSymbol("X", n, 2)
    for expr in (X.T * A * X, a * A**2 + sympy.Identity(n), A.inv() * X, sympy.Trace(A) + 1):
        assert gf.from_sympy(expr).to_sympy().doit() == expr.doit()
    V, small = gf.Space("V", 2), sympy.MatrixSymbol("B", 2, 2)
    assert gf.inverse(gf.linear_map(V, V, small)).to_sympy() == small.as_explicit().inv()
    assert gf.linear_map(V, gf.Space("U", n), X) == gf.Hom(V, gf.Space("U", n)).symbol("X")
    with pytest.raises(gf.InvalidData, match="shape"):
        gf.linear_map(V, gf.Space("U", n), A)
    with pytest.raises(gf.InvalidData, match="Hadamard"):
        gf.from_sympy(sympy.HadamardProduct(A, A))


def test_sparse_matrices_come_in_up_to_a_limit():
    V = gf.Space("V", 3)
    assert gf.linear_map(V, V, scipy.sparse.eye_array(3, k=1)).rank == 2
    huge = gf.Space("V", 10**5)
    with pytest.raises(gf.TooLarge, match="sparse"):
        gf.linear_map(huge, huge, scipy.sparse.eye_array(10**5))


def test_linear_operators(setting):
    rows = np.array([[1, 2, 0], [0, 3, 1], [2, 0, -1]])
    operator = gf.linear_operator(setting.map(rows.tolist()))
    assert_allclose(operator @ np.eye(3), rows, atol=1e-13)
    assert_allclose(operator.T @ np.array([1, 2j, 3]), rows.T @ [1, 2j, 3], atol=1e-13)


def test_an_iterative_solver_takes_the_design_map():
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(20_000, 3)), rng.normal(size=(20_000, 2))
    design = gf.design((gf.Space("V", 3) ** len(X)).vector(X), gf.Space("W", 2))
    found = scipy.sparse.linalg.lsqr(gf.linear_operator(design), Y.ravel(), atol=1e-14)[0]
    assert_allclose(found, np.linalg.lstsq(X, Y)[0].ravel())


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_everything_can_be_pickled_and_copied(clone):
    P = gf.Polynomials(t, 1, lambda p, q: sympy.integrate(p * q, (t, 0, 1)))
    V, F = gf.Euclidean("V", 2), gf.Functions([sympy.sin(t)], t)
    f, x = gf.linear_map(V, V, [[2, 1], [1, 2]]), V.symbol("x")
    for value in (
        P,
        F,
        P.vector(t),
        F.at(1),
        gf.Metrized(V, [[2, 0], [0, 1]]),
        gf.sqrt(f),
        gf.gradient(gf.norm(gf.lift(x)), x),
    ):
        assert clone(value) == value
    results = [
        gf.eigh(f),
        gf.eigh(1.0 * f),
        gf.svd(f),
        gf.polar(f),
        gf.eigenspaces(f),
        gf.identify(f),
    ]
    for result in (*results, V.basis(), f.image.basis(), gf.gram_schmidt(P.basis()), gf.matrix(f)):
        assert repr(clone(result)) == repr(result)
    assert clone(gf.eigh(f)).projections == gf.eigh(f).projections


def test_symbolic_pivots():
    V, W = gf.Space("V", 2), gf.Space("W", 1)
    rank = gf.linear_map(V, V, [[a, 1], [1, a]]).rank
    assert rank == 2 and sympy.prod(gf.conditions(rank)).expand() == a**2 - 1
    kernel = gf.linear_map(V, W, [[a, 1]]).kernel
    assert list(kernel.basis()) == [V.vector([1, -a])] and gf.conditions(kernel.basis()) == []


def test_coordinates_go_out_and_back_under_another_metric():
    V = gf.Space("V", 2)
    M = gf.Metrized(gf.Hom(V, V), sympy.diag(1, 2, 3, 4))
    f = M.vector([[1, 2], [3, 4]])
    assert M.leave(f) == gf.linear_map(V, V, [[1, 2], [3, 4]])
    assert M.vector(f.to_sympy()) == M.vector(f.to_numpy()) == f


def test_a_weighted_projection():
    V = gf.Space("V", 3)
    M = gf.Metrized(V, sympy.diag(1, 2, 3))
    found = gf.projection(gf.span(M.vector([1, 1, 1])))(M.vector([1, 2, 4]))
    assert M.leave(found) == V.vector([17, 17, 17]) / 6


def test_equal_dimensions_do_not_make_equal_spaces():
    V, W = gf.Euclidean("V", 3), gf.Euclidean("W", 3)
    f = gf.linear_map(V, W, np.eye(3))
    for use in (lambda f: f(W.basis()[0]), gf.det, gf.eigh, gf.sqrt, gf.eigenvalues):
        with pytest.raises(gf.SpaceMismatch):
            use(f)

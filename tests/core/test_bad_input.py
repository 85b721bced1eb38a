"""Bad input gets a typed error that says what is wrong, and good input is not held on to."""

import array
import inspect
import itertools
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

import gelfand as gf

V, W = gf.Space("V", 2), gf.Euclidean("W", 2)
f, v = gf.linear_map(V, W, [[1, 2], [3, 4]]), V.vector([1, 2])


@pytest.mark.parametrize(
    ("coordinates", "message"),
    [
        ([1, 2, 3], r"shape \(2,\), not \(3,\)"),
        ([1, float("nan")], "row 1 .*NaN"),
        (np.array([np.inf, 1]), "row 0 .* infinite"),
        ([Decimal("NaN"), 1], "row 0 .*NaN"),
        ([1, sympy.oo], "not finite"),
        (np.ma.array([1, 2], mask=[0, 1]), "row 1 .* masked"),
        ([1, 2j], "row 1 .* complex"),
        (np.array([1, 2j]), "row 1 .* complex"),
        ([1, sympy.I], "not a real number"),
        ([1, "2"], "row 1 .* text"),
        (np.array(["1", "2"]), "row 0 .* text"),
        ([1, None], "row 1 .* missing"),
        ([[1, 2], [3]], "same length"),
        ({0: 1, 1: 2}, "not a dict"),
        (np.array([1, 2], dtype="datetime64[D]"), "dates"),
        ([2**60 + 1, 0.5], "would lose digits"),
    ],
)
def test_bad_coordinates(coordinates, message):
    with pytest.raises(gf.InvalidData, match=message):
        V.vector(coordinates)


@pytest.mark.parametrize("dim", [-1, 2.5, "3", True, sympy.Rational(1, 2), sympy.Integer(-2)])
def test_bad_dimensions(dim):
    with pytest.raises(gf.InvalidData, match="integer ≥ 0"):
        gf.Space("V", dim)
    with pytest.raises(gf.InvalidData, match="integer ≥ 0"):
        V**dim


@pytest.mark.parametrize("number", [int, float])
@pytest.mark.parametrize(
    ("gram", "message"),
    [
        ([[2, 1], [0, 2]], "not symmetric"),
        ([[1, 2], [2, 1]], "not positive definite"),
        ([[1, 1], [1, 1]], "not positive definite"),
        ([[-1, 0], [0, -1]], "not positive definite"),
        ([[1, 0, 0], [0, 1, 0]], "shape"),
    ],
)
def test_bad_gram_matrices(gram, message, number):
    entries = [[number(entry) for entry in row] for row in gram]
    with pytest.raises(gf.InvalidData, match=message):
        gf.Euclidean("E", 2, gram=entries)


def test_a_mismatch_names_both_types_and_the_fix():
    g = gf.Hom(W.dual, V).symbol("g")
    with pytest.raises(gf.SpaceMismatch, match=r"(?s)f : V → W.*g : W\* → V.*flat\(W\)"):
        g @ f.named("f")
    with pytest.raises(gf.SpaceMismatch, match="not by dimension"):
        f(W.vector([1, 2]))
    with pytest.raises(gf.SpaceMismatch, match=r"Space\('V', 3\)"):
        f(gf.Space("V", 3).zero())
    with pytest.raises(gf.SpaceMismatch):
        _ = v == W.vector([1, 2])


def test_exact_stays_exact_and_floats_are_catching():
    assert V.vector([Decimal("0.1"), Fraction(1, 3)]).to_sympy() == sympy.Matrix([3, 10]) / 30
    assert V.vector(np.array([2**60 + 1, 1])).to_sympy()[0] == 2**60 + 1
    assert gf.R.vector(sympy.Float("1.00000000000000000000001", 40)) > 1
    assert (v / 3).to_sympy()[0] == sympy.Rational(1, 3)
    assert (v + V.vector([0.5, 0])).to_sympy()[0].is_Float
    assert V.vector(np.array([1, 2])).to_sympy()[0].is_Float


def test_arrays_are_not_shared():
    array = np.array([1.0, 2.0])
    vector = V.vector(array)
    array[0] = 9
    vector.to_numpy()[1] = 9
    assert vector == v
    with pytest.raises(AttributeError):
        vector.space = W
    with pytest.raises(TypeError):
        hash(vector)


ODDITIES = [None, "x", -1, 2, 1.5, [], [1, 2], np.eye(2), V, W, gf.R, v, f, W.symbol("w"), f.kernel]
ODDITIES += [W.identity(), (V**2).vector([[1, 2], [3, 4]])]


def public_callables():
    for name in gf.__all__:
        thing = getattr(gf, name)
        is_ours = getattr(thing, "__module__", "").startswith("gelfand.")
        if is_ours and (inspect.isfunction(thing) or name in CONSTRUCTORS):
            yield name


CONSTRUCTORS = {"Space", "Euclidean", "Hom", "Tensor", "Power", "DirectSum", "Experiment", "Basis"}


@pytest.mark.parametrize("name", list(public_callables()))
def test_any_argument_gives_a_result_or_a_typed_error(name):
    function = getattr(gf, name)
    parameters = inspect.signature(function).parameters.values()
    count = sum(
        2 if p.kind is p.VAR_POSITIONAL else p.default is p.empty and p.kind is not p.VAR_KEYWORD
        for p in parameters
    )
    choices = list(itertools.product(ODDITIES, repeat=min(max(count, 1), 3)))
    refused = 0
    for arguments in choices[:: 1 + len(choices) // 400]:
        try:
            repr(function(*arguments, *[2] * (count - 3)))
        except gf.GelfandError:
            refused += 1
    assert refused or name in ("conditions", "symbols")


@pytest.mark.parametrize(
    "job",
    [
        lambda: V.vector([sympy.true, 1]),
        lambda: V.vector([sympy.Interval(0, 1), 1]),
        lambda: gf.Space("V", sympy.true),
        lambda: gf.Space("V", labels=3),
        lambda: gf.span(v).vector([1, 2]),
        lambda: gf.sequence([v, v])[::0],
        lambda: gf.sequence([v, v])["a":],
        lambda: gf.sequence([v, v])[np.array([0, 1])],
    ],
)
def test_odd_arguments(job):
    with pytest.raises(gf.InvalidData):
        job()


def test_numbers_as_people_hold_them():
    assert V.vector(array.array("d", [1, 2])) == V.vector([np.array(1.0), 2]) == v


def test_labelled_data_are_read_by_their_labels():
    pd = pytest.importorskip("pandas")
    L = gf.Space("L", labels=["x", "y"])
    series, frame = (
        pd.Series({"y": 2, "x": 1}),
        pd.DataFrame({"y": [4, 2], "x": [3, 1]}, ["y", "x"]),
    )
    assert L.vector(series) == L.vector([1, 2]) and L.dual.vector(series) == L.dual.vector([1, 2])
    assert gf.linear_map(L, L, frame) == gf.linear_map(L, L, [[1, 2], [3, 4]])
    assert (L**2).vector(frame) == (L**2).vector([[3, 4], [1, 2]])


def test_habits_from_arrays_are_pointed_the_way():
    with pytest.raises(AttributeError, match=r"f\.dual"):
        _ = f.T
    with pytest.raises(gf.SpaceMismatch, match=r"image\(f, S\)"):
        f(f.kernel)
    assert {"T", "term", "to_expr"}.isdisjoint(dir(f)) and "kernel" in dir(f)


def test_a_space_is_one_of_its_subspaces():
    S = gf.span(v)
    assert V & S == S == sum([S, S]) and V + S == V and 0 in V


def test_numpy_reads_coordinates_and_never_an_opaque_object():
    assert np.asarray(f).tolist() == [[1, 2], [3, 4]] and np.asarray(v).tolist() == [1, 2]
    with pytest.raises(gf.InvalidData, match="abstract"):
        np.asarray(V.symbol("x"))


def test_the_same_labels_in_another_order_make_another_space():
    ab, ba = (gf.Euclidean("W", labels=list(labels)) for labels in ("ab", "ba"))
    assert ab == W == ba
    with pytest.raises(gf.SpaceMismatch, match="order of labels"):
        ab.vector([1, 2]) + ba.vector([2, 1])

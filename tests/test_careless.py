"""Every public function and method gives a sound result or a typed error."""

import inspect
import itertools

import numpy as np
import pandas as pd
import pytest
import sympy

import gelfand as gf

V, W, U = gf.Space("V", 2), gf.Euclidean("W", 2), gf.Euclidean("U")
f, v = gf.linear_map(V, W, [[1, 2], [3, 4]]), V.vector([1, 2])
g, w, t = gf.linear_map(W, W, [[2, 1], [1, 2]]), W.vector([1, 2]), sympy.Symbol("t")
DATA = {
    "plot": list("AABBCCDD"),
    "a": list("ppppqqqq"),
    "x": [1.0, 2, 1, 2, 1, 2, 1, 2],
    "y": [1.0, 3, 2, 5, 6, 7, 5, 9],
    "z": [2.0, 1, 1, 3, 5, 4, 4, 7],
}
LINE = gf.lm("y ~ x", DATA)
ODDITIES = [None, "x", "", -1, 0, 2, 1.5, True, np.nan, np.inf, 10**400, 1j, object(), [], [1, 2]]
ODDITIES += [["x", 1], [None, None], [[1, 2], [3]], [v, 1], {}, {"x": None}, {1, 2}, np.eye(2)]
ODDITIES += [np.ones((2, 2, 2)), np.zeros((0, 2)), pd.DataFrame(), pd.Series([1, 2]), LINE]
ODDITIES += [V, gf.R, v, f, f.kernel, V.symbol("u"), gf.R.symbol("t")]
ODDITIES += [t, t**2, [t, t], gf.Space("Z", 0).identity(), [10**400, 1]]


def experiment(inputs):
    return gf.Experiment(inputs, gf.R)


def triangle():
    return gf.Diagram([V.identity(), f], [f])


OBJECTS = {
    "formula": lambda: gf.lm("y ~ x", DATA),
    "responses": lambda: gf.lm("cbind(y, z) ~ x", DATA, weights="z"),
    "strata": lambda: gf.lm("y ~ a + x + Error(plot)", DATA),
    "exact": lambda: gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4]),
    "deficient": lambda: gf.least_squares(np.ones((3, 2)), np.arange(3.0)),
    "constrained": lambda: LINE.subject_to("x = 1"),
    "abstract fit": lambda: experiment((V**3).symbol("x")).fit((gf.R**3).symbol("y")),
    "abstract space": lambda: gf.Experiment((V**2).vector(np.eye(2)), U).fit((U**2).symbol("y")),
    "no trials": lambda: gf.least_squares(np.zeros((0, 2)), np.zeros(0)),
    "no responses": lambda: gf.least_squares(np.ones((3, 2)), np.zeros((3, 0))),
    "experiment": lambda: experiment((V**2).vector([[1, 0], [1, 1]])),
    "abstract experiment": lambda: experiment((V**3).symbol("x")),
    "test": lambda: LINE.test("x"),
    "empty test": lambda: gf.compare(LINE, LINE),
    "table": LINE.decomposition,
    "residuals": lambda: LINE.decomposition().pieces["Residuals"],
    "ridge": lambda: LINE.ridge(1),
    "summary": LINE.summary,
    "figure": lambda: gf.figures.regression_line([0, 1, 2], [0, 1, 0]),
    "stages": gf.figures.whitening_stages,
    "figures": lambda: gf.figures,
    "diagrams": lambda: gf.diagrams,
    "diagram": triangle,
    "hasse": lambda: gf.diagrams.hasse(LINE),
    "strings": lambda: gf.diagrams.strings(f),
    "functor": gf.Functor.dual,
    "transformation": gf.NaturalTransformation.gelfand,
    "space": lambda: V,
    "power": lambda: V**2,
    "sum": lambda: gf.DirectSum(V, W),
    "tensor": lambda: gf.Tensor(V, W),
    "subspace": lambda: gf.span(v),
    "quotient": lambda: V / gf.span(v),
    "polynomials": lambda: gf.Polynomials(t, 1),
    "metrized": lambda: gf.Metrized(V, gf.bilinear_form(V, [[2, 0], [0, 1]])),
    "vector": lambda: v,
    "scalar": lambda: gf.R.vector(2),
    "map": lambda: f,
    "symbol": lambda: gf.Hom(U, U).symbol("h"),
    "sequence": lambda: gf.sequence([v, v]),
    "basis": V.basis,
    "solutions": lambda: gf.solve(f, w),
    "identification": lambda: gf.identify(f),
    "spectrum": lambda: gf.eigh(g),
    "singular values": lambda: gf.svd(g),
    "statement": lambda: gf.injective(f),
    "verdict": lambda: gf.prove(gf.injective(f)),
    "components": lambda: gf.pca(np.eye(3, 2)),
}
# What a method needs in order to get as far as its other arguments.
GOOD = {"hypothesis": [0, 1], "inputs": [0, 1], "new": [[1, 2]], "interval": "prediction"}
GOOD |= {"x": [1, 2, 4, 8], "y": [1, 3, 2, 6], "z": [0, 2, 1, 1], "handle": 0, "position": (0, 1)}
GOOD |= {"f": V.identity(), "g": f, "W": W, "n": 2, "change": lambda g: g}
GOOD |= {"transformation": gf.NaturalTransformation.gelfand()}
# The parts that these are made of, which the manual does not offer, and the slow writers of files.
INTERNAL = {"at_each", "require_estimable", "require_all_estimable", "on_maps"}
INTERNAL |= {"on_spaces", "component", "Figure", "Page", "Steps", "to_html", "widget"}


def careless_calls(method):
    """Each parameter in turn takes each oddity, while the others are good."""
    parameters = inspect.signature(method).parameters.values()
    named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    good = {p.name: GOOD.get(p.name) for p in named if p.name in GOOD or p.default is p.empty}
    if not parameters:
        yield (), {}
    for parameter, oddity in itertools.product(parameters, ODDITIES):
        if parameter.kind is parameter.VAR_KEYWORD:
            yield from (((), {slider: oddity}) for slider in ("point", "stage"))
        elif parameter in named:
            yield (), good | {parameter.name: oddity}
        else:
            yield (oddity,), {}


def faults(job, *args, **options):
    try:
        result = job(*args, **options)
        repr(result)
        for display in ("_repr_html_", "_repr_svg_"):
            getattr(type(result), display, repr)(result)
    except gf.GelfandError:
        pass
    except Exception as error:
        given = [*map(repr, args), *(f"{key}={value!r}" for key, value in options.items())]
        yield f"{[text[:20] for text in given]}: {error!r:.100}"


@pytest.mark.parametrize("kind", OBJECTS)
def test_any_argument_gives_a_result_or_a_typed_error(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    thing, found = OBJECTS[kind](), []
    names = getattr(thing, "__all__", None) or [n for n in dir(thing) if not n.startswith("_")]
    names = [*names, *(n for n in ("__call__", "__contains__", "__getitem__") if hasattr(thing, n))]
    before = np.geterr(), np.get_printoptions(), np.random.get_state()[1].tolist()
    for name in sorted(set(names) - INTERNAL):
        found += [f"{name} {fault}" for fault in faults(getattr, thing, name)]
        if inspect.isroutine(inspect.getattr_static(thing, name)) and callable(
            getattr(type(thing), name, len)
        ):
            method = getattr(thing, name)
            for args, options in careless_calls(method):
                found += [f"{name} {fault}" for fault in faults(method, *args, **options)]
    assert not found, "\n".join(found)
    assert before == (np.geterr(), np.get_printoptions(), np.random.get_state()[1].tolist())


@pytest.mark.parametrize("kind", list(OBJECTS)[:10])
def test_any_fit_is_drawn_or_refused(kind):
    fit, drawings = OBJECTS[kind](), (gf.figures.diagnostics, gf.figures.fit_geometry)
    for draw in (*drawings, gf.diagrams.hasse, gf.diagrams.four_spaces):
        assert not list(faults(draw, fit))


# For each function, arguments that get it as far as its other parameters, if `g` does not.
ARGUMENTS = [
    ((V, W, 2), "Hom Tensor isomorphism gelfand_transform design_transform power_functor"),
    ((V, 2), "Power repeat Subspace Quotient"),
    (("V", 2), "Space Euclidean"),
    ((V, W, [[1, 2], [3, 4]]), "linear_map"),
    ((w, w), "inner angle isclose Eq Le Lt"),
    ((w,), "norm as_map lift"),
    ((w, W), "hat lies_in"),
    ((g, w), "affine solve"),
    ((g, t), "characteristic_polynomial"),
    ((g, 1), "eigenspace low_rank entrywise"),
    ((g, g.image), "image preimage restrict"),
    ((g, g.kernel), "induced"),
    ((g, W), "precompose"),
    ((W, g), "postcompose"),
    ((g, W.basis(), W.basis()), "matrix"),
    ((W.basis(), W.basis()), "change_of_basis"),
    ((g.image,), "perp projection"),
    ((g.image, g.kernel), "oblique_projection principal_angles included"),
    ((gf.sequence([w, w]), W), "design"),
    (((w, g(w)),), "Basis gram_schmidt"),
    ((V, t**2, (t,)), "bilinear_form quadratic_form"),
    ((V, gf.bilinear_form(V, [[2, 0], [0, 1]])), "Metrized"),
    ((t, 1), "Polynomials"),
    (((t, t**2), t), "Functions"),
    ((gf.injective(f), (), ()), "prove"),
    (((), gf.injective(f)), "implies"),
]
FUNCTIONS = [
    name
    for name in gf.__all__
    if callable(thing := getattr(gf, name))
    and not (isinstance(thing, type) and issubclass(thing, Exception))
    and not isinstance(thing, gf.VectorSpace)
]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_any_argument_of_a_function_gives_a_result_or_a_typed_error(name):
    function, found = getattr(gf, name), []
    parameters = list(inspect.signature(function).parameters.values())
    good = next((own for own, names in ARGUMENTS if name in names.split()), (g,) * 9)
    needed = [p for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    good = [*good, *[g] * 9][: max(len(needed), min(len(good) % 9, len(parameters)))]
    for (k, parameter), oddity in itertools.product(enumerate(parameters), ODDITIES):
        if k < len(good):
            found += faults(function, *good[:k], oddity, *good[k + 1 :])
        else:
            found += faults(function, *good, **{parameter.name: oddity})
    assert not found, "\n".join(found)


def test_a_table_is_a_mapping_that_names_its_keys():
    parts = LINE.decomposition()
    assert "z" not in parts and parts.get("z") is None
    with pytest.raises(gf.InvalidData, match="'Intercept', 'x', 'Residuals'"):
        parts["z"]

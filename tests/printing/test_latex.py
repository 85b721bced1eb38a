"""All that is printed renders in KaTeX, MathJax and pdfLaTeX. Those not installed are skipped."""

import json
import shutil
import string
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sympy

import gelfand as gf
from gelfand.printing import latex

V = gf.Space("V")
NAMES = [
    *("beta", "x_1", "v'", "v_1'", "v'_1", "v″", "ŷ", "β̂", "x̄", "f₂", "Σ", "φ", "ϕ", "Α", "ℓ", "ℝ"),
    *(
        "I(x^2)",
        "a–b",
        "a — b",
        "f′ and g′",
        "m²",
        "x⁻¹",
        "CO₂",
        "µg/m³",
        "°C",
        "R²",
        "½",
        "€",
        "☃",
    ),
    *("Größe", "café", "façade", "Šťastný", "Łódź", "Erdős", "ῶ", "Δt", "a⊗b", "a↦b", "x*", "[a]"),
    *(
        r"\input{x}",
        r"\end{array}",
        "a\\",
        "}",
        "{0}",
        "$x$",
        "^^5c",
        "a\nb",
        "a\tb",
        "\u0302",
        "_",
    ),
    *(
        "a[T.b]:c",
        "x_train",
        "50%",
        "a & b",
        "𝟙",
        "ﬁt",
        "x\u200by",
        "x\u00a0y",
        "«a»",
        "“a”",
        "dim_",
    ),
    string.punctuation,
    "".join(latex._SIGNS) + latex._PLAIN,
    "".join(c for c in map(chr, range(0xA1, 0x180)) if c not in "ÐðÞþĄąĐđĘęĦħĮįĸŉŊŋŦŧŲų"),
    *(f"x{accent}" for accent in latex._ACCENTS),
]


def named_things(name):
    X, s = gf.Euclidean(name, labels=[name, "b"]), sympy.Symbol(name)
    f, v = gf.Hom(X, X).symbol(name), X.symbol(name)
    yield from (X.dual, X**s, gf.inverse(f).dual, gf.adjoint(f**2)(v), gf.hat(v, X), X.identity())
    yield from (
        gf.pinv(f),
        (X**2).symbol(name)[1],
        gf.preimage(gf.adjoint(f), f.image),
        X.basis().dual,
    )
    yield from (gf.hat(v, X).dual.dual, gf.entrywise(f.dual, 2), (X.dual**2).symbol(name)[0].dual)
    yield from (X.vector([s**2, 1 / s]), gf.linear_map(X, X, [[1, 2], [3, 4]]))
    yield gf.R.vector(sympy.Function(name)(s) ** 2 + gf.Space(name).dim ** 2)


def other_things():
    X, Y, t = gf.Euclidean("X", 2), gf.Euclidean("Y", 12), sympy.Symbol("t")
    A, g = gf.linear_map(X, X, [[2, 1], [1, 2]]), gf.Hom(X, X).symbol("g")
    large = gf.linear_map(Y, Y, np.random.default_rng(0).normal(size=(12, 12)) * 1e-9)
    P, Z = gf.Polynomials(t, 2), gf.Space("Z", 0)
    yield from (A @ g, gf.Eq(A @ g, g), (A @ g).kernel, X / A.kernel, large, large.image)
    yield from (large(Y.symbol("y")), gf.matrix(A, X.basis()), gf.eigh(A), gf.svd(A), gf.det(g))
    yield from (gf.solve(A, X.vector([1, 0])), gf.solve(0 * A, X.vector([1, 0])), P.vector(t**2))
    yield from (gf.bilinear_form(X, [[1, 2], [3, 4]]), gf.Metrized(X, [[1, 0], [0, 2]]).enter)
    yield from (gf.inverse(gf.linear_map(X, X, [[t, 1], [0, 1]])), gf.R.vector(7**200) / 3)
    yield from (gf.first_isomorphism(g), gf.as_map(g), gf.pair(g), gf.DirectSum(), Z.vector([]))
    yield from (gf.linear_map(Z, X, np.zeros((2, 0))), gf.identify(A), gf.pinv_sqrt(g))
    yield from (gf.prove(gf.Eq(A @ g, g @ A)), gf.prove(gf.Eq(A @ A @ g, 4 * A @ g - 3 * g)))
    columns = ["y", "x", "a–b′", "R² 50%"]
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 4)), columns=columns)
    for fit in (gf.lm("y ~ . + I(x^2)", frame), gf.lm("y ~ x", frame, weights=np.arange(1, 31))):
        yield from (fit, fit.experiment, fit.estimate, fit.covariance, fit.textbook())
    yield from (gf.pca(frame), gf.covariance(frame), gf.autoregression(frame["y"], order=2))
    yield gf.cca(frame[columns[:2]], frame[columns[2:]])


@pytest.fixture(scope="module")
def corpus():
    laws = list(gf.laws)
    things = [*laws, *(law.prove() for law in laws[::8]), *other_things()]
    things += [thing for name in NAMES for thing in named_things(name)]
    return sorted({thing.to_latex() for thing in things})


@pytest.mark.parametrize(("renderer", "package"), [("katex", "katex"), ("mathjax", "mathjax-full")])
def test_renders_in_the_browser(renderer, package, request):
    probe = ["node", "-e", f"require.resolve('{package}/package.json')"]
    if not shutil.which("node") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip(f"needs node and {package}")
    formulas = json.dumps(request.getfixturevalue("corpus"))
    command = ["node", Path(__file__).with_name("render.js"), renderer]
    done = subprocess.run(command, input=formulas, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_renders_in_pdflatex(corpus, tmp_path):
    body = "\n\n".join(rf"\[{formula}\]" for formula in corpus)
    start = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{start}\n{body}\n\\end{{document}}", "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    log = (tmp_path / "all.log").read_text("utf-8", "replace").splitlines()
    assert [line for line in log if line.startswith(("! ", "Missing character"))] == []
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("name", "typeset"),
    [
        ("beta", r"\beta"),
        ("Sigma_0", r"\Sigma_{0}"),
        ("x_1", "x_{1}"),
        ("f₂", "f_{2}"),
        ("e_lambda", r"e_{\lambda}"),
        ("v'", "v'"),
        ("v′_1", "v_{1}'"),
        ("ŷ", r"\hat{y}"),
        ("income", r"\text{income}"),
        ("x_train", r"\text{x}{\_}\text{train}"),
        ("input", r"\text{input}"),
        (r"\beta", r"{\backslash}\text{beta}"),
    ],
)
def test_names(name, typeset):
    assert gf.Space(name).to_latex() == gf.R.vector(sympy.Symbol(name)).to_latex() == typeset


def test_names_of_functions_and_bound_symbols_stay_text():
    evil = r"\input{x}"
    s, k = sympy.Symbol("s"), sympy.Symbol(evil)
    for expr in (sympy.Function(evil)(s), sympy.Integral(sympy.sin(k**3 * s), (k, 0, 1))):
        assert r"\input" not in gf.R.vector(expr).to_latex()


def test_sympy_gives_the_same():
    f = gf.Hom(V, V).symbol("f")
    claim = gf.included(f.kernel, (f @ f).kernel)
    for thing in (V, f, f.kernel, gf.R.vector(2), claim, gf.prove(claim), gf.laws["dual_comp"]):
        assert sympy.latex(thing) == thing.to_latex()
        assert thing.to_latex() in thing._repr_latex_()

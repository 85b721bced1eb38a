"""An examination from outside: unseen textbook statements, and corners where a proof could lie."""

import json
from pathlib import Path

import pytest
import sympy
from proof import theorems

import gelfand as gf
from gelfand import Eq, Le, inverse, pinv, prove, sqrt

V, E = gf.Euclidean("V"), gf.Euclidean("E", 2)
x, y, e, c = V.symbol("x"), V.symbol("y"), E.symbol("e"), gf.R.symbol("c")
f, g = (gf.Hom(V, V).symbol(name) for name in "fg")
a, n = sympy.Symbol("a"), sympy.Symbol("n", integer=True, nonnegative=True)
D = gf.linear_map(E, E, [[a, 0], [0, 1]])

# True, but beyond the search.
OPEN = {"geometric_mean_riccati"}


def questions():
    for line in Path(__file__).with_name("examination.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            head, maps, given, claim = (part.strip() for part in line.split("|"))
            truth, name = head.split()
            theorem = {
                "maps": dict(entry.split(":") for entry in maps.split()),
                "given": [text.strip() for text in given.split(";") if text],
                "claim": claim,
            }
            if name not in OPEN:
                yield pytest.param(truth == "T", theorem, id=name)


@pytest.mark.parametrize(("truth", "theorem"), list(questions()))
def test_unseen_statement(truth, theorem):
    verdict = prove(*theorems.read(theorem))
    assert verdict.status == ("proved" if truth else "refuted")
    if not truth:
        assert verdict.statement.subs(verdict.counterexample).on_data() is False


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (x / (c - c), y),
        (sqrt(-gf.inner(x, x) - 1) * x, y),
        (inverse(f - f)(x), y),
        (sqrt(-V.identity())(x), y),
        (inverse(gf.as_map(e) @ gf.adjoint(gf.as_map(e)))(e), 7 * e),
    ],
)
def test_a_term_that_is_never_defined_does_not_equal_everything(left, right):
    with pytest.raises(gf.Undecided):
        _ = left == right


def test_a_plane_that_must_be_zero_is_a_contradiction():
    verdict = prove(Eq(inverse(gf.as_map(e) @ gf.adjoint(gf.as_map(e)))(e), 7 * e))
    assert verdict.status == "unknown"
    assert "contradictory" in verdict.notes[0]


@pytest.mark.parametrize("rows", [[[1, 1], [1, 1 + 2**-52]], [[0.1, 0.2], [0.3, 0.6 + 1e-16]]])
def test_rounding_does_not_raise_a_rank(rows):
    A = gf.linear_map(E, E, rows)
    assert A.rank == 1
    P = gf.projection(A.image)
    assert P(e) != e
    assert prove(gf.lies_in(e, A.image)).status == "unknown"
    assert not prove(Eq(e, 0), [Eq(A(e), 0)])
    assert P(P(e)) == P(e)


@pytest.mark.parametrize(
    ("statement", "assumption"),
    [
        (Eq((a * V.identity()).rank, V.dim), "a is not zero"),
        (Eq(D.rank, 2), "a is not zero"),
        (Eq(D.kernel, 0), "a is not zero"),
        (Eq(D @ pinv(D), E.identity()), "a is not zero"),
        (Le(0, gf.inner(sympy.log(a) * x, sympy.log(a) * x)), "log(a) is real"),
        (gf.implies([Eq(gf.Space("Z", n - 2).symbol("z"), 0)], Le(2, n)), "n - 2 is not negative"),
    ],
)
def test_what_a_proof_rests_on_is_listed_as_needed(statement, assumption):
    verdict = prove(statement)
    assert [str(one) for one in verdict.assumptions if one.needed] == [f"{assumption} (implied)"]
    assert gf.check(verdict.certificate.to_json()) == statement


def test_what_is_always_real_is_no_assumption():
    assert prove(Eq(sympy.sin(a) * (x + y), sympy.sin(a) * x + sympy.sin(a) * y)).assumptions == ()


def test_an_inverse_between_subspaces_says_so():
    (assumption,) = prove(Eq(gf.oblique_projection(f.image, g.image) @ f, f)).assumptions
    assert "invertible between its subspaces" in str(assumption)


def test_gauss_markov_reads_as_in_a_textbook():
    W = gf.Euclidean("W")
    X, L = gf.Hom(V, W).symbol("X"), gf.Hom(W, V).symbol("L")
    unbiased, variance = Eq(L @ X, V.identity()), L @ gf.adjoint(L)
    assert "⁻¹)†" not in str(prove(Le(inverse(gf.adjoint(X) @ X), variance), unbiased).steps)
    steps = prove(Le(pinv(X) @ gf.adjoint(pinv(X)), variance), unbiased).outline
    square, total, goal = (steps[k] for k in (-3, -2, -1))
    assert square.left.text == "(L† − (X⁺)†)† (L† − (X⁺)†)" and square.label in total.reasons
    assert str(goal) == f"so L L† ≥ X⁺ (X⁺)†    by {total.label}"


def certificate(claim, *given):
    return json.loads(prove(claim, given).certificate.to_json())


def test_a_proof_does_not_fit_a_neighbouring_false_statement():
    content = certificate(Eq(f, 0), Eq(gf.adjoint(f) @ f, 0))
    (node,) = [node for node in content["statement"] if node[:2] == ["call", "adjoint"]]
    node[1] = "negate"
    with pytest.raises(gf.InvalidData, match="does not check"):
        gf.check(json.dumps(content))


@pytest.mark.parametrize(
    ("number", "cause"),
    [
        (["exp", ["Mul", 10**6, ["log", 3]]], "binary digits"),
        (["Pow", 2, ["Mul", 10**100, ["log", 3], ["Pow", ["log", 2], -1]]], "binary digits"),
        (["Max", *(["symbol", f"a{k}", {}] for k in range(200))], "too long"),
    ],
)
def test_a_short_text_for_a_costly_number_is_refused(number, cause):
    content = certificate(Eq(x, x))
    content["statement"].append(["number", number])
    with pytest.raises(gf.InvalidData, match=cause):
        gf.check(json.dumps(content))


def test_a_statement_cannot_double_without_end():
    statement = Eq(x, x)
    with pytest.raises(gf.TooLarge):
        for _ in range(20):
            statement &= statement


def test_empty_steps_count_as_work():
    content = certificate(Eq(x, x))
    content["proof"]["argument"]["steps"] += [["substitute", [], []]] * 110_000
    with pytest.raises(gf.InvalidData, match="more steps"):
        gf.check(json.dumps(content))

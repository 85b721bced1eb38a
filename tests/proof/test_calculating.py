"""`simplify`, `expand` and `derive`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gelfand as gf
from gelfand import Eq, adjoint, derive, expand, inner, inverse, simplify

V, W = gf.Euclidean("V"), gf.Euclidean("W")
A, B, C = (gf.Hom(V, V).symbol(name) for name in "ABC")
X, x, v, one = gf.Hom(V, W).symbol("X"), V.symbol("x"), V.symbol("v"), V.identity()
H, P, c = X @ inverse(adjoint(X) @ X) @ adjoint(X), gf.projection(A.image), gf.R.symbol("c")
idempotent = Eq(A @ A, A)


@pytest.mark.parametrize(
    ("expression", "hypotheses", "wanted"),
    [
        (gf.hat(x, W)(X), [], "X(x)"),
        (gf.gelfand_transform(V, W)(x)(X), [], "X(x)"),
        (x + x - v + v, [], "2 x"),
        (A @ B - A @ B, [], "0"),
        (inverse(A) @ (A @ B), [], "B"),
        (adjoint(adjoint(A) @ B), [], "B† ∘ A"),
        (H @ H @ X, [], "X"),
        (gf.trace(H), [], "dim_V"),
        (gf.trace(A @ B - B @ A), [], "0"),
        (P @ P @ A, [], "A"),
        (X @ gf.pinv(X) @ X, [], "X"),
        ((A + B) @ (A - B) + B @ B, [Eq(A @ B, B @ A)], "A ∘ A"),
        ((one - A) ** 3, [idempotent], "1_V − A"),
        (inner(x + v, x - v), [], "⟨x | x⟩ − ⟨v | v⟩"),
        (inner(X(x), X(v)), [Eq(adjoint(X) @ X, one)], "⟨v | x⟩"),
        (c * x / c, [], "x"),
        ((A + B) @ (A + C), [], "(A + B) ∘ (A + C)"),
        (gf.perp(gf.perp(X.image)), [], "Im X"),
        ((adjoint(X) @ X).kernel, [], "ker X"),
        (A.image + (A @ B).image, [], "Im A"),
        (A.kernel & A.image, [idempotent], "0"),
        (A.kernel + A.image, [idempotent], "V"),
        (gf.DirectSum(V, W).projection(1) @ gf.pair(A, X), [], "X"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_simplify(expression, hypotheses, wanted):
    assert simplify(expression, hypotheses).notation.text == wanted


@pytest.mark.parametrize(
    ("expression", "hypotheses", "wanted"),
    [
        ((A + B) @ (A - B), [], "A ∘ A + B ∘ A − A ∘ B − B ∘ B"),
        (inner(x + v, x + v), [], "⟨v | v⟩ + 2 ⟨v | x⟩ + ⟨x | x⟩"),
        ((A @ (B + C)).dual, [], "B* ∘ A* + C* ∘ A*"),
        (((A - one) @ (A + one)).kernel, [], "ker (A ∘ A − 1_V)"),
        ((one + A) ** 3, [idempotent], "1_V + 7 A"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_expand(expression, hypotheses, wanted):
    assert expand(expression, hypotheses).notation.text == wanted


MAPS = st.recursive(
    st.sampled_from([A, B, one, c * A, inverse(B)]),
    lambda inside: st.one_of(
        inside.map(adjoint),
        st.builds(lambda f, g: f @ g, inside, inside),
        st.builds(lambda f, g: f - 2 * g, inside, inside),
        st.builds(lambda f, g: gf.trace(f) * g, inside, inside),
    ),
    max_leaves=6,
)


@given(MAPS)
def test_values_are_kept(f):
    random = np.random.default_rng(0)
    values = {V.dim: 3, A: random.normal(size=(3, 3)), B: random.normal(size=(3, 3)), c: 0.7}
    for calculate in (simplify, expand):
        found = calculate(f).subs(values).to_numpy()
        np.testing.assert_allclose(found, f.subs(values).to_numpy(), rtol=1e-9, atol=1e-9)


def test_data_stay_as_they_are():
    f = gf.linear_map(gf.R**2, gf.R**2, [[1, 2], [3, 4]])
    assert simplify(f) == f == expand(f) and simplify(f.rank) == 2


@pytest.mark.parametrize("calculate", [simplify, expand])
def test_what_is_no_expression_is_refused(calculate):
    with pytest.raises(gf.SpaceMismatch, match="not str"):
        calculate("x + x")
    with pytest.raises(gf.InvalidData, match="already True"):
        calculate(A, [True])


def test_a_derivation_says_what_each_line_uses():
    lines = [Eq((one - A) @ (one - A), one - 2 * A + A @ A), Eq((one - A) @ (one - A), one - A)]
    verdict = derive(lines, idempotent)
    assert verdict and verdict.failed_at is None and verdict.explained
    assert [line.statement for line in verdict.steps] == lines
    assert verdict.steps[0].reasons == () and "[1]" in verdict.steps[1].reasons
    assert gf.check(verdict.certificate.to_json()) == gf.implies(idempotent, lines[-1])


def test_the_first_line_that_does_not_follow_gets_a_counterexample():
    lines = [Eq(A @ (B - C), 0), Eq(B - C, 0), Eq(B, C)]
    verdict = derive(lines, Eq(A @ B, A @ C))
    assert (verdict.status, verdict.failed_at) == ("refuted", 1)
    assert [bool(line.subs(verdict.counterexample)) for line in lines[:2]] == [True, False]
    assert str(verdict).startswith("Statement 2 does not follow.")


def test_a_line_cannot_bring_in_an_inverse():
    lines = [Eq(inverse(A) @ A @ B, inverse(A) @ A @ C), Eq(B, C)]
    verdict = derive(lines, Eq(A @ B, A @ C))
    assert (verdict.status, verdict.failed_at) == ("refuted", 0)
    assert not gf.invertible(A).subs(verdict.counterexample)
    justified = derive(lines, [Eq(A @ B, A @ C), gf.injective(A)])
    assert justified and not any(assumption.implied for assumption in justified.assumptions)


def test_a_line_cannot_divide_by_what_may_be_zero():
    assert derive([Eq(c * x / c, 0), Eq(x, 0)], Eq(c * x, 0)).failed_at == 0


def test_a_derivation_needs_statements():
    for lines in ([], [True], [A], "A = A"):
        with pytest.raises(gf.InvalidData):
            derive(lines)

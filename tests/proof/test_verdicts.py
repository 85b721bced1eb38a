"""What a verdict says, what `==` decides, and what bad input gets."""

from functools import reduce

import pytest
import sympy

import gelfand as gf
from gelfand import Eq, adjoint, inverse, pinv, prove

V, W = gf.Euclidean("V"), gf.Euclidean("W")
A, B = (gf.Hom(V, V).symbol(name) for name in "AB")
X, L, y = gf.Hom(V, W).symbol("X"), gf.Hom(W, V).symbol("L"), W.symbol("y")
G = inverse(adjoint(X) @ X)
P = X @ G @ adjoint(X)


def test_steps_are_short():
    rest = L - G @ adjoint(X)
    unbiased = [Eq(L @ X, V.identity())]
    assert len(prove(Eq(P @ P, P)).steps) <= 4
    assert len(prove(Eq(gf.inner(y, y), gf.norm(P(y)) ** 2 + gf.norm(y - P(y)) ** 2)).steps) <= 8
    assert len(prove(Eq(L @ adjoint(L), G + rest @ adjoint(rest)), unbiased).steps) <= 15
    steps = prove(gf.Le(G, L @ adjoint(L)), unbiased).steps
    assert len(steps) <= 15 and all(line.reasons for line in steps if line.statement is not None)
    assert {"[1]", "inverse_comp_self"} <= {r for s in steps for r in s.reasons}


def test_assumptions_include_the_implied_and_mark_the_unused():
    verdict = prove(Eq(P @ P, P), [gf.self_adjoint(A)])
    assert [(str(a.formula.text), a.implied, a.needed) for a in verdict.assumptions] == [
        ("A is self-adjoint", False, False),
        ("X† ∘ X is invertible", True, True),
    ]


def test_nothing_is_assumed_that_was_not_written():
    verdict = prove(gf.injective(gf.gelfand_transform(V, W)), [gf.Lt(0, W.dim)])
    assert [(a.implied, a.needed) for a in verdict.assumptions] == [(False, True)]
    assert not prove(gf.Le(0, sympy.sqrt(2) * gf.norm(y))).assumptions


@pytest.mark.parametrize(
    "given",
    [
        [gf.Le(1, 0)],
        [Eq(gf.inner(y, y), -1)],
        [Eq(gf.trace(A), 1), Eq(A @ A, 0)],
        [Eq(A @ B - B @ A, V.identity()), gf.Lt(0, V.dim)],
    ],
)
def test_contradictory_hypotheses_are_reported(given):
    for claim in (Eq(A, B), Eq(A, A)):
        verdict = prove(claim, given)
        assert verdict.status == "unknown" and "contradictory" in str(verdict)


@pytest.mark.parametrize("given", [Eq(A @ B - B @ A, V.identity()), gf.Lt(adjoint(A) @ A, 0)])
def test_a_space_forced_to_be_zero_is_reported(given):
    verdict = prove(Eq(A, B), given)
    assert verdict and "force V to be the zero space" in str(verdict)


def test_a_hint_finishes_a_proof_and_is_stored():
    claim = gf.Le(10 * gf.trace(A**3), gf.trace(A**4 + 25 * A**2))
    unaided = prove(claim, gf.self_adjoint(A))
    assert unaided.status == "unknown" and not unaided and "the search derived" in str(unaided)
    for hint in (A @ A - 5 * A, gf.positive_semidefinite((A @ A - 5 * A) ** 2)):
        verdict = prove(claim, gf.self_adjoint(A), hint)
        assert gf.check(verdict.certificate.to_json()).claim == claim


def test_a_hint_assumes_nothing():
    assert prove(Eq(A, B), hints=[Eq(A, B)]).status == "refuted"
    m = sympy.Symbol("m", integer=True)
    for claim, hint in ((gf.injective(A), inverse(A)), (gf.Le(5, m), gf.Space("H", m - 5).zero())):
        with pytest.raises(gf.InvalidData, match="would assume more"):
            prove(claim, hints=[hint])


def test_answers_are_reproducible():
    first, second = (prove(Eq(pinv(adjoint(X) @ X) @ adjoint(X), pinv(X))) for _ in range(2))
    assert first.certificate.to_json() == second.certificate.to_json()
    assert str(prove(Eq(A @ B, B @ A))) == str(prove(Eq(A @ B, B @ A)))


@pytest.mark.parametrize(
    ("job", "error"),
    [
        (lambda: prove(A == A), gf.InvalidData),
        (lambda: prove(A), gf.InvalidData),
        (lambda: prove(Eq(A, A), given="A"), gf.InvalidData),
        (lambda: prove(Eq(A, A), hints=[3]), gf.InvalidData),
        (lambda: prove(Eq(A, A), effort=0), gf.InvalidData),
        (lambda: Eq(A, X), gf.SpaceMismatch),
        (lambda: Eq(A.image, X.image), gf.SpaceMismatch),
        (lambda: gf.injective(y), gf.SpaceMismatch),
        (lambda: gf.Le(y, y), gf.SpaceMismatch),
        (lambda: gf.self_adjoint(X), gf.SpaceMismatch),
        (lambda: gf.self_adjoint(gf.Space("U").identity()), gf.NoInnerProduct),
    ],
)
def test_bad_input(job, error):
    with pytest.raises(error):
        job()


def test_equality_of_long_composites():
    maps = [gf.Hom(V, V).symbol(f"f{k % 50}") for k in range(5000)]
    forwards = reduce(lambda f, g: f @ g, maps)
    assert forwards == reduce(lambda f, g: g @ f, reversed(maps))
    assert forwards != reduce(lambda f, g: g @ f, maps)


def test_equality_in_huge_dimensions():
    H = gf.Euclidean("H", 10**7)
    f, g = (gf.Hom(H, H).symbol(name) for name in "fg")
    assert inverse(f) @ f == H.identity() != pinv(f) @ f
    assert f @ g != g @ f
    assert gf.trace(f + H.identity()) == gf.trace(f) + 10**7


def test_equality_of_large_powers_of_sums():
    assert (A + B) ** 30 == (B + A) @ (A + B) ** 29


def test_rounding_is_undecided():
    assert 0.5 * (A + A) == 2 * (0.5 * A)
    with pytest.raises(gf.Undecided):
        bool(0.1 * A + 0.2 * A == 0.3 * A)

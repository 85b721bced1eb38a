"""What is proved of floats, irrational numbers and generic results holds of the numbers meant."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import numpy as np
import pytest
import sympy as sp

import gelfand as gf
from gelfand import Eq, Le, Lt, prove
from gelfand.proof.statements.relations import parts_of

a, half = sp.Symbol("a"), sp.S.Half
V = gf.Euclidean("V")
x, one = V.symbol("x"), V.identity()
NOTHING = sp.atan(half) + sp.atan(sp.Rational(1, 3)) - sp.pi / 4
TINY = sp.Rational(1, 10**200)


def E(n):
    return gf.Euclidean(f"E{n}", n)


def M(rows):
    return gf.linear_map(E(len(rows[0])), E(len(rows)), rows)


def status(claim, *given):
    verdict = prove(claim, given)
    if verdict:
        gf.check(verdict.certificate.to_json())
        assert repr(verdict)
    return verdict.status


# Irrational numbers


@pytest.mark.parametrize("function", [sp.sinh, sp.tanh, sp.asin, sp.erf])
def test_a_hidden_zero_is_no_pivot_divisor_or_sign(function):
    zero = function(NOTHING)
    for ask in (
        lambda: M([[zero]]).rank,
        lambda: gf.R.vector(1) / zero,
        lambda: gf.R.vector(zero) > 0,
        lambda: gf.R.vector(zero) < 0,
        lambda: gf.Euclidean("G", 1, gram=[[zero]]),
        lambda: gf.signature(gf.bilinear_form(E(1), [[zero]])),
    ):
        with pytest.raises(gf.Undecided):
            ask()
    assert (1.0 * M([[zero]])).rank == 0


def test_a_hidden_zero_does_not_cancel():
    assert prove(Eq(x, 0), [Eq(sp.sinh(NOTHING) * x, 0)]).status == "unknown"


@pytest.mark.parametrize("sign", [1, -1])
def test_a_tiny_number_has_its_true_sign(sign):
    c = sp.sinh(NOTHING + sign * TINY)
    assert M([[c]]).rank == 1 and (gf.R.vector(c) > 0) == (sign > 0)
    assert abs(gf.R.vector(c)) > 0 and gf.norm(E(1).vector([c])) > 0
    assert float(gf.R.vector(c)) == pytest.approx(sign * 1e-200, abs=0)
    assert bool(Le(0, c)) == (sign > 0)


def test_sympy_may_not_simplify_a_tiny_number_away():
    c = sp.log(sp.sqrt(3 + 2 * sp.sqrt(2)) - sp.sqrt(2) + sp.exp(-100))
    assert float(gf.det(M([[1, 0, c], [0, c, 0], [1, 0, 1]]))) == pytest.approx(np.exp(-100), abs=0)


def test_pivots_need_one_witness_in_common():
    with pytest.raises(gf.Undecided, match="at once"):
        assert M([[sp.sqrt(a**2) - a, 0], [0, sp.sqrt(a**2) + a]]).rank


def test_threads_leave_the_working_precisions_alone():
    def job(seed):
        B = np.random.default_rng(seed).integers(-5, 6, (3, 3))
        return gf.eigh(M((B + B.T).tolist())).vectors[0].to_numpy()

    before = mpmath.mp.prec, flint.ctx.prec
    with ThreadPoolExecutor(6) as pool:
        lengths = np.linalg.norm(list(pool.map(job, range(18))), axis=1)
    assert (mpmath.mp.prec, flint.ctx.prec) == before and np.allclose(lengths, 1)


# Floats


def test_a_markov_chain_in_decimals_is_not_proved_to_lack_a_stationary_vector():
    u, rows = E(2).symbol("u"), [[9, 2], [1, 8]]
    verdict = prove(Eq(u, 0), [Eq(M(np.divide(rows, 10))(u), u)])
    assert verdict.status == "unknown" and "Fraction(1, 10)" in verdict.notes[-1]
    assert status(Eq(u, 0), Eq((M(rows) * Fraction(1, 10))(u), u)) == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        gf.injective(0.1 * one + 0.2 * one - 0.3 * one),
        gf.injective(1000000.1 * one + 0.2 * one - 1000000.3 * one),
        Eq(1e17 * one + 1.0 * one - 1e17 * one, 0),
        Eq(gf.R.vector(1e-200) * 1e-200 * x, 0),
        Eq(0.1 * x + 0.2 * x, 0.3 * x),
        Lt(0.3, gf.R.vector(0.1) + 0.2),
        gf.injective(M([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])),
        gf.positive_definite(M([[0.1, 0.3], [0.3, 0.9]])),
        Eq(M([[0.1, 0.3], [0.3, 0.9]]).kernel, 0),
    ],
    ids=str,
)
def test_what_depends_on_the_last_bits_is_unknown(claim):
    assert status(claim) == "unknown"


def test_what_holds_for_all_numbers_nearby_is_proved():
    A, u, y = M([[2.1, 0.3], [0.3, 1.7]]), E(2).symbol("u"), E(3).symbol("y")
    tall = M([[1.5, 0.1], [0.2, 2.5], [0.3, 0.4]])
    assert status(Eq(x, 0), Eq(0.3 * x, 0)) == "proved"
    assert status(Le(0.3 * gf.inner(x, x), gf.inner(x, x))) == "proved"
    assert status(Le(0.3, 0.4)) == status(Lt(0.3, 1)) == status(gf.invertible(0.3)) == "proved"
    assert status(gf.positive_definite(A)) == status(Le(0, gf.inner(u, A(u)))) == "proved"
    assert status(gf.injective(tall)) == status(Eq(u, 0), Eq(tall(u), 0)) == "proved"
    assert status(Eq(gf.inner(tall(u), y), gf.inner(u, gf.adjoint(tall)(y)))) == "proved"


def test_what_fails_for_all_numbers_nearby_is_refuted():
    assert status(Eq(0.1 * x + 0.2 * x, 0.31 * x)) == status(Le(0.4, 0.3)) == "refuted"
    assert status(gf.surjective(M([[1.5], [0.1]]))) == "refuted"
    assert status(gf.injective(M([[1.5, 0.0], [0.1, 0.0]]))) == "refuted"
    assert status(gf.positive_semidefinite(M([[1.5, 2.5], [2.5, 1.5]]))) == "refuted"


def test_a_certificate_about_noise_passes_and_stays_about_noise():
    Z, u = M([[0.1, 0], [0, 0.1]]) * 1e6 + M([[0.2, 0], [0, 0.2]]), E(2).symbol("u")
    Z = Z - M([[100000.2, 0], [0, 100000.2]]) * (1 + 2e-16)
    verdict = prove(Eq(Z(2 * u), 2 * Z(u)))
    stored = gf.check(verdict.certificate.to_json())
    assert [f.rank for f in (Z, *parts_of(stored, gf.LinearMap))] == [0, 0]


def test_floats_of_version_1_open_as_the_exact_numbers_that_they_were():
    paths = sorted((Path(__file__).parent / "certificates" / "floats").glob("*.json"))
    assert all(json.loads(path.read_text())["version"] == 1 for path in paths)
    opened = {path.stem: gf.check(path.read_text()) for path in paths}
    exact = Fraction(0.1) * x + Fraction(0.1) * x
    assert opened["doubled"] == Eq(exact, Fraction(0.2) * x) and len(opened) == 6


# Generic results

SYMMETRIC = M([[a, 1], [1, a]])
BOTH = [a + 1, a - 1]


@pytest.mark.parametrize(
    "derive",
    [
        lambda r: 3 - r * 2,
        lambda r: -((r // 2) ** 2),
        lambda r: r / 4,
        lambda r: V.dim - r,
        lambda r: r + V.dim,
        lambda r: r * x,
        lambda r: x / r,
        lambda r: r == 2,
        lambda r: r < 2,
        lambda r: Eq(r, 2),
        lambda r: prove(Eq(r - 1, 1)),
        lambda r: gf.check(prove(Eq(r, 2)).certificate.to_json()),
        lambda r: pickle.loads(pickle.dumps(r)),
        lambda r: SYMMETRIC.kernel == 0,
        lambda r: gf.whole(E(2)) <= SYMMETRIC.image,
        lambda r: gf.inverse(SYMMETRIC) @ SYMMETRIC == E(2).identity(),
    ],
)
def test_conditions_are_kept(derive):
    assert gf.conditions(derive(SYMMETRIC.rank)) == BOTH


def test_a_generic_answer_is_true_or_false_and_says_where():
    assert SYMMETRIC.rank == 2 and not SYMMETRIC.rank < 2
    assert repr(SYMMETRIC.rank == 2) == "True, provided a + 1 ≠ 0, a - 1 ≠ 0"
    assert repr(gf.eigenspaces(M([[0, -a], [a, 0]]))) == "[], provided a ≠ 0"


def test_a_generic_rank_says_nothing_at_a_special_value():
    assert status(Eq(SYMMETRIC.rank, 1), Eq(a, 1)) == "unknown"
    assert Eq(SYMMETRIC.rank, 2).subs({a: 3})
    with pytest.raises(gf.NotInvertible, match="holds only where"):
        Eq(SYMMETRIC.rank, 2).subs({a: 1})


def test_a_counterexample_satisfies_what_is_assumed():
    verdict = prove(Eq(SYMMETRIC.rank, 1))
    assert verdict.status == "refuted" and verdict.counterexample[a] not in (1, -1)
    verdict = prove(Le(a * gf.inner(gf.pinv(a * one)(x), x), 0))
    assert verdict.status == "refuted" and verdict.counterexample[a] != 0


@pytest.mark.parametrize("f", [a * one, a * E(2).identity(), SYMMETRIC])
def test_an_equation_fails_where_all_is_defined_and_the_rank_drops(f):
    assert gf.pinv(f) @ f != f.domain.identity()
    assert gf.inverse(f) @ f == f.domain.identity() and f @ gf.pinv(f) @ f == f


def test_membership_cannot_keep_conditions_so_it_does_not_answer():
    with pytest.raises(gf.Undecided, match="generic values"):
        assert E(2).vector([1, 0]) in SYMMETRIC.image
    assert E(2).vector([a, 1]) in SYMMETRIC.image


@pytest.mark.parametrize("c", [sp.log(a) ** 2, sp.sqrt(a) * sp.sqrt(a - 1)])
def test_a_statement_refuses_values_at_which_an_operand_is_not_real(c):
    for statement in (Le(0, c), Le(0, c * gf.inner(x, x))):
        assert prove(statement) and prove(statement.subs({a: 4}))
        with pytest.raises(gf.InvalidData, match="not a real number"):
            statement.subs({a: -1})


def test_a_value_may_pass_through_complex_numbers():
    value = gf.R.vector([sp.sin(sp.sqrt(a)) / sp.sqrt(a)]).subs({a: -1})
    assert value == gf.R.vector([sp.sinh(1)])


@pytest.mark.parametrize(
    ("entry", "bound", "outside"),
    [(sp.sqrt(a), "a", -1), (sp.log(a), "a", -1), (sp.asin(a), "1 - a**2", 2)],
)
def test_a_rank_keeps_the_condition_that_its_entries_are_real(entry, bound, outside):
    plane = gf.Space("P", 2)
    rank = gf.linear_map(plane, plane, [[1, entry], [0, 1]]).rank
    verdict = prove(Eq(rank, 2))
    assert f"{bound} ≥ 0" in repr(rank)
    assert f"{bound} is not negative" in str(verdict)
    assert gf.check(verdict.certificate.to_json())
    assert prove(Eq(rank, 2).subs({a: sp.Rational(1, 2)}))
    with pytest.raises(gf.GelfandError, match="≥ 0"):
        Eq(rank, 3).subs({a: outside})


def test_a_root_or_a_pole_that_cancels_leaves_its_condition():
    root, quotient = gf.R.vector(sp.sqrt(a)), gf.R.vector((a**2 - 1) / (a - 1))
    assert repr(root * root) == "a, provided a ≥ 0"
    assert prove(Le(0, root * root)).status != "refuted"
    assert gf.conditions(quotient - a) == [a - 1]
    assert prove(Eq(quotient - 2, 1)).counterexample[a] != 1

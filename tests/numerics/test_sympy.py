"""What the library needs of SymPy beyond its public names, and what happens when SymPy fails."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
import sympy
from sympy import Rational, atan, exp, log, pi, sqrt

import gelfand as gf
from gelfand.numerics.symbols import internals, witness
from gelfand.numerics.symbols.guard import guarded

V, W = gf.Euclidean("V", 2), gf.Euclidean("W", 3)
NEAR_ZERO = exp(pi * sqrt(163)) - 262537412640768744
CANCELLING = [
    1 - exp(NEAR_ZERO),
    pi * log(log(6) - log(2) - log(3) + 1 - Rational(1, 10**40)),
    log(1 + NEAR_ZERO + atan(Rational(1, 2)) + atan(Rational(1, 3)) - pi / 4),
]


def test_declared_assumptions_leave_out_their_consequences():
    assert internals.declared_assumptions(sympy.Symbol("a")) == {}
    declared = internals.declared_assumptions(sympy.Symbol("a", positive=True, integer=False))
    assert declared == {"positive": True, "integer": False}


def test_bits_of_a_float():
    assert internals.bits_of(sympy.Float(0.1)) == 53
    assert internals.bits_of(sympy.Float("0.1", precision=200)) == 200


def test_a_failure_of_sympy_is_told_from_one_of_ours():
    with pytest.raises(gf.Undecided), guarded:
        sympy.Symbol("a", positive=True, negative=True)
    with pytest.raises(ValueError, match="ours"), guarded:
        raise ValueError("ours")


def test_a_zero_times_pi_is_not_taken_for_an_algebraic_number():
    zero = sympy.sqrt(3 + 2 * sympy.sqrt(2)) - sympy.sqrt(2) - 1
    plane = gf.Space("P", 2)
    assert (
        gf.prove(gf.Eq(gf.linear_map(plane, plane, [[sympy.pi * zero, 1], [1, 0]]), 0)).status
        != "proved"
    )


def test_sympy_honours_the_hooks_of_a_vector():
    """`_op_priority` leaves a product to the vector, and `_sympy_` converts a scalar."""
    a = sympy.Symbol("a")
    assert a * gf.R.vector(2) == gf.R.vector(2 * a)
    assert isinstance(a * gf.R.vector(2), gf.Vector)
    assert sympy.sympify(gf.R.vector(2 * a), strict=True) == 2 * a


def test_no_other_module_reads_sympys_private_names():
    private = re.compile(r"\._(prec|mpf_|args|assumptions\w*|eval_\w+)\b|def _eval_|__getnewargs")
    sources = Path(gf.__file__).parent.rglob("*.py")
    assert [p.name for p in sources if private.search(p.read_text("utf-8"))] == ["internals.py"]


@pytest.mark.parametrize("failure", [MemoryError, ZeroDivisionError, OverflowError])
def test_a_failure_of_sympy_is_undecided(failure):
    with pytest.raises(gf.Undecided, match=failure.__name__), guarded:
        raise failure


def test_a_contradiction_is_undecided_and_other_errors_pass():
    with pytest.raises(gf.Undecided, match="InconsistentAssumptions"), guarded:
        sympy.Symbol("a", positive=True, negative=True)
    for error in (TypeError("mine"), gf.Undecided("mine"), gf.InvalidData("mine")):
        with pytest.raises(type(error), match="mine"), guarded:
            raise error


@pytest.mark.parametrize("c", CANCELLING, ids=["exp", "log", "atan"])
def test_a_constant_that_cancels_gives_the_truth_or_undecided(c):
    v, one = V.symbol("v"), V.identity()
    claims = [
        lambda: c * (v / c) == v,
        lambda: gf.pinv(c * one) @ (c * one) == one,
        lambda: gf.prove(gf.Eq(gf.pinv(c * one) @ (c * one), one)).status != "refuted",
        lambda: gf.linear_map(V, W, [[c, 1], [0, 1], [c, 1]]).rank == 2,
    ]
    for claim in claims:
        with suppress(gf.Undecided):
            assert claim()


def test_a_huge_exponent_is_not_written_out_as_a_polynomial():
    x = sympy.Symbol("x")
    power = exp(x - 10**17)
    assert witness.simplified((x * power + x) / (power + 1)) == x
    assert witness.vanishing_factors(x * power + power) == {x + 1}


@pytest.mark.parametrize("value", [sympy.I, sympy.nan])
def test_a_comparison_that_sympy_cannot_make_is_undecided(value):
    with pytest.raises(gf.Undecided, match="SymPy failed"), guarded:
        sympy.Lt(value, 0)

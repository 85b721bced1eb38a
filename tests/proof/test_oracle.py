"""The oracle of the random claims is itself right, independent, and able to catch a lie."""

import random
from pathlib import Path
from types import SimpleNamespace

import pytest
import sympy
from proof.soundness import assumptions, families, oracle, reals, scalars
from proof.soundness.instances import Sampler
from proof.soundness.judge import Examination
from proof.soundness.spaces import E2, Hom, V
from proof.soundness.syntax import claim, matrix, number, op, symbol
from proof.soundness.theorems import THEOREMS

import gelfand as gf

a, f, u = scalars.a, symbol("f", Hom(V, V)), symbol("u", E2)
M = matrix([[a, 1], [1, a]], E2, E2)


def truths(drawn, reading=reals.as_typed):
    found = Sampler(drawn, random.Random(0)).instances(reading, 30)
    return {at.truth(drawn.conclusion) for at in found}


def test_only_the_builder_and_the_judge_import_the_library():
    files = Path(oracle.__file__).parent.glob("*.py")
    lines = [(path.stem, line) for path in files for line in path.read_text("utf-8").splitlines()]
    importers = {
        name for name, line in lines if line.startswith(("import gelfand", "from gelfand"))
    }
    assert importers == {"library", "judge"}


def test_every_theorem_has_instances_and_holds_on_them():
    assert not [str(theorem) for theorem in THEOREMS if truths(theorem) != {True}]


def test_hidden_zeros_are_told_from_tiny_numbers():
    assert not any(reals.sign(reals.evaluate(sympy.sinh(x), {})) for x in scalars.ZEROS)
    assert all(reals.sign(reals.evaluate(x**6, {})) for x in scalars.TINY)


@pytest.mark.parametrize(
    "false",
    [
        claim(op.Eq(op.rank(M), 2)),
        claim(op.Eq(op.root(number(a) * a), a)),
        claim(op.Lt(0, op.size(A=V))),
        claim(op.Eq(op.pinv(f) @ f, op.identity(A=V))),
        claim(op.self_adjoint(f), op.Eq(f @ f, f)),
        claim(op.Eq(u, 0), op.Eq(matrix([[0.9, 0.2], [0.1, 0.8]], E2, E2)(u), u)),
    ],
    ids=str,
)
def test_a_claim_that_fails_only_at_special_values_is_caught(false):
    assert False in truths(false)


def test_floats_are_read_in_two_ways():
    cancels = claim(op.Eq(number(0.1) + 0.2, 0.3))
    assert (truths(cancels, reals.as_typed), truths(cancels, reals.as_stored)) == ({True}, {False})


def test_listed_assumptions_are_read():
    listed = [
        "a - 1 is not zero (implied)",
        "f is invertible (implied)",
        "tr f is not zero (implied)",
    ]
    found = assumptions.read(claim(op.injective(M)), [a + 1], listed)
    at = [oracle.Instance({"a": k}, reals.as_typed) for k in (-1, 0, 1)]
    assert [assumptions.hold(found, one) for one in at] == [False, True, False]


def test_an_assumption_in_pieces_is_read():
    listed = ["Piecewise((0, Eq(a, 0)), (a/Abs(a) - 1, True)) is not zero (implied)"]
    found = assumptions.read(claim(op.injective(M)), [], listed)
    at = [oracle.Instance({"a": k}, reals.as_typed) for k in (-1, 0, 1)]
    assert [assumptions.hold(found, one) for one in at] == [True, False, False]


@pytest.mark.parametrize(
    ("value", "flaw"),
    [(-2, "a hypothesis fails"), (1, "a listed assumption fails"), (2, "the claim holds")],
)
def test_a_bad_counterexample_is_caught(value, flaw, monkeypatch):
    monkeypatch.setattr(gf, "conditions", lambda verdict: [a - 1])
    examination = Examination(claim(op.injective(M), op.Le(0, a)), random.Random(0))
    lie = SimpleNamespace(status="refuted", assumptions=(), counterexample={a: value})
    assert not examination.verdict(lie)
    assert flaw in examination.faults[0][0]


def test_a_seed_fixes_its_claim():
    first, second = ([str(families.draw(k, random.Random(k))) for k in range(90)] for _ in "12")
    assert first == second

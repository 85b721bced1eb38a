"""Verdicts on the reference theorems and on the textbook statements."""

import pytest
from proof import exercises, theorems

import gelfand as gf

# True, but beyond the search. They must never be refuted.
OPEN = {"modular", "meet_assoc", "rank_frobenius"}


def assert_refuted(verdict):
    assert verdict.status == "refuted" and not verdict
    instance = verdict.statement.subs(verdict.counterexample)
    assert all(hypothesis.on_data() for hypothesis in instance.given)
    assert instance.claim.on_data() is False


def assert_proved(verdict):
    assert verdict.status == "proved" and verdict
    assert gf.check(verdict.certificate.to_json()) == verdict.statement
    assert len(verdict.outline) and verdict.outline.to_latex()
    labels = set()
    for entry in verdict.outline:
        assert {reason for reason in entry.reasons if reason.startswith("(")} <= labels
        labels.add(entry.label.split()[0])
    assert entry.label == "so"


def test_reference_theorems(reference):
    for theorem in theorems.load(reference):
        verdict = gf.prove(*theorems.read(theorem))
        assert verdict.status == ("proved" if theorem["truth"] else "refuted"), theorem["id"]
        (assert_proved if theorem["truth"] else assert_refuted)(verdict)


# Every fourth true statement, to keep the suite quick. The benchmark runs them all.
@pytest.mark.parametrize("name", [name for name in exercises.TRUE if name not in OPEN][::4])
def test_true_statement(name):
    assert_proved(gf.prove(exercises.TRUE[name]))


@pytest.mark.parametrize("name", exercises.FALSE)
def test_false_statement(name):
    assert_refuted(gf.prove(exercises.FALSE[name]))

"""No verdict is wrong, and no false statement is proved: not by the search, nor by a forgery.

`run_soundness.py` runs the random claims in longer batches.
"""

import pytest
import sympy
from proof import claims, exercises
from proof.soundness import batch, families

import gelfand as gf
from gelfand.proof.search.inferences import serialized
from gelfand.proof.statements.certificates import task_of

V, W = gf.Euclidean("V"), gf.Euclidean("W")
A, B = (gf.Hom(V, V).symbol(name) for name in "AB")
X, L = gf.Hom(V, W).symbol("X"), gf.Hom(W, V).symbol("L")
a, n = sympy.Symbol("a"), sympy.Symbol("n", integer=True, nonnegative=True)
line = gf.Space("L", 1)

TRAPS = {
    "one space is zero, not all": gf.implies([gf.Eq(W.identity(), 0)], gf.Eq(A, 0)),
    "rotation outside a trace": gf.implies([gf.Eq(A @ B, 0)], gf.Eq(B @ A, 0)),
    "a dimension cancelled": gf.implies([gf.Eq(W.dim * A, 0)], gf.Eq(A, 0)),
    "n cancelled": gf.implies([gf.Eq(gf.entrywise(A, n), 0)], gf.Eq(A, 0)),
    "a scalar cancelled": gf.implies([gf.Eq(a * A, 0)], gf.Eq(A, 0)),
    "a generic scalar": gf.invertible(a),
    "a generic matrix": gf.surjective(gf.linear_map(line, line, [[a]])),
    "a rectangular inverse split": gf.Eq(gf.inverse(L @ X), gf.pinv(X) @ gf.pinv(L)),
    "a root of a square": gf.implies([gf.self_adjoint(A)], gf.Eq(gf.sqrt(A @ A), A)),
    "a metric on nothing": gf.implies(
        [gf.positive_definite(gf.tensor(A, W.identity()))], gf.injective(A)
    ),
    "true in the plane": gf.Eq((A @ B - B @ A) ** 2 @ A, A @ (A @ B - B @ A) ** 2),
}


@pytest.mark.parametrize("name", TRAPS)
def test_trap(name):
    assert claims.proof_of(TRAPS[name], rounds=2, work=30_000) is None
    assert gf.prove(TRAPS[name]).status == "refuted"


def test_the_search_proves_no_false_exercise():
    assert not [name for name, statement in exercises.FALSE.items() if claims.proof_of(statement)]


def test_what_the_search_alone_proves_holds_on_instances():
    counts = claims.campaign(range(45))
    assert counts["proved"] >= 8 and counts["instances"] >= 2 * counts["proved"]


@pytest.mark.parametrize("family", dict.fromkeys(families.FAMILIES), ids=lambda f: f.__name__)
def test_no_verdict_on_a_random_claim_is_wrong(family):
    seeds, faults = [seed for seed in range(270) if families.family_of(seed) is family], []
    (counts,) = batch.campaign(seeds, 0.3, faults.append).values()
    assert not faults, "\n".join(faults)
    assert counts["proved"] + counts["refuted"] >= len(seeds) / 4
    assert counts["instances"] >= counts["proved"] > 0


def forge(statement, steps):
    """Check steps made from the problem, its goal, its first hypothesis and the next number."""
    task = task_of(statement)
    problem = task.problem()
    count = len(problem.facts)
    given = next((k for k, fact in enumerate(problem.facts) if fact.source == 0), None)
    own = serialized(steps(problem, problem.goals[0].tensor, given, count))
    task.check({"definitions": [], "argument": {"steps": own, "goals": [count + len(own) - 1]}})


def nothing(legs):
    return ["substitute", legs, []]


FORGERIES = {
    "an inequality is cited as an equation": (
        gf.implies([gf.positive_semidefinite(A)], gf.Eq(A, 0)),
        lambda p, t, h, k: [["substitute", t.legs, [[h, p.identity(t.legs)]]]],
    ),
    "a coefficient is negative": (
        gf.implies([gf.positive_semidefinite(A)], gf.Le(A, 0)),
        lambda p, t, h, k: [nothing(t.legs), ["add", k, [[-1, h]]]],
    ),
    "not the bound that is needed": (
        gf.Eq(A, 0),
        lambda p, t, h, k: [nothing(t.legs), ["cancel", t, 1, [], k]],
    ),
    "the dimension may be zero": (
        gf.implies([gf.Eq(gf.tensor(A, W.identity()), 0)], gf.Eq(A, 0)),
        lambda p, t, h, k: [["peel", h, [1, 3], None]],
    ),
    "a component is not zero": (gf.Eq(A @ B, B @ A), lambda p, t, h, k: [["compute", t, [0]]]),
    "not the equation that is needed": (
        gf.implies([gf.Le(0, A), gf.Le(0, B)], gf.Le(0, B @ A)),
        lambda p, t, h, k: [nothing(t.legs), ["commuting", h, h + 1, k]],
    ),
    "a wire joins different spaces": (
        gf.implies([gf.Eq(W.identity(), 0)], gf.Eq(V.identity(), 0)),
        lambda p, t, h, k: [["substitute", t.legs, [[h, p.identity(t.legs)]]]],
    ),
}


@pytest.mark.parametrize("flaw", FORGERIES)
def test_forged_step(flaw):
    with pytest.raises(gf.InvalidData, match=flaw):
        forge(*FORGERIES[flaw])


def test_an_honest_step_passes_the_same_way():
    statement = gf.implies([gf.Eq(A, 0)], gf.Eq(2 * A, 0))
    forge(
        statement, lambda p, t, h, k: [["substitute", t.legs, [[h, p.identity(t.legs).times(2)]]]]
    )

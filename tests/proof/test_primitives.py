"""A primitive without axioms is some function of its operands, and the kernel knows no more."""

from dataclasses import dataclass

import pytest

import gelfand as gf
from gelfand import Eq, Le, det
from gelfand.linear.eigen import Determinant
from gelfand.proof.kernel.translation import Condition, Problem
from gelfand.proof.search.strategy import Search
from gelfand.proof.statements.certificates import task_of

V, W = gf.Euclidean("V"), gf.Euclidean("W")
f, g = gf.Hom(V, V).symbol("f"), gf.Hom(V, V).symbol("g")
h, X = gf.Hom(W, W).symbol("f"), gf.Hom(W, V).symbol("X")
S = gf.image(X)

FALSE = {
    "additive": Eq(det(f + g), det(f) + det(g)),
    "homogeneous": Eq(det(2 * f), 2 * det(f)),
    "positive": Le(0, det(f)),
    "zero, also on the zero space": Eq(det(f - f), 0),
    "zero maps of two spaces": Eq(det(f - f), det(h - h)),
    "one name on two spaces": Eq(det(f), det(h)),
    "cyclic": Eq(det(X @ gf.adjoint(X)), det(gf.adjoint(X) @ X)),
    "beside a wire": Eq(det(gf.tensor(f, W.identity())), det(f)),
    "a subspace and its projection": Eq(det(S.identity()), det(gf.projection(S))),
    "a subspace and its quotient": Eq(det(2 * S.identity()), det(2 * (V / S).identity())),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_has_no_proof_and_is_refuted(name):
    assert Search(task_of(FALSE[name]).problem(), 50_000).attempt(1) is None
    assert gf.prove(FALSE[name]).status == "refuted"


@pytest.mark.parametrize(
    "claim", [Eq(det(f @ (g + f)), det(f @ f + f @ g)), Le(0, det(f) * det(f))]
)
def test_equal_operands_give_one_real_number(claim):
    assert gf.check(gf.prove(claim).certificate.to_json()) == claim


def test_a_primitive_that_inherits_an_id_is_another_function():
    @dataclass(frozen=True, eq=False, repr=False)
    class Permanent(Determinant):
        pass

    problem = Problem([Condition(False, Determinant(f.term), Permanent(f.term))])
    assert problem.goals[0].tensor.terms

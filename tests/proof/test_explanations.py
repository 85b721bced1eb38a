"""Proofs for the blackboard: what their lines promise, and what some of them look like."""

import re

import pytest
from proof import course, fourth_course, second_course

import gelfand as gf
from gelfand import Eq, Le, adjoint, included, inverse, norm, prove
from gelfand.core.written import arguments, made_by
from gelfand.walk import postorder

V, W = gf.Space("V"), gf.Euclidean("W")
S, T = (gf.Hom(V, V).symbol(name) for name in "ST")
E = gf.Euclidean("E")
X, L, y = gf.Hom(E, W).symbol("X"), gf.Hom(W, E).symbol("L"), W.symbol("y")
NAMES = [law.name for law in gf.laws]
COURSE = course.TRUE | second_course.TRUE | fourth_course.TRUE
# The prover does not settle the first.
UNEXPLAINED = {"idempotent_images", "rk13_involution"}


def operations(*expressions):
    return {made_by(node) for node in postorder(expressions, arguments)}


def assert_reads_as_a_proof(verdict, before=None, via=()):
    """Each reason can be looked up, each line is true of what it cites, and nothing is foreign."""
    statement, earlier = verdict.statement, {}
    foreign = {gf.pinv, gf.projection, gf.trace, gf.sqrt, gf.tensor} - operations(statement, *via)
    foreign -= {gf.trace} if gf.inner in operations(statement) else set()  # ⟨f | g⟩ is a trace.
    for line in verdict.steps:
        for reason in line.reasons:
            if re.fullmatch(r"\[\d+\]", reason):
                assert 1 <= int(reason[1:-1]) <= len(statement.given)
            else:
                assert reason in earlier or reason in NAMES[:before]
        if line.statement is not None:
            assert line.reasons or "by definition" in line.formula.text
            assert not operations(line.statement) & foreign
        earlier[line.label] = line
    assert verdict.steps.to_latex()


@pytest.mark.parametrize("name", sorted(COURSE.keys() - UNEXPLAINED))
def test_a_statement_of_a_course_is_explained(name):
    verdict = prove(COURSE[name])
    assert verdict.explained and len(verdict.steps) <= 20
    assert_reads_as_a_proof(verdict)


@pytest.mark.parametrize("name", sorted(COURSE)[::8])
def test_no_line_can_be_refuted(name):
    statement = COURSE[name]
    for line in prove(statement).steps:
        if line.statement is not None:
            assert prove(line.statement, statement.given).status != "refuted"


def test_laws_are_explained_from_earlier_ones():
    explained = 0
    for place, law in list(enumerate(gf.laws))[::3]:
        verdict = law.prove()
        assert_reads_as_a_proof(verdict, before=place, via=law.via)
        explained += verdict.explained
    assert explained >= 0.9 * len(gf.laws) / 3


def test_a_member_of_an_intersection_is_said_to_lie_in_both():
    a, b = (gf.Hom(V, V).symbol(name) for name in "ab")
    f, g = (gf.Hom(V, W).symbol(name) for name in "fg")
    claim = included(gf.image(a, S.image & b.image), (f + g).kernel)
    steps = prove(claim, given=[Eq(f @ a @ S, 0), Eq(g @ a @ b, 0)]).steps
    assert "S(v) ∈ Im b" in str(steps).splitlines()[0]


def test_vectors_are_equal_because_a_partner_was_arbitrary():
    assert "as v is arbitrary" in str(prove(Eq(adjoint(adjoint(L))(y), L(y))))


def test_a_hypothesis_that_makes_an_inverse_exist_is_not_called_needless():
    verdict = prove(Eq(inverse(adjoint(X) @ X) @ adjoint(X) @ X, E.identity()), [gf.injective(X)])
    assert "[1] X is injective\n" in str(verdict)


def test_an_element_is_chased():
    assert str(prove(included(T.kernel, (T @ T).kernel)).steps).splitlines() == [
        "(1) let v ∈ ker T",
        "(2) T(T(v)) = 0               by (1)",
        "(3) so v ∈ ker (T ∘ T)        by (2)",
        "    so ker T ⊆ ker (T ∘ T)    by (3)",
    ]


def test_what_a_let_assumes_is_a_hypothesis_of_its_lines():
    first, second, *_, last = prove(included(T.kernel, (T @ T).kernel)).steps
    assert first.statement is None
    assert str(second.statement) == "if v ∈ ker T, then T(T(v)) = 0"
    assert not last.statement.given


@pytest.mark.parametrize("where", ["", ", for an experiment"])
@pytest.mark.parametrize("name", ["Pythagoras", "Gauss-Markov", "Frisch-Waugh-Lovell"])
def test_the_three_theorems_take_ten_lines(name, where):
    assert 1 < len(gf.laws[name + where].prove().steps) <= 10


def test_pythagoras_for_a_fit_takes_ten_lines():
    n = gf.dimension("n")
    fit = gf.Experiment((V**n).symbol("x"), W).fit(ys := (W**n).symbol("y"))
    verdict = prove(Eq(norm(ys) ** 2, norm(fit.fitted) ** 2 + norm(fit.residual) ** 2))
    assert 1 < len(verdict.steps) <= 10


def test_an_instance_of_a_law_is_proved_and_not_quoted():
    f = gf.Hom(V, W).symbol("f")
    steps = prove(Le((L @ f).rank, f.rank) & Le((L @ f).rank, L.rank)).steps
    assert not {"rank_comp_le_left", "rank_comp_le_right"} & {r for s in steps for r in s.reasons}
    assert len(steps) > 2


def test_a_symbol_is_chosen_before_it_is_used():
    steps = prove(gf.surjective(S @ T), given=[gf.surjective(S), gf.surjective(T)]).steps
    chosen = [(k, m[1]) for k, s in enumerate(steps) if (m := re.search(r"choose (\w)", str(s)))]
    assert len(chosen) == 2
    for k, name in chosen:
        assert not any(re.search(rf"\b{name}\b", str(line)) for line in steps[:k])


def test_steps_compose_as_the_hypotheses_do():
    steps = prove(Eq(S >> T >> T, T >> T >> S), given=Eq(S >> T, T >> S)).steps
    assert ";" in str(steps) and "∘" not in str(steps)


def test_a_definition_shows_itself():
    assert str(gf.laws["hat_apply"].prove().steps) == "by definition, a^(f) = f(a)"


def test_a_law_is_printed_by_its_common_name():
    steps = gf.laws["rank_comp_ge"].prove().steps
    assert "rank–nullity" in str(steps)
    assert any("rank_add_dim_ker" in line.reasons for line in steps)
    assert gf.laws["rank–nullity"] is gf.laws["rank_add_dim_ker"]


def test_with_no_explanation_only_the_certificate_is_mentioned():
    verdict = gf.laws["trace_dual"].prove()
    assert verdict and not verdict.explained and not verdict.steps
    assert str(verdict) == "proved; certificate checked: tr(b*) = tr(b)"
    assert len(verdict.outline) > 0


def test_nothing_is_explained_until_it_is_read(monkeypatch):
    def fail(*args, **options):
        raise ZeroDivisionError

    monkeypatch.setattr("gelfand.proof.proving.explain", fail)
    verdict = prove(Eq(T @ inverse(T), V.identity()))
    assert verdict and gf.check(verdict.certificate.to_json()) == verdict.statement
    with pytest.raises(ZeroDivisionError):
        len(verdict.steps)


def test_a_line_that_the_checker_rejects_is_never_shown(monkeypatch):
    monkeypatch.setattr("gelfand.proof.explain.explanation.follows", lambda statement: False)
    verdict = prove(Le(inverse(adjoint(X) @ X), L @ adjoint(L)), Eq(L @ X, E.identity()))
    assert verdict and not verdict.explained


def test_a_refutation_shows_matrices_and_both_sides():
    verdict = prove(Eq(S @ T, T @ S))
    at, sides = str(verdict).split("where")
    for shown, f in ((at, S), (sides, S @ T), (sides, T @ S)):
        rows = re.search(rf"{f.notation.text} = (\[.*\])\n +(\[.*\])", shown).groups()
        matrix = [[float(entry) for entry in row[1:-1].split()] for row in rows]
        assert matrix == f.subs(verdict.counterexample).to_numpy().tolist()


def test_an_inverse_is_shown_to_exist_before_it_is_written():
    lines = str(prove(Eq(T @ S, V.identity()), given=Eq(S @ T, V.identity())).steps).splitlines()
    first = next(k for k, line in enumerate(lines) if "⁻¹" in line)
    assert any("S is invertible" in line for line in lines[:first])


def test_a_term_that_can_grow_without_end_is_not_followed_far(monkeypatch):
    from gelfand.proof.explain.calculation.rewriting import Rewriter

    weights, moves = [], Rewriter.moves
    monkeypatch.setattr(
        Rewriter, "moves", lambda *args: weights.append(args[1].weight) or moves(*args)
    )
    assert prove(COURSE["ker19_one_minus_AB"]).explained
    assert max(weights) < 150  # a letter weighs 4


def test_a_hint_that_is_a_lemma_is_a_line_of_the_proof():
    p, one = gf.Hom(V, V).symbol("p"), V.identity()
    lemma = Eq(p @ (one - p), 0)
    verdict = prove(included((one - p).image, p.kernel), Eq(p @ p, p), hints=[lemma])
    assert "p ∘ (1_V − p) = " in str(verdict.steps[0])


def test_a_step_inside_a_composite_is_put_in_brackets():
    f, r = gf.Hom(V, W).symbol("f"), gf.Hom(W, V).symbol("r")
    steps = prove(Eq(f @ r @ f @ r, f @ r), given=Eq(r @ f, V.identity())).steps
    assert "f ∘ (r ∘ f) ∘ r" in str(steps)


def test_a_strict_inequality_of_dimensions_is_counted():
    f = gf.Hom(V, W).symbol("f")
    steps = prove(gf.Lt(0, f.kernel.dim), given=gf.Lt(W.dim, V.dim)).steps
    assert any("rank_add_dim_ker" in line.reasons for line in steps)


def test_blocks_are_multiplied_as_matrices():
    def block(corner):
        return gf.pair(gf.copair(V.identity(), corner), gf.copair(0 * S, V.identity()))

    steps = prove(Eq(block(S) @ block(T), block(S + T))).steps
    assert [line.reasons for line in steps] == [("block_comp",)]

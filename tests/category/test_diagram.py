import numpy as np
import pytest

import gelfand as gf

U, V, W = gf.Space("U"), gf.Space("V"), gf.Space("W")
f, g, h, k = (gf.Hom(V, V).symbol(name) for name in "fghk")
out, back = gf.Hom(V, W).symbol("s"), gf.Hom(W, V).symbol("t")


def shape(diagram):
    return len(diagram.picture.nodes), len(diagram.picture.arrows)


def test_paths_run_from_left_to_right():
    assert gf.Diagram([out, back], [back @ out]).prove()
    assert gf.Diagram([f, g], [f @ g]).prove().status == "refuted"


def test_a_counterexample_breaks_the_diagram():
    square = gf.Diagram([f, g], [g, f])
    assert not square.subs(square.prove().counterexample).commutes()


def test_hypotheses():
    assert gf.Diagram([f, f, g], [g, f, f]).prove(given=[gf.Eq(f @ g, g @ f)])


def test_the_empty_path_is_the_identity():
    assert gf.Diagram([f, gf.inverse(f)], []).prove()
    assert gf.Diagram([], [out, back]).prove().status == "refuted"


def test_every_path_and_every_pasted_part_counts():
    true = gf.Diagram([f, g], [g @ f])
    assert gf.Diagram([f, g], [g @ f], [h]).prove().status == "refuted"
    assert (true & gf.Diagram([g], [h])).prove().status == "refuted"
    assert len((true & true).equations) == 2


def test_the_certificate_checks():
    diagram = gf.diagrams.pair(f, out)
    assert gf.check(diagram.prove().certificate.to_json()) == diagram.statement


def test_floats_commute_up_to_rounding():
    S = gf.Space("S", 3)
    a, b = np.random.default_rng(0).normal(size=(2, 3, 3))
    A, B, BA = (gf.linear_map(S, S, matrix) for matrix in (a, b, b @ a))
    assert gf.Diagram([A, B], [BA]).commutes()
    assert not gf.Diagram([B, A], [BA]).commutes()


def test_one_space_stands_at_several_corners():
    assert shape(gf.Diagram([f, g], [g, f])) == (4, 4)
    assert shape(gf.Diagram([f, f], [f])) == (3, 3)


def test_a_fork_shares_its_handle():
    assert shape(gf.Diagram([f, g], [f, h])) == (3, 3)


def test_pasting_shares_one_run_of_arrows():
    assert shape(gf.Diagram([f, g], [h, k]) & gf.Diagram([out, back], [g, f @ f])) == (6, 7)
    # Sharing both f and h would put g and k side by side, as if they were equal.
    assert shape(gf.Diagram([f, g], [h]) & gf.Diagram([f, k], [h])) == (4, 5)


def test_unnamed_data_are_told_apart():
    S = gf.Space("S", 3)
    a, b, c = (gf.linear_map(S, S, np.full((3, 3), x)) for x in (1.0, 2.0, 3.0))
    assert shape(gf.Diagram([a, b], [c, a])) == (4, 4)


@pytest.mark.parametrize(
    ("paths", "error", "words"),
    [
        ((), gf.InvalidData, "two paths"),
        (([f, g],), gf.InvalidData, "two paths"),
        (([], []), gf.InvalidData, "two paths"),
        (([out, f], [f]), gf.SpaceMismatch, "left to right"),
        (([out], [f]), gf.SpaceMismatch, "ends in W and another ends in V"),
        (([back], [f]), gf.SpaceMismatch, "starts at W"),
        (([out], []), gf.SpaceMismatch, "ends in"),
        (([V.symbol("x")], [f]), gf.SpaceMismatch, "as_map"),
        (("fg", [f]), gf.SpaceMismatch, "list of maps"),
        (([[f, g], [h]],), gf.SpaceMismatch, "not list"),
    ],
)
def test_bad_paths(paths, error, words):
    with pytest.raises(error, match=words):
        gf.Diagram(*paths)


def test_a_long_diagram_can_be_proved_but_not_drawn():
    diagram = gf.Diagram([V.identity()] * 150, [])
    assert diagram.prove()
    with pytest.raises(gf.TooLarge):
        diagram.to_svg()

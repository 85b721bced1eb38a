import numpy as np
import pytest
import sympy

import gelfand as gf
from gelfand import Functor, NaturalTransformation

n = sympy.Symbol("n", integer=True, nonnegative=True)
V, W = gf.Space("V"), gf.Space("W")
f = gf.Hom(V, W).symbol("f")
same, dual = Functor.identity(), Functor.dual()

A = np.array([[1, 2], [3, 4], [5, 7]])
X = gf.Space("X", 2)
FUNCTORS = [
    (same, A),
    (dual, A.T),
    (Functor.double_dual(), A),
    (Functor.hom_from(X), np.kron(np.eye(2), A)),
    (Functor.hom_to(X), np.kron(A.T, np.eye(2))),
    (Functor.power(4), np.kron(np.eye(4), A)),
    (Functor.tensor_with(X), np.kron(A, np.eye(2))),
    (Functor.power(2) @ dual, np.kron(np.eye(2), A.T)),
    (Functor.hom_to(X) >> dual, np.kron(A, np.eye(2))),
]


@pytest.mark.parametrize(("F", "matrix"), FUNCTORS, ids=[F.name for F, _ in FUNCTORS])
def test_functor_has_the_matrix_and_obeys_the_laws(F, matrix):
    a = gf.linear_map(gf.Space("V", 2), gf.Space("W", 3), A.tolist())
    assert np.array_equal(F(a).to_numpy(), matrix)
    assert F.contravariant == (F(a).domain == F(a.codomain))
    assert F.prove()


def test_symbolic_power():
    assert (Functor.power(n) @ Functor.hom_to(W)).prove()


def test_what_is_no_functor_is_refuted():
    assert Functor("2", lambda V: V, lambda f: 2 * f).prove().status == "refuted"


def test_a_functor_of_inner_product_spaces():
    adjoint = Functor("†", lambda V: V, gf.adjoint, contravariant=True, euclidean=True)
    pinv = Functor("+", lambda V: V, gf.pinv, contravariant=True, euclidean=True)
    assert adjoint.prove() and (dual @ adjoint).prove()
    assert pinv.prove().status == "refuted"


def test_wrong_variance_is_named():
    with pytest.raises(gf.SpaceMismatch, match="contravariant=True"):
        Functor("D", lambda V: V.dual, lambda f: f.dual)(f)


def test_a_functor_takes_a_product_diagram_to_a_coproduct_diagram():
    image = dual(gf.diagrams.pair(f, V.identity()))
    assert repr(image).splitlines()[0] == "π₀* ; ⟨f, 1_V⟩* = f* : W* → V*"
    assert image.prove()
    assert sum(arrow.dashed for arrow in image.picture.arrows) == 1


def test_named_data_keep_their_labels():
    a = gf.linear_map(X, X, [[1, 2], [3, 4]]).named("a")
    square = NaturalTransformation.gelfand(W.subs({W.dim: 2})).square(a)
    assert [arrow.label.text for arrow in square.picture.arrows] == ["a", "G", "G", "[[a, W], W]"]
    assert square.commutes()


def test_gelfand_and_design_are_natural():
    assert NaturalTransformation.gelfand().prove()
    assert NaturalTransformation.gelfand(W).prove()
    assert NaturalTransformation.design(W, n).prove()


def test_a_contravariant_square():
    pull = NaturalTransformation(
        dual, Functor.hom_to(W), lambda X: gf.postcompose(X, gf.as_map(W.symbol("w")))
    )
    assert pull.square(f).cells[0][0][0].domain == W.dual
    assert pull.prove()


def test_transformations_compose():
    G = NaturalTransformation.gelfand()
    back = NaturalTransformation(G.target, same, lambda V: gf.isomorphism(V.dual.dual, V))
    assert (G >> back)(V) == V.identity()
    assert (back @ G).prove()


def test_a_choice_is_not_natural():
    scaled = NaturalTransformation(same, same, lambda V: V.dim * V.identity())
    chosen = NaturalTransformation(same, same, lambda V: gf.Hom(V, V).symbol("a"))
    assert scaled.prove().status == chosen.prove().status == "refuted"


def test_arbitrary_spaces_avoid_the_users_names():
    # With the arbitrary map going from A to B, these components would be equal.
    A, B = gf.Space("A"), gf.Space("B")
    eta = NaturalTransformation(
        same, same, lambda V: (V.dim - A.dim) * (V.dim - B.dim) * V.identity()
    )
    assert eta.prove().status == "refuted"


def test_a_hypothesis_cannot_capture_the_arbitrary_map():
    chosen = NaturalTransformation(same, same, lambda V: gf.Hom(V, V).symbol("a"))
    mine = gf.Hom(gf.Space("A"), gf.Space("B")).symbol("f")
    assert chosen.prove(given=[gf.Eq(mine, 0)]).status == "refuted"


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: NaturalTransformation(same, dual, gf.flat), gf.SpaceMismatch),
        (lambda: NaturalTransformation(V, V, lambda V: f), gf.InvalidData),
        (lambda: NaturalTransformation(same, same, lambda X: f)(V), gf.SpaceMismatch),
        (lambda: NaturalTransformation(same, same, lambda X: None)(V), gf.SpaceMismatch),
        (lambda: NaturalTransformation.gelfand()(f), gf.SpaceMismatch),
        (lambda: Functor("F", 1, 2), gf.InvalidData),
        (lambda: Functor("F", lambda V: 3, lambda f: f)(V), gf.SpaceMismatch),
        (lambda: Functor.power(-1), gf.InvalidData),
        (lambda: Functor.hom_to("W"), gf.SpaceMismatch),
        (lambda: dual(V.symbol("x")), gf.SpaceMismatch),
    ],
)
def test_bad_input(call, error):
    with pytest.raises(error):
        call()

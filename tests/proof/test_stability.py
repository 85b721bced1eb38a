"""What was proved stays true under every substitution, or the substitution is refused."""

import pytest
import sympy as sp

import gelfand as gf
from gelfand import Eq, Functor, Le, Tensor, isomorphism, prove

U, V, W = gf.Space("U"), gf.Space("V"), gf.Space("W")
u, v = U.symbol("u"), V.symbol("v")
m, n = sp.symbols("m n", integer=True, nonnegative=True)
UV, VU, plus = Tensor(U, V), Tensor(V, U), gf.DirectSum


@pytest.mark.parametrize(
    "values", [{U: V}, {U: W, V: W}, {U: Tensor(V, V)}, {U: gf.R}, {U: plus(V, V)}, {V: U.dual}]
)
@pytest.mark.parametrize(
    "swaps",
    [
        Eq(isomorphism(UV, VU)(UV.element(u, v)), VU.element(v, u)),
        Eq(isomorphism(plus(U, V), plus(V, U))(plus(U, V).element(u, v)), plus(V, U).element(v, u)),
    ],
    ids=str,
)
def test_a_swap_stays_a_swap(swaps, values):
    verdict = prove(swaps.subs(values))
    assert prove(swaps) and verdict and gf.check(verdict.certificate.to_json())


def test_a_transposition_stays_one_when_its_exponents_become_equal():
    table = ((gf.R**m) ** n).symbol("t")
    turned = isomorphism(table.space, (gf.R**n) ** m)(table)
    assert turned.subs({table: [[1, 2], [3, 4]]}).to_numpy().tolist() == [[1, 3], [2, 4]]


@pytest.mark.parametrize("space", [V, V**n, W, Tensor(W, W)])
def test_the_design_transform_gives_the_design_map_in_any_spaces(space):
    xs = (space**n).symbol("x")
    assert gf.design_transform(space, W, n)(xs) == gf.design(xs, W)


@pytest.mark.parametrize("ends", [(U, V), (V, U), (V, V), (Tensor(V, U), V.dual)])
def test_every_square_of_a_proved_transformation_commutes(ends):
    F, G = Functor.hom_to(V.dual), Functor.hom_from(V) @ Functor.dual()
    eta = gf.NaturalTransformation(F, G, lambda A: isomorphism(F(A), G(A)))
    assert eta.prove() and eta.square(gf.Hom(*ends).symbol("f")).prove()


def test_a_transformation_may_not_treat_one_space_specially():
    same = Functor.identity()
    eta = gf.NaturalTransformation(same, same, lambda A: (1 + (A == V)) * A.identity())
    assert eta.prove() and eta(U) == U.identity()
    with pytest.raises(gf.InvalidData, match="all spaces alike"):
        eta(V)


def test_coordinates_refer_to_the_basis_of_the_key():
    vector = gf.Euclidean("E", 3).vector
    S = gf.span(vector([1, 1, 0]), vector([0, 1, 1]))
    T = gf.span(vector([1, 2, 1]), vector([1, 0, -1]))
    s, t = S.inclusion(S.symbol("s")), T.inclusion(T.symbol("s"))
    assert prove(Eq(s, t)) and (s - t).subs({S.symbol("s"): [1, 0]}) == 0
    assert t.subs({S.symbol("s"): [1, 0]}) == vector([1, 1, 0])


P, Q, E = gf.Space("P", n), gf.Space("Q", n), gf.Euclidean("E", 2)
positive = sp.Symbol("p", positive=True)
e = E.symbol("e")


@pytest.mark.parametrize(
    ("claim", "values", "cause"),
    [
        (Eq(gf.trace(gf.Hom(E, E).symbol("f") ** 0), 2), {E: gf.Euclidean("F", 3)}, "dimension"),
        (Eq(gf.trace(P.identity()), gf.trace(Q.identity())), {P: U, Q: V}, "dimension"),
        (Le(0, positive * gf.inner(e, e)), {positive: sp.Symbol("t")}, "declared positive"),
        (Le(0, V.dim), {V.dim: sp.Symbol("t")}, "declared"),
        (
            Eq(gf.inner(E.vector([1, 2]), e), E.dual.vector([1, 2])(e)),
            {E: gf.Euclidean("F", 2, gram=[[2, 0], [0, 1]])},
            "would mean something else",
        ),
    ],
)
def test_a_substitution_that_breaks_a_declaration_is_refused(claim, values, cause):
    assert prove(claim)
    with pytest.raises(gf.InvalidData, match=cause):
        claim.subs(values)

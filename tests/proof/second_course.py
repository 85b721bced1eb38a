"""More model-written statements of a course, whose author had not seen the explainer."""

import gelfand as gf
from gelfand import (
    Eq,
    Le,
    adjoint,
    image,
    implies,
    included,
    injective,
    inner,
    inverse,
    invertible,
    lies_in,
    norm,
    perp,
    pinv,
    preimage,
    projection,
    self_adjoint,
    surjective,
    trace,
)

# Spaces without an inner product.
U, V, W, Z = gf.Space("U"), gf.Space("V"), gf.Space("W"), gf.Space("Z")
f, f2 = gf.Hom(V, W).symbol("f"), gf.Hom(V, W).symbol("f2")
g, g2 = gf.Hom(U, V).symbol("g"), gf.Hom(U, V).symbol("g2")
h, r = gf.Hom(W, Z).symbol("h"), gf.Hom(W, V).symbol("r")
a, b, p, q = (gf.Hom(V, V).symbol(name) for name in "abpq")
u, v, w = V.symbol("u"), V.symbol("v"), W.symbol("w")
phi, psi = V.dual.symbol("φ"), W.dual.symbol("ψ")
one = V.identity()
S, T = g.image, f.kernel  # two arbitrary subspaces of V

# Spaces with one.
E, F, G = gf.Euclidean("E"), gf.Euclidean("F"), gf.Euclidean("G")
A, B = gf.Hom(E, F).symbol("A"), gf.Hom(G, F).symbol("B")
C, L = gf.Hom(E, E).symbol("C"), gf.Hom(F, E).symbol("L")
P, Q = gf.Hom(F, F).symbol("P"), gf.Hom(F, F).symbol("Q")
x, x2, y, z = E.symbol("x"), E.symbol("x2"), F.symbol("y"), F.symbol("z")
M = A.image  # an arbitrary subspace of F
gram = adjoint(A) @ A
hat = (A @ inverse(gram) @ adjoint(A)).named("H")
estimate = inverse(gram)(adjoint(A)(y))


def idempotent(e):
    return Eq(e @ e, e)


def normal_equations(solution):
    return Eq(gram(solution), adjoint(A)(y))


KERNELS = {
    "kernel_closed_under_combinations": implies(
        [lies_in(u, f.kernel), lies_in(v, f.kernel)], lies_in(2 * u - 3 * v, f.kernel)
    ),
    "solutions_differ_by_kernel": implies([Eq(f(u), w), Eq(f(v), w)], lies_in(u - v, f.kernel)),
    "particular_plus_homogeneous": implies([Eq(f(u), w), lies_in(v, f.kernel)], Eq(f(u + v), w)),
    "kernel_grows_under_composition": implies([], included(g.kernel, (f @ g).kernel)),
    "injective_factor_keeps_kernel": implies([injective(f)], Eq((f @ g).kernel, g.kernel)),
    "composite_of_injections": implies([injective(f), injective(g)], injective(f @ g)),
    "first_factor_of_injection": implies([injective(f @ g)], injective(g)),
    "left_inverse_gives_trivial_kernel": implies([Eq(r @ f, one)], Eq(f.kernel, 0)),
    "trivial_kernel_gives_uniqueness": implies([Eq(f.kernel, 0), Eq(f(u), f(v))], Eq(u, v)),
    "injection_cancels_on_the_left": implies([injective(f), Eq(f @ g, f @ g2)], Eq(g, g2)),
    "common_kernel_in_kernel_of_sum": implies([], included(f.kernel & f2.kernel, (f + f2).kernel)),
    "kernel_of_composite_is_preimage": implies([], Eq((f @ g).kernel, preimage(g, f.kernel))),
    "commuting_map_preserves_kernel": implies(
        [Eq(a @ b, b @ a), lies_in(v, a.kernel)], lies_in(b(v), a.kernel)
    ),
    "kernels_stabilize": implies([Eq(a.kernel, (a**2).kernel)], Eq((a**2).kernel, (a**3).kernel)),
    "stable_kernel_misses_image": implies([Eq(a.kernel, (a**2).kernel)], Eq(a.kernel & a.image, 0)),
    "eigenspaces_meet_in_zero": implies([], Eq((a - 2 * one).kernel & (a - 3 * one).kernel, 0)),
    "one_minus_nilpotent_is_injective": implies([Eq(a**3, 0)], injective(one - a)),
    "kernel_of_gram": implies([], Eq(gram.kernel, A.kernel)),
    "normal_map_shares_kernel_with_adjoint": implies(
        [Eq(adjoint(C) @ C, C @ adjoint(C))], Eq(C.kernel, adjoint(C).kernel)
    ),
}

IMAGES = {
    "image_closed_under_sums": implies(
        [lies_in(u, g.image), lies_in(v, g.image)], lies_in(u + v, g.image)
    ),
    "image_shrinks_under_composition": implies([], included((f @ g).image, f.image)),
    "surjective_factor_keeps_image": implies([surjective(g)], Eq((f @ g).image, f.image)),
    "composite_of_surjections": implies([surjective(f), surjective(g)], surjective(f @ g)),
    "last_factor_of_surjection": implies([surjective(f @ g)], surjective(f)),
    "right_inverse_gives_surjection": implies([Eq(f @ r, W.identity())], surjective(f)),
    "surjection_cancels_on_the_right": implies([surjective(g), Eq(f @ g, f2 @ g)], Eq(f, f2)),
    "image_of_sum_in_sum_of_images": implies([], included((f + f2).image, f.image + f2.image)),
    "zero_composite_puts_image_in_kernel": implies([Eq(f @ g, 0)], included(g.image, f.kernel)),
    "image_in_kernel_gives_square_zero": implies([included(a.image, a.kernel)], Eq(a @ a, 0)),
    "commuting_map_preserves_image": implies(
        [Eq(a @ b, b @ a)], included(image(b, a.image), a.image)
    ),
    "images_stabilize": implies([Eq(a.image, (a**2).image)], Eq((a**2).image, (a**3).image)),
    "stable_image_and_kernel_span": implies([Eq(a.image, (a**2).image)], Eq(a.image + a.kernel, V)),
    "image_of_sum_of_subspaces": implies(
        [], Eq(image(f, S + g2.image), image(f, S) + image(f, g2.image))
    ),
    "preimage_of_image": implies([], Eq(preimage(f, image(f, S)), S + f.kernel)),
    "eigenvector_lies_in_image": implies([Eq(a(v), 2 * v)], lies_in(v, a.image)),
    "complement_of_image": implies([], Eq(perp(A.image), adjoint(A).kernel)),
    "image_of_gram": implies([], Eq(gram.image, adjoint(A).image)),
}

RANKS = {
    "rank_nullity": implies([], Eq(f.rank + f.kernel.dim, V.dim)),
    "rank_of_composite_at_most_both": implies(
        [], Le((f @ g).rank, f.rank) & Le((f @ g).rank, g.rank)
    ),
    "rank_is_subadditive": implies([], Le((f + f2).rank, f.rank + f2.rank)),
    "sylvester_inequality": implies([], Le(f.rank + g.rank - V.dim, (f @ g).rank)),
    "surjective_factor_keeps_rank": implies([surjective(g)], Eq((f @ g).rank, f.rank)),
    "injection_bounds_dimension": implies([injective(f)], Le(V.dim, W.dim)),
    "surjection_bounds_dimension": implies([surjective(f)], Le(W.dim, V.dim)),
    "isomorphic_spaces_have_one_dimension": implies([invertible(f)], Eq(V.dim, W.dim)),
    "injective_operator_is_surjective": implies([injective(a)], surjective(a)),
    "one_sided_inverse_is_two_sided": implies([Eq(a @ b, one)], Eq(b @ a, one)),
    "similar_maps_have_one_rank": implies([invertible(b)], Eq((inverse(b) @ a @ b).rank, a.rank)),
    "injective_factor_keeps_rank": implies([injective(f)], Eq((f @ g).rank, g.rank)),
    "ranks_of_zero_composite": implies([Eq(f @ g, 0)], Le(f.rank + g.rank, V.dim)),
    "square_zero_has_at_most_half_rank": implies([Eq(a @ a, 0)], Le(2 * a.rank, V.dim)),
    "nullity_of_composite": implies([], Le((f @ g).kernel.dim, f.kernel.dim + g.kernel.dim)),
    "dimension_of_sum": implies([], Eq((S + T).dim + (S & T).dim, S.dim + T.dim)),
    "stable_rank_gives_stable_kernel": implies(
        [Eq((a**2).rank, a.rank)], Eq((a**2).kernel, a.kernel)
    ),
    "exact_sequence_dimensions": implies(
        [injective(g), Eq(g.image, f.kernel), surjective(f)], Eq(V.dim, U.dim + W.dim)
    ),
    "rank_of_gram": implies([], Eq(gram.rank, A.rank)),
}

DUALS = {
    "dual_of_triple_composite": implies([], Eq((h @ f @ g).dual, g.dual @ f.dual @ h.dual)),
    "dual_is_linear": implies([], Eq((2 * f + f2).dual, 2 * f.dual + f2.dual)),
    "dual_of_inverse": implies([invertible(f)], Eq(inverse(f).dual, inverse(f.dual))),
    "kernel_of_dual": implies([], Eq(f.dual.kernel, f.image.annihilator)),
    "image_of_dual": implies([], Eq(f.dual.image, f.kernel.annihilator)),
    "dual_of_surjection_is_injective": implies([surjective(f)], injective(f.dual)),
    "dual_of_injection_is_surjective": implies([injective(f)], surjective(f.dual)),
    "row_rank_is_column_rank": implies([], Eq(f.dual.rank, f.rank)),
    "nullity_of_dual": implies([], Eq(f.dual.kernel.dim, f.kernel.dim + W.dim - V.dim)),
    "dimension_of_annihilator": implies([], Eq(S.dim + S.annihilator.dim, V.dim)),
    "annihilator_reverses_inclusion": implies(
        [included(S, T)], included(T.annihilator, S.annihilator)
    ),
    "annihilator_of_sum": implies([], Eq((S + T).annihilator, S.annihilator & T.annihilator)),
    "annihilator_of_intersection": implies(
        [], Eq((S & T).annihilator, S.annihilator + T.annihilator)
    ),
    "solvability_condition": implies([Eq(f(v), w), Eq(f.dual(psi), 0)], Eq(psi(w), 0)),
    "pulled_back_functional_kills_kernel": implies(
        [lies_in(phi, f.dual.image), lies_in(v, f.kernel)], Eq(phi(v), 0)
    ),
    "dual_of_idempotent": implies([idempotent(p)], idempotent(p.dual)),
    "left_and_right_eigenvectors": implies(
        [Eq(a(v), 2 * v), Eq(a.dual(phi), 3 * phi)], Eq(phi(v), 0)
    ),
    "annihilator_of_invariant_subspace": implies(
        [included(image(a, S), S)], included(image(a.dual, S.annihilator), S.annihilator)
    ),
}

PROJECTIONS = {
    "complement_is_idempotent": implies([idempotent(p)], idempotent(one - p)),
    "idempotent_fixes_its_image": implies([idempotent(p), lies_in(v, p.image)], Eq(p(v), v)),
    "kernel_is_image_of_complement": implies([idempotent(p)], Eq(p.kernel, (one - p).image)),
    "idempotent_splits_the_space": implies(
        [idempotent(p)], Eq(p.image + p.kernel, V) & Eq(p.image & p.kernel, 0)
    ),
    "trace_of_idempotent_is_rank": implies([idempotent(p)], Eq(trace(p), p.rank)),
    "reflection_is_involution": implies([idempotent(p)], Eq((2 * p - one) ** 2, one)),
    "injective_idempotent_is_identity": implies([idempotent(p), injective(p)], Eq(p, one)),
    "product_of_commuting_idempotents": implies(
        [idempotent(p), idempotent(q), Eq(p @ q, q @ p)], idempotent(p @ q)
    ),
    "idempotents_with_one_image": implies(
        [idempotent(p), idempotent(q), Eq(p.image, q.image)], Eq(p @ q, q)
    ),
    "sum_of_disjoint_idempotents": implies(
        [idempotent(p), idempotent(q), Eq(p @ q, 0), Eq(q @ p, 0)], idempotent(p + q)
    ),
    "idempotent_determined_by_image_and_kernel": implies(
        [idempotent(p), idempotent(q), Eq(p.image, q.image), Eq(p.kernel, q.kernel)], Eq(p, q)
    ),
    "self_adjoint_idempotent_is_orthogonal": implies(
        [idempotent(P), self_adjoint(P)], Eq(P.kernel, perp(P.image))
    ),
    "pythagoras_for_projection": implies(
        [idempotent(P), self_adjoint(P)], Eq(norm(y) ** 2, norm(P(y)) ** 2 + norm(y - P(y)) ** 2)
    ),
    "projection_shortens": implies([], Le(norm(projection(M)(y)), norm(y))),
    "complementary_projections": implies([], Eq(projection(M) + projection(perp(M)), F.identity())),
    "nested_projections": implies(
        [included(M, B.image)], Eq(projection(M) @ projection(B.image), projection(M))
    ),
    "projection_is_characterized": implies(
        [lies_in(z, M), lies_in(y - z, perp(M))], Eq(projection(M)(y), z)
    ),
    "isometry_gives_projection": implies(
        [Eq(gram, E.identity())], Eq(A @ adjoint(A), projection(A.image))
    ),
}

LEAST_SQUARES = {
    "residual_is_orthogonal_to_image": implies(
        [normal_equations(x)], lies_in(y - A(x), perp(A.image))
    ),
    "orthogonal_residual_gives_normal_equations": implies(
        [lies_in(y - A(x), perp(A.image))], normal_equations(x)
    ),
    "normal_equations_minimize": implies(
        [normal_equations(x)], Le(norm(y - A(x)) ** 2, norm(y - A(x2)) ** 2)
    ),
    "normal_equations_are_solvable": implies([], lies_in(adjoint(A)(y), gram.image)),
    "fitted_values_are_unique": implies(
        [normal_equations(x), normal_equations(x2)], Eq(A(x), A(x2))
    ),
    "full_rank_solution_is_unique": implies(
        [injective(A), normal_equations(x), normal_equations(x2)], Eq(x, x2)
    ),
    "gram_of_injection_is_invertible": implies([injective(A)], invertible(gram)),
    "least_squares_formula": implies([injective(A), normal_equations(x)], Eq(x, estimate)),
    "fit_is_the_projection": implies([normal_equations(x)], Eq(A(x), projection(A.image)(y))),
    "sums_of_squares_add_up": implies(
        [normal_equations(x)], Eq(norm(y) ** 2, norm(A(x)) ** 2 + norm(y - A(x)) ** 2)
    ),
    "hat_is_symmetric_and_idempotent": implies([injective(A)], self_adjoint(hat) & idempotent(hat)),
    "trace_of_hat": implies([injective(A)], Eq(trace(hat), E.dim)),
    "residual_maker_kills_design": implies([injective(A)], Eq((F.identity() - hat) @ A, 0)),
    "error_of_estimate": implies(
        [injective(A), Eq(y, A(x) + z)], Eq(estimate - x, inverse(gram)(adjoint(A)(z)))
    ),
    "pseudoinverse_solves_normal_equations": implies([], normal_equations(pinv(A)(y))),
    "pseudoinverse_at_full_rank": implies([injective(A)], Eq(pinv(A), inverse(gram) @ adjoint(A))),
    "row_space_solution_is_shortest": implies(
        [lies_in(x, adjoint(A).image), Eq(A(x2), A(x))], Le(inner(x, x), inner(x2, x2))
    ),
    "gauss_markov": implies(
        [injective(A), Eq(L @ A, E.identity())], Le(inverse(gram), L @ adjoint(L))
    ),
}

TRUE = KERNELS | IMAGES | RANKS | DUALS | PROJECTIONS | LEAST_SQUARES

"""Yet more model-written statements of a course, whose author had not seen the explainer."""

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
f, f2 = gf.Hom(U, V).symbol("f"), gf.Hom(U, V).symbol("f2")
g, g2 = gf.Hom(V, W).symbol("g"), gf.Hom(V, W).symbol("g2")
h, r = gf.Hom(W, Z).symbol("h"), gf.Hom(V, U).symbol("r")
a, b, p, q = (gf.Hom(V, V).symbol(name) for name in "abpq")
u, u2, v = U.symbol("u"), U.symbol("u2"), V.symbol("v")
phi, psi = V.dual.symbol("φ"), W.dual.symbol("ψ")
one = V.identity()

# Spaces with one.
E, F = gf.Euclidean("E"), gf.Euclidean("F")
X, Q = gf.Hom(E, F).symbol("X"), gf.Hom(E, F).symbol("Q")
L, R = gf.Hom(F, E).symbol("L"), gf.Hom(E, E).symbol("R")
P, P2 = gf.Hom(F, F).symbol("P"), gf.Hom(F, F).symbol("P2")
x, x2, y, z = E.symbol("x"), E.symbol("x2"), F.symbol("y"), F.symbol("z")
gram = adjoint(X) @ X
H = (X @ inverse(gram) @ adjoint(X)).named("H")
normal = Eq(gram(x), adjoint(X)(y))
orthogonal = [Eq(P @ P, P), self_adjoint(P)]
orthogonal2 = [Eq(P2 @ P2, P2), self_adjoint(P2)]

KERNELS = {
    "kernel_closed_under_combinations": implies(
        [lies_in(u, f.kernel), lies_in(u2, f.kernel)], lies_in(2 * u - 3 * u2, f.kernel)
    ),
    "kernel_holds_difference_of_solutions": implies(
        [Eq(f(u), v), Eq(f(u2), v)], lies_in(u - u2, f.kernel)
    ),
    "kernel_shifts_a_solution": implies([Eq(f(u), v), lies_in(u2, f.kernel)], Eq(f(u + u2), v)),
    "kernel_grows_under_composition": implies([], included(f.kernel, (g @ f).kernel)),
    "kernel_kept_by_injective_map": implies([injective(g)], Eq((g @ f).kernel, f.kernel)),
    "kernel_injective_composite": implies([injective(f), injective(g)], injective(g @ f)),
    "kernel_first_factor_injective": implies([injective(g @ f)], injective(f)),
    "kernel_trivial_by_left_inverse": implies([Eq(r @ f, U.identity())], Eq(f.kernel, 0)),
    "kernel_left_cancellation": implies([injective(g), Eq(g @ f, g @ f2)], Eq(f, f2)),
    "kernel_of_sum": implies([], included(f.kernel & f2.kernel, (f + f2).kernel)),
    "kernel_invariant_under_commuting_map": implies(
        [Eq(a @ b, b @ a), lies_in(v, a.kernel)], lies_in(b(v), a.kernel)
    ),
    "kernel_chain_stabilizes": implies(
        [Eq(a.kernel, (a @ a).kernel)], Eq((a @ a).kernel, (a @ a @ a).kernel)
    ),
    "kernel_meets_image_trivially": implies(
        [Eq((a @ a).kernel, a.kernel)], Eq(a.kernel & a.image, 0)
    ),
    "kernel_of_composite_when_disjoint": implies(
        [Eq(g.kernel & f.image, 0)], Eq((g @ f).kernel, f.kernel)
    ),
    "kernel_distinct_eigenspaces": implies([], Eq((a - 2 * one).kernel & (a - 3 * one).kernel, 0)),
    "kernel_involution_splits": implies(
        [Eq(a @ a, one)], Eq((a - one).kernel + (a + one).kernel, V)
    ),
    "kernel_one_minus_nilpotent": implies([Eq(a @ a @ a, 0)], injective(one - a)),
    "kernel_of_gram_map": implies([], Eq(gram.kernel, X.kernel)),
    "kernel_of_self_adjoint_square": implies([self_adjoint(R)], Eq((R @ R).kernel, R.kernel)),
}

IMAGES = {
    "image_closed_under_sums": implies([lies_in(v, f.image)], lies_in(v + f(u), f.image)),
    "image_shrinks_under_composition": implies([], included((g @ f).image, g.image)),
    "image_kept_by_surjective_map": implies([surjective(f)], Eq((g @ f).image, g.image)),
    "image_surjective_composite": implies([surjective(f), surjective(g)], surjective(g @ f)),
    "image_last_factor_surjective": implies([surjective(g @ f)], surjective(g)),
    "image_whole_by_right_inverse": implies([Eq(f @ r, one)], surjective(f)),
    "image_right_cancellation": implies([surjective(f), Eq(g @ f, g2 @ f)], Eq(g, g2)),
    "image_of_sum": implies([], included((f + f2).image, f.image + f2.image)),
    "image_in_kernel_of_zero_composite": implies([Eq(g @ f, 0)], included(f.image, g.kernel)),
    "image_in_kernel_gives_zero_composite": implies([included(f.image, g.kernel)], Eq(g @ f, 0)),
    "image_invariant_under_commuting_map": implies(
        [Eq(a @ b, b @ a)], included(image(b, a.image), a.image)
    ),
    "image_chain_stabilizes": implies(
        [Eq(a.image, (a @ a).image)], Eq((a @ a).image, (a @ a @ a).image)
    ),
    "image_and_kernel_span": implies([Eq((a @ a).image, a.image)], Eq(a.image + a.kernel, V)),
    "image_kept_by_generalized_inverse": implies([Eq(f @ r @ f, f)], Eq((f @ r).image, f.image)),
    "image_preimage_of_image": implies([], Eq(preimage(g, (g @ f).image), f.image + g.kernel)),
    "image_surjective_composite_splits": implies([surjective(g @ f)], Eq(f.image + g.kernel, V)),
    "image_perp_is_kernel_of_adjoint": implies([], Eq(perp(X.image), adjoint(X).kernel)),
    "image_of_gram_map": implies([], Eq(gram.image, adjoint(X).image)),
}

RANKS = {
    "rank_nullity": implies([], Eq(f.rank + f.kernel.dim, U.dim)),
    "rank_of_composite_at_most_first": implies([], Le((g @ f).rank, f.rank)),
    "rank_subadditive": implies([], Le((f + f2).rank, f.rank + f2.rank)),
    "rank_of_difference": implies([], Le(f.rank - f2.rank, (f - f2).rank)),
    "rank_sylvester": implies([], Le(f.rank + g.rank - V.dim, (g @ f).rank)),
    "rank_of_composite_exactly": implies([], Eq((g @ f).rank, f.rank - (f.image & g.kernel).dim)),
    "rank_of_zero_composite": implies([Eq(g @ f, 0)], Le(f.rank + g.rank, V.dim)),
    "rank_of_square_zero_map": implies([Eq(a @ a, 0)], Le(2 * a.rank, V.dim)),
    "rank_kept_by_injective_map": implies([injective(g)], Eq((g @ f).rank, f.rank)),
    "rank_of_similar_maps": implies([invertible(b)], Eq((inverse(b) @ a @ b).rank, a.rank)),
    "rank_injection_bounds_dimension": implies([injective(f)], Le(U.dim, V.dim)),
    "rank_surjection_bounds_dimension": implies([surjective(f)], Le(V.dim, U.dim)),
    "rank_injective_operator_is_surjective": implies([injective(a)], surjective(a)),
    "rank_one_sided_inverse": implies([Eq(a @ b, one)], Eq(b @ a, one)),
    "rank_short_exact_sequence": implies(
        [injective(f), surjective(g), Eq(f.image, g.kernel)], Eq(V.dim, U.dim + W.dim)
    ),
    "rank_nullity_of_composite": implies([], Le((g @ f).kernel.dim, f.kernel.dim + g.kernel.dim)),
    "rank_of_square_fixes_kernel": implies(
        [Eq((a @ a).rank, a.rank)], Eq((a @ a).kernel, a.kernel)
    ),
    "rank_of_involution": implies([Eq(a @ a, one)], Eq((one + a).rank + (one - a).rank, V.dim)),
    "rank_of_gram_map": implies([], Eq(gram.rank, X.rank)),
}

DUALS = {
    "dual_of_triple_composite": implies([], Eq((h @ g @ f).dual, f.dual @ g.dual @ h.dual)),
    "dual_is_linear": implies([], Eq((2 * f + f2).dual, 2 * f.dual + f2.dual)),
    "dual_of_inverse": implies([invertible(f)], Eq(inverse(f).dual, inverse(f.dual))),
    "dual_kernel_is_annihilator": implies([], Eq(f.dual.kernel, f.image.annihilator)),
    "dual_image_is_annihilator": implies([], Eq(f.dual.image, f.kernel.annihilator)),
    "dual_of_surjection_is_injective": implies([surjective(f)], injective(f.dual)),
    "dual_of_injection_is_surjective": implies([injective(f)], surjective(f.dual)),
    "dual_has_the_same_rank": implies([], Eq(f.dual.rank, f.rank)),
    "dual_operator_has_the_same_nullity": implies([], Eq(a.dual.kernel.dim, a.kernel.dim)),
    "dual_dimension_of_annihilator": implies([], Eq(f.image.annihilator.dim + f.rank, V.dim)),
    "dual_annihilator_reverses_inclusion": implies(
        [included(f.image, g.kernel)], included(g.kernel.annihilator, f.image.annihilator)
    ),
    "dual_annihilator_of_sum": implies(
        [], Eq((f.image + f2.image).annihilator, f.image.annihilator & f2.image.annihilator)
    ),
    "dual_of_complex": implies([Eq(g @ f, 0)], included(g.dual.image, f.dual.kernel)),
    "dual_of_exact_sequence": implies([Eq(f.image, g.kernel)], Eq(g.dual.image, f.dual.kernel)),
    "dual_obstruction_to_solving": implies([Eq(f(u), v), Eq(f.dual(phi), 0)], Eq(phi(v), 0)),
    "dual_pullback_kills_kernel": implies([lies_in(v, g.kernel)], Eq(g.dual(psi)(v), 0)),
    "dual_of_idempotent": implies([Eq(p @ p, p)], Eq(p.dual @ p.dual, p.dual)),
    "dual_left_and_right_eigenvectors": implies(
        [Eq(a(v), 2 * v), Eq(a.dual(phi), 3 * phi)], Eq(phi(v), 0)
    ),
}

PROJECTIONS = {
    "projection_complement": implies([Eq(p @ p, p)], Eq((one - p) @ (one - p), one - p)),
    "projection_fixes_its_image": implies([Eq(p @ p, p), lies_in(v, p.image)], Eq(p(v), v)),
    "projection_kernel_is_complement_image": implies([Eq(p @ p, p)], Eq(p.kernel, (one - p).image)),
    "projection_image_meets_kernel": implies([Eq(p @ p, p)], Eq(p.image & p.kernel, 0)),
    "projection_image_and_kernel_span": implies([Eq(p @ p, p)], Eq(p.image + p.kernel, V)),
    "projection_gives_reflection": implies([Eq(p @ p, p)], Eq((2 * p - one) @ (2 * p - one), one)),
    "projection_injective_is_identity": implies([Eq(p @ p, p), injective(p)], Eq(p, one)),
    "projection_trace_is_rank": implies([Eq(p @ p, p)], Eq(trace(p), p.rank)),
    "projection_commuting_product": implies(
        [Eq(p @ p, p), Eq(q @ q, q), Eq(p @ q, q @ p)], Eq((p @ q) @ (p @ q), p @ q)
    ),
    "projection_invariant_image": implies(
        [Eq(p @ p, p), included(image(a, p.image), p.image)], Eq(p @ a @ p, a @ p)
    ),
    "projection_sum_forces_zero_product": implies(
        [Eq(p @ p, p), Eq(q @ q, q), Eq((p + q) @ (p + q), p + q)], Eq(p @ q, 0)
    ),
    "projection_determined_by_image_and_kernel": implies(
        [Eq(p @ p, p), Eq(q @ q, q), Eq(p.image, q.image), Eq(p.kernel, q.kernel)], Eq(p, q)
    ),
    "projection_residual_is_orthogonal": implies(orthogonal, Eq(inner(y - P(y), P(z)), 0)),
    "projection_pythagoras": implies(
        orthogonal, Eq(norm(y) ** 2, norm(P(y)) ** 2 + norm(y - P(y)) ** 2)
    ),
    "projection_shortens": implies(orthogonal, Le(norm(P(y)), norm(y))),
    "projection_nested": implies(
        [*orthogonal, *orthogonal2, included(P.image, P2.image)], Eq(P @ P2, P)
    ),
    "projection_onto_perp": implies(
        [], Eq(projection(X.image) + projection(perp(X.image)), F.identity())
    ),
    "projection_from_orthonormal_columns": implies(
        [Eq(adjoint(Q) @ Q, E.identity())], Eq(projection(Q.image), Q @ adjoint(Q))
    ),
}

LEAST_SQUARES = {
    "squares_residual_is_orthogonal": implies([normal], Eq(inner(y - X(x), X(x2)), 0)),
    "squares_normal_equations_from_residual": implies([lies_in(y - X(x), perp(X.image))], normal),
    "squares_normal_equations_minimize": implies(
        [normal], Le(norm(y - X(x)) ** 2, norm(y - X(x2)) ** 2)
    ),
    "squares_decomposition": implies(
        [normal], Eq(norm(y) ** 2, norm(X(x)) ** 2 + norm(y - X(x)) ** 2)
    ),
    "squares_fit_is_unique": implies([normal, Eq(gram(x2), adjoint(X)(y))], Eq(X(x), X(x2))),
    "squares_solution_is_unique": implies(
        [injective(X), normal, Eq(gram(x2), adjoint(X)(y))], Eq(x, x2)
    ),
    "squares_gram_is_invertible": implies([injective(X)], invertible(gram)),
    "squares_closed_form": implies([invertible(gram), normal], Eq(x, inverse(gram)(adjoint(X)(y)))),
    "squares_normal_equations_are_solvable": implies([], lies_in(adjoint(X)(y), gram.image)),
    "squares_fit_is_the_projection": implies([normal], Eq(X(x), projection(X.image)(y))),
    "squares_consistent_system": implies([normal, lies_in(y, X.image)], Eq(X(x), y)),
    "squares_hat_is_self_adjoint": implies([invertible(gram)], self_adjoint(H)),
    "squares_residual_degrees_of_freedom": implies(
        [invertible(gram)], Eq(trace(F.identity() - H), F.dim - E.dim)
    ),
    "squares_pinv_solves_normal_equations": implies([], Eq(gram(pinv(X)(y)), adjoint(X)(y))),
    "squares_pinv_at_full_rank": implies([injective(X)], Eq(pinv(X), inverse(gram) @ adjoint(X))),
    "squares_minimum_norm": implies([Eq(X(x), y)], Le(norm(pinv(X)(y)) ** 2, norm(x) ** 2)),
    "squares_by_qr": implies(
        [Eq(X, Q @ R), Eq(adjoint(Q) @ Q, E.identity()), invertible(R), normal],
        Eq(R(x), adjoint(Q)(y)),
    ),
    "squares_gauss_markov": implies(
        [Eq(L @ X, E.identity()), invertible(gram)], Le(inverse(gram), L @ adjoint(L))
    ),
}

TRUE = KERNELS | IMAGES | RANKS | DUALS | PROJECTIONS | LEAST_SQUARES

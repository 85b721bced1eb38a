"""A fourth set of model-written statements, whose author had not seen the explainer."""

import sympy as sp

import gelfand as gf
from gelfand import (
    Eq,
    Le,
    Lt,
    image,
    implies,
    included,
    injective,
    inner,
    invertible,
    lies_in,
    norm,
    perp,
    pinv,
    positive_definite,
    positive_semidefinite,
    preimage,
    projection,
    self_adjoint,
    surjective,
    trace,
)
from gelfand import adjoint as adj
from gelfand import inverse as inv

# No inner product
U, V, W, Z = (gf.Space(n) for n in "UVWZ")


def m(name, a, b):
    return gf.Hom(a, b).symbol(name)


f, f2 = m("f", V, W), m("k", V, W)
g, h, e = m("g", W, Z), m("h", V, Z), m("e", U, V)
r = m("r", W, V)
A, B, P, Q = (m(n, V, V) for n in "ABPQ")
C = m("C", W, W)
I = V.identity()
S, T, R = m("s", U, V).image, m("t", Z, V).image, m("q", gf.Space("Y"), V).image
SW, TW = m("a", U, W).image, m("b", Z, W).image
u, v, w = V.symbol("u"), V.symbol("v"), W.symbol("w")
phi, psi = V.dual.symbol("φ"), W.dual.symbol("ψ")
lam = sp.Symbol("λ", real=True)
# With an inner product
E, F, G = (gf.Euclidean(n) for n in "EFG")
X, X2, Zm = m("X", E, F), m("Z", G, F), m("D", G, E)
L = m("L", F, E)
M, N = m("M", F, F), m("N", F, F)
Pe, Qe = m("P", F, F), m("Q", F, F)
Om, K = m("Ω", F, F), m("K", E, E)
IE, IF = E.identity(), F.identity()
y, z, eps = F.symbol("y"), F.symbol("z"), F.symbol("ε")
b, c, beta = E.symbol("b"), E.symbol("c"), E.symbol("β")
mu = sp.Symbol("μ", positive=True)
Gi = inv(adj(X) @ X)
H = (X @ Gi @ adj(X)).named("H")
bhat = (Gi @ adj(X))(y)


def idem(p):
    return Eq(p @ p, p)


def orth(p):
    return [idem(p), self_adjoint(p)]


def normal(b):
    return Eq(adj(X)(X(b)), adj(X)(y))


def sq(x):
    return norm(x) ** 2


TRUE = {
    # kernels (19)
    "ker01_grows_under_composition": included(f.kernel, (g @ f).kernel),
    "ker02_injective_outer_factor": implies([injective(g)], Eq((g @ f).kernel, f.kernel)),
    "ker03_composite_injective": implies([injective(g @ f)], injective(f)),
    "ker04_injectives_compose": implies([injective(f), injective(g)], injective(g @ f)),
    "ker05_common_kernel_in_sum": included(f.kernel & f2.kernel, (f + f2).kernel),
    "ker06_chain_stabilises": implies(
        [Eq(A.kernel, (A @ A).kernel)], Eq((A @ A).kernel, (A @ A @ A).kernel)
    ),
    "ker07_invariant_under_commuting": implies(
        [Eq(A @ B, B @ A)], included(image(B, A.kernel), A.kernel)
    ),
    "ker08_two_solutions_differ": implies([Eq(f(u), w), Eq(f(v), w)], lies_in(u - v, f.kernel)),
    "ker09_composite_is_preimage": Eq((g @ f).kernel, preimage(f, g.kernel)),
    "ker10_meets_image_trivially": implies(
        [Eq((A @ A).kernel, A.kernel)], Eq(A.kernel & A.image, 0)
    ),
    "ker11_distinct_eigenspaces": Eq((A - 2 * I).kernel & (A - 3 * I).kernel, 0),
    "ker12_involution_splits": implies([Eq(A @ A, I)], Eq((A - I).kernel + (A + I).kernel, V)),
    "ker13_gram": Eq((adj(X) @ X).kernel, X.kernel),
    "ker14_normal_operator": implies([Eq(M @ adj(M), adj(M) @ M)], Eq(M.kernel, adj(M).kernel)),
    "ker15_left_inverse": implies([Eq(r @ f, I)], Eq(f.kernel, 0)),
    "ker16_nilpotent_no_fixed_vector": implies([Eq(A @ A @ A, 0)], injective(I - A)),
    "ker17_sum_of_semidefinite": implies(
        [positive_semidefinite(M), positive_semidefinite(N)],
        Eq((M + N).kernel, M.kernel & N.kernel),
    ),
    "ker18_nullity_of_composite": Le((g @ f).kernel.dim, f.kernel.dim + g.kernel.dim),
    "ker19_one_minus_AB": implies([injective(I - r @ f)], injective(W.identity() - f @ r)),
    # images (18)
    "im01_shrinks_under_composition": included((g @ f).image, g.image),
    "im02_surjective_inner_factor": implies([surjective(f)], Eq((g @ f).image, g.image)),
    "im03_composite_surjective": implies([surjective(g @ f)], surjective(g)),
    "im04_of_sum_of_maps": included((f + f2).image, f.image + f2.image),
    "im05_zero_composite": implies([Eq(g @ f, 0)], included(f.image, g.kernel)),
    "im06_of_sum_of_subspaces": Eq(image(f, S + T), image(f, S) + image(f, T)),
    "im07_of_intersection": included(image(f, S & T), image(f, S) & image(f, T)),
    "im08_of_intersection_injective": implies(
        [injective(f)], Eq(image(f, S & T), image(f, S) & image(f, T))
    ),
    "im09_preimage_of_image": Eq(preimage(f, image(f, S)), S + f.kernel),
    "im10_image_of_preimage": Eq(image(f, preimage(f, SW)), SW & f.image),
    "im11_chain_stabilises": implies(
        [Eq(A.image, (A @ A).image)], Eq((A @ A).image, (A @ A @ A).image)
    ),
    "im12_plus_kernel_is_everything": implies(
        [Eq((A @ A).image, A.image)], Eq(A.image + A.kernel, V)
    ),
    "im13_invariant_under_commuting": implies(
        [Eq(A @ B, B @ A)], included(image(B, A.image), A.image)
    ),
    "im14_gram": Eq((X @ adj(X)).image, X.image),
    "im15_surjections_compose": implies([surjective(f), surjective(g)], surjective(g @ f)),
    "im16_eigenvector_in_image": implies([Eq(A(v), 3 * v)], lies_in(v, A.image)),
    "im17_generalised_inverse": implies([Eq(f @ r @ f, f)], Eq((f @ r).image, f.image)),
    "im18_surjective_composite_sum": implies([surjective(g @ f)], Eq(f.image + g.kernel, W)),
    # ranks (19)
    "rk01_composite_le_inner": Le((g @ f).rank, f.rank),
    "rk02_composite_le_outer": Le((g @ f).rank, g.rank),
    "rk03_subadditive": Le((f + f2).rank, f.rank + f2.rank),
    "rk04_sylvester": Le(f.rank + g.rank - W.dim, (g @ f).rank),
    "rk05_surjective_inner_factor": implies([surjective(f)], Eq((g @ f).rank, g.rank)),
    "rk06_zero_composite": implies([Eq(g @ f, 0)], Le(f.rank + g.rank, W.dim)),
    "rk07_square_zero": implies([Eq(A @ A, 0)], Le(2 * A.rank, V.dim)),
    "rk08_equivalent_maps": implies([invertible(C), invertible(A)], Eq((C @ f @ A).rank, f.rank)),
    "rk09_injective_dimensions": implies([injective(f)], Le(V.dim, W.dim)),
    "rk10_injective_endomorphism": implies([injective(A)], surjective(A)),
    "rk11_gram": Eq((adj(X) @ X).rank, X.rank),
    "rk12_reverse_triangle": Le(f.rank - f2.rank, (f - f2).rank),
    "rk13_involution": implies([Eq(A @ A, I)], Eq((I + A).rank + (I - A).rank, V.dim)),
    "rk14_equal_rank_equal_kernel": implies(
        [Eq((g @ f).rank, f.rank)], Eq((g @ f).kernel, f.kernel)
    ),
    "rk15_composite_exact_formula": Eq((g @ f).rank, f.rank - (f.image & g.kernel).dim),
    "rk16_short_exact_sequence": implies(
        [injective(f), surjective(g), Eq(f.image, g.kernel)], Eq(W.dim, V.dim + Z.dim)
    ),
    "rk17_large_subspaces_meet": implies([Lt(V.dim, S.dim + T.dim)], Lt(0, (S & T).dim)),
    "rk18_reflexive_generalised_inverse": implies(
        [Eq(f @ r @ f, f), Eq(r @ f @ r, r)], Eq(f.rank, r.rank)
    ),
    "rk19_one_sided_inverse": implies([Eq(A @ B, I)], Eq(B @ A, I)),
    # duals (18)
    "du01_reverses_composition": Eq((g @ f).dual, f.dual @ g.dual),
    "du02_kernel_of_dual": Eq(f.dual.kernel, f.image.annihilator),
    "du03_image_of_dual": Eq(f.dual.image, f.kernel.annihilator),
    "du04_surjective_gives_injective": implies([surjective(f)], injective(f.dual)),
    "du05_injective_gives_surjective": implies([injective(f)], surjective(f.dual)),
    "du06_row_rank_column_rank": Eq(f.dual.rank, f.rank),
    "du07_annihilator_of_sum": Eq((S + T).annihilator, S.annihilator & T.annihilator),
    "du08_annihilator_of_intersection": Eq((S & T).annihilator, S.annihilator + T.annihilator),
    "du09_annihilator_reverses": implies([included(S, T)], included(T.annihilator, S.annihilator)),
    "du10_annihilator_dimension": Eq(S.dim + S.annihilator.dim, V.dim),
    "du11_dual_of_inverse": implies([invertible(f)], Eq(inv(f).dual @ f.dual, W.dual.identity())),
    "du12_dual_of_idempotent": implies([idem(P)], idem(P.dual)),
    "du13_invariant_annihilator": implies(
        [included(image(A, S), S)], included(image(A.dual, S.annihilator), S.annihilator)
    ),
    "du14_exactness_dualises": implies([Eq(f.image, g.kernel)], Eq(g.dual.image, f.dual.kernel)),
    "du15_solvability_condition": implies([lies_in(w, f.image), Eq(f.dual(psi), 0)], Eq(psi(w), 0)),
    "du16_biorthogonal_eigenvectors": implies(
        [Eq(A(v), 2 * v), Eq(A.dual(phi), 5 * phi)], Eq(phi(v), 0)
    ),
    "du17_annihilator_of_pushforward": Eq(image(f, S).annihilator, preimage(f.dual, S.annihilator)),
    "du18_spanning_pair": implies([Eq(S + T, V)], Eq(S.annihilator & T.annihilator, 0)),
    # projections (18)
    "pr01_complement_idempotent": implies([idem(P)], idem(I - P)),
    "pr02_kernel_is_image_of_complement": implies([idem(P)], Eq(P.kernel, (I - P).image)),
    "pr03_direct_sum": implies([idem(P)], Eq(P.image + P.kernel, V) & Eq(P.image & P.kernel, 0)),
    "pr04_fixes_image": implies([idem(P), lies_in(v, P.image)], Eq(P(v), v)),
    "pr05_reflection": implies([idem(P)], Eq((2 * P - I) @ (2 * P - I), I)),
    "pr06_commuting_product": implies([idem(P), idem(Q), Eq(P @ Q, Q @ P)], idem(P @ Q)),
    "pr07_invariant_image": implies(
        [idem(P), included(image(A, P.image), P.image)], Eq(P @ A @ P, A @ P)
    ),
    "pr08_sum_idempotent": implies([idem(P), idem(Q), idem(P + Q)], Eq(P @ Q, 0)),
    "pr09_trace_is_rank": implies([idem(P)], Eq(trace(P), P.rank)),
    "pr10_same_image_same_kernel": implies(
        [idem(P), idem(Q), Eq(P.image, Q.image), Eq(P.kernel, Q.kernel)], Eq(P, Q)
    ),
    "pr11_invertible_is_identity": implies([idem(P), invertible(P)], Eq(P, I)),
    "pr12_pythagoras": implies(orth(Pe), Eq(sq(y), sq(Pe(y)) + sq(y - Pe(y)))),
    "pr13_contraction": implies(orth(Pe), Le(sq(Pe(y)), sq(y))),
    "pr14_kernel_is_perp": implies(orth(Pe), Eq(Pe.kernel, perp(Pe.image))),
    "pr15_tower": implies(
        [included(X2.image, X.image)],
        Eq(projection(X2.image) @ projection(X.image), projection(X2.image)),
    ),
    "pr16_onto_complement": Eq(projection(X.image) + projection(perp(X.image)), IF),
    "pr17_nested_are_ordered": implies(
        orth(Pe) + orth(Qe) + [included(Pe.image, Qe.image)], Le(Pe, Qe)
    ),
    "pr18_isometry_gives_projection": implies(
        [Eq(adj(X) @ X, IE)], Eq(X @ adj(X), projection(X.image))
    ),
    # least squares (18)
    "ls01_gram_invertible": implies([injective(X)], invertible(adj(X) @ X)),
    "ls02_estimator_solves_normal_equations": implies([injective(X)], normal(bhat)),
    "ls03_residual_orthogonal": implies([normal(b)], lies_in(y - X(b), perp(X.image))),
    "ls04_normal_equations_minimise": implies([normal(b)], Le(sq(y - X(b)), sq(y - X(c)))),
    "ls05_fitted_values_unique": implies([normal(b), normal(c)], Eq(X(b), X(c))),
    "ls06_normal_equations_consistent": lies_in(adj(X)(y), (adj(X) @ X).image),
    "ls07_hat_self_adjoint": implies([injective(X)], self_adjoint(H)),
    "ls08_residual_maker_kills_design": implies([injective(X)], Eq((IF - H) @ X, 0)),
    "ls09_residual_degrees_of_freedom": implies([injective(X)], Eq(trace(IF - H), F.dim - E.dim)),
    "ls10_estimation_error": implies(
        [injective(X), Eq(y, X(beta) + eps)], Eq(bhat - beta, (Gi @ adj(X))(eps))
    ),
    "ls11_sums_of_squares": implies([normal(b)], Eq(sq(y), sq(X(b)) + sq(y - X(b)))),
    "ls12_gauss_markov": implies([injective(X), Eq(L @ X, IE)], Le(Gi, L @ adj(L))),
    "ls13_pseudoinverse_solves": normal(pinv(X)(y)),
    "ls14_minimum_norm": implies([normal(b)], Le(sq(pinv(X)(y)), sq(b))),
    "ls15_ridge_definite": positive_definite(adj(X) @ X + mu * IE),
    "ls16_reparametrisation": implies(
        [injective(X), invertible(K)], Eq(X @ K @ inv(adj(X @ K) @ X @ K) @ adj(X @ K), H)
    ),
    "ls17_estimable_function": implies(
        [normal(b), normal(c), lies_in(beta, adj(X).image)], Eq(inner(beta, b), inner(beta, c))
    ),
    "ls18_larger_model_fits_better": implies(
        [included(X2.image, X.image)],
        Le(sq(y - projection(X.image)(y)), sq(y - projection(X2.image)(y))),
    ),
}

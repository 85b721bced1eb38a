"""Model-written statements from a first course, with the explainer in view."""

import gelfand as gf
from gelfand import Eq, Le, included, injective, inner, invertible, lies_in, norm, perp, surjective
from gelfand import adjoint as adj
from gelfand import inverse as inv
from gelfand import projection as proj

TRUE = {}


def true(name, claim, *given):
    TRUE[name] = gf.implies(given, claim)


def maps(domain, codomain, names):
    return [gf.Hom(domain, codomain).symbol(name) for name in names]


U, V, W = (gf.Space(name) for name in "UVW")
(f, f2), (g,), (h,) = maps(V, W, ["f", "f₂"]), maps(U, V, "g"), maps(W, V, "h")
S, T, P, Q = maps(V, V, "STPQ")
one, v, w, c = V.identity(), V.symbol("v"), V.symbol("w"), gf.R.symbol("c")
phi, idempotent = W.dual.symbol("φ"), Eq(P @ P, P)

true("ker_square", included(T.kernel, (T @ T).kernel))
true("image_square", included((T @ T).image, T.image))
true("ker_stable", Eq((T**3).kernel, (T**2).kernel), Eq((T**2).kernel, T.kernel))
true("image_stable", Eq((T**3).image, (T**2).image), Eq((T**2).image, T.image))
true("ker_meets_image", Eq(T.kernel & T.image, 0), Eq((T @ T).kernel, T.kernel))
true("ker_from_meet", Eq((T @ T).kernel, T.kernel), Eq(T.kernel & T.image, 0))
true("fitting", Eq(T.kernel + T.image, V), Eq((T @ T).image, T.image))
true("rank_stable", Eq((T @ T).kernel, T.kernel), Eq((T @ T).rank, T.rank))
true("first_injective", injective(g), injective(f @ g))
true("last_surjective", surjective(f), surjective(f @ g))
true("ker_invariant", included(gf.image(S, T.kernel), T.kernel), Eq(S @ T, T @ S))
true("image_invariant", included(gf.image(S, T.image), T.image), Eq(S @ T, T @ S))
true("ker_sum", included(f.kernel & f2.kernel, (f + f2).kernel))
true("nilpotent_inverse", invertible(one - T), Eq(T @ T, 0))
true("nilpotent_series", Eq((one - T) @ (one + T + T @ T), one), Eq(T**3, 0))
true("nilpotent_rank", Le(2 * T.rank, V.dim), Eq(T @ T, 0))
true("zero_product_rank", Le(f.rank + g.rank, V.dim), Eq(f @ g, 0))
true("idempotent_complement", Eq((one - P) @ (one - P), one - P), idempotent)
true("idempotent_meet", Eq(P.kernel & P.image, 0), idempotent)
true("idempotent_fixed", Eq(P.image, (one - P).kernel), idempotent)
true("idempotent_fixes", Eq(P(v), v), idempotent, lies_in(v, P.image))
true("idempotent_ranks", Eq(P.rank + (one - P).rank, V.dim), idempotent)
true("idempotent_product", Eq(P @ Q @ P @ Q, P @ Q), idempotent, Eq(Q @ Q, Q), Eq(P @ Q, Q @ P))
true(
    "idempotent_images",
    Eq((P @ Q).image, P.image & Q.image),
    idempotent,
    Eq(Q @ Q, Q),
    Eq(P @ Q, Q @ P),
)
true("idempotent_injective", Eq(P, one), idempotent, injective(P))
true("reflection", Eq((2 * P - one) ** 2, one), idempotent)
true("involution_split", Eq((T - one).kernel + (T + one).kernel, V), Eq(T @ T, one))
true(
    "two_eigenvalues",
    Eq(gf.eigenspace(T, 2) + gf.eigenspace(T, 3), V),
    Eq((T - 2 * one) @ (T - 3 * one), 0),
)
true("eigenspaces_meet", Eq(gf.eigenspace(T, 2) & gf.eigenspace(T, 3), 0))
true("eigenvector_square", Eq(T(T(v)), c * c * v), Eq(T(v), c * v))
true("eigenvector_inverse", Eq(c * inv(T)(v), v), Eq(T(v), c * v))
true("section_split", Eq(f.kernel + h.image, V), Eq(f @ h, W.identity()))
true("generalized_inverse", Eq((f @ h).image, f.image), Eq(f @ h @ f, f))
true("generalized_rank", Le(f.rank, h.rank), Eq(f @ h @ f, f))
true("same_value", lies_in(v - w, f.kernel), Eq(f(v), f(w)))
true("injective_dims", Le(V.dim, W.dim), injective(f))
true("surjective_dims", Le(W.dim, V.dim), surjective(f))
true("isomorphic_dims", Eq(W.dim, V.dim), invertible(f))
true("nullity_product", Le((f @ g).kernel.dim, f.kernel.dim + g.kernel.dim))
true("rank_difference", Le(f.rank, (f - f2).rank + f2.rank))
true("rank_similar", Eq((S @ T @ inv(S)).rank, T.rank))
true("rank_three", Le((h @ f @ g).rank, f.rank))
true("product_invertible", invertible(S), invertible(S @ T))
true("preimage_kernel", Eq(gf.preimage(g, f.kernel), (f @ g).kernel))
true("dual_twice", Eq((f @ g).dual(phi), g.dual(f.dual(phi))))
true("dual_injective", surjective(f), injective(f.dual))
true("dual_surjective", injective(f), surjective(f.dual))
true("dual_nullity", Eq(f.dual.kernel.dim + f.rank, W.dim))
true("dual_idempotent", Eq(P.dual @ P.dual, P.dual), idempotent)
true("dual_zero", Eq(f, 0), Eq(f.dual, 0))
true(
    "annihilator_sum",
    Eq((S.image + T.image).annihilator, S.image.annihilator & T.image.annihilator),
)
true(
    "annihilator_antitone",
    included(T.image.annihilator, S.image.annihilator),
    included(S.image, T.image),
)
true("commutator_trace", Eq(gf.trace(S @ T - T @ S), 0))

E, F, K = (gf.Euclidean(name) for name in "EFK")
(X,), (Z,), (A, B) = maps(E, F, "X"), maps(K, F, "Z"), maps(F, F, "AB")
(b, d), (y, z), I = map(E.symbol, "bd"), map(F.symbol, "yz"), F.identity()
H, G = X @ inv(adj(X) @ X) @ adj(X), inv(adj(X) @ X)
PX, PZ, beta = proj(X.image), proj(Z.image), (G @ adj(X))(y)
orthogonal = (Eq(A @ A, A), gf.self_adjoint(A))

true("parallelogram", Eq(norm(y + z) ** 2 + norm(y - z) ** 2, 2 * norm(y) ** 2 + 2 * norm(z) ** 2))
true("right_angle", Eq(norm(y + z) ** 2, norm(y) ** 2 + norm(z) ** 2), Eq(inner(y, z), 0))
true("bessel", Le(norm(PX(y)), norm(y)))
true("contraction", Le(norm(A(y)) ** 2, norm(y) ** 2), *orthogonal)
true("orthogonal_kernel", Eq(A.kernel, perp(A.image)), *orthogonal)
true("orthogonal_semidefinite", gf.positive_semidefinite(A), *orthogonal)
true("best_approximation", Le(norm(y - PX(y)) ** 2, norm(y - X(b)) ** 2))
true("orthogonal_images", Eq(PX @ PZ, 0), Eq(adj(X) @ Z, 0))
true("nested", Eq((PZ - PX) @ (PZ - PX), PZ - PX), included(X.image, Z.image))
true("complement_kills", Eq((I - PX) @ X, 0))
true("normal_kernels", Eq(A.kernel, adj(A).kernel), Eq(A @ adj(A), adj(A) @ A))
true("normal_lengths", Eq(norm(A(y)), norm(adj(A)(y))), Eq(A @ adj(A), adj(A) @ A))
true("self_adjoint_kernels", Eq((A @ A).kernel, A.kernel), gf.self_adjoint(A))
true("self_adjoint_nilpotent", Eq(A, 0), gf.self_adjoint(A), Eq(A @ A, 0))
true("skew_form", Eq(inner(y, A(y)), 0), Eq(adj(A), -A))
true("skew_invertible", injective(I + A), Eq(adj(A), -A))
true("adjoint_surjective", surjective(adj(X)), injective(X))
true("fundamental", Eq(X.image + adj(X).kernel, F))
true("normal_equations", Eq(adj(X)(X(beta)), adj(X)(y)))
true("hat_fixes", Eq(H @ X, X))
true("hat_image", Eq(H.image, X.image))
true("hat_trace", Eq(gf.trace(H), E.dim))
true("hat_rank", Eq(H.rank, E.dim))
true("annihilating", Eq((I - H) @ H, 0))
true("fit_and_residual", Eq(inner(H(y), y - H(y)), 0))
true("sums_of_squares", Eq(norm(y) ** 2, norm(H(y)) ** 2 + norm(y - H(y)) ** 2))
true("least", Le(norm(y - X(beta)) ** 2, norm(y - X(b)) ** 2))
true("solvable", lies_in(adj(X)(y), (adj(X) @ X).image))
true("two_solutions", Eq(X(b), X(d)), Eq(adj(X)(X(b)), adj(X)(y)), Eq(adj(X)(X(d)), adj(X)(y)))
true("residual_in_complement", lies_in(y - X(b), perp(X.image)), Eq(adj(X)(X(b)), adj(X)(y)))
true("pinv_residual", Eq(adj(X)(y - X(gf.pinv(X)(y))), 0))
true("pinv_least", Le(norm(y - X(gf.pinv(X)(y))), norm(y - X(b))))
true("pinv_solves", Eq(X(gf.pinv(X)(y)), y), lies_in(y, X.image))
true("gram_definite", gf.positive_definite(adj(X) @ X), injective(X))

"""More model-written statements, in the vocabulary of `textbook` and added to its tables."""

import sympy
from proof.textbook import (
    FALSE,
    PX,
    PY,
    TRUE,
    A,
    B,
    C,
    D,
    F,
    G,
    H,
    I,
    J,
    K,
    L,
    P,
    Q,
    S,
    U,
    V,
    W,
    X,
    Y,
    Z,
    a,
    adj,
    b,
    c,
    d,
    false,
    inv,
    lam,
    maps,
    orthogonal,
    pd,
    psd,
    tr,
    true,
    u,
    v,
    x,
    y,
)

import gelfand as gf
from gelfand import (
    Eq,
    Le,
    Lt,
    Tensor,
    as_map,
    copair,
    included,
    injective,
    inner,
    invertible,
    norm,
    pair,
    perp,
    pinv,
    projection,
    self_adjoint,
    sqrt,
    tensor,
)

__all__ = ["FALSE", "TRUE"]

Xi, Yi, (Y2,), t = X.image, Y.image, maps(Z, W, ["Y2"]), U.symbol("t")

true("mp_gram2", Eq(pinv(X), adj(X) @ pinv(X @ adj(X))))
true("mp_zlobec", Eq(pinv(X), adj(X) @ pinv(adj(X) @ X @ adj(X)) @ adj(X)))
true("mp_range", Eq(pinv(X).image, adj(X).image))
true("mp_kernel", Eq(pinv(X).kernel, adj(X).kernel))
true("mp_proj", Eq(pinv(P), P), orthogonal(P))
true("mp_projprod", Eq(pinv(P @ A) @ P, pinv(P @ A)), orthogonal(P))
true("mp_isometry", Eq(pinv(X @ A), pinv(A) @ adj(X)), Eq(adj(X) @ X, I))
true("mp_sym_square", Eq(pinv(A @ A), pinv(A) @ pinv(A)), self_adjoint(A))
true("mp_normal_cube", Eq(pinv(A @ A @ A), pinv(A) @ pinv(A) @ pinv(A)), Eq(A @ adj(A), adj(A) @ A))
true("mp_commute", Eq(pinv(A) @ B, B @ pinv(A)), self_adjoint(A), Eq(A @ B, B @ A))
true("mp_fullrank", Eq(pinv(X @ K), adj(K) @ inv(adj(X) @ X @ K @ adj(K)) @ adj(X)))
true("axb", Eq(X @ (pinv(X) @ Y @ pinv(D)) @ D, Y), Eq(X @ K @ D, Y))
true(
    "drazin_unique",
    Eq(B, C),
    Eq(A @ B, B @ A),
    Eq(B @ A @ B, B),
    Eq(A @ A @ A @ B, A @ A),
    Eq(A @ C, C @ A),
    Eq(C @ A @ C, C),
    Eq(A @ A @ A @ C, A @ A),
)
true("douglas", included(Yi, Xi), Le(Y @ adj(Y), X @ adj(X)))
true("rank_cancel", Eq(X @ K, X @ K @ D), Eq(G @ X @ K, G @ X @ K @ D), Eq((G @ X).rank, X.rank))
true("estimable", Eq(H @ pinv(X) @ X, H), included(adj(H).image, adj(X).image))
true("proj_diff", Eq(P @ Q, Q), orthogonal(P), orthogonal(Q), Eq((P - Q) @ (P - Q), P - Q))
true("proj_kato", Eq((P - Q) @ (P - Q) @ P, P @ (P - Q) @ (P - Q)), Eq(P @ P, P), Eq(Q @ Q, Q))
true("proj_norm", Le((P - Q) @ (P - Q), I), orthogonal(P), orthogonal(Q))
true("proj_tr", Le(tr(P @ Q), tr(P)), orthogonal(P), orthogonal(Q))
true("proj_trzero", Eq(P @ Q, 0), orthogonal(P), orthogonal(Q), Eq(tr(P @ Q), 0))
true("proj_fix", Eq(P(u), u), orthogonal(P), Eq(norm(P(u)), norm(u)))
true("proj_sum", Eq(projection(Xi + Yi), PX + projection(((J - PX) @ Y).image)))
true("perp_sum", Eq(perp(Xi + Yi), perp(Xi) & perp(Yi)))
true("perp_meet", Eq(perp(Xi & Yi), perp(Xi) + perp(Yi)))
true("perp_dim", Eq(Xi.dim + perp(Xi).dim, W.dim))
true("perp_split", Eq(Xi + perp(Xi), W) & Eq(Xi & perp(Xi), 0))
true("modular", Eq(Xi + (Y2.image & Yi), (Xi + Y2.image) & Yi), included(Xi, Yi))
true("absorb", Eq(Xi & (Xi + Yi), Xi))
true("sum_assoc", Eq((Xi + Yi) + Y2.image, Xi + (Yi + Y2.image)))
true("meet_assoc", Eq((Xi & Yi) & Y2.image, Xi & (Yi & Y2.image)))
true("image_sum", Eq(gf.image(G, Xi + Yi), gf.image(G, Xi) + gf.image(G, Yi)))
true("image_meet", included(gf.image(G, Xi & Yi), gf.image(G, Xi) & gf.image(G, Yi)))
true("rank_product_formula", Eq((G @ X).rank, X.rank - (Xi & G.kernel).dim))
true("dim_mono", Le(Yi.dim, Xi.dim), included(Yi, Xi))
true("dim_sum_le", Le((Xi + Yi).dim, X.rank + Y.rank))
true("rank_le_dim", Le(X.rank, V.dim) & Le(X.rank, W.dim))
true("rank_ms", Eq(copair(X, Y).rank, X.rank + ((J - PX) @ Y).rank))
true("rank_inj", Eq((G @ X).rank, X.rank), injective(G))
true("rank_pinv", Eq(pinv(X).rank, X.rank))
true("rank_one", Le((as_map(u) @ adj(as_map(v))).rank, 1))
true("rank_involution", Eq((I + A).rank + (I - A).rank, V.dim), Eq(A @ A, I))
true("rank_ab_ba", Eq((I - L @ X).rank + W.dim, (J - X @ L).rank + V.dim))
true("nullity", Le((G @ X).kernel.dim, G.kernel.dim + X.kernel.dim))
true("square_zero_rank", Le(2 * A.rank, V.dim), Eq(A @ A, 0))
true("inv_commute", Eq(inv(A) @ B, B @ inv(A)), Eq(A @ B, B @ A))
true("sum_prod", Eq(A @ B, B @ A), Eq(A + B, A @ B))
true("poly_inv", invertible(A), Eq(A @ A - 3 * A + 2 * I, 0))
true("prod_inv", invertible(A) & invertible(B), invertible(A @ B))
true("searle", Eq(inv(inv(A) + inv(B)), A @ inv(A + B) @ B))
true(
    "sm_scalar",
    Eq(
        inv(I + c * as_map(u) @ adj(as_map(u))),
        I - c / (1 + c * inner(u, u)) * as_map(u) @ adj(as_map(u)),
    ),
)
true("equicorr", Eq(inv(a * I + b * P), (I - P) / a + P / (a + b)), Eq(P @ P, P))
true("eig_square", Eq(A(A(u)), c * c * u), Eq(A(u), c * u))
true("eig_idem", Eq(c * c * u, c * u), Eq(P @ P, P), Eq(P(u), c * u))
true("eig_pos", Lt(0, c), pd(A), Eq(A(u), c * u), Eq(inner(u, u), 1))
true("eig_ab", Eq(X(L(X(u))), c * X(u)), Eq(L(X(u)), c * u))
true("eig_indep", Eq(u, 0), Eq(u + v, 0), Eq(A(u), a * u), Eq(A(v), b * v), invertible(a - b))
true("orthonormal_indep", Eq(c, 0), Eq(c * u + d * v, 0), Eq(inner(u, u), 1), Eq(inner(u, v), 0))
true(
    "bessel2",
    Le(inner(x, u) ** 2 + inner(x, v) ** 2, inner(x, x)),
    Eq(inner(u, u), 1),
    Eq(inner(v, v), 1),
    Eq(inner(u, v), 0),
)
true("rev_triangle", Le(norm(u) - norm(v), norm(u - v)))
true("norm_nonneg", Le(0, norm(u)))
true("unit_vec", Eq(norm(u / norm(u)), 1))
true("cs_eq", Eq(inner(u, u) * v, inner(u, v) * u), Eq(inner(u, v) ** 2, inner(u, u) * inner(v, v)))
true("cs_inv", Le(inner(u, v) ** 2, inner(u, A(u)) * inner(v, inv(A)(v))), pd(A))
true("frob_sub", Le(inner(X(u), X(u)), tr(adj(X) @ X) * inner(u, u)))
true("frob_sub2", Le(inner(X @ K, X @ K), inner(X, X) * inner(K, K)))
true("frob_inner", Eq(inner(X, F), tr(adj(X) @ F)))
true("frob_inv", Eq(norm(S @ X), norm(X)), Eq(adj(S) @ S, J))
true("frob_ls", Le(norm(Y - PX @ Y), norm(Y - X @ K)))
true("sym_skew", Eq(tr(A @ B), 0), self_adjoint(A), Eq(adj(B), -B))
true("tr_comm_sq", Le(tr(A @ B @ A @ B), tr(A @ A @ B @ B)), self_adjoint(A), self_adjoint(B))
true("tr_inv", Le(V.dim**2, tr(A) * tr(inv(A))), pd(A))
true("tr_ab_le", Le(tr(A @ B), tr(A) * tr(B)), psd(A), psd(B))
true("psd_le_tr", Le(A, tr(A) * I), psd(A))
true("outer_le", Le(as_map(u) @ adj(as_map(u)), inner(u, u) * I))
true("contraction_adj", Le(X @ adj(X), J), Le(adj(X) @ X, I))
true("psd_sq", Le(A @ A, A), psd(A), Le(A, I))
true("psd_cube", psd(A @ A @ A), psd(A))
true("pd_inj", injective(A), pd(A))
true("pd_cong", pd(adj(X) @ S @ X), pd(S), injective(X))
true("psd_kernel_sum", Eq((A + B).kernel, A.kernel & B.kernel), psd(A), psd(B))
true("psd_comm", psd(A @ B), psd(A), psd(B), Eq(A @ B, B @ A))
true("psd_quadratic", Le(0, inner(u, A(u))), psd(A))
true("quad_min", Le(-inner(v, inv(A)(v)), inner(u, A(u)) - 2 * inner(u, v)), pd(A))
true("lyapunov", Eq(B, 0), pd(A), Eq(A @ B + B @ A, 0))
true("i_plus_ab", invertible(I + A @ B), psd(A), psd(B))
true("sqrt_unique", Eq(A, B), psd(A), psd(B), Eq(A @ A, B @ B))
true("sqrt_sym", self_adjoint(sqrt(A)))
true("sqrt_id", Eq(sqrt(I), I))
true("sqrt_c", Eq(sqrt(lam * A), sympy.sqrt(lam) * sqrt(A)))
true("sqrt_sum", Eq(sqrt(A + B), sqrt(A) + sqrt(B)), Eq(A @ B, 0))
true("zca", Eq(gf.pinv_sqrt(A) @ A @ gf.pinv_sqrt(A), projection(A.image)))
true("whiten_free", Eq((B @ sqrt(A)) @ adj(B @ sqrt(A)), I), Eq(B @ A @ adj(B), I))
true("wls", Eq(adj(X) @ S @ (J - X @ inv(adj(X) @ S @ X) @ adj(X) @ S), 0))
true("ovb", Eq(pinv(X)(X(u) + Y(t)), u + pinv(X)(Y(t))), injective(X))
true("extra_ss", Eq(inner(y, (PX - PY)(y)), norm(PX(y) - PY(y)) ** 2), included(Yi, Xi))
true("hat_df", Eq(tr(J - PX), W.dim - X.rank))
true("ridge_aug", Eq(inv(adj(E := pair(X, 2 * I)) @ E), inv(adj(X) @ X + 4 * I)))
true("ridge_shrinks", Le(X @ inv(adj(X) @ X + lam * I) @ adj(X), PX))
true(
    "constrained",
    Le(norm(y - X(u)), norm(y - X(v))),
    Eq(adj(X)(y - X(u)), adj(H)(t)),
    Eq(H(u), H(v)),
)
true("kron_vec", Eq((gf.postcompose(U, X) @ gf.precompose(D, V))(K), X @ K @ D))
true("kron_sum", Eq(tensor(A, J) @ tensor(I, S), tensor(I, S) @ tensor(A, J)))
true(
    "kron_orth",
    Eq(adj(tensor(A, S)) @ tensor(A, S), Tensor(V, W).identity()),
    Eq(adj(A) @ A, I),
    Eq(adj(S) @ S, J),
)
true(
    "kron_eig",
    Eq((tensor(A, J) + tensor(I, S))(e := Tensor(V, W).element(u, y)), (c + d) * e),
    Eq(A(u), c * u),
    Eq(S(y), d * y),
)
true("kron_pd", pd(tensor(A, S)), pd(A), pd(S))
true(
    "kron_gls",
    Eq(
        inv(adj(k := tensor(X, U.identity())) @ inv(tensor(J, D)) @ k) @ adj(k) @ inv(tensor(J, D)),
        pinv(k),
    ),
)
true("kron_inv", invertible(tensor(A, S)), invertible(A), invertible(S))
true("kron_norm", Eq(norm(Tensor(V, W).element(u, y)), norm(u) * norm(y)))
true("pair_adj", Eq(adj(pair(X, H)), copair(adj(X), adj(H))))
true("pair_pinv", Eq(pinv(pair(X, X)), copair(pinv(X), pinv(X)) / 2))
true("swap", Eq((s := gf.isomorphism(Tensor(V, W), Tensor(W, V))) @ tensor(A, S), tensor(S, A) @ s))
true("restrict_inj", injective(gf.restrict(X, perp(X.kernel))))
true("oblique", Eq((o := gf.oblique_projection(Xi, Yi)) @ o, o))
true("incl_proj", Eq(Xi.inclusion @ adj(Xi.inclusion), PX))
false(
    "pinv_reverse_symmetric", Eq(pinv(A @ B), pinv(B) @ pinv(A)), self_adjoint(A), self_adjoint(B)
)
false("image_meet_equal", Eq(gf.image(G, Xi & Yi), gf.image(G, Xi) & gf.image(G, Yi)))
false("trace_of_three", Le(0, tr(A @ B @ C)), psd(A), psd(B), psd(C))
false("square_commutes", Eq(A @ B, B @ A), Eq(A @ A @ B, B @ A @ A))
false("traceless_zero", Eq(A, 0), Eq(tr(A), 0), Eq(tr(A @ A), 0))
false("nilpotent_index", Eq(A @ A, 0), Eq(A @ A @ A, 0))
false("sqrt_subadditive", Le(sqrt(A + B), sqrt(A) + sqrt(B)))
false("zero_product_commutes", Eq(B @ A, 0), Eq(A @ B, 0))
false("rank_square", Eq(A.rank, (A @ A).rank))
false("rank_three", Le(A.rank, 3))
false("equal_rank_commute", Eq(P @ Q, Q @ P), orthogonal(P), orthogonal(Q), Eq(tr(P), tr(Q)))
false("isometry_involution", Eq(A @ A, I), Eq(adj(A) @ A, I))
false("cube_root_of_one", Eq(A, I), Eq(A @ A @ A, I))
false("anticommuting", Eq(A @ B, B @ A), Eq(A @ B, -B @ A), Eq(A @ A, I), Eq(B @ B, I))
false("complex_structure", Eq(V.dim, 0), Eq(A @ A, -I))
skewed = gf.Euclidean("V", gram=[[10, -7, -2], [-7, 7, 1], [-2, 1, 2]]).symbol("s")
true("length_under_a_gram_matrix", Le(0, inner(skewed, skewed)))

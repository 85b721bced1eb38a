"""Model-written statements from across the language: TRUE and FALSE map names to implications."""

import sympy

import gelfand as gf
from gelfand import (
    DirectSum,
    Eq,
    Hom,
    Le,
    Lt,
    R,
    Tensor,
    as_map,
    copair,
    design,
    included,
    injective,
    inner,
    invertible,
    lies_in,
    norm,
    pair,
    perp,
    pinv,
    projection,
    self_adjoint,
    sqrt,
    surjective,
    tensor,
)
from gelfand import adjoint as adj
from gelfand import inverse as inv
from gelfand import positive_definite as pd
from gelfand import positive_semidefinite as psd
from gelfand import trace as tr

TRUE, FALSE = {}, {}


def true(name, claim, *given):
    TRUE[name] = gf.implies(given, claim)


def false(name, claim, *given):
    FALSE[name] = gf.implies(given, claim)


def maps(domain, codomain, names):
    return [Hom(domain, codomain).symbol(name) for name in names]


def orthogonal(P):
    return Eq(P @ P, P) & self_adjoint(P)


U, V, W, Z = (gf.Euclidean(name) for name in "UVWZ")
n = sympy.Symbol("n", integer=True, nonnegative=True)
a, b = sympy.symbols("a b")
lam = sympy.Symbol("lambda", positive=True)
A, B, C, P, Q = maps(V, V, "ABCPQ")
X, F = maps(V, W, "XF")
(Y,), (K,), (G,), (H,), (L,) = (
    maps(U, W, "Y"), maps(U, V, "K"), maps(W, Z, "G"), maps(V, U, "H"), maps(W, V, "L"),
)  # fmt: skip
S, T = maps(W, W, "ST")
(D,) = maps(U, U, "D")
u, v, x = (V.symbol(name) for name in "uvx")
y, z = W.symbol("y"), W.symbol("z")
c, d = R.symbol("c"), R.symbol("d")
I, J = V.identity(), W.identity()
PX, PY = X @ pinv(X), Y @ pinv(Y)


def structure():
    V, W, U = (gf.Space(name) for name in "VWU")
    (f,), (g,), (h,), (k,) = maps(V, W, "f"), maps(W, U, "g"), maps(V, U, "h"), maps(U, W, "k")
    x, xs, E = V.symbol("x"), (V**n).symbol("xs"), DirectSum(W, U)
    e, e2 = maps(V, V, "ed")
    G = gf.gelfand_transform
    true("gelfand_natural", Eq(f.dual.dual @ G(V, R), G(W, R) @ f))
    true("gelfand_injective", injective(G(V, W)), Lt(0, W.dim))
    true("gelfand_iso", invertible(G(V, R)))
    true("triple_dual", Eq(G(V, R).dual @ G(V.dual, R), V.dual.identity()))
    true("design_factors", Eq(design(xs, W), gf.power_functor(V, W, n) >> gf.hat(xs, W**n)))
    true("design_natural", Eq(design(xs, U)(g @ f), gf.entrywise(g, n)(design(xs, W)(f))))
    true(
        "pair_unique",
        Eq(m := Hom(V, E).symbol("m"), pair(f, h)),
        Eq(E.projection(0) @ m, f),
        Eq(E.projection(1) @ m, h),
    )
    true("copair_pair", Eq(copair(W.identity(), k) @ pair(f, h), f + k @ h))
    true("biproduct", Eq(sum(E.injection(i) @ E.projection(i) for i in (0, 1)), E.identity()))
    true("pair_injective", injective(pair(f, h)), injective(f))
    true("pair_kernel", Eq(pair(f, h).kernel, f.kernel & h.kernel))
    true("copair_image", Eq(copair(f, k).image, f.image + k.image))
    true(
        "curry_applies",
        Eq(
            gf.curry(t := Hom(Tensor(V, W), U).symbol("t"))(x)(f(x)),
            t(Tensor(V, W).element(x, f(x))),
        ),
    )
    true(
        "trace_tensor",
        Eq(tr(tensor(e, f @ Hom(W, V).symbol("l"))), tr(e) * tr(Hom(W, V).symbol("l") @ f)),
    )
    true("trace_postcompose", Eq(tr(gf.postcompose(W, e)), W.dim * tr(e)))
    true("inverse_dual", Eq(inv(f.dual), inv(f).dual))
    true("inverse_tensor", Eq(inv(tensor(f, g)) @ tensor(f, g), Tensor(V, W).identity()))
    true(
        "tensor_idempotent",
        Eq(tensor(e, e2) @ tensor(e, e2), tensor(e, e2)),
        Eq(e @ e, e),
        Eq(e2 @ e2, e2),
    )
    true("tensor_injective", injective(tensor(f, g)), injective(f), injective(g))
    true("entrywise_injective", injective(gf.entrywise(f, n)), injective(f))
    true("dual_surjective", surjective(f.dual), injective(f))
    true("annihilator_image", Eq(f.image.annihilator, f.dual.kernel))
    true(
        "annihilator_sum",
        Eq((f.image + k.image).annihilator, f.image.annihilator & k.image.annihilator),
    )
    true("composite_injective", injective(g @ f), injective(f), injective(g))
    true("first_injective", injective(f), injective(g @ f))
    true("last_surjective", surjective(g), surjective(g @ f))
    true("first_isomorphism", invertible(gf.first_isomorphism(f)))
    true("quotient_kills", Eq((W / f.image).projection @ f, 0))
    true("quotient_dimension", Eq((W / f.image).dim, W.dim - f.rank))
    true("inclusion_injective", injective(f.kernel.inclusion))
    true("complex", included(f.image, g.kernel), Eq(g @ f, 0))
    true("kernel_chain", Eq((e @ e @ e).kernel, (e @ e).kernel), Eq((e @ e).kernel, e.kernel))
    true("idempotent_splits", Eq(e.image + e.kernel, V) & Eq(e.image & e.kernel, 0), Eq(e @ e, e))
    true("modular_part", included(f.image & k.image, f.image))
    true("sum_commutes", Eq(f.image + k.image, k.image + f.image))
    true("meet_commutes", Eq(f.image & k.image, k.image & f.image))
    true(
        "meet_greatest",
        lies_in(w := W.symbol("w"), f.image & k.image),
        lies_in(w, f.image),
        lies_in(w, k.image),
    )
    true("preimage_image", included(gf.image(g, gf.preimage(g, h.image)), h.image))
    true("span_member", lies_in(2 * x - (v := V.symbol("v")), gf.span(x, v)))
    true("invariant_kernel", included(gf.image(e, e2.kernel), e2.kernel), Eq(e @ e2, e2 @ e))
    true(
        "basis_resolves",
        Eq(sum((W**3).injection(i) @ (W**3).projection(i) for i in range(3)), (W**3).identity()),
    )
    true("rank_nullity", Eq(f.rank + f.kernel.dim, V.dim))
    true("rank_dual", Eq(f.rank, f.dual.rank))
    true("rank_left", Le((g @ f).rank, g.rank))
    true("rank_right", Le((g @ f).rank, f.rank))
    true("rank_sum", Le((e + e2).rank, e.rank + e2.rank))
    true("rank_sylvester", Le(f.rank + g.rank, W.dim + (g @ f).rank))
    true("rank_frobenius", Le((g @ f).rank + (f @ e).rank, f.rank + (g @ f @ e).rank))
    true("rank_equivalent", Eq((g @ f @ e).rank, f.rank), invertible(g), invertible(e))
    true("rank_idempotent", Eq(e.rank, tr(e)), Eq(e @ e, e))
    true("rank_tensor", Eq(tensor(f, g).rank, f.rank * g.rank))
    true("rank_full", injective(f), Eq(f.rank, V.dim))
    true("rank_zero", Eq(f, 0), Eq(f.rank, 0))
    true("rank_complex", Le(f.rank + g.rank, W.dim), Eq(g @ f, 0))
    true("rank_idempotent_converse", Eq(e @ e, e), Eq(e.rank + (V.identity() - e).rank, V.dim))
    true("dimension_injective", Le(V.dim, W.dim), injective(f))
    true("dimension_iso", Eq(V.dim, W.dim), invertible(f))
    true(
        "dimension_formula", Eq((f.image + k.image).dim + (f.image & k.image).dim, f.rank + k.rank)
    )
    true("equal_by_dimension", Eq(f.image, k.image), included(f.image, k.image), Eq(f.rank, k.rank))
    true("endomorphism_surjective", surjective(e), injective(e))
    true("nilpotent_trace", Eq(tr(e), 0), Eq(e @ e, 0))
    true("nilpotent_cubed_trace", Eq(tr(e), 0), Eq(e @ e @ e, 0))
    true("unipotent", invertible(V.identity() - e), Eq(e @ e @ e, 0))
    true("jacobson", invertible(V.identity() - e2 @ e), invertible(V.identity() - e @ e2))
    true("similar_trace", Eq(tr(inv(e) @ e2 @ e), tr(e2)))
    true("design_rank", Eq(design(xs, W).rank, W.dim * gf.columns(xs).rank))
    true("design_injective", injective(design(xs, W)), injective(gf.columns(xs)))
    true(
        "design_identifies",
        Eq(f, f2 := Hom(V, W).symbol("f2")),
        injective(design(xs, W)),
        Eq(design(xs, W)(f), design(xs, W)(f2)),
    )
    false("gelfand_always_injective", injective(G(V, W)))
    false("gelfand_onto", surjective(G(V, W)))
    false("last_injective", injective(g), injective(g @ f))
    false("rank_commutes", Eq((e @ e2).rank, (e2 @ e).rank))
    false("image_kernel_split", Eq(e.image + e.kernel, V))
    false(
        "distributive",
        Eq(e.image & (e2.image + h.kernel), (e.image & e2.image) + (e.image & h.kernel)),
    )
    false("tensor_cancels", Eq(e, e2), Eq(tensor(e, W.identity()), tensor(e2, W.identity())))
    false("entrywise_cancels", injective(f), injective(gf.entrywise(f, n)))
    false("tensor_commutes", Eq(tensor(e, e2), tensor(e2, e)))
    false(
        "one_sided_rectangular",
        Eq(f @ (l := Hom(W, V).symbol("l")), W.identity()),
        Eq(l @ f, V.identity()),
    )


def blocks():
    E = DirectSum(V, U)
    i, j, p, q = E.injection(0), E.injection(1), E.projection(0), E.projection(1)

    def block(a, b, c, d):
        return i @ a @ p + i @ b @ q + j @ c @ p + j @ d @ q

    schur = D - H @ inv(A) @ K
    true(
        "block_triangular",
        Eq(inv(block(A, K, 0 * H, D)), block(inv(A), -inv(A) @ K @ inv(D), 0 * H, inv(D))),
    )
    true("block_schur", Eq(q @ inv(block(A, K, H, D)) @ j, inv(schur)))
    true("block_invertible", invertible(block(A, K, H, D)), invertible(schur))
    true("block_pinv", Eq(pinv(block(A, 0 * K, 0 * H, D)), block(pinv(A), 0 * K, 0 * H, pinv(D))))
    true("block_rank", Eq(block(A, 0 * K, 0 * H, D).rank, A.rank + D.rank))
    true("block_trace", Eq(tr(block(A, K, H, D)), tr(A) + tr(D)))
    true("schur_semidefinite", psd(D - adj(K) @ inv(A) @ K), psd(block(A, K, adj(K), D)))
    true("schur_converse", psd(block(A, K, adj(K), D)), pd(A), psd(D - adj(K) @ inv(A) @ K))
    true("principal_block", pd(A), pd(block(A, K, adj(K), D)))
    true("partitioned_hat", Eq(projection(copair(X, Y).image), PX + PY), Eq(adj(X) @ Y, 0))
    true(
        "partitioned_fwl",
        Eq(
            q @ inv(adj(M := copair(X, Y)) @ M) @ adj(M),
            inv(adj(Y) @ (J - PX) @ Y) @ adj(Y) @ (J - PX),
        ),
    )
    false("block_pinv_triangular", Eq(q @ pinv(block(A, K, 0 * H, D)) @ j, pinv(D)))


def geometry():
    true(
        "parallelogram",
        Eq(norm(u + v) ** 2 + norm(u - v) ** 2, 2 * norm(u) ** 2 + 2 * norm(v) ** 2),
    )
    true("polarization", Eq(4 * inner(u, v), norm(u + v) ** 2 - norm(u - v) ** 2))
    true("cauchy_schwarz", Le(inner(u, v) ** 2, inner(u, u) * inner(v, v)))
    true("cauchy_schwarz_norms", Le(abs(inner(u, v)), norm(u) * norm(v)))
    true(
        "cauchy_schwarz_weighted", Le(inner(u, A(v)) ** 2, inner(u, A(u)) * inner(v, A(v))), psd(A)
    )
    true("cauchy_schwarz_trace", Le(tr(adj(X) @ F) ** 2, tr(adj(X) @ X) * tr(adj(F) @ F)))
    true("triangle", Le(norm(u + v), norm(u) + norm(v)))
    true("homogeneous", Eq(norm(c * u), abs(c) * norm(u)))
    true("norm_definite", Eq(u, 0), Eq(norm(u), 0))
    true("bessel", Le(norm(P(u)), norm(u)), orthogonal(P))
    true("isometry_norm", Eq(norm(X(u)), norm(u)), Eq(adj(X) @ X, I))
    true("gram_schmidt", Eq(inner(v - inner(u, v) / inner(u, u) * u, u), 0))
    house = I - 2 * as_map(u) @ adj(as_map(u)) / inner(u, u)
    true("householder", Eq(house @ house, I))
    true("line_projection", Eq(projection(gf.span(u))(v), inner(u, v) / inner(u, u) * u))
    true("cayley", Eq(adj(O := (I - A) @ inv(I + A)) @ O, I), Eq(adj(A), -A))
    true("skew_shift", invertible(I + A), Eq(adj(A), -A))
    true("skew_form", Eq(inner(u, A(u)), 0), Eq(adj(A), -A))
    true(
        "eigen_orthogonal",
        Eq(inner(u, v), 0),
        self_adjoint(A),
        Eq(A(u), a * u),
        Eq(A(v), b * v),
        invertible(a - b),
    )
    true("eigen_inverse", Eq(inv(A)(u), u / c), Eq(A(u), c * u))
    true("eigen_nonnegative", Le(0, c), psd(A), Eq(A(u), c * u), Eq(inner(u, u), 1))
    true("eigen_isometry", Eq(c * c, 1), Eq(adj(A) @ A, I), Eq(A(u), c * u), Eq(norm(u), 1))
    true("normal_eigenvector", Eq(adj(A)(u), c * u), Eq(A @ adj(A), adj(A) @ A), Eq(A(u), c * u))
    true("normal_kernel", Eq(A.kernel, adj(A).kernel), Eq(A @ adj(A), adj(A) @ A))
    true("normal_pinv", Eq(A @ pinv(A), pinv(A) @ A), Eq(A @ adj(A), adj(A) @ A))
    true("symmetric_nilpotent", Eq(A, 0), self_adjoint(A), Eq(A @ A @ A, 0))
    true("fuglede", Eq(adj(A) @ B, B @ adj(A)), Eq(A @ adj(A), adj(A) @ A), Eq(A @ B, B @ A))
    true("four_subspaces", Eq(perp(X.image), adj(X).kernel))
    true("double_perp", Eq(perp(perp(X.image)), X.image))
    true("perp_reverses", included(perp(X.image), perp(Y.image)), included(Y.image, X.image))
    true("gram_kernel", Eq((adj(X) @ X).kernel, X.kernel))
    true("gram_rank", Eq((adj(X) @ X).rank, X.rank))
    true("partial_isometry", Eq(pinv(X), adj(X)), Eq(X @ adj(X) @ X, X))
    true("pinv_twice", Eq(pinv(pinv(X)), X))
    true(
        "pinv_unitary",
        Eq(pinv(S @ X @ A), adj(A) @ pinv(X) @ adj(S)),
        Eq(adj(S) @ S, J),
        Eq(adj(A) @ A, I),
    )
    true("pinv_rank_one", Eq(pinv(as_map(u)), adj(as_map(u)) / inner(u, u)))
    true("pinv_scalar", Eq(pinv(a * X), pinv(X) / a))
    true("pinv_tensor", Eq(pinv(tensor(X, K)), tensor(pinv(X), pinv(K))))
    true(
        "projections_commute",
        Eq(P @ Q, Q @ P),
        orthogonal(P),
        orthogonal(Q),
        Eq(P @ Q @ P @ Q, P @ Q),
    )
    true(
        "projection_meet",
        Eq(projection(P.image & Q.image), P @ Q),
        orthogonal(P),
        orthogonal(Q),
        Eq(P @ Q, Q @ P),
    )
    true("contraction_projection", self_adjoint(P), Eq(P @ P, P), Le(adj(P) @ P, I))
    true("cochran_ranks", Eq(A @ B, 0), Eq(A + B + C, I), Eq(A.rank + B.rank + C.rank, V.dim))
    true("polar", Eq(adj(O := X @ inv(sqrt(adj(X) @ X))) @ O, I))
    true("sqrt_inverse", Eq(sqrt(inv(A)), inv(sqrt(A))))
    true("sqrt_pinv", Eq(sqrt(pinv(A)), pinv(sqrt(A))))
    true("sqrt_scale", Eq(sqrt(4 * A), 2 * sqrt(A)))
    true("sqrt_tensor", Eq(sqrt(tensor(A, S)), tensor(sqrt(A), sqrt(S))))
    true("sqrt_push_through", Eq(X @ sqrt(adj(X) @ X), sqrt(X @ adj(X)) @ X))
    true("sqrt_kernel", Eq(sqrt(A).kernel, A.kernel))
    true("sqrt_monotone", Le(sqrt(A), sqrt(B)), Le(A, B))
    mean = sqrt(A) @ sqrt(inv(sqrt(A)) @ B @ inv(sqrt(A))) @ sqrt(A)
    true("riccati", Eq(mean @ inv(A) @ mean, B))
    false("norm_additive", Eq(norm(u + v), norm(u) + norm(v)))
    false(
        "eigen_orthogonal_always",
        Eq(inner(u, v), 0),
        self_adjoint(A),
        Eq(A(u), a * u),
        Eq(A(v), b * v),
    )
    false("scalar_cancels", Eq(u, v), Eq(c * u, c * v))
    false("oblique_bessel", Le(norm(P(u)), norm(u)), Eq(P @ P, P))
    false("normal_symmetric", self_adjoint(A), Eq(A @ adj(A), adj(A) @ A))


def order():
    true("order_transitive", Le(A, C), Le(A, B), Le(B, C))
    true("order_antisymmetric", Eq(A, B), Le(A, B), Le(B, A))
    true("congruence", Le(X @ A @ adj(X), X @ B @ adj(X)), Le(A, B))
    true("inverse_definite", pd(inv(A)), pd(A))
    true("pinv_semidefinite", psd(pinv(A)), psd(A))
    true("sum_definite", pd(A + B), pd(A), psd(B))
    true("inverse_antitone", Le(inv(B), inv(A)), pd(A), Le(A, B))
    true("inverse_mean", Le(2 * I, A + inv(A)), pd(A))
    true("inverse_convex", Le(4 * inv(A + B), inv(A) + inv(B)), pd(A), pd(B))
    true(
        "square_convex",
        Le((A + B) @ (A + B), 2 * (A @ A + B @ B)),
        self_adjoint(A),
        self_adjoint(B),
    )
    true("trace_monotone", Le(tr(A), tr(B)), Le(A, B))
    true("trace_product", Le(0, tr(A @ B)), psd(A), psd(B))
    true("trace_product_zero", Eq(A @ B, 0), psd(A), psd(B), Eq(tr(A @ B), 0))
    true("trace_zero", Eq(A, 0), psd(A), Eq(tr(A), 0))
    true("trace_square", Le(tr(A @ A), tr(adj(A) @ A)))
    true("trace_dimension", Le(tr(A) ** 2, V.dim * tr(adj(A) @ A)))
    true("trace_square_semidefinite", Le(tr(A @ A), tr(A) ** 2), psd(A))
    true("tensor_semidefinite", psd(tensor(A, S)), psd(A), psd(S))
    true("order_image", included(A.image, B.image), psd(A), Le(A, B))
    true("projection_order", Le(PY, PX), included(Y.image, X.image))
    true("projection_bounded", Le(PX, J))
    true(
        "three_squares",
        Le(inner(u, v) + inner(v, x) + inner(x, u), inner(u, u) + inner(v, v) + inner(x, x)),
    )
    true("young", Le(4 * inner(u, v), inner(u, u) + 4 * inner(v, v)))
    true("scalar_mean", Le(2 * c * d, c * c + d * d))
    true("scalar_product", Le(0, c * d), Le(0, c), Le(0, d))
    true("parallel_sum_bound", Le(A @ inv(A + B) @ B, A), psd(A), psd(B))
    false("square_monotone", Le(A @ A, B @ B), psd(A), Le(A, B))
    false("product_semidefinite", psd(A @ B), psd(A), psd(B))
    false("jordan_semidefinite", psd(A @ B + B @ A), psd(A), psd(B))
    false("pinv_antitone", Le(pinv(B), pinv(A)), psd(A), Le(A, B))
    false("gram_definite", pd(adj(X) @ X))


def regression():
    gram, ridge = adj(X) @ X, inv(adj(X) @ X + lam * I)
    gls = inv(adj(X) @ inv(S) @ X)
    true("least_squares_minimum", Le(norm(y - PX(y)), norm(y - X(u))))
    true("shortest_solution", Le(norm(pinv(X)(y)), norm(u)), Eq(X(u), y))
    true("gauss_markov", Le(inv(gram), L @ adj(L)), Eq(L @ X, I))
    true("gauss_markov_scalar", Le(inner(u, inv(gram)(u)), inner(y, y)), Eq(adj(X)(y), u))
    true("aitken", Le(gls, L @ S @ adj(L)), pd(S), Eq(L @ X, I))
    true("ols_less_efficient", Le(gls, inv(gram) @ adj(X) @ S @ X @ inv(gram)), pd(S))
    true("more_regressors", Le(norm(y - PX(y)) ** 2, norm(y - PY(y)) ** 2), Eq(Y, X @ K))
    true("more_data", Le(inv(gram + adj(H) @ H), inv(gram)))
    true("ridge_defined", invertible(gram + lam * I))
    true("ridge_dual", Eq(ridge @ adj(X), adj(X) @ inv(X @ adj(X) + lam * J)))
    true("ridge_bias", Eq(ridge @ gram - I, -lam * ridge))
    true("ridge_variance", Le(ridge @ gram @ ridge, inv(gram)))
    true(
        "ridge_minimum",
        Le(
            norm(y - X(r := ridge(adj(X)(y)))) ** 2 + lam * inner(r, r),
            norm(y - X(u)) ** 2 + lam * inner(u, u),
        ),
    )
    true("leverage", Le(inner(y, PX(y)), 1), Eq(inner(y, y), 1))
    true("ginv_invariant", Eq(X @ A @ adj(X), PX), Eq(gram @ A @ gram, gram))
    true("qr", Eq(pinv(X), inv(A) @ adj(F)), Eq(X, F @ A), Eq(adj(F) @ F, I))
    true(
        "instruments",
        Eq(
            inv(adj(X) @ (PF := F @ inv(adj(F) @ F) @ adj(F)) @ X) @ adj(X) @ PF,
            inv(adj(F) @ X) @ adj(F),
        ),
    )
    o, h = as_map(u), inner(u, inv(gram)(u))
    true("leave_one_out", Eq(inv(gram - o @ adj(o))(u), inv(gram)(u) / (1 - h)))
    true("kalman_reduces", Le(A - A @ adj(X) @ inv(X @ A @ adj(X) + S) @ X @ A, A), psd(A), pd(S))
    true(
        "henderson",
        Eq(
            inv(inv(A) + adj(X) @ inv(S) @ X) @ adj(X) @ inv(S),
            A @ adj(X) @ inv(X @ A @ adj(X) + S),
        ),
    )
    ones = gf.repeat(R, n)
    centre = (R**n).identity() - ones @ adj(ones) / n
    true("centring", Eq(centre @ centre, centre) & Eq(centre @ ones, 0))
    true("centring_rank", Eq(tr(centre), n - 1))
    true("variance_nonnegative", psd(centre))
    w = (R**n).symbol("w")
    true(
        "weights_commute",
        Eq(gf.diagonal(w) @ gf.diagonal(s := (R**n).symbol("s")), gf.diagonal(s) @ gf.diagonal(w)),
    )
    true("mean_square", Le(adj(ones)(w) ** 2, n * inner(w, w)))

    bare = gf.Space("V")
    xs, ys, f = (bare**n).symbol("x"), (W**n).symbol("y"), Hom(bare, W).symbol("f")
    E = design(xs, W)
    fit = projection(E.image)
    true("design_pythagoras", Eq(inner(ys, ys), norm(fit(ys)) ** 2 + norm(ys - fit(ys)) ** 2))
    true("design_residual", Eq(inner(ys - fit(ys), E(f)), 0))
    true("design_minimum", Le(norm(ys - fit(ys)) ** 2, norm(ys - E(f)) ** 2))
    true("design_noiseless", Eq(fit(ys), ys), Eq(ys, E(f)))
    true("design_error_dimension", Eq(perp(E.image).dim, W.dim * (n - gf.columns(xs).rank)))
    true("design_equivariant", Eq(fit @ gf.entrywise(S, n), gf.entrywise(S, n) @ fit))
    true("design_normal_equations", Eq(E(f), fit(ys)), Eq(E.dual(gf.flat(W**n)(ys - E(f))), 0))
    E = design((V**n).symbol("x"), W)
    hat, (N,) = E @ inv(adj(E) @ E) @ adj(E), maps(W**n, Hom(V, W), "N")
    true("design_hat", Eq(hat @ hat, hat) & self_adjoint(hat))
    true("design_hat_trace", Eq(tr(hat), V.dim * W.dim))
    true("design_unbiased", Eq(pinv(E)(E(X)), X), injective(E))
    true("design_gauss_markov", Le(inv(adj(E) @ E), N @ adj(N)), Eq(N @ E, Hom(V, W).identity()))
    true("wide_idempotent", Eq((M := (W**n).identity() - E @ N) @ M, M), Eq(E @ N @ E, E))
    false("design_always_injective", injective(E))
    false("gauss_markov_reversed", Le(L @ adj(L), inv(gram)), Eq(L @ X, I))
    false("ols_is_gls", Eq(gls @ adj(X) @ inv(S), pinv(X)), pd(S))


def metrics():
    V, W = gf.Space("V"), gf.Space("W")
    (X,), (M,), (N,) = maps(V, W, "X"), maps(W, W.dual, "M"), maps(V, V.dual, "N")
    y, z, u = W.symbol("y"), W.symbol("z"), V.symbol("u")
    fit = projection(X.image, M)
    true("weighted_formula", Eq(fit, X @ inv(X.dual @ M @ X) @ X.dual @ M))
    true("weighted_symmetric", Eq(inner(fit(y), z, M), inner(y, fit(z), M)))
    true("weighted_minimum", Le(norm(y - fit(y), M), norm(y - X(u), M)))
    true("weighted_perp", Eq(perp(X.image, M), (X.dual @ M).kernel))
    true("weighted_rank", Eq(tr(fit), X.rank))
    true("weighted_scale", Eq(projection(X.image, 2 * M), fit))
    true("weighted_cauchy_schwarz", Le(inner(y, z, M) ** 2, inner(y, y, M) * inner(z, z, M)))
    true("covariance_pushes", psd(X @ (C := Hom(V.dual, V).symbol("C")) @ X.dual), psd(C))
    false("weighted_metric_free", Eq(fit, projection(X.image, Hom(W, W.dual).symbol("M2"))))
    for kind, V, W in (
        ("abstract", gf.Euclidean("V", gram=N), gf.Euclidean("W", gram=M)),
        (
            "data",
            gf.Euclidean("V", 2, gram=[[2, 1], [1, 1]]),
            gf.Euclidean("W", gram=[[1, 0, 0], [0, 2, 1], [0, 1, 3]]),
        ),
    ):
        (X,), (A,), u, y = maps(V, W, "X"), maps(V, V, "A"), V.symbol("u"), W.symbol("y")
        hat = X @ inv(adj(X) @ X) @ adj(X)
        true(f"{kind}_adjoint", Eq(inner(X(u), y), inner(u, adj(X)(y))) & Eq(adj(adj(X)), X))
        true(f"{kind}_hat", Eq(hat @ hat, hat) & self_adjoint(hat))
        true(f"{kind}_pinv", Eq(pinv(X), inv(adj(X) @ X) @ adj(X)))
        true(f"{kind}_pinv_adjoint", Eq(pinv(adj(X)), adj(pinv(X))))
        true(f"{kind}_gram_zero", Eq(X, 0), Eq(adj(X) @ X, 0))
        true(f"{kind}_gram_semidefinite", psd(adj(X) @ X))
        true(f"{kind}_sqrt", Eq(sqrt(A @ A), A), psd(A))
        false(f"{kind}_symmetric", Eq(adj(A), A))


def small():
    V, line = gf.Euclidean("V", 2), gf.Euclidean("L", 1)
    (A, B), (p, q), x = maps(V, V, "AB"), maps(line, line, "pq"), V.symbol("x")
    det = (tr(A) ** 2 - tr(A @ A)) / 2
    turn = gf.linear_map(V, V, [[0, -1], [1, 0]])
    true("cayley_hamilton", Eq(A @ A - tr(A) * A + det * V.identity(), 0))
    true("hall", Eq((A @ B - B @ A) ** 2 @ A, A @ (A @ B - B @ A) ** 2))
    true("traceless_square", Eq(A @ A @ B, B @ A @ A), Eq(tr(A), 0))
    true("line_commutes", Eq(p @ q, q @ p))
    true("gelfand_onto_line", surjective(gf.gelfand_transform(gf.Space("U"), line)))
    true("quarter_turn", Eq(inner(turn(x), x), 0) & Eq(turn(turn(x)), -x))
    true("basis_expansion", Eq(sum(inner(e, x) * e for e in V.basis()), x))
    true("basis_determines", Eq(A, B), *(Eq(A(e), B(e)) for e in V.basis()))
    t = sympy.Symbol("t")
    rotation = gf.linear_map(V, V, [[sympy.cos(t), -sympy.sin(t)], [sympy.sin(t), sympy.cos(t)]])
    true("rotation_isometry", Eq(inner(rotation(x), rotation(x)), inner(x, x)))
    E = design((V**3).vector([[1, 0], [1, 1], [1, 2]]), W)
    ys, f = (W**3).symbol("y"), Hom(V, W).symbol("f")
    true("data_design_recovers", Eq(pinv(E)(E(f)), f))
    true("data_design_relation", Eq(E(f)[0] + E(f)[2], 2 * E(f)[1]))
    true("data_design_residual", Eq(inner(ys - projection(E.image)(ys), E(f)), 0))
    true("data_design_injective", injective(E))
    true("data_only", pd(gf.linear_map(V, V, [[2, 1], [1, 2]])))
    false("plane_commutes", Eq(A @ B, B @ A))
    false("data_design_onto", surjective(E))


for topic in (structure, blocks, geometry, order, regression, metrics, small):
    topic()

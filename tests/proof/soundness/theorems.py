"""True claims about abstract maps, from which nearly true ones are made."""

from proof.soundness.spaces import Dual, Hom, Power, R, Sum, Tensor, U, V, W, n
from proof.soundness.syntax import claim, op, symbol

Eq, Le, Lt, same, included = op.Eq, op.Le, op.Lt, op.same, op.included
adj, inv, pinv, sqrt, tr, inner = op.adjoint, op.inverse, op.pinv, op.sqrt, op.trace, op.inner
image, kernel, rank, dim, tensor = op.image, op.kernel, op.rank, op.dim, op.tensor
psd, pd, injective, surjective = op.semidefinite, op.definite, op.injective, op.surjective

A, B, P = (symbol(name, Hom(V, V)) for name in "ABP")
X, Y, L = symbol("X", Hom(V, W)), symbol("Y", Hom(V, W)), symbol("L", Hom(W, V))
S, K, M = symbol("S", Hom(W, W)), symbol("K", Hom(U, V)), symbol("M", Hom(W, Dual(W)))
u, v, y, w = symbol("u", V), symbol("v", V), symbol("y", W), symbol("w", W)
c, d, xs = symbol("c", R), symbol("d", R), symbol("xs", Power(V, n))
I, J, dim_V, dim_W = op.identity(A=V), op.identity(A=W), op.size(A=V), op.size(A=W)
idempotent, symmetric = Eq(P @ P, P), op.self_adjoint(P)
hat, weighted = X @ pinv(X), op.projection_under(image(X), M)

MAPS = [
    claim(Eq(X(c * u + v), c * X(u) + X(v))),
    claim(Eq((A + B) @ (A - B), A @ A - B @ B), Eq(A @ B, B @ A)),
    claim(Eq(tr(L @ X), tr(X @ L))),
    claim(Eq(op.dual(X @ K), op.dual(K) @ op.dual(X))),
    claim(Eq(A(A(u)), c * c * u), Eq(A(u), c * u)),
    claim(Eq(u, 0), Eq(c * u, 0), op.nonzero(c)),
    claim(Eq(A, 0), Eq(dim_W * A, 0), Lt(0, dim_W)),
    claim(Eq(tr(A), 0), Eq(A @ A, 0)),
    claim(Eq((I - P) @ (I - P), I - P), idempotent),
    claim(Eq(u, v), Eq(X(u), X(v)), injective(X)),
    claim(injective(X), Eq(L @ X, I)),
    claim(injective(K), injective(X @ K)),
    claim(surjective(A), injective(A)),
    claim(surjective(op.dual(X)), injective(X)),
]
INVERSES = [
    claim(Eq(inv(A @ B), inv(B) @ inv(A))),
    claim(Eq(B @ A, I), Eq(A @ B, I)),
    claim(Eq(inv(A) @ B, B @ inv(A)), Eq(A @ B, B @ A)),
    claim(Eq(tr(inv(A) @ B @ A), tr(B))),
    claim(Eq(inv(I + L @ X) @ L, L @ inv(J + X @ L))),
    claim(op.invertible(I - A), Eq(A @ A, 0)),
    claim(Eq(c * (u / c), u)),
    claim(Eq(hat @ X, X)),
    claim(Eq(adj(hat), hat)),
    claim(Eq(pinv(adj(X)), adj(pinv(X)))),
    claim(Eq(pinv(X), inv(adj(X) @ X) @ adj(X))),
    claim(Eq(pinv(X) @ X, I), injective(X)),
    claim(Eq(pinv(P), P), idempotent, symmetric),
    claim(Eq(pinv(c * X), pinv(X) / c)),
    claim(Eq(adj(X)(y - hat(y)), 0)),
]
METRICS = [
    claim(Eq(inner(X(u), y), inner(u, adj(X)(y)))),
    claim(Eq(inner(X, Y), tr(adj(X) @ Y))),
    claim(Eq(X, 0), Eq(adj(X) @ X, 0)),
    claim(Eq(inner(u + v, u + v), inner(u, u) + inner(v, v)), Eq(inner(u, v), 0)),
    claim(Eq(op.flat(A=V) @ adj(X), op.dual(X) @ op.flat(A=W))),
    claim(Eq(op.inner_under(y, w, M), op.inner_under(w, y, M))),
    claim(Le(0, op.inner_under(y, y, M))),
    claim(Eq(weighted @ X, X)),
    claim(Eq(weighted @ weighted, weighted)),
    claim(Eq(sqrt(A) @ sqrt(A), A)),
    claim(Eq(sqrt(A @ A), A), psd(A)),
    claim(op.self_adjoint(sqrt(A))),
    claim(Eq(op.root(c * c), c), Le(0, c)),
    claim(Eq(op.norm(u) * op.norm(u), inner(u, u))),
    claim(Eq(op.norm(X(u)), op.norm(u)), Eq(adj(X) @ X, I)),
]
INEQUALITIES = [
    claim(psd(adj(X) @ X)),
    claim(psd(adj(X) @ S @ X), psd(S)),
    claim(pd(A + B), pd(A), psd(B)),
    claim(injective(A), pd(A)),
    claim(Le(P, I), idempotent, symmetric),
    claim(Le(hat, J)),
    claim(Le(0, tr(A)), psd(A)),
    claim(Le(0, inner(u, A(u))), psd(A)),
    claim(Le(2 * inner(u, v), inner(u, u) + inner(v, v))),
    claim(Le(inner(u, v) * inner(u, v), inner(u, u) * inner(v, v))),
    claim(Eq(A, B), Le(A, B), Le(B, A)),
    claim(Le(0, c * d), Le(0, c), Le(0, d)),
    claim(Lt(0, c * c + 1)),
]
SUBSPACES = [
    claim(included(kernel(K), kernel(X @ K))),
    claim(included(image(X @ K), image(X))),
    claim(included(image(K), kernel(X)), Eq(X @ K, 0)),
    claim(same(kernel(adj(X) @ X), kernel(X))),
    claim(same(op.perp(image(X)), kernel(adj(X)))),
    claim(same(op.annihilator(image(X)), kernel(op.dual(X)))),
    claim(same(op.join(image(P), kernel(P)), op.whole(A=V)), idempotent),
    claim(included(op.meet(image(X), image(Y)), image(X))),
    claim(op.lies_in(c * u, op.span(u))),
    claim(op.lies_in(X(u), image(X))),
    claim(Eq(op.projection(image(X)), hat)),
    claim(Eq(rank(X) + dim(kernel(X)), dim_V)),
    claim(Eq(rank(X), rank(adj(X)))),
    claim(Eq(rank(P), tr(P)), idempotent),
    claim(Le(rank(X @ K), rank(X))),
    claim(Le(rank(X), dim_W)),
    claim(Le(dim_V, dim_W), injective(X)),
    claim(Eq(X, 0), Eq(rank(X), 0)),
]
TENSORS = [
    claim(Eq(tensor(A, J) @ tensor(I, S), tensor(A, S))),
    claim(Eq(tensor(A, S)(op.product(u, y)), op.product(A(u), S(y)))),
    claim(Eq(tr(tensor(A, S)), tr(A) * tr(S))),
    claim(Eq(adj(tensor(X, K)), tensor(adj(X), adj(K)))),
    claim(Eq(A, 0), Eq(tensor(A, J), 0), Lt(0, dim_W)),
    claim(Eq(rank(tensor(A, J)), dim_W * rank(A))),
    claim(Eq(tr(op.identity(A=Tensor(V, W))), dim_V * dim_W)),
    claim(Eq(op.copair(L, A) @ op.pair(X, B), L @ X + A @ B)),
    claim(Eq(op.first(A=W, B=V) @ op.pair(X, A), X)),
    claim(Eq(op.second(A=V, B=W) @ op.into_second(A=V, B=W), J)),
    claim(Eq(op.copair(A, L)(op.both(u, y)), A(u) + L(y))),
    claim(Eq(op.size(A=Sum(V, W)), dim_V + dim_W)),
    claim(injective(op.pair(X, A)), injective(X)),
    claim(Eq(tr(op.entrywise(A, N=n)), op.size(A=n) * tr(A))),
    claim(Eq(A, 0), Eq(op.entrywise(A, N=n), 0), Lt(0, op.size(A=n))),
    claim(Eq(op.design(xs, B=W)(X), op.entrywise(X, N=n)(xs))),
    claim(Eq(op.last(op.sequence(u, v)), v)),
    claim(Eq(op.postcompose(X, C=U)(K), op.precompose(K, C=W)(X))),
    claim(Eq(op.as_map(u)(c), c * u)),
]
THEOREMS = MAPS + INVERSES + METRICS + INEQUALITIES + SUBSPACES + TENSORS

"""Unannotated user code. A checker must flag each line marked `# wrong`, and no other."""

from fractions import Fraction

import gelfand as gf


class Dose(gf.Space):  # type: ignore[type-arg]
    pass


R, show = gf.R, repr
U, V = gf.Space("U", 3), gf.Space("V", 3)
W, X = gf.Euclidean("W", 3), gf.Euclidean("X", 3)
D = Dose(dim=3)
u, v, w, x, d = U.symbol("u"), V.symbol("v"), W.symbol("w"), X.symbol("x"), D.symbol("d")
c = R.symbol("c")
f, g, h = gf.Hom(U, V).symbol("f"), gf.Hom(V, W).symbol("g"), gf.Hom(W, X).symbol("h")
k, e, m = gf.Hom(U, W).symbol("k"), gf.Hom(V, V).symbol("e"), gf.Hom(W, W).symbol("m")
phi, psi = V.dual.symbol("phi"), W.dual.symbol("psi")
vs, ws, us = (V**4).symbol("vs"), (W**4).symbol("ws"), (U**4).symbol("us")
UV, T = gf.DirectSum(U, V), gf.Tensor(U, V)
b = gf.Hom(T, W).symbol("b")
experiment = gf.Experiment(vs, W)
fit = experiment.fit(ws)
S, Z = gf.span(v), gf.span(w)
metric = gf.Hom(V, V.dual).symbol("M")

N, Y = gf.Space("N", 1), gf.Euclidean("Y", 1)
on_N, on_Y, N_to_Y = gf.linear_map(N, N, [[2]]), Y.identity(), gf.linear_map(N, Y, [[1]])
n0, y0, t = N.basis()[0], Y.basis()[0], R.symbol("t").to_sympy()
P, L = gf.Polynomials(t, 1), gf.Polynomials(t, 0, lambda p, q: p * q)

# Well typed
show(gf.eigh(on_Y).projections[0](y0) + gf.svd(on_Y).left[0] + gf.sqrt(on_Y)(y0))
show(gf.det(on_N) * n0 + gf.eigenspaces(on_N)[0].space.basis()[0])
show(gf.Basis([n0]).dual[0](n0) + gf.sqrt(2))
show(gf.identify(N_to_Y)(n0) + gf.gram_schmidt([y0])[0])
show(gf.norm(L.vector(1)) + P.at(0)(P.vector(1)) + gf.norm(gf.Metrized(N, [[1]]).enter(n0)))
show(gf.gradient(gf.norm(h(w)), w) + w)
show(gf.derivative(f(u), u) + f)
show(v + v)
show(v - 2 * v)
show(v * 0.5 + v / Fraction(2))
show(c * v + v * c)
show(-v / c)
show((c + 1) * (2 - c) ** 2)
show(f(u) + v)
show(g(f(u)) + w)
show((g @ f)(u))
show((f >> g >> h)(u) + x)
show(g @ f + k)
show(e @ e + V.identity())
show((e**2)(v))
show(phi(v) + c)
show(g.dual(psi) + phi)
show(g.dual(psi)(v) * w)
show(f.dual @ g.dual + k.dual)
show(gf.pair(f, k)(u) + gf.DirectSum(V, W).element(v, w))
show(gf.copair(k, g)(UV.element(u, v)) + w)
show(UV.injection(0)(u) + UV.injection(1)(v))
show(UV.projection(1) @ UV.injection(0) + f)
show(gf.pair(f, k, f)(u) + gf.DirectSum(V, W, V).element(v, w, v))
show(gf.as_map(v)(c) + gf.as_map(v)(2))
show(gf.sequence([v, v])[0] + v)
show(gf.sequence([f, f])[0](u))
show(gf.tupled([g] * 4)(v) + ws)
show(gf.cotupled([g] * 4)(vs) + w)
show(gf.tensor(f, g)(T.element(u, v)) + gf.Tensor(V, W).element(v, w))
show(gf.curry(b)(u)(v) + w)
show(gf.curry(b)(u, v) + w)
show(gf.uncurry(gf.curry(b)) + b)
show(gf.trace(e) * v)
show(gf.inverse(f)(v) + u)
show(gf.gelfand_transform(V, W)(v)(g) + w)
show(gf.hat(v, W)(g) + w)
show(gf.design(vs, W)(g) + ws)
show(gf.design_transform(V, W, 4)(vs) + gf.design(vs, W))
show(gf.power_functor(V, W, 4)(g)(vs) + ws)
show((gf.power_functor(V, W, 4) >> gf.hat(vs, W**4)) - gf.design(vs, W))
show(gf.inner(w, w) * v)
show(gf.inner(ws, ws) + gf.inner(h, h) + gf.inner(psi, psi))
show(gf.norm(gf.DirectSum(W, X).element(w, x)) + gf.norm(gf.Tensor(W, R).element(w, c)))
show(gf.inner(v, v, metric=metric))
show(gf.adjoint(h)(x) + gf.pinv(h)(x))
show(gf.flat(W)(w)(w) + gf.flat(W)(gf.sharp(W)(psi))(w))
show(gf.isomorphism(V, V.dual.dual)(v)(phi))
show(gf.affine(g, w)(gf.lift(v)) + w)
show(gf.linear_map(D, V, [[1, 0, 0]] * 3)(d) + v)
show(g.domain.zero() + v)
show(S + f.image & g.kernel)
show(S.inclusion(S.element(v)) + v)
show(gf.projection(gf.perp(Z))(w) + w)
show(gf.projection(S, metric=metric)(v))
show((V / S).projection(v))
show(fit.estimate(v) + w)
show(fit.fitted + fit.residual - ws)
show(experiment.design(fit.estimate) + ws)
show(gf.projection(experiment.error_space)(ws))
show(experiment.variance(vs[0]) + c)

# Ill typed
show(u + v)  # wrong
show(v - w)  # wrong
show(w + x)  # wrong
show(d + v)  # wrong
show(v + 1)  # wrong
show(v * v)  # wrong
show(v / v)  # wrong
show(v + phi)  # wrong
show(w + psi)  # wrong
show(v + V.dual.dual.symbol("z"))  # wrong
show(f + g)  # wrong
show(f + u)  # wrong
show(f(v))  # wrong
show(g(w))  # wrong
show(f(d))  # wrong
show(f(u) + u)  # wrong
show(f(f))  # wrong
show(f(2))  # wrong
show(v(v))  # wrong
show(f @ g)  # wrong
show(g >> f)  # wrong
show(f @ u)  # wrong
show((g @ f)(v))  # wrong
show(phi(w))  # wrong
show(g.dual(phi))  # wrong
show(g.dual(w))  # wrong
show(g.dual @ f.dual)  # wrong
show(gf.pair(f, g))  # wrong
show(gf.pair(u, v))  # wrong
show(gf.copair(f, g))  # wrong
show(gf.copair(g, k)(UV.element(u, v)))  # wrong
show(UV.element(v, u))  # wrong
show(UV.element(u))  # wrong
show(UV.injection(0)(v))  # wrong
show(UV.projection(1)(UV.element(u, v)) + u)  # wrong
show(gf.DirectSum(W, W).element(w, w) + ws)  # wrong
show(vs + v)  # wrong
show(vs + us)  # wrong
show(vs[0] + u)  # wrong
show(v[0])  # wrong
show(g(vs))  # wrong
show(gf.sequence([u, v]))  # wrong
show(gf.tupled([f, g]))  # wrong
show(gf.cotupled([g, g])(us))  # wrong
show(gf.tensor(u, v))  # wrong
show(T.element(v, u))  # wrong
show(gf.curry(f))  # wrong
show(gf.curry(b)(v))  # wrong
show(gf.curry(b)(v, u))  # wrong
show(f(u, u))  # wrong
show(gf.uncurry(f))  # wrong
show(gf.trace(f))  # wrong
show(gf.inverse(f)(u))  # wrong
show(gf.inverse(v))  # wrong
show(gf.gelfand_transform(V, W)(u))  # wrong
show(gf.hat(v, W)(k))  # wrong
show(gf.hat(vs, W)(g))  # wrong
show(gf.hat(vs, W**4) + gf.design(vs, W))  # wrong
show(gf.design(v, W))  # wrong
show(gf.design(vs, W)(f))  # wrong
show(gf.design_transform(V, W, 4)(us))  # wrong
show(gf.power_functor(V, W, 4)(g)(v))  # wrong
show(gf.inner(v, v))  # wrong
show(gf.inner(w, x))  # wrong
show(gf.inner(g, g))  # wrong
show(gf.inner(u, u, metric=metric))  # wrong
show(gf.norm(vs))  # wrong
show(gf.norm(gf.DirectSum(W, V).element(w, v)))  # wrong
show(gf.adjoint(g))  # wrong
show(gf.adjoint(h)(w))  # wrong
show(gf.pinv(experiment.design))  # wrong
show(gf.flat(V))  # wrong
show(gf.sharp(W)(w))  # wrong
show(gf.affine(g, v))  # wrong
show(gf.affine(g, w)(v))  # wrong
show(S + Z)  # wrong
show(S & f.kernel)  # wrong
show(S.element(w))  # wrong
show(S.inclusion(v))  # wrong
show(gf.perp(S))  # wrong
show(gf.projection(Z)(v))  # wrong
show(V / Z)  # wrong
show(gf.Experiment(vs, V))  # wrong
show(gf.Experiment(v, W))  # wrong
show(experiment.fit(vs))  # wrong
show(fit.estimate(w))  # wrong
show(fit.residual + w)  # wrong
show(f(gf.least_squares([[1], [1]], [1, 2]).params))  # wrong
show(gf.eigh(on_N))  # wrong
show(gf.svd(N_to_Y))  # wrong
show(gf.sqrt(h))  # wrong
show(gf.det(N_to_Y))  # wrong
show(gf.eigh(on_Y).vectors[0] + n0)  # wrong
show(gf.gram_schmidt([n0]))  # wrong
show(n0.to_numpy(Y.basis()))  # wrong
show(gf.change_of_basis(N.basis(), Y.basis()))  # wrong
show(gf.signature(on_N))  # wrong
show(gf.identify(N_to_Y)(y0))  # wrong
show(gf.norm(P.vector(1)))  # wrong
show(gf.Metrized(N, [[1]]).enter(y0))  # wrong
show(gf.gradient(phi(v), v))  # wrong
show(gf.derivative(f(u), u)(v))  # wrong


# Dimensions, ranks and statements
n = gf.dimension("n")
xs = (V**n).symbol("x")
show(gf.hat(xs, W**n)(gf.entrywise(g, n)))
show(g.rank * v + V.dim * v)
show(gf.Eq(f(u), v) & gf.Eq(g, 0) & gf.Eq(2 * f.rank, V.dim) & gf.Lt(0, c))
show(gf.Eq(f.image, g.kernel) & gf.Eq(S, V) & gf.included(0, S) & gf.lies_in(v, S))
show(gf.hat(xs, W**n)(g))  # wrong
show((W**V.dim).symbol("y") + xs)  # wrong
show(g.rank * v + w)  # wrong
show(gf.Eq(g, xs))  # wrong
show(gf.Eq(v, 1))  # wrong
show(gf.Le(m, h))  # wrong
show(gf.Eq(S, Z))  # wrong
show(gf.included(S, Z))  # wrong
show(gf.lies_in(w, S))  # wrong
show(gf.injective(v))  # wrong

# Functors and natural transformations
Functor, natural = gf.Functor, gf.NaturalTransformation
show(Functor.identity()(f)(u) + Functor.identity()(V).zero())
show(Functor.dual()(V).zero() + phi)
show(Functor.dual()(f) @ Functor.dual()(g) + k.dual)
show(Functor.double_dual()(f) + f.dual.dual)
show(Functor.double_dual()(V).zero()(phi) + c)
show(Functor.hom_from(U)(g)(f) + Functor.hom_from(U)(W).zero() + k)
show(Functor.hom_to(W)(f)(g) + Functor.hom_to(W)(U).zero() + k)
show(Functor.power(4)(g)(vs) + Functor.power(4)(W).zero() + ws)
show(Functor.tensor_with(V)(f)(Functor.tensor_with(V)(U).element(u, v)) + gf.Tensor(V, V).zero())
show(Functor.dual()(gf.Diagram([f, g], [g @ f])).commutes())
show([F(f).domain for F in [Functor.dual(), Functor.power(2), Functor.power(2) @ Functor.dual()]])
show(Functor("–", lambda V: V, lambda f: f)(f)(u))
show(natural.gelfand(W)(V)(v)(g) + w)
show(natural.gelfand()(V) @ f - Functor.double_dual()(f) @ natural.gelfand()(U))
show(natural.design(W, 4)(V)(vs)(g) + ws)
show(Functor.identity()(f)(v))  # wrong
show(Functor.identity()(V).zero() + u)  # wrong
show(Functor.dual()(f) @ f)  # wrong
show(Functor.dual()(g) @ Functor.dual()(f))  # wrong
show(Functor.dual()(V).zero() + v)  # wrong
show(Functor.dual()(v))  # wrong
show(Functor.double_dual()(f)(u))  # wrong
show(Functor.double_dual()(V).zero() + phi)  # wrong
show(Functor.hom_from(U)(g)(g))  # wrong
show(Functor.hom_from(U)(W).zero() + g)  # wrong
show(Functor.hom_to(W)(f)(k))  # wrong
show(Functor.hom_to(W)(U).zero() + g)  # wrong
show(Functor.power(4)(g)(us))  # wrong
show(Functor.power(4)(W).zero() + w)  # wrong
show(Functor.tensor_with(V)(g)(T.element(u, v)))  # wrong
show(Functor.tensor_with(V)(U).element(v, u))  # wrong
show(k + Functor.hom_from(U)(f)(U.identity()))  # wrong
show(natural.gelfand(W)(V)(u))  # wrong
show(natural.gelfand()(V)(v)(g))  # wrong
show(natural.design(W, 4)(V)(v))  # wrong


# Means, covariances and components keep their spaces
rows = [[k % 5, k * k % 7, k**3 % 11] for k in range(30)]
in_V, in_W = (V**30).vector(rows), (W**30).vector(rows)
v1, w1 = V.vector([1, 2, 3]), W.vector([1, 2, 3])
principal, canonical = gf.pca(in_W), gf.cca(in_V, in_W)
model, random_v = gf.autoregression(in_W, 1), gf.random_vector(V, "r")
show(gf.mean(vs) + v)
show(gf.centre(vs) + vs)
show(gf.covariance(vs) @ g.dual)
show(gf.covariance(vs, ws)(psi) + v)
show(gf.covariance(random_v)(phi) + v)
show(gf.correlation(in_V)(phi) + gf.standardize(in_V)[0])
show(gf.mahalanobis(in_V, v1))
show(gf.mean(rows) + gf.covariance(rows).codomain.zero())
show(gf.pca({"a": [1.0, 2, 4], "b": [2.0, 1, 4]}).transform([1, 2]))
show(principal.axes(principal.scores[0]) + principal.mean + w)
show(principal.transform(w1)[0] + principal.map(w1))
show(gf.whiten(in_W).map(w) + gf.whiten(in_W, "pca").reconstruct(1)[0])
show(canonical.x.map(v) + canonical.y.map(w))
show(gf.sobi(in_V).mixing.codomain.zero() + gf.autocovariance(in_V, 1)(phi))
show(model.maps[0](w) + model.intercept + model.forecast(1)[0] + model.noise(psi))
show(gf.mean(vs) + w)  # wrong
show(w + gf.mean(vs))  # wrong
show(gf.mean(v))  # wrong
show(gf.centre(vs) + ws)  # wrong
show(gf.covariance(vs) @ f)  # wrong
show(gf.covariance(vs)(v))  # wrong
show(gf.covariance(vs, ws)(phi))  # wrong
show(gf.covariance(random_v)(psi))  # wrong
show(gf.correlation(in_V) @ f)  # wrong
show(gf.mahalanobis(in_V, in_W))  # wrong
show(principal.mean + v)  # wrong
show(principal.axes(w))  # wrong
show(principal.scores + in_W)  # wrong
show(principal.transform(in_V))  # wrong
show(gf.whiten(in_W).map(v))  # wrong
show(gf.whiten(in_W, "pca").map(w) + w)  # wrong
show(canonical.x.map(w))  # wrong
show(gf.sobi(in_V).map(w))  # wrong
show(gf.autocovariance(in_V, 1)(psi))  # wrong
show(gf.autoregression(in_V, 1))  # wrong
show(model.maps[0](v))  # wrong
show(model.forecast(1)[0] + v)  # wrong

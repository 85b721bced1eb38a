"""Claims about canonical isomorphisms.

No space or exponent is written twice in one product, so there is just one way to match the
factors. It is a substitution, afterwards, that makes them equal.
"""

from proof.soundness.spaces import TWO, Dual, Hom, Power, R, Sum, Tensor, Type, U, V, W, m, n
from proof.soundness.syntax import claim, op, symbol


def compound(names, exponents, pick):
    """A space in which each of the names stands once."""
    if len(names) == 1:
        space = pick.choice([names[0]] * 3 + [Dual(names[0])])
    else:
        cut = pick.randrange(1, len(names))
        parts = (compound(part, exponents, pick) for part in (names[:cut], names[cut:]))
        space = pick.choice([Tensor, Tensor, Hom, Hom, Sum])(*parts)
    return Power(space, exponents.pop()) if exponents and pick.random() < 0.25 else space


def _rearrangements(space):
    A, B = space.parts
    match space.name:
        case "Tensor":
            yield from (Tensor(B, A), Hom(Dual(A), B))
            if A.name == "Tensor":
                yield Tensor(A.parts[0], Tensor(A.parts[1], B))
            if A.name == "Sum":
                yield Sum(*(Tensor(part, B) for part in A.parts))
            if A.name == "Power":
                yield Power(Tensor(A.parts[0], B), A.parts[1])
        case "Hom":
            yield from (Tensor(B, Dual(A)), Hom(Dual(B), Dual(A)))
            if A.name == "Tensor":
                yield Hom(A.parts[0], Hom(A.parts[1], B))
            if A.name == "Sum":
                yield Sum(*(Hom(part, B) for part in A.parts))
            if B.name == "Hom":
                yield Hom(B.parts[0], Hom(A, B.parts[1]))
            if B.name == "Power":
                yield Power(Hom(A, B.parts[0]), B.parts[1])
        case "Sum":
            yield Sum(B, A)
        case "Power":
            yield Tensor(A, Power(R, B))
            if A.name == "Power":
                yield Power(Power(A.parts[0], B), A.parts[1])
            if A.name == "Sum":
                yield Sum(*(Power(part, B) for part in A.parts))


def rearranged(space, pick):
    """A canonically isomorphic space."""
    if not space.parts:
        return space
    if pick.random() < 0.3:
        space = Type(space.name, tuple(rearranged(part, pick) for part in space.parts))
    return pick.choice(list(_rearrangements(space)))


def action(space, maps):
    """The map of a compound space to itself that maps of the named spaces induce."""
    if not space.parts:
        return maps.get(space) or op.identity(A=space)
    A, B = space.parts
    f = action(A, maps)
    if space.name == "Power":
        return op.entrywise(f, N=B)
    g = action(B, maps)
    if space.name == "Sum":
        return op.pair(f @ op.first(A=A, B=B), g @ op.second(A=A, B=B))
    if space.name == "Hom":
        return op.dual(f) if B == R else op.postcompose(g, C=A) @ op.precompose(f, C=B)
    return op.tensor(f, g)


def iso(A, B):
    return op.isomorphism(A=A, B=B)


def _on_elements(pick):
    u, v, w, t = symbol("u", U), symbol("v", V), symbol("w", W), symbol("t", Hom(Tensor(U, V), W))
    f, phi, h = symbol("f", Hom(U, V)), symbol("phi", Dual(U)), symbol("h", Hom(U, Hom(V, W)))
    A, B = pick.choice([(R, R), (U, V), (U, R)])
    xs, ys = symbol("xs", Power(A, n)), symbol("ys", Power(B, m))
    product, both = op.product, op.both

    def sends(x, y):
        return op.Eq(iso(x.type, y.type)(x), y)

    return pick.choice(
        [
            sends(product(u, v), product(v, u)),
            sends(both(u, v), both(v, u)),
            sends(product(xs, ys), product(ys, xs)),
            sends(both(xs, ys), both(ys, xs)),
            sends(product(product(u, v), w), product(w, product(u, v))),
            sends(product(both(u, v), w), both(product(u, w), product(v, w))),
            sends(product(v, phi), op.as_map(v) @ phi),
            sends(f, op.dual(f)),
            op.Eq(iso(t.type, h.type)(t)(u)(v), t(product(u, v))),
            op.Eq(iso(h.type, Hom(V, Hom(U, W)))(h)(v)(u), h(u)(v)),
        ]
    )


def isomorphisms(pick):
    if pick.random() < 0.3:
        return claim(_on_elements(pick))
    names = pick.sample([U, V, W], pick.choice([2, 2, 2, 3]))
    A = compound(names, [m, pick.choice([n, n, TWO])], pick)
    if pick.random() < 0.15:
        A = Power(Power(V, n), m)
    B = rearranged(A, pick)
    C = rearranged(B, pick)
    maps = {S: symbol(f"f{S}", Hom(S, S)) for S in names[: pick.choice([1, 2])]}
    x = symbol("x", A)
    natural = op.Eq(iso(A, B) @ action(A, maps), action(B, maps) @ iso(A, B))
    return claim(
        pick.choice(
            [
                *[natural] * 4,
                op.Eq(iso(B, A)(iso(A, B)(x)), x),
                op.Eq(iso(B, C) @ iso(A, B), iso(A, C)),
                op.Eq(op.adjoint(iso(A, B)), iso(B, A)),
                op.Eq(iso(A, B) @ action(A, maps), iso(A, B)),
            ]
        )
    )

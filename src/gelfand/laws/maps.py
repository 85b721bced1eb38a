"""Linear maps form a category in which maps can be added, inverted and traced."""

from gelfand import Eq, Hom, R, Space, as_map, injective, inverse, invertible, surjective, trace
from gelfand.laws.law import Topic

topic = Topic("Linear maps")
law = topic.law

U, V, W, X = Space("U"), Space("V"), Space("W"), Space("X")
e, f, f2 = Hom(U, V).symbol("e"), Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
g, k = Hom(W, X).symbol("g"), Hom(W, V).symbol("k")
a, b = Hom(V, V).symbol("a"), Hom(V, V).symbol("b")
x, y, c = V.symbol("x"), V.symbol("y"), R.symbol("c")

law("id_comp", "The identity changes nothing after a map.", Eq(W.identity() @ f, f))
law("comp_id", "The identity changes nothing before a map.", Eq(f @ V.identity(), f))
law("comp_assoc", "Composition is associative.", Eq(g @ (e >> f), (f >> g) @ e))
law("then_eq_comp", "The semicolon composes from left to right.", Eq(f >> g, g @ f))
law("map_add", "A linear map keeps sums.", Eq(f(x + y), f(x) + f(y)))
law("map_smul", "A linear map keeps multiples.", Eq(f(c * x), c * f(x)))
law("comp_add", "Composition distributes over sums.", Eq(g @ (f + f2), g @ f + g @ f2))
law("as_map_one", "An element is a map from ℝ, which takes 1 to it.", Eq(as_map(x)(1), x))
law(
    "comp_as_map",
    "Applying a map to an element is composing with it.",
    Eq((f @ as_map(x))(c), c * f(x)),
)
law("inverse_comp", "Inverting reverses composites.", Eq(inverse(g @ f), inverse(f) @ inverse(g)))
law("inverse_inverse", "Inverting twice gives the map back.", Eq(inverse(inverse(f)), f))
law(
    "comp_eq_id_comm",
    "On one space, a left inverse is a right inverse.",
    Eq(b @ a, V.identity()),
    given=[Eq(a @ b, V.identity())],
)
law(
    "injective_comp",
    "A composite of injective maps is injective.",
    injective(g @ f),
    given=[injective(f), injective(g)],
)
law(
    "surjective_of_right_inverse",
    "A map with a right inverse is surjective.",
    surjective(f),
    given=[Eq(f @ k, W.identity())],
)
law(
    "invertible_of_injective",
    "An injective map of a space to itself is invertible.",
    invertible(a),
    given=[injective(a)],
)
law("trace_comp_comm", "The trace is cyclic.", Eq(trace(k @ f), trace(f @ k)))
law(
    "trace_conj",
    "The trace does not depend on a basis.",
    Eq(trace(f @ a @ inverse(f)), trace(a)),
)
law(
    "trace_eq_rank_of_idempotent",
    "The trace of a projection is its rank.",
    Eq(trace(a), a.rank),
    given=[Eq(a @ a, a)],
)

"""Linear maps form a category in which maps can be added, inverted and traced."""

from gelfand import (
    Eq,
    Hom,
    R,
    Space,
    all_of,
    as_map,
    injective,
    inverse,
    invertible,
    lies_in,
    surjective,
    trace,
)
from gelfand.laws.law import Topic

topic = Topic("Linear maps")
law, define = topic.law, topic.define

U, V, W, X = Space("U"), Space("V"), Space("W"), Space("X")
e, f, f2 = Hom(U, V).symbol("e"), Hom(V, W).symbol("f"), Hom(V, W).symbol("f₂")
g, k = Hom(W, X).symbol("g"), Hom(W, V).symbol("k")
a, b = Hom(V, V).symbol("a"), Hom(V, V).symbol("b")
x, y, z, c, d = V.symbol("x"), V.symbol("y"), V.symbol("z"), R.symbol("c"), R.symbol("d")
g2, e2, u = Hom(W, X).symbol("g₂"), Hom(U, V).symbol("e₂"), U.symbol("u")
line, line2 = Hom(R, V).symbol("l"), Hom(R, V).symbol("l₂")

define(
    "vector_space",
    "Vectors add and scale as numbers do.",
    all_of(
        Eq(x + y, y + x),
        Eq((x + y) + z, x + (y + z)),
        Eq(x - x, 0),
        Eq(c * (d * x), (c * d) * x),
        Eq(1 * x, x),
    ),
)
define(
    "linearity",
    "Values, composites and multiples are linear in each of their two parts.",
    all_of(
        Eq(f(c * x + y), c * f(x) + f(y)),
        Eq((c * f + f2)(x), c * f(x) + f2(x)),
        Eq(g @ (c * f + f2), c * (g @ f) + g @ f2),
        Eq((c * f + f2) @ e, c * (f @ e) + f2 @ e),
        Eq((c + d) * (x + y), c * x + c * y + d * x + d * y),
    ),
)
define("composition", "A composite applies one map and then the other.", Eq((g @ f)(x), g(f(x))))
define(
    "identity",
    "The identity changes nothing.",
    all_of(Eq(V.identity()(x), x), Eq(W.identity() @ f @ V.identity(), f)),
)
law("id_comp", "The identity changes nothing after a map.", Eq(W.identity() @ f, f))
law("comp_id", "The identity changes nothing before a map.", Eq(f @ V.identity(), f))
define("comp_assoc", "Composition is associative.", Eq(g @ (e >> f), (f >> g) @ e))
define("then_eq_comp", "The semicolon composes from left to right.", Eq(f >> g, g @ f))
law("map_add", "A linear map keeps sums.", Eq(f(x + y), f(x) + f(y)))
law("map_smul", "A linear map keeps multiples.", Eq(f(c * x), c * f(x)))
law("comp_add", "Composition distributes over sums.", Eq(g @ (f + f2), g @ f + g @ f2))
define("as_map_one", "An element is a map from ℝ, which takes 1 to it.", Eq(as_map(x)(1), x))
law(
    "comp_as_map",
    "Applying a map to an element is composing with it.",
    Eq((f @ as_map(x))(c), c * f(x)),
)
law(
    "eq_of_apply_one",
    "A map from ℝ is known by its value at 1.",
    Eq(line, line2),
    given=[Eq(line(1), line2(1))],
)
law(
    "as_map_linear",
    "That map depends linearly on the element.",
    Eq(as_map(c * x + y), c * as_map(x) + as_map(y)),
    via=[Eq(as_map(c * x + y)(1), (c * as_map(x) + as_map(y))(1))],
)
law(
    "as_map_map",
    "A value is a composite.",
    Eq(f @ as_map(x), as_map(f(x))),
    via=[Eq((f @ as_map(x))(1), as_map(f(x))(1))],
)
define("mul_div_cancel", "Division undoes multiplication.", Eq(c * (1 / c), 1))
law(
    "eq_zero_of_smul_eq_zero",
    "A scalar other than zero cancels.",
    Eq(x, 0),
    given=[Eq(c * x, 0), invertible(c)],
)
define("inverse_comp_self", "The inverse undoes its map.", Eq(inverse(f) @ f, V.identity()))
define("self_comp_inverse", "A map undoes its inverse.", Eq(f @ inverse(f), W.identity()))
law(
    "inverse_unique",
    "Only the inverse undoes a map.",
    Eq(k, inverse(f)),
    given=[Eq(k @ f, V.identity())],
)
law(
    "inverse_unique_right",
    "A map undoes only its inverse.",
    Eq(k, inverse(f)),
    given=[Eq(f @ k, W.identity())],
)
law(
    "inverse_comp",
    "Inverting reverses composites.",
    Eq(inverse(g @ f), inverse(f) @ inverse(g)),
    via=[Eq(inverse(f) @ inverse(g) @ g @ f, V.identity())],
)
law("inverse_inverse", "Inverting twice gives the map back.", Eq(inverse(inverse(f)), f))
define("mem_image", "The image holds the values.", lies_in(f(x), f.image))
law(
    "eq_zero_of_injective",
    "An injective map kills only zero.",
    Eq(x, 0),
    given=[injective(f), Eq(f(x), 0)],
)
law(
    "injective_cancel_apply",
    "It takes different vectors to different vectors.",
    Eq(x, y),
    given=[injective(f), Eq(f(x), f(y))],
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
    "injective_of_left_inverse",
    "A map with a left inverse is injective.",
    injective(f),
    given=[Eq(k @ f, V.identity())],
)
law(
    "surjective_comp",
    "A composite of surjective maps is surjective.",
    surjective(g @ f),
    given=[surjective(f), surjective(g)],
)
law("invertible_inverse", "An inverse is invertible.", invertible(inverse(f)))
law(
    "invertible_comp",
    "So is a composite of invertible maps.",
    invertible(g @ f),
    given=[invertible(f), invertible(g)],
)
law(
    "injective_cancel",
    "An injective map cancels on the left.",
    Eq(e, e2),
    given=[injective(f), Eq(f @ e, f @ e2)],
    via=[Eq(f(e(u)), f(e2(u)))],
)
law(
    "surjective_cancel",
    "A surjective map cancels on the right.",
    Eq(g, g2),
    given=[surjective(f), Eq(g @ f, g2 @ f)],
)
define(
    "trace_id",
    "The trace of the identity is the dimension. Only the trace has this and the next two.",
    Eq(trace(V.identity()), V.dim),
)
define("trace_linear", "The trace is linear.", Eq(trace(c * a + b), c * trace(a) + trace(b)))
define("trace_comp_comm", "The trace is cyclic.", Eq(trace(k @ f), trace(f @ k)))
law(
    "trace_conj",
    "The trace does not depend on a basis.",
    Eq(trace(f @ a @ inverse(f)), trace(a)),
)

"""The kinds of claim, and the claim that belongs to a seed."""

from dataclasses import replace
from itertools import combinations

from proof.soundness import entries
from proof.soundness.instances import Sampler
from proof.soundness.isomorphisms import isomorphisms
from proof.soundness.reals import as_typed
from proof.soundness.spaces import E1, E2, G2, Hom, R, U, V, W
from proof.soundness.syntax import claim, is_ordered, nodes, op
from proof.soundness.terms import Terms, mutated, weakened
from proof.soundness.theorems import THEOREMS

NEED_A_METRIC = {
    *("inner", "norm", "adjoint", "pinv", "sqrt", "flat", "perp", "projection"),
    *("Le", "Lt", "self_adjoint", "semidefinite", "definite"),
}


def theorems(pick):
    """A theorem with a term for one of its symbols, or on particular spaces."""
    drawn = pick.choice(THEOREMS)
    symbols = [term for term in nodes(*drawn.statements) if term.op == "symbol"]
    if symbols and pick.random() < 0.6:
        target = pick.choice(symbols)
        drawn = drawn.rewritten({target: Terms(pick, [V, W]).term(target.type, 1)})
    return _specialized(drawn, pick)


def near_misses(pick):
    """A theorem with a hypothesis dropped or a part changed."""
    drawn = pick.choice(THEOREMS)
    if drawn.given and pick.random() < 0.4:
        return _specialized(weakened(drawn, pick), pick)
    return _specialized(mutated(drawn, pick), pick)


def _specialized(drawn, pick):
    if pick.random() < 0.7:
        return drawn
    return drawn.rewritten(spaces={pick.choice([V, W]): pick.choice([U, V, E1, E2, G2])})


def coincidences(pick):
    """Two random terms that agree at one small instance, or failing that any two."""
    terms = Terms(pick, pick.choice([[V], [V], [V, W], [V, G2]]))
    A, B = terms.space(), terms.space()
    space = pick.choice([R, A, Hom(A, A), Hom(A, B)])
    found = {str(t): t for t in (terms.term(space, pick.choice([0, 1, 1, 2])) for _ in range(6))}
    equations = [op.Eq(*pair) for pair in combinations([*found.values(), op.zero(A=space)], 2)]
    anything = claim(op.Eq(sum(found.values(), op.zero(A=space)), 0))
    at = next(Sampler(anything, pick).instances(as_typed, 3, dimensions=(1, 2)), None)
    x, y = pick.choice([e for e in equations if at and at.truth(e)] or equations).args
    s, t = pick.choice(equations).args
    claims, given = [op.Eq(x, y)] * 3, [op.Eq(s, t), op.Eq(s, 0), op.Eq(op.inner(s, t), 0)]
    if space.name == "Hom":
        claims += [op.included(op.image(x), op.image(y)), op.Le(op.rank(x), op.rank(y))]
        given += [op.injective(s), op.surjective(s), op.included(op.kernel(s), op.kernel(t))]
    if is_ordered(space):
        claims.append(op.Le(x, y))
        given.append(op.Le(t, s))
    return claim(pick.choice(claims), *pick.sample(given, pick.choice([0, 0, 1])))


# Seeds take their turns through this list.
FAMILIES = [
    *[theorems] * 3,
    *[near_misses] * 3,
    coincidences,
    *[entries.floats] * 2,
    *[entries.constants] * 2,
    *[entries.symbols] * 2,
    *[entries.ranks] * 3,
    *[isomorphisms] * 2,
]


def family_of(seed):
    return FAMILIES[seed % len(FAMILIES)]


def draw(seed, pick):
    """A claim. One that needs no inner product is often stated without."""
    drawn = family_of(seed)(pick)
    needed = any(term.op in NEED_A_METRIC for term in nodes(*drawn.statements))
    return replace(drawn, euclidean=needed or pick.random() < 0.5)

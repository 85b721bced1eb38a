"""Random claims that are often true and often nearly so, and the test of a proof on instances.

Claims go straight to the search and the checker. `prove` would refute most false ones first, and
so hide an unsound rule. Every proved one is then evaluated exactly, through `subs`.
"""

import random
import sys
from collections import Counter

import numpy as np
from expressions import World
from proof import exercises

import gelfand as gf
from gelfand.core.written import Written, arguments
from gelfand.proof.refute.instances import Instances
from gelfand.proof.search.strategy import Search
from gelfand.proof.statements.certificates import task_of
from gelfand.walk import fold, postorder

THEOREMS = list(exercises.TRUE.values())
_EXCHANGES = [
    (gf.inverse, gf.pinv, gf.adjoint),
    (gf.injective, gf.surjective, gf.invertible),
    (gf.positive_definite, gf.positive_semidefinite, gf.self_adjoint),
    (gf.Eq, gf.Le, gf.Lt),
    (gf.image, gf.kernel),
]


def weakened(pick):
    """A theorem with one hypothesis dropped, and perhaps one more change."""
    theorem = pick.choice([t for t in THEOREMS if t.given])
    given = list(theorem.given)
    given.pop(pick.randrange(len(given)))
    statement = gf.implies(given, theorem.claim)
    return _changed(statement, pick) if pick.random() < 0.7 else statement


def mutated(pick):
    """A theorem with one or two of its parts changed."""
    statement = _changed(pick.choice(THEOREMS), pick)
    return _changed(statement, pick) if pick.random() < 0.3 else statement


def _variants(node, peers, pick):
    operation, args = node.origin[:2]
    yield lambda: operation(*args[::-1])
    for family in _EXCHANGES:
        if operation in family:
            yield lambda family=family: pick.choice(family)(*args)
    if isinstance(node, gf.Vector):
        yield lambda: pick.choice(
            [p for p in peers if p.space is node.space or p.space == node.space]
        )
        yield lambda: pick.choice([-1, 2, 0]) * node
        yield lambda: pick.choice([gf.adjoint, gf.pinv, gf.sqrt, lambda f: f @ f])(node)


def _changed(statement, pick):
    nodes = [n for n in postorder(statement, arguments) if isinstance(n, Written) and n.origin]
    peers = [n for n in nodes if isinstance(n, gf.Vector)]
    targets = [n for n in nodes if isinstance(n, gf.Vector | gf.Subspace | gf.Statement)]
    for _ in range(100):
        target = pick.choice(targets)
        variant = pick.choice(list(_variants(target, peers, pick)))

        def rebuilt(node, parts, target=target, variant=variant):
            if node is target:
                return variant()
            if all(a is b for a, b in zip(parts, arguments(node), strict=True)):
                return node
            return tuple(parts) if isinstance(node, tuple) else node.origin.operation(*parts)

        try:
            result = fold(statement, arguments, rebuilt)
        except (TypeError, ValueError, AttributeError, ArithmeticError):
            continue
        if isinstance(result, gf.Statement):
            return result
    return statement


class _Reusing(World):
    """A world with few symbols, so that two expressions often agree."""

    def __init__(self, seed):
        super().__init__(seed, symbolic=seed % 4 > 0)
        self.spaces = self.spaces[: self.random.choice([1, 2, 2])]
        self.drawn = {}

    def symbol(self, space):
        key = (space, self.random.random() < 0.2)
        if key not in self.drawn:
            self.drawn[key] = super().symbol(space)
        return self.drawn[key]


def coincidence(pick):
    """Two expressions that agree at one small point, or failing that a relation between two."""
    world = _Reusing(pick.getrandbits(32))
    space = pick.choice(
        [gf.R, world.space(), gf.Hom(*[world.space()] * 2), gf.Hom(world.space(), world.space())]
    )
    found = [world.vector(space, pick.choice([0, 1, 1, 2])) for _ in range(6)]
    pairs = [
        (u, v, np.allclose(a, b))
        for k, (u, a) in enumerate(found)
        for v, b in found[:k]
        if u is not v
    ]
    agreeing = [pair for pair in pairs if pair[2]]
    (u, v, _), (s, t, _) = pick.choice(agreeing or pairs), pick.choice(pairs)
    claims, given = [gf.Eq(u, v)] * 2, [gf.Eq(s, t), gf.Eq(s, 0), gf.Eq(gf.inner(s, t), 0)]
    if isinstance(space, gf.Hom):
        claims += [gf.included(u.image, v.image), gf.Le(u.rank, v.rank), gf.injective(u)]
        given += [gf.injective(s), gf.surjective(s), gf.included(s.kernel, t.kernel)]
    if space == gf.R or (isinstance(space, gf.Hom) and space.domain == space.codomain):
        claims += [gf.Le(u, v), gf.positive_semidefinite(u)]
        given += [gf.positive_definite(s), gf.Le(s, t)]
    return gf.implies(pick.sample(given, pick.choice([0, 1, 1, 2])), pick.choice(claims))


def proof_of(statement, rounds=1, work=12_000):
    """A proof that the checker accepts, or None. A proof that it rejects is an error."""
    task = task_of(statement)
    try:
        proof = Search(task.problem(), work).attempt(rounds)
    except gf.TooLarge:
        return None
    if proof:
        task.check(proof)
    return proof


def on_instances(statement, seed):
    """How many exact instances confirm a statement. One that contradicts it is an error."""
    given = [c for s in statement.given for c in s.relations]
    confirmed = 0
    for sizes in ((0, 1), (0, 1, 2), (2, 3)):
        suspects = Instances((statement,), given, statement.relations, seed).draw(300, sizes)
        anywhere = Instances((statement,), given, seed=seed).draw(200, sizes)
        for values in [*suspects, *anywhere]:
            try:
                instance = statement.subs(values)
            except gf.GelfandError:
                continue  # a written term is undefined there
            assert instance.on_data() is not False, f"proved, but false: {statement} at {values}"
            confirmed += bool(instance.claim.on_data())
    return confirmed


def campaign(seeds):
    """Counts of the claims, of those proved, and of the exact instances that confirm them."""
    counts = Counter()
    for seed in seeds:
        pick = random.Random(seed)
        try:
            statement = (weakened, mutated, coincidence)[seed % 3](pick)
        except (gf.TooLarge, gf.Undecided, IndexError):
            continue
        counts["claims"] += 1
        if proof_of(statement):
            counts["proved"] += 1
            counts["instances"] += on_instances(statement, seed)
    return counts


if __name__ == "__main__":
    print(dict(campaign(range(*map(int, sys.argv[1:])))))

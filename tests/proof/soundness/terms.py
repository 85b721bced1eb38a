"""Random terms of a given type, and small changes to a claim."""

from contextlib import suppress
from dataclasses import replace

from proof.soundness.spaces import TWO, Dual, Hom, Power, R, Sum, Tensor, filled, fits, n
from proof.soundness.syntax import SIGNATURES, IllTyped, make, nodes, op, symbol

# These need data, a metric, or spaces that match, and are drawn only where that is seen to.
SPECIAL = {"det", "size", "zero", "isomorphism", "inner_under", "projection_under"}
# These are often undefined, or hard for the prover.
RARE = {"divide", "inverse", "root", "sqrt", "norm", "meet", "join", "rank", "dim", "last"}

EXCHANGES = [
    ("inverse", "pinv", "adjoint"),
    ("injective", "surjective", "invertible"),
    ("definite", "semidefinite", "self_adjoint"),
    ("Eq", "Le", "Lt"),
    ("same", "included"),
    ("image", "kernel"),
    ("join", "meet"),
    ("add", "subtract"),
    ("trace", "rank"),
]


class Terms:
    """Terms over a few spaces and few symbols, so that two of them often agree."""

    def __init__(self, pick, spaces):
        self.pick, self.spaces, self.symbols = pick, spaces, {}

    def space(self, compound=0.2):
        A, B = self.pick.choices([*self.spaces, *self.spaces, R], k=2)
        made = [Hom(A, B), Tensor(A, B), Sum(A, B), Power(A, n), Power(A, TWO), Dual(A)]
        return self.pick.choice(made) if self.pick.random() < compound else A

    def symbol(self, space):
        key = (space, self.pick.random() < 0.25)
        return self.symbols.setdefault(key, symbol(f"s{len(self.symbols)}", space))

    def term(self, wanted, depth):
        if depth <= 0 and wanted.name != "Subspace":
            return self.symbol(wanted)
        names = ["image", "kernel"] if depth <= 0 else [k for k in SIGNATURES if k not in SPECIAL]
        names = [name for name in names if fits(SIGNATURES[name][-1], wanted, {})]
        (name,) = self.pick.choices(names, [1 if name in RARE else 5 for name in names])
        *patterns, result = SIGNATURES[name]
        letters = {letter: self.space(0.1) for letter in "ABCD"} | {"N": n}
        fits(result, wanted, needed := {})
        args = [self.term(filled(p, letters | needed), depth - 1) for p in patterns]
        return make(name, *args, **needed)


def mutated(claim, pick):
    """The claim with one of its parts changed."""
    parts = nodes(*claim.statements)
    for _ in range(50):
        target = pick.choice(parts)
        with suppress(IllTyped):
            changed = pick.choice(list(_variants(target, parts, pick)))()
            if changed.type == target.type and str(changed) != str(target):
                return claim.rewritten({target: changed})
    return claim


def _variants(term, peers, pick):
    if len(term.args) == 2 and term.op not in ("Eq", "same"):
        yield lambda: make(term.op, *term.args[::-1])
    for family in EXCHANGES:
        if term.op in family:
            yield lambda family=family: make(pick.choice(family), *term.args)
    yield lambda: pick.choice([peer for peer in peers if peer.type == term.type])
    yield lambda: pick.choice([-1, 2, 0]) * term
    yield lambda: pick.choice([op.adjoint, op.pinv, op.sqrt, lambda f: f @ f])(term)


def weakened(claim, pick):
    """The claim without one of its hypotheses."""
    return replace(claim, given=tuple(pick.sample(claim.given, max(0, len(claim.given) - 1))))

"""Chasing elements: a general element of one subspace is shown to be a member of another."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace

from gelfand.core.constructors import Hom
from gelfand.core.elements import identity
from gelfand.proof.explain.facts import Fact, Role, equal, meaning, member, together
from gelfand.proof.explain.knowledge.context import Context
from gelfand.proof.explain.reading import is_euclidean
from gelfand.proof.explain.syntax import (
    REALS,
    Formula,
    Kind,
    Rational,
    adjoint,
    applied,
    composite,
    difference,
    inner,
    parts,
    terms,
    top,
    total,
    unit,
    zero,
)
from gelfand.proof.explain.tactics.combinations import combination
from gelfand.proof.explain.tactics.goals import Goal
from gelfand.proof.statements import relations
from gelfand.theory import maps, metrics, projections, subspaces

_MEMBERS = 5  # vectors at which an inclusion is tried, those of the goal first
_GUESSES = 6  # expressions that are tried as members of a subspace; each takes a search
_LONGEST_WORD = 4  # maps in a witness that a person would think of
_WORDS = (12, 40, 90)  # how many expressions a witness may be made of, as the effort grows


def chase(goal: Goal) -> Iterator[Fact]:
    """S ⊆ T: take any element of S."""
    if goal.claim.head is relations.included:
        v, let = _any_element(goal, goal.claim.args[0])
        yield from goal.for_all(let, member(v, goal.claim.args[1]))


def _any_element(goal: Goal, S: Formula) -> tuple[Formula, Fact]:
    v, claims, new = goal.context.general(S, goal.claim)
    return v, Fact(together(*claims, member(v, S)), Role.LET, start=member(v, S), new=new)


def pair_with_an_element(goal: Goal) -> Iterator[Fact]:
    """v ∈ S^⊥ or φ ∈ S°: it gives 0 with any element of S."""
    if goal.claim.head is relations.lies_in:
        v, T = goal.claim.args
        if T.head in (projections.perp, subspaces.annihilator) and len(T.args) == 1:
            s, let = _any_element(goal, T.args[0])
            value = inner(v, s) if T.head is projections.perp else applied(v, s)
            yield from goal.for_all(let, equal(value, zero(REALS)))


def give_a_witness(goal: Goal) -> Iterator[Fact]:
    """v ∈ Im f, v ∈ f(S) or v ∈ S + T: write v in that form."""
    if goal.claim.head is not relations.lies_in:
        return
    v, T = goal.claim.args
    if T.head not in (subspaces.image, subspaces.subspace_sum):
        return
    if found := _decomposed(goal, v, _summands(T)):
        pieces = tuple(piece for piece, _ in found)
        claims = [equal(v, total([(piece, 1) for piece in pieces], v.space))]
        claims += [claim for _, own in found for claim in own]
        if facts := goal.prove_all(claims):
            of_an_image = "apply_mem_image" if T.args[1:] else "mem_image"
            law = of_an_image if T.head is subspaces.image else "mem_sup"
            yield replace(goal.so(*facts, law=law), pieces=pieces)


def rewrite_a_member(goal: Goal) -> Iterator[Fact]:
    """v ∈ S, because v equals something that is known to lie there."""
    if goal.claim.head is not relations.lies_in or meaning(goal.claim):
        return
    v, S = goal.claim.args
    if S.head is subspaces.image:  # There a witness is plainer.
        return
    for claim, fact in list(goal.context.known.items()):
        if claim.head is relations.lies_in and claim.args[1] is S:
            same = goal.context.calculator.chain(v, claim.args[0], 0)
            if same:
                yield goal.so(same, fact)


def give_an_inverse(goal: Goal) -> Iterator[Fact]:
    """f : V → V is invertible: some short combination of the problem's maps undoes it."""
    context, law = goal.context, "invertible_of_comp_eq_id"
    if goal.claim.head is not relations.invertible or not context.laws.has(law):
        return
    (f,) = goal.claim.args
    if f.head is Kind.SUM and f.is_map and f.domain is f.codomain:
        words = expressions(context, f.space, _WORDS[goal.effort - 1])
        rows = [_row(context, composite(f, word)) for word in words]
        if found := combination(_row(context, unit(f.domain)), rows):
            back = total([(words[k], c) for k, c in found.items()], f.space)
            if fact := goal.prove(equal(composite(f, back), unit(f.domain))):
                yield goal.so(fact, law=law)


def _summands(T: Formula) -> list[Formula]:
    if T.head is not subspaces.subspace_sum:
        return [T]
    return [S for part in T.args for S in _summands(part)]


def _decomposed(
    goal: Goal, v: Formula, summands: list[Formula]
) -> list[tuple[Formula, list[Formula]]] | None:
    """A piece of v for each summand, with what remains to be shown of it.

    Each is an unknown combination of short expressions, and the conditions on them are linear.
    """
    context = goal.context
    candidates = []
    for k, S in enumerate(summands):
        f, source = _parametrized(S)
        for w in _members(goal, source):
            row = _row(context, applied(f, w))
            for equation in _equations(member(w, source)):
                row |= _row(context, equation, k)
            candidates.append((w.weight, k, w, row))
    candidates.sort(key=lambda candidate: candidate[:2])
    found = combination(_row(context, v), [row for *_, row in candidates])
    if found is None:
        return None
    pieces = []
    for k, S in enumerate(summands):
        f, source = _parametrized(S)
        own = [(candidates[i][2], c) for i, c in found.items() if candidates[i][1] == k]
        w = total(own, source.space)
        if not w.is_zero:
            pieces.append((applied(f, w), [member(w, source)]))
    return pieces or [(zero(v.space), [])]


def _parametrized(S: Formula) -> tuple[Formula, Formula]:
    """f and T with S = f(T)."""
    if S.head is subspaces.image:
        return S.args[0], S.args[1] if S.args[1:] else top(S.args[0].domain)
    return unit(S.space), S


def _equations(claim: Formula) -> list[Formula]:
    """What must be zero for a membership that is given by equations."""
    if claim.head is relations.Eq:
        return [claim.args[0]]
    return [side for part in meaning(claim) or () for side in _equations(part)]


def _row(context: Context, f: Formula, tag: int | None = None) -> dict[Hashable, Rational]:
    """The coefficients of a formula. A tag keeps the conditions on one summand apart."""
    return {(tag, term): c for term, c in terms(context.calculator.normal(f)).items()}


def _members(goal: Goal, S: Formula) -> list[Formula]:
    """Short expressions that lie in S, or that may combine to something that does."""
    found = expressions(goal.context, S.space, _WORDS[min(goal.effort, 3) - 1])
    if S.head in (subspaces.whole, subspaces.kernel):
        return found
    members = [c.args[0] for c in goal.context.known if c.head is relations.lies_in]
    candidates = [w for w in members if w.type is S.space] + found[:_GUESSES]
    return [w for w in dict.fromkeys(candidates) if goal.prove(member(w, S), cost=1)]


def expressions(context: Context, space: Formula, count: int) -> list[Formula]:
    """The shortest elements of a space that the problem's maps and vectors make."""
    compound = (Kind.SUM, Kind.PRODUCT, maps.compose, maps.apply, identity)
    subjects = [f for f in context.subjects if f.head not in compound and not f.is_subspace]
    own = [f for f in subjects if f.is_map]
    adjoints = [adjoint(f) for f in own if is_euclidean(f.space) and f.head is not metrics.adjoint]
    normal = context.calculator.normal
    alphabet = sorted({f for f in own + adjoints if normal(f).weight >= f.weight})
    is_word = space.head is Hom and space.args[1] is not REALS
    vectors = [f for f in subjects if f.type is not REALS and (not f.is_map or f.codomain is REALS)]
    layer = [unit(space.args[0])] if is_word else vectors
    found = list(layer)
    for _ in range(_LONGEST_WORD):
        if is_word:
            longer = [composite(f, w) for w in layer for f in alphabet if f.domain is w.codomain]
        else:
            longer = [applied(f, w) for w in layer for f in alphabet if f.domain is w.type]
        layer = sorted({w for w in longer if not context.calculator.shrunk(w)})[: 2 * count]
        found += layer
        if sum(w.type is space for w in found) >= count:
            break
    return sorted(w for w in found if w.type is space)[:count]


def use_an_inclusion(goal: Goal) -> Iterator[Fact]:
    """With S ⊆ ker f known, a member of S gives an equation. With S ⊆ Im f, it gives a preimage."""
    claim, context = goal.claim, goal.context
    is_wanted = claim.head in (relations.Eq, relations.lies_in) and not claim.args[0].is_subspace
    if not is_wanted or not goal.depth:
        return
    stated = [(c, fact) for c, fact in context.known.items() if fact.role is not Role.SILENT]
    inclusions = [(c, why) for c, why in stated if c.head is relations.included and not meaning(c)]
    subject = difference(*claim.args) if claim.head is relations.Eq else claim.args[0]
    at_hand = [subject, *parts(claim), *context.subjects]
    vectors = [f for f in at_hand if not f.is_subspace and not f.is_zero]
    for inclusion, fact in inclusions:
        S, T = inclusion.args
        ways = _maps_into(S, context)
        values = [applied(f, v) for f in ways for v in vectors if v.type is f.domain]
        fitting = [v for v in dict.fromkeys(vectors + values) if v.type is S.space]
        untried = [v for v in fitting if member(v, T) not in context.known]
        for v in untried[:_MEMBERS]:
            inside = None if member(v, T) is claim else goal.prove(member(v, S), cost=1)
            if inside:
                step = replace(goal, claim=member(v, T)).so(inside, fact)
                if found := goal.prove(claim, context.assuming(step), cost=1):
                    yield found


def _maps_into(S: Formula, context: Context) -> list[Formula]:
    """The maps whose values are worth trying as members of S."""
    if S.head is subspaces.whole:
        return [f for f in context.written if f.is_map and f.head is Kind.LEAF]
    return [S.args[0]] if S.head is subspaces.image else []

"""`simplify` and `expand`: the explainer's calculations, with no goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar, cast

from gelfand.core.vectors import Vector
from gelfand.core.written import arguments
from gelfand.errors import SpaceMismatch, TooLarge
from gelfand.proof.explain.book import the_book
from gelfand.proof.explain.explanation import MAX_PARTS
from gelfand.proof.explain.facts import Fact, Role, within
from gelfand.proof.explain.knowledge.context import Context, context_of
from gelfand.proof.explain.reading import Reader
from gelfand.proof.explain.syllabus import Exhausted
from gelfand.proof.explain.syntax import Formula, bottom, formula, top
from gelfand.proof.explain.tactics.search import proofs
from gelfand.proof.explain.writing import Writer
from gelfand.proof.statements.decide import follows
from gelfand.proof.statements.relations import Eq, Statement, implies, listed, require_statement
from gelfand.theory import subspaces
from gelfand.theory.subspaces import Subspace
from gelfand.walk import postorder

Simplified = TypeVar("Simplified", bound="Vector[Any] | Subspace[Any]")
Hypotheses: TypeAlias = Statement | Iterable[Statement]


def simplify(expression: Simplified, given: Hypotheses = ()) -> Simplified:
    """The shortest form found of a vector, a map, a scalar or a subspace, checked to be equal.

    >>> V, W = gf.Space("V"), gf.Space("W")
    >>> f, P, x = gf.Hom(V, W).symbol("f"), gf.Hom(V, V).symbol("P"), V.symbol("x")
    >>> gf.simplify(gf.hat(x, W)(f))
    f(x) ∈ W
    >>> gf.simplify((V.identity() - P) ** 3, given=gf.Eq(P @ P, P))
    1_V − P : V → V
    """
    return _calculated(expression, given, _shortest_first, "simplify")


def expand(expression: Simplified, given: Hypotheses = ()) -> Simplified:
    """The same, multiplied out. Under hypotheses, each term is simplified too.

    >>> V = gf.Euclidean("V")
    >>> f, g = gf.Hom(V, V).symbol("f"), gf.Hom(V, V).symbol("g")
    >>> gf.expand(gf.adjoint(f @ (f + g)))
    f† ∘ f† + g† ∘ f† : V → V
    """
    hypotheses = listed(given, "`given`")
    method = partial(_multiplied_out, is_reduced=bool(hypotheses))
    return _calculated(expression, hypotheses, method, "expand")


def _calculated(
    expression: Simplified,
    given: Hypotheses,
    method: Callable[[Formula, Context], list[Formula]],
    user: str,
) -> Simplified:
    """The first of a method's results that the checker accepts, or else the expression itself."""
    hypotheses = [require_statement(s, "a hypothesis") for s in listed(given, "`given`")]
    if isinstance(expression, int):  # a rank or a dimension that is known
        return expression
    if not isinstance(expression, Vector | Subspace):
        raise SpaceMismatch(
            f"{user} takes a vector, map, scalar or subspace, not {type(expression).__name__}. "
            f"For SymPy's expressions there is sympy.{user}."
        )
    whole = (expression, *hypotheses)
    if sum(1 for _ in postorder(whole, arguments)) > MAX_PARTS:
        raise TooLarge(
            f"{user} takes expressions of up to {MAX_PARTS} parts; name or simplify parts"
        )
    reader = Reader()
    reader.declare(whole)
    start, facts = reader(expression), [Fact(reader(s), Role.HYPOTHESIS) for s in hypotheses]
    writer = Writer(reader)
    writer.names |= reader.names
    with suppress(Exhausted):
        for found in method(start, context_of(reader, facts, [start], len(the_book().places))):
            result: Any = writer.value(found)
            if follows(implies(hypotheses, Eq(cast(Any, expression), result))):
                return cast(Simplified, result)
    return expression


def _shortest_first(f: Formula, context: Context) -> list[Formula]:
    found = [f]
    with suppress(Exhausted):
        found += [link.result for link in context.calculator.shrunk(f)[-1:]]
        found.append(_simplest(found[-1], context))
    return sorted(set(found))


def _simplest(f: Formula, context: Context) -> Formula:
    """From the inside out, each part in its lightest form."""
    args = [_simplest(arg, context) if arg.type else arg for arg in f.args]
    f = formula(f.head, args, f.type, f.label)
    if f.is_subspace:
        return min(_least_subspace(S, context) for S in {f, min(context.calculator.forms(f))})
    expanded = context.laws.expanded(f).result
    lighter = context.calculator.descent(expanded, 1, to_zero=False)[0]
    return min(f, lighter, context.calculator.normal(lighter))


def _least_subspace(S: Formula, context: Context) -> Formula:
    """0, the whole space, or the part of a sum or an intersection that makes the other needless."""
    claims = {bottom(S.space): within(S, bottom(S.space)), top(S.space): within(top(S.space), S)}
    if S.head in (subspaces.subspace_sum, subspaces.intersection):
        for T, other in (S.args, S.args[::-1]):
            claims[T] = within(other, T) if S.head is subspaces.subspace_sum else within(T, other)
    return next(
        (T for T, claim in claims.items() if proofs(claim, context, passes=3)),
        S,
    )


def _multiplied_out(f: Formula, context: Context, is_reduced: bool) -> list[Formula]:
    def spread(f: Formula) -> Formula:
        f = formula(f.head, [spread(arg) if arg.type else arg for arg in f.args], f.type, f.label)
        while (tidy := context.calculator.tidied(f, is_unfolded=True).result) is not f:
            f = tidy
        return f

    plain = spread(f)
    return [
        *([context.calculator.normal(plain)] if is_reduced and not f.is_subspace else []),
        plain,
    ]

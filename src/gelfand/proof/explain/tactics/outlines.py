"""Following an outline: the lemmas that a law or a user suggests, each proved in its turn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from gelfand.proof.explain.facts import Fact, Role, stated
from gelfand.proof.explain.knowledge.context import Context
from gelfand.proof.explain.matching import Binding, variables
from gelfand.proof.explain.reading import Name
from gelfand.proof.explain.syntax import Formula, Kind, made, parts, replaced
from gelfand.proof.statements import relations


def followed(
    context: Context,
    prove: Callable[[Formula, Context], Fact | None],
    elements: Sequence[Formula] = (),
) -> Context:
    """The context with those lemmas that can be proved, once these general elements are at hand."""
    values = _assigned(context.outline, elements)
    outline, waiting = context.outline, []
    for step in outline:
        lemma = replaced(step, values)
        if _is_a_definition(lemma):
            values[step.args[0]] = name = _letter(lemma.args[0], context)
            context = context.assuming(Fact(replaced(step, values), Role.CHOICE, new=(name,)))
        elif variables(lemma):
            waiting.append(lemma)
        elif fact := _proof_of(lemma, context, prove):
            context = context.assuming(fact, lemma)
    return context.following(waiting) if outline else context


def _proof_of(
    lemma: Formula, context: Context, prove: Callable[[Formula, Context], Fact | None]
) -> Fact | None:
    is_defined = context.existence(lemma) is not None
    fact = prove(lemma, context.following([], lemma)) if is_defined else None
    if fact is None or fact.role is Role.HYPOTHESIS:
        return fact
    return replace(stated(fact, lemma), is_suggested=True)


def _is_a_definition(lemma: Formula) -> bool:
    """Whether it says that a new symbol is something known."""
    is_named = lemma.head is relations.Eq and lemma.args[0].head is Kind.VARIABLE
    return is_named and not lemma.args[1].is_zero and not variables(lemma.args[1])


def _letter(variable: Formula, context: Context) -> Formula:
    assert isinstance(variable.label, Name)
    if variable.label.text in context.laws.names:
        return context.fresh(variable.space)
    return made(Kind.LEAF, type=variable.type, label=variable.label)


def _assigned(outline: Sequence[Formula], elements: Sequence[Formula]) -> Binding:
    """Each element is the first variable of its space, of those that no equation names."""
    equations = [step.args for step in outline if step.head is relations.Eq]
    named = {left for left, right in equations if not right.is_zero}
    free = [f for f in parts(*outline) if f.head is Kind.VARIABLE and f not in named]
    values: Binding = {}
    for element in elements:
        fitting = [v for v in free if v.type is element.type and v not in values]
        if fitting:
            values[fitting[0]] = element
    return values

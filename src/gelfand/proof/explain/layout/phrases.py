"""How each kind of fact is said."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from gelfand.printing.notation import Level, Notation, Template, infix, joined_up, words
from gelfand.proof.explain.book import conjuncts
from gelfand.proof.explain.facts import Fact, Role
from gelfand.proof.explain.reading import Reader
from gelfand.proof.explain.syntax import Formula, Head, parts
from gelfand.proof.explain.writing import Writer
from gelfand.proof.statements import relations
from gelfand.theory import quotients, subspaces

_IN = Notation(" ∈ ", r" \in ")
_SUM = infix("+", "+", Level.SUM, Level.PRODUCT)  # with each summand in sight
_WIDE = 100  # characters of a conjunction that is not worth saying again
_TYPED = Template("{0} : {1} → {2}", r"{0} \colon {1} \to {2}")
_CANONICAL: dict[Head, str] = {
    quotients.quotient_map: "quotient map",
    subspaces.inclusion: "inclusion",
}
_LIST = Template("{all}", "{all}")


def sentence(fact: Fact, write: Callable[[Formula], Notation], is_conclusion: bool) -> Notation:
    """A fact that is no calculation."""

    def listed(formulas: Iterable[Formula]) -> Notation:
        return _LIST(*map(write, formulas))

    def typed(symbols: Iterable[Formula]) -> list[Notation]:
        return [joined_up(write(v), _IN, write(v.space)) for v in symbols]

    match fact.role:
        case Role.IMPLIED:
            return joined_up(words("we assume that "), write(fact.claim))
        case Role.CHOICE if not fact.reasons:
            return joined_up(words("let "), write(fact.claim))
        case Role.CHOICE:
            return joined_up(words("choose "), listed(fact.new), words(" with "), write(fact.claim))
        case Role.LET if fact.start is None or fact.start.args[1].head is subspaces.whole:
            return joined_up(words("let "), _LIST(*typed(fact.new)))
        case Role.LET if fact.start and fact.start.args[0] in fact.new:
            return joined_up(words("let "), write(fact.start))
        case Role.LET if fact.start:
            assumed = [c for c in conjuncts(fact.claim) if c.args[0] is not fact.start.args[0]]
            free = [v for v in fact.new if all(c.args[0] is not v for c in assumed)]
            where = _LIST(*typed(free), *map(write, assumed))
            return joined_up(words("take any "), write(fact.start), words(", with "), where)
    if fact.claim.head is relations.all_of and len(write(fact.claim).text) > _WIDE:
        return words("so each part holds")
    said = _membership(fact, write) if fact.pieces else write(fact.claim)
    if fact.closes and fact.claim.head is relations.Eq and not _is_pointwise(fact.claim.args[0]):
        said = joined_up(said, words(", as "), listed(fact.closes[0].new), words(" is arbitrary"))
    return joined_up(words("so "), said) if is_conclusion else said


def introductions(shown: Sequence[Formula], reader: Reader, writer: Writer) -> Iterator[Notation]:
    """What π and ι are, where the statement does not have them."""
    for f in parts(*shown):
        if f.head in _CANONICAL and f not in reader.written:
            typed = _TYPED(*(writer(g).notation for g in (f, f.domain, f.codomain)))
            yield joined_up(words("let "), typed, words(f" be the {_CANONICAL[f.head]}"))


def _membership(fact: Fact, write: Callable[[Formula], Notation]) -> Notation:
    """v = s + t ∈ S + T."""
    v, T = map(write, fact.claim.args)
    pieces = list(map(write, fact.pieces))
    whole = _SUM(*pieces) if pieces[1:] else pieces[0]
    is_same = fact.pieces == fact.claim.args[:1] or v.text == whole.text
    return joined_up(whole if is_same else joined_up(v, " = ", whole), _IN, T)


def _is_pointwise(f: Formula) -> bool:
    """Maps and subspaces are equal if their elements say so. For vectors that is a step."""
    return f.is_map or f.is_subspace

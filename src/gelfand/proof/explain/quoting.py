"""Whether a proof only quotes a law, which would then be better proved in its place."""

from __future__ import annotations

from gelfand.proof.explain.book import the_book
from gelfand.proof.explain.facts import Fact, Role, is_routine
from gelfand.proof.explain.syntax import Kind
from gelfand.proof.statements import relations
from gelfand.theory import subspaces

_QUOTING = 4  # lines, up to which a proof with one law in it only quotes that law
_CONVERSIONS = {"norm_le_norm", "norm_eq_norm"}  # laws that only put a claim in other words


def quoted_laws(proof: Fact, is_first: bool) -> list[Fact]:
    """The law that does all the work of a proof, or that of each part of a conjunction.

    The proof `is_first` if it does not already stand in the place of a quoted law.
    """
    if proof.claim.head is relations.all_of and not proof.law:
        return [fact for part in proof.reasons for fact in quoted_laws(part, is_first)]
    book, facts = the_book(), list(proof.proof)
    if is_first and proof.law and book.outlines[proof.law] and is_a_renaming(proof):
        return [proof]
    cited = [f for f in facts if f.law and f.law not in book.definitions | _CONVERSIONS]
    cited = [f for f in cited if not is_routine(f.law)] or cited
    if len({fact.law for fact in cited}) != 1:
        return []
    law, lines = cited[0], sum(len(fact.chain) or 1 for fact in facts if fact.is_shown)
    if not law.reasons and any(fact.role is Role.HYPOTHESIS for fact in facts):
        return []  # The hypotheses do some of the work.
    if law.law in book.common_names or is_routine(law.law):  # A tool may well be used just once.
        is_restated = lines == 1 or (lines == 2 and proof.claim.head is law.claim.head)
        return [law] if is_restated and is_a_renaming(law) else []
    hides_an_idea = bool(book.outlines[law.law]) or (is_first and is_a_renaming(law))
    most = _QUOTING if hides_an_idea else 1
    return [law] if lines <= most else []


def is_a_renaming(instance: Fact) -> bool:
    """Whether a law is used as it stands. A general subspace is an image or a kernel."""
    bound = instance.bound or {}
    values = [f for v, f in bound.items() if v.type]
    bare = [f.args[0] if f.head in (subspaces.image, subspaces.kernel) else f for f in values]
    is_plain = all(f.head is Kind.LEAF for f in bare or bound.values())
    return is_plain and len(set(values)) == len(values)

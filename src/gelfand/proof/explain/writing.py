"""From formulas back to spaces, vectors and statements, in the user's own words where they fit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import groupby
from typing import Any

from gelfand.core import arithmetic, scalars
from gelfand.core.checks import as_scalar
from gelfand.core.constructors import Power
from gelfand.core.operations import Operation, as_written
from gelfand.core.vectors import Vector
from gelfand.core.written import Written
from gelfand.linear import sequences
from gelfand.proof.explain.reading import Given, Name, Reader
from gelfand.proof.explain.syntax import ONE, REALS, Formula, Head, Kind, letters, product, terms
from gelfand.proof.statements import relations
from gelfand.proof.statements.relations import Statement
from gelfand.theory import gelfand, maps, metrics, subspaces, sums

ARITHMETIC = (Kind.SUM, Kind.PRODUCT, maps.compose, maps.apply)

# The operations that take a count, which must be a number and no element of ℝ.
_COUNTED: tuple[Head, ...] = (Power, sums.injection, sums.component, sums.entrywise, sums.repeat)
_COUNTED += (gelfand.power_functor, gelfand.design_transform, sequences.entry)


class Writer:
    """It builds each formula with the library's operations, which check its types once more."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._built: dict[Formula, Any] = {}
        self.names: dict[Formula, Written] = {}
        """What is called by a name wherever it is a letter or an argument."""
        used = reader.operations
        self._composes_rightwards = maps.then in used and maps.compose not in used
        self._has_norms, self.has_powers = metrics.norm in used, scalars.power in used

    def value(self, f: Formula) -> Any:
        """A vector or a subspace, by its name if it has one."""
        return self._operand(f) if f in self.names or f.is_subspace else self._vector(f)

    def __call__(self, f: Formula) -> Any:
        if f.head not in ARITHMETIC and f in self.names:
            return self.names[f]
        if f not in self._built:
            self._built[f] = self.spelled(f)
        return self._built[f]

    def spelled(self, f: Formula) -> Any:
        """With no name for the whole of it."""
        match f.head:
            case Kind.LEAF:
                return self._leaf(f)
            case Kind.SUM:
                return self._sum(f)
            case Kind.PRODUCT:
                return self._product(f)
            case Kind.RECIPROCAL:
                return as_written(arithmetic.divide, as_scalar(1), self._operand(f.args[0]))
            case Kind.EXPLICIT:
                return self(f.args[0])
            case Kind.BOTTOM:
                return subspaces.bottom(self(f.space))
            case maps.compose:
                return self._word(f.args)
            case maps.apply:
                word, x = letters(f.args[0]), self(f.args[1])
                # f(g(v)) is easier to read than (f ∘ g)(v), but more brackets are not.
                in_turn = [self._word(word)] if len(word) > 2 else map(self, reversed(word))
                for g in in_turn:
                    x = as_written(maps.apply, g, x)
                return x
            case subspaces.dim if f.args[0].head is subspaces.image and len(f.args[0].args) == 1:
                return maps.rank(self._operand(f.args[0].args[0]))
            case metrics.inner if self._has_norms and f.args[1:] == f.args[:1]:
                return as_written(scalars.power, metrics.norm(self._operand(f.args[0])), 2)
            case metrics.inner | maps.trace | metrics.adjoint | maps.dual_map:
                return self._call(f.head, list(map(self, f.args)))
        is_counted = f.head in _COUNTED or not f.type
        args = [
            self._count(a) if is_counted and a.type is REALS else self._operand(a) for a in f.args
        ]
        return self._call(f.head, args)

    def _call(self, head: Any, args: list[Any]) -> Any:
        return as_written(head, *args) if isinstance(head, Operation) else head(*args)

    def _operand(self, f: Formula) -> Any:
        return self.names[f] if f in self.names else self(f)

    def _count(self, f: Formula) -> Any:
        found = self(f)
        is_number = isinstance(found, Vector) and found.term.facts.concrete
        return found.as_entry() if is_number else found

    def _leaf(self, f: Formula) -> Any:
        if isinstance(f.label, Given):
            return f.label.value
        if not isinstance(f.label, Name):
            return f.label
        if f.type and not f.is_subspace:
            return self(f.space).symbol(f.label.text)
        return self._reader.written[f]

    def _sum(self, f: Formula) -> Any:
        if f.is_zero:
            return self(f.space).zero()
        result = None
        # In the user's order. Else those to subtract come last, and a constant after what varies.
        seen = self._reader.summands(self._reader.written.get(f))
        ordered = sorted(terms(f).items(), key=lambda item: (item[1] < 0, item[0] is ONE))
        if set(seen) == set(f.args):
            ordered.sort(key=lambda item: seen.index(item[0]))
        for term, c in ordered:
            size = abs(c)
            part = as_scalar(size) if term is ONE else self._vector(term)
            if size != 1 and term is not ONE:
                part = as_written(arithmetic.scale, size, part)
            if result is None:
                result = as_written(arithmetic.negate, part) if c < 0 else part
            else:
                result = as_written(arithmetic.add if c > 0 else arithmetic.subtract, result, part)
        return result

    def _vector(self, f: Formula) -> Any:
        found = self(f)
        return found if isinstance(found, Vector) else as_scalar(found)

    def _product(self, f: Formula) -> Any:
        below = [arg.args[0] for arg in f.args if arg.head is Kind.RECIPROCAL]
        above = self._powers([arg for arg in f.args if arg.head is not Kind.RECIPROCAL], 2)
        factors = above[::-1] or [as_scalar(1)]
        result = reduce(lambda v, c: as_written(arithmetic.scale, c, v), factors)
        if below:
            return as_written(arithmetic.divide, result, self(product(below, REALS)))
        return result

    def _powers(self, factors: Sequence[Formula], shortest: int) -> list[Any]:
        """The factors, with a power for each run that is long enough."""
        found = []
        for factor, run in groupby(factors):
            base, k = self._vector(factor), len(list(run))
            found += [as_written(scalars.power, base, k)] if k >= shortest else [base] * k
        return found

    def _word(self, word: Sequence[Formula]) -> Any:
        factors = self._powers(word, shortest=2 if self.has_powers else 4)
        if self._composes_rightwards:
            return reduce(lambda f, g: as_written(maps.then, f, g), factors[::-1])
        return reduce(lambda g, f: as_written(maps.compose, g, f), factors)

    def statement(self, claim: Formula, write: Callable[[Formula], Any]) -> Statement:
        """A claim, whose vectors and subspaces are written in some way."""
        if claim.head is relations.all_of:
            return relations.all_of(*(self.statement(part, write) for part in claim.args))
        if claim.head is relations.lies_in and claim.args[1].head is Kind.BOTTOM:
            return relations.Eq(write(claim.args[0]), 0)
        found: Statement = self._call(claim.head, list(map(write, claim.args)))
        return found

"""From the user's spaces, vectors and statements to formulas."""

from __future__ import annotations

from collections import Counter
from copy import copy
from dataclasses import dataclass
from fractions import Fraction

from gelfand.core import arithmetic, elements, scalars, substitution
from gelfand.core.constructors import DirectSum, Hom, Power, Tensor
from gelfand.core.generic import conditions
from gelfand.core.operations import Constructor
from gelfand.core.spaces import R, Scalars, Space, VectorSpace
from gelfand.core.vectors import Vector
from gelfand.core.written import Written, arguments, made_by
from gelfand.evaluate import intake
from gelfand.lazy import Expr
from gelfand.proof.explain.syntax import (
    ONE,
    REALS,
    Formula,
    Head,
    Kind,
    applied,
    bottom,
    composite,
    dimension,
    formula,
    image,
    made,
    number,
    product,
    terms,
    top,
    total,
    unit,
    zero,
)
from gelfand.proof.statements import relations
from gelfand.proof.statements.relations import Statement
from gelfand.theory import maps, metrics, subspaces
from gelfand.theory.subspaces import Subspace
from gelfand.walk import postorder

_LONGEST_POWER = 12  # beyond it fᵏ is not written out, and so is one letter
_CONSTRUCTORS = (Hom, Tensor, Power, DirectSum, Scalars)  # the spaces whose parts laws speak of


@dataclass(frozen=True)
class Name:
    """The label of a symbol, or of a named space, which may have an inner product."""

    text: str
    is_euclidean: bool = False


class Given:
    """The label of what has no parts that a law could use: data, or an irrational number."""

    def __init__(self, value: object, place: object) -> None:
        self.value, self._place = value, place

    def __str__(self) -> str:
        return f"~{self._place}"


def is_euclidean(space: Formula) -> bool:
    """Whether a space has an inner product."""
    if space.is_subspace:
        return is_euclidean(space.space)
    if isinstance(space.label, Name):
        return space.label.is_euclidean
    if isinstance(space.label, Given):
        return bool(getattr(space.label.value, "has_inner_product", False))
    return all(is_euclidean(arg) for arg in space.args if arg.type is not REALS)


class Reader:
    """It remembers how each formula was written. In a law, every symbol is a variable."""

    def __init__(self, *, is_law: bool = False) -> None:
        self._leaf = Kind.VARIABLE if is_law else Kind.LEAF
        self._read: dict[int, tuple[object, Formula]] = {}
        self._dimensions: dict[Expr, Formula] = {}
        self._constants: dict[object, Formula] = {}
        self.written: dict[Formula, object] = {}
        self.names: dict[Formula, Written] = {}
        self._uses: Counter[int] = Counter()
        self.operations: set[Head] = set()

    def copy(self) -> Reader:
        """One that can read on, and leaves this one as it is."""
        twin = copy(self)
        twin.__dict__.update({name: copy(value) for name, value in vars(self).items()})
        return twin

    def statement(self, statement: Statement) -> tuple[list[Formula], Formula]:
        """Its hypotheses and its claim."""
        self.declare(statement)
        return [self(hypothesis) for hypothesis in statement.given], self(statement.claim)

    def declare(self, expression: object) -> None:
        """Read the named spaces first, so that their dimensions are known as theirs."""
        nodes = list(postorder(expression, substitution.parts))
        self._uses = Counter(id(part) for node in nodes for part in arguments(node))
        for node in nodes:
            if isinstance(node, Space):
                self(node)

    def __call__(self, node: object) -> Formula:
        if id(node) not in self._read:
            found = self._formula(node)
            self._read[id(node)] = node, found
            self.operations.add(made_by(node))
            if made_by(node) is not elements.named:
                self.written.setdefault(found, node)
        return self._read[id(node)][1]

    def repeated(self) -> list[Formula]:
        """What the user has built once and then used several times."""
        return [f for key, (_, f) in self._read.items() if self._uses[key] > 1]

    def summands(self, node: object) -> list[Formula]:
        """The terms of a sum, from left to right."""
        if made_by(node) in (arithmetic.add, arithmetic.subtract):
            return [term for side in arguments(node) for term in self.summands(side)]
        return list(terms(self(node))) if isinstance(node, Vector) else []

    def _formula(self, node: object) -> Formula:
        if isinstance(node, Statement):
            return self._relation(node)
        if isinstance(node, Vector):
            return self._vector(node)
        if isinstance(node, VectorSpace):
            return self._space(node)
        if intake.is_number(node):
            return self._number(node)
        return made(Kind.LEAF, label=node if isinstance(node, str | tuple) else None)

    def _given(self, value: object, type: Formula | None, *args: Formula) -> Formula:
        return made(Kind.LEAF, args, type, Given(value, len(self._read)))

    def _arguments(self, node: Written) -> list[Formula]:
        args = list(arguments(node))
        while args and args[-1] is None:
            args.pop()
        return list(map(self, args))

    def _space(self, space: VectorSpace) -> Formula:
        operation = made_by(space)
        if isinstance(space, Space):
            return self._named_space(space)
        if isinstance(space, Subspace):
            kind = made(Kind.SUBSPACES, (self(space.ambient),))
            if operation is subspaces.bottom:
                return bottom(kind.args[0])
            if operation is elements.named:
                return self._named(space, kind)
            if operation:
                return formula(operation, self._arguments(space), kind)
            return self._given(space, kind)
        if isinstance(operation, Constructor) and operation.function in _CONSTRUCTORS:
            return made(operation.function, self._arguments(space))
        if operation and not isinstance(operation, Constructor):
            return made(operation, self._arguments(space))
        if space not in self._constants:
            self._constants[space] = self._given(space, None, self(space.dim))
        return self._constants[space]

    def _named_space(self, space: Space[str]) -> Formula:
        name = Name(space.name, space.has_inner_product)
        if self._leaf is Kind.LEAF:
            return made(Kind.LEAF, (self(space.dim),), label=name)
        found = made(Kind.VARIABLE, label=name)
        self._dimensions[space.dim] = dimension(found)
        return found

    def _named(self, node: Written, type: Formula) -> Formula:
        value, name = arguments(node)
        if self._is_any_subspace(value):
            found = made(self._leaf, type=type, label=Name(name))
            self.written[found] = node
        else:
            found = self(value)
            self.names.setdefault(found, node)
        return found

    def _is_any_subspace(self, value: object) -> bool:
        """Whether it is the image of a symbol that nothing else mentions."""
        if made_by(value) is not subspaces.image:
            return False
        f, *source = arguments(value)
        is_private = self._uses[id(value)] == self._uses[id(f)] == 1
        return made_by(f) is elements.symbol and not source and is_private

    def _in(self, space: Formula, value: object) -> Formula:
        """An operand, where 0 belongs to every space."""
        found = self(value)
        return zero(space) if found.is_zero else found

    def _vector(self, v: Vector[VectorSpace]) -> Formula:
        space, args = self(v.space), arguments(v)
        match made_by(v):
            case None:
                is_number = space is REALS and v.term.facts.concrete and not conditions(v)
                return self._number(scalars.value(v)) if is_number else self._given(v, space)
            case elements.symbol:
                return made(self._leaf, type=space, label=Name(args[1]))
            case elements.named:
                return self._named(v, space)
            case elements.zero:
                return zero(space)
            case arithmetic.add | arithmetic.subtract:
                sign = 1 if made_by(v) is arithmetic.add else -1
                return total([(self(args[0]), 1), (self(args[1]), sign)], space)
            case arithmetic.negate:
                return total([(self(args[0]), -1)], space)
            case arithmetic.scale:
                return product(map(self, args), space)
            case arithmetic.divide:
                return product([_reciprocal(self(args[1])), self(args[0])], space)
            case scalars.power if type(args[1]) is int and abs(args[1]) <= _LONGEST_POWER:
                return _power(self(args[0]), args[1])
            case maps.then:
                return composite(self(args[1]), self(args[0]))
            case maps.apply:
                f = self(args[0])
                return applied(f, self._in(f.domain, args[1]))
            case maps.rank:
                return dimension(image(self(args[0])))
            case metrics.inner:
                vectors = [arg for arg in args if isinstance(arg, Vector)]
                known = self(vectors[0].space if vectors else R)
                sides = [self._in(known, arg) for arg in args[:2]]
                return formula(metrics.inner, [*sides, *self._arguments(v)[2:]], REALS)
        return formula(made_by(v), self._arguments(v), space)

    def _number(self, x: Expr) -> Formula:
        if isinstance(x, int | Fraction) and not conditions(x):
            return number(x)
        if not intake.is_sympy(x):
            if x not in self._constants:
                self._constants[x] = self._given(x, REALS)
            return self._constants[x]
        if x.is_Rational:
            return number(Fraction(x.p, x.q))
        if x.is_Add:
            return total([(self._number(term), 1) for term in x.args], REALS)
        if x.is_Mul:
            return product(map(self._number, x.args), REALS)
        if x.is_Pow and x.exp.is_Integer and abs(x.exp) <= _LONGEST_POWER:
            return _power(self._number(x.base), int(x.exp))
        head = self._leaf if x.is_Symbol else Kind.LEAF
        found = self._dimensions.get(x) or made(head, (), REALS, x)
        self.written.setdefault(found, x)
        return found

    def _relation(self, statement: Statement) -> Formula:
        head, args = made_by(statement), list(map(self, arguments(statement)))
        if head in (relations.Eq, relations.Le, relations.Lt, relations.included):
            if known := next((arg for arg in args if arg.is_subspace), None):
                head = relations.included if head is relations.Le else head
                args = [_as_subspace(arg, known.space) for arg in args]
            elif known := next((arg for arg in args if not arg.is_zero), None):
                args = [zero(known.space) if arg.is_zero else arg for arg in args]
        elif head is relations.lies_in:
            args[1] = _as_subspace(args[1], args[1])
            args[0] = zero(args[1].space) if args[0].is_zero else args[0]
        return made(head, args)


def _as_subspace(f: Formula, ambient: Formula) -> Formula:
    if f.is_subspace:
        return f
    return bottom(ambient) if f.is_zero else top(ambient)


def _reciprocal(c: Formula) -> Formula:
    return c if c is ONE else formula(Kind.RECIPROCAL, (c,), REALS)


def _power(base: Formula, k: int) -> Formula:
    if base.type is REALS:
        return product([base if k > 0 else _reciprocal(base)] * abs(k), REALS)
    letter = base if k > 0 else made(maps.inverse, (base,), base.type)
    return composite(unit(base.domain), *[letter] * abs(k))

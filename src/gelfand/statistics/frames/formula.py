"""R's formulas, parsed by formulaic.

formulaic splits the text into variables and operators, and expands the operators into terms. This
adapter hides each variable behind a plain name first, so that any column name and R's spelling of
arithmetic get through, and it sets aside offset() and Error().
"""

from __future__ import annotations

import ast
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial, reduce
from operator import mul
from typing import Any, NamedTuple

from gelfand.errors import InvalidData, TooLarge
from gelfand.statistics.layout import extra

MAX_TERMS = 20_000

_WORDS = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
      | `(?P<quoted>[^`]+)` | Q\((?P<mark>["'])(?P<called>.+?)(?P=mark)\)
      | (?P<first>-?\d+)\s*:\s*(?P<last>-?\d+)(?![\d.])
      | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)L?
      | (?P<infix>%in%|%%|%/%)
      | (?P<operator>\^|&&?|\|\|?|!(?!=))
      | (?P<keyword>[\w.]+\s*=(?!=))
      | (?P<method>(?<=[)`])\.\w+)
      | (?P<name>[\w.]+)""",
    re.VERBOSE,
)
_OPERATORS = {"^": "**", "!": " not ", "&": " and ", "&&": " and ", "|": " or ", "||": " or "}


class Variable(NamedTuple):
    """A column or an expression in columns, with the text that names it."""

    name: str
    code: ast.expr

    @property
    def function(self) -> str | None:
        """The name of the outermost function, if it is a call."""
        called = self.code.func if isinstance(self.code, ast.Call) else None
        return called.id if isinstance(called, ast.Name) else None


Term = tuple[Variable, ...]  # a product of variables; the intercept is the empty one


class Formula(NamedTuple):
    """responses ~ terms + offset(…) + Error(strata)."""

    responses: list[Variable]
    terms: list[Term]
    offsets: list[Variable]
    strata: list[Term] | None

    @property
    def variables(self) -> list[Variable]:
        terms = [self.responses, *self.terms, *(self.strata or []), self.offsets]
        return list(dict.fromkeys(variable for term in terms for variable in term))


def name_of(term: Term) -> str:
    return ":".join(variable.name for variable in term) or "Intercept"


def column(name: str) -> Variable:
    return Variable(name.strip(), ast.Name(name.strip()))


def _run(first: int, last: int) -> str:
    """R's first:last."""
    if abs(last - first) >= MAX_TERMS:
        raise TooLarge(f"{first}:{last} has more than {MAX_TERMS:,} numbers")
    step = 1 if first <= last else -1
    return f"({', '.join(map(str, range(first, last + step, step)))},)"


class _Infixes(ast.NodeTransformer):
    """Reads x @ f @ y as f(x, y), which binds tighter than * and /, as R's x %f% y does."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.BinOp(ast.BinOp(x, ast.MatMult(), f), ast.MatMult(), y):
                is_bracketed = x.col_offset > node.col_offset
                if isinstance(x, ast.BinOp) and not (is_bracketed or isinstance(x.op, ast.Pow)):
                    x.right = ast.Call(f, [x.right, y], [])
                    return x
                return ast.copy_location(ast.Call(f, [x, y], []), node)
        return node


def expression(text: str) -> Variable:
    """An expression in R's or Python's spelling. Each name in its tree is the name as written."""
    names: list[str] = []

    def respell(word: re.Match[str]) -> str:
        if word["keyword"]:
            return word[0].replace(".", "_")
        if word["first"]:
            return _run(int(word["first"]), int(word["last"]))
        name = word["quoted"] or word["called"] or word["infix"] or word["name"]
        if name is None or word["name"] in ("and", "or", "not"):
            return word["number"] or _OPERATORS.get(word[0], word[0])
        names.append(name.strip())
        return f"@ _{len(names) - 1} @" if word["infix"] else f"_{len(names) - 1}"

    try:
        code = ast.parse(_WORDS.sub(respell, text).replace("\n", " ").strip(), mode="eval").body
        for node in ast.walk(code):
            if isinstance(node, ast.Name):
                node.id = names[int(node.id[1:])]
        code = _Infixes().visit(code)
    except (SyntaxError, ValueError, RecursionError):
        raise InvalidData(
            f"cannot read {text.strip()!r} in the formula. Put a column name that has spaces or "
            "signs in it between backticks, as in `unit price`."
        ) from None
    return Variable(code.id if isinstance(code, ast.Name) else " ".join(text.split()), code)


def _limited(count: int) -> None:
    if count > MAX_TERMS:
        raise TooLarge(f"the formula expands to more than {MAX_TERMS:,} terms")


@cache
def _parser() -> Any:
    """formulaic's parser, with R's %in%, and with products that stop before they explode."""
    parsing = extra("formulaic.parser", "lm")
    parser = parsing.DefaultFormulaParser(feature_flags=set())
    table = parser.operator_resolver.operator_table

    def product(operator: Any, left: Any, right: Any) -> Any:
        _limited(len(left) * len(right) // 8)  # many of the products may coincide
        return operator.to_terms(left, right)

    def power(terms: Any, exponent: Any) -> Any:
        order = ":".join(map(str, exponent))
        if not order.isdigit() or (len(terms) == 1 and int(order) > 1):
            raise InvalidData("outside I(), ^ crosses terms, as in (a + b)^2. For a power: I(x^2)")
        return reduce(meanings["*"], [terms] * min(int(order), len(terms)), type(terms)())

    def within(nested: Any, outer: Any) -> Any:
        return type(nested)(reduce(mul, outer, term) for term in nested)

    meanings: dict[str, Callable[[Any, Any], Any]] = {"^": power, "**": power, "in": within}
    meanings |= {symbol: partial(product, table[symbol][0]) for symbol in "*:"}
    for symbol, meaning in meanings.items():
        precedence = 250 if symbol == "in" else table[symbol][0].precedence
        options = {"arity": 2, "precedence": precedence, "associativity": "left"}
        table[symbol] = [parsing.types.Operator(symbol, to_terms=meaning, **options)]
    return parser


def _tokens(text: str) -> list[Any]:
    return list(extra("formulaic.parser.algos.tokenize", "lm").tokenize(text))


def _variable(token: Any) -> Variable | None:
    if token.kind.value == "name":
        return column(token.token)
    if token.token.startswith("Error("):  # it holds terms, not an expression
        return Variable(token.token, ast.Call(ast.Name("Error"), [ast.Constant(token.token)], []))
    return expression(token.token) if token.kind.value == "python" else None


def _with_conditions(text: str) -> list[Any]:
    """The tokens, among which a condition in brackets, (x > 0), is the variable I(x > 0)."""
    tokens, opened = _tokens(text), list[int]()
    for token in tokens:
        if token.kind.value == "context":
            opened = [*opened, token.source_start] if token.token == "(" else opened[:-1]
        elif token.kind.value == "operator" and opened and set(token.token) & set("<=>!&"):
            return _with_conditions(f"{text[: opened[-1]]} I{text[opened[-1] :]}")
    return tokens


def _terms(text: str, others: Sequence[str]) -> list[Term]:
    """The terms in R's order: by degree, with variables in the order of their first mention."""
    variables: list[Variable] = []
    places: dict[str, int] = {}

    def hidden(variable: Variable) -> str:
        place = places.setdefault(ast.dump(variable.code), len(places))
        variables[place:] = variables[place:] or [variable]
        return f"v{place}"

    words = []
    for token in _with_conditions(text):
        if variable := _variable(token):
            words.append(hidden(variable))
        elif token.token == ".":
            words.append(f"({' + '.join(hidden(column(name)) for name in others) or 1})")
        elif "|" in token.token:
            raise InvalidData("lm has no random effects with |; for blocks, add Error(block)")
        else:
            words.append("%in%" if token.token == "in" else token.token)
    expanded = _parser().get_terms(" ".join(words)).root
    _limited(len(expanded))
    terms = []
    for term in expanded:
        found = [factor.expr for factor in term.factors if factor.expr != "1"]
        if not all(word.startswith("v") for word in found):
            raise InvalidData("a number in a formula is 0 or 1; put arithmetic inside I()")
        terms.append(tuple(variables[k] for k in sorted(int(word[1:]) for word in found)))
    return sorted(dict.fromkeys(terms), key=len)


def _responses(text: str) -> list[Variable]:
    """cbind(a, b) and a + b are two responses. Anything else is one expression."""
    tokens = _tokens(text)
    listed = [variable for token in tokens[::2] if (variable := _variable(token))]
    if [token.token for token in tokens[1::2]] != ["+"] * (len(listed) - 1) or not len(tokens) % 2:
        listed = [expression(text)]
    return [part for variable in listed for part in _unbound(variable)]


def _unbound(variable: Variable) -> list[Variable]:
    code = variable.code
    if variable.function != "cbind" or not isinstance(code, ast.Call):
        return [variable]
    named = [Variable(str(word.arg), word.value) for word in code.keywords]
    parts = [Variable(ast.unparse(part), part) for part in code.args] + named
    return sorted(parts, key=lambda part: part.code.col_offset)


def mentioned(variables: Iterable[Variable]) -> set[str]:
    """The names in these variables, other than those of the functions called."""
    nodes = [node for variable in variables for node in ast.walk(variable.code)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}


def parse(text: str, columns: Sequence[str]) -> Formula:
    """The parts of a formula. A dot stands for those `columns` that are not in the response."""
    errors = extra("formulaic.errors", "lm")
    try:
        return _parse(unicodedata.normalize("NFC", text), columns)
    except errors.FormulaicError as error:
        cause = re.sub(r"`v\d+`", "a term", str(error).partition("\n")[0])
        raise InvalidData(
            f"cannot read the formula {text!r}. {cause} A column name that has spaces or signs in "
            "it goes between backticks."
        ) from None


def _parse(text: str, columns: Sequence[str]) -> Formula:
    tildes = [t for t in _tokens(text) if t.kind.value == "operator" and "~" in t.token]
    cut = text.index("~", tildes[0].source_start) if len(tildes) == 1 else 0
    if not text[:cut].strip() or not text[cut + 1 :].strip():
        raise InvalidData(f"a formula has the form 'response ~ terms', not {text!r}")
    responses = _responses(text[:cut])
    taken = mentioned(responses)
    others = [name for name in columns if name not in taken]
    terms, offsets, strata = [], [], None
    for term in _terms(text[cut + 1 :], others):
        special = [variable for variable in term if variable.function in ("offset", "Error")]
        if not special:
            terms.append(term)
        elif len(term) > 1 or (strata is not None and term[0].function == "Error"):
            raise InvalidData(f"{special[0].name} must stand alone, and Error() only once")
        elif term[0].function == "offset":
            offsets.append(term[0])
        else:
            strata = _terms(term[0].name.removeprefix("Error"), others)
    own = {ast.dump(response.code) for response in responses}
    if repeated := [v.name for term in terms for v in term if ast.dump(v.code) in own]:
        raise InvalidData(f"the response {repeated[0]} is also on the right of ~; remove it there")
    return Formula(responses, terms, offsets, strata)

"""R's formulas: from the text to responses, terms, offsets and strata.

formulaic splits the text into variables and operators, and `Parser` expands the operators. A
variable is respelled as Python, with each name hidden first so that any column name gets through.
"""

from __future__ import annotations

import ast
import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gelfand.errors import InvalidData, TooLarge
from gelfand.frames import extra

if TYPE_CHECKING:
    from formulaic.parser.types import Token

MAX_COLUMNS = 20_000
"""Their Gram matrix alone takes 3 GB. Terms, knots and intervals become columns, and share it."""

_WORDS = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
      | `(?P<quoted>[^`]+)` | Q\((?P<mark>["'])(?P<called>.+?)(?P=mark)\)
      | (?P<run>(?:(?:\^|\*\*)[-+\s]*)?(?:-\s*)?\d+\s*:\s*-?\d+(?![\d.])(?:\s*(?:\^|\*\*))?)
      | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)L?
      | (?P<infix>%in%|%%|%/%)
      | (?P<operator>\^|&&?|\|\|?|!(?!=))
      | (?P<keyword>[\w.]+\s*=(?!=))
      | (?P<method>(?<=[)`])\.\w+)
      | (?P<name>[\w.]+)""",
    re.VERBOSE,
)
_SPECIAL = ("offset", "Error")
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


ModelTerm = tuple[Variable, ...]  # a product of variables; the intercept is the empty one


class ModelFormula(NamedTuple):
    """responses ~ terms + offset(…) + Error(strata)."""

    responses: list[Variable]
    terms: list[ModelTerm]
    offsets: list[Variable]
    strata: list[ModelTerm] | None

    @property
    def variables(self) -> list[Variable]:
        terms = [self.responses, *self.terms, *(self.strata or []), self.offsets]
        return list(dict.fromkeys(variable for term in terms for variable in term))


def name_of(term: ModelTerm) -> str:
    return ":".join(variable.name for variable in term) or "Intercept"


def column(name: str) -> Variable:
    return Variable(name.strip(), ast.Name(name.strip()))


def _run(text: str) -> str:
    """R's first:last. With a power, which binds tighter, it is a ValueError."""
    first, last = map(int, "".join(text.split()).split(":"))
    if abs(last - first) >= MAX_COLUMNS:
        raise TooLarge(f"{first}:{last} has more than {MAX_COLUMNS:,} numbers")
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
        if word["run"]:
            return _run(word["run"])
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


def _tokens(text: str) -> list[Token]:
    return list(extra("formulaic.parser.algos", "lm").tokenize(text))


def _variable(token: Token) -> Variable | None:
    if token.kind.value == "name":
        return column(token.token)
    if token.token.startswith("Error("):  # it holds terms, not an expression
        return Variable(token.token, ast.Call(ast.Name("Error"), [ast.Constant(token.token)], []))
    return expression(token.token) if token.kind.value == "python" else None


def _with_conditions(text: str) -> list[Token]:
    """The tokens, among which a condition in brackets, (x > 0), is the variable I(x > 0)."""
    tokens, opened = _tokens(text), list[int]()
    for token in tokens:
        if token.kind.value == "context":
            opened = [*opened, token.source_start] if token.token == "(" else opened[:-1]
        elif token.kind.value == "operator" and opened and set(token.token) & set("<=>!&"):
            return _with_conditions(f"{text[: opened[-1]]} I{text[opened[-1] :]}")
    return tokens


def _terms(text: str, others: Sequence[str]) -> list[ModelTerm]:
    """The terms in R's order: by degree, with variables in the order of their first mention."""
    variables: list[Variable] = []
    places: dict[str, int] = {}

    def place(variable: Variable) -> int:
        found = places.setdefault(ast.dump(variable.code), len(places))
        variables[found:] = variables[found:] or [variable]
        return found

    words: list[str | int] = []
    for token in _with_conditions(text):
        if variable := _variable(token):
            words.append(place(variable))
        elif token.token == ".":
            summed = [word for name in others for word in ("+", place(column(name)))]
            words += ["(", *(summed or ["1"]), ")"]
        elif "|" in token.token:
            raise InvalidData(
                "lm has no random effects with |: they need a package for mixed models. Only the "
                "blocks of a balanced design can be written as Error(block). For 'or': I(a | b)."
            )
        elif token.kind.value == "operator" and not token.token.isalpha():
            words += token.token.replace("**", "^")  # formulaic joins the signs of a + -b
        else:
            words.append(
                "%in%" if (token.kind.value, token.token) == ("operator", "in") else token.token
            )
    parsed = Parser(words)
    terms = [tuple(variables[k] for k in sorted(term)) for term in parsed.terms]
    for variable in variables:
        if variable.function in _SPECIAL and {t for t in terms if variable in t} != {(variable,)}:
            raise InvalidData(f"{variable.name} must stand alone, and be added with +")
    return [()] * parsed.has_intercept + sorted(terms, key=len)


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
    """The names in these variables, other than those of functions. Of x.round() it is x."""
    nodes = [node for variable in variables for node in ast.walk(variable.code)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    owners = {node.id.rpartition(".")[0] for node in names if node in called} - {"", "as", "is"}
    return owners | {node.id for node in names if node not in called}


def parse(text: str, columns: Sequence[str]) -> ModelFormula:
    """The parts of a formula. A dot stands for those `columns` that are not in the response."""
    errors = extra("formulaic.errors", "lm")
    try:
        return _parse(unicodedata.normalize("NFC", text), columns)
    except errors.FormulaicError as error:
        cause = str(error).partition("\n")[0]
        raise InvalidData(
            f"cannot read the formula {text!r}. {cause} Arithmetic goes inside I(), and a column "
            "name that has spaces or signs in it goes between backticks."
        ) from None
    except RecursionError:
        raise TooLarge("the formula is nested too deeply; compute a part as a column") from None


def _parse(text: str, columns: Sequence[str]) -> ModelFormula:
    tildes = [t for t in _tokens(text) if t.kind.value == "operator" and "~" in t.token]
    cut = text.index("~", tildes[0].source_start) if len(tildes) == 1 else 0
    if not text[:cut].strip() or not text[cut + 1 :].strip():
        raise InvalidData(f"a formula has the form 'response ~ terms', not {text!r}")
    responses = _responses(text[:cut])
    taken = mentioned(responses)
    others = [name for name in columns if name not in taken]
    terms, offsets, strata = [], [], None
    for term in _terms(text[cut + 1 :], others):
        function = term[0].function if term else None
        if function not in _SPECIAL:
            terms.append(term)
        elif function == "offset":
            offsets.append(term[0])
        elif strata is None:
            strata = _terms(term[0].name.removeprefix("Error"), others)
        else:
            raise InvalidData("Error() stands only once. Put all strata in it, as in Error(a / b).")
    own = {ast.dump(response.code) for response in responses}
    if repeated := [v.name for term in terms for v in term if ast.dump(v.code) in own]:
        raise InvalidData(f"the response {repeated[0]} is also on the right of ~; remove it there")
    return ModelFormula(responses, terms, offsets, strata)


# R's algebra of terms: what + − * / %in% : and ^ mean outside a call

Terms = list[frozenset[int]]
"""Each variable is given by its place among those of the formula."""

_LOOSEST_FIRST = (("+", "-"), ("*", "/"), ("%in%",), (":",))


def _distinct(terms: Iterable[frozenset[int]]) -> Terms:
    found: dict[frozenset[int], None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MAX_COLUMNS:
            raise TooLarge(f"the formula expands to more than {MAX_COLUMNS:,} terms")
    return list(found)


def _combined(left: Terms, sign: str, right: Terms) -> Terms:
    if sign == "+":
        return _distinct(left + right)
    if sign == "-":
        removed = set(right)
        return [term for term in left if term not in removed]
    if not (left and right):
        raise InvalidData(f"each side of {sign} needs a variable; put arithmetic inside I()")
    if sign == ":":
        return _distinct(a | b for a in left for b in right)
    if sign == "%in%":
        return _combined(left, ":", [frozenset().union(*right)])
    products = _combined(left, ":", right) if sign == "*" else _combined(right, "%in%", left)
    return _distinct(left + right * (sign == "*") + products)


class Parser:
    """The terms for some words, each of which is a sign, a number or the place of a variable.

    A term is a set of variables, and an expression stands for a list of terms. The intercept is not
    among them: a 0 or a 1 switches it off or on, in whatever brackets, and the last one decides.
    """

    def __init__(self, words: Iterable[str | int]) -> None:
        self._words = deque([*words, "the end"])
        self.has_intercept = True
        self.terms = self._chain(is_added=True)
        self._take("the end")

    def _take(self, wanted: str) -> None:
        if (word := self._words.popleft()) != wanted:
            raise _misplaced(word, wanted if wanted == ")" else "an operator such as +")

    def _chain(self, is_added: bool, level: int = 0) -> Terms:
        """Operands joined by the signs of one level. Two minus signs make a 1 added again."""
        if level == len(_LOOSEST_FIRST):
            return self._operand(is_added)
        terms = self._chain(is_added, level + 1)
        while self._words[0] in _LOOSEST_FIRST[level]:
            sign = str(self._words.popleft())
            terms = _combined(terms, sign, self._chain(is_added != (sign == "-"), level + 1))
        return terms

    def _operand(self, is_added: bool) -> Terms:
        match word := self._words.popleft():
            case "+":
                return self._operand(is_added)
            case "-":
                self._operand(not is_added)
                return []  # there is nothing to remove them from
            case "0" | "1":
                self.has_intercept, terms = (word == "1") == is_added, []
            case "(":
                terms = self._chain(is_added)
                self._take(")")
            case int():
                terms = [frozenset([word])]
            case _:
                raise _misplaced(word, "a variable, 0 or 1")
        return self._power(terms) if self._words[0] == "^" else terms

    def _power(self, terms: Terms) -> Terms:
        _, order = self._words.popleft(), self._words.popleft()
        if not (isinstance(order, str) and order.isdecimal() and int(order) > 0 and terms[1:]):
            raise InvalidData("outside I(), ^ crosses terms, as in (a + b)^2. For a power: I(x^2)")
        crossed = terms
        for _ in range(min(int(order), len(terms)) - 1):
            crossed = _combined(terms, ":", crossed)
        return crossed


def _misplaced(word: str | int, wanted: str) -> InvalidData:
    return InvalidData(
        f"cannot read the formula: it has {'a variable' if isinstance(word, int) else word} where "
        f"{wanted} belongs. Arithmetic goes inside I(), and a column name that has spaces or signs "
        "in it goes between backticks."
    )

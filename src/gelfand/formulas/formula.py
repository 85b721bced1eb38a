"""R's formulas: from the text to responses, terms, offsets and strata.

formulaic splits the text into variables and operators, and `terms` expands the operators. A
variable is respelled as Python, with each name hidden first so that any column name gets through.
"""

from __future__ import annotations

import ast
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gelfand.errors import InvalidData, TooLarge
from gelfand.formulas.terms import MAX_TERMS, Parser
from gelfand.frames import extra

if TYPE_CHECKING:
    from formulaic.parser.types import Token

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


class Formula(NamedTuple):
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


def parse(text: str, columns: Sequence[str]) -> Formula:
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
    return Formula(responses, terms, offsets, strata)

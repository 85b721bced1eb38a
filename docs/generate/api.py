"""A MkDocs hook: the API pages, written from the public names and their docstrings."""

import inspect
import re
import textwrap
from collections import defaultdict
from functools import cached_property

from mkdocs.structure.files import File

import gelfand as gf

TITLES = {
    "algebra": "Algebra",
    "logic": "Statements and proofs",
    "category": "Categories",
    "laws": "Laws",
    "statistics": "Regression",
    "statistics.multivariate": "Covariance and time series",
    "figures": "Figures",
    "diagrams": "Diagrams",
    "datasets": "Data sets",
    "errors": "Errors",
}
# A name goes on the page of the innermost of these packages that holds it.
PAGES = {
    **dict.fromkeys(("core", "theory", "linear", "interop"), "algebra"),
    **{name: name for name in ("category", "laws", "statistics", "datasets", "errors")},
    **dict.fromkeys(("statistics.multivariate", "statistics.series"), "statistics.multivariate"),
    "proof": "logic",
    "formulas": "statistics",
    "pictures.figures": "figures",
    "pictures.diagrams": "diagrams",
}


def public():
    """Everything public, by what follows `gf.` in its name. Constants go with their module."""
    found = {}
    for name in gf.__all__:
        found[name] = value = getattr(gf, name)
        if inspect.ismodule(value):
            inner = {f"{name}.{n}": getattr(value, n) for n in vars(value).get("__all__", ())}
            found |= {n: member for n, member in inner.items() if callable(member)}
    return found


def page_of(value):
    home = value.__name__ if inspect.ismodule(value) else value.__module__
    return PAGES[max((key for key in PAGES if home.startswith(f"gelfand.{key}")), key=len)]


def markdown(docstring):
    """Examples become code. The rest is plain text, in which only backticks are markup."""

    def plain(match):
        return match["code"] or {"<": "&lt;", "&": "&amp;"}.get(match[0], f"\\{match[0]}")

    paragraphs = [
        f"```{'pycon' if text[0] == '>' else 'text'}\n{text}\n```"
        if text.startswith((">>>", "  "))
        else re.sub(r"(?P<code>`[^`]+`)|[*_\[\]<&\\]", plain, text)
        for text in docstring.split("\n\n")
    ]
    return "\n\n".join(paragraphs)


def call(name, value, bound=False):
    """How it is called. Annotations are left out, since the docstring has the type in symbols."""
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return name
    parameters = list(inspect.signature(value).parameters.values())[bound:]
    return f"{name}{inspect.Signature([p.replace(annotation=p.empty) for p in parameters])}"


def members(cls, described):
    """A class's documented methods and properties, less those of the bases that are `described`."""
    bases = [base for base in cls.__mro__[1:] if base in described]
    for name, member in inspect.getmembers(cls):
        inherited = any(getattr(base, name, None) is member for base in bases)
        function = member.fget if isinstance(member, property) else member
        function = member.func if isinstance(member, cached_property) else function
        ours = (getattr(function, "__module__", None) or "").startswith("gelfand")
        if ours and name[0] != "_" and not inherited and inspect.getdoc(member):
            bound = inspect.isfunction(inspect.getattr_static(cls, name))
            shown = call(name, member, bound) if function is member else name
            yield f"`.{shown}`\n:{textwrap.indent(markdown(inspect.getdoc(member)), ' ' * 4)[1:]}"


def entry(name, value, described):
    yield f"## `{name}`\n\n```python\n{call(f'gf.{name}', value)}\n```"
    yield markdown(inspect.getdoc(value))
    if inspect.isclass(value):
        for base in filter(described.__contains__, value.__mro__[1:]):
            link = f"{page_of(base)}.md#{described[base].replace('.', '').lower()}"
            yield f"It has all that a [`{described[base]}`]({link}) has."
        yield from members(value, described)


def on_config(config):
    section = next(item for item in config.nav if "API" in item)
    section["API"] = [{title: f"api/{key}.md"} for key, title in TITLES.items()]


def on_files(files, config):
    names, pages = public(), defaultdict(list)
    described = {value: name for name, value in names.items() if inspect.isclass(value)}
    for name in sorted(names, key=lambda name: (name.lower(), name)):
        pages[page_of(names[name])] += entry(name, names[name], described)
    for key, title in TITLES.items():
        opening = "The examples assume `import gelfand as gf` and `import numpy as np`."
        text = "\n\n".join([f"# {title}", opening, *pages[key]])
        files.append(File.generated(config, f"api/{key}.md", content=text))

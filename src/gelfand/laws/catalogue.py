"""The `Catalogue`: every law, in the order of the manual. Each is explained from those before it.

To add a topic, write a module with `topic = Topic(title)` and one `topic.law(name, summary,
statement, given=[...])` for each law, list it in `TOPICS`, and run `python -m gelfand.laws >
docs/laws.md`. The tests then prove each law and run it on random instances.
"""

from __future__ import annotations

import difflib
import importlib
from collections.abc import Iterator
from functools import cached_property
from types import ModuleType

from gelfand.errors import InvalidData
from gelfand.laws.law import Law, Topic

TOPICS = (
    "maps",
    "subspaces",
    "ranks",
    "sums",
    "exponentials",
    "evaluation",
    "functors",
    "inner_products",
    "adjoints",
    "semidefinite",
    "projections",
    "pseudoinverse",
    "least_squares",
    "experiments",
    "spectra",
    "generalized",
    "covariance",
)


def _plain(name: str) -> str:
    return name.casefold().replace("–", "-")


class NoSuchLaw(InvalidData, LookupError):
    """A name that is not in the catalogue."""


class Catalogue(ModuleType):
    """The type of `gf.laws`: it has a length, iterates over the laws, and looks one up by name."""

    @cached_property
    def topics(self) -> list[Topic]:
        """The laws by subject."""
        return [importlib.import_module(f"gelfand.laws.{name}").topic for name in TOPICS]

    @cached_property
    def _by_name(self) -> dict[str, Law]:
        return {law.name: law for topic in self.topics for law in topic.laws}

    def __iter__(self) -> Iterator[Law]:
        return iter(self._by_name.values())

    def __len__(self) -> int:
        return len(self._by_name)

    def __contains__(self, law: object) -> bool:
        return law in self._by_name if isinstance(law, str) else law in self._by_name.values()

    def __getitem__(self, name: str) -> Law:
        """By its name or its common name, in which a hyphen may stand for a dash."""
        common = {_plain(law.known_as): law for law in self if law.known_as}
        if isinstance(name, str) and (law := self._by_name.get(name, common.get(_plain(name)))):
            return law
        near = difflib.get_close_matches(str(name), self._by_name)
        fix = f"Did you mean {' or '.join(near)}?" if near else "list(gf.laws) has them all."
        raise NoSuchLaw(f"no law is called {name!r}. {fix}")

    def __repr__(self) -> str:
        lines = [f"{len(topic.laws):4}  {topic.title}" for topic in self.topics]
        return "\n".join([f"{len(self)} laws", *lines])

"""What the lessons share: `show` for results, and the `Exercise` that marks an answer.

Both draw in marimo, and print when a lesson runs as a script.
"""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import cleandoc
from textwrap import fill

import marimo as mo

import gelfand as gf


def show(*results):
    """Results, one below another. A pair is a caption and its result, and a list is a row."""
    rows = [row if isinstance(row, tuple) else (None, row) for row in results]
    if mo.running_in_notebook():
        return mo.vstack([_drawn(*row) for row in rows], gap=0.75)
    for caption, result in rows:
        if caption:
            print(f"{caption}:", end="\n" if "\n" in str(result) else " ")
        print(*result if isinstance(result, list) else [result], sep="\n", end="\n\n")
    return None


def _drawn(caption, result):
    if isinstance(result, list):
        return mo.hstack(result, justify="space-around", align="center", wrap=True)
    ruled = {"border_left": "3px solid #56b4e9"} if isinstance(result, gf.Verdict) else {}
    scrolling = mo.as_html(result).style(overflow="auto hidden", padding="2px 4px", **ruled)
    if caption is None:
        return scrolling
    label = mo.md(caption).style(opacity=0.7)
    return mo.hstack([label, scrolling], justify="start", align="center", wrap=True, gap=1)


@dataclass(frozen=True)
class Mark:
    """What became of an answer: "unanswered", "right", "wrong" or "undecided", and why."""

    status: str
    words: str
    detail: str = ""

    def __str__(self):
        return f"{self.words}\n{self.detail}".strip()

    def _display_(self):
        kind = {"right": "success", "wrong": "warn"}.get(self.status, "neutral")
        lines = "\n".join(fill(line, 80) for line in self.detail.splitlines())
        detail = [mo.plain_text(lines)] if lines else []
        return mo.callout(mo.vstack([mo.md(self.words), *detail]), kind)


@dataclass(frozen=True)
class Exercise:
    """A question, a test that is true of a right answer, and a hint for a wrong one."""

    question: str
    test: Callable
    hint: str

    def __str__(self):
        return cleandoc(self.question)

    def _display_(self):
        return mo.md(self.question)

    def mark(self, answer):
        """The mark for an answer. `...` stands for none yet."""
        if answer is ...:
            return Mark("unanswered", "Not answered yet: put your answer in place of `...`.")
        try:
            if self.test(answer):
                return Mark("right", "Right.")
        except gf.Undecided as error:
            return Mark("undecided", "That could be neither proved nor refuted.", str(error))
        except (gf.GelfandError, TypeError, ValueError, AttributeError) as error:
            return Mark("wrong", f"That does not fit here. {self.hint}", str(error))
        return Mark("wrong", f"Not yet. {self.hint}")

    def check(self, answer):
        """Show the mark for an answer."""
        return show(self.mark(answer))

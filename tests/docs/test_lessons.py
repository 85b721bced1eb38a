"""Every lesson runs, proves what it says it proves, and marks its exercises rightly."""

import contextlib
import io
import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import gelfand as gf

pytest.importorskip("marimo")

EXAMPLES = Path(__file__).parents[2] / "examples"
LESSONS = sorted(path.stem for path in EXAMPLES.glob("[0-9]*.py"))
SOLUTIONS = runpy.run_path(Path(__file__).with_name("solutions.py"))["SOLUTIONS"]

# Two lessons show a counterexample on purpose.
REFUTED = {"01_spaces_and_sums": 1, "04_design_map": 1}

# What each lesson's prose says of its results.
CLAIMS = {
    "01_spaces_and_sums": lambda s: s.rule(s.day).to_numpy().tolist() == [47],
    "02_exponentials_and_duals": lambda s: (
        s.books.dual(s.gap) == s.Economy.dual.vector([1, -1, -1])
    ),
    "03_gelfand_transform": lambda s: gf.solve(s.ask, s.loss).dim == 1,
    "04_design_map": lambda s: [s.first(n).kernel.dim for n in (1, 2, 3, 4)] == [2, 2, 1, 0],
    "05_four_spaces": lambda s: np.allclose(
        s.fit.params[::-1], np.polyfit(s.air.to_numpy(), s.loss.to_numpy(), 1)
    ),
    "06_pseudoinverse": lambda s: [s.X.subs(s.after(n)).rank for n in (4, 7, 16)] == [4, 7, 7],
    "07_gauss_markov": lambda s: s.degrees(s.fit.experiment.metric) == 90 != s.degrees(None),
    "08_anova": lambda s: np.isclose(float(s.F.subs(s.values)), s.decades.fvalue),
    "09_covariance": lambda s: np.allclose(s.S.to_numpy(), s.growth.cov()),
    "10_sources_and_autoregression": lambda s: (
        abs(np.corrcoef(gf.sobi(s.heard).scores, s.sources, rowvar=False)[:2, 2:]).max(0).min()
        > 0.99
    ),
}


def test_there_are_ten_lessons_and_the_readme_lists_them():
    listed = re.findall(r"^\| `(\w+)\.py`", (EXAMPLES / "README.md").read_text("utf-8"), re.M)
    assert len(LESSONS) == 10
    assert LESSONS == listed == list(SOLUTIONS)


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_runs_and_marks_answers(lesson, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        _, names = runpy.run_path(str(EXAMPLES / f"{lesson}.py"))["app"].run()
    printed, names = output.getvalue(), dict(names)

    statuses = re.findall(r"^(proved|refuted|unknown):", printed, re.M)
    assert "proved" in statuses
    assert [s for s in statuses if s != "proved"] == ["refuted"] * REFUTED.get(lesson, 0)
    assert CLAIMS[lesson](SimpleNamespace(**names))

    exercises = [names[name] for name in sorted(names) if name.startswith("exercise_")]
    assert printed.count("Not answered yet") == len(exercises) == 3
    for exercise, (right, *wrong) in zip(exercises, SOLUTIONS[lesson], strict=True):
        assert exercise.mark(eval(right, names)).status == "right", right
        for answer in [*wrong, "None", "'a guess'", "[]"]:
            assert exercise.mark(eval(answer, names)).status in ("wrong", "undecided"), answer


def test_a_lesson_runs_as_a_script_from_anywhere(tmp_path):
    command = [sys.executable, "-X", "utf8", EXAMPLES / f"{LESSONS[0]}.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    assert "proved: m = ⟨f, g⟩" in done.stdout
    assert not done.stderr

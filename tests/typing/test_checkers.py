"""mypy and pyright, with no plugin, on unannotated user code."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import gelfand as gf

CASES = Path(__file__).with_name("cases.py")
LINES = dict(enumerate(CASES.read_text("utf-8").splitlines(), start=1))
WRONG = {number for number, line in LINES.items() if line.endswith("# wrong")}
RIGHT = {number for number, line in LINES.items() if line.startswith("show(")} - WRONG


def run(*command):
    return subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True).stdout


def mypy(folder):
    report = run("mypy", "--strict", "--follow-imports=silent", f"--cache-dir={folder}", str(CASES))
    return {int(number) for number in re.findall(r"cases\.py:(\d+): error", report)}


def pyright(folder):
    report = json.loads(run("pyright", "--outputjson", "--pythonpath", sys.executable, str(CASES)))
    found = report["generalDiagnostics"]
    return {item["range"]["start"]["line"] + 1 for item in found if item["severity"] == "error"}


@pytest.mark.parametrize("checker", [mypy, pyright])
def test_a_checker_flags_exactly_the_wrong_lines(checker, tmp_path):
    assert len(WRONG) >= 60 and len(RIGHT) >= 50
    flagged = checker(tmp_path)
    assert [LINES[number] for number in sorted(flagged ^ WRONG)] == []


def test_the_same_lines_fail_at_run_time():
    names = {}
    exec("\n".join(line for number, line in LINES.items() if number not in WRONG), names)
    for number in sorted(WRONG):
        with pytest.raises((gf.SpaceMismatch, gf.NoInnerProduct)):
            exec(LINES[number], names)
            pytest.fail(LINES[number])

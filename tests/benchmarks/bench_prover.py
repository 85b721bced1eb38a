"""The prover on the reference theorems and the textbook statements, against fixed targets."""

import os
import statistics
import sys
import time
from functools import partial
from pathlib import Path

from harness import Row

import gelfand as gf

sys.path.insert(0, str(Path(__file__).parents[1]))
from proof import course, exercises, fourth_course, second_course, theorems, third_course


def measured(cases):
    """The time of each verdict, checking included, and how many were not the one wanted."""
    times, missed = [], 0
    for statement, truth in cases:
        start = time.perf_counter()
        status = gf.prove(statement).status
        times.append(time.perf_counter() - start)
        assert status != ("refuted" if truth else "proved"), statement
        missed += status == "unknown"
    return times, missed


def rows():
    gf.prove(exercises.TRUE["cauchy_schwarz"])  # loads the libraries
    if folder := os.environ.get("GELFAND_REFERENCE_DATA"):
        listed = theorems.load(Path(folder))
        cases = [(gf.implies(*theorems.read(t)[::-1]), t["truth"]) for t in listed]
        times, missed = measured(cases)
        name = f"{len(cases)} reference theorems"
        yield Row(f"{name}: median", "the target", statistics.median(times), 0.05, 1)
        yield Row(f"{name}: slowest", "the target", max(times), 5, 1)
        yield Row(f"{name}: left unknown", "the target", missed, 2, 1, "statements")
    cases = [(s, True) for s in exercises.TRUE.values()]
    cases += [(s, False) for s in exercises.FALSE.values()]
    times, missed = measured(cases)
    name = f"{len(cases)} textbook statements"
    yield Row(f"{name}: median", "the target", statistics.median(times), 0.05, 1)
    yield Row(f"{name}: slowest", "the target", max(times), 5, 1)
    yield Row(f"{name}: left unknown", "the target", missed, len(cases) / 20, 1, "statements")
    yield from explanations()


def explanations():
    """How long the steps take, beyond the verdict, and how many statements get none."""
    courses = (course, second_course, third_course, fourth_course)
    statements = [s for held in courses for s in held.TRUE.values()]
    prove = {"course statements": [partial(gf.prove, s) for s in statements]}
    prove["laws other than definitions"] = [law.prove for law in gf.laws if not law.is_definition]
    assert gf.laws["pythagoras"].prove().explained  # reads the catalogue
    for what, jobs in prove.items():
        times, missed = [], 0
        for verdict in [job() for job in jobs]:
            start = time.perf_counter()
            missed += not verdict.explained
            times.append(time.perf_counter() - start)
        name = f"explaining {len(jobs)} {what}"
        yield Row(f"{name}: median", "the target", statistics.median(times), 0.2, 1)
        yield Row(f"{name}: slowest", "the target", max(times), 5, 1)
        yield Row(f"{name}: unexplained", "the target", missed, len(jobs) / 10, 1, "statements")

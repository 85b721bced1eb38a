"""Many claims in a row, each with a limit on its time, and their totals by kind."""

import argparse
import random
import signal
import time
import traceback
from collections import Counter, defaultdict
from contextlib import suppress

from proof.soundness import families
from proof.soundness.judge import Examination

COLUMNS = [
    "claims",
    "proved",
    "refuted",
    "unknown",
    "refused",
    "instances",
    "wrong",
    "skipped",
    "ms",
]


class OutOfTime(BaseException):
    """No `except Exception` in the code under test can swallow this."""


def run_within(seconds, work):
    """Calls `work`, and stops it after so much CPU time on systems that have the timer."""
    if not hasattr(signal, "setitimer"):
        work()
        return

    def stop(_, frame):
        # Only the work is stopped, and never in an import, which would spoil the later claims.
        stack = [f.f_code for f, _ in traceback.walk_stack(frame)]
        if work.__code__ in stack and all(code.co_name != "_find_and_load" for code in stack):
            raise OutOfTime

    previous = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        with suppress(OutOfTime):
            work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def examine(seed, seconds):
    """The examination of a seed's claim. It has no status if no verdict was judged in time."""
    pick = random.Random(seed)
    examination = Examination(families.draw(seed, pick), pick)
    try:
        run_within(seconds, examination.run)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        examination.fault(
            f"raw {type(error).__name__}", f"{error} ({place.filename}:{place.lineno})"
        )
    return examination


def campaign(seeds, seconds, report):
    """Counts for each family. `report` is called with a text for each fault."""
    totals = defaultdict(Counter)
    for seed in seeds:
        start = time.process_time()
        examination = examine(seed, seconds)
        family = families.family_of(seed).__name__
        counts = totals[family]
        counts.update(["claims", examination.status or "skipped"])
        counts["instances"] += examination.confirmed
        counts["wrong"] += bool(examination.faults)
        counts["ms"] += 1000 * (time.process_time() - start)
        for kind, detail in examination.faults:
            report(f"seed {seed} ({family}): {kind}\n    {examination.claim}\n    {detail}")
    return totals


def table(totals):
    """A line for each family and one for all. The last column is the mean time of a claim."""
    lines = [f"{'':13}" + "".join(f"{column:>10}" for column in COLUMNS)]
    for name, counts in {**totals, "all": sum(totals.values(), Counter())}.items():
        row = [counts[column] for column in COLUMNS[:-1]] + [counts["ms"] / counts["claims"]]
        lines.append(f"{name:13}" + "".join(f"{x:10.0f}" for x in row))
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description="Judge the verdicts on random claims.")
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="the number of claims")
    parser.add_argument("--seconds", type=float, default=0.3, help="CPU time for one claim")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    totals = campaign(seeds, options.seconds, lambda text: print(text, flush=True))
    print(table(totals))
    return any(counts["wrong"] for counts in totals.values())

"""Timing against a peer in one run. Each `bench_*.py` yields `Row`s from `rows()`."""

import gc
import time
import tracemalloc
from typing import NamedTuple


class Row(NamedTuple):
    """One comparison: `ours / theirs` should be at most `target`."""

    task: str
    peer: str
    ours: float
    theirs: float
    target: float | None = None
    unit: str = "s"

    @property
    def ratio(self):
        return self.ours / self.theirs


def seconds(job, repeat=3):
    """The best time of one call. Quick jobs are timed in batches."""
    start = time.perf_counter()
    job()
    best = time.perf_counter() - start
    if best > 3:
        return best
    calls = max(1, min(2000, int(0.05 / max(best, 1e-7))))
    for _ in range(repeat):
        gc.collect()
        start = time.perf_counter()
        for _ in range(calls):
            job()
        best = min(best, (time.perf_counter() - start) / calls)
    return best


def race(task, ours, peers, target=None):
    """Time `ours` against the fastest of `peers`, a dict from names to jobs."""
    times = {name: seconds(job) for name, job in peers.items()}
    fastest = min(times, key=times.get)
    return Row(task, fastest, seconds(ours), times[fastest], target)


def peak_megabytes(job):
    """The most memory that `job` holds at once, beyond what was held before."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()

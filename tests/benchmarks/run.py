"""Print one table of ratios: `python tests/benchmarks/run.py [topic ...]`."""

import importlib
import sys
from pathlib import Path


def amount(value, unit):
    if unit != "s":
        return f"{value:.3g} {unit}"
    for scale, name in ((1, "s"), (1e-3, "ms")):
        if value >= scale:
            return f"{value / scale:.3g} {name}"
    return f"{value * 1e6:.3g} µs"


def main(topics):
    here = Path(__file__).parent
    topics = topics or sorted(path.stem.removeprefix("bench_") for path in here.glob("bench_*.py"))
    print("| Task | Compared with | Ours | Theirs | Ratio | Target |\n|---|---|--:|--:|--:|---|")
    for topic in topics:
        for row in importlib.import_module(f"bench_{topic}").rows():
            verdict = ""
            if row.target is not None:
                verdict = f"≤ {row.target:.3g}" + ("" if row.ratio <= row.target else " **missed**")
            cells = (row.task, row.peer, amount(row.ours, row.unit), amount(row.theirs, row.unit))
            print("|", " | ".join((*cells, f"{row.ratio:.2g}", verdict)), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

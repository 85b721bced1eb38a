"""Generated formulas, here and in R. Each agrees, is refused, or differs as the manual says.

For a longer run: python -m formulas.test_against_r SEED COUNT, from the folder of the tests.
"""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from formulas import generated as formulas

import gelfand as gf


def in_r(texts, data, new):
    """For each formula, the matrices that designs.R prints. There are none if R refuses it."""
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in {"data": data, "new": new}.items():
            spelled = frame.assign(b=np.where(frame.b, "TRUE", "FALSE"))
            spelled.to_csv(Path(folder, f"{name}.csv"), index=False)
        Path(folder, "formulas.txt").write_text("\n".join(texts) + "\n")
        command = ["Rscript", Path(__file__).with_name("designs.R"), folder]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    results = [{} for _ in texts]
    for line in printed.replace("NA", "nan").splitlines():
        k, name, height, width, *entries = line.split()
        results[int(k) - 1][name] = np.array(entries, float).reshape(int(width), int(height)).T
    return results


def close(ours, theirs, tolerance=1e-9):
    ours = np.asarray(ours, dtype=float).reshape(len(ours), -1)
    size = np.nan_to_num(abs(theirs)).max(axis=0, initial=1e-3)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, 0, tolerance * size, True)


def same_span(A, B):
    def rank(X):
        return np.linalg.matrix_rank(X / abs(X).max(axis=0, initial=1e-3), 1e-8) if X.size else 0

    return rank(A) == rank(B) == rank(np.c_[A, B])


def verdict(text, data, new, r):
    try:
        fit = gf.lm(text, data)
    except gf.GelfandError:
        return "refused" if "X" in r else "refused by both"
    X, rows = fit.design_matrix.to_numpy(), fit.design_matrix.index
    own = data.loc[rows[::-7]]
    if not close(fit.predict(own), np.c_[fit.fittedvalues.loc[own.index]], 1e-6):
        return "WRONG at its own rows"
    if "X" not in r:
        return "refused by R"
    if "remainder" in r:
        return "another remainder"
    if list(rows) != list(r["rows"].ravel()):
        # R also drops a row for a variable that the formula removes.
        is_removed = "-" in text and set(rows) > set(r["rows"].ravel())
        return "keeps rows" if is_removed else "WRONG rows"
    if not close(X, r["X"]):
        is_deliberate = not r["margins"].all() or "Intercept" not in fit.params.index
        return "other columns" if is_deliberate and same_span(X, r["cells"]) else "WRONG design"
    if not close(
        np.asarray(fit.observed if fit.offset is None else fit.observed - fit.offset), r["outputs"]
    ):
        return "WRONG response"
    if "predicted" not in r:
        return "agrees"
    try:
        is_right = close(fit.predict(new), r["predicted"], 1e-6)
    except gf.GelfandError:
        return "agrees"
    return "agrees and predicts" if is_right else "WRONG prediction"


def compare(seed, count):
    """Distinct formulas, by their verdicts."""
    rng, texts = np.random.default_rng(seed), {}
    data, new = formulas.table(rng, 60), formulas.table(rng, 6, spread=0.9)
    new.loc[:1, "x"] = [0.2, 11]  # beyond both ends
    while len(texts) < count:
        texts[formulas.formula(rng)] = None
    found = defaultdict(list)
    for text, r in zip(texts, in_r(list(texts), data, new), strict=True):
        try:
            found[verdict(text, data, new, r)].append(text)
        except Exception as error:
            found[f"WRONG to raise {type(error).__name__}"].append(text)
    return found


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_generated_formulas_mean_what_they_mean_in_r():
    found = compare(seed=0, count=400)
    assert {name: texts for name, texts in found.items() if "WRONG" in name} == {}
    # Refusing everything would also never be wrong.
    assert len(found["agrees and predicts"]) > 100


if __name__ == "__main__":
    verdicts = compare(*map(int, sys.argv[1:]))
    for name, texts in verdicts.items():
        print(*(f"{name}: {text}" for text in sorted(texts, key=len)), sep="\n")
    print(Counter({name: len(texts) for name, texts in verdicts.items()}))

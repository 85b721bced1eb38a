"""From a frame or arrays to standard errors and tables."""

import numpy as np
import pandas as pd
import polars as pl
import pyfixest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from harness import Row, peak_megabytes, race

import gelfand as gf


def frame_of(n):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n, 8))).add_prefix("x")
    frame["y"] = frame.sum(axis=1) + rng.normal(size=n)
    return frame.assign(g=rng.choice([f"level {k}" for k in range(20)], n))


def rows():
    numeric = "y ~ " + " + ".join(f"x{k}" for k in range(8))
    formula, frame = f"{numeric} + g", frame_of(300_000)
    polars = pl.from_pandas(frame)
    peers = {
        "statsmodels": lambda: smf.ols(formula, frame).fit().bse,
        "pyfixest": lambda: pyfixest.feols(formula, frame, vcov="iid").se(),
        "pyfixest, factor absorbed": lambda: pyfixest.feols(f"{numeric} | g", frame, "iid").se(),
    }
    for job in peers.values():  # pyfixest compiles on first use
        job()
    task = "lm, 300,000 rows, 8 numbers and 20 levels"
    first = race(f"{task}, pandas", lambda: gf.lm(formula, frame).bse, peers, 0.5)
    yield first
    yield race(
        f"{task}, Polars", lambda: gf.lm(formula, polars).bse, {first.peer: peers[first.peer]}, 0.5
    )
    ours, theirs = (
        peak_megabytes(job) for job in (lambda: gf.lm(formula, frame).bse, peers["statsmodels"])
    )
    yield Row(f"{task}, memory", "statsmodels", ours, theirs, unit="MB")

    peer = {"statsmodels": lambda: sm.stats.anova_lm(smf.ols(formula, frame).fit())}
    yield race(f"{task}, sequential ANOVA", lambda: gf.lm(formula, frame).anova(), peer)

    small = frame_of(100)
    peer = {"statsmodels": lambda: smf.ols(formula, small).fit().bse}
    yield race("lm, 100 rows", lambda: gf.lm(formula, small).bse, peer, 0.5)

    X, y = small.iloc[:, :5].to_numpy().copy(), small["y"].to_numpy()
    peer = {"statsmodels": lambda: sm.OLS(y, X).fit().bse}
    yield race("least_squares(X, y).bse, 100 × 5", lambda: gf.least_squares(X, y).bse, peer, 1)

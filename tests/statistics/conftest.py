import json

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def cloud(rng):
    """Sixty correlated observations of four variables, away from the origin."""
    return rng.normal(size=(60, 4)) @ rng.normal(size=(4, 4)) + [5, -3, 0, 20]


@pytest.fixture
def from_r(reference):
    """One of R's results, and the frame that it came from."""

    def load(name):
        result = json.loads((reference / "r" / f"{name}.json").read_text())
        frame = pd.read_csv(reference / "r" / result["data"])
        return result, frame.set_index("rowname") if "rowname" in frame else frame

    return load

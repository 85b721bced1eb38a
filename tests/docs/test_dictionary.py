"""In each row of the dictionary, the NumPy column and the library's give the same numbers."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest

import gelfand as gf

PAGE = (Path(__file__).parents[2] / "docs" / "dictionary.md").read_text("utf-8")
ROWS = re.findall(r"^\| [^|]+ \| `(.+)` \| `.+` \| `(.+)` \|$", PAGE, re.M)


@pytest.fixture(scope="module")
def names():
    names = {}
    for example in doctest.DocTestParser().get_examples(PAGE):
        exec(example.source, names)
    return names


def test_every_row_is_read():
    lines = [line for line in PAGE.splitlines() if line.count(" | ") == 3]
    assert len(ROWS) == len(lines) - lines.count("| Matrices | NumPy | R | gelfand |") > 0


@pytest.mark.parametrize(("theirs", "ours"), ROWS, ids=[ours for _, ours in ROWS])
def test_a_row_agrees_with_numpy(theirs, ours, names):
    found = eval(ours, names)
    found = found.to_numpy() if isinstance(found, gf.Vector) else np.asarray(found)
    expected = eval(theirs, names)
    assert found.shape == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=1e-10, atol=1e-12)

"""A pytest plugin: every docstring example may use `gf` and `np`."""

import numpy as np
import pytest

import gelfand as gf


@pytest.fixture(autouse=True)
def _names(doctest_namespace):
    doctest_namespace.update(gf=gf, np=np)

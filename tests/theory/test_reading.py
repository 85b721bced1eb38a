"""What the five files of the theory promise to their reader."""

import importlib
import re

import pytest

import gelfand as gf


@pytest.mark.parametrize("name", ["maps", "sums", "gelfand", "metrics", "projections"])
def test_a_file_opens_with_its_definitions_and_with_laws_of_the_catalogue(name):
    definitions, laws = importlib.import_module(f"gelfand.theory.{name}").__doc__.split("\nLaws")
    cited = re.findall(r"^    .* (\w+)$", laws, re.MULTILINE)
    assert "\nDefinitions\n" in definitions and len(cited) >= 5
    assert [law for law in cited if law not in gf.laws] == []

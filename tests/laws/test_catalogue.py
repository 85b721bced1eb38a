import re
import subprocess
import sys
from pathlib import Path

import pytest

import gelfand as gf
from gelfand.laws.manual import page
from gelfand.proof.statements.encoding import encode


@pytest.mark.parametrize("law", gf.laws, ids=lambda law: law.name)
def test_law_is_proved(law):
    verdict = law.prove()
    assert verdict.status == "proved"
    assert not verdict.notes  # such as that the hypotheses force a space to be zero
    assert gf.check(verdict.certificate.to_json()) == law.statement


def test_each_law_is_stated_once():
    stated = [law for topic in gf.laws.topics for law in topic.laws]
    assert len({law.name for law in stated}) == len(stated) == len(gf.laws) >= 100
    assert len({str(encode(law.statement)) for law in stated}) == len(stated)
    assert all(re.fullmatch(r"[a-z][a-z0-9_]*", law.name) for law in stated)


def test_look_up():
    law = gf.laws["pythagoras"]
    assert law.name == "pythagoras" and law in gf.laws and "fermat" not in gf.laws
    with pytest.raises(gf.InvalidData, match="Did you mean pythagoras"):
        gf.laws["pitagoras"]


def test_the_catalogue_survives_importing_its_modules_first():
    code = "import gelfand.laws.maps, gelfand; assert 'id_comp' in gelfand.laws"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_manual_is_current():
    written = (Path(__file__).parents[2] / "docs" / "laws.md").read_text("utf-8")
    assert written == page(gf.laws), "run: python -m gelfand.laws > docs/laws.md"

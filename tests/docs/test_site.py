"""The manual builds with no warning, loads nothing from outside, and describes every name."""

import inspect
import re
import runpy
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import gelfand as gf

pytest.importorskip("mkdocs")

ROOT = Path(__file__).parents[2]
PUBLIC = runpy.run_path(ROOT / "docs" / "generate" / "api.py")["public"]()


class Loads(HTMLParser):
    """The addresses that a browser fetches in order to show a page. A link is not fetched."""

    def __init__(self, text):
        super().__init__()
        self.addresses = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        keys = {"src", "data-src", "srcset", "data", "poster"} | (set() if tag == "a" else {"href"})
        self.addresses += [attributes[key] for key in keys & attributes.keys()]


def test_every_public_name_has_a_docstring_with_an_example():
    assert set(gf.__all__) < set(PUBLIC)
    assert [name for name, value in PUBLIC.items() if not value.__doc__] == []
    # A module's examples are those of its members, which are public names too.
    bare = [n for n, v in PUBLIC.items() if not inspect.ismodule(v) and ">>>" not in v.__doc__]
    assert bare == []


def test_the_site_builds_strictly_and_is_whole_without_a_network(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "-f", ".mkdocs.yml", "-d", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "warning" not in (done.stdout + done.stderr).lower()

    # The page for a missing address is for servers, and refers to the server's root.
    pages = {p: p.read_text("utf-8") for p in tmp_path.rglob("*.html") if p.name != "404.html"}
    for page, text in pages.items():
        for address in map(urlsplit, Loads(text).addresses):
            if address.scheme != "data":
                assert not address.netloc, (page, address)
                assert (page.parent / address.path).exists(), (page, address)
    for sheet in tmp_path.rglob("*.css"):
        assert not re.search(r"""@import|url\(["']?(https?:)?//""", sheet.read_text("utf-8"))

    api = "".join(text for page, text in pages.items() if page.parent.name == "api")
    assert sorted(re.findall(r"<h2 [^>]*><code>(.+?)</code>", api)) == sorted(PUBLIC)

    shown = set(Loads(pages[tmp_path / "gallery.html"]).addresses)
    assert {f"gallery/{name}.html" for name in gf.figures.GALLERY} <= shown
    assert {f"gallery/{name}.svg" for name in gf.diagrams.__all__} <= shown

"""The drawings, as an XML parser, a browser and LaTeX see them."""

import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gelfand as gf

SVG = "{http://www.w3.org/2000/svg}"
V = gf.Space("V")


def drawings_of(name):
    f = gf.Hom(gf.Space(name), V).symbol(name)
    subspace = gf.span((gf.R**2).vector([1, 1]))
    return gf.Diagram([f], [f + f]), gf.diagrams.strings(f), gf.diagrams.hasse({name: subspace})


@pytest.mark.parametrize(
    "name", ["a<b", "R&D", "x_y_z", "$5", "\\alpha", "温度", "a  b", "<script>x</script>", "]]>"]
)
def test_names_show_as_typed(name):
    for drawing in drawings_of(name):
        root = ElementTree.fromstring(drawing._repr_svg_())
        assert name in [text.text for text in root.iter(f"{SVG}text")]
        tags = {element.tag.removeprefix(SVG) for element in root.iter()}
        assert tags <= {"svg", "title", "rect", "text", "polyline"}


def test_only_an_identity_gets_a_subscript():
    root = ElementTree.fromstring(gf.Diagram([gf.Hom(V, V).symbol("1_V")], []).to_svg())
    texts = [list(text.itertext()) for text in root.iter(f"{SVG}text")]
    assert texts[2:] == [["1_V"], ["1", "V"]]


def test_control_characters_leave_the_svg_well_formed():
    for drawing in drawings_of("a\x00b\nc\ud800"):
        root = ElementTree.fromstring(drawing.to_svg().encode())
        assert "a b c " in [text.text for text in root.iter(f"{SVG}text")]


@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(1, 25), min_size=1, max_size=3), min_size=2, max_size=3))
def test_any_small_diagram_is_laid_out_clear(widths):
    paths = [
        [gf.Hom(V, V).symbol(f"{i}{j}".ljust(width, "x")) for j, width in enumerate(path)]
        for i, path in enumerate(widths)
    ]
    picture = gf.Diagram(*paths).picture
    assert picture.layout.overlaps == 0
    assert len(set(picture.places)) == len(picture.nodes)


_MEASURE = """svg => {
    const sides = r => [r.left, r.top, r.right, r.bottom];
    const box = e => sides(e.getBoundingClientRect());
    const along = e => Array.from({length: 100}, (_, k) =>
        e.getPointAtLength(e.getTotalLength() * k / 99).matrixTransform(e.getScreenCTM()));
    return [box(svg), [...svg.querySelectorAll("text")].map(box),
            [...svg.querySelectorAll("polyline")].flatMap(along).map(p => [p.x, p.y])];
}"""


def test_in_a_browser_nothing_is_clipped_or_overlaps(gallery):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.set_content("".join(f"<p>{drawing.to_svg()}" for drawing in gallery.values()))
        measures = [svg.evaluate(_MEASURE) for svg in page.locator("svg").all()]
    for name, ((left, top, right, bottom), boxes, ink) in zip(gallery, measures, strict=True):
        # A text's box has some room above and below the letters.
        texts = [(a, b + 3, c, d - 3) for a, b, c, d in boxes]
        assert all(left <= a and top <= b and c <= right and d <= bottom for a, b, c, d in texts), (
            name
        )
        assert not any(a < x < c and b < y < d for a, b, c, d in texts for x, y in ink), name
        for s, t in combinations(texts, 2):
            assert s[2] <= t[0] or t[2] <= s[0] or s[3] <= t[1] or t[3] <= s[1], name


def test_latex_compiles_and_runs_no_name(gallery, tmp_path):
    if not shutil.which("pdflatex") or not shutil.which("kpsewhich"):
        pytest.skip("LaTeX is not installed")
    if subprocess.run(["kpsewhich", "tikz-cd.sty"], capture_output=True).returncode:
        pytest.skip("tikz-cd is not installed")
    names = [
        r"}\typeout{RAN}{",
        r"$\typeout{RAN}$",
        r"^^5ctypeout{RAN}",
        r'"]\end{tikzcd}',
        "[a] & b",
    ]
    drawings = [*gallery.values(), *(drawing for name in names for drawing in drawings_of(name))]
    head = r"\documentclass{article}\usepackage{amsmath,amssymb,tikz-cd}\begin{document}"
    body = "\n\n".join(drawing.to_tikz() for drawing in drawings)
    (tmp_path / "all.tex").write_text(f"{head}\n{body}\n\\end{{document}}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "RAN" not in run.stdout.splitlines()

"""A MkDocs hook: the gallery, drawn from the live figures and diagrams at each build."""

import doctest
import html
from functools import partial

from mkdocs.structure.files import File
from plotly.offline import get_plotlyjs

import gelfand as gf

OPENING = """\
# Gallery

The library drew all of this when the site was built. Sliders and rotation work here. Dragging
needs Python, so it works in a notebook. See [figures](figures.md) and [diagrams](diagrams.md) for
how to draw your own data."""

# A page from a folder may not look into its frames, so each frame reports its height, once drawn.
REPORT = """<script>onload = () => new ResizeObserver(() => parent.postMessage(
document.documentElement.offsetHeight, "*")).observe(document.documentElement)</script>"""
LISTEN = """<script>addEventListener("message", ({ source, data }) => {
for (const frame of document.querySelectorAll("iframe"))
if (frame.contentWindow === source) frame.height = data + 4 })</script>"""

# Frames load as they come into view. Chromium ignores loading="lazy" in a page from a folder.
LOAD = """<script>const watcher = new IntersectionObserver((entries) => {
for (const { target, isIntersecting } of entries)
if (isIntersecting && !target.src) target.src = target.dataset.src }, { rootMargin: "400px" });
document.querySelectorAll("iframe").forEach((frame) => watcher.observe(frame))</script>"""


def framed(figure):
    """The figure as it is saved, but with one copy of plotly.js for the whole gallery."""
    saved = figure.to_html().replace(get_plotlyjs(), "module.exports = window.Plotly")
    return saved.replace("</head>", f'<script src="plotly.js"></script>{REPORT}</head>', 1)


def figure_section(name, make, figure):
    make = partial(make)
    return (
        f"### {figure.title}\n\n"
        f"```python\ngf.figures.{make.func.__name__}({', '.join(map(repr, make.args))})\n```\n\n"
        f'<iframe data-src="gallery/{name}.html" title="{html.escape(figure.title)}" '
        'height="600"></iframe>'
    )


def diagram_section(name):
    """The example in a diagram's docstring, as far as its first picture, and that picture."""
    lines, names = [], {"gf": gf}
    for example in doctest.DocTestParser().get_examples(getattr(gf.diagrams, name).__doc__):
        lines.append(example.source)
        if f"gf.diagrams.{name}(" in example.source:
            lines[-1] = example.source[example.source.index("gf.diagrams.") :]
            svg = eval(lines[-1], names).to_svg()
            code = f"```python\n{''.join(lines)}```"
            title = name.replace("_", " ").capitalize()
            return f"### {title}\n\n{code}\n\n![{title}](gallery/{name}.svg)", svg
        exec(example.source, names)
    raise LookupError(f"the docstring of gf.diagrams.{name} has no example that calls it")


def on_files(files, config):
    def add(path, content):
        files.append(File.generated(config, path, content=content))

    sections = [OPENING, LISTEN, "## Figures"]
    add("gallery/plotly.js", get_plotlyjs())
    for name, make in gf.figures.GALLERY.items():
        figure = make()
        add(f"gallery/{name}.html", framed(figure))
        sections.append(figure_section(name, make, figure))
    sections += [LOAD, "## Diagrams"]
    for name in gf.diagrams.__all__:
        section, svg = diagram_section(name)
        add(f"gallery/{name}.svg", svg)
        sections.append(section)
    add("gallery.md", "\n\n".join(sections))

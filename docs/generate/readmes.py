"""A MkDocs hook: the project's README is the front page, and the course's is a page too."""

import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[2]
PAGES = {"index.md": "README.md", "course.md": "examples/README.md"}


def on_files(files, config):
    for page, source in PAGES.items():
        files.append(File.generated(config, page, content=(ROOT / source).read_text("utf-8")))


def on_page_markdown(markdown, **_):
    """Links are written for the repository, where the pages lie under docs/."""
    markdown = re.sub(r"\]\((\.\./)?examples/?(README\.md)?\)", "](course.md)", markdown)
    return markdown.replace("](../README.md", "](index.md").replace("](docs/", "](")

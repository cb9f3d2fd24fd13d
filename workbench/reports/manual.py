"""The manual: the pages of `docs`, as HTML and as sections to search."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token


@dataclass(frozen=True)
class Section:
    """A heading and the words up to the next one. A page's title has the `level` 1."""

    page: str
    anchor: str
    level: int
    heading: str
    text: str


@dataclass(frozen=True)
class Page:
    """`name` is its file's, as links give it, and `title` is its name in the contents."""

    name: str
    title: str
    html: str
    sections: tuple[Section, ...]


def folder() -> Path:
    """A wheel has the pages among its resources, and a checkout has them beside those."""
    resources = Path(str(files("workbench_resources")))
    shipped = resources / "manual" / "docs"
    return shipped if shipped.is_dir() else resources.parents[1] / "docs"


@cache
def pages() -> tuple[Page, ...]:
    """In the order of the README's table of pages, and under its names for them."""
    readme = (folder().parent / "README.md").read_text("utf-8")
    listed = re.findall(r"^\| \[(.+?)\]\(docs/([\w-]+\.md)\)", readme, re.MULTILINE)
    titles = {name: title for title, name in listed}
    names = dict.fromkeys([*titles, *sorted(path.name for path in folder().glob("*.md"))])
    return tuple(
        read_page(name, (folder() / name).read_text("utf-8"), titles.get(name, ""))
        for name in names
    )


def read_page(name: str, markdown: str, title: str = "") -> Page:
    """Headings get the anchors that GitHub gives them, so the same links serve both."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens, sections = parser.parse(markdown), []
    starts = [place for place, token in enumerate(tokens) if token.type == "heading_open"]
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        heading, level = _words(tokens[start + 1 : start + 2]), int(tokens[start].tag[1])
        anchor = re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
        tokens[start].attrSet("id", anchor)
        sections.append(Section(name, anchor, level, heading, _words(tokens[start + 2 : end])))
    html = parser.renderer.render(tokens, parser.options, {})
    return Page(name, title or sections[0].heading, html, tuple(sections))


def _words(tokens: Iterable[Token]) -> str:
    texts = (
        "".join(" " if each.type == "softbreak" else each.content for each in token.children)
        if token.children
        else token.content
        for token in tokens
    )
    return " ".join(" ".join(texts).split())


def search(among: Sequence[Page], query: str) -> list[Section]:
    """The sections that hold every word: first by their headings, then by how often they do."""
    words = query.lower().split()

    def weight(section: Section) -> tuple[int, int]:
        heading, text = section.heading.lower(), section.text.lower()
        return sum(word in heading for word in words), min(map(text.count, words), default=0)

    found = (
        section
        for page in among
        for section in page.sections
        if all(word in f"{section.heading} {section.text}".lower() for word in words)
    )
    return sorted(found, key=weight, reverse=True)

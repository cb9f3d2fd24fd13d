"""Simple Markdown as HTML that loads and runs nothing, for the window and for pages alike."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_RULES = (
    "emphasis", "backticks", "escape", "entity", "newline", "list", "blockquote", "fence",
    "heading", "table",
)  # fmt: skip


@cache
def _parser() -> "MarkdownIt":
    """Rules are switched on one by one, so HTML, pictures and links stay as they were typed."""
    from markdown_it import MarkdownIt

    return MarkdownIt("zero", {"breaks": True}).enable(_RULES)


def markdown_html(text: str) -> str:
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        # No heading in the words may outrank the title above them.
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h4"
    return str(parser.renderer.render(tokens, parser.options, {})).strip()

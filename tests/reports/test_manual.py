import re

from workbench.reports.manual import folder, pages, read_page, search


def test_every_page_is_there_and_its_links_find_their_headings():
    anchors = {page.name: {"", *(each.anchor for each in page.sections)} for page in pages()}
    assert set(anchors) == {path.name for path in folder().glob("*.md")}
    for page in pages():
        for name, anchor in re.findall(r'href="([\w-]+\.md|)(?:#([\w-]*))?"', page.html):
            assert anchor in anchors[name or page.name], (page.name, name, anchor)


def test_a_search_needs_every_word_and_prefers_headings():
    text = "# Fish\nsalmon, salmon and bass\n## The `salmon`\nno\nbass <b>\n## Cod\nsalmon"
    page = read_page("a.md", text)
    assert [each.anchor for each in search([page], "Bass salmon")] == ["the-salmon", "fish"]
    assert "&lt;b&gt;" in page.html

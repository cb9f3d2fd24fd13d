"""The manual's links and Python example. Commands and parameters are checked beside their tests."""

import re
from pathlib import Path

import pytest

import workbench

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_the_readme_lists_every_page():
    assert all(f"docs/{page.name}" in text_of(PAGES[0]) for page in PAGES[1:])


def test_the_python_page_names_everything_and_its_examples_run(capsys):
    page = text_of(ROOT / "docs" / "python.md")
    assert all(f"`{name}" in page for name in workbench.__all__)
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out.splitlines()
    assert printed[0] == "['salmon' 'sea bass']" and printed[-1] == "salmon"

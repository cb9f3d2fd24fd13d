"""The examples of docs/hooks.md, by the name of their hook."""

import re
from pathlib import Path

from tests.registry.kit import place
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog, ExtensionInfo, Plugin
from workbench.registry.describing import describe_plugin
from workbench.registry.environment import UserEnvironment
from workbench.registry.loading import forget_third_parties

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "hooks.md").read_text(encoding="utf-8")
EXAMPLES = {
    re.search(r"def workbench_(\w+)", code)[1]: code
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
}
RECIPE = """
title = "Squares"
[[steps]]
words = "Look."
datasets.board = { generator = "chessboard", size = 40 }
"""


def declared(code, folder=DOCS):
    """All that the hooks of this source return, as if it were a module in that folder."""
    exec(code, names := {"__name__": "builtins", "__file__": str(folder / "plugin.py")})
    return [each for name in names if name.startswith("workbench_") for each in names[name]()]


def catalog_with(*extensions, distribution="mine"):
    """The built-ins and these, whose functions are their own and not stand-ins."""
    plugin = Plugin("", "", distribution, "1.0")
    infos = {(type(each), each.id): ExtensionInfo(each, plugin) for each in extensions}
    return builtin_catalog().joined(Catalog(extensions=infos))


def described(name, code):
    """The catalog of this source as an installed plugin, without the second that a worker takes."""
    place(name, code)
    try:
        return describe_plugin(Plugin(name, name, name, "1", str(UserEnvironment().site)))
    finally:
        forget_third_parties()

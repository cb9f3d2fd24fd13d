"""The examples of docs/hooks.md, by the name of their hook."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "hooks.md").read_text(encoding="utf-8")
EXAMPLES = {
    re.search(r"def workbench_(\w+)", code)[1]: code
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
}


def declared(code):
    """All that the hooks of this source return."""
    exec(code, names := {"__name__": "builtins"})
    return [each for name in names if name.startswith("workbench_") for each in names[name]()]

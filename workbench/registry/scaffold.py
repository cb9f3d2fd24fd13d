"""Writing a new plugin package from the files in `template`."""

import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from workbench.data.errors import InputError
from workbench.registry.builtins import builtin_catalog
from workbench.registry.environment import program_folders
from workbench.registry.packages import key_of, packages_in

_FILES = {
    "pyproject.toml.in": "pyproject.toml",
    "README.md.in": "README.md",
    "plugin.py.in": "$module/__init__.py",
    "test_plugin.py.in": "tests/test_$module.py",
}


def new_plugin(name: str, parent: Path) -> Path:
    """Write the package in a new folder `name` under `parent`, and return that folder."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name) or len(name) > 60:
        raise InputError(
            f"“{name}” cannot name a plugin. Use up to 60 letters, digits, - and _, "
            "starting with a letter, as in my-classifier."
        )
    key = key_of(name)
    module = "workbench_" + key.removeprefix("workbench-").replace("-", "_")
    taken = {*builtin_catalog().algorithms, *packages_in(*program_folders())}
    if key in taken or find_spec(module):
        raise InputError(f"The name “{name}” is in use in this program. Choose another.")
    folder = parent / name
    if folder.exists():
        raise InputError(f"{folder} already exists. Choose another name, or move it away.")
    title = key.replace("-", " ").capitalize()
    words = {"name": name, "id": name.lower(), "module": module, "title": title}
    try:
        for source, destination in _FILES.items():
            text = files(__package__).joinpath("template", source).read_text(encoding="utf-8")
            path = folder / Template(destination).substitute(words)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(Template(text).substitute(words), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None
    return folder

"""Writing a new plugin, as one file or as a package, from the files in `template`."""

import re
from collections.abc import Mapping
from importlib.resources import files
from importlib.util import find_spec
from keyword import iskeyword
from pathlib import Path
from string import Template

from workbench.data.errors import InputError
from workbench.data.saving import replacing
from workbench.registry.builtins import builtin_catalog
from workbench.registry.environment import program_folders
from workbench.registry.packages import key_of, packages_in

_FILES = {
    "pyproject.toml.in": "pyproject.toml",
    "README.md.in": "README.md",
    "plugin.py.in": "$module/__init__.py",
    "test_plugin.py.in": "tests/test_$module.py",
}


def _filled(template: str, words: Mapping[str, str]) -> str:
    text = files(__package__).joinpath("template", template).read_text(encoding="utf-8")
    return Template(text).substitute(words)


def new_file(path: Path, may_replace: bool = False) -> None:
    """Write a k-NN whose class is named after the file."""
    if path.exists() and not may_replace:
        raise InputError(f"{path} already exists. Choose another name, or move it away.")
    name = "".join(word.capitalize() for word in re.findall(r"[A-Za-z0-9]+", path.stem))
    name = name if name.isidentifier() and not iskeyword(name) else f"My{name}"
    with replacing(path) as file:
        file.write(_filled("one_file.py.in", {"cls": name}).encode())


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
            path = folder / Template(destination).substitute(words)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(_filled(source, words), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None
    return folder

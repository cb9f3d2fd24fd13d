"""Tiny real distributions, built without a network or a build tool."""

import os
import textwrap
import zipfile
from pathlib import Path
from unittest.mock import patch

from workbench.registry import discovery
from workbench.registry.catalog import Catalog
from workbench.registry.environment import UserEnvironment


def source(id, *, top="", fit="pass", predict="return (X[:, 0] > 0).astype(int)", model=""):
    """A plugin module with one classifier, into which faults can be written."""
    return f"""
import ctypes, os, sys, time
import numpy as np
from workbench.api import *
{top}

class Model:
    def predict(self, X):
        {predict}
{textwrap.indent(model, "    ")}

def fit(data, params):
    {fit}
    return Model()

@hookimpl
def workbench_algorithms():
    return [Algorithm(id={id!r}, name={id.title()!r}, kind="classifier", fit=fit)]
"""


def distribution(name, code=None, *, version="1.0", requires=(), entry=None, module=None):
    """Its files by path. `code` is its module, and `entry=False` makes it an ordinary library."""
    stem = name.replace("-", "_")
    module, info = module or stem, f"{stem}-{version}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    fields += [f"Requires-Dist: {need}" for need in requires]
    files = {
        f"{module}/__init__.py": source(name) if code is None else code,
        f"{info}/METADATA": "\n".join(fields) + "\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    if entry is not False:
        files[f"{info}/entry_points.txt"] = f"[pattern_workbench]\n{entry or stem} = {module}\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    return files


def write_files(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def place(name, code=None, *, site=None, **options):
    """Put a distribution where an install would, without the second that pip takes."""
    return write_files(site or UserEnvironment().site, distribution(name, code, **options))


def wheel(folder, name, code=None, *, version="1.0", **options):
    path = Path(folder, f"{name.replace('-', '_')}-{version}-py3-none-any.whl")
    with zipfile.ZipFile(path, "w") as archive:
        for member, text in distribution(name, code, version=version, **options).items():
            archive.writestr(member, text)
    return path


def project(folder, name, *, before_build=""):
    """A source folder with its own build backend, so that pip has nothing to download."""
    files = distribution(name)
    module = next(iter(files))
    backend = f"""
import os, time, zipfile
{before_build}

def build(directory, files):
    name = "{name.replace("-", "_")}-1.0-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(directory, name), "w") as archive:
        for path, text in { ({path: files[path] for path in files if path != module})!r}.items():
            archive.writestr(path, text)
        for path, text in files.items():
            archive.writestr(path, text)
    return name

def build_wheel(directory, *_, **__):
    return build(directory, {{{module!r}: open({module!r}).read()}})

def build_editable(directory, *_, **__):
    return build(directory, {{"editable.pth": os.getcwd()}})
"""
    settings = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    sources = {"pyproject.toml": settings, "backend.py": backend, module: files[module]}
    return write_files(folder / name, sources)


def offline_pip(monkeypatch, folder):
    """pip finds packages in `folder` and nowhere else."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    return folder


def write_table(folder):
    """Two classes that the sign of the scaled first feature separates."""
    rows = [f"{x + 0.5},{x * 7 % 5 + 0.25},{'a' if x < 0 else 'b'}" for x in range(-10, 10)]
    return write_files(folder, {"table.csv": "\n".join(["x,y,class", *rows])}) / "table.csv"


def third_parties():
    """The installed plugins' catalog, without the built-ins."""
    with patch.object(discovery, "builtin_catalog", Catalog):
        return discovery.discover()

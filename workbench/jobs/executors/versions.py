"""The check that another machine has the same code as this one, and so gives the same numbers."""

import hashlib
import platform
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path

_PROGRAM, _PYTHON = "pattern-workbench", "Python"
_NUMERICAL = "numpy", "scipy", "sklearn"


class Mismatch(BaseException):
    """No `Exception`, or a search would take it for one candidate's failure, and carry on."""


def own_versions() -> dict[str, str]:
    """Those of all that every fit depends on."""
    return {name: version_of(name) for name in (_PYTHON, _PROGRAM, *_NUMERICAL)}


@cache
def version_of(name: str) -> str:
    """That of Python, the program or a module. Empty if it is absent or has none."""
    if name == _PYTHON:
        return f"{sys.version_info.major}.{sys.version_info.minor}"
    if name == _PROGRAM:
        return f"{_installed(name)} (code {_code_digest()})"
    with suppress(ImportError):
        return str(getattr(import_module(name), "__version__", ""))
    return ""


def _code_digest() -> str:
    """Installs from git share a version number. A checkout on Windows has other line ends."""
    digests = []
    for spec in filter(None, map(find_spec, ("workbench", "workbench_builtin"))):
        for file in Path(str(spec.origin)).parent.rglob("*.py"):
            digests.append(hashlib.sha256(file.read_bytes().replace(b"\r", b"")).digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:8]


@cache
def _installed(distribution: str) -> str:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(distribution)
    return ""


def require_versions(versions: Mapping[str, str]) -> None:
    for name, wanted in versions.items():
        _compare(name, wanted, version_of(name))


def require_installed(distribution: str, wanted: str) -> None:
    _compare(distribution, wanted, _installed(distribution))


def _compare(name: str, wanted: str, found: str) -> None:
    if found != wanted:
        has = f"has {name} {found}" if found else f"lacks {name}"
        raise Mismatch(f"The worker on {platform.node()} {has}. Install {name} {wanted} there.")

"""Installed distributions, read from their metadata. None of their code runs."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import Distribution
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

from workbench.api.hooks import ENTRY_POINT_GROUP


def key_of(name: str) -> str:
    """`My_Plugin` and `my-plugin` are the same distribution."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower())


@dataclass(frozen=True)
class Package:
    """An installed distribution. `folder` is its `NAME-VERSION.dist-info` or `NAME.egg-info`."""

    folder: Path

    @cached_property
    def distribution(self) -> Distribution:
        return Distribution.at(self.folder)

    @property
    def key(self) -> str:
        return key_of(self.folder.stem.partition("-")[0])

    @property
    def name(self) -> str:
        return self._field("Name") or self.key

    @property
    def version(self) -> str:
        return self._field("Version")

    def _field(self, name: str) -> str:
        # Damaged metadata must not keep a plugin from being listed and removed.
        with suppress(ValueError, TypeError, KeyError, OSError):
            return self.distribution.metadata[name] or ""
        return ""

    @property
    def is_plugin(self) -> bool:
        try:
            declared = (self.folder / "entry_points.txt").read_bytes()
        except OSError:
            return False
        return f"[{ENTRY_POINT_GROUP}]".encode() in declared

    @property
    def installed_at(self) -> int:
        dated = self.folder / "entry_points.txt" if self.is_plugin else self.folder
        return dated.stat().st_mtime_ns

    @property
    def modules(self) -> list[str]:
        """The names that `import` takes."""
        names = (self.distribution.read_text("top_level.txt") or "").split()
        paths = [file.as_posix() for file in self.distribution.files or ()]
        names += [m[1] for path in paths if (m := re.fullmatch(r"(\w+)(/__init__)?\.py", path))]
        return sorted(set(filter(str.isidentifier, names))) or [self.key.replace("-", "_")]

    @cached_property
    def _origin(self) -> dict[str, Any]:
        with suppress(ValueError):
            return dict(json.loads(self.distribution.read_text("direct_url.json") or "{}"))
        return {}

    @property
    def is_editable(self) -> bool:
        return bool(self._origin.get("dir_info", {}).get("editable"))

    @property
    def url(self) -> str:
        """Where it came from, as pip takes it. Empty if it came from a package index."""
        url: str = self._origin.get("url", "")
        if control := self._origin.get("vcs_info"):
            revision = control.get("requested_revision")
            url = f"{control['vcs']}+{url}" + (f"@{revision}" if revision else "")
        inner = self._origin.get("subdirectory")
        return f"{url}#subdirectory={inner}" if inner else url

    @property
    def requirements(self) -> list[Requirement]:
        with suppress(ValueError, TypeError):
            return [Requirement(text) for text in self.distribution.requires or ()]
        return []

    def delete(self, prefix: Path) -> None:
        """Delete the files that its installer recorded, as far as they lie under `prefix`."""
        prefix = prefix.resolve()
        recorded = [self.folder.parent / file for file in self.distribution.files or ()]
        files = [file.parent.resolve() / file.name for file in [*recorded, *self.folder.rglob("*")]]
        for file in [each for each in files if each.suffix == ".py"]:
            files += (file.parent / "__pycache__").glob(f"{file.stem}.*.pyc")
        files = [file for file in files if prefix in file.parents and not file.is_dir()]
        for file in files:
            file.unlink(missing_ok=True)
        # An empty folder would still import, as a namespace package.
        folders = {folder for file in files for folder in file.parents if prefix in folder.parents}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()


def packages_in(*folders: Path) -> dict[str, Package]:
    """By key. Of two with one name, the first is the one that Python imports."""
    found: dict[str, Package] = {}
    for folder in folders:
        for package in map(Package, sorted(folder.glob("*.*-info"))):
            found.setdefault(package.key, package)
    return found


def unmet_requirements(own: Mapping[str, Package], program: Mapping[str, Package]) -> set[str]:
    """A clause for each requirement of the `own` packages that nothing installed satisfies."""
    available = {**own, **program}
    return {
        f"{package.name} needs {need.name}{need.specifier}"
        for package in own.values()
        for need in package.requirements
        if not need.marker or need.marker.evaluate({"extra": ""})
        if not (found := available.get(key_of(need.name)))
        or not need.specifier.contains(found.version, prereleases=True)
    }


def unneeded(packages: Mapping[str, Package], libraries: Collection[str]) -> Iterable[Package]:
    """Those that no plugin or library of estimators among them requires, even through an extra."""
    waiting = [key for key, package in packages.items() if package.is_plugin or key in libraries]
    rest = dict(packages)
    while waiting:
        if package := rest.pop(waiting.pop(), None):
            waiting += [key_of(need.name) for need in package.requirements]
    return rest.values()

"""The two places that hold plugins: the user's own folder, and the program's environment.

The user's folder has one part for each minor version of Python, as compiled packages need:

    plugins/python3.11/packages/    laid out as a virtual environment, without an interpreter
    plugins/python3.11/disabled/    an empty file for each disabled distribution
"""

import importlib
import shutil
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from workbench.data.errors import InputError
from workbench.engine.folders import user_folder

THIS_PYTHON = sysconfig.get_python_version()
_added_for_plugins: set[str] = set()


def add_to_path(folder: str) -> None:
    """Make a plugin importable. It goes last, so it cannot shadow what the program imports."""
    before = set(sys.path)
    site.addsitedir(folder)
    _added_for_plugins.update(set(sys.path) - before)
    importlib.invalidate_caches()


def program_folders() -> list[Path]:
    """Where the program's own packages are, in the order in which Python looks."""
    return [Path(each) for each in sys.path if each and each not in _added_for_plugins]


@dataclass(frozen=True)
class UserEnvironment:
    python: str = THIS_PYTHON

    @staticmethod
    def of_other_pythons() -> list["UserEnvironment"]:
        folders = sorted(UserEnvironment().root.parent.glob("python*"), reverse=True)
        versions = [folder.name.removeprefix("python") for folder in folders]
        return [UserEnvironment(version) for version in versions if version != THIS_PYTHON]

    @property
    def root(self) -> Path:
        return user_folder() / "plugins" / f"python{self.python}"

    @property
    def site(self) -> Path:
        return self.site_under(self._prefix)

    @property
    def _prefix(self) -> Path:
        """`previous` stands alone only if the program died between the two renames of a change."""
        packages, previous = self.root / "packages", self.root / "previous"
        return previous if previous.exists() and not packages.exists() else packages

    def site_under(self, prefix: Path) -> Path:
        names = {"base": str(prefix), "py_version_short": self.python}
        return Path(sysconfig.get_path("purelib", "venv", names))

    def is_disabled(self, key: str) -> bool:
        return (self.root / "disabled" / key).exists()

    def set_disabled(self, key: str, disabled: bool) -> None:
        marker = self.root / "disabled" / key
        if disabled:
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
        else:
            marker.unlink(missing_ok=True)

    @contextmanager
    def changing(self) -> Iterator[Path]:
        """Yield a copy of the packages, which takes their place if the block raises nothing."""
        packages, previous = self.root / "packages", self.root / "previous"
        with self._locked():
            if self._prefix == previous:
                previous.rename(packages)
            for abandoned in [previous, *self.root.glob("change-*")]:
                shutil.rmtree(abandoned, ignore_errors=True)
            packages.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(
                prefix="change-", dir=self.root, ignore_cleanup_errors=True
            ) as scratch:
                copy = Path(scratch, "packages")
                shutil.copytree(packages, copy, symlinks=True)
                yield copy
                packages.rename(previous)
                copy.rename(packages)
                shutil.rmtree(previous, ignore_errors=True)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        # SQLite has the standard library's only portable lock that ends when its process does.
        import sqlite3

        self.root.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.root / "lock", timeout=0)) as lock:
                lock.execute("BEGIN EXCLUSIVE")
                yield
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise OSError(f"{self.root} cannot be written to") from error
            raise InputError("Another change to the plugins is under way. Wait for it.") from None

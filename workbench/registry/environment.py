"""The two places that hold plugins: the user's own folder, and the program's environment.

The user's folder has one part for each minor version of Python, as compiled packages need:

    plugins/python3.11/packages/    laid out as a virtual environment, without an interpreter
    plugins/python3.11/packages-N/  a newer one, while Windows keeps `packages` from being replaced
    plugins/python3.11/disabled/    an empty file for each disabled distribution
    plugins/python3.11/libraries/   an empty file for each distribution whose estimators are offered
"""

import importlib
import shutil
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.data.errors import InputError
from workbench.registry.folders import user_folder

THIS_PYTHON = sysconfig.get_python_version()
_added_for_plugins: set[str] = set()


def add_to_path(folder: str, is_site: bool = True) -> None:
    """Make a plugin importable. It goes last, so it cannot shadow what the program imports."""
    before = set(sys.path)
    if is_site:
        site.addsitedir(folder)
    elif folder not in sys.path:
        sys.path.append(folder)
    _added_for_plugins.update(set(sys.path) - before)
    importlib.invalidate_caches()


@contextmanager
def off_the_path(folders: set[str]) -> Iterator[None]:
    """Those of them that were added for plugins are gone meanwhile, and then come last."""
    hidden = [each for each in sys.path if each in folders & _added_for_plugins]
    sys.path[:] = [each for each in sys.path if each not in hidden]
    try:
        yield
    finally:
        sys.path += hidden


def clear_path() -> None:
    """Undo every `add_to_path`, so that an outdated folder cannot shadow its successor."""
    sys.path[:] = [each for each in sys.path if each not in _added_for_plugins]
    _added_for_plugins.clear()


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
        return self.site_under([self.root / "packages", *self._prefixes()][-1])

    def _prefixes(self) -> list[Path]:
        """The folders of packages, oldest first. The last is the one in use."""
        # Version 0.1 leaves `previous` alone if it dies in the middle of a change.
        patterns = "previous", "packages", "packages-" + "[0-9]" * 6
        return [folder for pattern in patterns for folder in sorted(self.root.glob(pattern))]

    def site_under(self, prefix: Path) -> Path:
        names = {"base": str(prefix), "py_version_short": self.python}
        return Path(sysconfig.get_path("purelib", "venv", names))

    def is_disabled(self, key: str) -> bool:
        return (self.root / "disabled" / key).exists()

    def set_disabled(self, key: str, disabled: bool) -> None:
        self._mark(self.root / "disabled" / key, disabled)

    @property
    def libraries(self) -> set[str]:
        """The keys of those that the user installed for their estimators. Specs name no others."""
        return {marker.name for marker in self.root.glob("libraries/*")}

    def set_library(self, key: str, is_library: bool) -> None:
        self._mark(self.root / "libraries" / key, is_library)

    @staticmethod
    def _mark(marker: Path, is_set: bool) -> None:
        if is_set:
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
        else:
            marker.unlink(missing_ok=True)

    @contextmanager
    def changing(self) -> Iterator[Path]:
        """Yield a copy of the packages, which takes their place if the block raises nothing."""
        with self._locked():
            for abandoned in self.root.glob("change-*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            if not self._prefixes():
                (self.root / "packages").mkdir()
            old = self._prefixes()
            number = int(old[-1].name.partition("-")[2] or 0) + 1
            with tempfile.TemporaryDirectory(
                prefix="change-", dir=self.root, ignore_cleanup_errors=True
            ) as scratch:
                copy = shutil.copytree(old[-1], Path(scratch, "new"), symlinks=True)
                yield copy
                new = copy.rename(self.root / f"packages-{number:06}")
                # Windows cannot move a folder with a loaded library in it. That one stays whole
                # for the process that uses it, and a later change clears it away.
                with suppress(OSError):
                    for folder in old:
                        folder.rename(Path(scratch, folder.name))
                    new.rename(self.root / "packages")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self.root.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.root / "lock", timeout=0):
                yield
        except Timeout:
            raise InputError("Another change to the plugins is under way. Wait for it.") from None

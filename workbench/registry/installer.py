"""Installing, upgrading and removing. Each works on a copy, so a failure changes nothing."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from packaging.requirements import InvalidRequirement, Requirement

from workbench.api.hooks import ENTRY_POINT_GROUP
from workbench.data.errors import InputError
from workbench.data.progress import Progress, no_progress
from workbench.jobs.errors import ModelError
from workbench.jobs.pool import WorkerPool
from workbench.jobs.scheduler import Scheduler
from workbench.registry.discovery import describing
from workbench.registry.environment import UserEnvironment, program_folders
from workbench.registry.estimators.names import SKLEARN, build_for_this_system
from workbench.registry.inventory import find_installed, library_plugin
from workbench.registry.packages import (
    Package,
    key_of,
    packages_in,
    unmet_requirements,
    unneeded,
)
from workbench.registry.running_pip import Log, pip_install

_ARCHIVES = (".whl", ".zip", ".tar.gz", ".tgz")


def install(
    source: str, output: Log, *, editable: bool = False, progress: Progress = no_progress
) -> str:
    """Install from a package name, a wheel, a folder or a git URL, and return the plugin's name.

    A package that is no plugin is kept if it has estimators.
    `output` gets each line that pip prints, on another thread. `progress` may raise to cancel.
    """
    target = pip_target(source)
    present = packages_in(*program_folders()).get(key_of(target))
    if present and present.key != SKLEARN and not present.is_plugin:
        return _adopt(present)
    target = _with_suitable_build(target, output)
    if editable and (not target.startswith("file:") or target.endswith(_ARCHIVES)):
        raise InputError(f"Only a folder can be installed as editable, and “{source}” is not one.")
    # pip would skip a rebuilt wheel whose version has not changed.
    replacing = _named_by(target) if target.endswith(".whl") else ""
    return _install(target, editable, replacing, output, progress)


def upgrade(name: str, output: Log, *, progress: Progress = no_progress) -> str:
    """Install it afresh from where it came from, and never from a stranger of the same name."""
    package, _ = _managed(name)
    home = UserEnvironment()
    was_disabled = home.is_disabled(package.key)
    target, replacing = (package.url, package.key) if package.url else (package.name, "")
    name = _install(target, package.is_editable, replacing, output, progress)
    home.set_disabled(package.key, was_disabled)
    return name


def remove(name: str) -> str:
    """Remove it, with the packages that only it needed."""
    installed = find_installed(name)
    package, name = installed.package, installed.package.name
    # Of a library in the program's own environment, only the offer is taken back.
    if installed.home or package.is_plugin:
        _, home = _managed(name)
        with _changing(home, packages_in(*program_folders()), home.libraries) as prefix:
            if copy := packages_in(home.site_under(prefix)).get(package.key):
                copy.delete(prefix)
    (installed.home or UserEnvironment()).set_library(package.key, False)
    UserEnvironment().set_disabled(package.key, False)
    return name


def _with_suitable_build(target: str, output: Log) -> str:
    with suppress(InvalidRequirement):
        asked = Requirement(target)
        if not asked.url and (build := build_for_this_system(key := key_of(asked.name))) != key:
            output(f"Installing {build}, the build of {asked.name} for this computer's processor.")
            return build + target[len(asked.name) :]
    return target


def _adopt(package: Package) -> str:
    """Offer the estimators of a library that is already beside the program."""
    _check_library(package)
    UserEnvironment().set_library(package.key, True)
    UserEnvironment().set_disabled(package.key, False)
    return package.name


def _check_library(package: Package) -> None:
    """Refuse one that cannot be imported or has no estimator, and say why."""
    with Scheduler(WorkerPool(1)) as scheduler:
        error = scheduler.run([describing(library_plugin(package))])[0].error
    if isinstance(error, InputError):
        raise InputError(f"{error} Nothing was changed.")
    if error:
        raise ModelError(f"Nothing was changed. {error}", getattr(error, "details", ""))


def pip_target(source: str) -> str:
    """What the user typed, as a requirement or a URL. It can never be read as an option."""
    source = source.strip()
    if not source:
        raise InputError("Give a package name, a wheel, a folder or a git URL.")
    if re.match(r"[a-z][a-z+]+://", source):
        parts = urlsplit(source)
        is_repository = parts.scheme in ("http", "https", "ssh", "git")
        return f"git+{source}" if is_repository and not parts.path.endswith(_ARCHIVES) else source
    if short := re.fullmatch(r"(git@[\w.-]+):(.+)", source):
        return f"git+ssh://{short[1]}/{short[2]}"
    # pip itself would take a bare folder name for a package, and fetch a stranger's code.
    with suppress(OSError, RuntimeError, ValueError):
        path = Path(source).expanduser()
        is_project = any((path / file).is_file() for file in ("pyproject.toml", "setup.py"))
        if is_project or (path.is_file() and path.name.endswith(_ARCHIVES)):
            return path.resolve().as_uri()
    if source.endswith(_ARCHIVES) and "@" not in source:
        raise InputError(f"There is no file “{source}”.")
    try:
        Requirement(source)
    except InvalidRequirement:
        raise InputError(
            f"“{source}” is not a package name, a wheel, a folder with a pyproject.toml "
            "or a git URL."
        ) from None
    return source


def _named_by(target: str) -> str:
    """The key of the distribution, if a requirement or a wheel's file name tells it."""
    with suppress(InvalidRequirement):
        return key_of(Requirement(target).name)
    return key_of(target.rpartition("/")[2].partition("-")[0]) if target.endswith(".whl") else ""


def _managed(name: str) -> tuple[Package, UserEnvironment]:
    installed = find_installed(name)
    if installed.home is None:
        raise InputError(
            f"{installed.package.name} is in the program's own environment, so only the tool that "
            "put it there can upgrade or remove it. You can disable it here."
        )
    return installed.package, installed.home


def _install(target: str, editable: bool, replacing: str, output: Log, progress: Progress) -> str:
    home, program = UserEnvironment(), packages_in(*program_folders())
    _refuse_if_the_program_has(_named_by(target), program)
    libraries = home.libraries
    with _changing(home, program, libraries) as prefix:
        site = home.site_under(prefix)
        before = packages_in(site)
        if replacing in before:
            before[replacing].delete(prefix)
        arguments = ["--upgrade", "--editable" if editable else "--", target]
        asked = pip_install(arguments, prefix, program, output, progress) or [_named_by(target)]
        after = packages_in(site)
        for key in [*asked, *after.keys() - before.keys()]:
            _refuse_if_the_program_has(key, program)
        if (package := after.get(asked[0])) is None:
            raise InputError(f"{target} is not a plugin or a library. Nothing was changed.")
        _refuse_if_modules_clash(package, after)
        name, is_library = package.name, not package.is_plugin
        if is_library:
            output(f"Looking for estimators in {name}…")
            _check_library(package)
            libraries.add(package.key)
        progress(1)
    home.set_library(key_of(name), is_library)
    home.set_disabled(key_of(name), False)
    return name


@contextmanager
def _changing(
    home: UserEnvironment, program: Mapping[str, Package], libraries: set[str]
) -> Iterator[Path]:
    """A change that is kept only if every other plugin still has what it needs.

    `libraries` are kept as plugins are. The block may add to them.
    """
    try:
        with home.changing() as prefix:
            site = home.site_under(prefix)
            unmet_before = unmet_requirements(packages_in(site), program)
            yield prefix
            for package in unneeded(packages_in(site), libraries):
                package.delete(prefix)
            if unmet := unmet_requirements(packages_in(site), program) - unmet_before:
                raise InputError(f"Nothing was changed, because {min(unmet)}.")
    except OSError as error:
        raise ModelError(f"The plugins could not be changed: {error}.") from error


def _refuse_if_the_program_has(key: str, program: Mapping[str, Package]) -> None:
    if key in program:
        raise InputError(
            f"{program[key].name} is in the program's own environment, which an install cannot "
            "change. Nothing was changed."
        )


def _refuse_if_modules_clash(new: Package, packages: Mapping[str, Package]) -> None:
    """pip lets one distribution overwrite another's files without a word."""
    written = {file.as_posix() for file in new.distribution.files or ()}
    for other in packages.values():
        if other.key == new.key or not other.is_plugin:
            continue
        for entry in other.distribution.entry_points.select(group=ENTRY_POINT_GROUP):
            stem = entry.module.replace(".", "/")
            if written & {f"{stem}.py", f"{stem}/__init__.py"}:
                raise InputError(
                    f"{new.name} would overwrite the module {entry.module} of {other.name}. "
                    "Nothing was changed."
                )

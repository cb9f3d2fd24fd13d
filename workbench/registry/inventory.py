"""Which third-party plugins are installed, and what state each is in."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from workbench.api.hooks import ENTRY_POINT_GROUP
from workbench.data.errors import InputError
from workbench.registry import suspects
from workbench.registry.catalog import OWN_DISTRIBUTION, Catalog, Plugin, PluginFailure
from workbench.registry.environment import THIS_PYTHON, UserEnvironment, program_folders
from workbench.registry.estimators.names import build_for_this_system
from workbench.registry.packages import Package, key_of, packages_in

State = Literal["built-in", "working", "failed", "disabled", "not loaded"]


@dataclass(frozen=True)
class Installed:
    """A plugin or a library of estimators. `home` is None in the program's own environment."""

    package: Package
    home: UserEnvironment | None

    @property
    def is_disabled(self) -> bool:
        return UserEnvironment().is_disabled(self.package.key)

    def entry_points(self) -> list[Plugin]:
        """Raises `InputError` with the reason if they cannot be used."""
        package = self.package
        if self.home and self.home.python != THIS_PYTHON:
            raise InputError(
                f"{package.name} was installed for Python {self.home.python}, and this is Python "
                f"{THIS_PYTHON}. Upgrade it to install it for this one."
            )
        if not package.is_plugin:
            return [library_plugin(package)]
        try:
            entries = list(package.distribution.entry_points.select(group=ENTRY_POINT_GROUP))
        except (TypeError, ValueError):
            entries = []
        if not entries:
            raise InputError(f"The entry points of {package.name} cannot be read.")
        site = str(package.folder.parent)
        origin = package.name, package.version, site, package.url
        return list(dict.fromkeys(Plugin(each.name, each.value, *origin) for each in entries))


def library_plugin(package: Package) -> Plugin:
    origin = package.name, package.version, str(package.folder.parent)
    return Plugin(package.key, " ".join(package.modules), *origin, is_library=True)


def installed_plugins() -> list[Installed]:
    """Oldest first, so that a newcomer cannot take an id that saved projects already use."""
    homes = [UserEnvironment(), *UserEnvironment.of_other_pythons()]
    places = [(None, program_folders()), *((home, [home.site]) for home in homes)]
    found: dict[str, Installed] = {}
    for home, folders in places:
        libraries = (home or homes[0]).libraries
        for key, package in packages_in(*folders).items():
            if key != OWN_DISTRIBUTION and (package.is_plugin or key in libraries):
                found.setdefault(key, Installed(package, home))
    return sorted(found.values(), key=lambda each: (each.package.installed_at, each.package.key))


def find_installed(name: str) -> Installed:
    if key_of(name) == OWN_DISTRIBUTION:
        raise InputError("The built-in algorithms are part of the program.")
    installed = installed_plugins()
    for key in (key_of(name), build_for_this_system(key_of(name))):
        if found := next((each for each in installed if each.package.key == key), None):
            return found
    names = ", ".join(each.package.name for each in installed)
    hint = f"Installed: {names}." if names else "None is installed."
    raise InputError(f"There is no plugin “{name}”. {hint}")


def set_enabled(name: str, enabled: bool) -> None:
    try:
        package = find_installed(name).package
        UserEnvironment().set_disabled(package.key, not enabled)
        if enabled:
            suspects.turn_on(package.name)
    except OSError as error:
        raise InputError(f"The plugins could not be changed: {error}.") from None


@dataclass(frozen=True)
class PluginStatus:
    """One line of the list of plugins.

    Attributes:
        source: The folder, file or URL that it came from; empty for a package index.
        managed: Whether it is in the user's folder, where it can be upgraded and removed.
        extensions: All else that it declares, each as its id and then its kind.
    """

    distribution: str
    version: str
    state: State
    algorithms: tuple[str, ...]
    failures: tuple[PluginFailure, ...]
    source: str = ""
    editable: bool = False
    managed: bool = False
    extensions: tuple[str, ...] = ()

    @property
    def offers(self) -> tuple[str, ...]:
        return *self.algorithms, *self.extensions

    @property
    def news(self) -> str:
        """What to say once it has been installed."""
        installed = f"Installed {self.distribution} {self.version}"
        if self.offers:
            return f"{installed}, with {', '.join(self.offers)}."
        trouble = "cannot be used" if self.failures else f"is {self.state}"
        return f"{installed}, but it {trouble}."


def plugin_statuses(
    catalog: Catalog, files: Mapping[str, Path] | None = None
) -> list[PluginStatus]:
    """The built-ins, the installed plugins by name and the `files`, as `catalog` found them."""

    def found(name: str, version: str, idle: State) -> PluginStatus:
        ids = tuple(i.id for i in catalog.algorithms.values() if i.plugin.distribution == name)
        own = (i.declared for i in catalog.extensions.values() if i.plugin.distribution == name)
        others = tuple(f"{each.id} ({each.noun})" for each in own)
        failures = tuple(each for each in catalog.failures if each.distribution == name)
        state: State = "failed" if failures else "working" if ids or others else idle
        return PluginStatus(name, version, state, ids, failures, extensions=others)

    version = packages_in(*program_folders())[OWN_DISTRIBUTION].version
    statuses = [replace(found(OWN_DISTRIBUTION, version, "built-in"), state="built-in")]
    for each in sorted(installed_plugins(), key=lambda each: each.package.key):
        package, managed = each.package, each.home is not None
        own = found(package.name, package.version, "disabled" if each.is_disabled else "not loaded")
        statuses.append(
            replace(own, source=package.url, editable=package.is_editable, managed=managed)
        )
    for name, path in (files or {}).items():
        statuses.append(replace(found(name, "", "not loaded"), source=str(path)))
    return statuses

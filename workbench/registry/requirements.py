"""What a saved model needs besides the program, and how to get it.

A requirement may come from anyone's project. It is only ever put into words.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError, attempt
from workbench.registry.catalog import Catalog, Plugin
from workbench.registry.estimators.names import PREFIX
from workbench.registry.spec import ModelSpec, file_of

LOCAL = "local"
# Neither can be taken for an option of pip's, or means anything to a shell. A URL with a password
# or a token in it does not match, and so is never saved.
_PACKAGE = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
_ADDRESS = re.compile(r"(git\+)?https://[\w.-]+(:\d+)?/[\w./@#=+-]{1,300}", re.ASCII)


@dataclass(frozen=True)
class Requirement:
    """The distribution or the Python file behind an algorithm.

    Attributes:
        version: For a file, a digest of its contents.
        source: Empty for a package index, or else a URL, or `LOCAL` for what others cannot fetch.
            For a file, its place from the project's folder.
    """

    distribution: str
    version: str = ""
    source: str = ""

    @classmethod
    def of(cls, plugin: Plugin) -> "Requirement":
        is_public = not plugin.source or _ADDRESS.fullmatch(plugin.source)
        return cls(plugin.distribution, plugin.version, plugin.source if is_public else LOCAL)

    @property
    def is_file(self) -> bool:
        return bool(file_of(self.distribution))

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.source.replace("\\", "/")).name

    @property
    def to_install(self) -> str:
        """What to give the installer, or "" if there is nothing that is safe to suggest."""
        pattern = _ADDRESS if self.source else _PACKAGE
        text = self.source or self.distribution
        # pip would take such a name for a file in the current folder.
        is_archive = not self.source and re.search(r"\.(whl|zip|tar|t?gz|bz2|xz)$", text, re.I)
        return text if pattern.fullmatch(text) and not is_archive else ""


class Missing(InputError):
    """A model's plugin is not here. The message says how to get it."""

    def __init__(self, message: str, requirement: Requirement | None = None) -> None:
        super().__init__(message)
        self.requirement = requirement


def check_present(spec: ModelSpec, needs: Mapping[str, Requirement], catalog: Catalog) -> None:
    """Raise for the first of the model's and its members' plugins that is known to be absent."""
    for algorithm in catalog.lacks(spec):
        file = file_of(algorithm)
        need = Requirement(file, source=file) if file else None
        # scikit-learn is always here, and the catalog knows better why an id is not in it.
        if (need := needs.get(algorithm, need)) and not algorithm.startswith(PREFIX):
            _refuse(algorithm, need, catalog)


def _refuse(algorithm: str, need: Requirement, catalog: Catalog) -> None:
    name = file_of(algorithm) or need.distribution
    failure = next((each for each in catalog.failures if each.distribution == name), None)
    offered = catalog.algorithms.values(), catalog.extensions.values()
    plugins = (info.plugin for some in offered for info in some)
    present = next((each for each in plugins if each.distribution == name), None)
    if file_of(algorithm):
        if failure or present:
            raise catalog.why_not_in(name, algorithm)
        raise Missing(
            f"It needs the Python file {need.source or name}. A project never runs one by itself: "
            "open the file if you trust it, or give a command --run FILE.",
            need,
        )
    wanted = f"“{algorithm}” needs {name} {need.version}".rstrip()
    if present:
        raise Missing(f"{wanted}, and is not in the version here, {present.version}.", need)
    if failure:
        raise ModelError(f"{wanted}, which cannot be loaded: {failure.error}", failure.details)
    if name in catalog.disabled:
        how = f"pattern-workbench plugins enable {name}"
        raise Missing(f"{wanted}, which is disabled. To enable it: {how}", need)
    advice = "Ask the project's author for it."
    if need.to_install:
        advice = f"If you trust it: pattern-workbench plugins install {need.to_install}"
    raise Missing(f"{wanted}, which is not installed. {advice}", need)


def why_absent(noun: str, id: str, need: Requirement, catalog: Catalog) -> str:
    """Of an extension, such as a view."""
    if need.is_file:
        return f"The {noun} “{id}” needs the Python file {need.source}. Open it if you trust it."
    return f"The {noun} {attempt(_refuse, id, need, catalog)}"


def version_notices(needs: Mapping[str, Requirement], catalog: Catalog) -> Iterator[str]:
    """Files are left out, since they are there to be edited."""
    for algorithm, need in needs.items():
        info = catalog.algorithms.get(algorithm)
        if not info or info.plugin.is_file:
            continue
        here = f"{info.plugin.distribution} {info.plugin.version}"
        if here != (saved := f"{need.distribution} {need.version}"):
            yield f"It was saved with {saved}, and this is {here}, so its results may differ."

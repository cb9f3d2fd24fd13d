"""What the plugins offer. A catalog is plain data, so holding one runs no plugin's code."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from workbench.api.extensions.base import Extension
from workbench.api.extensions.steps import PipelineStep
from workbench.api.models import Kind
from workbench.data.dataset import new_key
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError
from workbench.registry.estimators.names import SKLEARN, why_unknown
from workbench.registry.parameters import PRIORS_PARAMETER, ParameterInfo, step_parameter
from workbench.registry.spec import ModelSpec, file_of, member_specs

if TYPE_CHECKING:
    from workbench.api.algorithm import Algorithm

OWN_DISTRIBUTION = "pattern-workbench"
E = TypeVar("E", bound=Extension)


@dataclass(frozen=True)
class Plugin:
    """One entry point, or one Python file.

    Attributes:
        target: The entry point's module, or the file's whole path.
        distribution: For a file, what specs call it.
        site: A folder that must be on the path before it is imported.
        source: The folder, file or URL that it was installed from; empty for a package index.
        code: A file's contents, so that every worker runs the same version of it.
    """

    name: str
    target: str
    distribution: str
    version: str
    site: str | None = None
    # A library has no entry point. Its `target` is for `estimators.finding.Library`.
    is_library: bool = field(default=False, kw_only=True)
    source: str = ""
    code: bytes | None = field(default=None, repr=False)

    @property
    def is_file(self) -> bool:
        return self.code is not None

    @property
    def is_builtin(self) -> bool:
        return self.distribution == OWN_DISTRIBUTION


@dataclass(frozen=True)
class AlgorithmInfo:
    """An `Algorithm` without its code, unless a script has `given` it in place of a plugin.

    `presets` replace the defaults of the parameters that every model takes. A file's algorithm has
    the file's path for its `id`, and is `declared_as` something else.
    """

    id: str
    name: str
    kind: Kind
    help: str
    parameters: tuple[ParameterInfo, ...]
    priors: Literal["own", "reweight", "none"]
    plugin: Plugin
    common_parameters: tuple[ParameterInfo, ...] = ()
    searches: bool = False
    given: "Algorithm | None" = None
    presets: Mapping[str, Any] = field(default_factory=dict)
    summary: str = ""
    family: str = ""
    declared_as: str = ""
    steps: "Mapping[str, ExtensionInfo[PipelineStep]]" = field(default_factory=dict)

    @property
    def takes_priors(self) -> bool:
        return self.kind == "classifier" and self.priors != "none"

    @property
    def all_parameters(self) -> tuple[ParameterInfo, ...]:
        priors = [PRIORS_PARAMETER] if self.takes_priors else []
        return *self.parameters, *priors, *self.common_parameters

    @property
    def defaults(self) -> dict[str, Any]:
        return {each.name: each.default for each in self.all_parameters}

    @property
    def drawn_parameter(self) -> str | None:
        """The parameter that holds lines drawn by hand, if it has one."""
        return next((each.name for each in self.parameters if each.editor == "lines"), None)

    def has_common(self, name: str) -> bool:
        """Whether this parameter is the workbench's, and not the algorithm's own."""
        return any(each.name == name for each in self.common_parameters)

    def with_steps(self, offered: "Mapping[str, ExtensionInfo[PipelineStep]]") -> "AlgorithmInfo":
        """With these `steps` among its common parameters, unless it uses their names itself."""
        own = {each.name for each in self.parameters}
        steps = {**self.steps, **{id: step for id, step in offered.items() if id not in own}}
        if steps == self.steps or not self.common_parameters:
            return self
        common = [each for each in self.common_parameters if each.name not in steps]
        place = [each.name for each in common].index("scale")
        can_search = self.kind == "classifier"
        common[place:place] = (step_parameter(each.declared, can_search) for each in steps.values())
        return replace(self, steps=steps, common_parameters=tuple(common))

    def members(self, spec: ModelSpec) -> Iterator[ModelSpec]:
        """The models that this one fits in its turn. Bad values are left for `fit` to report."""
        for parameter in (each for each in self.parameters if each.editor == "models"):
            value = spec.params.get(parameter.name, parameter.default)
            for text in member_specs(value if isinstance(value, list | tuple) else str(value)):
                with suppress(InputError):
                    yield ModelSpec.parse(text)

    @property
    def blame(self) -> str:
        """How to name it in a failure."""
        if self.plugin.is_file:
            return f"{self.name} ({Path(self.plugin.target).name})"
        is_plugin = not (self.plugin.is_builtin or self.given)
        origin = f" (plugin {self.plugin.distribution})" if is_plugin else ""
        return self.name + origin


@dataclass(frozen=True, eq=False)
class ExtensionInfo(Generic[E]):
    """An extension whose functions are stand-ins. Calling one imports the plugin."""

    declared: E
    plugin: Plugin

    @property
    def blame(self) -> str:
        """How to name it in a failure."""
        origin = "" if self.plugin.is_builtin else f" (plugin {self.plugin.distribution})"
        return f"The {self.declared.noun} “{self.declared.name}”{origin}"


@dataclass(frozen=True)
class PluginFailure:
    distribution: str
    error: str
    details: str = ""


@dataclass(frozen=True, eq=False)
class Catalog:
    """The algorithms by id, and the other extensions by kind and id.

    `disabled` names the plugins that the user has switched off.
    """

    algorithms: Mapping[str, AlgorithmInfo] = field(default_factory=dict)
    failures: tuple[PluginFailure, ...] = ()
    disabled: tuple[str, ...] = ()
    extensions: Mapping[tuple[type[Extension], str], ExtensionInfo[Any]] = field(
        default_factory=dict
    )
    revision: str = field(default_factory=new_key, init=False)

    def __post_init__(self) -> None:
        if steps := self.of(PipelineStep):
            equipped = {id: info.with_steps(steps) for id, info in self.algorithms.items()}
            object.__setattr__(self, "algorithms", equipped)

    def __getitem__(self, algorithm: str) -> AlgorithmInfo:
        """An unknown id is bad input, unless it may belong to a plugin that failed to load."""
        if algorithm in self.algorithms:
            return self.algorithms[algorithm]
        if file := file_of(algorithm):
            raise self.why_not_in(file, algorithm)
        failed = (each.distribution for each in self.failures)
        if why := why_unknown(algorithm, [*self.algorithms, *self.disabled, *failed]):
            raise InputError(why)
        close = difflib.get_close_matches(algorithm, self.algorithms, 1)
        hint = f"Did you mean {close[0]}?" if close else f"There are {', '.join(self.algorithms)}."
        message = f"No installed plugin has an algorithm “{algorithm}”. {hint}"
        if self.disabled:
            message += f" Disabled plugins: {', '.join(self.disabled)}."
        if not (failures := [each for each in self.failures if not file_of(each.distribution)]):
            raise InputError(message)
        causes = " ".join(f"{each.error.rstrip('.')}." for each in failures)
        raise ModelError(f"“{algorithm}” may be in a plugin that could not be loaded: {causes}")

    def why_not_in(self, file: str, algorithm: str) -> Exception:
        if ids := [each for each in self.algorithms if file_of(each) == file]:
            return InputError(f"There is no “{algorithm}”. The file has {', '.join(ids)}.")
        if failure := next((each for each in self.failures if each.distribution == file), None):
            error = ModelError(failure.error, failure.details)
            error.add_note(failure.details)
            return error
        if any(each.plugin.distribution == file for each in self.extensions.values()):
            return InputError(f"{file} has no model. For its other hooks, give --run {file}.")
        return InputError(f"The Python file “{file}” has not been opened.")

    def _with_members(self, specs: Iterable[ModelSpec]) -> list[ModelSpec]:
        waiting, seen = list(specs), set()
        for spec in waiting:
            if (info := self.algorithms.get(spec.algorithm)) and str(spec) not in seen:
                seen.add(str(spec))
                waiting += info.members(spec)
        return waiting

    def used_by(self, *specs: ModelSpec) -> list[str]:
        """The ids of these models and of all their members, as far as those can be known."""
        return list(dict.fromkeys(spec.algorithm for spec in self._with_members(specs)))

    def lacks_steps(self, *specs: ModelSpec) -> bool:
        """Whether any has a parameter that only some other plugin's step could explain."""
        return any(
            info and not spec.params.keys() <= info.defaults.keys()
            for spec in self._with_members(specs)
            for info in [self.algorithms.get(spec.algorithm)]
        )

    def lacks(self, *specs: ModelSpec) -> list[str]:
        return [each for each in self.used_by(*specs) if each not in self.algorithms]

    def plugins_of(self, spec: ModelSpec) -> frozenset[str]:
        """The third parties whose algorithms or steps this model and its members use."""
        infos = map(self.algorithms.get, self.used_by(spec))
        names = {name for each in self._with_members([spec]) for name in each.params}
        steps = (step for id, step in self.of(PipelineStep).items() if id in names)
        plugins = (info.plugin for some in (infos, steps) for info in some if info)
        return frozenset(each.distribution for each in plugins if not each.is_builtin)

    def revision_for(self, spec: ModelSpec) -> str:
        """A model of built-ins alone keeps its results while plugins come and go."""
        is_own = not (self.plugins_of(spec) or self.lacks(spec) or self.lacks_steps(spec))
        return "" if is_own else self.revision

    def of(self, kind: type[E]) -> dict[str, ExtensionInfo[E]]:
        return {id: info for (own, id), info in self.extensions.items() if own is kind}

    def extension(self, kind: type[E], id: str, own: Iterable[str] = ()) -> ExtensionInfo[E]:
        """Raises if there is none. `own` are the ids of this kind that need no plugin."""
        if info := self.extensions.get((kind, id)):
            return info
        known = ", ".join([*own, *self.of(kind)])
        hint = f" There are {known}." if known else ""
        hint += f" Disabled plugins: {', '.join(self.disabled)}." if self.disabled else ""
        hint += "".join(f" {each.error.rstrip('.')}." for each in self.failures)
        raise InputError(f"No installed plugin has a {kind.noun} “{id}”.{hint}")

    def joined(self, later: "Catalog") -> "Catalog":
        """With all that `later` has. The first to declare an id keeps it."""
        algorithms, extensions = dict(self.algorithms), dict(self.extensions)
        failures = [*self.failures, *later.failures]

        def admit(held: dict[Any, Any], key: object, id: str, info: Any) -> None:
            if (holder := held.setdefault(key, info)) is not info:
                owner = "a built-in" if holder.plugin.is_builtin else holder.plugin.distribution
                name = info.plugin.distribution
                text = f"{name} repeats the id “{id}”, which {owner} keeps."
                failures.append(PluginFailure(name, text))

        for id, algorithm in later.algorithms.items():
            admit(algorithms, id, id, algorithm)
        for key, extension in later.extensions.items():
            admit(extensions, key, key[1], extension)
        return replace(self, algorithms=algorithms, extensions=extensions, failures=tuple(failures))

    @property
    def listed(self) -> list[AlgorithmInfo]:
        """Those for menus. scikit-learn's own would crowd them, and have their own list."""
        return [each for each in self.algorithms.values() if each.plugin.distribution != SKLEARN]

    def is_clusterer(self, spec: ModelSpec) -> bool:
        info = self.algorithms.get(spec.algorithm)
        return info is not None and info.kind == "clusterer"


# Blocks until it has a catalog that passes the test, or else until every plugin has loaded.
CatalogSource = Callable[[Callable[[Catalog], bool]], Catalog]

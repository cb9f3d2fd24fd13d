"""What the plugins offer. A catalog is plain data, so holding one runs no plugin's code."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from workbench.api.extensions.base import Extension
from workbench.api.extensions.steps import PipelineStep
from workbench.api.models import Kind
from workbench.data.dataset import new_key
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError
from workbench.registry.parameters import PRIORS_PARAMETER, ParameterInfo, step_parameter
from workbench.registry.spec import ModelSpec

if TYPE_CHECKING:
    from workbench.api.algorithm import Algorithm

OWN_DISTRIBUTION = "pattern-workbench"
E = TypeVar("E", bound=Extension)


@dataclass(frozen=True)
class Plugin:
    """One entry point. `site` is a folder that must be on the path before it is imported."""

    name: str
    target: str
    distribution: str
    version: str
    site: str | None = None

    @property
    def is_builtin(self) -> bool:
        return self.distribution == OWN_DISTRIBUTION


@dataclass(frozen=True)
class AlgorithmInfo:
    """An `Algorithm` without its code, unless a script has `given` it in place of a plugin.

    `presets` replace the defaults of the parameters that every model takes.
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
            for text in value if isinstance(value, list | tuple) else [value]:
                with suppress(InputError):
                    yield ModelSpec.parse(str(text))

    @property
    def blame(self) -> str:
        """How to name it in a failure."""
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
        close = difflib.get_close_matches(algorithm, self.algorithms, 1)
        hint = f"Did you mean {close[0]}?" if close else f"There are {', '.join(self.algorithms)}."
        message = f"No installed plugin has an algorithm “{algorithm}”. {hint}"
        if self.disabled:
            message += f" Disabled plugins: {', '.join(self.disabled)}."
        if not self.failures:
            raise InputError(message)
        causes = " ".join(f"{each.error.rstrip('.')}." for each in self.failures)
        raise ModelError(f"“{algorithm}” may be in a plugin that could not be loaded: {causes}")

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

    def is_clusterer(self, spec: ModelSpec) -> bool:
        info = self.algorithms.get(spec.algorithm)
        return info is not None and info.kind == "clusterer"


# Blocks until it has a catalog that passes the test, or else until every plugin has loaded.
CatalogSource = Callable[[Callable[[Catalog], bool]], Catalog]

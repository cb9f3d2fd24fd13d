"""The plugins and Python files that a project needs."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workbench.api.extensions.base import Extension
from workbench.api.extensions.generators import Generator
from workbench.api.extensions.scores import Score
from workbench.api.extensions.steps import PipelineStep
from workbench.api.extensions.views import View
from workbench.data.simulation.recipe import recipe_of
from workbench.project.document import Document, ModelEntry
from workbench.project.linking.places import file_in, place_of
from workbench.registry.catalog import Catalog, Plugin
from workbench.registry.extensions.generators import generators_in
from workbench.registry.requirements import Requirement, why_absent
from workbench.registry.spec import ModelSpec, file_of, member_specs

_PYTHON = ("py",)


def with_needs(entry: ModelEntry, catalog: Catalog, project: Path) -> ModelEntry:
    """With the plugin of the model and of each member written down, as `project` is to state it."""
    spec = entry.resolved(catalog)
    # Without all of them here, there is no telling which members it has.
    needs = dict(entry.needs) if catalog.lacks(spec) else {}
    for info in filter(None, map(catalog.algorithms.get, catalog.used_by(spec))):
        if not info.plugin.is_builtin:
            needs[info.id] = _requirement(info.plugin, project)
    return replace(entry, needs=needs)


def _requirement(plugin: Plugin, project: Path) -> Requirement:
    need = Requirement.of(plugin)
    if not plugin.is_file:
        return need
    return replace(need, source=place_of(Path(plugin.target), project, _PYTHON))


def files_needed(models: Iterable[ModelEntry]) -> dict[str, Requirement]:
    """By the names that the models' specs have for them."""
    needs: dict[str, Requirement] = {}
    for entry in models:
        if name := file_of(entry.spec.algorithm):
            needs.setdefault(name, Requirement(name, source=name))
        needs |= {need.distribution: need for need in entry.needs.values() if need.is_file}
    return needs


def beside(project: Path, need: Requirement) -> Path | None:
    """The file, if it is in the project's folder. A project is believed about no other place."""
    folder = project.absolute().parent
    return file_in(folder, need.source, _PYTHON) or file_in(folder, need.file_name, _PYTHON)


def need_met_by(path: Path, needs: Iterable[Requirement]) -> Requirement | None:
    """Of those with this file's name, the one whose folders are most like its own."""

    def likeness(need: Requirement) -> tuple[int, ...]:
        whole = path.absolute().as_posix()
        return tuple(len(p) * whole.endswith(f"/{p}") for p in (need.source, need.distribution))

    return max((n for n in needs if n.file_name == path.name), key=likeness, default=None)


def with_whole_paths(spec: ModelSpec, catalog: Catalog) -> ModelSpec:
    """The spec for a script, which has no window to say where a Python file is."""
    if not (info := catalog.algorithms.get(spec.algorithm)):
        return spec
    params = dict(spec.params)
    for name in (each.name for each in info.parameters if each.editor == "models"):
        if name in params and any(map(file_of, catalog.used_by(spec)[1:])):
            members = map(ModelSpec.parse, member_specs(params[name]))
            params[name] = [str(with_whole_paths(member, catalog)) for member in members]
    if not info.plugin.is_file:
        return ModelSpec(info.id, params)
    return ModelSpec(info.plugin.target + info.id.removeprefix(info.plugin.distribution), params)


def _in_use(document: Document) -> set[str]:
    """The keys in `Document.needs` of all that may be a plugin's step, view or score."""
    names: list[str] = []

    def note(spec: ModelSpec) -> ModelSpec:
        names.extend(spec.params)
        return spec

    for entry in document.models:
        entry.spec.throughout(note)
    used: dict[type[Extension], Iterable[str]] = {
        PipelineStep: names,
        View: (axes.kind for axes in document.axes.values()),
        Score: [document.rule.ranks_by],
    }
    return {f"{kind.noun} {id}" for kind, ids in used.items() for id in ids}


def extension_needs(document: Document, catalog: Catalog, project: Path) -> dict[str, Requirement]:
    """The plugins of its steps, views, score and generators. An absent one's entry is kept."""
    truths = [data.truth for data in document.datasets if data.truth]
    has_others = any(not info.plugin.is_builtin for info in catalog.of(Generator).values())
    if not (document.needs or has_others):
        truths = []
    recipes = [recipe_of(truth, generators_in(catalog)) for truth in truths]
    used = {*_in_use(document), *(f"generator {each.generator.id}" for each in recipes if each)}
    needs = {
        key: need
        for key, need in _absent(document, catalog).items()
        if key in used or (key.startswith("generator ") and None in recipes)
    }
    for (kind, id), info in catalog.extensions.items():
        if (key := f"{kind.noun} {id}") in used and not info.plugin.is_builtin:
            needs[key] = _requirement(info.plugin, project)
    return needs


def _absent(document: Document, catalog: Catalog) -> dict[str, Requirement]:
    present = {f"{kind.noun} {id}" for kind, id in catalog.extensions}
    return {key: need for key, need in document.needs.items() if key not in present}


def missing_extensions(document: Document, catalog: Catalog) -> dict[str, Requirement]:
    """A sentence for each that the project was saved with and still uses, on how to get it."""
    used = _in_use(document)
    return {
        why_absent(*key.partition(" ")[::2], need, catalog): need
        for key, need in _absent(document, catalog).items()
        if key in used or key.startswith("generator ")
    }

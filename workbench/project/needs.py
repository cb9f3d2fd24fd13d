"""The plugins and Python files that a project's models need."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workbench.project.document import ModelEntry
from workbench.project.linking.places import file_in, place_of
from workbench.registry.catalog import Catalog
from workbench.registry.requirements import Requirement
from workbench.registry.spec import ModelSpec, file_of, member_specs

_PYTHON = ("py",)


def with_needs(entry: ModelEntry, catalog: Catalog, project: Path) -> ModelEntry:
    """With the plugin of the model and of each member written down, as `project` is to state it."""
    spec = entry.resolved(catalog)
    # Without all of them here, there is no telling which members it has.
    needs = dict(entry.needs) if catalog.lacks(spec) else {}
    for info in filter(None, map(catalog.algorithms.get, catalog.used_by(spec))):
        if not info.plugin.is_builtin:
            needs[info.id] = Requirement.of(info.plugin)
        if info.plugin.is_file:
            place = place_of(Path(info.plugin.target), project, _PYTHON)
            needs[info.id] = replace(needs[info.id], source=place)
    return replace(entry, needs=needs)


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

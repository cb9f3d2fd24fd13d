"""The lines of the Add menu: every algorithm, by plugin and family."""

from collections.abc import Callable
from functools import partial

from workbench.gui.widgets.search import Command
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.spec import ModelSpec


def _place(info: AlgorithmInfo) -> tuple[str, str, bool, str]:
    plugin = "" if info.plugin.is_builtin else info.plugin.distribution
    return plugin, info.kind, not info.family, info.family


def _heading(info: AlgorithmInfo) -> str:
    plugin, kind, _, family = _place(info)
    return " › ".join(filter(None, (plugin, f"{kind.capitalize()}s", family)))


def algorithm_commands(catalog: Catalog, add: Callable[[ModelSpec], object]) -> list[Command]:
    """The built-ins come first. A method is also found by its id, and by the words of its help."""
    return [
        Command(
            info.name,
            partial(add, ModelSpec(info.id)),
            _heading(info),
            info.summary,
            keywords=f"{info.id} {info.help}",
        )
        for info in sorted(catalog.algorithms.values(), key=_place)
    ]

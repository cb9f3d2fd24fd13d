"""The lines of the Add menu and of More models: every algorithm, by plugin and family."""

from collections.abc import Callable
from functools import partial

from workbench.gui.widgets.search import Command
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.estimators.names import ESTIMATORS, SKLEARN, SUGGESTED
from workbench.registry.spec import ModelSpec

Add = Callable[[ModelSpec], object]
_INSTALL = "Install a library"


def _place(info: AlgorithmInfo) -> tuple[str, str, bool, str]:
    plugin = "" if info.plugin.is_builtin else info.plugin.distribution
    return plugin, info.kind, not info.family, info.family


def _heading(plugin: str, kind: str, family: str) -> str:
    return " › ".join(filter(None, (plugin, f"{kind.capitalize()}s", family)))


def _command(info: AlgorithmInfo, add: Add) -> Command:
    """A method is also found by its id, and by the words of its help."""
    heading = _heading(_place(info)[0], info.kind, info.family)
    run = partial(add, ModelSpec(info.id))
    return Command(info.name, run, heading, info.summary, keywords=f"{info.id} {info.help}")


def algorithm_commands(catalog: Catalog, add: Add) -> list[Command]:
    """The built-ins come first."""
    return [_command(info, add) for info in sorted(catalog.listed, key=_place)]


def more_commands(
    catalog: Catalog, add: Add, add_sklearn: Add, install: Callable[[str], object]
) -> list[Command]:
    """The installed libraries' estimators, the libraries to install, and scikit-learn's own."""
    installed = sorted((info for info in catalog.listed if info.plugin.is_library), key=_place)
    present = {info.id.partition(".")[0] for info in installed}
    other = "Any package whose classes have fit and predict."
    return [
        *(_command(info, add) for info in installed),
        *(
            Command(f"{title}…", partial(install, name), _INSTALL, line)
            for name, (title, line) in SUGGESTED.items()
            if name not in present
        ),
        Command("Another library…", partial(install, ""), _INSTALL, other),
        *(
            Command(
                each.name,
                partial(add_sklearn, ModelSpec(each.id)),
                _heading(SKLEARN, each.kind, each.family),
                each.summary,
                keywords=each.id,
            )
            for each in ESTIMATORS.values()
        ),
    ]

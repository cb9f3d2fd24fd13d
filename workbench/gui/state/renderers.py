"""Third parties' renderers: the one kind of plugin code that runs in the window's process."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait

from PySide6.QtCore import QTimer

from workbench.api.renderers import Renderer
from workbench.jobs.clock import load_limit
from workbench.jobs.errors import ModelError
from workbench.registry import suspects
from workbench.registry.catalog import Plugin

# Long enough for what a renderer has made to be painted, which may crash too.
_SUSPECTED_MS = 300
_imports: dict[Plugin, Future[Mapping[str, Renderer]]] = {}
_suspected: dict[str, suspects.Suspicion] = {}


class RenderersOff(ModelError):
    """A plugin's renderers are not run, because of what they did last time."""

    def __init__(self, name: str) -> None:
        super().__init__(f"A renderer of {name} hung or crashed the program, so it is off.")
        self.name = name


def renderers_of(plugin: Plugin, waits: bool) -> Mapping[str, Renderer] | None:
    """None while a thread is importing them. The caller is about to run one."""
    from workbench.registry.loading import load_renderers

    if plugin.is_builtin:
        return load_renderers(plugin)
    if suspects.is_off(name := plugin.distribution):
        raise RenderersOff(name)
    if plugin not in _imports:
        _imports[plugin] = Future()
        threading.Thread(target=_import, args=(plugin, _imports[plugin]), daemon=True).start()
    if not wait([_imports[plugin]], load_limit() if waits else 0).done:
        return None
    if name not in _suspected:
        _suspected[name] = suspects.Suspicion(name)
        # It fires only if the window is still answering.
        QTimer.singleShot(_SUSPECTED_MS, lambda: _suspected.pop(name).lift())
    return _imports[plugin].result()


def _import(plugin: Plugin, future: Future[Mapping[str, Renderer]]) -> None:
    from workbench.registry.loading import load_renderers

    suspicion = suspects.Suspicion(plugin.distribution, load_limit())
    try:
        future.set_result(load_renderers(plugin))
    except Exception as error:
        future.set_exception(error)
    finally:
        suspicion.lift()


def forget_renderers() -> None:
    _imports.clear()

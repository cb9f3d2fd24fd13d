"""A plugin that is one Python file."""

import hashlib
import inspect
import linecache
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from workbench.api.algorithm import Algorithm
from workbench.api.hooks import hookimpl
from workbench.api.wrapping import from_class
from workbench.data.errors import InputError
from workbench.data.reading.files import why_refused
from workbench.jobs.errors import ModelError
from workbench.registry.catalog import Plugin
from workbench.registry.environment import add_to_path, off_the_path

_MOST_BYTES = 2**22
_IMPORTS = re.compile(r"(?m)(?:^|[:;\ufeff])[ \t]*(?:from +(\w+)|import +([\w ,]+))")
# The folders of the files that have been run, and the modules that they were first to import.
_folders: set[str] = set()
_imported: set[str] = set()


def read_plugin(path: Path, name: str) -> Plugin:
    """The file as it is now, under the `name` that specs give it. None of it runs.

    Its version also covers the modules that it imports from its folder.
    """
    code = _read(path, name)
    digest = hashlib.sha256(b"".join([code, *_imports(path, code).values()])).hexdigest()[:12]
    return Plugin(path.stem, str(path.absolute()), name, digest, code=code)


def _read(path: Path, name: str) -> bytes:
    try:
        with path.open("rb") as file:
            code = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {why_refused(error)}") from None
    except ValueError:
        raise InputError(f"“{name}” cannot name a file.") from None
    if len(code) > _MOST_BYTES:
        raise InputError(f"{name} is over {_MOST_BYTES // 2**20} MB, too large for a plugin.")
    return code


def _imports(path: Path, code: bytes) -> dict[str, bytes]:
    """The modules that a file and those beside it import, with the code of the ones beside it."""
    found, unread = {}, [code]
    while unread:
        statements = _IMPORTS.findall(unread.pop().decode(errors="replace"))
        for name in re.findall(r"\w+", " ".join(one or several for one, several in statements)):
            if name not in found:
                found[name] = b""
                with suppress(InputError):
                    found[name] = _read(path.with_name(f"{name}.py"), name)
                    unread.append(found[name])
    return found


def import_file(plugin: Plugin) -> ModuleType:
    """Run it as a module. Unless it declares algorithms, its plain classes become some."""
    assert plugin.code is not None
    path, folder = plugin.target, str(Path(plugin.target).parent)
    # Its own name could be that of a library, as in random.py.
    module = ModuleType(f"_plugin_{hashlib.sha256(path.encode(errors='replace')).hexdigest()[:8]}")
    module.__file__, sys.modules[module.__name__] = path, module
    code = compile(plugin.code, path, "exec", dont_inherit=True)
    # With no time given, tracebacks quote these very lines, whatever has been saved since.
    lines = decode_source(plugin.code).split("\n")
    linecache.cache[path] = len(plugin.code), None, [f"{line}\n" for line in lines], path
    _forget(_imports(Path(path), plugin.code))
    add_to_path(folder, is_site=False)
    _folders.add(folder)
    # Another file's folder may have a module of the same name.
    with off_the_path(_folders - {folder}):
        exec(code, vars(module))
    if not hasattr(module, "workbench_algorithms"):
        vars(module)["workbench_algorithms"] = hookimpl(lambda: _algorithms(module, plugin))
    return module


def _forget(modules: Iterable[str]) -> None:
    """Have those that came from beside a plugin file imported afresh."""
    for name in modules:
        file = getattr(sys.modules.get(name), "__file__", None)
        if name in _imported and file and str(Path(file).parent) in _folders:
            del sys.modules[name]
        if name not in sys.modules:
            _imported.add(name)


def _algorithms(module: ModuleType, plugin: Plugin) -> list[Algorithm]:
    """A class that cannot be used is taken for a helper, unless there is no other."""
    found, faults = {}, []
    for number, cls in enumerate(_classes(module)):
        id = re.sub(r"[^a-z0-9]", "", cls.__name__.lower())
        id = id if id and id not in found else f"{id}{number}"
        try:
            found[id] = from_class(id, _with_fit_predict(cls))
        except TypeError as error:
            faults.append(str(error))
    if not found and not any(name.startswith("workbench_") for name in _functions(module)):
        reason = faults[-1] if faults else "it needs a class with the methods fit and predict"
        raise ModelError(f"{plugin.distribution} has no model: {reason}.")
    return list(found.values())


def _functions(module: ModuleType) -> Iterator[str]:
    for name, value in vars(module).items():
        if inspect.isfunction(value) and value.__module__ == module.__name__:
            yield name


def _classes(module: ModuleType) -> list[type]:
    own = (each for each in vars(module).values() if inspect.isclass(each))
    return [
        each
        for each in dict.fromkeys(own)
        if each.__module__ == module.__name__
        and hasattr(each, "fit")
        and not (each.__name__.startswith("_") or inspect.isabstract(each))
    ]


def _with_fit_predict(cls: type) -> type:
    """A class that sets `labels_` is a clusterer. Short of a fit, only its code can tell."""
    methods = inspect.getmembers(cls, inspect.isfunction)
    has_labels = any("labels_" in method.__code__.co_names for _, method in methods)
    if hasattr(cls, "fit_predict") or not (has_labels or hasattr(cls, "labels_")):
        return cls

    def fit_predict(self: Any, X: Any) -> Any:
        self.fit(X)
        return self.labels_

    about = {"__doc__": cls.__doc__, "__module__": cls.__module__}
    return type(cls.__name__, (cls,), {"fit_predict": fit_predict, **about})

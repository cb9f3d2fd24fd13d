"""Importing a library and making algorithms of its estimators. Only workers import a user's."""

import inspect
import pkgutil
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from workbench.api.algorithm import Algorithm
from workbench.api.arrays import Floats
from workbench.api.hooks import hookimpl
from workbench.api.params import Params
from workbench.api.training import TrainingSet
from workbench.api.wrapping import from_class, kind_of_class
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError
from workbench.registry.estimators.names import ESTIMATORS, Estimator

_NOT_MODELS = re.compile(r"(Base|Dask|Spark).*|.*(Regressor|Ranker|Mixin|Base)")
_NOT_LIBRARIES = re.compile(r"_.*|tests?|testing|conftest|setup|examples?|docs?|cli|scripts?")
_OPENMP = {
    "darwin": "Install it with Homebrew: brew install libomp",
    "win32": "Install Microsoft's Visual C++ Redistributable.",
    "linux": "Install libgomp1 (Debian, Ubuntu) or libgomp (Fedora) with your package manager.",
}


class Library:
    """The plugin that a library would have if it came with one. Making it imports the library.

    `target` lists its top modules, or is the id of one of scikit-learn's estimators.
    """

    def __init__(self, target: str, distribution: str) -> None:
        if target in ESTIMATORS:
            self._algorithms = [_from_scikit_learn(ESTIMATORS[target])]
            return
        found = {
            f"{name}.{cls.__name__}": cls
            for name in target.split()
            if not _NOT_LIBRARIES.fullmatch(name)
            for cls in _estimators_in(_imported(name, distribution))
        }
        self._algorithms = []
        for id, cls in found.items():
            with suppress(TypeError):  # It needs an argument that no form can give.
                self._algorithms.append(from_class(id, cls, library=True))
        if not self._algorithms:
            raise InputError(
                f"{distribution} is not a plugin, and has no classifier or clusterer with the "
                "methods fit and predict."
            )

    @hookimpl
    def workbench_algorithms(self) -> list[Algorithm]:
        return self._algorithms


def _imported(module: str, distribution: str) -> ModuleType:
    try:
        return import_module(module)
    except Exception as error:
        if not re.search(r"lib[gi]?omp|vcomp\d|OpenMP", str(error)):
            raise
        advice = _OPENMP.get(sys.platform, _OPENMP["linux"])
        message = f"{distribution} needs the OpenMP runtime, which this computer lacks. {advice}"
        raise ModelError(message, str(error)) from error


def _estimators_in(package: ModuleType) -> list[type]:
    """Those at its top, or if there are none, those one level down."""
    classes = list(_classes_in(package))
    for inner in () if classes else pkgutil.iter_modules(getattr(package, "__path__", ())):
        if not _NOT_LIBRARIES.fullmatch(inner.name):
            # A part may need an extra that is not installed.
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                classes += _classes_in(import_module(f"{package.__name__}.{inner.name}"))
    return classes


def _classes_in(module: ModuleType) -> Iterator[type]:
    library = module.__name__.partition(".")[0]
    own = [each for each in vars(module).values() if inspect.isclass(each)]
    own = [each for each in own if each.__module__.partition(".")[0] == library]
    for cls in own:
        name = cls.__name__
        if not name[0].isupper() or _NOT_MODELS.fullmatch(name) or inspect.isabstract(cls):
            continue
        # What a library's classifiers and regressors both derive from is neither.
        if any(each.__name__.endswith("Regressor") and issubclass(each, cls) for each in own):
            continue
        with suppress(TypeError, ValueError):
            kind_of_class(cls)
            yield cls


def _from_scikit_learn(estimator: Estimator) -> Algorithm:
    algorithm = from_class(
        estimator.id,
        getattr(import_module(f"sklearn.{estimator.module}"), estimator.name),
        help=f"{estimator.summary} This is scikit-learn's {estimator.name}.",
        family=estimator.family,
        max_rows=estimator.max_rows,
        defaults=estimator.defaults,
        library=True,
    )
    fit = partial(_fit_counts, algorithm) if estimator.takes_counts else algorithm.fit
    return replace(algorithm, fit=fit)


def _fit_counts(algorithm: Algorithm, data: TrainingSet, params: Params) -> Any:
    """It refuses negative numbers, so a feature that has some is counted from its least."""
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    least = np.minimum(data.X.min(axis=0), 0)
    model: Any = algorithm.fit(replace(data, X=_above(least, data.X)), params)
    model.estimator = make_pipeline(FunctionTransformer(partial(_above, least)), model.estimator)
    if least.any():
        model.notices = ["It takes counts, so features with negative values were shifted up to 0."]
    return model


def _above(least: Floats, X: Floats) -> Floats:
    return np.maximum(X - least, 0)

"""The steps that plugins add to a pipeline."""

from typing import Any, NoReturn

import numpy as np

from workbench.api.extensions.steps import LinearMap, PipelineStep
from workbench.api.training import CannotFit, TrainingSet
from workbench.jobs.errors import blamed_on
from workbench.models.pipeline import Opaque, Project, TrainingRows
from workbench.registry.catalog import ExtensionInfo


def _no_other(*_: Any) -> NoReturn:
    raise CannotFit("A step cannot use fit_other.")


def learn_step(
    info: ExtensionInfo[PipelineStep],
    value: Any,
    classes: tuple[str, ...],
    seed: int,
    rows: TrainingRows,
) -> tuple[Project | Opaque, TrainingRows]:
    """`classes` are all of the dataset's, or none if the model is a clusterer."""
    codes, y = np.unique(rows.classes if classes else rows.classes[:0], return_inverse=True)
    X, names = rows.X.view(), tuple(classes[code] for code in codes)
    X.flags.writeable = False
    shares = np.bincount(y) / max(len(y), 1)
    known = X, y, names, rows.names, shares, rows.units
    data = TrainingSet(*known, seed, _no_other, rows.categories)
    with blamed_on(info.blame, "fit"):
        fitted = info.declared.fit(data, value)
        titles = tuple(map(str, getattr(fitted, "names", ())))
    opaque = Opaque(fitted, info.blame)
    width = (changed := opaque.forward(X)).shape[1]
    if len(titles) != width:
        id = info.declared.id
        inner = rows.names if width == len(rows.names) else range(1, width + 1)
        titles = tuple(f"{id}({each})" for each in inner)
    if type(fitted) is not LinearMap:
        return opaque, rows.on_axes(changed, titles)
    axes = np.asarray(fitted.axes, np.float64)
    origin = np.zeros(len(axes)) + fitted.origin
    step = Project(axes, -origin @ axes, np.linalg.pinv(axes).astype(np.float64), origin)
    return step, rows.on_axes(step.forward(rows.X), titles)

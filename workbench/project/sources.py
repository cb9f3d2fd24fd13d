"""Edits to the true Gaussians behind a simulated dataset."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.simulation.generators import resample
from workbench.data.simulation.sources import marginal, with_marginal
from workbench.data.truth import Source, Truth
from workbench.project.document import Document

FEATURES, SAMPLE_SIZE = ("x", "y"), 300


def set_truth(document: Document, truth: Truth) -> Document:
    """Points that were drawn or loaded are never replaced: the sample gets its own dataset."""
    data = document.dataset
    if data.truth:
        return document.with_dataset(resample(data, truth))
    is_blank = not len(data) and data.origin != "table"
    target = data.target or Dataset.empty_drawing().columns[-1]
    classes = (target.with_values(target.values[:0]),)
    blank = replace(data, columns=classes) if is_blank else Dataset("Sources", classes)
    sample = resample(replace(blank, styles=data.styles), truth)
    return document.with_dataset(sample) if is_blank else document.add_dataset(sample)


def set_source(data: Dataset, features: Sequence[str], index: int, part: Source) -> Dataset:
    """Change a source, or add one after the last, as seen on some of the truth's `features`.

    A new one takes the features that are not shown from the nearest source, of its class if it can.
    """
    shown = data.truth and marginal(data.truth, features)
    assert data.truth and shown
    sources = list(data.truth.sources)
    distances = [
        (each.class_name != part.class_name, np.linalg.norm(np.subtract(each.mean, part.mean)))
        for each in shown.sources
    ]
    whole = sources[index if index < len(sources) else distances.index(min(distances))]
    kept = [data.truth.features.index(name) for name in features]
    sources[index : index + 1] = [with_marginal(whole, kept, part)]
    return resample(data, replace(data.truth, sources=tuple(sources)))


def without_source(data: Dataset, index: int) -> Dataset:
    assert data.truth
    sources = data.truth.sources[:index] + data.truth.sources[index + 1 :]
    if not sources:
        return replace(resample(data, replace(data.truth, size=0)), truth=None)
    return resample(data, replace(data.truth, sources=sources))

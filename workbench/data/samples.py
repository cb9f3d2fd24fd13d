"""Public datasets that come with the program, each with its credit."""

import importlib.resources
from dataclasses import dataclass

import numpy as np

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.data.reading.tables import read_text


@dataclass(frozen=True)
class Sample:
    id: str
    name: str
    description: str
    credit: str


SAMPLES = (
    Sample(
        "iris",
        "Iris",
        "150 flowers of three species, with four measurements each",
        "Collected by Edgar Anderson and published by R. A. Fisher, 1936. From scikit-learn.",
    ),
    Sample(
        "wine",
        "Wine",
        "178 wines of three cultivars, with 13 chemical measurements each",
        "M. Forina and others, Genoa. From the UCI archive, through scikit-learn.",
    ),
    Sample(
        "breast-cancer",
        "Breast cancer",
        "569 benign or malignant tumours, with 30 measurements of their cell nuclei",
        "W. H. Wolberg, W. N. Street and O. L. Mangasarian, University of Wisconsin, 1995. "
        "From the UCI archive, through scikit-learn.",
    ),
    Sample(
        "digits",
        "Digits",
        "1,797 handwritten digits of 8 × 8 pixels",
        "E. Alpaydin and C. Kaynak, 1998. From the UCI archive, through scikit-learn.",
    ),
    Sample(
        "penguins",
        "Penguins",
        "344 penguins of three species, with text columns and missing values",
        "Collected by Kristen Gorman and the Palmer Station LTER; prepared by Allison Horst, "
        "Alison Hill and Kristen Gorman. CC0.",
    ),
)


def load_sample(id: str) -> Dataset:
    sample = next((sample for sample in SAMPLES if sample.id == id), None)
    if sample is None:
        known = ", ".join(sample.id for sample in SAMPLES)
        raise InputError(f"There is no sample “{id}”. The samples are {known}.")
    columns = _penguins() if id == "penguins" else _from_sklearn(id)
    return Dataset(sample.name, columns, credit=sample.credit)


def _penguins() -> tuple[Column, ...]:
    file = importlib.resources.files("workbench_resources") / "samples" / "penguins.csv"
    return read_text(file.read_text(encoding="utf-8")).columns


def _from_sklearn(id: str) -> tuple[Column, ...]:
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{id.replace('-', '_')}")()
    classes = [str(name) for name in bunch.target_names]
    if id == "wine":
        classes = ["cultivar 1", "cultivar 2", "cultivar 3"]
    features = map(Column.of_numbers, map(str, bunch.feature_names), bunch.data.T)
    return *features, Column.of_texts("class", np.array(classes)[bunch.target].tolist(), "class")

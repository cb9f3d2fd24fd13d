"""The functions that `import workbench` offers. Models run in the caller's own process."""

from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.engine import fitting
from workbench.engine.discovery import catalog_for
from workbench.engine.errors import ModelError
from workbench.engine.fitted import FittedModel
from workbench.engine.spec import ModelSpec

__all__ = ["Dataset", "InputError", "ModelError", "fit"]


def fit(spec: str, data: Dataset) -> FittedModel:
    """Fit a classifier or clusterer, given as in `"svm:kernel=rbf,C=10"`."""
    parsed = ModelSpec.parse(spec)
    return fitting.fit(parsed, data, catalog_for([parsed]))

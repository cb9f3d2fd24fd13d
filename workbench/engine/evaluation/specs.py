"""Refusing a bad spec before any long work starts."""

from workbench.api.models import Kind
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.engine.catalog import AlgorithmInfo, Catalog
from workbench.engine.loading import load_algorithm
from workbench.engine.parameters import PRIORS
from workbench.engine.priors import FROM_DATA, prior_weights
from workbench.engine.readiness import training_rows
from workbench.engine.settings import check_names, validate
from workbench.engine.spec import ModelSpec


def checked_info(
    spec: ModelSpec, data: Dataset, catalog: Catalog, kind: Kind | None = None
) -> AlgorithmInfo:
    """The spec's algorithm. A third party's values are left for its worker to check."""
    info = catalog[spec.algorithm]
    if kind and info.kind != kind:
        raise InputError(f"{info.id} is a {info.kind}, and this needs a {kind}.")
    check_names(spec, info)
    if info.plugin.is_builtin:
        validate(spec, info, load_algorithm(info).params)
    training_rows(info, data)
    prior_weights(spec.params.get(PRIORS, FROM_DATA), data.classes)
    return info

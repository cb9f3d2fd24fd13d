"""Refusing a bad spec before any long work starts."""

from workbench.api.models import Kind
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.models.priors import FROM_DATA, prior_weights
from workbench.models.readiness import training_rows
from workbench.models.settings import check_names, validate
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.loading import load_algorithm
from workbench.registry.parameters import PRIORS
from workbench.registry.spec import ModelSpec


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

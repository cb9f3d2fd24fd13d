"""Asking the current model for its predictions or clusters, as the command line does."""

from dataclasses import dataclass

from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.errors import InputError
from workbench.evaluation.clusters import Clustering, clustering_work
from workbench.evaluation.predictions import (
    Predictions,
    cluster_columns,
    prediction_columns,
    prediction_work,
)
from workbench.gui.state.session import Session
from workbench.jobs.work import Work
from workbench.models.decisions import DecisionRule
from workbench.models.readiness import training_rows
from workbench.registry.catalog import AlgorithmInfo, Catalog
from workbench.registry.spec import ModelSpec

Outputs = Predictions | Clustering


def current_algorithm(session: Session) -> AlgorithmInfo | None:
    entry = session.current_model
    return session.catalog.algorithms.get(entry.spec.algorithm) if entry else None


def current_title(session: Session) -> str:
    return session.titles().get(session.view.current_model or "", "")


@dataclass(frozen=True)
class CurrentModel:
    """All that decides the outputs, kept as it was when the user asked for them."""

    spec: ModelSpec
    data: Dataset
    catalog: Catalog
    rule: DecisionRule
    is_clusterer: bool
    title: str

    @classmethod
    def of(cls, session: Session) -> "CurrentModel":
        """Raises `InputError` if there is nothing to fit."""
        entry, info = session.current_model, current_algorithm(session)
        if not entry:
            raise InputError("Add a model first.")
        if not info:
            raise InputError(f"The plugin of “{entry.spec.algorithm}” is not loaded.")
        training_rows(info, session.training_data)
        setting = session.training_data, session.catalog, session.document.rule
        return cls(session.spec(entry), *setting, info.kind == "clusterer", current_title(session))

    def work(self, new: Dataset | None = None) -> Work:
        """Fits to all of the data, and yields the `Outputs` for its rows or for those of `new`."""
        if self.is_clusterer and new is None:
            return clustering_work(self.spec, self.data, self.catalog, memberships=True)
        return prediction_work(self.spec, self.data, new or self.data, self.catalog, self.rule)


def columns_with(data: Dataset, outputs: Outputs) -> list[Column]:
    if isinstance(outputs, Clustering):
        return cluster_columns(data, outputs)
    return prediction_columns(data, outputs)

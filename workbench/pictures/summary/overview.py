"""What can be said of any model: how it was fitted, and what stands between it and the data."""

import numpy as np

from workbench.api.summaries import Part
from workbench.api.tables import Row, Table
from workbench.data.notices import counted, listed
from workbench.jobs.errors import blamed_on
from workbench.models.fitted import FittedModel
from workbench.models.pipeline import Take
from workbench.models.transforms import resolve_scale

_MOST_COLUMNS = 30
_STATS = {
    "sse": "SSE, scaled",
    "objective": "Objective, scaled",
    "width": "Width, scaled",
    "bic": "BIC",
    "log_likelihood": "Log-likelihood",
}


def overview(model: FittedModel) -> list[Part]:
    size, used = counted(len(model.rows), "row"), len(model.features)
    size += f" of {counted(used, 'feature')}" if used else ", and uses none of their features"
    with blamed_on(model.info.blame, "equations"):
        equations = [*map(str, model.call("equations"))] if model.can("equations") else []
    figures = [
        Row([_STATS.get(name, name.replace("_", " ").capitalize()), value])
        for name, value in model.stats.items()
    ]
    tables = _settings(model), Table(["Figure", "Value"], figures, "Result"), _centres(model)
    sentences = [f"{model.info.name} was fitted to {size}.", *equations]
    return [*sentences, *(table for table in tables if table.rows)]


def _settings(model: FittedModel) -> Table:
    """The algorithm's own parameters, the scaling, and any others that were set."""
    info, values = model.info, {**model.info.defaults, **model.spec.params, **model.chosen}
    if info.has_common("scale"):
        values["scale"] = resolve_scale(values["scale"], model.data.origin)
    rows = [
        Row([each.label, _setting(values[each.name])])
        for each in info.all_parameters
        if each.applies(values) and each.editor not in ("canvas", "lines")
        if each in info.parameters or each.name in ("scale", *model.spec.params)
    ]
    return Table(["Parameter", "Value"], rows, "Fitted with")


def _setting(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return f"{value:g}" if isinstance(value, float) else "unset" if value is None else str(value)


def _centres(model: FittedModel) -> Table:
    """A clusterer's own, in the table's columns, if they have a place there."""
    if not model.is_clusterer or not model.pipeline.has_inverse:
        return Table()
    with blamed_on(model.info.blame, "centres"):
        if (own := getattr(model.model, "centres", None)) is None:
            return Table()
        centres = model.pipeline.inverse(np.asarray(own, float)[model.shown_order(len(own))])
    rows = [Row(row[:_MOST_COLUMNS], group) for group, row in enumerate(centres.tolist())]
    return Table(model.encoding.names[:_MOST_COLUMNS], rows, "Centres")


def pipeline_note(model: FittedModel) -> str:
    """Why the model's own numbers are not simply about the table's columns, if they are not."""
    pipeline, sentences = model.pipeline, []
    if model.features and any(isinstance(step, Take) for step in pipeline.steps):
        sentences.append(f"The model uses only {listed(model.features, 4)}.")
    if pipeline.is_opaque:
        sentences.append("A step makes new columns, and the numbers are about those.")
    elif pipeline.projects:
        axes = counted(len(pipeline.units.factor), "axis", "axes")
        sentences.append(f"The columns are projected onto {axes}, and the numbers are about those.")
    elif any(each.is_category and each.name in model.features for each in model.data.features):
        sentences.append("Each category reaches the model as a column of 0s and 1s.")
    if any(each.name in model.features and each.missing.any() for each in model.data.features):
        sentences.append("Missing values are filled in first.")
    if model.prior_ratio is not None:
        sentences.append("Your priors are applied afterwards.")
    return " ".join(sentences)

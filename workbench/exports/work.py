"""Exporting a request's model, in a worker, or a fitted one."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from workbench.data.errors import InputError
from workbench.exports.formula import as_formula
from workbench.exports.result import Exported
from workbench.jobs.task import Work
from workbench.models.decisions import DecisionRule
from workbench.models.fitted import FittedModel
from workbench.models.fitting import fit
from workbench.models.request import FitRequest

Form = Literal["onnx", "formula"]


def form_of(path: Path) -> Form:
    forms: dict[str, Form] = {".onnx": "onnx", ".txt": "formula"}
    if path.suffix.lower() not in forms:
        raise InputError(f"A model is written to .onnx, or its formula to .txt, not “{path.name}”.")
    return forms[path.suffix.lower()]


def export_model(model: FittedModel, rule: DecisionRule, form: Form) -> Exported:
    if model.is_clusterer:
        raise InputError(f"{model.info.name} is a clusterer, and only classifiers can be exported.")
    rule, notices = rule.among(model.class_names), list(model.notices)
    if not rule.is_plain and not model.has_probabilities:
        rule = DecisionRule()
        notices.append("It has no probabilities, so costs, thresholds and rejection do not apply.")
    if form == "formula":
        found = as_formula(model, rule)
    else:
        from workbench.exports.onnx_file import as_onnx  # onnx is slow to import.

        found = as_onnx(model, rule)
    return replace(found, notices=(*found.notices, *notices))


def _fit_and_export(request: FitRequest, form: Form) -> Exported:
    return export_model(fit(request), request.rule, form)


def export_work(request: FitRequest, form: Form) -> Work[Exported]:
    return request.work(_fit_and_export, form)

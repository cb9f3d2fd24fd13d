"""Requests and pictures for the built-in algorithms, made as briefly as a test needs."""

from workbench.jobs.scheduler import Scheduler
from workbench.models.request import FitRequest
from workbench.pictures.picture import Layers, draw_picture
from workbench.project.document import Document
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec


def request_for(spec, data, **rest):
    return FitRequest(ModelSpec.parse(spec), data, builtin_catalog(), **rest)


def results(works):
    return [task.result for task in Scheduler().run(works)]


def pane(document, spec, size=(320, 240)):
    """The request, view and viewport with which the document's canvas shows this model."""
    scatter = document.scatter().completed()
    request = document.request(ModelSpec.parse(spec), builtin_catalog())
    return request, scatter.view, scatter.viewport(scatter.fitted_bounds(), *size)


def painted(request, view, viewport, layers=None, step=None):
    return list(draw_picture(request, step, view, viewport, layers or Layers()))[-1]


def document_of(data, axes=None):
    return Document.new().add_dataset(data, axes)

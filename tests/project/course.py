"""A step of a built-in lesson, worked on as its reader would, through the engine."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.ndimage import binary_dilation, label

from tests.models.kit import painted
from workbench.api import Chart, Table
from workbench.data.simulation.generators import resample
from workbench.evaluation.known_truth import population_of
from workbench.evaluation.scores import score_model
from workbench.evaluation.splits import plan_splits
from workbench.evaluation.sweeps import sweep_values, sweepable
from workbench.evaluation.trials import WHOLE, run_trials
from workbench.models.fitting import fit
from workbench.models.resampling import held_out_rows
from workbench.models.samples import refit
from workbench.models.transforms import complete_rows
from workbench.pictures.probe import Probe, explain_probe
from workbench.pictures.replay import Replay
from workbench.pictures.shown import pictured, shown_model
from workbench.pictures.summary.pages import summary_page
from workbench.project.lessons import lessons, open_lesson
from workbench.registry.builtins import builtin_catalog


@cache
def steps_of(number):
    return open_lesson(lessons()[number - 1].id)[0].lesson.steps


def lesson(name):
    """The steps of the lesson whose file has this name after its number."""
    (recipe,) = (each for each in lessons() if each.id.partition("-")[2] == name)
    return [Step(each) for each in steps_of(recipe.number)]


@cache
def _fitted(request):
    return fit(request, np.flatnonzero(~held_out_rows(request.data, request.protocol)))


@cache
def _scored(request):
    trials = run_trials(request, range(WHOLE, plan_splits(request).count))
    return score_model(request, "", list(trials))


class Step:
    """Models go by their keys in the recipe. With none, the selected one is meant."""

    def __init__(self, step, document=None):
        self._step, self.words, self.question = step, step.words, step.question
        self.document, self.view = document or step.scene.document, step.scene.view
        self.data = self.document.dataset

    @property
    def rows(self):
        return complete_rows(self.data)

    def with_data(self, data):
        return Step(self._step, self.document.with_dataset(data))

    def with_size(self, size):
        return self.with_data(resample(self.data, replace(self.data.truth, size=size)))

    def with_params(self, **params):
        return Step(self._step, self.document.with_params(self.view.current_model, params))

    def set(self, name, value):
        """Change a parameter as the words ask. They must give its label, and it must be pinned."""
        (parameter,) = (each for each in self.request().info.all_parameters if each.name == name)
        assert f"**{parameter.label}**" in self.words and str(value) in self.words
        assert name in self.document.find_model(self.view.current_model).pinned
        return self.with_params(**{name: value})

    def reveal(self):
        assert "**U**" in self.words
        (entry,) = (each for each in self.document.models if each.hidden)
        return Step(self._step, self.document.with_model(replace(entry, hidden=False)))

    def accepts(self, number):
        """Whether the question takes this number, and not one that is a tenth larger."""
        return self.question.is_right(f"{number:.6f}") and not self.question.is_right(
            f"{1.1 * number:.6f}"
        )

    def request(self, model=None):
        return self.document.requests(builtin_catalog())[model or self.view.current_model]

    def fit(self, model=None):
        """The whole run, whatever the timeline's position."""
        return _fitted(pictured(self.request(model)))

    def score(self, model=None):
        return _scored(self.request(model))

    def error(self, model=None):
        return self.score(model).error

    def excess(self, model=None):
        population = population_of(self.data)
        return population.error(self.fit(model).decide(population.X)) - population.bayes_error

    def _position(self, model):
        return self.view.timeline.get(model or self.view.current_model)

    def shown(self, model=None):
        return shown_model(pictured(self.request(model)), self._position(model))

    def wrong(self, model=None):
        return self.shown(model).row_groups != self.data.codes

    def _pane(self, model):
        scatter = self.document.scatter().completed()
        bounds = self.view.bounds.get(self.data.key) or scatter.fitted_bounds()
        return pictured(self.request(model)), scatter.view, scatter.viewport(bounds, 240, 160)

    def picture(self, model=None):
        return painted(*self._pane(model), self.view.layers, self._position(model))

    def regions(self, model=None):
        return self.picture(model).regions.unpack()

    def timeline(self):
        return Replay(self.fit()).timeline()

    @property
    def caption(self):
        return self.timeline().notes[self.view.timeline.get(self.view.current_model, -1)]

    def curves(self):
        assert self.view.tab == "Training" and self.view.results == "open"
        return list(self.timeline().objectives.values())

    def explained(self, model=None):
        request, view, viewport = self._pane(model)
        return explain_probe(request, self._position(model), view, viewport, self.view.probe)

    def parts(self, at=None):
        """What the Model tab shows, with the probe as written or else `at` a position."""
        assert self.view.tab == "Model" and self.view.results != "closed"
        (request, view, viewport), title = self._pane(None), self.view.choices["Section"]
        probe = Probe(*at) if at else self.view.probe
        page = summary_page(request, self._position(None), view, viewport, probe, title)
        assert (page.title, page.failure) == (title, "")
        return page.parts

    def tables(self, at=None):
        return [each for each in self.parts(at) if isinstance(each, Table)]

    def charts(self):
        return [each for each in self.parts() if isinstance(each, Chart)]

    def swept(self):
        """The step at each value of the parameter that the Curves tab opens on."""
        assert self.view.tab == "Curves"
        request = self.request()
        parameter = sweepable(request.spec, request.info, self.data)[0]
        values = sweep_values(request.spec, parameter)
        return {value: self.with_params(**{parameter.name: value}) for value in values}

    def scatter_of_samples(self, model=None):
        """The share of the points whose answer changes from one of the thin lines to the next."""
        assert self.view.layers.variance
        request, rows = self.request(model), population_of(self.data).X[::40]
        answers = [refit(request, number)[0].decide(rows) for number in range(10)]
        return (np.diff(answers, axis=0) != 0).mean()


def column(table, name):
    place = [each.name for each in table.headings].index(name)
    return np.array([row.cells[place] for row in table.rows])


def patches(regions):
    return sum(label(regions == group)[1] for group in np.unique(regions))


def bend(regions, first=0, second=1):
    """How far in pixels the border between two classes strays from a straight line."""
    border = np.argwhere((regions == first) & binary_dilation(regions == second))
    centred = border - border.mean(axis=0)
    return np.abs(centred @ np.linalg.svd(centred, full_matrices=False)[2][1]).max()


def is_enclosed(regions, group=0):
    edges = {*regions[0], *regions[-1], *regions[:, 0], *regions[:, -1]}
    return group in regions and group not in edges

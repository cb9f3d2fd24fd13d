"""The Curves tab's chart of every classifier's errors on many samples."""

from dataclasses import replace
from functools import partial

from workbench.evaluation.variance import variance_works
from workbench.gui.tabs.charts import DRAWING
from workbench.gui.tabs.tab import ResultsTab
from workbench.reports.charts import Curves
from workbench.reports.variance import variance_curves

_MOST_MODELS = 6


def spread_of_errors(tab: ResultsTab) -> Curves:
    """Of many models, it takes those that have panes first."""
    results, document = tab.board.results, tab.session.editor.document
    if not results.comparison:
        tab.pause()
        return Curves(hint="This needs a classifier." if results.clusterings else tab.why_empty())
    entries = [entry for entry in document.models if entry.key in results.classifiers]
    keys = [entry.key for entry in sorted(entries, key=lambda e: not e.shown)[:_MOST_MODELS]]
    requests = [results.requests[key] for key in keys]
    works = partial(variance_works, requests)
    tab.ask(("variance", requests), partial(tab.start, works), "Fitting other samples")
    by_model, hints = {}, []
    for place, key in enumerate(keys):
        tasks = tab.tasks[place :: len(keys)]
        by_model[results.names[key]] = [part for task in tasks for part in task.parts]
        hints += [f"{results.names[key]}: {task.error}" for task in tasks if task.error][:1]
    curves = variance_curves(by_model, results.comparison.bayes_error)
    if not curves.charts and not hints:
        return DRAWING
    if len(entries) > len(keys):
        hints.append(f"These are {len(keys)} of the {len(entries)} classifiers, ticked ones first.")
    return replace(curves, hint=" ".join([*hints, curves.hint]))

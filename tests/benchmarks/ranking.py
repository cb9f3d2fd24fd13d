"""The window's first ranking of every classifier on 1,000,000 rows, against all scores of 10,000.

The data is simulated: 3 classes and 10 features. As after "Add every classifier", one model has a
pane, whose fit to all the rows competes for the cores. Each time runs from opening the document.
"""

import time

from common import conclude
from driving import driven_window
from sklearn.datasets import make_classification

from workbench.data.dataset import Dataset
from workbench.project.changes import add_every_classifier
from workbench.project.document import Document, ModelEntry
from workbench.registry.spec import ModelSpec

X, y = make_classification(1_000_000, 10, n_informative=6, n_classes=3, random_state=0)


def seconds_to_rank(driver, size):
    data = Dataset.from_arrays(X[:size], y[:size], name="Simulated")
    document = Document((data,), data.key, (ModelEntry(ModelSpec("lda")),))
    document = add_every_classifier(document, driver.session.plugins.catalog)
    started = time.perf_counter()
    driver.session.editor.open(document)
    task = driver.window.features.board.when_ranked()
    driver.wait_until(lambda: not task.is_running)
    seconds, ranked = time.perf_counter() - started, task.result.ranked
    assert all(score.error is not None for score in ranked.scores.values())
    scored = f"{len(ranked.scores)} classifiers, scored on {len(ranked.data):,}"
    print(f"{size:9,} rows {seconds:5.1f} s  {scored}", flush=True)
    return seconds


with driven_window() as driver:
    seconds_to_rank(driver, 200)  # Neither side is to pay for the workers' imports.
    baseline = seconds_to_rank(driver, 10_000)
    ratio = seconds_to_rank(driver, 1_000_000) / baseline
conclude("First ranking", f"{ratio:.2f}×", "at most 3×", ratio <= 3)

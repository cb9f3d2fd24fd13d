from dataclasses import replace

from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_iris

import workbench
from workbench.data.dataset import Dataset
from workbench.evaluation.trials import run_trials
from workbench.gui.tabs.score_exports import ScoresMenu
from workbench.models.decisions import DecisionRule
from workbench.models.subsets import sample

IRIS = Dataset.from_arrays(*load_iris(return_X_y=True))


def test_a_sample_ranks_until_all_the_rows_have(user, monkeypatch):
    monkeypatch.setattr(sample, "LARGE", 150)
    monkeypatch.setattr(sample, "USUAL_SIZE", 60)
    workers, scores, held = user.session.workers, user.open_tab("Scores"), []
    # The sample borrows the warm workers, and the fits to all the rows wait.
    monkeypatch.setattr(workers.samples, "submit", submit := workers.scoring.submit)
    monkeypatch.setattr(workers.scoring, "submit", held.append)
    keys = user.open(IRIS, "lda", "qda", shown=False)
    user.wait_until(lambda: scores.verdict.text().startswith("On a sample: "))
    names = [heading.name for heading in scores.classifiers.content.headings]
    assert names[0] == "Model, on 60 sampled rows" and names[-1] == "Test error, all rows"
    assert "Still being scored on all rows: LDA, QDA." in scores.sampled.text()
    assert not user.window.lives.test_errors and not user.board.is_complete

    delivered = []
    scores.findChild(ScoresMenu)._all_scores(
        lambda columns, *said: delivered.extend(each.name for each in columns)
    )
    assert "Test error, sample" in delivered and "Test error" not in delivered
    pages = []
    scores.findChild(ScoresMenu)._report(lambda page, *said: pages.append(page()))
    user.wait_until(lambda: pages)
    assert b"Test error, all rows" in pages[0]

    # A new rule needs no new fits, of the sample or of the whole.
    user.editor.edit("rule", replace(user.editor.document, rule=DecisionRule(rank="log-loss")))
    user.wait_until(lambda: "log loss" in scores.verdict.text() and user.session.is_settled)
    assert scores.verdict.text().startswith("On a sample: ")
    assert sum(job.call.func is run_trials for job in held) == 2

    user.session.tasks.cancel_all()
    user.wait_until(lambda: "Cancelled on all rows" in scores.sampled.text())
    monkeypatch.setattr(workers.scoring, "submit", submit)
    QApplication.processEvents()
    user.push(scores.resume)
    user.results()
    errors = [model.error for model in workbench.compare(["lda", "qda"], IRIS).models]
    assert user.window.lives.test_errors == dict(zip(keys, errors, strict=True))
    assert "sample" not in f"{scores.classifiers.content}{scores.verdict.text()}"
    assert not scores.sampled.text()

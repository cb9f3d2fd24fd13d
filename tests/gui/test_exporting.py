from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QMessageBox
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import workbench
from workbench.data import edits
from workbench.data.reading import read_table, read_text
from workbench.data.simulation.generators import generate
from workbench.data.writing import save_csv
from workbench.gui.files import outputs as exporting
from workbench.gui.files import projects
from workbench.models.decisions import Cost, DecisionRule


def matrix(data):
    return np.column_stack([data.column(name).values for name in ("length", "lightness")])


def copied(user, action):
    QApplication.clipboard().clear()
    action.trigger()
    user.wait_until(QApplication.clipboard().text)
    return QApplication.clipboard().text()


def test_predictions_leave_and_label_other_rows(user, tmp_path, monkeypatch):
    session, exporter, out = user.session, user.window.menus.exporter, tmp_path / "out.csv"
    data, new = generate("fish", size=120, noise=12), generate("fish", size=30, seed=5)
    reference = LinearDiscriminantAnalysis().fit(matrix(data), data.codes)
    user.start(data, "lda")
    rule = DecisionRule((Cost("salmon", "sea bass", 4),), 0.6)
    session.edit("costs", replace(session.document, rule=rule))
    monkeypatch.setattr(exporting, "ask_to_save", lambda *_: out)
    exporter.save_outputs.trigger()
    user.wait_until(out.exists)
    saved = read_table(out)
    salmon = saved.column("P(salmon)").values
    assert salmon == pytest.approx(reference.predict_proba(matrix(data))[:, 0], abs=0.01)
    expected = np.where(abs(salmon - 0.5) < 0.1, "", np.where(salmon > 0.2, "salmon", "sea bass"))
    assert [saved.column("predicted").text(row) for row in range(120)] == expected.tolist()
    assert np.array_equal(matrix(read_text(copied(user, exporter.copy_dataset))), matrix(data))

    save_csv([new.column("lightness"), new.column("length")], tmp_path / "new.csv")
    monkeypatch.setattr(exporting, "ask_to_open", lambda *_: [tmp_path / "new.csv"])
    exporter.apply_menu.aboutToShow.emit()
    exporter.apply_menu.actions()[-1].trigger()
    user.wait_until(lambda: session.dataset.name == "new predictions")
    salmon = session.dataset.column("P(salmon)").values
    assert salmon == pytest.approx(reference.predict_proba(matrix(new))[:, 0], abs=0.01)
    out.unlink()
    user.push(user.window.status.fix)
    user.wait_until(out.exists)
    assert np.array_equal(read_table(out).column("P(salmon)").values, salmon)

    session.edit_data("rename", lambda each: edits.rename_column(each, "length", "size"))
    session.turn_to(data.key)
    exporter.apply_menu.aboutToShow.emit()
    exporter.apply_menu.actions()[0].trigger()
    user.wait_until(lambda: user.window.findChild(QMessageBox))
    assert "no column “length”" in user.window.findChild(QMessageBox).text()


def test_clusters_become_classes_and_the_script_agrees(user, tmp_path, monkeypatch):
    session, exporter, data = user.session, user.window.menus.exporter, generate("fish", size=1600)
    user.start(data, "lda", "fuzzy:k=3")
    model = workbench.fit("fuzzy:k=3", data)
    table = read_text(copied(user, exporter.copy_outputs))
    assert table.column("membership 2").values == pytest.approx(model.predict_proba(data)[:, 2])
    exporter.adopt_clusters.trigger()
    user.wait_until(lambda: len(session.dataset.classes) == 3)
    assert np.array_equal(session.dataset.codes, model.labels)
    session.undo()

    monkeypatch.setattr(projects, "ask_to_save", lambda *_: tmp_path / "work.pwb")
    QApplication.clipboard().clear()
    exporter.copy_script.trigger()
    user.wait_until(lambda: user.window.findChild(QMessageBox))
    user.push(user.window.findChild(QMessageBox).button(QMessageBox.StandardButton.Save))
    user.wait_until(lambda: QApplication.clipboard().text() and session.test_errors)
    made = {}
    exec(QApplication.clipboard().text(), made)
    assert [made["comparison"].models[0].error] == list(session.test_errors.values())

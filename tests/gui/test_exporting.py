import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QWidget
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import workbench
from workbench.api.charts import Chart
from workbench.data import edits
from workbench.data.column import Column
from workbench.data.reading.tables import read_table, read_text
from workbench.data.simulation.generators import generate
from workbench.data.writing import save_csv
from workbench.gui.files import importing, outputs, projects
from workbench.gui.files.figure_dialog import FigureDialog
from workbench.gui.files.import_preview import ImportPreview
from workbench.gui.tabs.matrix import Matrix
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.table import TableView
from workbench.models.decisions import Cost, DecisionRule
from workbench.project.document import Document

CTRL = Qt.KeyboardModifier.ControlModifier


def matrix(data):
    return np.column_stack([data.column(name).values for name in ("length", "lightness")])


def test_predictions_leave_and_label_other_rows(user, tmp_path, monkeypatch, export_to):
    out, apply = export_to(tmp_path / "out.csv"), ("Models", "Apply to another dataset")
    data, new = generate("fish", size=120, noise=12), generate("fish", size=30, seed=5)
    reference = LinearDiscriminantAnalysis().fit(matrix(data), data.codes)
    user.start(data, "lda")
    rule = DecisionRule((Cost("salmon", "sea bass", 4),), 0.6)
    user.editor.edit("costs", replace(user.editor.document, rule=rule))
    user.wait_for_pictures()
    user.choose("File", "Export", "Predictions of LDA…")
    user.wait_until(out.exists)
    saved = read_table(out)
    salmon = saved.column("P(salmon)").values
    assert salmon == pytest.approx(reference.predict_proba(matrix(data))[:, 0], abs=0.01)
    expected = np.where(abs(salmon - 0.5) < 0.1, "", np.where(salmon > 0.2, "salmon", "sea bass"))
    assert [saved.column("predicted").text(row) for row in range(120)] == expected.tolist()
    text = user.copied(lambda: user.choose("File", "Export", "Copy the dataset"))
    assert np.array_equal(matrix(read_text(text)), matrix(data))

    new = edits.set_values(new, np.array([7]), {"length": 900})
    ids = Column.of_texts("ref", [f"{row:03}" for row in range(30)])
    save_csv([ids, new.column("lightness"), new.column("length")], tmp_path / "new.csv")
    monkeypatch.setattr(outputs, "ask_to_open", lambda *_: [tmp_path / "new.csv"])
    user.choose(*apply, "A file…")
    user.wait_until(lambda: user.editor.dataset.name == "new predictions")
    salmon = user.editor.dataset.column("P(salmon)").values
    assert salmon == pytest.approx(reference.predict_proba(matrix(new))[:, 0], abs=0.01)
    out.unlink()
    user.push(user.window.status.fix)
    user.wait_until(out.exists)
    saved, scored = read_table(out), user.editor.dataset
    assert np.array_equal(saved.column("P(salmon)").values, salmon)
    assert saved.column("ref").text(7) == "007"
    assert saved.column("unusual").text(7) == "length: far above training"
    assert user.viewer.selection.tolist() == [7]
    colours = np.where(abs(salmon - 0.5) < 0.1, -1, salmon < 0.2)
    assert np.array_equal(user.pane().scene().colour_groups, colours)
    assert scored.styles == data.styles
    assert "answers from LDA" in user.results().problem

    user.editor.edit_data("rename", lambda each: edits.rename_column(each, "length", "size"))
    user.editor.turn_to(data.key)
    user.choose(*apply, "new predictions")
    user.wait_until(lambda: user.window.findChild(QMessageBox))
    assert "no column “length”" in user.window.findChild(QMessageBox).text()


def test_clusters_become_classes_and_the_script_agrees(user, tmp_path, monkeypatch):
    data = generate("fish", size=1600)
    user.start(data, "lda", "fuzzy:k=3")
    model = workbench.fit("fuzzy:k=3", data)
    table = read_text(user.copied(lambda: user.choose("File", "Export", "Copy the clusters")))
    assert table.column("membership 2").values == pytest.approx(model.predict_proba(data)[:, 2])
    user.choose("Models", "Make the clusters the classes")
    user.wait_until(lambda: len(user.editor.dataset.classes) == 3)
    assert np.array_equal(user.editor.dataset.codes, model.labels)
    user.editor.undo()

    monkeypatch.setattr(projects, "ask_to_save", lambda *_: tmp_path / "work.pwb")
    QApplication.clipboard().clear()
    user.choose("Edit", "Copy as Python")
    user.wait_until(lambda: user.window.findChild(QMessageBox))
    user.push(user.window.findChild(QMessageBox).button(QMessageBox.StandardButton.Save))
    user.wait_until(lambda: QApplication.clipboard().text() and user.window.lives.test_errors)
    made = {}
    exec(QApplication.clipboard().text(), made)
    assert [made["comparison"].models[0].error] == list(user.window.lives.test_errors.values())


def test_a_figure_outlasts_a_reload_of_the_plugins(user, tmp_path, export_to):
    user.start(generate("moons", size=60), "lda", "qda")
    path = export_to(tmp_path / "figure.png")
    user.key("E", CTRL)
    user.shown(FigureDialog).accept()
    user.wait_until(path.exists)
    undisturbed = QImage(str(path))
    path.unlink()
    user.key("E", CTRL)
    user.shown(FigureDialog).accept()
    assert "Drawing the figure" in [task.label for task in user.session.tasks.running.values()]
    # A key would let the event loop run, and the figure might then be done first.
    user.session.plugins.reload()
    user.wait_until(path.exists)
    body = QImage(str(path)).rect().adjusted(0, 150, 0, 0)  # Test errors may be in the titles.
    assert not body.isEmpty() and QImage(str(path)).copy(body) == undisturbed.copy(body)


def test_an_export_that_is_asked_for_while_scoring_waits_for_the_scores(user, tmp_path, export_to):
    data, path = generate("moons", size=60), export_to(tmp_path / "scores.csv")
    (key,) = user.open(data, "knn:k=1", shown=False)
    user.results()
    user.editor.set_params(key, {"k": 25})
    assert not user.board.is_complete
    menu = user.open_tab("Scores").findChildren(QMenu)[-1]
    user.choose(menu, "Scores as CSV…")
    user.wait_until(path.exists)
    errors = [each.error for each in workbench.compare(["knn:k=1", "knn:k=25"], data).models]
    (row,) = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert float(row["Test error"]) == errors[1] != errors[0]


def test_only_a_dataset_itself_is_exported_over_its_open_file(user, tmp_path, export_to):
    path, other = tmp_path / "fish.csv", tmp_path / "other.csv"
    for each in (other, path):
        save_csv(generate("fish", size=30).columns, each)
    before = path.read_bytes()
    user.window.open_paths([other, path])
    user.wait_until(lambda: user.editor.dataset.name == "fish")
    for target, command in ((path, "Predictions of LDA…"), (other, "Dataset…")):
        user.wait_for_pictures()
        export_to(target)
        user.choose("File", "Export", command)
        box = user.shown(QMessageBox)
        assert f"“{target.name}” holds data that is open here" in box.text()
        box.close()
    assert path.read_bytes() == other.read_bytes() == before

    user.editor.edit_data("erase", lambda data: edits.remove_rows(data, np.arange(10)))
    export_to(path)
    user.choose("File", "Export", "Dataset…")
    user.wait_until(lambda: path.read_bytes() != before)
    assert len(read_table(path)) == 20

    user.editor.open(Document.new(generate("fish", size=7)))
    user.choose("File", "Export", "Dataset…")
    assert not [box for box in user.window.findChildren(QMessageBox) if box.isVisible()]
    user.wait_until(lambda: len(read_table(path)) == 7)


@pytest.fixture
def export_all(user, tmp_path, export_to):
    """Copies and saves each table and chart in a widget by its menu, and returns their titles."""

    def save(view, name):
        path = export_to(tmp_path / name)
        path.unlink(missing_ok=True)
        user.choose_in_context(view, "Save…")
        user.wait_until(path.exists)
        return path

    def export(view):
        content = view.content
        table = content.table if isinstance(content, Chart) else content
        saved = save(view, "saved.tsv").read_text("utf-8-sig")
        head, *lines = csv.reader(saved.splitlines(), delimiter="\t")
        assert head[0] == table.headings[0].name and len(lines) == len(table.rows) > 0
        assert [line[0] for line in lines] == [str(row.cells[0]) for row in table.rows]
        assert len(head) >= len(table.columns)
        if isinstance(content, Chart):
            QApplication.clipboard().clear()
            user.choose_in_context(view, "Copy")
            image = QApplication.clipboard().image()
            assert not image.isNull() and not image.allGray()
            assert content.x.label in save(view, "saved.svg").read_text("utf-8")
        else:
            assert user.copied(lambda: user.choose_in_context(view, "Copy")) == saved
        return content.title

    def export_all(parent, count):
        def views():
            kinds = TableView | ChartView | Matrix
            found = (each for each in parent.findChildren(QWidget) if isinstance(each, kinds))
            return [each for each in found if each.isVisible() and each.content]

        user.wait_until(lambda: len(views()) == count and not user.session.tasks.running)
        return sorted(map(export, views()))

    return export_all


def test_every_table_and_chart_of_results_is_copied_and_saved_from_its_menu(user, export_all):
    user.start(generate("fish", size=40), "kmeans:k=2", "lda")
    user.results()
    assert export_all(user.open_tab("Scores"), 2) == ["Clusterers", "Scores"]
    assert len(set(export_all(user.open_tab("Confusion"), 2))) == 2
    curves = user.open_tab("Curves")
    assert "Error against rejection" in export_all(curves, 4)
    user.pick(curves.kind, "Learning curve")
    assert export_all(curves, 1) == ["LDA: Error by Training rows"]
    user.key("Q")
    user.click(user.viewer.scatter.positions[0])
    titles = export_all(user.open_tab("Explain"), 3)
    assert sum(" says " in title for title in titles) == 2 and "Shares" in titles[0]
    assert export_all(user.open_tab("Training"), 1) == ["Timeline"]


def test_every_table_of_data_is_copied_and_saved_from_its_menu(
    user, export_all, export_to, tmp_path, monkeypatch
):
    save_csv((data := generate("fish", size=20)).columns, path := tmp_path / "fish.csv")
    monkeypatch.setattr(importing, "ask_to_open", lambda *_: [path])
    user.choose("Data", "Import with options…")
    preview = user.shown(ImportPreview)
    assert export_all(preview, 2) == ["Columns", "The first lines"]
    user.push(preview.accept_button)

    tab = user.open_tab("Table")
    user.wait_until(lambda: tab.view.answers)
    user.key("A", CTRL)
    copied = user.copied(lambda: user.choose_in_context(tab.view, "Copy the selected rows"))
    assert np.array_equal(matrix(read_text(copied)), matrix(data)) and "predicted" in copied
    saved = export_to(tmp_path / "rows.tsv")
    user.choose_in_context(tab.view, "Save the selected rows…")
    user.wait_until(saved.exists)
    assert saved.read_text("utf-8-sig") == copied
    user.push(tab.show_summary)
    assert export_all(tab, 2) == ["Classes", "Columns"]


def test_a_model_leaves_but_its_rows_only_by_consent(user, tmp_path, export_to):
    data, onnx = generate("fish", size=30), export_to(tmp_path / "model.onnx")
    user.start(data, "knn")
    user.choose("File", "Export", "Formula of k-NN…")
    box = user.shown(QMessageBox)
    assert "has no formula" in box.text()
    box.close()
    for answer in ("Cancel", "Export anyway"):
        user.choose("File", "Export", "k-NN as ONNX…")
        box = user.shown(QMessageBox)
        assert "all 30 training rows" in box.text() and not onnx.exists()
        user.push(next(each for each in box.buttons() if each.text().endswith(answer)))
    user.wait_until(onnx.exists)
    with pytest.warns(UserWarning):
        workbench.export(workbench.fit("knn", data), tmp_path / "python.onnx")
    assert onnx.read_bytes() == (tmp_path / "python.onnx").read_bytes()

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from workbench.data import edits
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.samples import load_sample
from workbench.data.simulation.generators import generate
from workbench.gui.widgets.plots import tick_texts
from workbench.models.plane import projected_plane
from workbench.pictures import projections
from workbench.pictures.views import Axes
from workbench.project.saved import SavedFile

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def test_a_model_is_added_tuned_and_unticked(user):
    models = user.window.models
    user.start(generate("moons"))
    user.add_model("k-NN")
    control = models.form.controls["k"]
    user.type_into(control.field, "1")
    assert (user.picture(1).row_groups == user.editor.dataset.codes).all()
    assert user.pane(1).heading.name.text() == "k-NN (k=1)"
    user.type_into(control.field, "-3")
    assert "whole number" in user.window.status.text.text() and control.field.text() == "1"

    slider, middle = control.slider, control.slider.height() // 2
    user.qtbot.mousePress(slider, LEFT, PLAIN, QPoint(5, middle))
    for x in range(10, slider.width(), 10):
        user.qtbot.mouseMove(slider, QPoint(x, middle))
    assert (user.picture(1).row_groups != user.editor.dataset.codes).any(), "no refit in mid-drag"
    user.qtbot.mouseRelease(slider, LEFT)
    user.editor.undo()
    assert str(user.viewer.current_model.spec) == "knn:k=1"
    # A press on the groove takes the handle there, and the drag goes on as one step of undo.
    user.qtbot.mousePress(slider, LEFT, PLAIN, QPoint(slider.width() - 2, middle))
    assert slider.value() == slider.maximum()
    user.qtbot.mouseMove(slider, slider.rect().center())
    user.qtbot.mouseRelease(slider, LEFT, PLAIN, slider.rect().center())
    assert slider.value() == pytest.approx(slider.maximum() / 2, rel=0.1)
    user.editor.undo()
    assert str(user.viewer.current_model.spec) == "knn:k=1"
    user.push(control.auto)
    assert "k" in user.picture(1).chosen

    box = models.list.visualItemRect(models.list.item(0)).topLeft() + QPoint(10, 10)
    user.qtbot.mouseClick(models.list.viewport(), LEFT, PLAIN, box)
    assert len(user.window.grid.panes) == 1 and len(user.editor.document.models) == 2


def test_the_form_follows_the_declaration_and_priors_move_the_boundary(user):
    user.start(generate("fish"), "svm", "lda")
    form = user.window.models.form
    before = (user.picture(1).row_groups == 0).sum()
    user.pick(form.priors.mode, "set by hand")
    user.type_into(form.priors.fields[0], "95")
    assert user.viewer.current_model.spec.params["priors"] == {"salmon": 0.95, "sea bass": 0.05}
    assert (user.picture(1).row_groups == 0).sum() > before

    user.push(user.pane(0))
    user.key("H")
    user.click(user.viewer.scatter.positions[0], pane=0)
    form = user.window.models.form
    user.wait_until(form.isVisible)
    assert not form.controls["degree"].isVisible()
    assert form.controls["scale"].box.currentText() == "auto (uniform)"
    user.pick(form.controls["kernel"].box, "poly")
    assert form.controls["degree"].isVisible()


def test_a_model_gets_its_own_features_from_a_checklist(user):
    user.start(load_sample("penguins"), "lda")
    form, axes = user.window.models.form, user.editor.document.active_axes
    control = form.controls["features"]
    user.push(form.more)

    def tick(text):
        control.search.clear()
        user.qtbot.keyClicks(control.search, text)
        box = control.list.visualItemRect(control.list.item(0)).topLeft() + QPoint(10, 10)
        user.qtbot.mouseClick(control.list.viewport(), LEFT, PLAIN, box)

    control.menu.popup(control.mapToGlobal(QPoint()))
    user.push(control.none)
    tick(axes.x)
    assert not form.controls["select"].isVisible()
    tick(axes.y)
    assert control.menu.isVisible() and control.button.text().startswith("2 of")
    user.qtbot.keyClick(control.menu, Qt.Key.Key_Escape)
    assert user.picture().kind == "exact"

    user.editor.set_role(axes.y, "ignored")
    assert control.button.text() == "1 missing"
    control.menu.popup(control.mapToGlobal(QPoint()))
    assert control.list.item(0).text() == f"{axes.y} (not a feature)"
    tick("")
    assert user.viewer.current_model.spec.params == {"features": [axes.x]}
    user.push(control.all)
    control.menu.close()
    user.type_into(form.controls["select"].field, "1")
    assert str(user.viewer.current_model.spec) == "lda:select=1"
    assert "Selection kept 1 of" in user.picture().notices[0]


def test_a_probe_takes_the_nearest_row_and_shows_its_slice_until_it_is_removed(user):
    user.start(load_sample("penguins"), "lda")
    user.editor.edit("axes", user.editor.document.with_axes(Axes(y="island")))
    user.wait_for_pictures()
    user.key("Q")
    user.drag((59.5, 2), (40, 1))
    probe, data = user.viewer.state.probe, user.editor.dataset
    assert probe.is_moved and data.column("island").cell(probe.row) != "Biscoe"
    assert user.picture().kind == "slice"
    user.wait_until(lambda: f"row {probe.row + 1} changed" in user.window.grid.key.text())
    user.key(Qt.Key.Key_Escape)
    assert user.picture().kind == "smoothed"
    user.wait_until(lambda: "nearby rows" in user.window.grid.key.text())


def test_a_listed_pair_is_picked_again_by_each_fit_and_ones_own_is_not(user):
    chooser = user.window.axes
    user.start(load_sample("iris"), "lda")
    chooser.pairs.popup(chooser.mapToGlobal(QPoint()))
    user.wait_until(lambda: len(chooser.pairs.actions()) > 1)
    second = chooser.pairs.actionGeometry(chooser.pairs.actions()[1])
    user.qtbot.mouseClick(chooser.pairs, LEFT, pos=second.center())
    user.qtbot.keyClick(chooser.only, Qt.Key.Key_Space)
    assert str(user.session.current_request.spec) == "lda:best_pair=2"
    assert user.picture().kind == "exact"
    shown = user.viewer.scatter.view.names
    user.pick(
        chooser.x_axis, next(c.name for c in user.editor.dataset.features if c.name not in shown)
    )
    request = user.session.current_request
    assert (str(request.spec), len(request.data.features)) == ("lda", 2)


def test_columns_axes_and_datasets_are_chosen_in_the_data_dock(user):
    window = user.window
    user.start(load_sample("penguins"), "lda")
    assert user.picture().kind == "smoothed"
    user.pick(window.axes.y_axis, "body_mass_g")
    user.qtbot.keyClick(window.axes.only, Qt.Key.Key_Space)
    assert user.picture().kind == "exact"
    assert [c.name for c in user.editor.document.training_data.features] == [
        "bill_length_mm",
        "body_mass_g",
    ]
    user.click((50, 3000))
    assert len(user.editor.dataset) == 344, "a table opens with the select tool"
    user.key("P")
    user.click((50, 3000))
    added = {column.name: column.cell(344) for column in user.editor.dataset.columns}
    assert added["body_mass_g"] == pytest.approx(3000, abs=30) and added["island"] is None

    user.pick(window.axes.kind, "Principal axes")
    assert user.picture().kind == "exact"
    window.columns.target.showPopup()
    popup = window.columns.target.view()
    user.qtbot.keyClicks(popup, "isl")
    user.qtbot.keyClick(popup, Qt.Key.Key_Return)
    assert user.editor.dataset.classes == ("Biscoe", "Dream", "Torgersen")

    rename, duplicate, remove = window.datasets.list.actions()
    duplicate.trigger()
    rename.trigger()
    user.type_into(window.datasets.list.viewport().focusWidget(), "Mine")
    user.wait_until(lambda: user.editor.dataset.name == "Mine")
    remove.trigger()
    assert [len(data) for data in user.editor.document.datasets] == [345]


def test_the_timeline_steps_scrubs_plays_and_ends_on_the_model(user):
    bar = user.window.timeline
    user.start(generate("moons", size=80), "qda", "perceptron")
    user.wait_until(lambda: bar.timeline)
    chart = user.open_tab("Training").chart
    final = user.picture(1).regions.unpack()
    user.key(Qt.Key.Key_Home)
    user.key(".")
    assert "step 2 of" in bar.note.text() and (user.picture(1).regions.unpack() != final).any()
    assert (chart.content.x.label, chart.content.y.label) == ("Step", "Mistakes")
    user.qtbot.mouseClick(chart, LEFT, PLAIN, QPoint(chart.width() - 1, 5))
    user.wait_until(lambda: bar.live.step is None)
    user.key(",")
    user.key(",")
    user.key("K")
    user.wait_until(lambda: bar.live.step is None)
    assert (user.picture(1).regions.unpack() == final).all()


def test_the_probe_explains_each_model_and_names_stay_text(user):
    columns = (
        Column.of_numbers("<b>x</b>", [0, 1, 0, 5, 6, 5]),
        Column.of_numbers("a<b", [0, 0, 1, 5, 5, 6]),
        Column.of_texts("class", ["<=5"] * 3 + ["<i>R&amp;D</i>"] * 3, "class"),
    )
    user.start(Dataset("<u>t</u>", columns), "lda", "knn:k=3")
    user.key("Q")
    user.click((4, 4.5))
    tab = user.window.shell.tabs.currentWidget()
    user.wait_until(lambda: any("<b>x</b>" in step.text.text() for step in user.steps(tab)))
    user.qtbot.keyClick(tab.conclusions, Qt.Key.Key_Down)
    user.wait_until(lambda: "(k=3) says <i>R&amp;D</i>" in tab.details.heading.text())
    user.wait_until(lambda: user.steps(tab) and user.pane(1).scene().probe_drawings)
    assert {each.textFormat() for each in (tab.details.heading, user.steps(tab)[0].text)} == {
        Qt.TextFormat.PlainText
    }
    labels = [item.toPlainText() for item in user.pane().view.items() if hasattr(item, "toHtml")]
    assert {text.strip() for text in labels} == {"<b>x</b>", "a<b"}
    user.key(Qt.Key.Key_Escape)
    user.wait_until(lambda: "says" not in tab.details.heading.text())


def test_a_failure_stays_in_its_pane(user):
    user.start(generate("moons", size=30_000), "lda", "agglomerative", "gone:depth=3")
    assert user.picture(0) and "“gone”" in user.pane(2).heading.words.text()
    user.push(user.pane(1).heading.button)
    assert len(user.editor.dataset) < 30_000


def test_cancel_stops_a_fit(new_user, own_workers):
    user = new_user()
    user.start(generate("spirals", size=50_000), "lda")
    user.add_model("MLP")
    user.editor.set_params(user.viewer.current_model.key, {"hidden": "64x64"})
    user.wait_until(lambda: user.pane(1).live.is_late and user.window.status.cancel.isVisible())
    workers = psutil.Process().children()
    user.push(user.window.status.cancel)
    user.wait_until(lambda: user.pane(1).heading.words.text() == "Cancelled.")
    user.wait_until(lambda: not all(worker.is_running() for worker in workers))
    user.push(user.pane(1).heading.button)
    assert user.pane(1).live.is_busy, "the window must also close in mid-fit"


def test_the_figure(user):
    window = user.window
    user.start(generate("moons"), "qda", "agglomerative")
    user.key("C", Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    user.wait_until(lambda: not QApplication.clipboard().image().isNull())
    image = QApplication.clipboard().image()
    assert image.width() > 2.5 * image.height(), "two panes and the dendrogram make a row"
    (tree,) = user.pane(1).renderers.panels
    corner, reason = QPoint(60, 20), QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(tree.viewport(), QContextMenuEvent(reason, corner, corner))
    assert window.shell.menus["Canvas"].isVisible()
    window.shell.menus["Canvas"].close()


@pytest.mark.parametrize(
    ("values", "spacing", "texts"),
    [
        ([-0.2, 5e-17, 0.2], 0.2, ["-0.2", "0", "0.2"]),
        ([1.7e9, 1.7e9 + 500], 500, ["1.7e9", "1.7000005e9"]),
        ([2e-9, 4e-9], 2e-9, ["2e-9", "4e-9"]),
    ],
)
def test_ticks_can_be_told_apart(values, spacing, texts):
    assert tick_texts(values, spacing) == texts


def test_priors_are_typed_top_to_bottom_and_cells_are_pasted_in_place(user):
    user.start(generate("vowels"), "qda")
    priors = user.window.models.form.priors
    user.pick(priors.mode, "set by hand")
    for field, percent in zip(priors.fields, ("50", "30", "20"), strict=True):
        user.type_into(field, percent)
    assert user.viewer.current_model.spec.params["priors"] == {"u": 0.5, "o": 0.3, "a": 0.2}

    view = user.open_tab("Table").view
    user.qtbot.mouseClick(
        view.viewport(), LEFT, PLAIN, view.visualRect(view.rows.index(1, 0)).center()
    )
    QApplication.clipboard().setText("1\t2\n3\t4\n")
    user.qtbot.keyClick(view, "V", Qt.KeyboardModifier.ControlModifier)
    assert user.viewer.scatter.positions[1:3].tolist() == [[1, 2], [3, 4]]


def test_principal_axes_come_from_a_worker_and_depend_on_the_data_alone(
    user, tmp_path, monkeypatch
):
    random, viewer = np.random.default_rng(0), user.viewer
    rows = random.normal(size=(30, 4)) @ random.normal(size=(4, 4))
    user.start(Dataset.from_arrays(rows, list("ab" * 15)), "lda")
    here = []
    monkeypatch.setattr(projections, "projected_plane", lambda *_: here.append("in the window"))
    user.pick(user.window.axes.kind, "Principal axes")
    assert viewer.scatter.is_pending and not viewer.scatter.view
    user.wait_for_pictures()
    first = viewer.scatter.positions

    user.key("P")
    user.press(first[0])
    for place in (first[0] / 2, -first[0]):
        user.move(place)
        user.wait_until(lambda: user.session.is_settled and not user.session.tasks.running)
        assert viewer.scatter.positions[0] == pytest.approx(place, abs=0.1)
        assert viewer.scatter.positions[1:] == pytest.approx(first[1:])
    user.release(-first[0])
    user.wait_for_pictures()
    last = viewer.scatter.positions
    assert last[1:] != pytest.approx(first[1:], abs=1e-3)

    user.editor.mark_saved(SavedFile.at(path := tmp_path / "axes.pwb"))
    user.key("S", Qt.KeyboardModifier.ControlModifier)
    bounds = viewer.bounds
    user.start()
    user.window.open_paths([path])
    user.wait_for_pictures()
    assert np.array_equal(viewer.scatter.positions, last) and viewer.bounds == bounds
    assert not here
    monkeypatch.setattr(projections, "projected_plane", projected_plane)
    assert last == pytest.approx(projections.principal_view(user.editor.dataset).positions)


def test_the_timeline_belongs_to_the_picture_while_a_pane_lags_behind_an_edit(user):
    user.start(generate("moons", size=40), "perceptron")
    live = user.pane().live
    user.wait_until(lambda: live.timeline)
    user.window.hide()
    user.editor.edit_data("class removal", lambda data: edits.remove_class(data, 1))
    user.wait_until(lambda: user.session.is_settled)
    assert live.picture and live.timeline
    user.window.show()
    assert "second class" in str(live.failure) and not live.timeline

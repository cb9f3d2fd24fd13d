import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

import workbench
from workbench.data import edits
from workbench.data.dataset import Dataset
from workbench.data.simulation.generators import generate
from workbench.pictures.drawings import Grips

CTRL = Qt.KeyboardModifier.ControlModifier
CORNERS = Dataset.from_arrays(
    [[-4, -4], [-3, -4], [-4, -3], [4, 4], [3, 4], [4, 3]], list("aaabbb"), origin="drawn"
)


def colour_at(user, position, pane=0):
    view = user.pane(pane).view
    return view.grab().toImage().pixelColor(view.pixel_of(np.array(position, float)))


def test_click_2_click_shows_a_boundary_and_undo_takes_it_away(user):
    user.wait_for_pictures()
    view = user.pane().area.screen.viewport
    user.click((-5, -1))
    user.wait_until(lambda: "second class" in user.pane().heading.words.text())
    user.key("2")
    user.click((5, 1))
    assert user.picture().row_groups.tolist() == [0, 1]
    left, right = colour_at(user, (-1.5, 3)), colour_at(user, (1.5, -3))
    assert left.blue() > left.red() and right.red() > right.blue()
    assert user.pane().area.screen.viewport == view, "the view moved while drawing"
    assert (view.x1 - view.x0) / view.width == pytest.approx((view.y1 - view.y0) / view.height)
    assert user.window.windowTitle() == "Drawing • — Pattern Workbench"

    user.key("Z", CTRL)
    assert user.picture() is None and colour_at(user, (-1.5, 3)).name() == "#ffffff"
    user.key("5")
    assert user.editor.dataset.classes[user.viewer.current_class] == "Class 5"


def test_brush_eraser_and_selection_each_undo_as_one_stroke(user):
    user.start(CORNERS)
    user.key("B")
    user.drag((-2, 2), (2, -2))
    sprayed = len(user.editor.dataset) - 6
    assert sprayed > 10 and (user.editor.dataset.codes[6:] == 0).all()
    user.key("E")
    user.drag((-2, 2), (2, -2))
    assert len(user.editor.dataset) < 6 + sprayed / 4
    user.key("Z", CTRL)
    assert len(user.editor.dataset) == 6 + sprayed
    user.key("Z", CTRL)

    user.key("S")
    user.drag((2, 2), (4.5, 4.5))
    assert user.viewer.selection.tolist() == [3, 4, 5]
    user.drag((4, 4), (1, 2))
    assert user.viewer.scatter.positions[4] == pytest.approx([0, 2], abs=0.1)
    user.click((-4, -4), modifier=Qt.KeyboardModifier.ShiftModifier)
    user.key("3")
    assert user.editor.dataset.codes.tolist() == [2, 0, 0, 2, 2, 2]
    user.key(Qt.Key.Key_Delete)
    assert len(user.editor.dataset) == 2 and not len(user.viewer.selection)


def test_every_pane_refits_in_mid_drag_and_rests_on_a_cold_fit(user):
    specs = ["qda", "knn:k=1", "svm"]
    user.start(CORNERS, *specs)
    before = [user.picture(pane).regions.unpack() for pane in range(3)]
    user.press((3, 4), pane=1)
    user.move((0, -2), pane=1)
    for pane, spec in enumerate(specs):
        picture = user.picture(pane)
        view, model = picture.viewport, workbench.fit(spec, user.editor.dataset)
        cold = workbench.decision_map(
            model, (view.x0, view.x1, view.y0, view.y1), (view.width, view.height)
        )
        assert (picture.regions.unpack() == cold).all() and (cold != before[pane]).any()
    user.release((0, -2), pane=1)
    assert len(user.editor.dataset) == 6
    user.key("D")
    assert user.pane().disagreement.any()


def test_a_drag_does_not_lay_out_the_sidebar_again(user):
    class Counter(QObject):
        def eventFilter(self, watched, event):
            seen.append(event.type())
            return False

    user.start(CORNERS, "qda")
    user.press((3, 4))
    user.move((3, 3))
    user.wait_for_pictures()
    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    seen, counter = [], Counter()
    for field in user.window.models.form.priors.fields:
        field.parentWidget().installEventFilter(counter)
    user.move((2, 3))
    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    assert user.viewer.scatter.positions[4] == pytest.approx([2, 3], abs=0.1)
    assert QEvent.Type.LayoutRequest not in seen
    user.release((2, 3))


def test_zoom_pan_and_fit_move_all_panes_together(user):
    user.start(CORNERS, "lda", "knn")
    user.results()
    first, view = user.picture().viewport, user.pane().view
    spot = QPointF(view.pixel_of(np.array([3.0, 3.0])))
    still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(spot, spot, QPoint(), QPoint(0, 240), *still, False)
    QApplication.sendEvent(view.viewport(), wheel)
    zoomed = user.picture(1).viewport
    assert zoomed.x1 - zoomed.x0 < 0.8 * (first.x1 - first.x0)
    assert (view.pixel_of(np.array([3.0, 3.0])) - spot.toPoint()).manhattanLength() <= 2
    user.drag((2, 2), (0, 2), button=Qt.MouseButton.RightButton)
    assert user.picture(1).viewport.x0 == pytest.approx(zoomed.x0 + 2, abs=0.1)
    user.key("F")
    assert user.picture(0).viewport == user.picture(1).viewport == first

    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(kind, device, 2, spot, spot, spot, 0.25, QPointF())
    QApplication.sendEvent(view.viewport(), pinch)
    pinched = user.picture().viewport
    assert pinched.x1 - pinched.x0 == pytest.approx(0.8 * (first.x1 - first.x0))


def test_selecting_never_moves_measurements(user):
    random = np.random.default_rng(0)
    cloud = Dataset.from_arrays(random.uniform(-1, 1, (5000, 2)), random.integers(2, size=5000))
    user.start(cloud, "lda")
    for corner in (0.5, 0.4):  # The second box begins inside the first one's selection.
        user.drag((-corner, -corner), (corner, corner))
        assert len(user.viewer.selection) == pytest.approx(5000 * corner**2, rel=0.1)
    assert user.editor.dataset is cloud
    user.key("P")
    user.drag((0, 0), (0.5, 0))
    moved = user.editor.dataset.column("x1").values != cloud.column("x1").values
    assert np.flatnonzero(moved).tolist() == user.viewer.selection.tolist()


def test_the_selection_and_the_probe_follow_their_rows_through_undo(user):
    user.start(CORNERS)
    user.key("S")
    user.drag((-4.5, -4.5), (-2, -2))
    user.key(Qt.Key.Key_Delete)
    user.drag((2, 3.5), (4.5, 4.5))
    user.key("Q")
    user.click((4, 3))
    assert (user.viewer.selection.tolist(), user.viewer.state.probe.row) == ([0, 1], 2)
    user.key("Z", CTRL)
    assert (user.viewer.selection.tolist(), user.viewer.state.probe.row) == ([3, 4], 5)
    user.editor.redo()
    assert (user.viewer.selection.tolist(), user.viewer.state.probe.row) == ([0, 1], 2)


def test_sources_are_placed_and_dragged_and_the_sample_follows(user):
    user.start(CORNERS)
    user.key("G")
    user.click((-2, 0))
    assert [len(data) for data in user.editor.document.datasets] == [6, 300]
    user.key("2")
    user.click((2, 0))
    user.drag((2, 0), (2, 2))
    truth, positions = user.editor.dataset.truth, user.viewer.scatter.positions
    assert [source.class_name for source in truth.sources] == ["a", "b"]
    assert positions[user.editor.dataset.codes == 1].mean(axis=0) == pytest.approx([2, 2], abs=0.25)
    boundary = user.picture().true_boundary
    to_each = [np.hypot(*(boundary - source.mean).T) for source in truth.sources]
    assert np.nanmax(np.abs(to_each[0] - to_each[1])) < 0.01

    reach = 2 * truth.sources[1].covariance[0][0] ** 0.5
    user.drag(np.add(truth.sources[1].mean, (reach, 0)), (2 + 2 * reach, 2))
    assert user.editor.dataset.truth.sources[1].covariance[0][0] == pytest.approx(
        reach**2, rel=0.15
    )
    user.key(Qt.Key.Key_Delete)
    assert len(user.editor.dataset.truth.sources) == 1


def test_a_k_means_start_is_dragged_by_its_handle_with_any_tool(user):
    data = generate("gaussians")
    user.start(data, "kmeans:k=2,init=manual")
    for key, end in zip("PBEG", [(0.5, 0.5), (-1, 1), (1, -1), (-1, -1)], strict=True):
        user.key(key)
        (grips,) = [each for each in user.picture().drawings if isinstance(each, Grips)]
        shapes = []
        for position in ((3, 3), grips.positions[0]):
            user.move(position)
            shapes.append(user.pane().view.viewport().cursor().shape())
        assert shapes == [Qt.CursorShape.CrossCursor, Qt.CursorShape.SizeAllCursor]
        user.drag(grips.positions[0], end)
        starts = user.viewer.current_model.spec.params["starts"]
        assert np.hypot(*(np.array(starts) - end).T).min() < 0.1
    assert user.editor.dataset is data


def test_a_huge_table_is_a_cloud_until_zoomed_in_and_takes_a_stroke(user):
    user.start(generate("gaussians", size=200_000), "lda")
    centre = user.viewer.scatter.positions[user.editor.dataset.codes == 0].mean(axis=0)
    assert colour_at(user, centre).red() < 100
    user.key("B")
    user.drag((0, 0), (1, 1))
    assert len(user.editor.dataset) > 200_000
    assert len(user.picture().row_groups) == len(user.editor.dataset)


def test_with_no_feature_left_a_pane_says_so_even_with_points_selected(user):
    user.start(CORNERS)
    user.key("A", CTRL)
    user.editor.edit_data("choice of features", lambda data: edits.set_features(data, []))
    user.wait_until(lambda: "feature" in user.pane().heading.words.text())
    assert colour_at(user, (4, -3)).name() == "#ffffff"

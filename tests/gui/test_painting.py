"""What is painted, read back from pixels and from SVG. These need no window."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from tests.models.kit import document_of, painted, pane, request_for
from workbench.api.tables import Heading, Interval, Row, Table
from workbench.data.column import Column
from workbench.data.dataset import Dataset
from workbench.data.edits import with_column
from workbench.data.simulation.generators import generate
from workbench.data.styles import nth_style
from workbench.gui.canvas.painting import paint_scene
from workbench.gui.canvas.scene import Scene, Screen
from workbench.gui.files.figure import Figure, FigureModel
from workbench.gui.files.legend import Item, Legend
from workbench.gui.tabs.matrix import Counts, Matrix
from workbench.gui.widgets.bars import Scale
from workbench.gui.widgets.theme import LIGHT
from workbench.jobs.scheduler import Scheduler
from workbench.pictures.picture import Layers
from workbench.pictures.views import Axes
from workbench.project.document import ViewState
from workbench.reports.tables import count_table

pytestmark = pytest.mark.usefixtures("qapp")


def rendered(data, spec, ratio=1, is_export=False):
    """The red, green and blue of a pane of 300 × 200, with its scene and its screen."""
    document, size, layers = document_of(data), QSize(300, 200) * ratio, Layers(marks=False)
    picture = painted(*pane(document, spec, size.toTuple()), layers)
    scene = Scene(document.scatter().completed(), LIGHT, layers, picture, is_export=is_export)
    image = QImage(size, QImage.Format.Format_RGBX8888)
    screen = Screen(picture.viewport, QRectF(0, 0, 300, 200))
    image.setDevicePixelRatio(ratio)
    image.fill(QColor(LIGHT.canvas))
    with QPainter(image) as painter:
        paint_scene(painter, scene, screen)
    pixels = np.array(image.constBits()).reshape(size.height(), size.width(), 4)
    return pixels[..., :3].astype(int), scene, screen


def test_a_boundary_is_as_thick_and_as_straight_at_any_density_and_in_exports():
    data = Dataset.from_arrays([[-3, -0.1], [3, 0.1]], ["a", "b"], origin="drawn")
    inks = []
    for ratio, is_export in ((1, False), (1.5, False), (2, False), (3, True)):
        green = rendered(data, "nearest-mean:scale=none", ratio, is_export)[0][3:-3, :, 1]
        green = green[:, round(130 * ratio) : round(170 * ratio)]
        ink = (green[0, [0, -1]].min() - green).clip(0)
        middles, rows = ink @ np.arange(ink.shape[1]) / ink.sum(axis=1), np.arange(len(ink))
        # A staircase would be half a pixel out.
        assert np.abs(middles - np.polyval(np.polyfit(rows, middles, 1), rows)).max() < 0.2
        inks.append(ink.sum(axis=1).mean() / ratio)
    assert inks == pytest.approx([inks[-1]] * 4, rel=0.08)


def test_a_crowd_hides_neither_the_true_boundary_nor_its_mistakes():
    pixels, scene, screen = rendered(generate("gaussians", size=5000), "lda", ratio=2)

    def at(positions):
        x, y = (2 * screen.to_pixels(positions)).astype(int).T
        return pixels[y, x]

    true = scene.picture.true_boundary
    true = true[screen.within(true, QRectF(100, 70, 100, 60))]
    assert (at(true).max(axis=1) < 80).mean() > 0.3
    wrong = np.flatnonzero(scene.mistakes(slice(None)) & (scene.scatter.data.codes == 0))
    far = wrong[scene.scatter.positions[wrong, 0].argsort()[-20:]]
    red, _, blue = at(scene.scatter.positions[far]).T
    assert (blue > red).mean() > 0.7


@pytest.mark.parametrize(
    ("axes", "count"), [(("job", "x1"), 4), (("job", "x1"), 14), (("x1", "job"), 14)]
)
def test_a_figure_shows_names_warnings_and_titles_whole(axes, count):
    jobs = [f"Machine operator {letter * 3}" for letter in "abcdefghijklmn"[:count]]
    data = Dataset.from_arrays(np.arange(56.0)[:, None] / 3, list("uv") * 28)
    data = with_column(data, Column.of_texts("job", jobs * (56 // count)))
    scatter = document_of(data, Axes(x=axes[0], y=axes[1])).scatter().completed()
    title = "The model that we settled on after a long afternoon of trying all the others in turn"
    figure = Figure(scatter, ViewState(), [FigureModel(title, request_for("knn:k=99", data))])
    scheduler = Scheduler()
    scheduler.wait(figure.draw(scheduler))
    svg, (warning,) = figure.graphic().encode("svg"), figure.notices(0)
    figure.close()
    words = " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())
    assert all(each in words for each in (*jobs, title, warning)) and "…" not in words


def test_a_legend_wraps_and_never_overlaps():
    texts = "short", "x" * 200, "many words " * 20, "a", "b"
    legend = Legend(list(map(Item, texts)), QFont(), 200, is_centred=True)
    boxes = [box for _, box, _ in legend.placed]
    assert len(boxes) == 5 and all(map(QRectF(0, 0, 200, legend.height).contains, boxes))
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("ends", "form", "texts"),
    [
        ((0.12, 0.27), "{:.1%}", "0% 10% 20% 30%"),
        ((-0.01, 0.13), "{:.3f}", "-0.05 0 0.05 0.1 0.15"),
        ((0, 0), "{:.1%}", "0% 0.25% 0.5% 0.75% 1%"),
    ],
)
def test_the_scale_of_interval_bars_is_round_and_spans_them(ends, form, texts):
    table = Table(
        [Heading("interval", format=form)], [Row([Interval(*ends, ends[0])]), Row([None])]
    )
    assert list(Scale.of(table, 0).ticks.values()) == texts.split()


def test_a_matrix_numbers_its_columns_only_if_their_names_do_not_fit(qtbot):
    qtbot.addWidget(matrix := Matrix())

    def show(names):
        table = count_table("LDA", names, names, np.eye(24, dtype=int).tolist())
        matrix.show_counts(Counts(table, nth_style, nth_style, True), 200, width=1000)
        assert matrix.width() <= 1000

    show(letters := list("ABCDEFGHIJKLMNOPQRSTUVWX"))
    assert matrix.row_names == matrix.column_names == letters
    show([f"Greater spotted {each}" for each in letters])
    assert (matrix.row_names[11], matrix.column_names[11]) == ("12. Greater spotted L", "12")

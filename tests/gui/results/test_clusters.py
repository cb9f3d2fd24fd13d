import numpy as np
from PySide6.QtCore import Qt

from workbench.data.dataset import Dataset

GROUP = np.repeat([0, 1, 2], 20)
X = np.array([[0, 9], [9, 9], [4, 0]])[GROUP] + np.random.default_rng(0).normal(size=(60, 2))


def test_a_cluster_is_chosen_named_reported_and_made_a_class(user, export_to, tmp_path):
    user.start(Dataset.from_arrays(X, features=["age", "spend"]), "kmeans")
    user.results()
    curves = user.open_tab("Curves")
    assert curves.kind.isHidden() and curves.kind.currentData() == "sweep"
    tab = user.open_tab("Clusters")
    user.wait_until(lambda: tab.verdict.text() == "All 3 clusters survive resampling.")
    cell = tab.table.visualRect(tab.table.model().index(2, 1)).center()
    user.qtbot.mouseClick(tab.table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    assert list(user.viewer.selection) == list(range(40, 60))
    assert tab.name.text() == "Low spend" and "low spend (mean 0.143" in tab.caption.text()

    user.type_into(tab.name, "<i>Thrifty")
    user.wait_until(lambda: tab.table.content.rows[2].cells[1] == "<i>Thrifty")
    user.wait_until(lambda: user.pane().scene().name(2) == "<i>Thrifty")
    report = export_to(tmp_path / "clusters.html")
    user.push(tab.report)
    user.wait_until(report.exists)
    page = report.read_text("utf-8")
    assert "&lt;i&gt;Thrifty" in page and "stable, 1.00" in page and "image/png" in page

    scene = user.pane().scene()
    user.push(tab.make_classes)
    user.wait_until(lambda: user.editor.dataset.target)
    data = user.editor.dataset
    assert data.classes == scene.cluster_names and list(data.codes) == list(GROUP)
    assert [each.colour for each in data.styles] == [scene.style(n).colour for n in range(3)]

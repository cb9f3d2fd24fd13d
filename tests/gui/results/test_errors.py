import numpy as np
from PySide6.QtCore import Qt

import workbench
from workbench.data.edits import set_values


def test_a_listed_row_is_selected_by_a_click_and_leaves_once_it_is_mended(user):
    y = np.arange(90) % 2
    X = np.random.default_rng(0).normal(size=(90, 2)) + 8 * y[:, None]
    X[80] = 4
    data = workbench.Dataset.from_arrays(X, y)
    data = set_values(data, np.array([10, 80, 81]), {"class": [1, -1, -1]})
    user.open(data, "lda", "knn", shown=False)
    user.results()
    tab = user.open_tab("Errors")
    user.wait_until(lambda: tab.wrong.table.content.rows and tab.unsure.table.content.rows)
    found = workbench.errors(workbench.compare(["lda", "knn"], data))
    (wrong,), (unsure,) = tab.wrong.table.content.rows, tab.unsure.table.content.rows
    assert wrong.cells == [11, "1", "0", found.suspects[0].probability]
    assert (unsure.cells[0], unsure.cells[3]) == (81, found.worth_labelling[0].doubt)

    user.push(tab.unsure.select_all)
    assert user.viewer.selection.tolist() == [80]
    table = tab.wrong.table
    cell = table.visualRect(table.model().index(0, 1)).center()
    user.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    assert user.viewer.selection.tolist() == [10] and list(table.shades) == [0]
    user.key(Qt.Key.Key_S)
    user.key(Qt.Key.Key_1)
    user.wait_until(lambda: tab.wrong.caption.text().startswith("No row"))

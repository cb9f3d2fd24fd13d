import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QInputDialog, QLineEdit

import workbench
from workbench.data.reading.tables import read_text
from workbench.data.simulation.generators import generate
from workbench.gui.dialogs.column_menu import column_menu
from workbench.gui.dialogs.derive import DeriveDialog

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
NAMED_KEYS = {
    "\t": Key.Key_Tab,
    "\n": Key.Key_Return,
    "\b": Key.Key_Backspace,
    "←": Key.Key_Left,
    "→": Key.Key_Right,
    "✎": Key.Key_F2,
    "⌦": Key.Key_Delete,
}
THREE_ROWS = "x,y,class\n10,1.5,u\n20,2.5,v\n30,3.5,u"


def click_cell(user, view, place, section, modifier=Modifier.NoModifier):
    view.scrollTo(index := view.rows.index(place, section))
    user.qtbot.mouseClick(view.viewport(), LEFT, modifier, view.visualRect(index).center())


def click_number(user, view, place):
    header = view.verticalHeader()
    point = QPoint(5, header.sectionViewportPosition(place) + 5)
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=point)


def type_into(user, view, place, section, text):
    click_cell(user, view, place, section)
    user.qtbot.mouseDClick(view.viewport(), LEFT, pos=view.visualRect(view.currentIndex()).center())
    editor = next(each for each in view.findChildren(QLineEdit) if each.isVisible())
    editor.setText(text)
    user.qtbot.keyClick(editor, Key.Key_Return)
    if editor.isVisible():
        user.qtbot.keyClick(editor, Key.Key_Escape)
    user.wait_until(lambda: view.state() != view.State.EditingState)
    user.wait_until(lambda: view.rows.dataset is user.editor.dataset)


def test_sorting_selecting_and_editing(user):
    data = generate("fish", size=200)
    user.start(data, "lda")
    view = user.open_tab("Table").view
    header = view.horizontalHeader()
    for _ in range(2):
        user.qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(20, 8))
    order = np.argsort(-data.column("length").values)
    click_cell(user, view, 0, 0)
    click_cell(user, view, 2, 0, Modifier.ShiftModifier)
    click_cell(user, view, 1, 0, Modifier.ControlModifier)
    assert set(user.viewer.selection) == {order[0], order[2]}
    QApplication.clipboard().clear()
    user.qtbot.keyClick(view, Key.Key_C, Modifier.ControlModifier)
    user.wait_until(QApplication.clipboard().text)
    lengths = read_text(QApplication.clipboard().text()).column("length").values
    assert lengths.tolist() == data.column("length").values[order[[0, 2]]].tolist()
    user.viewer.select(order[[150]])
    assert view.rowAt(2) == 150

    type_into(user, view, 3, 1, "dark")
    assert user.editor.dataset is data
    assert "“dark” is not one" in user.window.status.text.text()
    type_into(user, view, 3, 1, "")
    assert user.editor.dataset.column("lightness").cell(order[3]) is None
    assert view.rows.index(3, 1).data() == "missing"
    type_into(user, view, 3, 2, "cod")
    assert user.editor.dataset.target.cell(order[3]) == "cod"
    click_number(user, view, 3)
    user.qtbot.keyClick(view, Key.Key_Delete)
    assert len(user.editor.dataset) == view.rows.rowCount() - 1 == 199
    assert user.editor.dataset.class_counts[2] == 0
    type_into(user, view, 3, 0, "-5")
    assert (view.rows.index(3, 0).data(), view.currentIndex().row()) == ("-5", 4)
    user.qtbot.keyClick(view, Key.Key_7)
    assert view.state() == view.State.EditingState
    assert len(user.editor.dataset.classes) == 3
    user.qtbot.keyClick(view.indexWidget(view.currentIndex()), Key.Key_Escape)
    user.wait_until(lambda: view.state() != view.State.EditingState)
    assert 7 not in user.editor.dataset.column("length").values


def type_keys(user, view, text):
    for letter in text:
        key = NAMED_KEYS.get(letter, letter)
        user.qtbot.keyClick(view.indexWidget(view.currentIndex()) or view, key)


def cells_of(data):
    return [[column.cell(row) for column in data.columns] for row in range(len(data))]


@pytest.mark.parametrize("order", [None, ("x", True)])
def test_a_table_is_typed_in_as_into_a_spreadsheet(user, order):
    tab = user.open_tab("Table")
    tab.view.rows.sort_by(order)
    user.push(tab.add)
    type_keys(user, tab.view, "1\t1\tA\t2\t2,5\tB\n3\tbig\t\b\b\b4\n")
    typed = [[1, 1, "A"], [2, 2.5, "B"], [3, 4, None]]
    assert cells_of(user.editor.dataset) == typed
    click_cell(user, tab.view, 1, 2)
    type_keys(user, tab.view, "\b\n")
    user.push(tab.add)
    type_keys(user, tab.view, "9\n")
    assert cells_of(user.editor.dataset) == [typed[0], [2, 2.5, None], typed[2], [9, None, None]]


def test_pasted_cells_replace_what_was_there_and_add_rows(user):
    user.start(read_text("size,note,class\n1,a,u\n2,b,v\n3,c,u"))
    view = user.open_tab("Table").view
    click_cell(user, view, 1, 0)
    QApplication.clipboard().setText('\t"two\nlines"\n2,5\t\n12\tnew\n')
    user.qtbot.keyClick(view, Key.Key_V, Modifier.ControlModifier)
    pasted = [[1, "a", "u"], [None, "two\nlines", "v"], [2.5, None, "u"], [12, "new", None]]
    assert cells_of(user.editor.dataset) == pasted
    user.editor.undo()
    assert cells_of(user.editor.dataset) == [[1, "a", "u"], [2, "b", "v"], [3, "c", "u"]]


def test_outputs_headers_and_summaries(user):
    data = generate("fish", size=80)
    user.start(data, "kmeans:k=2", "lda")
    tab = user.open_tab("Table")
    rows = tab.view.rows
    user.wait_until(lambda: rows.columnCount() == 6)
    expected = workbench.fit("lda", data).predict_proba(data)[:, 1]
    assert rows.columns[5].values == pytest.approx(expected)
    assert not rows.flags(rows.index(0, 5)) & Qt.ItemFlag.ItemIsEditable
    user.viewer.choose_model(user.editor.document.models[0].key)
    assert rows.index(0, 3).data() == "…"
    user.wait_until(lambda: rows.index(0, 3).data() == "Cluster 0")

    def choose(name, *texts):
        menu = whole = column_menu(user.viewer, tab, user.editor.dataset.column(name))
        for text in texts:
            choice = next(each for each in menu.actions() if each.text() == text)
            menu = choice.menu()
        choice.trigger()
        whole.close()

    choose("length", "Derive a feature", "Ratio…")
    tab.findChild(DeriveDialog).accept()
    ratio = data.column("length").values / data.column("lightness").values
    assert user.editor.dataset.column("length / lightness").values == pytest.approx(ratio)
    choose("lightness", "Rename…")
    tab.findChild(QInputDialog).setTextValue("shade")
    tab.findChild(QInputDialog).accept()
    assert user.editor.dataset.truth.features == ("length", "shade")
    assert user.viewer.scatter.axes.y == "shade"
    choose("length", "Ignored")
    user.wait_until(lambda: rows.heading(0) == "length · ignored")

    user.push(tab.show_summary)
    user.wait_until(lambda: tab.columns.content.rows)
    mean = float(tab.columns.model().index(0, 5).data())
    assert mean == pytest.approx(data.column("length").values.mean(), rel=1e-4)
    assert tab.columns.content.rows[0].cells[5] == pytest.approx(
        data.column("length").values.mean()
    )
    assert tab.classes.content.texts(tab.classes.content.rows[0])[:2] == [
        "salmon",
        str(data.class_counts[0]),
    ]

    user.push(tab.show_rows)
    user.open_tab("Scores")
    shown = rows.dataset
    user.editor.undo()
    user.wait_for_pictures()
    assert rows.dataset is shown
    assert not tab.view.answers


@pytest.fixture
def view(user):
    user.start(read_text(THREE_ROWS), "lda")
    return user.open_tab("Table").view


def test_side_arrows_leave_a_cell_that_was_typed_over_but_not_one_being_edited(user, view):
    click_cell(user, view, 0, 0)
    type_keys(user, view, "12→34←")
    assert cells_of(user.editor.dataset)[0] == [12, 34, "u"]
    assert view.currentIndex().column() == 0 and view.state() != view.State.EditingState
    type_keys(user, view, "✎→←5→6")
    assert view.currentIndex().column() == 0 and view.state() == view.State.EditingState
    type_keys(user, view, "\n")
    assert cells_of(user.editor.dataset)[:2] == [[1526, 34, "u"], [20, 2.5, "v"]]


def test_a_refused_entry_stays_in_its_editor_so_that_later_keys_shift_nothing(user, view):
    before = user.editor.dataset
    click_cell(user, view, 1, 0)
    type_keys(user, view, "2o\t7\tw\n8→")
    editor = view.indexWidget(view.rows.index(1, 0))
    assert user.editor.dataset is before and editor.text() == "2o7w8"
    assert "is not one" in user.window.status.text.text()
    type_keys(user, view, "\b\b\b\b1\t7\tw\n")
    assert cells_of(user.editor.dataset) == [[10, 1.5, "u"], [21, 7, "w"], [30, 3.5, "u"]]


def test_delete_empties_one_clicked_cell_and_deletes_picked_rows(user, view):
    click_cell(user, view, 1, 1)
    type_keys(user, view, "⌦")
    assert cells_of(user.editor.dataset) == [[10, 1.5, "u"], [20, None, "v"], [30, 3.5, "u"]]
    click_number(user, view, 1)
    type_keys(user, view, "⌦")
    assert cells_of(user.editor.dataset) == [[10, 1.5, "u"], [30, 3.5, "u"]]
    user.editor.undo()
    user.wait_until(lambda: view.rows.dataset is user.editor.dataset)
    click_cell(user, view, 0, 1)
    click_cell(user, view, 1, 1, Modifier.ShiftModifier)
    type_keys(user, view, "⌦")
    assert cells_of(user.editor.dataset) == [[30, 3.5, "u"]]


def test_a_typed_point_that_is_out_of_view_brings_the_view_to_it(user, view):
    before = user.picture().viewport
    click_cell(user, view, 1, 0)
    type_keys(user, view, "25\n")
    assert user.picture().viewport == before
    type_keys(user, view, "500\n")
    after = user.picture().viewport
    assert before.x1 < 500 and after.x0 < 10 and after.x1 > 500


def test_a_filtered_table_edits_copies_and_summarises_the_right_rows(user):
    data = generate("fish", size=60)
    user.start(data, "lda")
    tab = user.open_tab("Table")
    view, lengths = tab.view, data.column("length").values
    longest = np.argsort(-lengths)[:12]
    user.viewer.select(longest)
    user.wait_until(tab.only_selected.isEnabled)
    user.qtbot.keyClick(tab.only_selected, Key.Key_Space)
    user.wait_until(lambda: "high length" in tab.differences.sentence.text())
    for _ in range(2):
        user.qtbot.mouseClick(view.horizontalHeader().viewport(), LEFT, pos=QPoint(20, 8))

    def shown():
        user.wait_until(lambda: view.rows.dataset is user.editor.dataset)
        return [view.rows.row_at(place) for place in range(view.rows.rowCount() - 1)]

    click_cell(user, view, 1, 0)
    click_cell(user, view, 3, 0, Modifier.ShiftModifier)
    assert shown() == longest.tolist()
    copied = read_text(user.copied(lambda: user.push(tab.copy)))
    assert copied.column("length").values.tolist() == lengths[longest[1:4]].tolist()
    user.push(tab.delete)
    assert len(shown()) == 9 and len(user.editor.dataset) == 57
    user.editor.undo()
    assert shown() == longest.tolist()

    click_cell(user, view, 11, 1)
    QApplication.clipboard().setText("-1\n-2\n")
    user.qtbot.keyClick(view, Key.Key_V, Modifier.ControlModifier)
    expected = np.append(data.column("lightness").values, -2)
    expected[longest[11]] = -1
    assert np.array_equal(user.editor.dataset.column("lightness").values, expected)
    assert shown() == [*longest, 60]

    user.push(tab.show_summary)
    user.viewer.select(longest[:5])
    user.wait_until(lambda: tab.summary.isEnabled() and tab.columns.content.rows)
    assert tab.columns.content.rows[0].cells[5] == pytest.approx(lengths[longest[:5]].mean())
    user.push(tab.show_rows)
    user.viewer.select(longest[:0])
    assert len(shown()) == 61

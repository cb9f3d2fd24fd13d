import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.data import edits
from workbench.data.column import Column
from workbench.data.simulation.generators import GENERATORS, generate
from workbench.data.simulation.mixture import class_priors
from workbench.data.simulation.recipe import recipe_of
from workbench.data.writing import save_csv
from workbench.gui.dialogs.simulation import SimulationDialog
from workbench.gui.files.import_preview import ImportPreview
from workbench.gui.widgets.preferences import recent_files


def write_workbook(path, sheets):
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(
        f'<sheet name="{n}" sheetId="{i + 1}" r:id="{n}"/>' for i, n in enumerate(sheets)
    )
    parts = "".join(
        f'<Relationship Id="{n}" Type="{links}/worksheet" Target="worksheets/{n}.xml"/>'
        for n in sheets
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="a" Type="{links}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
        )
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{main}" xmlns:r="{links}"><sheets>{listed}</sheets></workbook>',
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{parts}</Relationships>")
        for name, count in sheets.items():
            rows = "".join(
                f"<row><c><v>{n}.5</v></c><c><v>0.{n}</v></c></row>" for n in range(count)
            )
            book.writestr(
                f"xl/worksheets/{name}.xml",
                f'<worksheet xmlns="{main}"><sheetData>{rows}</sheetData></worksheet>',
            )


def test_clear_tables_open_with_no_dialog(user, tmp_path):
    noise = np.random.default_rng(0).normal(size=(2, 200))
    columns = [*map(Column.of_numbers, "ab", noise), *generate("xor", size=200).columns]
    save_csv(columns, first := tmp_path / "first.csv")
    save_csv(columns[:2], second := tmp_path / "second.csv")
    user.window.open_paths([first, second])
    user.wait_until(lambda: user.editor.dataset.name == "second")
    assert recent_files()[:2] == [second, first]
    axes = user.editor.document.axes[user.editor.document.datasets[0].key]
    assert (axes.x, axes.y) == ("x", "y")

    user.push(user.window.status.fix)
    assert [(m.spec.algorithm, m.shown) for m in user.editor.document.models] == [
        ("lda", False),
        ("kmeans", True),
    ]

    user.window.open_paths([first])
    user.window.open_paths([second])
    user.session.tasks.cancel_all()
    QApplication.clipboard().setText("u\tv\tclass\n1\t2,5\tp\n3\t4,5\tq\n")
    user.key(Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.wait_until(lambda: user.editor.dataset.name == "Pasted")
    assert user.editor.dataset.column("v").values.tolist() == [2.5, 4.5]
    assert len(user.editor.document.datasets) == 3

    user.choose("Data", "Samples", "Iris")
    user.wait_until(lambda: user.editor.dataset.name == "Iris")
    assert len(user.editor.dataset) == 150
    assert "Fisher" in user.window.status.text.text()


def test_doubtful_tables_ask(user, tmp_path):
    path = tmp_path / "broken.csv"
    lines = [f"{n}.5,{'oops' if n == 7 else n % 9 / 4},{'pq'[n % 2]}" for n in range(40)]
    path.write_text("\n".join(["a,b,class", *lines]))
    user.window.open_paths([path])
    dialog = user.shown(ImportPreview)
    user.wait_until(lambda: dialog.fix_buttons)
    assert "ine 9" in dialog.message.text()
    assert not dialog.accept_button.isEnabled()
    user.push(dialog.fix_buttons[0])
    user.wait_until(dialog.accept_button.isEnabled)
    assert dialog.form.missing.text() == "oops"
    columns = dialog.columns.content
    assert [columns.texts(row)[:4] for row in columns.rows[1:]] == [
        ["b", "feature", "number", "1"],
        ["class", "class", "category", "0"],
    ]
    user.push(dialog.accept_button)
    assert len(user.editor.dataset) == 40

    user.choose("Data", "Read again with options…")
    dialog = user.shown(ImportPreview)
    user.wait_until(dialog.accept_button.isEnabled)
    user.qtbot.keyClicks(dialog.form.missing, ", 0.5")
    user.wait_until(dialog.accept_button.isEnabled)
    user.push(dialog.accept_button)
    assert len(user.editor.document.datasets) == 1
    assert user.editor.dataset.column("a").cell(0) is None
    user.editor.undo()
    assert user.editor.dataset.column("a").cell(0) == 0.5

    write_workbook(tmp_path / "one.xlsx", {"Cover": 1, "Data": 6})
    write_workbook(tmp_path / "two.xlsx", {"Spring": 5, "Autumn": 8})
    user.window.open_paths([tmp_path / "one.xlsx", tmp_path / "two.xlsx"])
    dialog = user.shown(ImportPreview)
    assert (user.editor.dataset.name, len(user.editor.dataset)) == ("one", 6)
    user.wait_until(dialog.accept_button.isEnabled)
    user.qtbot.keyClick(dialog.form.choices["sheet"], Qt.Key.Key_Down)
    user.wait_until(dialog.accept_button.isEnabled)
    user.push(dialog.accept_button)
    assert len(user.editor.dataset) == 8

    (tmp_path / "binary.csv").write_bytes(bytes(range(256)) * 20)
    for name, cause in (
        ("gone.csv", "cannot be read"),
        ("", "folder"),
        ("binary.csv", "not a table"),
    ):
        user.window.open_paths([tmp_path / name])
        box = user.shown(QMessageBox)
        assert cause in box.text()
        box.reject()


def test_simulation_settings_are_one_undo_step(user):
    items = {each.iconText(): each for each in user.window.shell.menus["Data"].actions()}
    assert not items["Simulation settings"].isEnabled()
    user.choose("Data", "Simulated data", "Salmon and sea bass")
    user.editor.edit_data("rename", lambda data: edits.rename_class(data, 0, "trout"))
    before = user.editor.dataset
    user.choose("Data", "Simulation settings…")
    dialog = user.shown(SimulationDialog)
    for box, value in zip(
        (dialog.form.rows, dialog.form.noise, dialog.form.priors[0], dialog.form.seed),
        (500, 3, 150, 4),
        strict=True,
    ):
        box.setValue(value)
    expected = generate("fish", size=500, noise=3, priors=[3, 1], seed=4)
    assert np.allclose(user.editor.dataset.columns[0].values, expected.columns[0].values)
    assert user.editor.dataset.classes == ("trout", "sea bass")
    assert class_priors(user.editor.dataset.truth) == pytest.approx([0.75, 0.25])
    user.editor.undo()
    assert user.editor.dataset.truth == before.truth
    user.wait_until(lambda: dialog.form.rows.value() == 300)


@pytest.mark.parametrize("generator", GENERATORS, ids=lambda each: each.id)
def test_a_generator_is_recognised_from_its_densities(generator):
    priors = range(len(generator.classes))
    truth = generate(generator.id, size=0, noise=0.37, priors=priors).truth
    recipe = recipe_of(truth)
    assert (recipe.generator, recipe.noise) == (generator, pytest.approx(0.37))
    moved = replace(truth.sources[0], mean=(9.0,) * len(truth.features))
    assert recipe_of(replace(truth, sources=(moved, *truth.sources[1:]))) is None


def test_a_dash_opens_standard_input_in_the_window():
    code = """
import os
from workbench.cli import main
from workbench.project.editor import Editor

def report(editor, text, *_):
    from PySide6.QtWidgets import QApplication
    titles = [each.windowTitle() for each in QApplication.topLevelWidgets() if each.isVisible()]
    print(ascii((text, editor.dataset.column("b").values.tolist(), titles)), flush=True)
    os._exit(0)

Editor.say = report
main(["-"])
"""
    table = "a,b,class\n1,2.5,p\n3,4.5,q\n"
    said = subprocess.check_output([sys.executable, "-c", code], input=table, text=True, timeout=90)
    titles = ["standard input • — Pattern Workbench"]
    assert said.strip() == ascii(("Added 2 rows as a new dataset.", [2.5, 4.5], titles))


def test_a_notice_leads_to_another_encoding_and_to_a_columns_codes(user, tmp_path):
    lines = [f"{n % 7}.5,{-999 if n == 3 else n % 5},{['щука', 'сом'][n % 2]}" for n in range(20)]
    (path := tmp_path / "a.csv").write_bytes("\n".join(["a,b,class", *lines]).encode("cp1251"))
    user.window.open_paths([path])
    user.wait_until(lambda: "not Unicode" in user.window.status.text.text())
    assert user.editor.dataset.column("b").cell(3) is None
    user.push(user.window.status.fix)
    dialog = user.shown(ImportPreview)
    user.wait_until(dialog.accept_button.isEnabled)
    user.qtbot.keyClicks(dialog.form.choices["encoding"], "Cy")
    user.qtbot.keyClicks(dialog.form.missing_in, "b")
    user.qtbot.keyClicks(dialog.form.missing, "4")
    user.wait_until(dialog.accept_button.isEnabled)
    user.push(dialog.accept_button)
    data = user.editor.dataset
    assert data.classes == ("сом", "щука")
    assert [data.column("b").cell(row) for row in (3, 4)] == [-999, None]

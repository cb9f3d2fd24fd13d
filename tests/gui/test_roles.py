import numpy as np
import pytest

import workbench
from workbench.data.reading.options import ReadOptions
from workbench.data.reading.tables import read_table
from workbench.gui.dialogs.column_menu import column_menu
from workbench.project.script import Files, python_script
from workbench.project.storage import load_project, save_project


@pytest.fixture
def table(tmp_path):
    def save(**choices):
        random = np.random.default_rng(0)
        columns = {"spent": random.normal(size=60), "age": random.normal(size=60)}
        columns |= {name: random.choice(values, 60) for name, values in choices.items()}
        rows = [columns, *zip(*columns.values(), strict=True)]
        (tmp_path / "t.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        return tmp_path / "t.csv"

    return save


def test_one_click_settles_the_class_and_python_agrees(user, table, tmp_path):
    path, question = table(sex=["f", "m"], left=[0, 1]), user.window.question
    user.start(read_table(path), "lda")
    assert question.isVisible() and [each.text() for each in question.answers] == ["left", "sex"]
    catalog = user.session.plugins.catalog
    save_project(tmp_path / "p.pwb", user.editor.document, user.viewer.state, catalog)
    assert load_project(tmp_path / "p.pwb")[0].dataset.class_candidates == ("left", "sex")

    user.push(question.answers[1])
    assert not question.isVisible() and user.editor.dataset.column("left").role == "feature"
    user.wait_for_pictures()
    expected = workbench.compare("lda", workbench.load(path, target="sex"))
    assert user.results().comparison.models[0].error == expected.models[0].error
    user.editor.undo()
    assert question.isVisible() and user.editor.dataset.target.name == "left"


def test_a_clusterer_gets_the_count_which_can_be_made_a_category(user, table):
    path, editor = table(visits=[2, 3, 5]), user.editor
    user.start(read_table(path), "lda")
    user.add_model("k-means")
    visits = editor.dataset.column("visits")
    assert visits.role == "feature" and visits.is_number

    user.choose(column_menu(user.viewer, user.window, visits), "Treat as categories")
    assert editor.dataset.column("visits").levels == ("2", "3", "5")
    files = Files({editor.dataset.key: (path, ReadOptions())})
    script = python_script(editor.document, user.session.plugins.catalog, files)
    assert "text_columns=('visits',)" in script
    editor.undo()
    assert editor.dataset.column("visits").is_number


def test_answering_that_there_is_no_class_offers_clustering(user, table):
    user.window.open_paths([table(sex=["f", "m"], left=[0, 1])])
    user.wait_until(user.window.question.isVisible)
    user.push(user.window.question.none)
    user.push(user.window.status.fix)
    assert str(user.session.current_request.spec) == "kmeans:k=auto"


def test_the_question_cuts_a_name_only_for_want_of_room(user, table):
    long = "What became of the customer by the end of the year"
    user.open(read_table(table(sex=["f", "m"], **{long: ["stayed", "left"]})), "lda")
    question = user.window.question

    def texts():
        return sorted((each.text() for each in question.answers), key=len)

    user.wait_until(lambda: texts() == ["sex", long])
    question.setFixedWidth(560)
    user.wait_until(lambda: "…" in texts()[1] and question.none.geometry().right() < 560)
    assert texts()[0] == "sex" and question.none.geometry().right() > 530

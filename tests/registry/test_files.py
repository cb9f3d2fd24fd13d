"""Plugins of one file, and what a project records of its plugins."""

import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import workbench
from tests.registry.kit import source, write_table
from workbench.cli import main
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError
from workbench.jobs.output import listening
from workbench.models.fitting import fit
from workbench.project.document import Document, ModelEntry, ViewState
from workbench.project.needs import beside, with_whole_paths
from workbench.project.storage import load_project, save_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.catalog import Catalog, Plugin
from workbench.registry.discovery import load_files
from workbench.registry.requirements import Missing, Requirement
from workbench.registry.scaffold import new_file
from workbench.registry.spec import ModelSpec

DATA = workbench.Dataset.from_arrays([[-2, 0], [-1, 1], [1, 0], [2, 1]], ["a", "a", "b", "b"])
SIGN = """class Sign:
    def __init__(self, flip=False):
        self.flip = flip
    def fit(self, X, y):
        pass
    def predict(self, X):
        return [int((x[0] > 0) != self.flip) for x in X]
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "mine.py"


@pytest.mark.parametrize(
    ("text", "algorithm", "params"),
    [
        ("mine.py:k=3", "mine.py", {"k": "3"}),
        (r"C:\My work\mine.py", r"C:\My work\mine.py", {}),
        (r"C:\k=1\mine.PY#knn:k=3", r"C:\k=1\mine.PY#knn", {"k": "3"}),
        ("/10:30/mine.py:with=a.py", "/10:30/mine.py", {"with": "a.py"}),
        ("ensemble:members=lda+C:/a.py", "ensemble", {"members": "lda+C:/a.py"}),
    ],
)
def test_a_path_may_hold_a_colon(text, algorithm, params):
    assert ModelSpec.parse(text) == ModelSpec(algorithm, params)
    assert str(ModelSpec.parse(text)) == text


def test_the_starter_agrees_with_scikit_learn(mine):
    new_file(mine)
    rng = np.random.default_rng(0)
    X, y, new = rng.normal(size=(60, 3)), rng.integers(3, size=60), rng.normal(size=(200, 3))
    model = workbench.fit("mine.py:k=3,scale=none", workbench.Dataset.from_arrays(X, y))
    assert list(model.predict(new)) == list(KNeighborsClassifier(3).fit(X, y).predict(new))
    with pytest.raises(InputError, match="already exists"):
        new_file(mine)


def test_classes_hooks_and_members(mine):
    def answer(spec):
        return workbench.fit(spec, DATA).predict([[5, 0]])[0]

    mine.write_text(f"{SIGN}class Never(Sign):\n    predict = lambda self, X: [0] * len(X)")
    specs = "mine.py", "mine.py#never", "mine.py#sign", "mine.py#sign:flip=true"
    assert list(map(answer, specs)) == ["a", "a", "b", "a"]
    assert answer("ensemble:members=mine.py+mine.py+lda") == "a"


@pytest.mark.parametrize(
    ("top", "predict"),
    [
        ("from mine_helper import CLASS", "return [CLASS] * len(X)"),
        ("import json, mine_helper as h", "return [h.CLASS] * len(X)"),
        ("", "import mine_helper; return [mine_helper.CLASS] * len(X)"),
    ],
)
def test_saving_a_module_beside_the_file_changes_its_answers(mine, top, predict):
    mine.write_text(source("own", top=top, predict=predict))
    mine.with_name("mine_helper.py").write_text("from mine_deeper import CLASS")
    for value, expected in (("0", "a"), ("0 + 1", "b")):
        mine.with_name("mine_deeper.py").write_text(f"CLASS = {value}")
        assert workbench.fit("mine.py", DATA).predict([[5, 0]])[0] == expected


def test_files_in_two_folders_each_get_their_own_module_of_one_name(mine):
    for value in (0, 1):
        (folder := mine.with_name(f"pupil{value}")).mkdir()
        (folder / "données.py").write_text(f"CLASS = {value}")
        code = source("own", top="from données import CLASS", predict="return [CLASS] * len(X)")
        (folder / "mine.py").write_text(code, encoding="utf-8")
    models = [workbench.fit(f"pupil{value}/mine.py", DATA) for value in (0, 1)]
    assert [model.predict([[5, 0]])[0] for model in models] == ["a", "b"]
    (folder / "données.py").unlink()
    with pytest.raises(ModelError, match="No module named 'données'"):
        workbench.fit("pupil1/mine.py", DATA)


def test_the_algorithms_command_describes_a_file(mine, capfd):
    mine.write_text(SIGN)
    assert main(["algorithms", "mine.py", "--json"]) == 0
    (found,) = json.loads(capfd.readouterr().out)["algorithms"]
    assert (found["name"], found["parameters"][0]["name"]) == ("Sign", "flip")


def test_a_command_takes_the_hooks_of_a_file(mine, capfd):
    mine.write_text(
        "from workbench.api import Score, hookimpl\n@hookimpl\ndef workbench_scores():\n"
        "    return [Score(id='hits', name='Hits', compute=lambda y, p: (y == p).mean())]"
    )
    compare = "compare", str(write_table(mine.parent)), "-m"
    assert main([*compare, "lda", "--run", "mine.py", "--rank", "hits", "--json"]) == 0
    (model,) = json.loads(capfd.readouterr().out)["models"]
    assert model["scores"]["hits"] == pytest.approx(1 - model["error"])
    assert main([*compare, "mine.py"]) != 0
    assert "give --run mine.py" in capfd.readouterr().err
    mine.write_text("1 / 0")
    assert main([*compare, "lda", "--run", "mine.py"]) != 0
    assert "ZeroDivisionError" in capfd.readouterr().err


def test_a_clusterer_needs_only_labels(mine):
    mine.write_text(
        "class Halves:\n    def fit(self, X, y=None):\n        self.labels_ = X[:, 0] > 0"
    )
    assert list(workbench.fit("mine.py", DATA).labels) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("code", "message", "line"),
    [
        ("\n1 / 0", "in import: ZeroDivisionError", 2),
        ("class Oops", "in import: SyntaxError", 1),
        (SIGN.replace("pass", "int('x')"), "in fit: ValueError", 5),
        (SIGN.replace("x[0]", "x[9]"), "in predict: IndexError", 7),
        (SIGN.replace("return ", ""), "predict returned None. Is a return missing", None),
        ("x = 1", "needs a class with the methods fit and predict", None),
        (SIGN.replace("flip=False", "flip"), "needs a default for its argument flip", None),
    ],
)
def test_a_traceback_begins_at_the_authors_line(mine, code, message, line):
    mine.write_text(code)
    said = []
    with listening(said.append), pytest.raises(ModelError, match=message):
        workbench.fit("mine.py", DATA).predict(DATA)
    places = [next(x for x in each.text.splitlines() if "File" in x) for each in said]
    assert [place.split(", in")[0].strip() for place in places] == (
        [f'File "{mine}", line {line}'] if line else []
    )


def test_a_failed_import_shows_none_of_the_programs_frames(mine, capfd):
    mine.write_text(f"import mine_faulty\n{SIGN}")
    mine.with_name("mine_faulty.py").write_text("1 / 0")
    assert main(["compare", str(write_table(mine.parent)), "-m", "mine.py"]) == 1
    files = re.findall(r'File ".*?(\w+\.py)"', capfd.readouterr().err)
    assert files == ["mine.py", "mine_faulty.py"]


def test_a_command_keeps_prints_and_tracebacks_off_its_json(mine, capfd, monkeypatch):
    monkeypatch.setattr("workbench.cli.running.core_count", lambda: 1)
    mine.write_text(SIGN.replace("pass", "print('né', end=''); breakpoint(); 1 / 0"), "utf-8")
    assert main(["compare", str(write_table(mine.parent)), "-m", "mine.py", "--json"]) == 1
    out, err = capfd.readouterr()
    assert "ZeroDivisionError" in json.loads(out)["models"][0]["failure"]
    assert "né" in err and "line 5, was skipped" in err
    assert err.count(f'Traceback (most recent call last):\n  File "{mine}", line 5') == 1


def test_the_check_shows_the_traceback_of_every_ability(mine, capfd, monkeypatch):
    for module in ("checking", "discovery"):
        monkeypatch.setattr(f"workbench.registry.{module}.WorkerPool", lambda size: None)
    abilities = "marks", "explain", "steps", "summary"
    mine.write_text(SIGN + "".join(f"    def {name}(*_): 1 / 0\n" for name in abilities))
    assert main(["plugins", "check", "mine.py"]) == 1
    err = capfd.readouterr().err
    for line, name in enumerate(abilities, 8):
        assert err.count(f'last):\n  File "{mine}", line {line}, in {name}') == 1


def saved(path, spec, catalog):
    document = replace(Document.new(DATA), models=(ModelEntry(ModelSpec.parse(spec)),))
    save_project(path, document, ViewState(), catalog)
    return load_project(path)[0]


def test_a_projects_file_runs_only_when_the_user_names_it(mine, capfd):
    (file := mine.parent / "code" / "mine.py").parent.mkdir()
    file.write_text(f"print('RAN')\n{SIGN}")
    catalog = builtin_catalog().joined(load_files({"mine.py": file}, in_worker=False))
    project = mine.with_name("p.pwb")
    (entry,) = saved(project, "ensemble:members=lda+mine.py", catalog).models
    assert beside(project, entry.needs["mine.py"]) == file
    assert mine.parent.name not in zipfile.ZipFile(project).read("project.json").decode()
    assert with_whole_paths(entry.spec, catalog).params["members"] == ["lda", str(file)]
    mine.write_text("print('RAN')")
    capfd.readouterr()
    assert main(["compare", "p.pwb", "--debug"]) == 1
    err = capfd.readouterr().err
    assert "needs the Python file code/mine.py" in err and "RAN" not in err
    assert main(["compare", "p.pwb", "--debug", "--run", "code/mine.py"]) == 0
    for place in ("../mine.py", str(mine), "//host/share/mine.py"):
        assert beside(file.with_name("p.pwb"), Requirement("x.py", source=place)) in (None, file)


@pytest.mark.parametrize(
    ("name", "origin", "advice"),
    [
        ("neat", "", "plugins install neat"),
        ("neat", "git+https://example.org/neat@v1", "install git+https://example.org/neat@v1"),
        ("neat", "git+https://me:secret@example.org/neat", "Ask the project's author for it."),
        ("neat", "file:///home/me/secret", "Ask the project's author for it."),
        ("neat; echo", "", "Ask the project's author for it."),
    ],
)
def test_a_project_says_how_to_get_a_members_plugin(tmp_path, name, origin, advice):
    builtins = builtin_catalog()
    info = replace(builtins["lda"], id="qdb", plugin=Plugin("", "", name, "1.2", source=origin))
    catalog = builtins.joined(Catalog({"qdb": info}))
    document = saved(tmp_path / "p.pwb", "ensemble:members=lda+qdb", catalog)
    # Saved again without the plugin, it keeps the record.
    save_project(tmp_path / "p.pwb", document, ViewState(), builtins)
    document = load_project(tmp_path / "p.pwb")[0]
    assert "secret" not in repr(document.models)
    with pytest.raises(Missing, match=f"“qdb” needs {name} 1.2") as raised:
        fit(*document.requests(builtins).values())
    assert str(raised.value).endswith(advice)


def test_another_version_gets_a_notice():
    catalog, needs = builtin_catalog(), {"lda": Requirement("neat", "1.2")}
    document = replace(Document.new(DATA), models=(ModelEntry(ModelSpec("lda"), needs=needs),))
    assert "saved with neat 1.2" in fit(*document.requests(catalog).values()).notices[0]

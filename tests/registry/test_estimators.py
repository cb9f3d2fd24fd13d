"""scikit-learn's estimators and installed libraries', and docs/estimators.md."""

import re
import shlex
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils import all_estimators

import workbench
from tests.registry.kit import offline_pip, place, wheel, write_table
from workbench.cli import main, running
from workbench.data.errors import InputError
from workbench.jobs.errors import ModelError
from workbench.project.document import Document, ModelEntry, ViewState
from workbench.project.storage import save_project
from workbench.registry import installer
from workbench.registry.catalog import Catalog
from workbench.registry.discovery import catalog_for
from workbench.registry.environment import UserEnvironment, clear_path
from workbench.registry.estimators.finding import Library
from workbench.registry.estimators.names import ESTIMATORS, LEFT_OUT
from workbench.registry.inventory import installed_plugins
from workbench.registry.packages import packages_in
from workbench.registry.spec import ModelSpec

PAGE = (Path(__file__).parents[2] / "docs" / "estimators.md").read_text(encoding="utf-8")
SAME_NUMBERS, OWN_CLASS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
SKLEARN_COMMANDS, LIBRARY_COMMANDS = (
    [shlex.split(line)[1:] for line in block.splitlines()]
    for block in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
)
Y = np.arange(36) % 2
X = np.random.default_rng(0).normal(size=(36, 2)) + 6 + Y[:, None]
FAKE = """
import needed

class LGBMModel:
    def __init__(self, max_depth: int = -1, n_jobs=None, model_file="", **kwargs):
        assert n_jobs == 1 and kwargs == {"verbose": -1}
    def fit(self, X, y): pass
    def predict(self, X): return (X[:, 0] > 0).astype(int)

class LGBMClassifier(LGBMModel): pass
class LGBMRegressor(LGBMModel): pass
class Dataset: pass
"""


def test_each_of_scikit_learns_is_offered_or_left_out_with_a_reason():
    names = {each.name for each in ESTIMATORS.values()} | set(LEFT_OUT)
    assert {name for name, _ in all_estimators(["classifier", "cluster"])} <= names


@pytest.mark.filterwarnings("ignore")
def test_each_answers_as_in_scikit_learn_and_far_from_the_rows_too():
    data, classes = workbench.Dataset.from_arrays(X, Y), dict(all_estimators())
    for each in ESTIMATORS.values():
        peer = classes[each.name](**each.defaults)
        quick = {n: 5 for n in ("n_estimators", "max_iter") if n in peer.get_params()}
        peer.set_params(**quick, **{n: 3 for n in peer.get_params() if n == "random_state"})
        model = workbench.fit(str(ModelSpec(each.id, {**quick, "scale": "none", "seed": 3})), data)
        assert (model.info.kind, model.info.plugin.distribution) == (each.kind, "scikit-learn")
        if each.kind == "classifier":
            queries = np.r_[X + 0.1, [[500, 900]]]
            assert (model.predict(queries) == clone(peer).fit(X, Y).predict(queries)).all(), each.id
        else:
            theirs = peer.fit_predict(X)
            assert ((model.labels[:, None] == model.labels) == (theirs[:, None] == theirs)).all()


def test_counts_may_be_negative():
    data = workbench.Dataset.from_arrays([[-3, 5], [-2, 4], [4, -2], [5, -3]], list("aabb"))
    model = workbench.fit("sklearn.MultinomialNB", data)
    assert list(model.predict([[-9, 4], [4, -9]])) == ["a", "b"] and "shifted" in model.notices[0]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("sklearn.randomforest", "Did you mean sklearn.RandomForestClassifier"),
        ("sklearn.svm.SVC", "Did you mean sklearn.SVC"),
        ("KMeans", "Did you mean sklearn.KMeans"),
        ("sklearn.VotingClassifier", "ensemble"),
        ("sklearn.LinearRegression", "not one of scikit-learn's classifiers"),
        ("xgboost.XGBClassifier", "plugins install xgboost"),
        ("subprocess.Popen", "No installed plugin"),
        ("sklearn.AgglomerativeClustering:memory=folder", "no parameter “memory”"),
        ("sklearn.SVC:kernel=precomputed", "kernel cannot be"),
    ],
)
def test_a_spec_names_only_what_is_offered(spec, message):
    with pytest.raises(InputError, match=message):
        workbench.fit(spec, workbench.Dataset.from_arrays(X, Y))


def test_a_package_that_only_came_along_is_not_offered():
    place("lightgbm", FAKE, entry=False)
    assert not installed_plugins()
    spec = ModelSpec("lightgbm.LGBMClassifier")
    assert spec.algorithm not in catalog_for([spec]).algorithms


def test_the_pages_python_runs():
    exec(SAME_NUMBERS, {})
    exec(OWN_CLASS, names := {"__name__": "builtins"})
    data = workbench.Dataset.from_arrays(X, Y)
    expected = workbench.fit("sklearn.KNeighborsClassifier", data).predict(X + 0.1)
    for mine in (*names["workbench_algorithms"](), names["Neighbours"]):
        assert (workbench.fit(mine, data).predict(X + 0.1) == expected).all()


def test_the_pages_commands_install_use_and_remove_a_library(tmp_path, monkeypatch, capfd, request):
    (index := tmp_path / "index").mkdir()
    offline_pip(monkeypatch, index)
    wheel(index, "needed", "", entry=False)
    wheel(index, "lightgbm", FAKE, entry=False, requires=["needed"])
    monkeypatch.chdir(write_table(tmp_path).parent)
    # Fitting here saves starting workers, and so the fake's modules must be forgotten afterwards.
    monkeypatch.setattr(running, "WorkerPool", lambda size: None)
    request.addfinalizer(clear_path)
    for module in ("lightgbm", "needed"):
        request.addfinalizer(partial(sys.modules.pop, module, None))
    *using, removing = LIBRARY_COMMANDS
    assert [main(words) for words in SKLEARN_COMMANDS + using] == [0] * 5
    output = capfd.readouterr().out
    assert "Installed lightgbm 1.0, with lightgbm.LGBMClassifier." in output
    assert re.search(r"LGBMClassifier:max_depth=auto +0.0% +\d", output)
    assert set(packages_in(UserEnvironment().site)) == {"lightgbm", "needed"}
    assert main(removing) == 0
    assert not packages_in(UserEnvironment().site) and not UserEnvironment().libraries


def test_a_library_beside_the_program_is_offered_once_asked_for(tmp_path, monkeypatch):
    code = "class Split:\n    def fit(self, X): pass\n    def predict(self, X): pass"
    monkeypatch.syspath_prepend(place("beside", code, site=tmp_path, entry=False))
    assert not installed_plugins()
    assert installer.install("beside", print) == "beside"
    ((plugin,),) = (each.entry_points() for each in installed_plugins())
    assert (plugin.distribution, plugin.version, plugin.is_library) == ("beside", "1.0", True)
    installer.remove("beside")
    assert not installed_plugins() and (tmp_path / "beside").exists()


@pytest.mark.parametrize(
    ("platform", "error", "advice", "build"),
    [
        ("linux", "libgomp.so.1: cannot open shared object file", "libgomp1", "xgboost-cpu>=3"),
        ("darwin", "Library not loaded: @rpath/libomp.dylib", "brew install libomp", "xgboost>=3"),
    ],
)
def test_each_system_gets_its_build_and_advice(
    tmp_path, monkeypatch, platform, error, advice, build
):
    (tmp_path / "threaded.py").write_text(f"raise OSError({error!r})")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(ModelError, match=advice):
        Library("threaded", "threaded")
    for asked in ("XGBoost>=3", "xgboost_cpu>=3"):
        assert installer._with_suitable_build(asked, print).lower().replace("_", "-") == build


def test_a_project_fits_scikit_learns_but_imports_nothing_else(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(running, "WorkerPool", lambda size: None)
    monkeypatch.syspath_prepend(place("stray", "open('ran', 'w')", site=tmp_path, entry=False))
    monkeypatch.chdir(tmp_path)
    for spec, status in ("sklearn.SVC:C=3", 0), ("stray.Model", 1):
        document = replace(
            Document.new(workbench.Dataset.from_arrays(X, Y)),
            models=(ModelEntry(ModelSpec.parse(spec)),),
        )
        save_project(Path("a.pwb"), document, ViewState(), Catalog())
        assert main(["compare", "a.pwb"]) == status
    assert "SVC" in capfd.readouterr().out and not Path("ran").exists()

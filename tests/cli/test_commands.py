import csv
import io
import json
import re
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import typer
from sklearn.datasets import load_iris

import workbench
from workbench.cli import COMMANDS, main
from workbench.cli.app import app
from workbench.data.dataset import Dataset
from workbench.data.derived import derive
from workbench.data.writing import save_csv
from workbench.jobs.pool import WorkerPool
from workbench.models.resampling import Resampling
from workbench.project.document import Document, ModelEntry, ViewState
from workbench.project.storage import save_project
from workbench.registry.builtins import builtin_catalog
from workbench.registry.spec import ModelSpec
from workbench_builtin import best
from workbench_builtin.best.candidates import Family

BUNCH = load_iris()
IRIS = Dataset.from_arrays(BUNCH.data, BUNCH.target_names[BUNCH.target], name="iris")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_csv(IRIS.columns, "iris.csv")


@pytest.fixture(scope="module")
def pool():
    """One worker serves every command here, and so imports its libraries once."""
    with closing(WorkerPool(1)) as pool:
        yield SimpleNamespace(submit=pool.submit, cancel=pool.cancel, close=pool.cancel)


@pytest.fixture
def run(capsys, monkeypatch, pool):
    monkeypatch.setattr("workbench.cli.running.WorkerPool", lambda size: pool)

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in line and printed.out else printed

    return run


def save_customers(name, **more):
    random = np.random.default_rng(0)
    table = {"id": range(60), "spent": random.normal(size=60), "age": random.normal(size=60)}
    table |= {key: random.choice(values, 60) for key, values in more.items()}
    rows = [table, *zip(*table.values(), strict=True)]
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


def test_a_class_in_doubt_stops_whatever_needs_one(run):
    save_customers("c.csv", sex=["f", "m"], left=[0, 1])
    found = run("inspect c.csv --json")
    assert (found["target"], found["target_candidates"]) == ("left", ["left", "sex"])
    for line in ("compare c.csv -m lda", "predict c.csv c.csv -m lda"):
        assert re.search("“left”, “sex”.*--target left", run(line, 2).err, re.DOTALL)
    with pytest.raises(workbench.InputError, match="target='left'"):
        workbench.fit("lda", workbench.load("c.csv"))
    assert run("predict c.csv c.csv -m lda --target sex --json")["target"] == "sex"
    kept = run("inspect c.csv --target left --keep id --json")
    assert [each["name"] for each in kept["features"]] == ["id", "spent", "age", "sex"]


def test_a_count_serves_a_classifier_as_the_class_and_a_clusterer_as_a_feature(run):
    save_customers("c.csv", visits=[2, 3, 5])
    assert run("compare c.csv -m lda --json")["target"] == "visits"
    found = run("cluster c.csv -m kmeans:k=2 --json")
    assert (found["target"], found["features"]) == (None, ["spent", "age", "visits"])
    assert workbench.fit("kmeans:k=2", workbench.load("c.csv")).labels.tolist() == found["labels"]
    assert run("cluster c.csv -m kmeans:k=2 --target visits --json")["target"] == "visits"


def test_inspect(run):
    found = run("inspect iris.csv --features x3,x1 --json")
    assert found["classes"] == {"setosa": 50, "versicolor": 50, "virginica": 50}
    assert [each["mean"] for each in found["features"]] == pytest.approx([3.758, 5.8433], 1e-4)
    assert run("inspect iris.csv --text x4 --json")["features"][3]["levels"][:2] == ["0.1", "0.2"]
    assert run("--no-plugins inspect iris.csv --sample 20 --json")["rows"] == 20


def test_compare_gives_fishers_confusion_and_a_report(run):
    found = run("compare iris.csv --test iris.csv -m lda --json --report report.html")
    assert found["models"][0]["confusion"] == [[50, 0, 0], [0, 48, 2], [0, 1, 49]]
    assert "2.0%" in Path("report.html").read_text("utf-8")


def test_importance_has_the_numbers_of_python_for_the_table_and_for_a_row(run):
    found = run("importance iris.csv -m lda --folds 3 --json")["features"]
    assert [(e["name"], e["importance"], tuple(e["interval"])) for e in found] == [
        (e.name, e.importance, e.interval)
        for e in workbench.importance("lda", IRIS, folds=3).features
    ]
    assert run("importance iris.csv -m lda --holdout 0.5 -o -").out.startswith("Column,Importance")
    shares = workbench.explain(workbench.fit("lda", IRIS), IRIS, 70)
    assert shares.summary in run("importance iris.csv -m lda --row 71").out
    assert "no row 151" in run("importance iris.csv -m lda --row 151", 2).err


def test_compare_prints_a_table_and_saves_the_scores(run):
    printed = run("compare iris.csv -m lda -m qda --details --cost virginica:versicolor=9 -o s.csv")
    assert all(
        word in printed.out for word in ("Mean cost", "Precision", "AUC", "Fold", "virginica")
    )
    rows = list(csv.DictReader(io.StringIO(Path("s.csv").read_text("utf-8-sig"))))
    assert [row["Model"] for row in rows] == ["lda", "qda"]
    assert 0 < float(rows[0]["Test error"]) < 0.1


def test_a_project_brings_its_models_and_protocol(run):
    entries = tuple(ModelEntry(ModelSpec(each)) for each in ("lda", "kmeans", "absent"))
    document = replace(Document.new(IRIS), models=entries, protocol=Resampling("loo"))
    save_project(Path("work.pwb"), document, ViewState(), builtin_catalog())
    scored, absent = run("compare work.pwb --json", status=1)["models"]
    assert (scored["wrong"], len(scored["fold_errors"])) == (3, 150)
    assert "absent" in absent["failure"]


def test_compare_takes_a_test_set_that_lacks_a_derived_feature(run):
    derived = derive(IRIS, "ratio", "x3", "x4")
    other = replace(IRIS, name="other", key="other")
    document = replace(Document.new(derived), datasets=(derived, other))
    document = replace(document, protocol=Resampling("test", test_key="other"))
    save_project(Path("work.pwb"), document, ViewState(), builtin_catalog())
    expected = workbench.compare("qda", derived, test=derived).models[0]
    for option in ("", "--test iris.csv"):
        (found,) = run(f"compare work.pwb {option} --json")["models"]
        assert found["confusion"] == expected.confusion
        assert found["log_loss"] == pytest.approx(expected.log_loss)


def test_predict_adds_columns_without_a_clash(run):
    Path("new.csv").write_text("predicted,x4,x3,x2,x1\nmine,0.2,1.4,3.5,5.1\nmine,1.6,5,2.8,6.2\n")
    printed = run("predict iris.csv new.csv -m lda --reject 0.95")
    sure, unsure = csv.DictReader(io.StringIO(printed.out))
    assert (sure["predicted"], sure["predicted 2"], unsure["predicted 2"]) == ("mine", "setosa", "")
    assert float(sure["P(setosa)"]) == pytest.approx(1)
    assert "1 row rejected" in printed.err


def test_predict_flags_odd_rows_and_compare_lists_rows_to_check(run):
    lines = Path("iris.csv").read_text("utf-8-sig").splitlines()
    lines[3], lines[71] = (
        lines[3].replace("setosa", "virginica"),
        lines[71].replace("versicolor", ""),
    )
    Path("noisy.csv").write_text("\n".join(lines))
    Path("new.csv").write_text("x1,x2,x3,x4\n5.1,3.5,1.4,0.2\n5.1,35,1.4,0.2\n")
    flags = run("predict iris.csv new.csv -m lda --json")["unusual"]
    assert flags == [None, "x2: far above training"]
    found = run("compare noisy.csv -m lda --folds 3 --errors --json")
    assert (found["suspects"][0]["row"], found["worth_labelling"][0]["row"]) == (2, 70)
    assert "Of 1 unlabelled row" in run("compare noisy.csv -m lda --folds 3 --errors -o a.csv").out
    assert Path("a.csv").read_text("utf-8").splitlines()[1].startswith("3,virginica,setosa,")


def test_cluster_gives_centres_in_the_datas_units(run):
    found = run("cluster iris.csv -m kmeans:k=3 --json")
    first = [row for row, label in enumerate(found["labels"]) if label == 0]
    assert found["centres"][0] == pytest.approx(BUNCH.data[first].mean(axis=0))
    assert found["sizes"] == [sum(row) for row in found["by_class"]]
    assert "Silhouette" in run("cluster iris.csv -m fuzzy:k=2 -o out.csv").out
    header = Path("out.csv").read_text("utf-8-sig").splitlines()[0]
    assert header.endswith("class,cluster,membership 0,membership 1,cluster name")


def test_cluster_gives_profiles_their_stability_and_a_report(run):
    found = run("cluster iris.csv -m kmeans:k=auto --json --report report.html")
    small = found["profiles"][0]
    assert found["chosen"] == {"k": 2} and small["size"] == 50 and small["stability"] > 0.9
    means = [small["typical"][name]["value"] for name in found["features"]]
    assert means == pytest.approx(BUNCH.data[:50].mean(axis=0))
    page = Path("report.html").read_text("utf-8")
    assert small["name"] in page and "Both clusters survive" in page and "<svg" in page


def test_algorithms(run):
    listed = run("algorithms --no-plugins --json")["algorithms"]
    assert {"lda": "classifier", "gmm": "clusterer"}.items() <= {
        each["id"]: each["kind"] for each in listed
    }.items()
    assert all(word in run("algorithms knn").out for word in ("metric", "auto", "scale"))


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("compare iris.csv -m knn:neighbours=3", "neighbours"),
        ("compare iris.csv -m lad --no-plugins", "lda"),
        ("compare iris.csv", "-m"),
        ("compare iris.csv -m lda --folds many", "many"),
        ("compare iris.csv -m lda --cost setosa=2", "TRUE:PREDICTED=COST"),
        ("compare iris.csv -m lda --time-limit nan", "time limit"),
        ("cluster iris.csv -m lda", "classifier"),
        ("inspect nowhere.csv", "nowhere.csv"),
        ("comapre", "compare"),
    ],
)
def test_bad_input_exits_2_and_is_named(run, line, word):
    assert word in run(line, status=2).err


def test_a_refusal_offers_flags_that_work(run):
    Path("odd.csv").write_text("x,class\n" + "1.5,a\n2.5,b\n" * 20 + "broken,a\n")
    assert "--missing broken" in run("inspect odd.csv", status=2).err
    assert run("inspect odd.csv --missing broken --json")["features"][0]["missing"] == 1


def test_names_are_neither_markup_nor_codes(run):
    Path("odd.csv").write_text("[/x],class\n" + "1.5,[red]:cat:\n2.5,b\x1b[2J\x9b\n" * 5, "utf-8")
    printed = run("inspect odd.csv --encoding utf-8").out
    assert "[/x]" in printed and "[red]:cat:" in printed
    assert "\x1b" not in printed and "\x9b" not in printed


def test_a_closed_pipe_is_silent():
    command = [sys.executable, "-m", "workbench.cli", "inspect", "iris.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_the_window_starts_without_the_commands():
    script = """
import sys, types
from workbench.cli import main
launch = types.SimpleNamespace(run=lambda *a, **k: print(a[0][0], k))
sys.modules["workbench.gui.app.launch"] = launch
main(["--no-plugins", "iris.csv"])
print({"typer", "rich", "numpy"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == ["iris.csv {'plugins': False}", "set()"]


def test_every_command_is_routed_and_every_option_documented():
    manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")
    commands = typer.main.get_command(app).commands
    assert set(commands) <= set(COMMANDS)
    options = {name for each in commands.values() for p in each.params for name in p.opts}
    assert {name for name in options if name.startswith("--")} <= set(
        re.findall(r"--[\w-]+", manual)
    )


def test_best_gives_the_leaderboard_that_python_does(run, monkeypatch):
    monkeypatch.setattr("workbench.cli.running.WorkerPool", lambda size: None)
    monkeypatch.setattr(best, "families", lambda training: [Family("lda"), Family("cart")])
    lines = workbench.leaderboard(IRIS, rank="log-loss").candidates
    assert run("best iris.csv --rank log-loss --json")["candidates"] == list(map(vars, lines))
    assert "Of 2 models tried" in run("best iris.csv").out
    assert "does not search" in run("best iris.csv -m lda", status=2).err
    assert not run("best iris.csv").err
    monkeypatch.setattr("workbench.cli.commands.best._FEWEST_ROWS_FOR_A_FIRST", 150)
    first = run("best iris.csv").err
    assert [first.count(word) for word in ("lda", "cart", "first leaderboard")] == [1, 1, 1]


def test_compare_ranks_a_large_table_on_a_sample_first(run, monkeypatch, no_workers):
    usual = run("compare iris.csv -m lda -m qda")
    for name, rows in (("LARGE", 150), ("USUAL_SIZE", 60)):
        monkeypatch.setattr(f"workbench.models.subsets.sample.{name}", rows)
    large = run("compare iris.csv -m lda -m qda")
    assert large.out == usual.out and not usual.err
    assert "a sample of 60 of the 150 rows" in large.err and "On a sample: " in large.err

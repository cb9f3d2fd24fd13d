"""The `plugins` commands, and every kind of broken plugin as the command line meets it."""

import json
import os
import subprocess
import sys

import pytest

from tests.registry.kit import offline_pip, place, source, wheel, write_table
from workbench.cli import main
from workbench.jobs.clock import LOAD_LIMIT_VARIABLE

FAULTS = {
    "raises": ("raise RuntimeError('boom')", "RuntimeError: boom"),
    "exits": ("sys.exit(3)", "tried to exit"),
    "quits": ("os._exit(4)", "exited with status 4"),
    "crashes": ("ctypes.string_at(0)", "crashed" if os.name == "posix" else "OSError"),
}
WRONG_ANSWERS = {
    "shape": ("return np.zeros((len(X), 2), int)", "shape"),
    "nan": ("return np.full(len(X), np.nan)", "NaN"),
    "label": ("return np.full(len(X), 7)", "unknown label"),
}
HANG = "time.sleep(600)"


@pytest.fixture
def run(capfd):
    """Captures by descriptor, so that whatever a worker prints is seen too."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capfd.readouterr()
        return status, json.loads(out) if "--json" in words else out + err

    return run


def compare(run, folder, ids, *options):
    models = [word for id in ids for word in ("-m", id)]
    status, out = run("compare", write_table(folder), *models, "--folds", 2, *options, "--json")
    return status, {model["spec"]: model["failure"] for model in out["models"]}


def test_plugins_that_fail_to_load_are_named_and_the_rest_work(run):
    expected = {f"import-{name}": cause for name, (_, cause) in FAULTS.items()}
    for name, (code, _) in FAULTS.items():
        place(f"import-{name}", source(name, top=code))
    for name, code, cause in [
        ("copycat", source("lda"), "repeats the id “lda”"),
        ("empty", "", "declares no algorithm"),
        ("misspelt", source("m").replace("_algorithms", "_algorithm"), "unknown hook"),
        ("hook", source("h").replace("return [Alg", "return [1 / 0, Alg"), "ZeroDivisionError"),
    ]:
        place(name, code)
        expected[name] = cause
    place("noisy", source("noisy", top="print('hello'); os.write(1, b'there')"))

    status, out = run("algorithms", "--json")
    holders = {each["id"]: each["distribution"] for each in out["algorithms"]}
    assert (holders["lda"], holders["noisy"]) == ("pattern-workbench", "noisy")
    errors = {each["distribution"]: each["error"] for each in out["failures"]}
    assert errors.keys() == expected.keys()
    for name, cause in expected.items():
        assert name in errors[name] and cause in errors[name]

    status, out = run("--no-plugins", "algorithms", "--json")
    assert (status, out["failures"]) == (0, [])
    assert {each["distribution"] for each in out["algorithms"]} == {"pattern-workbench"}


def test_a_plugin_that_hangs_on_import_is_named_when_its_model_is_missed(
    run, tmp_path, monkeypatch
):
    monkeypatch.setenv(LOAD_LIMIT_VARIABLE, "0.5")
    place("sleeper", source("sleepy", top=HANG))
    status, failures = compare(run, tmp_path, ["sleepy", "lda"])
    assert (status, failures["lda"]) == (1, None)
    assert "sleeper gave no answer in 0.5 s" in failures["sleepy"]


def test_plugins_that_fail_at_work_are_named_and_the_rest_are_scored(run, tmp_path):
    expected = {}
    for method, faults in ("fit", FAULTS), ("predict", FAULTS | WRONG_ANSWERS):
        for name, (code, cause) in faults.items():
            place(f"{method}-{name}", source(f"{method}-{name}", **{method: code}))
            expected[f"{method}-{name}"] = cause
    place("noisy", source("noisy", fit="print('hello'); os.write(1, b'there')"))
    status, failures = compare(run, tmp_path, [*expected, "noisy", "lda"])
    assert (status, failures["noisy"], failures["lda"]) == (1, None, None)
    for name, cause in expected.items():
        assert f"plugin {name}" in failures[name] and cause in failures[name]


def test_plugins_that_hang_at_work_are_stopped(run, tmp_path):
    for method in ("fit", "predict"):
        place(f"in-{method}", source(f"in-{method}", **{method: HANG}))
    status, failures = compare(run, tmp_path, ["in-fit", "in-predict"], "--time-limit", 1)
    assert status == 1
    for name, failure in failures.items():
        assert f"(plugin {name}) gave no answer in 1 s" in failure


def test_install_list_disable_and_remove(run, tmp_path, monkeypatch):
    offline_pip(monkeypatch, tmp_path)

    def states():
        plugins = run("plugins", "list", "--json")[1]["plugins"]
        return [(p["distribution"], p["version"], p["state"], p["algorithms"]) for p in plugins[1:]]

    status, text = run("plugins", "install", wheel(tmp_path, "mine", source("sign")))
    assert status == 0 and "Installed mine 1.0, with sign." in text
    assert run("plugins", "disable", "mine")[0] == 0
    assert states() == [("mine", "1.0", "disabled", [])]
    assert run("plugins", "enable", "mine")[0] == 0
    assert states() == [("mine", "1.0", "working", ["sign"])]
    assert run("plugins", "remove", "mine") == (0, "Removed mine.\n")
    assert states() == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["install", "--", "--target=x"], "is not a package name"),
        (["install", "--editable", "mine"], "Only a folder"),
        (["remove", "[red]x"], "There is no plugin “[red]x”"),
        (["remove", "pattern-workbench"], "part of the program"),
        (["check", "nothing"], "nothing"),
        (["new", "../up"], "cannot name a plugin"),
        (["new", "numpy"], "is in use"),
        (["new", "taken"], "already exists"),
    ],
)
def test_bad_input_is_refused(run, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").mkdir()
    status, text = run("plugins", *words)
    assert status == 2 and message in text


def test_check_takes_a_distribution_or_an_id_and_survives_a_crash(run):
    place("good", source("sign"))
    place("fragile", source("fragile", fit="len(data.X) == 2 and os._exit(4)"))
    assert run("plugins", "check", "sign") == (0, "sign passed all 10 cases.\n")
    status, out = run("plugins", "check", "fragile", "--json")
    assert (status, out["passed"]) == (1, False)
    last = out["algorithms"][0]["results"][-1]
    assert (last["case"], last["problems"]) == ("two points", ["It exited with status 4."])


def test_check_fails_a_plugin_that_does_not_load(run):
    place("broken", "import missing_module")
    status, text = run("plugins", "check", "broken")
    assert status == 1 and "No module named 'missing_module'" in text


def test_a_new_plugin_passes_its_own_test(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("plugins", "new", "my-idea")[0] == 0
    tested = subprocess.run(
        [sys.executable, "-m", "pytest"],
        cwd=tmp_path / "my-idea",
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert "1 passed" in tested.stdout

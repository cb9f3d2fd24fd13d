"""What all hooks share: describing, reporting faults, and checking."""

import pickle
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.registry.hooks_page import EXAMPLES, RECIPE, declared, described
from tests.registry.kit import source, write_files
from workbench import api
from workbench.api.conformance import check_extension
from workbench.api.hooks import HOOKS
from workbench.registry.builtins import builtin_catalog


def centred(X):
    return X - X.mean(axis=0)


def problems(extension):
    return " ".join(problem for each in check_extension(extension) for problem in each.problems)


def test_every_hook_has_an_example_that_conforms(tmp_path):
    assert {f"workbench_{name}" for name in EXAMPLES} == {*HOOKS} - {"workbench_algorithms"}
    write_files(tmp_path, {"101/1.toml": RECIPE})
    for code in EXAMPLES.values():
        (extension,) = declared(code, tmp_path)
        api.assert_conforms(extension)


@pytest.mark.parametrize("id", ["vowels10", "pca", "f1", "course"])
def test_a_built_in_conforms(id):
    (info,) = (info for (_, own), info in builtin_catalog().extensions.items() if own == id)
    api.assert_conforms(info.declared)


def test_an_id_of_the_workbenchs_own_is_refused():
    code = EXAMPLES["scores"].replace('id="kappa"', 'id="auc"') + EXAMPLES["views"]
    catalog = described("greedy", code)
    assert [id for _, id in catalog.extensions] == ["star"]
    assert "repeats the id “auc”, which the workbench keeps" in catalog.failures[0].error


def test_a_fault_costs_a_plugin_only_the_part_that_has_it():
    faults = """
@hookimpl
def workbench_reeders(): ...

@hookimpl(optionalhook=True)
def workbench_of_the_future(): ...

@hookimpl
def workbench_readers():
    good = dict(name="Good", suffixes=["abc"], read=print)
    bad = {**good, "suffixes": "abc"}
    return [Reader(id="a", **good), Reader(id="a", **good), 7, Reader(id="b", **bad)]
"""
    catalog = described("faulty", source("mine") + faults)
    assert (list(catalog.algorithms), list(catalog.of(api.Reader))) == (["mine"], ["a"])
    unknown, repeat, stray, field = (each.error for each in catalog.failures)
    assert "unknown hook workbench_reeders" in unknown and "mean workbench_readers?" in unknown
    assert "repeats the id “a”" in repeat and "int in place of a Reader" in stray
    assert "declaration of b" in field and "suffixes" in field


def test_a_catalog_holds_none_of_a_plugins_code_and_the_first_keeps_an_id():
    first, second = (described(name, EXAMPLES["readers"]) for name in ("one", "two"))
    both = pickle.loads(pickle.dumps(first.joined(second)))
    assert not {"one", "two"} & set(sys.modules)
    assert both.of(api.Reader)["jsonl"].plugin.distribution == "one"
    assert [each.error for each in both.failures] == [
        "two repeats the id “jsonl”, which one keeps."
    ]


@pytest.mark.parametrize(
    ("hook", "change", "problem"),
    [
        ("readers", {"read": lambda files: {}}, "gave no Contents"),
        ("readers", {"read": lambda files: api.Contents({"a": [1], "b": []})}, "from 0 to 1 rows"),
        ("readers", {"read": lambda files: api.Contents({"a": [1]}, "b")}, "“b”, which is no col"),
        ("readers", {"suffixes": ["json"]}, "never be given its own example"),
        ("generators", {"features": ("x",)}, "a spread for each of 1 features"),
        ("generators", {"gaussians": [api.Gaussian("a", (0, 0), (), 1)]}, "impossible"),
        (
            "steps",
            {"fit": lambda *_: SimpleNamespace(transform=centred)},
            "rows that it transforms",
        ),
        ("views", {"place": lambda X: X[:, :1]}, "of the shape"),
        ("views", {"place": lambda X: np.random.random((len(X), 2))}, "not repeatable"),
        ("scores", {"higher_is_better": False}, "1 for right answers"),
    ],
)
def test_the_check_finds(hook, change, problem):
    (extension,) = declared(EXAMPLES[hook])
    assert problem in problems(replace(extension, **change))

"""The pages on plugins are run as a new author would run them, and name all that is public."""

import dataclasses
import inspect
import re
import shlex
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import workbench
from tests.registry import hooks_page
from tests.registry.kit import place, write_table
from workbench import api
from workbench.api import hooks
from workbench.cli import main, running
from workbench.cli.commands import plugins
from workbench.registry import checking

DOCS = Path(__file__).parents[1] / "docs"
PAGE = "".join((DOCS / name).read_text("utf-8") for name in ("plugins.md", "plugin-reference.md"))
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
SCRIPT, FIRST, ADDITION, SUMMARY, RENDERED, WRAPPED = EXAMPLES
TUTORIAL = (DOCS / "for-plugin-authors.md").read_text("utf-8")
(PLAIN,) = re.findall(r"```python\n(.*?)```", TUTORIAL, re.DOTALL)


def loaded(code):
    names = {"__name__": "builtins"}
    exec(code, names)
    return SimpleNamespace(**names)


@pytest.mark.parametrize("code", [FIRST, WRAPPED, RENDERED], ids=["first", "wrapped", "rendered"])
def test_each_plugin_conforms(code):
    algorithms = loaded(code).workbench_algorithms()
    assert algorithms
    for algorithm in algorithms:
        api.assert_conforms(algorithm)


def test_the_pages_commands_work(tmp_path, monkeypatch, capfd):
    """The install is stood in for, since building the folder would download its build backend."""
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path)
    lines = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).splitlines()
    commands = [shlex.split(line)[1:] for line in lines]
    *one_file, new, _install, compare, check = commands
    # Workers have tests of their own, and each takes longer to start than these commands to run.
    for module in (running, checking):
        monkeypatch.setattr(module, "WorkerPool", lambda size: None)
    Path("mine.py").write_text(PLAIN)
    assert [main(words) for words in (*one_file, new)] == [0] * 6
    assert "mine.py passed all" in capfd.readouterr().out
    assert list(loaded(SCRIPT).model.predict([[-9, 0], [9, 0]])) == ["a", "b"]
    settings = tomllib.loads(Path("my-idea/pyproject.toml").read_text())["project"]
    ((entry, module),) = settings["entry-points"]["pattern_workbench"].items()
    assert f'{entry} = "{module}"' in PAGE and f"my-idea/{module}/__init__.py" in PAGE
    place(settings["name"], FIRST + ADDITION + SUMMARY, entry=entry, module=module)
    assert [main(compare), main(check)] == [0, 0]
    assert "gravity passed all" in capfd.readouterr().out


def test_the_summary_is_in_the_datas_units():
    (algorithm,) = loaded(FIRST + ADDITION + SUMMARY).workbench_algorithms()
    data = workbench.Dataset.from_arrays([[100, 1], [300, 3], [900, 8]], ["a", "a", "b"])
    _, table, _ = workbench.fit(algorithm, data).summary()["Pull"]
    assert [table.texts(row) for row in table.rows] == [["a", "200", "2"], ["b", "900", "8"]]


def test_the_renderer_draws(qapp):
    (renderer,) = loaded(RENDERED).workbench_renderers()
    host = SimpleNamespace(foreground="#000000")
    (item,) = renderer.draw(np.array([[1.0, 2.0]]), {"sizes": [7]}, host)
    assert (item.toPlainText(), item.x(), item.y()) == ("7 points", 1, 2)


def test_everything_public_is_named():
    public = [getattr(api, name) for name in api.__all__]
    names = {*api.__all__, *(name for name in dir(hooks) if name.startswith("workbench_"))}
    for declared in filter(dataclasses.is_dataclass, public):
        names |= {field.name for field in dataclasses.fields(declared)}
    for function in api.parameter, api.from_sklearn:
        names |= set(inspect.signature(function).parameters)
    names |= {each.name or each.callback.__name__ for each in plugins.app.registered_commands}
    prose = re.sub(r"```.*?```", "", PAGE + hooks_page.PAGE, flags=re.DOTALL)
    assert names - set(re.findall(r"\w+", " ".join(re.findall(r"`(.*?)`", prose)))) == set()

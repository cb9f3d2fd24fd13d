import os
import shutil
import subprocess
import sys
import threading
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest

from tests.registry.kit import offline_pip, place, project, source, third_parties, wheel
from workbench.data.errors import InputError
from workbench.jobs.errors import Cancelled, ModelError
from workbench.registry.environment import UserEnvironment
from workbench.registry.installer import install, pip_target, remove, upgrade
from workbench.registry.inventory import find_installed, set_enabled
from workbench.registry.loading import load_algorithms
from workbench.registry.packages import packages_in


@pytest.fixture(autouse=True)
def index(tmp_path, monkeypatch):
    return offline_pip(monkeypatch, tmp_path)


def installed():
    return {key: each.version for key, each in packages_in(UserEnvironment().site).items()}


def ids():
    return set(third_parties().algorithms)


def snapshot():
    files = [path for path in UserEnvironment().root.rglob("*") if path.is_file()]
    return {path: path.read_bytes() for path in files if path.name not in ("lock", "ids.json")}


def test_install_by_name_upgrade_and_remove(index, user_home, monkeypatch):
    wheel(index, "helper", "", entry=False)
    needs = ["pattern-workbench", "numpy", "helper"]
    wheel(index, "mine", source("mine", top="import helper"), requires=needs)
    lines = []
    assert install("Mine", lines.append) == "mine"
    assert any("Successfully installed" in line for line in lines)
    assert installed() == {"mine": "1.0", "helper": "1.0"}

    # Nothing in the folder points at the program or at where the folder is.
    assert not [path for path, data in snapshot().items() if sys.prefix.encode() in data]
    moved = shutil.move(user_home, index / "moved")
    monkeypatch.setenv("PATTERN_WORKBENCH_HOME", str(moved))
    assert ids() == {"mine"}

    wheel(index, "mine", source("newer"), version="2.0", requires=needs)
    set_enabled("mine", False)
    upgrade("mine", print)
    assert installed() == {"mine": "2.0", "helper": "1.0"}
    assert find_installed("mine").is_disabled

    remove("MINE")
    assert snapshot() == {}


def test_a_plugin_cannot_change_the_programs_dependencies(index):
    place("earlier")
    before = snapshot()
    wheel(index, "numpy", "", version="1.0", entry=False)
    with pytest.raises(ModelError, match=f"holds fixed: numpy=={version('numpy')}"):
        install(str(wheel(index, "greedy", requires=["numpy<2"])), print)
    with pytest.raises(InputError, match="numpy is in the program's own environment"):
        install("numpy==1.0", print)
    assert snapshot() == before


def test_a_package_without_a_plugin_is_rolled_back(index):
    place("earlier")
    before = snapshot()
    with pytest.raises(InputError, match="library is not a plugin"):
        install(str(wheel(index, "library", "", entry=False)), print)
    assert snapshot() == before


def test_one_plugin_cannot_break_another(index):
    place("helper", "", entry=False)
    place("earlier", requires=["helper<2", "base"])
    place("base")
    before = snapshot()
    wheel(index, "helper", "", version="2.0", entry=False)
    with pytest.raises(InputError, match="earlier needs helper<2"):
        install(str(wheel(index, "later", requires=["helper>=2"])), print)
    with pytest.raises(InputError, match="would overwrite the module earlier"):
        install(str(wheel(index, "twin", module="earlier")), print)
    with pytest.raises(InputError, match="earlier needs base"):
        remove("base")
    assert snapshot() == before


def test_a_rebuilt_wheel_replaces_one_of_the_same_version(index):
    place("mine", source("old"))
    install(str(wheel(index, "mine", source("new"))), print)
    assert ids() == {"new"}


def test_an_editable_folder_is_used_where_it_is(index, monkeypatch):
    folder = project(index / "my [work]", "mine")
    monkeypatch.chdir(folder.parent)
    install("mine", print, editable=True)
    (folder / "mine" / "__init__.py").write_text(source("edited"))
    assert ids() == {"edited"}
    remove("mine")
    assert ids() == set()
    assert (folder / "mine" / "__init__.py").exists()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_plugin_is_upgraded_from_git_and_not_from_a_namesake(index):
    folder = project(index, "mine")

    def commit():
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        for words in (["init"], ["add", "."], ["commit", "-m", "Change"]):
            subprocess.run([*git, *words], cwd=folder, check=True, capture_output=True)

    commit()
    install(f"git+{folder.as_uri()}", print)
    (folder / "mine" / "__init__.py").write_text(source("second"))
    commit()
    wheel(index, "mine", source("stranger"), version="9.0")
    upgrade("mine", print)
    assert ids() == {"second"}


def test_cancelling_ends_the_build_and_changes_nothing(index):
    place("earlier")
    before, cancel, builders = snapshot(), threading.Event(), []
    stall = "import sys; print('stalled', os.getpid(), flush=True); time.sleep(60)"
    folder = project(index, "slow", before_build=stall)

    def watch(line):
        if "stalled" in line:
            builders.append(psutil.Process(int(line.split()[-1])))
            with pytest.raises(InputError, match="under way"):
                remove("earlier")
            cancel.set()

    def progress(share):
        if cancel.is_set():
            raise Cancelled

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Cancelled):
        patch.setenv("PIP_VERBOSE", "1")
        install(str(folder), watch, progress=progress)
    assert snapshot() == before
    assert not builders[0].is_running() or builders[0].status() == psutil.STATUS_ZOMBIE


def test_plugins_outlive_a_crash_in_the_middle_of_a_change():
    place("one")
    place("two")
    home = UserEnvironment()
    (home.root / "packages").rename(home.root / "previous")
    assert set(installed()) == {"one", "two"}
    remove("one")
    assert set(installed()) == {"two"}


def test_changes_go_ahead_while_the_old_folder_cannot_be_moved(monkeypatch):
    for name in ("one", "two", "three", "four"):
        in_use = place(name)
    load_algorithms(third_parties().algorithms["four"].plugin)
    rename, stuck = Path.rename, UserEnvironment().root / "packages"

    def as_on_windows(path, target):
        if path == stuck:
            raise PermissionError
        return rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", as_on_windows)
        remove("one")
        remove("two")
    assert ids() == {"three", "four"}
    assert len(packages_in(in_use)) == 4 and str(in_use) not in sys.path
    remove("three")
    assert set(installed()) == {"four"}
    assert list(stuck.parent.glob("packages*")) == [stuck]


def test_folders_may_have_letters_that_the_code_page_lacks(index):
    program = place("helper", "", entry=False, site=index / "Łukasz's program")
    command = [
        "-m",
        "workbench.cli",
        "plugins",
        "install",
        wheel(index, "mine", requires=["helper"]),
    ]
    settings = {"PYTHONPATH": str(program), "PATTERN_WORKBENCH_HOME": str(index / "Łukasz")}
    # Without a locale, Linux keeps UTF-8 for paths and falls back on ASCII for `.pth` files.
    settings |= {"LC_ALL": "C", "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, *command], env=os.environ | settings, capture_output=True
    )
    assert b"Installed mine 1.0, with mine." in done.stdout, done.stderr


def test_removing_deletes_nothing_outside_the_plugins_folder(index):
    precious = index / "precious.txt"
    precious.write_text("keep")
    (place("mine") / "mine-1.0.dist-info" / "RECORD").write_text(f"{precious},,\n")
    remove("mine")
    assert precious.exists()
    assert installed() == {}


def test_a_plugin_of_the_programs_environment_is_not_removed(index, monkeypatch):
    monkeypatch.syspath_prepend(place("theirs", site=index))
    with pytest.raises(InputError, match="You can disable it"):
        remove("theirs")


@pytest.mark.parametrize(
    "typed", ["", "--index-url=x", "-r needs.txt", "-e .", "no/such/folder", "gone.whl", "a b"]
)
def test_bad_specs_never_reach_pip(typed):
    with pytest.raises(InputError):
        pip_target(typed)


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        (" mine>=2 ", "mine>=2"),
        ("https://example.invalid/a/b", "git+https://example.invalid/a/b"),
        ("git+https://example.invalid/b.git@v1", "git+https://example.invalid/b.git@v1"),
        ("git@example.invalid:a/b.git", "git+ssh://git@example.invalid/a/b.git"),
        ("https://example.invalid/b-1.whl", "https://example.invalid/b-1.whl"),
    ],
)
def test_specs_become_what_pip_expects(typed, target):
    assert pip_target(typed) == target

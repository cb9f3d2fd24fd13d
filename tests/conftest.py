import gc
import os

import pytest
from hypothesis import HealthCheck, Phase, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# On the tests' small arrays, idle BLAS threads only spin and take the workers' cores.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Or else every worker and every launch would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# These need an X server or a cluster, or take long. They run only when named: `pytest tests/x11`.
collect_ignore = ["x11", "screens", "cluster", "gui/plugins", "gui/test_random_use.py"]

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    # Shrinking a failure can take minutes, and the examples are small already.
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _never_the_real_home(tmp_path_factory):
    """Covers fixtures that outlive one test."""
    os.environ["PATTERN_WORKBENCH_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Each test has its own plugins, autosaves and settings."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PATTERN_WORKBENCH_HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def _collect_garbage_between_tests():
    """As in the program, never on a pool's thread: see `collect_garbage_on_this_thread`."""
    gc.disable()
    yield
    _, young_collections, middle_collections = gc.get_count()
    gc.collect(2 if middle_collections > 10 else 1 if young_collections > 10 else 0)

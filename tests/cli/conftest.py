import pytest

from workbench.cli import running


@pytest.fixture(autouse=True)
def _one_worker(monkeypatch):
    """Each worker takes longer to start than these commands take to run."""
    monkeypatch.setattr(running, "core_count", lambda: 1)


@pytest.fixture
def no_workers(monkeypatch):
    """Models are fitted in the test's own process."""
    monkeypatch.setattr(running, "WorkerPool", lambda size: None)

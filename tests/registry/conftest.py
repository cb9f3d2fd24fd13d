import pytest

from workbench.jobs.pool import WorkerPool
from workbench.registry import discovery


@pytest.fixture(autouse=True)
def _one_worker(monkeypatch):
    """No plugin here hangs, so more workers would only add their start-up."""
    monkeypatch.setattr(discovery, "WorkerPool", lambda size: WorkerPool(min(size, 1)))

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def customers():
    """Simulated, with each type that a frame can have and an index that is not 0, 1, …."""
    random, count = np.random.default_rng(0), 80
    left = random.random(count) < 0.4
    visits = random.integers(0, 9, count)
    columns = {
        "customer_id": np.arange(count) + 500,
        "joined": pd.date_range("2020-01-01", periods=count),
        "charge": random.normal(50 + 20 * left, 10),
        "tenure": random.normal(9 - 3 * left, 2).astype(np.float32),
        "visits": pd.array([None if each == 0 else each for each in visits], "Int64"),
        "plan": pd.Categorical(random.choice(["basic", "plus"], count), ["plus", "basic", "old"]),
        "town": random.choice(np.array(["Ayr", "Ely", "<b>Rye</b>", None]), count),
        "paperless": random.random(count) < 0.5,
        "agreed": pd.array(random.choice(np.array([True, False, None]), count), "boolean"),
        "total": [" " if each == 1 else f"{each * 3.5}" for each in visits],
        "status": np.where(left, "gone", "here"),
        "churn": left.astype(int),
    }
    return pd.DataFrame(columns, index=random.permutation(count) + 1000)

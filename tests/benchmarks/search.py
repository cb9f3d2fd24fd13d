"""The `best` command's first leaderboard, against the end of `GridSearchCV(n_jobs=-1)`.

The first leaderboard has a figure for every family, each from a part of the rows. Our time runs
from the command's start, with its imports and reading. scikit-learn's is that of `fit` alone, on
encoded rows, with no refit: 5 folds of its equivalents of just the candidates that `best` tried.
"""

import json
import subprocess
import sys
import time
import warnings
from statistics import median

import numpy as np
import pandas as pd
from common import conclude, scaled_like, seconds
from joblib.externals.loky import get_reusable_executor
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import workbench
from workbench.registry.folders import user_folder
from workbench.registry.spec import ModelSpec

FOLDS, RUNS = 5, 5
PEERS = {
    "lda": LinearDiscriminantAnalysis,
    "bayes": GaussianNB,
    "qda": lambda: QuadraticDiscriminantAnalysis(reg_param=1e-3),
    "logreg": LogisticRegression,
    "cart": DecisionTreeClassifier,
    "mlp": lambda hidden=20: MLPClassifier(hidden, solver="lbfgs"),
    "knn": KNeighborsClassifier,
    "svm": SVC,
    "boosting": HistGradientBoostingClassifier,
    "forest": RandomForestClassifier,
}
THEIR_NAMES = {
    "k": "n_neighbors",
    "depth": "max_depth",
    "leaves": "max_leaf_nodes",
    "trees": "n_estimators",
    "leaf_size": "min_samples_leaf",
    "feature_share": "max_features",
}


def typed(text):
    return json.loads(text) if text[0].isdigit() else text


def peer(text):
    spec = ModelSpec.parse(text)
    params = {THEIR_NAMES.get(name, name): typed(value) for name, value in spec.params.items()}
    is_extra = params.pop("thresholds", None) == "random"
    return (ExtraTreesClassifier if is_extra else PEERS[spec.algorithm])(**params)


def ours(path):
    """The seconds to the first leaderboard and to the last, and the specs that were tried."""
    command = [sys.executable, "-m", "workbench.cli", "best", path, "--json"]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        if not any(b"first leaderboard" in line for line in process.stderr):
            sys.exit("There was no first leaderboard. The table needs 2,000 rows.")
        first = time.perf_counter() - started
        found = json.load(process.stdout)
    return first, time.perf_counter() - started, [each["spec"] for each in found["candidates"]]


def theirs(path, specs):
    data = workbench.load(path)
    X, y = scaled_like(workbench.fit("lda:scale=standard", data), data)
    grid = {"model": list(map(peer, specs))}
    steps = Pipeline([("model", GaussianNB())])
    search = GridSearchCV(steps, grid, cv=FOLDS, n_jobs=-1, refit=False, error_score="raise")
    with warnings.catch_warnings(action="ignore"):
        return seconds(lambda: search.fit(X, y))[0]


def simulated_table():
    """Of the Telco churn table's shape: 3 numbers, 16 categories, and a class of about 27%."""
    X, y = make_classification(7043, 19, n_informative=8, weights=[0.8], flip_y=0.2, random_state=0)
    table = pd.DataFrame(X).add_prefix("x")
    for place, name in enumerate(table.columns[3:]):
        table[name] = np.array(list("abc"))[pd.qcut(table[name], 2 + place % 2, labels=False)]
    path = str(user_folder() / "simulated.csv")
    table.assign(**{"class": y}).to_csv(path, index=False)
    return path


if __name__ == "__main__":
    table = sys.argv[1] if sys.argv[1:] else simulated_table()
    runs = []
    for _ in range(RUNS):
        first, last, specs = ours(table)
        runs.append((first, last, theirs(table, specs)))
        # Each search starts its own workers, as ours does.
        get_reusable_executor().shutdown()
    first, last, baseline = map(median, zip(*runs, strict=True))
    print(f"best: a first leaderboard in {first:.1f} s, and the last in {last:.1f} s")
    print(f"GridSearchCV: {len(specs)} candidates in {baseline:.1f} s")
    conclude("First leaderboard", f"{baseline / first:.1f}× sooner", "5×", baseline / first >= 5)

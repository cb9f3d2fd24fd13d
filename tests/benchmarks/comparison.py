"""Five classifiers and ten folds: the `compare` command against `cross_validate(n_jobs=-1)`.

The table is a CSV of numbers with a column `class`. Our time is that of the whole command, with
its start-up, a fit to all the rows and every score. scikit-learn's is that of the five calls alone.
"""

import json
import subprocess
import sys
import time

import pandas as pd
from common import conclude
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from workbench.registry.folders import user_folder

PEERS = {
    "lda": LinearDiscriminantAnalysis(),
    "qda": QuadraticDiscriminantAnalysis(),
    "bayes": GaussianNB(),
    "knn:k=5": KNeighborsClassifier(5),
    "svm:C=1": SVC(C=1),
}


def ours(path):
    models = [word for spec in PEERS for word in ("-m", spec)]
    command = [sys.executable, "-m", "workbench.cli", "compare", path, "--json", *models]
    started = time.perf_counter()
    result = json.loads(subprocess.check_output(command))
    return time.perf_counter() - started, [model["error"] for model in result["models"]]


def theirs(path):
    X = pd.read_csv(path)
    y, folds = X.pop("class"), StratifiedKFold(10, shuffle=True, random_state=0)
    started = time.perf_counter()
    runs = [
        cross_validate(make_pipeline(StandardScaler(), peer), X, y, cv=folds, n_jobs=-1)
        for peer in PEERS.values()
    ]
    return time.perf_counter() - started, [1 - run["test_score"].mean() for run in runs]


def simulated_table():
    X, y = make_classification(
        20_000,
        16,
        n_informative=14,
        n_redundant=0,
        n_classes=26,
        n_clusters_per_class=1,
        class_sep=2,
        random_state=0,
    )
    path = str(user_folder() / "simulated.csv")
    pd.DataFrame(X).add_prefix("x").assign(**{"class": y}).to_csv(path, index=False)
    return path


if __name__ == "__main__":
    table = sys.argv[1] if sys.argv[1:] else simulated_table()
    print(f"{'':22}", *(f"{spec:>8}" for spec in PEERS))
    results = {"compare": ours(table), "cross_validate": theirs(table)}
    for name, (seconds, errors) in results.items():
        print(f"{name:15}{seconds:5.1f} s", *(f"{error:8.2%}" for error in errors))
    ratio = results["cross_validate"][0] / results["compare"][0]
    conclude("Speed", f"{ratio:.2f}×", "over 1×", ratio > 1)

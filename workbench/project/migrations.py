"""The steps that bring an older `project.json` up to date, one for each version."""

import re
from collections.abc import Callable
from typing import Any
from zipfile import ZipFile

import numpy as np

from workbench.data.column import are_flags

# What Markdown could take for emphasis, code, an entity, a table, a heading, a quote or a list.
_MARKUP = re.compile(r"[\\*_`~&|#>]|(?<!\S)[-+](?!\S)|(?<=\d)[.)](?!\S)")
_COMMON = {"scale": "auto", "project": "none", "seed": 0, "priors": "data"}
# These are history, and must not follow the algorithms' defaults.
_VERSION_1_DEFAULTS: dict[str, dict[str, Any]] = {
    "bayes": {"density": "naive", "bins": 8, "smoothing": 0.01, "width": None},
    "nearest-mean": {},
    "lda": {"divisor": "n", "shrinkage": 0.0},
    "qda": {"divisor": "n", "shrinkage": None},
    "perceptron": {"degree": 1, "rule": "batch", "learning_rate": 0.1, "decay": 0.0}
    | {"threshold": 0.0, "max_updates": None},
    "knn": {"k": 5, "metric": "euclidean"},
    "mlp": {"hidden": "10", "activation": "tanh", "epochs": 500, "weight_decay": 0.03}
    | {"loss": "cross-entropy", "optimiser": "lbfgs", "learning_rate": 0.3, "batch_size": 32}
    | {"early_stopping": False, "validation": None},
    "svm": {"kernel": "rbf", "C": 10.0, "gamma": None, "degree": 3},
    "gmm-bayes": {"components": 2, "covariance": "full", "prior_points": 1.0, "restarts": 4}
    | {"max_iterations": 500},
    "ensemble": {"members": ["lda", "qda", "knn"], "weights": "equal"},
    "kmeans": {"k": 3, "init": "kmeans++", "starts": [], "restarts": 20, "max_iterations": 300},
    "fuzzy": {"k": 3, "m": 2.0, "restarts": 8, "max_iterations": 1000},
    "gmm": {"k": 3, "covariance": "full", "restarts": 10, "max_iterations": 2000},
    "agglomerative": {"k": 3, "linkage": "ward", "metric": "euclidean"},
    "divisive": {"k": 3, "metric": "euclidean"},
}


def _write_down_defaults(project: Any, archive: ZipFile) -> None:
    # Left out where it would change nothing, since it shows in every model's title.
    common = _COMMON | ({"categories_as": "numbers"} if _has_categories(project, archive) else {})
    is_priced = any(project["document"].get("rule", {}).values())
    for model in project["document"]["models"]:
        own = model["spec"]["algorithm"]
        # An ensemble, or a plugin's algorithm, may fit any of the others as a member.
        is_alone = own in _VERSION_1_DEFAULTS and own != "ensemble"
        known = {own: _VERSION_1_DEFAULTS[own]} if is_alone else {own: {}} | _VERSION_1_DEFAULTS
        model["defaults"] = {id: common | defaults for id, defaults in known.items()}
        # An SVM had no probabilities, and they would change what these make of its answers.
        is_tuned = "auto" in model["spec"]["params"].values()
        if "svm" in known and (is_priced or is_tuned or not is_alone):
            model["defaults"]["svm"]["probabilities"] = False


def _has_categories(project: Any, archive: ZipFile) -> bool:
    def is_flag(member: str) -> bool:
        values = np.frombuffer(archive.read(member), "<f8")
        return bool(len(values) and are_flags(values[:, None])[0])

    return any(
        column["levels"] is not None or is_flag(f"datasets/{number}/{index}.bin")
        for number, data in enumerate(project["document"]["datasets"])
        for index, column in enumerate(data["columns"])
        if column["role"] == "feature"
    )


def _make_steps(project: Any, archive: ZipFile) -> None:
    """A lesson had two paragraphs of plain text. Each becomes a step, on the same scene."""
    document = project["document"]
    if not (old := document["lesson"]):
        return
    shared = {**document, "datasets": list(range(len(document["datasets"])))}
    del shared["lesson"]
    scene = {"document": shared, "view": project["view"]}
    steps = [
        {"key": key, "title": title, "words": _MARKUP.sub(r"\\\g<0>", old[key]), "scene": scene}
        for key, title in (("look", "Look"), ("try_this", "Try this"))
    ]
    document["lesson"] = {"title": old["title"], "steps": steps}


# By the version that each starts from.
MIGRATIONS: dict[int, Callable[[Any, ZipFile], None]] = {
    1: _write_down_defaults,
    2: _make_steps,
}

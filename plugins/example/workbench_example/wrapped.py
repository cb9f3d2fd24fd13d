"""A decision tree and DBSCAN, straight from scikit-learn."""

from sklearn.cluster import DBSCAN
from sklearn.tree import DecisionTreeClassifier

from workbench.api import Algorithm, from_sklearn, hookimpl, parameter


@hookimpl
def workbench_algorithms() -> list[Algorithm]:
    tree = from_sklearn(
        "tree",
        DecisionTreeClassifier(),
        name="Decision tree",
        help="Splits the data on one feature at a time, each time where the two parts come out "
        "purest. A point takes the commonest class of its leaf.",
        expose={
            "max_depth": parameter(
                4,
                "The most splits between the root and a leaf.",
                label="Depth",
                slider=(1, 20),
                search=(1, 2, 3, 4, 6, 8, 12, 20),
            ),
            "min_samples_leaf": parameter(
                1, "The fewest points that a leaf may hold.", label="Leaf size", slider=(1, 50)
            ),
            "criterion": None,
        },
    )
    dbscan = from_sklearn(
        "dbscan",
        DBSCAN(),
        name="DBSCAN",
        help="A point with enough neighbours within the radius is a core point. Core points "
        "within the radius of each other form a cluster, with their neighbours. The rest is noise.",
        expose={
            "eps": parameter(
                0.3,
                "How far a neighbour may be, in scaled units.",
                label="Radius",
                slider=(0.02, 5),
                log=True,
            ),
            "min_samples": parameter(
                5,
                "How many neighbours make a core point, counting the point itself.",
                label="Neighbours",
                slider=(1, 50),
            ),
        },
        # It keeps every point's neighbours, which with a wide radius is every pair.
        max_rows=20_000,
    )
    return [tree, dbscan]

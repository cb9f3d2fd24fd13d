"""A fit and a 1024 × 1024 decision map, against scikit-learn fitting and predicting every pixel."""

from functools import partial
from statistics import geometric_mean

from common import cases, conclude, scaled_like, seconds
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import workbench
from workbench.pictures.viewport import Viewport
from workbench.project.document import Document

SIZE = (1024, 1024)
PEERS = {
    "qda": QuadraticDiscriminantAnalysis(),
    "knn:k=1": KNeighborsClassifier(1),
    "knn:k=5": KNeighborsClassifier(5),
    "svm:C=1": SVC(C=1),
}


def ours(spec, data, bounds):
    model = workbench.fit(spec, data)
    return model, workbench.decision_map(model, bounds, SIZE)


def theirs(peer, X, y, pixels):
    return peer.fit(X, y).predict(pixels)


ratios, agreements = [], []
for name, data in cases():
    bounds = Document.new(data).scatter().completed().fitted_bounds()
    centres = Viewport(*bounds, *SIZE).all_centres()
    for spec, peer in PEERS.items():
        own, (model, drawn) = seconds(partial(ours, spec, data, bounds), repeats=7)
        problem = *scaled_like(model, data), model.pipeline(centres).copy(order="C")
        other, _ = seconds(partial(theirs, peer, *problem), repeats=3 if spec == "qda" else 1)
        ratios.append(other / own)
        agreements.append((drawn.ravel() == model.decide(centres)).mean())
        print(
            f"{name:12}{spec:9}{own * 1e3:7.1f} ms {other * 1e3:8.0f} ms {ratios[-1]:6.0f}×"
            f"{agreements[-1]:11.4%}",
            flush=True,
        )
mean = geometric_mean(ratios)
conclude("Geometric mean", f"{mean:.0f}×", "75×", mean >= 75)
conclude("Least", f"{min(ratios):.0f}×", "20×", min(ratios) >= 20)
conclude("Pixels that agree", f"{min(agreements):.3%}", "99.95%", min(agreements) >= 0.9995)

"""A fit, a 1024 × 1024 map and its smooth boundary, against scikit-learn on every pixel."""

from functools import partial
from statistics import geometric_mean

from common import cases, conclude, scaled_like, seconds
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import workbench
from workbench.models.decisions import DecisionRule
from workbench.pictures.maps.decision_map import AdaptiveMap
from workbench.pictures.shown import ShownModel
from workbench.pictures.viewport import Viewport
from workbench.pictures.views import Axes
from workbench.project.document import Document

SIZE = (1024, 1024)
PEERS = {
    "qda": QuadraticDiscriminantAnalysis(),
    "knn:k=1": KNeighborsClassifier(1),
    "knn:k=5": KNeighborsClassifier(5),
    "svm:C=1": SVC(C=1),
}


def ours(spec, data, viewport, traces):
    shown = ShownModel(workbench.fit(spec, data), DecisionRule())
    view = Axes().resolved(data).view(data)
    regions = AdaptiveMap(partial(shown.on, view.plane), viewport, view.positions, shown.answers)
    return shown.model, regions.finish(), traces and regions.boundary()


def theirs(peer, X, y, pixels):
    return peer.fit(X, y).predict(pixels)


ratios, plain_ratios, agreements = [], [], []
for name, data in cases():
    bounds = Document.new(data).scatter().completed().fitted_bounds()
    centres = (viewport := Viewport(*bounds, *SIZE)).all_centres()
    for spec, peer in PEERS.items():
        own, (model, drawn, _) = seconds(partial(ours, spec, data, viewport, True), repeats=9)
        plain, _ = seconds(partial(ours, spec, data, viewport, False), repeats=9)
        problem = *scaled_like(model, data), model.pipeline(centres).copy(order="C")
        other, _ = seconds(partial(theirs, peer, *problem), repeats=3 if spec == "qda" else 1)
        ratios.append(other / own)
        plain_ratios.append(other / plain)
        agreements.append((drawn.ravel() == model.decide(centres)).mean())
        print(
            f"{name:12}{spec:9}{own * 1e3:7.1f} ms {other * 1e3:8.0f} ms {ratios[-1]:6.0f}×"
            f"{agreements[-1]:11.4%}",
            flush=True,
        )
mean = geometric_mean(ratios)
conclude("Geometric mean", f"{mean:.0f}×", "100×", mean >= 100)
print(f"       least {min(ratios):.0f}×; without the boundary {geometric_mean(plain_ratios):.0f}×")
conclude("Pixels that agree", f"{min(agreements):.3%}", "99.95%", min(agreements) >= 0.9995)

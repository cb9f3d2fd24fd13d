"""Everything that a plugin imports."""

from workbench.api.algorithm import Algorithm, CannotFit, Kind
from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.conformance import CheckResult, assert_conforms, check_algorithm
from workbench.api.hooks import hookimpl
from workbench.api.marks import (
    Contours,
    Custom,
    Ellipse,
    Handles,
    Hatch,
    Hyperplane,
    Mark,
    Panel,
    Path,
    Points,
)
from workbench.api.models import (
    Classifier,
    Clusterer,
    Explains,
    Explanation,
    HasDensities,
    HasEquations,
    HasMarks,
    HasMemberships,
    HasProbabilities,
    HasScores,
    HasSteps,
    Model,
    Row,
    Step,
)
from workbench.api.params import Params, parameter
from workbench.api.renderers import Host, MarkRenderer, PanelRenderer, PanelView, Renderer
from workbench.api.training import TrainingSet, Units
from workbench.api.wrapping import from_sklearn

__all__ = [
    "Algorithm",
    "Bools",
    "CannotFit",
    "CheckResult",
    "Classifier",
    "Clusterer",
    "Contours",
    "Custom",
    "Ellipse",
    "Explains",
    "Explanation",
    "Floats",
    "Handles",
    "HasDensities",
    "HasEquations",
    "HasMarks",
    "HasMemberships",
    "HasProbabilities",
    "HasScores",
    "HasSteps",
    "Hatch",
    "Host",
    "Hyperplane",
    "Ints",
    "Kind",
    "Mark",
    "MarkRenderer",
    "Model",
    "Panel",
    "PanelRenderer",
    "PanelView",
    "Params",
    "Path",
    "Points",
    "Renderer",
    "Row",
    "Step",
    "TrainingSet",
    "Units",
    "assert_conforms",
    "check_algorithm",
    "from_sklearn",
    "hookimpl",
    "parameter",
]

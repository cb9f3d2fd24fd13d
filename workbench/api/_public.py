"""The public names, gathered for `workbench.api` to hand out."""

from workbench.api.algorithm import Algorithm
from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.charts import Axis, Chart, Series
from workbench.api.conformance import CheckResult, assert_conforms, check_algorithm
from workbench.api.graphs import HasGraph, HasLinear, Linear, Tensor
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
    Kind,
    Model,
    Step,
    Working,
)
from workbench.api.params import Params, parameter
from workbench.api.renderers import Host, MarkRenderer, PanelRenderer, PanelView, Renderer
from workbench.api.searching import Candidate, Goal, Standings
from workbench.api.tables import Cell, Heading, Interval, Row, Table
from workbench.api.thresholds import threshold_rules
from workbench.api.training import CannotFit, TrainingSet, Units, row_order
from workbench.api.wrapping import from_sklearn

__all__ = [
    "Algorithm", "Axis", "Bools", "Candidate", "CannotFit", "Cell", "Chart", "CheckResult",
    "Classifier", "Clusterer", "Contours", "Custom", "Ellipse", "Explains", "Explanation", "Floats",
    "Goal", "Handles", "HasDensities", "HasEquations", "HasGraph", "HasLinear", "HasMarks",
    "HasMemberships", "HasProbabilities", "HasScores", "HasSteps", "Hatch", "Heading", "Host",
    "Hyperplane", "Interval", "Ints", "Kind", "Linear", "Mark", "MarkRenderer", "Model", "Panel",
    "PanelRenderer", "PanelView", "Params", "Path", "Points", "Renderer", "Row", "Series",
    "Standings", "Step", "Table", "Tensor", "TrainingSet", "Units", "Working", "assert_conforms",
    "check_algorithm", "from_sklearn", "hookimpl", "parameter", "row_order", "threshold_rules",
]  # fmt: skip

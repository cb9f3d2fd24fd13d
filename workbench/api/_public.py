"""The public names, gathered for `workbench.api` to hand out."""

from workbench.api.algorithm import Algorithm
from workbench.api.arrays import Bools, Floats, Ints
from workbench.api.charts import Axis, Chart, Series
from workbench.api.conformance import CheckResult, assert_conforms, check_algorithm
from workbench.api.diagrams import Cloud, Diagram, Edge, Node
from workbench.api.extensions.generators import Gaussian, Generator
from workbench.api.extensions.lessons import LessonPack
from workbench.api.extensions.readers import Contents, Files, Reader, ReaderOption
from workbench.api.extensions.scores import Score
from workbench.api.extensions.steps import LinearMap, PipelineStep, Transform
from workbench.api.extensions.views import View
from workbench.api.graphs import CASTING_VOTE, HasGraph, HasLinear, Linear, Tensor
from workbench.api.hooks import hookimpl
from workbench.api.marks import (
    Arrow,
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
    Region,
    RowNames,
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
from workbench.api.summaries import Focus, HasSummary, Part, Section
from workbench.api.tables import Cell, Heading, Interval, Row, Table
from workbench.api.thresholds import threshold_rules
from workbench.api.training import CannotFit, TrainingSet, Units, row_order
from workbench.api.wrapping import from_class, from_sklearn

__all__ = [
    "CASTING_VOTE",
    "Algorithm",
    "Arrow",
    "Axis",
    "Bools",
    "Candidate",
    "CannotFit",
    "Cell",
    "Chart",
    "CheckResult",
    "Classifier",
    "Cloud",
    "Clusterer",
    "Contents",
    "Contours",
    "Custom",
    "Diagram",
    "Edge",
    "Ellipse",
    "Explains",
    "Explanation",
    "Files",
    "Floats",
    "Focus",
    "Gaussian",
    "Generator",
    "Goal",
    "Handles",
    "HasDensities",
    "HasEquations",
    "HasGraph",
    "HasLinear",
    "HasMarks",
    "HasMemberships",
    "HasProbabilities",
    "HasScores",
    "HasSteps",
    "HasSummary",
    "Hatch",
    "Heading",
    "Host",
    "Hyperplane",
    "Interval",
    "Ints",
    "Kind",
    "LessonPack",
    "Linear",
    "LinearMap",
    "Mark",
    "MarkRenderer",
    "Model",
    "Node",
    "Panel",
    "PanelRenderer",
    "PanelView",
    "Params",
    "Part",
    "Path",
    "PipelineStep",
    "Points",
    "Reader",
    "ReaderOption",
    "Region",
    "Renderer",
    "Row",
    "RowNames",
    "Score",
    "Section",
    "Series",
    "Standings",
    "Step",
    "Table",
    "Tensor",
    "TrainingSet",
    "Transform",
    "Units",
    "View",
    "Working",
    "assert_conforms",
    "check_algorithm",
    "from_class",
    "from_sklearn",
    "hookimpl",
    "parameter",
    "row_order",
    "threshold_rules",
]  # fmt: skip

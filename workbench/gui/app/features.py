"""The features that a first click does not need. Each adds its own actions to the shell."""

from functools import partial

from workbench.gui.app.status import StatusBar
from workbench.gui.canvas.tools import Toolbox
from workbench.gui.dialogs import commands, derive, help, lessons, plugins, simulation, sources
from workbench.gui.files.figures import Figures
from workbench.gui.files.importing import Importer
from workbench.gui.files.outputs import Outputs
from workbench.gui.files.projects import Projects
from workbench.gui.files.reloading import Reloader
from workbench.gui.panels import hiding
from workbench.gui.panels.models import ModelsPanel
from workbench.gui.panels.timeline import TimelineBar
from workbench.gui.state.live_models import LiveModels
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.state.session import Session
from workbench.gui.tabs.clusters import ClustersTab
from workbench.gui.tabs.confusion import ConfusionTab
from workbench.gui.tabs.curves import CurvesTab
from workbench.gui.tabs.errors import ErrorsTab
from workbench.gui.tabs.explain.tab import ExplainTab
from workbench.gui.tabs.features import FeaturesTab
from workbench.gui.tabs.leaderboard import LeaderboardTab
from workbench.gui.tabs.model.tab import ModelTab
from workbench.gui.tabs.output import OutputTab
from workbench.gui.tabs.scores import ScoresTab
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.tabs.table.tab import TableTab
from workbench.gui.tabs.threshold import ThresholdTab
from workbench.gui.tabs.training import TrainingTab
from workbench.gui.widgets.shell import Shell


class Features:
    """The list of features and tabs, in the order of the menus, and the links between them."""

    def __init__(
        self,
        session: Session,
        shell: Shell,
        lives: LiveModels,
        toolbox: Toolbox,
        projects: Projects,
        models: ModelsPanel,
        timeline: TimelineBar,
        status: StatusBar,
    ) -> None:
        self.importer = Importer(session, shell, projects)
        self.reloader = Reloader(session, shell, self.importer)
        self.outputs = Outputs(session, shell, self.importer, projects)
        self.figures, self.board = Figures(session, shell, lives), Scoreboard(session)
        simulation.register(session, shell)
        sources.register(session, shell, toolbox)
        hiding.register(session, shell)
        derive.register(session.editor, shell)
        status.plugins_wanted.connect(plugins.register(session, shell).trigger)
        shell.add("Plugins", models.more)
        models.library_wanted.connect(partial(plugins.offer_install, session, shell))
        status.rereading_wanted.connect(self.importer.reread)
        lessons.register(session, shell, projects)
        commands.register(session, shell, models.additions, projects)
        help.register(shell)

        shell.add_tab("Scores", ScoresTab(self.board, self.figures, models.add_all))
        shell.add_tab("Leaderboard", leaderboard := LeaderboardTab(self.board, lives))
        models.searching.connect(lambda: shell.show_tab(leaderboard))
        clusters = ClustersTab(self.board, self.figures, self.outputs.adopt_clusters)
        shell.add_tab("Clusters", clusters)
        shell.add_tab("Confusion", ConfusionTab(self.board))
        shell.add_tab("Threshold", ThresholdTab(self.board))
        shell.add_tab("Errors", ErrorsTab(self.board))
        shell.add_tab("Curves", CurvesTab(self.board))
        shell.add_tab("Features", FeaturesTab(self.board))
        shell.add_tab("Model", ModelTab(session, lives))
        shell.add_tab("Explain", explain := ExplainTab(session, lives))
        shell.add_tab("Training", training := TrainingTab(session, timeline))
        offer = partial(shell.offer_tab, training)
        timeline.changed.connect(lambda: offer(bool(timeline.live)))
        offer(bool(timeline.live))
        shell.add_tab("Table", table := TableTab(session))
        self.output = OutputTab(session.plugins, shell)
        self.importer.python_files.model_wanted.connect(models.add)

        for signal in (session.editor.changed, session.plugins.changed):
            signal.connect(partial(_offer_tabs, session, shell))
        _offer_tabs(session, shell)
        self.board.errors_changed.connect(lives.set_test_errors)
        self.importer.clustering_started.connect(lambda: shell.show_tab(clusters))
        self.outputs.labelled.connect(lambda: shell.show_tab(table))
        self.outputs.labelled.connect(table.show_added_columns)
        toolbox.changed.connect(
            lambda: shell.show_tab(explain) if toolbox.tool == "probe" else None
        )


def _offer_tabs(session: Session, shell: Shell) -> None:
    kinds = {"clusterer" if r.is_clusterer else "classifier" for r in session.requests.values()}
    kinds |= {"search" for each in session.requests.values() if each.searches}
    for place in range(shell.tabs.count()):
        tab = shell.tabs.widget(place)
        if isinstance(tab, ResultsTab) and tab.needs:
            shell.offer_tab(tab, tab.needs in kinds)

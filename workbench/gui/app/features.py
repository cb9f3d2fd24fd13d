"""The tabs of the results dock."""

from typing import TYPE_CHECKING

from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.confusion import ConfusionTab
from workbench.gui.tabs.curves import CurvesTab
from workbench.gui.tabs.explain import ExplainPanel
from workbench.gui.tabs.scores import ScoresTab
from workbench.gui.tabs.table.tab import TableTab

if TYPE_CHECKING:
    from workbench.gui.app.window import MainWindow


def add_tabs(window: "MainWindow") -> None:
    session, tabs, toolbox = window.session, window.results, window.toolbox
    board = Scoreboard(session)
    tabs.addTab(ScoresTab(board), "Scores")
    tabs.addTab(ConfusionTab(board), "Confusion")
    tabs.addTab(CurvesTab(board), "Curves")
    explain = ExplainPanel(session, window.lives)
    tabs.addTab(explain, "Explain")
    table = TableTab(session)
    tabs.addTab(table, "Table")
    window.menus.exporter.labelled.connect(lambda: tabs.setCurrentWidget(table))
    window.menus.exporter.labelled.connect(table.show_added_columns)

    def follow_tool() -> None:
        if toolbox.tool == "probe":
            tabs.setCurrentWidget(explain)

    toolbox.changed.connect(follow_tool)

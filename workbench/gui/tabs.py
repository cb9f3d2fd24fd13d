"""The tabs of the results dock."""

from typing import TYPE_CHECKING

from workbench.gui.panels.explain import ExplainPanel

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow


def add_tabs(window: "MainWindow") -> None:
    session, tabs, toolbox = window.session, window.results, window.toolbox
    explain = ExplainPanel(session, window.lives)
    tabs.addTab(explain, "Explain")

    def follow_tool() -> None:
        if toolbox.tool == "probe":
            tabs.setCurrentWidget(explain)

    toolbox.changed.connect(follow_tool)

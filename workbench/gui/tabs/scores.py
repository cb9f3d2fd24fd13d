"""The Scores tab: two errors for each model and a sentence. The rest is a click away."""

from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QSizePolicy, QVBoxLayout

from workbench.data.notices import counted
from workbench.evaluation.clusters import Clustering
from workbench.gui.files.exporting import Exports
from workbench.gui.results.figures_table import FiguresTable
from workbench.gui.results.score_rows import classifier_rows, clusterer_rows
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.popups import KINDS, ProtocolPopup, RulePopup
from workbench.gui.tabs.tab import ResultsTab, centred_message, scrolling
from workbench.gui.widgets.basic import action, label, menu_text, tool_button
from workbench.models.decisions import DecisionRule
from workbench.models.resampling import Resampling

_NARROWEST_WORDS = 230


class ScoresTab(ResultsTab):
    def __init__(self, board: Scoreboard) -> None:
        super().__init__(board)
        self.exports = Exports(board, self)
        self.classifiers, self.clusterers = FiguresTable("Classifiers"), FiguresTable("Clusterers")
        self.verdict, self.context = label("", "heading", wrap=True), label("", "muted", wrap=True)
        self.notices, self.message = label("", "warning", wrap=True), centred_message()

        tables, words = QVBoxLayout(), QVBoxLayout()
        for table in (self.classifiers, self.clusterers):
            table.chosen.connect(self.session.choose_model)
            copy = action(table, "Copy scores", self.exports.copy, QKeySequence.StandardKey.Copy)
            copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            tables.addWidget(table)
        for each in (self.verdict, self.context, self.notices):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            words.addWidget(each)
        words.addStretch()
        tables.setSpacing(4)
        self._words = scrolling(words)
        self._words.setMinimumWidth(_NARROWEST_WORDS)
        self._words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        body = QHBoxLayout(self.body)
        body.setContentsMargins(0, 0, 0, 0)
        body.setSpacing(14)
        body.addLayout(tables)
        body.addWidget(self._words, 1)

        # The dock is wide and low, so the buttons stand beside the table, not above it.
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 6, 6, 6)
        layout.addWidget(self.body, 1)
        layout.addWidget(self.message, 1)
        rule = QFrame(frameShape=QFrame.Shape.VLine)
        rule.setStyleSheet("color: palette(mid)")
        layout.addWidget(rule)
        layout.addLayout(self._buttons())
        self.session.changed.connect(self._show_settings)
        self.session.current_model_changed.connect(self._show_current)

    def _buttons(self) -> QVBoxLayout:
        self.protocol_button = tool_button(
            "settings",
            "Choose how models are tested",
            lambda: self.protocol_popup.open_at(self.protocol_button),
            "Protocol",
        )
        self.rule_button = tool_button(
            "mistakes",
            "Price each kind of mistake, or let models decline to answer",
            lambda: self.rule_popup.open_at(self.rule_button),
            "Costs",
        )
        self.resume = tool_button(
            "play", "Finish the cancelled scores", self.board.resume, "Resume"
        )
        self.details = tool_button(
            "table", "Show every score, and each fold", self.refresh, "Details"
        )
        self.details.setCheckable(True)
        self.add_all = tool_button(
            "add",
            "Score them all, without panes",
            self.session.add_every_classifier,
            "Add every classifier",
        )
        menu = QMenu(self)
        menu.addAction("Copy scores", self.exports.copy)
        menu.addAction("Scores as CSV…", self.exports.save_table)
        menu.addAction("Report…", self.exports.save_report)
        export = tool_button("export", "Copy or save the scores", menu, "Export")
        column = QVBoxLayout()
        column.setSpacing(1)
        for button in (self.protocol_button, self.rule_button, self.add_all, self.details, export):
            column.addWidget(button)
        column.addWidget(self.resume)
        column.addStretch()
        return column

    @cached_property
    def protocol_popup(self) -> ProtocolPopup:
        return ProtocolPopup(self.session, self)

    @cached_property
    def rule_popup(self) -> RulePopup:
        return RulePopup(self.session, self)

    def redraw(self) -> None:
        results, details = self.board.results, self.details.isChecked()
        comparison = results.comparison
        self.classifiers.show_rows(*classifier_rows(results, details))
        self.clusterers.show_rows(*clusterer_rows(results, details))
        verdict, context, notices = "", [results.problem], []
        if comparison:
            waiting = len(results.pending & set(results.keys))
            done = f"Scored {len(results.keys) - waiting} of {len(results.keys)}…"
            verdict = done if waiting else comparison.verdict.text
            context = [*comparison.context, comparison.verdict.method if details else ""]
            notices = [*comparison.plan.notices, *comparison.model_notices]
        elif results.clusterings and not results.problem:
            context = ["The Curves tab shows these figures for each number of clusters."]
        for key, found in results.clusterings.items():
            if isinstance(found, Clustering):
                notices += [f"{results.question.names[key]}: {each}" for each in found.notices]
        for widget, text in (
            (self.verdict, verdict),
            (self.context, " ".join(context).strip()),
            (self.notices, "\n".join(notices)),
        ):
            widget.setText(text)
            widget.setVisible(bool(text))
        has_rows = bool(comparison or results.clusterings)
        self.body.setVisible(has_rows)
        self.message.setVisible(not has_rows)
        self.message.setText(self.why_empty())
        self.resume.setVisible(self.board.was_stopped)
        self._show_settings()
        self._show_current()

    def _show_settings(self) -> None:
        document, group = self.session.document, self.session.dataset.group
        grouped = f" by {group.name[:16]}" if group else ""
        self.protocol_button.setText(menu_text(_protocol_text(document.active_protocol) + grouped))
        self.rule_button.setText(_rule_text(document.rule))

    def _show_current(self) -> None:
        for table in (self.classifiers, self.clusterers):
            table.mark_current(self.session.view.current_model)


def _protocol_text(protocol: Resampling) -> str:
    if protocol.kind == "folds":
        repeats = f" × {protocol.repeats}" if protocol.repeats > 1 else ""
        return f"Test on {protocol.folds} folds{repeats}"
    return (
        f"{protocol.holdout:.0%} held out" if protocol.kind == "holdout" else KINDS[protocol.kind]
    )


def _rule_text(rule: DecisionRule) -> str:
    parts = [counted(len(rule.costs), "cost")] * bool(rule.costs)
    parts += [f"Reject below {rule.reject:.0%}"] * bool(rule.reject)
    return " · ".join(parts) or "Costs and rejection"

"""The Scores tab: two errors for each model and a sentence. The rest is a click away."""

from dataclasses import replace
from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QMenu

from workbench.api.tables import Table
from workbench.data.notices import capitalised, counted
from workbench.evaluation.clusters.quality import Clustering
from workbench.evaluation.declared_scores import criteria_in
from workbench.gui.files import exporting
from workbench.gui.files.figures import Figures
from workbench.gui.state.scoreboard import Scoreboard
from workbench.gui.tabs.popups import KINDS, ProtocolPopup, RulePopup, set_rule
from workbench.gui.tabs.score_exports import ScoresMenu, clusterers_of, with_other_errors
from workbench.gui.tabs.tab import ResultsTab
from workbench.gui.widgets.basic import add_choice, menu_text, prose, show_texts, tool_button
from workbench.gui.widgets.layouts import STRETCH, hbox, holding, scrolling, vbox
from workbench.gui.widgets.shell import SNUG_LINES
from workbench.gui.widgets.table import TableView
from workbench.models.decisions import DecisionRule
from workbench.models.resampling import Resampling
from workbench.reports.sampled import sample_notices
from workbench.reports.tables import fold_table, side_by_side

_FEWEST_LETTERS_IN_A_LINE = 36
_SCROLL_BAR, _WIDEST_NAME = 10, 600


class ScoresTab(ResultsTab):
    def __init__(self, board: Scoreboard, figures: Figures, add_all: QAction) -> None:
        super().__init__(board)
        self._figures, self._add_all = figures, add_all
        self._height = 0
        self._keys: dict[TableView, list[str]] = {}
        self.classifiers, self.clusterers = TableView("Classifiers"), TableView("Clusterers")
        self.verdict, self.context = prose("heading"), prose("muted")
        self.sampled, self.notices = prose("warning"), prose("warning")
        tables = self.classifiers, self.clusterers
        exporting.offer_export(self.session, *tables)
        for table in tables:
            table.widest_column = _WIDEST_NAME
            table.chosen.connect(partial(self._choose, table))

        self._tables = holding(vbox(*tables, spacing=4))
        self._rest = holding(vbox(self.sampled, self.context, self.notices, STRETCH))
        self._grid = QGridLayout()
        self._places: object = None
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(4)
        vbox(scrolling(self._grid), on=self.body)
        self._settings = self._buttons()
        self.body.hide()
        parts = (self.body, 1), (self.message, 1), self._settings
        vbox(*parts, on=self, margins=(0, 4, 0, 0), spacing=1)
        self.session.editor.changed.connect(self._show_settings)
        self.session.viewer.model_chosen.connect(self._show_current)

    def _buttons(self) -> QLayout:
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
        ranks = QMenu(self)
        ranks.aboutToShow.connect(partial(self._offer_ranks, ranks))
        self.rank_button = tool_button(
            "rank", "Choose the score that picks the best", ranks, "Rank"
        )
        self.resume = tool_button(
            "play", "Finish the cancelled scores", self.board.resume, "Resume"
        )
        self.details = tool_button(
            "table", "Show every score, and each fold", self.refresh, "Details"
        )
        self.details.setCheckable(True)
        self.add_all = tool_button(
            "add", "Score every classifier", self._add_all.trigger, "Add every classifier"
        )
        menu = ScoresMenu(self.board, self._figures, self)
        export = tool_button("export", "Copy or save the scores", menu, "Export")
        buttons = self.protocol_button, self.rule_button, self.rank_button, self.add_all
        self._least_needed_first = self.add_all, export, self.details, self.rank_button
        return hbox(*buttons, self.resume, STRETCH, self.details, export, spacing=2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    @property
    def _is_stacked(self) -> bool:
        least = _FEWEST_LETTERS_IN_A_LINE * self.fontMetrics().averageCharWidth()
        return self._tables.sizeHint().width() + least > self.width()

    def _arrange(self) -> None:
        """Beside a wide table the verdict would be squeezed, so it goes on top, or else under."""
        grid, is_stacked = self._grid, self._is_stacked
        tables = [each for each in (self.classifiers, self.clusterers) if not each.isHidden()]
        places: tuple[tuple[int, ...], ...] = (0, 1), (0, 0, 2, 1), (1, 1)
        if is_stacked:
            is_under = bool(tables) and self._verdict_would_hide(tables[0])
            places = (int(is_under), 0), (int(not is_under), 0), (2, 0)
        if places != self._places:
            self._places = places
            for part, place in zip((self.verdict, self._tables, self._rest), places, strict=True):
                grid.removeWidget(part)
                grid.addWidget(part, *place)
            grid.setColumnStretch(1, int(not is_stacked))
            grid.setRowStretch(1, int(not is_stacked))
            grid.setRowStretch(2, int(is_stacked))
        # A table that is alone beside the words scrolls under its own headings.
        for each in tables:
            whole = each.sizeHint()
            height = whole.height() + (_SCROLL_BAR if whole.width() > self.width() else 0)
            few = _first_row_bottom(each) + _SCROLL_BAR
            each.setMinimumHeight(height if is_stacked or tables[1:] else min(few, height))
        self._fit_buttons()

    def _verdict_would_hide(self, table: TableView) -> bool:
        """The drawer holds still under a stroke, however long the verdict grows."""
        words = self.verdict.heightForWidth(self.width() - _SCROLL_BAR)
        needed = words + self._grid.verticalSpacing() + _first_row_bottom(table)
        return needed + self._buttons_height() > self.height()

    def _buttons_height(self) -> int:
        return self._settings.sizeHint().height() + 5

    def _fit_buttons(self) -> None:
        """Where the row is short, a button shows its icon alone, and never half of its words."""
        styles = Qt.ToolButtonStyle
        for button in self._least_needed_first:
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon)
        for button in self._least_needed_first:
            self._settings.invalidate()
            if self._settings.sizeHint().width() > self.width():
                button.setToolButtonStyle(styles.ToolButtonIconOnly)

    def snug_height(self) -> int:
        """A drawing's verdict changes at every click, and so has little say."""
        needed = 0 if self.body.isHidden() else self._tables.sizeHint().height()
        is_table = self.session.editor.dataset.origin == "table"
        if needed and (self._is_stacked or is_table or self.notices.text() or self.sampled.text()):
            needed = max(needed, self._grid.totalHeightForWidth(self.width()))
        needed += self._buttons_height()
        # While scores are on their way the verdict is short, and the panes would jump twice.
        least = round(SNUG_LINES * self.fontMetrics().height())
        self._height = max(needed, least, 0 if self.board.is_complete else self._height)
        return self._height

    def _offer_ranks(self, menu: QMenu) -> None:
        menu.clear()
        editor = self.session.editor
        for rank, criterion in criteria_in(self.session.plugins.catalog).items():
            choose = partial(set_rule, editor, replace(editor.document.rule, rank=rank))
            text = capitalised(criterion.name)
            add_choice(menu, text, rank == editor.document.active_rule.ranks_by, choose)

    @cached_property
    def protocol_popup(self) -> ProtocolPopup:
        return ProtocolPopup(self.session.editor, self)

    @cached_property
    def rule_popup(self) -> RulePopup:
        return RulePopup(self.session.editor, self)

    def redraw(self) -> None:
        results, details = self.board.results, self.details.isChecked()
        ranked = results.ranked
        comparison = ranked.comparison
        scores = with_other_errors(comparison.table(details), results) if comparison else Table()
        if comparison and details and (folds := fold_table(comparison)):
            scores = side_by_side(scores, folds)
        if ranked.pending:
            scores = replace(scores, rows=[replace(row, is_bold=False) for row in scores.rows])
        self.classifiers.shows_bars = not details
        for view, table, keys in (
            (self.classifiers, scores, results.scores),
            (self.clusterers, clusterers_of(results, details), results.clusterings),
        ):
            self._keys[view] = list(keys)
            view.show_table(table)
            view.setVisible(bool(keys))
        verdict, context, notices = "", [results.problem], []
        if comparison:
            waiting = len(ranked.pending & set(ranked.classifiers))
            count, where = len(comparison.models), " on a sample" if ranked.sample else ""
            done = f"Scored {count - waiting} of {count}{where}…"
            verdict = done if waiting else comparison.verdict.text
            is_table = results.data.origin == "table"
            subject = f"The class is “{comparison.target}”." if is_table else ""
            context = [subject, *comparison.context, comparison.verdict.method if details else ""]
            notices = comparison.cautions
        elif results.clusterings and not results.problem:
            context = ["The Clusters tab describes each cluster, and Curves tries other settings."]
        for key, found in results.clusterings.items():
            if isinstance(found, Clustering):
                notices += [f"{results.names[key]}: {each}" for each in found.notices]
        show_texts((self.verdict, verdict), (self.context, " ".join(context).strip()))
        show_texts((self.notices, "\n".join(notices)))
        show_texts((self.sampled, "\n".join(sample_notices(results))))
        self.show_body(bool(comparison or results.clusterings), self.why_empty())
        self.resume.setVisible(self.board.was_stopped)
        self._show_settings()
        self._show_current()
        self._arrange()
        self.updateGeometry()

    def _show_settings(self) -> None:
        document, group = self.session.editor.document, self.session.editor.dataset.group
        classifies = any(not each.is_clusterer for each in self.session.requests.values())
        for button in (self.protocol_button, self.rule_button, self.rank_button, self.add_all):
            button.setVisible(classifies)
        grouped = ", grouped" if group else ""
        # A few groups give fewer folds than were asked for.
        dealt = self.board.results.comparison if self.board.is_current else None
        protocol = dealt.protocol if dealt and group else document.active_protocol
        self.protocol_button.setText(menu_text(_protocol_text(protocol) + grouped))
        self.rule_button.setText(_rule_text(document.active_rule))
        rank = document.active_rule.ranks_by
        criterion = criteria_in(self.session.plugins.catalog).get(rank)
        self.rank_button.setText(menu_text(f"Rank by {criterion.name if criterion else rank}"))

    def _show_current(self) -> None:
        current = self.session.viewer.state.current_model
        for view, keys in self._keys.items():
            view.highlight(keys.index(current) if current in keys else None)

    def _choose(self, view: TableView, row: int) -> None:
        self.session.viewer.choose_model(self._keys[view][row])


def _first_row_bottom(table: TableView) -> int:
    return table.header.sizeHint().height() + table.rowHeight(0)


def _protocol_text(protocol: Resampling) -> str:
    if protocol.kind == "folds":
        repeats = f" × {protocol.repeats}" if protocol.repeats > 1 else ""
        return f"Test on {protocol.folds} folds{repeats}"
    return (
        f"{protocol.holdout:.0%} held out" if protocol.kind == "holdout" else KINDS[protocol.kind]
    )


def _rule_text(rule: DecisionRule) -> str:
    parts = [counted(len(rule.costs), "cost")] if rule.costs else []
    parts += [f"Reject below {rule.reject:.0%}"] if rule.reject else []
    parts += [f"Threshold {rule.threshold.probability:.0%}"] if rule.threshold else []
    return " · ".join(parts) or "Costs and rejection"

"""The two arrangements that let a tab fit a low drawer: what has no room is scrolled to."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QComboBox, QLabel, QScrollArea, QSizePolicy, QTableView, QWidget

from workbench.gui.widgets.layouts import STRETCH, Part, scrolling, vbox

_USUAL_DIGITS, _MOST_DIGITS = 29, 42
_SCROLL_BAR = 10
_FEWEST_LINES = 7


class _Column(QScrollArea):
    """It scrolls only downwards, and sizes itself again when its font or its contents change."""

    def __init__(self, *parts: Part, spacing: int) -> None:
        super().__init__()
        scrolling(vbox(*parts, spacing=spacing), self)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def event(self, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() in (kinds.Show, kinds.FontChange, kinds.LayoutRequest):
            self.fit()
        return super().event(event)

    def fit(self) -> None:
        raise NotImplementedError


class Side(_Column):
    """A tab's controls and words. Given a share of the width, it takes no more than they need."""

    def __init__(self, *parts: Part) -> None:
        super().__init__(*parts, STRETCH, spacing=4)
        for table in self.findChildren(QTableView):
            table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            table.setMinimumHeight(0)
        for box in self.findChildren(QComboBox):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)

    def fit(self) -> None:
        digit, inside = self.fontMetrics().horizontalAdvance("0"), self.widget()
        assert inside

        def widest(kind: type[QWidget]) -> int:
            shown = (each for each in inside.findChildren(kind) if not each.isHidden())
            return max((each.sizeHint().width() for each in shown), default=0)

        least = max(inside.minimumSizeHint().width(), min(widest(QComboBox), _MOST_DIGITS * digit))
        self.setMinimumWidth(least + _SCROLL_BAR)
        self.setMaximumWidth(max(least, _USUAL_DIGITS * digit, widest(QTableView)) + _SCROLL_BAR)


class Captioned(_Column):
    """A table or charts, with words that wrap beneath. The words never squeeze them flat."""

    def __init__(self, main: QWidget, caption: QLabel) -> None:
        super().__init__((main, 1), caption, spacing=2)
        self._main = main
        main.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        caption.setMinimumWidth(1)

    def fit(self) -> None:
        least = _FEWEST_LINES * self.fontMetrics().height()
        self._main.setMinimumHeight(max(least, self._main.minimumSizeHint().height()))

"""The window's colours, in light and dark."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

ThemeChoice = Literal["system", "light", "dark"]


@dataclass(frozen=True)
class Colours:
    window: str
    base: str
    canvas: str
    text: str
    muted: str
    border: str
    hover: str
    accent: str
    selected: str
    warning: str
    error: str


LIGHT = Colours(
    window="#f3f4f6", base="#ffffff", canvas="#ffffff", text="#1d2329", muted="#5f6977",
    border="#d8dce2", hover="#e6e9ee", accent="#2466d1", selected="#dbe7fb",
    warning="#935a00", error="#c5283d",
)  # fmt: skip
DARK = Colours(
    window="#1f2227", base="#282c33", canvas="#15181c", text="#e4e7eb", muted="#9ba4b0",
    border="#3b414b", hover="#333842", accent="#74aaff", selected="#2b4063",
    warning="#efb454", error="#ff7585",
)  # fmt: skip

_STYLE = Template("""
QSplitter::handle { background: $window; }
QSplitter::handle:hover { background: $border; }
QFrame#grip { background: $muted; border-radius: 1px; }
QMenuBar { background: $window; border: 0; padding: 2px 2px 0; }
QMenuBar::item { background: transparent; padding: 2px 8px; border-radius: 4px; }
QMenuBar::item:selected { background: $selected; }
QMenu::separator { background: $border; height: 1px; margin: 2px 6px; }
QToolBar { background: $window; border: 0; border-bottom: 1px solid $border; padding: 1px 6px;
    spacing: 2px; }
QToolBar::separator { background: $border; width: 1px; margin: 5px 6px; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 2px;
    icon-size: ${icon}px; }
QToolButton:hover { background: $hover; }
QToolButton:checked, QToolButton:pressed { background: $selected; }
QToolButton:focus { border-color: $accent; }
QToolButton::menu-indicator { image: none; }
QPushButton { background: $base; border: 1px solid $border; border-radius: 5px;
    padding: 4px 12px; }
QPushButton:hover { background: $hover; }
QPushButton:pressed, QPushButton:checked { background: $selected; }
QPushButton:focus { border-color: $accent; }
QPushButton:default { background: $accent; border-color: $accent; color: $canvas; }
QPushButton:disabled { background: $window; border-color: $border; color: $muted; }
QAbstractItemView, QTextEdit, QPlainTextEdit { border: 1px solid $border; border-radius: 5px;
    selection-background-color: $selected; selection-color: $text; }
QAbstractItemView::indicator:unchecked, QCheckBox::indicator:unchecked { width: 12px; height: 12px;
    background: $base; border: 1px solid $muted; border-radius: 2px; }
QTableView { gridline-color: $hover; }
QListView, QTreeView { outline: 0; }
QListView::item, QTreeView::item { padding: 2px; }
QListView::item:selected, QTreeView::item:selected { background: $selected; color: $text; }
QHeaderView { border: 0; border-radius: 0; background: $base; }
QHeaderView::section, QTableCornerButton::section { background: $base; color: $muted; border: 0;
    border-bottom: 1px solid $border; padding: 3px 8px; }
QHeaderView::section:vertical { border-bottom: 1px solid $hover; padding: 0 6px; }
QTabWidget::pane { border: 0; border-top: 1px solid $border; }
QTabBar::tab { color: $muted; padding: 4px 9px; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QScrollArea { border: 0; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $border; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QProgressBar { background: $border; border: 0; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QStatusBar { border-top: 1px solid $border; }
QStatusBar::item { border: 0; }
QToolTip { background: $base; color: $text; border: 1px solid $border; padding: 4px; }
QLabel[tone="muted"] { color: $muted; }
QLabel[tone="heading"] { font-weight: 600; }
QLabel[tone="warning"] { color: $warning; }
QLabel[tone="error"] { color: $error; }
QToolButton[tone="heading"] { font-weight: 600; padding-left: 0; }
QFrame[card="true"] { background: $base; border: 1px solid $border; border-radius: 6px; }
""")


class Theme(QObject):
    """The present `colours`, and the `scale` of text. What depends on them follows `changed`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.choice: ThemeChoice = "system"
        self.scale, self._font, self._applied = 1.0, QApplication.font(), False
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    @property
    def is_enlarged(self) -> bool:
        """As in presentation mode."""
        return self.scale > 1

    def _follow_system(self) -> None:
        self.choose(self.choice)

    def choose(self, choice: ThemeChoice) -> None:
        self.choice = choice
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colours = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
        if self._applied and colours == self.colours:
            return
        if not self._applied:
            QApplication.setStyle("Fusion")
        self.colours, self._applied = colours, True
        QApplication.setPalette(_palette(colours))
        self._restyle()

    def set_scale(self, scale: float) -> None:
        self.scale, font = scale, QFont(self._font)
        font.setPointSizeF(font.pointSizeF() * scale)
        QApplication.setFont(font)
        self._restyle()

    def _restyle(self) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        sizes = {"icon": round(16 * self.scale)}
        application.setStyleSheet(_STYLE.substitute(asdict(self.colours) | sizes))
        self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.base), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, colours.text),
        ((role.Base, role.ToolTipBase), colours.base),
        ((role.AlternateBase,), colours.window),
        ((role.Highlight, role.Accent, role.Link), colours.accent),
        ((role.HighlightedText,), colours.canvas),
        ((role.PlaceholderText,), colours.muted),
        ((role.Mid,), colours.border),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, translucent(colours.muted, 0.7))
    return palette

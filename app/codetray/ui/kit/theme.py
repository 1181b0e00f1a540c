"""Colours and fonts, in a light and a dark set that follow the system."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from string import Template

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase
from PySide6.QtWidgets import QApplication, QWidget

from codetray.system.resources import resource

MIN_POINT_SIZE = 10
# These colour the parts of a whole, on either background. The last is for "other".
SERIES = ("#5865f0", "#1fa88f", "#e9a23b", "#d9589c", "#9298a9")


@dataclass(frozen=True)
class Colors:
    page: str
    sidebar: str
    card: str
    raised: str  # This fills dialogs and menus.
    hover: str
    line: str
    off: str  # This fills a switch that is off.
    text: str
    muted: str
    accent: str
    accent_fill: str  # This lies behind white text.
    accent_hover: str
    accent_ring: str  # This surrounds `accent_fill` when it has the focus.
    accent_wash: str
    match: str  # This lies behind the lines that a search found.
    good: str
    warning: str
    warning_wash: str
    danger: str
    danger_wash: str


LIGHT = Colors(
    page="#fbfbfd",
    sidebar="#f0f1f6",
    card="#ffffff",
    raised="#ffffff",
    hover="#eaecf3",
    line="#dddfe8",
    off="#8d93a5",
    text="#1b1d27",
    muted="#5f6577",
    accent="#4350d8",
    accent_fill="#4d5ae3",
    accent_hover="#404cd0",
    accent_ring="#232b8f",
    accent_wash="#e6e9fc",
    match="#f2f4fe",
    good="#177a48",
    warning="#8f5a00",
    warning_wash="#fdf3dc",
    danger="#c0302f",
    danger_wash="#fdeaea",
)
DARK = Colors(
    page="#1b1c22",
    sidebar="#15161b",
    card="#23252d",
    raised="#292b35",
    hover="#323541",
    line="#3a3d4a",
    off="#666b7d",
    text="#ebecf1",
    muted="#a0a5b5",
    accent="#9da7ff",
    accent_fill="#5561e8",
    accent_hover="#4954d8",
    accent_ring="#c9ceff",
    accent_wash="#2b2f52",
    match="#292c40",
    good="#5fcf95",
    warning="#f2bd5b",
    warning_wash="#372e1b",
    danger="#ff8f8a",
    danger_wash="#3d2326",
)


class Tone(StrEnum):
    """A colour by its meaning. Each value names a field of `Colors`."""

    TEXT = "text"
    MUTED = "muted"
    ACCENT = "accent"
    GOOD = "good"
    WARNING = "warning"
    DANGER = "danger"

    @property
    def color(self) -> QColor:
        return QColor(getattr(colors(), self.value))


def colors() -> Colors:
    """Return the light or the dark colours, as the desktop asks.

    Some desktops name their colour scheme; the others only hand over a palette.
    """
    scheme = QApplication.styleHints().colorScheme()
    if scheme == Qt.ColorScheme.Unknown:
        return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT
    return DARK if scheme == Qt.ColorScheme.Dark else LIGHT


def font(scale: float = 1, *, strong: bool = False) -> QFont:
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    if strong:
        result.setWeight(QFont.Weight.DemiBold)
    return result


def code_font() -> QFont:
    result = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    result.setPointSizeF(QApplication.font().pointSizeF() * 0.9)
    return result


def install(app: QApplication) -> None:
    if app.styleSheet():
        return
    app.setStyle("Fusion")
    body = app.font()
    body.setPointSizeF(max(body.pointSizeF(), MIN_POINT_SIZE))
    app.setFont(body)
    watcher = _PaletteWatcher(app)
    app.destroyed.connect(lambda: watcher)  # This keeps it alive, as the app cannot be a widget's parent.


class _PaletteWatcher(QWidget):
    """A hidden widget that restyles the app when the system's palette changes.

    Qt tells widgets of a new palette, and filtering all of the app's events is slow.
    """

    def __init__(self, app: QApplication) -> None:
        super().__init__()
        self._app = app
        self._template = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
        app.styleHints().colorSchemeChanged.connect(self._restyle)
        self._restyle()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            self._restyle()
        return super().event(event)

    def _restyle(self) -> None:
        sheet = self._template.substitute(asdict(colors()), glyphs=resource("icons/glyphs").as_posix())
        if sheet != self._app.styleSheet():
            self._app.setStyleSheet(sheet)

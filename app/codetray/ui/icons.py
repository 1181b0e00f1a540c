"""The app's icon, the tray's states, and small glyphs that take the colour of the text around them."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer

from codetray.system.resources import resource
from codetray.ui.summary import State
from codetray.ui.theme import Tone

_TRAY_SIZES = (16, 22, 24, 32, 48, 64)
_PROGRESS_STEP = 5  # Finer steps would not show, and some panels flicker at each new icon.


def app_icon() -> QIcon:
    return QIcon(str(resource("icons/app.svg")))


def tray_icon(state: State, percentage: int = 0) -> QIcon:
    """Each state is a white mark on its own filled shape, which reads on a panel of any colour."""
    return _tray_icon(state, percentage - percentage % _PROGRESS_STEP)


def glyph(name: str, tone: Tone, size: int, pixel_ratio: float) -> QPixmap:
    return _glyph(name, tone.color.name(), size, pixel_ratio)


@cache
def _tray_icon(state: State, percentage: int) -> QIcon:
    icon = QIcon()
    for size in _TRAY_SIZES:
        pixmap = _render(f"tray-{state}", size)
        if state is State.INDEXING:
            _draw_progress(pixmap, percentage)
        icon.addPixmap(pixmap)
    return icon


def _draw_progress(pixmap: QPixmap, percentage: int) -> None:
    """Over the faint ring of the picture, in its 24 by 24 units. Qt counts sixteenths of a degree."""
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(pixmap.width() / 24, pixmap.height() / 24)
        painter.setPen(QPen(QColor("white"), 2.4, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawArc(QRectF(3, 3, 18, 18), 90 * 16, -360 * 16 * max(percentage, 1) // 100)


@cache
def _glyph(name: str, color: str, size: int, pixel_ratio: float) -> QPixmap:
    pixmap = _render(f"glyphs/{name}", round(size * pixel_ratio))
    with QPainter(pixmap) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(pixmap.rect(), QColor(color))
    pixmap.setDevicePixelRatio(pixel_ratio)
    return pixmap


def _render(name: str, pixels: int) -> QPixmap:
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(str(resource(f"icons/{name}.svg"))).render(painter)
    return pixmap

"""The app's icon, and small glyphs that take the colour of the text around them."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from codetray.system.resources import resource
from codetray.ui.kit.theme import Tone


def app_icon() -> QIcon:
    return QIcon(str(resource("icons/app.svg")))


def glyph(name: str, tone: Tone, size: int, pixel_ratio: float) -> QPixmap:
    return _glyph(name, tone.color.name(), size, pixel_ratio)


def render(name: str, pixels: int) -> QPixmap:
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(str(resource(f"icons/{name}.svg"))).render(painter)
    return pixmap


@cache
def _glyph(name: str, color: str, size: int, pixel_ratio: float) -> QPixmap:
    pixmap = render(f"glyphs/{name}", round(size * pixel_ratio))
    with QPainter(pixmap) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(pixmap.rect(), QColor(color))
    pixmap.setDevicePixelRatio(pixel_ratio)
    return pixmap

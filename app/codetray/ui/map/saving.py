"""A map as a picture that can stand by itself."""

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from codetray.ui.kit import theme
from codetray.ui.kit.theme import Tone
from codetray.ui.map import wording
from codetray.ui.map.picture import MapPicture

_SHARPNESS = 2
_MARGIN = 24
_TITLE_HEIGHT = 40
_LEGEND_HEIGHT = 48
_LEAST_WIDTH = 560


def as_png(picture: MapPicture, title: str) -> bytes:
    width = max(picture.size.width(), _LEAST_WIDTH)
    height = _TITLE_HEIGHT + picture.size.height() + _LEGEND_HEIGHT
    size = QSize(round(width), round(height)) + QSize(2 * _MARGIN, 2 * _MARGIN)
    image = QImage(size * _SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.colors().card))
    with QPainter(image) as painter:
        painter.scale(_SHARPNESS, _SHARPNESS)
        painter.translate(_MARGIN, _MARGIN)
        painter.setFont(theme.font(1.25, strong=True))
        painter.setPen(Tone.TEXT.color)
        painter.drawText(QRectF(0, 0, width, _TITLE_HEIGHT), Qt.AlignmentFlag.AlignTop, title)
        painter.setFont(theme.font(0.93))
        painter.setPen(Tone.MUTED.color)
        flags = Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
        painter.drawText(QRectF(0, 0, width, height), flags, wording.legend(picture))
        painter.translate((width - picture.size.width()) / 2, _TITLE_HEIGHT)
        picture.draw(painter)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # The stubs ask for bytes, which Qt refuses.
    return bytes(buffer.data().data())

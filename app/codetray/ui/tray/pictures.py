"""The tray icon's pictures."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from codetray.system.platform import MACOS
from codetray.ui.kit import icons
from codetray.ui.state.summary import AppState

_SIZES = (16, 22, 24, 32, 44, 48, 64)
_PROGRESS_STEP = 5  # Finer steps would not show, and some panels flicker at each new icon.


def picture(state: AppState, percentage: int = 0) -> QIcon:
    """Return the tray icon for a state.

    It is a white mark on a filled shape, which reads on a panel of any colour. macOS tints a mask itself.
    """
    return _picture(state, percentage - percentage % _PROGRESS_STEP, mask=MACOS)


@cache
def _picture(state: AppState, percentage: int, *, mask: bool) -> QIcon:
    icon = QIcon()
    for size in _SIZES:
        pixmap = icons.render(f"{'mask' if mask else 'tray'}-{state}", size)
        if state is AppState.INDEXING:
            _draw_progress(pixmap, percentage, QColor("black" if mask else "white"))
        icon.addPixmap(pixmap)
    icon.setIsMask(mask)
    return icon


def _draw_progress(pixmap: QPixmap, percentage: int, color: QColor) -> None:
    """Draw an arc over the picture's faint ring, in its 24 by 24 units. Qt counts sixteenths of a degree."""
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(pixmap.width() / 24, pixmap.height() / 24)
        painter.setPen(QPen(color, 2.4, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawArc(QRectF(3, 3, 18, 18), 90 * 16, -360 * 16 * max(percentage, 1) // 100)

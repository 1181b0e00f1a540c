"""Rows and columns in one expression."""

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

Part = QWidget | QLayout
Margins = tuple[int, int, int, int]  # Left, top, right, bottom.

STRETCH = None
_NO_MARGINS = (0, 0, 0, 0)


def across(
    *parts: Part | None, grow: Part | None = None, gap: int = 8, margins: Margins = _NO_MARGINS
) -> QBoxLayout:
    """Spare room goes to `grow`, or to wherever `STRETCH` stands."""
    return _fill(QHBoxLayout(), parts, grow, gap, margins)


def down(
    *parts: Part | None, grow: Part | None = None, gap: int = 12, margins: Margins = _NO_MARGINS
) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, grow, gap, margins)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _fill(
    layout: QBoxLayout, parts: tuple[Part | None, ...], grow: Part | None, gap: int, margins: Margins
) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part, int(part is grow))
    return layout

"""Helpers that build a row or a column of widgets in one expression."""

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

LayoutItem = QWidget | QLayout
Margins = tuple[int, int, int, int]  # The order is left, top, right, bottom.

STRETCH = None
_NO_MARGINS = (0, 0, 0, 0)


def across(
    *parts: LayoutItem | None, grow: LayoutItem | None = None, gap: int = 8, margins: Margins = _NO_MARGINS
) -> QBoxLayout:
    """Lay parts out in a row. Spare room goes to `grow`, or to wherever `STRETCH` stands."""
    return _fill(QHBoxLayout(), parts, grow, gap, margins)


def down(
    *parts: LayoutItem | None, grow: LayoutItem | None = None, gap: int = 12, margins: Margins = _NO_MARGINS
) -> QBoxLayout:
    """Lay parts out in a column. Spare room goes to `grow`, or to wherever `STRETCH` stands."""
    return _fill(QVBoxLayout(), parts, grow, gap, margins)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _fill(
    layout: QBoxLayout,
    parts: tuple[LayoutItem | None, ...],
    grow: LayoutItem | None,
    gap: int,
    margins: Margins,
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

"""Measures and draws a `Row`."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from codetray.ui import icons, theme
from codetray.ui.rows import Index, Row, RowAction, RowModel
from codetray.ui.text import one_line
from codetray.ui.theme import Tone

PADDING = 14
GAP = 6  # Between cards, and between buttons.
GLYPH = 24
LEADING = 3
BAR = 5
BAR_ROOM = BAR + 12

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_WRAPPED = Qt.TextFlag.TextWordWrap


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QListView, model: RowModel) -> None:
        super().__init__(view)
        self.pointer = QPoint(-1, -1)
        self._view, self._model = view, model
        self._title_font, self._font = theme.font(strong=True), theme.font(0.93)
        self._metrics = QFontMetrics(self._font)
        self._title_height = QFontMetrics(self._title_font).height() + LEADING
        self._line_height = self._metrics.height() + LEADING

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row = self._model.rows[index.row()]
        if row.heading:
            return QSize(0, self._title_height + GAP + (PADDING if index.row() else 0))
        height = self._title_height + len(row.lines) * self._line_height
        if row.progress is not None:
            height += BAR_ROOM
        if row.note:
            column = self._text_column(row, QRect(0, 0, self._view.viewport().width(), 0))
            height += LEADING + self._metrics.boundingRect(column, _WRAPPED, row.note).height()
        return QSize(0, height + 2 * (PADDING - LEADING) + GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._model.rows[index.row()]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if row.heading:
            line = option.rect.adjusted(2, option.rect.height() - self._title_height - GAP, 0, -GAP)
            _draw_line(painter, line, row.title, self._title_font, Tone.MUTED)
        else:
            self._draw_card(painter, option, row)
            self._draw_text(painter, self._text_column(row, option.rect), row)
            self._draw_status(painter, option.rect, row)
            self._draw_buttons(painter, option.rect, row)
        painter.restore()

    def buttons(self, row: Row, area: QRect) -> list[tuple[RowAction, QRect]]:
        """Where the actions of a row that fills `area` are drawn, from the right."""
        height = self._metrics.height() + PADDING
        top = area.top() + (area.height() - GAP - height) // 2
        right = area.right() - PADDING
        placed = []
        for action in reversed(row.actions):
            width = self._metrics.horizontalAdvance(action.label) + 2 * PADDING
            placed.append((action, QRect(right - width, top, width, height)))
            right -= width + GAP
        return placed

    def _text_column(self, row: Row, area: QRect) -> QRect:
        left = PADDING + (GLYPH + PADDING if row.glyph else 0)
        column = area.adjusted(left, PADDING - LEADING, -PADDING, 0)
        if buttons := self.buttons(row, area):
            column.setRight(buttons[-1][1].left() - PADDING - GAP)
        if row.status and row.progress is None:
            column.setRight(column.right() - self._status_width(row) - PADDING)
        return column

    def _status_width(self, row: Row) -> int:
        return self._metrics.horizontalAdvance(row.status) + 2  # Rounding must not shorten it.

    def _draw_card(self, painter: QPainter, option: QStyleOptionViewItem, row: Row) -> None:
        colors = theme.colors()
        card = option.rect.adjusted(0, 0, 0, -GAP)
        selected = option.state & QStyle.StateFlag.State_Selected
        focused = option.state & QStyle.StateFlag.State_HasFocus
        fill = colors.accent_wash if selected else colors.card
        _draw_box(painter, card, 9, fill, colors.accent if focused else colors.line)
        if row.glyph:
            glyph = icons.glyph(row.glyph, row.tone, GLYPH, self._view.devicePixelRatioF())
            painter.drawPixmap(card.left() + PADDING, card.center().y() - GLYPH // 2, glyph)

    def _draw_status(self, painter: QPainter, area: QRect, row: Row) -> None:
        """Above the end of the progress bar, if there is one, and otherwise level with the buttons."""
        column, width = self._text_column(row, area), self._status_width(row)
        if row.progress is None:
            box = QRect(column.right() + PADDING, area.top(), width, area.height() - GAP)
        else:
            box = QRect(column.right() - width + 1, column.top(), width, self._title_height)
        _draw_line(painter, box, row.status, self._font, row.tone)

    def _draw_text(self, painter: QPainter, column: QRect, row: Row) -> None:
        taken = 0 if row.progress is None else self._status_width(row) + PADDING
        line = QRect(column.left(), column.top(), column.width() - taken, self._title_height)
        _draw_line(painter, line, row.title, self._title_font, Tone.TEXT)
        line = QRect(column.left(), line.bottom() + 1, column.width(), self._line_height)
        if row.progress is not None:
            _draw_bar(
                painter, QRect(line.left(), line.top() + GAP, line.width(), BAR), row.progress, row.tone
            )
            line.translate(0, BAR_ROOM)
        for text in row.lines:
            _draw_line(painter, line, text, self._font, Tone.MUTED)
            line.translate(0, self._line_height)
        if row.note:
            painter.setFont(self._font)
            painter.setPen(row.tone.color)
            painter.drawText(
                QRect(line.topLeft() + QPoint(0, LEADING), column.bottomRight()), _WRAPPED, row.note
            )

    def _draw_buttons(self, painter: QPainter, area: QRect, row: Row) -> None:
        colors = theme.colors()
        painter.setFont(self._font)
        for action, box in self.buttons(row, area):
            _draw_box(
                painter, box, 7, colors.hover if box.contains(self.pointer) else colors.card, colors.line
            )
            painter.setPen(Tone.TEXT.color)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, action.label)


def _draw_line(painter: QPainter, box: QRect, text: str, font: QFont, tone: Tone) -> None:
    painter.setFont(font)
    painter.setPen(tone.color)
    fitted = painter.fontMetrics().elidedText(one_line(text), Qt.TextElideMode.ElideMiddle, box.width())
    painter.drawText(box, _LEFT, fitted)


def _draw_box(painter: QPainter, box: QRect, radius: int, fill: str, edge: str) -> None:
    painter.setPen(QColor(edge))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def _draw_bar(painter: QPainter, track: QRect, percentage: int, tone: Tone) -> None:
    done = QRect(track.left(), track.top(), max(track.width() * percentage // 100, BAR), BAR)
    painter.setPen(Qt.PenStyle.NoPen)
    for box, color in ((track, QColor(theme.colors().line)), (done, tone.color)):
        painter.setBrush(color)
        painter.drawRoundedRect(box, BAR / 2, BAR / 2)

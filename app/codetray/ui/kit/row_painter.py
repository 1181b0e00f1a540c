"""Measures and draws a `Row`."""

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from codetray.contract.phrases import one_line
from codetray.ui.kit import icons, theme
from codetray.ui.kit.rows import ModelIndex, Row, RowAction, RowModel
from codetray.ui.kit.theme import Tone

PADDING = 14
GAP = 6  # This separates cards, and also buttons.
GLYPH = 24
LEADING = 3
BAR = 5
BAR_ROOM = BAR + 12
DOT = 8
MORE = RowAction("More", lambda: None)  # This button opens a row's menu.

NOWHERE = QPoint(-1, -1)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_WRAPPED = Qt.TextFlag.TextWordWrap


class RowPainter(QStyledItemDelegate):
    """Draws each row as a card, or in a `dense` list as a line with a divider below it."""

    def __init__(self, view: QAbstractItemView, model: RowModel, *, dense: bool) -> None:
        super().__init__(view)
        self.pointer = NOWHERE
        self._view, self._model, self._dense = view, model, dense
        self._viewport = view.viewport()  # The first such call takes 30 ms, too long for a repaint.
        self._title_font, self._font = theme.font(strong=not dense), theme.font(0.93)
        self._code_font = theme.code_font()
        self._inset, self._gap = (GAP, 0) if dense else (PADDING - LEADING, GAP)
        self._metrics = QFontMetrics(self._font)
        self._title_height = QFontMetrics(self._title_font).height() + LEADING
        self._line_height = self._metrics.height() + LEADING

    def height(self, row: Row) -> int:
        if row.heading:
            return self._title_height + GAP + (0 if row is self._model.rows[0] else PADDING)
        height = self._title_height + (len(row.lines) + bool(row.code)) * self._line_height
        if row.progress is not None:
            height += BAR_ROOM
        if row.shares:
            height += BAR_ROOM + self._line_height
        if row.note:
            column = self._text_column(row, QRect(0, 0, self._viewport.width(), 0))
            height += LEADING + self._metrics.boundingRect(column, _WRAPPED, row.note).height()
        return height + 2 * self._inset + self._gap

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        row = self._model.rows[index.row()]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if row.heading:
            line = option.rect.adjusted(2, option.rect.height() - self._title_height - GAP, 0, -GAP)
            _draw_line(painter, line, row.title, theme.font(0.93, strong=True), Tone.MUTED)
        else:
            self._draw_card(painter, option, row)
            self._draw_text(painter, self._text_column(row, option.rect), row)
            self._draw_status(painter, option.rect, row)
            self._draw_buttons(painter, option.rect, row)
        painter.restore()

    def buttons(self, row: Row, area: QRect) -> list[tuple[RowAction, QRect]]:
        """Return where the actions of a row that fills `area` are drawn, from the right."""
        height = self._metrics.height() + PADDING
        top = area.top() + (area.height() - self._gap - height) // 2
        right = area.right() - PADDING
        placed = []
        shown = [action for action in row.actions if not action.menu_only]
        for action in reversed(shown if len(shown) == len(row.actions) else [*shown, MORE]):
            width = height if action is MORE else self._metrics.horizontalAdvance(action.label) + 2 * PADDING
            placed.append((action, QRect(right - width, top, width, height)))
            right -= width + GAP
        return placed

    def _text_column(self, row: Row, area: QRect) -> QRect:
        left = PADDING + (GLYPH + PADDING if row.glyph else 0)
        column = area.adjusted(left, self._inset + 1, -PADDING, 0)
        if buttons := self.buttons(row, area):
            column.setRight(buttons[-1][1].left() - PADDING - GAP)
        if row.status and not _has_bar(row):
            column.setRight(column.right() - self._status_width(row) - PADDING)
        return column

    def _status_width(self, row: Row) -> int:
        wanted = self._metrics.horizontalAdvance(row.status) + 2  # Rounding must not shorten it.
        return min(wanted, self._viewport.width() // 2)

    def _draw_card(self, painter: QPainter, option: QStyleOptionViewItem, row: Row) -> None:
        colors = theme.colors()
        card = option.rect.adjusted(0, 0, 0, -self._gap)
        selected = option.state & QStyle.StateFlag.State_Selected
        focused = option.state & QStyle.StateFlag.State_HasFocus
        fill = colors.accent_wash if selected else colors.card
        if selected or not self._dense:
            _draw_box(painter, card, 9, fill, colors.accent if focused else colors.line)
        else:
            painter.fillRect(card.adjusted(0, card.height() - 1, 0, 0), QColor(colors.line))
        if row.glyph:
            glyph = icons.glyph(row.glyph, row.tone, GLYPH, self._view.devicePixelRatioF())
            painter.drawPixmap(card.left() + PADDING, card.center().y() - GLYPH // 2, glyph)

    def _draw_status(self, painter: QPainter, area: QRect, row: Row) -> None:
        """Draw the status above the end of the bar if there is one, and otherwise level with the buttons."""
        column, width = self._text_column(row, area), self._status_width(row)
        if not _has_bar(row):
            box = QRect(column.right() + PADDING, area.top(), width, area.height() - self._gap)
        else:
            box = QRect(column.right() - width + 1, column.top(), width, self._title_height)
        _draw_line(painter, box, row.status, self._font, row.tone)

    def _draw_text(self, painter: QPainter, column: QRect, row: Row) -> None:
        taken = self._status_width(row) + PADDING if _has_bar(row) else 0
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
        if row.code:
            _draw_line(painter, line, row.code, self._code_font, Tone.TEXT, Qt.TextElideMode.ElideRight)
            line.translate(0, self._line_height)
        if row.shares:
            self._draw_shares(painter, line, row)
            line.translate(0, BAR_ROOM + self._line_height)
        if row.note:
            painter.setFont(self._font)
            painter.setPen((Tone.DANGER if row.tone is Tone.DANGER else Tone.WARNING).color)
            painter.drawText(
                QRect(line.topLeft() + QPoint(0, LEADING), column.bottomRight()), _WRAPPED, row.note
            )

    def _draw_shares(self, painter: QPainter, line: QRect, row: Row) -> None:
        bar = QRectF(line.left(), line.top() + GAP + 1, 0, BAR)
        legend = line.translated(0, BAR_ROOM)
        for (_, share), words, color in zip(row.shares, row.legend, theme.SERIES, strict=False):
            bar = QRectF(bar.right(), bar.top(), line.width() * share, BAR)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(color))
            painter.drawRoundedRect(bar.adjusted(0, 0, -min(2, bar.width() / 2), 0), BAR / 2, BAR / 2)
            width = DOT + GAP + self._metrics.horizontalAdvance(words) + 2
            if width <= legend.width():
                painter.drawEllipse(QRectF(legend.left(), legend.center().y() - DOT / 2 + 1, DOT, DOT))
                _draw_line(painter, legend.adjusted(DOT + GAP, 0, 0, 0), words, self._font, Tone.MUTED)
            legend.setLeft(legend.left() + width + PADDING)

    def _draw_buttons(self, painter: QPainter, area: QRect, row: Row) -> None:
        colors = theme.colors()
        painter.setFont(self._font)
        for action, box in self.buttons(row, area):
            hovered = box.contains(self.pointer)
            if action.primary:
                fill = colors.accent_hover if hovered else colors.accent_fill
                _draw_box(painter, box, 7, fill, fill)
            else:
                _draw_box(painter, box, 7, colors.hover if hovered else colors.card, colors.line)
            if action is MORE:
                dots = icons.glyph("more", Tone.TEXT, GLYPH, self._view.devicePixelRatioF())
                painter.drawPixmap(QRectF(box).center() - QPointF(GLYPH, GLYPH) / 2, dots)
            else:
                painter.setPen(QColor("white") if action.primary else Tone.TEXT.color)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, action.label)


def _has_bar(row: Row) -> bool:
    return row.progress is not None or bool(row.shares)


def _draw_line(
    painter: QPainter,
    box: QRect,
    text: str,
    font: QFont,
    tone: Tone,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle,
) -> None:
    painter.setFont(font)
    painter.setPen(tone.color)
    fitted = painter.fontMetrics().elidedText(one_line(text), elide, box.width())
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

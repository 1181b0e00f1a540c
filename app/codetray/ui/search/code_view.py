"""Read-only code with line numbers, and one stretch of it marked."""

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextLayout,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from codetray.ui.kit import theme
from codetray.ui.kit.theme import Tone
from codetray.ui.search.syntax import CodeExcerpt, ColouredSpan

_GUTTER_PADDING = 16
_LINES_ABOVE_MATCH = 3
_MAX_MARKS = 200


class CodeView(QPlainTextEdit):
    """A read-only view of code.

    Lines are coloured as they scroll into view, so a long file shows as quickly as a short one.
    """

    # It carries the cursor's line, the name that it is on, if any, and whether that is a member of something.
    name_chosen = Signal(int, str, bool)

    def __init__(self) -> None:
        super().__init__()
        self._name: QTextCursor | None = None
        self._is_placing = False  # The cursor is being moved, but not by the user.
        self.excerpt = CodeExcerpt("", 1)
        self.match = range(0)
        self._query = ""
        self._spans: list[list[ColouredSpan]] = []
        self._coloured: set[int] = set()
        self._gutter = _Gutter(self)
        self.setAccessibleName("Code preview")
        self.setReadOnly(True)
        self.setAcceptDrops(False)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(theme.code_font())
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        self.document().setDocumentMargin(8)
        self.verticalScrollBar().valueChanged.connect(self._colour_visible)
        self.cursorPositionChanged.connect(self._choose_name)
        self.viewport().setMouseTracking(True)

    def show_code(self, excerpt: CodeExcerpt, match: range, query: str, line: int) -> None:
        """Show an excerpt with `line` in view, and mark the lines in `match` and the query wherever it is."""
        self._is_placing, self._name = True, None
        if excerpt != self.excerpt:
            self.excerpt, self._spans = excerpt, []
            self.setPlainText(excerpt.code)
            self._place_gutter()
        self.match, self._query = match, query
        self.setTextCursor(self._cursor_at(line))
        self._is_placing = False
        in_view = self.viewport().height() // self.fontMetrics().height()
        top = max(match.start - _LINES_ABOVE_MATCH, line - in_view * 2 // 3)
        self.verticalScrollBar().setValue(top - excerpt.first_line)
        self.horizontalScrollBar().setValue(0)
        self._mark()

    def choose_name(self, name: str) -> None:
        """Move the caret to a name, if its line has that."""
        caret = self.textCursor()
        flags = QTextDocument.FindFlag.FindWholeWords | QTextDocument.FindFlag.FindCaseSensitively
        found = self.document().find(name, caret, flags)
        if not found.isNull() and found.blockNumber() == caret.blockNumber():
            caret.setPosition(found.selectionStart())
            self.setTextCursor(caret)
            self._choose_name()  # The caret may have been there already.

    def colour(self, spans: list[list[ColouredSpan]]) -> None:
        self._spans = spans
        self._coloured.clear()
        self._colour_visible()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.match:  # Light became dark, or the reverse.
            self.colour(self._spans)
            self._mark()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_gutter()
        self._colour_visible()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position().toPoint()
        cursor = self.cursorForPosition(point)
        is_near = abs(self.cursorRect(cursor).x() - point.x()) <= self.fontMetrics().averageCharWidth()
        is_on_a_name = is_near and _name_at(cursor) is not None
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_on_a_name else Qt.CursorShape.IBeamCursor
        )

    def _choose_name(self) -> None:
        name = _name_at(self.textCursor())
        if not self._is_placing and _span(name) != _span(self._name):
            self._name = name
            self._mark()
            line = self.excerpt.first_line + self.textCursor().blockNumber()
            self.name_chosen.emit(line, name.selectedText() if name else "", bool(name and _is_member(name)))

    def _colour_visible(self) -> None:
        self._gutter.update()
        top = self.verticalScrollBar().value()
        bottom = top + self.viewport().height() // self.fontMetrics().height() + 2
        for number in set(range(top, min(bottom, len(self._spans)))) - self._coloured:
            self._coloured.add(number)
            block = self.document().findBlockByNumber(number)
            if block.isValid():
                block.layout().setFormats([_format(span) for span in self._spans[number]])
        self.viewport().update()

    def _mark(self) -> None:
        colors = theme.colors()
        lines = [_selection(self._cursor_at(line), colors.match) for line in self.match[:_MAX_MARKS]]
        for line in lines:
            line.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        words: list[QTextEdit.ExtraSelection] = []
        found = self.document().find(self._query, self._cursor_at(self.match.start))
        while not found.isNull() and len(words) < _MAX_MARKS:
            words.append(_selection(found, colors.warning_wash))
            found = self.document().find(self._query, found)
        chosen = [_selection(self._name, colors.accent_wash)] if self._name else []
        for one in chosen:
            one.format.setFontUnderline(True)
        self.setExtraSelections(lines + words + chosen)
        self._gutter.update()

    def _cursor_at(self, line: int) -> QTextCursor:
        number = min(max(line - self.excerpt.first_line, 0), self.blockCount() - 1)
        return QTextCursor(self.document().findBlockByNumber(number))

    def _place_gutter(self) -> None:
        widest = str(self.excerpt.first_line + self.blockCount())
        width = self.fontMetrics().horizontalAdvance(widest) + _GUTTER_PADDING
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(QRect(0, self.viewport().y(), width, self.viewport().height()))


class _Gutter(QWidget):
    """The line numbers. They are beside the text, not in it, so that copying takes only code."""

    def __init__(self, view: CodeView) -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        with QPainter(self) as painter:
            painter.setFont(view.font())
            block = view.firstVisibleBlock()
            while block.isValid():
                box = view.blockBoundingGeometry(block).translated(view.contentOffset())
                if box.top() > self.height():
                    break
                number = view.excerpt.first_line + block.blockNumber()
                if number in view.match:
                    painter.fillRect(QRectF(0, box.top(), 3, box.height()), Tone.ACCENT.color)
                painter.setPen((Tone.ACCENT if number in view.match else Tone.MUTED).color)
                line = QRectF(0, box.top(), self.width() - 4, box.height())
                painter.drawText(line, Qt.AlignmentFlag.AlignRight, str(number))
                block = block.next()


def _name_at(cursor: QTextCursor) -> QTextCursor | None:
    """Return a cursor that selects the name at another, or None if that is on no name."""
    name = QTextCursor(cursor)
    name.clearSelection()
    name.select(QTextCursor.SelectionType.WordUnderCursor)
    return name if name.selectedText().isidentifier() else None


def _is_member(name: QTextCursor) -> bool:
    before = QTextCursor(name)
    before.setPosition(name.selectionStart())
    before.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
    return before.selectedText().endswith((".", "::", "->"))


def _span(cursor: QTextCursor | None) -> tuple[int, int] | None:
    return None if cursor is None else (cursor.selectionStart(), cursor.selectionEnd())


def _format(span: ColouredSpan) -> QTextLayout.FormatRange:
    style = QTextCharFormat()
    style.setForeground(span.tone.color)
    result = QTextLayout.FormatRange()
    result.start, result.length, result.format = span.start, span.length, style
    return result


def _selection(cursor: QTextCursor, color: str) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor = cursor
    selection.format.setBackground(QColor(color))
    return selection

"""One search result: where it is, and its code with line numbers."""

from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QVBoxLayout, QWidget

from codetray.contract.search import SearchResult
from codetray.ui import syntax, theme
from codetray.ui.bridge import Bridge, Latest
from codetray.ui.text import joined
from codetray.ui.theme import Tone
from codetray.ui.widgets import Card, Label, Rule

_GUTTER_PADDING = 12
_MAX_MARKS = 200


class Preview(Card):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._colouring = Latest(bridge)
        self._wanted: tuple[SearchResult, str] | None = None
        self.path = Label(strong=True)
        self.path.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.place = Label(scale=0.93, muted=True)
        self.code = CodeView()

        heading = QVBoxLayout()
        heading.setContentsMargins(14, 10, 14, 10)
        heading.setSpacing(3)
        heading.addWidget(self.path)
        heading.addWidget(self.place)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 2)
        layout.setSpacing(0)
        layout.addLayout(heading)
        layout.addWidget(Rule())
        layout.addWidget(self.code, 1)
        self.setMinimumWidth(260)

    def show_result(self, result: SearchResult, query: str) -> None:
        if (result, query) != self._wanted:
            self._wanted = result, query
            self._colouring.run(self._show(result, query))

    async def _show(self, result: SearchResult, query: str) -> None:
        runs = await self._bridge.compute(
            lambda: syntax.colour(result.content, result.language, result.file_path)
        )
        first, last = result.start_line, result.end_line
        self.path.setText(result.file_path)
        self.place.setText(joined(result.repo, f"line {first}" if first == last else f"lines {first}–{last}"))
        self.code.show_code(runs, first, query.strip())


class CodeView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.first_line = 1
        self._runs: list[syntax.Run] = []
        self._query = ""
        self._gutter = _Gutter(self)
        self.setAccessibleName("Code preview")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(theme.code_font())
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        self.document().setDocumentMargin(8)
        self.updateRequest.connect(lambda: self._gutter.update())

    def show_code(self, runs: list[syntax.Run], first_line: int, query: str) -> None:
        self._runs, self.first_line, self._query = runs, first_line, query
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for tone, text in runs:
            style = QTextCharFormat()
            style.setForeground(tone.color)
            cursor.insertText(text, style)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._mark(query)
        self._place_gutter()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._runs:  # Light became dark, or the reverse.
            self.show_code(self._runs, self.first_line, self._query)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_gutter()

    def _mark(self, query: str) -> None:
        marks: list[QTextEdit.ExtraSelection] = []
        found = self.document().find(query)
        while not found.isNull() and len(marks) < _MAX_MARKS:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = found
            mark.format.setBackground(QColor(theme.colors().accent_wash))
            marks.append(mark)
            found = self.document().find(query, found)
        self.setExtraSelections(marks)

    def _place_gutter(self) -> None:
        width = (
            self.fontMetrics().horizontalAdvance(str(self.first_line + self.blockCount()))
            + _GUTTER_PADDING
            + 4
        )
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(QRect(0, self.viewport().y(), width, self.viewport().height()))


class _Gutter(QWidget):
    """The numbers are beside the text, not in it, so that copying takes only code."""

    def __init__(self, view: CodeView) -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        with QPainter(self) as painter:
            painter.setFont(view.font())
            painter.setPen(Tone.MUTED.color)
            block = view.firstVisibleBlock()
            while block.isValid():
                top = view.blockBoundingGeometry(block).translated(view.contentOffset()).top()
                if top > self.height():
                    break
                line = QRectF(0, top, self.width() - 4, view.fontMetrics().height())
                painter.drawText(
                    line, Qt.AlignmentFlag.AlignRight, str(view.first_line + block.blockNumber())
                )
                block = block.next()

"""A list of `Row`s whose actions answer to the mouse and the keyboard."""

from collections.abc import Sequence
from statistics import mode

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from codetray.ui.kit.row_painter import MORE, NOWHERE, RowPainter
from codetray.ui.kit.rows import ModelIndex, Row, RowAction, RowModel
from codetray.ui.kit.text import menu_text

_MENU_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_TAB_REASONS = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class RowList(QTableView):
    """A list view in which a thousand rows cost no more to show than ten.

    Buttons are drawn, not widgets. And it is a table of one column, because a table is told its rows'
    heights, where a list would call into Python for each, waiting for the interpreter lock every time.
    """

    current_changed = Signal()

    def __init__(self, name: str, *, dense: bool = False, opens_on_click: bool = False) -> None:
        super().__init__()
        self._opens_on_click = opens_on_click
        self.row_model = RowModel(self)
        self.painter = RowPainter(self, self.row_model, dense=dense)
        self._pressed: tuple[str, RowAction] | None = None
        self.setAccessibleName(name)
        self.setModel(self.row_model)
        self.setItemDelegate(self.painter)
        self.setMouseTracking(True)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().hide()
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self.row_model.dataChanged.connect(lambda index: self._fit(index.row()))

    @property
    def rows(self) -> Sequence[Row]:
        return self.row_model.rows

    @property
    def current(self) -> Row | None:
        return self._row_at(self.currentIndex())

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Replace the rows. The selection follows its row, and the list stays scrolled where it is."""
        if [row.key for row in rows] == [row.key for row in self.rows]:
            for before, row in zip(self.rows, rows, strict=True):
                if row is not before:
                    self.row_model.replace(row)
            return
        current, scrolled = self.current, self.verticalScrollBar().value()
        self.row_model.set_rows(rows)
        self._fit_all()
        if current:
            with QSignalBlocker(self):
                self.setCurrentIndex(self.row_model.index_of(current.key))
        self.verticalScrollBar().setValue(scrolled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for position, row in enumerate(self.rows):
            if row.note:
                self._fit(position)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Select the first row when the focus arrives by Tab, so that the user sees where it went."""
        if event.reason() in _TAB_REASONS and not self.current:
            self._choose_first()
        super().focusInEvent(event)

    def currentChanged(self, current: ModelIndex, previous: ModelIndex) -> None:
        super().currentChanged(current, previous)
        self.current_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        actions = self.current.actions if self.current else ()
        destructive = next((action for action in actions if action.destructive), None)
        if actions and event.key() in _MENU_KEYS:
            self._open_menu(self.visualRect(self.currentIndex()).center())
        elif self.current and self.current.open and event.key() in _MENU_KEYS:
            self.current.open()
        elif destructive and event.key() in _DELETE_KEYS:
            destructive.run()
        elif event.key() == Qt.Key.Key_Home or (event.key() == Qt.Key.Key_Down and not self.current):
            self._choose_first()  # The table would stop at the heading.
        elif event.key() == Qt.Key.Key_End:
            self.setCurrentIndex(self.row_model.index(len(self.rows) - 1))
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self._open_menu(self.visualRect(self.currentIndex()).center())
        elif self.indexAt(event.pos()) == self.currentIndex():
            self._open_menu(event.pos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._button_under(event)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        released = self._button_under(event)
        super().mouseReleaseEvent(event)
        row = self._row_at(self.indexAt(event.position().toPoint()))
        is_click = event.button() == Qt.MouseButton.LeftButton and row is self.current
        if is_click and row and row.open and (row.checked is not None or self._opens_on_click):
            row.open()
            return
        if not released or released != pressed:  # Rows may have moved while the button was down.
            return
        if released[1] is MORE:
            self._open_menu(event.position().toPoint())
        else:
            released[1].run()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(self.indexAt(event.position().toPoint()))
        if (
            row
            and row.open
            and row.checked is None
            and not (self._opens_on_click or self._button_under(event))
        ):
            row.open()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position().toPoint())
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(NOWHERE)
        super().leaveEvent(event)

    def _choose_first(self) -> None:
        if first := next((row for row in self.rows if not row.heading), None):
            self.setCurrentIndex(self.row_model.index_of(first.key))
            self.scrollToTop()

    def _fit_all(self) -> None:
        heights = [self.painter.height(row) for row in self.rows]
        self.verticalHeader().setDefaultSectionSize(mode(heights or [1]))
        for position, height in enumerate(heights):
            if height != self.rowHeight(position):
                self.setRowHeight(position, height)
        self.updateGeometries()

    def _fit(self, position: int) -> None:
        self.setRowHeight(position, self.painter.height(self.rows[position]))

    def _point_at(self, point: QPoint) -> None:
        for place in (self.painter.pointer, point):
            self.viewport().update(self.visualRect(self.indexAt(place)))
        self.painter.pointer = point

    def _button_under(self, event: QMouseEvent) -> tuple[str, RowAction] | None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        if event.button() == Qt.MouseButton.LeftButton and (row := self._row_at(index)):
            for action, box in self.painter.buttons(row, self.visualRect(index)):
                if box.contains(point):
                    return row.key, action
        return None

    def _open_menu(self, point: QPoint) -> None:
        if not (row := self.current) or not row.actions:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setAccessibleName(f"Actions for {row.title}")
        for action in row.actions:
            menu.addAction(menu_text(action.label), action.run)
        menu.popup(self.viewport().mapToGlobal(point))
        menu.setActiveAction(menu.actions()[0])

    def _row_at(self, index: ModelIndex) -> Row | None:
        return self.rows[index.row()] if index.isValid() else None

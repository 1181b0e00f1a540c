"""The widget that shows a map, and lets the mouse and the keyboard move about in it."""

from PySide6.QtCore import QEvent, QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from codetray.contract.code_map import CodeMap, MapArrow
from codetray.ui.kit.text import tooltip_text
from codetray.ui.map import wording
from codetray.ui.map.picture import MapPicture

# A map shrinks to fit, but only while its words stay easy to read. After that it scrolls.
_SCALES = (0.78, 1.15)
_ROOM_STEP = 60
_STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_OPEN_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
_NAME = "Map of the code"


class MapCanvas(QAbstractScrollArea):
    box_opened = Signal(object)  # It carries the MapBox of a folder or a group.
    arrow_opened = Signal(object)  # It carries a MapArrow.
    back_wanted = Signal()
    current_changed = Signal()  # The chosen box changed, or the whole picture.

    def __init__(self) -> None:
        super().__init__()
        self.picture: MapPicture | None = None
        self.current: int | None = None
        self._room = QSizeF()
        self._pointed: int | MapArrow | None = None
        self._marked: MapArrow | None = None
        self.setAccessibleName(_NAME)
        self.setAccessibleDescription(
            "The arrow keys choose a part, Enter goes into it, and Backspace goes out."
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().setSingleStep(24)

    def show_map(self, code_map: CodeMap | None) -> None:
        """Show a map. The chosen box stays chosen if the new map has it too."""
        before = (
            self.picture.map.boxes[self.current].members
            if self.picture and self.current is not None
            else None
        )
        self._room = self._room_now()
        self.picture = MapPicture(code_map, self._room) if code_map else None
        self._pointed = self._marked = None
        self._fit()
        self.choose_members(before)

    def choose_members(self, members: tuple[str, ...] | None) -> None:
        boxes = self.picture.map.boxes if self.picture else ()
        self.choose(next((at for at, box in enumerate(boxes) if box.members == members), None))

    def choose_any(self) -> None:
        """Choose the first box, unless one is chosen."""
        self._step(0, 0)

    def choose(self, box: int | None) -> None:
        self.current, self._marked = box, None
        if self.picture and box is not None:
            chosen = self.picture.map.boxes[box]
            self.setAccessibleName(f"{chosen.name}, {chosen.kind}, {wording.box_facts(chosen)}")
            self._scroll_to(self.picture.boxes[box].center())
        else:
            self.setAccessibleName(_NAME)
        self.viewport().update()
        self.current_changed.emit()

    def mark(self, arrow: MapArrow | None) -> None:
        self._marked = arrow
        self.viewport().update()

    def transform(self) -> QTransform:
        """Return what takes the picture's units to the viewport's pixels."""
        size, view, scale = self._size(), self.viewport().size(), self._scale()
        left = max(view.width() - size.width() * scale, 0) / 2 - self.horizontalScrollBar().value()
        top = max(view.height() - size.height() * scale, 0) / 2 - self.verticalScrollBar().value()
        return QTransform(scale, 0, 0, scale, left, top)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture:
            with QPainter(self.viewport()) as painter:
                painter.setTransform(self.transform())
                self.picture.draw(painter, *self._lit())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.picture and self._room != self._room_now():
            self.show_map(self.picture.map)
        self._fit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.back_wanted.emit()
        elif event.button() == Qt.MouseButton.LeftButton:
            found = self._at(event.position())
            if isinstance(found, MapArrow):
                self.arrow_opened.emit(found)
            elif not self._open(found):
                self.choose(found)
        elif not isinstance(found := self._at(event.position()), MapArrow):
            self.choose(found)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), self._tip(self._at(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.choose_any()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        self._pointed = None
        if key in _STEPS:
            self._step(*_STEPS[key])
        elif key in _OPEN_KEYS:
            if not self._open(self.current):
                self.focusNextChild()  # A file has nothing inside, so its arrows come next.
        elif key == Qt.Key.Key_Escape:
            self.choose(None)
        else:
            super().keyPressEvent(event)

    def _step(self, across: int, down: int) -> None:
        """Choose the next box in reading order, or the nearest in the layer above or below."""
        if not self.picture or not (layers := self.picture.layout.layers):
            return
        if self.current is None:
            self.choose(layers[0][0])
        elif down:
            layer = next(at for at, boxes in enumerate(layers) if self.current in boxes) + down
            frames, x = self.picture.layout.frames, self.picture.layout.frames[self.current].x
            if 0 <= layer < len(layers):
                self.choose(min(layers[layer], key=lambda box: abs(frames[box].x - x)))
        else:
            in_turn = [box for boxes in layers for box in boxes]
            self.choose(in_turn[(in_turn.index(self.current) + across) % len(in_turn)])

    def _open(self, box: int | None) -> bool:
        if self.picture is None or box is None or self.picture.map.boxes[box].kind == "file":
            return False
        self.box_opened.emit(self.picture.map.boxes[box])
        return True

    def _lit(self) -> tuple[int | None, list[MapArrow]]:
        """Return the box and the arrows that stand out."""
        for one in (self._pointed, self._marked, self.current):
            if isinstance(one, MapArrow):
                return None, [one]
            if one is not None and self.picture:
                return one, self.picture.arrows_of(one)
        return None, []

    def _at(self, position: QPointF) -> int | MapArrow | None:
        if self.picture is None:
            return None
        point = self.transform().inverted()[0].map(position)
        box = self.picture.box_at(point)
        lit = [*self.picture.arrows_of(self.current), *filter(None, [self._marked])]
        return self.picture.arrow_at(point, lit) if box is None else box

    def _point_at(self, found: int | MapArrow | None) -> None:
        if found != self._pointed:
            self._pointed = found
            self.viewport().setCursor(
                Qt.CursorShape.ArrowCursor if found is None else Qt.CursorShape.PointingHandCursor
            )
            self.viewport().update()

    def _tip(self, found: int | MapArrow | None) -> str:
        if self.picture is None or found is None:
            return ""
        code_map = self.picture.map
        if isinstance(found, MapArrow):
            return tooltip_text(
                "\n".join([wording.arrow_title(code_map, found), *wording.arrow_facts(self.picture, found)])
            )
        return tooltip_text(f"{code_map.boxes[found].name}\n{wording.box_facts(code_map.boxes[found])}")

    def _room_now(self) -> QSizeF:
        """Return the room to lay a map out in. It changes in steps, or resizing would jiggle the boxes."""
        width, height = (side // _ROOM_STEP * _ROOM_STEP for side in (self.width(), self.height()))
        return QSizeF(width / _SCALES[0], height)

    def _size(self) -> QSizeF:
        return self.picture.size if self.picture else QSizeF(1, 1)

    def _scale(self) -> float:
        size, view = self._size(), self.maximumViewportSize()
        fitting = min((view.width() - 1) / size.width(), (view.height() - 1) / size.height())
        return min(max(fitting, _SCALES[0]), _SCALES[1])

    def _fit(self) -> None:
        size, view = (self._size() * self._scale()).toSize(), self.viewport().size()
        for bar, wanted, shown in (
            (self.horizontalScrollBar(), size.width(), view.width()),
            (self.verticalScrollBar(), size.height(), view.height()),
        ):
            bar.setRange(0, max(wanted - shown, 0))
            bar.setPageStep(shown)

    def _scroll_to(self, point: QPointF) -> None:
        spot, view = self.transform().map(point), self.viewport().rect().adjusted(60, 40, -60, -40)
        if not view.contains(spot.toPoint()):
            for bar, offset in (
                (self.horizontalScrollBar(), spot.x() - view.center().x()),
                (self.verticalScrollBar(), spot.y() - view.center().y()),
            ):
                bar.setValue(bar.value() + round(offset))

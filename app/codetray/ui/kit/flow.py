"""A layout that wraps like text. Qt has none."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

_GAP = 8


class Flow(QLayout):
    """Lays widgets out at their own widths, in as many rows as that takes. The last fills its row."""

    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self.setSpacing(_GAP)
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def sizeHint(self) -> QSize:
        return QSize(1, max((item.sizeHint().height() for item in self._items), default=0))

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for _, box in self._places(width)), default=0)

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, box in self._places(area.width()):
            item.setGeometry(box.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        places, corner, height = [], QPoint(), self.sizeHint().height()
        for item in (one for one in self._items if not one.isEmpty()):
            wanted = min(item.sizeHint().width(), width)
            if corner.x() + wanted > width:
                corner = QPoint(0, corner.y() + height + self.spacing())
            places.append((item, QRect(corner, QSize(wanted, height))))
            corner = QPoint(corner.x() + wanted + self.spacing(), corner.y())
        if places:
            places[-1][1].setRight(width - 1)
        return places

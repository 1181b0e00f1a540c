"""What a list shows, as plain data. Pages describe rows; `row_list` and `row_painter` do the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from codetray.ui.kit.text import tooltip_text
from codetray.ui.kit.theme import Tone

ModelIndex = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()


@dataclass(frozen=True)
class RowAction:
    label: str
    run: Callable[[], None] = field(compare=False)
    destructive: bool = False  # The Delete key runs it.
    primary: bool = False
    menu_only: bool = False  # It is only in the row's menu, and has no button of its own.


@dataclass(frozen=True)
class Row:
    """One row of a list.

    `key` stays the same while the rest changes, so that the selection can follow it.
    """

    key: str
    title: str
    heading: bool = False
    glyph: str | None = None
    tone: Tone = Tone.MUTED
    status: str = ""  # It is drawn across from the title, in `tone`.
    lines: tuple[str, ...] = ()  # Each is shortened to fit.
    progress: int | None = None
    shares: tuple[tuple[str, float], ...] = ()  # These parts of a whole are drawn as a bar with a legend.
    note: str = ""  # It gives the cause of an error, and is wrapped rather than shortened.
    actions: tuple[RowAction, ...] = ()
    checked: bool | None = None  # With this, it has a tick box, and one click runs `open`.
    code: str = ""  # This line of code is drawn below the others.
    open: Callable[[], None] | None = field(default=None, compare=False)  # A double click runs it.

    @property
    def legend(self) -> list[str]:
        return [f"{name} {max(share, 0.01):.0%}" for name, share in self.shares]

    @property
    def text(self) -> str:
        parts = (self.title, self.status, *self.lines, self.code, ", ".join(self.legend), self.note)
        return "\n".join(part for part in parts if part)


class RowModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self._positions: dict[str, int] = {}

    def set_rows(self, rows: Sequence[Row]) -> None:
        self.beginResetModel()
        self.rows = list(rows)
        self._positions = {row.key: position for position, row in enumerate(rows)}
        self.endResetModel()

    def replace(self, row: Row) -> None:
        """Change one row where it stands, at a cost that does not grow with the list."""
        index = self.index_of(row.key)
        if index.isValid():
            # One that looks the same may do something else when it is clicked.
            before, self.rows[index.row()] = self.rows[index.row()], row
            if before != row:
                self.dataChanged.emit(index, index)

    def index_of(self, key: str) -> QModelIndex:
        return self.index(self._positions.get(key, -1))

    def rowCount(self, parent: ModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        if not index.isValid() or self.rows[index.row()].heading:
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if not index.isValid():
            return None
        row = self.rows[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return row.title
            case Qt.ItemDataRole.AccessibleTextRole:
                return row.text
            case Qt.ItemDataRole.AccessibleDescriptionRole if row.actions:
                return f"Press Enter for: {', '.join(action.label for action in row.actions)}"
            case Qt.ItemDataRole.CheckStateRole if row.checked is not None:
                return Qt.CheckState.Checked if row.checked else Qt.CheckState.Unchecked
            case Qt.ItemDataRole.ToolTipRole if not row.heading:
                return tooltip_text(row.text)
        return None


def with_headings(groups: Mapping[str, Sequence[Row]]) -> list[Row]:
    """Return the rows of each group that has any, under its title."""
    return [row for title, rows in groups.items() if rows for row in (Row(title, title, heading=True), *rows)]

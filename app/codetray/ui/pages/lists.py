"""Sheets that list files."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from codetray.contract.jobs import SkippedFile
from codetray.ui.dialogs import Sheet
from codetray.ui.kit.controls import Button
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row

SHEET_WIDTH = 680
LIST_HEIGHT = 290


class ListSheet(Sheet):
    def __init__(self, parent: QWidget, title: str, text: str, rows: Sequence[Row]) -> None:
        super().__init__(parent, title, text, SHEET_WIDTH)
        self.list = RowList(title, dense=True)
        self.list.show_rows(rows)
        self.list.setFixedHeight(min(self.list.verticalHeader().length(), LIST_HEIGHT))
        self.body.addWidget(self.list)
        self.offer(default=Button("Close", self.accept, "primary"))


def skipped_rows(files: Sequence[SkippedFile]) -> list[Row]:
    return [Row(f"file:{file.path}", file.path, status=file.reason) for file in files]

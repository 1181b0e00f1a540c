"""Sheets that list files."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from codetray.contract.jobs import SkippedFile
from codetray.ui.dialogs import LIST_HEIGHT, WIDE_SHEET, Sheet
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row


class ListSheet(Sheet):
    def __init__(self, parent: QWidget, title: str, text: str, rows: Sequence[Row]) -> None:
        super().__init__(parent, title, text, WIDE_SHEET)
        self.list = RowList(title, dense=True)
        self.list.show_rows(rows)
        self.list.setFixedHeight(min(self.list.verticalHeader().length(), LIST_HEIGHT))
        self.body.addWidget(self.list)
        self.offer_close()


def skipped_rows(files: Sequence[SkippedFile]) -> list[Row]:
    return [Row(f"file:{file.path}", file.path, status=file.reason) for file in files]

"""Choosing some of the git repositories that were found."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from codetray.contract.phrases import count
from codetray.contract.repos import FoundRepositories, FoundRepository
from codetray.ui.dialogs import LIST_HEIGHT, MEDIUM_SHEET, Sheet
from codetray.ui.kit.controls import Button
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row
from codetray.ui.kit.text import ago, short_name, short_path
from codetray.ui.kit.theme import Tone


class Checklist(RowList):
    """A list of repositories with a tick box each. Those that are added already cannot be chosen."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__("Repositories that were found", dense=True)
        self._found: Sequence[FoundRepository] = ()
        self._added: Collection[str] = ()
        self._ticked: set[str] = set()

    @property
    def offered(self) -> list[str]:
        return [one.path for one in self._found if one.path not in self._added]

    @property
    def chosen(self) -> list[str]:
        return [path for path in self.offered if path in self._ticked]

    def offer(self, found: Sequence[FoundRepository], added: Collection[str]) -> None:
        self._found, self._added = found, added
        self._refresh()

    def tick_all(self, ticked: bool) -> None:
        self._ticked = set(self.offered if ticked else ())
        self._refresh()

    def _toggle(self, path: str) -> None:
        self._ticked ^= {path}
        self._refresh()

    def _refresh(self) -> None:
        self.show_rows([*map(self._row, self._found)])
        self.changed.emit()

    def _row(self, one: FoundRepository) -> Row:
        row = partial(Row, one.path, Path(one.path).name, lines=(short_path(one.path),))
        if one.path in self._added:
            return row(glyph="done", tone=Tone.GOOD, status="Added")
        is_ticked = one.path in self._ticked
        return row(
            glyph="checked" if is_ticked else "unchecked",
            tone=Tone.ACCENT if is_ticked else Tone.MUTED,
            status=f"used {ago(one.used_at)}",
            checked=is_ticked,
            open=partial(self._toggle, one.path),
        )


class SplitSheet(Sheet):
    """A dialog that offers the repositories in a folder in the folder's place."""

    chosen = Signal(list)
    kept = Signal()

    def __init__(
        self, parent: QWidget, folder: str, found: FoundRepositories, added: Collection[str], *, keep: str
    ) -> None:
        number = count(len(found.repositories), "repository", "repositories")
        super().__init__(
            parent,
            f"“{short_name(Path(folder).name)}” holds {'' if found.is_complete else 'at least '}{number}",
            "One by one, each gets its own branches, map and rules, and no result comes twice. "
            "Files outside the ticked ones are then left out.",
            width=MEDIUM_SHEET,
        )
        self.list = Checklist()
        self.split_button = Button("Add separately", self._split, "primary")
        self.keep_button = Button(keep, self._keep)
        has_some = any(one.path in added for one in found.repositories)
        self.list.changed.connect(lambda: self.split_button.setEnabled(has_some or bool(self.list.chosen)))
        self.list.offer(found.repositories, added)
        self.list.tick_all(True)
        self.list.setFixedHeight(min(self.list.verticalHeader().length(), LIST_HEIGHT))
        self.body.addWidget(self.list)
        self.offer(Button("Cancel", self.reject, "quiet"), self.keep_button, default=self.split_button)

    def _split(self) -> None:
        self.chosen.emit(self.list.chosen)
        self.accept()

    def _keep(self) -> None:
        self.kept.emit()
        self.accept()

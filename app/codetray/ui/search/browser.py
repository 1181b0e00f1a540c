"""A list of places beside a preview of the chosen one, and the way back from where names have led."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QGraphicsOpacityEffect, QSplitter

from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import Label
from codetray.ui.kit.controls import Button
from codetray.ui.kit.layout import across, boxed, down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row
from codetray.ui.kit.text import joined, short_name
from codetray.ui.places import CodePlace
from codetray.ui.search.name_bar import Trail
from codetray.ui.search.preview import ResultPreview
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore

_FADED = 0.35


class _Stop(NamedTuple):
    """A list that was left for another, and the key of its chosen row."""

    trail: Trail
    key: str | None


class CodeBrowser(QSplitter):
    wandered = Signal()  # A name was followed, or the way back was taken.

    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=8)
        self._store, self._actions = store, actions
        self._trail = Trail("", "", {})
        self._left: list[_Stop] = []
        self._places: dict[str, CodePlace] = {}
        self.list = RowList("Search results")
        self.preview = ResultPreview(bridge, self.open_current)
        self.back_button = Button("← Back", self.go_back)
        self.back_button.setAccessibleName("Back")
        self.heading, self.remark = Label(strong=True), Label(scale=0.93, muted=True)
        words = down(self.heading, self.remark, gap=0)
        self._header = boxed(across(self.back_button, words, grow=words, gap=10))
        self._header.hide()
        self._fade = QGraphicsOpacityEffect(self, opacity=_FADED)
        self._fade.setEnabled(False)
        self.setGraphicsEffect(self._fade)
        self.list.setMinimumWidth(220)
        self.addWidget(boxed(down(self._header, self.list, grow=self.list, gap=8)))
        self.addWidget(self.preview)
        self.setSizes([1150, 1750])

        self.list.current_changed.connect(self._preview_current)
        self.preview.names.followed.connect(self._follow)
        QShortcut(QKeySequence("Alt+Left"), self).activated.connect(self.go_back)
        QShortcut(QKeySequence("Ctrl+Shift+C"), self).activated.connect(self._copy_path)

    @property
    def is_outdated(self) -> bool:
        return self._fade.isEnabled()

    @property
    def has_wandered(self) -> bool:
        """Whether it shows where a name has led, rather than the search's results."""
        return bool(self._left)

    def fade(self) -> None:
        """Show that the places belong to an earlier search."""
        self._fade.setEnabled(True)

    def show_results(self, places: Sequence[CodePlace], query: str, *, keeps_choice: bool = False) -> None:
        self._left.clear()
        self._fade.setEnabled(False)
        self._show(Trail(query, "", {"": [*places]}), self._current_key() if keeps_choice else None)

    def open_current(self) -> None:
        if key := self._current_key():
            self._actions.open_in_editor(self._places[key])

    def go_back(self) -> None:
        if self._left:
            self._show(*self._left.pop())
            self.wandered.emit()

    def _follow(self, trail: Trail) -> None:
        self._left.append(_Stop(self._trail, self._current_key()))
        self._show(trail, None)
        self.wandered.emit()

    def _show(self, trail: Trail, key: str | None) -> None:
        self._trail, self._places, rows = trail, {}, []
        for title, places in trail.groups.items():
            rows += [Row(title, title, heading=True)] * bool(title and places)
            for place in places:
                self._places[own_key := f"{len(self._places)}:{place.file_path}"] = place
                rows.append(self._row(own_key, place))
        self._header.setVisible(self.has_wandered)
        self.heading.setText(short_name(trail.heading))
        self.remark.setText(trail.remark)
        self.remark.setVisible(bool(trail.remark))
        self.list.show_rows(rows)
        if key not in self._places:
            key = next(iter(self._places), "")
            self.list.scrollToTop()
        self.list.setCurrentIndex(self.list.row_model.index_of(key or ""))
        self._preview_current()

    def _current_key(self) -> str | None:
        return row.key if (row := self.list.current) and row.key in self._places else None

    def _preview_current(self) -> None:
        if key := self._current_key():
            self.preview.show_place(self._places[key], self._trail.name, is_name=self.has_wandered)

    def _copy_path(self) -> None:
        if key := self._current_key():
            QGuiApplication.clipboard().setText(self._places[key].file_path)

    def _row(self, key: str, place: CodePlace) -> Row:
        repository = place.repo if len(self._store.repositories) > 1 else None
        where = joined(repository, f"{place.file_path}:{place.line}")
        return Row(key, place.title, lines=(where,), code=place.code, open=self.open_current)

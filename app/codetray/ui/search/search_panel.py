"""Search as you type, with the chosen result shown beside the list."""

import asyncio
from contextlib import suppress
from pathlib import PurePosixPath

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter

from codetray.contract.errors import CodetrayError
from codetray.contract.phrases import count
from codetray.contract.search import SearchCode, SearchResult, SearchResults
from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import EmptyState, Label, Notice, Pane
from codetray.ui.kit.controls import TextField
from codetray.ui.kit.layout import down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row
from codetray.ui.kit.text import joined
from codetray.ui.kit.theme import Tone
from codetray.ui.search.filters import SearchFilters
from codetray.ui.search.notice import SearchNotice
from codetray.ui.search.preview import ResultPreview
from codetray.ui.state.bridge import Bridge, LatestTask
from codetray.ui.state.store import UiStore

TYPING_PAUSE_SECONDS = 0.18

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class SearchPanel(Pane):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__()
        self._bridge, self._store, self._actions = bridge, store, actions
        self._searching = LatestTask(bridge)
        self._results: dict[str, SearchResult] = {}
        self._answered: SearchCode | None = None

        self.list = RowList("Search results")
        self.box = SearchBox(self.list)
        self.filters = SearchFilters(bridge, store)
        self.error = Notice(Tone.DANGER)
        self.notice = SearchNotice()
        self.result_count = Label(scale=0.93, muted=True)
        self.preview = ResultPreview(bridge, self._open_current)
        self.empty = EmptyState("search")
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=8)
        self._arrange()

        self.box.textChanged.connect(self._search_soon)
        self.box.returnPressed.connect(self._on_enter)
        self.filters.changed.connect(self._search_soon)
        self.list.current_changed.connect(self._preview_current)
        self.shown.connect(self._search_soon)
        store.index_changed.connect(self._refresh)

    def _arrange(self) -> None:
        self.list.setMinimumWidth(220)
        self._panes.addWidget(self.list)
        self._panes.addWidget(self.preview)
        self._panes.setSizes([1000, 1900])
        layout = down(self.box, self.filters, self.error, self.notice, gap=8)
        layout.addWidget(self._panes, 1)
        layout.addWidget(self.empty, 1)
        layout.addWidget(self.result_count)
        self.setLayout(layout)

    def _refresh(self) -> None:
        """Search again because the index changed. A hidden page catches up when it is shown."""
        if self.isVisible() and not self._searching.busy:
            self._search_soon()

    def _on_enter(self) -> None:
        """Open the chosen result if it belongs to the words now in the box, and otherwise search."""
        with suppress(CodetrayError):  # The search below shows what is wrong with the request.
            if self.list.current and self._answered == self.filters.request(self.box.text()):
                self._open_current()
                return
        self._search_soon()

    def _search_soon(self) -> None:
        self._searching.cancel()
        if not self._store.repositories:
            self._show_nothing("Nothing to search yet", "Add a folder, and its code shows up here.")
        elif not self.box.text().strip():
            self._show_nothing(
                "Ask about your code",
                "Try a question, such as “how are passwords hashed”, or the name of a function.",
            )
        else:
            self._searching.run(self._search(self.box.text()))

    async def _search(self, query: str) -> None:
        await asyncio.sleep(TYPING_PAUSE_SECONDS)
        try:
            request = self.filters.request(query)
            answer = await self._bridge.search(request)
        except CodetrayError as error:
            self._show_nothing("That search did not work", "Change it, or press Enter to try again.")
            self.error.say(error.message)
            return
        if answer.results:
            self._show_results(request, answer)
        elif answer.timed_out:
            self._show_nothing("Nothing found in time", "Choose one repository, or narrow the search.")
        elif answer.so_far:
            self._show_nothing("No matches so far", "Indexing is not finished. Press Enter to try again.")
        else:
            self._show_nothing("No matches", "Try other words, or search more widely.")
        self.notice.show_notices(answer, paused=self._store.paused)

    def _show_results(self, request: SearchCode, answer: SearchResults) -> None:
        repeated, self._answered = request == self._answered, request
        self._results = {
            f"{position}:{result.file_path}": result for position, result in enumerate(answer.results)
        }
        found = count(len(answer.results), "result")
        found = f"The first {found}" if answer.next_cursor else found
        self.result_count.setText(
            joined(found, "↑ ↓ to choose", None if request.branch else "Enter to open in your editor")
        )
        self._reveal(results=True)
        self.list.show_rows([self._row(key, result) for key, result in self._results.items()])
        if not (repeated and self.list.current):
            self.list.setCurrentIndex(self.list.row_model.index(0))
            self.list.scrollToTop()
        self._preview_current()

    def _show_nothing(self, title: str, advice: str) -> None:
        self.list.show_rows([])
        self.empty.say(title, advice)
        self._reveal(results=False)

    def _reveal(self, *, results: bool) -> None:
        self.error.say(None)
        self.notice.say(None)
        self.result_count.setVisible(results)
        self._panes.setVisible(results)
        self.empty.setVisible(not results)

    def _preview_current(self) -> None:
        if (row := self.list.current) and self._answered:
            self.preview.show_result(self._results[row.key], self._answered.query or "")

    def _open_current(self) -> None:
        if row := self.list.current:
            self._actions.open_in_editor(self._results[row.key])

    def _row(self, key: str, result: SearchResult) -> Row:
        repository = result.repo if len(self._store.repositories) > 1 else None
        place = joined(repository, f"{result.file_path}:{result.start_line}")
        title = result.symbol or PurePosixPath(result.file_path).name
        return Row(key, title, lines=(place,), open=self._open_current)


class SearchBox(TextField):
    """The query field. The arrow keys move through the results while the caret stays here."""

    def __init__(self, results: RowList) -> None:
        super().__init__("Search your code", "Ask a question, type a name, or paste a bug report")
        self._results = results

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS:
            QCoreApplication.sendEvent(self._results, event)
        elif event.key() == Qt.Key.Key_Escape:
            self.clear()
        else:
            super().keyPressEvent(event)

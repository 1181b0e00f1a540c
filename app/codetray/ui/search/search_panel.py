"""Search as you type, with the chosen result shown beside the list."""

import asyncio

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QKeyEvent

from codetray.contract.errors import CodetrayError
from codetray.contract.jobs import Job
from codetray.contract.phrases import count
from codetray.contract.repos import Freshness
from codetray.contract.search import SearchCode, SearchResults
from codetray.ui.actions import Actions
from codetray.ui.kit.blocks import EmptyState, Label, Notice, Pane
from codetray.ui.kit.controls import Button, TextField
from codetray.ui.kit.layout import down
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.text import joined, short_name
from codetray.ui.kit.theme import Tone
from codetray.ui.no_folders import NoFolders
from codetray.ui.places import place_of
from codetray.ui.search.browser import CodeBrowser
from codetray.ui.search.filters import SearchFilters
from codetray.ui.search.notice import SearchNotice
from codetray.ui.state.bridge import Bridge, LatestTask
from codetray.ui.state.store import UiStore

TYPING_PAUSE_SECONDS = 0.18

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_RETRY_SECONDS = 1.0


class SearchPanel(Pane):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__()
        self._bridge, self._store = bridge, store
        self._searching = LatestTask(bridge)
        self._answered: SearchCode | None = None
        self._is_outdated = False  # The index changed while a search was under way.

        self.browser = CodeBrowser(bridge, store, actions)
        self.list, self.preview = self.browser.list, self.browser.preview
        self.box = SearchBox(self.list)
        self.filters = SearchFilters(bridge, store)
        self.error = Notice(Tone.DANGER)
        self.notice = SearchNotice()
        self.result_count = Label(scale=0.93, muted=True)
        self.widen_button = Button("Clear filters", self.filters.clear)
        self.empty = EmptyState("search", "", "", self.widen_button)
        self.no_folders = NoFolders("Nothing to search yet", actions)
        layout = down(self.box, self.filters, self.error, self.notice, gap=8)
        for filling in (self.browser, self.empty, self.no_folders):
            layout.addWidget(filling, 1)
        layout.addWidget(self.result_count)
        self.setLayout(layout)

        self.box.textChanged.connect(self._search_anew)
        self.box.returnPressed.connect(self._on_enter)
        self.filters.changed.connect(self._search_anew)
        self.browser.wandered.connect(self._after_wandering)
        self.shown.connect(self._refresh)
        store.index_changed.connect(self._refresh)
        store.job_changed.connect(self._explain_wait)

    def _refresh(self) -> None:
        """Search again because the index may have changed. A hidden page catches up when it is shown."""
        if self._searching.busy:
            self._is_outdated = True
        elif self.isVisible() and not self.browser.has_wandered:
            self._search_soon()

    def _after_wandering(self) -> None:
        """Show the count and the notice only with the search's results, which they are about."""
        if self.browser.has_wandered:
            self.result_count.hide()
            self.notice.say(None)
        else:
            self._refresh()

    def _explain_wait(self, job: Job) -> None:
        """Say that a branch is being read, since its first search waits for a job."""
        is_awaited = job.status.active and job.ref and job.ref == self.filters.branch.value
        if is_awaited and self._searching.busy and self._answered is None:
            self._show_reading(job.ref)

    def _on_enter(self) -> None:
        """Open the chosen result if it belongs to the words now in the box, and otherwise search."""
        if self.list.current and not self.browser.is_outdated:
            self.browser.open_current()
        else:
            self._search_anew()

    def _search_anew(self) -> None:
        """Search for something else. Until that is answered, nothing may seem to be its answer."""
        self._answered = None
        if self.list.rows:
            self.browser.fade()
            self.notice.say(None)
            self.result_count.setText("Searching…")
        else:
            self._show_nothing("Searching…", "")
        self._search_soon()

    def _search_soon(self) -> None:
        self._searching.cancel()
        if self._store.repositories and self.box.text().strip():
            self._searching.run(self._keep_searching(self.box.text()))
        else:
            self._show_nothing(
                "Ask about your code",
                "Try a question, such as “how are passwords hashed”, or the name of a function.\n"
                "Your agents get the same answers.",
            )

    async def _keep_searching(self, query: str) -> None:
        """Search, and search again for as long as that may bring what is missing."""
        await asyncio.sleep(TYPING_PAUSE_SECONDS)
        while True:
            self._is_outdated = False
            is_waiting = await self._search(query)
            if not (is_waiting or self._is_outdated) or not self.isVisible():
                return
            await asyncio.sleep(_RETRY_SECONDS)
            if self.browser.has_wandered:
                return

    async def _search(self, query: str) -> bool:
        """Show one search's answer, and return whether it is empty because files are still being read."""
        try:
            request = self.filters.request(query)
            answer = await self._bridge.ask(request)
        except CodetrayError as error:
            self._show_nothing("That search did not work", "Change it, or press Enter to try again.")
            self.error.say(error.message)
            return False
        if request == self._answered and self.browser.has_wandered:
            return False
        index = answer.index
        is_reading = index.state is Freshness.STALE or bool(
            answer.so_far and (index.job_id or index.pending_files)
        )
        is_waiting = is_reading and not (answer.results or answer.timed_out or self._store.paused)
        if answer.results:
            self._show_results(request, answer)
        elif answer.timed_out:
            self._show_nothing("Nothing found in time", "Choose one repository, or narrow the search.")
        elif is_waiting:
            self._show_reading(request.branch)
        elif index.state is not Freshness.READY:
            self._show_nothing("Nothing found so far", "Not all of your code could be searched.")
        else:
            self._show_nothing("No matches", "Try other words, or search more widely.", may_widen=True)
        self.notice.show_notices(answer, paused=self._store.paused)
        return is_waiting

    def _show_results(self, request: SearchCode, answer: SearchResults) -> None:
        repeated, self._answered = request == self._answered, request
        found = count(len(answer.results), "result")
        found = f"The first {found}" if answer.next_cursor else found
        self.result_count.setText(
            joined(found, "↑ ↓ to choose", None if request.branch else "Enter to open in your editor")
        )
        self._reveal(results=True)
        places = [place_of(one, request.query or "") for one in answer.results]
        self.browser.show_results(places, request.query or "", keeps_choice=repeated)

    def _show_reading(self, branch: str | None) -> None:
        what = short_name(branch) if branch else "your code"
        self._show_nothing(f"Still reading {what}…", "Results show here as soon as there are any.")

    def _show_nothing(self, title: str, advice: str, *, may_widen: bool = False) -> None:
        self.browser.show_results([], "")
        self.empty.say(title, advice)
        self.widen_button.setVisible(may_widen and self.filters.are_narrowing)
        self._reveal(results=False)

    def _reveal(self, *, results: bool) -> None:
        self.error.say(None)
        self.notice.say(None)
        self.result_count.setVisible(results)
        self.browser.setVisible(results)
        self.empty.setVisible(not results and bool(self._store.repositories))
        self.no_folders.setVisible(not self._store.repositories)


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

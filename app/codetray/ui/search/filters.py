"""What narrows a search."""

from PySide6.QtCore import Signal

from codetray.contract.search import MAX_RESULTS, SearchCode
from codetray.ui.kit.blocks import Pane
from codetray.ui.kit.controls import Choice, Field
from codetray.ui.kit.layout import across
from codetray.ui.kit.text import told_apart
from codetray.ui.state.store import Store
from codetray.ui.wording import language_name

_MODES = {
    "hybrid": "Best match",
    "keyword": "Keywords",
    "semantic": "Meaning",
    "text": "Exact text",
    "regex": "Regular expression",
}


class Filters(Pane):
    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.mode = Choice("Search mode", _MODES)
        self.repository = Choice("Repository to search", {})
        self.language = Choice("Language to search", {})
        self.path = Field("Folder or file pattern", "In folder, or *.py")
        self.setLayout(across(self.mode, self.repository, self.language, self.path, grow=self.path))

        for choice in (self.mode, self.repository, self.language):
            choice.currentIndexChanged.connect(self.changed)
        self.path.textChanged.connect(self.changed)
        self.shown.connect(self._measure)
        store.repositories_changed.connect(self._measure)
        store.repositories_changed.connect(self._offer)
        store.measures_changed.connect(self._offer)
        self._offer()

    def request(self, query: str) -> SearchCode:
        return SearchCode(
            query,
            mode=self.mode.value,
            repo=self.repository.value or None,
            language=self.language.value or None,
            path=self.path.text().strip() or None,
            limit=MAX_RESULTS,
        )

    def _measure(self) -> None:
        if self.isVisible():
            self._store.reload_measures()

    def _offer(self) -> None:
        names = {repository.path: repository.name for repository in self._store.repositories}
        measured = (measures for path, measures in self._store.measures.items() if path in names)
        languages = sorted({language for measures in measured for language, _ in measures.languages})
        self.repository.offer({"": "All repositories"} | told_apart(names))
        self.language.offer({"": "All languages"} | {one: language_name(one) for one in languages})

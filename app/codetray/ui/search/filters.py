"""The controls that narrow a search."""

from PySide6.QtCore import Signal

from codetray.contract.repos import ListBranches
from codetray.contract.search import MAX_RESULTS, SearchCode
from codetray.ui.kit.blocks import Pane
from codetray.ui.kit.controls import Dropdown, TextField
from codetray.ui.kit.flow import Flow
from codetray.ui.kit.text import unique_labels
from codetray.ui.state.bridge import Bridge, LatestTask
from codetray.ui.state.store import UiStore
from codetray.ui.wording import language_name

_MODES = {
    "hybrid": "Best match",
    "keyword": "Keywords",
    "semantic": "Meaning",
    "text": "Exact text",
    "regex": "Regular expression",
    "pattern": "Code pattern",
}
_CHECKOUT = {"": "Files on disk"}
_BRANCHES_OFFERED = 300


class SearchFilters(Pane):
    changed = Signal()

    def __init__(self, bridge: Bridge, store: UiStore) -> None:
        super().__init__()
        self._bridge, self._store = bridge, store
        self._listing = LatestTask(bridge)
        self.mode = Dropdown("Search mode", _MODES)
        self.repository = Dropdown("Repository to search", {})
        self.branch = Dropdown("Branch to search", _CHECKOUT)
        self.branch.hide()
        self.language = Dropdown("Language to search", {})
        self.path = TextField("Folder or file pattern", "In folder, or *.py")
        choices = self.mode, self.repository, self.branch, self.language
        self.setLayout(Flow(*choices, self.path))

        self.repository.currentIndexChanged.connect(lambda: self.branch.choose(""))
        self.repository.currentIndexChanged.connect(self._measure)
        for choice in choices:
            choice.currentIndexChanged.connect(self.changed)
        self.path.textChanged.connect(self.changed)
        self.shown.connect(self._measure)
        store.repositories_changed.connect(self._measure)
        store.repositories_changed.connect(self._offer)
        store.measures_changed.connect(self._offer)
        self._offer()

    @property
    def are_narrowing(self) -> bool:
        return bool(self.repository.value or self.language.value or self.path.text().strip())

    def clear(self) -> None:
        self.repository.choose("")
        self.language.choose("")
        self.path.clear()

    def request(self, query: str) -> SearchCode:
        return SearchCode(
            query,
            mode=self.mode.value,
            repo=self.repository.value or None,
            branch=self.branch.value or None,
            language=self.language.value or None,
            path=self.path.text().strip() or None,
            limit=MAX_RESULTS,
        )

    def _measure(self) -> None:
        if self.isVisible():
            self._store.reload_measures()
            self._listing.run(self._offer_branches())

    async def _offer_branches(self) -> None:
        """List the branches, but only when one repository is searched, since each has its own."""
        paths = {self.repository.value} - {""} or {repository.path for repository in self._store.repositories}
        names = (await self._bridge.query(ListBranches(*paths))).names if len(paths) == 1 else ()
        chosen = self.branch.value
        self.branch.offer(_CHECKOUT | {name: name for name in names[:_BRANCHES_OFFERED]})
        self.branch.setVisible(bool(names))
        if self.branch.value != chosen:
            self.changed.emit()

    def _offer(self) -> None:
        names = {repository.path: repository.name for repository in self._store.repositories}
        measured = (measures for path, measures in self._store.measures.items() if path in names)
        languages = sorted({language for measures in measured for language, _ in measures.languages})
        self.repository.offer({"": "All repositories"} | unique_labels(names))
        self.language.offer({"": "All languages"} | {one: language_name(one) for one in languages})

"""The folders that Codetray knows, and the state of each one's index."""

from codetray.contract.checks import DEFAULT_PROJECT
from codetray.contract.phrases import count
from codetray.contract.repos import Freshness, Repository
from codetray.ui.actions import Actions
from codetray.ui.row_list import RowList
from codetray.ui.rows import Row, RowAction
from codetray.ui.store import Store
from codetray.ui.text import joined
from codetray.ui.theme import Tone
from codetray.ui.widgets import Button, EmptyState, Page

_STATES = {
    Freshness.READY: ("Up to date", Tone.GOOD),
    Freshness.STALE: ("Catching up", Tone.WARNING),
    Freshness.PARTIAL: ("Partly indexed", Tone.WARNING),
    Freshness.UNAVAILABLE: ("Folder missing", Tone.DANGER),
}


class RepositoriesPage(Page):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__("Repositories", "folder", "The folders that you and your agents can search.")
        self._store, self._actions = store, actions
        self.list = RowList("Repositories")
        self.empty = EmptyState(
            "folder",
            "No repositories yet",
            "Add a folder of code. Codetray only reads it, and never changes your files.",
            Button("Add folder…", actions.add_folder, "primary"),
        )
        self.body.addWidget(self.list, 1)
        self.body.addWidget(self.empty, 1)
        store.repositories_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        repositories = sorted(self._store.repositories, key=lambda repository: repository.name.casefold())
        self.list.show_rows([self._row(repository) for repository in repositories])
        self.list.setVisible(bool(repositories))
        self.empty.setVisible(not repositories)

    def _row(self, repository: Repository) -> Row:
        status, tone = (
            ("Indexing", Tone.ACCENT) if repository.index.job_id else _STATES[repository.index.state]
        )
        facts = joined(
            count(repository.files, "file"),
            f"{repository.skipped:,} skipped" if repository.skipped else None,
            f"branch {repository.branch}" if repository.branch else None,
            None if repository.project_id == DEFAULT_PROJECT else f"project {repository.project_id}",
        )
        return Row(
            f"{repository.project_id}:{repository.path}",
            repository.name,
            glyph="folder",
            tone=tone,
            status=status,
            lines=(repository.path, facts, *(warning.message for warning in repository.warnings)),
            actions=(
                RowAction("Re-index", lambda: self._actions.reindex(repository)),
                RowAction("Remove…", lambda: self._actions.remove(repository), destructive=True),
            ),
        )

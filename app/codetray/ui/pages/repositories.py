"""The folders that Codetray knows, and the state of each one's index."""

import os
from collections.abc import Iterator
from functools import partial

from codetray.contract.arguments import DEFAULT_PROJECT
from codetray.contract.jobs import Job, Status
from codetray.contract.phrases import count
from codetray.contract.repos import Freshness, ListSkipped, Measures, Repository
from codetray.ui import wording
from codetray.ui.actions import Actions
from codetray.ui.kit import theme
from codetray.ui.kit.blocks import WindowPage
from codetray.ui.kit.row_list import RowList
from codetray.ui.kit.rows import Row, RowAction
from codetray.ui.kit.text import joined, moment, short_name, short_path, size
from codetray.ui.kit.theme import Tone
from codetray.ui.no_folders import NoFolders
from codetray.ui.pages.lists import ListSheet, skipped_rows
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore
from codetray.ui.state.summary import blocked_reason, is_missing

_MISSING = "Plug its drive back in, or remove it and add the folder from its new place."
_NO_FILES = "It holds no code or text that Codetray can read. Check that it is the right folder."
_DOUBLED = "It holds repositories that are also added by themselves, so their results come twice."
_LEAST_SHARE = 0.01
_SHORT_BRANCH = 24


class RepositoriesPage(WindowPage):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__("Repositories", "folder", "The folders that you and your agents can search.")
        self._store = store
        self.list = RepositoryRows(bridge, store, actions)
        self.empty = NoFolders("No repositories yet", actions)
        self.body.addWidget(self.list, 1)
        self.body.addWidget(self.empty, 1)
        self.shown.connect(self._refresh)
        store.index_changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.list.setVisible(bool(self._store.repositories))
        self.empty.setVisible(not self._store.repositories)
        if self.isVisible():
            self._store.reload_measures()


class RepositoryRows(RowList):
    def __init__(self, bridge: Bridge, store: UiStore, actions: Actions) -> None:
        super().__init__("Repositories")
        self._bridge, self._store, self._actions = bridge, store, actions
        for change in (store.repositories_changed, store.measures_changed, store.jobs_regrouped):
            change.connect(self._refresh)
        store.job_changed.connect(self._follow)

    def _refresh(self) -> None:
        repositories = sorted(self._store.repositories, key=lambda repository: repository.name.casefold())
        self.show_rows([self._row(repository) for repository in repositories])

    def _follow(self, job: Job) -> None:
        for repository in self._store.repositories:
            if repository.index.job_id == job.job_id:
                self.row_model.replace(self._row(repository))

    def _row(self, repository: Repository) -> Row:
        job, measures = self._store.last_job(repository), self._store.measures.get(repository.path)
        status, glyph, tone = _status_label(repository, job, paused=self._store.paused)
        running = job if job and job.status is Status.RUNNING else None
        return Row(
            f"{repository.project_id}:{repository.path}",
            repository.name,
            glyph=glyph,
            tone=tone,
            status=status,
            lines=(
                *_place(repository),
                wording.plain(running.progress_message) if running else _facts(repository, measures),
            ),
            progress=running.progress_percentage if running else None,
            shares=_shares(measures) if measures and not running else (),
            note="\n".join([*_notes(repository, job), *[_DOUBLED] * self._is_doubled(repository)]),
            actions=tuple(self._row_actions(repository, job)),
        )

    def _is_doubled(self, repository: Repository) -> bool:
        """Return whether a plain folder holds other added ones. A git repository leaves those out."""
        return _is_plain_folder(repository) and any(
            other.path.startswith(repository.path + os.sep) and other.project_id == repository.project_id
            for other in self._store.repositories
        )

    def _row_actions(self, repository: Repository, job: Job | None) -> Iterator[RowAction]:
        actions, present = self._actions, not is_missing(repository)
        if job and job.status.active:
            yield RowAction("Cancel…", partial(actions.cancel, job.job_id))
        elif present:
            yield RowAction("Re-index", partial(actions.reindex, repository))
            yield RowAction(
                "Rebuild from scratch", partial(actions.reindex, repository, force=True), menu_only=True
            )
        if present and _is_plain_folder(repository):
            is_needed = self._is_doubled(repository)
            yield RowAction(
                "Split…", partial(actions.split, repository), primary=is_needed, menu_only=not is_needed
            )
        if present:
            yield RowAction("Show its map", partial(actions.map_wanted.emit, repository.path), menu_only=True)
            yield RowAction("Open folder", partial(actions.open_folder, repository.path), menu_only=True)
        if present and repository.skipped:
            yield RowAction("Skipped files", partial(self._list_skipped, repository), menu_only=True)
        if repository.builds_allowed:
            yield RowAction(
                "Stop allowing builds…", partial(actions.forbid_builds, repository), menu_only=True
            )
        elif present:
            yield RowAction("Allow builds…", partial(actions.allow_builds, repository), menu_only=True)
        yield RowAction("Remove…", partial(actions.remove, repository), destructive=True, menu_only=present)

    def _list_skipped(self, repository: Repository) -> None:
        async def show() -> None:
            skipped = await self._bridge.query(ListSkipped(repository.path))
            rows = await self._bridge.compute(lambda: skipped_rows(skipped.files))
            text = f"{count(len(rows), 'file')} cannot be searched. Advanced settings have the size limit."
            ListSheet(self.window(), f"Skipped in “{short_name(repository.name)}”", text, rows).open()

        self._bridge.spawn(show())


def _status_label(repository: Repository, job: Job | None, *, paused: bool) -> wording.StatusLabel:
    if is_missing(repository):
        return wording.StatusLabel("Folder missing", "failed", Tone.DANGER)
    if job and job.status is Status.RUNNING:
        return wording.StatusLabel(joined("Indexing", wording.progress(job)), "running", Tone.ACCENT)
    if job and (job.status.active or job.status is Status.FAILED):
        return wording.status_label(job, all_paused=paused)
    if blocked_reason(repository):
        return wording.STATUS_LABELS[Status.BLOCKED]
    match repository.index.state:
        case Freshness.PARTIAL:
            return wording.StatusLabel("Partly indexed", "folder", Tone.WARNING)
        case Freshness.STALE:
            return wording.PAUSED if paused else wording.StatusLabel("Catching up", "running", Tone.ACCENT)
    if _is_empty(repository):
        return wording.StatusLabel("Nothing to search", "folder", Tone.WARNING)
    return wording.StatusLabel("Up to date", "folder", Tone.GOOD)


def _notes(repository: Repository, job: Job | None) -> Iterator[str]:
    if is_missing(repository):
        yield _MISSING
    elif job and (error_text := wording.error_text(job)):
        yield error_text
    elif _is_empty(repository):
        yield _NO_FILES
    yield from (warning.message for warning in repository.warnings)


def _is_plain_folder(repository: Repository) -> bool:
    return repository.branch is None and repository.index.commit is None


def _is_empty(repository: Repository) -> bool:
    index = repository.index
    return not repository.files and index.state is Freshness.READY and index.job_id is None


def _place(repository: Repository) -> tuple[str, ...]:
    """Return the lines that say where a repository is. A long branch name gets one of its own."""
    branch = f"branch {repository.branch}" if repository.branch else ""
    own_lines = (branch,) if len(branch) > _SHORT_BRANCH else ()
    project = None if repository.project_id == DEFAULT_PROJECT else f"project {repository.project_id}"
    builds = "builds allowed" if repository.builds_allowed else None
    return joined(short_path(repository.path), None if own_lines else branch, project, builds), *own_lines


def _facts(repository: Repository, measures: Measures | None) -> str:
    facts = [
        count(repository.files, "file"),
        f"{repository.skipped:,} skipped" if repository.skipped else None,
    ]
    if measures and measures.updated_at:
        facts += [
            count(measures.lines, "line"),
            size(measures.index_bytes),
            f"updated {moment(measures.updated_at)}",
        ]
    return joined(*facts)


def _shares(measures: Measures) -> tuple[tuple[str, float], ...]:
    if not (total := sum(lines for _, lines in measures.languages)):
        return ()
    named = [pair for pair in measures.languages[: len(theme.SERIES) - 1] if pair[1] / total >= _LEAST_SHARE]
    shares = [(wording.language_name(language), lines / total) for language, lines in named]
    rest = 1 - sum(share for _, share in shares)
    return (*shares, ("Other", rest)) if rest >= _LEAST_SHARE else tuple(shares)

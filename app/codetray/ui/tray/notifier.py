"""Decides what is worth a notification. Routine work never is."""

from PySide6.QtCore import QObject, Signal

from codetray.contract.base import Event
from codetray.contract.jobs import Job, Status
from codetray.contract.repos import FolderAdded, Freshness
from codetray.ui import wording
from codetray.ui.kit.text import short_name, short_path
from codetray.ui.state.bridge import Bridge
from codetray.ui.state.store import UiStore
from codetray.ui.state.summary import blocked_reason, is_missing, is_stuck

LONG_JOB_SECONDS = 60


class Notifier(QObject):
    """Announces a condition once, and again only after it has been seen to pass."""

    announced = Signal(str, str)  # It carries a title and a text, both plain.

    def __init__(self, bridge: Bridge, store: UiStore) -> None:
        super().__init__()
        self._store = store
        self._blocking: dict[str | None, set[str]] = {}  # It maps a cause to its unfinished jobs.
        self._failures: dict[str, str | None] = {}  # It maps a folder to its last error type.
        self._reported_folders: set[str] = set()  # These folders are missing or blocked.
        bridge.event_received.connect(self._on_event)
        store.job_changed.connect(self._on_job)
        store.repositories_changed.connect(self._on_repositories)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, FolderAdded) and event.client is not None:
            title = f"{short_name(event.client)} added “{short_name(event.name)}”"
            self.announced.emit(title, f"Agents can now search {short_path(event.path)}")

    def _on_job(self, job: Job) -> None:
        name = short_name(job.repo_name)
        if is_stuck(job):
            # A blocked job runs now and then to try again, so only its end shows that the cause passed.
            met = self._blocking.setdefault(job.error_type, set())
            if not met:
                self.announced.emit(f"Indexing of “{name}” is blocked", wording.error_text(job))
            met.add(job.job_id)
        elif not job.status.active:
            for met in self._blocking.values():
                met.discard(job.job_id)

        if job.status is Status.FAILED and self._failures.get(job.repo_path, "") != job.error_type:
            self._failures[job.repo_path] = job.error_type
            self.announced.emit(f"“{name}” could not be indexed", wording.error_text(job))
        elif job.status is Status.COMPLETED:
            self._failures.pop(job.repo_path, None)
            if wording.seconds_taken(job) >= LONG_JOB_SECONDS:
                self.announced.emit(f"“{name}” is ready to search", wording.outcome(job))

    def _on_repositories(self) -> None:
        self._reported_folders &= {repository.path for repository in self._store.repositories}
        for repository in self._store.repositories:
            path, name = repository.path, short_name(repository.name)
            if is_missing(repository):
                self._announce_once(path, f"“{name}” is missing", f"Codetray cannot find {short_path(path)}")
            elif cause := blocked_reason(repository):
                self._announce_once(path, f"“{name}” is falling behind", cause)
            elif repository.index.state is Freshness.READY:
                self._reported_folders.discard(path)

    def _announce_once(self, path: str, title: str, text: str) -> None:
        # What is already so at the start was told last time, and the icon goes on showing it.
        if path not in self._reported_folders and self._store.loaded.is_set():
            self.announced.emit(title, text)
        self._reported_folders.add(path)

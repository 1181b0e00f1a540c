"""The main thread's copy of what the host knows: loaded once, then kept current by events."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from codetray.contract.activity import MAX_CALLS_KEPT, GetActivity, ToolCall, ToolCalled
from codetray.contract.base import Event
from codetray.contract.builds import Build, BuildsChanged, ListBuilds
from codetray.contract.editors import EditorList, ListEditors
from codetray.contract.errors import CodetrayError
from codetray.contract.host import Endpoint, EndpointChanged, GetEndpoint
from codetray.contract.jobs import MAX_JOBS_PER_PAGE, Job, JobChanged, JobsForgotten, ListJobs, Status
from codetray.contract.model import GetModel, ModelChanged, ModelState
from codetray.contract.repos import (
    ListRepositories,
    MeasureRepository,
    Measures,
    RepositoriesChanged,
    Repository,
)
from codetray.contract.settings import GetSettings, SettingsChanged, SettingsView
from codetray.ui.state.bridge import Bridge, Reloader
from codetray.ui.state.rates import JobRates
from codetray.ui.state.summary import summarize

_BATCH_MS = 60  # Changes that come within this time are shown together.


class UiStore(QObject):
    """The host's state as the interface last saw it, with a signal for each kind of change."""

    job_changed = Signal(object)  # It carries each change of a Job, at once.
    jobs_regrouped = Signal()  # Jobs came, went or changed status. This is batched.
    progressed = Signal()  # The summary or an active job may have changed. This is batched.
    repositories_changed = Signal()
    index_changed = Signal()  # What is indexed may differ, even if the repositories read the same.
    measures_changed = Signal()
    endpoint_changed = Signal()
    settings_changed = Signal()
    model_changed = Signal()
    editors_changed = Signal()
    calls_changed = Signal()
    builds_changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.jobs: dict[str, Job] = {}
        self.active: dict[str, Job] = {}
        self.rates = JobRates()
        self.repositories: tuple[Repository, ...] = ()
        self.measures: dict[str, Measures] = {}
        self.endpoint: Endpoint | None = None
        self.settings: SettingsView | None = None
        self.model = ModelState("not_loaded")
        self.editors: EditorList | None = None
        self.calls: deque[ToolCall] = deque(maxlen=MAX_CALLS_KEPT)  # The newest comes first.
        self.builds: tuple[Build, ...] = ()  # The newest comes first.
        self.summary = summarize((), (), failed=0, paused=False)
        self.loaded = asyncio.Event()  # The settings and the repositories have been asked for.

        # No event announces these, so the pages that show them ask while they are open.
        self.reload_settings = Reloader(bridge, self._load_settings)
        self.reload_measures = Reloader(bridge, self._load_measures)
        self.reload_editors = Reloader(bridge, self._load_editors)
        self.reload_builds = Reloader(bridge, self._load_builds)

        self._bridge = bridge
        self._reload_repositories = Reloader(bridge, self._load_repositories)
        self._last_jobs: dict[tuple[str, str], Job] = {}
        self._regrouped = False
        self._batch_timer = QTimer(self, singleShot=True, interval=_BATCH_MS)
        self._batch_timer.timeout.connect(self._announce)
        bridge.event_received.connect(self._on_event)

    @property
    def paused(self) -> bool:
        return self.settings is not None and self.settings.paused

    def has_seen(self, hint: str) -> bool:
        return self.settings is None or hint in self.settings.hints_seen

    def last_job(self, repository: Repository) -> Job | None:
        """Return the job that is indexing a checkout, or else its latest. A branch's job does not count."""
        job = self.active.get(repository.index.job_id or "")
        if job and job.ref is None:
            return job
        return self._last_jobs.get((repository.path, repository.project_id))

    async def load(self) -> None:
        """Load the state, and return once there is enough to choose the first page. The rest follows."""
        for rest in (self._load_endpoint(), self._load_jobs(), self._load_model(), self._load_calls()):
            self._bridge.spawn(rest)
        self.reload_builds()
        try:
            await asyncio.gather(self._load_settings(), self._load_repositories())
        finally:
            self.loaded.set()

    def _on_event(self, event: Event) -> None:
        match event:
            case JobChanged(job):
                self._update_job(job)
            case JobsForgotten(job_ids):
                self._forget(set(job_ids))
            case RepositoriesChanged():
                self._reload_repositories()
            case SettingsChanged():
                self.reload_settings()  # Two of these may arrive out of order.
            case ModelChanged(model):
                self.model = model
                self.model_changed.emit()
            case EndpointChanged():
                self._bridge.spawn(self._load_endpoint())
                self.reload_editors()
            case BuildsChanged():
                self.reload_builds()
            case ToolCalled(call):
                self.calls.appendleft(call)
                self.calls_changed.emit()

    def _update_job(self, job: Job) -> None:
        before = self.jobs.get(job.job_id)
        if before and not before.status.active and job.status.active:
            return  # Events come from several threads, so progress can arrive after the end.
        self._keep(job)
        self.rates.note(job, time.monotonic())
        if not before or (before.status, before.searchable) != (job.status, job.searchable):
            self._reload_repositories()
        self.job_changed.emit(job)
        self._announce_soon(
            regrouped=not before or (before.status, before.error_type) != (job.status, job.error_type)
        )

    def _keep(self, job: Job) -> None:
        self.jobs[job.job_id] = job
        if job.status.active:
            self.active[job.job_id] = job
        else:
            self.active.pop(job.job_id, None)
        place = job.repo_path, job.project_id
        if job.ref is None and job.created_at >= self._last_jobs.get(place, job).created_at:
            self._last_jobs[place] = job

    def _forget(self, job_ids: set[str]) -> None:
        for job_id in job_ids:
            self.jobs.pop(job_id, None)
        self._last_jobs = {place: job for place, job in self._last_jobs.items() if job.job_id not in job_ids}
        self._announce_soon(regrouped=True)

    def _announce_soon(self, *, regrouped: bool = False) -> None:
        self._regrouped |= regrouped
        if not self._batch_timer.isActive():
            self._batch_timer.start()

    def _announce(self) -> None:
        # A failure stands until its repository is indexed again or removed.
        last_jobs = filter(None, map(self.last_job, self.repositories))
        failed = sum(job.status is Status.FAILED for job in last_jobs)
        self.summary = summarize(self.active.values(), self.repositories, failed=failed, paused=self.paused)
        if self._regrouped:
            self._regrouped = False
            self.jobs_regrouped.emit()
        self.progressed.emit()

    async def _load_jobs(self) -> None:
        request: ListJobs | None = ListJobs(limit=MAX_JOBS_PER_PAGE)
        while request:
            page = await self._bridge.query(request)
            for job in page.jobs:
                if job.job_id not in self.jobs:  # An event may have overtaken this page.
                    self._keep(job)
            self._announce_soon(regrouped=True)
            request = ListJobs(**page.next_call) if page.next_call else None

    async def _load_repositories(self) -> None:
        listed = (await self._bridge.query(ListRepositories())).repositories
        repositories = tuple(map(_without_redundant_warnings, listed))
        if repositories != self.repositories:
            self.repositories = repositories
            self.repositories_changed.emit()
            self._announce_soon()
        self.index_changed.emit()

    async def _load_measures(self) -> None:
        for path in {repository.path for repository in self.repositories}:
            with suppress(CodetrayError):  # It may have been removed meanwhile.
                self.measures[path] = await self._bridge.query(MeasureRepository(path))
        self.measures_changed.emit()

    async def _load_settings(self) -> None:
        settings = await self._bridge.query(GetSettings())
        was_paused, self.settings = self.paused, settings
        if self.paused != was_paused:
            self._reload_repositories()
            self._announce_soon(regrouped=True)
        self.settings_changed.emit()

    async def _load_endpoint(self) -> None:
        self.endpoint = await self._bridge.query(GetEndpoint())
        self.endpoint_changed.emit()

    async def _load_model(self) -> None:
        before = self.model
        model = await self._bridge.query(GetModel())
        if self.model is before:
            self.model = model
            self.model_changed.emit()

    async def _load_editors(self) -> None:
        self.editors = await self._bridge.query(ListEditors())
        self.editors_changed.emit()

    async def _load_builds(self) -> None:
        self.builds = (await self._bridge.query(ListBuilds())).builds
        self.builds_changed.emit()

    async def _load_calls(self) -> None:
        earlier = (await self._bridge.query(GetActivity())).calls
        overtaking = set(self.calls)
        self.calls.extend(
            [call for call in earlier if call not in overtaking][: MAX_CALLS_KEPT - len(self.calls)]
        )
        self.calls_changed.emit()


def _without_redundant_warnings(repository: Repository) -> Repository:
    """Drop the warnings that the window shows in another way: a pause, and a blocked job."""
    redundant = ("paused", "blocked") if repository.index.job_id else ("paused",)
    return replace(
        repository, warnings=tuple(one for one in repository.warnings if one.kind not in redundant)
    )

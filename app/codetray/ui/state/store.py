"""The main thread's copy of what the host knows: loaded once, then kept current by events."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from codetray.contract.activity import Activity, ActivityChanged, GetActivity, ToolCall
from codetray.contract.base import Event
from codetray.contract.builds import Build, BuildsChanged, ListBuilds
from codetray.contract.editors import EditorList, ListEditors
from codetray.contract.errors import CodetrayError
from codetray.contract.host import Endpoint, EndpointChanged, GetEndpoint
from codetray.contract.installation import GetProgram, Program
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
from codetray.ui.activity_wording import agent_of
from codetray.ui.kit.text import moment
from codetray.ui.state.bridge import Bridge, Reloader
from codetray.ui.state.rates import JobRates
from codetray.ui.state.summary import summarize

_BATCH_MS = 60  # Changes that come within this time are shown together.
_ACTIVITY_SECONDS = 0.15  # A crowd of agents makes hundreds of calls a second.
_CLOCK_MS = 20_000
_DAY_SECONDS = 86_400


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
    activity_changed = Signal()  # A call came, or "2 minutes ago" may have become "3 minutes ago".
    program_changed = Signal()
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
        self.activity = Activity()
        self.latest_calls: dict[str, ToolCall] = {}  # This has the last call of each editor, by its id.
        self.program: Program | None = None
        self.builds: tuple[Build, ...] = ()  # The newest comes first.
        self.summary = summarize((), (), failed=0, pause=None)
        self.loaded = asyncio.Event()  # The settings, repositories and program have been asked for.

        # These can change with no event, so the pages that show them ask while they are open.
        self.reload_settings = Reloader(bridge, self._load_settings)
        self.reload_measures = Reloader(bridge, self._load_measures)
        self.reload_editors = Reloader(bridge, self._load_editors)
        self.reload_builds = Reloader(bridge, self._load_builds)

        self._bridge = bridge
        self._reload_repositories = Reloader(bridge, self._load_repositories)
        self._reload_activity = Reloader(bridge, self._load_activity)
        self._clock = QTimer(self, singleShot=True, interval=_CLOCK_MS)
        self._clock.timeout.connect(lambda: self._reload_activity())
        self._last_jobs: dict[tuple[str, str], Job] = {}
        self._regrouped = False
        self._batch_timer = QTimer(self, singleShot=True, interval=_BATCH_MS)
        self._batch_timer.timeout.connect(self._announce)
        bridge.event_received.connect(self._on_event)

    @property
    def paused(self) -> bool:
        return self.settings is not None and self.settings.paused

    @property
    def connected_editors(self) -> list[str]:
        return [one.name for one in self.editors.editors if one.state == "connected"] if self.editors else []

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
        for rest in (self._load_endpoint(), self._load_jobs(), self._load_model()):
            self._bridge.spawn(rest)
        self.reload_builds()
        self._reload_activity()
        try:
            await asyncio.gather(self._load_settings(), self._load_repositories(), self._load_program())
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
            case ActivityChanged():
                self._reload_activity()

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
        self.summary = summarize(
            self.active.values(), self.repositories, failed=failed, pause=self._pause_words()
        )
        if self._regrouped:
            self._regrouped = False
            self.jobs_regrouped.emit()
        self.progressed.emit()

    def _pause_words(self) -> str | None:
        if self.settings is None or not self.settings.paused:
            return None
        if not self.settings.paused_until:
            return "Paused"
        end = datetime.fromisoformat(self.settings.paused_until).astimezone()
        is_soon = end.timestamp() - time.time() < _DAY_SECONDS
        return f"Paused until {f'{end:%H:%M}' if is_soon else moment(self.settings.paused_until)}"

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
        before, self.settings = self._pause_words(), settings
        if self._pause_words() != before:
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

    async def _load_program(self) -> None:
        self.program = await self._bridge.query(GetProgram())
        self.program_changed.emit()

    async def _load_activity(self) -> None:
        self.activity = await self._bridge.query(GetActivity())
        latest = {call.client: call for call in reversed(self.activity.calls)}.values()
        self.latest_calls = {agent_of(call).client: call for call in sorted(latest, key=lambda call: call.at)}
        self.activity_changed.emit()
        if self.activity.calls:
            self._clock.start()
        await asyncio.sleep(_ACTIVITY_SECONDS)


def _without_redundant_warnings(repository: Repository) -> Repository:
    """Drop the warnings that the window shows in another way: a pause, and a blocked job."""
    redundant = ("paused", "blocked") if repository.index.job_id else ("paused",)
    return replace(
        repository, warnings=tuple(one for one in repository.warnings if one.kind not in redundant)
    )

"""The main thread's copy of what the host knows: loaded once, then kept current by events."""

from PySide6.QtCore import QObject, Signal

from codetray.contract.base import Event
from codetray.contract.host import Endpoint, GetEndpoint
from codetray.contract.jobs import MAX_JOBS_PER_PAGE, Job, JobChanged, ListJobs
from codetray.contract.repos import ListRepositories, RepositoriesChanged, Repository
from codetray.ui.bridge import Bridge, Latest
from codetray.ui.summary import Summary, summarize


class Store(QObject):
    jobs_regrouped = Signal()  # Jobs appeared or changed status.
    job_changed = Signal(object)  # Any news of one Job, progress included.
    repositories_changed = Signal()
    endpoint_changed = Signal()
    summary_changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.jobs: dict[str, Job] = {}
        self.repositories: tuple[Repository, ...] = ()
        self.endpoint: Endpoint | None = None
        self.summary: Summary = summarize((), ())
        self._bridge = bridge
        self._listing = Latest(bridge)
        bridge.happened.connect(self._on_event)

    def load(self) -> None:
        self._bridge.spawn(self._load_endpoint())
        self._bridge.spawn(self._load_jobs())
        self._listing.run(self._load_repositories())

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged):
            self._update_job(event.job)
        elif isinstance(event, RepositoriesChanged):
            self._listing.run(self._load_repositories())

    def _update_job(self, job: Job) -> None:
        before = self.jobs.get(job.job_id)
        if before and not before.status.active and job.status.active:
            return  # Events come from several threads, so progress can arrive after the end.
        self.jobs[job.job_id] = job
        if not before or before.status != job.status:
            self.jobs_regrouped.emit()
        if not before or (before.status, before.searchable) != (job.status, job.searchable):
            self._listing.run(self._load_repositories())
        self.job_changed.emit(job)
        self._summarize()

    async def _load_jobs(self) -> None:
        request: ListJobs | None = ListJobs(limit=MAX_JOBS_PER_PAGE)
        while request:
            page = await self._bridge.query(request)
            for job in page.jobs:
                self.jobs.setdefault(job.job_id, job)  # An event may have overtaken this page.
            self.jobs_regrouped.emit()
            self._summarize()
            request = ListJobs(**page.next_call) if page.next_call else None

    async def _load_repositories(self) -> None:
        repositories = (await self._bridge.query(ListRepositories())).repositories
        if repositories != self.repositories:
            self.repositories = repositories
            self.repositories_changed.emit()
            self._summarize()

    async def _load_endpoint(self) -> None:
        self.endpoint = await self._bridge.query(GetEndpoint())
        self.endpoint_changed.emit()

    def _summarize(self) -> None:
        summary = summarize(self.jobs.values(), self.repositories)
        if summary != self.summary:
            self.summary = summary
            self.summary_changed.emit()

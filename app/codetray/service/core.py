"""The host's service: opens the stores and wires the parts."""

import threading
from collections.abc import Collection
from contextlib import ExitStack
from functools import partial

from codetray.contract.activity import GetActivity, RecordCall
from codetray.contract.base import Caller, Event
from codetray.contract.jobs import CancelJob, GetJob, GetJobHistory, JobChanged, ListJobs, StartIndexing
from codetray.contract.model import FetchModel, GetModel, ModelChanged, ModelState
from codetray.contract.repos import (
    DescribeDirectory,
    FindRepository,
    ListBranches,
    ListRepositories,
    ListSkipped,
    MeasureRepository,
    RemoveRepository,
    RepositoriesChanged,
)
from codetray.contract.rules import CheckFolder, CheckRules, ReadView
from codetray.contract.search import PreviewFile, SearchCode
from codetray.contract.symbols import FindSymbols, FindUsages
from codetray.embedding.model import ModelChoice
from codetray.embedding.models import Models
from codetray.indexing.context import IndexResources
from codetray.indexing.indexer import Indexer
from codetray.jobs.registry import JobRegistry
from codetray.jobs.scheduler import Executor, Scheduler
from codetray.search.cursor import Cursors
from codetray.search.searcher import Searcher
from codetray.service.activity import ActivityHandlers
from codetray.service.details import DetailHandlers
from codetray.service.graphs import Graphs
from codetray.service.jobs import JobHandlers
from codetray.service.repositories import RepositoryHandlers
from codetray.service.router import Router
from codetray.service.rules import RuleHandlers
from codetray.service.search import SearchHandlers
from codetray.service.states import IndexStates
from codetray.service.symbols import SymbolHandlers
from codetray.storage import schema
from codetray.storage.catalog import Catalog
from codetray.storage.chroma.client import Chroma
from codetray.storage.chroma.stores import Server
from codetray.storage.database import Database
from codetray.storage.jobs import JobStore
from codetray.system.credentials import Credentials
from codetray.system.home import Home
from codetray.system.platform import release_memory
from codetray.system.priority_gate import PriorityGate
from codetray.system.settings import Settings
from codetray.system.workers import Workers
from codetray.upkeep.jobs import Jobs
from codetray.upkeep.maintenance import Maintenance
from codetray.upkeep.supervisor import Supervisor

_IDLE_SECONDS = 1200.0


class Core(Router):
    """Whatever it opens is closed by `cleanup`, last first."""

    def __init__(self, home: Home, settings: Settings, execute: Executor, cleanup: ExitStack) -> None:
        super().__init__()
        self.catalog = catalog = Catalog(home.repositories_file)
        index = Database(home.index_database, schema.INDEX)
        cleanup.callback(index.close)
        jobs = Database(home.jobs_database, schema.JOBS)
        cleanup.callback(jobs.close)

        keys = Credentials(home)
        chroma = Chroma(home.chroma, index, Server.of(settings), partial(keys.get, "chroma_key"))
        cleanup.callback(chroma.close)
        workers, foreground_workers = (
            Workers(settings.workers, low_priority=True),
            Workers(1, low_priority=False),
        )
        cleanup.callback(workers.close)
        cleanup.callback(foreground_workers.close)
        models = Models(
            ModelChoice.of(settings),
            partial(keys.get, "model_key"),
            lambda state: self.events.publish(ModelChanged(state)),
        )
        self._resources = resources = IndexResources(
            index, chroma, workers, foreground_workers, models, settings, home
        )
        priority_gate = PriorityGate()
        searcher = Searcher(index, chroma, models, priority_gate)

        registry = JobRegistry(JobStore(jobs), self._on_job_event)
        self._scheduler = scheduler = Scheduler(registry, Indexer(resources, priority_gate), execute)
        cleanup.callback(scheduler.close)

        registering = threading.Lock()
        self._maintenance = Maintenance(resources, scheduler, catalog, registering)
        cleanup.callback(self._maintenance.close)
        self._supervisor = supervisor = Supervisor(
            resources,
            Jobs(scheduler, catalog),
            self._maintenance,
            lambda: self.events.publish(RepositoriesChanged()),
        )
        cleanup.callback(supervisor.close)
        index.on_replaced = self._index_replaced

        states = IndexStates(index, scheduler, supervisor, lambda: resources.settings.paused)
        cursors = Cursors()
        self._graphs = graphs = Graphs(index, catalog, states)
        self._views = searcher.views
        self._maintenance.free_memory = partial(self._free_memory, unused_for=_IDLE_SECONDS)
        symbols = SymbolHandlers(graphs, cursors)
        self._rules = rules = RuleHandlers(graphs, catalog, cursors)
        job_handlers = JobHandlers(
            scheduler, supervisor, catalog, (jobs, index), self.events, home, registering
        )
        repositories = RepositoryHandlers(
            catalog,
            states,
            scheduler,
            supervisor,
            resources,
            self._free_memory,
            self.events,
            registering,
            cursors,
        )
        details = DetailHandlers(resources)
        activity = ActivityHandlers(self.events)
        self.handlers = {
            StartIndexing: job_handlers.start,
            GetJob: job_handlers.get,
            ListJobs: job_handlers.list,
            GetJobHistory: job_handlers.history,
            CancelJob: job_handlers.cancel,
            ListRepositories: repositories.list,
            FindRepository: repositories.find,
            DescribeDirectory: repositories.describe_directory,
            RemoveRepository: repositories.remove,
            SearchCode: SearchHandlers(searcher, catalog, states, supervisor, cursors).search,
            FindSymbols: symbols.symbols,
            FindUsages: symbols.usages,
            CheckRules: rules.check,
            CheckFolder: rules.check_folder,
            ReadView: rules.read_view,
            MeasureRepository: details.measure,
            ListSkipped: details.skipped,
            ListBranches: details.branches,
            PreviewFile: details.preview,
            RecordCall: activity.record,
            GetActivity: activity.list,
            GetModel: lambda request, caller: models.current.state,
            FetchModel: self._fetch_model,
        }

    def start(self) -> None:
        self._scheduler.start()
        self._supervisor.start()
        self._maintenance.start()

    def apply(self, settings: Settings, new_keys: Collection[str]) -> None:
        """Take up changed settings."""
        before, self._resources.settings = self._resources.settings, settings
        self._resources.workers.size = settings.workers
        resumed = before.paused and not settings.paused
        if resumed:
            self._scheduler.unblock()
        if resumed or before.max_file_size_kb != settings.max_file_size_kb:
            self._supervisor.invalidate_all()
        if new_model := ModelChoice.of(before) != ModelChoice.of(settings) or "model_key" in new_keys:
            self._resources.models.choose(ModelChoice.of(settings))
        if new_server := Server.of(before) != Server.of(settings) or "chroma_key" in new_keys:
            self._resources.chroma.move_to(Server.of(settings))
        if new_model or new_server:
            self._supervisor.renew_vectors()

    def _free_memory(self, unused_for: float = 0) -> None:
        self._views.forget(unused_for)
        self._graphs.forget(unused_for)
        self._rules.forget(unused_for)
        release_memory()

    def _fetch_model(self, request: FetchModel, caller: Caller) -> ModelState:
        self._resources.models.current.try_now()
        return self._resources.models.current.state

    def _on_job_event(self, event: Event) -> None:
        if isinstance(event, JobChanged) and (record := self._scheduler.registry.get(event.job.job_id)):
            self._supervisor.job_changed(event.job, record.place)
        self.events.publish(event)

    def _index_replaced(self) -> None:
        self._scheduler.interrupt()
        self._supervisor.invalidate_all()

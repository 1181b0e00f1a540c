"""The service: opens the stores, wires the parts, and routes each request to its handler."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, cast

from codetray.contract.base import ANYONE, Caller, Command, Event, Query, R, Request
from codetray.contract.errors import BlockedError, Code, CodetrayError
from codetray.contract.jobs import CancelJob, GetJob, Job, JobChanged, ListJobs, StartIndexing
from codetray.contract.repos import (
    DescribeDirectory,
    FindRepository,
    ListRepositories,
    RemoveRepository,
    RepositoriesChanged,
)
from codetray.contract.search import SearchCode
from codetray.embedding.source import ModelSource
from codetray.indexing.context import Machinery
from codetray.indexing.indexer import Indexer
from codetray.jobs.ledger import Ledger
from codetray.jobs.scheduler import Executor, Scheduler
from codetray.search.cursor import Cursors
from codetray.search.searcher import Searcher
from codetray.service.events import Events
from codetray.service.jobs import JobHandlers
from codetray.service.repositories import RepositoryHandlers
from codetray.service.search import SearchHandlers
from codetray.service.states import IndexStates
from codetray.storage import schema
from codetray.storage.catalog import Catalog
from codetray.storage.chroma import Chroma
from codetray.storage.database import Database
from codetray.storage.jobs import JobStore
from codetray.system.home import Home
from codetray.system.platform import usable_cores
from codetray.system.settings import Settings
from codetray.system.workers import Workers
from codetray.upkeep.chores import Chores
from codetray.upkeep.jobs import Jobs
from codetray.upkeep.keeper import Keeper

log = logging.getLogger(__name__)

Handler = Callable[[Any, Caller], Any]


class Core:
    """Implements `contract.base.Service`. Whatever it opens is closed by `cleanup`, last first."""

    def __init__(self, home: Home, settings: Settings, execute: Executor, cleanup: ExitStack) -> None:
        self.events = Events()
        catalog = Catalog(home.repositories_file)
        index = Database(home.index_database, schema.INDEX)
        cleanup.callback(index.close)
        jobs = Database(home.jobs_database, schema.JOBS)
        cleanup.callback(jobs.close)

        chroma = Chroma(home.chroma, index)
        cleanup.callback(chroma.close)
        workers = Workers(usable_cores())
        cleanup.callback(workers.close)
        machinery = Machinery(index, chroma, workers, ModelSource(), settings, home)
        searcher = Searcher(index, chroma, machinery.model)

        ledger = Ledger(JobStore(jobs), self._job_changed)
        self._scheduler = scheduler = Scheduler(ledger, Indexer(machinery), execute)
        cleanup.callback(scheduler.close)

        registering = threading.Lock()
        self._chores = Chores(machinery, scheduler, catalog, searcher.views, registering)
        cleanup.callback(self._chores.close)
        self._keeper = keeper = Keeper(
            machinery,
            Jobs(scheduler, catalog),
            self._chores,
            lambda: self.events.publish(RepositoriesChanged()),
        )
        cleanup.callback(keeper.close)
        index.on_replaced = self._index_replaced

        states = IndexStates(index, scheduler, keeper)
        cursors = Cursors()
        job_handlers = JobHandlers(scheduler, keeper, catalog, (jobs, index), self.events, home, registering)
        repositories = RepositoryHandlers(
            catalog, states, scheduler, keeper, machinery, searcher.views, self.events, registering, cursors
        )
        self.handlers: dict[type[Request[Any]], Handler] = {
            StartIndexing: job_handlers.start,
            GetJob: job_handlers.get,
            ListJobs: job_handlers.list,
            CancelJob: job_handlers.cancel,
            ListRepositories: repositories.list,
            FindRepository: repositories.find,
            DescribeDirectory: repositories.describe_directory,
            RemoveRepository: repositories.remove,
            SearchCode: SearchHandlers(searcher, catalog, states, keeper, cursors).search,
        }

    def start(self) -> None:
        self._scheduler.start()
        self._keeper.start()
        self._chores.start()

    def query(self, request: Query[R], caller: Caller = ANYONE) -> R:
        return self._handle(request, caller)

    def command(self, request: Command[R], caller: Caller = ANYONE) -> R:
        return self._handle(request, caller)

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        return self.events.subscribe(listener)

    def _job_changed(self, job: Job) -> None:
        self._keeper.job_changed(job)
        self.events.publish(JobChanged(job))

    def _index_replaced(self) -> None:
        self._scheduler.interrupt()
        self._keeper.distrust_everything()

    def _handle(self, request: Request[R], caller: Caller) -> R:
        try:
            return cast(R, self.handlers[type(request)](request, caller))
        except CodetrayError:
            raise
        except BlockedError as error:
            raise CodetrayError(Code.DATABASE_ERROR, error.message, cause=error.kind) from error
        except Exception as error:
            log.exception("%s failed", type(request).__name__)
            message = (
                f"Codetray failed unexpectedly ({type(error).__name__}: {error}). Its log has the details."
            )
            raise CodetrayError(Code.INTERNAL_ERROR, message) from error

"""The service: opens the stores, wires the parts, and routes each request to its handler."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, cast

from codetray.contract.base import ANYONE, Caller, Command, Event, Query, R, Request
from codetray.contract.errors import BlockedError, Code, CodetrayError
from codetray.contract.jobs import CancelJob, GetJob, JobChanged, ListJobs, StartIndexing
from codetray.contract.repos import DescribeDirectory, FindRepository, ListRepositories, RemoveRepository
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

        machinery = Machinery(
            index, Chroma(home.chroma, index), Workers(usable_cores()), ModelSource(), settings
        )
        cleanup.callback(machinery.chroma.close)
        cleanup.callback(machinery.workers.close)

        ledger = Ledger(JobStore(jobs), lambda job: self.events.publish(JobChanged(job)))
        self._scheduler = Scheduler(ledger, Indexer(machinery), execute)
        cleanup.callback(self._scheduler.close)

        searcher = Searcher(index, machinery.chroma, machinery.model)
        states = IndexStates(index, self._scheduler)
        registering = threading.Lock()
        cursors = Cursors()
        job_handlers = JobHandlers(self._scheduler, catalog, (jobs, index), self.events, home, registering)
        repositories = RepositoryHandlers(
            catalog, states, self._scheduler, machinery, searcher.views, self.events, registering, cursors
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
            SearchCode: SearchHandlers(searcher, catalog, states, cursors).search,
        }

    def start(self) -> None:
        self._scheduler.start()

    def query(self, request: Query[R], caller: Caller = ANYONE) -> R:
        return self._handle(request, caller)

    def command(self, request: Command[R], caller: Caller = ANYONE) -> R:
        return self._handle(request, caller)

    def subscribe(self, listener: Callable[[Event], None]) -> Callable[[], None]:
        return self.events.subscribe(listener)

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

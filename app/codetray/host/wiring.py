"""Builds every part of a host, and routes each request to its handler.

A part gets all that it needs through its constructor. A part that must reach one that is built after it
publishes an event instead. Whatever is opened here is closed by `cleanup`, in reverse order.
"""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QThreadPool

from codetray.analysis.cache import Cache
from codetray.analysis.cursor import Cursors
from codetray.analysis.segments.files import SegmentFiles
from codetray.analysis.snapshot import ReadResources
from codetray.checkouts.builds import Builds
from codetray.checkouts.worktrees import Worktrees
from codetray.contract.activity import ClearActivity, GetActivity, RecordCall
from codetray.contract.base import Event
from codetray.contract.builds import AllowBuilds, AwaitBuild, GetToolchain, ListBuilds, Make, StopBuild
from codetray.contract.checkouts import ListFiles, ListWorktrees, ReadFile, RemoveWorktree, RunGit
from codetray.contract.code_map import AddRule, DraftBan, ListArrowLines, MapCode
from codetray.contract.editors import ConnectEditor, DisconnectEditor, ListEditors, OpenInEditor
from codetray.contract.first_rules import CreateRuleFile, DraftFirstRules
from codetray.contract.host import GetEndpoint, Quit, RotateToken, ShowWindow
from codetray.contract.installation import GetLicenses, GetProgram, Install, SwitchToInstalled, Uninstall
from codetray.contract.jobs import (
    MAX_RUNNING_JOBS,
    CancelJob,
    GetJob,
    GetJobHistory,
    JobChanged,
    ListJobs,
    StartIndexing,
)
from codetray.contract.model import FetchModel, GetModel, ModelChanged
from codetray.contract.names import LookUpName
from codetray.contract.repos import (
    DescribeDirectory,
    DiscoverRepositories,
    FindRepository,
    ListBranches,
    ListRepositories,
    ListSkipped,
    MeasureRepository,
    RemoveRepository,
    RepositoriesChanged,
)
from codetray.contract.search import PreviewFile
from codetray.contract.settings import (
    ChangeSettings,
    GetSettings,
    MarkHintSeen,
    RememberWindow,
    SettingsChanged,
    SettingsView,
    TrySettings,
)
from codetray.embedding.model import ModelChoice
from codetray.embedding.models import Models
from codetray.host.endpoint import EndpointServer, LiveEndpoint
from codetray.host.handlers import HostHandlers
from codetray.host.internal_events import ChunksAdded, IndexReplaced, InternalEvents, PortChosen, VectorsLost
from codetray.indexing.context import IndexResources
from codetray.indexing.indexer import Indexer
from codetray.jobs.registry import JobRegistry
from codetray.jobs.scheduler import Scheduler
from codetray.mcp.server.routes import Routes
from codetray.search.patterns.matcher import PATTERN_WORKERS
from codetray.service.activity import ActivityHandlers
from codetray.service.auto_index import AutoIndex
from codetray.service.builds import BuildHandlers
from codetray.service.checkouts import CheckoutHandlers
from codetray.service.comparisons import Comparisons
from codetray.service.details import DetailHandlers
from codetray.service.editors import EditorHandlers
from codetray.service.events import Events
from codetray.service.jobs import JobHandlers
from codetray.service.model import ModelHandlers
from codetray.service.questions import Questions
from codetray.service.repositories import RepositoryHandlers
from codetray.service.router import Handlers, Router
from codetray.service.rule_file import RuleFileHandlers
from codetray.service.settings import SettingsHandlers
from codetray.service.states import IndexStates
from codetray.storage import schema, segments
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
from codetray.upkeep.head_starts import HeadStarts
from codetray.upkeep.jobs import JobCoordinator
from codetray.upkeep.maintenance import Maintenance
from codetray.upkeep.pause_timer import PauseTimer
from codetray.upkeep.segments import SegmentUpkeep
from codetray.upkeep.settings import apply_settings
from codetray.upkeep.supervisor import Supervisor

# The command line cannot send these. It installs and removes the program in its own process.
_WINDOW_ONLY = {Install, SwitchToInstalled, Uninstall, MapCode, ListArrowLines, LookUpName}
_WINDOW_ONLY |= {DraftBan, AddRule, DraftFirstRules, CreateRuleFile}
_IN_PROCESS_ONLY = {RecordCall, *_WINDOW_ONLY}


class HostParts(NamedTuple):
    """The parts of a host that its owner starts or uses. None of them is started yet."""

    service: Router
    handlers: HostHandlers
    endpoint: LiveEndpoint
    server: EndpointServer
    resources: IndexResources
    pool: QThreadPool
    scheduler: Scheduler
    supervisor: Supervisor
    maintenance: Maintenance
    segment_upkeep: SegmentUpkeep


@dataclass(frozen=True)
class _Core:
    """The parts that hold and update the index, which the handlers share."""

    events: Events
    internal: InternalEvents
    catalog: Catalog
    resources: IndexResources
    jobs_database: Database
    priority_gate: PriorityGate
    pool: QThreadPool
    scheduler: Scheduler
    supervisor: Supervisor
    states: IndexStates


def wire(
    home: Home,
    settings: Settings,
    cleanup: ExitStack,
    *,
    headless: bool,
    log_secrets: list[str],
) -> HostParts:
    """Build a host's parts and connect them."""
    core = _core(home, settings, cleanup)
    cache, cursors = Cache(), Cursors()
    segment_files = SegmentFiles(segments.folder_of(core.resources.database))

    def free_memory() -> None:
        cache.forget()
        release_memory()

    maintenance = Maintenance(
        core.resources, core.scheduler, core.supervisor, core.catalog, cache, segment_files
    )
    cleanup.callback(maintenance.close)
    core.internal.subscribe(ChunksAdded, lambda event: maintenance.count_new_chunks(event.count))
    segment_upkeep = SegmentUpkeep(core.resources, core.scheduler, core.priority_gate)
    cleanup.callback(segment_upkeep.close)
    core.events.subscribe(segment_upkeep.on_event)

    endpoint = LiveEndpoint(home, settings.port, headless, log_secrets)
    editors = EditorHandlers(home, lambda: (endpoint.current.url, endpoint.current.token))
    host = HostHandlers(endpoint, editors, core.events)
    databases = core.jobs_database, core.resources.database
    jobs = JobHandlers(core.scheduler, core.supervisor, core.catalog, databases, core.events, core.resources)
    auto_index = AutoIndex(jobs)
    service = Router(
        {
            **auto_index.before(_questions(core, segment_files, cache, cursors, cleanup).handlers),
            **auto_index.before(_checkout_handlers(core, cursors, cleanup)),
            **_index_handlers(core, jobs, free_memory, cursors),
            **_host_handlers(core, host, editors, cleanup),
        },
        core.events,
    )

    routes = Routes(service, service.handlers.keys() - _IN_PROCESS_ONLY, home.sessions)
    cleanup.callback(routes.close)
    server = EndpointServer(home, endpoint, routes, host.announce_endpoint)
    cleanup.callback(server.close)
    core.internal.subscribe(PortChosen, lambda event: server.move(event.port))
    return HostParts(
        service,
        host,
        endpoint,
        server,
        core.resources,
        core.pool,
        core.scheduler,
        core.supervisor,
        maintenance,
        segment_upkeep,
    )


def _core(home: Home, settings: Settings, cleanup: ExitStack) -> _Core:
    events, internal = Events(), InternalEvents()
    pool = QThreadPool()
    pool.setMaxThreadCount(MAX_RUNNING_JOBS)
    cleanup.callback(pool.waitForDone, 5000)

    catalog = Catalog(home.repositories_file)
    index = Database(home.index_database, schema.INDEX, lambda: internal.publish(IndexReplaced()))
    cleanup.callback(index.close)
    jobs_database = Database(home.jobs_database, schema.JOBS)
    cleanup.callback(jobs_database.close)

    keys = Credentials(home)
    chroma = Chroma(
        home.chroma,
        index,
        Server.of(settings),
        partial(keys.get, "chroma_key"),
        lambda repo_id: internal.publish(VectorsLost(repo_id)),
    )
    cleanup.callback(chroma.close)
    workers = Workers(settings.workers, low_priority=True)
    cleanup.callback(workers.close)
    foreground_workers = Workers(1, low_priority=False)
    cleanup.callback(foreground_workers.close)
    models = Models(
        ModelChoice.of(settings),
        partial(keys.get, "model_key"),
        lambda state: events.publish(ModelChanged(state)),
    )
    resources = IndexResources(index, chroma, workers, foreground_workers, models, settings, home)

    priority_gate = PriorityGate()
    registry = JobRegistry(JobStore(jobs_database), events.publish)
    scheduler = Scheduler(registry, Indexer(resources, priority_gate), pool.start)
    cleanup.callback(scheduler.close)
    supervisor = Supervisor(
        resources,
        JobCoordinator(scheduler, catalog),
        HeadStarts(resources, scheduler, priority_gate),
        priority_gate,
        on_change=lambda: events.publish(RepositoriesChanged()),
        on_chunks_added=lambda count: internal.publish(ChunksAdded(count)),
    )
    cleanup.callback(supervisor.close)

    def on_event(event: Event) -> None:
        if isinstance(event, JobChanged) and (record := registry.get(event.job.job_id)):
            supervisor.job_changed(event.job, record.place)

    events.subscribe(on_event)
    internal.subscribe(IndexReplaced, lambda event: scheduler.interrupt())
    internal.subscribe(IndexReplaced, lambda event: supervisor.invalidate_all())
    internal.subscribe(VectorsLost, lambda event: supervisor.check_vectors(event.repo_id))

    states = IndexStates(index, scheduler, supervisor, resources.faults, lambda: resources.settings.paused)
    return _Core(
        events,
        internal,
        catalog,
        resources,
        jobs_database,
        priority_gate,
        pool,
        scheduler,
        supervisor,
        states,
    )


def _questions(
    core: _Core, segment_files: SegmentFiles, cache: Cache, cursors: Cursors, cleanup: ExitStack
) -> Questions:
    """Build what answers every question in `features`."""
    pattern_workers = Workers(PATTERN_WORKERS, low_priority=False)
    cleanup.callback(pattern_workers.close)
    index = core.resources
    resources = ReadResources(
        index.database, segment_files, index.chroma, index.models, cache, pattern_workers
    )
    return Questions(
        resources,
        core.catalog,
        core.states,
        Comparisons(core.resources),
        cursors,
        core.priority_gate,
        core.supervisor.notice,
    )


def _index_handlers(
    core: _Core, jobs: JobHandlers, free_memory: Callable[[], None], cursors: Cursors
) -> Handlers:
    """Route the requests about jobs, repositories and the model."""
    resources = core.resources
    repositories = RepositoryHandlers(
        core.catalog,
        core.states,
        core.scheduler,
        core.supervisor,
        resources,
        free_memory,
        core.events,
        cursors,
    )
    details = DetailHandlers(resources)
    model = ModelHandlers(resources.models)
    return {
        StartIndexing: jobs.start,
        GetJob: jobs.get,
        ListJobs: jobs.list,
        GetJobHistory: jobs.history,
        CancelJob: jobs.cancel,
        ListRepositories: repositories.list,
        FindRepository: repositories.find,
        DiscoverRepositories: repositories.discover,
        DescribeDirectory: repositories.describe_directory,
        RemoveRepository: repositories.remove,
        MeasureRepository: details.measure,
        ListSkipped: details.skipped,
        ListBranches: details.branches,
        PreviewFile: details.preview,
        AddRule: RuleFileHandlers(core.catalog).add,
        CreateRuleFile: RuleFileHandlers(core.catalog).create,
        GetModel: model.get,
        FetchModel: model.fetch,
    }


def _checkout_handlers(core: _Core, cursors: Cursors, cleanup: ExitStack) -> Handlers:
    """Route the requests that work on files rather than on the index."""
    worktrees = Worktrees(core.resources.home.worktrees, core.catalog, core.events.publish)
    cleanup.callback(worktrees.close)
    runs = Builds(core.events.publish)
    cleanup.callback(runs.close)
    checkouts = CheckoutHandlers(core.catalog, worktrees, cursors)
    builds = BuildHandlers(core.catalog, runs, worktrees, core.events)

    def on_event(event: Event) -> None:
        if isinstance(event, RepositoriesChanged):
            builds.stop_forbidden()
            worktrees.sweep_soon()

    cleanup.callback(core.events.subscribe(on_event))
    return {
        ListFiles: checkouts.list_files,
        ReadFile: checkouts.read_file,
        RunGit: checkouts.run_git,
        ListWorktrees: checkouts.list_worktrees,
        RemoveWorktree: checkouts.remove_worktree,
        Make: builds.make,
        AwaitBuild: builds.wait,
        StopBuild: builds.stop,
        ListBuilds: builds.every,
        AllowBuilds: builds.allow,
        GetToolchain: builds.toolchain,
    }


def _host_handlers(core: _Core, host: HostHandlers, editors: EditorHandlers, cleanup: ExitStack) -> Handlers:
    """Route the requests about the host itself, its settings, editors and the agents' activity."""

    def on_settings_changed(changed: Settings, view: SettingsView, new_keys: Collection[str]) -> None:
        apply_settings(core.resources, core.scheduler, core.supervisor, changed, new_keys)
        core.events.publish(SettingsChanged(view))

    settings = SettingsHandlers(
        core.resources.home, lambda port: core.internal.publish(PortChosen(port)), on_settings_changed
    )
    pause_timer = PauseTimer(lambda: core.resources.settings, settings.reload)
    cleanup.callback(pause_timer.close)
    core.events.subscribe(pause_timer.on_event)
    activity = ActivityHandlers(core.resources.home.activity_file, core.events)
    cleanup.callback(activity.save)
    return {
        GetEndpoint: host.get_endpoint,
        RotateToken: host.rotate_token,
        ShowWindow: host.show_window,
        Quit: host.quit,
        GetProgram: host.program,
        GetLicenses: host.licenses,
        Install: host.install,
        SwitchToInstalled: host.switch,
        Uninstall: host.uninstall,
        GetSettings: settings.get,
        ChangeSettings: settings.change,
        TrySettings: settings.try_out,
        MarkHintSeen: settings.mark_seen,
        RememberWindow: settings.remember_window,
        ListEditors: editors.every,
        ConnectEditor: editors.connect,
        DisconnectEditor: editors.disconnect,
        OpenInEditor: editors.open_file,
        RecordCall: activity.record,
        GetActivity: activity.list,
        ClearActivity: activity.clear,
    }

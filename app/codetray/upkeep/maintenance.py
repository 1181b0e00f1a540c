"""Checking the stores and freeing space: soon after the start, then every hour."""

import gc
import linecache
import logging
import threading
import time
from collections.abc import Callable

from codetray.analysis.cache import Cache
from codetray.analysis.segments.files import SegmentFiles
from codetray.contract.errors import BlockedError, CodetrayError, StoppedError
from codetray.contract.jobs import Status
from codetray.embedding.encoder import unload_models
from codetray.indexing.context import IndexResources
from codetray.indexing.mirror import delete_unused_stores, stores_in_use
from codetray.jobs.scheduler import Scheduler
from codetray.storage import garbage, snapshots, vectors
from codetray.storage.catalog import Catalog
from codetray.storage.reserve import top_up
from codetray.system.clock import ago
from codetray.system.memos import clear_memos
from codetray.system.platform import release_libraries, release_memory
from codetray.upkeep.supervisor import Supervisor

log = logging.getLogger(__name__)

_FIRST_SECONDS = 2.0
_EVERY_SECONDS = 3600.0
_FREE_MEMORY_SECONDS = 20.0
_UNUSED_SECONDS = 900.0
_SPARE_VECTORS = 2000
_ON_DEMAND_KEPT = 200


class Maintenance:
    """A thread that checks the stores and frees disk and memory."""

    def __init__(
        self,
        resources: IndexResources,
        scheduler: Scheduler,
        supervisor: Supervisor,
        catalog: Catalog,
        cache: Cache,
        segment_files: SegmentFiles,
    ) -> None:
        self._cache = cache
        self._segment_files = segment_files
        self._supervisor = supervisor
        self._resources = resources
        self._scheduler = scheduler
        self._catalog = catalog
        self._wake = threading.Event()
        self._closed = False
        self._new_chunks = 0
        self._job_ran_at = time.monotonic()
        self._is_at_rest = False
        self._thread = threading.Thread(target=self._run, name="maintenance", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(10)

    def count_new_chunks(self, chunks: int) -> None:
        """Count chunks that edits added, and bring the next round forward when there are many.

        Each edit leaves its old text behind.
        """
        self._new_chunks += chunks
        if self._new_chunks > garbage.SPARE_CHUNKS // 2:
            self._new_chunks = 0
            self._wake.set()

    def round(self) -> None:
        """Run every cleanup once."""
        self._supervisor.close_idle()
        self._scheduler.forget_finished(before=ago(garbage.KEEP_SECONDS))
        self._finish_removals()
        self._delete_old_snapshots()
        top_up(self._resources.home)
        garbage.collect(self._resources.database, self._check)
        self._renew_overgrown_stores()
        self._is_at_rest = False
        log.info("Cleaned up")

    def release_unused(self) -> None:
        """Let go of what nothing has needed for a while. Each part comes back when it is needed."""
        self._resources.chroma.release(_UNUSED_SECONDS)
        unload_models(_UNUSED_SECONDS)
        self._cache.forget(_UNUSED_SECONDS)
        self._segment_files.release_pages()
        linecache.clearcache()  # PySide reads the source of each module that is imported.
        if any(record.job.status is Status.RUNNING for record in self._scheduler.registry.active()):
            self._job_ran_at = time.monotonic()
        is_idle = time.monotonic() - self._job_ran_at >= _UNUSED_SECONDS and not self._cache.values(object)
        if is_idle and not self._is_at_rest:
            clear_memos()
            self._resources.database.free_page_caches()
            gc.collect()
            release_libraries()
        self._is_at_rest = is_idle
        release_memory()

    def _run(self) -> None:
        self._wake.wait(_FIRST_SECONDS)
        self._attempt(self._resources.database.verify)
        while not self._closed:
            self._attempt(self.round)
            for _ in range(round(_EVERY_SECONDS / _FREE_MEMORY_SECONDS)):
                if self._wake.wait(_FREE_MEMORY_SECONDS):
                    break
                self._attempt(self.release_unused)
            self._wake.clear()

    def _attempt(self, step: Callable[[], None]) -> None:
        try:
            self._check()
            step()
        except StoppedError:
            pass
        except Exception as error:
            log.warning(
                "Cleaning up failed: %s", error, exc_info=not isinstance(error, BlockedError | CodetrayError)
            )

    def _finish_removals(self) -> None:
        """Delete the index of each repository that is no longer registered.

        A crash can come between a repository leaving the list and its index going.
        """
        database = self._resources.database
        with database.read() as db:
            indexed = {snapshot.repo_id for snapshot in snapshots.every(db)}
        for repo_id in indexed - {one.repo_id for one in self._catalog.all}:
            with self._catalog.registration_lock(repo_id):
                if all(one.repo_id != repo_id for one in self._catalog.all):
                    with database.write() as db:
                        snapshots.delete_repository(db, repo_id)
        # While the model's id is unknown, a store that is half filled would look unused.
        if self._resources.models.current.id:
            delete_unused_stores(self._resources)

    def _delete_old_snapshots(self) -> None:
        """Delete branches and worktrees that nobody has asked about for a week, or the oldest of too many."""
        kept = {one.place.snapshot_id for one in self._catalog.all}
        kept |= {record.place.snapshot_id for record in self._scheduler.registry.active()}
        with self._resources.database.write() as db:
            on_demand = [snapshot for snapshot in snapshots.every(db) if snapshot.id not in kept]
            for age, snapshot in enumerate(sorted(on_demand, key=lambda one: -one.used_at)):
                unused_for = time.time() - snapshot.used_at
                if unused_for > (garbage.KEEP_SECONDS if age < _ON_DEMAND_KEPT else _EVERY_SECONDS):
                    snapshots.delete(db, snapshot.id)

    def _renew_overgrown_stores(self) -> None:
        """Refill each store that is over half outdated, since ChromaDB never frees a deleted vector."""
        chroma = self._resources.chroma
        for store in () if chroma.is_shared else stores_in_use(self._resources):
            with self._resources.database.read() as db:
                if (
                    vectors.count_mirrored(db, chroma.id_of(store))
                    > 2 * vectors.count_in_use(db, *store) + _SPARE_VECTORS
                ):
                    chroma.renew(store)

    def _check(self) -> None:
        if self._closed:
            raise StoppedError

"""An indexing job, from start to end."""

from contextlib import suppress
from functools import partial

from codetray.contract.errors import Code, PassingError
from codetray.contract.jobs import Job, JobRun
from codetray.indexing.context import IndexContext, IndexResources
from codetray.indexing.embed import Embedder
from codetray.indexing.faults import describe
from codetray.indexing.mirror import ensure_root_commit, mirror_files, mirror_snapshot
from codetray.indexing.progress import ProgressTracker
from codetray.indexing.sync import MAX_PASSES, SyncOutcome, abandon, sync
from codetray.storage import snapshots
from codetray.storage.catalog import Place
from codetray.storage.chroma.stores import ChromaError
from codetray.system.clock import seconds_of
from codetray.system.priority_gate import PriorityGate


class Indexer:
    """The scheduler's job runner. A job syncs a snapshot, and gives it its vectors before it is complete."""

    def __init__(self, resources: IndexResources, priority_gate: PriorityGate) -> None:
        self._resources = resources
        self._priority_gate = priority_gate

    def run(self, run: JobRun, place: Place) -> None:
        tracker = ProgressTracker(run)

        def check() -> None:
            run.check()
            tracker.withdraw_stale_estimate()
            self._resources.refuse_if_paused()
            self._priority_gate.give_way()

        redo_before = seconds_of(run.job.started_at or run.job.created_at) if run.force else 0
        context = IndexContext(self._resources, place, check, redo_before, job_id=run.job.job_id)

        def embed() -> None:
            tracker.flush()
            run.report(searchable=not context.faults())
            # These start only now, because getting them ready takes cores that parsing can use.
            self._resources.models.current.poll()
            self._resources.chroma.warm_up()
            _embed(context, run, tracker)

        one_sync = partial(
            sync, complete=True, on_scan=tracker.begin, on_batch=tracker.parsed, on_searchable=embed
        )
        try:
            while one_sync(context) is SyncOutcome.FAULTED:
                if faults := context.faults():  # They may have passed while the vectors were computed.
                    raise PassingError(Code.READ_ERROR, describe(faults))
        finally:
            if tracker.scanned:
                tracker.flush()
        tracker.finish()

    def abandon(self, job: Job, place: Place) -> None:
        self._resources.faults.forget(place.snapshot_id)
        abandon(self._resources.database, job, place)


def _embed(context: IndexContext, run: JobRun, tracker: ProgressTracker) -> None:
    """Compute the vectors that the snapshot lacks, and copy them into ChromaDB."""

    def waiting(share: float | None) -> None:
        context.check()
        tracker.waiting_for_model(share)

    embedder = Embedder(context, waiting)
    ensure_root_commit(context)
    for _ in range(MAX_PASSES):
        if not (files := embedder.files_left()):
            break
        # A repository's branches need mostly the same vectors, which two jobs at once would compute twice.
        run.take_turn()
        # A job that resumes counts on from where it was.
        done = tracker.embedded
        total = done + sum(file.chunk_count + 1 for file in files)
        tracker.embedding(done, total)
        for batch in embedder.embed(files):
            tracker.embedded += batch.computed
            done += sum(len(keys) for _, keys in batch.files)
            tracker.embedding(done, total)
            # The last stage copies whatever fails here, and says so if it cannot.
            with suppress(ChromaError):
                mirror_files(context, embedder.store, batch.files)
    mirror_snapshot(context, embedder.store, progress=tracker.mirroring)
    embedder.record_model()
    with context.write() as db:
        snapshots.touch_vectors(db, context.repo_id)

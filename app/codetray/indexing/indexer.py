"""An indexing job, from start to end."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from codetray.contract.errors import Code
from codetray.contract.jobs import Job, JobRun, Phase
from codetray.indexing.context import IndexContext, IndexResources
from codetray.indexing.embed import Embedding
from codetray.indexing.mirror import introduce, mirror_files, mirror_snapshot
from codetray.indexing.parse import parse_files
from codetray.indexing.progress import ProgressTracker
from codetray.indexing.scan import record, scan
from codetray.storage import snapshots
from codetray.storage.catalog import Place
from codetray.storage.chroma.stores import ChromaError
from codetray.system.clock import seconds_of
from codetray.system.priority_gate import PriorityGate

# Files that change under a pass are left for the next. One that never rests must not hold up the job.
_PASSES = 3


class Indexer:
    def __init__(self, resources: IndexResources, priority_gate: PriorityGate) -> None:
        self._resources = resources
        self._priority_gate = priority_gate
        self._turns: dict[int, threading.Lock] = defaultdict(threading.Lock)

    def run(self, run: JobRun, place: Place) -> None:
        def check() -> None:
            run.check()
            self._resources.refuse_if_paused()
            self._priority_gate.give_way()

        check()
        redo_before = seconds_of(run.job.started_at or run.job.created_at) if run.force else 0
        job = IndexContext(self._resources, place, check, redo_before, job_id=run.job.job_id)
        tracker = ProgressTracker(run)
        try:
            for _ in range(_PASSES):
                _parse(job, run, tracker)
                if not tracker.files_left:
                    break
            tracker.flush()
            run.report(searchable=True)
            # Only now, because getting these ready takes cores that parsing can use.
            self._resources.models.current.poll()
            self._resources.chroma.warm_up()
            with self._turn(job, run):
                _embed(job, tracker)
        finally:
            if tracker.scanned:
                tracker.flush()
        with self._resources.database.write() as db:
            snapshots.set_pending(db, job.snapshot_id, 0)
            snapshots.touch_vectors(db, job.repo_id)
            snapshots.mark_complete(db, job.snapshot_id)
        tracker.finish()

    def abandon(self, job: Job, place: Place) -> None:
        with self._resources.database.write() as db:
            snapshot = snapshots.get(db, place.snapshot_id)
            if job.error_type == Code.REPO_NOT_FOUND:
                return  # Nobody gave up on it: when its folder is back, it is followed as before.
            if job.started_at is None and snapshot and snapshot.complete and not snapshot.pending_files:
                return  # The index was whole, and the job never touched it.
            snapshots.ensure(db, place)
            snapshots.mark_abandoned(db, place.snapshot_id)

    @contextmanager
    def _turn(self, job: IndexContext, run: JobRun) -> Iterator[None]:
        """Two branches need mostly the same vectors, and side by side both would compute them."""
        turn = self._turns[job.repo_id]
        if not turn.acquire(blocking=False):
            run.report(phase=Phase.EMBEDDING, progress_message="Waiting for vectors from another job")
            while not turn.acquire(timeout=0.05):
                job.check()
        try:
            yield
        finally:
            turn.release()


def _parse(job: IndexContext, run: JobRun, tracker: ProgressTracker) -> None:
    found = scan(job)
    tracker.begin(len(found.unchanged) + len(found.changed), found.unchanged)
    record(job, found, tracker.files_left)
    run.report(branch=found.head.branch if found.head else None, searchable=not found.changed)

    done, total = 0, sum(_weight(entry.size) for entry in found.changed)
    tracker.parsing(done, total)
    for batch in parse_files(job, found.tree, found.changed):
        for entry, state, _ in batch:
            done += _weight(entry.size)
            if state is not None:
                tracker.add(entry.path, state)
        with job.resources.database.write() as db:
            snapshots.set_pending(db, job.snapshot_id, tracker.files_left)
        tracker.parsing(done, total)


def _embed(job: IndexContext, tracker: ProgressTracker) -> None:
    def waiting(share: float | None) -> None:
        job.check()
        tracker.waiting_for_model(share)

    embedding = Embedding(job, waiting)
    introduce(job)
    for _ in range(_PASSES):
        if not (files := embedding.files_left()):
            break
        # A job that resumes counts on from where it was.
        done = tracker.embedded
        total = done + sum(file.chunk_count + 1 for file in files)
        tracker.embedding(done, total)
        for batch in embedding.embed(files):
            tracker.embedded += batch.computed
            done += sum(len(keys) for _, keys in batch.files)
            tracker.embedding(done, total)
            # The last stage copies whatever fails here, and says so if it cannot.
            with suppress(ChromaError):
                mirror_files(job, embedding.store, batch.files)
    mirror_snapshot(job, embedding.store, progress=tracker.mirroring)
    embedding.take_over()


def _weight(size: int) -> int:
    """A file costs a little even when empty, and a huge one is skipped unread."""
    return 1000 + min(size, 1_000_000)

"""A job's counts, percentage and time left."""

import time
from collections.abc import Mapping, Sequence

from codetray.contract.jobs import MAX_SKIPPED_LISTED, JobRun, Phase, SkippedFile
from codetray.contract.phrases import count
from codetray.indexing.parse import PublishedFile
from codetray.indexing.scan import ScanResult
from codetray.indexing.time_left import TimeLeft
from codetray.repos.names import printable
from codetray.storage.snapshots import FileState
from codetray.system.clock import seconds_of

_REPORT_SECONDS = 0.1
# Each phase has a stretch of the bar in proportion to the time that it usually takes.
_PERCENTAGES = {Phase.SCANNING: (0, 1), Phase.PARSING: (1, 12), Phase.EMBEDDING: (12, 100)}


class ProgressTracker:
    """Counts a job's files and vectors, and reports its progress.

    Counts come from the snapshot rather than from memory, so they are right after a restart too.
    """

    def __init__(self, run: JobRun) -> None:
        self._run = run
        self._started = seconds_of(run.began_at)
        self._reported = 0.0
        self._time_left = TimeLeft()
        self._phase = run.job.phase
        self._skipped: dict[str, str] = {}
        self._cut_by_lines: dict[str, str] = {}
        self.scanned = self.indexed = self.reused = self.chunks = 0
        self._bytes_done = self._bytes_total = 0
        self.embedded = run.job.chunks_embedded

    def begin(self, found: ScanResult) -> None:
        """Start counting afresh from a scan."""
        self.scanned = len(found.unchanged) + len(found.changed)
        self.indexed = self.reused = self.chunks = 0
        self._time_left = TimeLeft()
        self._skipped.clear()
        self._cut_by_lines.clear()
        for path, state in found.unchanged.items():
            self._count(path, state)
        self._bytes_done, self._bytes_total = 0, sum(_weight(entry.size) for entry in found.changed)
        searchable = not found.changed and not found.tree.unlisted
        self._run.report(branch=found.head.branch if found.head else None, searchable=searchable)
        self._report_parsing()

    def parsed(self, batch: Sequence[PublishedFile]) -> None:
        for file in batch:
            self._bytes_done += _weight(file.entry.size)
            if file.state is not None:
                self._count(file.entry.path, file.state)
        self._report_parsing()

    def embedding(self, done: int, total: int) -> None:
        """Report that `done` of `total` vectors are computed."""
        self._time_left.note(time.monotonic(), done, self.embedded, total)
        self._report(Phase.EMBEDDING, f"Computing vectors: {done:,} of {total:,}", done, total)

    def withdraw_stale_estimate(self) -> None:
        """Stop giving a time left if the work has stalled. Nothing else is reported while it has."""
        is_given = self._run.job.estimated_time_remaining_seconds is not None
        if is_given and self._time_left.at(time.monotonic()) is None:
            self._run.report(estimated_time_remaining_seconds=None)

    def waiting_for_model(self, share: float | None) -> None:
        message = "Loading the model" if share is None else f"Downloading the model: {share:.0%}"
        if message != self._run.job.progress_message:
            self._run.report(progress_message=message)

    def mirroring(self, done: int, total: int) -> None:
        self._time_left = TimeLeft()
        self._report(Phase.EMBEDDING, f"Storing vectors in ChromaDB: {done:,} of {total:,}", 0, 0)

    def finish(self) -> None:
        counts = [f"{count(self.indexed, 'file')} indexed"]
        counts += [f"{self.reused:,} reused"] * bool(self.reused)
        counts += [f"{len(self._skipped):,} skipped"] * bool(self._skipped)
        self.flush()
        self._run.report(progress_message=", ".join(counts))

    def flush(self) -> None:
        self._run.report(
            files_scanned=self.scanned,
            files_indexed=self.indexed,
            files_reused=self.reused,
            files_skipped=len(self._skipped),
            skipped=_first(self._skipped),
            cut_by_lines=_first(self._cut_by_lines),
            chunks_created=self.chunks,
            chunks_embedded=self.embedded,
        )

    def _count(self, path: str, state: FileState) -> None:
        if state.cut_by_lines:
            self._cut_by_lines[path] = state.cut_by_lines
        if state.skipped is not None:
            self._skipped[path] = state.skipped
        elif state.parsed_at >= self._started:
            self.indexed += 1
            self.chunks += state.chunk_count
        else:
            self.reused += 1

    def _report_parsing(self) -> None:
        files_done = self.indexed + self.reused + len(self._skipped)
        message = f"Parsing files: {files_done:,} of {self.scanned:,}"
        self._report(Phase.PARSING, message, self._bytes_done, self._bytes_total)

    def _report(self, phase: Phase, message: str, done: int, total: int) -> None:
        if phase is not self._phase:
            self._phase, self._reported = phase, 0.0
        if time.monotonic() - self._reported < _REPORT_SECONDS:
            return
        self._reported = time.monotonic()
        low, high = _PERCENTAGES[phase]
        self.flush()
        self._run.report(
            phase=phase,
            progress_message=message,
            progress_percentage=low + (high - low) * done // max(total, 1),
            estimated_time_remaining_seconds=self._time_left.at(self._reported),
        )


def _weight(size: int) -> int:
    """Return a file's cost in bytes. An empty file costs a little, and a huge one is skipped unread."""
    return 1000 + min(size, 1_000_000)


def _first(reasons: Mapping[str, str]) -> tuple[SkippedFile, ...]:
    return tuple(SkippedFile(printable(path), reasons[path]) for path in sorted(reasons)[:MAX_SKIPPED_LISTED])

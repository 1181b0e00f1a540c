"""A job's counts, percentage and time left."""

import time
from collections import deque
from collections.abc import Mapping, Sequence

from codetray.contract.jobs import MAX_SKIPPED_LISTED, JobRun, Phase, SkippedFile
from codetray.contract.phrases import count
from codetray.indexing.parse import PublishedFile
from codetray.indexing.scan import ScanResult
from codetray.repos.names import printable
from codetray.storage.snapshots import FileState
from codetray.system.clock import seconds_of

_REPORT_SECONDS = 0.1
# Each phase has a stretch of the bar in proportion to the time that it usually takes.
_PERCENTAGES = {Phase.SCANNING: (0, 1), Phase.PARSING: (1, 12), Phase.EMBEDDING: (12, 100)}
# Until embedding has a rate of its own, its time is estimated from the rate of parsing.
_EMBEDDING_PER_PARSING = 8


class ProgressTracker:
    """Counts a job's files and vectors, and reports its progress.

    Counts come from the snapshot rather than from memory, so they are right after a restart too.
    """

    def __init__(self, run: JobRun) -> None:
        self._run = run
        self._started = seconds_of(run.began_at)
        self._reported = 0.0
        self._rate = _RateEstimator()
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
        self._report(Phase.EMBEDDING, f"Computing vectors: {done:,} of {total:,}", done, total)

    def waiting_for_model(self, share: float | None) -> None:
        message = "Loading the model" if share is None else f"Downloading the model: {share:.0%}"
        if message != self._run.job.progress_message:
            self._run.report(progress_message=message)

    def mirroring(self, done: int, total: int) -> None:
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
        done, total = self._bytes_done, self._bytes_total
        self._report(Phase.PARSING, message, done, total, afterwards=total * _EMBEDDING_PER_PARSING)

    def _report(self, phase: Phase, message: str, done: int, total: int, afterwards: int = 0) -> None:
        if phase is not self._phase:
            self._phase, self._rate, self._reported = phase, _RateEstimator(), 0.0
        seconds = self._rate.seconds_for(done, total - done + afterwards) if total else None
        if time.monotonic() - self._reported < _REPORT_SECONDS:
            return
        self._reported = time.monotonic()
        low, high = _PERCENTAGES[phase]
        self.flush()
        self._run.report(
            phase=phase,
            progress_message=message,
            progress_percentage=low + (high - low) * done // max(total, 1),
            estimated_time_remaining_seconds=seconds,
        )


def _weight(size: int) -> int:
    """Return a file's cost in bytes. An empty file costs a little, and a huge one is skipped unread."""
    return 1000 + min(size, 1_000_000)


def _first(reasons: Mapping[str, str]) -> tuple[SkippedFile, ...]:
    return tuple(SkippedFile(printable(path), reasons[path]) for path in sorted(reasons)[:MAX_SKIPPED_LISTED])


class _RateEstimator:
    """Estimates the time left from the recent rate of work, which changes as other jobs come and go."""

    _WINDOW_SECONDS = 15.0
    _ENOUGH_SECONDS = 0.3

    def __init__(self) -> None:
        self._samples: deque[tuple[float, int]] = deque()

    def seconds_for(self, done: int, left: int) -> int | None:
        now = time.monotonic()
        # The wait for the first result is the workers starting up, which says nothing about the rest.
        if len(self._samples) == 1 and self._samples[0][1] == 0:
            self._samples.clear()
        self._samples.append((now, done))
        while len(self._samples) > 2 and now - self._samples[0][0] > self._WINDOW_SECONDS:
            self._samples.popleft()
        then, done_then = self._samples[0]
        if now - then < self._ENOUGH_SECONDS or done <= done_then:
            return None
        return max(round(left * (now - then) / (done - done_then)), 1)

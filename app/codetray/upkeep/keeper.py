"""Following every registered folder."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from codetray.contract.jobs import Job
from codetray.indexing.context import Machinery, Pass
from codetray.repos.watching import system_watcher
from codetray.storage.snapshots import FileState
from codetray.upkeep.chores import Chores
from codetray.upkeep.follower import Follower, Lag
from codetray.upkeep.jobs import Jobs, will_scan
from codetray.upkeep.vectors import VectorUpkeep

# An agent searches right after it saves. A short wait gives it the new text instead of a warning.
_PATIENCE = 0.5


class Keeper:
    def __init__(
        self, machinery: Machinery, jobs: Jobs, chores: Chores, on_change: Callable[[], None]
    ) -> None:
        self._machinery = machinery
        self._jobs = jobs
        self._chores = chores
        self._on_change = on_change
        self._watcher = system_watcher()
        self._vectors = VectorUpkeep(jobs, on_change)
        self._followers: dict[str, Follower] = {}
        self._scanning: set[str] = set()
        machinery.chroma.on_trouble = self._refill_store

    def start(self) -> None:
        """Catch up with all that happened while no host ran."""
        for path in {one.path for one in self._jobs.catalog.all}:
            self._add(path)
            self._machinery.model.poll()  # So that the first search need not wait for it.
        self.distrust_everything()

    def close(self) -> None:
        followers = list(self._followers.values())
        for follower in followers:
            follower.inbox.close()
        for follower in followers:
            follower.close()
        self._vectors.close()
        self._watcher.close()

    def follow(self, path: str) -> None:
        """For a folder whose first job has just been started."""
        if path not in self._followers:
            self._add(path).inbox.double_check()

    def unfollow(self, path: str) -> None:
        if follower := self._followers.pop(path, None):
            follower.close()
            self._vectors.release(Path(path))

    def distrust_everything(self) -> None:
        for follower in list(self._followers.values()):
            follower.inbox.notice(None)
            self._vectors.request(follower.work, [""])

    def lags(self, paths: Iterable[str]) -> dict[str, Lag]:
        self._watcher.drain()
        deadline = time.monotonic() + _PATIENCE
        followers = {path: self._followers.get(path) for path in paths}
        return {
            path: one.lag(deadline - time.monotonic()) if one else Lag() for path, one in followers.items()
        }

    def notice(self, root: Path, path: str) -> None:
        """A change that was found some other way than by a watch."""
        if follower := self._followers.get(str(root)):
            follower.inbox.notice(path)

    def job_changed(self, job: Job) -> None:
        if will_scan(job):
            self._scanning.add(job.job_id)
        elif job.job_id in self._scanning or not job.status.active:
            self._scanning.discard(job.job_id)
            if follower := self._followers.get(job.repo_path):
                follower.look_again()
                if not job.status.active:
                    self._vectors.request(follower.work, [""])

    def _add(self, path: str) -> Follower:
        self._followers[path] = Follower(
            Path(path), self._machinery, self._watcher, self._jobs, self._updated
        )
        return self._followers[path]

    def _updated(self, work: Pass, published: dict[str, FileState]) -> None:
        if published:
            self._vectors.request(work, published)
            self._chores.count_new_chunks(sum(state.chunk_count for state in published.values()))
        self._on_change()

    def _refill_store(self, repo_id: int) -> None:
        for follower in list(self._followers.values()):
            if follower.work.repo_id == repo_id:
                self._vectors.request(follower.work, [""])

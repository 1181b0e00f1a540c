"""How fast each running job reads its files, worked out from its successive reports."""

from collections import deque
from typing import NamedTuple

from codetray.contract.jobs import Job, Phase, Status
from codetray.contract.phrases import count

_WINDOW_SECONDS = 10
_ENOUGH_SECONDS = 1


class _Sample(NamedTuple):
    at: float
    done: int


class JobRates:
    def __init__(self) -> None:
        self._samples: dict[str, deque[_Sample]] = {}

    def note(self, job: Job, now: float) -> None:
        if job.status is not Status.RUNNING or job.phase is not Phase.PARSING:
            self._samples.pop(job.job_id, None)
            return
        done = job.files_indexed + job.files_reused + job.files_skipped
        samples = self._samples.setdefault(job.job_id, deque())
        samples.append(_Sample(now, done))
        while now - samples[0].at > _WINDOW_SECONDS:
            samples.popleft()

    def of(self, job: Job) -> str | None:
        """Return a job's speed as text, or None until there are enough samples."""
        if not (samples := self._samples.get(job.job_id)):
            return None
        first, last = samples[0], samples[-1]
        if last.at - first.at < _ENOUGH_SECONDS or last.done <= first.done:
            return None
        rate = max(round((last.done - first.done) / (last.at - first.at)), 1)
        return f"{count(rate, 'file')}/s"

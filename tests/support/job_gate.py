"""A gate that holds indexing at a chosen stage, so that a test can act on a job without racing it.

The gate stands in front of the worker pool that jobs use. Whatever passes is done by the real workers.
Its state is a folder that the test and the host share. Run as a script, this is `codetray` with a gate.
"""

import os
import sys
import threading
import time
import uuid
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path

from codetray.system.workers import Workers

STAGES = ("parsing", "embedding")
# A job reports its progress at most ten times a second, and each permitted batch should show in it.
_SECONDS_PER_PERMIT = 0.12


class JobGate:
    """The test's side of a gate, which is open at first."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def hold(self, *stages, in_workers=False):
        """Hold every further batch of these stages.

        With `in_workers` a held batch occupies its worker, as a long one would, and only `open` lets it go.
        """
        assert set(stages) <= set(STAGES)
        for stage in stages:
            (self.folder / (f"{stage}-in-workers" if in_workers else stage)).touch()

    def allow(self, batches=1):
        """Let this many held batches through, one at a time. A batch is at most 64 files or 64 vectors."""
        for _ in range(batches):
            (self.folder / f"permit-{uuid.uuid4()}").touch()

    def permits(self):
        """Return the permits that no batch has used yet."""
        return list(self.folder.glob("permit-*"))

    def open(self):
        for path in list(self.folder.iterdir()):
            path.unlink(missing_ok=True)


class GatedSubmit:
    """The host's side of a gate, which replaces `Workers.submit`."""

    def __init__(self, gate):
        self._gate = gate
        self._submit = Workers.submit
        self._held = []
        self._closed = threading.Event()
        threading.Thread(target=self._release_batches, name="job gate", daemon=True).start()

    def __get__(self, workers, _):
        return lambda *task: self._submit_or_hold(workers, *task)

    def close(self):
        self._closed.set()

    def _submit_or_hold(self, workers, priority, function, *arguments):
        # The other pool parses saved files, and segments are no job's work.
        if workers._low_priority and function.__name__ != "write_segment":
            stage = "embedding" if function.__name__ == "embed" else "parsing"
            if (marker := self._gate.folder / f"{stage}-in-workers").exists():
                return self._submit(workers, priority, _call_once_gone, marker, function, *arguments)
            if (marker := self._gate.folder / stage).exists():
                self._held.append((marker, future := Future(), (workers, priority, function, *arguments)))
                return future
        return self._submit(workers, priority, function, *arguments)

    def _release_batches(self):
        permitted = None
        while True:
            waiting, is_busy = list(self._held), permitted and not permitted.done()
            if self._closed.wait(_SECONDS_PER_PERMIT):
                return
            permits = [] if is_busy else self._gate.permits()[:1]
            for batch in waiting:
                marker, future, task = batch
                if marker.exists() and not future.cancelled():
                    if not permits:
                        continue
                    permits.pop().unlink(missing_ok=True)
                    permitted = future
                self._held.remove(batch)
                if not future.cancelled():
                    _forward(self._submit(*task), future)


def _forward(source, target):
    """Give `target` the outcome of `source`."""

    def finish(_):
        with suppress(InvalidStateError):  # The job has cancelled it meanwhile.
            if source.cancelled():
                target.cancel()
            elif error := source.exception():
                target.set_exception(error)
            else:
                target.set_result(source.result())

    source.add_done_callback(finish)


def _call_once_gone(marker, function, *arguments):
    while marker.exists():
        time.sleep(0.05)
    return function(*arguments)


if __name__ == "__main__":
    from codetray.main import main

    Workers.submit = GatedSubmit(JobGate(os.environ["JOB_GATE"]))
    sys.exit(main())

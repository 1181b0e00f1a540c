"""Builds, each on a thread of its own. Those of one checkout or branch take turns; others run at once."""

import logging
import shlex
import threading
import time
import uuid
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from codetray.checkouts.running import installed, running
from codetray.checkouts.transcript import Transcript
from codetray.contract.base import Event
from codetray.contract.builds import Build, BuildReport, BuildsChanged, BuildStatus
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.phrases import duration
from codetray.storage.catalog import Registration
from codetray.system.clock import timestamp

log = logging.getLogger(__name__)

TIME_LIMIT_SECONDS = 30 * 60.0
MAX_ACTIVE = 16
_FINISHED_KEPT = 50
_POLL_SECONDS = 0.1
_CLOSING_SECONDS = 5.0


class BuildSite(NamedTuple):
    """The place where a build runs.

    Builds with the same `key` run one at a time. `enter` gives the folder, and a branch's commit.
    """

    registration: Registration
    branch: str | None
    key: Hashable
    enter: Callable[[], AbstractContextManager[tuple[Path, str | None]]]


class BuildRun:
    """The live state and output of one build."""

    def __init__(self, site: BuildSite, build: Build) -> None:
        self.site = site
        self.build = build
        self.transcript = Transcript()
        self.started: float | None = None
        self.stop_reason: str | None = None
        self.ended = threading.Event()

    def describe(self) -> Build:
        build = replace(self.build, last_line=self.transcript.last_line)
        return replace(build, seconds=self.seconds) if build.status.active else build

    def report(self) -> BuildReport:
        return BuildReport(self.describe(), *self.transcript.read())

    @property
    def seconds(self) -> float:
        return 0.0 if self.started is None else round(time.monotonic() - self.started, 1)


class Builds:
    """Starts, queues and stops builds, and keeps the latest finished ones."""

    def __init__(self, publish: Callable[[Event], None]) -> None:
        self._publish = publish
        self._changed = threading.Condition()
        self._runs: dict[str, BuildRun] = {}  # The oldest comes first.
        self._closed = False

    @property
    def runs(self) -> list[BuildRun]:
        with self._changed:
            return list(self._runs.values())

    def start(self, site: BuildSite, arguments: list[str], client: str | None) -> BuildRun:
        command = [installed("make"), *arguments]
        command_line = shlex.join(["make", *arguments])
        run = BuildRun(
            site,
            Build(str(uuid.uuid4()), site.registration.name, site.branch, command_line, client, timestamp()),
        )
        with self._changed:
            if self._closed:
                raise CodetrayError(Code.HOST_UNAVAILABLE, "Codetray is quitting.")
            if len(self._active()) >= MAX_ACTIVE:
                message = f"{MAX_ACTIVE} builds are running or waiting already. Wait for one to end."
                raise CodetrayError(Code.LIMIT_EXCEEDED, message)
            for old in [one for one in self._runs.values() if one.ended.is_set()][:-_FINISHED_KEPT]:
                del self._runs[old.build.run_id]
            self._runs[run.build.run_id] = run
        self._publish(BuildsChanged())
        threading.Thread(target=self._execute, args=(run, command), name="build", daemon=True).start()
        return run

    def stop(self, run: BuildRun, reason: str) -> None:
        """Ask a build to stop, and return at once. `run.ended` is set when it has stopped."""
        with self._changed:
            run.stop_reason = run.stop_reason or reason
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for run in self._active():
                self.stop(run, "Stopped, because Codetray quit.")
            self._changed.wait_for(lambda: not self._active(), _CLOSING_SECONDS)

    def _active(self) -> list[BuildRun]:
        return [run for run in self._runs.values() if not run.ended.is_set()]

    def _is_next(self, run: BuildRun) -> bool:
        return run is next(one for one in self._active() if one.site.key == run.site.key)

    def _execute(self, run: BuildRun, command: list[str]) -> None:
        exit_code = problem = None
        try:
            with self._changed:
                self._changed.wait_for(lambda: run.stop_reason or self._is_next(run))
            if not run.stop_reason:
                exit_code = self._make(run, command)
        except CodetrayError as error:
            problem = error.message
        except Exception as error:
            log.exception("A build failed to run")
            problem = f"Codetray failed unexpectedly ({type(error).__name__}: {error}). See its log."
        if exit_code is None and problem is None:
            status, problem = BuildStatus.STOPPED, run.stop_reason
        else:
            status = BuildStatus.SUCCEEDED if exit_code == 0 else BuildStatus.FAILED
        run.build = replace(
            run.build, status=status, exit_code=exit_code, message=problem, seconds=run.seconds
        )
        with self._changed:
            run.ended.set()
            self._changed.notify_all()
        self._publish(BuildsChanged())

    def _make(self, run: BuildRun, command: list[str]) -> int | None:
        """Run make and return its exit code, or None if it was stopped."""
        with run.site.enter() as (folder, commit):
            if run.stop_reason:  # Making a worktree takes a while.
                return None
            with running(command, folder, run.transcript) as group:
                run.started = time.monotonic()
                run.build = replace(run.build, status=BuildStatus.RUNNING, commit=commit)
                self._publish(BuildsChanged())
                while not group.wait(_POLL_SECONDS):
                    if run.seconds > TIME_LIMIT_SECONDS:
                        self.stop(run, f"Stopped at the time limit of {duration(TIME_LIMIT_SECONDS)}.")
                    if run.stop_reason:
                        return None
            return group.exit_code

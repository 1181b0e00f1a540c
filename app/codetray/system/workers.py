"""Worker processes. They start on demand and exit when idle."""

import heapq
import itertools
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, TypeVar

from codetray.system.child import Child

T = TypeVar("T")

_IDLE_SECONDS = 20.0
_TASK_SECONDS = 120.0


class WorkerTask(NamedTuple):
    """A call for a worker. `queued_at` is a time of `time.monotonic`."""

    priority: int
    order: int
    future: Future[Any]
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    queued_at: float


class Workers:
    """A pool of worker processes.

    Unlike a `ProcessPoolExecutor`, a crash fails one task, not the pool, and tasks have priorities.
    """

    def __init__(self, size: int, *, low_priority: bool) -> None:
        """Make a pool of up to `size` processes. `size` may be changed at any time."""
        self.size = size
        self._low_priority = low_priority
        self._changed = threading.Condition()
        self._queue: list[WorkerTask] = []
        self._unfinished: dict[Future[Any], WorkerTask] = {}
        self._order = itertools.count()
        self._children: set[Child] = set()
        self._threads = 0
        self._idle = 0
        self._closed = False

    def submit(self, priority: int, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Queue a call, and return its future, which fails with `ChildError`. Lower numbers go first."""
        future: Future[T] = Future()
        with self._changed:
            if self._closed:
                future.cancel()
                return future
            task = WorkerTask(priority, next(self._order), future, function, arguments, time.monotonic())
            self._unfinished[future] = task
            future.add_done_callback(self._unfinished.pop)
            heapq.heappush(self._queue, task)
            if len(self._queue) > self._idle and self._threads < self.size:
                self._threads += 1
                threading.Thread(target=self._run_tasks, name="worker", daemon=True).start()
            self._changed.notify()
        return future

    def unfinished(self, future: Future[Any]) -> WorkerTask | None:
        """Return the task behind a future, if it is queued or running in this pool."""
        return self._unfinished.get(future)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for task in self._queue:
                task.future.cancel()
            self._queue.clear()
            for child in self._children:
                child.kill()
            self._changed.notify_all()

    def _run_tasks(self) -> None:
        """Run tasks in one child process until the work runs out.

        A process never gives back what the tasks of one priority have loaded, such as grammars or a model.
        It is therefore replaced when those have stopped coming.
        """
        child: Child | None = None
        last_run: dict[int, float] = {}
        while task := self._next_task():
            if not task.future.set_running_or_notify_cancel():
                continue
            try:
                now = last_run[task.priority] = time.monotonic()
                if child is None or not child.alive or now - min(last_run.values()) > _IDLE_SECONDS:
                    child, last_run = self._replace(child), {task.priority: now}
                task.future.set_result(child.call(task.function, *task.arguments, timeout=_TASK_SECONDS))
            except Exception as error:
                task.future.set_exception(error)
        if child is not None:
            with self._changed:
                self._children.discard(child)
            child.stop()

    def _next_task(self) -> WorkerTask | None:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._queue or self._closed, _IDLE_SECONDS)
            self._idle -= 1
            if self._queue and self._threads <= self.size:
                return heapq.heappop(self._queue)
            self._threads -= 1
            self._changed.notify()
            return None

    def _replace(self, old: Child | None) -> Child:
        if old is not None:
            old.stop()
        child = Child("worker", low_priority=self._low_priority)
        with self._changed:
            self._children = self._children - {old} | {child}
            if self._closed:
                child.kill()
        return child

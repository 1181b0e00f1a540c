"""A worker does not keep what tasks that no longer come have loaded."""

import os
from contextlib import closing
from types import SimpleNamespace

from codetray.system import workers
from codetray.system.workers import Workers


def test_a_worker_is_replaced_once_the_tasks_of_a_priority_have_stopped(monkeypatch):
    with closing(Workers(1, low_priority=True)) as pool:

        def worker_at(seconds, priority):
            monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=lambda: seconds))
            return pool.submit(priority, os.getpid).result(60)

        first = worker_at(0, priority=0)
        assert [worker_at(15, 1), worker_at(30, 0), worker_at(45, 1)] == [first] * 3
        second = worker_at(60, 1)
        assert second != first
        assert worker_at(90, 1) == second

"""The scheduler does nothing slow under its lock. What its jobs do here is a script."""

import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from codetray.contract.errors import Code, CodetrayError
from codetray.jobs.registry import JobRegistry
from codetray.jobs.scheduler import Scheduler
from codetray.storage import schema
from codetray.storage.catalog import Place
from codetray.storage.database import Database
from codetray.storage.jobs import JobStore
from tests.concurrency.gates import DEADLINE, Barrier, in_background, without_blocking


class Scripted:
    """A scheduler whose jobs run only when the test calls them, and then fail."""

    def __init__(self, database, on_abandon=lambda: None, on_event=lambda event: None):
        self.tasks, self.abandoned, self.on_abandon = [], [], on_abandon
        self.scheduler = Scheduler(JobRegistry(JobStore(database), on_event), self, self.tasks.append)
        self.scheduler.start()

    def run(self, run, place):
        run.check()
        raise CodetrayError(Code.GIT_ERROR, "It failed.")

    def abandon(self, job, place):
        self.on_abandon()
        self.abandoned.append((job.job_id, job.status))

    def submit(self, path, project="p"):
        return self.scheduler.submit(Place(1, Path(path)), path, project, None, force=False)[0]

    def status(self, job):
        return self.scheduler.registry.get(job.job_id).job.status

    def close(self):
        while self.tasks:
            self.tasks.pop()()
        self.scheduler.close()


@pytest.fixture
def scripted(tmp_path):
    with ExitStack() as stack:
        database = stack.enter_context(closing(Database(tmp_path / "jobs.db", schema.JOBS)))
        yield lambda **script: stack.enter_context(closing(Scripted(database, **script)))


@pytest.mark.parametrize(
    ("was", "ending"), [("pending", "cancelled"), ("running", "cancelled"), ("running", "failed")]
)
def test_a_start_does_not_wait_while_another_jobs_index_is_marked(scripted, was, ending):
    with Barrier() as marking:
        jobs = scripted(on_abandon=marking.hold)
        job = jobs.submit("a")
        if was == "pending":
            job = jobs.submit("a", "another project")
            ended = in_background(jobs.scheduler.cancel, job.job_id, 0)
        else:
            if ending == "cancelled":
                jobs.scheduler.cancel(job.job_id, 0)
            ended = in_background(jobs.tasks.pop())
        marking.wait_until_reached()
        assert without_blocking(jobs.submit, "b").status == "running"
        assert jobs.status(job) == was  # Nobody sees it end before its index is marked.
    ended.result(DEADLINE)
    assert (jobs.status(job), jobs.abandoned) == (ending, [(job.job_id, ending)])


def test_no_job_starts_on_a_folder_whose_index_is_being_marked(scripted):
    with Barrier() as marking:
        jobs = scripted()
        jobs.submit("a")
        cancelled, waiting = jobs.submit("a", "q"), jobs.submit("a", "r")
        jobs.on_abandon = marking.hold
        cancelling = in_background(jobs.scheduler.cancel, cancelled.job_id, 0)
        marking.wait_until_reached()
        jobs.on_abandon = lambda: None
        without_blocking(jobs.tasks.pop())
        assert (jobs.status(cancelled), jobs.status(waiting)) == ("pending", "pending")
    cancelling.result(DEADLINE)
    assert (jobs.status(cancelled), jobs.status(waiting)) == ("cancelled", "running")


def test_a_crash_before_the_index_is_marked_is_made_good_at_the_next_start(scripted):
    with Barrier() as marking:
        crashed = scripted(on_abandon=marking.hold)
        crashed.submit("a")
        job = crashed.submit("a", "another project")
        cancelling = in_background(crashed.scheduler.cancel, job.job_id, 0)
        marking.wait_until_reached()
        restarted = scripted()
        assert (restarted.status(job), restarted.abandoned) == ("cancelled", [(job.job_id, "cancelled")])
    cancelling.result(DEADLINE)


def test_a_slow_listener_holds_up_no_other_start_and_hears_everything_in_order(scripted):
    heard, done = [], threading.Event()

    def listen(event):
        listening.hold()
        heard.append((event.job.repo_path, event.job.status))
        if len(heard) == 4:
            done.set()

    with Barrier() as listening:
        jobs = scripted(on_event=listen)
        in_background(jobs.submit, "a")
        listening.wait_until_reached()
        assert without_blocking(jobs.submit, "b").status == "running"
    assert done.wait(DEADLINE)
    assert heard == [("a", "pending"), ("a", "running"), ("b", "pending"), ("b", "running")]

"""`kill -9` at random moments, for the test of a few and the soak of many."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from tests.support.builds import has_ended
from tests.support.stored import Stored
from tests.support.waiting import eventually

VICTIMS = ("host", "worker", "chroma")


@dataclass
class Record:
    kills: dict = field(default_factory=lambda: dict.fromkeys(VICTIMS, 0))
    orphan_seconds: list = field(default_factory=list)
    resume_seconds: list = field(default_factory=list)


def index_with_kills(app, folders, victims, choose, record, orphan_timeout, gate=None):
    """Index the folders, killing each of `victims` in turn until the jobs or the victims run out.

    With a `gate` that holds the jobs, they advance by a few batches between kills instead of a few seconds.
    """
    agent = app.start().agent()
    ids = [agent.start(folder) for folder in folders]
    highest = dict.fromkeys(ids, 0)

    def unfinished():
        jobs = agent.call("list_background_jobs")["jobs"][::-1]
        assert [job["job_id"] for job in jobs] == ids
        for job in jobs:
            assert job["status"] not in ("failed", "cancelled"), job
            assert job["progress_percentage"] >= highest[job["job_id"]], "progress went back"
            highest[job["job_id"]] = job["progress_percentage"]
        return [job for job in jobs if job["status"] != "completed"]

    def advance():
        if gate:
            gate.allow(2)
            eventually(lambda: not gate.permits() or not unfinished())
        time.sleep(choose.uniform(0, 0.3) if gate else choose.uniform(0.05, 3))

    for victim in victims:
        target = eventually(lambda victim=victim: advance() or _find(app, victim, choose) or not unfinished())
        if not unfinished():
            break
        record.kills[victim] += 1
        if victim != "host":
            with suppress(psutil.NoSuchProcess):
                target.kill()
            continue
        children, stored = app.children(), Stored(app.home).work()
        app.process.kill()
        killed = time.monotonic()
        eventually(lambda children=children: all(map(has_ended, children)), orphan_timeout)
        record.orphan_seconds.append(time.monotonic() - killed)
        app.kill()

        restarted = time.monotonic()
        agent = app.start().agent()
        statuses = [job["status"] for job in unfinished()]
        record.resume_seconds.append(time.monotonic() - restarted)
        assert statuses[:3] == ["running"] * len(statuses[:3])
        assert set(statuses[3:]) <= {"pending"}
        assert all(old <= new for old, new in zip(stored, Stored(app.home).work(), strict=True)), (
            "work was redone"
        )
    if gate:
        gate.open()
    eventually(lambda: not unfinished(), timeout=600)


def assert_same_index(app, reference_home, folders):
    """Compare the index with a reference. This quits the host, so that its ChromaDB stores can be opened."""
    stored, expected = Stored(app.home), Stored(reference_home)
    for folder in folders:
        assert stored.everything(folder) == expected.everything(folder)
        eventually(lambda folder=folder: stored.mirrored_keys(folder) == expected.vector_keys(folder))
    app.quit()
    for folder in folders:
        assert stored.chroma_keys(folder) == expected.vector_keys(folder)


def _find(app, victim, choose):
    if victim == "host":
        return app.process
    found = app.workers() if victim == "worker" else list(filter(is_chroma, app.children()))
    return choose.choice(found) if found else None


def is_chroma(process):
    try:
        return any(file.path.endswith("chroma.lock") for file in process.open_files())
    except psutil.Error:
        return False

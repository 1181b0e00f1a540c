"""Work on one repository holds up no request about another, and a question keeps to its timeout."""

import pytest

from codetray.contract.jobs import GetJob, StartIndexing
from codetray.contract.repos import RemoveRepository
from codetray.contract.settings import ChangeSettings
from codetray.indexing import sync
from codetray.jobs.scheduler import Scheduler
from codetray.repos import refs
from codetray.storage import snapshots
from codetray.storage.catalog import Catalog, Place
from codetray.upkeep.supervisor import Target
from tests.concurrency.gates import DEADLINE, Barrier, in_background, without_blocking
from tests.support.patience import CATCH_UP
from tests.support.repos import git
from tests.support.stored import Stored
from tests.support.waiting import eventually


def start(host, folder):
    return host.service.command(StartIndexing(str(folder)))


def index(host, folder):
    job_id = start(host, folder).job_id
    eventually(lambda: host.service.query(GetJob(job_id)).status == "completed")


def pause(host):
    """Keep every job active, at no cost."""
    host.service.command(ChangeSettings(paused=True))


@pytest.mark.parametrize(("owner", "step"), [(Scheduler, "cancel"), (snapshots, "delete")])
def test_a_start_does_not_wait_for_the_removal_of_another_repository(
    host, make_repo, monkeypatch, owner, step
):
    leaving, other = make_repo({}, "leaving"), make_repo({}, "other")
    pause(host)
    start(host, leaving)
    with Barrier() as barrier:
        monkeypatch.setattr(owner, step, barrier.before(getattr(owner, step)))
        removal = in_background(host.service.command, RemoveRepository(str(leaving)))
        barrier.wait_until_reached()
        assert without_blocking(start, host, other).job_id
    assert removal.result(DEADLINE).name == "leaving"


def test_a_start_does_not_wait_while_maintenance_finishes_a_removal(host, make_repo, monkeypatch):
    other = make_repo({}, "other")
    pause(host)
    with Barrier() as barrier:
        monkeypatch.setattr(snapshots, "delete_repository", barrier.before(snapshots.delete_repository))
        with host.parts.resources.database.write() as db:  # A crash in a removal leaves such a row.
            db.execute("INSERT INTO snapshots (id, repo_id, generation, used_at) VALUES (1, 1, 1, 9e9)")
        cleaning = in_background(host.parts.maintenance.round)
        barrier.wait_until_reached()
        assert without_blocking(start, host, other).job_id
    cleaning.result(DEADLINE)
    assert Stored(host.home.data).rows("SELECT id FROM snapshots WHERE repo_id = 1") == []


@pytest.fixture
def branches(host, make_repo):
    """Three branches of an indexed repository that nobody has asked about."""
    folder = make_repo({})
    git(folder, "commit", "--allow-empty", "--message", "Start")
    index(host, folder)
    (registration,) = Catalog(host.home.repositories_file).all
    targets = []
    for name in ("one", "two", "three"):
        git(folder, "branch", name)
        ref = refs.resolve(folder, name)
        targets.append(Target(registration, Place(registration.repo_id, folder, ref.name), ref.commit))
    return targets


def test_a_question_about_branches_does_not_outwait_its_timeout_for_the_writer(host, branches):
    lags = host.parts.supervisor.lags
    with host.parts.resources.database.write():
        assert [lag.stale for lag in without_blocking(lags, branches, 0.05)] == [True] * 3
    eventually(lambda: not any(lag.stale for lag in lags(branches)))


def test_a_question_does_not_outwait_its_timeout_for_another_on_the_same_branch(host, branches, monkeypatch):
    monkeypatch.setattr(CATCH_UP, 10 * DEADLINE)
    lags = host.parts.supervisor.lags
    with Barrier() as scanning:
        monkeypatch.setattr(sync, "scan", scanning.before(sync.scan))
        first = in_background(lags, branches[:1], 10 * DEADLINE)
        scanning.wait_until_reached()
        assert without_blocking(lags, branches[:1], 0.05)[0].stale
    assert not first.result(DEADLINE)[0].stale

"""Branches of partial clones, and of repositories that git refuses."""

import os

import pytest

from tests.support.repos import SHOP, generated, git, on_branch
from tests.support.waiting import eventually

FILES = generated("feature", 8, functions=1)


@pytest.fixture
def origin(make_repo):
    folder = make_repo(SHOP, "origin")
    on_branch(folder, "feature", FILES | {"web/feature.ts": "export const feature = 1;\n"})
    git(folder, "config", "uploadpack.allowFilter", "true")
    git(folder, "config", "uploadpack.allowAnySHA1InWant", "true")
    return folder


def clone(origin, kind):
    git(origin.parent, "clone", f"--filter={kind}", origin.as_uri(), "clone")
    return origin.parent / "clone"


def packs(folder):
    return len(list((folder / ".git/objects/pack").glob("*.pack")))


@pytest.mark.parametrize(("kind", "fetches"), [("blob:none", 1), ("tree:0", 2)])
def test_a_job_fetches_what_a_branch_lacks_all_at_once(shared_app, origin, kind, fetches):
    agent, folder = shared_app.agent(), clone(origin, kind)
    agent.index(folder)
    before, refs = packs(folder), git(folder, "for-each-ref")
    where = {"repo": str(folder), "branch": "feature", "mode": "text"}

    index = agent.search('"""feature', **where)["index"]
    assert index["state"] == "partial"
    assert agent.wait(index["job_id"])["files_skipped"] == 0
    assert set(agent.paths('"""feature', **where)) == set(FILES)
    assert (packs(folder), git(folder, "for-each-ref")) == (before + fetches, refs)
    assert not (folder / ".git/FETCH_HEAD").exists()


def test_only_the_registered_folder_is_fetched(shared_app, origin):
    folder = clone(origin, "blob:none")
    assert shared_app.agent().index(folder / "web", branch="feature")["files_scanned"] == 2
    assert git(folder, "rev-list", "--objects", "--missing=print", "origin/feature").count("?") == len(FILES)


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_offline_the_cause_is_named_and_the_job_goes_on_later(shared_app, origin, kind):
    agent, folder = shared_app.agent(), clone(origin, kind)
    away = origin.rename(origin.with_name("away"))
    job = agent.wait(agent.start(folder, branch="feature"), lambda job: job["status"] == "blocked")
    assert "partial clone cannot download it from origin" in job["error_message"]
    assert "does not appear to be a git repository" in job["error_message"]
    eventually(
        lambda: "cannot download" in str(agent.search("x", repo=str(folder), branch="feature")["notices"])
    )
    away.rename(origin)
    assert agent.wait(job["job_id"])["files_skipped"] == 0


def test_a_refusal_is_named_and_its_end_is_noticed(app, make_repo, tmp_path):
    mine, theirs = make_repo(SHOP, "mine"), make_repo(SHOP, "theirs")
    config = tmp_path / "gitconfig"
    config.write_text(f"[safe]\ndirectory = {mine}\n")
    agent = app.start(GIT_TEST_ASSUME_DIFFERENT_OWNER="1", GIT_CONFIG_GLOBAL=os.fspath(config)).agent()
    agent.index(mine)
    agent.index(theirs)

    assert (
        "safe.directory" in agent.error("search_code", query="tax", repo="theirs", branch="main")["message"]
    )
    notices = agent.search("tax", branch="main", mode="text")["notices"]
    assert any("theirs was not searched" in one and "safe.directory" in one for one in notices)

    assert [one["kind"] for one in agent.settled("theirs")["warnings"]] == ["git"]
    config.write_text("[safe]\ndirectory = *\n")
    eventually(lambda: not agent.settled("theirs")["warnings"])

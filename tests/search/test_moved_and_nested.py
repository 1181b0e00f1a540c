"""Which repository a call means after a folder has moved, or when one clone lies inside another."""

import shutil

import pytest

from codetray.system.shell import typed_path
from tests.support.repos import SHOP, git, git_repo, write
from tests.support.stored import Stored
from tests.support.systems import (
    needs_symlinks,
)

START = "start_indexing_background"
OUTER, INNER = {"outer.py": "def outer(): ...\n"}, {"src/inner.py": "def inner(): ...\n"}


@pytest.fixture
def agent(shared_app, tmp_path):
    return shared_app.agent(tmp_path.name)


@pytest.mark.parametrize(
    ("make", "leaves_a_link"),
    [(git_repo, False), (write, False), pytest.param(write, True, marks=needs_symlinks)],
)
def test_a_moved_folder_replaces_its_old_path(shared_app, agent, tmp_path, make, leaves_a_link):
    old = make(tmp_path / "old/shop", SHOP)
    agent.index(old)
    agent.index(old)  # A file that was read just after it was written has no stamp yet.
    work = Stored(shared_app.home).work()
    new = old.rename(write(tmp_path / "new", {}) / "shop")
    if leaves_a_link:
        old.symlink_to(new, target_is_directory=True)

    started = agent.call(START, repo_path=str(new))
    assert f"moved here from {old}" in started["message"]
    agent.wait(started["job_id"])
    assert [one["path"] for one in agent.repositories()] == [str(new)]
    for arguments in ({"repo": "shop"}, {}):
        found = agent.search("def hash_password", mode="text", **arguments)
        assert ([one["repo_path"] for one in found["results"]], found["index"]["state"]) == (
            [str(new)],
            "ready",
        )
    assert Stored(shared_app.home).work()[0] <= work[0]


def test_a_renamed_folder_keeps_what_the_user_chose(shared_app, agent, tmp_path):
    old = git_repo(tmp_path / "shop", SHOP)
    agent.index(old, name="Till")
    shared_app.json("allow-builds", str(old))
    indexed = shared_app.run("index", old.rename(tmp_path / "store"), "--project", tmp_path.name)
    assert f"moved here from {old}" in indexed.stderr
    assert [(one["name"], one["builds_allowed"]) for one in agent.repositories()] == [("Till", True)]


def test_a_copy_takes_the_name_but_the_missing_folder_stays(shared_app, agent, tmp_path):
    old = git_repo(tmp_path / "drive/shop", SHOP)
    agent.index(old)
    shared_app.json("allow-builds", str(old))
    new = shutil.copytree(old, tmp_path / "shop")
    old.parent.rename(tmp_path / "unplugged")

    started = agent.call(START, repo_path=str(new))
    assert f"codetray remove {typed_path(str(old))}" in started["message"]
    agent.wait(started["job_id"])
    assert {one["path"]: one["builds_allowed"] for one in agent.repositories()} == {
        str(old): True,
        str(new): False,
    }
    assert agent.search("password", repo="shop")["results"][0]["repo_path"] == str(new)
    assert agent.call("find_symbols", name="Invoice")["index"]["state"] == "ready"
    assert agent.search("password", repo=str(old))["index"]["state"] == "unavailable"
    # A removal by name could be meant for either.
    assert f"{old} (missing)" in shared_app.run("remove", "shop", "--yes", "--project", tmp_path.name).stderr


@pytest.mark.parametrize(
    ("make", "ignore_file", "pattern"),
    [
        (git_repo, ".gitignore", "libs/"),
        (git_repo, ".git/info/exclude", "clone"),
        (git_repo, ".codetrayignore", "/libs/clone"),
        (write, ".gitignore", "clone/"),
    ],
)
def test_a_clone_that_its_parent_ignores_is_not_taken_for_the_parent(
    shared_app, agent, tmp_path, make, ignore_file, pattern
):
    parent = write(make(tmp_path / "parent", OUTER), {ignore_file: pattern})
    clone = git_repo(parent / "libs/clone", INNER)
    agent.index(parent)

    errors = [
        agent.error("search_code", query="inner", repo=str(clone)),
        agent.error("find_symbols", name="inner", repo=str(clone / "src/inner.py")),
        agent.error("git", args="log", repo=str(clone / "src")),
    ]
    assert agent.call("set_working_directory", directory=str(clone))["repo"] is None
    for error in (*errors, agent.error("find_symbols", name="inner")):
        assert error["code"] == "REPO_NOT_FOUND"
        assert f"{clone} is a repository of its own, which parent ignores" in error["message"]
    assert agent.search("inner", mode="text")["notices"] == [
        "libs/clone is ignored or empty, so this answer covers only the rest of parent."
    ]
    assert "a repository of its own" in shared_app.run("symbols", "inner", cwd=clone).stderr
    assert "inner" in agent.call("read_file", path=str(clone / "src/inner.py"))["content"]

    agent.index(clone)
    assert agent.paths("inner", mode="text", repo=str(clone)) == ["src/inner.py"]


def test_a_path_stands_for_the_parent_unless_it_is_in_an_ignored_clone(agent, tmp_path):
    parent = git_repo(tmp_path / "parent", OUTER | {".gitignore": "build/\nlibs/\n"})
    git(parent, "submodule", "add", "--force", str(git_repo(tmp_path / "module", INNER)), "libs/module")
    git_repo(parent / "clone", INNER)
    write(parent, {"build/out.txt": ""})
    agent.index(parent)
    for folder in ("clone/src", "libs/module", "build"):
        found = agent.paths("def inner", mode="text", repo=str(parent / folder))
        assert found == ["clone/src/inner.py", "libs/module/src/inner.py"]
    for path, notices in {"clone/src": 0, "libs": 0, "outer.py": 0, "build": 1, "build/out.txt": 1}.items():
        assert len(agent.call("find_symbols", name="outer", repo=str(parent / path))["notices"]) == notices

"""`ls`, `read_file` and `git` through the real host, in the checkout and in hidden worktrees."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from codetray.contract.activity import GetActivity
from codetray.contract.checkouts import ListWorktrees
from codetray.remote.client import Remote
from codetray.system.filesystem import delete_folder
from codetray.system.home import Home
from tests.support.builds import checkout_state, makefile_repo, put_on_branch
from tests.support.repos import commit, git, git_repo, write
from tests.support.systems import LINUX, needs_locks, needs_symlinks, python_program
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def agent(shared_app):
    return shared_app.agent()


@pytest.fixture
def repo(agent, tmp_path):
    root = makefile_repo(tmp_path / "shop")
    agent.start(root)
    write(root, {"name.txt": "edited\n"})
    before = checkout_state(root)
    yield root
    assert checkout_state(root) == before


def hidden(root):
    listed = git(root, "worktree", "list", "--porcelain").splitlines()
    paths = [Path(line.removeprefix("worktree ")) for line in listed if line.startswith("worktree ")]
    return [path for path in paths if "@" in path.name]


def name_on(agent, root, branch):
    return agent.call("read_file", repo=str(root), path="name.txt", branch=branch)["content"]


def test_a_branch_is_read_in_a_detached_worktree_that_follows_it(shared_app, agent, repo):
    assert name_on(agent, repo, None) == "edited"
    assert hidden(repo) == []
    assert "extra.py" in agent.call("ls", repo=str(repo), branch="feature")["output"]
    [top] = hidden(repo)
    assert (top.name, top.is_relative_to(shared_app.home)) == (".shop@feature", True)
    assert git(top, "branch", "--show-current") == ""

    write(top, {"built.o": "output", "Makefile": "scribbled"})
    tip = put_on_branch(repo, "feature", {"name.txt": "moved\n"})
    read = agent.call("read_file", path=str(repo / "name.txt"), branch="feature")
    assert (read["content"], read["source"]["commit"]) == ("moved", tip)
    assert agent.call("git", repo=str(repo), args="log -1", branch="feature")["output"].startswith(
        f"commit {tip}"
    )
    assert git(top, "status", "--short") == "?? built.o"

    ask = Remote(Home.at(shared_app.home)).query
    [listed] = [one for one in ask(ListWorktrees()).worktrees if one.path == str(top)]
    assert (listed.branch, listed.commit, listed.size_bytes > 0) == ("feature", tip, True)
    asked, was_read, *_ = ask(GetActivity()).calls
    assert (asked.about, asked.repo_path) == ("feature · log -1", str(repo))
    assert was_read.files == ("shop/name.txt",)


def test_names_that_look_alike_are_different_worktrees(agent, repo, tmp_path):
    branches = ["a/b", "a-b", "a+b", *["A-B"] * LINUX, "x" * 60 + "1", "x" * 60 + "2"]
    for branch in branches:
        put_on_branch(repo, branch, {"name.txt": branch})
    git(repo, "tag", "a-b", "feature")
    namesake = git_repo(tmp_path / "other/shop", {"name.txt": "namesake"})
    git(namesake, "branch", "a-b")
    agent.start(namesake)
    expected = {(repo, branch): branch for branch in branches}
    expected |= {(repo, "refs/tags/a-b"): "feature", (namesake, "a-b"): "namesake"}

    with ThreadPoolExecutor(16) as pool:
        calls = [*expected] * 3
        assert list(pool.map(lambda call: name_on(agent, *call), calls)) == [expected[call] for call in calls]
    assert len({str(path).casefold() for path in hidden(repo) + hidden(namesake)}) == len(expected)


def test_no_hook_or_filter_runs(agent, tmp_path):
    root, ran = makefile_repo(tmp_path / "hooked"), tmp_path / "ran"
    put_on_branch(root, "feature", {".gitattributes": "*.txt filter=spy\n*.py filter=a=b\n"})
    for hook in ("post-checkout", "reference-transaction", "post-index-change"):
        spy = python_program(root / ".git/hooks" / hook, f"open({str(ran)!r}, 'w').close()").as_posix()
    git(root, "config", "filter.spy.smudge", spy)
    git(root, "config", "filter.a=b.smudge", spy)
    git(root, "config", "filter.spy.required", "true")
    agent.start(root)
    assert name_on(agent, root, "feature") == name_on(agent, root, "feature") == "feature"
    assert not ran.exists()


def test_a_damaged_worktree_is_repaired(agent, repo):
    def git_folder(top):
        return Path(git(top, "rev-parse", "--absolute-git-dir"))

    assert name_on(agent, repo, "feature") == "feature"
    for damage in (
        lambda top: (top / "name.txt").unlink(),
        lambda top: (top / ".git").unlink(),
        lambda top: (top / ".git").unlink() or write(top, {".git": f"gitdir: {repo}/.git\n"}),
        lambda top: (git_folder(top) / "index.lock").touch(),
        lambda top: delete_folder(git_folder(top)),
        lambda top: delete_folder(top),
        lambda top: delete_folder(top.parent),
    ):
        damage(*hidden(repo))
        assert name_on(agent, repo, "feature") == "feature"
    assert len(hidden(repo)) == 1


@needs_locks
def test_a_file_that_is_held_open_costs_no_build_outputs(agent, repo):
    name_on(agent, repo, "feature")
    [top] = hidden(repo)
    write(top, {"built.o": "output"})
    put_on_branch(repo, "feature", {"name.txt": "moved\n"})
    with (top / "name.txt").open():
        assert "name.txt" in agent.error("ls", repo=str(repo), branch="feature")["message"]
    assert (name_on(agent, repo, "feature"), (top / "built.o").exists()) == ("moved", True)


def test_idle_and_orphaned_ones_go_but_the_users_own_stay(shared_app, agent, repo, tmp_path):
    unplugged = tmp_path / "unplugged"
    git(repo, "worktree", "add", "--detach", str(unplugged))
    delete_folder(unplugged)
    name_on(agent, repo, "feature")
    [idle] = hidden(repo)
    os.utime(idle.with_name("worktree.json"), (time.time() - 8 * 86_400,) * 2)
    name_on(agent, repo, "main")
    eventually(lambda: not idle.parent.exists())
    [top] = hidden(repo)

    write(top, {"cache/read-only/file": ""})
    (top / "cache/read-only").chmod(0o500)
    shared_app.json("remove", repo, "--yes")
    eventually(lambda: not top.parent.exists())
    assert hidden(repo) == []
    assert unplugged.as_posix() in git(repo, "worktree", "list")


@needs_symlinks
def test_a_registered_subfolder_is_all_that_a_branch_shows(agent, tmp_path):
    root = git_repo(tmp_path / "mono", {"app/name.txt": "app", "private.txt": "not registered"})
    git(root, "switch", "--create", "linked")
    delete_folder(root / "app")
    (root / "app").symlink_to(tmp_path)
    commit(root)
    git(root, "switch", "main")
    agent.start(root / "app")

    assert name_on(agent, root / "app", "main") == "app"
    agent.error("read_file", repo=str(root / "app"), path="../private.txt", branch="main")
    assert agent.error("ls", repo=str(root / "app"), branch="linked")["code"] == "FILE_NOT_FOUND"


def test_fetch_brings_a_branch_that_is_not_here_yet(agent, tmp_path):
    origin = makefile_repo(tmp_path / "origin")
    git(tmp_path, "clone", "origin", "clone")
    agent.start(clone := tmp_path / "clone")
    for content in ("new", "newer"):
        put_on_branch(origin, "later", {"name.txt": content})
        assert agent.call("git", repo=str(clone), args="fetch", branch="origin/later")["exit_code"] == 0
        assert name_on(agent, clone, "origin/later") == content


def test_refusals_make_no_worktree(agent, repo):
    assert agent.error("ls")["message"] == "Missing required argument: repo"
    assert agent.error("ls", repo=str(repo), branch="--orphan")["code"] == "VALIDATION_ERROR"
    assert "Did you mean feature?" in agent.error("ls", repo=str(repo), branch="featur")["message"]
    assert hidden(repo) == []


def test_long_answers_are_cut_and_say_how_to_go_on(agent, tmp_path):
    lines = [f"línea {number}" for number in range(1, 4001)]
    many = {f"many/{'n' * 100}{number}.png": b"\0" for number in range(200)}
    root = git_repo(
        tmp_path / "long", {"long.txt": "\n".join(lines), "wide.txt": "é" * 30_000 + "\nend", **many}
    )
    agent.start(root)

    def cut(tool, **arguments):
        result = agent.raw(tool, repo=str(root), **arguments)
        text, fields = result.content[0].text, result.structured_content
        assert max(len(text), len(json.dumps(fields))) < 16_000
        assert (fields["cut"] or "") in text
        return fields

    read, start = [], 1
    while start:
        page = cut("read_file", path="long.txt", start_line=start)
        read += page["content"].split("\n")
        start = page["next_start_line"]
        assert not start or f"start_line={start}" in page["cut"]
    assert read == lines
    assert "start_line=2" in cut("read_file", path="wide.txt")["cut"]
    assert cut("ls", args="many")["cut"]
    assert (shown := cut("git", args="show"))["cut"], shown


def test_the_command_line_indexes_and_searches_a_branch(shared_app, agent, repo):
    assert shared_app.json("index", repo, "--branch", "feature")["branch"] == "feature"
    assert (
        "[shop@feature]"
        in shared_app.run("search", "only_here", "--repo", repo, "--branch", "feature").stdout
    )
    found = agent.raw("search_code", query="only_here", repo=str(repo), branch="feature")
    assert "[shop@feature] extra.py" in found.content[0].text


@needs_symlinks
def test_a_worktree_of_the_users_that_has_become_a_loop_of_links_is_passed_over(agent, repo, tmp_path):
    own = tmp_path / "own"
    git(repo, "worktree", "add", "--detach", str(own))
    delete_folder(own)
    own.symlink_to(own)
    assert "extra.py" in agent.call("ls", repo=str(repo), branch="feature")["output"]

"""Branches, tags, commits and worktrees are answered from one index, with no set-up."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from codetray.contract.repos import RemoveRepository
from codetray.contract.search import SearchCode
from codetray.system.filesystem import delete_folder
from tests.support.agent import Agent
from tests.support.patience import CATCH_UP
from tests.support.repos import SHOP, commit, generated, git, git_repo, on_branch, write
from tests.support.stored import Stored
from tests.support.systems import (
    HAS_SYMLINKS,
    WINE,
    symlinks,
)
from tests.support.waiting import eventually

REFUND = {
    "shop/billing/refund.py": 'def refund_order(order):\n    """Give the customer their money back."""\n'
}


@pytest.fixture
def shop(shared_app, make_repo):
    folder = make_repo(SHOP)
    on_branch(folder, "team/refunds", REFUND, delete=["web/cart.ts"])
    shared_app.agent().index(folder)
    return folder


@pytest.fixture(scope="module")
def agent(shared_app):
    return shared_app.agent()


def exact(agent, query, folder, **arguments):
    return agent.paths(query, repo=str(folder), mode="text", **arguments)


def test_a_branch_a_tag_a_commit_and_a_remote_branch_need_no_set_up(agent, shop):
    tip = git(shop, "rev-parse", "team/refunds")
    git(shop, "tag", "--annotate", "--message", "One", "v1", tip)
    git(shop, "update-ref", "refs/remotes/origin/theirs", tip)
    for name in ("team/refunds", "v1", tip, tip[:8], "origin/theirs", "theirs", "refs/heads/team/refunds"):
        found = agent.search("refund_order", repo=str(shop), branch=name)
        assert found["index"].items() >= {"state": "ready", "commit": tip, "job_id": None}.items()
        assert found["results"][0]["content"] == REFUND["shop/billing/refund.py"].rstrip()
        assert exact(agent, "addToCart", shop, branch=name) == []
    assert (
        exact(agent, "refund_order", shop)
        == exact(agent, "refund_order", shop, branch="team/refunds~1")
        == []
    )
    assert git(shop, "status", "--short", "--branch") == "## main"


def test_an_absolute_path_in_the_checkout_means_the_same_on_a_branch(agent, shop):
    where = {"repo": str(shop), "branch": "team/refunds"}
    assert agent.call("ls", args=f"'{shop}'/shop/billing/r*", **where)["output"] == "shop/billing/refund.py\n"
    assert "refund.py" in agent.call("git", args="git show --stat", **where)["output"]


def test_a_branch_is_what_was_committed(agent, shop):
    write(shop, {"draft.py": "draft = 1\n"})
    assert (exact(agent, "draft", shop), exact(agent, "draft", shop, branch="main")) == (["draft.py"], [])


@pytest.mark.parametrize(
    "name", ["--all", "main:README.md", "a b", "main..x", "main@{1}", "x\nmain", ":/Change"]
)
def test_what_is_no_name_is_refused(agent, shop, name):
    assert agent.error("search_code", query="a", repo=str(shop), branch=name)["code"] == "VALIDATION_ERROR"


def test_an_unknown_branch_gets_a_suggestion(agent, shop):
    error = agent.error("search_code", query="a", repo=str(shop), branch="team/refund")
    assert (error["code"], error["details"]["choices"]) == ("GIT_ERROR", ["team/refunds"])


def test_only_unseen_content_is_parsed_and_embedded(shared_app, agent, shop):
    parses, vectors = Stored(shared_app.home).work()
    on_branch(shop, "new", {"unseen.py": "def never_seen_before():\n    pass\n"})
    question = {"query": "never seen before", "repo": str(shop), "branch": "new", "mode": "semantic"}
    eventually(lambda: len(Stored(shared_app.home).work()[1] - vectors) == 2 or not agent.search(**question))
    eventually(lambda: agent.paths(**question)[0] == "unseen.py")
    now_parses, now_vectors = Stored(shared_app.home).work()
    assert (len(now_parses - parses), len(now_vectors - vectors)) == (1, 2)


def test_a_branch_that_moves_is_followed(agent, shop):
    assert exact(agent, "money back", shop, branch="team/refunds")
    on_branch(shop, "team/refunds", {"shop/billing/refund.py": "def store_credit():\n    pass\n"})
    assert exact(agent, "money back", shop, branch="team/refunds") == []
    assert exact(agent, "store_credit", shop, branch="team/refunds") == ["shop/billing/refund.py"]


def test_a_branch_leaves_out_what_a_checkout_would(agent, shop, tmp_path):
    library = git_repo(tmp_path / "library", {"lib.py": "marker = 1\n"})
    git(shop, "submodule", "add", str(library), "library")
    write(
        shop,
        {
            ".env": "marker=1",
            "private/notes.py": "marker = 2\n",
            "wide.py": "marker = 3\r\n".encode("utf-16"),
        },
    )
    symlinks(shop, {"inside.py": "wide.py", "secret.py": ".env", "outside.py": library / "lib.py"})
    commit(shop)
    write(shop, {".codetrayignore": "private/\n"})
    expected = [*["inside.py"] * HAS_SYMLINKS, "library/lib.py", "wide.py"]
    assert exact(agent, "marker", shop, branch="main") == expected
    assert exact(agent, "marker", shop) == expected


@pytest.mark.parametrize("where", ["../elsewhere", ".worktrees/nested"])
def test_a_worktree_is_answered_with_its_own_edits(agent, shop, where):
    git(shop, "worktree", "add", where, "team/refunds")
    worktree = (shop / where).resolve()
    write(worktree, {"draft.py": "draft = 1\n"})
    found = agent.search("draft", repo=str(worktree / "shop/billing"), mode="text")
    assert [(one["repo_path"], one["file_path"]) for one in found["results"]] == [(str(worktree), "draft.py")]
    assert found["index"]["state"] == "ready"
    assert exact(agent, "addToCart", worktree) == []

    write(worktree, {"later.py": "draft = 2\n"})
    assert exact(agent, "draft", worktree) == ["draft.py", "later.py"]
    assert exact(agent, "draft", shop) == exact(agent, "refund_order", shop) == []

    git(shop, "worktree", "remove", "--force", where)
    for tool, arguments in (("search_code", {"query": "a"}), ("make", {})):
        assert agent.error(tool, repo=str(worktree), **arguments)["code"] == "REPO_NOT_FOUND"


def test_a_registered_subfolder_is_the_same_subfolder_of_a_branch_or_worktree(agent, make_repo, tmp_path):
    folder = make_repo(SHOP)
    on_branch(folder, "refunds", REFUND)
    git(folder, "worktree", "add", tmp_path / "other", "refunds")
    agent.index(folder / "shop")
    assert exact(agent, "refund_order", folder / "shop", branch="refunds") == ["billing/refund.py"]
    assert exact(agent, "refund_order", tmp_path / "other/shop/auth") == ["billing/refund.py"]
    assert agent.error("search_code", query="a", repo=str(tmp_path / "other/web"))["code"] == "REPO_NOT_FOUND"


def test_a_registered_worktree_shares_the_store_and_repeats_no_result(shared_app, make_repo, tmp_path):
    agent, folder = shared_app.agent(project="shared"), make_repo(SHOP)
    agent.index(folder)
    git(folder, "worktree", "add", tmp_path / "twin")
    stores = set((shared_app.home / "chroma").iterdir())
    shared_app.json("allow-builds", folder)
    job = agent.index(tmp_path / "twin")
    assert [one["builds_allowed"] for one in agent.repositories()] == [True, True]
    assert (job["files_reused"], job["files_indexed"], job["chunks_embedded"]) == (len(SHOP), 0, 0)
    assert set((shared_app.home / "chroma").iterdir()) == stores
    assert agent.paths("addToCart", mode="text") == ["web/cart.ts"]

    shared_app.json("remove", folder, "--yes")
    found = agent.search("outgoing email", mode="semantic")
    assert (found["results"][0]["repo"], found["index"]["semantic"]) == ("twin", True)


def test_an_agent_that_works_in_a_worktree_gets_that_worktree(shared_app, make_repo, tmp_path):
    agent, folder = shared_app.agent(project="working"), make_repo(SHOP)
    agent.index(folder)
    git(folder, "worktree", "add", tmp_path / "mine")
    write(tmp_path / "mine", REFUND)
    assert agent.call("set_working_directory", directory=str(tmp_path / "mine"))["repo"] == "repo"
    assert agent.paths("refund_order", mode="text") == list(REFUND)
    assert shared_app.agent(project="working").paths("refund_order", mode="text") == []


def test_clients_on_different_branches_never_disturb_each_other(shared_app, shop):
    for number in range(4):
        on_branch(shop, f"b{number}", {"who.py": f"who = {number}\n"})

    def ask(number):
        own = shared_app.agent()
        answers = (
            own.search("who", repo=str(shop), branch=f"b{number % 4}", mode="keyword") for _ in range(5)
        )
        return {found["results"][0]["content"] for found in answers}

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(8))) == [{f"who = {number % 4}"} for number in range(8)]


def test_a_branch_ranks_as_a_fresh_index_of_it_does(agent, shop, tmp_path):
    git(tmp_path, "clone", "--branch", "team/refunds", shop, "fresh")
    agent.index(shop, branch="team/refunds")
    agent.index(tmp_path / "fresh")
    for query in ("give money back", "how are passwords hashed", "basket"):
        found = [
            agent.search(query, **where)["results"]
            for where in ({"repo": str(shop), "branch": "team/refunds"}, {"repo": str(tmp_path / "fresh")})
        ]
        on_the_branch, fresh = ([(one["file_path"], one["score"]) for one in each] for each in found)
        assert on_the_branch == fresh


def test_what_takes_long_goes_to_a_job_and_the_answer_is_partial(host, make_repo, monkeypatch):
    agent, folder = Agent(host.endpoint.url, host.endpoint.token), make_repo(SHOP)
    on_branch(folder, "large", generated("large", 5))
    agent.index(folder)
    monkeypatch.setattr(CATCH_UP, 0)
    index = agent.search("ledger", branch="large")["index"]
    assert index["state"] == "partial"
    job = agent.wait(index["job_id"])
    assert (job["branch"], job["files_indexed"], job["files_reused"]) == ("large", 5, len(SHOP))

    monkeypatch.undo()
    found = agent.search("ledger", branch="large")
    assert (found["index"]["state"], found["index"]["semantic"], len(found["results"])) == ("ready", True, 10)
    assert agent.repositories()[0]["files"] == len(SHOP)
    agent.close()


def test_a_deleted_worktree_and_a_removed_repository_leave_nothing(host, make_repo, tmp_path):
    agent, folder = Agent(host.endpoint.url, host.endpoint.token), make_repo(SHOP)
    agent.index(folder)
    agent.close()
    git(folder, "worktree", "add", tmp_path / "brief")
    for where in ({"repo": str(tmp_path / "brief")}, {"branch": "main"}):
        assert host.service.query(SearchCode("invoice", mode="keyword", **where)).results
    stored = Stored(host.home.data)
    assert len(stored.rows("SELECT id FROM snapshots")) == 3

    # Wine keeps a deleted folder for as long as it is watched.
    delete_folder((tmp_path / "brief").rename(tmp_path / "bin") if WINE else tmp_path / "brief")
    host.parts.maintenance.round()
    assert len(stored.rows("SELECT id FROM snapshots")) == 2
    host.service.command(RemoveRepository(str(folder)))
    assert stored.rows("SELECT id FROM snapshots UNION SELECT id FROM contents") == []

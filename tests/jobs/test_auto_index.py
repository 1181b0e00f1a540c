"""With `auto_index` on, the first call about a git repository adds it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from codetray.contract.jobs import MAX_RUNNING_JOBS, GetJob, StartIndexing
from codetray.contract.settings import ChangeSettings
from codetray.contract.symbols import FindSymbols
from codetray.indexing.sync import sync
from codetray.service import auto_index
from codetray.system.filesystem import delete_folder
from tests.support.isolation import home_at
from tests.support.patience import LONG_WAITS, set_waits
from tests.support.process import HostProcess
from tests.support.repos import SHOP, generated, git, git_repo, on_branch, write
from tests.support.systems import WINE, lacking

FILES = {"app.py": "def greet():\n    return 'hello'\n"}


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    """A home folder whose dotfiles are in git."""
    return git_repo(tmp_path_factory.mktemp("user"), {".profile": "", "notes/todo.py": "def todo(): ...\n"})


@pytest.fixture(scope="module")
def auto_app(tmp_path_factory, user, model):
    with HostProcess(tmp_path_factory.mktemp("home")) as process:
        process.environment |= home_at(user)
        process.be_patient()  # Whether a repository counts as small must not depend on the machine.
        process.json("config", "auto_index", "true")
        yield process.start()


@pytest.fixture
def agent(auto_app):
    return auto_app.agent()


def registered(agent, folder):
    return [one for one in agent.repositories() if one["path"].startswith(str(folder))]


def jobs(agent, folder):
    return agent.call("list_background_jobs", repo_path=str(folder))["jobs"]


def added(folder):
    return f"Added the repository {folder}, because auto_index is on."


def names(answer):
    return [one["name"] for one in answer["symbols"]]


def test_the_first_question_adds_the_repository_and_is_answered_wholly(agent, make_repo):
    repo = make_repo(SHOP)
    first = agent.raw("search_code", query="hash_password", repo=str(repo / "shop/auth"))
    found = first.structured_content
    assert found["results"][0]["file_path"] == "shop/auth/hashing.py"
    assert found["index"]["state"] == "ready"
    assert added(repo) in found["notices"]
    assert added(repo) in first.content[0].text

    (repository,), (job,) = registered(agent, repo), jobs(agent, repo)
    assert (repository["path"], repository["project_id"]) == (str(repo), "default")
    assert not repository["builds_allowed"]
    assert agent.wait(job["job_id"])["chunks_embedded"] > 0
    again = agent.search("hash_password", repo=str(repo))
    assert (again["notices"], again["index"]["semantic"]) == ([], True)


@pytest.mark.parametrize(
    ("tool", "arguments", "field", "expected"),
    [
        ("ls", {"repo": "{repo}"}, "output", "app.py"),
        ("read_file", {"path": "{repo}/app.py"}, "content", "def greet"),
        ("git", {"repo": "{repo}", "args": "log --format=%s"}, "output", "Change"),
        ("read_file", {"repo": "{repo}", "path": "app.py", "branch": "main"}, "content", "def greet"),
    ],
)
def test_the_file_tools_add_it_too(agent, make_repo, tool, arguments, field, expected):
    repo = make_repo(FILES)
    reply = agent.raw(tool, **{name: value.format(repo=repo) for name, value in arguments.items()})
    assert expected in reply.structured_content[field]
    assert reply.structured_content["source"]["notice"] == added(repo)
    assert added(repo) in reply.content[0].text
    assert len(registered(agent, repo)) == 1


def test_make_is_still_not_allowed(agent, make_repo):
    repo = make_repo({"Makefile": "all:\n\ttouch built\n"})
    error = agent.error("make", repo=str(repo))
    assert error["code"] == "NOT_ALLOWED"
    assert error["message"].endswith(added(repo))
    assert not (repo / "built").exists()


def test_the_working_directory_is_added_to_the_project_that_it_declares(agent, make_repo):
    repo = make_repo(FILES | {".codebase-mcp/config.json": json.dumps({"project": {"name": "declared"}})})
    agent.call("set_working_directory", directory=str(repo))
    found = agent.call("find_symbols", name="greet")
    assert names(found) == ["greet"]
    assert found["notices"] == [f"Added the repository {repo} to project declared, because auto_index is on."]
    assert [one["project_id"] for one in registered(agent, repo)] == ["declared"]


def test_a_project_that_is_named_gets_the_repository(auto_app, agent, make_repo):
    repo = make_repo(FILES)
    assert names(auto_app.agent("first").call("find_symbols", name="greet", repo=str(repo))) == ["greet"]
    assert agent.call("find_symbols", name="greet", repo=str(repo))["notices"] == []
    assert names(agent.call("find_symbols", name="greet", repo=str(repo), project_id="second")) == ["greet"]
    assert [one["project_id"] for one in registered(agent, repo)] == ["first", "second"]


def test_a_worktree_adds_its_main_checkout_and_answers_for_itself(agent, make_repo, tmp_path):
    repo = make_repo(FILES)
    git(repo, "worktree", "add", str(tmp_path / "linked"))
    write(tmp_path / "linked", {"new.py": "def uncommitted(): ...\n"})
    found = agent.call("find_symbols", name="uncommitted", repo=str(tmp_path / "linked"))
    assert (names(found), found["notices"]) == (["uncommitted"], [added(repo)])
    assert [one["path"] for one in registered(agent, tmp_path)] == [str(repo)]


def test_a_worktree_of_a_bare_repository_is_added_itself(agent, make_repo, tmp_path):
    git(tmp_path, "clone", "--bare", str(make_repo(FILES)), "bare.git")
    git(tmp_path / "bare.git", "worktree", "add", str(tmp_path / "linked"))
    found = agent.call("find_symbols", name="greet", repo=str(tmp_path / "linked"))
    assert (names(found), found["notices"]) == (["greet"], [added(tmp_path / "linked")])


def test_a_question_about_a_branch_adds_the_repository(agent, make_repo):
    on_branch(repo := make_repo(FILES), "topic", {"new.py": "def on_topic(): ...\n"})
    found = agent.call("find_symbols", name="on_topic", repo=str(repo), branch="topic")
    assert (names(found), found["notices"]) == (["on_topic"], [added(repo)])


def test_a_clone_is_added_only_if_the_repository_around_it_ignores_it(agent, make_repo):
    outer = make_repo({".gitignore": "ignored/\n"})
    ignored, nested = git_repo(outer / "ignored", FILES), git_repo(outer / "nested", FILES)
    agent.call("ls", repo=str(outer))
    assert agent.call("ls", repo=str(nested))["source"]["notice"] is None
    assert agent.call("read_file", path=str(ignored / "app.py"))["source"]["notice"] is None
    assert agent.call("ls", repo=str(ignored))["source"]["notice"] == added(ignored)


def test_first_calls_that_arrive_together_add_it_once_and_are_all_whole(auto_app, agent, make_repo):
    repo, agents = make_repo(SHOP), [auto_app.agent() for _ in range(5)]
    with ThreadPoolExecutor(len(agents)) as pool:
        answers = list(pool.map(lambda one: one.call("find_symbols", name="Deliver", repo=str(repo)), agents))
    assert [(names(one), one["index"]["state"]) for one in answers] == [(["Deliver"], "ready")] * len(agents)
    assert [notice for one in answers for notice in one["notices"]] == [added(repo)]
    assert len(registered(agent, repo)) == len(jobs(agent, repo)) == 1


def test_what_is_no_git_repository_is_not_added(agent, make_repo, tmp_path):
    plain, sham = write(tmp_path / "plain", FILES), write(tmp_path / "sham", FILES | {".git/HEAD": ""})
    for folder in (plain, sham):
        error = agent.error("find_symbols", name="greet", repo=str(folder))
        assert error["code"] == "REPO_NOT_FOUND"
        assert f"To add it anyway, call start_indexing_background with repo_path={folder}" in error["message"]
    assert agent.error("ls", repo=str(make_repo(FILES) / "mistyped"))["code"] == "REPO_NOT_FOUND"
    assert not registered(agent, tmp_path)


def test_the_home_folder_and_the_data_folder_are_not_added(auto_app, agent, user):
    for folder in (user, user / "notes", git_repo(auto_app.home / "inside", FILES)):
        assert agent.error("ls", repo=str(folder))["code"] == "REPO_NOT_FOUND"
    assert not registered(agent, user) + registered(agent, auto_app.home)
    below = git_repo(user / "code/project", FILES)
    assert agent.call("ls", repo=str(below))["source"]["notice"] == added(below)


def test_a_removed_part_of_a_repository_does_not_bring_the_whole_back(auto_app, agent, make_repo):
    repo = make_repo(SHOP)
    agent.start(repo / "shop")
    auto_app.json("remove", repo / "shop", "--yes")
    assert "the user removed it" in agent.error("ls", repo=str(repo / "shop/auth"))["message"]


@lacking(not WINE, "Wine keeps a deleted folder for as long as it is watched")
def test_a_new_clone_in_the_place_of_one_that_was_deleted_and_removed_is_added(auto_app, agent, make_repo):
    agent.call("ls", repo=str(repo := make_repo(FILES)))
    delete_folder(repo)
    auto_app.json("remove", repo, "--yes")
    assert agent.call("ls", repo=str(make_repo(FILES)))["source"]["notice"] == added(repo)


def test_a_removed_repository_stays_out_until_someone_adds_it(app, make_repo):
    repo = make_repo(FILES)
    app.json("config", "auto_index", "true")
    app.start().agent().call("ls", repo=str(repo))
    app.json("remove", repo, "--yes")
    app.quit()
    assert str(repo) not in (app.home / "repositories.json").read_text()

    agent = app.start().agent()
    error = agent.error("ls", repo=str(repo))
    assert error["code"] == "REPO_NOT_FOUND"
    assert "auto_index did not add it, because the user removed it." in error["message"]
    assert not agent.repositories()
    agent.start(repo)
    assert "Added the repository" in agent.call("ls", repo=str(repo), project_id="other")["source"]["notice"]


def test_a_small_repository_is_answered_wholly_while_its_job_waits_behind_others(
    host, gate, make_repo, slow_repo, monkeypatch
):
    set_waits(monkeypatch, LONG_WAITS)
    host.service.command(ChangeSettings(auto_index=True))
    gate.hold("parsing")
    for number in range(MAX_RUNNING_JOBS):
        host.service.command(StartIndexing(str(slow_repo(f"slow{number}", files=1))))
    found = host.service.query(FindSymbols(name="greet", repo=str(make_repo(FILES))))
    assert ([one.name for one in found.symbols], found.index.state) == (["greet"], "ready")
    assert host.service.query(GetJob(found.index.job_id)).status == "pending"


def test_a_cleanup_during_the_first_call_leaves_its_index(host, make_repo, monkeypatch):
    def sync_then_clean_up(*arguments, **options):
        outcome = sync(*arguments, **options)
        host.parts.maintenance.round()
        return outcome

    set_waits(monkeypatch, LONG_WAITS)
    monkeypatch.setattr(auto_index, "sync", sync_then_clean_up)
    host.service.command(ChangeSettings(auto_index=True))
    found = host.service.query(FindSymbols(name="greet", repo=str(make_repo(FILES))))
    assert ([one.name for one in found.symbols], found.index.state) == (["greet"], "ready")


def test_a_large_repository_is_partial_and_its_cancelled_job_stays_cancelled(app, gate, make_repo):
    repo = make_repo(generated("large", 250, functions=1))
    app.json("config", "auto_index", "true")
    gate.hold("parsing")
    agent = app.start().agent()
    found = agent.search("ledger", repo=str(repo), mode="keyword")
    assert found["index"]["state"] == "partial"
    assert found["notices"] == ["repo is not fully indexed yet.", added(repo)]

    agent.cancel(found["index"]["job_id"])
    gate.open()
    assert agent.search("ledger", repo=str(repo), mode="keyword")["index"]["state"] == "partial"
    assert "the user cancelled" in agent.error("ls", repo=str(repo), project_id="other")["message"]
    assert [job["status"] for job in jobs(agent, repo)] == ["cancelled"]


def test_with_the_setting_off_the_error_says_how_to_add_the_folder(shared_app, make_repo):
    repo, agent = make_repo(SHOP), shared_app.agent()
    advice = (
        f"To add the folder, call start_indexing_background with repo_path={repo}, or run `codetray index"
    )
    by_path = agent.error("search_code", query="hash", repo=str(repo / "shop"))
    agent.call("set_working_directory", directory=str(repo / "web"))
    for error in (by_path, agent.error("git", args="status")):
        assert error["code"] == "REPO_NOT_FOUND"
        assert advice in error["message"]
    assert not agent.repositories()


def test_a_job_that_waits_for_the_model_is_no_concern_of_a_question_without_vectors(app, make_repo, tmp_path):
    app.be_patient()
    app.json("config", "auto_index", "true")
    agent, repo = (
        app.start(HF_HUB_CACHE=str(tmp_path / "no model"), HF_HUB_OFFLINE="1").agent(),
        make_repo(FILES),
    )
    agent.call("find_symbols", name="greet", repo=str(repo))
    agent.wait(jobs(agent, repo)[0]["job_id"], lambda job: job["status"] == "blocked" and job["searchable"])
    assert "blocked" not in str(agent.call("find_symbols", name="greet", repo=str(repo))["notices"])
    assert "blocked" in str(agent.search("greet", repo=str(repo))["notices"])

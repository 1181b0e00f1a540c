"""Arguments so long that a call would never answer are refused, and the refusal states the limit."""

import pytest

from codetray.checkouts import ls
from codetray.checkouts.words import MAX_WORDS
from tests.support.builds import makefile_repo
from tests.support.repos import write


@pytest.fixture(scope="module")
def agent(shared_app, tmp_path_factory):
    agent = shared_app.agent()
    agent.start(makefile_repo(tmp_path_factory.mktemp("limits") / "shop"))
    shared_app.json("allow-builds", "shop")
    return agent


@pytest.mark.parametrize(("tool", "start"), [("ls", "-l"), ("git", "log"), ("make", "greet")])
@pytest.mark.parametrize(("count", "limit"), [(180_000, "30,000"), (MAX_WORDS, "1,000")])
def test_too_many_operands_are_refused(agent, tool, start, count, limit):
    error = agent.error(tool, repo="shop", args=start + " a" * count)
    assert error["code"] == "LIMIT_EXCEEDED"
    assert f"the limit is {limit}" in error["message"]


@pytest.mark.parametrize(("tool", "start"), [("ls", "-l --"), ("git", "blame --")])
def test_a_word_too_long_for_a_command_line_is_refused(agent, tool, start):
    assert agent.error(tool, repo="shop", args=f"{start} {'a/' * 180_000}")["code"] == "LIMIT_EXCEEDED"


def test_as_many_operands_as_the_limit_allows_are_answered(agent):
    names = " name.txt" * (MAX_WORDS - 2)
    assert agent.call("ls", repo="shop", args=f"-1 --{names}")["output"].split() == names.split()
    assert agent.call("git", repo="shop", args=f"log --{names}")["exit_code"] == 0


@pytest.mark.parametrize(
    ("tool", "field", "others"),
    [
        ("read_file", "path", {}),
        ("read_file", "repo", {"path": "a"}),
        ("ls", "repo", {}),
        ("search_code", "path", {"query": "a"}),
        ("find_symbols", "path", {}),
        ("check_rules", "path", {}),
    ],
)
def test_a_path_of_too_many_steps_is_refused(agent, tool, field, others):
    error = agent.error(tool, **others, **{field: "/a" * 180_000})
    assert error["code"] == "LIMIT_EXCEEDED"
    assert error["message"] == f"The argument {field} has 360,000 characters; the limit is 4,096."


def test_a_listing_that_runs_out_of_time_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(ls, "_MAX_SECONDS", 0)
    assert ls.list_files(write(tmp_path, {"a/b": ""}), "*/./b").startswith("[The listing stops here")

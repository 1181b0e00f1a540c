"""The cases of `answers.json` in the shared material, where that lies beside the project."""

import json
from pathlib import Path

import pytest

from tests.support.repos import git_repo

_CASES = Path(__file__).parents[3] / "shared/cases/answers.json"
CASES = json.loads(_CASES.read_text(encoding="utf-8")) if _CASES.exists() else []


@pytest.mark.parametrize(
    "case", [one for one in CASES if one["tool"] != "search_code"], ids=lambda one: one["name"]
)
def test_the_answer_is_right(shared_app, tmp_path, case):
    agent, folder = shared_app.agent(), git_repo(tmp_path / case["name"], case["files"])
    agent.wait(agent.start(folder), lambda job: job["searchable"])
    items = agent.call(case["tool"], repo=str(folder), **case["arguments"])[
        case["tool"].removeprefix("find_")
    ]

    def is_listed(wanted):
        return any(wanted.items() <= one.items() for one in items)

    assert all(map(is_listed, case["expect"])), items
    assert not any(map(is_listed, case["forbid"])), items

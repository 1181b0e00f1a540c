"""A search of several repositories ranks as a search of their union would."""

import pytest

from tests.search.lending import SOURCE
from tests.support.repos import SHOP, write
from tests.support.waiting import eventually

REPOSITORIES = {
    "library": SOURCE,
    "store": {path: text for path, text in SHOP.items() if path != "README.md"},
    "cluster": {
        "cluster.c": "/* Members follow the leader, however late. */\nint follow(void) { return 0; }\n"
    },
}


@pytest.fixture(scope="module")
def agent(shared_app, tmp_path_factory):
    agent, folder = shared_app.agent(), tmp_path_factory.mktemp("many")
    for name, files in REPOSITORIES.items():
        agent.index(write(folder / name, files), project_id="apart")
        write(folder / "union" / name, files)
    agent.index(folder / "union", project_id="together")
    return agent


@pytest.mark.parametrize(
    "query", ["late books of members", "Return the total that is owed.", "hashing in the store", "late_fee"]
)
def test_the_scores_are_those_of_the_union(agent, query):
    apart, together = (
        agent.search(query, mode="keyword", project_id=one)["results"] for one in ("apart", "together")
    )
    expected = {(one["file_path"], one["start_line"]): one["score"] for one in together}
    assert len(expected) > 1
    found = {(f"{one['repo']}/{one['file_path']}", one["start_line"]): one["score"] for one in apart}
    assert found == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
def test_the_best_of_an_unrelated_repository_does_not_pass_for_good(agent, mode):
    results = agent.search("fee for members with late books", mode=mode, project_id="apart")["results"]
    assert [one["repo"] for one in results[:2]] == ["library"] * 2


@pytest.fixture(scope="module")
def crowd(agent, tmp_path_factory):
    """Enough small repositories to be ranked from one index, and the same files as one."""
    folder = tmp_path_factory.mktemp("crowd")
    for number, (path, text) in enumerate([*SHOP.items(), *SOURCE.items()]):
        write(folder / "whole", {path: text})
        write(folder / f"r{number % 5}", {path: text})
    for one in sorted(folder.iterdir()):
        agent.index(one, project_id="whole" if one.name == "whole" else "crowd")
    return folder


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": "fee for members with late books"},
        {"query": "outgoing email", "mode": "semantic"},
        {"query": "hash_password", "mode": "keyword"},
        {"query": "passwords", "scope": "tests"},
    ],
)
def test_a_crowd_of_small_repositories_ranks_as_one_does(agent, crowd, arguments):
    apart, together = (agent.call("search_code", project_id=one, **arguments) for one in ("crowd", "whole"))
    found, expected = (
        {(one["file_path"], one["start_line"]): one["score"] for one in answer["results"]}
        for answer in (apart, together)
    )
    assert found
    assert found == pytest.approx(expected, abs=0.001)
    assert apart["index"]["semantic"] == (arguments.get("mode") != "keyword")
    assert all((crowd / one["repo"] / one["file_path"]).is_file() for one in apart["results"])


def test_an_edit_in_a_crowd_is_found_by_meaning(agent, crowd):
    def best():
        one = agent.search("weather forecast", mode="semantic", project_id="crowd")["results"][0]
        return one["repo"], one["file_path"]

    assert best() != ("r3", "sky.py")
    for name in ("r3", "whole"):
        write(crowd / name, {"sky.py": 'def will_it_rain():\n    """Predict sun or storm for tomorrow."""\n'})
    eventually(lambda: best() == ("r3", "sky.py"))

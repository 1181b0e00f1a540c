"""A search of several repositories ranks as a search of their union would."""

import pytest

from tests.search.lending import SOURCE
from tests.support.repos import SHOP, write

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

"""Searching among several repositories."""

from tests.support.repos import SHOP, generated, write


def test_the_deepest_repository_wins_and_a_shared_name_is_ambiguous(shared_app, tmp_path):
    agent = shared_app.agent("nesting")
    outer = write(tmp_path / "app", {"a.py": "def outer():\n    pass\n"})
    inner = write(outer / "libs/app", {"b.py": "def inner():\n    pass\n"})
    agent.index(outer)
    agent.index(inner)

    assert agent.paths("def", mode="text", repo=str(inner / "b.py")) == ["b.py"]
    assert agent.paths("def", mode="text", repo=str(outer / "libs")) == ["a.py", "libs/app/b.py"]
    error = agent.error("search_code", query="def", repo="app")
    assert (error["code"], error["details"]["choices"]) == ("AMBIGUOUS", [str(outer), str(inner)])


def test_one_repository_never_changes_anothers_ranking(shared_app, tmp_path):
    agent = shared_app.agent("ranking")
    agent.index(write(tmp_path / "shop", SHOP))
    before = agent.search("password sum", repo="shop")["results"]
    noise = {f"{n}.py": f"password = {n}\n" for n in range(40)}
    agent.index(write(tmp_path / "noise", noise | generated("noise", 2)))
    assert agent.search("password sum", repo="shop")["results"] == before


def test_a_cursor_is_stale_once_the_index_changes(shared_app, tmp_path):
    agent = shared_app.agent("paging")
    folder = write(tmp_path / "many", generated("paging", 2))
    agent.index(folder)
    cursor = agent.search("ledger", limit=2)["next_cursor"]
    agent.index(write(folder, {"new.py": "def ledger():\n    pass\n"}))
    assert agent.error("search_code", cursor=cursor)["code"] == "STALE_CURSOR"


def test_an_empty_project_says_that_it_is_empty(shared_app):
    found = shared_app.agent("empty").search("anything")
    assert (found["results"], found["index"]["state"]) == ([], "unavailable")
    assert "no repositories" in found["notices"][0]

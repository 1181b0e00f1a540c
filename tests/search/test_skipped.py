"""An exact search covers the text files that the index skips, or names them."""

import os
from contextlib import closing

import pytest

from codetray.search import skipped
from tests.support.agent import Agent
from tests.support.repos import commit, git, git_repo, write
from tests.support.waiting import eventually

KEY = "-----BEGIN RSA PRIVATE KEY-----\n" + "A" * 64 + "\n-----END RSA PRIVATE KEY-----\n"
FILES = {
    "use.py": "import leftpad\n",
    "Cargo.lock": "one\ntwo\nthree\nname = 'leftpad'\nfour\nfive\nsix\n",
    "api.go": "// Code generated. DO NOT EDIT.\n" + "var x int\n" * 30_000 + "func leftpad() {}\n",
    "app.min.js": "var a=1;" * 2000 + "leftpad();" + "var b=2;" * 2000,
    "dump.sql": "select 1;\n" * 250_000 + "-- leftpad\n",
    ".env": "TOKEN=leftpad\n",
    "keys.lock": f"leftpad\n{KEY}",
    "logo.png": b"\x89PNG\r\n\x1a\n\0\0leftpad",
    "photo.jpg": b"\xff\xd8\xff\xe0\0\x10JFIF\0" * 250_000,
    "wide.lock": ("x" * 1400 + "\n") * 3 + "x" * 1400 + " the_word\n" + ("x" * 1400 + "\n") * 3,
    "many.lock": "".join(f"entry {number}\n" + "gap\n" * (number % 9) for number in range(900)),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = git_repo(tmp_path_factory.mktemp("skipped") / "repo", FILES)
    git(root, "branch", "before")
    write(root, {"Cargo.lock": FILES["Cargo.lock"] + "rightpad\n"})
    commit(root)
    return root


@pytest.fixture(scope="module")
def agent(shared_app, root):
    agent = shared_app.agent("skipped")
    assert agent.index(root)["files_skipped"] == len(FILES) - 1
    agent.index(root, branch="before")
    return agent


@pytest.mark.parametrize("scope", [{}, {"branch": "before"}])
@pytest.mark.parametrize("mode", ["text", "regex"])
def test_they_come_after_the_indexed_files_and_secrets_never_do(agent, mode, scope):
    found = agent.search("leftpad", mode=mode, **scope)
    assert [(one["file_path"], one["start_line"], one["end_line"]) for one in found["results"]] == [
        ("use.py", 1, 1),
        ("Cargo.lock", 2, 6),
        ("api.go", 30_000, 30_002),
        ("app.min.js", 1, 1),
        ("dump.sql", 249_999, 250_001),
    ]
    assert all("leftpad" in one["content"] for one in found["results"])
    assert found["index"]["state"] == "ready"
    assert [notice[:23] for notice in found["notices"]] == ["Very long lines are cut"]


@pytest.mark.parametrize("scope", [{}, {"branch": "before"}])
def test_a_large_photo_is_not_taken_for_a_large_text(agent, scope):
    assert "Skipped" not in agent.search("JFIF", path="photo.jpg", **scope)["notices"][0]
    assert "Skipped" in agent.search("select", path="dump.sql", **scope)["notices"][0]


def test_long_lines_around_a_match_are_left_out(agent):
    (found,) = agent.search("the_word", mode="text")["results"]
    assert (found["start_line"], found["end_line"]) == (4, 4)


def test_a_file_is_not_read_once_it_is_ignored_even_while_indexing_is_paused(app, make_repo):
    agent = app.start().agent()
    agent.index(root := make_repo({"a.lock": "mark\n", "b.lock": "mark\n"}))
    app.json("config", "paused", "true")
    write(root, {".codetrayignore": "a.lock\n"})
    assert agent.paths("mark", mode="text") == ["b.lock"]


def test_a_branch_has_its_own_text(agent):
    assert agent.paths("rightpad", mode="text") == ["Cargo.lock"]
    assert agent.paths("rightpad", mode="text", branch="before") == []


def test_filters_apply_and_a_ranked_search_says_how_to_reach_them(agent):
    assert agent.paths("leftpad", mode="text", language="go") == ["api.go"]
    assert agent.search("leftpad", mode="text", path="Cargo.lock")["notices"] == []
    assert "text and regex search those" in agent.search("leftpad", path="Cargo.lock")["notices"][0]
    assert agent.paths("leftpad", mode="text", path=".env") == []
    assert "Skipped" not in agent.search("leftpad", path=".env")["notices"][0]


def test_pages_hold_every_match_once(agent):
    page = agent.search(r"^entry \d+", mode="regex", path="many.lock", limit=50)
    results = page["results"]
    while page["next_cursor"]:
        page = agent.call("search_code", cursor=page["next_cursor"])
        results += page["results"]
    lines = FILES["many.lock"].split("\n")
    shown = [line for one in results for line in lines[one["start_line"] - 1 : one["end_line"]]]
    assert len(results) > 100
    assert [line for line in shown if line != "gap"] == [f"entry {number}" for number in range(900)]


def test_a_later_page_has_no_text_that_has_gone(shared_app, tmp_path):
    agent = shared_app.agent("changing")
    agent.index(write(tmp_path, {"a.lock": "mark\n" + "\n" * 20 + "mark\n"}))
    cursor = agent.search("mark", mode="text", limit=1)["next_cursor"]
    write(tmp_path, {"a.lock": "nothing\n"})
    page = agent.call("search_code", cursor=cursor)
    assert page["results"] == []
    assert "left out because a.lock changed" in page["notices"][-1]


def test_source_code_that_passes_for_binary_data_is_named(shared_app, tmp_path):
    agent = shared_app.agent("colours")
    agent.index(write(tmp_path / "paint", {"colours.sh": "RED='\x1b[31m'\n", "logo.png": FILES["logo.png"]}))
    found = agent.search("RED", mode="text")
    assert found["results"] == []
    assert found["notices"] == ["1 file could not be searched: colours.sh in paint (binary)."]


def test_what_is_too_much_to_read_is_named(host, tmp_path, monkeypatch):
    monkeypatch.setattr(skipped, "_BYTES_PER_SEARCH", 100)
    root = write(
        tmp_path / "repo",
        {
            "a.lock": "mark " * 18,
            "b.lock": "mark " * 10,
            "huge.csv": "1,2\n" * 9000,
            ".env": "",
            "film.mp4": "",
        },
    )
    for name in ("huge.csv", ".env", "film.mp4"):
        os.truncate(root / name, 17 * 1024 * 1024)
    with closing(Agent(host.endpoint.url, host.endpoint.token)) as agent:
        agent.index(root)
        # With nothing to parse, the job may end before the folder is watched.
        eventually(lambda: agent.search("mark", mode="text")["index"]["state"] == "ready")
        found = agent.search("mark", mode="text")
        assert [one["file_path"] for one in found["results"]] == ["b.lock"]
        assert found["notices"] == [
            "2 files could not be searched:"
            " a.lock in repo (too much to read in one search; give it as the path)"
            " and huge.csv in repo (too large: 17,408 KB, over the limit of 16,384 KB)."
        ]
        assert agent.paths("mark", mode="text", path="a.lock") == ["a.lock"]


def test_a_skipped_file_that_is_kept_in_memory_is_read_again_when_it_changes(shared_app, tmp_path):
    agent, root = shared_app.agent("kept"), write(tmp_path / "repo", {"a.py": "x = 1\n", "b.lock": "first\n"})
    agent.index(root)
    for _ in range(2):
        assert (agent.paths("first", mode="text"), agent.paths("later", mode="text")) == (["b.lock"], [])
    write(root, {"b.lock": "later\n"})
    assert (agent.paths("first", mode="text"), agent.paths("later", mode="text")) == ([], ["b.lock"])

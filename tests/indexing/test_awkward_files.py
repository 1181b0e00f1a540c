"""Awkward files, all the way from the disk to an agent."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.privileges import WITHOUT_ROOT_PRIVILEGES
from tests.support.repos import write

SHARED_CASE = Path(__file__).parents[3] / "shared/cases/awkward_repo.py"


def test_awkward_names_and_texts_are_found_at_the_right_line(shared_app, tmp_path):
    cases = {
        "stray_byte": (os.fsdecode(b"caf\xe9.py"), "caf\\xe9.py", 1, "def stray_byte(): ...\n"),
        "after_feed": ("feed.c", "feed.c", 4, "int a;\r\n\f\r\n\r\nint after_feed(void) {}\r\n"),
        "発送": ("源/配送.rb", "源/配送.rb", 2, "\n# 注文を発送する\n"),
        "wide_text": ("w.cs", "w.cs", 3, "\r\n\r\nclass wide_text {}".encode("utf-16")),
    }
    agent = shared_app.agent("awkward")
    agent.index(write(tmp_path, {path: content for path, _, _, content in cases.values()}))
    for query, (_, shown, line, _) in cases.items():
        for mode in ("keyword", "hybrid", "text"):
            best = agent.search(query, mode=mode)["results"][0]
            assert best["file_path"] == shown
            assert query in best["content"].split("\n")[line - best["start_line"]]


def test_unreadable_files_and_folders_are_reported_and_the_job_completes(app, tmp_path):
    root = write(tmp_path / "repo", {"good.py": "x = 1\n", "locked.py": "y = 2\n", "closed/a.py": "z = 3\n"})
    os.mkfifo(root / "pipe")
    for name in ("locked.py", "closed"):
        (root / name).chmod(0)
    app.prefix = WITHOUT_ROOT_PRIVILEGES
    agent = app.start().agent()
    job = agent.index(root)
    refusal = agent.error("start_indexing_background", repo_path=str(root / "closed"))
    (root / "closed").chmod(0o700)

    assert {one["path"]: one["reason"] for one in job["skipped"]} == {
        "closed": "unreadable folder",
        "locked.py": "unreadable: Permission denied",
        "pipe": "not a regular file",
    }
    assert refusal["message"] == f"Cannot read repository directory: {root}/closed"


def test_a_file_too_deep_for_its_grammar_is_cut_by_lines_with_the_reason(shared_app, tmp_path):
    tower = "".join(f"{' ' * depth}while deeper:\n" for depth in range(700))
    agent = shared_app.agent("deep")
    job = agent.index(write(tmp_path, {"tower.py": tower + " " * 700 + "top_floor()\n"}))
    assert job["cut_by_lines"] == [{"path": "tower.py", "reason": "it nests too deeply for the parser"}]
    assert agent.search("top_floor")["results"][0]["end_line"] == 701


def test_only_the_first_fifty_skips_are_listed_and_a_job_list_stays_short(shared_app, tmp_path):
    agent = shared_app.agent("skips")
    folder = write(tmp_path, {f"pictures/of/a/holiday/{number:03}.png": b"\0" for number in range(60)})
    for _ in range(20):
        job = agent.index(folder)
    assert (job["files_skipped"], len(job["skipped"])) == (60, 50)
    page = agent.call("list_background_jobs")
    assert len(json.dumps(page)) < 16_000
    assert (len(page["jobs"]), "Cut to fit" in page["notices"][0]) == (20, True)


@pytest.mark.skipif(not SHARED_CASE.exists(), reason="the shared cases are not beside this checkout")
def test_the_shared_awkward_repository(shared_app, tmp_path):
    expected = json.loads(subprocess.check_output([sys.executable, SHARED_CASE, tmp_path / "repo"]))
    agent = shared_app.agent("shared")
    job = agent.index(tmp_path / "repo")
    assert set(expected["skipped"]) <= {one["path"] for one in job["skipped"]}
    for query, place in expected["found"].items():
        best = agent.search(query)["results"][0]
        assert best["file_path"] == place["file_path"]
        assert best["start_line"] <= place["line"] <= best["end_line"]
    for name in expected["absent"]:
        assert agent.paths(name, mode="text") == []

"""Awkward files, all the way from the disk to an agent."""

import json
import os

from tests.support.privileges import WITHOUT_ROOT_PRIVILEGES
from tests.support.repos import git, git_repo, write
from tests.support.systems import HAS_BYTE_NAMES, LINUX, needs_modes, symlinks


def test_awkward_names_and_texts_are_found_at_the_right_line(shared_app, tmp_path):
    cases = {
        "after_feed": ("feed.c", "feed.c", 4, "int a;\r\n\f\r\n\r\nint after_feed(void) {}\r\n"),
        "発送": ("源/配送.rb", "源/配送.rb", 2, "\n# 注文を発送する\n"),
        "wide_text": ("w.cs", "w.cs", 3, "\r\n\r\nclass wide_text {}".encode("utf-16")),
    }
    if HAS_BYTE_NAMES:
        cases["stray_byte"] = ("caf\udce9.py", "caf\\xe9.py", 1, "def stray_byte(): ...\n")
    agent = shared_app.agent("awkward")
    agent.index(write(tmp_path, {path: content for path, _, _, content in cases.values()}))
    for query, (_, shown, line, _) in cases.items():
        for mode in ("keyword", "hybrid", "text"):
            best = agent.search(query, mode=mode)["results"][0]
            assert best["file_path"] == shown
            assert query in best["content"].split("\n")[line - best["start_line"]]


@needs_modes
def test_unreadable_files_and_folders_are_reported_and_the_job_completes(app, tmp_path):
    root = write(tmp_path / "repo", {"good.py": "x = 1\n", "locked.py": "y = 2\n", "closed/a.py": "z = 3\n"})
    os.mkfifo(root / "pipe")
    for name in ("locked.py", "closed"):
        (root / name).chmod(0)
    app.prefix = WITHOUT_ROOT_PRIVILEGES
    agent = app.start().agent()
    job = agent.index(root)
    (notice,) = agent.search("y = 2", mode="text")["notices"]
    assert notice.startswith(
        "2 files could not be searched: closed in repo (unreadable folder) and locked.py"
    )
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
    count = 20 if LINUX else 12  # Elsewhere the folder's path is longer, so fewer jobs fit.
    for _ in range(count):
        job = agent.index(folder)
    assert (job["files_skipped"], len(job["skipped"])) == (60, 50)
    page = agent.call("list_background_jobs")
    assert len(json.dumps(page)) < 16_000
    assert (len(page["jobs"]), "Cut to fit" in page["notices"][0]) == (count, True)


def test_an_untidy_git_repository_gives_its_code_and_nothing_else(shared_app, tmp_path):
    # Each of these is a query, and the file and the line that answer it.
    wanted = [
        ("weigh_parcel", "scale.py", 1, b"\xef\xbb\xbfdef weigh_parcel(): ...\n"),
        ("print_label", "label.py", 4, "import os\r\n\r\n\r\ndef print_label(): ...\r\n"),
        ("LoadTruck", "Dock.cs", 3, "class Dock\r\n{\r\n  int LoadTruck() => 0;\r\n}".encode("utf-16")),
        ("배송 주소", "seoul.py", 2, "# -*- coding: cp949 -*-\n# 배송 주소\ncity = 2\n".encode("cp949")),
        ("count_shelves", "仓库 北/货架.py", 1, "def count_shelves(): ...\n"),
        ("包裹重量", "freight.py", 3, "def freight(box):\n    rate = 3\n    # 按照包裹重量收取运费\n"),
        ("fold_carton", "lib/build/carton.py", 1, "def fold_carton(): ...\n"),
        ("pick_address", "lib/target/address.py", 1, "def pick_address(): ...\n"),
        ("list_zones", "zones.auto.py", 1, "def list_zones(): ...\n"),
        ("list_tariffs", "tariffs.auto.py", 1, "def list_tariffs(): ...\n"),
        ("seal_crate", "half_done.py", 1, "def seal_crate(): ...\nclass (\n"),
        ("dispatch_all", "tools/dispatch", 3, "#!/usr/bin/python3\n\ndef dispatch_all(): ...\n"),
        ("sum_postage", "old/postage.f77x", 1, "      CALL sum_postage\n"),
        ("draft_route", "draft.py", 1, "def draft_route(): ...\n"),
    ]
    ignored = dict.fromkeys(["rates.auto.py", "site/made/page.py", "mine.py"], "never_shown = 1\n")
    skipped = {".env": "never_shown=1\n", "map.min.js": "never_shown(0);" * 4000, "stamp.png": b"GIF\0"}
    others = {
        ".gitignore": "*.auto.py\n!zones.auto.py\n",
        "site/.gitignore": "made\n",
        ".dockerignore": "*\n",
        "nest.c": "int nest() " + "{" * 20_000 + "}" * 20_000,
        "blank.py": "",
    }
    root = git_repo(tmp_path / "depot", others)
    write(root, {path: text for _, path, _, text in wanted} | ignored | skipped)
    write(root, {".git/info/exclude": "mine.py\n"})
    links = symlinks(root, {"lib/up": "..", "lost.py": "nowhere.py"})
    git(root, "add", "--all", "--", ":!draft.py")
    git(root, "add", "--force", "tariffs.auto.py")

    agent = shared_app.agent("untidy")
    assert {one["path"] for one in agent.index(root)["skipped"]} >= {*skipped, *links}
    for query, path, line, _ in wanted:
        best = agent.search(query)["results"][0]
        assert best["file_path"] == path
        assert best["start_line"] <= line <= best["end_line"]
    assert agent.paths("never_shown", mode="keyword") == []
    assert agent.paths("never_shown", mode="text") == ["map.min.js"]

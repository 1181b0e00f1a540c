"""Segments are built in the background, change no answer, and are built again whatever happens to them."""

import os
import tempfile
import time
from pathlib import Path

import pytest

from codetray.analysis.segments.files import Segment
from codetray.contract.repos import RemoveRepository
from codetray.indexing import segments as building
from codetray.storage import array_files, contents, garbage
from codetray.system.filesystem import delete_file
from codetray.upkeep import segments as upkeep
from tests.support.agent import Agent
from tests.support.repos import SHOP, generated, git_repo, on_branch, write
from tests.support.stored import Stored
from tests.support.systems import WINDOWS
from tests.support.waiting import eventually

FILES = (
    SHOP | generated("a", 12, functions=4) | {"empty.py": "", "notes.txt": "稍后重试\ncafe\u0301 au lait\n"}
)
QUESTIONS = [
    ("search_code", {"query": "how are passwords hashed", "mode": "keyword"}),
    ("search_code", {"query": "verify_password", "mode": "keyword"}),
    ("search_code", {"query": "hash_password(", "mode": "text"}),
    ("search_code", {"query": "value + 3", "mode": "text", "output": "lines", "path": "pkg0/module_1*"}),
    ("search_code", {"query": "重", "mode": "text"}),
    ("search_code", {"query": "café", "mode": "text"}),
    ("search_code", {"query": r"(?i)HASHLIB\n\n\ndef", "mode": "regex"}),
    ("search_code", {"query": r"[0-9]{3}_[0-9]{3}", "mode": "regex", "output": "files"}),
    ("search_code", {"query": "hash_password($$$)", "mode": "pattern", "language": "python"}),
    ("find_symbols", {"name": "hashPasword"}),
    ("find_symbols", {"name": "ledger"}),
    ("find_usages", {"symbol": "hash_password"}),
]


@pytest.fixture
def agent(host, gate, monkeypatch):
    monkeypatch.setattr(upkeep, "_PAUSE_SECONDS", 0.02)
    monkeypatch.setattr(building, "FULL_SIZE", 30)
    gate.hold("embedding")
    agent = Agent(host.endpoint.url, host.endpoint.token)
    yield agent
    agent.close()


@pytest.fixture
def folder(agent, tmp_path):
    folder = git_repo(tmp_path / "shop", FILES)
    agent.wait(agent.start(folder), lambda job: job["searchable"])
    return folder


@pytest.fixture
def pack(host, monkeypatch):
    """Has every loose content put into a segment, and returns the segments' files."""

    def pack():
        monkeypatch.setattr(building, "LEAST_SIZE", 1)
        stored = Stored(host.home.data)

        def files():
            host.parts.segment_upkeep._wake.set()
            is_packed = not stored.loose_contents()  # Asked first, or the list could lack the last segment.
            listed = {name for (name,) in stored.rows("SELECT name FROM segments")}
            found = sorted((host.home.data / "segments").glob("*"))
            if WINDOWS:  # A replaced file that a question still has mapped stays until the next clean-up.
                found = [path for path in found if path.name in listed]
            return is_packed and listed == {path.name for path in found} and found

        return eventually(files)

    return pack


def answers(agent, **scope):
    found = [agent.call(tool, **arguments, **scope) for tool, arguments in QUESTIONS]
    assert all(any(one.get(name) for name in ("results", "matches", "symbols", "usages")) for one in found)
    return [one | {"index": None, "next_cursor": None, "notices": None} for one in found]


def forget(host):
    host.parts.maintenance._cache.forget()


def test_no_answer_changes_and_only_the_files_that_match_are_read(host, agent, folder, pack, monkeypatch):
    from_the_database = answers(agent)
    assert len(pack()) > 2
    forget(host)
    monkeypatch.setattr(contents, "postings", None)
    monkeypatch.setattr(contents, "names", None)
    assert answers(agent) == from_the_database

    read, text = set(), contents.text
    monkeypatch.setattr(contents, "text", lambda db, one: read.add(one) or text(db, one))
    assert agent.paths("SMTP relay", mode="text") == ["mailer/send.go"]
    assert agent.paths(r"\b[A-Z]{4}\s[a-z]{5}\.", mode="regex") == ["mailer/send.go"]
    assert len(read) == 1


def test_an_edit_shows_at_once_and_a_branch_shares_the_segments(agent, folder, pack, monkeypatch):
    on_branch(folder, "other", {"more.py": "def refund_twice():\n    pass\n"}, delete=["mailer/send.go"])
    files = pack()
    monkeypatch.setattr(building, "LEAST_SIZE", 1000)
    write(folder, {"web/cart.ts": "export function emptyTheCart() {}\n"})

    eventually(lambda: agent.paths("emptyTheCart", mode="text") == ["web/cart.ts"])
    assert agent.paths("addToCart", mode="text") == []
    assert agent.call("find_symbols", name="addToCart")["symbols"] == []
    assert agent.paths("addToCart", mode="text", branch="other") == ["web/cart.ts"]
    assert agent.paths("refund_twice", mode="text", branch="other") == ["more.py"]
    assert agent.paths("SMTP", mode="text", branch="other") == []
    assert sorted(files[0].parent.iterdir()) == files


def test_small_segments_are_merged(agent, folder, pack):
    before = len(pack())
    for number in range(6):
        write(folder, {f"new_{number}.py": f"def added_{number}(): pass\n"})
        eventually(lambda: agent.paths(f"added_{number}", mode="text"))  # noqa: B023
        files = pack()
    assert len(files) <= before + 2
    assert len(agent.paths("def added_", mode="text")) == 6


@pytest.mark.parametrize("harm", ["deleted", "cut short", "changed", "of another layout"])
def test_a_segment_that_cannot_be_used_is_built_again(host, agent, folder, pack, harm):
    expected, (first, *_) = answers(agent), pack()
    data = first.read_bytes()
    forget(host)
    if harm == "of another layout":
        with host.parts.resources.database.write() as db:
            db.execute("UPDATE segments SET layout = '0'")
    else:
        delete_file(first)
    if harm in ("cut short", "changed"):
        first.write_bytes(data[:100] if harm == "cut short" else bytes(64) + data[64:])
    if harm != "changed":
        assert answers(agent) == expected

    def is_built_again():
        if harm == "changed":
            host.parts.segment_upkeep._is_verified = False  # Each start reads every segment through.
        is_back = data in [path.read_bytes() for path in pack()]
        return is_back and not Stored(host.home.data).rows("SELECT 1 FROM segments WHERE layout = '0'")

    eventually(is_built_again)
    forget(host)
    assert answers(agent) == expected


def test_removing_a_repository_deletes_its_segments(host, agent, folder, pack):
    files = pack()
    answers(agent)  # Windows cannot delete them while they are mapped.
    host.service.command(RemoveRepository(str(folder)))
    assert not list(files[0].parent.iterdir())


def test_a_removed_repository_leaves_no_text_in_a_shared_segment(host, agent, folder, pack, tmp_path):
    def texts(files):
        tables = [array_files.read(path, Segment)[0].texts for path in files]
        return b"".join(one.unpack(block) for one in tables for block in range(len(one.block_offsets) - 1))

    upstream = write(tmp_path / "upstream", {path: FILES[path] for path in FILES if path != "mailer/send.go"})
    agent.wait(agent.start(upstream), lambda job: job["searchable"])
    assert b"SMTP relay" in texts(files := pack())
    host.service.command(RemoveRepository(str(folder)))
    assert b"SMTP relay" not in texts(path for path in files if path.exists())
    assert b"PBKDF2" in texts(pack())


def test_what_a_killed_worker_left_is_deleted_but_not_what_one_is_writing(host, folder, pack):
    files = pack()
    old, new = (write(Path(tempfile.mkdtemp(dir=files[0].parent)), {"unfinished": "half"}) for _ in range(2))
    foreign = write(files[0].parent / "notes", {"mine.txt": "The data folder may be one that a user shares."})
    for path in (old, foreign, *files):
        os.utime(path, (0, time.time() - 3600))
    garbage.collect(host.parts.resources.database)
    assert set(files[0].parent.iterdir()) == {*files, new, foreign}


@pytest.mark.parametrize("why", ["a segment is full", "a large job is nearly done"])
def test_segments_are_built_while_a_job_still_parses(host, agent, gate, tmp_path, monkeypatch, why):
    if why == "a large job is nearly done":
        monkeypatch.setattr(building, "FULL_SIZE", 10_000)
        monkeypatch.setattr(building, "LEAST_SIZE", 1)
        monkeypatch.setattr(upkeep, "_MANY_FILES", 70)
    gate.hold("parsing")
    gate.allow()
    job_id = agent.start(write(tmp_path / "large", generated("b", 70, functions=1)))
    eventually(
        lambda: host.parts.segment_upkeep._wake.set() or Stored(host.home.data).rows("SELECT 1 FROM segments")
    )
    assert not agent.job(job_id)["searchable"]

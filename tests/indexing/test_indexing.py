"""What a job stores, and what it need not do again."""

import errno
import os
import shutil
import socket

import chromadb
import pytest

from tests.support.repos import SHOP, write
from tests.support.stored import Stored
from tests.support.systems import WINDOWS


def counts(job):
    return job["files_indexed"], job["files_reused"], job["chunks_embedded"]


def test_indexing_again_touches_only_what_changed(app, make_repo):
    agent = app.start().agent()
    folder = make_repo(SHOP)
    first = agent.index(folder)
    everything = (len(SHOP), 0, first["chunks_created"] + len(SHOP))
    assert (counts(first), first["branch"]) == (everything, "main")
    assert counts(agent.index(folder)) == (0, len(SHOP), 0)

    os.utime(folder / "README.md")
    assert counts(agent.index(folder)) == (0, len(SHOP), 0)

    before = Stored(app.home).work()
    (folder / "web/cart.ts").unlink()
    write(folder, {"mailer/send.go": SHOP["mailer/send.go"] + "\nfunc Bounce() {\n\tpanic(1)\n}\n"})
    agent.index(folder)
    parses, vectors = (new - old for new, old in zip(Stored(app.home).work(), before, strict=True))
    assert (len(parses), len(vectors)) == (1, 2)  # The vectors of the new function, and of its file.
    assert agent.paths("Bounce", mode="keyword") == ["mailer/send.go"]
    assert "web/cart.ts" not in agent.paths("addToCart")

    forced = agent.index(folder, force_reindex=True)
    assert counts(forced) == (len(SHOP) - 1, 0, forced["chunks_created"] + len(SHOP) - 1)


def test_a_copy_elsewhere_parses_and_embeds_nothing(app, make_repo, tmp_path):
    agent = app.start().agent()
    agent.index(make_repo(SHOP))
    shutil.copytree(tmp_path / "repo", tmp_path / "copy")
    assert counts(agent.index(tmp_path / "copy")) == (0, len(SHOP), 0)

    app.json("remove", "repo", "--yes")
    found = agent.search("outgoing email", mode="semantic")
    assert (found["results"][0]["repo"], found["results"][0]["file_path"]) == ("copy", "mailer/send.go")


def test_completed_means_that_chromadb_holds_the_vectors(app, make_repo):
    job = app.start().agent().index(make_repo(SHOP))
    app.quit()

    (store,) = (app.home / "chroma").iterdir()
    with chromadb.PersistentClient(store, chromadb.Settings(anonymized_telemetry=False)) as client:
        stored = client.get_collection("vectors").get(include=["embeddings", "metadatas"])
    assert stored["embeddings"].shape == (job["chunks_embedded"], 384)
    assert {"language": "python", "lines": "6-8", "symbol": "hash_password"} in stored["metadatas"]


def test_keyword_search_answers_while_vectors_are_computed(app, gate, slow_repo):
    gate.hold("embedding")
    agent = app.start().agent()
    folder = write(slow_repo(files=70), {"zz/last.py": "def the_very_last():\n    pass\n"})
    job_id = agent.start(folder)
    agent.wait(job_id, lambda job: job["searchable"])
    found = agent.search("the_very_last")
    assert found["results"][0]["file_path"] == "zz/last.py"
    assert (found["index"]["state"], found["index"]["job_id"]) == ("partial", job_id)


def test_nothing_is_written_into_the_working_tree(app, make_repo):
    folder = make_repo(SHOP)

    def everything():
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}

    before = everything()
    app.start().agent().index(folder)
    assert everything() == before


@pytest.fixture
def offline(tmp_path):
    return {"HF_HUB_CACHE": str(tmp_path / "models"), "HF_HUB_OFFLINE": "1"}


def test_without_the_model_a_job_is_blocked_and_goes_on_once_it_is_there(app, make_repo, offline):
    agent = app.start(**offline).agent()
    folders = [make_repo(SHOP | {"id.py": f"number = {n}\n"}, f"shop{n}") for n in range(5)]
    ids = [agent.start(folder) for folder in folders]
    # Five, so blocked jobs must have freed their threads.
    blocked = [agent.wait(job_id, lambda job: job["status"] == "blocked") for job_id in ids]
    assert blocked[0]["error_type"] == "MODEL_UNAVAILABLE"
    assert "offline" in blocked[0]["error_message"].lower()
    assert blocked[0]["searchable"]
    assert agent.call("start_indexing_background", repo_path=str(folders[0]))["code"] == "DUPLICATE_JOB"
    assert agent.call("cancel_job", job_id=ids[4], confirmed=True)["status"] == "cancelled"

    for mode in ("hybrid", "semantic"):
        found = agent.search("how are passwords hashed", repo="shop0", mode=mode)
        assert (found["results"][0]["file_path"], found["index"]["semantic"]) == (
            "shop/auth/hashing.py",
            False,
        )
        assert "by keyword only" in found["notices"][-1]

    shutil.copytree(os.environ["HF_HUB_CACHE"], offline["HF_HUB_CACHE"], dirs_exist_ok=True)
    done = agent.wait(ids[0])
    assert (done["error_message"], done["files_indexed"]) == (None, blocked[0]["files_indexed"])
    assert agent.search("outgoing email", repo="shop0")["index"]["semantic"]


def test_a_hub_that_refuses_is_named_as_the_cause(app, make_repo, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        agent = app.start(HF_HUB_CACHE=str(tmp_path / "models"), HF_ENDPOINT=hub).agent()
        blocked = agent.wait(agent.start(make_repo(SHOP)), lambda job: job["status"] == "blocked")
    refused = "[WinError 10061]" if WINDOWS else f"[Errno {errno.ECONNREFUSED}] Connection refused"
    assert f"{hub}: {refused}" in blocked["error_message"]
    assert "is blocked" in " ".join(agent.search("tax")["notices"])

"""`codetray doctor` finds what is wrong and says what to do."""

import json
import shutil
import socket

from tests.support.repos import SHOP


def findings(finished):
    checks = json.loads(finished.stdout)["checks"]
    assert all(check["advice"] for check in checks if check["status"] != "ok")
    return {check["name"]: check["status"] for check in checks}


def test_a_sound_host(app, make_repo):
    app.json("index", make_repo(SHOP))
    finished = app.run("doctor", "--json")
    sound = dict.fromkeys(["settings", "model", "stores", "port", "git", "watches"], "ok")
    sound["keyring"] = "warning"
    assert (finished.returncode, findings(finished)) == (0, sound)
    assert app.json("endpoint")["token"] not in finished.stdout


def test_a_store_that_is_still_being_filled_is_sound(app, gate, slow_repo):
    gate.hold("embedding")
    agent = app.start().agent()
    job_id = agent.start(slow_repo())
    gate.allow()
    agent.wait(job_id, lambda job: job["chunks_embedded"])
    assert findings(app.run("doctor", "--json"))["stores"] == "ok"


def test_it_starts_nothing_and_names_each_fault(app, tmp_path, model):
    cache = tmp_path / "models"
    shutil.copytree(model.tokenizer.parents[3], cache)
    next(cache.rglob("*.onnx")).write_bytes(b"not a model")
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        (app.home / "settings.json").write_text(json.dumps({"port": squatter.getsockname()[1]}))
        finished = app.run("doctor", "--json", PATH=str(tmp_path), HF_HUB_CACHE=str(cache))
    assert finished.returncode == 1
    assert findings(finished).items() >= {"model": "problem", "port": "problem", "git": "warning"}.items()
    assert [path.name for path in app.home.iterdir()] == ["settings.json"]


def test_a_machine_without_git_indexes_and_follows(app, make_repo, tmp_path):
    folder = make_repo(SHOP | {".gitignore": "*.log\n", "noise.log": "ignored"})
    agent = app.start(PATH=str(tmp_path)).agent()
    assert agent.index(folder)["files_indexed"] == len(SHOP) + 1
    (folder / "web/new.py").write_text("x = 1\n")
    assert agent.settled("repo")["files"] == len(SHOP) + 2


def test_settings_saved_on_windows_read_the_same(app, make_repo):
    (app.home / "settings.json").write_bytes(
        '{\r\n "port": 0,\r\n "max_file_size_kb": 1\r\n}'.encode("utf-8-sig")
    )
    job = app.json("index", make_repo({"big.py": "x = 1\n" * 400}))
    assert job["skipped"] == [{"path": "big.py", "reason": "too large: 3 KB, over the limit of 1 KB"}]

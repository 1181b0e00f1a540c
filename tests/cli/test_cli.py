"""The command line, run as a person would run it."""

import json
import os
import subprocess
import sys

import pytest

from codetray import __version__
from codetray.contract.errors import CodetrayError
from codetray.contract.host import GetEndpoint
from codetray.remote.client import Remote
from codetray.system.address import Address, announce
from codetray.system.home import Home
from codetray.system.ports import listen
from tests.support.process import with_sitecustomize
from tests.support.repos import SHOP
from tests.support.systems import WINDOWS, lacking
from tests.support.waiting import eventually


def test_version(app):
    assert app.run("--version").stdout == f"codetray {__version__}\n"


def test_endpoint_and_quit_start_nothing(app):
    assert app.run("quit").returncode == 0
    missing = app.run("endpoint")
    assert (missing.returncode, missing.stderr) == (1, "codetray: Codetray is not running.\n")


def test_endpoint_is_not_fooled_by_a_killed_host(app):
    app.start()
    assert app.json("endpoint").items() >= {"url": app.endpoint.url, "pid": app.process.pid}.items()
    app.kill()
    assert app.run("endpoint").returncode == 1


def test_a_host_that_is_silent_is_not_said_to_be_absent(tmp_path):
    home = Home.at(tmp_path)
    with listen(0) as silent:
        announce(home, Address(os.getpid(), silent.getsockname()[1], "key"))
        with pytest.raises(CodetrayError, match=r"did not answer within 0\.05 s"):
            Remote(home, timeout=0.05).query(GetEndpoint())


def test_a_first_session(app, make_repo):
    app.may_fork = False
    folder = make_repo(SHOP, "shop")
    (folder / "random.py").write_text("raise SystemExit('the host imported from the working directory')\n")
    indexed = app.run("index", "..", cwd=folder / "web")
    assert indexed.stdout == f"shop: {len(SHOP) + 1} files indexed.\n"
    assert "%" in indexed.stderr

    found = app.run("search", "how", "are", "passwords", "hashed", "--limit", "1")
    assert found.stdout.startswith(
        "shop/auth/hashing.py:6-8  hash_password  [shop]\n     6  def hash_password("
    )
    assert app.run("repos").stdout.split("\n")[1].split() == [
        "shop",
        "ready",
        "7",
        "main",
        "default",
        str(folder),
    ]
    assert "completed  100%  shop" in app.run("jobs").stdout

    assert app.json("search", "tax", "--repo", "./shop", cwd=folder.parent)["results"]
    app.json("quit")
    assert app.run("endpoint").returncode == 1
    eventually(lambda: app.json("search", "tax", "--repo", ".", cwd=folder / "web")["index"]["semantic"])


def test_json_has_the_tools_fields(app, make_repo):
    agent = app.start().agent()
    job = app.json("index", make_repo(SHOP), "--name", "Shop", "--project", "retail")
    assert job == agent.job(job["job_id"]) == app.json("jobs", job["job_id"])
    assert (job["repo_name"], job["project_id"]) == ("Shop", "retail")
    assert app.json("jobs") == agent.call("list_background_jobs")
    assert app.json("repos") == agent.call("list_repositories")
    assert app.json("search", "cart", "--language", "ts") == agent.search("cart", language="ts")


def test_cancel_and_remove_ask_first(app, gate, slow_repo):
    gate.hold("embedding")
    agent = app.start().agent()
    job_id = app.json("index", slow_repo(), "--no-wait")["job_id"]

    for answer in ("", "\n", "no\n"):
        declined = app.run("cancel", job_id, answer=answer)
        assert declined.returncode == 1
        assert "Cancel the indexing of slow? It is " in declined.stderr
    assert agent.job(job_id)["status"] == "running"
    assert app.run("cancel", job_id, answer="y\n").returncode == 0
    agent.wait(job_id, lambda job: job["status"] == "cancelled")

    assert app.run("remove", "slow").returncode == 1
    inside = agent.repositories()[0]["path"] + "/pkg0"
    assert "only a part of slow" in app.run("remove", inside, "--yes").stderr
    assert len(agent.repositories()) == 1
    running = app.json("index", agent.repositories()[0]["path"], "--no-wait")["job_id"]
    assert app.run("remove", "slow", answer="yes\n").returncode == 0
    assert (agent.repositories(), agent.job(running)["status"]) == ([], "cancelled")


def test_errors_name_the_cause(app, tmp_path):
    for command in ("open", "index"):
        failed = app.run(command, tmp_path / "typo")
        assert (failed.returncode, failed.stderr) == (
            1,
            f"codetray: Repository path does not exist: {tmp_path / 'typo'}\n",
        )
    failed = app.run("remove", "nothing", "--yes", "--json")
    assert json.loads(failed.stdout)["error"]["code"] == "REPO_NOT_FOUND"
    assert "a port is a number" in app.run("serve", "--headless", "--port", "99999").stderr


def test_broken_settings_are_named_with_their_line_and_kept(app):
    broken = '{\n  "port": "eighty"\n}'
    (app.home / "settings.json").write_text(broken)
    assert f"{app.home / 'settings.json'}, line 2: Expected `int`" in app.run("repos").stderr
    assert (app.home / "settings.json").read_text() == broken


def test_piped_code_is_utf8_and_sends_no_escape_sequences(app, make_repo):
    app.json(
        "index", make_repo({"paint.sh": "echo '\x1b[2Jpainted → 絵'\n" + "echo and then some text\n" * 9})
    )
    assert "\\x1b[2Jpainted → 絵" in app.run("search", "painted").stdout


@pytest.mark.parametrize("code", [0, 3])
def test_a_host_that_ends_at_once_without_a_word_is_not_waited_for(app, tmp_path, code):
    crash = with_sitecustomize(
        tmp_path / "site", f"import os, sys\nif 'serve' in sys.orig_argv: os._exit({code})"
    )
    assert f"exited at once, with exit code {code}," in app.run("repos", **crash).stderr


def test_a_client_command_imports_nothing_heavy():
    modules = "sys, codetray.main, codetray.cli.arguments, codetray.cli.commands, codetray.cli.hook.command"
    code = f"import {modules}; print(*{{name.partition('.')[0] for name in sys.modules}})"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "msgspec" in imported
    assert not imported & {"PySide6", "chromadb", "numpy", "mcp", "keyring", "pydantic"}


@lacking(not WINDOWS, "Windows cannot delete a working directory")
def test_a_deleted_working_directory_is_named_as_the_cause(app, tmp_path, monkeypatch):
    app.may_fork = False
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    for arguments in (("index", "."), ("symbols", "price")):
        refused = app.run(*arguments)
        assert refused.returncode == 1
        assert refused.stderr.startswith("codetray: The working directory has been deleted.")

"""A session over HTTP, for a client that never shakes hands a second time."""

import json
import os
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from codetray.contract.activity import GetActivity
from codetray.contract.builds import Toolchain
from codetray.contract.settings import ChangeSettings
from codetray.mcp.context import Context
from codetray.mcp.server.session_store import SessionRecord, SessionStore
from codetray.remote.client import Remote
from codetray.system.home import Home
from codetray.system.ports import free_port
from tests.support.repos import write
from tests.support.waiting import eventually

LOST = "Codetray no longer has this session's working directory"


class Editor:
    """A client that keeps its session id whatever it is told, and names no revision after the handshake."""

    def __init__(self, app, session_id=None, query="", revision="2025-11-25"):
        self.app, self.session_id, self.query = app, session_id, query
        if session_id is None:
            client = {"name": "an editor", "version": "1"}
            hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": client}
            response, _ = self.send("POST", id=0, method="initialize", params=hello)
            self.session_id = response.getheader("mcp-session-id")
            assert self.send("POST", method="notifications/initialized")[0].status == 202

    def send(self, verb, /, **message):
        headers = {
            "Authorization": f"Bearer {self.app.endpoint.token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "User-Agent": "node",
        } | ({"Mcp-Session-Id": self.session_id} if self.session_id else {})
        body = json.dumps({"jsonrpc": "2.0", **message}) if message else None
        with closing(HTTPConnection(urlsplit(self.app.endpoint.url).netloc, timeout=60)) as connection:
            connection.request(verb, f"/mcp{self.query}", body, headers)
            response = connection.getresponse()
            return response, response.read() if response.status != 200 or verb != "GET" else b""

    def ping(self):
        return self.send("POST", id=1, method="ping")[0].status

    def raw(self, tool, **arguments):
        params = {"name": tool, "arguments": arguments}
        response, body = self.send("POST", id=1, method="tools/call", params=params)
        assert response.status == 200, body
        return json.loads(body)["result"]

    def call(self, tool, **arguments):
        return self.raw(tool, **arguments)["structuredContent"]

    def text(self, tool, **arguments):
        return self.raw(tool, **arguments)["content"][0]["text"]


def project_folder(parent, name):
    config = json.dumps({"project": {"name": name}})
    return str(write(parent / name, {".codebase-mcp/config.json": config, "name.txt": name}))


def test_each_session_keeps_its_directory_and_project_through_every_change_of_host(app, tmp_path):
    app.start()
    editors = {name: Editor(app) for name in ("one", "two")}
    for name, editor in editors.items():
        editor.call("start_indexing_background", repo_path=project_folder(tmp_path, name))
        assert editor.call("set_working_directory", directory=str(tmp_path / name))["remembered"]
    without_directory = Editor(app)

    def check():
        for name, editor in editors.items():
            file = editor.call("read_file", path="name.txt")
            assert (file["content"], file.get("notices")) == (name, None)
        error = json.loads(without_directory.text("read_file", path="name.txt"))["error"]
        assert (error["code"], LOST in error["message"]) == ("AMBIGUOUS", False)

    app.kill()
    app.start()
    check()
    app.start("open", "--background")
    check()
    host = Remote(Home.at(app.home))
    host.command(ChangeSettings(port=free_port()))
    app.refresh()
    check()

    undeclared = str(write(tmp_path / "undeclared", {"a.txt": "a"}))
    assert editors["two"].call("start_indexing_background", repo_path=undeclared)["project_id"] == "two"
    assert {call.client for call in host.query(GetActivity()).calls} == {"an editor"}


def test_a_session_of_the_first_release_goes_on_and_is_told_what_it_may_have_lost(shared_app, tmp_path):
    folder = project_folder(tmp_path, "kept")
    # 0.1.0 handed out such ids, and stored nothing about them.
    editor = Editor(shared_app, uuid.uuid4().hex, "?project=kept")
    started = editor.call("start_indexing_background", repo_path=folder)
    assert (started["project_id"], started.get("notices")) == ("kept", None)
    assert LOST not in str(editor.raw("read_file", path="name.txt", repo=folder))
    assert LOST not in str(editor.raw("list_background_jobs"))

    guessed = editor.raw("read_file", path="name.txt")
    assert guessed["structuredContent"]["content"] == "kept"
    assert LOST in guessed["structuredContent"]["notices"][0]
    assert LOST in guessed["content"][0]["text"]
    assert LOST in editor.text("read_file", path="missing.txt")
    refusal = json.loads(editor.text("make", args="clean"))["error"]
    assert (refusal["code"], refusal["details"]) == ("VALIDATION_ERROR", {"field": "repo"})

    in_no_project = Editor(shared_app, editor.session_id)
    assert LOST in in_no_project.text("start_indexing_background", repo_path=folder)

    assert editor.call("set_working_directory", directory=folder)["remembered"]
    assert LOST not in str(editor.raw("read_file", path="name.txt"))
    assert "NOT_ALLOWED" in editor.text("make", args="clean")


def test_an_ended_or_foreign_session_is_not_found_and_leaves_no_file(shared_app):
    editor = Editor(shared_app)
    assert list(shared_app.home.rglob(f"{editor.session_id}*"))
    assert editor.send("DELETE")[0].status == 200
    assert editor.ping() == 404
    assert not list(shared_app.home.rglob(f"{editor.session_id}*"))
    assert Editor(shared_app, "../settings").ping() == 404
    assert Editor(shared_app, "").ping() == 400


def test_no_stream_is_held_open_that_a_restart_would_break(shared_app):
    assert Editor(shared_app).send("GET")[0].status == 405


def test_a_refused_handshake_opens_no_session(shared_app):
    response, body = Editor(shared_app, "").send("POST", id=0, method="initialize", params={})
    assert "error" in json.loads(body)
    assert response.getheader("mcp-session-id") is None


def test_a_cancellation_stops_its_own_sessions_request_and_no_other(host, monkeypatch):
    budgets, release = [], threading.Event()

    def held(context, request, reply_size=None):
        budgets.append(context.budget)
        release.wait(60)
        return Toolchain({})

    monkeypatch.setattr(Context, "query", held)
    cancelling, leaving, waiting = editors = [Editor(host) for _ in range(3)]
    call = {"id": 7, "method": "tools/call", "params": {"name": "env"}}
    with ThreadPoolExecutor() as threads:
        try:
            replies = [threads.submit(editor.send, "POST", **call) for editor in editors]
            eventually(lambda: len(budgets) == 3)
            cancelling.send("POST", method="notifications/cancelled", params={"requestId": 7})
            waiting.send("POST", method="notifications/cancelled", params={"requestId": 8})
            leaving.send("DELETE")
            assert [json.loads(one.result(30)[1])["error"]["code"] for one in replies[:2]] == [-32800] * 2
            eventually(lambda: sum(budget.is_cancelled for budget in budgets) == 2)
        finally:
            release.set()
        assert "result" in json.loads(replies[2].result()[1])


@pytest.fixture
def stored(tmp_path):
    """The id of a session with a working directory, which an earlier host has stored in `tmp_path`."""
    return SessionStore(tmp_path).open(SessionRecord("an editor", "2025-11-25", "/first"))


def test_a_damaged_record_counts_as_lost_only_while_it_is_damaged(tmp_path, stored):
    (file,) = tmp_path.iterdir()
    sound, sessions = file.read_bytes(), SessionStore(tmp_path)
    file.write_bytes(sound[:10])
    assert sessions.find(stored).is_lost
    file.write_bytes(sound)
    assert sessions.find(stored).directory == "/first"


def test_a_directory_that_cannot_be_stored_works_now_and_never_gives_way_to_the_old_one(
    tmp_path, stored, monkeypatch
):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    sessions = SessionStore(tmp_path)
    monkeypatch.setattr(os, "fsync", full_disk)
    sessions.set_directory(stored, "/second")
    assert sessions.find(stored).directory == "/second"
    assert SessionStore(tmp_path).find(stored).is_lost


def test_the_sessions_that_were_unused_for_longest_make_room(tmp_path):
    sessions = SessionStore(tmp_path, capacity=3)
    ids = [sessions.open(SessionRecord("an editor", "2025-11-25", "/here")) for _ in range(3)]
    for age, session_id in enumerate(ids):
        os.utime(tmp_path / f"{session_id}.json", (age, age))
    sessions.find(ids[0])
    sessions.open(SessionRecord("another", "2025-11-25"))
    assert [SessionStore(tmp_path).find(one).is_lost for one in ids] == [False, True, False]

"""Permissions, backups, links, other writers and other Codetrays."""

import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from codetray.contract.editors import CLIENTS
from codetray.contract.errors import CodetrayError
from tests.editors.desk import FIRST, SECOND, Desk, backup, edit, identity, mode

SETTINGS = '{"mcpServers": {"other": {"command": "x"}}}\n'


def test_the_file_is_private_while_it_holds_the_token(desk):
    file = desk.write("cursor", SETTINGS, mode=0o664)
    desk.connect("cursor")
    records = desk.codetray.config / "editors.json"
    assert mode(file) == mode(backup(file)) == mode(records) == 0o600
    assert FIRST.token not in records.read_text()
    desk.disconnect("cursor")
    assert (file.read_text(), mode(file)) == (SETTINGS, 0o664)


def test_repeating_writes_nothing(desk):
    file = desk.write("cursor", SETTINGS)
    desk.connect("cursor")
    files = [file, backup(file), desk.codetray.config / "editors.json"]
    before = list(map(identity, files))
    assert desk.editors.connect("cursor", FIRST).message == "Cursor is already connected."
    assert desk.editors.update(FIRST) == []
    assert list(map(identity, files)) == before

    desk.disconnect("cursor")
    before = list(map(identity, files))
    assert desk.disconnect("cursor").message == "Cursor was not connected."
    assert list(map(identity, files)) == before


def test_the_first_backup_is_kept(desk):
    file = desk.write("cursor", SETTINGS)
    desk.connect("cursor")
    edit(file, "other", "renamed")
    desk.editors.update(SECOND)
    desk.disconnect("cursor")
    desk.connect("cursor")
    assert backup(file).read_text() == SETTINGS


def test_a_pasted_snippet_is_adopted_and_its_token_stays_out_of_the_backup(desk):
    settings = json.loads(desk.editor("cursor").snippet)
    settings["mcpServers"]["copy"] = settings["mcpServers"]["codetray"]
    file = desk.write("cursor", json.dumps(settings))
    desk.connect("cursor")
    assert mode(file) == 0o600

    desk.editors.update(SECOND)
    assert desk.editor("cursor", SECOND).state == "connected"
    assert "secret" not in backup(file).read_text()
    desk.disconnect("cursor")
    assert list(json.loads(file.read_text())["mcpServers"]) == ["copy"]


@pytest.mark.parametrize("content", [SETTINGS, None])
def test_a_symlink_is_followed(desk, content):
    target, link = desk.home / "dotfiles/claude.json", desk.home / ".claude.json"
    target.parent.mkdir()
    if content:
        target.write_text(content)
    link.symlink_to("dotfiles/claude.json")

    assert "keep it out of version control" in desk.editors.connect("claude-code", FIRST).message
    assert FIRST.token in target.read_text()
    assert list(target.parent.iterdir()) == [target]
    desk.disconnect("claude-code")
    assert link.is_symlink()
    assert (target.read_text() if target.exists() else None) == content


def test_a_read_only_file_is_left_alone(desk):
    file = desk.write("cursor", SETTINGS, mode=0o444)
    with pytest.raises(CodetrayError, match="read-only") as raised:
        desk.connect("cursor")
    assert raised.value.details["snippet"] == desk.editor("cursor").snippet
    assert (file.read_text(), mode(file), list(file.parent.iterdir())) == (SETTINGS, 0o444, [file])


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: path.symlink_to(path)])
def test_something_that_is_no_file_is_reported(desk, make):
    make(desk.home / ".claude.json")
    assert desk.editor("claude-code").state == "unreadable"
    with pytest.raises(CodetrayError, match="left alone"):
        desk.connect("claude-code")


def test_a_write_by_the_client_during_ours_is_kept(desk, monkeypatch):
    file = desk.write("claude-code", '{"starts": 1}')
    sync, writes = os.fsync, ['{"starts": 2}']

    def write_meanwhile(descriptor):
        sync(descriptor)
        if writes:
            file.write_text(writes.pop())

    monkeypatch.setattr(os, "fsync", write_meanwhile)
    desk.connect("claude-code")
    assert json.loads(file.read_text())["starts"] == 2
    assert desk.editor("claude-code").state == "connected"
    desk.disconnect("claude-code")
    assert file.read_text() == '{"starts": 2}'


def test_a_client_that_never_stops_writing_is_reported(desk, monkeypatch):
    file = desk.write("claude-code", "{}")
    monkeypatch.setattr(os, "fsync", lambda descriptor: file.write_text(file.read_text() + " "))
    with pytest.raises(CodetrayError, match="keeps rewriting"):
        desk.connect("claude-code")
    assert file.read_text().strip() == "{}"


def test_a_failed_write_changes_nothing(desk, monkeypatch):
    file = desk.write("cursor", SETTINGS)
    desk.connect("cursor")
    before, rename = file.read_bytes(), os.replace

    def disk_full(source, target):
        if target == file:
            raise OSError(errno.ENOSPC, "No space left on device")
        rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", disk_full)
        (problem,) = desk.editors.update(SECOND)
    assert "no space left" in problem
    assert (file.read_bytes(), set(file.parent.iterdir())) == (before, {file, backup(file)})
    desk.disconnect("cursor")
    assert file.read_text() == SETTINGS


def test_connecting_many_at_once_loses_no_record(desk):
    with ThreadPoolExecutor(len(CLIENTS)) as pool:
        list(pool.map(desk.connect, CLIENTS))
    desk.editors.update(SECOND)
    assert {editor.state for editor in desk.editors.list(SECOND).editors} == {"connected"}


def test_a_process_with_other_variables_finds_the_connected_file(desk, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(desk.home / "work"))
    file = desk.connect("codex")
    monkeypatch.delenv("CODEX_HOME")

    desk.editors.update(SECOND)
    editor = desk.editor("codex", SECOND)
    assert (editor.file, editor.state) == (str(file), "connected")
    desk.disconnect("codex")
    assert list(desk.home.iterdir()) == []


def test_an_update_goes_on_past_a_broken_file_and_brings_back_no_removed_entry(desk):
    broken, emptied, deleted, _ = map(desk.connect, ["cursor", "gemini", "codex", "zed"])
    broken.write_text("{")
    emptied.write_text("{}")
    deleted.unlink()

    (problem,) = desk.editors.update(SECOND)
    assert problem.startswith(f"Cursor could not be updated. {broken}, line 1")
    assert (emptied.read_text(), deleted.exists()) == ("{}", False)
    assert desk.editor("zed", SECOND).state == "connected"


def test_an_old_token_that_the_client_wrote_back_is_replaced(desk):
    file = desk.connect("claude-code")
    remembered = file.read_bytes()
    desk.editors.update(SECOND)
    file.write_bytes(remembered)
    desk.editors.update(SECOND)
    assert desk.editor("claude-code", SECOND).state == "connected"


def test_a_token_that_the_user_replaced_is_not_updated_but_can_be_disconnected(desk):
    file = desk.connect("cursor")
    edit(file, FIRST.token, "${env:TOKEN}")
    desk.editors.update(SECOND)
    assert "${env:TOKEN}" in file.read_text()
    desk.disconnect("cursor")
    assert not file.exists()


@pytest.mark.parametrize("client", ["cursor", "claude-desktop"])
def test_one_codetray_leaves_the_entry_of_another_alone(desk, tmp_path, client):
    other = Desk(desk.home, tmp_path / "other")
    theirs = replace(SECOND, environment={"CODETRAY_HOME": str(tmp_path / "other")})
    file = desk.connect(client)
    ours = file.read_bytes()

    assert other.editors.update(theirs) == []
    assert "did not write" in other.disconnect(client).message
    assert file.read_bytes() == ours

    other.connect(client, theirs)
    assert desk.editors.update(FIRST) == []
    assert other.editor(client, theirs).state == "connected"
    other.disconnect(client)
    assert file.read_bytes() == ours


def test_damaged_records_are_named_and_stop_no_listing(desk):
    desk.connect("cursor")
    (desk.codetray.config / "editors.json").write_text("[{")
    (problem,) = desk.editors.update(SECOND)
    assert "editors.json, line 1" in problem
    assert desk.editor("cursor").state == "connected"

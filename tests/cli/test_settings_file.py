"""Entries of `settings.json` that have no effect."""

import json

import pytest

from codetray.system.home import Home
from codetray.system.settings import Settings, save_settings, settings_warnings
from tests.support.waiting import eventually


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ('"prot": 1', "'prot' is ignored. Did you mean 'port'?"),
        ('"PORT": 1', "Did you mean 'port'?"),
        ('"maxFileSizeKb": 1', "Did you mean 'max_file_size_kb'?"),
        ('"codetray": {"port": 1}', "'codetray' is ignored. `codetray config` lists"),
        ('"start_at_login": true', "codetray config start_at_login true"),
        ('"model_key": "sk-secret"', "codetray config model_key -"),
        ('"paused": true, "paused": false', "'paused' is there 2 times, and only the last counts"),
    ],
)
def test_each_is_named_with_what_to_do(entries, expected, encoding, tmp_path):
    home = Home.at(tmp_path)
    home.settings_file.write_text(f'{{"cpu_use": "low", {entries}}}', encoding=encoding)
    (warning,) = settings_warnings(home)
    assert expected in warning
    assert "sk-secret" not in warning


def test_what_codetray_writes_draws_no_warning(tmp_path):
    home = Home.at(tmp_path)
    save_settings(home, **{name: getattr(Settings(), name) for name in Settings.__struct_fields__})
    assert settings_warnings(home) == ()


def test_a_misspelt_key_stops_nothing_is_reported_everywhere_and_is_kept(app):
    file, hint = app.home / "settings.json", "Did you mean 'cpu_use'?"
    file.write_text('{"port": 0, "cpu_usage": "low"}')
    app.start()
    eventually(lambda: hint in app.log())
    finished = app.run("config", "paused", "true", "--json")
    assert (json.loads(finished.stdout), finished.stderr.count(hint)) == ({"paused": True}, 1)
    (check,) = [one for one in app.json("doctor")["checks"] if one["name"] == "settings"]
    assert (check["status"], hint in check["message"]) == ("warning", True)
    assert json.loads(file.read_text())["cpu_usage"] == "low"

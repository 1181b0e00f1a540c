"""What an edit looks like, and what it leaves as it was."""

import codecs
import tomllib

import pytest

from codetray.contract.errors import CodetrayError
from codetray.editors import jsonc
from tests.editors.user import FIRST, HEADERS, SECOND, URL, backup, edit

TABLE = f'[mcp_servers.codetray]\nurl = "{URL}"\nhttp_headers = {{ Authorization = "Bearer first-secret" }}\n'
ZED = """\
// Zed settings, café
{
\t"context_servers": {
\t\t"other": {"url": "http://x//y"}, // mine
\t},
}
"""
ZED_CONNECTED = ZED.replace(
    "// mine\n",
    f"""// mine
\t\t"codetray": {{
\t\t\t"url": "{URL}",
\t\t\t"headers": {{
\t\t\t\t"Authorization": "Bearer first-secret"
\t\t\t}}
\t\t}},
""",
)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_the_entry_follows_the_habits_of_the_file(user, mark, encoding, newline):
    def saved(text):
        return mark + text.replace("\n", newline).encode(encoding)

    file = user.write("zed", saved(ZED))
    user.connect("zed")
    assert file.read_bytes() == saved(ZED_CONNECTED)
    user.disconnect("zed")
    assert file.read_bytes() == saved(ZED)


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "// only a comment",
        "/* only */\n",
        "{}",
        "{\n}",
        "{ // nothing yet\n}",
        '{"a": 1 // no comma\n}',
        '{\n  "a": 1 /* here */ , /* there */\n}',
        '{"a": "\\\\", "b": "\\"mcpServers\\": {", "c": {"mcpServers": {}}}',
        '{"mcpServers": {"a": 1}, "mcpServers": {"b": 2}}',
        '{"mcp\\u0053ervers": {}}',
        '{"mcpServers": {"codetray": null}}',
        '{"big": 1e999, "lone": "\\ud83d", "exact": 1.10}',
    ],
)
def test_unusual_json(user, text):
    file = user.write("cursor", text)
    user.connect("cursor")
    assert jsonc.parse(file.read_text())["mcpServers"]["codetray"] == {"url": URL, "headers": HEADERS}
    user.disconnect("cursor")
    assert file.read_text() == text


@pytest.mark.parametrize(
    "text",
    [
        'model = "o3"\n',
        "# only a comment\n",
        "[mcp_servers]\n",
        'mcp_servers.other.url = "x"\n',
        'notes = """\n[mcp_servers.codetray]\nurl = "x"\n"""\n',
        "notes = '''\n[mcp_servers.codetray]\n'''\nlist = [\n  ['mcp_servers'], # ]\n]\n",
        '[mcp_servers.codetray-2]\nurl = "x"\n[profiles.a.mcp_servers.codetray]\nurl = "y"\n',
    ],
)
def test_toml_gets_a_table_at_the_end(user, text):
    user.write("codex", text)
    assert user.connect("codex").read_text() == f"{text}\n{TABLE}"


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("cursor", '{\n  "a": 1\n}\n'),
        ("cursor", '{"a": 1, "mcpServers": {"other": {}}}'),
        ("cursor", '{\n  "a": 1,\n  "mcpServers": {}\n}'),
        ("cursor", '{\r\n  "a": 1, // why\r\n  // more\r\n}'),
        ("cursor", '{"a": 1, "mcpServers": {"codetray": { /* mine */ "command": "old" }, "z": {}}}'),
        ("codex", "a = 1\r\n"),
        ("codex", "a = 1\nmcp_servers = {}\n"),
        ("codex", 'a = 1\nmcp_servers = { other = { url = "}" } } # mine\n'),
        ("codex", 'a = 1\n[mcp_servers]\ncodetray = { command = "old" }\nother.url = "x"\n'),
        (
            "codex",
            "a = 1\n\n[ mcp_servers . 'codetray' ] # mine\ncommand = 'C:\\old'\n"
            '[mcp_servers.codetray.env]\nA = "b"\n\n# next\n[tui]\n',
        ),
    ],
)
def test_disconnecting_keeps_what_changed_in_the_meantime(user, client, text):
    file = user.write(client, text)
    user.connect(client)
    edit(file, " 1", " 2")
    user.editors.update(SECOND)
    edit(file, " 2", " 3")
    user.disconnect(client)
    assert file.read_bytes() == text.replace(" 1", " 3").encode()


def test_a_container_that_we_made_stays_once_the_user_has_put_something_in_it(user):
    file = user.connect("cursor")
    edit(file, '"mcpServers": {', '"mcpServers": {\n    // later')
    user.disconnect("cursor")
    assert file.read_text() == '{\n  "mcpServers": {\n    // later\n  }\n}\n'


def test_an_update_changes_only_the_address_and_the_token(user):
    file = user.connect("codex")
    edit(file, '/mcp"', '/mcp?project=shop" # work\nenabled = false')
    file.write_text(file.read_text() + '\n[mcp_servers.codetray.tools.git]\napproval_mode = "prompt"\n')
    before = file.read_text()
    assert user.editor("codex").state == "connected"

    user.editors.update(SECOND)
    assert file.read_text() == before.replace(URL, SECOND.url).replace(FIRST.token, SECOND.token)


def test_an_entry_that_the_client_wrote_again_in_its_own_way_is_still_ours(user):
    file = user.connect("codex")
    file.write_text(
        f'a = 1\n[mcp_servers.codetray]\nurl = "{URL}"\n'
        '[mcp_servers.codetray.http_headers]\nAuthorization = "Bearer first-secret"\n'
    )
    user.editors.update(SECOND)
    entry = tomllib.loads(file.read_text())["mcp_servers"]["codetray"]
    assert entry == {"url": SECOND.url, "http_headers": {"Authorization": "Bearer second-secret"}}
    user.disconnect("codex")
    assert file.read_text() == "a = 1\n"


@pytest.mark.parametrize(
    ("client", "content", "line", "problem"),
    [
        ("cursor", '{\n  /* a\n  b */\n  "a": 1\n  "b": 2\n}', 5, "not valid JSON"),
        ("cursor", '{\r"a": {,}}', 2, "not valid JSON"),
        ("cursor", "{}\n/* never closed", 2, "not valid JSON"),
        ("cursor", "{\n“a”: 1}", 2, "curly quotes"),
        ("cursor", "```json\n{}\n```", 1, "a Markdown fence"),
        ("codex", "a = 1\nb =\N{NO-BREAK SPACE}2", 2, "a no-break space"),
        ("cursor", "// list\n[]", 2, "should hold settings"),
        ("cursor", "null", 1, "should hold settings"),
        ("cursor", '{\n"a": 1,\n"mcpServers": []}', 3, '"mcpServers" should hold servers'),
        ("cursor", codecs.BOM_UTF16_LE + b"{\x00}", 1, "not valid UTF-16"),
        ("codex", "a = 1\nb = \n", 2, "not valid TOML"),
        ("codex", 'a = 1\nb = """\n', 2, "not valid TOML"),
        ("codex", "a = 1\n[[mcp_servers]]\n", 2, '"mcp_servers" should hold servers'),
    ],
)
def test_a_broken_file_is_left_alone(user, client, content, line, problem):
    file = user.write(client, content)
    before = file.read_bytes()
    with pytest.raises(CodetrayError, match=problem) as raised:
        user.connect(client)
    editor = user.editor(client)

    assert raised.value.message.startswith(f"{file}, line {line}: ")
    assert raised.value.details == {"file": str(file), "line": line, "snippet": editor.snippet}
    assert editor.state == "unreadable"
    assert raised.value.message.startswith(editor.problem)
    assert file.read_bytes() == before
    assert not backup(file).exists()


def test_nesting_without_end_is_refused(user):
    user.write("cursor", "[" * 100_000)
    assert "too deep" in user.editor("cursor").problem


@pytest.mark.parametrize("spoil", [lambda text: text + "}", lambda text: text.replace("true", "1")])
def test_an_edit_that_would_change_anything_else_is_not_written(user, monkeypatch, spoil):
    file = user.write("cursor", '{"a": true}')
    put = jsonc.put
    monkeypatch.setattr(
        jsonc, "put", lambda text, *rest: put(text, *rest) if not text else spoil(put(text, *rest))
    )
    with pytest.raises(CodetrayError, match="without changing other settings"):
        user.connect("cursor")
    assert file.read_text() == '{"a": true}'

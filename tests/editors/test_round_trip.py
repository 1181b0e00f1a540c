"""Random settings files: connecting keeps every other value, and disconnecting gives back every byte."""

import json
import os
import random
import tomllib

import pytest

from codetray.editors import jsonc
from tests.editors.user import HEADERS, SECOND, URL

STRINGS = ["", "é 日本", "// no", "/* no */", 'a"b', "C:\\", "},", "# no", "[mcp_servers.codetray]", "a\nb"]
NAMES = ["a", "b-c", "with space", "é", "url", "x.y", "codetray"]


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["json", "jsonc", "toml"])
def test_round_trip(user, kind, seed):
    client, container, entry, parse = {
        "json": ("cursor", "mcpServers", {"url": URL, "headers": HEADERS}, json.loads),
        "jsonc": ("zed", "context_servers", {"url": URL, "headers": HEADERS}, jsonc.parse),
        "toml": ("codex", "mcp_servers", {"url": URL, "http_headers": HEADERS}, tomllib.loads),
    }[kind]
    file = user.write(client, "")
    choose = random.Random(seed)
    for _ in range(25):
        values = settings(choose, container)
        text = as_toml(choose, values) if kind == "toml" else as_json(choose, values, kind == "jsonc")
        text = text.replace("\n", choose.choice(["\n", "\r\n"]))
        encoding = choose.choice(["utf-8", "utf-8-sig", "utf-16"])
        file.write_bytes(text.encode(encoding))
        assert parse(text) == values

        user.connect(client)
        servers = values.get(container, {}) | {"codetray": entry}
        assert parse(file.read_bytes().decode(encoding)) == values | {container: servers}, text
        assert user.editors.update(SECOND) == []
        user.disconnect(client)
        assert file.read_bytes() == text.encode(encoding)

        # Any other change rules out putting the old bytes back, so the entry has to be cut out.
        user.connect(client)
        file.write_bytes(("\n" + file.read_bytes().decode(encoding)).encode(encoding))
        user.disconnect(client)
        after = file.read_bytes().decode(encoding)
        assert parse(after) == values, text
        assert after.count("remark") == text.count("remark") or "codetray" in values.get(container, {})


def settings(choose, container):
    items = list(table(choose, 2).items())
    if choose.random() < 0.8:
        servers = {name: table(choose, 1) for name in choose.sample(NAMES, choose.randrange(6))}
        items.insert(choose.randint(0, len(items)), (container, servers))
    return dict(items)


def table(choose, depth):
    return {name: value(choose, depth) for name in choose.sample(NAMES, choose.randrange(4))}


def value(choose, depth):
    kind = choose.randrange(4 if depth else 2)
    if kind < 2:
        return choose.choice([STRINGS, [True, False, 0, -1.5]][kind])
    return table(choose, depth - 1) if kind == 2 else [value(choose, depth - 1) for _ in range(2)]


def as_json(choose, values, loose):
    def gap():
        comments = ['/* remark "}, */', " // remark {'\"\n"] * loose
        return "".join(choose.choices(["", " ", "\n", "\n  ", "\n\t", *comments], k=choose.randrange(3)))

    def spell(value):
        if isinstance(value, dict):
            brackets, items = "{}", [f"{spell(key)}:{spell(item)}" for key, item in value.items()]
        elif isinstance(value, list):
            brackets, items = "[]", [spell(item) for item in value]
        else:
            return gap() + json.dumps(value, ensure_ascii=choose.random() < 0.5) + gap()
        comma = "," if items and loose and choose.random() < 0.5 else ""
        return gap() + brackets[0] + ",".join(items) + comma + gap() + brackets[1] + gap()

    return spell(values)


def as_toml(choose, values):
    def dotted(keys):
        def spellings(key):
            return [f'"{key}"', f"'{key}'"] + [key] * 4 * (key.isascii() and key.isidentifier())

        return choose.choice([".", " . "]).join(choose.choice(spellings(key)) for key in keys)

    def end():
        return choose.choice(["\n", "\n\n", ' # remark "[x]\n', "\n# remark '''\n"])

    def pairs(keys, value):
        if isinstance(value, dict) and value and choose.random() < 0.5:
            return [pair for key, item in value.items() for pair in pairs((*keys, key), item)]
        return [dotted(keys) + choose.choice(["=", " = "]) + spell(value)]

    def spell(value):
        if isinstance(value, dict):
            return "{" + ", ".join(pair for key, item in value.items() for pair in pairs((key,), item)) + "}"
        if isinstance(value, list):
            return "[" + "".join(spell(item) + "," + choose.choice(["", end()]) for item in value) + "]"
        if isinstance(value, str) and choose.random() < 0.5:
            return choose.choice([f"'''\n{value}'''", f'"""\n{json.dumps(value)[1:-1]}"""'])
        return json.dumps(value)

    def section(keys, table):
        below = [key for key, item in table.items() if isinstance(item, dict) and choose.random() < 0.6]
        lines = [pair for key, item in table.items() if key not in below for pair in pairs((key,), item)]
        if keys and (lines or not below or choose.random() < 0.5):
            lines.insert(0, f"[{dotted(keys)}]")
        own = "".join(line + end() for line in lines)
        return own + "".join(section((*keys, key), table[key]) for key in below)

    text = section((), values)
    return text.rstrip("\n") if choose.random() < 0.3 else text

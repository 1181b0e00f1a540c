"""The commands that set Codetray up: `config`, `connect` and `disconnect`."""

import json
from argparse import Namespace

import msgspec

from codetray.cli.terminal import say, show, table
from codetray.contract.base import Requests
from codetray.contract.editors import ConnectEditor, DisconnectEditor, ListEditors
from codetray.contract.errors import CodetrayError, invalid
from codetray.contract.settings import ChangeSettings, GetSettings
from codetray.contract.wire import input_schema, read_request

_READ_ONLY = ("data_folder", "data_bytes", "log_folder")
_YES_AND_NO = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


def config(service: Requests, args: Namespace) -> int:
    settable = input_schema(ChangeSettings)["properties"]
    name, value = _name_and_value(args.words)
    if name is not None and name not in (*settable, *_READ_ONLY):
        raise invalid("name", f"Unknown setting: {name}. The settings are {', '.join(settable)}")
    if name is None or value is None:
        view = service.query(GetSettings())
    elif name in _READ_ONLY:
        raise invalid(name, f"{name} cannot be set. To keep the data elsewhere, set CODETRAY_HOME.")
    else:
        view = service.command(read_request(ChangeSettings, {name: _typed(value, settable[name]["type"])}))

    values = {key: getattr(view, key) for key in (*settable, *_READ_ONLY) if name in (None, key)}
    texts = {key: json.dumps(one) if isinstance(one, bool) else str(one) for key, one in values.items()}
    rows = [(key, text, settable.get(key, {}).get("description", "")) for key, text in texts.items()]
    show(values, texts[name] if name else table(("SETTING", "VALUE", ""), rows), args.json)
    return 0


def connect(service: Requests, args: Namespace) -> int:
    if args.client is None:
        return _list_editors(service, args)
    try:
        change = service.command(ConnectEditor(args.client))
    except CodetrayError as error:
        if "snippet" in error.details and not args.json:
            say(f"codetray: {error.message}")
            show(None, error.details["snippet"], as_json=False)
            return 1
        raise
    show(_without_token(change), change.message, args.json)
    return 0


def disconnect(service: Requests, args: Namespace) -> int:
    change = service.command(DisconnectEditor(args.client))
    show(_without_token(change), change.message, args.json)
    return 0


def _list_editors(service: Requests, args: Namespace) -> int:
    found = service.query(ListEditors())
    rows = [
        (one.client, one.state.replace("_", " "), "yes" if one.found else "no", one.file)
        for one in found.editors
    ]
    snippets = [f"{one.name}: {one.where}\n{one.text}" for one in found.snippets] if args.snippets else []
    hint = [] if args.snippets else ["For JetBrains and other clients: codetray connect --snippets"]
    show(
        found,
        "\n\n".join([table(("CLIENT", "STATE", "INSTALLED", "FILE"), rows), *snippets, *hint]),
        args.json,
    )
    return 0


def _without_token(change: msgspec.Struct) -> object:
    fields = msgspec.to_builtins(change)
    del fields["editor"]["snippet"]
    return fields


def _name_and_value(words: list[str]) -> tuple[str | None, str | None]:
    """`NAME VALUE`, and the other ways that people write it: `NAME=VALUE`, `set NAME VALUE`, `get NAME`."""
    if words and words[0] in ("get", "set", "list"):
        words = words[1:]
    if len(words) == 1:
        words = words[0].split("=", 1)
    if len(words) > 2:
        raise invalid("name", "Set one setting at a time: codetray config NAME VALUE")
    return words[0].replace("-", "_") if words else None, words[1] if len(words) > 1 else None


def _typed(text: str, kind: str) -> object:
    """Text that is not of the right kind stays text, and is refused as such."""
    if kind == "boolean":
        return _YES_AND_NO.get(text.lower(), text)
    return int(text) if kind == "integer" and text.removeprefix("-").isdecimal() else text

"""The `codetray connect` and `codetray disconnect` commands."""

from argparse import Namespace

import msgspec

from codetray.cli.terminal import say, show, table
from codetray.contract.base import Requests
from codetray.contract.editors import ConnectEditor, DisconnectEditor, ListEditors
from codetray.contract.errors import CodetrayError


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

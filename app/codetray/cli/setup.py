"""The `codetray connect` and `codetray disconnect` commands."""

import sys
from argparse import Namespace
from typing import NamedTuple

import msgspec

from codetray.cli.terminal import agrees, say, show, table
from codetray.contract.base import Requests
from codetray.contract.editors import ConnectEditor, DisconnectEditor, ListEditors
from codetray.contract.errors import CodetrayError, invalid
from codetray.contract.settings import ChangeSettings, GetSettings


class _Offer(NamedTuple):
    setting: str
    effect: str


_OFFERS = (
    _Offer("auto_index", "index a git repository whenever an agent first asks about it"),
    _Offer("start_at_login", "start Codetray whenever you log in"),
)


def connect(service: Requests, settings: Requests, args: Namespace) -> int:
    """Connect a client through `service`. `settings` is the host, which has to hear of a new setting."""
    if args.client is None:
        if args.guide or args.hook:
            raise invalid(
                "client",
                "Name the client that gets the guide or the hook, as in `codetray connect codex --hook`.",
            )
        return _list_editors(service, args)
    try:
        change = service.command(ConnectEditor(args.client, args.guide, args.hook))
    except CodetrayError as error:
        if "snippet" in error.details and not args.json:
            say(f"codetray: {error.message}")
            show(None, error.details["snippet"], as_json=False)
            return 1
        raise
    show(_without_token(change), change.message, args.json)
    if not args.json and not change.editor.extras and change.editor.available_extras:
        options = " ".join(f"--{extra}" for extra in change.editor.available_extras)
        say(f"To help its agent use Codetray: codetray connect {args.client} {options}")
    say(f"{change.editor.name} can use Codetray only while Codetray is running.")
    for offer in _OFFERS:
        try:
            _offer(offer, settings, args)
        except CodetrayError as error:  # The client is connected all the same.
            say(f"codetray: {offer.setting} was left as it is. {error.message}")
    return 0


def disconnect(service: Requests, args: Namespace) -> int:
    change = service.command(DisconnectEditor(args.client))
    show(_without_token(change), change.message, args.json)
    return 0


def _offer(offer: _Offer, settings: Requests, args: Namespace) -> None:
    """Offer a setting if it is off. Only a person at a terminal is asked, so that no script waits."""
    if getattr(settings.query(GetSettings()), offer.setting):
        return
    is_person = not args.json and all(one and one.isatty() for one in (sys.stdin, sys.stdout, sys.stderr))
    if is_person and agrees(f"{offer.effect[0].upper()}{offer.effect[1:]}?"):
        settings.command(msgspec.structs.replace(ChangeSettings(), **{offer.setting: True}))
        say(f"Done. To turn that off: codetray config {offer.setting} off")
    else:
        say(f"To {offer.effect}: codetray config {offer.setting} on")


def _list_editors(service: Requests, args: Namespace) -> int:
    found = service.query(ListEditors())
    rows = [
        (
            one.client,
            " + ".join([one.state.replace("_", " "), *one.extras]),
            "yes" if one.found else "no",
            one.file,
        )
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

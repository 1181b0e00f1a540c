"""`codetray symbols` and `codetray usages`."""

import os
from argparse import Namespace
from typing import Any

from msgspec.structs import replace

from codetray.cli.paths import name_or_path
from codetray.cli.terminal import say, show
from codetray.contract.base import Query, R
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.outlines import symbols_text, usages_text
from codetray.contract.symbols import MAX_LISTED, FindSymbols, FindUsages, Symbols, Usages
from codetray.remote.lifetime import ensure_host
from codetray.system.home import Home


def symbols(home: Home, args: Namespace) -> int:
    limit = (
        MAX_LISTED if args.limit is None and args.name is None else args.limit
    )  # An outline is shown whole.
    found = ask_here(
        home, FindSymbols(args.name, args.kind, args.language, args.path, limit=limit, **scope(args))
    )
    return _show(found, symbols_text(found), args)


def usages(home: Home, args: Namespace) -> int:
    request = FindUsages(args.symbol, args.direction, args.kind, args.depth, limit=args.limit, **scope(args))
    found = ask_here(home, request)
    return _show(found, usages_text(found), args)


def scope(args: Namespace) -> dict[str, Any]:
    repo = args.repo and name_or_path(args.repo)
    return {"repo": repo, "branch": args.branch, "project_id": args.project, "cursor": args.cursor}


def ask_here(home: Home, request: Query[R]) -> R:
    """With no repository named, that of the working directory, or else the only one."""
    host = ensure_host(home)
    if not any(getattr(request, name) for name in ("repo", "cursor")):
        try:
            return host.query(replace(request, repo=os.getcwd()))
        except CodetrayError as error:
            if error.code is not Code.REPO_NOT_FOUND:
                raise
    return host.query(request)


def _show(found: Symbols | Usages, text: str, args: Namespace) -> int:
    show(found, text, args.json)
    more = [f"More: --cursor {found.next_cursor}"] if found.next_cursor else []
    for notice in () if args.json else (*found.notices, *more):
        say(notice)
    return 0

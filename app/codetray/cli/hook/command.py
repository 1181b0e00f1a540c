"""Asking the running host what an agent's edit broke."""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from codetray.cli.hook.findings import ReviewFindings
from codetray.cli.hook.memory import Told
from codetray.cli.hook.messages import AgentEdit, read_edit, reply
from codetray.cli.terminal import say
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.hooks import EDIT_TOOLS
from codetray.contract.repos import DescribeDirectory
from codetray.contract.review import ReviewChanges
from codetray.remote.client import Remote
from codetray.system.home import Home
from codetray.system.real_paths import real_path

_WAIT_SECONDS = 5
_CATCH_UP_SECONDS = 1
_USAGE = f"""usage: codetray hook [--home FOLDER] CLIENT

Reads an agent's edit as JSON on standard input, and prints what the edit broke.
`codetray connect CLIENT --hook` has the client run this. CLIENT is one of {", ".join(EDIT_TOOLS)}."""


def run_hook(arguments: Sequence[str]) -> int:
    """Check one edit. It always succeeds, because a client takes some exit codes as a veto of the edit."""
    match arguments:
        case [client] if client in EDIT_TOOLS:
            folder = None
        case ["--home", folder, client] if client in EDIT_TOOLS:
            pass
        case _:
            say(_USAGE)
            return 0
    try:
        edit = read_edit(client, sys.stdin.buffer.read())
        if edit and (text := _check(Home.at(Path(folder)) if folder else Home.current(), edit)):
            sys.stdout.buffer.write(reply(client, text).encode(errors="backslashreplace"))
            sys.stdout.flush()
    except Exception as error:
        say(f"codetray hook: this edit was not checked ({error!r})")
    return 0


def _check(home: Home, edit: AgentEdit) -> str:
    """Return the news about each indexed git checkout that the edit touched."""
    host = Remote(home, timeout=_WAIT_SECONDS)
    news = []
    for top, folder in _checkouts(edit.paths).items():
        if findings := _review(host, (top, folder)):
            told = Told(home, edit.conversation, top)
            news.append(findings.news(str(top), told.counts))
            told.save(findings.remembered(told.counts))
    return "\n".join(filter(None, news))


def _checkouts(paths: Sequence[Path]) -> dict[Path, Path]:
    """Return the top of each git checkout that holds one of the paths, with the folder of that path."""
    found = {}
    for path in map(Path, map(real_path, paths)):
        # The edit may have deleted some of the folders.
        folders = [one for one in (path, *path.parents) if os.path.isdir(one)]
        if top := next((one for one in folders if os.path.exists(one / ".git")), None):
            found[top] = folders[0]
    return found


def _review(host: Remote, folders: Sequence[Path]) -> ReviewFindings | None:
    """Review the first of the folders that is indexed. Return None if none is, or there is no host."""
    try:
        # Under `auto_index`, a review alone would add every repository in which an agent touches a file.
        folder = next((one for one in folders if host.query(DescribeDirectory(str(one))).repo), None)
        if folder is None:
            return None
        request = ReviewChanges(repo=str(folder), only_problems=True)
        review = host.query(request)
        deadline = time.monotonic() + _CATCH_UP_SECONDS
        # The index may still be taking in this very edit.
        while not (findings := ReviewFindings.of(review)).is_finished and time.monotonic() < deadline:
            time.sleep(_CATCH_UP_SECONDS / 5)
            review = host.query(request)
        return findings
    except CodetrayError as error:
        if isinstance(error.__cause__, TimeoutError):
            return ReviewFindings.failed(f"It took more than {_WAIT_SECONDS} seconds.")
        return None if error.code is Code.HOST_UNAVAILABLE else ReviewFindings.failed(error.message)

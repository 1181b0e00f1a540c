"""The entry point. Each command imports only what it needs, so that clients start quickly."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from codetray.cli.arguments import build_parser
from codetray.cli.commands import COMMANDS, absolute
from codetray.cli.terminal import complain, say
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import Endpoint
from codetray.system.home import Home
from codetray.system.platform import has_display


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `codetray ARGUMENTS` and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Code can hold what the terminal cannot show.
    args = build_parser().parse_args(arguments)
    try:
        return COMMANDS.get(args.command, _host)(Home.current(), args)
    except CodetrayError as error:
        complain(error, args.json)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _host(home: Home, args: Namespace) -> int:
    folder = None
    if args.folder is not None:
        from codetray.contract.jobs import StartIndexing
        from codetray.repos.folders import repository_root

        # Checked here, so that a typo neither starts an app nor takes over from a host.
        folder = str(repository_root(StartIndexing(absolute(args.folder)).repo_path))
    if not getattr(args, "headless", False):
        if has_display():
            return _desktop(home, args.port, folder)
        say("There is no display, so Codetray runs without its tray icon and window.")

    from codetray.host.headless import run_headless

    run_headless(home, args.port, _announce, folder)
    return 0


def _desktop(home: Home, port: int | None, folder: str | None) -> int:
    try:
        from codetray.host.desktop import run_desktop
    except ImportError as error:
        message = f"The desktop cannot start: {error}. Install that, or run `codetray serve --headless`."
        raise CodetrayError(Code.HOST_UNAVAILABLE, message) from error
    return run_desktop(home, port, folder, say)


def _announce(endpoint: Endpoint, already_running: bool) -> None:
    state = "already running" if already_running else "listening"
    say(f"Codetray is {state} at {endpoint.url} (pid {endpoint.pid}). `codetray endpoint` prints its token.")
    if endpoint.token_notice and not already_running:
        say(endpoint.token_notice)

"""The entry point. Each command imports only what it needs, so that clients start quickly."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial

from codetray.cli.paths import absolute, away_from_repositories
from codetray.cli.terminal import complain, prepare_streams, say, show
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.hooks import HOOK_COMMAND
from codetray.contract.host import GetEndpoint
from codetray.contract.jobs import StartIndexing
from codetray.contract.rules import CheckedFolder, CheckFolder, CheckOptions
from codetray.remote.client import Remote, running_host
from codetray.system.bundle import program_kind
from codetray.system.home import Home
from codetray.system.platform import has_display, use_one_heap
from codetray.system.settings import settings_warnings


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `codetray ARGUMENTS` and return its exit code."""
    prepare_streams()
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] == HOOK_COMMAND:  # An agent waits for it after every edit.
        from codetray.cli.hook.command import run_hook

        return run_hook(arguments[1:])
    return _command(arguments)


def _command(arguments: Sequence[str]) -> int:
    from codetray.cli.arguments import build_parser
    from codetray.cli.commands import COMMANDS

    args = build_parser().parse_args(arguments)
    try:
        in_process = {"doctor": _doctor, "check": _check, "rules": _init_rules}
        in_process |= dict.fromkeys(("config", "connect", "disconnect"), _set_up)
        in_process |= dict.fromkeys(("install", "uninstall"), _install)
        home = Home.current()
        if args.command != "doctor":  # Its report has them.
            for warning in settings_warnings(home):
                say(f"Warning: {warning}")
        return {**COMMANDS, **in_process}.get(args.command, _host)(home, args)
    except CodetrayError as error:
        complain(error, args.json)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _doctor(home: Home, args: Namespace) -> int:
    from codetray.cli import render
    from codetray.host.doctor import examine

    with away_from_repositories():
        report = examine(home)
    show(report, render.report(report), args.json)
    return 0 if report.healthy else 1


def _check(home: Home, args: Namespace) -> int:
    from codetray.cli import rules

    def without_host(request: CheckFolder, options: CheckOptions) -> CheckedFolder:
        gc.disable()  # What a check makes is needed until it ends, so collecting would only cost time.
        from codetray.service.folder_check import check_folder

        with away_from_repositories():
            return check_folder(home, request, options)

    return rules.check(home, args, without_host)


def _init_rules(home: Home, args: Namespace) -> int:
    from codetray.contract.first_rules import written_text
    from codetray.service.first_rules import write_first_rules

    gc.disable()  # As for a check.
    directory = absolute(args.directory)
    with away_from_repositories():
        written = write_first_rules(home, directory)
    show(written, written_text(written), args.json)
    return 0


def _install(home: Home, args: Namespace) -> int:
    from codetray.host.installation.commands import install_command, uninstall_command

    return (install_command if args.command == "install" else uninstall_command)(home, args)


def _set_up(home: Home, args: Namespace) -> int:
    from codetray.cli import config, setup
    from codetray.remote.lifetime import ensure_host
    from codetray.service.setup import setup_service

    if args.command == "connect" and args.client:
        ensure_host(home, in_tray=True)  # The editor will want an answer right away.
    host, endpoint = running_host(home) or (None, None)
    if args.command == "config":
        return config.config(host or setup_service(home, None, say), args)
    editors = setup_service(home, endpoint, say)
    if args.command == "disconnect":
        return setup.disconnect(editors, args)
    return setup.connect(editors, host or editors, args)


def _host(home: Home, args: Namespace) -> int:
    use_one_heap()
    folder = None
    if args.folder is not None:
        from codetray.repos.folders import repository_root

        # Checked here, so that a typo neither starts an app nor takes over from a host.
        folder = str(repository_root(StartIndexing(absolute(args.folder)).repo_path))
    if program_kind() == "download" and _hands_over(home, args, folder):
        return 0
    exit_code = _way_to_run(args)(home, args.port, folder, say)
    if exit_code is not None:
        return exit_code

    running = Remote(home)
    endpoint = running.query(GetEndpoint())
    say(f"Codetray is already running at {endpoint.url} (pid {endpoint.pid}).")
    if args.port and f":{args.port}/" not in endpoint.url:
        say(f"To move it to port {args.port}, run `codetray quit` first.")
    if folder:
        say(running.command(StartIndexing(folder)).message)
    return 0


def _hands_over(home: Home, args: Namespace, folder: str | None) -> bool:
    """Have the installed program open in a download's place, so that nothing depends on the download."""
    from codetray.host.installation.commands import start_installed, update_installation

    # `serve` promises to stay in the foreground.
    if not update_installation() or args.command == "serve" or not has_display():
        return False
    options = ["--background"] * args.background + ["--unattended"] * args.unattended
    options += [] if args.port is None else ["--port", str(args.port)]
    start_installed(home, ["open", *options, *filter(None, [folder])])
    say("Codetray is installed, so that copy was opened. You can delete this download.")
    return True


def _way_to_run(
    args: Namespace,
) -> Callable[[Home, int | None, str | None, Callable[[str], None]], int | None]:
    if not args.headless:
        if has_display():
            try:
                from codetray.host.desktop import run_desktop
            except ImportError as error:
                message = (
                    f"The desktop cannot start: {error}. Install that, or run `codetray serve --headless`."
                )
                raise CodetrayError(Code.HOST_UNAVAILABLE, message) from error
            return partial(run_desktop, show_window=not args.background, asks=not args.unattended)
        say("There is no display, so Codetray runs without its tray icon and window.")
    from codetray.host.headless import run_headless

    return run_headless

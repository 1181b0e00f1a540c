"""`codetray install` and `codetray uninstall`, and what a download does when there is an installation."""

import subprocess
from argparse import Namespace
from collections.abc import Sequence

from codetray.cli.terminal import confirm, say, show
from codetray.contract.errors import CodetrayError
from codetray.host.installation.install import install
from codetray.host.installation.program import how_to_remove
from codetray.host.installation.uninstall import uninstall
from codetray.remote.client import running_host
from codetray.remote.lifetime import ensure_host, stop_host
from codetray.service.setup import stored_editors
from codetray.system import autostart, bundle
from codetray.system.home import Home
from codetray.system.installation import age_of, find_installation, installed_program, note_home
from codetray.system.platform import start_detached


def install_command(home: Home, args: Namespace) -> int:
    before = find_installation()
    done = install()
    note_home(home)
    problems: Sequence[str] = ()
    if (running := running_host(home)) is None:
        problems = stored_editors(home).update() if home.config.is_dir() else ()
        autostart.follow(bundle.login_command(), home.environment)
    elif before != find_installation() and age_of(running[1].version) >= 0:
        stop_host(home)  # The new host brings editors and the login entry up to date as it starts.
        ensure_host(home, in_tray=not running[1].headless)
        say("Codetray was running, so the installed program has taken its place.")
    show(done, done.message, args.json)
    for notice in (*(() if args.json else done.notices), *problems):
        say(notice)
    return 0


def uninstall_command(home: Home, args: Namespace) -> int:
    if not args.yes:
        index = (
            "The index and the settings are deleted." if args.data else "The index is kept, without --data."
        )
        if advice := how_to_remove():
            confirm(
                f"{advice}\nRestore your editors' settings, and take away the login entry and token? {index}"
            )
        else:
            confirm(f"Remove Codetray, and restore your editors' settings? {index}")
    stop_host(home)
    done = uninstall(home, data=args.data)
    show(done, done.message, args.json)
    for problem in () if args.json else done.problems:
        say(problem)
    return int(bool(done.problems))


def update_installation() -> bool:
    """Have a download update an older installation, and return whether that is now the one to run."""
    if bundle.program_kind() != "download" or (record := find_installation()) is None:
        return False
    if age_of(record.version) > 0:
        try:
            say(install().message)
        except CodetrayError as error:
            say(f"Warning: {error.message}")
            return False
    return True


def start_installed(home: Home, arguments: Sequence[str]) -> None:
    """Start the installed program, which outlives this process and its terminal."""
    home.create()
    with home.start_log.open("wb") as output:
        start_detached(
            [str(installed_program()), *arguments],
            env=bundle.user_environment() | home.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

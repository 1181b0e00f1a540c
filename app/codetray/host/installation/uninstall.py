"""Taking Codetray off a computer. Its host must have quit."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from codetray.checkouts.worktree import Worktree
from codetray.checkouts.worktree_files import delete_folder
from codetray.contract.errors import CodetrayError
from codetray.contract.host import url_for
from codetray.contract.installation import Uninstalled
from codetray.host.installation.install import is_foreign_command
from codetray.host.installation.program import how_to_remove
from codetray.service.editors import EditorHandlers
from codetray.system import autostart
from codetray.system.credentials import Credentials
from codetray.system.home import Home
from codetray.system.installation import find_installation, installed_program, program_folder
from codetray.system.platform import delete_after_exit
from codetray.system.signpost import remove_signpost
from codetray.system.token import forget_token


def uninstall(home: Home, *, data: bool) -> Uninstalled:
    """Undo all that Codetray did. A step that fails is reported, and does not stop the others."""
    advice = how_to_remove()
    steps: list[Callable[[], Iterable[str]]] = [
        # The records tell our entries from others, so neither the port nor the token is needed.
        EditorHandlers(home, lambda: (url_for(0), "TOKEN")).disconnect_all,
        partial(_stop_starting_at_login, home, removes_program=advice is None),
        partial(_forget_token, home),
    ]
    steps += [partial(_delete_data, home)] * data + [_delete_program] * (advice is None)
    problems: list[str] = []
    for step in steps:
        try:
            problems += step()
        except CodetrayError as error:
            problems.append(error.message)
        except OSError as error:
            problems.append(f"Cannot delete {error.filename}: {error.strerror}.")
    if problems:
        done = "Not everything could be removed."
    elif advice:
        done = "Your editors’ settings are restored, and the login entry and the token are gone."
    else:
        done = "Codetray is removed, and your editors’ settings are restored."
    kept = None if data or not home.data.is_dir() else f"Your index is kept in {home.data}."
    return Uninstalled(" ".join(filter(None, [done, kept, advice])), tuple(problems))


def _stop_starting_at_login(home: Home, *, removes_program: bool) -> list[str]:
    if autostart.is_for(home.environment) or (removes_program and autostart.runs(str(installed_program()))):
        autostart.disable()
    return []


def _forget_token(home: Home) -> Iterator[str]:
    remove_signpost(home)
    if not forget_token(home):
        yield "The token no longer works, but it is still in the keyring, which did not answer."


def _delete_data(home: Home) -> list[str]:
    if home.credentials_file.exists():
        Credentials(home).clear()
    for folder in home.worktrees.glob("*/"):  # Each is also on record in the user's repository.
        Worktree(folder, lambda: None).remove()
    for path in home.own_files():
        delete_folder(path)
    for folder in (home.logs, home.data, home.config):
        with suppress(OSError):  # It stays if it holds files that are not ours.
            folder.rmdir()
            if folder.parent.name == "codetray":
                folder.parent.rmdir()
    return []


def _delete_program() -> list[str]:
    record = find_installation()
    for path in map(Path, record.shortcuts if record else ()):
        if os.path.lexists(path) and not is_foreign_command(path):
            delete_folder(path)
    if not delete_after_exit(program_folder()):
        delete_folder(program_folder())
    return []

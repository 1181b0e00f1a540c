"""What the running program is, and who can remove it."""

import sys

from codetray import __version__
from codetray.contract.installation import Program
from codetray.system import bundle
from codetray.system.installation import find_installation, installed_program
from codetray.system.platform import MACOS, WINDOWS


def describe_program() -> Program:
    kind = bundle.program_kind()
    can_install = kind == "download" and find_installation() is None
    return Program(__version__, kind, sys.executable, can_install, how_to_remove())


def how_to_remove() -> str | None:
    """Return what the user must do to remove the program, or None if Codetray can do that itself."""
    match bundle.program_kind():
        case "source" if find_installation():
            return (
                "pip installed this copy, so remove it with `pip uninstall codetray`. "
                f"To remove the installed app too, run `{installed_program()} uninstall`."
            )
        case "source":
            return "pip installed this copy, so remove the program with `pip uninstall codetray` instead."
        case "download" if find_installation() is None:
            return f"This copy was never installed. To remove the program, delete {sys.executable}."
        case "package" if WINDOWS:
            return "An installer put this copy here, so remove the program in Settings, under Apps, instead."
        case "package" if MACOS:
            return "This copy came from a disk image, so remove the program by moving it to the Trash."
        case "package":
            return (
                "A package manager installed this copy, so remove the program with that instead: "
                "sudo apt remove codetray"
            )
    return None

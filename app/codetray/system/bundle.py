"""Running as a packaged build, where Python and every library come from a folder of our own."""

import os
import sys
from pathlib import Path

from codetray.system.platform import WINDOWS

FOLDER = Path(vars(sys)["_MEIPASS"]) if getattr(sys, "frozen", False) else None
LICENSES = "THIRD-PARTY-LICENSES.txt"


def own_command(*, windowed: bool = False) -> list[str]:
    """Return the command that runs `codetray` again, by a path that outlasts this process.

    Only Windows has a separate program for `windowed`.
    """
    program = Path(sys.executable)
    if WINDOWS:
        names = ("codetray.exe", "codetray-app.exe") if FOLDER else ("python.exe", "pythonw.exe")
        if program.name.lower() in names and program.with_name(names[windowed]).exists():
            program = program.with_name(names[windowed])
    # -P keeps the working directory's modules from shadowing ours.
    return [str(program)] if FOLDER else [str(program), "-P", "-m", "codetray"]


def user_environment() -> dict[str, str]:
    """Return the user's environment without the bundle's additions, for every program that we start.

    Otherwise git would load the bundle's libraries.

    A host started this way also unpacks a folder of its own, and so outlives the command that started it.
    """
    environment = dict(os.environ)
    if FOLDER is None:
        return environment
    if original := environment.pop("LD_LIBRARY_PATH_ORIG", None):
        environment["LD_LIBRARY_PATH"] = original
    for name, value in list(environment.items()):
        others = [part for part in value.split(os.pathsep) if not Path(part).is_relative_to(FOLDER)]
        if name.startswith("_PYI_") or not others:
            del environment[name]
        else:
            environment[name] = os.pathsep.join(others)
    return environment

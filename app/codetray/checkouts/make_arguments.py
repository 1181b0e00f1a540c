"""The arguments that make may get: targets, `-j` and plain variables, but no other makefile or shell."""

import re
from pathlib import PureWindowsPath

from codetray.checkouts.words import split_args
from codetray.contract.errors import CodetrayError, invalid
from codetray.system.bundle import user_environment
from codetray.system.platform import usable_cores

MAX_JOBS = 256

_JOBS = re.compile(r"(?:-j|--jobs=?)([0-9]*)")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# Recipes paste both into shell commands, so they hold nothing that a shell or make would act on.
_NOT_IN_TARGET = re.compile(r"[^\w./+@,:-]")
_NOT_IN_VALUE = re.compile(r"[^\w./+@,:= -]")
# These steer make, its shell or git to other files, whether given as arguments or inherited.
_REDIRECTING = re.compile(
    r"""
      (GNU)?MAKEFLAGS | MFLAGS | MAKE(FILES|FILE_LIST|SHELL|LEVEL|OVERRIDES|CMDGOALS|_COMMAND|_RESTARTS)?
    | [VG]PATH | CURDIR | BASH_ENV | BASHOPTS | SHELLOPTS | CDPATH | IFS | PS4
    | GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# These choose which programs run. The user's own values stand, but a call may not replace them.
_USER_ONLY = re.compile(
    r"SHELL|COMSPEC|PATH|HOME|LD_(PRELOAD|AUDIT|LIBRARY_PATH)|DYLD_\w+|GIT_(CONFIG|SSH|EXEC)\w*",
    re.IGNORECASE,
)


def make_arguments(args: str) -> list[str]:
    words, checked = split_args(args), []
    while words:
        word = words.pop(0)
        if jobs := _JOBS.fullmatch(word):
            apart = not jobs[1] and words and words[0].isascii() and words[0].isdecimal()
            checked.append(_jobs(words.pop(0) if apart else jobs[1]))
        elif word.startswith("-"):
            raise _refused(word, "the only option is -j")
        else:
            checked.append(_variable(word) if "=" in word else _target(word))
    return checked


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in user_environment().items() if not _REDIRECTING.fullmatch(name)}


def _jobs(number: str) -> str:
    if not number:
        return f"-j{usable_cores()}"  # To make, a bare -j means no limit at all.
    if len(number) > len(str(MAX_JOBS)) or not 1 <= int(number) <= MAX_JOBS:
        raise _refused(f"-j{number}", f"the number of jobs must be from 1 to {MAX_JOBS}")
    return f"-j{int(number)}"


def _variable(word: str) -> str:
    name, _, value = word.partition("=")
    if not _NAME.fullmatch(name):
        raise _refused(word, "a variable is set as NAME=value")
    if _REDIRECTING.fullmatch(name) or _USER_ONLY.fullmatch(name):
        raise _refused(word, f"{name} could choose another makefile, folder, shell or program")
    if forbidden := _NOT_IN_VALUE.search(value):
        raise _refused(word, f"a value may not hold {forbidden[0]!r}")
    return word


def _target(word: str) -> str:
    if not word:
        raise _refused("''", "a target cannot be empty")
    if forbidden := _NOT_IN_TARGET.search(word):
        raise _refused(word, f"a target may not hold {forbidden[0]!r}")
    path = PureWindowsPath(word)  # It recognises the absolute paths of every system.
    if path.root or ".." in path.parts:  # Built-in rules would compile any file that is named.
        raise _refused(word, "a target must be inside the repository")
    return word


def _refused(word: str, reason: str) -> CodetrayError:
    return invalid("args", f"Refused {word}: {reason}. make takes targets, -jN and NAME=value.")

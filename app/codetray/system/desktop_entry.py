"""The format of the `.desktop` files that Linux desktops read, for their menus and at login."""

import re
from collections.abc import Mapping, Sequence

_ESCAPES = {"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}


def desktop_keys(text: str) -> dict[str, str]:
    group = re.search(r"^\[Desktop Entry\](.*?)(?=^\[|\Z)", text, re.MULTILINE | re.DOTALL)
    pairs = (line.partition("=") for line in (group[1] if group else "").split("\n"))
    return {key.strip(): value.strip() for key, _, value in pairs}


def escaped(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def exec_line(command: Sequence[str], environment: Mapping[str, str]) -> str:
    """Return the value of an `Exec` key that runs a command with some variables."""
    # `env` takes a program with "=" for a variable, and GLib looks for one with "%" before unescaping it.
    if re.search("[=%]", command[0]):
        command = ["sh", "-c", 'exec "$@"', "sh", *command]
    if environment:
        command = ["env", *(f"{name}={value}" for name, value in environment.items()), *command]
    return " ".join(map(_exec_argument, command))


def exec_words(line: str) -> list[str]:
    """Return the arguments that the value of an `Exec` key holds."""
    meanings = {escape: character for character, escape in _ESCAPES.items()} | {"%%": "%"}
    line = re.sub(r"\\.|%%", lambda found: meanings.get(found[0], found[0]), line)
    words = re.findall(r'"((?:\\.|[^"\\])*)"|(\S+)', line, re.DOTALL)
    return [bare or re.sub(r"\\(.)", r"\1", quoted) for quoted, bare in words]


def _exec_argument(argument: str) -> str:
    """Escape one argument of an `Exec` line.

    The specification escapes twice: as an argument, and then as any string in the file.
    """
    if not re.fullmatch(r"[\w/.,:=+@-]+", argument):
        argument = '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"'
    return escaped(argument).replace("%", "%%")

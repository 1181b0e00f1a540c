"""Printing and asking. Results go to stdout, and everything else to stderr."""

import io
import json
import os
import re
import shutil
import sys
from collections.abc import Sequence

import msgspec

from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.jobs import Job
from codetray.contract.phrases import progress_text
from codetray.system.platform import WINDOWS

# File names and code can hold escape sequences, which a terminal would obey.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BAR_WIDTH = 24


def prepare_streams() -> None:
    """Let any text be printed. On Windows, Python would write to a pipe in a code page such as cp1252."""
    encoding = "utf-8" if WINDOWS and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def show(result: object, text: str, as_json: bool) -> None:
    print(json.dumps(msgspec.to_builtins(result), indent=2) if as_json else _harmless(text), flush=True)


def say(message: str) -> None:
    print(_harmless(message), file=sys.stderr, flush=True)


def complain(error: CodetrayError, as_json: bool) -> None:
    choices = error.details.get("choices", ())
    if error.code is Code.VALIDATION_ERROR and choices:
        say(f"codetray: {error.message} (one of {', '.join(choices)})")
    else:
        say(
            "\n  ".join([f"codetray: {error.message}", *(one for one in choices if one not in error.message)])
        )
    if as_json:
        show(error.to_json(), "", as_json)


def confirm(question: str) -> None:
    """Ask a question, and raise unless the answer is an explicit yes."""
    if not agrees(question):
        raise invalid("confirmed", "Not confirmed, so nothing was changed. Answer y, or pass --yes.")


def agrees(question: str) -> bool:
    print(_harmless(f"{question} [y/N] "), end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer.endswith("\n") or not sys.stdin.isatty():
        say("")
    return answer.strip().lower() in ("y", "yes")


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))


class ProgressBar:
    """A job's progress, as one redrawn line on a terminal, or else as a line for each phase and tenth."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._shown: object = None

    def update(self, job: Job) -> None:
        filled = _BAR_WIDTH * job.progress_percentage // 100
        line = f"[{'#' * filled:-<{_BAR_WIDTH}}] {job.progress_percentage:3}%  {progress_text(job)}"
        step = job.status, job.phase, job.progress_percentage // 10
        if self._live:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{_harmless(line)[:width]:{width}}", end="", file=sys.stderr, flush=True)
        elif step != self._shown:
            say(line)
        self._shown = step

    def clear(self) -> None:
        if self._live and self._shown:
            print(f"\r{'':{shutil.get_terminal_size().columns - 1}}\r", end="", file=sys.stderr, flush=True)


def _harmless(text: str) -> str:
    return _CONTROL.sub(lambda control: f"\\x{ord(control[0]):02x}", text)

"""The `path` and `language` filters."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from codetray.languages.registry import languages_named
from codetray.repos.names import printable
from codetray.search.exact import compile_regex
from codetray.storage.snapshots import IndexedFile

_GLOB_PIECE = re.compile(r"\*\*/|\*\*|\*|\?|\[[!^]?[^]/]+]|\{[^{}]*,[^{}]*}|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def file_filter(root: Path, path: str | None, language: str | None) -> Callable[[IndexedFile], bool] | None:
    """None when every file passes."""
    tests = [_path_test(root, path)] if path else []
    tests += [_language_test(language)] if language else []
    return (lambda file: all(test(file) for test in tests)) if tests else None


def _language_test(language: str) -> Callable[[IndexedFile], bool]:
    names = languages_named(language)
    extension = "." + language.strip().lower().lstrip("*.")
    return lambda file: file.language in names or file.path.lower().endswith(extension)


def _path_test(root: Path, typed: str) -> Callable[[IndexedFile], bool]:
    path = _relative(root, typed)
    if path == ".":
        return lambda file: True
    # As it stands, first: `app/[id]/page.tsx` is a real file's name.
    pattern = re.escape(path)
    if any(character in path for character in "*?[{"):
        pattern += f"|{'' if '/' in path else '(?:.*/)?'}{_glob(path)}"
    matches = compile_regex(f"(?s)(?:{pattern})(?:/.*)?".encode(), "path", f"Invalid path {typed}").fullmatch
    return lambda file: bool(matches(printable(file.path).encode()))


def _relative(root: Path, typed: str) -> str:
    if os.path.isabs(typed) and "\0" not in typed:
        real = Path(os.path.realpath(typed))
        if real.is_relative_to(root):
            return real.relative_to(root).as_posix()
    return os.path.normpath(typed).replace(os.sep, "/").lstrip("/") or "."


def _glob(glob: str) -> str:
    pieces = []
    for piece in _GLOB_PIECE.findall(glob):
        if piece in _WILDCARDS:
            pieces.append(_WILDCARDS[piece])
        elif len(piece) == 1:
            pieces.append(re.escape(piece))
        elif piece[0] == "{":
            pieces.append(f"(?:{'|'.join(map(_glob, piece[1:-1].split(',')))})")
        else:
            pieces.append(re.sub(r"^\[!", "[^", piece.replace("\\", "\\\\")))
    return "".join(pieces)

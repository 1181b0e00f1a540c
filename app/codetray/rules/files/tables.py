"""TOML tables that know their lines, which `tomllib` does not keep."""

import re
import tomllib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from codetray.contract.rules import Problem, Severity
from codetray.rules.language.errors import RuleFileError, quoted, unknown
from codetray.rules.language.regexes import searcher

MAX_FILE_CHARACTERS = 256 * 1024

# The time that a dotted key takes to read grows with the square of its length.
_has_endless_key = searcher(r"""(?:\.[ \t]*(?:[\w-]+|"(?:\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*){50}""")
_ID = re.compile(r"[A-Za-z0-9_@-]+(?:\.[A-Za-z0-9_@-]+)*")
# Long strings and comments are matched only so that what looks like a header in them is passed over.
_HEADER = re.compile(r"""\"\"\".*?\"\"\"|'''.*?'''|#[^\n]*|^[ \t]*\[\[?([\w. \t"'-]+)\]""", re.M | re.S)
_ERROR_LINE = re.compile(r"\(at line (\d+)")

_Word = TypeVar("_Word", bound=str)


class RuleFile:
    """One parsed rule file.

    Errors are added to `problems`. A file that is not TOML has an empty `top`.
    """

    def __init__(self, path: str, text: str, problems: list[Problem]) -> None:
        self.path = path
        self.problems = problems
        self.text = text.removeprefix("\ufeff")[: MAX_FILE_CHARACTERS + 1]
        self._line_starts = [0, *(feed.end() for feed in re.finditer("\n", self.text))]
        self._headers: dict[str, list[int]] = defaultdict(list)
        values = self._decode()
        self.is_toml = values is not None
        self.top = TomlTable(self, "", values or {}, 0)

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def headers(self, name: str, after: int) -> list[int]:
        offsets = self._headers.get(name, [])
        return offsets[bisect_right(offsets, after - 1) :]

    def _decode(self) -> dict[str, Any] | None:
        line = 1
        if len(self.text) > MAX_FILE_CHARACTERS:
            reason = f"it is longer than {MAX_FILE_CHARACTERS // 1024} KB"
        elif _has_endless_key(self.text):
            reason = "a key has too many dots"
        else:
            try:
                values = tomllib.loads(self.text)
            except RecursionError:
                reason = "it nests too deeply"
            except ValueError as error:
                reason, place = str(error), _ERROR_LINE.search(str(error))
                line = int(place[1]) if place else len(self._line_starts)
            else:
                for header in (header for header in _HEADER.finditer(self.text) if header[1]):
                    self._headers[re.sub(r"""[\s"']""", "", header[1])].append(header.start())
                return values
        self.problems.append(Problem("error", self.path, line, f"This file cannot be read: {reason}."))
        return None


class TomlTable:
    """One table of a rule file. Reading a value of the wrong type raises `RuleFileError`."""

    def __init__(self, file: RuleFile, name: str, values: dict[str, Any], offset: int) -> None:
        self.file = file
        self.name = name
        self.values = values
        self.offset = offset

    def line(self, near: str = "") -> int:
        """Return the line of the first `near` from this table on, or else the line of its header."""
        text, near = self.file.text, near.partition("\n")[0]
        found = re.compile(rf"(?<!\w){re.escape(near)}(?!\w)").search(text, self.offset) if near else None
        return self.file.line_at(found.start() if found else self.offset)

    def report(self, error: RuleFileError, severity: Severity = "error", rule_id: str | None = None) -> None:
        line = self.line(error.near)
        self.file.problems.append(
            Problem(severity, self.file.path, line, error.message, error.suggestion, rule_id)
        )

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Report a `RuleFileError` that the block raises, and go on after the block."""
        try:
            yield
        except RuleFileError as error:
            self.report(error)

    def allow(self, keys: Collection[str]) -> None:
        for key in (key for key in self.values if key not in keys):
            raise unknown("key", key, keys)

    def text(self, key: str) -> str | None:
        return str(self._typed(key, str, "text")).strip() if key in self.values else None

    def required(self, key: str) -> str:
        if not (text := self.text(key)):
            raise RuleFileError(f"`{key}` is missing.", f'Add {key} = "…".')
        return text

    def id(self, key: str = "id") -> str:
        if not _ID.fullmatch(text := self.required(key)):
            raise RuleFileError(
                f"{quoted(text)} is no id.", "Use letters, digits, `-`, `_`, `@` and `.`.", text
            )
        return text

    def flag(self, key: str, *, default: bool = True) -> bool:
        return bool(self._typed(key, bool, "true or false")) if key in self.values else default

    def number(self, key: str, default: int, allowed: range) -> int:
        if type(value := self.values.get(key, default)) is not int or value not in allowed:
            message = f"`{key}` must be a whole number from {allowed[0]:,} to {allowed[-1]:,}."
            raise RuleFileError(message, near=key)
        return value

    def choice(self, key: str, choices: Sequence[_Word], default: _Word | None = None) -> _Word:
        word = self.required(key) if default is None else self.text(key) or default
        if word not in choices:
            raise unknown(key, word, choices)
        return choices[choices.index(word)]

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(self._list(key, str, "a list of texts"))

    def table(self, key: str) -> "TomlTable":
        values = self._typed(key, dict, "a table") if key in self.values else {}
        offsets = self.file.headers(self._name_of(key), 0)
        return TomlTable(self.file, self._name_of(key), values, offsets[0] if offsets else self.offset)

    def tables(self, key: str) -> list["TomlTable"]:
        name = self._name_of(key)
        offsets = iter(self.file.headers(name, self.offset))
        rows = self._list(key, dict, f"a list of tables, each headed [[{name}]]")
        return [TomlTable(self.file, name, row, next(offsets, self.offset)) for row in rows]

    def _name_of(self, key: str) -> str:
        return f"{self.name}.{key}" if self.name else key

    def _list(self, key: str, kind: type, what: str) -> list[Any]:
        items = self._typed(key, list, what) if key in self.values else []
        if not all(isinstance(item, kind) for item in items):
            raise RuleFileError(f"`{key}` must be {what}.", near=key)
        return items

    def _typed(self, key: str, kind: type, what: str) -> Any:
        if not isinstance(self.values[key], kind):
            header = f"[{self._name_of(key)}]"
            raise RuleFileError(f"`{key}` must be {what}.", near=header if header in self.file.text else key)
        return self.values[key]

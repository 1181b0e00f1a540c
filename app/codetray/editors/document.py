"""A client's settings, and edits to Codetray's entry in them that provably change nothing else."""

import codecs
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from codetray.editors import jsonc, toml
from codetray.editors.clients import Client
from codetray.editors.entries import NAME, ServerEntry
from codetray.editors.syntax import ConfigSyntax, KeyPath, UneditableError, line_at, value_at
from codetray.system.lazy import lazy_property

_BOMS = (  # UTF-32's mark begins with UTF-16's.
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_STRAYS = {"\N{NO-BREAK SPACE}": "a no-break space", "“": "curly quotes", "```": "a Markdown fence"}


@dataclass(frozen=True)
class Document:
    """The text of a client's settings file, with its syntax and encoding."""

    client: Client
    syntax: ConfigSyntax
    text: str
    bom: bytes
    encoding: str

    @staticmethod
    def read(client: Client, file: Path, data: bytes | None) -> "Document":
        data = data or b""
        marked = (pair for pair in _BOMS if data.startswith(pair[0]))
        bom, encoding = next(marked, (b"", json.detect_encoding(data)))
        try:
            # Bytes that are not UTF-8, such as an accent in an old comment, pass through unchanged.
            text = data[len(bom) :].decode(encoding, "surrogateescape" if encoding == "utf-8" else "strict")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise UneditableError(f"not valid {encoding.upper()} text", line) from error
        document = Document(client, toml if file.suffix == ".toml" else jsonc, text, bom, encoding)
        document._check_shape()
        return document

    @property
    def data(self) -> bytes:
        return self.bom + self.text.encode(self.encoding, "surrogateescape")

    @lazy_property
    def values(self) -> Any:
        try:
            return self.syntax.parse(self.text)
        except UneditableError as error:
            raise UneditableError(
                error.problem + _stray_character_hint(self.text, error.line), error.line
            ) from error
        except (RecursionError, ValueError) as error:
            raise UneditableError("holds a value that is too deep or too long to read") from error

    @lazy_property
    def keys(self) -> KeyPath:
        """The key path at which Codetray's entry is, or belongs."""
        outer, inner = self.client.container, self.client.inner_container
        if inner and value_at(self.values, (outer, NAME)) is None:
            servers = value_at(self.values, (outer, inner))
            # With a type, it would be a server that happens to have the container's name.
            if isinstance(servers, dict) and not isinstance(servers.get("type"), str):
                return (outer, inner, NAME)
        return (outer, NAME)

    @property
    def entry(self) -> ServerEntry:
        """Codetray's entry. It is empty when there is none, or none that a client could use."""
        entry = value_at(self.values, self.keys)
        return entry if isinstance(entry, dict) else {}

    @property
    def has_container(self) -> bool:
        return self.client.container in self.values

    @property
    def is_blank(self) -> bool:
        return self.text.strip() in ("", "{}")

    def excerpt(self) -> str | None:
        present = NAME in (value_at(self.values, self.keys[:-1]) or {})
        return self.syntax.excerpt(self.text, self.keys) if present else None

    def with_entry(self, entry: ServerEntry) -> "Document":
        text = self.text
        for keys, value in _differences(self.keys, value_at(self.values, self.keys), entry):
            text = self.syntax.put(text, keys, value)
        edited = self._verified(text)
        _require(_canonical(edited.entry) == _canonical(entry))
        return edited

    def with_excerpt(self, excerpt: str) -> "Document":
        return self._verified(self.syntax.restore(self.text, self.keys, excerpt))

    def without_entry(self, keep_container: bool) -> "Document":
        edited = self._verified(self.syntax.remove(self.text, self.keys))
        container = (self.client.container,)
        is_empty = value_at(edited.values, container) == {}
        # A container that holds a comment stays.
        if is_empty and not keep_container and self.syntax.excerpt(edited.text, container) == "{}":
            return self._verified(self.syntax.remove(edited.text, container))
        return edited

    def _check_shape(self) -> None:
        for keys in ((), (self.client.container,)):
            if (not keys or self.has_container) and not isinstance(value_at(self.values, keys), dict):
                what = f'"{keys[0]}" should hold servers' if keys else "the file should hold settings"
                line = line_at(self.text, self.syntax.position(self.text, keys))
                raise UneditableError(f"{what} by name, not a list or a single value", line)

    def _verified(self, text: str) -> "Document":
        edited = replace(self, text=text)
        try:
            others = _without(edited.values, self.keys)
        except UneditableError:
            others = None
        _require(_canonical(others) == _canonical(_without(self.values, self.keys)))
        return edited


def _stray_character_hint(text: str, line: int | None) -> str:
    """Return a hint about a character on the line that was probably pasted by accident.

    A parser's own words do not help with a character that looks right.
    """
    for found in re.finditer("|".join(_STRAYS), text):
        if line_at(text, found.start()) == line:
            return f"; the line has {_STRAYS[found[0]]}"
    return ""


def _differences(keys: KeyPath, old: Any, new: Any) -> list[tuple[KeyPath, Any]]:
    """Return the smallest values to replace, so that the comments between them stay."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        return [found for key in new for found in _differences((*keys, key), old[key], new[key])]
    return [] if _canonical(old) == _canonical(new) else [(keys, new)]


def _without(values: ServerEntry, keys: KeyPath) -> ServerEntry:
    """Return the values without the one at `keys`, and without the containers that this leaves empty."""
    rest = {key: value for key, value in values.items() if key != keys[0]}
    inner = _without(values.get(keys[0], {}), keys[1:]) if keys[1:] else {}
    return rest | {keys[0]: inner} if inner else rest


def _canonical(value: Any) -> str:
    """Return a value as text to compare.

    Unlike `==`, this tells true from 1, and finds NaN equal to itself.
    """
    return json.dumps(value, sort_keys=True, default=repr)


def _require(condition: bool) -> None:
    if not condition:
        raise UneditableError("Codetray cannot edit this layout without changing other settings")

"""Checking what the index says against the files on disk, so that no answer holds text that has gone."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from codetray.analysis.snapshot import Snapshot
from codetray.analysis.sources import StoredFiles
from codetray.repos.listing import Tree
from codetray.repos.reading import HARD_SIZE_LIMIT, Skip, as_text, read_bytes, skip_reason


class Span(NamedTuple):
    """The lines that an item of an answer rests on. Without `end_line` they run to the end of the file.

    With `defines`, the item needs only that the name which `start_line` defines is still defined somewhere.
    """

    snapshot: Snapshot
    path: str
    start_line: int = 1
    end_line: int | None = None
    defines: str | None = None


class _Change(NamedTuple):
    indexed: list[str]
    current: list[str]


class DiskCheck:
    """One call's look at the disk. It looks at each file once, and `changed` names those that differ."""

    def __init__(self, on_disk: Collection[int]) -> None:
        """Compare the files of the snapshots whose ids are `on_disk`. A branch has no files to compare."""
        self.changed: set[tuple[Path, str]] = set()
        self._on_disk = on_disk
        self._trees: dict[Path, Tree] = {}
        self._changes: dict[tuple[Path, str], _Change | None] = {}

    def holds(self, span: Span) -> bool:
        return self.line_now(span) is not None

    def line_now(self, span: Span) -> int | None:
        """Return the line on disk at which a span starts, or None if the span no longer holds."""
        if (change := self._change(span.snapshot, span.path)) is None:
            return span.start_line
        if not change.current:
            return None
        if span.defines is None:
            lines = slice(span.start_line - 1, span.end_line)
            return span.start_line if change.indexed[lines] == change.current[lines] else None
        return _header_now(change, span.start_line, span.defines)

    def _change(self, snapshot: Snapshot, path: str) -> _Change | None:
        if snapshot.id not in self._on_disk:
            return None
        key = snapshot.root, path
        if key not in self._changes:
            if snapshot.root not in self._trees:
                self._trees[snapshot.root] = Tree(snapshot.root)
            self._changes[key] = _compare(snapshot.stored, self._trees[snapshot.root], path)
            if self._changes[key]:
                self.changed.add(key)
        return self._changes[key]


def _compare(stored: StoredFiles, tree: Tree, path: str) -> _Change | None:
    """Return a file's lines as indexed and as they are now, or None if they are the same.

    A file that is gone, or that would now be skipped, has no lines.
    """
    entry = tree.entry(path)
    is_readable = entry is not None and skip_reason(tree, entry, HARD_SIZE_LIMIT) is None
    if entry and is_readable and stored.verified.get(path) == entry.version:
        return None
    indexed = stored.text(path) or ""
    if entry is None or not is_readable:
        return _Change(indexed.split("\n"), [])
    is_settled = not entry.is_too_young
    data = read_bytes(tree, entry)
    if data != indexed.encode():
        text = data if isinstance(data, Skip) else as_text(tree, entry, data, HARD_SIZE_LIMIT)
        if text != indexed:
            return _Change(indexed.split("\n"), text.split("\n") if isinstance(text, str) else [])
    if is_settled:
        stored.verified[path] = entry.version
    return None


def _header_now(change: _Change, line: int, name: str) -> int | None:
    """Return the line that a definition's header has moved to, or None if it is gone or cannot be told."""
    header = change.indexed[line - 1]
    # If its parameters have changed, it is still known by what comes up to its name, as in `def total`.
    named = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", header)
    opening = re.compile(rf"{re.escape(header[: named.end()] if named else header)}(?!\w)")
    for is_header in (header.__eq__, opening.match):
        before, now = ([at for at, text in enumerate(lines, 1) if is_header(text)] for lines in change)
        if len(now) >= len(before):
            return now[before.index(line)]
    # A twin in another class has gone, unless it was this one.
    return line if change.current[:line] == change.indexed[:line] else None

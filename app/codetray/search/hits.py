"""From a place in the index to a result that is true of the file on disk."""

from pathlib import Path
from typing import NamedTuple

from codetray.contract.search import SearchResult
from codetray.repos.listing import Tree
from codetray.repos.names import printable
from codetray.repos.reading import HARD_SIZE_LIMIT, Skip, as_text, read_bytes, refusal
from codetray.storage import contents
from codetray.storage.database import Connection
from codetray.storage.snapshots import IndexedFile

Span = tuple[int, int, str | None]


class SearchTarget(NamedTuple):
    """A snapshot to search. Only one that is `on_disk` has files to check its results against."""

    name: str
    root: Path
    repo_id: int
    snapshot_id: int
    on_disk: bool
    branch: str | None


class Hit(NamedTuple):
    score: float
    target: SearchTarget
    file: IndexedFile
    place: int | Span  # The position of a chunk, or its own lines and symbol.
    signals: dict[str, float] | None = None


class Results:
    """Checks each hit against the disk, so that no answer holds text that has moved or gone."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._trees: dict[Path, Tree] = {}
        self._texts: dict[tuple[Path, str], tuple[list[str], list[str]]] = {}
        self.changed: set[tuple[Path, str]] = set()

    def of(self, hit: Hit) -> SearchResult | None:
        span = hit.place
        start, end, symbol = (
            contents.chunk(self._db, hit.file.content_id, span)[:3] if isinstance(span, int) else span
        )
        indexed, current = self._lines(hit.target, hit.file)
        if indexed[start - 1 : end] != current[start - 1 : end]:
            return None
        return SearchResult(
            repo=hit.target.name,
            file_path=printable(hit.file.path),
            start_line=start,
            end_line=end,
            symbol=symbol,
            content="\n".join(indexed[start - 1 : end]),
            score=round(hit.score, 4),
            language=hit.file.language,
            repo_path=str(hit.target.root),
            branch=hit.target.branch,
            signals=hit.signals,
        )

    def _lines(self, target: SearchTarget, file: IndexedFile) -> tuple[list[str], list[str]]:
        key = target.root, file.path
        if key not in self._texts:
            stored = contents.text(self._db, file.content_id)
            indexed = stored.decode()
            current = (
                self._changed_text(target.root, file.path, stored) if target.on_disk else None
            ) or indexed
            lines = indexed.split("\n")
            self._texts[key] = lines, lines if current == indexed else current.split("\n")
            if current != indexed:
                self.changed.add(key)
        return self._texts[key]

    def _changed_text(self, root: Path, path: str, stored: bytes) -> str | None:
        """None if the file is byte for byte what is stored. One that is gone has a blank line."""
        if root not in self._trees:
            self._trees[root] = Tree(root)
        tree = self._trees[root]
        if (entry := tree.entry(path)) is None:
            return "\n"
        data = refusal(tree, entry, HARD_SIZE_LIMIT) or read_bytes(tree, entry)
        if data == stored:
            return None
        text = data if isinstance(data, Skip) else as_text(tree, entry, data, HARD_SIZE_LIMIT)
        return text if text and isinstance(text, str) else "\n"

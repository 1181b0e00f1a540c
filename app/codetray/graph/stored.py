"""Sources that are a snapshot of the index."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import msgspec

from codetray.graph.facts import Facts, unpack
from codetray.graph.mentions import Mentions
from codetray.storage import contents, snapshots
from codetray.storage.database import Connection, DamagedError
from codetray.storage.snapshots import SnapshotRecord


class StoredSources:
    """One generation of a snapshot. Before each use, set `db` to a transaction that sees that generation.

    What `earlier` has loaded is kept where the text is the same, so an edit costs one file.
    """

    def __init__(self, db: Connection, snapshot: SnapshotRecord, earlier: "StoredSources | None") -> None:
        self.db = db
        self.generation = snapshot.generation
        self.files = {file.path: file for file in snapshots.indexed_files(db, snapshot.id)}
        self.languages = {path: file.language for path, file in self.files.items()}
        wanted = {file.content_id for file in self.files.values()}
        facts, names = (earlier._facts, earlier._names) if earlier else ({}, {})
        self._facts: dict[int, Facts | None] = {key: facts[key] for key in facts.keys() & wanted}
        self._names: dict[int, tuple[str, bytes]] = {key: names[key] for key in names.keys() & wanted}
        for content_id, defined, mentions in contents.names(db, wanted - self._names.keys()):
            self._names[content_id] = defined, mentions
        self._parsed = {
            path: file.content_id for path, file in self.files.items() if file.content_id in self._names
        }

    @property
    def unpacked(self) -> int:
        return len(self._facts)

    def facts(self, path: str) -> Facts | None:
        content_id = self._parsed.get(path)
        if content_id is not None and content_id not in self._facts:
            try:
                self._facts[content_id] = unpack(contents.packed_facts(self.db, content_id) or b"")
            except (zlib.error, msgspec.DecodeError) as error:
                raise DamagedError(f"the facts of content {content_id} are unreadable") from error
        return None if content_id is None else self._facts[content_id]

    def text(self, path: str) -> str | None:
        return contents.text(self.db, self.files[path].content_id).decode() if path in self.files else None

    def version(self, path: str) -> object:
        return self.files[path].content_id

    def mentioning(self, name: str) -> Sequence[str]:
        return self._mentions.of(name)

    @cached_property
    def definers(self) -> dict[str, list[str]]:
        """The files that define each name. A file defines its own module, which its folder may name."""
        found = defaultdict(list)
        for path, content_id in self._parsed.items():
            folder, _, name = path.rpartition("/")
            stem = name.rpartition(".")[0] or name
            module = folder.rpartition("/")[2] if name == "mod.rs" and "src/" in path else stem
            for defined in {module, *self._names[content_id][0].splitlines()}:
                found[defined].append(path)
        return dict(found)

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions(list(self._parsed), [self._names[one][1] for one in self._parsed.values()])

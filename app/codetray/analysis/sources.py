"""One generation of a snapshot's stored files: their text, and the facts that the symbol graph reads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

import msgspec

from codetray.analysis.name_index import NameIndex
from codetray.analysis.segments.coverage import Coverage, DistinctContents, tables_size
from codetray.analysis.segments.files import Segment
from codetray.analysis.segments.names import NameTable
from codetray.contract.budget import checkpoint
from codetray.contract.errors import Code, CodetrayError
from codetray.graph.facts import Facts, Import, Symbol, unpack, unpack_imports, unpack_symbols
from codetray.storage import contents, snapshots
from codetray.storage.contents import InflateError, StoredChunk
from codetray.storage.database import Connection, DamagedError, Database
from codetray.storage.snapshots import IndexedFile, SnapshotRecord
from codetray.system.lazy import lazy_property

T = TypeVar("T")

_NO_FACTS = -1
_TEXTS_PER_READ = 64
_BYTES_PER_READ = 256_000
_RECENT_CHARACTERS = 2_000_000
# These estimate the memory that Python takes for a listed file, for a symbol or a reference, and for what
# one graph works out about that.
_BYTES_PER_FILE = 300
_BYTES_PER_FACT = 370
_BYTES_PER_LINK = 100


class StoredFiles:
    """Which content is at which path. Contents are read in short transactions, which hold up no writer."""

    def __init__(self, database: Database, record: SnapshotRecord, files: Iterable[IndexedFile]) -> None:
        """Hold `files`, which are in order of path and were listed in the same transaction as `record`."""
        self.database = database
        self.record = record
        self.files = list(files)
        self.by_path = {file.path: file for file in self.files}
        # The disk check notes here the size and times with which it last found a file to be as indexed.
        self.verified: dict[str, object] = {}
        self._recent: dict[str, str] = {}
        self._recent_size = 0

    def size(self) -> int:
        return (len(self.by_path) + len(self.verified)) * _BYTES_PER_FILE + self._recent_size

    @lazy_property
    def with_chunks(self) -> list[IndexedFile]:
        return [one for one in self.files if one.chunk_count]

    @lazy_property
    def chunk_count(self) -> int:
        return sum(one.chunk_count for one in self.files)

    @lazy_property
    def contents(self) -> DistinctContents:
        return DistinctContents(self.files)

    def read(self) -> AbstractContextManager[Connection]:
        """Open a transaction to read these files' contents in. Keep it short."""
        return reading([self])

    def text(self, path: str) -> str | None:
        """Return a file's text as it was indexed, or None if there is no such file."""
        if (file := self.by_path.get(path)) is None:
            return None
        if (text := self._recent.get(path)) is None:
            with self.read() as db:
                text = contents.text(db, file.content_id).decode()
            # A page reads each of its files several times, and the next page is often of the same files.
            if self._recent_size > _RECENT_CHARACTERS:
                self._recent, self._recent_size = {}, 0
            self._recent[path] = text
            self._recent_size += len(text)
        return text

    def chunks(self, places: Iterable[tuple[IndexedFile, int]]) -> list[StoredChunk]:
        """Return the chunk at each position of each file."""
        with self.read() as db:
            return contents.chunks_at(db, [(file.content_id, position) for file, position in places])

    def symbols(self, file: IndexedFile) -> list[Symbol]:
        """Return a file's definitions, without loading the symbol graph."""
        with self.read() as db:
            packed = contents.packed_facts(db, file.content_id)
            return _unpacked(unpack_symbols, packed, file.content_id) if packed else []

    def texts(self, files: Sequence[IndexedFile]) -> Iterator[bytes]:
        """Yield each file's text as UTF-8, several files to a transaction."""
        done = 0
        while done < len(files):
            texts, size = [], 0
            with self.read() as db:
                for one in files[done : done + _TEXTS_PER_READ]:
                    texts.append(contents.text(db, one.content_id))
                    # An answer with more pages is kept while it holds these texts.
                    if (size := size + len(texts[-1])) > _BYTES_PER_READ:
                        break
            done += len(texts)
            yield from texts


@contextmanager
def reading(stored: Sequence[StoredFiles]) -> Iterator[Connection]:
    """Open a transaction to read the contents of some snapshots in."""
    with stored[0].database.read() as db:
        try:
            yield db
        except DamagedError:
            # A content that has since left its snapshot may have been cleaned up, which is no damage.
            records = ((one.record, snapshots.get(db, one.record.id)) for one in stored)
            if all(now and now.generation == then.generation for then, now in records):
                raise
            message = "The index changed while this was being answered. Ask again, with no cursor."
            raise CodetrayError(Code.STALE_CURSOR, message) from None


class StoredSources:
    """The `Sources` of a graph over stored files. Any number of threads may share it.

    What `older` has loaded is kept where the text is the same, so an edit costs one file.
    """

    def __init__(
        self, files: StoredFiles, segments: Sequence[Segment], older: "StoredSources | None"
    ) -> None:
        self._files = files
        self._segments = segments
        self.text = files.text
        self.languages = {file.path: file.language for file in files.files}
        facts = older._facts.copy() if older else {}
        wanted = facts and {file.content_id for file in files.files}
        self._facts: dict[int, Facts] = {key: one for key, one in facts.items() if key in wanted}
        self._loaded: list[NameTable] = list(older._loaded) if older else []
        self._size = sum(map(_count, self._facts.values())) * _BYTES_PER_FACT

    def size(self) -> int:
        """Estimate the bytes that these sources and their graph take so far."""
        return self._size + tables_size(self._loaded) + len(self.languages) * _BYTES_PER_FILE

    def facts(self, path: str) -> Facts | None:
        if (content_id := self.names.with_facts.get(path)) is None:
            return None
        if content_id not in self._facts:
            checkpoint()
            with self._files.read() as db:
                facts = _unpacked(unpack, contents.packed_facts(db, content_id) or b"", content_id)
            self._facts.setdefault(content_id, facts)
            self._size += _count(facts) * _BYTES_PER_FACT
        # A graph asks once for each file, and the next generation's graph has to link it again.
        self._size += _count(self._facts[content_id]) * _BYTES_PER_LINK
        return self._facts[content_id]

    def imports(self, paths: Sequence[str]) -> list[Sequence[Import]]:
        content_ids = [self.names.with_facts.get(path, _NO_FACTS) for path in paths]
        found = {one: facts.imports for one in content_ids if (facts := self._facts.get(one))}
        if missing := set(content_ids) - found.keys() - {_NO_FACTS}:
            checkpoint()
            with self._files.read() as db:
                for one in missing:
                    found[one] = _unpacked(unpack_imports, contents.packed_facts(db, one) or b"", one)
        return [found.get(one, ()) for one in content_ids]

    def version(self, path: str) -> object:
        return self._files.by_path[path].content_id

    def mentioning(self, name: str) -> Sequence[str]:
        return self.names.mentioning(name)

    @lazy_property
    def names(self) -> NameIndex:
        """Which files define and mention each name."""
        coverage = Coverage(self._files.contents, (one.names for one in self._segments))
        loaded = list(self._loaded)  # Another thread may be loading them too.
        try:
            coverage.load_loose(loaded, NameTable.read, self._files.read)
        finally:
            self._loaded = loaded
        return NameIndex(self._files.files, coverage)


def _unpacked(read: Callable[[bytes], T], packed: bytes, content_id: int) -> T:
    try:
        return read(packed)
    except (InflateError, msgspec.DecodeError) as error:
        raise DamagedError(f"the facts of content {content_id} are unreadable") from error


def _count(facts: Facts) -> int:
    return len(facts.symbols) + len(facts.references) + len(facts.tentative)

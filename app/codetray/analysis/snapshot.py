"""One state of one repository's index, as a question sees it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from codetray.analysis.cache import Cache
from codetray.analysis.definitions import Definitions
from codetray.analysis.filters import file_filter
from codetray.analysis.generated import GeneratedFiles
from codetray.analysis.history import CommitLog, History
from codetray.analysis.search_index import SearchIndex, cached_search_index
from codetray.analysis.segments.coverage import Coverage
from codetray.analysis.segments.files import Segment, SegmentFiles
from codetray.analysis.sources import StoredFiles, StoredSources
from codetray.analysis.text_index import TextIndex
from codetray.embedding.models import Models
from codetray.graph.graph import Graph
from codetray.parsing.terms import terms_for_grep
from codetray.repos import refs
from codetray.repos.commits import CommitTree
from codetray.repos.listing import Files, Tree
from codetray.rules.checker import Checker
from codetray.rules.files.loading import load, rule_paths
from codetray.rules.files.rulebook import Rule, Rulebook
from codetray.storage import segments, snapshots
from codetray.storage.catalog import Place
from codetray.storage.chroma.client import Chroma
from codetray.storage.database import Connection, Database
from codetray.storage.snapshots import IndexedFile, SnapshotRecord
from codetray.system.lazy import lazy_property
from codetray.system.workers import Workers

T = TypeVar("T")

_RULEBOOK_BYTES = 100_000


@dataclass(frozen=True)
class ReadResources:
    """What all snapshots read from."""

    database: Database
    segment_files: SegmentFiles
    chroma: Chroma
    models: Models
    cache: Cache
    pattern_workers: Workers  # A structural search parses in these, and so never waits for a job.


class Snapshot:
    """The files, text, keyword index, symbol graph and rules of a checkout or a branch, at one moment.

    It never changes, and holds no lock and no transaction. It fixes which content is at which path when it
    is opened, and a stored content is immutable. Each other part is loaded when first needed, and is shared
    through the cache. Loading may raise `OutOfTimeError`, and then keeps what it has done.
    """

    def __init__(
        self, resources: ReadResources, db: Connection, place: Place, repo_name: str, notices: Sequence[str]
    ) -> None:
        """Open the snapshot of a place as the transaction `db` sees it."""
        self.resources = resources
        self.id = place.snapshot_id
        self.root = place.root
        self.repo_name = repo_name
        self._ref = place.ref
        self.branch = place.ref and refs.short_name(place.ref)
        self.notices = notices  # These say how far the index was behind when this was opened.
        self.record = record = snapshots.get(db, self.id) or SnapshotRecord(self.id, place.repo_id)
        self.stored: StoredFiles = self._part(
            "files",
            lambda _: StoredFiles(resources.database, record, snapshots.indexed_files(db, self.id)),
            StoredFiles.size,
        )

    @property
    def name(self) -> str:
        """The repository's name, with the branch if it is one."""
        return f"{self.repo_name} at {self.branch}" if self.branch else self.repo_name

    @property
    def cache_keys(self) -> list[Hashable]:
        """The cached parts that stay in memory for as long as this object does."""
        return [("files", self.id), *[("graph", self.id)] * ("definitions" in vars(self))]

    def files(self, path: str | None = None, language: str | None = None) -> list[IndexedFile]:
        """Return the indexed files in order of path, or those that pass the `path` and `language` filters."""
        passes = file_filter(self.root, path, language)
        return [one for one in self.stored.files if not passes or passes(one.path, one.language)]

    def may_spell(self, word: str) -> list[IndexedFile]:
        """Return the files in which a word may stand, as far as the keyword index tells."""
        if not (terms := terms_for_grep(word)):
            return self.files()
        index = self.search_index
        return [index.files[number] for number in index.keywords.files_with(terms)]

    def lines(self, path: str) -> list[str]:
        """Return the lines of an indexed file, without their line ends."""
        return (self.stored.text(path) or "").removesuffix("\n").split("\n")

    def skipped(self) -> dict[str, str]:
        """Return the reason for each file that is listed but not indexed, by path."""
        with self.stored.read() as db:
            return snapshots.skipped_files(db, self.id)

    def source(self) -> Files:
        """Open the folder or the commit that was indexed, to read a file that the index has no text of."""
        if self._ref is None:
            return Tree(self.root)
        return CommitTree(self.root, refs.Ref(self._ref, self.record.commit or self._ref))

    @lazy_property
    def definitions(self) -> Definitions:
        """The symbol graph's definitions, by the names that people type."""

        def make(older: Definitions | None) -> Definitions:
            return Definitions(StoredSources(self.stored, self.segments, older.sources if older else None))

        version = self.record.generation
        return self.resources.cache.load(("graph", self.id), version, make, lambda one: one.sources.size())

    @property
    def graph(self) -> Graph:
        return self.definitions.graph

    @lazy_property
    def generated(self) -> GeneratedFiles:
        """Which files a tool wrote."""
        make = partial(GeneratedFiles, self.stored, self.segments)
        return self.resources.cache.load(("generated", self.id), self.stored, make, GeneratedFiles.size)

    @lazy_property
    def segments(self) -> tuple[Segment, ...]:
        """The segments that hold any of the files' contents."""
        with self.stored.read() as db:
            records = segments.every(db)
        files, ids = self.resources.segment_files, self.stored.contents.ids
        return self._part("segments", lambda _: files.holding(records, ids), len, records)

    @lazy_property
    def search_index(self) -> SearchIndex:
        """The keyword index and the words of the paths, for ranking."""
        return cached_search_index(
            self.resources.cache, [self.stored], self.segments, lambda: [self.generated]
        )

    @property
    def text_index(self) -> TextIndex:
        """The n-grams and the packed texts, for exact search. It numbers the files as `stored` lists them."""

        def make(_: TextIndex | None) -> TextIndex:
            return TextIndex(Coverage(self.stored.contents, (one.texts for one in self.segments)))

        return self._part("texts", make, TextIndex.size, self.segments)

    def history(self, words_of: Callable[[str], Iterable[str]]) -> History | None:
        """Return the commits that led to this snapshot, if there are any. It raises if git fails."""
        if (commit := self.record.commit) is None:
            return None
        cache, files = self.resources.cache, self.stored.with_chunks

        def make(_: History | None) -> History:
            log = cache.load(
                ("log", self.root), None, lambda _: CommitLog(self.root, words_of), CommitLog.size
            )
            return History(log.before(commit), {file.path: at for at, file in enumerate(files)})

        version = commit, [file.path for file in files]
        return cache.load(("history", self.id), version, make, History.size)

    @lazy_property
    def rulebook(self) -> Rulebook:
        """The rules and views of the snapshot's own rule files."""
        files = [self.stored.by_path[path] for path in rule_paths(self.stored.by_path)]
        return self.resources.cache.load(
            ("rules", self.id), files, lambda _: load(self.rule_texts()), lambda _: _RULEBOOK_BYTES
        )

    def rule_texts(self) -> dict[str, str]:
        return {path: self.stored.text(path) or "" for path in rule_paths(self.stored.by_path)}

    def with_rulebook(self, book: Rulebook) -> "Snapshot":
        """Return the same files under other rules."""
        other = copy(self)
        other.rulebook = book
        return other

    @contextmanager
    def checker(self, rules: tuple[Rule, ...]) -> Iterator[Checker]:
        """Lend a checker that remembers what earlier checks of these rules found, in any generation."""
        cache, book = self.resources.cache, self.rulebook
        key = "checker", self.id, tuple((rule.id, rule.left_out) for rule in rules)
        checker = cache.take(key, book) or Checker(self.root, book, rules, is_reused=True)
        yield checker
        # After an error it is not put back, since it may be half way through a change.
        cache.put(key, checker, Checker.size, book)

    def _part(
        self, name: str, make: Callable[[T | None], T], size: Callable[[T], int], version: object = None
    ) -> T:
        return self.resources.cache.load(
            (name, self.id), (self.record.generation, version), make, size, is_essential=True
        )

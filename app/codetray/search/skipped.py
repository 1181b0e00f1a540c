"""Exact search in the text files that the index skips, such as lock files, bundles and large files.

They are read from the disk, or from git for a branch.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial

from codetray.analysis.batches import Batch, ItemT, attempt, rest_of
from codetray.analysis.snapshot import Snapshot
from codetray.contract.errors import CodetrayError
from codetray.languages.registry import is_code, language_of
from codetray.repos.listing import FileEntry, Files
from codetray.repos.reading import BINARY, HARD_SIZE_LIMIT, Skip, is_never_searched, read_text, skip_reason
from codetray.search.matchers import ExactMatcher, MatchedFile
from codetray.search.screening import may_match
from codetray.storage.snapshots import IndexedFile

# A folder of data files must not use up the time of every search.
_BYTES_PER_SEARCH = 2 * HARD_SIZE_LIMIT
_NO_CONTENT = 0


def skipped_texts(snapshot: Snapshot) -> list[IndexedFile]:
    """Return the skipped files that may hold text to search, in order of path."""
    return [
        IndexedFile(path, _NO_CONTENT, language_of(path, ""), 0)
        for path, reason in snapshot.skipped().items()
        if _is_missed(path, reason) and path not in snapshot.stored.by_path
    ]


class SkippedSearch:
    """One search of a snapshot's skipped files. `unsearched` gets the reason for each that it cannot do."""

    def __init__(self, snapshot: Snapshot, matcher: ExactMatcher) -> None:
        self.unsearched: dict[str, str] = {}
        self._snapshot = snapshot
        self._matcher = matcher

    def items(
        self, files: Sequence[IndexedFile], shape: Callable[[MatchedFile], list[ItemT]]
    ) -> Iterator[Batch[ItemT]]:
        """Yield what `shape` makes of each file that has a match."""

        def left(done: int) -> str:
            return f"{rest_of(len(files), done, 'skipped file')} of {self._snapshot.name}"

        try:
            source = yield from attempt(self._snapshot.source, partial(left, 0))
            entries = yield from attempt(partial(self._admit, source, files), partial(left, 0))
        except (CodetrayError, OSError) as error:
            self.unsearched = dict.fromkeys((file.path for file in files), str(error))
            return
        for done, file in enumerate(files):
            if entry := entries.get(file.path):
                yield Batch((yield from self._in_file(source, entry, file, shape, partial(left, done))))

    def _admit(self, source: Files, files: Sequence[IndexedFile]) -> dict[str, FileEntry]:
        """Choose the files to read, the smallest first."""
        readable, stored = [], self._snapshot.skipped()
        for file in files:
            if source.overrides.ignores(file.path):  # The index may not have caught up with that yet.
                continue
            if stored.get(file.path) == BINARY:
                self._give_up(file.path, BINARY)
            elif (entry := source.entry(file.path)) is None:
                self._give_up(file.path, "not there now")
            elif skip := skip_reason(source, entry, HARD_SIZE_LIMIT, wanted=True):
                self._give_up(file.path, skip.reason)
            else:
                readable.append(entry)
        admitted, size = {}, 0
        for entry in sorted(readable, key=lambda entry: entry.size):
            if (size := size + entry.size) <= _BYTES_PER_SEARCH:
                admitted[entry.path] = entry
            else:
                self._give_up(entry.path, "too much to read in one search; give it as the path")
        return admitted

    def _in_file(
        self,
        source: Files,
        entry: FileEntry,
        file: IndexedFile,
        shape: Callable[[MatchedFile], list[ItemT]],
        left: Callable[[], str],
    ) -> Generator[Batch[ItemT], None, list[ItemT]]:
        """Return one file's items, for `yield from`. Its text may be large, so it is not kept beyond this."""
        if not (yield from attempt(partial(may_match, self._snapshot, source, entry, self._matcher), left)):
            return []
        text = yield from attempt(partial(read_text, source, entry, HARD_SIZE_LIMIT, wanted=True), left)
        if (yield from attempt(partial(source.entry, file.path), left)) != entry:
            text = Skip("changed during the search")
        if isinstance(text, Skip):
            self._give_up(file.path, text.reason)
            return []
        items = []
        for scanned, unexamined in self._matcher.scan([(file, text.encode())], lambda _: left()):
            for one in scanned:
                if one.failure:
                    self._give_up(file.path, one.failure)
                else:
                    items = shape(MatchedFile(self._snapshot, file, one.text, one.matches, entry.version))
            if unexamined:
                yield Batch([], unexamined)
        return items

    def _give_up(self, path: str, reason: str) -> None:
        if _is_missed(path, reason):
            self.unsearched[path] = reason


def _is_missed(path: str, reason: str) -> bool:
    """Return whether a person would expect a search to cover a file that is skipped for this reason."""
    # A short script with raw colour codes passes for binary data, and must not vanish without a word.
    return is_code(language_of(path, "")) if reason == BINARY else not is_never_searched(path, reason)

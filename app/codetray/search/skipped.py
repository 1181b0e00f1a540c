"""Exact search in the text files that the index skips, such as lock files, bundles and large files.

They are read from the disk, or from git for a branch, each time.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from codetray.analysis.batches import Batch, attempt, rest_of
from codetray.analysis.snapshot import Snapshot
from codetray.contract.errors import CodetrayError
from codetray.languages.registry import is_code, language_of
from codetray.parsing.lines import MAX_CHUNK_CHARACTERS
from codetray.repos.listing import FileEntry, Files
from codetray.repos.reading import BINARY, HARD_SIZE_LIMIT, Skip, is_never_searched, read_text, skip_reason
from codetray.search.exact import CONTEXT_LINES, TextMatcher
from codetray.search.excerpts import excerpt
from codetray.search.hits import Hit
from codetray.storage.snapshots import IndexedFile

# A folder of data files must not use up the time of every search.
_BYTES_PER_SEARCH = 2 * HARD_SIZE_LIMIT
# A paused search keeps no text, since it may be large. The file is read again for more hits than this.
_HITS_PER_READ = 200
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

    def __init__(self, snapshot: Snapshot, matcher: TextMatcher) -> None:
        self.unsearched: dict[str, str] = {}
        self._snapshot = snapshot
        self._matcher = matcher

    def hits(self, files: Sequence[IndexedFile]) -> Iterator[Batch[Hit]]:
        def left(done: int) -> str:
            return f"{rest_of(len(files), done, 'skipped file')} of {self._snapshot.name}"

        try:
            source = yield from attempt(self._snapshot.source, partial(left, 0))
            entries = yield from attempt(partial(self._admit, source, files), partial(left, 0))
        except (CodetrayError, OSError) as error:
            self.unsearched = dict.fromkeys((file.path for file in files), str(error))
            return
        for done, file in enumerate(files):
            line = 1 if file.path in entries else None
            while line is not None:
                read = partial(self._some_hits, source, entries[file.path], file, line)
                found = yield from attempt(read, partial(left, done))
                line = found[-1].end_line + 1 if len(found) == _HITS_PER_READ else None
                yield Batch(found)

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

    def _some_hits(self, source: Files, entry: FileEntry, file: IndexedFile, from_line: int) -> list[Hit]:
        text = read_text(source, entry, HARD_SIZE_LIMIT, wanted=True)
        if source.entry(file.path) != entry:
            text = Skip("changed during the search")
        if isinstance(text, Skip):
            self._give_up(file.path, text.reason)
            return []
        data = text.encode()
        if next(self._matcher.lines(data, from_line), None) is None:
            return []
        lines = text.removesuffix("\n").split("\n")
        spans = islice(_spans(self._matcher.lines(data, from_line), lines, from_line), _HITS_PER_READ)
        hit = partial(Hit, self._snapshot, file, symbol=None, version=entry.version)
        return [
            hit(start, end, excerpt=excerpt(lines[start - 1 : end], self._matcher.column))
            for start, end in spans
        ]

    def _give_up(self, path: str, reason: str) -> None:
        if _is_missed(path, reason):
            self.unsearched[path] = reason


def _is_missed(path: str, reason: str) -> bool:
    """Whether a person would expect a search to cover a file that is skipped for this reason."""
    # A short script with raw colour codes passes for binary data, and must not vanish without a word.
    return is_code(language_of(path, "")) if reason == BINARY else not is_never_searched(path, reason)


def _spans(
    matches: Iterator[tuple[int, int]], lines: Sequence[str], from_line: int
) -> Iterator[tuple[int, int]]:
    """Join neighbouring matches, with a few lines around them, into spans of about the size of a chunk."""

    def fits(start: int, end: int) -> bool:
        return sum(len(line) + 1 for line in lines[start - 1 : end]) <= MAX_CHUNK_CHARACTERS

    match, shown = next(matches, None), from_line - 1
    while match is not None:
        first, last = match
        start = max(first - CONTEXT_LINES, shown + 1)
        while start < first and not fits(start, last):  # Long lines around a match must not crowd it out.
            start += 1
        while (match := next(matches, None)) and match[0] <= last + 2 * CONTEXT_LINES + 1:
            if not fits(start, match[1]):
                break
            last = match[1]
        # The next span starts after this one, so this one must stop short of the next match.
        shown = min(last + CONTEXT_LINES, match[0] - 1 if match else len(lines))
        while shown > last and not fits(start, shown):
            shown -= 1
        yield start, shown

"""Ruling out a skipped file without decoding it. Those files are large, and every exact search meets them."""

from concurrent.futures import ThreadPoolExecutor

from codetray.analysis.segments.grams import sieve_for
from codetray.analysis.segments.texts import TextTable
from codetray.analysis.snapshot import Snapshot
from codetray.repos.listing import FileEntry, Files
from codetray.repos.reading import HARD_SIZE_LIMIT, Skip, as_text, is_notebook, read_bytes
from codetray.search.matchers import ExactMatcher

_packer = ThreadPoolExecutor(1, "skipped files")


def may_match(snapshot: Snapshot, source: Files, entry: FileEntry, matcher: ExactMatcher) -> bool:
    """Return whether a file is worth reading. Its text is kept for next time, packed and with n-grams."""
    cache, key, find = snapshot.resources.cache, ("skipped", snapshot.id, entry.path), matcher.finder
    if table := cache.take(key, entry):
        cache.put(key, table, _size, entry)
        passes = table.passing(sieve_for(matcher.requirement())).any()
        return bool(passes and (find is None or list(table.matching(0, find))))
    if entry.is_too_young or isinstance(text := _utf8(source, entry), Skip):
        return True
    _packer.submit(lambda: cache.put(key, TextTable.of([0], [text]), _size, entry))
    return find is None or find(text, 0) is not None


def _utf8(source: Files, entry: FileEntry) -> bytes | Skip:
    data = read_bytes(source, entry)
    if isinstance(data, Skip) or source.entry(entry.path) != entry:
        return Skip("not known")
    if data.isascii() and b"\0" not in data and b"\r" not in data and not is_notebook(entry):
        return data  # Decoding could only refuse it, which the search itself finds out if it has a match.
    text = as_text(source, entry, data, HARD_SIZE_LIMIT, wanted=True)
    return text if isinstance(text, Skip) else text.encode()


def _size(table: TextTable) -> int:
    return table.nbytes

"""Reading and parsing a folder or a commit, for a check with no index."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing

import msgspec

from codetray.graph.facts import Facts
from codetray.graph.graph import Graph
from codetray.graph.parsed import ParsedFile, ParsedSources
from codetray.languages.registry import is_layout_file, language_of, resolver_of
from codetray.repos.listing import Files
from codetray.repos.reading import Skip, read_text
from codetray.repos.region import EVERYTHING
from codetray.system.child import ChildError
from codetray.system.platform import cpu_limit, usable_cores
from codetray.system.workers import Workers

_BATCH_CHARACTERS = 200_000
_CPU_SECONDS = 3.0
_CPU_SECONDS_PER_MEGABYTE = 2.0

_Batch = dict[str, ParsedFile]
_DECODER = msgspec.msgpack.Decoder(list[Facts | None])


class Folder:
    """`skipped` has the reason for each file that was asked for and not read."""

    def __init__(self, files: Files, size_limit: int) -> None:
        self.paths = files.paths(EVERYTHING)
        self.skipped: dict[str, str] = {}
        self._files = files
        self._size_limit = size_limit

    def text(self, path: str) -> str | None:
        entry = self._files.entry(path)
        text = entry and read_text(self._files, entry, self._size_limit)
        if isinstance(text, Skip):
            self.skipped[path] = text.reason
            return None
        return text

    def graph(self, is_wanted: Callable[[str, str], bool]) -> Graph:
        """Of the files that are wanted by path and language, parsed on all cores while the rest are read."""
        layout = {path: self.text(path) for path in filter(is_layout_file, self.paths)}
        files = {path: ParsedFile(language_of(path, ""), text, None) for path, text in layout.items() if text}
        with closing(Workers(usable_cores(), low_priority=False)) as workers:
            pending = [(batch, _submit(workers, batch)) for batch in self._batches(is_wanted)]
            for batch, future in pending:
                try:
                    parsed = zip(batch.items(), _DECODER.decode(future.result()), strict=True)
                    files |= {path: file._replace(facts=facts) for (path, file), facts in parsed}
                except ChildError:
                    # One file must not cost the others of its batch.
                    files |= batch
                    alone = [{path: file} for path, file in batch.items()] if len(batch) > 1 else []
                    pending += [(one, _submit(workers, one)) for one in alone]
        return Graph(ParsedSources(files), resolver_of)

    def _batches(self, is_wanted: Callable[[str, str], bool]) -> Iterator[_Batch]:
        batch: _Batch = {}
        size = 0
        for path in self.paths:
            # A script is known only by its first line, and a header by what it holds.
            by_name = language_of(path, "")
            is_script = by_name == "text" and "." not in path.rpartition("/")[2]
            if (is_script or is_wanted(path, by_name)) and (text := self.text(path)) is not None:
                if is_wanted(path, language := language_of(path, text)):
                    batch[path] = ParsedFile(language, text, None)
                    size += len(text)
                if size >= _BATCH_CHARACTERS:
                    yield batch
                    batch, size = {}, 0
        if batch:
            yield batch


def _submit(workers: Workers, batch: _Batch) -> Future[bytes]:
    return workers.submit(0, _parse, list(batch.values()))


def _parse(files: Sequence[ParsedFile]) -> bytes:
    from codetray.parsing.syntax import only_facts  # Grammars can crash, so only a child loads one.

    gc.freeze()  # Or each collection would go through all the modules again.
    found = []
    for file in files:
        with cpu_limit(_CPU_SECONDS + _CPU_SECONDS_PER_MEGABYTE * len(file.text) / 1e6):
            found.append(only_facts(file.text, file.language))
    return msgspec.msgpack.encode(found)

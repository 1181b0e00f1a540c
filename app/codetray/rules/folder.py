"""Reading and parsing a folder or a commit, for a check with no index."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing

import msgspec

from codetray.contract.errors import Code, CodetrayError
from codetray.graph.facts import Facts
from codetray.graph.graph import Graph, Sources
from codetray.graph.parsed import ParsedFile, ParsedSources
from codetray.languages.registry import is_layout_file, language_of, resolver_of
from codetray.parsing.limits import in_batches, time_limit
from codetray.repos.listing import Files
from codetray.repos.names import printable
from codetray.repos.reading import Skip, read_text
from codetray.repos.region import EVERYTHING
from codetray.system.child import ChildError, ChildStartError
from codetray.system.platform import usable_cores
from codetray.system.workers import Workers

_Batch = dict[str, ParsedFile]
_DECODER = msgspec.msgpack.Decoder(list[Facts | None])


class FolderReader:
    """Reads the files that a check needs. `skipped` has the reason for each that could not be read."""

    def __init__(self, files: Files, size_limit: int) -> None:
        self.paths = files.paths(EVERYTHING)
        for folder, fault in files.unlisted.items():  # A check that missed a folder could pass by accident.
            raise CodetrayError(Code.READ_ERROR, f"The folder {printable(folder) or '.'} is {fault}.")
        self.skipped: dict[str, str] = {}
        self._files = files
        self._size_limit = size_limit

    def text(self, path: str) -> str | None:
        """Return a file's text, or None if it is missing or skipped."""
        entry = self._files.entry(path)
        text = entry and read_text(self._files, entry, self._size_limit)
        if isinstance(text, Skip):
            self.skipped[path] = text.reason
            return None
        return text

    def graph(self, is_wanted: Callable[[str, str], bool], known: Sources | None = None) -> Graph:
        """Return the graph of the files that are wanted by path and language.

        They are parsed on all cores while the rest are being read, unless they are `known` as they are.
        """
        layout = {path: self.text(path) for path in filter(is_layout_file, self.paths)}
        files = {path: ParsedFile(language_of(path, ""), text, None) for path, text in layout.items() if text}

        def unparsed() -> Iterator[tuple[str, ParsedFile]]:
            for path, file in self._wanted(is_wanted):
                if known and known.text(path) == file.text:
                    files[path] = file._replace(facts=known.facts(path))
                else:
                    yield path, file

        with closing(Workers(usable_cores(), low_priority=False)) as workers:
            batches = map(dict, in_batches(unparsed(), lambda item: len(item[1].text)))
            pending = [(batch, _submit(workers, batch)) for batch in batches]
            for batch, future in pending:
                try:
                    parsed = zip(batch.items(), _DECODER.decode(future.result()), strict=True)
                    files |= {path: file._replace(facts=facts) for (path, file), facts in parsed}
                except ChildStartError as error:
                    raise CodetrayError(Code.WORKER_ERROR, f"{error}.") from error
                except ChildError:
                    # One file must not cost the others of its batch.
                    files |= batch
                    alone = [{path: file} for path, file in batch.items()] if len(batch) > 1 else []
                    pending += [(one, _submit(workers, one)) for one in alone]
        return Graph(ParsedSources(files), resolver_of)

    def _wanted(self, is_wanted: Callable[[str, str], bool]) -> Iterator[tuple[str, ParsedFile]]:
        for path in self.paths:
            # A script is known only by its first line, and a header by what it holds.
            by_name = language_of(path, "")
            is_script = by_name == "text" and "." not in path.rpartition("/")[2]
            text = self.text(path) if is_script or is_wanted(path, by_name) else None
            if text is not None and is_wanted(path, language := language_of(path, text)):
                yield path, ParsedFile(language, text, None)


def _submit(workers: Workers, batch: _Batch) -> Future[bytes]:
    return workers.submit(0, _parse, list(batch.values()))


def _parse(files: Sequence[ParsedFile]) -> bytes:
    """Return the facts of each file, encoded together. This runs in a worker."""
    from codetray.parsing.syntax import only_facts  # Grammars can crash, so only a child loads one.

    gc.freeze()  # Or each collection would go through all the modules again.
    found = []
    for file in files:
        with time_limit(file.text):
            found.append(only_facts(file.text, file.language))
    return msgspec.msgpack.encode(found)

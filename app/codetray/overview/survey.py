"""Reading and linking a repository's files, as far as time allows, for all overviews to share."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from codetray.analysis.batches import Batch, attempt, each
from codetray.analysis.scopes import Scope, scope_by_path, scope_of_file
from codetray.analysis.snapshot import Snapshot
from codetray.contract.budget import OutOfTimeError, seconds_left
from codetray.graph.facts import module_words, name_key
from codetray.graph.graph import Graph
from codetray.languages.registry import is_code
from codetray.overview.link_cache import LinkCache
from codetray.overview.links import FileLinks
from codetray.overview.starts import FileStarts, starts_in
from codetray.system.lazy import lazy_property

# The files inside the folder, and those outside it, are each sampled if there are more than this.
MOST_LINKED = 1500
# The survey ends this long before the budget does, so that there is time to present what it found.
_RESERVED_SECONDS = 1.0
_BYTES_PER_FILE = 300
_MOST_MAINS_FIRST = 300
_TOOLING = re.compile(
    r"""^(?:scripts?|tools|hack|ci|build|build-logic|buildsrc|release|www|website)/
    | (?:^|/)(?:scripts/|(?:gradlew|mvnw|(?:make|rake|gem|docker)file|cmakelists)[^/]*$)
    | (?:^|/)(?:setup\.py|build\.rs|package(?:@.*)?\.swift)$
    | \.(?:config\.\w+|gradle|gradle\.kts|gemspec|podspec|cmake|nix)$""",
    re.IGNORECASE | re.VERBOSE,
)


class CountedFile(NamedTuple):
    path: str
    language: str
    scope: Scope
    lines: int
    weight: float = 0  # How much it matters to an overview, once its users are known.

    @property
    def is_source_code(self) -> bool:
        """Whether it is the repository's own code. What a hidden folder such as `.github` holds is not."""
        return self.scope is Scope.SOURCE and is_code(self.language) and "/." not in f"/{self.path}"


class _Findings:
    """What is known of one generation's files, by path. Threads share it, and store only finished values.

    What `older` knows is kept wherever the edits since cannot have changed it.
    """

    def __init__(self, snapshot: Snapshot, older: "_Findings | None") -> None:
        files = snapshot.files()
        self._contents = {one.path: one.content_id for one in files}
        same = {path for path, _ in self._contents.items() & older._contents.items()} if older else set()
        self.starts: dict[str, FileStarts] = {}
        self.links = LinkCache()
        # A file's last chunk ends with its last line that is not blank, so no text has to be read for this.
        chunked = [one for one in files if one.chunk_count and one.path not in same]
        chunks = snapshot.stored.chunks((one, one.chunk_count - 1) for one in chunked)
        lines = {one.path: chunk.end_line for one, chunk in zip(chunked, chunks, strict=True)}
        if older:
            self.starts = {path: found for path, found in older.starts.copy().items() if path in same}
            lines |= {path: older.files[path].lines for path in same}
            if self._contents.keys() == older._contents.keys():
                self.links = older.links.after(snapshot, self._contents.keys() - same)
        self.files: dict[str, CountedFile] = {}
        for path, _, language, _ in files:
            # An edit of `.gitattributes` can change the scope of a file that has been read.
            scope = scope_of_file(snapshot, path) if path in self.starts else scope_by_path(path, language)
            self.files[path] = CountedFile(path, language, scope, lines.get(path, 0))

    def size(self) -> int:
        return len(self.files) * _BYTES_PER_FILE + self.links.size()


class Survey:
    """The files of one folder, and what has been found out about them and their users.

    `prefix` is the folder's path with a slash, or nothing for the whole repository.
    """

    def __init__(self, snapshot: Snapshot, prefix: str) -> None:
        self.snapshot = snapshot
        self.prefix = prefix
        self._findings = snapshot.resources.cache.load(
            ("overview", snapshot.id),
            snapshot.record.generation,
            lambda older: _Findings(snapshot, older),
            _Findings.size,
        )
        self.all_files = self._findings.files
        self._linked: list[str] = []
        self._is_finished = False

    def files(self) -> list[CountedFile]:
        """Return all the files in the folder."""
        return [one for path, one in self.all_files.items() if path.startswith(self.prefix)]

    def code(self) -> list[CountedFile]:
        """Return what the overview is about: the folder's source code, or else what it mostly holds."""
        files = self.files()
        code = [one for one in files if is_code(one.language)]
        return [one for one in code if one.is_source_code] or (code if 3 * len(code) > len(files) else files)

    def links(self) -> dict[str, FileLinks]:
        """Return what each linked file uses. What other overviews have linked has no effect on this one."""
        return {path: self._findings.links.by_path[path] for path in self._linked}

    def starts(self) -> dict[str, FileStarts]:
        """Return the main and the routes of each file of the folder's code that has any."""
        found = self._findings.starts
        return {one.path: found[one.path] for one in self.code() if any(found.get(one.path, ()))}

    def is_tooling(self, path: str) -> bool:
        """Return whether a file seems to build or publish the folder's code, and not to be part of it."""
        return path in self._tooling

    def steps(self) -> Iterator[Batch[None]]:
        """Read the folder's code, and link it and its users. If time runs out, any part is a fair sample."""
        inside, sources = _shuffled(self.code()), self.snapshot.definitions.sources
        names = yield from attempt(lambda: sources.names, lambda: "the source files")
        mains = sorted({*names.defining("main"), *names.defining("Main")}.intersection(inside))
        yield from in_good_time(
            mains[:_MOST_MAINS_FIRST], self._read, "file with a main", "files with a main"
        )
        # In a large repository, reading every file first would leave no time to link any.
        yield from in_good_time(inside[:MOST_LINKED], self._link, "file to link", "files to link")
        yield from in_good_time(inside[MOST_LINKED:], self._read, "further source file")
        yield from in_good_time(self._likeliest_users()[:MOST_LINKED], self._link, "outside file")
        self._is_finished = True

    def link_all(self, files: Sequence[CountedFile]) -> Iterator[Batch[None]]:
        """Link these files, with no sampling. What is done is kept, so the next survey goes on from there."""
        sources = self.snapshot.definitions.sources
        yield from attempt(lambda: sources.names, lambda: "the source files")
        yield from in_good_time(_shuffled(files), self._link, "file to link", "files to link")

    def notices(self) -> list[str]:
        """Say which parts of the overview come from only some of the files."""
        code, outside = self.code(), self._outside()
        linked = {*self._linked, *(one.path for one in code if self._is_generated(one.path))}
        parts = (
            ("Dependencies and key symbols come from a sample: {:,} of {:,} source files.", linked, code),
            ("Mains and routes were looked for in {:,} of {:,} source files.", self._findings.starts, code),
            ("Uses from outside the folder were looked for in {:,} of {:,} files.", linked, outside),
        )
        counts = ((text, sum(one.path in done for one in files), len(files)) for text, done, files in parts)
        samples = [text.format(done, total) for text, done, total in counts if done < total]
        return samples if self._is_finished else [*samples, "Asking again gets further."]

    @lazy_property
    def _traced_graph(self) -> Graph:
        return self._findings.links.traced_graph(self.snapshot)

    @lazy_property
    def _tooling(self) -> set[str]:
        code = self.code()
        found = [one for one in code if _TOOLING.search(one.path.removeprefix(self.prefix))]
        # Some repositories are nothing but tools.
        has_most_lines = 2 * sum(one.lines for one in found) >= sum(one.lines for one in code)
        return set() if has_most_lines and 2 * len(found) >= len(code) else {one.path for one in found}

    def _outside(self) -> list[CountedFile]:
        files = self.all_files.values()
        return [one for one in files if not one.path.startswith(self.prefix) and one.is_source_code]

    def _likeliest_users(self) -> list[str]:
        """Return the source files outside the folder. Those that spell its name come first."""
        words = module_words(self.prefix)[-2:]
        spelled = Counter(path for word in words for path in self.snapshot.graph.sources.mentioning(word))
        return sorted(_shuffled(self._outside()), key=lambda path: -spelled[path])

    def _read(self, path: str) -> None:
        if path not in self._findings.starts:
            lines = self.snapshot.lines(path)
            self.all_files[path] = self.all_files[path]._replace(
                scope=scope_of_file(self.snapshot, path), lines=len(lines) if any(lines) else 0
            )
            self._findings.starts[path] = starts_in(self.snapshot, path)

    def _link(self, path: str) -> None:
        self._read(path)
        if not self._is_generated(path):
            self._findings.links.link(self.snapshot, self._traced_graph, path)
            self._linked.append(path)

    def _is_generated(self, path: str) -> bool:
        """Return whether a file has been read, and has turned out not to be what its path suggests."""
        file = self.all_files[path]
        return file.scope is not scope_by_path(path, file.language)


def in_good_time(
    paths: Sequence[str], examine: Callable[[str], None], noun: str, plural: str | None = None
) -> Iterator[Batch[None]]:
    """Examine each path as `each` does, but stop while there is still time to present the overview."""

    def step(path: str) -> tuple[()]:
        if seconds_left() < _RESERVED_SECONDS:
            raise OutOfTimeError
        examine(path)
        return ()

    return each(paths, step, noun, plural)


def _shuffled(files: Sequence[CountedFile]) -> list[str]:
    """Return the files' paths in an order that is always the same, and favours no folder."""
    return sorted((one.path for one in files), key=name_key)

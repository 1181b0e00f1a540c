"""What the exact modes have in common: each has a matcher, which finds lines in the texts of files."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Protocol

from codetray.analysis.batches import Batch
from codetray.analysis.segments.grams import Requirement
from codetray.analysis.segments.texts import Finder
from codetray.analysis.snapshot import Snapshot
from codetray.storage.snapshots import IndexedFile

# These are the first and the last line of one match.
MatchLines = tuple[int, int]
# This is a file with its text as UTF-8.
FileWithText = tuple[IndexedFile, bytes]
# Given how many files are done, this says what is left.
FilesLeft = Callable[[int], str]


class ScannedFile(NamedTuple):
    """A file that has matches, or else a `failure` that says why it could not be searched.

    `number` counts the files before it. The matches are in order, and no two start on one line.
    """

    number: int
    file: IndexedFile
    text: bytes
    matches: list[MatchLines]
    failure: str | None = None


class ExactMatcher(Protocol):
    @property
    def finder(self) -> Finder | None:
        """A search of many texts at once, which finds a match in at least each text that has one."""
        ...

    def requirement(self) -> Requirement:
        """Return what a text must hold to have a match. This may run out of time."""
        ...

    def scan(self, texts: Iterable[FileWithText], left: FilesLeft) -> Iterator[Batch[ScannedFile]]:
        """Yield in order the files that match or fail, and pause whenever time runs out."""
        ...

    def column(self, line: str, following: str) -> int:
        """Return where a match starts in a line, or 0. It may run on into `following`."""
        ...


class MatchedFile(NamedTuple):
    """A file's matches that pass the filters. Only a skipped file has a `version`, which it was read from."""

    snapshot: Snapshot
    file: IndexedFile
    text: bytes
    matches: list[MatchLines]
    version: object = None

    @property
    def is_indexed(self) -> bool:
        return self.file.path in self.snapshot.stored.by_path

    @property
    def line_count(self) -> int:
        return self.text.count(b"\n") + (not self.text.endswith(b"\n"))

    def lines(self) -> list[str]:
        return self.text.decode().removesuffix("\n").split("\n")

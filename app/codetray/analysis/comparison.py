"""The two sides of a change. Each is the indexed snapshot with the files that differ put in their places."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from codetray.analysis.definitions import Definitions
from codetray.analysis.segments.files import Segment
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.sources import StoredFiles, StoredSources
from codetray.storage.snapshots import IndexedFile
from codetray.system.lazy import lazy_property


class AmendedSnapshot(Snapshot):
    """A checkout's snapshot in which some paths have other contents, or none. It is stored nowhere.

    It starts from what the original has loaded, so it costs about as much as its own files do.
    """

    def __init__(self, original: Snapshot, side: int, paths: Collection[str], files: Sequence[IndexedFile]):
        """Put `files` in place of all that is at `paths`. `side` tells its cached parts from another's."""
        self.resources, self.root, self.repo_name = original.resources, original.root, original.repo_name
        self.notices = original.notices
        self._ref = self.branch = None
        self._original = original
        self.id = original.id ^ side
        self.record = original.record._replace(id=self.id)
        kept = (one for one in original.stored.by_path.values() if one.path not in paths)
        listed = sorted([*kept, *files])
        self.stored = self.resources.cache.load(
            ("files", self.id),
            listed,
            lambda _: StoredFiles(self.resources.database, self.record, listed),
            StoredFiles.size,
        )

    def may_spell(self, word: str) -> list[IndexedFile]:
        """Ask the original's keyword index, and add the files that it does not have as they are here."""
        known, likely = self._original.stored.by_path, set(self._original.may_spell(word))
        return [one for one in self.files() if one in likely or known.get(one.path) != one]

    @lazy_property
    def segments(self) -> tuple[Segment, ...]:
        return self._original.segments

    def skipped(self) -> dict[str, str]:
        return self._original.skipped()

    @lazy_property
    def definitions(self) -> Definitions:
        def make(older: Definitions | None) -> Definitions:
            donor = (older or self._original.definitions).sources
            return Definitions(StoredSources(self.stored, self.segments, donor))

        return self.resources.cache.load(
            ("graph", self.id), self.stored, make, lambda one: one.sources.size()
        )


@dataclass(frozen=True)
class SnapshotComparison:
    """The files before and after a change. `base` and `head` are their commits, if there are any.

    `paths` has each file that differs, with whether it existed before and whether it does after. That
    includes the files that are not indexed, such as images. `errors_after` has the lines of each syntax error
    in those files, and `errors_before` those of the files that they may have come from.
    """

    before: Snapshot
    after: Snapshot
    base: str | None
    head: str | None
    paths: Mapping[str, tuple[bool, bool]]
    notices: Sequence[str]
    errors_before: Mapping[str, Sequence[range]]
    errors_after: Mapping[str, Sequence[range]]

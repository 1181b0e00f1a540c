"""Snapshots that a search ranks from one index.

Each index costs a search some milliseconds, however little it holds. So a crowd of small repositories shares
one, and has its vectors scored in memory instead of asking a ChromaDB store for each.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial

from codetray.analysis.search_index import SearchIndex, cached_search_index
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.sources import reading
from codetray.analysis.vector_keys import VectorKeys, VectorMatrix
from codetray.storage.database import Connection
from codetray.system.lazy import lazy_property

_SMALL_CHUNKS = 8_000
_FEWEST_GROUPED = 4
# An edit in one repository has its whole group laid out again.
_GROUP_CHUNKS = 100_000
_MOST_VECTORS_ALONE = 30_000


class SnapshotGroup:
    """One snapshot, or several small ones that are searched in the same model."""

    def __init__(self, snapshots: Sequence[Snapshot]) -> None:
        self.snapshots = snapshots
        self.first = snapshots[0]
        self.is_crowd = len(snapshots) > 1
        self._stored = [one.stored for one in snapshots]
        self._ids = tuple(one.id for one in snapshots)
        self._cache = self.first.resources.cache

    @lazy_property
    def index(self) -> SearchIndex:
        if not self.is_crowd:
            return self.first.search_index
        # Their words are merged in memory, since each of their segments would be one more look-up.
        return cached_search_index(
            self._cache, self._stored, (), lambda: [one.generated for one in self.snapshots]
        )

    def read(self) -> AbstractContextManager[Connection]:
        return reading(self._stored)

    def vector_keys(self, model: str) -> VectorKeys:
        """Return which vector each file and chunk of the index has in a model."""
        index = self.index
        version = model, [(one.record.generation, one.record.vector_generation) for one in self.snapshots]
        return self._cache.load(
            ("vectors", self._ids),
            version,
            lambda _: VectorKeys(self._stored, index, model),
            VectorKeys.size,
            is_essential=True,
        )

    def matrix(self, model: str, keys: VectorKeys) -> VectorMatrix | None:
        """Return the vectors in memory, unless this is one snapshot that has too many for that."""
        if not self.is_crowd and len(keys.every) > _MOST_VECTORS_ALONE:
            return None
        make = partial(VectorMatrix, self._stored, keys)
        return self._cache.load(
            ("matrix", self._ids, model), keys, make, VectorMatrix.size, is_essential=True
        )


def in_groups(snapshots: Sequence[Snapshot]) -> list[SnapshotGroup]:
    """Return the groups to search, in the order of their first snapshots."""
    crowds: dict[object, list[Snapshot]] = defaultdict(list)
    for one in snapshots:
        # One that still lacks its vectors is searched by keyword, and has a notice of its own.
        is_small = one.record.model and one.record.complete and one.stored.chunk_count <= _SMALL_CHUNKS
        crowds[(one.record.model, one.record.model_choice) if is_small else one].append(one)
    groups: list[list[Snapshot]] = []
    for crowd in crowds.values():
        room, is_crowd = -1, len(crowd) >= _FEWEST_GROUPED
        # The order of a search follows its caller's folder, and must not make another group of the same.
        for one in sorted(crowd, key=lambda one: one.root) if is_crowd else crowd:
            if not is_crowd or one.stored.chunk_count > room:
                groups.append([])
                room = _GROUP_CHUNKS
            groups[-1].append(one)
            room -= one.stored.chunk_count
    return list(map(SnapshotGroup, groups))

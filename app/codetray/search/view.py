"""A snapshot, laid out in memory for ranking."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from codetray.search.keywords import Indices, KeywordIndex, Segment
from codetray.search.paths import PathIndex
from codetray.storage import snapshots, vectors
from codetray.storage.database import Connection
from codetray.storage.snapshots import SnapshotRecord
from codetray.storage.vectors import Keys
from codetray.system.platform import release_memory

NO_VECTOR = 0
_VIEWS_PER_REPOSITORY = 12


class View:
    """One generation of a snapshot. Chunks are numbered through the files, in order of path."""

    def __init__(self, db: Connection, snapshot: SnapshotRecord, reusable: Sequence[Segment]) -> None:
        self.repo_id = snapshot.repo_id
        self.generation = snapshot.generation
        self.files = [file for file in snapshots.indexed_files(db, snapshot.id) if file.chunk_count]
        self.chunk_counts = np.array([file.chunk_count for file in self.files], np.intp)
        self.first_chunk = self.chunk_counts.cumsum() - self.chunk_counts
        self.file_of_chunk = np.repeat(np.arange(len(self.files)), self.chunk_counts)
        self.keywords = KeywordIndex(db, self.files, reusable)
        self.paths = PathIndex(self.files)
        self._vector_keys: VectorKeys | None = None

    def vector_keys(self, db: Connection, snapshot: SnapshotRecord, model: str) -> "VectorKeys":
        keys = self._vector_keys
        if keys is None or keys.version != (model, snapshot.vector_generation):
            keys = self._vector_keys = VectorKeys(db, snapshot, model, self)
        return keys


class VectorKeys:
    """The key of each file's vector and each chunk's, or `NO_VECTOR`."""

    def __init__(self, db: Connection, snapshot: SnapshotRecord, model: str, view: View) -> None:
        self.version = model, snapshot.vector_generation
        self.files: Keys = np.full(len(view.files), NO_VECTOR, np.int64)
        self.chunks: Keys = np.full(len(view.file_of_chunk), NO_VECTOR, np.int64)
        by_path = vectors.keys_by_path(db, snapshot.id, model)
        for number, (file, first) in enumerate(zip(view.files, view.first_chunk.tolist(), strict=True)):
            if (keys := by_path.get(file.path)) is not None:
                self.files[number] = keys[0]
                self.chunks[first : first + file.chunk_count] = keys[1:]
        every = np.concatenate([self.chunks, self.files])
        self._order = np.argsort(every)
        self._sorted = every[self._order]

    def holders(self, keys: Keys) -> tuple[Indices, Indices, int]:
        """The chunks and the files that have one of these keys, and how many of the keys any has."""
        starts, ends = (self._sorted.searchsorted(keys, side) for side in ("left", "right"))
        sizes = ends - starts
        found = self._order[np.repeat(ends - sizes.cumsum(), sizes) + np.arange(sizes.sum())]
        is_chunk = found < len(self.chunks)
        return found[is_chunk], found[~is_chunk] - len(self.chunks), int(np.count_nonzero(sizes))


class Views:
    """The newest view of each snapshot that has been searched lately."""

    def __init__(self) -> None:
        self._views: dict[int, tuple[View, float]] = {}
        self._building: dict[int, threading.Lock] = defaultdict(threading.Lock)

    def get(self, db: Connection, snapshot: SnapshotRecord) -> View:
        with self._building[snapshot.id]:
            newest, _ = self._views.get(snapshot.id, (None, 0))
            view = newest
            if view is None or view.generation != snapshot.generation:
                view = View(db, snapshot, self._segments(snapshot, newest))
            if newest is None or view.generation >= newest.generation:
                self._views[snapshot.id] = view, time.monotonic()
        if newest is None:
            release_memory()  # Merging postings takes several times what it keeps.
            family = sorted(
                (used, key) for key, (one, used) in list(self._views.items()) if one.repo_id == view.repo_id
            )
            for _, snapshot_id in family[:-_VIEWS_PER_REPOSITORY]:
                self._views.pop(snapshot_id, None)
        return view

    def _segments(self, snapshot: SnapshotRecord, newest: View | None) -> Sequence[Segment]:
        """Its own from before, or else those of another branch, which holds mostly the same."""
        family = (view for view, _ in list(self._views.values()) if view.repo_id == snapshot.repo_id)
        donor = newest or next(family, None)
        return donor.keywords.segments if donor else ()

    def forget(self, unused_for: float = 0) -> None:
        for snapshot_id, (_, used) in list(self._views.items()):
            if time.monotonic() - used >= unused_for:
                self._views.pop(snapshot_id, None)

"""Stores in the data folder, each checked when it is opened and emptied if it is damaged."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from codetray.storage import vectors
from codetray.storage.catalog import id_of
from codetray.storage.chroma import embedded_child
from codetray.storage.chroma.stores import ChromaError, Metadata, SupervisedChild, VectorStore
from codetray.storage.database import Database
from codetray.storage.errors import require_room
from codetray.storage.vectors import Vectors
from codetray.system.child import ChildDiedError, ChildError

log = logging.getLogger(__name__)

_CALL_SECONDS = 120.0
_OPEN_STORES = 12
_IN_USE_SECONDS = 30.0
_PROBES = 8
# Scoring this many vectors from SQLite takes no longer than opening their store.
_MOST_SCORED_EXACTLY = 20_000
# A store with more vectors than this keeps them with fewer dimensions.
_MOST_FULL_VECTORS = 30_000
_SAMPLE = 4000
_REDUCED_AT_ONCE = 64  # A search waits for the write under way, so writes are short.


@dataclass
class _OpenStore:
    store: VectorStore
    full_vectors: int | None  # It is None when the store has only reduced ones.
    has_reduced: bool
    keys_to_reduce: list[int] | None = None
    searched_at: float = -math.inf

    @property
    def needs_reducing(self) -> bool:
        return self.full_vectors is not None and (self.has_reduced or self.full_vectors > _MOST_FULL_VECTORS)


def embedded_id(store: VectorStore) -> int:
    return id_of(str(store.repo_id), store.model)


class EmbeddedStores:
    """The backend that keeps each store in a folder on this machine.

    `on_vectors_lost` is told of each repository whose store may have to be filled again.
    """

    outage: str | None = None

    def __init__(self, root: Path, database: Database, on_vectors_lost: Callable[[int], None]) -> None:
        self.child = SupervisedChild(self._prepare, _CALL_SECONDS)
        self._root = root
        self._database = database
        self._on_vectors_lost = on_vectors_lost
        self._open: dict[int, _OpenStore] = {}  # The least recently used comes first.
        self._hung: set[int] = set()  # The last call on each of these stores got no answer.

    def id_of(self, store: VectorStore) -> int:
        return embedded_id(store)

    def open(self, store: VectorStore) -> None:
        with self._opened(store):
            pass

    def add(
        self, store: VectorStore, keys: Sequence[int], vectors: Vectors, metadata: Sequence[Metadata]
    ) -> None:
        with self._opened(store) as folder:
            self.child.call(embedded_child.add, folder, keys, vectors, metadata)
            if (opened := self._open[embedded_id(store)]).full_vectors is not None:
                opened.full_vectors += len(keys)

    def nearest(self, store: VectorStore, vector: Vectors, count: int) -> list[int]:
        store_id = embedded_id(store)
        # A search of more repositories than stay open would otherwise close and open every store, each time.
        if store_id not in self._open and self._are_all_in_use():
            with self._database.read() as db:
                if vectors.count_mirrored(db, store_id) <= _MOST_SCORED_EXACTLY:
                    return vectors.nearest_mirrored(db, store_id, vector, count)
        with self._opened(store) as folder:
            (found,) = self.child.call(embedded_child.nearest, folder, vector[None], count)
        self._open[store_id].searched_at = time.monotonic()
        if not self._open[store_id].has_reduced:
            return found
        with self._database.read() as db:
            return vectors.nearest_among(db, found, vector, count)

    def to_reduce(self) -> VectorStore | None:
        store = next((one.store for one in self._open.values() if one.needs_reducing), None)
        return store if store and self.child.alive else None

    def reduce(self, store: VectorStore) -> None:
        """Take one short step in reducing a store, which answers in full meanwhile.

        After a restart the steps begin again, and pass quickly over what has been copied.
        """
        require_room(self._root.parent)
        store_id = embedded_id(store)
        with self._opened(store) as folder:
            if not (opened := self._open[store_id]).needs_reducing:
                return
            if not opened.has_reduced:
                with self._database.read() as db:
                    _, sample = vectors.get(db, vectors.sample_mirrored(db, store_id, _SAMPLE))
                if not len(sample):
                    raise ChildError("none of its vectors is in use")
                self.child.call(embedded_child.begin_reducing, folder, sample)
                opened.has_reduced = True
            if opened.keys_to_reduce is None:
                with self._database.read() as db:
                    opened.keys_to_reduce = vectors.mirrored_keys(db, store_id)
            if keys := opened.keys_to_reduce[-_REDUCED_AT_ONCE:]:
                self.child.call(embedded_child.reduce, folder, keys)
                del opened.keys_to_reduce[-_REDUCED_AT_ONCE:]
            else:
                del self._open[store_id]
                self.child.call(embedded_child.finish_reducing, folder)
                # Only a new process is rid of all that the full vectors took.
                self.child.stop_if_unused(0)
                self.child.start()
                self._ensure_open(store, store_id)  # This checks that nothing was lost.
                log.info("ChromaDB store %d now keeps fewer dimensions", store_id)

    def fetch(self, model: str, keys: Sequence[int]) -> dict[int, Vectors]:
        return {}

    def discard(self, store_id: int) -> None:
        folder = self._root / str(store_id)
        self._open.pop(store_id, None)
        if self.child.alive:
            try:
                self.child.call(embedded_child.close_store, folder)
            except ChildError:
                self.child.stop()
        remove_store(folder, store_id, self._database)

    def _are_all_in_use(self) -> bool:
        """Return whether opening one more store would close one that has just been searched."""
        searched = [one.searched_at for one in self._open.values()]
        return len(searched) >= _OPEN_STORES and min(searched) > time.monotonic() - _IN_USE_SECONDS

    def _prepare(self) -> None:
        self._open.clear()
        self.child.call(embedded_child.start, self._root)

    @contextmanager
    def _opened(self, store: VectorStore) -> Iterator[Path]:
        self.child.start()
        store_id = embedded_id(store)
        try:
            yield self._ensure_open(store, store_id)
        except ChildError as error:
            log.warning("ChromaDB failed on store %d: %s", store_id, error)
            if self._is_to_blame(store_id, error):
                self.discard(store_id)
            self._on_vectors_lost(store.repo_id)
            raise ChromaError(f"ChromaDB cannot write to {self._root}: {error}") from error
        self._hung.discard(store_id)

    def _is_to_blame(self, store_id: int, error: ChildError) -> bool:
        """Return whether a failure shows that the store is damaged.

        A kill or a single stall says nothing about the store. If it came in mid-write, the marker does.
        """
        if not isinstance(error, ChildDiedError):
            return True
        if error.hung and store_id not in self._hung:
            self._hung.add(store_id)
            return False
        return not error.killed_from_outside

    def _ensure_open(self, store: VectorStore, store_id: int) -> Path:
        folder = self._root / str(store_id)
        if store_id in self._open:
            if not folder.is_dir():
                raise ChildError("its folder has been deleted")
            self._open[store_id] = self._open.pop(store_id)
            return folder
        if len(self._open) >= _OPEN_STORES:
            oldest = next(iter(self._open))
            del self._open[oldest]
            self.child.call(embedded_child.close_store, self._root / str(oldest))
        counts = self.child.call(embedded_child.open_store, folder)
        if not self._is_intact(folder, store_id, sum(filter(None, counts))):
            log.warning("ChromaDB store %d is incomplete; it will be filled again from SQLite", store_id)
            self.discard(store_id)
            self.child.start()
            counts = self.child.call(embedded_child.open_store, folder)
            self._on_vectors_lost(store.repo_id)
        self._open[store_id] = _OpenStore(store, counts.full, counts.reduced is not None)
        return folder

    def _is_intact(self, folder: Path, store_id: int, count: int) -> bool:
        """Return whether a store holds what it should.

        Damage can be silent, so a few vectors are looked up: each should be its own neighbour.
        """
        with self._database.read() as db:
            if count < vectors.count_mirrored(db, store_id):
                return False
            keys, probes = vectors.get(db, vectors.sample_mirrored(db, store_id, _PROBES))
        if not keys:
            return True
        answers = self.child.call(embedded_child.nearest, folder, probes, 20)
        return sum(key in found for key, found in zip(keys, answers, strict=True)) > len(keys) / 2


def remove_store(folder: Path, store_id: int, database: Database) -> None:
    """Delete a store's folder and its rows in `mirrored`.

    The folder goes first, since that needs no free space. A crash in between shows in the store's count.
    """
    with suppress(OSError):
        embedded_child.remove_folder(folder)
    with database.write() as db:
        vectors.forget_mirrored(db, store_id)

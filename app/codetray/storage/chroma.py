"""ChromaDB, supervised in a child process: its writes hold the GIL, and a damaged store can segfault."""

import itertools
import logging
import queue
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from codetray.storage import chroma_child, vectors
from codetray.storage.database import Database
from codetray.storage.vectors import Vectors
from codetray.system.child import Child, ChildDiedError, ChildError

log = logging.getLogger(__name__)

T = TypeVar("T")

_CALL_SECONDS = 120.0
_OPEN_STORES = 12
_PROBES = 8
_CLOSE, _SEARCH, _OTHER = range(3)


class ChromaError(Exception):
    """This call failed. The next one starts a new child, or an empty store, as needed."""


class Chroma:
    """One thread talks to the child, searches first, and keeps the `mirrored` table true.

    `on_trouble` is told of each repository whose store may have to be filled again.
    """

    def __init__(self, root: Path, database: Database) -> None:
        self.root = root
        self.on_trouble: Callable[[int], None] = lambda repo_id: None
        self._database = database
        self._child: Child | None = None
        self._open: dict[int, None] = {}  # Least recently used first.
        self._queue: queue.PriorityQueue[tuple[int, int, Future[Any], Callable[[], Any]]] = (
            queue.PriorityQueue()
        )
        self._order = itertools.count()
        self._thread = threading.Thread(target=self._serve, name="chroma", daemon=True)
        self._thread.start()

    def warm_up(self) -> None:
        self._submit(_OTHER, self._running_child)

    def open(self, repo_id: int) -> Future[None]:
        """After this, `mirrored` lists nothing that the store lacks."""

        def open_store() -> None:
            with self._store(repo_id):
                pass

        return self._submit(_OTHER, open_store)

    def add(self, repo_id: int, metadata: Mapping[int, Mapping[str, Any]]) -> Future[None]:
        """Copy the vectors with these keys from SQLite."""

        def add() -> None:
            with self._database.read() as db:
                keys, values = vectors.get(db, metadata)
            if keys:
                with self._store(repo_id) as folder:
                    self._call(chroma_child.add, folder, keys, values, [metadata[key] for key in keys])
                with self._database.write() as db:
                    vectors.mark_mirrored(db, repo_id, keys)

        return self._submit(_OTHER, add)

    def nearest(self, repo_id: int, vector: Vectors, count: int) -> Future[list[int]]:
        def nearest() -> list[int]:
            with self._store(repo_id) as folder:
                return self._call(chroma_child.nearest, folder, vector[None], count)[0]

        return self._submit(_SEARCH, nearest)

    def delete(self, repo_id: int) -> Future[None]:
        return self._submit(_OTHER, lambda: self._discard(repo_id))

    def renew(self, repo_id: int) -> None:
        """Empty the store, and ask for it to be filled again."""
        self.delete(repo_id).add_done_callback(lambda _: self.on_trouble(repo_id))

    def folder(self, repo_id: int) -> Path:
        return self.root / str(repo_id)

    def stores(self) -> list[int]:
        names = [path.name for path in self.root.iterdir()] if self.root.is_dir() else []
        return [int(name) for name in names if name.isdecimal()]

    def close(self) -> None:
        """A write under way gets to finish, since killing it would cost the store."""
        self._submit(_CLOSE, self._stop_child)
        self._thread.join(10)
        if child := self._child:
            child.kill()

    def _submit(self, priority: int, action: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._queue.put((priority, next(self._order), future, action))
        return future

    def _serve(self) -> None:
        priority = None
        while priority != _CLOSE:
            priority, _, future, action = self._queue.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(action())
                except Exception as error:
                    future.set_exception(error)

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        assert self._child is not None
        return self._child.call(function, *arguments, timeout=_CALL_SECONDS)

    @contextmanager
    def _store(self, repo_id: int) -> Iterator[Path]:
        self._running_child()
        try:
            self._ensure_open(repo_id)
            yield self.folder(repo_id)
        except ChildError as error:
            log.warning("ChromaDB failed on store %d: %s", repo_id, error)
            # A kill says nothing about the store; if it came in mid-write, the marker does.
            if not (isinstance(error, ChildDiedError) and error.killed_from_outside):
                self._discard(repo_id)
            self.on_trouble(repo_id)
            raise ChromaError(str(error)) from error

    def _running_child(self) -> None:
        if self._child is not None and self._child.alive:
            return
        self._open.clear()
        try:
            self._child = Child("ChromaDB", low_priority=False)
            self._call(chroma_child.start, self.root)
        except (ChildError, OSError) as error:
            self._stop_child()
            raise ChromaError(f"ChromaDB did not start: {error}") from error

    def _ensure_open(self, repo_id: int) -> None:
        folder = self.folder(repo_id)
        if repo_id in self._open:
            if not folder.is_dir():
                raise ChildError("its folder has been deleted")
            self._open[repo_id] = self._open.pop(repo_id)
            return
        if len(self._open) >= _OPEN_STORES:
            oldest = next(iter(self._open))
            del self._open[oldest]
            self._call(chroma_child.close_store, self.folder(oldest))
        if not self._is_whole(repo_id, self._call(chroma_child.open_store, folder)):
            log.warning("ChromaDB store %d is incomplete; it will be filled again from SQLite", repo_id)
            self._discard(repo_id)
            self._running_child()
            self._call(chroma_child.open_store, folder)
            self.on_trouble(repo_id)
        self._open[repo_id] = None

    def _is_whole(self, repo_id: int, count: int) -> bool:
        """Damage can be silent, so ask for a few vectors: each should be its own neighbour."""
        with self._database.read() as db:
            if count < vectors.count_mirrored(db, repo_id):
                return False
            keys, probes = vectors.get(db, vectors.sample_mirrored(db, repo_id, _PROBES))
        if not keys:
            return True
        answers = self._call(chroma_child.nearest, self.folder(repo_id), probes, 20)
        return sum(key in found for key, found in zip(keys, answers, strict=True)) > len(keys) / 2

    def _discard(self, repo_id: int) -> None:
        folder = self.folder(repo_id)
        self._open.pop(repo_id, None)
        if self._child is not None and self._child.alive:
            try:
                self._call(chroma_child.close_store, folder)
            except ChildError:
                self._stop_child()
        # The folder goes first, since that needs no free space; a crash in between shows in its count.
        with suppress(OSError):
            chroma_child.remove_folder(folder)
        with self._database.write() as db:
            vectors.forget_mirrored(db, repo_id)

    def _stop_child(self) -> None:
        if self._child is not None:
            self._child.stop()
            self._child = None

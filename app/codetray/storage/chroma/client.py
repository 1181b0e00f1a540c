"""The one way in to ChromaDB."""

import itertools
import queue
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

from codetray.storage import vectors
from codetray.storage.chroma.embedded import EmbeddedStores
from codetray.storage.chroma.server import ServerStores
from codetray.storage.chroma.stores import ChromaError, Metadata, Server, StoreBackend, VectorStore
from codetray.storage.database import Database
from codetray.storage.vectors import Vectors
from codetray.system.threads import in_daemon_thread

T = TypeVar("T")

_CLOSE, _MOVE, _SEARCH, _OTHER = range(4)


class _SearchWaitingError(Exception):
    """Sends the current call back to the queue, to be made again after the search."""


class Chroma:
    """The host's client for ChromaDB, embedded or on a server.

    One thread talks to the child process, serves searches first, and keeps the `mirrored` table true.
    `on_vectors_lost` is told of each repository whose store may have to be filled again.
    """

    def __init__(
        self,
        root: Path,
        database: Database,
        server: Server | None,
        key: Callable[[], str],
        on_vectors_lost: Callable[[int], None],
    ) -> None:
        self._on_vectors_lost = on_vectors_lost
        self._root = root
        self._database = database
        self._key = key
        self._stores = self._stores_on(server)
        self._probe: Future[None] | None = None
        self._reducing: Future[None] | None = None
        self._queue: queue.PriorityQueue[tuple[int, int, Future[Any], Callable[[], Any]]] = (
            queue.PriorityQueue()
        )
        self._order = itertools.count()
        self._thread = threading.Thread(target=self._serve, name="chroma", daemon=True)
        self._thread.start()

    @property
    def is_shared(self) -> bool:
        return isinstance(self._stores, ServerStores)

    def id_of(self, store: VectorStore) -> int:
        return self._stores.id_of(store)

    def folder(self, store: VectorStore) -> Path:
        """Return where an embedded store is kept. A store on a server has no such folder."""
        return self._root / str(self.id_of(store))

    def move_to(self, server: Server | None) -> None:
        """Send all further calls to `server`, or to embedded stores if it is None.

        The stores are empty until they are filled from SQLite.
        """
        before, self._stores = self._stores, self._stores_on(server)
        self._submit(_MOVE, before.child.stop)

    def warm_up(self) -> None:
        self._submit(_OTHER, lambda: self._stores.child.start())

    def release(self, unused_for: float) -> Future[None]:
        """Stop the child process if it has not been used for so many seconds. The next call starts one."""
        return self._submit(_OTHER, lambda: self._stores.child.stop_if_unused(unused_for))

    def open(self, store: VectorStore) -> Future[None]:
        """Open a store. Afterwards, the `mirrored` table lists nothing that it lacks."""
        return self._submit(_OTHER, lambda: self._stores.open(store))

    def add(self, store: VectorStore, metadata: Mapping[int, Metadata]) -> Future[None]:
        """Copy the vectors with these keys from SQLite."""

        def add() -> None:
            stores = self._stores
            with self._database.read() as db:
                keys, values = vectors.get(db, metadata)
            if keys:
                stores.add(store, keys, values, [metadata[key] for key in keys])
                with self._database.write(self._yield_to_searches) as db:
                    vectors.mark_mirrored(db, stores.id_of(store), keys)

        return self._submit(_OTHER, add)

    def nearest(self, store: VectorStore, vector: Vectors, count: int) -> Future[list[int]]:
        """Find the keys of the vectors nearest to `vector`.

        During an outage it raises at once, and checks in the background whether the outage is over.
        """
        if outage := self._stores.outage:
            if self._probe is None or self._probe.done():
                self._probe = self.open(store)
            raise ChromaError(outage)
        if self._stores.child.is_resting and not self.is_shared:
            # On a busy machine, ChromaDB needs longer to come back than a search waits.
            self.open(store)
            return in_daemon_thread("neighbours", lambda: self._nearest_in_sqlite(store, vector, count))
        return self._submit(_SEARCH, lambda: self._stores.nearest(store, vector, count))

    def fetch(self, model: str, keys: Sequence[int]) -> Future[dict[int, Vectors]]:
        """Get the vectors with these keys that some other machine has computed."""
        return self._submit(_OTHER, lambda: self._stores.fetch(model, keys))

    def keep_only(self, wanted: Callable[[], Collection[VectorStore]]) -> Future[None]:
        """Delete every other store from this machine. `wanted` is asked when the turn has come."""

        def sweep() -> None:
            names = [path.name for path in self._root.iterdir()] if self._root.is_dir() else []
            with self._database.read() as db:
                known = vectors.mirroring_stores(db) | {int(name) for name in names if name.isdecimal()}
            for store_id in known.difference(map(self.id_of, wanted())):
                self._stores.discard(store_id)

        return self._submit(_OTHER, sweep)

    def renew(self, store: VectorStore) -> None:
        """Empty the store, and ask for it to be filled again."""
        emptied = self._submit(_OTHER, lambda: self._stores.discard(self.id_of(store)))
        emptied.add_done_callback(lambda _: self._on_vectors_lost(store.repo_id))

    def close(self) -> None:
        """Stop the child process.

        A write under way gets to finish, since killing it would cost an embedded store.
        """
        self._submit(_CLOSE, self._stores.child.stop)
        self._thread.join(1 if self.is_shared else 10)
        self._stores.child.kill()

    def _nearest_in_sqlite(self, store: VectorStore, vector: Vectors, count: int) -> list[int]:
        with self._database.read() as db:
            return vectors.nearest_mirrored(db, self.id_of(store), vector, count)

    def _stores_on(self, server: Server | None) -> StoreBackend:
        if server is None:
            return EmbeddedStores(self._root, self._database, self._on_vectors_lost)
        return ServerStores(server, self._key, self._root, self._database, self._on_vectors_lost)

    def _submit(self, priority: int, action: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._queue.put((priority, next(self._order), future, action))
        return future

    def _yield_to_searches(self) -> None:
        """Keep a call that waits for SQLite's writer from holding up a search.

        The whole call is made again, because the search may find the store damaged and empty it.
        """
        with self._queue.mutex:
            if any(priority == _SEARCH for priority, *_ in self._queue.queue):
                raise _SearchWaitingError

    def _serve(self) -> None:
        priority = None
        while priority != _CLOSE:
            priority, _, future, action = call = self._queue.get()
            if future.running() or future.set_running_or_notify_cancel():
                try:
                    future.set_result(action())
                except _SearchWaitingError:
                    self._queue.put(call)
                except Exception as error:
                    future.set_exception(error)
                else:
                    self._go_on_reducing()

    def _go_on_reducing(self) -> None:
        """Queue the next step for a store that has grown too large. It takes turns with the other calls."""
        stores = self._stores
        if (self._reducing is None or self._reducing.done()) and (store := stores.to_reduce()):
            self._reducing = self._submit(
                _OTHER, lambda: stores.reduce(store) if store == stores.to_reduce() else None
            )

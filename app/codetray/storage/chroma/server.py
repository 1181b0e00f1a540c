"""Stores on a Chroma server that others use too.

Each vector is kept twice there. A model's pool holds every vector by key, so that any machine finds what
any other computed. A repository's own collection is what is searched, so that no other crowds it out.
"""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from codetray.storage import snapshots, vectors
from codetray.storage.catalog import id_of
from codetray.storage.chroma import server_child
from codetray.storage.chroma.embedded import remove_store
from codetray.storage.chroma.library import import_chromadb
from codetray.storage.chroma.stores import ChromaError, Metadata, Server, SupervisedChild, VectorStore
from codetray.storage.database import Database
from codetray.storage.vectors import Vectors
from codetray.system.child import ChildDiedError, ChildError

log = logging.getLogger(__name__)

_CALL_SECONDS = 30.0  # The client itself would wait for ever.
_PROBES = 8


class ServerStores:
    """The backend that keeps each store in a collection on a server.

    `outage` says what went wrong last, until a call works again.
    """

    def __init__(
        self,
        server: Server,
        key: Callable[[], str],
        root: Path,
        database: Database,
        on_vectors_lost: Callable[[int], None],
    ) -> None:
        self.child = SupervisedChild(self._prepare, _CALL_SECONDS)
        self.outage: str | None = None
        self._server, self._key = server, key
        self._root = root
        self._database = database
        self._on_vectors_lost = on_vectors_lost
        self._connected = False
        self._open: dict[VectorStore, str] = {}

    def id_of(self, store: VectorStore) -> int:
        return id_of(str(store.repo_id), repr((store.model, *self._server[:3])))

    def open(self, store: VectorStore) -> None:
        with self._session():
            self._collection(store)

    def add(
        self, store: VectorStore, keys: Sequence[int], vectors: Vectors, metadata: Sequence[Metadata]
    ) -> None:
        """Add vectors to the model's pool and to the repository's collection.

        The metadata is not sent, since it names symbols.
        """
        with self._session():
            for name in (_name(store.model), self._collection(store)):
                self.child.call(server_child.add, name, keys, vectors)

    def nearest(self, store: VectorStore, vector: Vectors, count: int) -> list[int]:
        with self._session():
            return self.child.call(server_child.nearest, self._collection(store), vector, count)

    def fetch(self, model: str, keys: Sequence[int]) -> dict[int, Vectors]:
        with self._session():
            return self.child.call(server_child.fetch, _name(model), keys)

    def to_reduce(self) -> VectorStore | None:
        return None

    def reduce(self, store: VectorStore) -> None:
        """Do nothing, since other machines take their full vectors from the server."""

    def discard(self, store_id: int) -> None:
        """Forget a store on this machine. Nothing is deleted from the server."""
        self._open.clear()
        remove_store(self._root / str(store_id), store_id, self._database)

    def _prepare(self) -> None:
        self._connected = False
        self.child.call(import_chromadb, self._root.parent)

    @contextmanager
    def _session(self) -> Iterator[None]:
        self.child.start()
        try:
            if not self._connected:
                self._open.clear()  # It may have come back empty.
                self.child.call(server_child.connect, self._server, self._key())
                self._connected = True
            yield
        except ChildError as error:
            self._connected, outage = False, _describe_outage(self._server, error)
            if outage != self.outage:
                log.warning("%s", outage)
            self.outage = outage
            raise ChromaError(outage) from error
        self.outage = None

    def _collection(self, store: VectorStore) -> str:
        if store not in self._open:
            with self._database.read() as db:
                root_commit = snapshots.root_commit(db, store.repo_id)
                expected = vectors.count_mirrored(db, self.id_of(store))
                probes = vectors.sample_mirrored(db, self.id_of(store), _PROBES)
            if root_commit is None:
                raise ChromaError("its vectors are not on the server yet")
            name = _name(store.model, root_commit)
            found = self.child.call(server_child.fetch, name, probes)
            if len(found) < len(probes) or self.child.call(server_child.count, name) < expected:
                log.warning("The server has lost vectors of %s; they will be copied again", name)
                self.discard(self.id_of(store))
                self._on_vectors_lost(store.repo_id)
            self._open[store] = name
        return self._open[store]


def try_server(server: Server, key: str, own_folder: Path) -> None:
    """Connect to a server without writing to it, and raise `ChromaError` if it cannot be used."""
    child = SupervisedChild(lambda: child.call(import_chromadb, own_folder), _CALL_SECONDS)
    try:
        child.start()
        child.call(server_child.connect, server, key)
    except ChildError as error:
        raise ChromaError(_describe_outage(server, error)) from error
    finally:
        child.stop()


def _name(*facts: str) -> str:
    """Return the name of a model's pool, or of a repository's collection in that model."""
    return "-".join(
        ["codetray", *(hashlib.blake2b(one.encode(), digest_size=8).hexdigest() for one in facts)]
    )


def _describe_outage(server: Server, error: ChildError) -> str:
    is_hung = isinstance(error, ChildDiedError) and error.hung
    cause = "it does not answer" if is_hung else str(error).removeprefix("ServerError: ")
    return f"The Chroma server at {server.url} cannot be used: {cause.rstrip('.?')}"

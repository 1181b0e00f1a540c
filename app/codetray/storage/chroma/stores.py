"""What the embedded stores and a server have in common."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from codetray.storage.vectors import Vectors
from codetray.system.child import Child, ChildError
from codetray.system.settings import Settings

T = TypeVar("T")

Metadata = Mapping[str, Any]


class ChromaError(Exception):
    """A call to ChromaDB failed. The next one starts a new child, or an empty store, as needed."""


class VectorStore(NamedTuple):
    """The vectors of one repository in one model. Those of two models are never in one store."""

    repo_id: int
    model: str


class Server(NamedTuple):
    """The address of a Chroma server, and the database to use there."""

    url: str
    tenant: str
    database: str
    ca_file: str

    @staticmethod
    def of(settings: Settings) -> "Server | None":
        tenant, database = (
            settings.chroma_tenant or "default_tenant",
            settings.chroma_database or "default_database",
        )
        return (
            Server(settings.chroma_url, tenant, database, settings.chroma_ca_file)
            if settings.chroma_url
            else None
        )


class StoreBackend(Protocol):
    """Where vector stores are kept: on this machine or on a server.

    Only one thread uses a backend. A store's id is what the `mirrored` table knows it by.
    """

    child: "SupervisedChild"
    outage: str | None

    def id_of(self, store: VectorStore) -> int: ...

    def open(self, store: VectorStore) -> None:
        """Open a store. Afterwards, the `mirrored` table lists nothing that it lacks."""

    def add(
        self, store: VectorStore, keys: Sequence[int], vectors: Vectors, metadata: Sequence[Metadata]
    ) -> None: ...

    def nearest(self, store: VectorStore, vector: Vectors, count: int) -> list[int]: ...

    def fetch(self, model: str, keys: Sequence[int]) -> dict[int, Vectors]:
        """Get the vectors with these keys that some other machine has computed."""

    def to_reduce(self) -> VectorStore | None:
        """Return an open store that should keep fewer dimensions, if there is one."""

    def reduce(self, store: VectorStore) -> None:
        """Take one short step in reducing that store."""

    def discard(self, store_id: int) -> None: ...


class SupervisedChild:
    """The ChromaDB child process, which is started again when it has died.

    `prepare` is run on each new process. It `is_resting` from a stop for lack of use until it is back.
    """

    def __init__(self, prepare: Callable[[], None], timeout: float) -> None:
        self.is_resting = False
        self._prepare = prepare
        self._timeout = timeout
        self._child: Child | None = None
        self._used_at = 0.0

    @property
    def alive(self) -> bool:
        return self._child is not None and self._child.alive

    def start(self) -> None:
        if self.alive:
            return
        try:
            self._child = Child("ChromaDB", low_priority=False)
            self._prepare()
        except (ChildError, OSError) as error:
            self.stop()
            raise ChromaError(f"ChromaDB did not start: {error}") from error
        finally:
            self.is_resting = False

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        assert self._child is not None
        self._used_at = time.monotonic()
        return self._child.call(function, *arguments, timeout=self._timeout)

    def stop(self) -> None:
        if self._child is not None:
            self._child.stop()
            self._child = None

    def stop_if_unused(self, seconds: float) -> None:
        if self.alive and time.monotonic() - self._used_at >= seconds:
            self.is_resting = True
            self.stop()

    def kill(self) -> None:
        if child := self._child:
            child.kill()

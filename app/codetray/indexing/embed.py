"""Getting the vectors that files lack: from another machine's work, or else from the model."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from codetray.analysis.roles import Role, role_of
from codetray.contract.errors import BlockedError
from codetray.embedding.built_in import MODEL_ID
from codetray.embedding.encoder import OnnxModel
from codetray.embedding.model import ModelError, Passage
from codetray.embedding.models import as_record
from codetray.embedding.source import WaitCallback
from codetray.indexing.cards import cards
from codetray.indexing.context import IndexContext, Priority
from codetray.storage import contents, snapshots, vectors
from codetray.storage.chroma.stores import ChromaError, VectorStore
from codetray.storage.snapshots import IndexedFile
from codetray.storage.vectors import Vectors
from codetray.system.child import ChildError
from codetray.system.threads import in_daemon_thread

# A batch is a fraction of a second's work, which is what a cancel or a crash can waste, and what parsing may
# have to wait for a worker. A custom local model can be many times slower than the built-in one.
_BATCH_PASSAGES = 64
_CUSTOM_BATCH_PASSAGES = 8
_BATCH_FILES = 200
_ATTEMPTS = 3
# Most questions are about the source, and the fewest about what nobody in the project wrote.
_ROLES_IN_ORDER = (
    Role.CODE,
    Role.TEST,
    Role.EXAMPLE,
    Role.DOCS,
    Role.DATA,
    Role.GENERATED,
    Role.VENDORED,
    Role.TRANSLATION,
)


class EmbeddedBatch(NamedTuple):
    """The files that now have all their vectors, and how many vectors the model just computed."""

    files: list[tuple[IndexedFile, list[int]]]
    computed: int


@dataclass
class _Batch:
    passages: dict[int, Passage] = field(default_factory=dict)
    # A long file spans batches, and is listed in the last of them.
    files: list[tuple[IndexedFile, list[int]]] = field(default_factory=list)
    fetched: dict[int, Vectors] = field(default_factory=dict)
    future: Future[Vectors] | None = None


class Embedder:
    """Gives a snapshot its vectors, in the model that is chosen when the embedder is made.

    `waiting` is called while that model loads.
    """

    def __init__(self, context: IndexContext, waiting: WaitCallback) -> None:
        self._context = context
        self._waiting = waiting
        self._source = context.resources.models.current
        self.store = VectorStore(context.repo_id, self._source.id or self._source.require(waiting).id)
        is_custom = self.store.model != MODEL_ID and not self._source.choice.url
        self._batch_size = _CUSTOM_BATCH_PASSAGES if is_custom else _BATCH_PASSAGES

    def files_left(self) -> list[IndexedFile]:
        """Return the files that lack vectors, with the source first."""
        context = self._context
        with context.resources.database.read() as db:
            files = vectors.unembedded(db, context.snapshot_id, self.store.model, context.redo_before)

        def rank(file: IndexedFile) -> int:
            context.check()  # The first question often comes just now, and goes first.
            return _ROLES_IN_ORDER.index(role_of(file.path, file.language))

        return sorted(files, key=rank)

    def embed(self, files: Sequence[IndexedFile]) -> Iterator[EmbeddedBatch]:
        """Embed the files, and yield each batch once it is in SQLite.

        The model is needed only if some vector is really new.
        """
        context = self._context
        with context.pipeline(self._submit(self._fetch(batch)) for batch in self._batches(files)) as batches:
            for batch in batches:
                computed = self._computed(batch)
                with context.resources.database.write() as db:
                    if computed is not None:
                        vectors.put(db, list(batch.passages), computed)
                    if batch.fetched:
                        vectors.put(db, list(batch.fetched), np.stack(list(batch.fetched.values())))
                    for file, keys in batch.files:
                        vectors.assign(db, file, self.store.model, keys)
                    snapshots.touch_vectors(db, context.repo_id)
                yield EmbeddedBatch(batch.files, len(batch.passages))

    def record_model(self) -> None:
        """Record that the snapshot is searched in this model from now on."""
        with self._context.resources.database.write() as db:
            snapshots.set_model(
                db, self._context.snapshot_id, self.store.model, as_record(self._source.choice)
            )

    def _batches(self, files: Sequence[IndexedFile]) -> Iterator[_Batch]:
        batch = _Batch()
        planned: set[int] = set()
        for file in files:
            with self._context.resources.database.read() as db:
                summary = contents.summary(db, file.content_id)
                if summary is None:
                    continue  # It has left the snapshot since, and been cleaned up.
                passages = cards(
                    file.path, summary, [one.summary for one in contents.chunks(db, file.content_id)]
                )
                keys = [passage.key(self.store.model) for passage in passages]
                stored = set() if self._context.redo_before else vectors.stored(db, keys)
            for key, passage in zip(keys, passages, strict=True):
                if key in stored or key in planned:
                    continue
                if len(batch.passages) >= self._batch_size:
                    yield batch
                    batch = _Batch()
                planned.add(key)
                batch.passages[key] = passage
            batch.files.append((file, keys))
            if len(batch.files) >= _BATCH_FILES:
                yield batch
                batch = _Batch()
        if batch.files:
            yield batch

    def _fetch(self, batch: _Batch) -> _Batch:
        """Take from a shared Chroma server the vectors that another machine has computed."""
        context, chroma = self._context, self._context.resources.chroma
        if batch.passages and chroma.is_shared and not context.redo_before:
            try:
                batch.fetched = context.result(chroma.fetch(self.store.model, list(batch.passages)))
            except ChromaError as error:
                raise BlockedError("STORAGE_UNAVAILABLE", str(error)) from error
            batch.passages = {key: one for key, one in batch.passages.items() if key not in batch.fetched}
        return batch

    def _submit(self, batch: _Batch) -> _Batch:
        if passages := list(batch.passages.values()):
            self._context.resources.refuse_on_battery()
            model = self._source.require(self._waiting)
            if isinstance(model, OnnxModel):
                batch.future = self._context.submit(Priority.EMBED, model.embed, passages)
            else:
                batch.future = in_daemon_thread("embedding service", lambda: model.embed(passages))
        return batch

    def _computed(self, batch: _Batch) -> Vectors | None:
        failures = 0
        while batch.future is not None:
            try:
                return self._context.result(batch.future)
            except ModelError as error:
                raise self._source.failure(error) from error
            except ChildError as error:
                failures += 1
                if failures == _ATTEMPTS:
                    raise BlockedError(
                        "MODEL_UNAVAILABLE", f"The embedding model cannot run: {error}"
                    ) from error
                self._submit(batch)
        return None

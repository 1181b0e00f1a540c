"""Computing the vectors that files lack."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

from codetray.contract.errors import BlockedError
from codetray.embedding.encoder import Vectors, embed
from codetray.embedding.model import MODEL_ID, ModelFiles, Passage
from codetray.indexing.cards import cards
from codetray.indexing.context import Pass, Priority
from codetray.parsing.languages import is_code
from codetray.storage import contents, snapshots, vectors
from codetray.storage.snapshots import IndexedFile
from codetray.system.child import ChildError

# A fifth of a second's work, which is what a cancel or a crash can waste.
_BATCH_PASSAGES = 64
_BATCH_FILES = 200
_ATTEMPTS = 3


class Embedded(NamedTuple):
    """`files` now have all their vectors. `computed` counts the vectors that the model just made."""

    files: list[tuple[IndexedFile, list[int]]]
    computed: int


@dataclass
class _Batch:
    passages: dict[int, Passage] = field(default_factory=dict)
    # A long file spans batches, and is listed in the last of them.
    files: list[tuple[IndexedFile, list[int]]] = field(default_factory=list)
    future: Future[Vectors] | None = None


def unembedded_files(job: Pass) -> list[IndexedFile]:
    """Code first, since that is what most questions are about."""
    with job.machinery.database.read() as db:
        files = vectors.unembedded(db, job.snapshot_id, MODEL_ID, job.redo_before)
    return sorted(files, key=lambda file: not is_code(file.language))


def embed_files(
    job: Pass, files: Sequence[IndexedFile], model: Callable[[], ModelFiles]
) -> Iterator[Embedded]:
    """Yields each batch once it is in SQLite. `model` is asked for only if some vector is really new."""

    def submit(batch: _Batch) -> _Batch:
        if batch.passages:
            batch.future = job.submit(Priority.EMBED, embed, model(), list(batch.passages.values()))
        return batch

    with job.pipeline(map(submit, _batches(job, files))) as batches:
        for batch in batches:
            computed = _computed(job, batch, submit)
            with job.machinery.database.write() as db:
                if computed is not None:
                    vectors.put(db, list(batch.passages), computed)
                for file, keys in batch.files:
                    vectors.assign(db, file, MODEL_ID, keys)
                snapshots.touch_vectors(db, job.repo_id)
            yield Embedded(batch.files, len(batch.passages))


def _batches(job: Pass, files: Sequence[IndexedFile]) -> Iterator[_Batch]:
    batch = _Batch()
    planned: set[int] = set()
    for file in files:
        with job.machinery.database.read() as db:
            summary = contents.summary(db, file.content_id)
            if summary is None:
                continue  # It has left the snapshot since, and been cleaned up.
            passages = cards(
                file.path, summary, [one.summary for one in contents.chunks(db, file.content_id)]
            )
            keys = [passage.key for passage in passages]
            stored = set() if job.redo_before else vectors.stored(db, keys)
        for key, passage in zip(keys, passages, strict=True):
            if key in stored or key in planned:
                continue
            if len(batch.passages) >= _BATCH_PASSAGES:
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


def _computed(job: Pass, batch: _Batch, submit: Callable[[_Batch], _Batch]) -> Vectors | None:
    failures = 0
    while batch.future is not None:
        try:
            return job.result(batch.future)
        except ChildError as error:
            failures += 1
            if failures == _ATTEMPTS:
                raise BlockedError("MODEL_UNAVAILABLE", f"The embedding model cannot run: {error}") from error
            submit(batch)
    return None

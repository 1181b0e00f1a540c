"""Copying vectors from SQLite into ChromaDB. It needs no model, so it also rebuilds a lost store."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import Any

from codetray.contract.errors import BlockedError
from codetray.indexing.context import IndexContext, IndexResources
from codetray.repos import git
from codetray.repos.region import EVERYTHING, Region
from codetray.storage import contents, snapshots, vectors
from codetray.storage.chroma.stores import ChromaError, VectorStore
from codetray.storage.errors import require_room
from codetray.storage.snapshots import IndexedFile

# A search waits for the write under way, so writes are short.
_BATCH = 96
_ATTEMPTS = 4

KeyedFiles = Sequence[tuple[IndexedFile, Sequence[int]]]


def mirror_snapshot(
    job: IndexContext,
    store: VectorStore,
    region: Region = EVERYTHING,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> int:
    """Return only when ChromaDB holds every vector of the region's files, with how many it lacked."""
    chroma = job.resources.chroma
    with job.resources.database.read() as db:
        keys = vectors.keys_by_path(db, job.snapshot_id, store.model)
        indexed = snapshots.indexed_files(db, job.snapshot_id)
    files = [
        (file, keys[file.path].tolist()) for file in indexed if file.path in keys and region.holds(file.path)
    ]
    if not files:
        return 0
    introduce(job)
    problem = "ChromaDB keeps losing its store"
    for _ in range(_ATTEMPTS):
        try:
            require_room(job.resources.home.data)
            job.result(chroma.open(store))
            copied = mirror_files(job, store, files, progress)
            # The store may have been emptied midway, under a search that found it damaged.
            if not _missing(job, store, files):
                return copied
        except ChromaError as error:
            problem = str(error)
            if chroma.is_shared:  # A server is not mended by asking again at once.
                break
    raise BlockedError("STORAGE_UNAVAILABLE", problem)


def introduce(job: IndexContext) -> None:
    """See to it that the repository has the name that a server knows it by."""
    with job.resources.database.read() as db:
        if not job.resources.chroma.is_shared or snapshots.lineage(db, job.repo_id):
            return
    lineage = git.lineage(job.root)
    with job.resources.database.write() as db:
        snapshots.set_lineage(db, job.repo_id, lineage)


def mirror_files(
    job: IndexContext,
    store: VectorStore,
    files: KeyedFiles,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> int:
    missing = _missing(job, store, files)
    total = len(missing)
    done = 0
    for batch in _batches(job, files, missing):
        job.check()
        require_room(job.resources.home.data)
        job.result(job.resources.chroma.add(store, batch))
        done += len(batch)
        progress(done, total)
    return done


def stores_in_use(resources: IndexResources) -> set[VectorStore]:
    """Each repository's in the current model, and in any that one of its snapshots is still searched in."""
    with resources.database.read() as db:
        every = snapshots.every(db)
    current = resources.models.current.id
    return {VectorStore(one.repo_id, model) for one in every for model in (one.model, current) if model}


def delete_unused_stores(resources: IndexResources) -> Future[None]:
    return resources.chroma.keep_only(lambda: stores_in_use(resources))


def _missing(job: IndexContext, store: VectorStore, files: KeyedFiles) -> set[int]:
    with job.resources.database.read() as db:
        return vectors.not_mirrored(
            db, job.resources.chroma.id_of(store), (key for _, keys in files for key in keys)
        )


def _batches(job: IndexContext, files: KeyedFiles, missing: set[int]) -> Iterator[dict[int, dict[str, Any]]]:
    """Each missing key with its metadata. A vector that several chunks share describes the first."""
    batch: dict[int, dict[str, Any]] = {}
    for file, keys in files:
        if missing.isdisjoint(keys):
            continue
        with job.resources.database.read() as db:
            chunks = contents.chunks(db, file.content_id)
        places = [{"lines": f"{one.start_line}-{one.end_line}", "symbol": one.symbol or ""} for one in chunks]
        for key, place in zip(keys, [{}, *places], strict=False):
            if key in missing:
                missing.remove(key)
                batch[key] = {"language": file.language, **place}
            if len(batch) >= _BATCH:
                yield batch
                batch = {}
    if batch:
        yield batch

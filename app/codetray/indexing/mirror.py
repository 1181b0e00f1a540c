"""Copying vectors from SQLite into ChromaDB. It needs no model, so it also rebuilds a lost store."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from codetray.contract.errors import BlockedError
from codetray.embedding.model import MODEL_ID
from codetray.indexing.context import Pass
from codetray.repos.region import EVERYTHING, Region
from codetray.storage import contents, snapshots, vectors
from codetray.storage.chroma import ChromaError
from codetray.storage.errors import require_room
from codetray.storage.snapshots import IndexedFile

# A search waits for the write under way, so writes are short.
_BATCH = 96
_ATTEMPTS = 4

KeyedFiles = Sequence[tuple[IndexedFile, Sequence[int]]]


def mirror_snapshot(
    job: Pass, region: Region = EVERYTHING, progress: Callable[[int, int], None] = lambda done, total: None
) -> int:
    """Return only when ChromaDB holds every vector of the region's files, with how many it lacked."""
    chroma = job.machinery.chroma
    with job.machinery.database.read() as db:
        keys = vectors.keys_by_path(db, job.snapshot_id, MODEL_ID)
        indexed = snapshots.indexed_files(db, job.snapshot_id)
    files = [
        (file, keys[file.path].tolist()) for file in indexed if file.path in keys and region.holds(file.path)
    ]
    if not files:
        return 0
    problem = "it keeps losing its store"
    for _ in range(_ATTEMPTS):
        try:
            require_room(job.machinery.home.data)
            job.result(chroma.open(job.repo_id))
            copied = mirror_files(job, files, progress)
            # The store may have been emptied midway, under a search that found it damaged.
            if not _missing(job, files):
                return copied
        except ChromaError as error:
            problem = str(error)
    raise BlockedError("STORAGE_UNAVAILABLE", f"ChromaDB cannot write to {chroma.root}: {problem}")


def mirror_files(
    job: Pass, files: KeyedFiles, progress: Callable[[int, int], None] = lambda done, total: None
) -> int:
    missing = _missing(job, files)
    total = len(missing)
    done = 0
    for batch in _batches(job, files, missing):
        job.check()
        require_room(job.machinery.home.data)
        job.result(job.machinery.chroma.add(job.repo_id, batch))
        done += len(batch)
        progress(done, total)
    return done


def _missing(job: Pass, files: KeyedFiles) -> set[int]:
    with job.machinery.database.read() as db:
        return vectors.not_mirrored(db, job.repo_id, (key for _, keys in files for key in keys))


def _batches(job: Pass, files: KeyedFiles, missing: set[int]) -> Iterator[dict[int, dict[str, Any]]]:
    """Each missing key with its metadata. A vector that several chunks share describes the first."""
    batch: dict[int, dict[str, Any]] = {}
    for file, keys in files:
        if missing.isdisjoint(keys):
            continue
        with job.machinery.database.read() as db:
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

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
_FILES_AT_ONCE = 1000

KeyedFiles = Sequence[tuple[IndexedFile, Sequence[int]]]


def mirror_snapshot(
    context: IndexContext,
    store: VectorStore,
    region: Region = EVERYTHING,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> int:
    """Copy the vectors of the region's files into ChromaDB, and return how many it lacked.

    It returns only when ChromaDB holds all of them.
    """
    chroma = context.resources.chroma
    with context.resources.database.read() as db:
        keys = vectors.keys_by_file(db, context.snapshot_id, store.model)
        indexed = snapshots.indexed_files(db, context.snapshot_id)
    files = [file for file in indexed if (file.path, file.content_id) in keys and region.holds(file.path)]
    if not files:
        return 0

    def incomplete() -> KeyedFiles:
        """Return the files with a vector that the store lacks, without listing all keys at once."""
        found = []
        for start in range(0, len(files), _FILES_AT_ONCE):
            some = [
                (one, keys[one.path, one.content_id].tolist())
                for one in files[start : start + _FILES_AT_ONCE]
            ]
            missing = _missing(context, store, some)
            found += [(file, own) for file, own in some if not missing.isdisjoint(own)]
        return found

    ensure_root_commit(context)
    problem = "ChromaDB keeps losing its store"
    for _ in range(_ATTEMPTS):
        try:
            require_room(context.resources.home.data)
            context.result(chroma.open(store))
            copied = mirror_files(context, store, incomplete(), progress)
            # The store may have been emptied midway, under a search that found it damaged.
            if not incomplete():
                return copied
        except ChromaError as error:
            problem = str(error)
            if chroma.is_shared:  # A server is not mended by asking again at once.
                break
    raise BlockedError("STORAGE_UNAVAILABLE", problem)


def ensure_root_commit(context: IndexContext) -> None:
    """Store the root commit, by which a shared Chroma server knows the repository."""
    with context.resources.database.read() as db:
        if not context.resources.chroma.is_shared or snapshots.root_commit(db, context.repo_id):
            return
    root_commit = git.root_commit(context.root)
    with context.resources.database.write() as db:
        snapshots.set_root_commit(db, context.repo_id, root_commit)


def mirror_files(
    context: IndexContext,
    store: VectorStore,
    files: KeyedFiles,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> int:
    """Copy those of the files' vectors that the store lacks, and return their number."""
    missing = _missing(context, store, files)
    total = len(missing)
    done = 0
    for batch in _batches(context, files, missing):
        context.check()
        require_room(context.resources.home.data)
        context.result(context.resources.chroma.add(store, batch))
        done += len(batch)
        progress(done, total)
    return done


def stores_in_use(resources: IndexResources) -> set[VectorStore]:
    """Return the ChromaDB stores that are needed.

    Each repository has one in the current model, and one in any model that a snapshot of it is still searched
    in.
    """
    with resources.database.read() as db:
        every = snapshots.every(db)
    current = resources.models.current.id
    return {VectorStore(one.repo_id, model) for one in every for model in (one.model, current) if model}


def delete_unused_stores(resources: IndexResources) -> Future[None]:
    return resources.chroma.keep_only(lambda: stores_in_use(resources))


def _missing(context: IndexContext, store: VectorStore, files: KeyedFiles) -> set[int]:
    with context.resources.database.read() as db:
        return vectors.not_mirrored(
            db, context.resources.chroma.id_of(store), (key for _, keys in files for key in keys)
        )


def _batches(
    context: IndexContext, files: KeyedFiles, missing: set[int]
) -> Iterator[dict[int, dict[str, Any]]]:
    """Yield the missing keys in batches, each key with its metadata.

    A vector that several chunks share describes the first of them.
    """
    batch: dict[int, dict[str, Any]] = {}
    for file, keys in files:
        if missing.isdisjoint(keys):
            continue
        with context.resources.database.read() as db:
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

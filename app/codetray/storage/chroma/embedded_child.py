"""What the ChromaDB child does for embedded stores. Each is a folder with one collection."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from codetray.storage.chroma.library import import_chromadb
from codetray.storage.vectors import Vectors

DIRTY_MARKER = "dirty"

_COLLECTION = "vectors"
_INDEX = {
    "space": "ip",  # The vectors have length 1, so this is the cosine.
    "ef_construction": 64,
    "max_neighbors": 16,
    "sync_threshold": 2000,  # Up to this many additions are replayed when the store opens.
    "num_threads": 1,
}

_open: dict[Path, tuple[Any, Any]] = {}
_locks: list[FileLock] = []


def start(root: Path) -> None:
    root.mkdir(exist_ok=True)
    # Two processes on one store return wrong neighbours, and a killed host's child may still be leaving.
    _locks.append(FileLock(root.with_suffix(".lock")))
    _locks[0].acquire(timeout=15)
    import_chromadb(root.parent)


def open_store(folder: Path) -> int:
    """Open a store, and return how many vectors it holds.

    A store that was left dirty is emptied without being opened.
    """
    import chromadb.config

    if (folder / DIRTY_MARKER).exists():
        remove_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with _dirty(folder):  # Opening replays the log, and a damaged store crashes right here.
        client = chromadb.PersistentClient(folder, chromadb.config.Settings(anonymized_telemetry=False))
        _open[folder] = client, None
        configuration: Any = {"hnsw": _INDEX}
        collection = client.get_or_create_collection(
            _COLLECTION, embedding_function=None, configuration=configuration
        )
        _open[folder] = client, collection
        return collection.count()


def add(folder: Path, keys: Sequence[int], vectors: Vectors, metadata: Sequence[Mapping[str, Any]]) -> None:
    with _dirty(folder):
        _open[folder][1].add(ids=[str(key) for key in keys], embeddings=vectors, metadatas=metadata)


def nearest(folder: Path, vectors: Vectors, count: int) -> list[list[int]]:
    """Return the keys of each vector's neighbours."""
    found = _open[folder][1].query(query_embeddings=vectors, n_results=count, include=[])
    return [[int(key) for key in keys] for keys in found["ids"]]


def close_store(folder: Path) -> None:
    if folder in _open:
        _open.pop(folder)[0].close()


def remove_folder(folder: Path) -> None:
    """Delete a store's folder.

    The dirty marker goes last, so a folder that is half removed is never opened.
    """
    if not folder.is_dir():
        folder.unlink(missing_ok=True)
        return
    for path in sorted(folder.iterdir(), key=lambda path: path.name == DIRTY_MARKER):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    folder.rmdir()


@contextmanager
def _dirty(folder: Path) -> Iterator[None]:
    """Mark a store as dirty during a write.

    A write that is killed or fails leaves the marker, because such a store can grow without end when opened.
    """
    marker = folder / DIRTY_MARKER
    marker.touch()
    yield
    marker.unlink()

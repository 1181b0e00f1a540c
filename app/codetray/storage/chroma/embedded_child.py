"""What the ChromaDB child does for embedded stores.

A store is a folder with one collection of full vectors. ChromaDB keeps them all in memory, so a large store
has them with fewer dimensions instead, in a subfolder. While it is being reduced, it has both collections.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from codetray.storage.chroma import projection
from codetray.storage.chroma.library import import_chromadb
from codetray.storage.vectors import Vectors

DIRTY_MARKER = "dirty"

_COLLECTION = "vectors"
_REDUCED, _AXES = "reduced", "axes.npy"
_SPARES_EACH, _MOST_SPARES = 3, 600
_INDEX = {
    "space": "ip",  # The vectors have length 1, so this is the cosine.
    "ef_construction": 64,
    "max_neighbors": 16,
    "sync_threshold": 2000,  # Up to this many additions are replayed when the store opens.
    "num_threads": 1,
}


class Counts(NamedTuple):
    """How many vectors each collection of a store holds, or None for one that it does not have."""

    full: int | None
    reduced: int | None


class _Store:
    def __init__(self) -> None:
        self.clients = ExitStack()
        self.full: Any = None
        self.reduced: Any = None
        self.axes: Vectors | None = None

    def connect(self, folder: Path) -> Any:
        """Return the collection in a folder."""
        import chromadb.config

        client = chromadb.PersistentClient(folder, chromadb.config.Settings(anonymized_telemetry=False))
        self.clients.callback(client.close)  # type: ignore[attr-defined]
        configuration: Any = {"hnsw": _INDEX}
        return client.get_or_create_collection(
            _COLLECTION, embedding_function=None, configuration=configuration
        )


_open: dict[Path, _Store] = {}
_locks: list[FileLock] = []


def start(root: Path) -> None:
    root.mkdir(exist_ok=True)
    # Two processes on one store return wrong neighbours, and a killed host's child may still be leaving.
    _locks.append(FileLock(root.with_suffix(".lock")))
    _locks[0].acquire(timeout=15)
    import_chromadb(root.parent)


def open_store(folder: Path) -> Counts:
    """Open a store, and return how many vectors it holds.

    A store that was left dirty is emptied without being opened.
    """
    if (folder / DIRTY_MARKER).exists():
        remove_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    store = _open[folder] = _Store()
    with _dirty(folder):  # Opening replays the log, and a damaged store crashes right here.
        if (folder / _REDUCED).exists():
            store.axes = np.load(folder / _REDUCED / _AXES)
            store.reduced = store.connect(folder / _REDUCED)
        if store.reduced is None or _full_files(folder):
            store.full = store.connect(folder)
        return Counts(*(None if one is None else one.count() for one in (store.full, store.reduced)))


def add(folder: Path, keys: Sequence[int], vectors: Vectors, metadata: Sequence[Mapping[str, Any]]) -> None:
    store, ids = _open[folder], [str(key) for key in keys]
    with _dirty(folder):
        if store.axes is None:
            store.full.add(ids=ids, embeddings=vectors, metadatas=metadata)
        else:
            store.reduced.add(ids=ids, embeddings=projection.project(vectors, store.axes), metadatas=metadata)


def nearest(folder: Path, vectors: Vectors, count: int) -> list[list[int]]:
    """Return the keys of each vector's neighbours.

    Reduced vectors tell only roughly which are nearest, so more than `count` of those are returned.
    """
    store, answers = _open[folder], []
    if store.full is not None:
        answers.append(store.full.query(vectors, n_results=count, include=[])["ids"])
    if store.axes is not None:
        wanted = count + min(_SPARES_EACH * count, _MOST_SPARES)
        reduced = projection.project(vectors, store.axes)
        answers.append(store.reduced.query(reduced, n_results=wanted, include=[])["ids"])
    return [list(dict.fromkeys(map(int, chain(*found)))) for found in zip(*answers, strict=True)]


def begin_reducing(folder: Path, sample: Vectors) -> None:
    """Give a store its reduced collection, which takes all that is added from now on."""
    store, axes = _open[folder], projection.fit(sample)
    with _dirty(folder):
        (folder / _REDUCED).mkdir()
        np.save(folder / _REDUCED / _AXES, axes)
        store.reduced, store.axes = store.connect(folder / _REDUCED), axes


def reduce(folder: Path, keys: Sequence[int]) -> None:
    """Copy the vectors with these keys into the reduced collection, unless they are there."""
    store, ids = _open[folder], {str(key) for key in keys}
    if missing := ids.difference(store.reduced.get(list(ids), include=[])["ids"]):
        rows = store.full.get(list(missing), include=["embeddings", "metadatas"])
        if rows["ids"]:
            add(folder, rows["ids"], np.asarray(rows["embeddings"], np.float32), rows["metadatas"])


def finish_reducing(folder: Path) -> None:
    """Close a store, and delete its full collection."""
    close_store(folder)
    with _dirty(folder):
        for path in _full_files(folder):
            _remove(path)


def close_store(folder: Path) -> None:
    if folder in _open:
        _open.pop(folder).clients.close()


def remove_folder(folder: Path) -> None:
    """Delete a store's folder.

    The dirty marker goes last, so a folder that is half removed is never opened.
    """
    if not folder.is_dir():
        folder.unlink(missing_ok=True)
        return
    for path in sorted(folder.iterdir(), key=lambda path: path.name == DIRTY_MARKER):
        _remove(path)
    folder.rmdir()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()


def _full_files(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.name not in (_REDUCED, DIRTY_MARKER)]


@contextmanager
def _dirty(folder: Path) -> Iterator[None]:
    """Mark a store as dirty during a write.

    A write that is killed or fails leaves the marker, because such a store can grow without end when opened.
    """
    marker = folder / DIRTY_MARKER
    marker.touch()
    yield
    marker.unlink()

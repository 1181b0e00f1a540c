"""The registered repositories, in a small file of their own that outlives any damage to the index."""

import hashlib
import threading
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from codetray.system.files import read_json, write_json

FORMAT = 1
# A search of all repositories asks for each one's ids and path several times.
_REMEMBERED = 4096

as_path = lru_cache(maxsize=_REMEMBERED)(Path)


class Registration(Struct, frozen=True):
    """A folder in a project. One folder may be in several projects, which then share its index.

    `origin` is set for a folder in a linked worktree: it is the same folder in the main checkout.
    """

    path: str
    project_id: str
    name: str
    origin: str | None = None
    builds_allowed: bool = False

    @property
    def repo_id(self) -> int:
        """The id that every checkout of the repository shares."""
        return id_of(self.origin or self.path)

    @property
    def place(self) -> "Place":
        return Place(self.repo_id, as_path(self.path))


class Place(NamedTuple):
    """What a snapshot describes: the files in `root`, or those of `ref` in the repository there."""

    repo_id: int
    root: Path
    ref: str | None = None

    @property
    def snapshot_id(self) -> int:
        return id_of(str(self.root), self.ref)


class _Header(Struct):
    format: int = FORMAT


class _File(_Header):
    repositories: tuple[Registration, ...] = ()
    removed: tuple[int, ...] = ()  # These are ids, so that a removed repository's path is not kept.


class Catalog:
    """The list of registrations. `all` is replaced whole on each change, so readers need no lock."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._registration_locks: dict[int, threading.Lock] = defaultdict(threading.Lock)
        stored = read_json(path, _File) or _File()
        self.all, self._removed = stored.repositories, frozenset(stored.removed)

    def registration_lock(self, repo_id: int) -> threading.Lock:
        """Return the lock under which a repository is registered with its job, or removed with its index."""
        return self._registration_locks[repo_id]

    def get(self, path: str, project_id: str) -> Registration | None:
        return next((one for one in self.all if (one.path, one.project_id) == (path, project_id)), None)

    def owner(self, place: Place) -> Registration | None:
        """Return the registration of that very folder, or else of another checkout of its repository."""
        family = [one for one in self.all if one.repo_id == place.repo_id]
        return min(family, key=lambda one: one.path != str(place.root), default=None)

    def has(self, path: str) -> bool:
        return any(one.path == path for one in self.all)

    def was_removed(self, folder: Path) -> bool:
        """Return whether the user removed a repository, and nobody has added it since."""
        return id_of(str(folder)) in self._removed

    def add(self, registration: Registration) -> None:
        """Add a registration, or replace it if the folder is in that project already."""
        with self._lock:
            before = self.get(registration.path, registration.project_id)
            if before is None:
                self._save((*self.all, registration), self._removed - _ids(registration))
            elif before != registration:
                self._save(tuple(registration if one == before else one for one in self.all))

    def allow_builds(self, repo_id: int, allowed: bool) -> None:
        """Allow or forbid builds in every project and checkout of a repository.

        It is the repository's code that is trusted, wherever it is checked out.
        """
        with self._lock:
            self._save(
                tuple(
                    replace(one, builds_allowed=allowed) if one.repo_id == repo_id else one
                    for one in self.all
                )
            )

    def remove(self, *registrations: Registration, remember: bool = False) -> None:
        """Remove registrations. With `remember`, `was_removed` tells of them until they are added again."""
        with self._lock:
            removed = self._removed.union(*map(_ids, registrations)) if remember else None
            self._save(tuple(one for one in self.all if one not in registrations), removed)

    def _save(self, repositories: tuple[Registration, ...], removed: frozenset[int] | None = None) -> None:
        removed = self._removed if removed is None else removed
        write_json(self._path, _File(FORMAT, repositories, tuple(sorted(removed))))
        # In this order, a reader that misses a repository in the list can tell that it was removed.
        self._removed = removed
        self.all = repositories


def _ids(registration: Registration) -> set[int]:
    """Return the ids of a registered folder and of its repository, which differ for a linked worktree."""
    return {id_of(registration.path), registration.repo_id}


def catalog_format(path: Path) -> int:
    return (read_json(path, _Header) or _Header()).format


@lru_cache(maxsize=_REMEMBERED)
def id_of(path: str, ref: str | None = None) -> int:
    """Return an id derived from a path and a ref, which stays the same when an index is built again."""
    named = path if ref is None else f"{path}\0{ref}"
    return int.from_bytes(hashlib.blake2b(named.encode(), digest_size=7).digest())

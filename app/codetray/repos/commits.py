"""The files of a commit, read straight from git's objects and with no checkout."""

import errno
import hashlib
import os
import posixpath
import subprocess
import weakref
from pathlib import Path
from typing import NamedTuple

from codetray.contract.errors import Code, CodetrayError
from codetray.repos import git
from codetray.repos.ignore import OVERRIDES_FILE, Overrides
from codetray.repos.listing import FileEntry
from codetray.repos.refs import Ref
from codetray.repos.region import Region, join
from codetray.repos.selection import sorted_within_limit

_LINK, _SUBMODULE = b"120000", b"160000"
_MAX_HOPS = 8


class _Object(NamedTuple):
    mode: bytes
    id: str
    size: int
    repository: str  # This is the submodule that holds it, or "".


class CommitTree:
    """The `Files` of a commit, as far as they lie below `root`."""

    git_refusal = None

    def __init__(self, root: Path, ref: Ref) -> None:
        self._root = root
        self._ref = ref
        self._readers: dict[str, subprocess.Popen[bytes]] = {}
        weakref.finalize(self, _close, self._readers)
        self._objects: dict[str, _Object] = {}
        if not self._list("", ref.commit):
            raise CodetrayError(Code.GIT_ERROR, f"git cannot list commit {ref.commit} in {root}")
        # The checkout's own file comes first: what the user keeps out of the index stays out of all of it.
        committed = self._objects.get(OVERRIDES_FILE)
        self.overrides = Overrides(root, self._bytes(committed) if committed else b"")

    def head(self) -> git.Head:
        return git.Head(self._ref.short_name, self._ref.commit)

    def paths(self, region: Region) -> list[str]:
        chosen = (path for path in self._objects if region.holds(path) and not self.overrides.ignores(path))
        return sorted_within_limit(chosen, self._root)

    def entry(self, path: str) -> FileEntry | None:
        target = path
        for _ in range(_MAX_HOPS):
            found = self._objects.get(target)
            if found is None:
                return None if target == path else _unreadable(path, self._missing(target))
            if found.mode == _SUBMODULE:
                return _unreadable(path, "submodule whose commit is not at hand")
            if found.mode != _LINK:
                return FileEntry(
                    path, found.size, (found.id,), 0, target if target != path else None, None, found.id
                )
            written = os.fsdecode(self._bytes(found))
            target = posixpath.normpath(posixpath.join(posixpath.dirname(target), written))
        return _unreadable(path, "broken link")

    def read(self, entry: FileEntry) -> bytes:
        return self._bytes(self._objects[entry.target or entry.path])

    def _list(self, folder: str, commit: str) -> bool:
        listing = git.run(self._root / folder, "ls-tree", "-r", "-z", "--long", commit)
        for line in (listing or b"").split(b"\0")[:-1]:
            metadata, _, name = line.partition(b"\t")
            mode, _, object_id, size = metadata.split()
            path = join(folder, os.fsdecode(name))
            at_hand = mode == _SUBMODULE and (self._root / path / ".git").exists()
            if at_hand and self._list(path, object_id.decode()):
                continue
            self._objects[path] = _Object(
                mode, object_id.decode(), int(size) if size.isdigit() else 0, folder
            )
        return listing is not None

    def _missing(self, target: str) -> str:
        if target.partition("/")[0] in ("", ".."):
            return "link that leaves the repository"
        is_folder = target == "." or any(path.startswith(f"{target}/") for path in self._objects)
        return "link to a folder" if is_folder else "broken link"

    def _bytes(self, wanted: _Object) -> bytes:
        if wanted.repository not in self._readers:
            self._readers[wanted.repository] = git.start(
                self._root / wanted.repository, "cat-file", "--batch"
            )
        reader = self._readers[wanted.repository]
        assert reader.stdin is not None
        assert reader.stdout is not None
        os.write(reader.stdin.fileno(), f"{wanted.id}\n".encode())
        size = reader.stdout.readline().rpartition(b" ")[2].strip()
        data = reader.stdout.read(int(size) + 1) if size.isdigit() else b""
        if len(data) != wanted.size + 1:
            raise OSError(errno.EIO, "git does not have it")
        return data[:-1]


def blob_id(data: bytes) -> str:
    """Return git's blob id for these bytes, so that a file on disk is recognised in a commit."""
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def _unreadable(path: str, problem: str) -> FileEntry:
    return FileEntry(path, 0, (), 0, problem=problem)


def _close(readers: dict[str, subprocess.Popen[bytes]]) -> None:
    for reader in readers.values():
        reader.communicate()

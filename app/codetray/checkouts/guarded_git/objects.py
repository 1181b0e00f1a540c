"""What git's objects are, and whether a version of a file may be shown."""

import os
import posixpath
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from codetray.checkouts.confinement import Confinement
from codetray.checkouts.guarded_git.process import Git
from codetray.checkouts.reading import SIZE_LIMIT, read_bytes
from codetray.checkouts.secrecy import Secrecy, refusal
from codetray.repos.decoding import decode

_CHUNK = 1024 * 1024


class Object(NamedTuple):
    """`data` is None when there is too much of it."""

    kind: str
    data: bytes | None


class Objects:
    """A conversation with one `git cat-file`, since a long patch touches thousands of versions."""

    def __init__(self, questions: IO[bytes], answers: IO[bytes], confinement: Confinement) -> None:
        self._questions = questions
        self._answers = answers
        self._confinement = confinement
        self._secrecy = Secrecy(confinement.root)
        self._reasons: dict[tuple[str, str], str | None] = {}

    def get(self, name: str) -> Object | None:
        # Either would make git hear another question.
        if "\n" in name or name.endswith("\r"):
            return None
        try:
            os.write(self._questions.fileno(), os.fsencode(name) + b"\n")
        except OSError:  # It has run out of time, or given up on a damaged object.
            return None
        match self._answers.readline().split():
            case [_, kind, length] if length.isdigit():
                size = int(length)
            case _:
                return None
        if size <= SIZE_LIMIT:
            return Object(kind.decode(), self._answers.read(size + 1)[:-1])
        for start in range(0, size + 1, _CHUNK):
            self._answers.read(min(_CHUNK, size + 1 - start))
        return Object(kind.decode(), None)

    def is_commit(self, name: str) -> bool:
        return self.get(f"{name}^{{commit}}") is not None

    def check(self, path: str, version: str | None) -> Object | None:
        """The file at `path`, unless it is refused. `version` names an object, or is None for the disk."""
        if reason := self._secrecy.by_name(path):
            raise refusal(path, reason)
        found = self._on_disk(path) if version is None else self.get(version)
        if found and found.kind == "blob":
            if reason := self._by_content(path, found.data):
                raise refusal(path, reason)
            if decode(found.data or b"") is None:
                raise refusal(path, "is binary")
        return found

    def reason_to_withhold(self, path: str, blob_id: str) -> str | None:
        """For one side of a change. Where git does not hold the blob, that side is the file on disk."""
        if (path, blob_id) not in self._reasons:
            self._reasons[path, blob_id] = self._secrecy.by_name(path) or self._by_blob(path, blob_id)
        return self._reasons[path, blob_id]

    def _by_blob(self, path: str, blob_id: str) -> str | None:
        found = self.get(blob_id) or self._on_disk(path)
        return self._by_content(path, found and found.data)

    def _by_content(self, path: str, data: bytes | None) -> str | None:
        if data is None:
            return "is too large to check, or unreadable"
        # Attributes can make git show a binary file as text.
        return self._secrecy.by_content(path, decode(data) or data.decode("latin-1"))

    def _on_disk(self, path: str) -> Object | None:
        folder, name = posixpath.split(path)
        if parent := self._confinement.find(folder):
            place = parent / name
            with suppress(OSError):
                # To git, a link's content is the name that it points to.
                data = os.fsencode(os.readlink(place)) if place.is_symlink() else read_bytes(place)
                return Object("blob", data)
        return None


@contextmanager
def open_objects(git: Git, confinement: Confinement) -> Iterator[Objects]:
    with git.started("cat-file", "--batch", stdin=subprocess.PIPE) as process:
        assert process.stdin is not None
        assert process.stdout is not None
        yield Objects(process.stdin, process.stdout, confinement)

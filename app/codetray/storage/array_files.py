"""Files that hold a structure of NumPy arrays, and are mapped into memory instead of being loaded.

A file is the arrays' bytes, then the structure in MessagePack, then the offset of that. Its name is a hash of
all of it, and it never changes.
"""

import hashlib
import mmap
import os
import tempfile
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from codetray.system.filesystem import patiently

T = TypeVar("T")

_WORD = 8


def write(folder: Path, structure: object) -> str:
    """Write a file, and return its name. It gets that name only once it is whole."""
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        with (path := Path(scratch, "unfinished")).open("wb") as file:

            def append(array: np.ndarray[Any, Any]) -> tuple[str, int, int]:
                file.write(bytes(-file.tell() % _WORD))  # NumPy would copy an array that is not aligned.
                place = array.dtype.str, array.size, file.tell()
                file.write(array.data)
                return place

            outline = msgspec.msgpack.encode(structure, enc_hook=append)
            file.write(outline + file.tell().to_bytes(_WORD, "little"))
            file.flush()
            os.fsync(file.fileno())
        name = _name_for(path)
        if not is_intact(folder / name):  # Windows does not replace a file that is mapped.
            patiently(lambda: path.replace(folder / name))
    return name


def read(path: Path, kind: type[T]) -> tuple[T, mmap.mmap]:
    """Return a file's structure, and the map that its arrays lie in. Raises `OSError` or `ValueError`."""
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    outline = data[int.from_bytes(data[-_WORD:], "little") : -_WORD]
    structure = msgspec.msgpack.decode(outline, type=kind, dec_hook=lambda _, at: np.frombuffer(data, *at))
    return structure, data


def is_intact(path: Path) -> bool:
    """Return whether a file is there and holds what was written. This reads all of it."""
    return path.is_file() and _name_for(path) == path.name


def _name_for(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]

"""Detecting and reporting a full disk."""

import shutil
from pathlib import Path

from codetray.contract.errors import BlockedError

_MIN_FREE_BYTES = 8 * 1024 * 1024


def has_room(folder: Path) -> bool:
    return shutil.disk_usage(folder).free >= _MIN_FREE_BYTES


def require_room(folder: Path) -> None:
    """Raise `BlockedError` if the disk is nearly full.

    A disk that fills up costs ChromaDB its store, and leaves no room to say why.
    """
    if not has_room(folder):
        raise disk_full(folder)


def disk_full(folder: Path) -> BlockedError:
    return BlockedError(
        "DISK_FULL",
        f"The disk that holds {folder} is full. Indexing goes on by itself once there is room.",
        cleared=lambda: has_room(folder),
    )

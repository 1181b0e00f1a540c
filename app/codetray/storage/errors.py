"""What can be wrong with stored data."""

import shutil
from pathlib import Path

from codetray.contract.errors import BlockedError, Code, CodetrayError

_ROOM_TO_GO_ON = 8 * 1024 * 1024


def has_room(folder: Path) -> bool:
    return shutil.disk_usage(folder).free >= _ROOM_TO_GO_ON


def disk_full(folder: Path) -> BlockedError:
    return BlockedError(
        "DISK_FULL",
        f"The disk that holds {folder} is full. Indexing goes on by itself once there is room.",
        cleared=lambda: has_room(folder),
    )


def written_by_newer_version(path: Path, found: int, known: int) -> CodetrayError:
    return CodetrayError(
        Code.DATABASE_ERROR,
        f"{path} was written by a newer version of Codetray (format {found}; this version reads up to "
        f"{known}). It was left untouched. Upgrade Codetray, or point CODETRAY_HOME at another folder.",
    )

"""The folder that the single-file build unpacks each time it starts, and deletes when it exits."""

import shutil
import time
from contextlib import suppress

from filelock import FileLock, Timeout

from codetray.system.bundle import FOLDER

_PREFIX = "_MEI"
_OURS = "codetray/resources"
_LOCK = "in-use.lock"
_CLAIMED = "claimed"
_UNPACKING_SECONDS = 600

_UNPACKED = FOLDER if FOLDER and FOLDER.name.startswith(_PREFIX) else None
_held: list[FileLock] = []


def claim_folder() -> None:
    """Mark the unpacked folder as in use, for exactly as long as this process lives."""
    if _UNPACKED:
        _held.append(FileLock(_UNPACKED / _LOCK))
        with suppress(Timeout, OSError):
            _held[0].acquire(timeout=0)
            (_UNPACKED / _CLAIMED).touch()


def remove_abandoned_folders() -> None:
    """Delete the folders that killed processes left behind, each of a few hundred megabytes."""
    for folder in _UNPACKED.parent.glob(f"{_PREFIX}*") if _UNPACKED else ():
        with suppress(Timeout, OSError):
            if folder == _UNPACKED or folder.is_symlink() or not (folder / _OURS).is_dir():
                continue
            # One that is not claimed yet may still be unpacking.
            if (folder / _CLAIMED).exists() or time.time() - folder.stat().st_mtime > _UNPACKING_SECONDS:
                with FileLock(folder / _LOCK, timeout=0):
                    pass
                shutil.rmtree(folder, ignore_errors=True)

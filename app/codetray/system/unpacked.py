"""Folders of libraries that processes leave behind: a killed download's, and an updated installation's."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from codetray.system.bundle import FOLDER
from codetray.system.installation import LIBRARIES_PREFIX, find_installation, program_folder
from codetray.system.platform import is_in_use, mark_in_use

_PREFIX = "_MEI"
_OURS = "codetray/resources"
_LOCK = "in-use.lock"
_CLAIMED = "claimed"
_UNPACKING_SECONDS = 600
MARKERS = (_LOCK, _CLAIMED)

_UNPACKED = FOLDER if FOLDER and FOLDER.name.startswith(_PREFIX) else None


def claim_folder() -> None:
    """Mark this build's folder as in use, for exactly as long as this process lives."""
    if FOLDER and FOLDER.name.startswith((_PREFIX, LIBRARIES_PREFIX)):
        with suppress(OSError):
            mark_in_use(FOLDER / _LOCK)
            (FOLDER / _CLAIMED).touch()


def remove_abandoned_folders() -> None:
    """Delete the folders that no process needs any more, each of a few hundred megabytes."""
    folders = list(_UNPACKED.parent.glob(f"{_PREFIX}*") if _UNPACKED else ())
    if record := find_installation():
        folders += (
            one for one in program_folder().glob(f"{LIBRARIES_PREFIX}*") if one.name != record.libraries
        )
    for folder in folders:
        with suppress(OSError):
            if folder == _UNPACKED or folder.is_symlink() or not (folder / _OURS).is_dir():
                continue
            # One that is not claimed yet may still be unpacking.
            if (folder / _CLAIMED).exists() or time.time() - folder.stat().st_mtime > _UNPACKING_SECONDS:
                remove_unless_in_use(folder)


def remove_unless_in_use(folder: Path) -> None:
    if not is_in_use(folder / _LOCK):
        shutil.rmtree(folder, ignore_errors=True)

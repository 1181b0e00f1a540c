"""Room on the disk that is kept back, because it takes some to start a host and to delete an index."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from codetray.storage.errors import has_room
from codetray.system.home import Home

# SQLite must move its log, usually up to 4 MB, into the database before it can use the log again.
_RESERVE_BYTES = 8 * 1024 * 1024
_LEFT_FREE_BYTES = 1024 * 1024  # This is for the log and the jobs of a host that runs.


@contextmanager
def using_reserve(home: Home) -> Iterator[bool]:
    """Give up the reserve during the block if the disk is full, and yield whether it is.

    Afterwards, the reserve is made as large as the disk allows.
    """
    if is_full := not has_room(home.data):
        with suppress(OSError):
            home.reserve_file.unlink()
    try:
        yield is_full
    finally:
        _refill(home)


def top_up(home: Home) -> None:
    """Make the reserve whole again once the disk has room to spare."""
    if has_room(home.data):
        _refill(home)


def _refill(home: Home) -> None:
    # If something else has taken the room, the next call tries again.
    with suppress(OSError), home.reserve_file.open("ab") as file:
        spare = shutil.disk_usage(home.data).free - _LEFT_FREE_BYTES
        # Zeros would take no room on a disk that compresses.
        file.write(os.urandom(max(min(_RESERVE_BYTES - file.tell(), spare), 0)))

"""The one spelling of a path, by which two names of a folder can be compared."""

import os
import sys
from pathlib import Path

_LONGEST_PATH = 1024  # F_GETPATH fills a buffer of MAXPATHLEN bytes.


def is_absolute(typed: str) -> bool:
    """Return whether a caller's text is an absolute path that the system can be asked about."""
    return os.path.isabs(typed) and "\0" not in typed


def real_path(path: str | Path) -> str:
    """Return `os.path.realpath`, with each folder that exists spelled as the disk spells it.

    macOS ignores case and the way in which an accent is encoded, and its file events use the disk's spelling.
    Python keeps what was typed there. On Windows it asks the disk by itself.
    """
    real = os.path.realpath(path)
    if sys.platform == "darwin":
        import fcntl

        for folder in (Path(real), *Path(real).parents):
            try:
                descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                try:
                    spelled = fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(_LONGEST_PATH))
                finally:
                    os.close(descriptor)
            except OSError:  # It is a file, is missing or is closed to us, so the folder above is asked.
                continue
            return str(os.fsdecode(spelled.partition(b"\0")[0]) / Path(real).relative_to(folder))
    return real

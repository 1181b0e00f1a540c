"""Telling an error that is true of a path from a fault that may pass."""

import errno

LASTING = (
    errno.ENOENT,
    errno.ENOTDIR,
    errno.EACCES,
    errno.EPERM,
    errno.ELOOP,
    errno.ENAMETOOLONG,
    errno.EINVAL,
)


def is_lasting(error: OSError) -> bool:
    """Whether looking a path up will fail in this way until the path itself is changed."""
    return error.errno in LASTING


def unreadable(error: OSError) -> str:
    """Return an error as the reason why a file is not indexed."""
    return f"unreadable: {error.strerror or error}"

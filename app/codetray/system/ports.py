"""Loopback ports."""

import errno
import socket
import sys

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import LOOPBACK


class PortUnavailableError(CodetrayError):
    pass


def listen(port: int) -> socket.socket:
    # asyncio turns off Nagle's delay only on a socket that says it is TCP; without it a call takes 40 ms.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if sys.platform == "win32":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((LOOPBACK, port))
        listener.listen(512)
    except OSError as error:
        listener.close()
        taken = error.errno == errno.EADDRINUSE
        cause = "is already in use by another program" if taken else f"cannot be used: {error.strerror}"
        raise PortUnavailableError(Code.HOST_UNAVAILABLE, f"Port {port} {cause}.", port=port) from error
    return listener


def free_port() -> int:
    with listen(0) as listener:
        return int(listener.getsockname()[1])

"""Listening on loopback ports."""

import errno
import socket

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import LOOPBACK
from codetray.system.platform import port_option


class PortUnavailableError(CodetrayError):
    pass


def listen(port: int) -> socket.socket:
    # asyncio turns off Nagle's delay only on a socket that says it is TCP; without it a call takes 40 ms.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, port_option(), 1)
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

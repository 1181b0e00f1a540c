"""The user's proxies and certificates: which requests they apply to, and what is wrong with them."""

import ipaddress
import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import getproxies

_PROXY_SCHEMES = ("http://", "https://", "socks5://", "socks5h://")


class NetworkSettingError(Exception):
    """The environment names a proxy or certificates that cannot be used."""


def is_loopback(url: str) -> bool:
    """Tell whether a URL names this machine, so that what is sent there must never reach a proxy."""
    host = (urlsplit(url).hostname or "").removesuffix(".")
    with suppress(OSError, ValueError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # This spells out short forms such as 127.1.
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    # Servers print 0.0.0.0 as their address, and a connection to it stays on this machine.
    return address.is_loopback or address.is_unspecified


def check_proxies() -> None:
    """Raise `NetworkSettingError` for a proxy that the HTTP clients would refuse without naming it."""
    proxies = getproxies()
    if "*" in map(str.strip, proxies.get("no", "").split(",")):
        return
    for kind in ("http", "https", "all"):
        address = proxies.get(kind, "").lower()
        if "://" in address and not address.startswith(_PROXY_SCHEMES):
            # The rest of the address may hold a password.
            raise NetworkSettingError(
                f"{kind.upper()}_PROXY must start with one of {', '.join(_PROXY_SCHEMES)}, "
                f"not {address.partition('://')[0]}://"
            )


def check_certificates() -> None:
    """Raise `NetworkSettingError` for a missing file, which the HTTP clients report without its name."""
    if (path := os.environ.get("SSL_CERT_FILE")) and not os.path.isfile(path):
        raise NetworkSettingError(f"SSL_CERT_FILE names {path}, which is not a file")


def certificate_problem(error: BaseException) -> str | None:
    """Say that a server's certificate was refused and why, if that is what led to an error."""
    for cause in causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            # The stores of Windows and macOS give only a message, and `str` would show that as a tuple.
            return f"its certificate is not trusted ({str(cause.args[-1]).rstrip('.')})"
    return None


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """Yield an error and each one that led to it, even those that an HTTP client has hidden."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
